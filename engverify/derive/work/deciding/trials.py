"""A trial sets a demand against a capacity: which side is which, what a limit is on, and how it comes out."""

from __future__ import annotations

import math
from collections.abc import Container

from engverify.derive.work.deciding.comparing import are_counterparts, comparable, is_in_words
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.roles import NAMED, STATED, is_asked_to_suffice, is_margin, limit_direction, role
from engverify.derive.work.deciding.vocabulary import names, pattern
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Place, Trial
from engverify.model.statements import Sentence, Verdict
from engverify.reading.statements.cues import stems, term

DISTINCT_ROLES = 0.9
"""Roles that are closer than this do not tell the two sides apart."""
FAINT_ROLES = 0.3
LARGEST_PERCENTAGE = 300
UNNAMED_VALUES = {Origin.QUESTION: -1.0, Origin.EVIDENCE: 0.35}

# What speaks for a quantity being the one that a limit is on.
SAME_SYMBOL = 5.0
MOST_FOR_WORDS = 3.0
WORD_IN_SENTENCE = 0.5
SYMBOL_IN_SENTENCE = 3.0
ALREADY_TRIED = 3.0
SAME_SENTENCE = 2.5
FINAL_RESULT = 1.5
ANY_RESULT = 1.0
OPPOSITE_ROLE = 1.0
SUPERSEDED = -3.0
ANY_CANDIDATE = 0.25
ENOUGH_AMONG_SEVERAL = 1.0


def passes(trial: Trial, overrides: Overrides | None = None, *, as_written: bool = False) -> bool:
    demand = trial.demand.value_in(trial.capacity, overrides, as_written=as_written)
    capacity = trial.capacity.number.value if as_written else trial.capacity.value(overrides)
    if trial.capacity.mention and trial.capacity.mention.is_two_sided:
        demand = abs(demand)
    return HOLDS["<" if trial.strict else "≤"](demand, capacity)


def slack(trial: Trial, overrides: Overrides | None = None) -> float:
    """The share of the capacity that is to spare."""
    demand, capacity = trial.demand.value_in(trial.capacity, overrides), trial.capacity.value(overrides)
    return (capacity - demand) / (abs(capacity) or 1)


def described(trial: Trial, overrides: Overrides | None = None) -> str:
    sign = "≤" if passes(trial, overrides) else ">"
    return f"{trial.demand.shown(overrides)} {sign} {trial.capacity.shown(overrides)}"


def sides(trials: list[Trial]) -> set[Entry]:
    return {side for trial in trials for side in trial.sides}


def oriented(first: Entry, second: Entry, place: Place | None, pool: Pool, *, sure: bool = True) -> Trial | None:
    """None where nothing tells the demand from the capacity."""
    gap = role(first, pool) - role(second, pool)
    if abs(gap) < DISTINCT_ROLES:
        gap, sure = _is_on_offer(first, second, pool) - _is_on_offer(second, first, pool), False
    if not gap or _are_rival_limits(first, second, pool):
        return None
    demand, capacity = (second, first) if gap > 0 else (first, second)
    strict = _is_strict_limit(first, pool) or _is_strict_limit(second, pool)
    return Trial(demand, capacity, place, sure and abs(gap) >= NAMED, strict)


def leaning(first: Entry, second: Entry, place: Place, verdict: Verdict, pool: Pool) -> Trial | None:
    """Roles too faint to fault a verdict on are enough to confirm one."""
    gap = _faint_role(first, pool) - _faint_role(second, pool)
    if abs(gap) < FAINT_ROLES or _are_rival_limits(first, second, pool):
        return None
    trial = Trial(second, first, place, certain=False) if gap > 0 else Trial(first, second, place, certain=False)
    is_against_its_name = trial.demand.is_fact and role(trial.demand, pool) >= NAMED
    return trial if passes(trial) == verdict.favourable and not is_against_its_name else None


def _faint_role(entry: Entry, pool: Pool) -> float:
    """A given that is a limit is nearly always called one, so one with no such word is taken for a demand.

    A source's value that a result is set against is more often a ceiling than a floor.
    """
    return role(entry, pool) + UNNAMED_VALUES.get(entry.origin, 0.0)


def _is_on_offer(stated: Entry, computed: Entry, pool: Pool) -> bool:
    """Where the words give both one role: a datasheet's "at least", or the thing that is asked to be enough."""
    if not stated.is_fact or computed.is_fact or stated.sentence is None:
        return False
    if stated.origin is Origin.EVIDENCE:
        is_rated = (
            pattern("is_rated").search(stated.sentence.plain)
            and term("rated") in stated.name
            and not computed.name & (names("limit_or_rating") | stems("roles", "ceilings"))
        )
        return bool(is_rated) or (role(computed, pool) <= -STATED and not stated.sentence.has("modal"))
    return is_asked_to_suffice(stated, pool)


