"""The wording that the rules on steps share."""

from __future__ import annotations

from dataclasses import replace

from engverify.checks.rule import Rule
from engverify.derive.arithmetic import sympy_code
from engverify.derive.work.records import Identity, Step, Work
from engverify.model.findings import Finding, Severity


def with_algebra(finding: Finding, identity: Identity) -> Finding:
    if identity.compared is None:
        return finding
    proof = sympy_code.proof(identity.compared, holds=identity.holds)
    return replace(finding, working=sympy_code.working(identity.compared), proof=proof)


def wrong_step(rule: Rule, step: Step, work: Work) -> Finding:
    cause = f", {step.slip.description}" if step.slip else ""
    message = f"{step.written} should be {step.recomputed}{cause}."
    judge = rule.contradicted if step.certain else rule.partial
    return judge(
        message if step.certain else f"On our reading of the evidence, {message}",
        step.place.at,
        Severity.P0 if step.certain else Severity.P1,
        statement=step.place.statement,
        working=f"{step.working} = {step.recomputed}",
        corrected=step.recomputed,
        needed=f"Correct it to {step.recomputed}." if step.certain else "Show the working, or correct the value.",
        evidence=step.evidence,
        affects=work.affected.get(step.entry, ()) if step.entry else (),
        inferred=step.inferred,
    )
