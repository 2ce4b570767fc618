"""Decides whether a calculation is a formula of the book, a near miss of one, or neither."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from engverify import book
from engverify.book.forms import forms_of, head_of
from engverify.book.records import Formula
from engverify.derive.formulas import edits
from engverify.derive.formulas.binding import Binding, bindings
from engverify.derive.formulas.comparing import Trial, is_factor, strict_trial, trials_of
from engverify.derive.formulas.edits import Edit
from engverify.derive.formulas.identifying import is_on_topic, is_supported, may_be_faulted, opens_a_named_value
from engverify.derive.formulas.naming import likeness, named_kinds
from engverify.derive.formulas.quantities import Calculation
from engverify.derive.formulas.views import views_of
from engverify.model.expressions import Expr
from engverify.notation.dimensions import is_pure

_MOST_TRIALS_EDITED = 60
_COUNTS = (2, 3)


@dataclass(frozen=True, eq=False)
class Match:
    trial: Trial
    slip: str = ""
    """Empty where the calculation is the formula."""
    mended: Expr | None = None
    used_instead: Trial | None = None
    """The formula for another case that the calculation is."""
    is_plain: bool = True
    """It has no factor besides the formula's."""

    @property
    def binding(self) -> Binding:
        return self.trial.binding

    @property
    def formula(self) -> Formula:
        return self.binding.form.formula


def recognise(calculation: Calculation) -> Match | None:
    """The most specific explanation wins, and a change is tried only where no formula fits as it stands."""
    found = sorted(_bindings(calculation), key=lambda each: (each.view.depth, -each.score))
    sound = [each for each in found if not each.form.slip]
    fitting = [each for each in sound if not _is_excluded(each)]
    slipped = [each for each in found if each.form.slip and not _is_excluded(each) and may_be_faulted(each)]
    meant = [strict_trial(each) for each in fitting if may_be_faulted(each)][:_MOST_TRIALS_EDITED]
    settled = [trial for trial in meant if calculation.setting.settles(trial.binding.form.formula.case)]
    settled = [] if calculation.is_chosen else settled
    with_own_numbers = [trial for trial in settled if not trial.binding.form.needs]
    return (
        _slip_across_lines(fitting, slipped)
        or _exact(each for each in fitting if not _takes_a_sum(each))
        or _known_slip(slipped)
        or _exact(filter(_takes_a_sum, fitting))
        or _other_case([each for each in sound if _is_excluded(each)], settled)
        or _edited(filter(_has_no_count, settled), edits.of_size)
        or _with_factors(each for each in fitting if not opens_a_named_value(each))
        or _edited(filter(_has_another_shape, meant), edits.of_shape)
        or _edited(with_own_numbers, edits.of_coefficient)
        or _edited(filter(_has_no_hidden_coefficient, with_own_numbers), edits.of_omission)
    )


@cache
def _formulas_by_kind() -> dict[str, list[Formula]]:
    found = defaultdict(list)
    for formula in book.formulas().values():
        for kind in dict.fromkeys(formula.symbols.values()):
            expanded = (part for each in book.kinds()[kind].expansions for part in each.symbols.values())
            for each in dict.fromkeys((kind, *expanded)):
                found[each].append(formula)
    return found


def candidates(calculation: Calculation) -> list[Formula]:
    kinds, setting = sorted(named_kinds(calculation.result)), calculation.setting
    by_kind = (formula for kind in kinds for formula in _formulas_by_kind().get(kind, ()))
    is_measured = calculation.result.dim is not None and not is_pure(calculation.result.dim)
    by_words = (
        each
        for each in book.formulas().values()
        if (not kinds and setting.beside(each.names)) or (is_measured and _is_described_by_its_case(each, calculation))
    )
    return [each for each in dict.fromkeys((*by_kind, *by_words)) if not each.needs or setting.anywhere(each.needs)]


def _is_described_by_its_case(formula: Formula, calculation: Calculation) -> bool:
    """Or it is for another case of what the text describes."""
    head = likeness(calculation.result, formula.symbols[head_of(formula)]) if formula.case else None
    return bool(head and head.has_dimension and calculation.setting.has_a_view_on(formula.case))


