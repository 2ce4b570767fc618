"""Limits that the conclusion never set its results against."""

from __future__ import annotations

from engverify.derive.work.auditing.rivals import rival_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import is_followed_by, names, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction, role
from engverify.derive.work.deciding.trials import described, oriented, passes, sides, subject_of
from engverify.derive.work.facts.entries import Entry, Origin, operand_for, worked_out
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role, Trial
from engverify.derive.work.solving.relations import Search
from engverify.model.expressions import Binary


def unchecked_limit(usage: Usage, provision: Provision, limit: Entry) -> Leftover | None:
    """A limit that the conclusion checks without writing the comparison joins the trials, and is not left over."""
    pool = usage.pool
    subject = subject_of(limit, pool, tried=sides(usage.trials) if limit.number.unit and not provision.formula else ())
    trial = oriented(subject, limit, None, pool) if subject else None
    if _is_among_data(usage, provision) and (trial is None or _is_end_of_range(usage, provision, limit)):
        return None
    if subject is None or trial is None:
        return _without_subject(usage, provision, limit)
    if _is_checked_tacitly(usage, provision, subject, trial):
        usage.trials.append(trial)
        return None
    fails_anyway = _admits_failure(usage) and not all(map(passes, usage.trials))
    at = usage.line_of(subject) if subject.origin is Origin.RESULT else usage.last_line
    effect = f"the check would read {described(trial)}"
    return Leftover(provision, Role.LIMIT, at, effect, not passes(trial) and not fails_anyway, subject)


def _is_among_data(usage: Usage, provision: Provision) -> bool:
    """Its sentence commands nothing, and the conclusion took another value from it."""
    is_rule = provision.has_cue("modal") or provision.formula
    return not is_rule and any(map(usage.is_noticed, usage.in_sentence_of(provision)))


def _is_end_of_range(usage: Usage, provision: Provision, limit: Entry) -> bool:
    peers = (
        p for p in usage.in_sentence_of(provision) if p.entry and p is not provision and comparable(p.entry, limit)
    )
    return any(usage.is_noticed(peer) or peer.bound != provision.bound for peer in peers)


def _without_subject(usage: Usage, provision: Provision, limit: Entry) -> Leftover:
    """Nothing stated is what it limits. It is taken as met if every simple relation of the values used meets it."""
    pool = usage.pool
    search = Search(pool, [entry for entry in pool.entries if entry in usage.relied_on], [], usage.last_line)
    guesses = [term.value / limit.measure.scale for term in search.estimates(limit.number)] if limit.number.unit else []
    direction = limit_direction(provision, pool)
    if guesses and all((limit.value() - guess) * direction >= 0 for guess in guesses):
        return Leftover(
            provision, Role.LIMIT, usage.last_line, "on the conclusion's own figures it would be met", False
        )
    return Leftover(provision, Role.LIMIT, usage.last_line)


def _is_checked_tacitly(usage: Usage, provision: Provision, subject: Entry, trial: Trial) -> bool:
    is_invoked = any(sentence.verdicts or sentence.terms() & provision.name for sentence in usage.citing(provision))
    if not passes(trial):
        return is_invoked and _admits_failure(usage)
    is_rule = provision.has_cue("modal") or provision.formula
    if not is_rule and any(map(usage.is_noticed, usage.in_item_of(provision))):
        return True
    checks_another = any(
        usage.is_noticed(p) and limit_direction(p, usage.pool) for p in usage.in_sentence_of(provision)
    )
    return is_invoked and _was_worked_out_for(usage, provision, subject) and not checks_another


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
    direction = limit_direction(provision, usage.pool) or (role(limit, usage.pool) > 0)

    def is_stricter(used: Entry) -> bool:
        slack = limit.value() - used.value_in(limit)
        are_maxima = names("maximum") <= used.name & provision.name
        return (are_maxima and slack > 0) or (slack * direction > 0 and role(used, usage.pool) * direction > 0)

    stated = (e for e in usage.relied_on if e.origin is Origin.EVIDENCE and e.number.unit and comparable(e, limit))
    return any(map(is_stricter, stated))


def scaled_limit(usage: Usage, provision: Provision, share: Entry) -> Entry | None:
    """The limit that "at most 60% of its rated power" or "at least twice the movement" comes to."""
    if not _is_bounding_share(usage, provision, share) or not (base := _base_of(usage, provision)):
        return None
    operands = [operand_for(share), operand_for(base)]
    product = Binary((0, 0), "*", operands[0].node, operands[1].node)
    limit = worked_out(product, operands, provision.at, base.units, base.number)
    if limit is None:
        return None
    limit.name, limit.sentence = provision.sentence.terms((0, provision.mention.span[0])), provision.sentence
    is_base_used = base in sides(usage.trials) or base in usage.pool.operands
    return limit if not is_base_used or subject_of(limit, usage.pool) else None


def _is_bounding_share(usage: Usage, provision: Provision, entry: Entry) -> bool:
    mention = provision.mention
    if any(entry.measure.dim) or not provision.bound or entry in usage.mentioned:
        return False
    if not (mention.in_words or is_followed_by("share", provision.sentence, mention.span[1])):
        return False
    return not rival_of(usage, provision) and not any(s.is_conditional and usage.is_used(s) for s in provision.siblings)


def _base_of(usage: Usage, share: Provision) -> Entry | None:
    words = share.sentence.terms((share.mention.span[1], share.mention.clause[1]))
    named = (e for e in usage.pool.entries if any(e.measure.dim) and e.name & words)
    bases = [entry for entry in named if usage.pool.is_live(entry) and entry.sentence is not share.sentence]
    return max(bases, key=lambda entry: (len(entry.name & words), entry.origin is Origin.RESULT), default=None)
