"""What the settings say about single documents, where the file itself says too little or misleads."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields

from engverify.model.errors import InputError


@dataclass(frozen=True, slots=True)
class Description:
    """One `[documents."FILE"]` table. What is empty is left as the document has it."""

    file: str
    designation: str = ""
    title: str = ""
    edition: str = ""
    doi: str = ""
    jurisdiction: str = ""
    aliases: tuple[str, ...] = ()


_KEYS = tuple(field.name for field in fields(Description) if field.name != "file")


def is_file_named(name: str, written: str) -> bool:
    """Whether `written` is the end of a listed file's name: "spec.pdf" or "pumps/spec.pdf"."""
    return f"/{name}".lower().endswith("/" + written.replace("\\", "/").removeprefix("./").lower())


def description_of(name: str, descriptions: Iterable[Description]) -> Description:
    """Of "spec.pdf" and "old/spec.pdf", the more exact one counts."""
    matching = (description for description in descriptions if is_file_named(name, description.file))
    return max(matching, key=lambda description: len(description.file), default=Description(name))


def read_descriptions(tables: object, place: str) -> tuple[Description, ...]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f'{place} must hold a table for each file, such as [documents."spec.pdf"]')
    return tuple(_description(file, table, f'{place}."{file}"') for file, table in tables.items())


def _description(file: str, table: dict[str, object], place: str) -> Description:
    texts: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            raise InputError(f'{place}: a file\'s name needs quotes, as in [documents."{file}.{key}"]')
        if key not in _KEYS:
            raise InputError(f"{place}: unknown key '{key}'; the keys are {', '.join(_KEYS)}")
        if key != "aliases":
            texts[key] = _text(value, f"{place}: {key}")
    aliases = table.get("aliases", [])
    if not isinstance(aliases, list):
        raise InputError(f'{place}: aliases must be a list of text, such as ["the pump spec"]')
    return Description(file, aliases=tuple(_text(alias, f"{place}: each alias") for alias in aliases), **texts)


def _text(value: object, place: str) -> str:
    # An edition is naturally written without quotes: edition = 2019.
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise InputError(f"{place} must be text in quotes")
    return str(value).strip()
