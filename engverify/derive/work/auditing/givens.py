"""Quantities of the question that the answer should have taken into account."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engverify.derive.work.auditing.addends import is_a_missing_addend, is_a_rate, is_amount, is_discussed
from engverify.derive.work.auditing.effects import UNKNOWN, Effect, could_overturn, effect_of, worst
from engverify.derive.work.auditing.excuses import defines_a_unit
from engverify.derive.work.auditing.factors import (
    is_only_for_unused_formulas,
)
from engverify.derive.work.auditing.inputs import has_a_place, is_unexplained
from engverify.derive.work.auditing.limits import by_estimate, is_capacity
from engverify.derive.work.auditing.misuses import compared_givens
from engverify.derive.work.auditing.multipliers import idle_factors, ignored_factor
from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import has_any, is_included, names, phrase_pattern, phrases, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.trials import sides, slack
from engverify.derive.work.facts.branches import territory
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.steps import is_step
from engverify.derive.work.records import Leftover, Role
from engverify.model.statements import Terms
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import METRE, dimension
from engverify.reading.statements.cues import term, terms_of
from engverify.reading.statements.definitions import names_a_quantity
from engverify.reading.statements.mentions import is_rate

_ANOTHER_SCALE = 50
_NEAR = 0.2
_LEVELS = (dimension(meter=1, second=-1), dimension(kilogram=1, meter=2, second=-3, ampere=-1))
"""Speeds and voltages."""
_MASS = dimension(kilogram=1)
_FORCE = dimension(kilogram=1, meter=1, second=-2)


def ignored_givens(usage: Usage) -> Iterator[Leftover]:
    for given in [*usage.idle_givens, *idle_factors(usage), *_idle_requirements(usage)]:
        if not (entry := given.entry) or _is_set_aside(usage, given, entry):
            continue
        if found := _ignored(usage, given, entry):
            yield found
        elif has_a_place(usage, given, entry):
            yield Leftover(given, Role.CASE if any(entry.measure.dim) else Role.FACTOR, usage.last_line)


def unexplained_givens(usage: Usage) -> Iterator[Provision]:
    for given in [*usage.idle_givens, *idle_factors(usage)]:
        if (entry := given.entry) and not _is_set_aside(usage, given, entry) and is_unexplained(usage, given, entry):
            yield given


def one_way_lengths(usage: Usage) -> Iterator[Leftover]:
    """The resistance "includes both the go and the return conductor", and the working takes the distance once."""
    rules = (rule for rule in usage.pool.evidence if phrase_pattern("way_back").search(rule.plain))
    rules = (rule for rule in rules if not any(is_rate(each, rule) for each in rule.mentions))  # It gives both as one.
    if not usage.pool.shows_working or usage.is_entered(2) or all(rule.terms() & names("listed") for rule in rules):
        return
    for given in (each for each in usage.pool.provisions if not each.item and each.entry in usage.pool.operands):
        is_a_distance = given.entry and given.entry.measure.dim == METRE and not given.sentence.terms() & names("loop")
        gains = (
            each.gain for a in usage.answers if a.recipe for each in a.recipe.operands if each.entry is given.entry
        )
        if given.entry and is_a_distance and any(gain == 1 or is_power_of_ten(gain) for gain in gains):
            yield Leftover(
                given, Role.FACTOR, usage.line_of(given.entry), "it counts once, and the evidence has it twice"
            )
            return


def _idle_requirements(usage: Usage) -> list[Provision]:
    """A table's key may have been tested on one, and that is no check of it."""
    givens = (p for p in usage.pool.provisions if not p.item and _is_a_requirement(p))
    return [given for given in givens if not usage.is_noticed(given)]


