"""Formulas of the evidence that no working followed."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import product

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.limits import unchecked_limit
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, names
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction, role
from engverify.derive.work.facts.entries import Entry, Origin, computed_number
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Leftover, Role
from engverify.derive.work.solving.binding import CONVINCING
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.formula_use import has_its_ratios
from engverify.derive.work.working.shapes import follows_formula, has_its_outline
from engverify.derive.work.working.substitution import is_in_words
from engverify.model.expressions import Binary, Call, Expr, Number, Symbol, numbers, rewrite, swapped, symbols, walk
from engverify.notation.constants import is_structural
from engverify.notation.names import symbol_key

SAME_RESULT = 0.005
_LARGEST_COMMON_FACTOR = 4
_SMALLEST_TELLING_TREE = 7
"""Nodes. Any product of two numbers is some shorter formula without its factor."""
_PRODUCT_CODE = re.compile(r"\b[A-Z]\d\d|[\d ][A-Z]{2,}\b|\d-[A-Z]|[A-Z]-\d|^\d[A-Z]$")
_ALLOY = re.compile(r"[A-Z]?\d+[A-Za-z]{2,}[\w-]*")
_ALGEBRA = re.compile(r"[(^√α-ωΔ]| [-+/] |[A-Za-z]/\d|\d\.\d")


def unused_formula(usage: Usage, provision: Provision) -> Leftover | None:
    if _is_a_designation(usage, provision) or _is_used_in_another_form(usage, provision):
        return None
    branch = next(filter(usage.is_used, provision.siblings), None)
    if branch and not provision.is_one_of_all:
        return _other_branch(usage, provision, branch)
    if _is_followed_with_tabulated_values(usage, provision):
        return None
    if dropped := _followed_but_for_a_factor(usage, provision):
        return dropped
    derived = usage.solver.derive(provision)
    if not _is_bound_beyond_doubt(derived) and _is_followed_in_outline(usage, provision):
        return None
    if len(derived) != 1:
        return Leftover(provision, Role.FORMULA, usage.last_line)
    result = derived[0].entry
    is_limit = limit_direction(provision) or provision.symbol.endswith(("max", "min"))
    if is_limit and not has_any(provision.sentence, "takes_larger", "takes_smaller"):
        return _as_limit(usage, provision, result)
    if _gives_a_stated_result(usage, provision) or _is_inside_working(usage, result):
        return None
    return _with_effect(usage, provision, result)


def _is_bound_beyond_doubt(derived: list[Derivation]) -> bool:
    return len(derived) == 1 and derived[0].weakest >= CONVINCING


def _is_followed_in_outline(usage: Usage, provision: Provision) -> bool:
    """A sum over tasks, or a power of two, cannot be matched factor by factor, and is still plain to see."""
    assert provision.formula
    tree = usage.solver.spellings(provision.formula)[0]
    named = (usage.pool.named(symbol.name) for symbol in symbols(tree))
    if any(each and each.is_fact and each.number.value != 1 and each not in usage.relied_on for each in named):
        return False
    loose = (result for result in usage.answers if result.recipe and result not in usage.pool.formulas_used.values())
    return usage.is_cited(provision) and any(has_its_outline(tree, result) for result in loose)


def unused_methods(usage: Usage) -> Iterator[Leftover]:
    """A method in words, in an item that the conclusion neither cites nor draws on."""
    cites_any = any(sentence.cited for sentence in usage.sentences)
    for method in usage.solver.unused_methods() if cites_any and usage.pool.shows_working else ():
        is_passed_by = not usage.is_cited(method) and not any(map(usage.is_noticed, usage.in_item_of(method)))
        if method.item and method.item.number not in usage.set_aside and is_passed_by and not method.has_cue("modal"):
            yield Leftover(method, Role.FORMULA, usage.last_line)


def _followed_but_for_a_factor(usage: Usage, provision: Provision) -> Leftover | None:
    """Working that follows no other formula would follow this one, had it a factor that it lacks."""
    assert provision.formula
    pool, tree = usage.pool, usage.solver.spellings(provision.formula)[0]
    loose = [result for result in usage.answers if result.recipe and result not in pool.formulas_used.values()]
    factors: list[tuple[Expr, Entry | None]] = [(symbol, pool.named(symbol.name)) for symbol in symbols(tree)]
    coefficients = {p.entry.number.span: p.entry for p in usage.in_sentence_of(provision) if p.entry and p.is_constant}
    factors += [(number, coefficients.get(number.span)) for number in numbers(tree) if not is_structural(number.value)]
    for node, factor in factors:
        if not (factor and factor.is_fact) or factor.number.unit or len(list(walk(tree))) < _SMALLEST_TELLING_TREE:
            continue
        rest = swapped(tree, node, Number(node.span, 1.0))
        for result in loose:
            if follows_formula(None, rest, result, optional=set(), signed=pool.signed_symbols, whole=True):
                return Leftover(
                    provision, Role.FACTOR, result.at, f"it has the factor {factor}, which the working lacks"
                )
    return None


def _is_a_designation(usage: Usage, provision: Provision) -> bool:
    """`M16×60` and `10GBASE-T` equal nothing and limit nothing, and the case gives none of their letters a value."""
    mention = provision.mention
    text = provision.sentence.plain[slice(*mention.span)]
    if provision.formula is None or mention.chain.relations or provision.bound or provision.has_cue("modal"):
        return False
    keys = {symbol_key(symbol.name) for symbol in symbols(provision.formula)}
    is_known = any(map(usage.pool.named, keys))
    return not is_known and bool(_PRODUCT_CODE.search(text) or _ALLOY.fullmatch(text)) and not _ALGEBRA.search(text)


def _is_used_in_another_form(usage: Usage, provision: Provision) -> bool:
    """Another link of its chain was followed, or it is in words and all its coefficients were taken."""
    parts = [other for other in usage.pool.provisions if other.mention is provision.mention]
    if any(part.formula and usage.is_used(part) for part in parts):
        return True
    coefficients = [part for part in parts if part.entry and not is_structural(part.entry.number.value)]
    is_worded = provision.formula is not None and is_in_words(provision.formula)
    if is_worded and not coefficients:  # In a formula in words, even the 9 of "9 × strength × area" is telling.
        coefficients = [part for part in parts if part.entry and part.entry.number.value > _LARGEST_COMMON_FACTOR]
    return is_worded and bool(coefficients) and all(map(usage.is_used, coefficients))


def _is_followed_with_tabulated_values(usage: Usage, provision: Provision) -> bool:
    """Working that follows no other formula has its shape, with a stated 0.85 entered for its `cos φ`."""
    assert provision.formula
    shape = rewrite(provision.formula, _as_tabulated)
    loose = (result for result in usage.answers if result.recipe and result not in usage.pool.formulas_used.values())
    return shape != provision.formula and any(
        follows_formula(None, shape, result, optional=set(), signed=set(), whole=True)
        for result in loose
        if has_its_ratios(provision.formula, result)
    )


def _as_tabulated(node: Expr) -> Expr | None:
    match node:
        case Call(span, "sin" | "cos" | "tan" as function, (Symbol() as angle,)):
            return Symbol(span, f"{function}_{angle.name}")
    return None


def _other_branch(usage: Usage, provision: Provision, used: Provision) -> Leftover | None:
    if usage.standing(used) <= Standing.PASSED_OVER:
        return None  # Reported as a misuse.
    result = usage.pool.formulas_used[used]
    return Leftover(provision, Role.BRANCH, result.at, other=result)


def _as_limit(usage: Usage, provision: Provision, limit: Entry) -> Leftover | None:
    if base := _capped_capacity(usage, provision, limit):
        return Leftover(provision, Role.FACTOR, usage.line_of(base), *effect_of(usage, {base: limit.value_in(base)}))
    # A result takes its role as a ceiling or a floor from the formula that it is on record for.
    usage.pool.formulas_used[provision] = limit
    leftover = unchecked_limit(usage, provision, limit)
    del usage.pool.formulas_used[provision]
    return leftover


def _capped_capacity(usage: Usage, provision: Provision, limit: Entry) -> Entry | None:
    """The P_o of "the strength shall not exceed 0.80 P_o", where the conclusion's capacity rests on all of it."""
    measured = [source for source in limit.inputs if any(source.measure.dim)]
    if provision.bound != "≤" or len(measured) != 1 or measured[0].origin is not Origin.RESULT:
        return None
    base = measured[0]
    is_cut = comparable(base, limit) and limit.value_in(base) < base.value()
    feeds_only_capacity = any(base in t.capacity.lineage() - t.demand.lineage() for t in usage.trials)
    fellows = (source for result in usage.answers if base in result.inputs for source in result.inputs)
    is_capped_otherwise = any(source.sentence is provision.sentence for source in fellows)
    return base if is_cut and feeds_only_capacity and not is_capped_otherwise else None


