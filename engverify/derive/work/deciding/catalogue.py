"""Options that have a name and a value, as a table's rows do, and where the conclusion names one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.work.facts.branches import between_semicolons
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Provision, labels_among
from engverify.derive.work.records import Place
from engverify.model.statements import Mention, Sentence, Terms
from engverify.reading.words import any_of

FEWEST_IN_PROSE = 3
"""Two values in a sentence are more often the branches of a rule than things to choose from."""


@dataclass(frozen=True, eq=False)
class Offer:
    """One row: "DN80, 8.6 kg/s", or "the 12 mm rope breaks at 84 kN"."""

    name: str
    terms: Terms
    """Its labels, or else the words of its name."""
    sizes: frozenset[Mention]
    """The numbers in its name."""
    values: dict[int, Entry]
    """By column."""


Catalogue = list[Offer]


@dataclass(frozen=True)
class Naming:
    offer: Offer
    catalogue: Catalogue
    place: Place

    def column(self, index: int) -> dict[Entry, str]:
        return {offer.values[index]: offer.name for offer in self.catalogue if index in offer.values}


def find_namings(pool: Pool, sentences: tuple[Sentence, ...]) -> list[Naming]:
    catalogues = [catalogue for catalogue in (*_tables(pool), *_listings(pool)) if len(catalogue) > 1]
    places = [Place(sentence, clause) for sentence in sentences for clause in sentence.clauses]
    return [naming for place in places for catalogue in catalogues for naming in _named(catalogue, place, pool)]


def _tables(pool: Pool) -> Iterator[Catalogue]:
    tables: dict[int | None, dict[tuple[Sentence, ...], list[Provision]]] = {}
    for cell in pool.provisions:
        if cell.row and cell.column and cell.entry and not (cell.mention.upper or cell.bound):
            tables.setdefault(cell.item.number if cell.item else None, {}).setdefault(cell.row, []).append(cell)
    for rows in tables.values():
        yield [_row(head, cells) for (head, *_), cells in rows.items()]


def _row(head: Sentence, cells: list[Provision]) -> Offer:
    # A label made from the column's head, as `schedule:80` is, has no place of its own.
    labels = labels_among([*head.words, *(mark for mark in cells[0].marks if mark.span == (0, 0))])
    sizes = frozenset(mention for mention in head.mentions if mention.number and not (mention.bound or mention.upper))
    words = labels or ([] if head.mentions else head.words)
    unit = next((f" {size.number.unit.text}" for size in sizes if size.number and size.number.unit), "")
    name = head.text.content.strip() + (unit if head.plain.strip().replace(".", "").isdigit() else "")
    values = {cell.column: cell.entry for cell in reversed(cells) if cell.entry}
    return Offer(name, frozenset(word.term for word in words), sizes, values)


def _listings(pool: Pool) -> Iterator[Catalogue]:
    """Like values in one item, each in a clause with a label or a size of its own."""
    groups: dict[object, Catalogue] = {}
    for provision in pool.provisions:
        if not provision.row and (offer := _listed(provision)):
            item = provision.item.number if provision.item else None
            groups.setdefault((item, offer.values[0].measure.dim), []).append(offer)
    return (group for group in groups.values() if len(group) >= FEWEST_IN_PROSE)


def _listed(provision: Provision) -> Offer | None:
    sentence, clause = provision.sentence, provision.mention.clause
    numbers = [m for m in sentence.mentions if m.clause == clause and m.number and not (m.upper or m.in_words)]
    payloads = [mention for mention in numbers if not mention.is_key] or numbers
    if provision.entry is None or payloads[-1:] != [provision.mention]:
        return None
    # In "FF-160, 160 m³/h; FF-230, 230 m³/h" the label stands in a clause of its own.
    entry_span = between_semicolons(provision) if sentence.plain.count(";") >= FEWEST_IN_PROSE - 1 else clause
    labels = labels_among(sentence.words_in(entry_span))[-1:]
    points = [key.mention for key in provision.keys if not key.is_range] if provision.siblings else []
    sizes = [] if labels else (points or [m for m in numbers if m is not provision.mention and not m.bound])[-1:]
    spans = [label.span for label in labels] + [size.span for size in sizes]
    terms = frozenset(label.term for label in labels)
    return Offer(sentence.plain[slice(*spans[0])], terms, frozenset(sizes), {0: provision.entry}) if spans else None


def _named(catalogue: Catalogue, place: Place, pool: Pool) -> Iterator[Naming]:
    """ "H10 at 250" names one row, though "H10" alone would fit several."""
    here = [seen for seen in pool.appearances if seen.sentence is place.sentence and seen.mention.clause == place.span]
    clues = {offer: _clues(offer, place, here) for offer in catalogue}
    for offer, own in clues.items():
        if own and not any(own <= other for rival, other in clues.items() if rival is not offer):
            yield Naming(offer, catalogue, place)


def _clues(offer: Offer, place: Place, here: list[Appearance]) -> set[str | Mention]:
    """The words and numbers of the clause that point to the offer."""
    sizes = {seen.mention for seen in here if any(e.mention in offer.sizes for e in (seen.entry, *seen.twins))}
    has_terms = offer.terms <= place.sentence.terms(place.span)
    clues: set[str | Mention] = {*sizes, *offer.terms} if has_terms else {*sizes}
    is_code = re.fullmatch(r"[A-Z][\w./-]*\d\w*", offer.name)
    return clues | {offer.name} if is_code and any_of([offer.name]).search(place.sentence.plain, *place.span) else clues
