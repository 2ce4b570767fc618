"""The wording and severities that the rules on evidence share."""

from __future__ import annotations

from engverify.checks.rule import Rule
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Leftover, Misuse
from engverify.model.findings import Finding, Severity

_SEVERITIES = {True: Severity.P0, None: Severity.P1, False: Severity.P2}


def named(provision: Provision) -> str:
    return f"{provision.shown} in {provision.item.label}" if provision.item else provision.shown


def unused(rule: Rule, leftover: Leftover, message: str, needed: str) -> Finding:
    effect = f" Worked out, {leftover.effect}." if leftover.effect else " Its effect could not be worked out."
    pins = (leftover.provision.at, *([leftover.other.at] if leftover.other else []))
    return rule.partial(
        message + effect, leftover.at, _SEVERITIES[leftover.changes_answer], evidence=pins, needed=needed, inferred=True
    )


def misused(rule: Rule, misuse: Misuse) -> Finding:
    applicability = misuse.applicability
    is_sure = applicability.standing is Standing.RULED_OUT
    effect = f" With the right value, {misuse.effect}." if misuse.effect else ""
    severity = Severity.P2 if misuse.changes_answer is False else Severity.P0 if is_sure else Severity.P1
    return (rule.contradicted if is_sure else rule.partial)(
        f"{named(misuse.provision)} does not apply here: {applicability.why}.{effect}",
        misuse.at,
        severity,
        evidence=(misuse.provision.at, *applicability.evidence),
        corrected=applicability.instead.shown if applicability.instead else None,
        needed="Use the provision whose condition holds.",
        inferred=not is_sure,
    )