def _are_rival_limits(first: Entry, second: Entry, pool: Pool) -> bool:
    provisions = [pool.provision_of.get(entry) for entry in (first, second)]
    if _are_in_one_column(*provisions) or (first.is_fact and first.mention is second.mention):
        return True
    if _is_one_taken_over_the_other(first, second, pool):
        return True
    are_limits = all(provision and provision.item and limit_direction(provision) for provision in provisions)
    return are_limits and role(first, pool) * role(second, pool) > 0


def _is_one_taken_over_the_other(first: Entry, second: Entry, pool: Pool) -> bool:
    """Two sources give a standby time, and the working takes one of them."""
    are_quoted = first.origin is second.origin is Origin.EVIDENCE and first.at.line != second.at.line
    return are_quoted and len(first.name & second.name) > 1 and (first in pool.operands) != (second in pool.operands)


def _are_in_one_column(first: Provision | None, second: Provision | None) -> bool:
    if not (first and second and first.row and second.row):
        return False
    return first.item is not None and first.item is second.item and first.column == second.column


def _is_strict_limit(entry: Entry, pool: Pool) -> bool:
    """Only notation and "strictly" are taken at their word: "below 80 °C" is often meant to include 80."""
    provision = pool.provision_of.get(entry)
    if provision is None:
        return False
    after = (sentence.plain.partition(" strictly ")[2].split()[:4] for sentence in pool.evidence)
    if any(entry.symbol == word.strip(",.") or word == f"{entry.number.value:g}" for words in after for word in words):
        return True
    return provision.bound in ("<", ">") and provision.mention.subject is not None


def is_threshold(entry: Entry, pool: Pool) -> bool:
    """It decides which rule applies, not whether the design passes."""
    provision = pool.provision_of.get(entry)
    if provision is None or provision.item is None:
        return False
    if not provision.is_key and all(key.mention is not provision.mention for p in pool.provisions for key in p.keys):
        return False
    uses = [seen for seen in pool.appearances if seen.entry is entry]
    twins = [pool.provision_of.get(twin) for seen in uses for twin in seen.twins if twin is not entry]
    is_limit = _is_all_that_is_demanded(provision, pool) or any(map(_is_used_as_limit, uses))
    is_limit = is_limit or (_is_a_point_of_its_own(entry, pool) and any(seen.sentence.verdicts for seen in uses))
    return not is_limit and all(twin.is_key for twin in twins if twin)


def _is_a_point_of_its_own(key: Entry, pool: Pool) -> bool:
    """The 83 kN·m of "the resistance when restrained is 83 kN·m" is no condition: nothing else has that value."""
    if key.sentence is None or key.mention is None or key.mention.bound or key.mention.upper:
        return False
    follows_verb = key.sentence.plain.endswith((" is ", " are "), 0, key.mention.span[0])
    return follows_verb and key.mention is key.sentence.mentions[-1] and list(pool.restated_by(key.number)) == [key]


def _is_all_that_is_demanded(provision: Provision, pool: Pool) -> bool:
    """The range of "the dose shall be between 1 and 3 g/m³" is the condition of nothing."""
    sentence, mention = provision.sentence, provision.mention
    earlier = (p for p in pool.provisions if p.sentence is sentence and p.mention.span[0] < mention.clause[1])
    has_payload = any(other.is_payload for other in earlier)
    is_demanded = sentence.has("modal", mention.lead) and not sentence.has("subordinator", (0, mention.span[0]))
    is_all_it_says = len(sentence.mentions) == 1 and not (sentence.has("subordinator") or sentence.has("validity"))
    is_alone = len(sentence.mentions) == 1 and bool(mention.bound) and not sentence.has("negation")
    is_the_rule = is_alone and sentence.has("modal", (0, mention.span[0])) and is_all_it_says
    is_the_leave = is_alone and sentence.has("permission", (0, mention.span[0])) and _is_asked_about(sentence, pool)
    return (
        ((is_demanded or is_all_it_says) and bool(mention.upper)) or is_the_rule or is_the_leave
    ) and not has_payload


def _is_asked_about(permission: Sentence, pool: Pool) -> bool:
    """ "Forms may be struck once the maturity is 1300 °C·h" is the check, where the question is about the forms."""
    subject = permission.terms((0, permission.found("permission")[0].span[0]))
    return bool(subject) and subject <= pool.asked_terms and not permission.has("method")


def _is_used_as_limit(seen: Appearance) -> bool:
    sentence, (start, end) = seen.sentence, seen.mention.clause
    is_weighed = sentence.has("against") or any(start <= verdict.span[0] < end for verdict in sentence.verdicts)
    is_a_rating = bool(seen.mention.bound and seen.mention.name & names("limit_or_rating") - names("limit"))
    return is_a_rating or (is_weighed and bool(seen.mention.name & names("bounds")))


