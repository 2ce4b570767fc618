"""Limits that the conclusion never set its results against."""

from __future__ import annotations

from engverify.derive.work.auditing.estimates import estimates
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, names, phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import NAMED, limit_direction, role
from engverify.derive.work.deciding.trials import described, is_threshold, oriented, passes, sides, slack, subject_of
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role, Trial
from engverify.notation.dimensions import dimension

ANOTHER_SCALE = 5
_ENERGY = dimension(kilogram=1, meter=2, second=-2)


def unchecked_limit(usage: Usage, provision: Provision, limit: Entry) -> Leftover | None:
    """A limit that the conclusion checks without writing the comparison joins the trials, and is not left over."""
    trial = trial_of(usage, provision, limit)
    if _is_among_data(usage, provision) and (trial is None or _is_end_of_range(usage, provision, limit)):
        return None
    if trial is None:
        return by_estimate(usage, provision, limit)
    subject = trial.demand if trial.capacity is limit else trial.capacity
    if _is_of_another_scale(usage, provision, trial):
        return None
    if _is_checked_tacitly(usage, provision, subject, trial):
        usage.trials.append(trial)
        return None
    fails_anyway = _admits_failure(usage) and not all(map(passes, usage.trials))
    at = usage.line_of(subject) if subject.origin is Origin.RESULT else usage.last_line
    if not passes(trial) and _is_guess(subject, limit):
        return Leftover(provision, Role.LIMIT, usage.last_line)
    case = _own_load_case(usage, provision, subject)
    effect = f"the check would read {described(trial, case)}"
    return Leftover(provision, Role.LIMIT, at, effect, not passes(trial, case) and not fails_anyway, subject)


def _is_of_another_scale(usage: Usage, provision: Provision, trial: Trial) -> bool:
    """What one device "may draw", beside the total for twenty: it commands nothing, and its item was drawn on."""
    describes = not has_any(provision.sentence, "obligation", "modal") and not provision.formula
    return describes and slack(trial) < -ANOTHER_SCALE and any(map(usage.is_used, usage.in_item_of(provision)))


def _is_guess(subject: Entry, limit: Entry) -> bool:
    """Any count or ratio would fit a bare limit."""
    return not (limit.number.unit or telling(subject.name & limit.name) or subject.symbol)


def _own_load_case(usage: Usage, limit: Provision, subject: Entry) -> Overrides:
    """A limit "with the spring closed solid" is on the stress at the idle "load at solid height"."""
    words = limit.sentence.terms((limit.mention.lead[0], limit.mention.clause[1]))
    for given in usage.idle_givens:
        if (entry := given.entry) and usage.own_words(given) & words:
            peers = [e for e in subject.lineage() if e.origin is Origin.QUESTION and comparable(e, entry)]
            if len(peers) == 1:
                return {peers[0]: entry.value_in(peers[0])}
    return {}


def named_and_untried(usage: Usage, provision: Provision, limit: Entry) -> Leftover | None:
    """Naming a limit does not check it: "the 3% limit is met" still needs a result within 3%."""
    is_settled = (
        limit in sides(usage.trials) | usage.pool.outranked or is_threshold(limit, usage.pool) or _admits_failure(usage)
    )
    naming = [seen for seen in usage.pool.appearances if limit in (seen.entry, *seen.twins)]
    if is_settled or not provision.has_cue("modal") or any(seen.entry in usage.relied_on for seen in naming):
        return None
    said_to_be_met = any(verdict.favourable for seen in naming for verdict in seen.sentence.verdicts)
    asides = ("hypothetical", "contrast") if said_to_be_met else ("dismissal", "hypothetical", "contrast")
    if any(has_any(seen.sentence, *asides) for seen in naming):
        return None
    trial = trial_of(usage, provision, limit)
    if trial is None or passes(trial):
        return None
    return Leftover(provision, Role.LIMIT, usage.line_of(limit), f"the check would read {described(trial)}")


def trial_of(usage: Usage, provision: Provision, limit: Entry) -> Trial | None:
    pool = usage.pool
    subject = subject_of(limit, pool, tried=sides(usage.trials) if limit.number.unit and not provision.formula else ())
    if subject is None or _is_of_another_kind(subject, limit):
        return None
    if direction := _stated_direction(usage, provision):
        return Trial(*((subject, limit) if direction > 0 else (limit, subject)), None, False)
    return oriented(subject, limit, None, pool)


def _is_of_another_kind(subject: Entry, limit: Entry) -> bool:
    """A torque has the dimensions of an energy, and its unit shows that it is none."""
    shapes = {len(entry.number.unit.factors) > 1 for entry in (subject, limit) if entry.number.unit}
    return len(shapes) > 1 and limit.measure.dim == _ENERGY and not telling(subject.name & limit.name)


