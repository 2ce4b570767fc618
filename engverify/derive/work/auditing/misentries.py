"""Signs, units and zeros that go astray between a stated value and the working that uses it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import product

from engverify.derive.work.facts.entries import Entry, Operand, Origin, alike, in_unit
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Misentry, Place
from engverify.derive.work.solving import binding
from engverify.model.expressions import Binary, Expr, Group, Negative, Number, Symbol, numbers, walk
from engverify.model.statements import Sentence
from engverify.notation.constants import is_conversion, is_structural
from engverify.notation.dimensions import CYCLE, PRESSURE, TEMPERATURE, TURN
from engverify.reading.statements.cues import stems

_STEM_LENGTH = 4


def find_misentries(pool: Pool) -> Iterator[Misentry]:
    for entry in pool.results:
        if entry.recipe and entry.sentence and entry.mention and not entry.faulty:
            place = Place(entry.sentence, entry.mention.span)
            found = [
                *_in_sums(entry),
                *_against_convention(entry, pool),
                *_against_wording(entry, pool),
                *_reversed_differences(entry, pool),
                *_in_wrong_unit(entry, pool),
                *_radians_as_cycles(entry),
                *_mislabelled_result(entry, pool),
            ]
            yield from (Misentry(place, why, source) for why, source in found[:1])


def _terms(node: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    match node:
        case Binary(_, "+" | "-", left, right):
            yield from _terms(left, sign)
            yield from _terms(right, sign if node.operator == "+" else -sign)
        case Group():
            yield from _terms(node.inner, sign)
        case Negative():
            yield from _terms(node.inner, -sign)
        case _:
            yield sign, node


def _sums(entry: Entry) -> Iterator[list[tuple[int, list[Operand]]]]:
    """Each sum in the working, as its terms' signs on the true values, and their operands."""
    assert entry.recipe
    for node in walk(entry.recipe.tree):
        if isinstance(node, Binary) and node.operator in "+-":
            terms = []
            for sign, term in _terms(node):
                operands = [o for o in entry.recipe.operands if any(o.node is number for number in numbers(term))]
                inner = sum(isinstance(part, Negative) for part in walk(term))
                terms.append(
                    (
                        sign * (-1) ** inner * math.prod(-1 if o.gain < 0 and not o.offset else 1 for o in operands),
                        operands,
                    )
                )
            yield terms


def _in_sums(entry: Entry) -> Iterator[tuple[str, Entry]]:
    for terms in _sums(entry):
        readings = [
            (sign, ops[0])
            for sign, ops in terms
            if len(ops) == 1 and ops[0].entry.measure.datum and ops[0].entry.is_fact
        ]
        flipped = [operand for _, operand in readings if operand.gain < 0]
        if len(terms) == len(readings) == 2 and readings[0][0] == readings[1][0] and flipped:
            yield f"{flipped[0].entry} loses its sign in this difference", flipped[0].entry
        for sign, operands in terms:
            rates = [o.entry for o in operands if o.entry.number.value < 0 and o.entry.measure.dim[TEMPERATURE] == -1]
            changes = [o.entry for o in operands if o.entry.recipe and o.entry.number.value < 0]
            if rates and changes and sign < 0:
                yield (
                    f"the coefficient {rates[0]} times the change of {changes[0]} is positive, and is subtracted",
                    rates[0],
                )


def _stems(sentence: Sentence, span: tuple[int, int]) -> set[str]:
    return {word[:_STEM_LENGTH] for word in re.findall(r"[a-z]{4,}", sentence.plain[slice(*span)].lower())}


