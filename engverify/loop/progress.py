"""What a loop has done so far. It is saved after every round, so that a killed loop resumes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

import msgspec

from engverify.model.errors import InputError
from engverify.model.writing import write_whole
from engverify.proof.ledger import append_row, lock, own_folder
from engverify.proof.receipts import now
from engverify.report.saving import slug

MOST_DISCARDS_IN_A_ROW = 5
SMALL_GAIN = 0.01
SMALL_GAINS_TO_STOP = 3
_COLUMNS = ("timestamp", "branch", "round", "event", "commit", "detail")


class Stop(StrEnum):
    TARGET_REACHED = "target_reached"
    BUDGET_EXHAUSTED = "budget_exhausted"
    DIMINISHING_RETURNS = "diminishing_returns"
    STUCK = "stuck"
    USER_INTERRUPT = "user_interrupt"


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    commit: str
    gain: float = 0.0
    """The share of the open findings' weight that it removed."""
    objection: str = ""
    """Why it was discarded; empty if it was kept."""


@dataclass(slots=True)
class Progress:
    branch: str
    start: str
    budget: int
    rounds: list[Round] = field(default_factory=list)
    stop: Stop | None = None

    @property
    def kept(self) -> list[Round]:
        return [each for each in self.rounds if not each.objection]

    @property
    def best(self) -> str:
        return self.kept[-1].commit if self.kept else self.start

    @property
    def is_unfinished(self) -> bool:
        return self.stop in (None, Stop.USER_INTERRUPT)

    def reason_to_stop(self) -> tuple[Stop, str] | None:
        discards = len(list(takewhile(lambda each: each.objection, reversed(self.rounds))))
        if discards > MOST_DISCARDS_IN_A_ROW:
            return Stop.STUCK, f"{discards} rounds in a row were discarded"
        if sum(each.gain < SMALL_GAIN for each in self.kept[-SMALL_GAINS_TO_STOP:]) == SMALL_GAINS_TO_STOP:
            return Stop.DIMINISHING_RETURNS, f"{SMALL_GAINS_TO_STOP} rounds each gained under {SMALL_GAIN:.0%}"
        if len(self.rounds) >= self.budget:
            return Stop.BUDGET_EXHAUSTED, f"no round is left of {self.budget}"
        return None


@dataclass(frozen=True, slots=True)
class Journal:
    folder: Path

    def saved(self) -> Progress | None:
        try:
            return msgspec.json.decode((self.folder / "state.json").read_bytes(), type=Progress)
        except (OSError, msgspec.DecodeError):
            return None

    def note(self, progress: Progress, event: str, commit: str, detail: str) -> None:
        write_whole(self.folder / "state.json", msgspec.json.encode(progress))
        cells = (now(), progress.branch, str(len(progress.rounds)), event, commit, detail)
        append_row(self.folder / "log.tsv", _COLUMNS, cells)

    def keep_text(self, progress: Progress, name: str, text: str) -> None:
        path = self.folder / f"{slug(progress.branch)}-round-{len(progress.rounds) + 1}-{name}.txt"
        write_whole(path, text.encode(errors="replace"))


@contextmanager
def journal_for(top: Path, target: str) -> Iterator[Journal]:
    name = f"{slug(Path(target).stem)}-{sha256(target.encode(errors='replace')).hexdigest()[:8]}"
    try:
        folder = own_folder(top, "loops", name)
    except OSError as error:
        raise InputError(f"the loop's folder could not be made: {error}") from None
    with (folder / "lock").open("a+b") as file:
        try:
            lock(file, wait=False)
        except OSError:
            raise InputError(f"{target}: another loop is working on it") from None
        yield Journal(folder)
