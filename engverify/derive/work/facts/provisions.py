"""What the question and the evidence supply: values and formulas, each with the words that say when it applies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.model.expressions import Binary, Expr, Number, Span, Symbol, literal, numbers, symbols
from engverify.model.packet import Evidence
from engverify.model.pins import Pin
from engverify.model.statements import Grid, Mention, Section, Sentence, Terms, Word
from engverify.notation.names import symbol_key
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import UnitSystem

_SEPARATOR = re.compile(r";|, |\b(?:and|but|or|while|whereas|against)\b")


@dataclass(frozen=True, slots=True)
class Key:
    """A quantity in a condition. `excludes` turns it round: "unless it is within 4 ft"."""

    mention: Mention
    sentence: Sentence
    excludes: bool = False


@dataclass(eq=False)
class Provision:
    """A value (`entry`) or a formula (`formula`) that the question or an evidence item states."""

    sentence: Sentence
    mention: Mention
    item: Evidence | None
    entry: Entry | None = None
    formula: Expr | None = None
    head: Expr | None = None
    """What the formula equals, where that is more than one symbol."""
    symbol: str = ""
    bound: str = ""
    keys: list[Key] = field(default_factory=list)
    marks: list[Word] = field(default_factory=list)
    """The words that set it apart from its siblings, or that state its condition."""
    siblings: list[Provision] = field(default_factory=list)
    """Alternatives to it, itself included: the other rows of its table, or branches of its rule."""
    is_conditional: bool = False
    is_fallback: bool = False
    """It is for "other" cases."""
    instead_of: list[Provision] = field(default_factory=list)
    """For a fallback: what the sentence before it provides."""
    row: tuple[Sentence, ...] = ()
    column: int = 0
    is_constant: bool = False
    """A conversion factor, or a coefficient in a formula."""

    @property
    def at(self) -> Pin:
        return self.sentence.pin(self.mention.span)

    @property
    def name(self) -> Terms:
        return self.entry.name if self.entry else self.mention.name

    @property
    def is_key(self) -> bool:
        return self.mention.is_key or (bool(self.row) and self.column == 0 and len(self.row) > 1)

    @property
    def shown(self) -> str:
        start, end = self.sentence.source_span(self.mention.span)
        return str(self.entry) if self.entry and not self.mention.upper else self.sentence.text.content[start:end]

    def has_cue(self, kind: str) -> bool:
        return self.sentence.has(kind)


def read_provisions(section: Section, item: Evidence | None, units: UnitSystem) -> list[Provision]:
    found = [p for sentence in section.sentences for p in _in_sentence(sentence, item, units)]
    if item:
        _group_siblings(found, units)
        _attach_conditions(found)
    return found + [provision for grid in section.grids for provision in _in_grid(grid, section, item, units)]


def _entry(number: Number, sentence: Sentence, mention: Mention, item: Evidence | None, units: UnitSystem) -> Entry:
    origin = Origin.EVIDENCE if item else Origin.QUESTION
    name = mention.name or sentence.terms(mention.clause)
    return Entry(number, origin, sentence.pin(mention.span), units, mention.symbol, name, sentence, mention)


def _in_sentence(sentence: Sentence, item: Evidence | None, units: UnitSystem) -> Iterator[Provision]:
    previous: Entry | None = None
    for mention in sentence.mentions:
        base = Provision(sentence, mention, item, symbol=mention.symbol, bound=mention.bound)
        links = mention.chain.links
        converts = len(links) > 1 and all(literal(link) for link in links) and "=" in mention.chain.relations
        stated = [literal(link) for link in links] if converts else [mention.number, mention.upper]
        for number in filter(None, stated):
            entry = _entry(number, sentence, mention, item, units)
            if previous and (mention.is_tolerance or (not sentence.words_in(mention.lead) and not mention.symbol)):
                is_parallel = alike(number, previous.number, units) and previous.mention and not mention.is_key
                entry.name |= (
                    previous.name
                    if mention.is_tolerance
                    else sentence.terms(previous.mention.lead)
                    if is_parallel and previous.mention
                    else set()
                )
            bound = ("≤" if number is mention.upper else "≥") if mention.upper else mention.bound
            previous = entry
            yield replace(
                base,
                entry=entry,
                bound=bound,
                is_constant=converts and links[0].span[0] < len(sentence.plain) and literal(links[0]).value == 1,
                keys=[],
                marks=[],
                siblings=[],
            )  # type: ignore[union-attr]
        worked = [
            link
            for link in links
            if not literal(link) and (link is not links[0] or len(links) == 1 or not mention.symbol)
        ]
        if len(links) == 1 and worked and not symbols(links[0]):
            yield from _dimensions(base, links[0], units)
            continue
        for number in (number for link in worked for number in numbers(link)):
            entry = replace(_entry(number, sentence, mention, item, units), symbol="")
            yield replace(base, entry=entry, symbol="", bound="", is_constant=True, keys=[], marks=[], siblings=[])
        if mention.number is None:
            yield from _formulas(base, units)


def _dimensions(base: Provision, sizes: Expr, units: UnitSystem) -> Iterator[Provision]:
    """`12 × 8 mm`, `800/5` and `1/3` state sizes or a ratio; they are not working."""
    written = numbers(sizes)
    is_ratio = isinstance(sizes, Binary) and sizes.operator == "/"
    for number in written:
        entry = _entry(
            replace(number, unit=number.unit or written[-1].unit), base.sentence, base.mention, base.item, units
        )
        yield replace(base, entry=entry, is_constant=is_ratio and bool(base.item), keys=[], marks=[], siblings=[])
    if is_ratio and len(written) == 2 and written[1].value:
        entry = _entry(
            Number(sizes.span, written[0].value / written[1].value), base.sentence, base.mention, base.item, units
        )
        yield replace(
            base,
            entry=entry,
            is_constant=bool(written[1].unit) or written[1].value > 100,
            keys=[],
            marks=[],
            siblings=[],
        )


def _is_a_name(link: Expr, sentence: Sentence, units: UnitSystem) -> bool:
    """A unit such as `m³/kg`, or a designation such as `C25/30`."""
    text = sentence.plain[slice(*link.span)]
    unit = read_unit(text, 0, Vocabulary(units))
    is_unit = (
        unit
        and unit[1] == len(text)
        and (len(unit[0].factors[0][0]) > 1 or "^" in text or sentence.plain[: link.span[0]].endswith("in "))
    )
    return bool(
        is_unit or re.fullmatch(r"[A-Z]{2,}(?:/\w+)+|[A-Z]+\d+[A-Z]?(?:[-/]\w+)+|\d+ ?[A-Z][A-Za-z]*\d[\w/]*", text)
    )


def _formulas(base: Provision, units: UnitSystem) -> Iterator[Provision]:
    links = base.mention.chain.links
    for link in links[1:] or links:
        if (len(links) == 1 and isinstance(link, Symbol)) or link is base.mention.subject:
            continue
        if [symbol_key(symbol.name) for symbol in symbols(link)] == [base.symbol]:
            continue
        if len(links) == 1 and _is_a_name(link, base.sentence, units):
            continue
        is_product = re.fullmatch(r"[a-z][A-Z]", base.symbol) and "_" not in base.sentence.plain[slice(*links[0].span)]
        head = links[0] if len(links) > 1 and (not base.symbol or is_product) else None
        yield replace(base, formula=link, head=head, keys=[], marks=[], siblings=[])


def _is_payload(provision: Provision) -> bool:
    mention = provision.mention
    return not (provision.is_constant or provision.is_key or mention.options or mention.is_tolerance) and not (
        mention.in_words and mention.number and mention.number.value >= 1 and not mention.number.unit
    )


def _are_siblings(first: Provision, second: Provision, units: UnitSystem) -> bool:
    if first.mention is second.mention or bool(first.formula) != bool(second.formula):
        return False
    if first.symbol and second.symbol:
        return first.symbol == second.symbol
    if first.entry is None or second.entry is None:
        return False
    is_named_anew = (
        first.symbol
        and not first.sentence.has("negation")
        and second.sentence.has("verb", second.mention.lead)
        and not first.name & second.name
    )
    if not alike(first.entry.number, second.entry.number, units) or second.symbol or is_named_anew:
        return False
    if first.bound and second.bound and (first.bound in "≤<") != (second.bound in "≤<"):
        return False
    if first.sentence is second.sentence:
        return True
    if bool(first.bound or "limit" in first.name) != bool(second.bound or "limit" in second.name) or (
        not first.entry.number.unit and not second.sentence.conditions
    ):
        return False
    if first.mention.in_words != second.mention.in_words:
        return False
    shared = first.sentence.terms() & second.sentence.terms()
    return bool(first.sentence.conditions or second.sentence.conditions) and bool(shared & (first.name | second.name))


def _group_siblings(provisions: list[Provision], units: UnitSystem) -> None:
    groups: list[list[Provision]] = []
    for provision in filter(_is_payload, provisions):
        group = next(
            (g for g in reversed(groups) if _are_siblings(g[0] if g[0].symbol else g[-1], provision, units)), None
        )
        if group is None:
            groups.append([provision])
        else:
            group.append(provision)
    for group in groups:
        for provision in group if len(group) > 1 else ():
            provision.siblings = group
            # In "k is 143 when …, and 115 when …" both are k.
            if provision.entry and not provision.symbol and not provision.sentence.words_in(provision.mention.lead):
                provision.symbol = provision.entry.symbol = group[0].symbol
                provision.bound = provision.bound or group[0].bound
                provision.entry.name |= group[0].sentence.terms(group[0].mention.lead)


def _territory(provision: Provision, neighbours: list[Provision]) -> Span:
    """The part of its sentence that speaks of it and not of its neighbours."""
    text, (start, end) = provision.sentence.plain, provision.mention.span
    spans = [other.mention.span for other in neighbours if other.sentence is provision.sentence]

    def cut(left: int, right: int) -> int:
        breaks = [
            m
            for m in _SEPARATOR.finditer(text, left, right)
            if not any(k.span[0] < m.start() < k.span[1] for k in provision.sentence.mentions)
        ]
        ranked = sorted(
            breaks,
            key=lambda m: (
                m[0] == ";",
                m[0] == ", " and bool(re.match(r"and|but|or|while", text[m.end() :])),
                m.start(),
            ),
        )
        return ranked[-1].start() if ranked else right

    earlier, later = [span for span in spans if span[1] <= start], [span for span in spans if span[0] >= end]
    return cut(earlier[-1][1], start) if earlier else 0, cut(end, later[0][0]) if later else len(text)


def _attach_conditions(provisions: list[Provision]) -> None:
    payloads = [provision for provision in provisions if _is_payload(provision)]
    for provision in payloads:
        sentence = provision.sentence
        own = _own_part(provision)
        shared = (0, own[0] if own[0] and provision.siblings[:1] == [provision] else _preamble_end(provision))
        clause = _between_semicolons(sentence, provision.mention.span[0])
        provision.keys = [
            Key(mention, sentence, _is_excluding(sentence, mention))
            for mention in sentence.mentions
            if mention.is_key
            and not (mention.in_words and not mention.bound and not mention.upper and not mention.number.unit)  # type: ignore[union-attr]
            and clause[0] <= mention.span[0] < clause[1]
            and (
                own[0] <= mention.span[0] < own[1]
                or (shared[0] <= mention.span[0] < shared[1] and (mention.bound or mention.upper))
            )
        ]
        conditional = [
            span
            for cue in sentence.found("subordinator", clause)
            for span in sentence.conditions
            if span[0] == cue.span[0]
        ]
        conditional += [span for span in sentence.conditions if span[0] - clause[0] < 3]
        own_conditions = [
            (max(start, own[0]), min(end, own[1]))
            for start, end in sentence.conditions
            if start < own[1] and end > own[0]
        ]
        spans = (
            (
                [(own_conditions[0][0], max(own_conditions[-1][1], provision.mention.span[0]))]
                if own_conditions
                else [own]
            )
            if provision.siblings
            else conditional
        )
        labels = [word for word in sentence.words_in(own) if ":" in word.term and provision.siblings]
        provision.marks = list(dict.fromkeys([*(word for span in spans for word in sentence.words_in(span)), *labels]))
        provision.is_conditional = bool(own_conditions or labels or provision.keys)
        opening = own_conditions[0] if own_conditions else (own[0], own[0] + len(", and otherwise"))
        provision.is_fallback = sentence.has("fallback", opening) and not provision.keys
        earlier = [p for p in payloads[: payloads.index(provision)] if p.sentence is not sentence]
        provision.instead_of = (
            [p for p in earlier if p.sentence is earlier[-1].sentence] if provision.is_fallback else []
        )
    for provision in provisions:
        sentence = provision.sentence
        bounded = provision.entry and (provision.mention.bound or provision.mention.upper)
        states_range = _states_range(sentence, payloads)
        if (
            bounded
            and states_range
            and (provision.is_key or not sentence.has("obligation") or provision.mention.subject)
        ):
            for other in (
                p
                for p in payloads
                if p.sentence is not sentence and (p.formula or not any(q.formula for q in payloads))
            ):
                other.keys += [Key(provision.mention, sentence)] * (provision.entry.number is provision.mention.number)  # type: ignore[union-attr]


def _states_range(sentence: Sentence, payloads: list[Provision]) -> bool:
    own = [
        p
        for p in payloads
        if p.sentence is sentence and not any(start < p.mention.span[0] < end for start, end in sentence.conditions)
    ]
    is_about_another_rule = sentence.plain.startswith(("A ", "An "))
    return sentence.has("validity") and not is_about_another_rule and not any(p.formula or not p.bound for p in own)


def attach_ranges(provisions: list[Provision]) -> None:
    """An item that only says when a method is valid governs the formulas of the item before it."""
    for provision in provisions:
        item, mention = provision.item, provision.mention
        peers = [p for p in provisions if p.item is item and _is_payload(p)]
        is_range = (
            provision.is_key
            and provision.entry
            and provision.entry.number is mention.number
            and (mention.bound or mention.upper)
        )
        if item and is_range and all(_states_range(p.sentence, peers) for p in (provision, *peers)):
            for other in provisions:
                other.keys += [Key(mention, provision.sentence)] * bool(
                    other.formula and other.item and other.item.number == item.number - 1
                )


def _preamble_end(provision: Provision) -> int:
    first = next((p for p in provision.siblings if p.sentence is provision.sentence), provision)
    return _own_part(first)[0]


def _own_part(provision: Provision) -> Span:
    """Its territory, without the opening words that all the siblings in its sentence share."""
    start, end = _territory(provision, provision.siblings)
    others = [p for p in provision.siblings if p.sentence is provision.sentence and p is not provision]
    if start or not others:
        return start, end
    last = others[-1]
    opening = last.sentence.words_in((_territory(last, last.siblings)[0], last.mention.span[0]))
    leads_with_key = any(
        m.is_key and _territory(last, last.siblings)[0] <= m.span[0] < last.mention.span[0]
        for m in last.sentence.mentions
    )
    before = provision.sentence.words_in((0, provision.mention.span[0]))
    if leads_with_key or any(":" in word.term for word in opening):
        return 0, end
    kept = before[-len(opening) - 1 :] if opening else []
    return kept[0].span[0] if kept else provision.mention.span[0], end


def _between_semicolons(sentence: Sentence, offset: int) -> Span:
    end = sentence.plain.find(";", offset)
    return sentence.plain.rfind(";", 0, offset) + 1, end if end >= 0 else len(sentence.plain)


def _is_excluding(sentence: Sentence, key: Mention) -> bool:
    return any(
        start <= key.span[0] < end and sentence.has("exception", (start, start + 1))
        for start, end in sentence.conditions
    )


def _in_grid(grid: Grid, section: Section, item: Evidence | None, units: UnitSystem) -> list[Provision]:
    cells: list[Provision] = []
    for row in grid.rows:
        for column, cell in enumerate(row):
            for provision in _in_sentence(cell, item, units):
                provision.row, provision.column = row, column
                provision.keys = [
                    Key(m, other) for other in row[:column] for m in other.mentions if m.number and not m.in_words
                ]
                provision.keys += [Key(m, grid.header[column]) for m in grid.header[column].mentions if m.number]
                provision.marks = [w for part in (*row[:column], grid.header[column]) for w in part.words]
                if re.fullmatch(r"\d+|[A-Z]\d*|[IVX]+", first := row[0].plain.strip()):
                    provision.marks += [Word(f"{head}:{first.lower()}", (0, 0)) for head in grid.header[0].terms()]
                provision.is_conditional = True
                cells.append(provision)
    payloads = [cell for cell in cells if cell.entry and not cell.is_key and not cell.is_constant]
    for cell in payloads:
        cell.siblings = [
            other
            for other in payloads
            if alike(cell.entry.number, other.entry.number, units)  # type: ignore[union-attr]
            and (other.column == cell.column or _are_variants(grid.header[other.column], grid.header[cell.column]))
        ]
        cell.entry.name |= section.sentences[-1].terms() if section.sentences else set()  # type: ignore[union-attr]
    return cells


def _are_variants(first: Sentence, second: Sentence) -> bool:
    """Column heads such as "10-year" and "100-year", which key one quantity."""
    return all(
        (head.mentions and head.mentions[0].number) or any(":" in word.term for word in head.words)
        for head in (first, second)
    )
