"""Each value that an excerpt states, with the words and figures that say what it is for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile

from engverify.derive.citing.cells import cell_reading, heads_of, key_labels
from engverify.derive.citing.comparing import direction, pairs
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.figures import Figure, Reading, bound_of_lead_in, named_bound, read
from engverify.derive.citing.scoping import excluded, is_lifted, is_trigger, special_case
from engverify.derive.citing.vocabulary import opposites, phrases, rough_terms, says
from engverify.model.expressions import Span
from engverify.model.pins import Pin, Text
from engverify.model.statements import Word
from engverify.notation.units import UnitSystem

# How surely a word is about a value, by where it stands.
OWN, SHARED, LEAD_IN, HEADING, OUTER_HEADING, EARLIER, ANOTHERS = 1.0, 0.92, 0.85, 0.75, 0.7, 0.55, 0.35
_FADING = 0.0006
"""For each character between a word and the value."""
_MOST_FADING = 0.12
_MOST_COLUMNS_NAMED, _MOST_KEY_COLUMNS = 4, 8
_HEIGHT = re.compile(r"(?: ?\([^()]*\))?(?: [a-z]+){0,2} above ")
"""After a length, this says that it is a height."""
_WIDEST = 16
"""Columns of a table that is read whole."""
_LONGEST_LABEL = 12
"""Words; a longer cell is a remark on its row and not the row's name."""


@dataclass(eq=False)
class Offer:
    excerpt: Excerpt
    text: Text
    figure: Figure
    near: dict[tuple[str, bool], float] = field(default_factory=dict)
    """For each term, and whether it is denied: how surely it is about this value."""
    own_terms: set[str] = field(default_factory=set)
    """Those that tell it from its neighbours."""
    keys: list[Figure] = field(default_factory=list)
    """The figures that choose it: the rest of its row, or of its part of the sentence."""
    around: list[Figure] = field(default_factory=list)
    """The other figures of its sentence, lead-ins and heads."""
    implied_bound: str = ""
    other_end: Figure | None = None
    """The 38 in of "34 in minimum and 38 in maximum"."""
    is_condition: bool = False
    column: int | None = None
    bases: tuple[Figure, ...] = ()
    """The claim's figures that the value was worked out from."""
    is_trigger: bool = False
    """It says when the rule applies, and is no limit to be met."""

    @property
    def pin(self) -> Pin:
        return self.text.pin(self.figure.span[0])

    @property
    def pins(self) -> tuple[Pin, ...]:
        leads = (lead.pin() for lead in self.excerpt.leads[-1:])
        return tuple(dict.fromkeys((self.pin, self.excerpt.pin, *leads)))

    @property
    def context(self) -> tuple[str, ...]:
        """All that is read with it, nearest first: its sentence or cell, head, row label, lead-ins and title."""
        excerpt = self.excerpt
        texts = (*excerpt.texts[:1], *excerpt.group, *excerpt.leads, *excerpt.setting)
        return self.text.content, self.head, *(text.content for text in texts), excerpt.item.title

    @property
    def head(self) -> str:
        table = self.excerpt.table
        return heads_of(table)[self.column] if table and self.column is not None else ""

    @property
    def things_excluded(self) -> list[frozenset[str]]:
        return [terms for text in (self.text, *self.excerpt.leads) for terms in excluded(text.content)]

    def strength(self, stem: str) -> float:
        return max(self.near.get((stem, False), 0.0), self.near.get((stem, True), 0.0))

    def is_anothers(self, stem: str) -> bool:
        """Its sentence or row has the word, for another value."""
        return 0 < self.strength(stem) <= ANOTHERS

    def add(self, words: Iterable[Word], strength: float, *, is_own: bool = False) -> None:
        for word in words:
            key = word.term, word.negated
            self.near[key] = max(self.near.get(key, 0.0), strength)
            if is_own:
                self.own_terms.add(word.term)


def offers_of(excerpt: Excerpt, units: UnitSystem, wanted: frozenset[str]) -> list[Offer]:
    """Of a very wide row, only the columns whose heads have a wanted term."""
    offers = list(_in_row(excerpt, units, wanted) if excerpt.table else _in_sentence(excerpt, units))
    for offer in offers:
        _add_surroundings(offer, units)
    return offers


def _in_sentence(excerpt: Excerpt, units: UnitSystem) -> Iterator[Offer]:
    """An item of a list also offers its lead-in's values: "0.50 must be used for— (1) pipe in a station"."""
    (text,) = excerpt.texts
    reading = read(text.content, units)
    yield from _in_text(excerpt, text, reading, units)
    for lead in excerpt.leads[-1:]:
        for offer in _in_text(excerpt, lead, read(lead.content, units), units):
            if not any(pairs(offer.figure, figure, units) and not figure.is_key for figure in reading.figures):
                offer.add((word for word in reading.words if not offer.is_anothers(word.term)), OWN, is_own=True)
                offer.around += reading.figures
                yield offer


