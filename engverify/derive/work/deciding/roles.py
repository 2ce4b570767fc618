"""Whether a quantity is a ceiling (a capacity or an upper limit) or a floor (a demand or a lower limit).

A role is a score: positive for a ceiling, negative for a floor, and the larger the surer.
"""

from __future__ import annotations

import re

from engverify.derive.work.deciding.asking import asks_how_many_fit, request_for_option
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.vocabulary import names, opens_with, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.model.statements import Terms
from engverify.reading.statements.cues import stems, term, terms_of
from engverify.reading.words import word_lists

STATED = 4.0
"""A source lays it down as a limit."""
DECLARED = 3.0
"""The conclusion does: "the span must be at most 4.2 m"."""
BY_SYMBOL = 2.5
NAMED = 2.0
"""It is called a capacity, a rating or the like."""
WANTED = 1.5
"""It is called required, or said to be needed."""
BY_RULE = 1.25
"""For each word of its name on one side of a rule such as "the uplift shall not exceed the weight"."""
HINTED = 1.0
MOST_RULE_WORDS = 2
INHERITED_SHARE = 0.6
DEEPEST_INHERITANCE = 4


def limit_direction(provision: Provision, pool: Pool) -> int:
    """1 for an upper limit, -1 for a lower one, 0 for a value that limits nothing."""
    if provision.is_constant or provision.mention.is_tolerance or provision.mention.options:
        return 0
    if provision.bound:
        return _direction_of_bound(provision)
    return 0 if provision.is_key else _direction_of_name(provision)


def _direction_of_bound(provision: Provision) -> int:
    if provision.bound in ("≤", "<"):
        return 1
    sentence = provision.sentence
    if "?" in sentence.plain and phrases("troubles").search(sentence.plain[slice(*provision.mention.lead)]):
        return 1  # "Does it exceed 180 A?"
    is_demanded = sentence.has("obligation", (0, provision.mention.lead[1])) and sentence.has("modal")
    # "A capacity of at least 40 kN" promises something, unless a rule demands it.
    is_condition = provision.is_key or sentence.has("subordinator", (0, provision.mention.span[0]))
    return -1 if is_demanded or is_condition or not _names_capacity(provision) else 0


def _direction_of_name(provision: Provision) -> int:
    name = provision.mention.name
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
    if _is_what_it_suffices_for(entry, pool):
        return -NAMED
    if (
        sure := _by_source(entry, pool)
        or _as_adjusted_limit(entry, pool)
        or _by_rounding(entry, pool)
        or _by_symbol(entry)
    ):
        return sure
    score = (_by_name(entry, pool) or _by_context(entry, pool)) + _by_own_bound(entry)
    score = score or _by_extreme(entry, pool)
    if abs(score) < NAMED and depth < DEEPEST_INHERITANCE:
        if share := _as_share_of_limit(entry, pool):
            return share
        score += _inherited(entry, pool, depth)
    # However many hints agree, a limit that a source lays down outweighs them.
    return max(-DECLARED, min(DECLARED, score))


def is_margin(entry: Entry, pool: Pool) -> bool:
    """The gap between a result and its limit, which is no demand itself."""
    if last_operator(entry) != "-" or entry in pool.operands or entry.mention is None or entry.mention.chain.relations:
        return False
    return entry.has_cue("margin") or any(abs(role(source, pool)) >= STATED for source in entry.inputs)


def rounds_up(chosen: Entry, pool: Pool) -> bool:
    """For a count or round size that was taken from a result."""
    required, rounding = pool.rounded[chosen]
    return rounding == "ceil" and not (asks_how_many_fit(pool) or is_safer_smaller(required, chosen, pool))


def is_safer_smaller(required: Entry, chosen: Entry, pool: Pool) -> bool:
    """A spacing or an interval, unless it is a least one."""
    words = required.name | chosen.name | terms_of(request_for_option(pool))
    return bool(chosen.number.unit and words & names("spacings")) and not words & names("minimum")


def is_asked_to_suffice(entry: Entry, pool: Pool) -> bool:
    """The 40 mm of "Is a 40 mm shaft enough?"."""
    sentence = entry.sentence
    return sentence is not None and sentence in pool.asking and bool(sentence.terms() & stems("roles", "adequacy"))


