"""Settings: `engverify.toml`, and the options of one run laid over it."""

from __future__ import annotations

import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engverify.library.descriptions import Description, read_descriptions
from engverify.model.errors import InputError
from engverify.prove_settings import ProveSettings, read_prove_settings

if TYPE_CHECKING:
    from engverify.reviewers.endpoints import Reviewer
    from engverify.reviewers.roles import Configuration

FILE_NAME = "engverify.toml"
MAX_BUDGET = 86_400.0
_KEYS = ("budget", "documents", "editions", "jurisdiction", "models", "prove", "sources", "units")

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Settings:
    sources: tuple[Path, ...] = ()
    unit_definitions: tuple[str, ...] = ()
    jurisdiction: str = ""
    editions: tuple[str, ...] = ()
    budget: float = 60.0
    as_quoted: bool = False
    run: bool = False
    """Never from a settings file, which may have come with the notebook."""
    documents: tuple[Description, ...] = ()
    prove: ProveSettings = field(default_factory=ProveSettings)
    file: Path | None = field(default=None, compare=False)
    reviewers: tuple[Reviewer, ...] = ()
    """Empty unless `--model` was given: no file or variable turns them on."""


def load_settings(
    *,
    sources: AnyPath | Iterable[AnyPath] | None = None,
    as_quoted: bool = False,
    jurisdiction: str | None = None,
    editions: str | Iterable[str] | None = None,
    budget: float | None = None,
    run: bool = False,
    model: str | bool | None = None,
) -> Settings:
    """The nearest settings file at or above the working folder, with each option that is given in its place."""
    file = _project_file()
    saved = _read(file) if file else Settings()
    if sources is not None:
        given = [sources] if isinstance(sources, str | os.PathLike) else sources
        folders = _folders(given, Path(), "sources")
    else:
        folders = saved.sources or ((Path("sources"),) if Path("sources").is_dir() else ())
    if editions is not None:
        saved = replace(saved, editions=(editions,) if isinstance(editions, str) else tuple(editions))
    return replace(
        saved,
        sources=folders,
        as_quoted=as_quoted,
        run=run,
        reviewers=() if model is None or model is False else _reviewers(model),
        jurisdiction=saved.jurisdiction if jurisdiction is None else jurisdiction,
        budget=saved.budget if budget is None else _seconds(budget, "budget"),
    )


def model_configuration() -> Configuration:
    """Warns on stderr of whatever it had to pass over."""
    import platformdirs

    from engverify.reviewers.roles import read_configuration

    try:
        project = _project_file()
    except OSError:  # The working folder has been deleted.
        project = None
    repo = Path(os.path.normpath(project.absolute())) if project else None
    home = Path(platformdirs.user_config_dir("engverify", False), FILE_NAME)
    # A relative XDG_CONFIG_HOME would make the project's files the user's.
    has_home = home.is_absolute() and os.path.lexists(home)
    configuration = read_configuration(None if repo == home else repo, home if has_home else None)
    for warning in configuration.warnings:
        print(f"engverify: warning: {one_line(warning)}", file=sys.stderr)
    return configuration


def one_line(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _reviewers(model: str | bool) -> tuple[Reviewer, ...]:
    from engverify.reviewers.endpoints import chosen_reviewers

    return chosen_reviewers(model, model_configuration())


def _project_file() -> Path | None:
    # Relative, so that messages and reports never show where the project is kept.
    candidates = ("../" * depth + FILE_NAME for depth in range(len(Path.cwd().parts)))
    return next(map(Path, filter(os.path.isfile, candidates)), None)


def _table_in(file: Path) -> dict[str, Any]:
    try:
        text = file.read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file}: not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise InputError(f"{file}: its lists or tables are nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{file}: {error}{_line_at_fault(text, error)}") from None
    return table


def _line_at_fault(text: str, error: ValueError) -> str:
    """A curly quote or a space that does not break cannot be told from the plain one by eye, so it is named."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    found = line[column - 1 : column]
    name = "" if found.isascii() else unicodedata.name(found, "").lower()
    return f": {line[:80]}" + (f" has a {name}; TOML takes only plain quotes and spaces" if name else "")


def _read(file: Path) -> Settings:
    table = _table_in(file)
    for key in table:
        if key == "vendors":
            raise InputError(
                f"{file}: [vendors] belongs in your own settings; a project never gives an endpoint or key"
            )
        if key not in _KEYS:
            close = get_close_matches(key, _KEYS, n=1)
            hint = f"did you mean '{close[0]}'?" if close else f"the settings are {', '.join(_KEYS)}"
            raise InputError(f"{file}: unknown setting '{key}'; {hint}")

    jurisdiction = table.get("jurisdiction", "")
    if not isinstance(jurisdiction, str):
        raise InputError(f'{file}: jurisdiction must be text, such as "Ontario"')
    folders = _strings(table.get("sources", []), f"{file}: sources", "sources")
    units = _strings(table.get("units", []), f"{file}: units", "pallet = 1200 * kg")
    for definition in units:
        if "=" not in definition or not definition.isprintable():
            raise InputError(f'{file}: units: {definition!r} is not a one-line definition such as "pallet = 1200 * kg"')
    return Settings(
        sources=_folders(folders, file.parent, f"{file}: sources"),
        unit_definitions=units,
        jurisdiction=jurisdiction,
        editions=_strings(table.get("editions", []), f"{file}: editions", "ACI 318-19"),
        budget=_seconds(table.get("budget", Settings().budget), f"{file}: budget"),
        documents=read_descriptions(table.get("documents", {}), f"{file}: documents"),
        prove=read_prove_settings(table.get("prove", {}), file),
        file=file,
    )


def _strings(value: object, place: str, example: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item.strip() for item in value):
        raise InputError(f'{place} must be a list of text, such as ["{example}"]')
    return tuple(value)


def _folders(names: Iterable[AnyPath], base: Path, place: str) -> tuple[Path, ...]:
    folders = tuple(base / os.path.expanduser(name) for name in names)
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"{place}: '{folder}' is not a folder")
    return folders


def _seconds(value: object, place: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= MAX_BUDGET:
        raise InputError(f"{place} must be a number of seconds above 0 and up to {MAX_BUDGET:.0f}, not {value!r}")
    return float(value)
