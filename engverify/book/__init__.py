"""The formula book: formulas, kinds of quantity and physical bounds, as data that is read on first use."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TypeVar

import msgspec

from engverify.book.records import Bound, Facet, Formula, Kind
from engverify.notation.dimensions import NONE, Dimension, dimension

_T = TypeVar("_T")


def _read(path: Traversable, shape: type[_T]) -> _T:
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), shape)


def _data(name: str) -> Traversable:
    return files(__package__) / "data" / name


@cache
def chapters() -> dict[str, dict[str, Formula]]:
    paths = sorted(_data("formulas").iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".toml"): _read(path, dict[str, Formula]) for path in paths}


@cache
def formulas() -> dict[str, Formula]:
    return {name: formula for chapter in chapters().values() for name, formula in chapter.items()}


@cache
def kinds() -> dict[str, Kind]:
    return _read(_data("kinds.toml"), dict[str, Kind])


@cache
def facets() -> dict[str, Facet]:
    return _read(_data("facets.toml"), dict[str, Facet])


@cache
def bounds() -> dict[str, Bound]:
    return _read(_data("bounds.toml"), dict[str, Bound])


@cache
def cues() -> dict[str, str]:
    return _read(_data("cues.toml"), dict[str, str])


@cache
def _units() -> dict[str, dict[str, float]]:
    return _read(_data("units.toml"), dict[str, dict[str, float]])


@cache
def dimension_of(kind: str) -> Dimension:
    return dimension(**_units()[unit]) if (unit := unit_of(kind)) else NONE


def unit_of(kind: str) -> str:
    found = kinds()[kind]
    return unit_of(found.like) if found.like else found.unit
