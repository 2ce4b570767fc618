"""The loop itself: ask the builder, commit, verify, and keep or discard."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from engverify.gate import Verdict
from engverify.loop.assessment import Assessment, Target
from engverify.loop.feedback import feedback
from engverify.loop.progress import Journal, Progress, Round, Stop
from engverify.loop.protection import Protection
from engverify.loop.repository import Repository, Worktree
from engverify.loop.weakening import weakenings
from engverify.model.errors import InputError
from engverify.proof.claims import Claim, Command
from engverify.proof.git import own_environment
from engverify.proof.process import execute
from engverify.proof.prover import prove
from engverify.proof.receipts import Result


@dataclass(frozen=True, slots=True)
class Builder:
    command: Command
    seconds: float


@dataclass(frozen=True, slots=True)
class Loop:
    target: Target
    builder: Builder
    guards: Sequence[Claim]
    """Their folders are relative to the top of the repository."""
    protection: Protection
    repository: Repository
    tree: Worktree
    journal: Journal
    progress: Progress
    tell: Callable[[str], None]

    def run(self) -> tuple[Assessment, Stop, str]:
        """The best commit's assessment, and why the loop stopped. Even on resuming, that commit is verified anew."""
        standing = self.target.assess(self.tree.path)
        self.tell(f"{self.target.path} is {standing.report.verdict} after {len(self.progress.rounds)} rounds")
        while (reason := self._reason_to_stop(standing)) is None:
            standing = self._round(standing)
        return standing, *reason

    def _reason_to_stop(self, standing: Assessment) -> tuple[Stop, str] | None:
        if standing.report.verdict is Verdict.PASS:
            return Stop.TARGET_REACHED, "the verdict is PASS"
        if not standing.is_repairable:
            return Stop.STUCK, "nothing that is left can be repaired by a builder"
        return self.progress.reason_to_stop()

    def _round(self, before: Assessment) -> Assessment:
        number, parent = len(self.progress.rounds) + 1, self.progress.best
        self.tree.show(parent)
        trouble = self._build(number, before)
        commit = self.repository.commit(self.tree.tree(parent), parent, f"Repair {self.target.path}, round {number}")
        self.repository.remember(self.progress.branch, number, commit)
        self.tree.show(commit)
        after = trouble or self._judged(before, parent, commit)
        if isinstance(after, str):
            self._record(Round(number, commit, objection=after), "discarded", after)
            return before
        gain = 1 - after.weight / before.weight
        self._record(Round(number, commit, gain), "kept", f"{after.report.verdict}, a gain of {gain:.1%}")
        self.repository.move(self.progress.branch, commit)
        return after

    def _build(self, number: int, standing: Assessment) -> str:
        """What went wrong, if anything."""
        message = feedback(self.target.path, standing, self.progress)
        self.journal.keep_text(self.progress, "feedback", message)
        environment = own_environment() | {"ENGVERIFY_TARGET": self.target.path, "ENGVERIFY_ROUND": str(number)}
        environment["PWD"] = str(self.tree.path)
        try:
            run = execute(
                self.builder.command,
                self.tree.path,
                self.builder.seconds,
                stdin=message,
                environment=environment,
                end_children=True,
            )
        except OSError as error:
            raise InputError(f"the builder could not be started: {error}") from None
        self.journal.keep_text(self.progress, "builder", run.output)
        if run.exit_code is None:
            return f"the builder was still working after {self.builder.seconds:g} s"
        return f"the builder exited with {run.exit_code}" if run.exit_code else ""

    def _judged(self, before: Assessment, parent: str, commit: str) -> Assessment | str:
        """The new standing, or the objection to it."""
        changes = self.repository.changes(parent, commit)
        if not changes:
            return "nothing was changed"
        claims = (*(receipt.claim for receipt in before.receipts), *self.guards)
        if breach := next(self.protection.with_claims(claims, self.tree.path).breaches(changes), None):
            return breach
        try:
            after = self.target.assess(self.tree.path)
        except InputError as error:
            return f"the target can no longer be verified: {error}"
        if weakening := next(weakenings(before, after), None):
            return weakening
        if after.weight >= before.weight:
            return "the findings did not improve"
        return next(self._failed_guards(), None) or after

    def _failed_guards(self) -> Iterator[str]:
        guards = (replace(guard, folder=self.tree.path / guard.folder) for guard in self.guards)
        for receipt in prove(guards, self.target.timeout, self.target.project.ledger):
            if receipt.result is not Result.PASS:
                yield f"a guard did not pass: {receipt.line}"

    def _record(self, finished: Round, event: str, detail: str) -> None:
        self.progress.rounds.append(finished)
        self.journal.note(self.progress, event, finished.commit, detail)
        self.tell(f"Round {finished.number} {event} ({finished.commit[:10]}): {detail}")
