"""The last step before a report is returned: each quote is compared once more with the line that it pins."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.pins import Pin

RULE_NAME = "quote-moved"

Lines = Mapping[tuple[int | None, int], str]
"""By cell and line."""


def moved_quotes(findings: Iterable[Finding], lines_of: Callable[[str], Iterable[Lines]]) -> Iterator[Finding]:
    """One blocking finding for each file with a quote that is not on its line.

    `lines_of(name)` reads afresh the files that go by that name; an artifact and a source may share one.
    """
    pins_by_file: dict[str, list[Pin]] = {}
    for finding in findings:
        for pin in (finding.at, *finding.evidence, *finding.affects):
            if pin and pin.quote.strip():
                pins_by_file.setdefault(pin.file, []).append(pin)
    for name, pins in pins_by_file.items():
        files = list(lines_of(name))
        for pin in pins:
            if not any(pin.quote.strip() in lines.get((pin.cell, pin.line), "") for lines in files):
                yield _moved(pin)
                break


def _moved(pin: Pin) -> Finding:
    return Finding(
        Check.SOURCE_FIDELITY,
        RULE_NAME,
        Flaw.UNVERIFIABLE_SOURCE,
        Outcome.BLOCKED,
        Severity.P1,
        f"Line {pin.line} of {pin.file} was read again and does not hold the text that this review quotes from it.",
        at=pin,
        needed="Run the check again, and leave the file unchanged while it runs.",
    )
