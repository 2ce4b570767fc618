"""The values and formulas that one sentence states."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.provision import Provision
from engverify.model.expressions import Binary, Expr, Number, Symbol, literal, numbers, symbols, ungrouped
from engverify.model.packet import Evidence
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.constants import is_listed, is_power_of_ten, spelled_unit
from engverify.notation.names import symbol_key
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.grammar import either

_DESIGNATION = re.compile(r"[A-Z]{2,}(?:/\w+)+|[A-Z]+\d+[A-Z]?(?:[-/]\w+)+|\d+ ?[A-Z][A-Za-z]*\d[\w/]*")
_BEFORE_NAME = re.compile(rf"(?:^(?i:{either('before_name')})|\b{either('before_name')}) $")
_SHORT_NAME = r"[^\W\d][\w']{0,3}"
_SHARING_A_VALUE = re.compile(
    rf"(?<![\w'])({_SHORT_NAME}(?:, {_SHORT_NAME})*) and {_SHORT_NAME} are (?:all|both|each) $"
)
_INCH_THREAD = re.compile(r"(\d\d?)/([1-9]\d?)-\d\d? UN")
"""The nominal diameter in `3/4-10 UNC`."""
_TWO_SYMBOLS = re.compile(r"[a-z][A-Z]")
_SMALLEST_CONVERSION = 24
"""A smaller multiple may be the rule's own."""
_LARGEST_DENOMINATOR = 100
"""Beyond it, a ratio such as `1/360` is a coefficient rather than a share."""


def provisions_in(sentence: Sentence, item: Evidence | None, units: UnitSystem) -> Iterator[Provision]:
    previous: Entry | None = None
    for mention in sentence.mentions:
        reader = _Reader(sentence, mention, item, units)
        for provision in reader.values():
            assert provision.entry
            if previous:
                provision.entry.name |= _inherited_name(provision.entry, mention, previous, sentence)
            previous = provision.entry
            yield provision
        yield from reader.working()


def _inherited_name(entry: Entry, mention: Mention, previous: Entry, sentence: Sentence) -> Terms:
    """A tolerance is named for its value, and the 8 of "the span is 6 m, or 8 m if propped" for the 6."""
    if mention.is_tolerance:
        return previous.name
    is_unnamed = not sentence.words_in(mention.lead) and not mention.symbol and not mention.is_key
    if is_unnamed and previous.mention and alike(entry.number, previous.number, entry.units):
        return sentence.terms(previous.mention.lead) or sentence.terms(previous.mention.span)
    return frozenset()


