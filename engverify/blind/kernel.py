"""A kernel's life: load everything, give up the outside world, then listen."""

from __future__ import annotations

import gc
import os
import re
import secrets
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import msgspec

from engverify.blind import audit_hook, landlock
from engverify.blind.installation import is_within, load_what_will_be_out_of_reach, readable_paths
from engverify.blind.wire import Methods, Ready, log_file, post, ready_file

_PR_SET_PDEATHSIG = 1
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_MOST_PATTERNS = 10_000
_SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR")
_IMPORTED_AT_KERNEL_START = ("IPython.core.debugger", "importlib.resources.readers", "tornado.platform.asyncio")


def main(scratch: Path, methods: str) -> None:
    """A kernel in an interpreter of its own."""
    serve(scratch, msgspec.json.decode(methods, type=Methods), preload(), lifeline=os.dup(0))


def preload() -> tuple[Path, ...]:
    """Loads what a review needs, and returns what a kernel may go on reading."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # With its usual 512 places, `re` forgets the first patterns before the last are compiled, and each kernel would
    # compile them again. Only speed is lost if a later release renames this.
    vars(re)["_MAXCACHE"] = _MOST_PATTERNS
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # ipykernel then does without its slow debugger.
    import_module("engverify.blind.kernel_app")
    for module in _IMPORTED_AT_KERNEL_START:
        with suppress(ImportError):  # Only speed is lost if a later release moves one.
            import_module(module)
    import_module("engverify.blind.rehearsal").rehearse()
    load_what_will_be_out_of_reach()
    readable = readable_paths()
    # An editable install puts the project on the path, and the import system remembers the names of its files.
    sys.path[:] = [entry for entry in sys.path if is_within(entry, readable)]
    sys.path_importer_cache.clear()
    gc.freeze()  # A collection in a fork would otherwise copy every page that it visits.
    return readable


def serve(scratch: Path, methods: Methods, readable: tuple[Path, ...], *, lifeline: int) -> None:
    """Runs until it is killed, or until the supervisor's end of the `lifeline` pipe closes."""
    from tornado.ioloop import IOLoop
    from traitlets.config import Config

    from engverify.blind.kernel_app import ReviewApp, ReviewKernel

    _move_into(scratch)
    if sys.platform == "linux":  # Unlike the lifeline, this also ends a computation that never yields.
        landlock.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Landlock covers only the threads that start after it.
    enforced = landlock.restrict(readable, scratch) if methods.landlock else ()
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()

    config = Config()
    config.HistoryManager.enabled = False
    config.Session.key = secrets.token_hex(32).encode()
    app = ReviewApp.instance(
        config=config,
        kernel_class=ReviewKernel,
        transport="ipc" if methods.ipc else "tcp",
        ip=str(scratch / "k") if methods.ipc else "127.0.0.1",
        connection_file=str(scratch / "connection.json"),
        capture_fd_output=False,
        default_extensions=[],
    )
    app.initialize([])  # type: ignore[no-untyped-call]

    def announce() -> None:
        # The hook comes last, because on Windows each event loop starts by connecting a socket to itself.
        hooked = audit_hook.restrict(readable, scratch) if methods.audit_hook else ()
        connection = msgspec.json.decode(Path(app.connection_file).read_bytes())
        post(ready_file(scratch), Ready(os.getpid(), connection, ("separate process", *enforced, *hooked)))

    IOLoop.current().add_callback(announce)
    app.start()  # type: ignore[no-untyped-call]


def _move_into(scratch: Path) -> None:
    os.chdir(scratch)
    with Path(os.devnull).open("rb") as nothing, log_file(scratch).open("ab") as log:
        for stream, number in ((nothing, 0), (log, 1), (log, 2)):
            os.dup2(stream.fileno(), number)
    for name in set(os.environ) - {"SYSTEMROOT"}:  # Windows cannot open a socket without it.
        del os.environ[name]
    os.environ.update(dict.fromkeys(_SCRATCH_VARIABLES, str(scratch)))
    tempfile.tempdir = str(scratch)
    sys.dont_write_bytecode = True


def _exit_when_closed(lifeline: int) -> None:
    try:
        os.read(lifeline, 1)
    finally:
        os._exit(1)
