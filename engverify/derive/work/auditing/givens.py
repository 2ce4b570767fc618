"""Quantities of the question that the answer should have taken into account."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from engverify.derive.work.auditing.effects import UNKNOWN, Effect, could_overturn, effect_of, worst
from engverify.derive.work.auditing.excuses import defines_a_unit
from engverify.derive.work.auditing.factors import (
    is_idle_property,
    is_multiplier,
    is_only_for_unused_formulas,
    worst_effect,
)
from engverify.derive.work.auditing.limits import by_estimate, is_capacity
from engverify.derive.work.auditing.misuses import compared_givens
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import has_any, is_included, names, phrase_pattern, phrases, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import role
from engverify.derive.work.deciding.trials import sides, slack
from engverify.derive.work.facts.branches import territory
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.facts.steps import is_step
from engverify.derive.work.records import Leftover, Role
from engverify.model.statements import Sentence, Terms
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import METRE, PRESSURE, combine, dimension
from engverify.reading.statements.cues import term, terms_of
from engverify.reading.statements.definitions import names_a_quantity
from engverify.reading.statements.mentions import is_rate

_ANOTHER_SCALE = 50
_MOST_IDLE = 8
_NEAR = 0.2
_ARTICLE_BEFORE = re.compile(r"\b(?:[Aa]n?|[Tt]he|[Oo]ur|[Ii]ts|one|two|three|four) (?:[a-z]+ed )?$")
_LEVELS = (dimension(meter=1, second=-1), dimension(kilogram=1, meter=2, second=-3, ampere=-1))
"""Speeds and voltages."""
_MASS = dimension(kilogram=1)
_FORCE = dimension(kilogram=1, meter=1, second=-2)


def ignored_givens(usage: Usage) -> Iterator[Leftover]:
    for given in [*usage.idle_givens, *_idle_factors(usage), *_idle_requirements(usage)]:
        if (
            given.entry
            and not _is_set_aside(usage, given, given.entry)
            and (found := _ignored(usage, given, given.entry))
        ):
            yield found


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


def _idle_factors(usage: Usage) -> list[Provision]:
    bare = (p for p in usage.pool.provisions if p.entry and not (p.item or p.entry.number.unit or p.is_constant))
    return [p for p in bare if not p.mention.options and not usage.is_noticed(p) and p.entry not in usage.keyed]


def _idle_requirements(usage: Usage) -> list[Provision]:
    """A table's key may have been tested on one, and that is no check of it."""
    givens = (p for p in usage.pool.provisions if not p.item and _is_a_requirement(p))
    return [given for given in givens if not usage.is_noticed(given)]


def _is_set_aside(usage: Usage, given: Provision, entry: Entry) -> bool:
    """The question waives it, or it only picks out the thing that the evidence describes: a "460 V" motor."""
    if given.sentence.has("exclusion", given.mention.clause) or is_included(given.sentence, given.mention):
        return True
    is_denied = given.sentence.has("negation", given.mention.lead) and not given.mention.bound
    is_a_frequency = given.mention.in_words and _is_a_rate(entry)  # "Once in ten years" only says which rule applies.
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
        return _ignored_factor(usage, given, entry)
    if _counts_what_a_rule_names(usage, entry):
        return Leftover(given, Role.CASE, usage.last_line)
    used = (e for e in usage.pool.entries if e in usage.relied_on and e.origin is Origin.QUESTION)
    peers = [peer for peer in used if comparable(peer, entry) and not _is_a_count(peer)]
    if not peers and is_amount(entry) and usage.own_words(given) & _included_in_a_term(usage):
        peers = [result for result in usage.answers if comparable(result, entry) and result in usage.pool.operands]
    if peers and not _is_discussed(usage, given) and _bears_on_a_peer(usage, given, entry, peers):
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
    if not peers and (
        _is_to_be_added(usage, given)
        or (
            is_amount(entry) and any(rule.has("modal") and rule.has("adjustment") for rule in usage.rules_naming(given))
        )
        or _makes_an_amount(usage, entry)
        or _completes_a_term(usage, entry)
        or _has_an_idle_rate(usage, entry)
        or _is_left_off_a_demand(usage, given, entry)
        or _could_add_to_a_result(usage, given, entry)
    ):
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
    named_instead = (usage.pool.provision_of[peer] for peer in peers if peer.sentence is given.sentence)
    if any(_is_named_beside(usage, peer, given) for peer in named_instead):
        return None
    is_an_addition = is_amount(entry) and phrase_pattern("adds").search(given.sentence.plain, *given.mention.lead)
    if _is_left_out_of_guess(usage, given, peers) or (is_an_addition and not _is_discussed(usage, given)):
        return Leftover(given, Role.CASE, usage.last_line)
    effect = effect_as_further_term(usage, entry, peers)
    if effect.changes_answer is False and given.mention.counted and not is_amount(entry):
        return None  # The 10 mm of "10 mm links" only names them.
    if is_called_for or (effect.changes_answer is not False and is_amount(entry) and not _is_discussed(usage, given)):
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
            return not _is_discussed(usage, idle)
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