def _by_source(entry: Entry, pool: Pool) -> float:
    formulas = [formula for formula, result in pool.formulas_used.items() if result is entry]
    own = [pool.provision_of[entry]] if entry in pool.provision_of else []
    for provision in own + [formula for formula in formulas if formula.bound]:
        if direction := limit_direction(provision, pool):
            return direction * (STATED if provision.bound or provision.item else NAMED)
        if provision.mention.options:
            return NAMED
    # R_max is a limit where the evidence gives an R_min too; alone, it may be the greatest demand.
    is_upper_end = any(formula.item and formula.symbol.endswith("max") for formula in formulas)
    has_lower_end = is_upper_end and any(formula.symbol.endswith("min") for formula in pool.formulas)
    return STATED if has_lower_end and not entry.name & stems("roles", "demand") else 0.0


def _as_adjusted_limit(entry: Entry, pool: Pool) -> float:
    """A "maximum" that is worked out from a source's upper limit is a limit, where any other may be a peak."""
    if entry.origin is not Origin.RESULT or not entry.name & names("maximum"):
        return 0.0
    sources = (pool.provision_of.get(each) for each in entry.inputs if alike(each.number, entry.number, pool.units))
    return DECLARED * any(source and source.item and limit_direction(source, pool) > 0 for source in sources)


def _by_rounding(entry: Entry, pool: Pool) -> float:
    if entry not in pool.rounded:
        return 0.0
    is_needed = entry.sentence and entry.mention and _has(entry.sentence.terms(entry.mention.clause), "targets")
    return NAMED if rounds_up(entry, pool) and not is_needed else -NAMED


def _by_symbol(entry: Entry) -> float:
    patterns = word_lists("cues")["roles"]
    is_capacity, is_demand = (
        re.search(patterns[side], entry.symbol) for side in ("capacity_symbols", "demand_symbols")
    )
    return BY_SYMBOL * (bool(is_capacity) - bool(is_demand))


def _full_name(entry: Entry, pool: Pool) -> Terms:
    definition = pool.definitions.get(entry.symbol)
    return entry.name | definition.terms if definition else entry.name


def _has(name: Terms, kind: str) -> bool:
    return bool(name & stems("roles", kind))


def _by_name(entry: Entry, pool: Pool) -> float:
    name = _full_name(entry, pool)
    if standard := _as_standard(entry, name, pool):
        return standard
    score = HINTED * (bool(name & names("merits")) and not entry.is_fact)
    score += NAMED * _is_called_capacity(entry, name) - HINTED * _has(name, "demand")
    score -= WANTED * _is_called_required(name)
    if abs(score) < NAMED:
        score += _by_worded_rules(name | {term(entry.symbol)} if len(entry.symbol) > 1 else name, pool)
    is_unbounded_result = entry.origin is Origin.RESULT and entry.mention and not entry.mention.bound
    if is_unbounded_result and entry.has_cue("modal") and score > -NAMED:
        score -= WANTED
    return score


def _as_standard(entry: Entry, name: Terms, pool: Pool) -> float:
    """A stated value that no working starts from is there to be compared with."""
    if not entry.is_fact or entry.sentence is None or entry.mention is None or _feeds_a_demand(entry, pool):
        return 0.0
    if name & names("goals"):
        return NAMED if entry.sentence.terms() & names("burdens") else -NAMED
    is_maximum = entry.origin is Origin.EVIDENCE and name & names("maximum") and not _has(name, "demand")
    if is_maximum or entry.mention.is_tolerance:
        return NAMED
    return -NAMED if name & names("floors") else 0.0


def _feeds_a_demand(entry: Entry, pool: Pool) -> bool:
    """Taking a margin from it does not count."""
    users = (result for result in pool.entries if entry in result.inputs)
    return any(last_operator(user) != "-" or user in pool.operands for user in users)


def _is_called_required(name: Terms) -> bool:
    """In "the 0.1% allowed by the target" the nearer word is the one that counts."""
    return _has(name, "targets") and not name & names("allowed")


def _is_called_capacity(entry: Entry, name: Terms) -> bool:
    """A required strength or a minimum rating is a demand, and a loss stays one though something is enough for it."""
    if entry.origin is Origin.RESULT and (_is_called_required(name) or name & names("minimum")):
        return False
    words = name & (stems("roles", "capacity") | names("offers"))
    return bool(words - names("praise")) or (bool(words) and not _has(name, "demand"))


