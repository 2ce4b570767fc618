"""How the rules on notebooks turn what the audit observed into findings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from engverify.checks.rule import Details, Rule
from engverify.derive.audit.records import Certainty, Observation
from engverify.model.findings import Finding


def observed(rule: Rule, observations: Iterable[Observation]) -> Iterator[Finding]:
    for seen in observations:
        details = Details(
            statement=seen.at.quote.strip(),
            evidence=seen.evidence,
            working=seen.working,
            corrected=seen.corrected,
            needed=seen.needed,
            affects=seen.affects,
            inferred=seen.inferred,
        )
        match seen.certainty:
            case Certainty.HOLDS:
                yield rule.verified(seen.message, seen.at, **details)
            case Certainty.NOTED:
                yield rule.note(seen.message, seen.at, **details)
            case Certainty.UNDECIDED:
                yield rule.unverifiable(seen.message, seen.at, **details)
            case Certainty.SUSPECTED:
                yield rule.partial(seen.message, seen.at, **details)
            case Certainty.PROVED:
                yield rule.contradicted(seen.message, seen.at, **details)