def _gives_a_stated_result(usage: Usage, provision: Provision) -> bool:
    return any(
        math.isclose(derived.entry.value(), stated.value(), rel_tol=SAME_RESULT)
        for stated in usage.pool.entries
        if stated.recipe and stated.mention
        for derived in usage.solver.derive(provision, stated.number)[:1]
    )


def _is_inside_working(usage: Usage, result: Entry) -> bool:
    """`((w + b)/w)²` is followed in `2.75 × (16/10)²`, though it has no line of its own."""
    for recipe in (answer.recipe for answer in usage.answers if answer.recipe):
        for part in walk(recipe.tree):
            if part is not recipe.tree and isinstance(part, Binary | Call):
                value = computed_number(part, result.units)[0].value
                if math.isclose(value, result.value(), rel_tol=SAME_RESULT) and not is_structural(value):
                    return True
    return False


def _parallel_result(usage: Usage, provision: Provision, result: Entry) -> Entry | None:
    """Of "both shear and bearing shall be checked", the one that was."""
    used = (given for formula, given in usage.pool.formulas_used.items() if formula.sentence is provision.sentence)
    like = (given for given in used if comparable(given, result))
    return None if provision.has_cue("summing") else next(like, None)


def _short_of_a_coefficient(usage: Usage, provision: Provision, ours: Entry) -> Entry | None:
    """The result that is the formula's but for its 0.90."""
    factors = [number.value for number in numbers(provision.formula)] if provision.formula else []
    for result, factor in product(usage.answers, (factor for factor in factors if not is_structural(factor))):
        if comparable(result, ours) and math.isclose(result.value_in(ours) * factor, ours.value(), rel_tol=SAME_RESULT):
            return result
    return None