def _is_set_aside(usage: Usage, given: Provision, entry: Entry) -> bool:
    """The question waives it, or it only picks out the thing that the evidence describes: a "460 V" motor."""
    if given.sentence.has("exclusion", given.mention.clause) or is_included(given.sentence, given.mention):
        return True
    is_denied = given.sentence.has("negation", given.mention.lead) and not given.mention.bound
    is_a_frequency = given.mention.in_words and is_a_rate(entry)  # "Once in ten years" only says which rule applies.
    if is_denied or is_a_frequency or (not entry.number.value and not entry.measure.datum):
        return True
    if (
        is_only_for_unused_formulas(usage, given)
        or is_step(given)
        or defines_a_unit(usage, given)
        or _is_quoted_by_evidence(usage, given)
    ):
        return True
    if any(usage.is_noticed(other) for other in usage.in_sentence_of(given) if other.mention is given.mention):
        return True  # The 400 of a "400/5 A" transformer.
    if any(entry is threshold for *_, threshold in compared_givens(usage)) or _gives_way_to_its_extreme(usage, given):
        return True
    others = (p.entry for p in usage.pool.provisions if p.entry and (p.item or usage.is_noticed(p)))
    return any(comparable(other, entry) and math.isclose(other.value_in(entry), entry.value()) for other in others)


def _gives_way_to_its_extreme(usage: Usage, given: Provision) -> bool:
    """The question has a "24 V supply", and the working has the 23 V that the supply "can be as low as"."""
    entry = given.entry
    for used in (each for each in usage.relied_on if each.origin is Origin.EVIDENCE and each.sentence and each.mention):
        assert used.sentence and used.mention
        is_extreme = phrase_pattern("extreme").search(used.sentence.plain, *used.mention.lead)
        is_near = entry and comparable(used, entry) and math.isclose(used.value_in(entry), entry.value(), rel_tol=_NEAR)
        if is_extreme and is_near and telling(given.mention.counted & used.name):
            return True
    return False


def _is_quoted_by_evidence(usage: Usage, given: Provision) -> bool:
    """The "pH 7.5" of the question is the one for which the evidence gives its figures."""
    start, end = given.mention.span
    phrase = given.sentence.plain[given.sentence.plain.rfind(" ", 0, max(0, start - 1)) + 1 : end]
    evidence = (sentence.plain for sentence in usage.pool.evidence)
    return bool(given.symbol) and any(re.search(rf"{re.escape(phrase)}(?!\.?\d)", text) for text in evidence)


def _ignored(usage: Usage, given: Provision, entry: Entry) -> Leftover | None:
    if not any(entry.measure.dim):
        return ignored_factor(usage, given, entry)
    if _counts_what_a_rule_names(usage, entry):
        return Leftover(given, Role.CASE, usage.last_line)
    used = (e for e in usage.pool.entries if e in usage.relied_on and e.origin is Origin.QUESTION)
    peers = [peer for peer in used if comparable(peer, entry) and not _is_a_count(peer)]
    if not peers and is_amount(entry) and usage.own_words(given) & _included_in_a_term(usage):
        peers = [result for result in usage.answers if comparable(result, entry) and result in usage.pool.operands]
    if peers and not is_discussed(usage, given) and _bears_on_a_peer(usage, given, entry, peers):
        return Leftover(given, Role.CASE, usage.line_of(peers[0]))
    if _is_the_one_called_for(usage, given, peers) or _is_a_reading_left_out(usage, given, peers):
        return Leftover(given, Role.CASE, usage.line_of(peers[0]))
    if _is_a_milder_level(usage, given, entry, peers):
        return None
    is_called_for = _is_called_for(usage, given, entry, peers)
    if is_capacity(usage, entry) and is_called_for:
        return by_estimate(usage, given, entry)
    if _is_a_requirement(given):
        return Leftover(given, Role.CASE, usage.last_line)
    if not peers and is_a_missing_addend(usage, given, entry):
        return Leftover(given, Role.CASE, usage.last_line)
    if not peers:
        is_load = entry.measure.dim == _MASS and any(e.measure.dim == _FORCE for e in usage.relied_on if e.is_fact)
        return Leftover(given, Role.CASE, usage.last_line) if is_load else None
    if (
        given.mention.counted
        and all(entry.value_in(peer) > _ANOTHER_SCALE * abs(peer.value()) for peer in peers)
        and not is_called_for
    ):
        return None  # The "33 kV feeder", beside a winding's 240 V.
    choosing = (rule for kind in ("takes_larger", "takes_smaller") for rule in usage.pool.evidence_with(kind))
    listing = [rule for rule in choosing if is_rule_in_words(rule) and usage.own_words(given) & rule.terms()]
    if any(rule.has(_lets_govern(peers[0], entry)) for rule in listing):
        return None  # "Use the highest of the three", and a higher one was used.
    if _is_said_to_give_way(usage, given, entry, peers):
        return None
    named_instead = (usage.pool.provision_of[peer] for peer in peers if peer.sentence is given.sentence)
    if any(_is_named_beside(usage, peer, given) for peer in named_instead):
        return None
    is_an_addition = is_amount(entry) and phrase_pattern("adds").search(given.sentence.plain, *given.mention.lead)
    if _is_left_out_of_guess(usage, given, peers) or (is_an_addition and not is_discussed(usage, given)):
        return Leftover(given, Role.CASE, usage.last_line)
    effect = effect_as_further_term(usage, entry, peers)
    if effect.changes_answer is False and given.mention.counted and not is_amount(entry):
        return None  # The 10 mm of "10 mm links" only names them.
    if is_called_for or (effect.changes_answer is not False and is_amount(entry) and not is_discussed(usage, given)):
        return Leftover(given, Role.CASE, usage.line_of(peers[0]), *effect)
    return None


