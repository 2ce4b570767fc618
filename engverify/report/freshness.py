"""Whether the files and variables that a report used are still as they were."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from engverify.model.variable import Variable
from engverify.notation.names import split_product, symbol_key
from engverify.notation.plain import plain
from engverify.variables import copy_variable

_NAME = re.compile(r"[^\W\d][\w']*")


@dataclass(frozen=True)
class Watch:
    files: Mapping[str, tuple[Path, str]] = field(default_factory=dict)
    """Each file's path and hash, by the name that pins give it."""
    variables: tuple[Variable, ...] = ()
    namespace: Mapping[str, object] = field(default_factory=dict)

    def changes(self) -> list[str]:
        files = [name for name, (path, digest) in self.files.items() if hash_of(path) != digest]
        names = [
            each.name for each in self.variables if copy_variable(each.name, self.namespace.get(each.name)) != each
        ]
        return [f"{name} has changed" for name in (*names, *files)]

    def stamp(self, look: Look | None = None) -> Hashable:
        """Differs whenever `changes` may, and reads no file."""
        look = look or Look()
        values = [look.at_value(each.name, self.namespace.get(each.name)) for each in self.variables]
        return (*values, *[look.at_file(path) for path, _ in self.files.values()])


class Look:
    """One moment's view, shared by the reports on a screen, since many of them watch the same things."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, int], tuple[Hashable, object]] = {}
        self.at_file = cache(_file_stamp)

    def at_value(self, name: str, value: object) -> Hashable:
        key = name, id(value)
        if key not in self._values:
            copy = copy_variable(name, value)
            # The value is kept so that its id stays its own.
            self._values[key] = copy and (copy.magnitude, copy.unit), value
        return self._values[key][0]


def _file_stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def hash_of(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def named_in(text: str, variables: Iterable[Variable]) -> tuple[Variable, ...]:
    """Those that the text could mean, alone or in a product such as `wL`."""
    known = {symbol_key(each.name): each for each in variables}
    words = set(_NAME.findall(plain(text).text)) if known else set()
    used = {symbol_key(part) for word in words for part in (word, *(split_product(word, known) or ()))}
    return tuple(each for key, each in known.items() if key in used)
