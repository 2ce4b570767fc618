"""The `[prove]` table of the settings: the commands behind claims in words. `check` never runs them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from engverify.model.errors import InputError

_KINDS = ("tests", "lint", "build", "types", "coverage")


@dataclass(frozen=True, slots=True)
class ProveSettings:
    commands: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    claims: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """A command for a claim's own words."""
    url: str = ""
    folder: Path = field(default=Path(), compare=False)


def read_prove_settings(table: object, file: Path) -> ProveSettings:
    place = f"{file}: prove"
    if not isinstance(table, dict) or not isinstance(claims := table.get("claims", {}), dict):
        raise InputError(f"{place} and prove.claims must be tables")
    if unknown := [key for key in table if key not in (*_KINDS, "claims", "url")]:
        raise InputError(f"{place}: unknown setting '{unknown[0]}'; the settings are {', '.join(_KINDS)}, claims, url")
    url = table.get("url", "")
    if not isinstance(url, str) or (url and not (url.startswith(("http://", "https://")) and url.isprintable())):
        raise InputError(f"{place}.url must start with http:// or https://")
    return ProveSettings(
        {kind: _command(table[kind], f"{place}.{kind}") for kind in _KINDS if kind in table},
        {claim: _command(command, f"{place}.claims: '{claim}'") for claim, command in claims.items()},
        url,
        file.parent,
    )


def _command(value: object, place: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) and "\0" not in w for w in value):
        raise InputError(f'{place} must be a command as a list of text, such as ["pytest", "-q"]')
    return tuple(value)
