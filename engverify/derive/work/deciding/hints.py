"""What the words and symbols around a quantity suggest of its role, each weighed as in `roles.py`."""

from __future__ import annotations

import re
from itertools import pairwise

from engverify.derive.work.deciding.asking import requests
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.vocabulary import names, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.model.statements import Mention, Terms
from engverify.notation.dimensions import PRESSURE, dimension
from engverify.reading.statements.cues import stems, term, terms_of
from engverify.reading.words import word_lists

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


def by_words(entry: Entry, pool: Pool) -> float:
    if _is_what_it_can_give(entry, pool):
        return DECLARED
    if (entry.origin is Origin.QUESTION and _is_called_enough(entry, pool)) or _is_worked_out_as_enough(entry):
        return NAMED
    if entry.is_fact and (_is_named_as_the_need(entry, pool) or _is_the_duty_judged(entry, pool)):
        return -WANTED
    if _is_what_is_borne(entry) or _is_said_to_be("called_for", entry, pool):
        return -WANTED
    if _is_said_to_be("on_offer", entry, pool):
        return NAMED
    score = (_by_name(entry, pool) or _by_context(entry, pool)) + _by_own_bound(entry)
    return score or _by_extreme(entry, pool)


def by_range(entry: Entry, pool: Pool) -> float:
    """For a result that is stated as one end of a range: "from 0.25 × 15 = 3.75 VA up to 15 VA"."""
    is_worded_as_one = entry.origin is Origin.RESULT and entry.sentence and " to " in entry.sentence.plain
    ranges = stated_ranges(pool) if is_worded_as_one else []
    return next((-DECLARED if entry is low else DECLARED for low, high in ranges if entry in (low, high)), 0.0)


def stated_ranges(pool: Pool) -> list[tuple[Entry, Entry]]:
    pairs = (pair for pair in pairwise(pool.appearances) if pair[0].sentence is pair[1].sentence)
    return [(low.entry, high.entry) for low, high in pairs if _are_ends_of_a_range(low, high)]


def _are_ends_of_a_range(low: Appearance, high: Appearance) -> bool:
    text, (start, end) = low.sentence.plain, low.mention.span
    is_framed = low.mention is high.mention or pattern("permitted_range").search(
        f"{text[:start]}#{text[end : high.mention.span[0]]}"
    )
    return bool(is_framed) and low.entry.value_in(high.entry) < high.entry.value()


def _is_named_as_the_need(entry: Entry, pool: Pool) -> bool:
    """The question asks whether something is "enough for the design overflow"."""
    objects = (terms_of(found[1]) for request in requests(pool) if (found := pattern("enough_for").search(request)))
    return any(words and words <= entry.name for words in objects)


def _is_the_duty_judged(entry: Entry, pool: Pool) -> bool:
    """The conclusion says that something "cannot carry the 0.70 m³/s"."""
    uses = (seen for seen in pool.appearances if seen.entry is entry and entry.origin is Origin.QUESTION)
    leads = (seen.sentence.plain[slice(*seen.mention.lead)] for seen in uses if seen.sentence.verdicts)
    return any(phrases("duties").search(lead) and lead.endswith(" the ") for lead in leads)


def _is_what_is_borne(entry: Entry) -> bool:
    """The 4 kN of "the screws resist an uplift of 4 kN", where "resist" names no resistance."""
    if entry.origin is not Origin.QUESTION or entry.sentence is None or entry.mention is None:
        return False
    is_borne = pattern("is_borne").search(entry.sentence.plain, *entry.mention.lead)
    return bool(is_borne) and _has(entry.name, "demand") and not _is_said_to_be_able(entry)


def _is_said_to_be(kind: str, entry: Entry, pool: Pool) -> bool:
    """By the words round it, with # for itself: "calls for a rating of #", "# is available"."""
    uses = [(seen.sentence, seen.mention) for seen in pool.appearances if seen.entry is entry]
    uses += [(entry.sentence, entry.mention)] if entry.sentence and entry.mention else []
    spans = ((each.plain, mention.clause[0], *mention.span, mention.clause[1]) for each, mention in uses)
    return any(pattern(kind).search(f"{text[lead:start]}#{text[end:stop]}") for text, lead, start, end, stop in spans)


def _is_said_to_be_able(entry: Entry) -> bool:
    sentence, mention = entry.sentence, entry.mention
    return bool(sentence and mention and phrases("ability").search(sentence.plain[slice(*mention.clause)]))


def _is_called_enough(entry: Entry, pool: Pool) -> bool:
    """The conclusion has it as the subject of "is enough" or "is not sufficient"."""
    uses = (seen for seen in pool.appearances if seen.entry is entry)
    alone = (seen for seen in uses if sum(m.clause == seen.mention.clause for m in seen.sentence.mentions) == 1)
    return any(pattern("is_enough").match(seen.sentence.plain, seen.mention.span[1]) for seen in alone)


def _is_worked_out_as_enough(entry: Entry) -> bool:
    """ "The pit holds 15.8 m³, which is enough", and "251 addresses, which is too few"."""
    sentence, mention = entry.sentence, entry.mention
    if entry.origin is not Origin.RESULT or not (sentence and mention) or _is_called_required(entry.name):
        return False
    return mention is sentence.mentions[-1] and bool(pattern("which_is_enough").search(sentence.plain, mention.span[1]))


