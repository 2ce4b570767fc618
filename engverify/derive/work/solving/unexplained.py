"""A stated number that nothing explains: what it was probably meant to be, or that it comes from nowhere."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Gap, Source, Trace, Work
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.relating import Relation, nearest_complete, related
from engverify.derive.work.solving.relations import TELLING_FIGURES, completions
from engverify.derive.work.solving.stated import SAME_NAME, SAME_SYMBOL, Stated
from engverify.derive.work.solving.tallies import totals
from engverify.derive.work.solving.terms import GRAVITY, code_for, code_of
from engverify.derive.work.solving.vocabulary import is_in, names_for
from engverify.notation.constants import is_listed, is_power_of_ten
from engverify.notation.dimensions import BIT
from engverify.notation.numerals import figures
from engverify.notation.rendering import render

_FURTHEST_MISTAKE = 4.0
_FURTHEST_MISQUOTE = 50
_SAME_DIGITS = 0.005
_SAME_FACTOR = 0.002
_PREFIX_SLIPS = (1000, 1 / 1000)
_TIME_SLIPS = (60, 1 / 60, 3.6, 1 / 3.6, 3600, 1 / 3600)
_BYTE_SLIPS = (8, 1 / 8)


def intended_formula(stated: Stated, unused: list[Derivation]) -> Derivation | None:
    """An unused formula that it should be the result of."""
    if stated.cued("hypothetical") or _is_a_limit(stated):
        return None
    if stated.pool.shows_working:
        least_affinity = SAME_NAME
    else:
        unit_suffices = stated.number.unit and not stated.namesakes() and not stated.cued("difference")
        least_affinity = 0 if unit_suffices else 1

    def is_named(derivation: Derivation) -> bool:
        is_cited = bool(stated.number.unit) and stated.cites(derivation.formulas[0]) and not stated.cued("margin")
        return stated.formula_affinity(derivation.entry) >= least_affinity or (is_cited and derivation is unused[0])

    named = (each for each in unused if each.weakest > 0 and is_named(each))
    return next((each for each in named if is_surely_intended(stated, each) or _is_credible(stated, each)), None)


def _is_a_limit(stated: Stated) -> bool:
    """ "At least 2.3 m" is the answer only where nothing has been worked out before it."""
    return bool(stated.mention.bound) and (
        stated.pool.shows_working or stated.mention.bound in "<>" or not stated.pool.is_case
    )


def _is_credible(stated: Stated, derivation: Derivation) -> bool:
    """A guessed binding that lands far off, and by no unit's factor, is likelier our mistake than the author's."""
    formula = derivation.formulas[0]
    if formula.bound in ("≤", "<") and not stated.mention.name & names_for("limit") and stated.is_asked_for:
        return False
    ratio = abs(derivation.entry.value() / stated.number.value) if stated.number.value else 0.0
    if not 0 < ratio < math.inf:
        return False
    is_bound = derivation.weakest >= binding.CONVINCING and not derivation.is_in_words
    is_sure_enough = is_bound and stated.formula_affinity(derivation.entry) > 0
    return is_sure_enough or _is_unit_slip(ratio) or 1 / _FURTHEST_MISTAKE < ratio < _FURTHEST_MISTAKE


def _is_unit_slip(ratio: float) -> bool:
    """A power of ten, or a conversion left out of a quantity or of its square."""
    roots = (max(ratio, 1 / ratio) ** power for power in (1, 1 / 2))
    is_power_of_ten = abs(math.log10(ratio) - round(math.log10(ratio))) < _SAME_DIGITS
    return is_power_of_ten or any(is_listed("conversions", root, _SAME_FACTOR) for root in roots)


def is_surely_intended(stated: Stated, derivation: Derivation) -> bool:
    """Every symbol is bound by name, and the result is named or is all that the case could give."""
    pool, lineage = stated.pool, derivation.entry.lineage()
    is_all_there_is = len(pool.formulas) == 1 and all(
        e in lineage for e in pool.entries if e.is_fact and pool.is_live(e)
    )
    is_named = stated.formula_affinity(derivation.entry) >= SAME_SYMBOL
    if derivation.is_in_words:
        return False
    if pool.is_case and not is_all_there_is and _rests_on_a_choice(derivation, pool):
        return False
    return derivation.weakest >= binding.BY_FORMULA and (is_all_there_is or is_named)


def _rests_on_a_choice(derivation: Derivation, pool: Pool) -> bool:
    """We chose a row or a branch, or left a factor of the evidence aside, and may have misread it."""
    lineage = derivation.entry.lineage()
    taken = [*derivation.formulas, *(pool.provision_of[entry] for entry in lineage if entry.is_fact)]
    factors = (p.entry for p in pool.provisions if p.item and p.entry and p.has_cue("adjustment") and not p.is_key)
    left_aside = (entry for entry in factors if pool.is_live(entry) and entry not in lineage | pool.operands)
    return any(provision.siblings for provision in taken) or any(left_aside)


def intended_relation(stated: Stated, solver: Solver) -> Relation | None:
    if not stated.is_asked_for or stated.cued("hypothetical") or _is_a_limit(stated):
        return None
    if len(spelled := list(totals(stated))) == 1 and not stated.pool.results:
        return Relation(spelled[0])
    slipped = (_completed_formula(stated, solver) or _with_unit_slip(stated, solver)) if stated.number.unit else None
    return slipped or (None if stated.pool.shows_working else nearest_complete(stated, solver))


def record_untraced(stated: Stated, work: Work) -> Entry:
    namesakes, written = stated.namesakes(), render(stated.number)
    misconverted = _rescaled(stated, namesakes or _last_result(stated) or _lone_given(stated)) or _relabelled(stated)
    entry = stated.as_entry(Origin.UNTRACED)
    stated.pool.entries.append(entry)
    # "At least 40 ft wide" is an answer, whatever given is 4 ft wide.
    is_an_answer = stated.mention.bound and misconverted and misconverted.origin is Origin.QUESTION
    if misconverted and not (is_an_answer and stated.pool.is_case and misconverted.number.unit == stated.number.unit):
        work.traces.append(Trace(stated.place, Source.MISCONVERTED, written, misconverted, entry))
    elif namesakes and _misquotes(stated, namesakes[0]):
        work.traces.append(Trace(stated.place, Source.MISQUOTED, written, namesakes[0], entry))
    elif _could_be_derived(stated):
        why = "shows no working, and could not be re-derived from the question and the evidence"
        work.gaps.append(Gap(stated.place, why, "Show the working for this value, or cite its source."))
    else:
        work.traces.append(Trace(stated.place, Source.FROM_NOWHERE, written, entry=entry))
    return stated.appear_as(entry)


def _completed_formula(stated: Stated, solver: Solver) -> Relation | None:
    """An unused formula's result, and the one given that takes it to the unit asked for: revolutions to hours."""
    if stated.pool.results:
        return None
    given = [entry for entry in stated.pool.entries if entry.origin is Origin.QUESTION and any(entry.measure.dim)]
    found = [
        Relation(entry, (hidden,))
        for hidden in solver.unused_results()
        for source in given
        if source not in hidden.entry.lineage() and stated.formula_affinity(hidden.entry)
        for entry in completions(hidden.entry, source, stated.number, stated.place.at, stated.pool)
    ]
    return found[0] if len(found) == 1 else None