def _could_add_to_a_result(usage: Usage, given: Provision, entry: Entry) -> bool:
    """A tare beside a payload that was worked out. A size such as that of "a 20 hp motor" only names its thing."""
    if _is_discussed(usage, given) or not (is_amount(entry) or entry.measure.dim == PRESSURE):
        return False
    like = [each for each in usage.relied_on if comparable(each, entry)]
    if not like:
        return any(rule.has("modal") for rule in usage.rules_naming(given))
    is_a_size = given.mention.counted and _ARTICLE_BEFORE.search(given.sentence.plain, 0, given.mention.span[0])
    is_a_demand = not (given.bound or is_a_size) and role(entry, usage.pool) <= 0
    totals = [each for each in like if each in usage.answers]
    signs = (1, -1) if given.sentence.has("continuing") else (1,)
    sums = ({each: each.value() + sign * entry.value_in(each)} for each in totals for sign in signs)
    is_another_source = len(signs) == 1 and any(e.origin is Origin.EVIDENCE and e in usage.pool.operands for e in like)
    return is_a_demand and not is_another_source and any(_raises_the_answer(usage, each) for each in sums)


def _raises_the_answer(usage: Usage, swap: Overrides) -> bool:
    last = usage.answers[-1]
    return could_overturn(usage, swap) or (bool(usage.pool.asked("asks_value")) and last.value(swap) > last.value())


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


def _is_to_be_added(usage: Usage, given: Provision) -> bool:
    """A rule names it and says that it "shall be counted as well"."""
    return any(phrase_pattern("counted_too").search(rule.plain) for rule in usage.rules_naming(given))


def _makes_an_amount(usage: Usage, rate: Entry) -> bool:
    """5.6 kg/m and 900 m are both idle, and their product is of the kind that the working adds up."""
    if not _is_a_rate(rate):
        return False
    others = [given.entry for given in usage.idle_givens if given.entry and given.entry is not rate]
    products = {combine(rate.measure.dim, other.measure.dim, 1) for other in others}
    addends = (term.lone.entry for result in usage.answers for term in terms_in(result) if term.lone)
    return any(is_amount(addend) and addend.measure.dim in products for addend in addends)


def _completes_a_term(usage: Usage, given: Entry) -> bool:
    """A mass flow, a lift and g all stay out of the working, and their product is a power, as the answer is."""
    worked = (answer for answer in usage.answers if len(answer.inputs) > 1)  # To convert a value is not to use it.
    operands = {source for each in (*worked, *sides(usage.trials)) for source in each.lineage()} | usage.keyed
    asked = (each for each in usage.pool.entries if each.origin is Origin.QUESTION and any(each.measure.dim))
    unused = [each.measure.dim for each in asked if each is not given and each not in operands][:_MOST_IDLE]
    products = {combine(combine(given.measure.dim, one, 1), other, 1) for one, other in combinations(unused, 2)}
    return any(is_amount(answer) and answer.measure.dim in products for answer in usage.answers if answer.inputs)


def _has_an_idle_rate(usage: Usage, given: Entry) -> bool:
    """The floor area is idle, so is the flow per area of the row that applies, and the answer is a flow."""
    idle = (p.entry for p in usage.pool.provisions if p.item and p.entry and not p.bound and not usage.is_used(p))
    rates = (entry for entry in idle if _is_a_rate(entry) and usage.pool.standing(entry) is Standing.APPLIES)
    products = {combine(rate.measure.dim, given.measure.dim, 1) for rate in rates}
    return any(is_amount(answer) and answer.measure.dim in products for answer in usage.answers)


def _is_a_count(entry: Entry) -> bool:
    return not entry.number.unit and bool(entry.mention and entry.mention.counted)


def _is_a_rate(entry: Entry) -> bool:
    return entry.number.unit is not None and any(power < 0 for _, power in entry.number.unit.factors)


def _is_left_off_a_demand(usage: Usage, given: Provision, entry: Entry) -> bool:
    """The surge "acts in addition to the working pressure", and the check fails with the idle pressure added."""
    if not any(_puts_on_top(sentence, given) for sentence in usage.pool.evidence):
        return False
    demands = (trial.demand for trial in usage.trials if trial.demand.recipe and comparable(trial.demand, entry))
    return any(could_overturn(usage, {demand: demand.value() + entry.value_in(demand)}) for demand in demands)