def _bindings(calculation: Calculation) -> Iterator[Binding]:
    formulas = candidates(calculation)
    pointed_to = {
        each
        for each in formulas
        if calculation.setting.beside(each.names) or _is_described_by_its_case(each, calculation)
    }
    for view in views_of(calculation.tree) if formulas and calculation.tree else ():
        named = {kind for each in (calculation.result, *view.quantities) for kind in named_kinds(each)}
        for formula in formulas:
            is_its_case = calculation.setting.describes(formula.case)
            if formula.symbols[head_of(formula)] in named or formula in pointed_to or is_its_case:
                yield from (each for form in forms_of(formula) for each in bindings(calculation, view, form))


def _is_excluded(binding: Binding) -> bool:
    return bool(binding.calculation.setting.excluded(binding.form.formula.case))


def _takes_a_sum(binding: Binding) -> bool:
    return any(each.is_part for each in binding.quantities.values())


def _has_another_shape(trial: Trial) -> bool:
    """It differs by more than a coefficient."""
    return not trial.ratio(trial.binding.view.tree) > 0


def _exact(found: Iterable[Binding]) -> Match | None:
    trials = (trial for binding in found for trial in trials_of(binding))
    return next((Match(trial) for trial in trials if trial.agrees(trial.binding.view.tree)), None)


def _with_factors(found: Iterable[Binding]) -> Match | None:
    for trial in (trial for binding in found if is_supported(binding) for trial in trials_of(binding)):
        tree = trial.binding.view.tree
        if trial.factors_beside(tree, trial.binding.spare) is not None or trial.hides_a_conversion(tree):
            return Match(trial, is_plain=False)
    return None


def _but_for_factors(trial: Trial, tree: Expr, *, or_counts: bool = False) -> bool:
    factors = [each for each in trial.binding.spare if is_factor(each) or (or_counts and each.value in _COUNTS)]
    return trial.factors_beside(tree, factors) is not None


def _known_slip(found: Iterable[Binding]) -> Match | None:
    trials = (strict_trial(each) for each in found if is_supported(each))
    slipped = next((trial for trial in trials if trial.agrees(trial.binding.view.tree)), None)
    return Match(slipped, slipped.binding.form.slip) if slipped else None


def _slip_across_lines(fitting: list[Binding], slipped: list[Binding]) -> Match | None:
    """Each line may be a right formula, while the whole is not."""
    found = _known_slip(each for each in slipped if each.form.formula.spans_lines)
    return None if not found or _exact(each for each in fitting if each.form.formula.spans_lines) else found


def _other_case(excluded: list[Binding], settled: list[Trial]) -> Match | None:
    for other in (strict_trial(binding) for binding in excluded):
        binding = other.binding
        rivals = [each for each in settled if _has_the_same_values(each.binding, binding)]
        if rivals and _but_for_factors(other, binding.view.tree):
            if any(_but_for_factors(each, binding.view.tree) for each in rivals):
                return None
            return Match(rivals[0], f"that is {binding.form.formula.title}", used_instead=other)
    return None


def _has_the_same_values(first: Binding, second: Binding) -> bool:
    is_alike = first.form.kinds[first.unknown] == second.form.kinds[second.unknown] or first.unknown == second.unknown
    has_the_same_kinds = len(set(first.form.kinds.values()) - set(second.form.kinds.values())) <= 1
    is_of_the_same = first.view is second.view and set(first.quantities.values()) == set(second.quantities.values())
    return is_alike and has_the_same_kinds and is_of_the_same


def _has_no_count(trial: Trial) -> bool:
    """The first 4 of 4·π·d²/4 is a number of bars."""
    own = [each for each in trial.binding.spare if each.is_number and not is_factor(each)]
    return len(own) <= 1 and is_supported(trial.binding)


def _has_no_hidden_coefficient(trial: Trial) -> bool:
    """A spare variable may be the coefficient that seems to be missing."""
    return all(each.is_number or each.value >= 1 for each in trial.binding.spare)


def _edited(trials: Iterable[Trial], edits_of: Callable[[Binding], Iterator[Edit]]) -> Match | None:
    for trial in trials:
        allows_counts = edits_of is edits.of_shape and is_on_topic(trial.binding)
        for edit in edits_of(trial.binding):
            if _but_for_factors(trial, edit.tree, or_counts=allows_counts) and trial.needs_all_of(edit.tree):
                return Match(trial, edit.slip, edit.tree)
    return None
