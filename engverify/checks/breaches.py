"""How the rules that draw on rule packs word their findings."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Details, Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Authority, Kind
from engverify.model.findings import Finding

_MOST_EVIDENCE = 10


def breached(rule: Rule, ledger: Ledger, kind: Kind) -> Iterator[Finding]:
    """The findings name no statement, since a judged statement would raise the review's confidence."""
    for breach in (each for each in ledger.standards.breaches if each.kind is kind):
        evidence = tuple(dict.fromkeys(pin for pin in breach.evidence if pin != breach.at))[:_MOST_EVIDENCE]
        details = Details(evidence=evidence, corrected=breach.corrected, needed=breach.needed, inferred=breach.inferred)
        judge = rule.contradicted if breach.proved and breach.authority.confirmed_by else rule.partial
        yield judge(f"{breach.message} {_cited(breach.authority)}", breach.at, **details)


def _cited(authority: Authority) -> str:
    standing = f"confirmed by {authority.confirmed_by}" if authority.confirmed_by else "unconfirmed: check your copy"
    return f"(Rule pack {authority.standard}, {authority.clause}; {standing}.)"
