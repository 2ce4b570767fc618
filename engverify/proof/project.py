"""From a claim in words to its predicate. A command comes from the user, the settings or the stack, never the words."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engverify.model.pins import Pin
from engverify.proof.claims import (
    NO_PREDICATE,
    Claim,
    Command,
    ExitsZero,
    FileExists,
    Metric,
    OutputMatches,
    Predicate,
    RefContains,
    Scrutiny,
    StringPresent,
    Unusable,
)
from engverify.proof.ledger import Ledger
from engverify.proof.sentences import atomic_claims, matched
from engverify.proof.stack import Stack, project_root, stacks_in
from engverify.proof.thresholds import NUMBER, read_threshold
from engverify.reading.words import word_lists
from engverify.settings import FILE_NAME, Settings

_ENDPOINT = (sys.executable, "-I", str(Path(__file__).with_name("endpoint.py")))


@dataclass(frozen=True)
class Project:
    settings: Settings
    root: Path

    @classmethod
    def here(cls, settings: Settings) -> Project:
        return cls(settings, project_root(Path.cwd()))

    @cached_property
    def stacks(self) -> list[Stack]:
        return stacks_in(self.root)

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.root)

    def commands(self, kind: str) -> list[tuple[Command, Path]]:
        """Each with its folder. A project with two stacks has two commands, and both have to pass."""
        if command := self.settings.prove.commands.get(kind):
            return [(command, self.settings.prove.folder.resolve())]
        return [(stack.commands[kind], self.root) for stack in self.stacks if kind in stack.commands]

    def claims_in(self, words: str, at: Pin, *, command: Command = (), trusted: bool = True) -> list[Claim]:
        """Words that are not `trusted` reach no file outside the project, and no server but that of the settings."""
        is_one_claim = bool(command or self._named(words))
        texts = [words.strip()] if is_one_claim else atomic_claims(words)
        return [claim for text in texts for claim in self._derived(text, at, command, trusted)]

    def _derived(self, text: str, at: Pin, given: Command, trusted: bool) -> list[Claim]:
        kind = next((kind for kind in word_lists("proof")["kinds"] if matched(kind, text)), "")
        if given:
            commands = [(given, Path.cwd())]
        elif named := self._named(text):
            commands = [(named, self.settings.prove.folder.resolve())]
        else:
            commands = self.commands(kind)
        claims = [Claim(text, self._run(text, kind, command), folder, at) for command, folder in commands]
        return claims or [Claim(text, self._looked_at(text, trusted) or _question(text, kind), self.root, at)]

    def _named(self, text: str) -> Command:
        named = self.settings.prove.claims.items()
        return next((command for name, command in named if _plainly(name) == _plainly(text)), ())

    def _run(self, text: str, kind: str, command: Command) -> Predicate:
        if kind == "tests" and (found := matched(kind, text)):
            count = found.groupdict().get("count")
            return ExitsZero(command, Scrutiny.TESTS, int(count) if count else None)
        found = matched("coverage", text) or matched("timed", text) or matched("measured", text)
        if found is None:
            return ExitsZero(command, Scrutiny.ERRORS)
        relation = found.groupdict().get("relation") or "=="
        threshold = read_threshold(f"{relation} {found['limit']}", self.settings.unit_definitions)
        if threshold is None:
            return Unusable(NO_PREDICATE, f"What is the limit in “{text}”? End the claim with it, as in “under 2 s”.")
        if kind == "coverage":
            return Metric(command, word_lists("proof")["coverage_total"], threshold, runs=1, scrutiny=Scrutiny.TESTS)
        pattern = None if matched("timed", text) else rf"(?<![\w.]){NUMBER}"
        return Metric(command, pattern, threshold, scrutiny=Scrutiny.ERRORS)

    def _looked_at(self, text: str, trusted: bool) -> Predicate | None:
        if found := matched("endpoint", text):
            return self._endpoint(found["url"], found["status"], trusted)
        if found := matched("commit", text):
            return RefContains(found["commit"], found["ref"])
        found = matched("file", text) or matched("string", text)
        if found is None or not (trusted or (self.root / found["path"]).resolve().is_relative_to(self.root.resolve())):
            return None
        string = found.groupdict().get("string")
        return StringPresent(found["path"], string[1:-1]) if string else FileExists(found["path"])

    def _endpoint(self, url: str, status: str, trusted: bool) -> Predicate:
        base = self.settings.prove.url.rstrip("/")
        if url.startswith("/") and base:
            url = base + url
        if url.startswith("/") or not (trusted or (base and f"{url}/".startswith(f"{base}/"))):
            return Unusable(NO_PREDICATE, f"Which server is meant? Set url under [prove] in {FILE_NAME}.")
        return OutputMatches((*_ENDPOINT, url), status)


def _question(text: str, kind: str) -> Unusable:
    where = f"set {kind} under [prove]" if kind else "add it under [prove.claims]"
    return Unusable(NO_PREDICATE, f"Which command proves “{text}”? Give it with --command, or {where} in {FILE_NAME}.")


def _plainly(text: str) -> list[str]:
    return text.lower().strip().rstrip(".").split()