def _bears_on_a_peer(usage: Usage, given: Provision, entry: Entry, peers: list[Entry]) -> bool:
    """It is an allowance, or a rule takes it off, or it is a second reading on which the check would fail."""
    if terms_of(" ".join(phrases("allowances"))) & given.name:
        return True
    for rule in usage.pool.evidence_with("subtraction"):
        deducted = (
            word.term for cue in rule.found("subtraction") for word in rule.words_in((cue.span[1], len(rule.plain)))[:1]
        )
        if not usage.own_words(given).isdisjoint(deducted):
            return True
    twins = (peer for peer in peers if peer.sentence is given.sentence and peer in sides(usage.trials))
    return any(
        telling(peer.name & given.name) and could_overturn(usage, {peer: entry.value_in(peer)}) for peer in twins
    )


def _is_said_to_give_way(usage: Usage, given: Provision, entry: Entry, peers: list[Entry]) -> bool:
    """ "The test pressure governs", and it is above the working pressure that is given beside it."""
    greater = (each for each in peers if each.sentence is given.sentence and each.value_in(entry) > entry.value())
    naming = (seen.sentence for peer in greater for seen in usage.pool.appearances if seen.entry is peer)
    return not given.sentence.has("summing") and any(sentence.has("worst") for sentence in naming)


def _is_the_one_called_for(usage: Usage, idle: Provision, peers: list[Entry]) -> bool:
    """Of "400,000 gal when full and 260,000 gal at its lowest level", a rule names the idle one."""
    for used in (usage.pool.provision_of[peer] for peer in peers if peer.sentence is idle.sentence):
        ours, theirs = (
            idle.sentence.terms((each.mention.span[1], territory(each, [used, idle])[1])) for each in (used, idle)
        )
        wanted, other = theirs - ours, ours - theirs
        if (
            len(wanted) > 1
            and other
            and any(wanted <= r.terms() and other.isdisjoint(r.terms()) for r in usage.pool.evidence)
        ):
            return not is_discussed(usage, idle)
    return False


def _is_a_reading_left_out(usage: Usage, idle: Provision, peers: list[Entry]) -> bool:
    """A rule takes the greater of two results from a series of readings, and one reading went into nothing."""
    series = [
        peer
        for peer in peers
        if peer.sentence is idle.sentence and idle.entry and peer.number.unit == idle.entry.number.unit
    ]
    rules = (rule for kind in ("takes_larger", "takes_smaller") for rule in usage.pool.evidence_with(kind))
    is_weighed = any(has_any(each, "takes_larger", "takes_smaller", "worst") for each in usage.sentences)
    return len(series) > 1 and usage.pool.shows_working and not is_weighed and any(not rule.mentions for rule in rules)


def _is_a_milder_level(usage: Usage, given: Provision, entry: Entry, peers: list[Entry]) -> bool:
    """A posted speed beside the design speed, or 12 V beside 13.2 V: they do not add, and the harder was taken."""
    beside = [peer for peer in peers if peer.sentence is given.sentence and peer.number.unit == entry.number.unit]
    if entry.measure.dim not in _LEVELS or len(beside) != 1 or given.sentence.has("summing"):
        return False
    swap = {beside[0]: entry.value()}
    is_safe = all(slack(trial, swap) >= slack(trial) for trial in usage.trials)
    is_named = any(
        telling(given.name - beside[0].name) & rule.terms() - _quantity_words(given) for rule in usage.pool.evidence
    )
    return entry.value() < beside[0].value() and is_safe and not is_named


