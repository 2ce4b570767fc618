"""The eight checks. Each is a package of rule modules; a rule module has `RULE` and `examine(ledger)`.

A rule module's docstring is its user documentation.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Protocol, cast

from engverify.checks.rule import Rule
from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity

if TYPE_CHECKING:
    from types import ModuleType

    from engverify.derive.ledger import Ledger


class RuleModule(Protocol):
    RULE: Rule

    def examine(self, ledger: Ledger) -> Iterator[Finding]: ...


@cache
def _package(check: Check) -> ModuleType:
    return import_module(f"{__name__}.{check.name.lower()}")


@cache
def rule_modules(check: Check) -> tuple[RuleModule, ...]:
    package = _package(check)
    names = sorted(module.name for module in iter_modules(package.__path__))
    return tuple(cast(RuleModule, import_module(f"{package.__name__}.{name}")) for name in names)


def run_checks(ledger: Ledger) -> tuple[Finding, ...]:
    """All eight, in order; each leaves at least one row."""
    return tuple(finding for check in Check for finding in _run(check, ledger))


def _run(check: Check, ledger: Ledger) -> list[Finding]:
    try:
        findings = [finding for module in rule_modules(check) for finding in module.examine(ledger)]
    except Exception as error:  # A fault of ours must block the verdict, not end the batch.
        return [internal_error(check, f"Check {check.value} ({check.title})", error)]
    why = _package(check).NOTHING_TO_EXAMINE
    return findings or [Finding(check, "nothing-to-examine", None, Outcome.NOT_APPLICABLE, Severity.P3, why)]


def internal_error(check: Check, stage: str, error: Exception) -> Finding:
    message = f"{stage} stopped on an internal error ({type(error).__name__}: {error})."
    return Finding(check, "internal-error", Flaw.UNVERIFIED_CLAIM, Outcome.BLOCKED, Severity.P1, message)
