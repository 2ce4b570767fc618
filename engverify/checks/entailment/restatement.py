"""A statement in words holds when it restates the question or the evidence.

Its terms, order, polarity and modality must all agree with one source clause, which is quoted. What is concluded from
such a statement in the same terms, and a verdict that the rules give on the stated facts, hold too, marked as inferred.

Bad:
    Evidence: A proxy must not retry a request that is not idempotent.
    Proxies are expected to be careful with traffic.

Good:
    Evidence: A proxy must not retry a request that is not idempotent.
    The standard forbids a proxy to retry a request that is not idempotent.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("restatement", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.RESTATEMENT, Kind.INFERENCE):
        inferred = clause.kind is Kind.INFERENCE
        yield RULE.verified(
            f"“{clause.statement}” {'follows from' if inferred else 'restates'} “{clause.sources[0].content}”",
            clause.text.pin(),
            evidence=clause.pins,
            statement=clause.statement,
            inferred=inferred,
        )