def _is_what_it_can_give(entry: Entry, pool: Pool) -> bool:
    """The answer to "What range can it deliver?": the last result, but for a margin."""
    if entry.origin is not Origin.RESULT or not any(pattern("what_it_can_give").search(s.plain) for s in pool.asking):
        return False
    worked = [result for result in pool.results if last_operator(result) != "-"]
    return worked[-1:] == [entry] and any(entry.measure.dim) and not _is_called_required(entry.name)


def is_asked_to_suffice(entry: Entry, pool: Pool) -> bool:
    """The 40 mm of "Is a 40 mm shaft enough?"."""
    sentence, mention = entry.sentence, entry.mention
    if sentence is None or mention is None or entry.origin is not Origin.QUESTION:
        return False
    if entry.name & names("spacings") and not sentence.terms() & names("praise"):
        return False  # A spacing that is asked to be "acceptable" is a demand.
    if sentence in pool.asking:
        is_subject = bool(pattern("before_subject").search(sentence.plain[: mention.span[0]]))
        serves = is_subject and phrases("duties").search(sentence.plain, mention.span[1])
        return bool(serves or sentence.terms() & stems("roles", "adequacy"))
    if any(_is_subject_of(request, entry, pool) for request in requests(pool)):
        return True
    # "It has a 4.5 mm gap. Is that enough?"
    following = pool.question[pool.question.index(sentence) + 1 :] if sentence in pool.question else ()
    return mention is sentence.mentions[-1] and any(pattern("is_that_enough").match(s.plain) for s in following[:1])


def _is_subject_of(request: str, entry: Entry, pool: Pool) -> bool:
    """ "Is the surveyed distance enough?" names this given better than any other."""
    subject = pattern("is_it_enough").search(request)
    words = terms_of(subject[1]) if subject else frozenset()
    rivals = (other for other in pool.entries if other.origin is Origin.QUESTION and other is not entry)
    return len(words & entry.name) > max((len(words & other.name) for other in rivals), default=0)


def by_symbol(entry: Entry) -> float:
    patterns = word_lists("cues")["roles"]
    is_capacity, is_demand = (
        re.search(patterns[side], entry.symbol) for side in ("capacity_symbols", "demand_symbols")
    )
    is_allowable_stress = entry.measure.dim == PRESSURE and re.search(patterns["allowable_stresses"], entry.symbol)
    return BY_SYMBOL * (bool(is_capacity or is_allowable_stress) - bool(is_demand))


def _full_name(entry: Entry, pool: Pool) -> Terms:
    definition = (
        None if len(entry.symbol) > 3 and term(entry.symbol) in entry.name else pool.definitions.get(entry.symbol)
    )
    return entry.name | definition.terms if definition else entry.name


def _has(name: Terms, kind: str) -> bool:
    return bool(name & stems("roles", kind))


def _by_name(entry: Entry, pool: Pool) -> float:
    name = _full_name(entry, pool)
    if standard := _as_standard(entry, name, pool):
        return standard
    if name & names("efforts") and not _is_called_required(name):
        return DECLARED
    score = HINTED * (bool(name & names("merits")) and not entry.is_fact)
    is_permitted = entry.is_fact and bool(name & names("allowed"))  # An allowable stress is no demand.
    score += NAMED * _is_called_capacity(entry, name) - HINTED * (_has(name, "demand") and not is_permitted)
    score -= WANTED * _is_called_required(name)
    if entry.is_fact and score == -HINTED and _is_called_capacity(entry, entry.called):
        return NAMED  # A tabulated "working pressure" that the conclusion calls the rating.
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
    periods = names("time_allowed") if entry.measure.dim == dimension(second=1) else frozenset()
    words = name & (stems("roles", "capacity") | names("offers") | periods)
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
    """The 620 kN of "Can it carry 620 kN?": what a thing is asked to do, whatever the verb."""
    if entry.sentence is None or entry.sentence not in pool.asking or entry.mention is None or entry.mention.bound:
        return False
    sentence, mention = entry.sentence, entry.mention
    if phrases("duties").search(sentence.plain[slice(*mention.lead)]):
        return True
    feat = pattern("before_feat").search(sentence.plain[: mention.span[0]])
    has_a_verb = feat is not None and len(sentence.words_in(feat.span())) > ("it" not in feat[0].split())
    return (
        feat is not None
        and has_a_verb
        and not phrases("circumstances").search(feat[0])
        and not phrases("troubles").search(feat[0])
    )


def is_what_it_suffices_for(entry: Entry, pool: Pool) -> bool:
    """The 450 of "the capacity is enough for 450 people", whatever other words stand before it."""
    uses = [(seen.sentence, seen.mention) for seen in pool.appearances if seen.entry is entry]
    if entry.origin is Origin.QUESTION and entry.sentence and entry.mention and not entry.mention.bound:
        uses.append((entry.sentence, entry.mention))
    else:
        # Alone, "it is fine for 960 kg" states a capacity.
        uses = [(sentence, mention) for sentence, mention in uses if _follows_its_like(entry, mention, pool)]
    return any(phrases("suffices_for").search(sentence.plain[slice(*mention.lead)]) for sentence, mention in uses)


def _follows_its_like(entry: Entry, mention: Mention, pool: Pool) -> bool:
    return any(
        before.mention.clause == mention.clause and alike(before.entry.number, entry.number, pool.units)
        for before, seen in pairwise(pool.appearances)
        if seen.mention is mention and before.sentence is seen.sentence
    )


def _lean_of_clause(entry: Entry) -> int:
    if entry.sentence is None or entry.mention is None:
        return 0
    clause = entry.mention.clause
    is_able = _is_said_to_be_able(entry)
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
