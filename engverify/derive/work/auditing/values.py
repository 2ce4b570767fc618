"""Sorts a value of the evidence that nothing used: a rival, a limit, a branch, a factor or a further case."""

from __future__ import annotations

from engverify.derive.work.auditing.cases import has_its_own_working, is_further_case
from engverify.derive.work.auditing.effects import UNKNOWN, could_overturn, effect_of
from engverify.derive.work.auditing.factors import is_acknowledged, is_factor, unused_factor
from engverify.derive.work.auditing.limits import is_capacity, is_outdone, named_and_untried, trial_of, unchecked_limit
from engverify.derive.work.auditing.rivals import unmentioned_rival
from engverify.derive.work.auditing.shares import unapplied_limit, unapplied_share
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any
from engverify.derive.work.deciding.asking import asks_which
from engverify.derive.work.deciding.roles import limit_direction
from engverify.derive.work.deciding.trials import passes
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.facts.steps import is_step
from engverify.derive.work.records import Leftover, Role


def unused_value(usage: Usage, provision: Provision, entry: Entry) -> Leftover | None:
    if _asks_nothing(provision, entry) or _repeats_given(usage, provision) or is_outdone(usage, provision, entry):
        return None
    if limit := unapplied_limit(usage, provision):
        return unapplied_share(usage, provision, limit)
    if rival := unmentioned_rival(usage, provision, entry):
        return rival
    if usage.is_repeated(entry) or _is_an_untried_size(usage, provision):
        return None
    if entry not in usage.mentioned and has_its_own_working(usage, provision):
        return Leftover(provision, Role.LIMIT, usage.last_line)
    is_mentioned, adjusts = entry in usage.mentioned, is_factor(usage, provision, entry)
    taken = None if is_mentioned else _branch_taken(usage, provision)
    if limit_direction(provision) and not adjusts and not (taken and provision.row):
        if provision.is_advice:
            return None
        return (named_and_untried if is_mentioned else unchecked_limit)(usage, provision, entry)
    if taken and (_is_confirmed_elsewhere(usage, taken) or _is_read_at_a_result(usage, taken, provision)):
        return None
    if taken:
        swap = {taken.entry: entry.value_in(taken.entry)} if taken.entry else {}
        effect = effect_of(usage, swap) if usage.trials and could_overturn(usage, swap) else UNKNOWN
        return Leftover(provision, Role.BRANCH, usage.line_of(taken.entry), *effect, taken.entry)
    if adjusts:
        is_settled = is_mentioned and is_acknowledged(usage, provision, entry)
        is_optional = provision.is_advice and provision.has_cue("negation")
        return None if is_settled or is_optional else unused_factor(usage, provision, entry)
    if not (is_mentioned or provision.row) and is_capacity(usage, entry) and trial_of(usage, provision, entry):
        return unchecked_limit(usage, provision, entry)
    if not is_mentioned and is_further_case(usage, provision, entry):
        return Leftover(provision, Role.CASE, usage.last_line)
    return None


def _asks_nothing(provision: Provision, entry: Entry) -> bool:
    """The step of "rounded up to the next 25 mm", the name "64-bit keys", or the word "one"."""
    is_a_width = provision.sentence.plain.endswith("-bit", 0, provision.mention.span[1]) and not provision.siblings
    is_the_whole = (
        bool(provision.mention.upper) and entry.number.value * entry.measure.scale == 1 and not any(entry.measure.dim)
    )
    return is_step(provision) or is_a_width or is_the_whole or (provision.mention.in_words and entry.number.value == 1)


def _is_an_untried_size(usage: Usage, provision: Provision) -> bool:
    """Two of its fellows are tried in turn, and the check decides between them."""
    tried = [each.entry for each in provision.siblings if each.marks and usage.is_used(each)]
    outcomes = {passes(trial) for trial in usage.trials if not trial.demand.lineage().isdisjoint(tried)}
    return len(tried) > 1 and len(outcomes) > 1 and asks_which(usage.pool)


def _repeats_given(usage: Usage, provision: Provision) -> bool:
    if limit_direction(provision) or (provision.has_cue("modal") and not provision.has_cue("only")):
        return False
    givens = (given.entry for given in usage.pool.provisions if not given.item)
    return any(given and given.number.unit and str(given) == str(provision.entry) for given in givens)


def _branch_taken(usage: Usage, provision: Provision) -> Provision | None:
    """The alternative that was used, where the case fits it no better than this one."""
    if not provision.is_conditional or has_any(provision.sentence, "every", "takes_smaller", "takes_larger"):
        return None
    used = [s for s in provision.siblings if usage.is_used(s) and s.is_conditional and s.symbol == provision.symbol]
    if not used or not min(Standing.OPEN, usage.standing(provision)) <= usage.standing(used[0]) <= usage.standing(
        provision
    ):
        return None
    is_lookup = len(used) == 1 and (bool(provision.keys) or usage.standing(used[0]) < usage.standing(provision))
    return used[0] if is_lookup or not provision.row else None


def _is_confirmed_elsewhere(usage: Usage, branch: Provision) -> bool:
    """Another source that the conclusion cites lays down that value and no other."""
    others = (
        each for each in usage.pool.provisions if each.item and each.item is not branch.item and not each.siblings
    )
    return any(each.bound and each.shown == branch.shown and usage.is_cited(each) for each in others)


def _is_read_at_a_result(usage: Usage, taken: Provision, other: Provision) -> bool:
    """The chart is read at a differential that was worked out, and the other point is only one of its inputs."""
    ours, theirs = (
        [t.subject for k in each.keys if (t := usage.pool.situation.test(k)) and t.holds] for each in (taken, other)
    )
    named = (result for result in ours if result.recipe and result.name & taken.sentence.terms())
    return any(theirs and set(theirs) <= result.lineage() - {result} for result in named)
