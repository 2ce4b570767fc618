"""Whether a quantity is a ceiling (a capacity or an upper limit) or a floor (a demand or a lower limit)."""

from __future__ import annotations

import re

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.reading.statements.cues import stems, term
from engverify.reading.words import word_lists

STATED = 4.0


def limit_direction(provision: Provision, pool: Pool) -> int:
    """1 for an upper limit, -1 for a lower one, 0 for a value that limits nothing."""
    sentence, name = provision.sentence, provision.mention.name
    if provision.is_constant or provision.mention.is_tolerance or provision.mention.options:
        return 0
    is_capacity = bool(name & stems("roles", "capacity") - stems("roles", "limits"))
    if provision.bound:
        is_rule = (
            (sentence.has("obligation", (0, provision.mention.lead[1])) and sentence.has("modal"))
            or provision.is_key
            or not is_capacity
        )
        return (1 if provision.bound in "≤<" else -1) if is_rule or provision.bound in "≤<" else 0
    if provision.is_key:
        return 0
    if term("minimum") in name:
        return 0 if is_capacity and not sentence.has("modal") else -1
    if sentence.plain.startswith("Allow "):
        return 0
    if name & stems("roles", "limits") or (
        term("maximum") in name and provision.item and not name & stems("roles", "loads")
    ):
        return 1
    return -1 if name & stems("roles", "targets") else 0


def role(entry: Entry, pool: Pool, depth: int = 0) -> float:
    """Positive for a ceiling and negative for a floor; the larger, the surer."""
    provisions = [pool.provision_of[entry]] if entry in pool.provision_of else []
    provisions += [formula for formula, result in pool.formulas_used.items() if result is entry and formula.bound]
    for provision in provisions:
        if direction := limit_direction(provision, pool):
            return direction * (STATED if provision.bound or provision.item else 2.0)
        if provision.mention.options:
            return 2.0
    extremes = [
        formula.symbol[-3:] for formula, result in pool.formulas_used.items() if result is entry and formula.item
    ]
    if (
        "max" in extremes
        and not entry.name & stems("roles", "demand")
        and any(p.symbol.endswith("min") for p in pool.formulas)
    ):
        return STATED
    if entry in pool.rounded:
        return 2.0 if pool.rounded[entry][1] == "ceil" else -2.0
    patterns = word_lists("cues")["roles"]
    score = 2.0 * (
        bool(re.search(patterns["capacity_symbols"], entry.symbol))
        - bool(re.search(patterns["demand_symbols"], entry.symbol))
    )
    if score:
        return 1.25 * score
    name = entry.name | pool.definitions[entry.symbol].terms if entry.symbol in pool.definitions else entry.name
    score += (
        2.0 * bool(name & stems("roles", "capacity"))
        - 1.0 * bool(name & stems("roles", "demand"))
        - 1.5 * bool(name & stems("roles", "targets"))
    )
    own = (name | ({term(entry.symbol)} if len(entry.symbol) > 1 else set())) - stems("roles", "generic")
    lean = sum(len(own & greater) - len(own & lesser) for lesser, greater in pool.worded_limits)
    score += 1.25 * max(-2, min(2, lean)) if abs(score) < 2 else 0.0
    if (
        entry.origin is Origin.RESULT
        and entry.mention
        and not entry.mention.bound
        and entry.has_cue("modal")
        and score > -2
    ):
        score -= 1.5
    if not score:
        score = 2.0 * (bool(entry.called & stems("roles", "capacity")) - bool(entry.called & stems("roles", "targets")))
    if (
        not score
        and entry.sentence in pool.asking
        and entry.sentence
        and entry.sentence.terms() & stems("roles", "adequacy")
    ):
        score = 1.0
    if not score and entry.is_fact and entry.sentence and entry.mention:
        around = entry.sentence.plain[slice(*entry.mention.clause)]
        words = entry.sentence.terms(entry.mention.clause)
        score = 1.0 * bool(words & stems("roles", "capacity") or " can " in around) - 1.0 * bool(
            words & stems("roles", "demand")
        )
    if not score and any(provision.row and provision.column for provision in provisions):
        score = 1.0
    if (
        entry.origin is Origin.RESULT
        and entry.mention
        and entry.mention.bound in ("≤", "≥")
        and entry.has_cue("obligation")
    ):
        score += 3.0 if entry.mention.bound == "≤" else -3.0
    if entry.origin is Origin.RESULT and not score:
        score = 0.5 * (
            (term("maximum") in name or entry.symbol.endswith("max"))
            - 2 * (term("minimum") in name or entry.symbol.endswith("min"))
        )
    if abs(score) < 2 and depth < 4:
        inherited = [
            role(source, pool, depth + 1) for source in entry.inputs if alike(source.number, entry.number, pool.units)
        ]
        scaled = [
            limit_direction(p, pool)
            for s in entry.inputs
            if (p := pool.provision_of.get(s)) and p.item and p.bound and not p.is_key and not any(s.measure.dim)
        ]
        if scaled and scaled[0] and any(entry.measure.dim) and len(entry.inputs) == 2 and _is_product(entry):
            return scaled[0] * STATED
        score += (
            0.6 * inherited[0]
            if inherited
            and (len(inherited) == 1 or abs(inherited[0]) == max(map(abs, inherited)))
            and any(entry.measure.dim)
            | (entry.origin is Origin.WORKED_OUT)
            | (len(inherited) > 1 and not _is_ratio(entry))
            and not _is_margin(entry, inherited)
            else 0.0
        )
    return score


def is_margin(entry: Entry, pool: Pool) -> bool:
    """The gap between a result and its limit, which is no demand itself."""
    subtracts = bool(entry.recipe) and getattr(entry.recipe.tree, "operator", "") == "-"  # type: ignore[union-attr]
    is_remark = entry.mention is not None and not entry.mention.chain.relations and entry not in pool.operands
    return subtracts and is_remark and any(abs(role(source, pool)) >= STATED for source in entry.inputs)


def _is_product(entry: Entry) -> bool:
    return bool(entry.recipe) and getattr(entry.recipe.tree, "operator", "") in ("*", " ")  # type: ignore[union-attr]


def _is_ratio(entry: Entry) -> bool:
    return bool(entry.recipe) and getattr(entry.recipe.tree, "operator", "") in ("/", "*")  # type: ignore[union-attr]


def _is_margin(entry: Entry, inherited: list[float]) -> bool:
    return len(inherited) == 2 and inherited[0] * inherited[1] < 0 and getattr(entry.recipe.tree, "operator", "") == "-"  # type: ignore[union-attr]
