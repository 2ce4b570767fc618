"""Carries the rounding of a saved output through each step that rests on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise

from engverify.derive.program.limits import Unfollowable
from engverify.derive.program.trace import Node, Raw
from engverify.derive.program.values import is_array, magnitude_of

_TOO_ROUGH = "a step that needs more digits than a saved output shows"
_MOST_ROUNDED_INPUTS = 30
_HAVE_POLES = ("/", "**", "pow", "tan")
_MIX_ELEMENTS = (
    "@",
    "diff",
    "dot",
    "cross",
    "std",
    "var",
    "interp",
    "trapz",
    "trapezoid",
    "prod",
    "linalg",
    "poly",
    "roots",
)
"""Nudging a whole array one way does not bound these."""


def with_magnitude(value: Raw, magnitude: Raw) -> Raw:
    return type(value)(magnitude, value.units) if hasattr(value, "units") else magnitude


def error_of(name: str, result: Raw, inputs: list[Node], again: Callable[[Mapping[Node, Raw]], Raw]) -> float:
    """Each input is nudged both ways by its own error, and the effects are added, so that none can cancel."""
    rounded = list({node: None for node in inputs if node.error})
    if not rounded:
        return 0.0
    if len(rounded) > _MOST_ROUNDED_INPUTS or (name.startswith(_MIX_ELEMENTS) and any(map(is_array, rounded))):
        raise Unfollowable(_TOO_ROUGH)
    if _is_truth(result):
        _require_settled(result, rounded, again)
        return 0.0
    error = sum(_effect(name, result, node, again) for node in rounded)
    if error and isinstance(magnitude_of(result), int):
        raise Unfollowable(_TOO_ROUGH)
    return float(error)


def _is_truth(result: Raw) -> bool:
    return isinstance(result, bool) or getattr(getattr(result, "dtype", None), "kind", "") == "b"


def _nudged(node: Node, sign: int) -> Raw:
    return with_magnitude(node.value, magnitude_of(node.value) + sign * node.error)


def _require_settled(result: Raw, rounded: list[Node], again: Callable[[Mapping[Node, Raw]], Raw]) -> None:
    import numpy

    for sign in (1, -1):
        sides = {node: _nudged(node, sign * (-1) ** index) for index, node in enumerate(rounded)}
        if numpy.any(again(sides) != result):
            raise Unfollowable(_TOO_ROUGH)


def _effect(name: str, result: Raw, node: Node, again: Callable[[Mapping[Node, Raw]], Raw]) -> float:
    import numpy

    moved = (again({node: _nudged(node, sign)}) for sign in (1, -1))
    up, down = (
        (each.m_as(result.units) if hasattr(result, "units") else each) - magnitude_of(result) for each in moved
    )
    largest = float(numpy.max(numpy.maximum(abs(up), abs(down))))
    turns_back = bool(numpy.any(numpy.real(up * numpy.conj(down)) > 0))
    if not numpy.isfinite(largest) or (name in _HAVE_POLES and turns_back):
        raise Unfollowable(_TOO_ROUGH)
    return largest


def require_clear_order(keys: list[Node]) -> None:
    """For keys that have been sorted."""
    for first, second in pairwise(keys):
        if first is not second and (first.error or second.error):
            gaps = (_nudged(first, sign) < _nudged(second, -sign) for sign in (1, -1))
            if len(set(gaps)) > 1:
                raise Unfollowable(_TOO_ROUGH)
