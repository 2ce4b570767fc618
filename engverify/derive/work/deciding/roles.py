"""Whether a quantity is a ceiling (a capacity or an upper limit) or a floor (a demand or a lower limit).

A role is a score: positive for a ceiling, negative for a floor, and the larger the surer.
"""

from __future__ import annotations

import re

from engverify.derive.work.deciding.asking import asks_how_many_fit, request_for_option
from engverify.derive.work.deciding.hints import (
    DECLARED,
    HINTED,
    NAMED,
    WANTED,
    by_range,
    by_symbol,
    by_words,
    is_asked_to_suffice,
    is_what_it_suffices_for,
)
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.vocabulary import names, opens_with, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.reading.statements.cues import stems, terms_of

__all__ = [
    "DECLARED",
    "HINTED",
    "NAMED",
    "STATED",
    "is_asked_to_suffice",
    "is_called_margin",
    "is_margin",
    "is_safer_smaller",
    "limit_direction",
    "role",
    "rounds_up",
]

STATED = 4.0
"""A source lays it down as a limit."""
INHERITED_SHARE = 0.6
DEEPEST_INHERITANCE = 4
_EXTREME_ALLOWED = re.compile(r", (?:which is )?the (\w+) (?:\w+ )?(?:allowed|permitted|allowable)\b")
"""As in "25°, the steepest allowed"."""


def limit_direction(provision: Provision) -> int:
    """1 for an upper limit, -1 for a lower one, 0 for a value that limits nothing."""
    if provision.is_constant or provision.mention.is_tolerance or provision.mention.options:
        return 0
    if provision.bound:
        return _direction_of_bound(provision)
    return 0 if provision.is_key else _direction_of_name(provision)


def _direction_of_bound(provision: Provision) -> int:
    sentence = provision.sentence
    if provision.bound in ("≤", "<"):
        is_a_peak = not provision.item and pattern("reaches").search(sentence.plain, 0, provision.mention.span[0])
        is_a_shortfall = pattern("by_how_much").search(sentence.plain, 0, provision.mention.span[0])
        return 0 if is_a_peak or is_a_shortfall else 1
    if "?" in sentence.plain and phrases("troubles").search(sentence.plain[slice(*provision.mention.lead)]):
        return 1  # "Does it exceed 180 A?"
    is_demanded = sentence.has("obligation", (0, provision.mention.lead[1])) and sentence.has("modal")
    # "A capacity of at least 40 kN" promises something, unless a rule demands it.
    is_condition = provision.is_key or sentence.has("subordinator", (0, provision.mention.span[0]))
    return -1 if is_demanded or is_condition or not _names_capacity(provision) else 0


def _direction_of_name(provision: Provision) -> int:
    name = provision.mention.name
    if called := _EXTREME_ALLOWED.match(provision.sentence.plain, provision.mention.span[1]):
        return bool(phrases("most").search(called[1])) - bool(phrases("least").search(called[1]))
    if name & names("minimum"):
        return 0 if _names_capacity(provision) and not provision.sentence.has("modal") else -1
    if opens_with("allowances", provision.sentence.plain):
        return 0
    is_maximum = name & names("maximum") and provision.item and not name & stems("roles", "loads")
    if is_maximum or name & stems("roles", "limits"):
        return 1
    return -1 if name & stems("roles", "targets") else 0


def _names_capacity(provision: Provision) -> bool:
    return bool(provision.mention.name & stems("roles", "capacity") - stems("roles", "limits"))


def role(entry: Entry, pool: Pool, depth: int = 0) -> float:
    if is_what_it_suffices_for(entry, pool):
        return -NAMED
    if (
        sure := _by_source(entry, pool)
        or _as_adjusted_limit(entry, pool)
        or by_range(entry, pool)
        or _by_rounding(entry, pool)
        or by_symbol(entry)
    ):
        return sure
    score = by_words(entry, pool)
    if abs(score) < NAMED and depth < DEEPEST_INHERITANCE:
        if share := _as_share_of_limit(entry, pool):
            return share
        score += _inherited(entry, pool, depth) or _as_converted_limit(entry, pool)
    # However many hints agree, a limit that a source lays down outweighs them.
    return max(-DECLARED, min(DECLARED, score))


def is_margin(entry: Entry, pool: Pool) -> bool:
    """The gap between a result and its limit, which is no demand itself."""
    if last_operator(entry) != "-" or entry in pool.operands or entry.mention is None or entry.mention.chain.relations:
        return False
    return is_called_margin(entry) or any(abs(role(source, pool)) >= STATED for source in entry.inputs)


def is_called_margin(entry: Entry) -> bool:
    """ "Which leaves 170 m" is one, unless the sentence goes on to compare it."""
    sentence, mention = entry.sentence, entry.mention
    if sentence is None or mention is None:
        return False
    is_remark = not mention.chain.relations and mention is sentence.mentions[-1] and not mention.counted
    ends = (found.end() for found in phrases("leftovers").finditer(sentence.plain, *mention.lead))
    return entry.has_cue("margin") or (is_remark and any(not sentence.words_in((end, mention.span[0])) for end in ends))


def rounds_up(chosen: Entry, pool: Pool) -> bool:
    """For a count or round size that was taken from a result."""
    required, rounding = pool.rounded[chosen]
    is_most_that_fit = asks_how_many_fit(pool) or _is_a_derated_count(required, chosen)
    return rounding == "ceil" and not (is_most_that_fit or is_safer_smaller(required, chosen, pool))