def _with_effect(usage: Usage, provision: Provision, result: Entry) -> Leftover | None:
    if not any(result.measure.dim) and names("factor") & provision.name:
        return Leftover(provision, Role.FACTOR, usage.last_line, f"it is {result.shown()}")
    if short := _short_of_a_coefficient(usage, provision, result):
        return Leftover(provision, Role.FACTOR, short.at, *effect_of(usage, {short: result.value_in(short)}))
    if parallel := _parallel_result(usage, provision, result):
        return _as_further_case(usage, provision, result, parallel)
    for trial in reversed(usage.trials):
        computed = [side for side in (trial.demand, trial.capacity) if side.recipe]
        if any(comparable(side, result) for side in computed):
            side = computed[0]
            value = result.value_in(side) + (side.value() if usage.pool.has_cue("summing") else 0.0)
            return Leftover(provision, Role.FORMULA, usage.last_line, *effect_of(usage, {side: value}))
    return Leftover(provision, Role.FORMULA, usage.last_line, f"it gives {result.shown()}")


def _as_further_case(usage: Usage, provision: Provision, result: Entry, parallel: Entry) -> Leftover | None:
    value = result.value_in(parallel)
    sign = _governing_sign(usage, provision, parallel)
    if not sign or (value - parallel.value()) * sign > 0:
        return Leftover(provision, Role.FORMULA, usage.line_of(parallel), *effect_of(usage, {parallel: value}))
    if not usage.pool.shows_working and usage.is_cited(provision):
        usage.tacit_results.append(result)  # The conclusion states only the governing case, and it is the right one.
        return None
    return Leftover(
        provision, Role.FORMULA, usage.last_line, f"it gives {result.shown()}, so {parallel} still governs", False
    )


def _governing_sign(usage: Usage, provision: Provision, taken: Entry) -> int:
    """1 where the largest of the cases governs, -1 where the smallest does, and 0 where the evidence does not say."""
    sentences = usage.pool.sentences_of[provision.item.number] if provision.item else ()
    if sign := provision.has_cue("takes_larger") - provision.has_cue("takes_smaller"):
        return sign
    if not any(has_any(sentence, "every", "takes_larger") for sentence in sentences):
        return 0
    return -1 if role(taken, usage.pool) > 0 else 1
