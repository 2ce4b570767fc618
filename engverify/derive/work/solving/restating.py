"""A stated number that repeats a given, a value of the evidence or an earlier result."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

from engverify.derive.work.facts.entries import Entry, Origin, Recipe, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Source, Trace, Work
from engverify.derive.work.solving.stated import SAME_NAME, Stated, is_constant
from engverify.derive.work.solving.terms import TWO, atom, entry_for, joined
from engverify.derive.work.solving.vocabulary import is_followed_by, is_in, names_for
from engverify.model.expressions import Binary, Negative, walk
from engverify.model.statements import Terms
from engverify.notation.numerals import figures
from engverify.notation.rendering import render
from engverify.reading.statements.cues import RELATIONS

_SAME_DIGITS = 0.03
_ASIDES = ("hypothetical", "contrast", "dismissal", "rejection", "against")


def restatements(stated: Stated) -> list[Entry]:
    """The entries that it may repeat, likeliest first."""
    found = [entry for entry in _same_value(stated) if _is_same_kind(stated, entry)]
    found = sorted(found, key=lambda entry: _likelihood(stated, entry, found), reverse=True)
    if found and stated.is_count and found[0].recipe and found[0].number.value != stated.number.value:
        return []  # A count is chosen from a result, and has to round the right way.
    is_margin = is_followed_by("margin", stated.sentence, stated.mention)
    if is_margin and not any(_may_be_margin(entry) or stated.affinity(entry) for entry in found):
        return []
    return found


def names_another(stated: Stated, matches: list[Entry]) -> bool:
    """The digits are known, but as something else than what the words name."""
    are_bare = all(entry.is_fact and not entry.number.unit and not stated.affinity(entry) for entry in matches)
    if are_bare and stated.number.unit and stated.cued("change") and not stated.cued("selection"):
        return True  # "A drop of 25 psi" may be a difference, whatever list of bare sizes has a 25 in it.
    meant = _meant_instead(stated, matches)
    if meant is None:
        return False
    if _has_symbol_of(stated, meant):
        return not any(_has_symbol_of(stated, entry) for entry in matches)
    is_named = stated.affinity(meant) >= SAME_NAME and not any(map(stated.affinity, matches))
    return is_named and not stated.cued("selection")


def surely_names_another(stated: Stated, matches: list[Entry]) -> bool:
    """Its symbol has another value, and every match is plainly something else."""
    meant = _meant_instead(stated, matches)
    if meant is None or not _has_symbol_of(stated, meant) or any(_has_symbol_of(stated, e) for e in matches):
        return False
    if any(stated.cites_source_of(entry) and not entry.symbol for entry in matches):
        return False  # It may be another branch of the same rule, or a rival value.
    return all(e.symbol or (e.is_fact and meant.is_fact and not stated.affinity(e)) for e in matches)


def with_lost_sign(stated: Stated, source: Entry) -> Entry | None:
    """The evidence counts "20 in forward" as negative, and it is repeated as a plain 20 in with no such word."""
    if source.origin is not Origin.QUESTION or min(stated.number.value, source.number.value) <= 0:
        return None
    if not source.name & _negative_directions(stated.pool) - stated.sentence.terms() or stated.sentence.has("sign"):
        return None
    operand = operand_for(source)
    return worked_out(Negative((0, 0), operand.node), [operand], source.at, source.units, stated.number)


def as_half_the_diameter(stated: Stated, source: Entry) -> Entry | None:
    """A diameter is repeated as it stands, and called the radius."""
    radius, diameter = names_for("radius"), names_for("diameter")
    said, given = stated.mention.name, source.mention.name if source.is_fact and source.mention else frozenset()
    if not (said & radius and given & diameter) or said & diameter or given & radius:
        return None
    return entry_for(joined("/", atom(source), TWO), source.at, source.units, stated.number)


def belies_its_result(stated: Stated, source: Entry) -> bool:
    """It is put forward as the basis of a result in its sentence, which follows from another row of the table."""
    pool, sentence = stated.pool, stated.sentence
    row = pool.provision_of.get(source)
    if row is None or pool.is_live(source) or any(map(sentence.has, _ASIDES)):
        return False
    results = (entry for entry in pool.results if entry.sentence is sentence)
    used = {each for result in results for each in result.lineage()} - pool.mentioned
    return any(sibling.entry in used for sibling in row.siblings)


def _negative_directions(pool: Pool) -> Terms:
    """The "forward" of "positive aft of the datum and negative forward of it"."""
    conventions = (sentence for sentence in pool.evidence if sentence.has("sign"))
    pairs = (pair for sentence in conventions for pair in pairwise(sentence.words))
    return frozenset(after.term for word, after in pairs if word.term in names_for("negative")) & names_for("direction")


def record_restatement(stated: Stated, matches: list[Entry], work: Work) -> Entry:
    source = entry = matches[0]
    number = stated.number
    if source.number.unit is None and number.unit and not is_in("percent", number):
        entry = _add_copy(stated, source)  # A bare result, now given its unit.
        entry.name |= source.name
    else:
        if number.unit and source.number.unit and not _has_same_digits(stated, source):
            _add_copy(stated, source)  # Later working may use it in the new unit.
        _learn_names(stated, source)
    if not stated.mention.in_words:
        work.traces.append(Trace(stated.place, Source.RESTATED, render(number), source))
    cited = [match for match in matches if stated.cites_source_of(match)]
    return stated.appear_as(entry, tuple(cited or matches))


def _may_be_margin(entry: Entry) -> bool:
    """A result with something taken off in it, or one that is only converted or rounded."""
    nodes = walk(entry.recipe.tree) if entry.recipe else ()
    operators = {node.operator for node in nodes if isinstance(node, Binary)}
    return entry.recipe is not None and ("-" in operators or "/" in operators or not operators)


def _same_value(stated: Stated) -> list[Entry]:
    number, pool, lead = stated.number, stated.pool, stated.mention.lead
    approximate = stated.sentence.has("approximate", lead) or "~" in stated.sentence.plain[slice(*lead)]
    found = list(pool.restated_by(number, approximate=approximate))
    if found or (number.value <= 0 and not pool.has_cue("sign")):
        return found
    opposites = pool.restated_by(replace(number, value=-number.value))
    return [entry for entry in opposites if entry.is_fact or stated.cued("difference")]


def _is_same_kind(stated: Stated, entry: Entry) -> bool:
    """Where only one of the two has a unit, equal digits may be chance."""
    number = stated.number
    if stated.mention.in_words and entry.is_fact and 0 < entry.number.step < 1 and stated.is_whole:
        return False  # The "two" of "the two parts" is no factor of 2.00.
    if bool(entry.number.unit) == bool(number.unit) or (entry.recipe and not entry.number.unit):
        return True
    is_count = entry.mention and (entry.mention.in_words or entry.mention.counted)
    if number.unit and (is_count or is_constant(entry, stated.pool) or _is_a_factor(entry, stated)):
        return False
    near = (each.number.value for each in stated.pool.results[-1:] if not each.number.unit)
    counts_the_same = any(stated.mention.counted & each.name for each in stated.pool.results[-1:])
    is_another_thing = counts_the_same or not stated.affinity(entry)
    if stated.is_count and is_another_thing and any(abs(number.value - each) < 1 for each in near):
        return False  # After "15.3 anodes", 15 is no life of 15 years.
    is_one_digit = stated.is_whole and figures(number.value, number.step or 1) < 2
    is_its_limit = bool(entry.mention and entry.mention.bound) and bool(stated.mention.bound)
    is_tied = bool(stated.affinity(entry)) or (is_its_limit and stated.cites_source_of(entry))
    return not is_one_digit or is_tied or is_in("percent", entry.number)


def _is_a_factor(entry: Entry, stated: Stated) -> bool:
    """The 1.5 of "1.5 times the load" is no 1.5 kW."""
    if not (entry.is_fact and entry.sentence and entry.mention and stated.number.unit):
        return False
    text, (start, end) = entry.sentence.plain, entry.mention.span
    multiplies = text.startswith((" times ", " × "), end) or text.endswith((" by ", " factor of "), 0, start)
    return multiplies and any(stated.pool.units.measure(stated.number.unit).dim)


def _likelihood(stated: Stated, entry: Entry, others: list[Entry]) -> tuple[bool, bool, bool, int]:
    provision = stated.pool.provision_of.get(entry)
    is_value = not provision or not (provision.is_constant or (provision.item and provision.is_key))
    return (
        stated.pool.standing(entry) > Standing.PASSED_OVER
        and not (_is_a_premature_pick(stated, entry) or _is_named_as_another(stated, entry, others)),
        bool(entry.number.unit) == bool(stated.number.unit),
        _is_the_standard(stated, entry),
        stated.affinity(entry) + 2 * (entry.origin is Origin.RESULT) + stated.cites(provision) + is_value,
    )


def _is_named_as_another(stated: Stated, entry: Entry, others: list[Entry]) -> bool:
    """ "Staggering factor = 1.4" is a row of that factor, though the bond factor that applies is 1.4 too."""
    rivals = (each for each in others if each.origin is entry.origin is Origin.EVIDENCE and entry.name - each.name)
    return any(stated.affinity(each) > max(stated.affinity(entry), SAME_NAME - 1) for each in rivals)


def _is_a_premature_pick(stated: Stated, entry: Entry) -> bool:
    """Before anything has been worked out, a listed size that is not said to be picked matches by chance."""
    is_option = entry.mention is not None and bool(entry.mention.options)
    return is_option and not (stated.pool.results or stated.affinity(entry) or stated.cued("selection", "picking"))


def _is_the_standard(stated: Stated, entry: Entry) -> bool:
    """ "The 99.9% target" after 99.91%, or "30 mm is too small" after 30.3 mm, is the stated value and no rounding."""
    results = (each for each in stated.pool.restated_by(stated.number) if each.origin is Origin.RESULT)
    if not entry.is_fact or all(_is_repeated(stated, result) for result in results):
        return False
    is_refused = stated.cued("rejection") or any(not verdict.favourable for verdict in stated.sentence.verdicts)
    is_option = entry.mention is not None and bool(entry.mention.options)
    is_picked = stated.cued("choosing", "extreme") and _is_repeated(stated, entry)
    is_quoted = bool(stated.mention.bound) or any(
        seen.entry is entry for seen in stated.pool.appearances if seen.sentence is stated.sentence
    )
    is_quoted = is_quoted or (stated.cites_source_of(entry) and not stated.mention.chain.relations)
    return (
        (is_quoted and _is_repeated(stated, entry))
        or (is_option and (is_refused or is_picked))
        or bool(stated.mention.counted & names_for("standard"))
    )


def _is_repeated(stated: Stated, result: Entry) -> bool:
    return math.isclose(result.value_in(stated.number, as_written=True), stated.number.value)


def _meant_instead(stated: Stated, matches: list[Entry]) -> Entry | None:
    is_other_row = any(stated.pool.standing(entry) <= Standing.PASSED_OVER for entry in matches)
    if is_other_row or stated.cued("hypothetical") or stated.mention.bound:
        return None
    # A threshold shares the symbol of the value that it is a condition on.
    namesakes = [entry for entry in stated.namesakes() if stated.pool.is_live(entry)]
    return namesakes[0] if namesakes and namesakes[0] not in matches else None


def _has_symbol_of(stated: Stated, entry: Entry) -> bool:
    return bool(entry.symbol) and entry.symbol == stated.mention.symbol


def _has_same_digits(stated: Stated, entry: Entry) -> bool:
    return math.isclose(entry.number.value, stated.number.value, rel_tol=_SAME_DIGITS)


def _add_copy(stated: Stated, source: Entry) -> Entry:
    operand = operand_for(source)
    copy = replace(stated.as_entry(Origin.WORKED_OUT), recipe=Recipe(operand.node, (operand,)))
    stated.pool.entries.append(copy)
    return copy


def _learn_names(stated: Stated, entry: Entry) -> None:
    mention = stated.mention
    # In "the rating exceeds the growth of 80 mm" the words before the comparator name something else.
    start = max((cue.span[1] for kind in RELATIONS for cue in stated.sentence.found(kind, mention.lead)), default=0)
    name = mention.name & stated.sentence.terms((start, mention.clause[1]))
    entry.called |= name
    entry.name |= mention.counted if entry.origin is Origin.EVIDENCE else name
    if not entry.symbol and not mention.bound and mention.chain.relations:
        stated.pool.give_symbol(entry, mention.symbol)
