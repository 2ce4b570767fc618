"""The last step before a report is returned: each quote is compared once more with the line that it pins."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.pins import Pin

RULE_NAME = "quote-moved"

Lines = Mapping[tuple[int | None, int], str]
"""By cell and line."""


def moved_quotes(
    findings: Iterable[Finding], lines_of: Callable[[str], Iterable[Lines]], source_sha256: Callable[[str], str]
) -> Iterator[Finding]:
    """One blocking finding for each file with a quote that is not on its line.

    `lines_of(name)` reads the artifact afresh, and `source_sha256(name)` a source; the two may share a name.
    A source's lines follow from its bytes alone, so its quotes stand as long as its hash does.
    """
    pins_by_file: dict[str, list[Pin]] = {}
    for finding in findings:
        for pin in (finding.at, *finding.evidence, *finding.affects):
            if pin and pin.quote.strip():
                pins_by_file.setdefault(pin.file, []).append(pin)
    for name, pins in pins_by_file.items():
        files, sha256 = list(lines_of(name)), source_sha256(name)
        if moved := next((pin for pin in pins if not _stands(pin, files, sha256)), None):
            yield _moved(moved)


def _stands(pin: Pin, files: Iterable[Lines], sha256: str) -> bool:
    if pin.sha256 and pin.sha256 == sha256:
        return True
    return any(pin.quote.strip() in lines.get((pin.cell, pin.line), "") for lines in files)


def _moved(pin: Pin) -> Finding:
    changed = f"{pin.file} has changed since this review quoted it."
    moved = f"Line {pin.line} of {pin.file} was read again and does not hold the text that this review quotes from it."
    return Finding(
        Check.SOURCE_FIDELITY,
        RULE_NAME,
        Flaw.UNVERIFIABLE_SOURCE,
        Outcome.BLOCKED,
        Severity.P1,
        changed if pin.sha256 else moved,
        at=pin,
        needed="Run the check again, and leave the file unchanged while it runs.",
    )