def _with_unit_slip(stated: Stated, solver: Solver) -> Relation | None:
    """The relation that would explain it, were it not out by a unit's factor."""
    if stated.figures < 2:
        return None
    number, has_bits = stated.number, any(entry.measure.dim[BIT] for entry in stated.pool.entries)
    has_rates = stated.figures >= TELLING_FIGURES and stated.number.unit and len(stated.number.unit.factors) > 1
    for factor in (_BYTE_SLIPS if has_bits else ()) + _PREFIX_SLIPS + (_TIME_SLIPS if has_rates else ()):
        corrected = replace(number, value=number.value * factor, step=number.step * factor)
        found = related(replace(stated, number=corrected), solver)
        if found and found.entry.recipe and _measured_givens(stated.pool) <= found.entry.lineage():
            return Relation(found.entry)
    return None


def _measured_givens(pool: Pool) -> set[Entry]:
    values = (p.entry for p in pool.provisions if p.entry and not (p.item or p.is_key or p.bound or p.is_constant))
    return {entry for entry in values if entry.number.unit and pool.is_live(entry)}


def _last_result(stated: Stated) -> list[Entry]:
    """An answer often repeats the result before it in a handier unit, under another name."""
    return [
        entry
        for entry in stated.pool.results[-1:]
        if stated.figures > 1 and stated.number.unit and stated.is_like(entry)
    ]


