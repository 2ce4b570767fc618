"""Evidence that was used where it does not apply, and evidence that applies and was not used."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from engverify.derive.work.auditing import alternatives, misuses
from engverify.derive.work.auditing.cases import dropped_results, milder_ends, missing_second_case, worse_states
from engverify.derive.work.auditing.chosen_rows import unchecked_columns
from engverify.derive.work.auditing.coefficients import unreplaced_coefficients
from engverify.derive.work.auditing.columns import wrong_columns
from engverify.derive.work.auditing.conditions import broken_conditions, ranges_met, untested_ranges
from engverify.derive.work.auditing.excuses import is_excused
from engverify.derive.work.auditing.factors import dropped_inputs
from engverify.derive.work.auditing.formulas import unused_formula, unused_methods
from engverify.derive.work.auditing.givens import ignored_givens, one_way_lengths
from engverify.derive.work.auditing.grades import typical_for_bound
from engverify.derive.work.auditing.harder_cases import harder_cases
from engverify.derive.work.auditing.inclusions import things_counted_in_error, uncounted_things
from engverify.derive.work.auditing.outages import ignored_outages
from engverify.derive.work.auditing.residue import unexplained_values
from engverify.derive.work.auditing.restrictions import skipped_criteria, unmet_restrictions
from engverify.derive.work.auditing.rivals import for_another_case
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.values import unused_value
from engverify.derive.work.facts.keys import KeyTest
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.records import Leftover, Misuse, Role
from engverify.model.pins import Pin


class Audit(Usage):
    @cached_property
    def misuses(self) -> list[Misuse]:
        finders = (
            misuses.inapplicable,
            broken_conditions,
            misuses.broken_comparisons,
            misuses.for_another_label,
            for_another_case,
            alternatives.misnamed,
            wrong_columns,
            unreplaced_coefficients,
            misuses.reversed_conditions,
        )
        return [misuse for find in finders for misuse in find(self)] or list(typical_for_bound(self))

    def ranges_met(self) -> Iterator[tuple[Provision, KeyTest, Pin]]:
        return ranges_met(self)

    def leftovers(self) -> Iterator[Leftover]:
        found = [*self._unused_provisions(), *unused_methods(self)]
        # A limit that was skipped has its own load, which is idle for that reason.
        skips_a_limit = any(each.role is Role.LIMIT for each in found)
        harder = list(islice(harder_cases(self), 1)) if self.pool.is_case and not skips_a_limit else []
        found = [each for each in found if not any(case.provision is each.provision for case in harder)] + harder
        replacements = {misuse.applicability.instead for misuse in self.misuses}
        found = [each for each in found if each.role is not Role.RIVAL or each.provision not in replacements]
        unused = _one_for_each_cause(each for each in found if not self.is_taken_tacitly(each.provision))
        yield from unused
        for find in (dropped_results, dropped_inputs, untested_ranges, unmet_restrictions, missing_second_case):
            yield from find(self)
        yield from one_way_lengths(self)
        yield from () if unused else unchecked_columns(self)
        yield from ignored_outages(self)
        yield from skipped_criteria(self) if self.pool.is_case else ()
        # A skipped check or a wrong row leaves other values idle too, and those are not further faults.
        is_explained = bool(unused or self.misuses)
        if self.pool.is_case and not is_explained:
            finders = (
                ignored_givens,
                milder_ends,
                worse_states,
                unexplained_values,
                uncounted_things,
                things_counted_in_error,
            )
            yield from islice(chain.from_iterable(find(self) for find in finders), 1)

    def _unused_provisions(self) -> Iterator[Leftover]:
        for provision in self.pool.provisions:
            if not provision.item or self.is_used(provision) or is_excused(self, provision):
                continue
            entry = provision.entry
            if leftover := unused_value(self, provision, entry) if entry else unused_formula(self, provision):
                yield leftover


def _one_for_each_cause(leftovers: Iterator[Leftover]) -> list[Leftover]:
    by_cause: dict[object, Leftover] = {}
    for leftover in leftovers:
        known = by_cause.setdefault(_cause(leftover), leftover)
        if leftover.changes_answer and not known.changes_answer:
            by_cause[_cause(leftover)] = leftover
    return list(by_cause.values())


def _cause(leftover: Leftover) -> object:
    """The branches of a rule, the cases of a sentence, the cells of a row and the ends of a range: one finding each."""
    provision = leftover.provision
    if leftover.role is Role.BRANCH and provision.siblings:
        return provision.siblings[0], leftover.role
    if leftover.role is Role.FORMULA:
        return provision.sentence
    return provision.row or provision.mention, leftover.role
