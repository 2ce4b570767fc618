"""Proving claims in order, each with a receipt and a row in the ledger."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engverify.proof.claims import Claim, Unusable
from engverify.proof.ledger import FOLDER, Ledger
from engverify.proof.observing import observe
from engverify.proof.receipts import Observation, Receipt

MOST_AMBIGUOUS_IN_A_ROW = 5
_STOPPED = Unusable(
    f"run_stopped=over {MOST_AMBIGUOUS_IN_A_ROW} ambiguous results in a row",
    "Make the earlier commands print a clear result, and run again.",
)


def prove(claims: Iterable[Claim], timeout: float, ledger: Ledger) -> Iterator[Receipt]:
    ambiguous = 0
    for claim in claims:
        if ambiguous > MOST_AMBIGUOUS_IN_A_ROW:
            claim = replace(claim, predicate=_STOPPED)
        observation = _with_retry(claim, timeout)
        if claim.predicate is not _STOPPED:
            ambiguous = ambiguous + 1 if observation.ambiguous else 0
        yield _recorded(Receipt(claim, observation), ledger)


def _with_retry(claim: Claim, timeout: float) -> Observation:
    first = observe(claim, timeout)
    if not first.ambiguous:
        return first
    second = observe(claim, timeout)
    return replace(second, runs=first.runs + second.runs)


def _recorded(receipt: Receipt, ledger: Ledger) -> Receipt:
    try:
        return replace(receipt, evidence=ledger.record(receipt))
    except OSError as error:  # The result stands in a folder that cannot be written to.
        print(f"engverify: the receipt was not kept in {FOLDER}: {error.strerror}", file=sys.stderr)
        return receipt