def _by_worded_rules(name: Terms, pool: Pool) -> float:
    own = name - stems("roles", "generic")
    lean = sum(len(own & greater) - len(own & lesser) for lesser, greater in pool.worded_limits)
    return BY_RULE * max(-MOST_RULE_WORDS, min(MOST_RULE_WORDS, lean))


def _by_context(entry: Entry, pool: Pool) -> float:
    """Where its own name is silent: what the conclusion calls it, and the words around it."""
    if called := _is_called_capacity(entry, entry.called) - _has(entry.called, "targets"):
        return NAMED * called
    if usual := bool(pattern("usual_capacity").fullmatch(entry.symbol)) - bool(
        pattern("usual_demand").fullmatch(entry.symbol)
    ):
        return HINTED * usual
    if _is_duty(entry, pool):
        return -HINTED
    if is_asked_to_suffice(entry, pool):
        return HINTED
    provision = pool.provision_of.get(entry)
    is_table_value = bool(provision and provision.row and provision.column)
    return HINTED * (_lean_of_clause(entry) or is_table_value)


def _is_duty(entry: Entry, pool: Pool) -> bool:
    """The 620 kN of "Can it carry 620 kN?"."""
    if entry.sentence is None or entry.sentence not in pool.asking or entry.mention is None or entry.mention.bound:
        return False
    return bool(phrases("duties").search(entry.sentence.plain[slice(*entry.mention.lead)]))


def _is_what_it_suffices_for(entry: Entry, pool: Pool) -> bool:
    """The 450 of "the capacity is enough for 450 people", whatever other words stand before it."""
    if entry.origin is not Origin.QUESTION or entry.sentence is None or entry.mention is None:
        return False
    uses = [(seen.sentence, seen.mention) for seen in pool.appearances if seen.entry is entry]
    leads = (sentence.plain[slice(*mention.lead)] for sentence, mention in (*uses, (entry.sentence, entry.mention)))
    return not entry.mention.bound and any(map(phrases("suffices_for").search, leads))


def _lean_of_clause(entry: Entry) -> int:
    if entry.sentence is None or entry.mention is None:
        return 0
    clause = entry.mention.clause
    is_able = bool(phrases("ability").search(entry.sentence.plain[slice(*clause)]))
    if not entry.is_fact:
        return int(is_able)
    words = entry.sentence.terms(clause)
    return (is_able or _has(words, "capacity") or bool(words & names("holders"))) - (
        _has(words, "demand") or bool(words & names("drains"))
    )


def _by_own_bound(entry: Entry) -> float:
    if entry.origin is not Origin.RESULT or entry.mention is None or not entry.has_cue("obligation"):
        return 0.0
    return {"≤": DECLARED, "≥": -DECLARED}.get(entry.mention.bound, 0.0)


def _by_extreme(entry: Entry, pool: Pool) -> float:
    """A computed minimum is mostly a requirement; a computed maximum is nearly as often a demand as a limit."""
    if entry.origin is not Origin.RESULT:
        return 0.0
    name = _full_name(entry, pool)
    is_most = bool(name & names("maximum")) or entry.symbol.endswith("max")
    is_least = bool(name & names("minimum")) or entry.symbol.endswith("min")
    return HINTED / 2 * is_most - HINTED * is_least


def _as_share_of_limit(entry: Entry, pool: Pool) -> float:
    """`0.8 × 50 A`, where the source says "at most 80% of the rating"."""
    if last_operator(entry) not in ("*", " ") or len(entry.inputs) != 2 or not any(entry.measure.dim):
        return 0.0
    shares = (pool.provision_of.get(source) for source in entry.inputs if not any(source.measure.dim))
    limit = next((share for share in shares if share and share.item and share.bound and not share.is_key), None)
    return STATED * limit_direction(limit, pool) if limit else 0.0


def _inherited(entry: Entry, pool: Pool, depth: int) -> float:
    """A derated capacity is still a capacity, and a sum of loads is a load."""
    roles = [role(source, pool, depth + 1) for source in entry.inputs if alike(source.number, entry.number, pool.units)]
    if not roles or abs(roles[0]) < max(map(abs, roles)):
        return 0.0
    operator = last_operator(entry)
    is_gap = operator == "-" and len(roles) == 2 and roles[0] * roles[1] < 0
    is_sum = len(roles) > 1 and operator not in ("/", "*")
    keeps_kind = any(entry.measure.dim) or entry.origin is Origin.WORKED_OUT or is_sum
    return INHERITED_SHARE * roles[0] if keeps_kind and not is_gap else 0.0
