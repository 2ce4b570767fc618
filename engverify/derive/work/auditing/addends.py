"""An idle quantity of the question that belongs in a sum, though nothing of its kind was entered."""

from __future__ import annotations

import re
from itertools import combinations

from engverify.derive.work.auditing.effects import could_overturn
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, phrase_pattern
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import role
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.standing import Standing
from engverify.model.statements import Sentence
from engverify.notation.dimensions import METRE, PRESSURE, combine

_MOST_IDLE = 8
_ARTICLE_BEFORE = re.compile(r"\b(?:[Aa]n?|[Tt]he|[Oo]ur|[Ii]ts|one|two|three|four) (?:[a-z]+ed )?$")


def is_a_missing_addend(usage: Usage, given: Provision, entry: Entry) -> bool:
    is_an_adjustment = any(rule.has("modal") and rule.has("adjustment") for rule in usage.rules_naming(given))
    return (
        _is_to_be_added(usage, given)
        or (is_amount(entry) and is_an_adjustment)
        or _makes_an_amount(usage, entry)
        or _completes_a_term(usage, entry)
        or _has_an_idle_rate(usage, entry)
        or _is_left_off_a_demand(usage, given, entry)
        or _could_add_to_a_result(usage, given, entry)
    )


def is_amount(entry: Entry) -> bool:
    """Loads, flows and powers add up. A case has many lengths and temperatures that only describe it."""
    return any(entry.measure.dim) and entry.measure.dim != METRE and not entry.measure.datum


def is_discussed(usage: Usage, given: Provision) -> bool:
    words = usage.own_words(given)
    return any(words & s.terms() and has_any(s, "dismissal", "exclusion", "negation", "worst") for s in usage.sentences)


def is_a_rate(entry: Entry) -> bool:
    return entry.number.unit is not None and any(power < 0 for _, power in entry.number.unit.factors)


def _is_to_be_added(usage: Usage, given: Provision) -> bool:
    """A rule names it and says that it "shall be counted as well"."""
    return any(phrase_pattern("counted_too").search(rule.plain) for rule in usage.rules_naming(given))


def _makes_an_amount(usage: Usage, rate: Entry) -> bool:
    """5.6 kg/m and 900 m are both idle, and their product is of the kind that the working adds up."""
    if not is_a_rate(rate):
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
    rates = (entry for entry in idle if is_a_rate(entry) and usage.pool.standing(entry) is Standing.APPLIES)
    products = {combine(rate.measure.dim, given.measure.dim, 1) for rate in rates}
    return any(is_amount(answer) and answer.measure.dim in products for answer in usage.answers)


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


def _could_add_to_a_result(usage: Usage, given: Provision, entry: Entry) -> bool:
    """A tare beside a payload that was worked out. A size such as that of "a 20 hp motor" only names its thing."""
    if is_discussed(usage, given) or not (is_amount(entry) or entry.measure.dim == PRESSURE):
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
