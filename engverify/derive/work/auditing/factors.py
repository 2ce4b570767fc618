"""Factors, allowances and tolerances that no working applied."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import product

from engverify.derive.work.auditing.effects import UNKNOWN, Effect, asks_for_a_figure, effect_of, worst
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, is_followed_by, names, phrases, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction
from engverify.derive.work.deciding.trials import passes, subject_of
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import Binary, Number, symbols, walk
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import stems, terms_of
from engverify.reading.words import word_lists

LARGEST_MARGIN = 0.5
"""A percentage below this is added or taken off; one above it multiplies."""
LARGEST_BARE_FACTOR = 10


def is_factor(usage: Usage, provision: Provision, entry: Entry) -> bool:
    if provision.mention.is_tolerance or _is_missing_input(usage, provision, entry):
        return True
    adjusts = _adjusts(usage, provision)
    if provision.mention.in_words:
        return _is_worded_multiplier(provision, entry, adjusts=adjusts)
    is_limit = limit_direction(provision)
    if any(entry.measure.dim):
        return adjusts and not is_limit and provision.sentence.has("addition", provision.mention.clause)
    if is_limit:
        return subject_of(entry, usage.pool) is None and (adjusts or bool(entry.number.unit))
    if is_idle_property(usage, provision):
        return False
    is_named_coefficient = bool(entry.symbol) and (
        entry.symbol in usage.formula_inputs or entry.number.value < LARGEST_BARE_FACTOR or bool(entry.number.unit)
    )  # Unlike "RAL 7035".
    return adjusts or is_named_coefficient or (_looks_like_factor(entry) and _stands_alone(usage, provision))


def is_idle_property(usage: Usage, provision: Provision) -> bool:
    """The Cs of a soil report, where the method is a formula with no Cs and nothing calls it a factor."""
    symbol, sentence = provision.symbol, provision.sentence
    if not usage.pool.formulas_used or has_any(sentence, "adjustment", "modal"):
        return False
    if symbol and _is_assigned_to_this_case(usage, symbol):
        return False
    if symbol:
        return symbol not in usage.formula_inputs and not symbol.startswith(phrases("factor_symbols"))
    name, is_share = telling(provision.mention.name), is_followed_by("share", sentence, provision.mention.span[1])
    return bool(name) and not is_share and not provision.siblings and not name & usage.terms_outside(sentence)


def _is_assigned_to_this_case(usage: Usage, symbol: str) -> bool:
    """ "C is Cc for normally consolidated clay", and the question has such a clay."""
    after = (rule.plain.partition(f" {symbol} for ")[2] for rule in usage.pool.evidence)
    cases = (terms_of(re.split(r"[,;.]| and ", text)[0]) for text in after)
    return any(case and case <= usage.pool.asked_setting for case in cases)


def _is_missing_input(usage: Usage, provision: Provision, entry: Entry) -> bool:
    """A formula that was used has its symbol, and nothing went in for that symbol."""
    is_called_for = any(entry.symbol in inputs_of(usage, formula) for formula in usage.pool.formulas_used)
    is_supplied = any(other.symbol == entry.symbol for other in usage.relied_on)
    return is_called_for and not is_supplied and not provision.mention.subject


def dropped_inputs(usage: Usage) -> Iterator[Leftover]:
    """K goes into the slenderness `K L / r`, and is left out of the load `π² E I / (K L)²`."""
    factors = [p for p in usage.pool.provisions if p.symbol and p.entry and _is_in_use(usage, p.entry)]
    for (formula, result), factor in product(usage.pool.formulas_used.items(), factors):
        is_written_out = result in usage.answers and result.mention and len(result.mention.chain.links) > 1
        if is_written_out and factor.symbol in inputs_of(usage, formula) and not _goes_into(factor, result):
            yield Leftover(factor, Role.FACTOR, result.at)


def _is_in_use(usage: Usage, entry: Entry) -> bool:
    return not entry.number.unit and entry.number.value not in (0, 1) and entry in usage.pool.operands


def inputs_of(usage: Usage, formula: Provision) -> set[str]:
    trees = usage.solver.spellings(formula.formula)[:1] if formula.formula else ()
    return {symbol_key(symbol.name) for tree in trees for symbol in symbols(tree)}


def is_only_for_unused_formulas(usage: Usage, provision: Provision) -> bool:
    """The Cc of a formula for another case. Where that formula was due, it is the leftover, and not its input."""
    taken = {name for formula in usage.pool.formulas_used for name in inputs_of(usage, formula)}
    return bool(taken) and provision.symbol in usage.formula_inputs - taken


def _goes_into(factor: Provision, result: Entry) -> bool:
    """Its digits, other than as a square or a cube, or another value of its symbol."""
    steps = result.lineage() - {factor.entry}
    nodes = [node for step in steps if step.recipe for node in walk(step.recipe.tree)]
    exponents = {id(node.right) for node in nodes if isinstance(node, Binary) and node.operator == "^"}
    written = [
        n.value for n in nodes if isinstance(n, Number) and not (id(n) in exponents and float(n.value).is_integer())
    ]
    has_its_digits = factor.entry is not None and abs(factor.entry.number.value) in written
    is_shifted = any(
        each.entry is factor.entry and each.offset for step in steps if step.recipe for each in step.recipe.operands
    )
    return has_its_digits or is_shifted or any(step.symbol == factor.symbol for step in steps)


def _adjusts(usage: Usage, provision: Provision) -> bool:
    mention, sentence = provision.mention, provision.sentence
    if any(sibling.entry in usage.relied_on for sibling in provision.siblings):
        return sentence.has("adjustment")
    return sentence.has("adjustment", (min(mention.clause[0], mention.lead[0]), mention.clause[1]))


def _is_worded_multiplier(provision: Provision, entry: Entry, *, adjusts: bool) -> bool:
    """As in "shall be doubled" or "three copies", and unlike "two checks"."""
    counted, value = provision.mention.counted, entry.number.value
    if counted & stems("roles", "multiples"):
        return True
    scales = value != 1 and (adjusts or value < 1)
    return scales and provision.has_cue("obligation") and not counted & stems("numbers", "uncounted")


def _looks_like_factor(entry: Entry) -> bool:
    value = entry.number.value
    return bool(entry.number.unit) or (value < LARGEST_BARE_FACTOR and value != int(value))


def is_multiplier(provision: Provision, entry: Entry) -> bool:
    """A percentage, a decimal, "doubled" or "a factor of two", and not a count, a year or a model number."""
    mention = provision.mention
    if any(entry.measure.dim) or entry.number.value in (0, 1) or _is_a_conversion(entry):
        return False
    if (
        mention.in_words
        and provision.sentence.plain[slice(*mention.span)].lower() in word_lists("cues")["numbers"]["factors"]
    ):
        return not mention.counted
    return _looks_like_factor(entry) or bool(names("factor") & mention.name and not mention.counted)


def _is_a_conversion(entry: Entry) -> bool:
    """As "8760 h per year" is."""
    is_compound = entry.number.unit is not None and len(entry.number.unit.factors) > 1
    return is_compound and math.isclose(entry.number.value * entry.measure.scale, 1, rel_tol=0.02)


def _stands_alone(usage: Usage, provision: Provision) -> bool:
    others = (other for other in usage.in_sentence_of(provision) if other not in provision.siblings)
    return not any(
        usage.is_noticed(other) and (not other.is_key or provision.has_cue("permission")) for other in others
    )


def is_acknowledged(usage: Usage, provision: Provision, entry: Entry) -> bool:
    """A factor named and not applied: as the answer, beside one that was used, or to reject it."""
    pool = usage.pool
    if entry in pool.outranked:
        return True
    if not pool.results or any(seen.entry is entry and seen.sentence.verdicts for seen in pool.appearances):
        return True
    from_elsewhere = (e for e in usage.relied_on if e.is_fact and pool.provision_of[e].item is not provision.item)
    if any(comparable(used, entry) and used.name & entry.name for used in from_elsewhere):
        return True
    naming = (seen.sentence for seen in pool.appearances if entry in (seen.entry, *seen.twins))
    if provision.mention.in_words:  # "Half of the tank drains in 100 / 0.005 s" has halved it unseen.
        return any(result.sentence is sentence for sentence in naming for result in usage.answers)
    return any(has_any(sentence, "dismissal", "hypothetical", "contrast") for sentence in naming)


def unused_factor(usage: Usage, provision: Provision, entry: Entry) -> Leftover | None:
    if entry.number.value in (0, 1) and not entry.number.unit:
        return None
    at = usage.line_of(entry)
    if not any(entry.measure.dim):
        effect = worst_effect(usage, entry)
        is_terse = usage.is_cited(provision) and not usage.pool.shows_working and not usage.selections
        if is_terse and effect.changes_answer is False:
            return None  # Nothing shows that it was left out, and the answer holds with it.
        # "At least 1.4 on ultimate and 1.25 on yield" sets two checks, where "1.1 and 1.25" are two factors in one.
        is_further_check = provision.bound and any(s.bound and usage.is_used(s) for s in provision.siblings)
        return Leftover(provision, Role.LIMIT if is_further_check else Role.FACTOR, at, *effect)
    # An added load is a term left out; an added allowance is a margin left out.
    is_margin = provision.mention.is_tolerance or provision.sentence.terms(provision.mention.clause) & names("margin")
    return Leftover(provision, Role.FACTOR if is_margin else Role.CASE, at)


def worst_effect(usage: Usage, factor: Entry) -> Effect:
    """Its direction is unknown, so it is tried against the design."""
    if not usage.trials or asks_for_a_figure(usage):
        return UNKNOWN
    if factor.symbol in usage.formula_inputs:
        return UNKNOWN  # A formula says how it enters, and that need not be as a plain multiplier.
    multiplier = _worst_multiplier(factor)
    effects = (effect_of(usage, {t.demand: t.demand.value() * multiplier}) for t in usage.trials if passes(t))
    return worst(effects, default=Effect("the design fails anyway", False))


def _worst_multiplier(factor: Entry) -> float:
    size = abs(factor.value()) * factor.measure.scale
    if factor.number.unit and size < LARGEST_MARGIN:
        return 1 / (1 - size)
    return max(size, 1 / size) if size else 1.0