def _against_convention(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    """The evidence says when a term is negative, the question says that it is, and the working adds it."""
    for formula, result in pool.formulas_used.items():
        conventions = pool.sentences_of[formula.item.number] if formula.item and result is entry else ()
        for sentence in (sentence for sentence in conventions if "negative" in sentence.plain):
            clause = sentence.clause_at(sentence.plain.index("negative"))
            telling = _stems(sentence, clause) - _stems(sentence, (0, clause[0])) - {"when", "nega", "wher"}
            terms = [term for result in entry.lineage() if result.recipe for terms in _sums(result) for term in terms]
            for sign, source in ((sign, operand.entry) for sign, operands in terms for operand in operands):
                if (
                    source.origin is Origin.QUESTION
                    and source.sentence
                    and source.mention
                    and sign * source.number.value > 0
                ):
                    is_downward = sentence.has("downward", clause) and source.sentence.has(
                        "downward", source.mention.clause
                    )
                    if is_downward or telling & _stems(source.sentence, source.mention.clause):
                        yield (
                            f"{source} is added, where {formula.item and formula.item.label} makes it negative",
                            source,
                        )


def _against_wording(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    """The evidence says "less the correction", and the working adds the correction."""
    for sentence in (sentence for group in pool.sentences_of.values() for sentence in group):
        for cue in sentence.found("subtraction"):
            if sentence.plain.startswith(" than", cue.span[1]):
                continue
            deducted = sentence.terms((cue.span[1], sentence.clause_at(cue.span[0])[1])) - stems("roles", "generic")
            kept = sentence.terms((0, cue.span[0])) - deducted
            for terms in _sums(entry):
                added = [
                    ops[0].entry
                    for sign, ops in terms[1:]
                    if len(ops) == 1 and sign > 0 and ops[0].entry.number.value > 0
                ]
                taken_off = [operand.entry for sign, operands in terms if sign < 0 for operand in operands]
                for source in added if entry.name & kept or not entry.name else ():
                    if len(source.name & deducted) >= min(2, len(deducted)) > 0 and not any(
                        other.name & deducted for other in taken_off
                    ):
                        yield f"{source} is added, where the evidence takes it off", source


def _reversed_differences(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    """The formula has `measured − nominal`, and the working takes them the other way round."""
    formulas = [
        formula.formula for formula, result in pool.formulas_used.items() if result is entry and formula.formula
    ]
    differences = [
        node for formula in formulas for node in walk(formula) if isinstance(node, Binary) and node.operator == "-"
    ]
    names = [
        (node.left.name, node.right.name)
        for node in differences
        if isinstance(node.left, Symbol) and isinstance(node.right, Symbol)
    ]
    for terms, (first, second) in product(_sums(entry), names):
        match terms:
            case [(1, [plus]), (-1, [minus])] if plus.entry.is_fact and minus.entry.is_fact:
                as_stated, crossed = (
                    [
                        binding.fit(name, operand.entry, pool, set())
                        for name, operand in zip(order, (plus, minus), strict=True)
                    ]
                    for order in ((first, second), (second, first))
                )
                if all(other >= fit + 1.5 for fit, other in zip(as_stated, crossed, strict=True)):
                    yield (
                        f"{minus.entry} is taken from {plus.entry}, where the formula has {first} − {second}",
                        plus.entry,
                    )


def _mislabelled_result(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    """A fitted formula gives its result "in MPa", and the same digits are written as kPa."""
    assert entry.recipe
    for formula in (formula for formula, result in pool.formulas_used.items() if result is entry):
        defined = pool.definitions.get(formula.symbol)
        unit, written = formula.mention.unit_named or (defined.unit if defined else None), entry.number
        if (
            unit
            and written.unit
            and not entry.units_follow
            and alike(Number((0, 0), 1.0, unit=unit), written, pool.units)
        ):
            converts = any(
                not number.unit and is_conversion(number.value)
                for number in numbers(entry.recipe.tree)
                if not is_structural(number.value)
            )
            if not converts and not math.isclose(in_unit(1.0, unit, written.unit, pool.units), 1.0, rel_tol=0.01):
                yield f"the formula gives {unit.text}, and its result is written as {entry}", entry


def _radians_as_cycles(entry: Entry) -> Iterator[tuple[str, Entry]]:
    assert entry.recipe
    measured = [source for source in entry.inputs if any(source.measure.dim)]
    if len(measured) == 1 and all(any(each.measure.dim[TURN : CYCLE + 1]) for each in (entry, *measured)):
        if math.isclose(entry.number.value, measured[0].value_in(entry) * math.tau, rel_tol=0.01):
            yield f"{measured[0]} is multiplied by 2π, which gives rad/s", measured[0]


def _in_wrong_unit(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    assert entry.recipe
    tree = entry.recipe.tree
    formulas = [formula for formula, result in pool.formulas_used.items() if result is entry and formula.item]
    sentences = [
        sentence for formula in formulas if formula.item for sentence in pool.sentences_of[formula.item.number]
    ]
    wanted = [Number((0, 0), 1.0, unit=unit) for sentence in sentences for unit in sentence.units_named]
    in_sums = {id(ops[0].node) for terms in _sums(entry) for _, ops in terms if len(ops) == 1}
    for operand in entry.recipe.operands:
        source, node = operand.entry, operand.node
        has_twin = any(
            e is not source
            and e.number.value == source.number.value
            and e.number.unit != source.number.unit
            and e.is_fact
            for e in pool.operands
        )
        if not source.number.unit or has_twin or not (source.is_fact or source.origin is Origin.RESULT):
            continue
        fitting = [number for number in wanted if alike(source.number, number, pool.units) and any(source.measure.dim)]
        in_own_unit = operand.gain == 1 and not operand.offset
        is_plain = in_own_unit or (operand.offset and source.measure.datum)
        if (
            fitting
            and not node.unit
            and is_plain
            and not entry.units_follow
            and not any(math.isclose(source.value_in(number), node.value, rel_tol=0.03) for number in fitting)
        ):
            yield (
                f"{source} is entered as {node.value:g}, where the formula takes {fitting[0].unit and fitting[0].unit.text}",
                source,
            )
        is_gauge = source.measure.dim == PRESSURE and (source.measure.datum or "gaug" in source.name)
        if (
            is_gauge
            and not operand.offset
            and id(node) not in in_sums
            and not node.unit
            and pool.has_cue("absolute")
            and not any(o.entry.measure.dim == PRESSURE and "atmospher" in o.entry.name for o in entry.recipe.operands)
        ):
            yield f"the gauge pressure {source} is used where the evidence takes absolute pressure", source
        is_scaled = any(number.value in (100, 0.01) or number.unit for number in numbers(tree)) or (
            entry.measure.scale == 0.01 and not any(entry.measure.dim)
        )
        has_fraction = any(
            id(o.node) in in_sums and not o.entry.number.unit and o.node.value < 1 for o in entry.recipe.operands
        )
        if (
            source.number.unit.text == "%"
            and in_own_unit
            and not is_scaled
            and id(node) in in_sums
            and has_fraction
            and not fitting
        ):
            yield f"{source} is entered as {node.value:g} beside a plain fraction", source
