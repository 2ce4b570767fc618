"""One word for what `engverify.verify()` made of a claim."""

import engverify
from engverify.model.errors import InputError
from engverify.model.findings import Outcome


def outcome_of(claim):
    try:
        report = engverify.verify(claim)
    except InputError:
        return "refused"
    rules = {finding.rule for finding in report.findings}
    assert "internal-error" not in rules
    if report.verdict == "PASS":
        return "holds"
    if any(finding.outcome is Outcome.CONTRADICTED for finding in report.findings):
        return "wrong"
    return "ambiguous" if "ambiguous-notation" in rules else "undecided"


def contradiction_of(claim):
    return next(finding for finding in engverify.verify(claim).findings if finding.outcome is Outcome.CONTRADICTED)
