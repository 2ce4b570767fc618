"""The bounds that keep any notebook from taking unlimited time or memory."""

from __future__ import annotations

import math
import time
from typing import Any

MOST_STEPS = 200_000
"""For one top-level statement. A step is an expression, a statement, a value made, or a few elements."""
MOST_STEPS_IN_ALL = 1_000_000
MOST_SECONDS = 30.0
"""Of processor time. The steps run out long before, unless each is unusually slow."""
_STEPS_BETWEEN_CLOCKS = 32
ELEMENTS_IN_A_STEP = 20
MOST_TURNS = 5_000
MOST_ELEMENTS = 100_000
MOST_DIMENSIONS = 2
DEEPEST_CALL = 30
LARGEST_INTEGER_BITS = 2_000
LARGEST_UNIT_POWER = 50


class Unfollowable(Exception):
    """The message says what could not be followed."""


class OutOfSteps(Exception):
    """The message names the limit."""


class Budget:
    def __init__(self) -> None:
        self._spent = self._spent_before = self._calls = 0
        self._deadline = time.thread_time() + MOST_SECONDS

    def start_statement(self) -> None:
        self._spent_before = self._spent

    def charge(self, elements: int) -> None:
        """Never raises, so that a step is not left half done."""
        self._spent += 1 + elements // ELEMENTS_IN_A_STEP

    def step(self) -> None:
        self._spent, self._calls = self._spent + 1, self._calls + 1
        if not self._calls % _STEPS_BETWEEN_CLOCKS and time.thread_time() > self._deadline:
            self._spent += MOST_STEPS_IN_ALL
        if self._spent > MOST_STEPS_IN_ALL:
            raise OutOfSteps("code past the limit on a whole notebook's work")
        if self._spent - self._spent_before > MOST_STEPS:
            raise OutOfSteps(f"a statement of more than {MOST_STEPS:,} steps")


def require_size(count: float) -> None:
    if count > MOST_ELEMENTS:
        raise Unfollowable(f"more than {MOST_ELEMENTS:,} elements")


def require_turns(count: int) -> None:
    if count > MOST_TURNS:
        raise Unfollowable(f"a loop of more than {MOST_TURNS:,} turns")


def require_small_product(operands: list[Any]) -> None:
    """A column and a row broadcast to a table, which must be refused before it is made."""
    shapes = {_shape(operand) for operand in operands if not isinstance(operand, float | int)}
    dimensions = max(map(len, shapes), default=0)
    if dimensions > MOST_DIMENSIONS:
        raise Unfollowable(f"an array of more than {MOST_DIMENSIONS} dimensions")
    if dimensions > 1:
        columns = max(shape[-1] for shape in shapes if shape)
        require_size(max(shape[0] for shape in shapes if len(shape) > 1) * columns)


def _shape(operand: Any) -> tuple[int, ...]:
    if isinstance(operand, list | tuple):
        return (len(operand), *(_shape(operand[0]) if operand else ()))
    return tuple(getattr(getattr(operand, "magnitude", operand), "shape", ()))


def checked(value: Any) -> Any:
    """A result, if it is a number or an array and within the limits."""
    if isinstance(value, float):
        return value
    magnitude = getattr(value, "magnitude", value)
    if isinstance(magnitude, int) and magnitude.bit_length() > LARGEST_INTEGER_BITS:
        raise Unfollowable("a number past the limit")
    if hasattr(value, "dimensionality") and _highest_power(value) > LARGEST_UNIT_POWER:
        raise Unfollowable("a unit past the limit")
    require_size(math.prod(_shape(magnitude)))
    is_numeric = isinstance(magnitude, int | float | complex) or hasattr(magnitude, "dimensionality")
    if not is_numeric and getattr(getattr(magnitude, "dtype", None), "kind", "O") not in "biufc":
        raise Unfollowable("a value that is no number")
    return value


def _highest_power(value: Any) -> float:
    quantity = value if hasattr(value, "magnitude") else 1 * value
    return float(max((abs(power) for _, power in quantity.unit_items()), default=0))
