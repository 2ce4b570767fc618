"""What a report rests on that no file's hash covers: cells as they ran, and the values that a kernel held."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256

from engverify.model.variable import Variable

_HOUSEKEEPING = re.compile(
    r"^(?:(?:\w+ *= *)?%verify(?: +--.*)?|%load_ext engverify|!engverify .*"
    r"|\w+\.(?:(?:save|panel)\([^()]*\)|trail)) *$",
    re.MULTILINE,
)


class Kernel(StrEnum):
    """Where an audit's values came from."""

    LIVE = "live"
    REPLAY = "replay"


@dataclass(frozen=True, slots=True)
class Basis:
    notebook: str = ""
    """The file that should hold `cells`."""
    cells: tuple[str, ...] = ()
    """The hash of each cell's text."""
    kernel: Kernel | None = None
    values: tuple[tuple[str, str], ...] = ()
    """The hash of each value that the kernel held, by its name."""


def cell_hash(source: str) -> str:
    return sha256(source.strip().encode(errors="replace")).hexdigest()


def audited_hash(source: str) -> str:
    """Without the lines that only ask for a report or save one; empty if there is no other."""
    calculation = _HOUSEKEEPING.sub("", source).strip()
    return calculation and cell_hash(calculation)


def value_hashes(variables: Iterable[Variable]) -> tuple[tuple[str, str], ...]:
    """Ten digits, since the last ones differ from one machine to the next."""
    return tuple({each.name: cell_hash(f"{each.magnitude:.10g} {each.unit}")[:16] for each in variables}.items())
