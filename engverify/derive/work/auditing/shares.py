"""Limits stated as a share or a multiple of something: "at most 60% of its rating", "at least twice the movement"."""

from __future__ import annotations

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.limits import is_capacity, trial_of, unchecked_limit
from engverify.derive.work.auditing.rivals import rival_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import is_followed_by
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin, operand_for, worked_out
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import Binary


def scaled_limit(usage: Usage, provision: Provision) -> Entry | None:
    """What the share comes to. Its inputs are the share and what that is a share of."""
    share, mention = provision.entry, provision.mention
    if share is None or any(share.measure.dim) or not provision.bound:
        return None
    # In "at least 0.01 and at most 0.08 of the area" the last bound speaks for both.
    bounds = (m for m in provision.sentence.mentions if m.bound and m.span >= mention.span and m.number)
    is_share = mention.in_words or any(is_followed_by("share", provision.sentence, m.span[1]) for m in bounds)
    if not is_share or not (base := _base_of(usage, provision)):
        return None
    operands = [operand_for(share), operand_for(base)]
    product = Binary((0, 0), "*", operands[0].node, operands[1].node)
    limit = worked_out(product, operands, provision.at, base.units, base.number)
    if limit:
        limit.name, limit.sentence = provision.sentence.terms((0, mention.span[0])), provision.sentence
    return limit


def is_worded_range(provision: Provision) -> bool:
    """ "It holds only below half the critical frequency" limits a method, and not the design."""
    is_bounding_word = provision.mention.in_words and bool(provision.bound)
    return is_bounding_word and provision.has_cue("validity") and not provision.has_cue("modal")


def _base_of(usage: Usage, share: Provision) -> Entry | None:
    sentence, (_, end) = share.sentence, share.mention.span
    words = sentence.terms((end, share.mention.clause[1])) or sentence.terms((end, len(sentence.plain)))
    named = (e for e in usage.pool.entries if any(e.measure.dim) and e.name & words)
    bases = [entry for entry in named if usage.pool.is_live(entry) and entry.sentence is not share.sentence]
    sums = [result for result in usage.answers if last_operator(result) == "+" and set(result.inputs) <= set(bases)]
    if sums and share.sentence.has("summing", (share.mention.span[1], share.mention.clause[1])):
        return sums[-1]
    first = {word.term for word in sentence.words_in((end, len(sentence.plain)))[:1]}

    def merit(base: Entry) -> tuple[int, bool, bool, bool]:
        is_idle = base.origin is Origin.QUESTION and base not in usage.relied_on
        return len(base.name & words), bool(base.name & first), is_idle, base.origin is Origin.RESULT

    return max(bases, key=merit, default=None)


def unapplied_limit(usage: Usage, provision: Provision) -> Entry | None:
    """The limit that a share sets, where the conclusion took no rival or other branch in its place."""
    has_other_branch = any(sibling.is_conditional and usage.is_used(sibling) for sibling in provision.siblings)
    if provision.entry in usage.mentioned or has_other_branch or rival_of(usage, provision):
        return None
    limit = scaled_limit(usage, provision)
    if limit is None or not _is_used(usage, limit.inputs[1]):
        return limit
    return limit if _derates(usage, provision, limit) or trial_of(usage, provision, limit) else None


def unapplied_share(usage: Usage, provision: Provision, limit: Entry) -> Leftover | None:
    base = limit.inputs[1]
    if not _derates(usage, provision, limit) and not _raises_a_demand(usage, provision, limit):
        return unchecked_limit(usage, provision, limit)
    return Leftover(provision, Role.FACTOR, usage.line_of(base), *effect_of(usage, {base: limit.value()}))


def _derates(usage: Usage, provision: Provision, limit: Entry) -> bool:
    """The conclusion took the whole of a capacity, of which only this share may be used."""
    base = limit.inputs[1]
    is_cut = provision.bound in ("≤", "<") and limit.value() < base.value()
    return is_cut and _is_used(usage, base) and is_capacity(usage, base)


def _raises_a_demand(usage: Usage, provision: Provision, limit: Entry) -> bool:
    """The rule asks for "at least 1.6 times the load", and the conclusion worked out the load and stopped."""
    base = limit.inputs[1]
    return provision.bound in ("≥", ">") and limit.value() > base.value() and base in usage.answers


def _is_used(usage: Usage, base: Entry) -> bool:
    return base in sides(usage.trials) or base in usage.pool.operands
