"""Two sources that give different values for one thing."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import names, phrase_pattern, telling
from engverify.derive.work.deciding.roles import limit_direction, role
from engverify.derive.work.facts.entries import Entry, alike
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.standing import Applicability, Standing
from engverify.derive.work.records import Leftover, Misuse, Role
from engverify.model.statements import Terms
from engverify.notation.dimensions import GAIN

WIDEST_DISAGREEMENT = 5
"""Values further apart than this factor are of different things."""
ROUNDED_CONVERSION = 0.004

# What makes two values alike: each word shared by their names counts 1.
SAME_SYMBOL = 9.0
WORD_IN_BOTH_SENTENCES = 0.4
UNSHARED_WORD = -2.0
"""For a word that names a value beside the other one instead: "crushing", where the other is for shear."""
LEAST_WORDS_SHARED = 0.2
"""Of their two sentences, where their names have no word in common."""
SAME_RATE = 1.5
BOTH_LIMITS = 1.2
SAME_DIMENSION = 0.5
ONLY_ONE_LIMITS = -1.5

# How alike they must be.
RIVAL_IF_UNCITED = 1.0
RIVAL_IF_CITED = 1.9
SAME_THING = 1.5


def unmentioned_rival(usage: Usage, provision: Provision, entry: Entry) -> Leftover | None:
    beside = (each.entry for each in usage.in_sentence_of(provision) if each.entry and not each.is_key)
    has_a_fellow = entry.number.unit and any(
        e in usage.mentioned and e.number.unit == entry.number.unit for e in beside
    )
    if (
        entry in usage.mentioned
        or usage.is_spoken_for(provision)
        or has_a_fellow
        or not (rival := rival_of(usage, provision))
    ):
        return None
    effect = effect_of(usage, {rival: entry.value_in(rival)})
    return Leftover(provision, Role.RIVAL, usage.line_of(rival), *effect, rival)


def for_another_case(usage: Usage) -> Iterator[Misuse]:
    """One clause is for welded rail and another for jointed track, the case is jointed, and the first was used."""
    for meant in (each for each in usage.pool.provisions if each.item and each.marks and not usage.is_noticed(each)):
        is_met = usage.standing(meant) is Standing.APPLIES and not meant.row
        rival = rival_of(usage, meant) if is_met else None
        used = usage.pool.provision_of.get(rival) if rival else None
        if not (rival and meant.entry and used and used.marks) or usage.standing(used) > Standing.DORMANT:
            continue
        if usage.is_adopted(used):
            why = f"the situation here takes {meant.shown}"
            effect = effect_of(usage, {rival: meant.entry.value_in(rival)})
            applicability = Applicability(Standing.PASSED_OVER, why, (meant.at,), meant)
            yield Misuse(used, applicability, usage.line_of(rival), *effect)


def rival_of(usage: Usage, provision: Provision) -> Entry | None:
    """A value for the same thing, from another source, that the conclusion used."""
    entry = provision.entry
    if entry is None or provision.mention.in_words or provision.mention.is_tolerance or _is_a_band(provision):
        return None
    if provision.has_cue("further") and provision.has_cue("modal"):
        return None  # "It shall also be …" adds a rule.
    if provision.has_cue("modal") and phrase_pattern("is_a_term").search(provision.sentence.plain):
        return None  # What "shall be added" takes the place of nothing.
    likeness = {
        other.entry: _likeness(usage, provision, other)
        for other in usage.pool.provisions
        if other.entry in usage.relied_on or other.entry in usage.mentioned
        if other.entry and _could_rival(provision, other) and not _is_a_condition(usage, other)
    }
    same_things = (other for other, score in likeness.items() if score >= SAME_THING)
    if any(_agree(other, entry) for other in same_things):
        return None
    best = max(likeness, key=likeness.__getitem__, default=None)
    needed = RIVAL_IF_CITED if usage.is_cited(provision) else RIVAL_IF_UNCITED
    return best if best and likeness[best] >= needed else None


def _is_a_band(provision: Provision) -> bool:
    """The 1 pF of "within 1 pF of the load"."""
    text, (start, end) = provision.sentence.plain, provision.mention.span
    has_a_dimension = provision.entry is not None and any(provision.entry.measure.dim)
    return has_a_dimension and text.endswith("within ", 0, start) and text.startswith(" of the ", end)


def _agree(first: Entry, second: Entry) -> bool:
    """Only a change of unit excuses a small gap: 99.9% and 99.95% are far apart."""
    tolerance = ROUNDED_CONVERSION if first.number.unit != second.number.unit else 1e-9
    return math.isclose(first.value_in(second), second.value(), rel_tol=tolerance)


def _is_a_condition(usage: Usage, provision: Provision) -> bool:
    """The 60 min of "shall sustain the demand for 60 min" reads like one, until working multiplies by it."""
    is_all_it_gives = len(provision.sentence.mentions) == 1 and provision.entry in usage.pool.operands
    return bool(provision.item) and provision.is_key and not is_all_it_gives


def _could_rival(provision: Provision, other: Provision) -> bool:
    ours, theirs = provision.entry, other.entry
    if not (ours and theirs) or other.item is provision.item or other.is_constant:
        return False
    if not alike(theirs.number, ours.number, ours.units):
        return False
    kinds = [{key.mention.number.unit for key in each.keys if key.mention.number} for each in (provision, other)]
    if all(kinds) and kinds[0].isdisjoint(kinds[1]) and not any(ours.measure.dim):
        return False  # One factor goes by temperature, and the other by a count.
    ratio = abs(theirs.value_in(ours) / (ours.value() or 1))
    return 1 / WIDEST_DISAGREEMENT <= ratio <= WIDEST_DISAGREEMENT or bool(ours.measure.dim[GAIN])


def _are_one_rate(provision: Provision, other: Provision) -> bool:
    """Both are in one compound unit, such as dB/km, and are given at the same point."""
    units = {each.entry.number.unit for each in (provision, other) if each.entry}
    ours, theirs = (
        {str(key.mention.number and (key.mention.number.value, key.mention.number.unit)) for key in each.keys}
        for each in (provision, other)
    )
    return len(units) == 1 and all(unit and len(unit.factors) > 1 for unit in units) and bool(ours & theirs)


def _sibling_words(provision: Provision) -> Terms:
    return frozenset().union(*(sibling.mention.name for sibling in provision.siblings))


def _likeness(usage: Usage, provision: Provision, other: Provision) -> float:
    assert provision.entry and other.entry
    if provision.entry.symbol and other.entry.symbol:
        return SAME_SYMBOL * (provision.entry.symbol == other.entry.symbol)
    direction, other_direction = limit_direction(provision), limit_direction(other)
    only_ours_limits = bool(direction and not other_direction)
    if direction * other_direction < 0 or (only_ours_limits and not other.item):
        return 0.0
    own_name = telling(provision.mention.name)
    if names("factor") & provision.mention.name and provision.has_cue("adjustment") and not own_name & other.name:
        return 0.0  # An ageing factor is no rival to a temperature's.
    if not other.item and len(own_name & other.entry.name) <= len(own_name) / 2:
        return 0.0  # A given is the same thing only under the same name: a dead load is no proof load.
    ours, theirs = telling(provision.sentence.terms()), telling(other.sentence.terms())
    is_named_alike = telling((provision.mention.name or provision.name) & other.name)
    if not is_named_alike and len(ours & theirs) < LEAST_WORDS_SHARED * len(ours | theirs):
        return 0.0
    return (
        len(telling((provision.mention.name or provision.name) & other.name))
        + WORD_IN_BOTH_SENTENCES * len(telling(provision.sentence.terms() & other.sentence.terms()))
        + UNSHARED_WORD * len(telling(provision.mention.name & _sibling_words(other) - other.entry.name))
        + SAME_RATE * _are_one_rate(provision, other)
        + BOTH_LIMITS * bool(direction and other_direction)
        + SAME_DIMENSION * any(provision.entry.measure.dim)
        + ONLY_ONE_LIMITS * (only_ours_limits and role(other.entry, usage.pool) * direction <= 0)
    )