def _stated_direction(usage: Usage, provision: Provision) -> int:
    """What its own comparator says, or else a rule such as "it shall be below the minimum rupture pressure"."""
    if provision.bound:
        return limit_direction(provision) * provision.has_cue("modal")
    name = telling(provision.mention.name)
    for lesser, greater in usage.pool.worded_limits:
        lean = len(name & greater) - len(name & lesser)
        if abs(lean) > 1:
            return 1 if lean > 0 else -1
    return 0


def is_capacity(usage: Usage, entry: Entry) -> bool:
    return bool(entry.number.unit) and role(entry, usage.pool) >= NAMED


def _is_among_data(usage: Usage, provision: Provision) -> bool:
    """Its sentence commands nothing, and the conclusion took another value from it."""
    is_rule = bool(provision.has_cue("modal") or provision.formula)
    is_rule = is_rule or bool(phrase_pattern("asks_for_a_check").search(provision.sentence.plain))
    return not is_rule and any(map(usage.is_noticed, usage.in_sentence_of(provision)))


def _is_end_of_range(usage: Usage, provision: Provision, limit: Entry) -> bool:
    others = (other for other in usage.in_sentence_of(provision) if other is not provision)
    peers = (other for other in others if other.entry and comparable(other.entry, limit))
    return any(usage.is_noticed(peer) or peer.bound != provision.bound for peer in peers)


def by_estimate(usage: Usage, provision: Provision, limit: Entry) -> Leftover:
    """Nothing stated is what it limits. An estimate can show that the answer stands, and never that it is wrong."""
    guesses = estimates(usage, limit)
    direction = limit_direction(provision) or is_capacity(usage, limit)
    if guesses and direction and all((limit.value() - guess) * direction >= 0 for guess in guesses):
        return Leftover(
            provision, Role.LIMIT, usage.last_line, "on our estimate from the case's figures it is met", False
        )
    return Leftover(provision, Role.LIMIT, usage.last_line)


def _is_checked_tacitly(usage: Usage, provision: Provision, subject: Entry, trial: Trial) -> bool:
    is_invoked = any(sentence.verdicts or sentence.terms() & provision.name for sentence in usage.citing(provision))
    if not passes(trial):
        return is_invoked and _admits_failure(usage)
    bounds_a_formula = any(each.formula and usage.is_used(each) for each in usage.in_sentence_of(provision))
    if provision in usage.pool.quoted or (
        bounds_a_formula
        and subject.origin is Origin.RESULT
        and not subject.number.unit
        and subject in usage.pool.operands
    ):
        return True
    if (
        phrase_pattern("limits_a_method").search(provision.sentence.plain)
        and provision.has_cue("method")
        and usage.is_cited(provision)
    ):
        return True  # "The equation is limited to slopes of 2%" is a range, and the case is inside it.
    is_rule = bool(provision.has_cue("modal") or provision.formula or usage.rules_naming(provision))
    is_rule = is_rule or bool(phrase_pattern("asks_for_a_check").search(provision.sentence.plain))
    is_possibility = usage.is_cited(provision) and not provision.has_cue("obligation")
    is_rule = is_rule or any(
        each.is_key and each.bound and usage.is_noticed(each) for each in usage.in_sentence_of(provision)
    )
    if not is_rule and (is_possibility or any(map(usage.is_noticed, usage.in_item_of(provision)))):
        return True
    limits = (other for other in usage.in_sentence_of(provision) if limit_direction(other))
    return is_invoked and _was_worked_out_for(usage, provision, subject) and not any(map(usage.is_noticed, limits))


def _was_worked_out_for(usage: Usage, provision: Provision, subject: Entry) -> bool:
    if not usage.pool.shows_working:
        return True
    is_named_alike = bool(telling(subject.name & provision.name))
    return subject.origin is Origin.RESULT and is_named_alike and subject not in sides(usage.trials)


def _admits_failure(usage: Usage) -> bool:
    return any(not verdict.favourable for sentence in usage.sentences for verdict in sentence.verdicts)


def is_outdone(usage: Usage, provision: Provision, limit: Entry) -> bool:
    """A cited limit that a stricter one, which was used, makes idle."""
    if not usage.is_cited(provision) or usage.pool.shows_working:
        return False
    direction = limit_direction(provision) or (role(limit, usage.pool) > 0)

    def is_stricter(used: Entry) -> bool:
        slack = limit.value() - used.value_in(limit)
        are_maxima = names("maximum") <= used.name & provision.name
        return (are_maxima and slack > 0) or (slack * direction > 0 and role(used, usage.pool) * direction > 0)

    stated = (e for e in usage.relied_on if e.origin is Origin.EVIDENCE and e.number.unit and comparable(e, limit))
    return any(map(is_stricter, stated))
