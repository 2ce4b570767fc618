"""Which model each role uses: by the environment, then the project's settings, then the user's, then none."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

REVIEW, ENTAILMENT = "review", "entailment"
SESSION = "session"
"""The built-in engine alone."""
_PREFIX = "ENGVERIFY_MODEL_"
_MODEL = re.compile(r"[A-Za-z0-9][\w.-]*/\w[\w.:@+-]*(?:/[\w.:@+-]+)*", re.ASCII)
_ROLE = re.compile(r"\w[\w.-]*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Choice:
    model: str
    source: str
    origin: str


@dataclass
class Configuration:
    """Reading it never fails. What had to be passed over is in `warnings`."""

    repo: Path | None = None
    home: Path | None = None
    roles: dict[str, Choice] = field(default_factory=dict)
    vendors: object = None
    """The `[vendors]` table of the user's own settings, and never a project's."""
    warnings: list[str] = field(default_factory=list)
    is_home_unreadable: bool = False


def is_model(value: object) -> bool:
    return isinstance(value, str) and (value == SESSION or bool(_MODEL.fullmatch(value)))


def in_variable(name: str) -> str:
    return re.sub(r"[.-]", "_", name).upper()


def read_configuration(repo: Path | None, home: Path | None) -> Configuration:
    warnings: list[str] = []
    project, read = (_table(file, warnings) for file in (repo, home))
    project, user = project or {}, read or {}
    if "vendors" in project:
        warnings.append(f"{repo}: [vendors] is ignored; endpoints and keys never come from a project's settings")
    layers = [_named("repo", repo, project, warnings), _named("home", home, user, warnings)]
    named = {REVIEW, ENTAILMENT, *layers[0], *layers[1]}
    variables = _variables(warnings)
    named |= {key.lower() for key in variables.keys() - map(in_variable, named)}
    roles = {}
    for role in (REVIEW, ENTAILMENT, *sorted(named - {REVIEW, ENTAILMENT})):
        choices = (variables.get(in_variable(role)), *(layer.get(role) for layer in layers))
        roles[role] = next(filter(None, choices), Choice(SESSION, "default", "built-in"))
    return Configuration(repo, home, roles, user.get("vendors"), warnings, read is None)


def _table(file: Path | None, warnings: list[str]) -> dict[str, Any] | None:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file else {}
    except OSError as error:
        warnings.append(f"{file} is ignored: {error.strerror}")
    except (ValueError, RecursionError) as error:
        warnings.append(f"{file} is ignored: {error}")
    return None


def _named(source: str, file: Path | None, table: dict[str, Any], warnings: list[str]) -> dict[str, Choice | None]:
    models = table.get("models", {})
    if not isinstance(models, dict):
        warnings.append(f'{file}: models is ignored; it must be a table, with lines such as review = "vendor/name"')
        return {}
    found = {}
    for role, value in _flattened(models):
        if _ROLE.fullmatch(role):
            found[role] = _valid(value, source, str(file), f"{file}: models.{role}", warnings)
        else:
            warnings.append(f"{file}: {role!r} is ignored; a role's name has letters, digits, '.', '-' and '_'")
    return found


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads `review.steel = …` as a table within a table."""
    for key, value in table.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _variables(warnings: list[str]) -> dict[str, Choice | None]:
    return {
        name.removeprefix(_PREFIX): _valid(value.strip(), "env", name, name, warnings)
        for name, value in sorted(os.environ.items())
        if re.fullmatch(f"{_PREFIX}[A-Z0-9_]+", name) and value.strip()
    }


def _valid(value: object, source: str, origin: str, place: str, warnings: list[str]) -> Choice | None:
    if is_model(value):
        return Choice(str(value), source, origin)
    # The value is not repeated, in case it is a key in the wrong place.
    warnings.append(f"{place} is ignored: a model is written vendor/name, or {SESSION}")
    return None