@dataclass(frozen=True)
class _Reader:
    """Reads the provisions of one mention."""

    sentence: Sentence
    mention: Mention
    item: Evidence | None
    units: UnitSystem

    def values(self) -> Iterator[Provision]:
        mention = self.mention
        literals = [number for link in mention.chain.links if (number := literal(link))]
        converts = len(literals) == len(mention.chain.links) and "=" in mention.chain.relations
        is_factor = (converts and literals[0].value == 1) or self._converts_units()  # `1 in = 25.4 mm`
        for number in literals if converts else filter(None, (mention.number, mention.upper)):
            provision = self._value(number, is_constant=is_factor)
            if mention.upper:
                provision.bound = "≤" if number is mention.upper else "≥"
            yield provision
            yield from self._namesakes(number)

    def _converts_units(self) -> bool:
        """The 3600 of "the load in kg/h is 3600 times the duty in kW"."""
        number, sentence = self.mention.number, self.sentence
        if number is None or number.unit or len(sentence.units_named) < 2 or number.value < _SMALLEST_CONVERSION:
            return False
        start, end = self.mention.span
        is_a_multiple = sentence.plain.startswith(" times ", end) or sentence.plain.endswith("divided by ", 0, start)
        return is_a_multiple and (is_listed("conversions", number.value) or is_power_of_ten(number.value))

    def _namesakes(self, number: Number) -> Iterator[Provision]:
        """`m2 = m3 = 0.80` gives the value to both, and so does "m2 and m3 are both 0.80"."""
        links, relations = self.mention.chain.links, self.mention.chain.relations
        if set(relations) == {"="} and all(isinstance(link, Symbol) for link in links[:-1]):
            for symbol in (symbol_key(each.name) for link in links[1:-1] for each in symbols(link)):
                yield replace(self._provision(), entry=self._entry(number, symbol), symbol=symbol)
        if self.mention.symbol and (others := _SHARING_A_VALUE.search(self.sentence.plain, 0, self.mention.span[0])):
            for symbol in map(symbol_key, others[1].split(", ")):
                yield replace(self._provision(), entry=self._entry(number, symbol), symbol=symbol)

    def working(self) -> Iterator[Provision]:
        """Its formulas and their coefficients."""
        links = self.mention.chain.links
        if sizes := _named_sizes(self.mention):
            yield from (replace(self._provision(), entry=self._entry(size, name), symbol=name) for name, size in sizes)
            return
        sides = links[1:] if self.mention.symbol and len(links) > 1 else links
        worked = [link for link in sides if not literal(link)]
        if len(links) == 1 and worked and not symbols(links[0]):
            yield from self._sizes(links[0])
            return
        for number in (number for link in worked for number in numbers(link)):
            yield Provision(self.sentence, self.mention, self.item, self._entry(number, ""), is_constant=True)
        if self.mention.number is None:
            yield from (self._formula(link) for link in links[1:] or links if self._is_formula(link))

    def _entry(self, number: Number, symbol: str) -> Entry:
        sentence, mention = self.sentence, self.mention
        origin = Origin.EVIDENCE if self.item else Origin.QUESTION
        name = mention.name or sentence.terms(mention.clause)
        return Entry(number, origin, sentence.pin(mention.span), self.units, symbol, name, sentence, mention)

    def _provision(self) -> Provision:
        return Provision(self.sentence, self.mention, self.item, symbol=self.mention.symbol, bound=self.mention.bound)

    def _value(self, number: Number, *, is_constant: bool) -> Provision:
        return replace(self._provision(), entry=self._entry(number, self.mention.symbol), is_constant=is_constant)

    def _sizes(self, sizes: Expr) -> Iterator[Provision]:
        """`12 × 8 mm`, `800/5` and `1/3` state sizes or a ratio; they are not working."""
        written = numbers(sizes)
        if thread := _INCH_THREAD.match(self.sentence.plain, sizes.span[0]):
            diameter = self._value(
                Number(sizes.span, int(thread[1]) / int(thread[2]), unit=spelled_unit("in")), is_constant=False
            )
            assert diameter.entry
            diameter.entry.name |= terms_of("diameter")
            yield diameter
            return
        is_ratio = isinstance(sizes, Binary) and sizes.operator == "/"
        is_a_multiple = " times " in self.sentence.plain[slice(*sizes.span)]
        for number in written:
            size = number if is_a_multiple else replace(number, unit=number.unit or written[-1].unit)
            yield self._value(size, is_constant=is_ratio and bool(self.item))
        if is_ratio and len(written) == 2 and written[1].value:
            top, bottom = written
            is_constant = bool(bottom.unit) or bottom.value > _LARGEST_DENOMINATOR
            yield self._value(Number(sizes.span, top.value / bottom.value), is_constant=is_constant)

    def _is_formula(self, link: Expr) -> bool:
        repeats_head = [symbol_key(symbol.name) for symbol in symbols(link)] == [self.mention.symbol]
        is_definition = isinstance(link, Symbol) and " " in link.name  # `k = friction loss`
        if repeats_head or is_definition or link is self.mention.subject:
            return False
        return len(self.mention.chain.links) > 1 or not (isinstance(link, Symbol) or self._is_a_name(link))

    def _is_a_name(self, link: Expr) -> bool:
        """A unit such as `m³/kg`, or a designation such as `C25/30`."""
        start, end = ungrouped(link).span
        text = self.sentence.plain[start:end]
        if _DESIGNATION.fullmatch(text) or self._stands_as_a_noun():
            return True
        found = read_unit(text, 0, Vocabulary(self.units))
        if not found or found[1] < len(text):
            return False
        # `m/s` and `V/A` could be formulas, unless they follow "in" or stand in brackets.
        return len(found[0].factors[0][0]) > 1 or "^" in text or self.sentence.plain[:start].endswith(("in ", "("))

    def _stands_as_a_noun(self) -> bool:
        """A formula follows a verb or the name of what it gives. "The 305×165×40 UB" and "per 7.2k disk" do not."""
        mention = self.mention
        is_limited = any(
            other.is_key and other.bound and other.lead[0] == mention.span[1] for other in self.sentence.mentions
        )
        return not (mention.bound or is_limited) and bool(_BEFORE_NAME.search(self.sentence.plain, 0, mention.span[0]))

    def _formula(self, link: Expr) -> Provision:
        links, symbol = self.mention.chain.links, self.mention.symbol
        is_product = _TWO_SYMBOLS.fullmatch(symbol) and "_" not in self.sentence.plain[slice(*links[0].span)]  # `pV`
        head = links[0] if len(links) > 1 and (not symbol or is_product) else None
        return replace(self._provision(), formula=link, head=head)


def _named_sizes(mention: Mention) -> list[tuple[str, Number]]:
    """`b × h = 14 × 9 mm` gives each its own value."""
    match mention.chain.links:
        case Binary(_, "*", Symbol() as first, Symbol() as second), Binary(_, "*", Number() as one, Number() as other):
            one = replace(one, unit=one.unit or other.unit)
            return [(symbol_key(first.name), one), (symbol_key(second.name), other)]
    return []