def _is_a_derated_count(required: Entry, chosen: Entry) -> bool:
    """ "0.8 × 13 = 10.4, so 10 drivers per circuit" is of so many that a source allows."""
    sentence, mention = chosen.sentence, chosen.mention
    is_per_one = bool(sentence and mention and " per " in sentence.plain[mention.span[1] : mention.clause[1]])
    allowed = (each for each in required.inputs if each.origin is Origin.EVIDENCE and not each.number.unit)
    return is_per_one and last_operator(required) == "*" and any(each.value() > required.value() for each in allowed)


def is_safer_smaller(required: Entry, chosen: Entry, pool: Pool) -> bool:
    """A spacing or an interval, unless it is a least one."""
    words = required.name | chosen.name | terms_of(request_for_option(pool))
    return bool(chosen.number.unit and words & names("spacings")) and not words & names("minimum")


def _by_source(entry: Entry, pool: Pool) -> float:
    formulas = [formula for formula, result in pool.formulas_used.items() if result is entry]
    own = [pool.provision_of[entry]] if entry in pool.provision_of else []
    for provision in own + [formula for formula in formulas if formula.bound and not formula.is_key]:
        if _is_to_be_kept_under(provision, pool):
            return STATED
        if direction := limit_direction(provision):
            return direction * (STATED if provision.bound or provision.item else NAMED)
        if provision.mention.options:
            return NAMED
    if criterion := next(
        (f for f in formulas if f.bound and f.is_key and not f.siblings and not entry.number.unit), None
    ):
        return WANTED * limit_direction(criterion)
    if any(formula.item and _gives_a_least_value(formula) for formula in formulas):
        return -DECLARED
    # R_max is a limit where the evidence gives an R_min too; alone, it may be the greatest demand.
    is_upper_end = any(formula.item and formula.symbol.endswith("max") for formula in formulas)
    has_lower_end = is_upper_end and any(formula.symbol.endswith("min") for formula in pool.formulas)
    return STATED if has_lower_end and not entry.name & stems("roles", "demand") else 0.0


def _is_to_be_kept_under(provision: Provision, pool: Pool) -> bool:
    """The "lowest opening pressure" is a ceiling, where the question is whether it "stays below" that."""
    if not provision.item or provision.has_cue("modal") or not provision.mention.name & names("minimum"):
        return False
    ceilings = (terms_of(found[1]) for each in pool.asking if (found := pattern("stays_below").search(each.plain)))
    return any(len(words & provision.name) > 2 for words in ceilings)


def _gives_a_least_value(formula: Provision) -> bool:
    """ "The minimum distance is S = …" is a floor, whatever the conclusion goes on to call it."""
    words = formula.sentence.terms(formula.mention.lead)
    return bool(words & names("minimum")) and not words & (stems("roles", "capacity") | names("offers"))


def _as_adjusted_limit(entry: Entry, pool: Pool) -> float:
    """A "maximum" that is worked out from a source's upper limit is a limit, where any other may be a peak."""
    if entry.origin is not Origin.RESULT or not entry.name & names("maximum") or entry.measure.per_decade:
        return 0.0
    sources = (pool.provision_of.get(each) for each in entry.inputs if alike(each.number, entry.number, pool.units))
    return DECLARED * any(source and source.item and limit_direction(source) > 0 for source in sources)


def _by_rounding(entry: Entry, pool: Pool) -> float:
    if entry not in pool.rounded:
        return 0.0
    is_needed = (
        entry.sentence and entry.mention and entry.sentence.terms(entry.mention.clause) & stems("roles", "targets")
    )
    return NAMED if rounds_up(entry, pool) and not is_needed else -NAMED


def _as_share_of_limit(entry: Entry, pool: Pool) -> float:
    """`0.8 × 50 A`, where the source says "at most 80% of the rating"."""
    if last_operator(entry) not in ("*", " ") or len(entry.inputs) != 2 or not any(entry.measure.dim):
        return 0.0
    shares = (pool.provision_of.get(source) for source in entry.inputs if not any(source.measure.dim))
    limit = next((share for share in shares if share and share.item and share.bound and not share.is_key), None)
    return STATED * limit_direction(limit) if limit else 0.0


def _as_converted_limit(entry: Entry, pool: Pool) -> float:
    """At most 0.1 kPa, at 4 mV/kPa, is at most 0.4 mV."""
    limits = [p for source in entry.inputs if (p := pool.provision_of.get(source)) and p.bound and not p.is_key]
    if last_operator(entry) not in ("*", " ") or len(limits) != 1 or len(entry.inputs) != 2:
        return 0.0
    are_measured = all(source.is_fact and any(source.measure.dim) for source in entry.inputs)
    return HINTED * limit_direction(limits[0]) * are_measured


def _inherited(entry: Entry, pool: Pool, depth: int) -> float:
    """A derated capacity is still a capacity, and a sum of loads is a load."""
    roles = [role(source, pool, depth + 1) for source in entry.inputs if alike(source.number, entry.number, pool.units)]
    # A level at the far end of a link is no limit, though the launch level is given as a maximum.
    is_passed_on = (
        entry.measure.per_decade and last_operator(entry) == "-" and not any(e.has_cue("modal") for e in entry.inputs)
    )
    if not roles or abs(roles[0]) < max(map(abs, roles)) or is_passed_on:
        return 0.0
    operator = last_operator(entry)
    is_gap = operator == "-" and len(roles) == 2 and roles[0] * roles[1] < 0
    is_sum = len(roles) > 1 and operator not in ("/", "*")
    keeps_kind = any(entry.measure.dim) or entry.origin is Origin.WORKED_OUT or is_sum
    return INHERITED_SHARE * roles[0] if keeps_kind and not is_gap else 0.0
