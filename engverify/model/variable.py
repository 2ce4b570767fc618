"""A number that a kernel holds."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Variable:
    """A copy of a notebook variable. `unit` pairs pint's unit names with their exponents; None is a plain number."""

    name: str
    magnitude: float
    unit: tuple[tuple[str, float], ...] | None = None
