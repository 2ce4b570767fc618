"""Whether a report on proved claims still stands. None of its commands is run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engverify.proof.ledger import Ledger
from engverify.proof.receipts import Receipt
from engverify.report.freshness import Look, Watch


@dataclass(frozen=True)
class ReceiptWatch(Watch):
    receipts: Sequence[Receipt] = ()
    root: Path = Path()

    def changes(self) -> list[str]:
        found = (_change([each.evidence.file], [self.root]) for each in self.receipts if each.evidence)
        return list(dict.fromkeys(filter(None, found)))

    def stamp(self, look: Look | None = None) -> tuple[str, ...]:
        return tuple(self.changes())


def is_proof(saved: Mapping[str, Any]) -> bool:
    return any(finding["rule"].startswith("predicate-") for finding in saved["findings"])


def voided(saved: Mapping[str, Any], report: Path) -> Iterator[str]:
    folders = (Path.cwd(), *Path.cwd().parents, *report.resolve().parents)
    for finding in saved["findings"]:
        if finding["statement"] and (change := _change([pin["file"] for pin in finding["evidence"]], folders)):
            yield f"“{finding['statement']}”: {change}"


def _change(evidence: Sequence[str], folders: Sequence[Path]) -> str:
    found = (Ledger(folder).seen_for(name) for name in evidence for folder in folders)
    seen = next(filter(None, found), None)
    return seen.change_to(seen.again()) if seen else "its evidence is gone"
