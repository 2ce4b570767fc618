"""Decides whether a disagreement between two units is proved, suspected, or explained by a bare number."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engverify.derive.audit.nodes import factors, operands, scalar
from engverify.derive.audit.records import Certainty
from engverify.derive.audit.showing import name_of
from engverify.derive.audit.units import estimates
from engverify.derive.audit.units.estimates import Doubt, Estimate, in_common, is_round, is_unity, shortfall
from engverify.derive.program.trace import Node, Op
from engverify.notation import constants
from engverify.notation.dimensions import METRE, NONE, PRESSURE, Dimension, combine, compatible, dimension, is_pure
from engverify.reading.notebooks.markdown import text_phrases

_COEFFICIENT_PARTS = (2.0, 0.5)
"""What is left of a literal that holds a coefficient with its conversion, as the 120 of 120·f/p does."""
_STRIP = 1000
_ROUGH_CONSTANT = 0.025
"""As with 10 for g."""
_TIME = dimension(second=1)
_FORCE = dimension(kilogram=1, meter=1, second=-2)
_DENSITY = dimension(kilogram=1, meter=-3)
_SPECIFIC_HEAT = dimension(meter=2, second=-2, kelvin=-1)
_TYPED_PROPERTIES = (PRESSURE, _FORCE, _DENSITY, _SPECIFIC_HEAT, combine(_DENSITY, _SPECIFIC_HEAT))
"""What a decimal in a formula often is: the 1.4 of 1.4·b·d/fy is a stress."""


@dataclass(frozen=True, slots=True)
class Term:
    node: Node
    estimate: Estimate

    @property
    def expression(self) -> Node:
        """What gave it its unit: its own label, or else its arithmetic."""
        return self.node.arguments[0] if self.node.op is Op.NAME and not self.estimate.unit else self.node


@dataclass(frozen=True, slots=True)
class Judgement:
    certainty: Certainty
    slip: str = ""
    """A sentence on the edit that would make the units agree."""


class Judge:
    def __init__(self, known: Mapping[Node, Estimate | None], *, works_per_length: bool) -> None:
        self._known, self._works_per_length = known, works_per_length

    def judge(self, term: Term, wanted: Estimate) -> Judgement | None:
        """None where something that we cannot see may explain the difference."""
        if term.estimate.is_empirical or wanted.is_empirical:
            return None
        doubt, ratio = max(term.estimate.doubt, wanted.doubt), shortfall(term.estimate, wanted)
        if ratio is None:
            return self._of_dimension(term, wanted, doubt)
        certainty = _of_scale(ratio, doubt)
        return Judgement(certainty) if certainty else None

    def _of_dimension(self, term: Term, wanted: Estimate, doubt: Doubt) -> Judgement | None:
        missing = combine(wanted.plain[0], term.estimate.plain[0], -1)
        if (
            doubt is Doubt.FITTED
            or self._is_per_length(term, wanted, missing)
            or self._is_per_period(term, wanted, missing)
        ):
            return None
        slips = [*self._misplaced_brackets(term), *(self._wrong_powers(term) if doubt < Doubt.UNLABELLED else ())]
        if slip := next((slip for repaired, slip in slips if repaired and in_common(repaired, wanted)), ""):
            return Judgement(Certainty.PROVED, slip)
        if doubt is Doubt.UNLABELLED or self.is_scaled_by_a_property(term):
            return None
        if doubt is Doubt.NONE:
            return Judgement(Certainty.PROVED)
        is_property = any(_is_either_way(missing, dim) for dim in _TYPED_PROPERTIES)
        return None if is_property else Judgement(Certainty.SUSPECTED)

    def _is_per_length(self, term: Term, wanted: Estimate, missing: Dimension) -> bool:
        """The notebook says so, or the 1000 of `area * 1000 / spacing` is a strip's width in mm."""
        if not _is_either_way(missing, METRE):
            return False
        has_strip = any(scalar(node) == _STRIP and power > 0 for node, power in factors(term.expression))
        scale = term.estimate.plain[1]
        is_in_millimetres = scale < 1 and is_unity(scale / _STRIP / wanted.plain[1])
        return self._works_per_length or (has_strip and is_in_millimetres and compatible(missing, METRE))

    def _is_per_period(self, term: Term, wanted: Estimate, missing: Dimension) -> bool:
        """kWh and kWh/day are written for each other."""
        labelled = (wanted, *(self._known.get(node) for node in operands(term.expression)))
        texts = (each.unit.text for each in labelled if each and each.unit)
        return _is_either_way(missing, _TIME) and any(text_phrases("periods").search(text) for text in texts)

    def is_scaled_by_a_property(self, term: Term) -> bool:
        """In `heat / 1000` or `0.74 * volume`, the number is a heating value or a density."""
        parts = [node for node, _ in factors(term.expression)]
        numbers = [scalar(node) or 1.0 for node in parts if node.op is Op.LITERAL]
        measured = [node for node in parts if self._has_dimension(node)]
        is_linear = len(measured) <= 1 and all(node.name not in ("**", "magnitude") for node in measured)
        if measured and any(constants.is_pi(scalar(node) or 1.0) for node in parts):
            return False
        # A result with no label of its own is shown in the unit that it was meant to have.
        is_converted = any(not self._is_labelled(node) for node in measured) and all(map(_converts, numbers))
        return is_linear and any(number != 1 for number in numbers) and not is_converted

    def _is_labelled(self, node: Node) -> bool:
        estimate = self._known.get(node)
        return estimate is not None and estimate.unit is not None

    def _has_dimension(self, node: Node) -> bool:
        estimate = self._known.get(node)
        return estimate is not None and not is_pure(estimate.plain[0])

    def _misplaced_brackets(self, term: Term) -> Iterator[tuple[Estimate | None, str]]:
        """`a / b * c` for `a / (b * c)`."""
        node, trailing = term.expression, list[Node]()
        while node.op is Op.OPERATOR and node.name == "*":
            node, trailing = node.arguments[0], [node.arguments[1], *trailing]
        if node.op is not Op.OPERATOR or node.name != "/":
            return
        repaired: Estimate | None = term.estimate
        for factor in trailing:
            moved = self._known.get(factor)
            twice = moved and estimates.raised(moved, 2)
            repaired = repaired and twice and estimates.product(repaired, twice, -1)
            yield repaired, f"They would agree with {name_of(factor, 'the last factor')} in the divisor."

    def _wrong_powers(self, term: Term) -> Iterator[tuple[Estimate | None, str]]:
        if not is_pure(term.estimate.plain[0]) and term.expression.name == "/":
            yield estimates.raised(term.estimate, 0.5), "They would agree under a square root."
        for node, _ in factors(term.expression):
            base = self._known.get(node.arguments[0]) if node.name == "**" and node.op is Op.OPERATOR else None
            for power in (1, -1) if base else ():
                slip = f"They would agree with another power of {name_of(node.arguments[0], 'one factor')}."
                yield base and estimates.product(term.estimate, base, power), slip


def _of_scale(ratio: float, doubt: Doubt) -> Certainty | None:
    if doubt is Doubt.FITTED or any(is_unity(ratio / part) for part in _COEFFICIENT_PARTS):
        return None
    if abs(ratio - 1) <= _ROUGH_CONSTANT:
        return None
    if doubt <= Doubt.COEFFICIENT:
        return Certainty.PROVED
    if not is_round(ratio):
        return None
    # An unlabelled variable may be a percentage, but is seldom in thousandths.
    return Certainty.PROVED if round(math.log10(ratio)) % 3 == 0 else Certainty.SUSPECTED


def _converts(number: float) -> bool:
    return constants.is_power_of_ten(number) or (
        constants.is_conversion(number) and not constants.is_structural(number)
    )


def _is_either_way(missing: Dimension, dim: Dimension) -> bool:
    return compatible(missing, dim) or compatible(missing, combine(NONE, dim, -1))
