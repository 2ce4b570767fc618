"""Landlock: limits that Linux itself enforces on this thread and on every thread that it starts."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_MAKE_DEVICE = 1 << 6 | 1 << 11
# Each right, by the version of Landlock that brought it: the first thirteen, then moving between folders,
# truncating, device ioctls, and connecting to a socket file.
_FILE_RIGHTS = {1: (1 << 13) - 1, 2: 1 << 13, 3: 1 << 14, 5: 1 << 15, 9: 1 << 16}
_NETWORK_RIGHTS = {4: 0b0011, 10: 0b1100}  # Binding and connecting: TCP, then UDP.
_SCOPES = {6: 0b11}  # Abstract sockets and signals.
_ENFORCED = {1: "files", 4: "TCP", 6: "signals", 9: "local sockets", 10: "UDP"}


def version() -> int:
    """0 where Landlock is absent, switched off, or filtered out by a container."""
    if sys.platform != "linux":
        return 0
    try:
        return _system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(readable: Iterable[Path], scratch: Path) -> tuple[str, ...]:
    """Confines the process for good, and names what is enforced: nothing, where there is no Landlock."""
    offered = version()
    if sys.platform != "linux" or not offered:
        return ()
    files, network, scopes = (
        sum(bits for since, bits in rights.items() if since <= offered)
        for rights in (_FILE_RIGHTS, _NETWORK_RIGHTS, _SCOPES)
    )
    allowed = {path: _READ_FILE | (_READ_DIR if path.is_dir() else 0) for path in readable}
    allowed[Path(os.devnull)] = _READ_FILE | _WRITE_FILE
    allowed[scratch] = files & ~(_EXECUTE | _MAKE_DEVICE)

    # An older Linux accepts the longer structure, as long as the fields that it does not know are zero.
    handled = struct.pack("=QQQ", files, network, scopes)
    ruleset = _system_call(_CREATE_RULESET, handled, len(handled), 0)
    try:
        for path, rights in allowed.items():
            handle = os.open(path, os.O_PATH)
            try:
                _system_call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
            finally:
                os.close(handle)
        prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _system_call(_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)
    return tuple(f"Landlock: {what}" for since, what in _ENFORCED.items() if since <= offered)


def prctl(option: int, value: int) -> None:
    _call("prctl", option, value, 0, 0, 0)


def _system_call(*arguments: int | bytes | None) -> int:
    return _call("syscall", *arguments)


def _call(function: str, *arguments: int | bytes | None) -> int:
    widened = (ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments)
    result: int = ctypes.CDLL(None, use_errno=True)[function](*widened)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
