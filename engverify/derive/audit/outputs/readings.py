"""One value as it was saved, beside the node that should have given it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from engverify.derive.program import quantities
from engverify.derive.program.rounding import with_magnitude
from engverify.derive.program.trace import Node, Op, Raw, Rounded
from engverify.derive.program.values import is_array, magnitude_of
from engverify.model.pins import Pin
from engverify.notation import data
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.shown import Shown

_DRIFT = 1e-5
"""Relative. Versions of a library differ this little in their constants and units."""
_SECOND_ORDER = 1.5
"""A node's error is a first-order bound."""
_NOISE = 1e-9
_CAN_CANCEL = ("+", "-", "sin", "cos", "tan", "sum", "real", "imag", "dot", "@")
_UNIT_NAME = re.compile(r"[A-Za-z_]+")


class Match(Enum):
    AGREES = auto()
    DIFFERS = auto()
    UNKNOWN = auto()
    """The node has no value."""
    UNREADABLE = auto()


@dataclass(frozen=True, eq=False)
class Reading:
    node: Node
    shown: Shown
    code: Code
    at: Pin
    turn: int = 0
    """Which of the values from that line it is."""
    in_full: bool = False
    """Written with all its digits, so that `2.0` does not stand for 2.04."""
    truncated: bool = False
    """Written by `%d`."""
    from_kernel: bool = False

    @property
    def place(self) -> tuple[Pin, int, bool]:
        """The same in another following of the program."""
        return self.at, self.turn, self.from_kernel

    @cached_property
    def ours(self) -> Raw | None:
        """The node's magnitude in the unit that was shown."""
        return self._as_shown(self.node.value)

    def _as_shown(self, value: Raw) -> Raw | None:
        if not hasattr(value, "units"):
            return None if self.shown.unit not in ("", "dimensionless") or hasattr(value, "dimensionality") else value
        if self.shown.text.endswith("%") and not self.shown.unit:
            return value.m_as("") if value.dimensionless else None
        if not self.shown.unit:
            return None if self.node.auto_scaled or not value.dimensionless else value.magnitude
        try:
            return value.m_as(quantities.safe(_in_pints_spelling(self.shown.unit, self.node.auto_scaled)))
        except Exception:  # pint raises many types for text that is no unit.
            return None

    @cached_property
    def match(self) -> Match:
        if self.node.value is None:
            return Match.UNKNOWN
        if self.ours is None or is_array(self.node) != self.shown.is_array:
            return Match.UNREADABLE
        ours = self.ours.ravel().tolist() if self.shown.is_array else [self.ours]
        if len(ours) != len(self.shown.numbers):
            return Match.DIFFERS
        try:
            agrees = self._agrees([complex(each) for each in ours])
        except OverflowError:
            return Match.UNREADABLE
        return Match.AGREES if agrees else Match.DIFFERS

    def _agrees(self, ours: list[complex]) -> bool:
        floor = _NOISE * max((abs(each) for each in ours if math.isfinite(abs(each))), default=0.0)
        if max(map(abs, (*ours, *self.shown.numbers))) < _NOISE and _cancels(self.node):
            return True
        for mine, theirs, step in zip(ours, self.shown.numbers, self.shown.steps, strict=True):
            allowed = self._slack(step) + _SECOND_ORDER * self._error + _DRIFT * abs(mine) + floor
            is_near = max(abs((mine - theirs).real), abs((mine - theirs).imag)) <= allowed < math.inf
            if not is_near and mine != theirs and not (math.isnan(abs(mine)) and math.isnan(abs(theirs))):
                return False
        return True

    def _slack(self, step: float) -> float:
        return 0.0 if self.in_full else step if self.truncated else step / 2

    @property
    def _error(self) -> float:
        node = self.node
        if not node.error:
            return 0.0
        moved = self._as_shown(with_magnitude(node.value, magnitude_of(node.value) + node.error))
        gap: Raw = abs(moved - self.ours) if moved is not None else 0.0
        return float(gap.max() if self.shown.is_array else gap)

    def as_value(self, *, auto_scaled: bool) -> Rounded | None:
        """What it says that the node's value was."""
        if len(self.shown.numbers) > 1 or not math.isfinite(abs(self.shown.numbers[0])):
            return None
        number, error = self.shown.numbers[0], self._slack(self.shown.steps[0])
        if self.shown.is_truth:
            return Rounded(bool(number))
        plain = number if number.imag else number.real
        if not self.shown.unit:
            return None if number.imag and error else Rounded(plain, error)
        try:
            unit = quantities.safe(_in_pints_spelling(self.shown.unit, auto_scaled))
            return Rounded(quantities.shared_registry().Quantity(plain, unit), error)
        except Exception:  # As above.
            return None


def _in_pints_spelling(unit: str, auto_scaled: bool) -> str:
    """forallpeople's `lb` is a force."""
    names = data.table("python")["forallpeople"] if auto_scaled else {}
    spelled = _UNIT_NAME.sub(lambda found: f"({names[found[0]]})" if found[0] in names else found[0], unit)
    return spelled.replace("⋅", "·").replace("Δ°", "delta_deg").replace("% ", "percent ")


def _cancels(node: Node) -> bool:
    """What is left of `0.1 + 0.2 - 0.3` or `cos(pi/2)` differs from one machine to the next."""
    steps = (step for step in node.lineage() if step.op in (Op.OPERATOR, Op.CALL) and step.name in _CAN_CANCEL)
    return any(_size(step.value) <= _NOISE * _size(argument.value) for step in steps for argument in step.arguments)


def _size(value: Raw) -> float:
    magnitude = magnitude_of(value)
    return float(min(abs(magnitude), 1e300)) if isinstance(magnitude, int | float | complex) else 0.0
