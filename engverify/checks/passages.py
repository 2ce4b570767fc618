"""Words the finding on a claim that was set against a library passage."""

from __future__ import annotations

from engverify.checks.rule import Details, Rule
from engverify.derive.citing.records import Judged, Result
from engverify.model.findings import Finding


def finding(rule: Rule, judged: Judged) -> Finding:
    message = judged.why + (" The passage was found by search, not cited." if judged.is_found else "")
    at = judged.claim.pin()
    details = Details(evidence=judged.evidence, statement=judged.claim.content, working=judged.working)
    details["inferred"] = judged.is_found or judged.is_inferred
    if judged.result.holds:
        return rule.verified(message, at, **details)
    if judged.result is Result.UNDECIDED:
        details["needed"] = "Cite the paragraph or table, and name the subject and its case as the source does."
        return rule.unverifiable(message, at, **details)
    details["corrected"] = judged.corrected
    verb = "Cite" if judged.result is Result.WRONG_CLAUSE else "Use"
    details["needed"] = f"{verb} {judged.corrected}." if judged.corrected else "Follow the source."
    return rule.contradicted(message, at, **details)
