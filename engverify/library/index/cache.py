"""The cache folder. A file in it is replaced whole or not at all, so processes need no lock and a kill does no harm."""

from __future__ import annotations

import os
import re
import time
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

VARIABLE = "ENGVERIFY_CACHE"
_DAY = 86_400
_KEPT_UNUSED = 60 * _DAY
_OWN_FILE = re.compile(r"[0-9a-f]{32,64}(?:-[0-9a-f]{8})?\.(?:sqlite|stamps|part)")
_CHECKSUM_BYTES = 4

T = TypeVar("T")


class DamagedError(Exception):
    """Something in the cache is missing, or is not as it was written."""


def cache_folder() -> Path:
    chosen = os.path.expanduser(os.environ.get(VARIABLE, "")) or platformdirs.user_cache_dir("engverify", False)
    return Path(chosen, "source-index").resolve()


def write_whole(path: Path, data: bytes) -> bool:
    """False where the cache cannot be written, which costs only time."""
    partial = path.with_name(f"{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the text of private documents.
        partial.write_bytes(data)
        partial.replace(path)
    except OSError:
        return False
    finally:
        with suppress(OSError):
            partial.unlink()
    return True


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def remove_unused(folder: Path) -> None:
    """Drops what no review has used for two months, and what a killed process left half written."""
    with suppress(OSError):
        for path in folder.iterdir():
            kept = _DAY if path.suffix == ".part" else _KEPT_UNUSED
            if _OWN_FILE.fullmatch(path.name) and time.time() - path.stat().st_mtime > kept:
                path.unlink()


def sealed(value: object) -> bytes:
    """With a checksum, since SQLite would not notice a 42 that had become a 43."""
    data = msgspec.msgpack.encode(value)
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES) + data


def unsealed(blob: object, kind: type[T]) -> T:
    if not isinstance(blob, bytes):
        raise DamagedError
    data = memoryview(blob)[_CHECKSUM_BYTES:]
    if zlib.crc32(data).to_bytes(_CHECKSUM_BYTES) != blob[:_CHECKSUM_BYTES]:
        raise DamagedError
    try:
        return msgspec.msgpack.decode(data, type=kind)
    except msgspec.DecodeError:
        raise DamagedError from None
