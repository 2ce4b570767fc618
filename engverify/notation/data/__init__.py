"""Facts about notation, as data."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def text(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(text(f"{name}.toml"))