def _in_text(excerpt: Excerpt, text: Text, reading: Reading, units: UnitSystem) -> Iterator[Offer]:
    triggers = [figure for figure in reading.figures if _is_trigger(figure, excerpt, text)]
    figures = [figure for figure in reading.figures if not is_lifted(figure, reading.text)]
    for figure in figures:
        others = [other for other in figures if other is not figure]
        alike = [other for other in others if pairs(figure, other, units)]
        other_end = next((other for other in alike if _are_two_ends(figure, other, reading)), None)
        rivals = [other for other in alike if other is not other_end]
        part = _part_of(figure, rivals, reading.text)
        cases = frozenset[str]().union(*(special_case(each, reading.text) for each in rivals))
        first = min(each.span[0] for each in (figure, *rivals))
        shared_to = 0 if _has_own_subject(reading, (part[0], figure.span[0])) else first
        is_alternative = bool(alike) and not figure.bound  # "170 lb for one category and 190 lb for another"
        is_condition = figure.is_key and not is_alternative and not all(other.is_key for other in others)
        offer = Offer(excerpt, text, figure, around=others, other_end=other_end, is_condition=is_condition)
        offer.keys = [other for other in others if part[0] <= other.span[0] < part[1] and other is not other_end]
        offer.is_trigger = figure in triggers
        offer.is_condition |= offer.is_trigger and len(triggers) < len(reading.figures)
        offer.keys += [] if offer.is_trigger else _triggers_of(figure, reading.figures, triggers, offer.keys)
        if _HEIGHT.match(reading.text, max(each.span[1] for each in (figure, other_end or figure))):
            offer.add(_rough_words("height"), HEADING, is_own=True)
        for word in reading.words:
            is_own = part[0] <= word.span[0] < part[1]
            gap = max(figure.span[0] - word.span[1], word.span[0] - figure.span[1], 0)
            strength = (
                OWN - min(_MOST_FADING, gap * _FADING) if is_own else SHARED if word.span[0] < shared_to else ANOTHERS
            )
            # "Every 15 months, or in the case of gas every 7, inspect each valve": all but the case is common to both.
            is_common = bool(cases) and word.term not in cases and not opposites(word.term)
            offer.add([word], max(strength, SHARED * is_common), is_own=is_own)
        yield offer


def _is_trigger(figure: Figure, excerpt: Excerpt, text: Text) -> bool:
    if excerpt.table:
        return False
    is_title = figure.is_key and not excerpt.leads and not excerpt.setting and not says("verbs", text.content)
    is_title &= "(" not in text.pin().clause and text is excerpt.item.passage.sentences[0]
    return (is_title and len(excerpt.item.passage.sentences) > 1) or is_trigger(figure, text.content)


def _triggers_of(
    figure: Figure, figures: Sequence[Figure], triggers: list[Figure], known: list[Figure]
) -> list[Figure]:
    """Those that stand straight before it."""
    before = takewhile(triggers.__contains__, reversed(figures[: figures.index(figure)]))
    return [each for each in before if each not in known]


def _has_own_subject(reading: Reading, lead: Span) -> bool:
    """As the second half of "car spaces shall be 96 in wide and van spaces shall be 132 in wide" has."""
    verb = phrases("verbs").search(reading.text, *lead)
    return verb is not None and any(lead[0] <= word.span[0] < verb.start() for word in reading.words)


def _are_two_ends(figure: Figure, other: Figure, reading: Reading) -> bool:
    start, end = min(figure.span[1], other.span[1]), max(figure.span[0], other.span[0])
    between = [word for word in reading.words if start <= word.span[0] < end]
    # "48 in minimum above the floor, measured to the baseline, and 60 in maximum above the floor"
    following = [[word.term for word in reading.words if word.span[0] >= each.span[1]][:2] for each in (figure, other)]
    is_parallel = following[0] == following[1] and reading.text[:end].endswith(" and ")
    is_joined = says("both_ends", reading.text[start:end]) or end - start <= len(" (1000 mm), less than ")
    return direction(figure.bound) * direction(other.bound) < 0 and is_joined and (len(between) <= 1 or is_parallel)


def _part_of(figure: Figure, rivals: Sequence[Figure], text: str) -> Span:
    """The stretch of the sentence that is about this figure and not about another of its kind."""
    before = max((other.span[1] for other in rivals if other.span[1] <= figure.span[0]), default=None)
    after = min((other.span[0] for other in rivals if other.span[0] >= figure.span[1]), default=None)
    start = 0 if before is None else _divide(text, before, figure.span[0])
    return start, len(text) if after is None else _divide(text, figure.span[1], after)


