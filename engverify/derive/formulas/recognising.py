"""Decides whether a calculation is a formula of the book, a near miss of one, or neither."""

from __future__ import annotations

import math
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
from engverify.derive.formulas.naming import Likeness, likeness, named_kinds
from engverify.derive.formulas.quantities import Calculation, Leaf, Quantity
from engverify.derive.formulas.setting import says
from engverify.derive.formulas.views import views_of
from engverify.model.expressions import Binary, Expr
from engverify.notation.dimensions import METRE, PRESSURE, is_pure

_FEWEST_SYMBOLS_TO_IDENTIFY = 4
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
    meant = [strict_trial(each) for each in fitting if _may_be_faulted(each)][:_MOST_TRIALS_EDITED]
    settled = [trial for trial in meant if calculation.setting.settles(trial.binding.form.formula.case)]
    with_own_numbers = [trial for trial in settled if not trial.binding.form.needs]
    return (
        _exact(each for each in fitting if not _takes_a_sum(each))
        or _known_slip(each for each in found if each.form.slip and not _is_excluded(each) and _may_be_faulted(each))
        or _exact(filter(_takes_a_sum, fitting))
        or _other_case([each for each in sound if _is_excluded(each)], settled)
        or _edited(filter(_has_no_count, settled), edits.of_size)
        or _with_factors(each for each in fitting if not _opens_a_named_value(each))
        or _edited(
            (each for each in meant if math.isnan(each.ratio(each.binding.view.tree)) or _is_negative(each)),
            edits.of_shape,
        )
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
            if formula.symbols[head_of(formula)] in named or formula in pointed_to:
                yield from (each for form in forms_of(formula) for each in bindings(calculation, view, form))


def _is_excluded(binding: Binding) -> bool:
    return bool(binding.calculation.setting.excluded(binding.form.formula.case))


def is_named(binding: Binding) -> bool:
    return binding.calculation.setting.beside(binding.form.formula.names)


def is_supported(binding: Binding) -> bool:
    """Each value has a word, a symbol or a unit that makes it the formula's."""
    return all(alike.score for alike in binding.likenesses.values())


def is_identified(binding: Binding) -> bool:
    """Something other than its shape says that the calculation is about the formula's subject."""
    form, setting = binding.form, binding.calculation.setting
    head, result = binding.likenesses[form.head], binding.likenesses[binding.unknown]
    if not is_supported(binding):
        is_described = is_named(binding) or (setting.describes(form.formula.case) and bool(head.words))
        return is_described and binding.unknown == form.head
    all_named = all(alike.naming for alike in binding.likenesses.values())
    if result.clashes and not (is_named(binding) or (all_named and binding.unknown == form.head)):
        return False
    if head.words and (result.words or result.has_dimension or binding.calculation.is_code):
        return True
    operands_are_named = all(alike.naming for _, _, alike in binding.pairs[1:])
    if operands_are_named and binding.unknown == form.head and setting.describes(form.formula.case):
        return True
    if binding.unknown != form.head and not (result.words or head.naming):
        return False
    is_telling = (
        len(form.kinds) + all(each.has_dimension for each in binding.likenesses.values()) >= _FEWEST_SYMBOLS_TO_IDENTIFY
    )
    is_spelled_out = binding.calculation.is_code and all_named and is_telling
    is_topical = setting.beside(book.kinds()[form.kinds[form.head]].words) or setting.describes(form.formula.case)
    is_topical |= _is_on_topic(binding)
    is_topical |= setting.anywhere(form.formula.names) or bool(form.formula.needs) or bool(result.words)
    return is_spelled_out or (is_topical and bool(head.naming) and (all_named or head.has_dimension))


def _is_on_topic(binding: Binding) -> bool:
    """The author has the usual symbols, and writes about what they are usual for."""
    topics = book.kinds()[binding.form.kinds[binding.form.head]].topics
    has_the_symbols = binding.unknown == binding.form.head and all(alike.naming for _, _, alike in binding.pairs)
    return has_the_symbols and binding.calculation.setting.anywhere(topics)


def is_evident(match: Match) -> bool:
    """A formula that fits as it stands needs less to identify it than one that does not."""
    binding = match.binding
    return is_identified(binding) or all(alike.naming for alike in binding.likenesses.values())


def _may_be_faulted(binding: Binding) -> bool:
    setting = binding.calculation.setting
    is_other = says(setting.own, binding.form.formula.unless) or setting.beside(book.cues()["aware"])
    return not is_other and is_identified(binding) and _is_firmly_bound(binding)


def _is_firmly_bound(binding: Binding) -> bool:
    """With enough freedom in what stands for what, any product is one change away from some formula."""
    if _opens_a_named_value(binding) or any(_is_doubtful(binding, name) for name in binding.quantities):
        return False
    if _may_be_the_other_way_round(binding):
        return False
    is_pointed_to = is_named(binding) or binding.calculation.setting.describes(binding.form.formula.case)
    if len(binding.pairs) < _FEWEST_SYMBOLS_TO_IDENTIFY and not (is_pointed_to or _is_on_topic(binding)):
        weak = [quantity for _, quantity, alike in binding.pairs if _is_weak(quantity, alike)]
        if len(weak) > binding.calculation.is_code + bool(binding.form.formula.needs):
            return False
    unnamed = [(name, quantity, alike) for name, quantity, alike in binding.pairs[1:] if not alike.naming]
    is_a_bare_product = bool(binding.form.formula.case) and not is_named(binding) and _is_one_product(binding.view.tree)
    if len(unnamed) > (not is_a_bare_product) and (is_a_bare_product or binding.unknown != binding.form.head):
        return False
    return all(_may_go_unnamed(binding, name, quantity) for name, quantity, _ in unnamed)


def _may_be_the_other_way_round(binding: Binding) -> bool:
    """The result is taken for an operand, but nothing tells it from the formula's own result."""
    kinds, result = binding.form.kinds, binding.likenesses[binding.unknown]
    is_alike = book.unit_of(kinds[binding.unknown]) == book.unit_of(kinds[binding.form.head])
    return binding.unknown != binding.form.head and is_alike and not (result.is_marked or result.symbol)


def _opens_a_named_value(binding: Binding) -> bool:
    return any(_has_its_own_meaning(each) for each in binding.view.opened if not each.is_part)


def _is_doubtful(binding: Binding, name: str) -> bool:
    is_doubtful = binding.quantities[name].si in book.kinds()[binding.form.kinds[name]].doubtful
    return is_doubtful and not binding.likenesses[name].is_marked


def _is_weak(quantity: Quantity, alike: Likeness) -> bool:
    """Only a letter says what it is, or only a dimension that many kinds share."""
    is_common = not alike.has_dimension or quantity.dim in (METRE, PRESSURE)
    return alike.signs < 2 and not alike.words and is_common


def _has_its_own_meaning(quantity: Quantity) -> bool:
    return any(each.words or (each.symbol and each.has_dimension) for each in named_kinds(quantity).values())


def _may_go_unnamed(binding: Binding, name: str, quantity: Quantity) -> bool:
    kind = book.kinds()[binding.form.kinds[name]]
    if (kind.like or binding.form.kinds[name]) in ("radius", "diameter") and not is_named(binding):
        return False
    return not (quantity.symbol and _has_its_own_meaning(quantity)) or is_named(binding)


def _is_one_product(tree: Expr) -> bool:
    """A force times a length is the moment of anything."""
    return isinstance(tree, Binary) and all(isinstance(side, Leaf) for side in (tree.left, tree.right))


def _takes_a_sum(binding: Binding) -> bool:
    return any(each.is_part for each in binding.quantities.values())


def _is_negative(trial: Trial) -> bool:
    return trial.ratio(trial.binding.view.tree) < 0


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
    return all(each.is_number or not math.isclose(each.value, each.value % 1) for each in trial.binding.spare)


def _edited(trials: Iterable[Trial], edits_of: Callable[[Binding], Iterator[Edit]]) -> Match | None:
    for trial in trials:
        for edit in edits_of(trial.binding):
            is_counted = edits_of is edits.of_shape and _is_on_topic(trial.binding)
            if _but_for_factors(trial, edit.tree, or_counts=is_counted) and trial.needs_all_of(edit.tree):
                return Match(trial, edit.slip, edit.tree)
    return None
