"""Reads PDFs in a child process, so that one which crashes or hangs PDFium costs only itself."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import IO

import msgspec

from engverify.library.content import UnreadableError
from engverify.library.formats.draft import Draft

MOST_SECONDS = 300
"""By the clock. The reader's own limit is on CPU time, and is checked only between pages."""
CHILD_PROGRAM = "from engverify.library.apart import serve; serve()"
_LENGTH_BYTES = 8
_STOPPED_FROM_OUTSIDE = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGINT") if hasattr(signal, name)}


class _Reply(msgspec.Struct):
    draft: Draft | None = None
    problem: str = ""
    """With the file."""
    failure: str = ""
    """Of the reader, which says nothing lasting about the file."""


class _Child:
    """Started for the first PDF, and again after one has ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, data: bytes) -> Draft:
        process = self._process = self._process or _start()
        assert process.stdin
        assert process.stdout
        timer = threading.Timer(MOST_SECONDS, _time_out, (process, is_late := threading.Event()))
        timer.start()
        try:
            _send(process.stdin, data)
            reply = msgspec.msgpack.decode(_receive(process.stdout), type=_Reply)
        except (OSError, EOFError):
            status = process.wait()
            self.stop()
            raise _why_ended(status, is_late=is_late.is_set()) from None
        finally:
            timer.cancel()
        if reply.draft is None:
            raise UnreadableError(reply.problem) if reply.problem else ChildProcessError(reply.failure)
        return reply.draft

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # Closes the pipes and waits.
                pass


_shared: ContextVar[_Child | None] = ContextVar("shared", default=None)


@contextmanager
def one_reader() -> Iterator[_Child]:
    """The PDFs that are read within it share one child, which does not outlive it."""
    if child := _shared.get():
        yield child
        return
    token = _shared.set(child := _Child())
    try:
        yield child
    finally:
        _shared.reset(token)
        child.stop()


def read_pdf_apart(data: bytes) -> Draft:
    with one_reader() as child:
        return child.read(data)


def _start() -> subprocess.Popen[bytes]:
    """With our own import path, but never the working folder, whose files could stand in for modules."""
    path = os.pathsep.join(filter(os.path.isabs, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", CHILD_PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path},
    )


def _time_out(process: subprocess.Popen[bytes], is_late: threading.Event) -> None:
    is_late.set()
    process.kill()


def _why_ended(status: int, *, is_late: bool) -> Exception:
    """An `UnreadableError` is kept in the index, so it is only for what the file itself did."""
    if is_late:
        return UnreadableError(f"it takes over {MOST_SECONDS} s to read; divide it")
    if status == 1 or status in _STOPPED_FROM_OUTSIDE:
        return ChildProcessError(f"the PDF reader ended with status {status}")
    return UnreadableError("it crashes the PDF reader; print it to a new PDF, or get a fresh copy")


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    head = pipe.read(_LENGTH_BYTES)
    message = pipe.read(length := int.from_bytes(head))
    if len(head) < _LENGTH_BYTES or len(message) < length:
        raise EOFError
    return message


def serve() -> None:
    """The child's side. It ends when its parent does, since that closes its input."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the replies.
    with suppress(EOFError):
        while True:
            _send(replies, msgspec.msgpack.encode(_reply(_receive(sys.stdin.buffer))))


def _reply(data: bytes) -> _Reply:
    try:
        from engverify.library.formats.pdf import read_pdf

        return _Reply(read_pdf(data))
    except UnreadableError as problem:
        return _Reply(problem=str(problem))
    except (RecursionError, MemoryError):
        return _Reply(problem="it is too large or too deeply nested to read; divide it")
    except Exception as error:
        return _Reply(failure=f"{type(error).__name__}: {error}")
