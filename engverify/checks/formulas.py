"""How the rules on the formula book turn its faults into findings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.formulas.records import Fault
from engverify.model.findings import Finding


def faulted(rule: Rule, faults: Iterable[Fault]) -> Iterator[Finding]:
    for fault in faults:
        yield from (replace(finding, statement=fault.statement) for finding in observed(rule, [fault.seen]))
