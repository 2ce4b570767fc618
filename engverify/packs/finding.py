"""Where packs come from: the package's own, and a firm's `*.pack.toml` files among its sources."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from engverify.model.errors import InputError
from engverify.model.packet import PackFile

SUFFIX = ".pack.toml"
LARGEST_PACK = 500_000


@cache
def shipped_packs() -> tuple[PackFile, ...]:
    listed = sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
    return tuple(PackFile(file.name, file.read_text(encoding="utf-8")) for file in listed if file.name.endswith(SUFFIX))


def own_packs(folders: Sequence[Path]) -> tuple[PackFile, ...]:
    """Each is valid: a pack that was silently skipped would let through what it was written to catch."""
    found = {path: name for folder in folders for path, name in _packs_within(folder.resolve())}
    if not found:
        return ()
    from engverify.packs.validation import validate

    packs = tuple(dict.fromkeys(PackFile(name, _text_of(path, name)) for path, name in found.items()))
    first_named: dict[str, PackFile] = {}
    for file in packs:
        name = validate(file).name
        if (other := first_named.setdefault(name, file)).text != file.text:
            raise InputError(f"{other.name} and {file.name} are both the rule pack “{name}”. Keep one, or rename one.")
    return tuple(first_named.values())


def _packs_within(root: Path) -> Iterator[tuple[Path, str]]:
    """As for other sources, hidden files and links out of the folder are skipped."""
    for directory, subdirectories, names in os.walk(root):
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        for name in sorted(name for name in names if name.lower().endswith(SUFFIX) and not name.startswith(".")):
            path = Path(directory, name)
            if os.path.isfile(path) and path.resolve().is_relative_to(root):
                yield path.resolve(), (root.name / path.relative_to(root)).as_posix()


def _text_of(path: Path, name: str) -> str:
    try:
        if path.stat().st_size > LARGEST_PACK:
            raise InputError(f"{name}: a rule pack may have {LARGEST_PACK:,} bytes. Divide it into several.")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{name}: the rule pack cannot be read as UTF-8 text ({error}).") from None
