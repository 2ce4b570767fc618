"""The calculations of a claim or a case: its working, and the formulas that it states or takes from its evidence."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from engverify.book.expressions import FUNCTIONS, NOWHERE, PI, applied, joined
from engverify.derive.formulas.comparing import value_with
from engverify.derive.formulas.naming import terms_asked_for, terms_of_name
from engverify.derive.formulas.quantities import (
    Calculation,
    Leaf,
    Quantity,
    Sheet,
    leaf,
    quantities_in,
    terms_of_unit,
    turns,
)
from engverify.derive.formulas.setting import Setting
from engverify.derive.formulas.trees import as_exponent, as_number, as_part, zero_shift
from engverify.derive.work.facts.entries import Entry, Operand, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Work
from engverify.derive.work.solving.spelling import Speller
from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, WithUnit, symbols, walk
from engverify.model.packet import Packet
from engverify.model.pins import Pin
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation import constants
from engverify.notation.dimensions import KELVIN, RADIAN
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render
from engverify.reading.statements.cues import terms_of

_TRIGONOMETRIC = ("sin", "cos", "tan")
_DEGREE = math.pi / 180
_MOST_CALCULATIONS = 200
_WORDS_AFTER = 2


class _Unread(Exception):
    """The expression has a function that the book does not use."""


def sheet_of_text(packet: Packet, work: Work, pool: Pool) -> Sheet:
    return _Reader(packet, work, pool).sheet()


class _Reader:
    def __init__(self, packet: Packet, work: Work, pool: Pool) -> None:
        self._packet, self._work, self._pool = packet, work, pool
        self._conclusion = work.statements.conclusion if work.statements else ()
        self._quantities: dict[Entry, Quantity] = {}
        self._holding = {step.entry: step.place.statement for step in work.steps if step.fit.holds and step.entry}
        self._untraced = {entry for entry in pool.entries if entry.origin is Origin.UNTRACED}
        self._source_of = {entry: provision for provision, entry in reversed(pool.formulas_used.items())}

    def sheet(self) -> Sheet:
        pool, sheet = self._pool, Sheet()
        entries = [each for each in pool.entries if each.origin is Origin.UNTRACED or pool.is_live(each)]
        for each in entries[:-_MOST_CALCULATIONS]:  # Earliest first, or a long chain of steps would exhaust the stack.
            self._quantity(each)
        entries = [each for each in entries[-_MOST_CALCULATIONS:] if not each.is_hypothetical]
        sheet.known = [self._quantity(each) for each in entries]
        used = pool.operands | pool.mentioned
        own = [each for each in entries if (not each.is_fact or each in used) and each.origin is not Origin.NOTEBOOK]
        sheet.calculations = [*filter(None, map(self._worked, own)), *self._stated_formulas()]
        compared = [(each.left, each.right) for each in self._work.comparisons]
        sheet.meetings = [frozenset(left.lineage() | right.lineage()) for left, right in compared]
        return sheet

    def _worked(self, entry: Entry) -> Calculation | None:
        if entry.sentence is None or entry.mention is None or (entry.mention.bound and entry.recipe is None):
            return None
        result, source = self._quantity(entry), self._source_of.get(entry)
        setting = self._setting(entry.sentence, entry.mention, source.sentence if source else None)
        evidence = (source.at,) if source else ()
        return Calculation(
            result,
            result.definition,
            setting,
            entry.at,
            evidence=evidence,
            is_faulted=entry.faulty,
            statement=self._holding.get(entry, ""),
            is_answer=not entry.is_fact and entry not in self._pool.operands - self._untraced,
        )

    def _stated_formulas(self) -> Iterator[Calculation]:
        for provision, entry in self._pool.formulas_used.items():
            if provision.formula and not provision.head and not provision.bound:
                used = entry if entry.sentence else next((e for e in self._pool.results if entry in e.lineage()), entry)
                for each in self._symbolic(provision.sentence, provision.mention, provision.formula, entry):
                    yield replace(each, at=used.at, evidence=(provision.at,))
        worked = {entry.mention: entry for entry in self._pool.entries if entry.recipe}
        for sentence in self._conclusion:
            for mention in (each for each in sentence.mentions if each.symbol and set(each.chain.relations) == {"="}):
                link = mention.chain.links[1]
                if any(symbol.name != PI.name for symbol in symbols(link)):
                    yield from self._symbolic(sentence, mention, link, worked.get(mention))

    def _symbolic(self, sentence: Sentence, mention: Mention, link: Expr, entry: Entry | None) -> Iterator[Calculation]:
        at = sentence.pin(mention.span)
        result = replace(self._quantity(entry)) if entry else Quantity(mention.symbol, at)
        result.symbol = mention.symbol or result.symbol
        result.terms |= mention.name | self._defined(result.symbol)
        known = {operand.symbol: operand for operand in entry.lineage() if operand is not entry} if entry else {}
        quantities: dict[str, Quantity] = {}
        for spelled in self._speller.spellings(link)[:2]:
            for name in (symbol.name for symbol in symbols(spelled) if symbol.name not in quantities):
                quantities[name] = self._of_symbol(name, known.get(symbol_key(name)) or self._pool.named(name), at)
            try:
                tree = self._tree(spelled, at, {}, quantities, is_whole=True)
            except _Unread:
                return
            used_in = entry.sentence if entry else None
            yield Calculation(
                result, tree, self._setting(sentence, mention, used_in), at, is_faulted=bool(entry and entry.faulty)
            )

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._pool)

    def _of_symbol(self, name: str, entry: Entry | None, at: Pin) -> Quantity:
        quantity = replace(self._quantity(entry)) if entry else Quantity(name, at)
        quantity.label = quantity.symbol = name
        quantity.terms |= self._defined(name)
        return quantity

    def _defined(self, symbol: str) -> Terms:
        definition = self._pool.definitions.get(symbol_key(symbol))
        return terms_of_name(symbol) | (definition.terms if definition else frozenset())

    def _setting(self, sentence: Sentence, mention: Mention, other: Sentence | None) -> Setting:
        following = sentence.plain[mention.span[1] : mention.clause[1]].split()[:_WORDS_AFTER]
        own = " ".join([_lead(sentence, mention), mention.symbol, ";", *following])
        return Setting(own, f"{sentence.plain} ; {other.plain if other else ''}", self._wider, self._wider[1])

    @cached_property
    def _wider(self) -> tuple[str, ...]:
        """The question describes the thing itself. Evidence may describe other cases too."""
        texts = [
            " ; ".join(each.plain for each in group)
            for group in (self._pool.question, self._conclusion, self._pool.evidence)
        ]
        return *texts[:2], " ; ".join([texts[2], *(item.title for item in self._packet.evidence)])

    @cached_property
    def _asked(self) -> Terms:
        return terms_of(" ".join(each.plain for each in self._pool.question if each.plain.rstrip().endswith("?")))

    def _quantity(self, entry: Entry) -> Quantity:
        if entry not in self._quantities:
            quantity = self._quantities[entry] = self._measured(entry.number, entry.at)
            quantity.label, quantity.symbol, quantity.origin = entry.symbol or quantity.label, entry.symbol, entry
            quantity.terms |= entry.name | entry.called | self._defined(entry.symbol)
            if entry.recipe and entry.sentence and entry.mention and not entry.name:
                quantity.terms |= terms_of(_lead(entry.sentence, entry.mention))
            if not entry.recipe and entry.sentence and entry.mention:
                quantity.afterwords = terms_of(_trail(entry.sentence, entry.mention))
            if entry.recipe and entry not in self._pool.operands:
                quantity.terms |= terms_asked_for(quantity, self._asked)
            if entry.recipe:
                quantity.definition = self._definition(entry.recipe.tree, entry.recipe.operands, entry.at)
        return self._quantities[entry]

    def _definition(self, tree: Expr, operands: tuple[Operand, ...], at: Pin) -> Expr | None:
        try:
            return self._tree(tree, at, {id(operand.node): operand for operand in operands}, {}, is_whole=True)
        except _Unread:
            return None

    def _measured(self, number: Number, at: Pin) -> Quantity:
        """In SI units, but for an angle, which stays in degrees as a bare one is."""
        quantity = Quantity(render(number), at, number.value, unit=number.unit, shown_value=number.value)
        if number.unit:
            measure = self._pool.units.measure(number.unit)
            quantity.dim, quantity.terms = measure.dim, terms_of_unit(measure.dim)
            quantity.scale = _DEGREE if measure.dim == RADIAN else 1.0
            quantity.value = number.value * measure.scale * turns(measure.dim) / quantity.scale
            quantity.offset = (measure.datum or 0.0) if measure.dim == KELVIN else 0.0
            quantity.terms |= terms_of("apparent power") if number.unit.text.endswith("VA") else frozenset()
            quantity.terms |= terms_of("absolute") if measure.datum == 0 and measure.dim != KELVIN else frozenset()
        return quantity

    def _operand(self, node: Number, operand: Operand | None, at: Pin, shared: dict[str, Quantity]) -> Expr:
        provision = self._pool.provision_of.get(operand.entry) if operand else None
        if operand is None and node.unit and (stated := self._stated_as(node)):
            return leaf(self._quantity(stated))
        if operand is None and not node.unit and (ratio := self._ratio_worked_out(node, at)):
            return leaf(replace(self._quantity(ratio), is_number=True))
        if operand is None or (provision and provision.is_constant):
            if node.unit is None and (constants.is_structural(node.value) or constants.is_pi(node.value)):
                return as_number(node.value, at)
            quantity = self._measured(node, at)
            quantity.is_number = node.unit is None
            return leaf(shared.setdefault(quantity.label, quantity))
        source = self._quantity(operand.entry)
        if node.unit is not None:
            return leaf(source)
        scale = (source.si - source.offset) / (node.value - operand.offset) if node.value != operand.offset else None
        bare = replace(source, label=render(node), value=node.value, scale=scale if source.scale else None)
        bare.offset = 0.0 if operand.offset else source.offset
        bare.is_number = constants.is_structural(node.value)
        if bare.definition is not None and not math.isclose(node.value, value_with(bare.definition, {}), rel_tol=0.03):
            bare.definition = None
        return leaf(bare if bare.is_number else shared.setdefault(f"{id(source)} {bare.label}", bare))

    def _stated_as(self, number: Number) -> Entry | None:
        """A value that the claim names after it has used it."""
        alike = (e for e in self._pool.entries if (e.number.value, e.number.unit) == (number.value, number.unit))
        return next((entry for entry in alike if entry.recipe is None), None)

    def _ratio_worked_out(self, number: Number, at: Pin) -> Entry | None:
        """A round result of an earlier line, which would otherwise pass for a coefficient."""
        done = (entry for entry, quantity in self._quantities.items() if quantity.definition and entry.at != at)
        return next((e for e in done if e.number.unit is None and e.number.value == number.value), None)

    def _tree(
        self, node: Expr, at: Pin, operands: dict[int, Operand], shared: dict[str, Quantity], *, is_whole: bool = False
    ) -> Expr:
        def read(part: Expr, *, whole: bool = False) -> Expr:
            return self._tree(part, at, operands, shared, is_whole=whole)

        match node:
            case Number():
                return self._operand(node, operands.get(id(node)), at, shared)
            case Symbol(_, name) if name in (PI.name, "pi"):
                return replace(PI)
            case Symbol(_, name) if name in shared:
                return leaf(shared[name])
            case Group(_, inner) | WithUnit(_, inner, _) | Call(_, "abs", (inner,)):
                return read(inner, whole=is_whole)
            case Negative(_, inner):
                return Negative(NOWHERE, read(inner))
            case Binary(_, "^", left, right):
                return joined(read(left), "^", as_exponent(read(right, whole=True)))
            case Binary(_, "+" | "-" as operator, left, right):
                total = joined(read(left), operator, read(right))
                return zero_shift(total) or (total if is_whole else as_part(total, Quantity("", at)))
            case Binary(_, operator, left, right):
                return joined(read(left), operator.strip() or "*", read(right))
            case Call(span, "sqrt", (Binary(inner, operator, Number() as first, rest),)) if span[1] == inner[1]:
                # With no bracket, the root of √3·V stops at the 3, though "3·V" was first read as volts.
                return joined(applied("sqrt", read(first)), operator.strip() or "*", read(rest))
            case Call(_, function, (argument,)) if function in _TRIGONOMETRIC:
                return applied(function, _in_radians(read(argument, whole=True)))
            case Call(_, function, (argument,)) if function in FUNCTIONS or function == "log":
                return applied("log10" if function == "log" else function, read(argument, whole=True))
        raise _Unread


def _lead(sentence: Sentence, mention: Mention) -> str:
    """The words before it, back to the last figure. The "three" of "three-phase" is none."""
    earlier = (each.span[1] for each in sentence.mentions if each.span[1] <= mention.span[0] and not each.in_words)
    return sentence.plain[max(earlier, default=0) : mention.span[0]]


def _trail(sentence: Sentence, mention: Mention) -> str:
    """The words after it, where no other figure follows in its clause to claim them."""
    start, end = mention.span[1], mention.clause[1]
    is_last = not any(start <= each.span[0] < end for each in sentence.mentions)
    return sentence.plain[start:end] if is_last else ""


def _in_radians(angle: Expr) -> Expr:
    """An angle in prose is in degrees, unless it is written with π."""
    if any(not isinstance(node, Leaf) and node == PI for node in walk(angle)):
        return angle
    for quantity in quantities_in(angle):
        quantity.scale = quantity.scale or _DEGREE
    return applied("radians", angle)
