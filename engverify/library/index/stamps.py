"""Remembers each file's hash against its size and times, so that listing a large library reads none of it."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engverify.library.documents import read_bytes
from engverify.library.index.cache import DamagedError, sealed, unsealed, write_whole

# A second edit within one tick of the file system's clock would leave the stamp as it was. FAT ticks every 2 s.
SETTLED_NANOSECONDS = 2_500_000_000

_Stamp = tuple[int, int, int, int]
_Known = dict[bytes, tuple[_Stamp, str]]


def hash_of(path: Path) -> str:
    """Raises `UnreadableError`."""
    return hashlib.sha256(read_bytes(path)).hexdigest()


class Stamps:
    def __init__(self, cache: Path, folders: Sequence[Path]) -> None:
        library = b"\0".join(os.fsencode(folder.resolve()) for folder in folders)
        self._file = cache / f"{hashlib.sha256(library).hexdigest()}.stamps"
        self._seen: _Known = {}
        try:
            self._known = unsealed(self._file.read_bytes(), _Known)
        except (OSError, DamagedError):
            self._known = {}

    def hash_of(self, path: Path) -> str:
        """Raises `UnreadableError`."""
        try:
            status = path.stat()
        except OSError:
            return hash_of(path)
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63)
        is_settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > SETTLED_NANOSECONDS
        known = self._known.get(os.fsencode(path))
        sha256 = known[1] if known and known[0] == stamp else hash_of(path)
        if is_settled:
            self._seen[os.fsencode(path)] = (stamp, sha256)
        return sha256

    def save(self) -> None:
        if self._seen != self._known:
            write_whole(self._file, sealed(self._seen))

    def forget(self) -> None:
        """For when a file has changed and its stamp has not."""
        with suppress(OSError):
            self._file.unlink()