def _puts_on_top(sentence: Sentence, given: Provision) -> bool:
    bases = (sentence.terms((cue.span[1], sentence.clause_at(cue.span[0])[1])) for cue in sentence.found(">"))
    is_its_base = any(len(base & given.name) > 1 for base in bases)  # "It rises by X above the steady pressure."
    adds = phrase_pattern("as_well").search(sentence.plain)
    is_an_addend = adds and len(sentence.terms(sentence.clause_at(adds.start())) & given.name) > 1
    return is_its_base or bool(is_an_addend or (adds and not sentence.mentions))


def _ignored_factor(usage: Usage, given: Provision, entry: Entry) -> Leftover | None:
    if _is_pair_counted_once(usage, given, entry) or _is_one_taken_for_all(usage, given, entry):
        return Leftover(given, Role.FACTOR, usage.last_line)
    if _is_wanted_for_apparent_power(usage, given, entry):
        return Leftover(given, Role.FACTOR, usage.last_line, "a real power is set against an apparent one")
    if not is_multiplier(given, entry) or _is_discussed(usage, given) or _answers_a_condition(usage, given):
        return None
    is_unheard_of = given.is_key and not any(given.name <= rule.terms() for rule in usage.pool.evidence)
    is_harmless = is_unheard_of or is_idle_property(usage, given) or worst_effect(usage, entry).changes_answer is False
    if is_harmless and not usage.rules_naming(given):
        return None
    return Leftover(given, Role.FACTOR, usage.last_line)


def _is_wanted_for_apparent_power(usage: Usage, given: Provision, entry: Entry) -> bool:
    if not (terms_of("power factor") <= given.name and entry.number.value < 1):
        return False
    units = ([side.number.unit.text for side in trial.sides if side.number.unit] for trial in usage.trials)
    return any(any(u.endswith("VA") for u in pair) and any(u.endswith("W") for u in pair) for pair in units)


def _answers_a_condition(usage: Usage, given: Provision) -> bool:
    """ "The steel provided is 2.2 times that required", for "where at least twice the required steel is provided"."""
    ratios = (
        p for p in usage.pool.provisions if p.item and p.is_key and p.bound and p.entry and not p.entry.number.unit
    )
    return any(len(telling(given.name) & ratio.sentence.terms(ratio.mention.clause)) > 1 for ratio in ratios)


def _is_pair_counted_once(usage: Usage, given: Provision, entry: Entry) -> bool:
    """A "two-core" cable, a rule that the drop "shall include both cores", and working with no 2 in it."""
    if entry.number.value != 2 or not usage.pool.shows_working or usage.is_entered(2):
        return False
    counted = telling(given.mention.counted)
    return any(rule.has("both") and counted & rule.terms() for rule in usage.pool.evidence_with("modal"))


def _is_one_taken_for_all(usage: Usage, count: Provision, entry: Entry) -> bool:
    """Four mounts "each of stiffness 45 kN/m", a formula in "the total stiffness", and working with no 4 in it."""
    if not count.mention.counted or entry.number.value < 2 or not usage.pool.shows_working:
        return False
    beside = (p for p in usage.in_sentence_of(count) if usage.is_used(p) and p.mention.span > count.mention.span)
    each = [p.entry.name | p.name for p in beside if p.entry and _is_said_of_each(p)]
    neighbours = (pair for sentence in usage.pool.evidence for pair in pairwise(sentence.words))
    totals = {after.term for word, after in neighbours if word.term == term("total")}
    return any(name & totals for name in each) and not usage.is_entered(entry.number.value)


def _is_said_of_each(given: Provision) -> bool:
    sentence, mention = given.sentence, given.mention
    return sentence.has("each", mention.lead) or sentence.plain.startswith(" each", mention.span[1])


def _counts_what_a_rule_names(usage: Usage, entry: Entry) -> bool:
    """The "writes" of "900 writes per second" have a rule of their own, and the conclusion has no word of them."""
    noun, per, _ = entry.number.unit.text.partition(" per ") if entry.number.unit else ("", "", "")
    is_named = any(
        term(noun) in rule.terms() and not has_any(rule, "negation", "exclusion") for rule in usage.pool.evidence
    )
    return bool(per) and is_named and not any(term(noun) in terms_of(each.plain) for each in usage.sentences)


def is_amount(entry: Entry) -> bool:
    """Loads, flows and powers add up. A case has many lengths and temperatures that only describe it."""
    return any(entry.measure.dim) and entry.measure.dim != METRE and not entry.measure.datum


def _is_discussed(usage: Usage, given: Provision) -> bool:
    words = usage.own_words(given)
    return any(words & s.terms() and has_any(s, "dismissal", "exclusion", "negation", "worst") for s in usage.sentences)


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
