"""Where in the user's own line a finding's fault lies."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.model.findings import Finding
from engverify.reading.citations import without_citations

_QUOTED = re.compile(r"“([^”]+)”|`([^`]+)`")
_QUANTITY = re.compile(r"(?<![\w.§-])-?(\d+(?:\.\d+)?)(%|°?(?: ?[^\s\d=<>≤≥,.;:()“”][^\s,.;:()“”]*)?)")
_CONTEXT = 60


def excerpt(finding: Finding) -> tuple[str, str, str] | None:
    """The pinned line as the text before the fault, the fault, and the text after; a long line is cut."""
    if finding.at is None or not finding.at.quote.strip():
        return None
    line = finding.at.quote
    start, end = offending_span(finding)
    before, after = line[:start].lstrip(), line[end:].rstrip()
    before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
    return before, line[start:end], after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…"


def offending_span(finding: Finding) -> tuple[int, int]:
    """The first thing that the message names and the statement holds; failing that the statement, or the line."""
    line = finding.at.quote if finding.at else ""
    start = line.find(finding.statement) if finding.statement else -1
    whole = (
        (start, start + len(finding.statement)) if start >= 0 else (len(line) - len(line.lstrip()), len(line.rstrip()))
    )
    for pattern in _suspects(finding):
        if found := list(re.compile(pattern).finditer(without_citations(line), *whole)):
            return found[-1].span()
    _, equals, result = line[slice(*whole)].rpartition("= ")
    if equals and finding.working and finding.corrected and _QUANTITY.match(result):  # In another form: 15.2e6.
        return whole[1] - len(result), whole[1]
    return whole


def _suspects(finding: Finding) -> Iterator[str]:
    right = {found[1] for found in _QUANTITY.finditer(finding.corrected or "")}
    for found in _QUANTITY.finditer(without_citations(finding.message)) if finding.corrected else ():
        if found[1] not in right:
            digits = ",?".join(map(re.escape, found[1]))
            yield rf"(?<![\w.§])[-−]?{digits}(?:\.0+|(?<=\.\d)0+)?(?!\.?\d)(?:{re.escape(found[2])})?"
    if quoted := _QUOTED.search(finding.message):
        yield rf"(?<!\w){re.escape(quoted[1] or quoted[2])}(?!\w)"
