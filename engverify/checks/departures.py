"""The finding for a clause that says otherwise than its source, which three rules share."""

from engverify.checks.rule import Rule
from engverify.derive.wording.records import Clause
from engverify.model.findings import Finding


def departure(rule: Rule, clause: Clause, needed: str) -> Finding:
    report = rule.contradicted if clause.decisive else rule.partial
    return report(
        f"“{clause.statement}” departs from its source. {clause.why}",
        clause.text.pin(),
        evidence=clause.pins,
        statement=clause.statement,
        corrected=clause.sources[0].content,
        needed=needed,
    )