def subject_of(
    limit: Entry, pool: Pool, sentence: Sentence | None = None, tried: Container[Entry] = ()
) -> Entry | None:
    """The quantity that a limit is on. `sentence` is where the conclusion states the limit, if it does."""
    last_line = sentence.pin().line + 1 if sentence else math.inf
    stated = [seen.entry for seen in reversed(pool.appearances) if _is_within(seen, last_line)]
    given = [entry for entry in pool.entries if entry.origin in (Origin.QUESTION, Origin.DECLARED)]
    beside = {seen.entry for seen in pool.appearances if seen.sentence is sentence}
    merits = {
        entry: _merit(entry, limit, pool, is_beside=entry in beside, is_tried=entry in tried)
        for entry in dict.fromkeys(stated + given)
        if _could_be_subject(entry, limit, pool)
    }
    best = max(merits, key=merits.__getitem__, default=None)
    enough = ANY_CANDIDATE if len(merits) == 1 else ENOUGH_AMONG_SEVERAL
    return best if best and merits[best] >= enough else None


def last_bare_result(limit: Entry, pool: Pool) -> Entry | None:
    """A limit with no unit could be on any bare number, but the one that the working ends in is the likeliest."""
    last = next((result for result in reversed(pool.results) if not result.is_hypothetical), None)
    is_bare = last and not (last.number.unit or limit.number.unit) and last not in pool.rounded
    return last if last and is_bare and are_counterparts(last, limit) else None


def _is_far_beyond_a_share(entry: Entry, limit: Entry) -> bool:
    """A Cv of 25 is not what "80% of the rated Cv" is a limit on, though it has no unit either."""
    is_a_percentage = limit.number.unit is not None and limit.number.unit.text == "%"
    return is_a_percentage and not entry.number.unit and entry.value_in(limit) > LARGEST_PERCENTAGE


def _is_within(seen: Appearance, last_line: float) -> bool:
    return seen.sentence.pin().line <= last_line and not seen.mention.in_words


def _could_be_subject(entry: Entry, limit: Entry, pool: Pool) -> bool:
    if not comparable(entry, limit) or entry.is_hypothetical or is_in_words(entry) or entry in pool.outranked:
        return False
    if limit in entry.lineage() or entry in limit.lineage():
        return False
    if entry.origin is limit.origin is Origin.EVIDENCE and _has_a_result_for(limit, pool):
        return False
    is_share = limit.number.unit and not any(limit.measure.dim)
    if is_share and not (entry.number.unit or entry.recipe):
        return False
    if _is_far_beyond_a_share(entry, limit):
        return False
    direction, own = role(limit, pool), role(entry, pool)
    if entry.origin is Origin.EVIDENCE and own <= -STATED and _is_exceeded(entry, pool):
        return False
    is_other_side = (direction - own) * math.copysign(1, direction) >= DISTINCT_ROLES
    is_limit_too = entry.origin is Origin.EVIDENCE and own * math.copysign(1, direction) >= NAMED
    return is_other_side and not (is_limit_too or is_threshold(entry, pool) or is_margin(entry, pool))


def _has_a_result_for(limit: Entry, pool: Pool) -> bool:
    """Nobody works out a value in order to compare two that the evidence states."""
    finals = (result for result in pool.results if result not in pool.operands and result.number.unit)
    return any(are_counterparts(final, limit) and not is_margin(final, pool) for final in finals)


def _is_exceeded(floor: Entry, pool: Pool) -> bool:
    """ "Not less than 600 psf" gives way to a pressure that is worked out to be greater."""
    finals = (each for each in pool.results if each not in pool.operands and role(each, pool) <= 0)
    return any(comparable(each, floor) and each.value_in(floor) > floor.value() for each in finals)


def _merit(entry: Entry, limit: Entry, pool: Pool, *, is_beside: bool, is_tried: bool) -> float:
    likeness = _likeness(entry, limit)
    if not (limit.number.unit or likeness or is_beside):
        return 0.0  # Any bare number would fit a bare limit.
    is_result = entry.origin is Origin.RESULT
    prominence = ANY_RESULT * is_result + FINAL_RESULT * (is_result and entry not in pool.operands)
    prominence += OPPOSITE_ROLE * (role(entry, pool) * role(limit, pool) < 0)
    prominence += SUPERSEDED * (is_superseded(entry, pool) and not is_tried)
    nearness = SAME_SENTENCE + ALREADY_TRIED * (is_result and not is_tried) if is_beside else 0.0
    return ANY_CANDIDATE + likeness + prominence + ALREADY_TRIED * is_tried + nearness


def is_superseded(entry: Entry, pool: Pool) -> bool:
    """An ambient temperature is not what a limit is on, once the junction's has been worked out from it."""
    later = (result for result in pool.results if entry in result.inputs and comparable(result, entry))
    shown = (result for result in later if result.mention and result.mention.chain.relations)
    return any((entry.number.unit or last_operator(each) == "+") and not is_margin(each, pool) for each in shown)


def _likeness(entry: Entry, limit: Entry) -> float:
    around = limit.name | limit.sentence.terms() if limit.sentence else limit.name
    words = min(MOST_FOR_WORDS, len(entry.name & limit.name) + WORD_IN_SENTENCE * len(entry.name & around))
    has_same_symbol = bool(limit.symbol) and entry.symbol == limit.symbol
    text = limit.sentence.plain.replace("_", "") if limit.sentence else ""
    return words + SAME_SYMBOL * has_same_symbol + SYMBOL_IN_SENTENCE * (len(entry.symbol) > 1 and entry.symbol in text)