def _quantity_words(given: Provision) -> Terms:
    return frozenset(filter(names_a_quantity, given.name))


def _is_named_beside(usage: Usage, used: Provision, idle: Provision) -> bool:
    """Of "900 gpm on average and 1,500 gpm at peak", a rule asks for the peak, and nothing asks for a sum."""
    ours, theirs = (idle.sentence.terms(territory(each, [used, idle])) for each in (used, idle))
    own, other = (words & names("states") for words in (ours - theirs, theirs - ours))
    wanted = frozenset[str]().union(*(rule.terms() for rule in usage.pool.evidence))
    demanded = (
        rule.terms((cue.span[1], len(rule.plain))) for rule in usage.pool.evidence for cue in rule.found("modal")
    )
    is_one_quantity = bool(used.name & idle.name) and bool(theirs - ours) and wanted.isdisjoint(telling(theirs - ours))
    is_demanded = is_one_quantity and any(used.mention.name & words - idle.name for words in demanded)
    is_preferred = bool(own & wanted or other & names("nominal")) and not other & wanted
    return (is_demanded or is_preferred) and not idle.sentence.has("summing")


def _included_in_a_term(usage: Usage) -> Terms:
    """The words of the evidence that say what a total is made of: "R includes the leads and the terminals"."""
    summing = (*usage.pool.evidence_with("summing"), *usage.pool.evidence_with("addition"))
    return frozenset().union(*(sentence.terms() for sentence in summing))


def _is_a_requirement(given: Provision) -> bool:
    """The question's own "must finish within 12 ms"."""
    return bool(given.mention.bound) and given.sentence.has("modal", given.mention.clause)


def _is_a_count(entry: Entry) -> bool:
    return not entry.number.unit and bool(entry.mention and entry.mention.counted)


def _counts_what_a_rule_names(usage: Usage, entry: Entry) -> bool:
    """The "writes" of "900 writes per second" have a rule of their own, and the conclusion has no word of them."""
    noun, per, _ = entry.number.unit.text.partition(" per ") if entry.number.unit else ("", "", "")
    is_named = any(
        term(noun) in rule.terms() and not has_any(rule, "negation", "exclusion") for rule in usage.pool.evidence
    )
    return bool(per) and is_named and not any(term(noun) in terms_of(each.plain) for each in usage.sentences)


def effect_as_further_term(usage: Usage, entry: Entry, peers: list[Entry]) -> Effect:
    """We cannot tell how it enters, so the answer has to stand both where it adds to a like value and replaces it."""
    results = [result for result in usage.answers if comparable(result, entry) and is_amount(entry)]
    values = ((peer, entry.value_in(peer)) for peer in peers + results)
    tries = ({peer: each} for peer, value in values for each in (peer.value() + value, max(peer.value(), value)))
    effect = worst(effect_of(usage, overrides) for overrides in tries)
    return effect if effect.changes_answer is False else UNKNOWN


def _is_called_for(usage: Usage, given: Provision, entry: Entry, peers: list[Entry]) -> bool:
    """A rule in words names it, and does not let the like value that was used govern."""
    return any(not rule.has(_lets_govern(peers[0] if peers else entry, entry)) for rule in usage.rules_naming(given))


def _lets_govern(peer: Entry, entry: Entry) -> str:
    """The cue of a rule under which the peer governs."""
    return "takes_larger" if entry.value() < peer.value_in(entry) else "takes_smaller"


def _is_left_out_of_guess(usage: Usage, given: Provision, peers: list[Entry]) -> bool:
    """A relation that we had to guess proves little while it leaves out givens like those that it took."""
    guessed = {source for result in usage.pool.guessed for source in result.lineage()}
    is_in_a_rule = any(given.mention.counted & rule.terms() for rule in usage.pool.evidence if is_rule_in_words(rule))
    if is_in_a_rule and not usage.pool.shows_working and any(used.sentence is given.sentence for used in peers):
        return True  # With no working shown, our reading of the rule is a guess too.
    return any(used in guessed and telling(used.name & given.name) for used in peers)
