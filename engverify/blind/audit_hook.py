"""The audit hook: limits on what Python code does, on every platform.

It prevents accidents. Compiled code goes round it, and so can Python code that means to.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_READS = frozenset({"os.listdir", "os.scandir", "os.chdir", "os.getxattr", "os.listxattr"})
# Each event that changes a file, and how many of its leading arguments are paths.
_WRITES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate", "sqlite3.connect"), 1),
    **dict.fromkeys(("os.chmod", "os.chown", "os.chflags", "os.utime", "os.setxattr", "os.removexattr"), 1),
    **dict.fromkeys(("os.rename", "os.link", "os.symlink"), 2),
}
_REFUSED = (
    *("socket.bind", "socket.connect", "socket.send", "socket.getaddrinfo", "socket.getnameinfo", "socket.gethostby"),
    *("subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.startfile", "os.kill"),
    *("_winapi.", "winreg.", "syslog."),
)


def restrict(readable: Iterable[Path], scratch: Path) -> tuple[str, ...]:
    """Installs the hook, which cannot be removed, and names it."""
    may_write = (_as_folder(scratch), _as_folder(os.devnull))
    may_read = (*may_write, *map(_as_folder, readable))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            _require_within(may_write if arguments[2] & _WRITING else may_read, arguments[0])
        elif event in _READS:
            _require_within(may_read, arguments[0])
        elif event in _WRITES:
            for path in arguments[: _WRITES[event]]:
                _require_within(may_write, path)
        elif event.startswith(_REFUSED):
            raise PermissionError(errno.EACCES, f"The blind kernel may not use {event}")

    sys.addaudithook(hook)
    return ("audit hook (prevents accidents only)",)


def _require_within(folders: tuple[str, ...], path: str | bytes | Path | int | None) -> None:
    # A number is a file that is open already.
    if not isinstance(path, int) and not _as_folder(path or os.curdir).startswith(folders):
        raise PermissionError(errno.EACCES, "Outside the blind kernel's reach", path)


def _as_folder(path: str | bytes | Path) -> str:
    """With links resolved and a closing separator, so that a prefix is always a parent."""
    return os.path.normcase(os.path.realpath(os.fsdecode(path))).rstrip(os.sep) + os.sep