def _lone_given(stated: Stated) -> list[Entry]:
    """The one value of its kind in the case, which nothing has used."""
    like = [entry for entry in stated.pool.entries if stated.number.unit and stated.is_like(entry)]
    return like if len(like) == 1 and like[0].is_fact and like[0] not in stated.pool.operands else []


def _rescaled(stated: Stated, namesakes: list[Entry]) -> Entry | None:
    """The same thing, out by a power of ten."""
    number = stated.number
    nonzero = (entry for entry in namesakes if entry.number.value and number.value)
    ratios = ((entry, entry.value_in(number, as_written=True) / number.value) for entry in nonzero)
    return next((entry for entry, ratio in ratios if is_power_of_ten(abs(ratio))), None)


def _relabelled(stated: Stated) -> Entry | None:
    """The same digits, in another unit of the same kind; or a mass written as a force."""
    for entry in reversed(stated.pool.entries) if stated.number.unit else ():
        known = entry.number
        has_same_digits = known.value == stated.number.value and figures(known.value, known.step) > 1
        if (
            has_same_digits
            and known.unit
            and (stated.is_like(entry) or _is_its_mass(stated, entry) or _is_a_gradient(stated, entry))
        ):
            return entry
    return None


def _is_its_mass(stated: Stated, entry: Entry) -> bool:
    return code_of(entry.measure.dim) + GRAVITY.code == code_for(stated.number, stated.pool.units)


def _misquotes(stated: Stated, namesake: Entry) -> bool:
    affinity = stated.affinity(namesake)
    if stated.cued("difference", "hypothetical"):
        return False
    if not stated.pool.is_case:
        return True
    # An answer often shares words with the givens that it is derived from.
    sizes = sorted(map(abs, (namesake.value_in(stated.number), stated.number.value)))
    if affinity < SAME_SYMBOL and sizes[1] > _FURTHEST_MISQUOTE * sizes[0] > 0:
        return False
    may_be_answer = namesake.is_fact and affinity < SAME_SYMBOL and _could_be_derived(stated)
    return affinity >= SAME_NAME and not may_be_answer


def _could_be_derived(stated: Stated) -> bool:
    """It is what the question asks about, so failing to derive it is our gap and no proof against it."""
    pool, symbol = stated.pool, stated.mention.symbol
    if _follows_the_decision(stated) and not symbol:
        return False
    if not pool.is_case:
        return True
    if (stated.is_unheard_of and pool.results) or _is_quoted_from_citation(stated):
        return False
    is_an_input = pool.shows_working and any(each.origin is Origin.EVIDENCE for each in stated.namesakes())
    return not (pool.results or is_an_input) or stated.is_asked_for or bool(symbol)


def _follows_the_decision(stated: Stated) -> bool:
    earlier = (seen.sentence for seen in stated.pool.appearances if seen.sentence is not stated.sentence)
    return any(sentence.verdicts or sentence.has("picking") for sentence in earlier)


def _is_quoted_from_citation(stated: Stated) -> bool:
    """`fy = 275 MPa [2]`, where item 2 has a value of this kind that nothing has mentioned."""
    if len(stated.mention.chain.links) != 2 or stated.is_asked_for:
        return False
    pool, mentioned = stated.pool, stated.pool.mentioned
    cited = (entry for entry in pool.provision_of if stated.cites_source_of(entry) and entry not in mentioned)
    return any(entry.number.unit and pool.is_live(entry) and stated.is_like(entry) for entry in cited)


def _is_a_gradient(stated: Stated, entry: Entry) -> bool:
    """A 12% ramp is not one of 12°."""
    return is_in("percent", entry.number) and is_in("degree", stated.number)
