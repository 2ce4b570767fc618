"""Places a sentence's decision words in its plain text, and says which way each one goes."""

from __future__ import annotations

import re
from bisect import bisect_left

from engverify.model.expressions import Span
from engverify.model.statements import Verdict
from engverify.reading.decisions import find_decisions
from engverify.reading.statements.clauses import find_clauses
from engverify.reading.statements.grammar import either, listed

_UNABLE = re.compile(rf"\b{either('inability')} [a-z]+ .")
_DESCRIBES_A_QUANTITY = re.compile(rf"# +that {either('relative_subjects')} ")
"""As in "the 20 bar that the pipe is allowed"."""
_DENIED_OF_THE_NEXT = re.compile(r"\bbut (not) (?:the|that|for|in|at|on|§)")
"""As in "it meets the first but not the second"."""
_QUANTITY_FOLLOWS = re.compile(r" (?:about )?#")


def find_verdicts(source: str, origins: tuple[int, ...], prose: str) -> tuple[Verdict, ...]:
    """In "cannot deliver it within their limits" the denial governs the rest of its clause."""
    verdicts: list[Verdict] = []
    for found in find_decisions(source):
        span = bisect_left(origins, found.start), bisect_left(origins, found.end)
        clause_start = max(start for start, _ in find_clauses(prose) if start <= span[0])
        follows_refusal = bool(verdicts) and not verdicts[-1].favourable and verdicts[-1].span[0] >= clause_start
        describes_a_limit = _DESCRIBES_A_QUANTITY.search(prose, clause_start, span[0])
        if _conveys(prose, span) or (found.favourable and (follows_refusal or describes_a_limit)):
            continue
        is_denied = bool(_UNABLE.search(prose[clause_start : span[0]]))
        verdicts.append(Verdict(span, found.favourable and not is_denied))
    if verdicts and verdicts[-1].favourable and (denial := _DENIED_OF_THE_NEXT.search(prose, verdicts[-1].span[1])):
        verdicts.append(Verdict(denial.span(1), favourable=False))
    return tuple(verdicts)


def _conveys(prose: str, span: Span) -> bool:
    """As in "the weir passes 3 m³/s"."""
    return prose[slice(*span)].lower() in listed("conveying") and bool(_QUANTITY_FOLLOWS.match(prose, span[1]))
