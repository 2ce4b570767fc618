"""A number in a notebook's Markdown is not the value that its code gives.

The number is tied to a variable by its symbol, or by the words of the variable's name, comment and printed label.
A sentence about an earlier revision, a limit or a hypothetical case is left alone, as is a number that some other value
of the notebook rounds to. Where the tie is loose, the finding is `partial`.

Bad:
    The total head is 121 ft.   (the code gives total_head = 131.3)

Good:
    The total head is about 130 ft.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("text-misquotes-code", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.quotes)
