"""What the caller, the supervisor and a kernel tell each other. All of it is JSON."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from engverify.model.review import Review

REVIEW_REQUEST = "review_request"
REVIEW_REPLY = "review_reply"

Order = Literal["start", "poll", "stop"]


@dataclass(frozen=True, slots=True)
class Methods:
    """How kernels are made and confined. The defaults are the most that this platform offers."""

    fork: bool = sys.platform == "linux"  # macOS has fork, but its system libraries do not survive one.
    ipc: bool = sys.platform != "win32"
    landlock: bool = sys.platform == "linux"
    audit_hook: bool = True


@dataclass(frozen=True, slots=True)
class Ready:
    """A kernel's notice that it is confined and listening."""

    pid: int
    connection: dict[str, str | int]
    confinement: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """A review, or the reason that there is none."""

    review: Review | None = None
    input_error: str | None = None
    internal_error: str = ""


# Names within the supervisor's folder, which holds one scratch folder for each kernel.
def log_file(folder: Path) -> Path:
    return folder / "log"


def ready_file(scratch: Path) -> Path:
    return scratch / "ready.json"


def exit_file(scratch: Path) -> Path:
    return scratch / "exit.json"


def post(path: Path, notice: Ready | int) -> None:
    """Writes a notice so that a reader finds all of it or none."""
    draft = path.with_suffix(".draft")
    draft.write_bytes(msgspec.json.encode(notice))
    draft.replace(path)