def _divide(text: str, start: int, end: int) -> int:
    """Where the words of one figure give way to those of the next."""
    gap = text[start:end]
    joints = [
        match.start()
        for match in phrases("joints").finditer(gap)
        if not re.match(r"or (?:more|less)", gap[match.start() :])
    ]
    commas = [match.start() for match in re.finditer(r", ", gap)]
    strong = [match.start() for match in re.finditer(r";|\. ", gap)] or [at for at in commas if at + 2 in joints]
    return start + (strong or joints or commas or [len(gap) // 2])[-1]


def _in_row(excerpt: Excerpt, units: UnitSystem, wanted: frozenset[str]) -> Iterator[Offer]:
    assert excerpt.table
    written = heads_of(excerpt.table)[: len(excerpt.texts)]
    named = [column for column, head in enumerate(written) if len(written) <= _WIDEST or rough_terms(head) & wanted]
    labels = (column for column, text in enumerate(excerpt.texts[:_MOST_KEY_COLUMNS]) if text.content[:1].isalpha())
    columns = sorted({0, *named, *labels}.intersection(range(len(written))))
    heads = {column: read(written[column], units) for column in columns}
    cells = {column: cell_reading(excerpt, column, units) for column in columns}
    for column, cell in ((column, cells[column]) for column in named):
        if column == 0 and any(key_labels(cell, heads[0])) and not any(each.number.unit for each in cell.figures):
            continue
        for offer in _in_text(excerpt, excerpt.texts[column], cell, units):
            offer.column, offer.is_condition = column, offer.is_condition and len(cell.figures) > 1
            offer.is_condition |= column == 0 and bool(offer.figure.upper or offer.figure.bound or cell.words)
            offer.figure = replace(offer.figure, bound=offer.figure.bound or named_bound(heads[column].text))
            offer.add(heads[column].words, OWN, is_own=True)
            offer.around += heads[column].figures
            _add_rest_of_row(offer, cells, heads)
            yield offer


def _add_rest_of_row(offer: Offer, cells: dict[int, Reading], heads: dict[int, Reading]) -> None:
    for column, cell in cells.items():
        head = heads[column]
        if column == offer.column:
            continue
        is_worded = all(figure.bound for figure in cell.figures) and len(cell.words) <= _LONGEST_LABEL
        is_label = column == 0 or (is_worded and bool(cell.words))
        offer.add(
            cell.words,
            OWN if is_label else ANOTHERS if cell.figures else EARLIER,
            is_own=(is_label and len(cells) <= _MOST_COLUMNS_NAMED) or column == 0,
        )
        offer.add(key_labels(cell, head), OWN)
        offer.add(head.words, HEADING if column == 0 or len(cells) == 2 else ANOTHERS)
        is_named = len(cells) < len(offer.excerpt.texts)
        may_be_key = (column < _MOST_KEY_COLUMNS or is_named) and (not cell.words or is_label)
        offer.keys += cell.figures if may_be_key else ()


def _add_surroundings(offer: Offer, units: UnitSystem) -> None:
    excerpt = offer.excerpt
    for text in excerpt.group:
        offer.add(read(text.content, units).words, OWN)
    for lead in excerpt.leads:
        if lead is not offer.text:
            offer.add(read(lead.content, units).words, LEAD_IN)
            offer.around += read(lead.content, units).figures
    for text in excerpt.setting:
        words = _rough_words(text.content)
        offer.add(words, HEADING if len(words) <= _LONGEST_LABEL // 2 else EARLIER)
    # Under "Stairs and ramps", a rule for ramps is none for stairs.
    displaced = frozenset[str]().union(*map(opposites, offer.own_terms))
    title, *headings = (_heading_words(each, displaced, offer) for each in (excerpt.item.title, *excerpt.item.headings))
    offer.add(title, HEADING)
    for heading in headings:
        offer.add((word for word in heading if not offer.is_anothers(word.term)), OUTER_HEADING)
    _add_bound(offer, units)


def _heading_words(heading: str, displaced: frozenset[str], offer: Offer) -> list[Word]:
    named = rough_terms(heading) & offer.own_terms
    return [word for word in _rough_words(heading) if not (word.term in displaced and opposites(word.term) & named)]


@lru_cache(maxsize=2048)
def _rough_words(text: str) -> tuple[Word, ...]:
    return tuple(Word(stem, (0, 0)) for stem in rough_terms(text))


def _add_bound(offer: Offer, units: UnitSystem) -> None:
    """A lead-in may give it: "shall be no greater than:", "with a minimum cover as follows:"."""
    figure, excerpt = offer.figure, offer.excerpt
    lead = excerpt.leads[-1].content if excerpt.leads and excerpt.leads[-1] is not offer.text else ""
    if lead and not (figure.bound or figure.upper or figure.tolerance or offer.is_condition):
        offer.figure = replace(figure, bound=bound_of_lead_in(lead, units) if offer.column != 0 else "")
    if says("greater_governs", offer.text.content) and says("at_most", offer.text.content[: figure.span[0]]):
        offer.implied_bound = "≤"
    for words in (offer.text.content, offer.head, lead, excerpt.item.title):
        floor, ceiling = says("implied_floor", words), says("implied_ceiling", words)
        if floor != ceiling and not offer.implied_bound:
            offer.implied_bound = "≥" if floor else "≤"
