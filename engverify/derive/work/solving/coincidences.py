"""When a relation that fits the digits must be refused, because the words say that the number is something else."""

from __future__ import annotations

import math
import re

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.solving.binding import CONVINCING
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.relations import TELLING_FIGURES
from engverify.derive.work.solving.stated import SAME_NAME, SAME_SYMBOL, Stated
from engverify.derive.work.solving.vocabulary import is_followed_by, is_in, names_for
from engverify.model.expressions import Binary, numbers
from engverify.reading.statements.mentions import EQUALITIES

_CLAUSE_REFERENCE = re.compile(r" ?[(\[]?§")


def is_coincidence(stated: Stated, found: Entry, unused: list[Derivation]) -> bool:
    """`unused` are the values of the formulas that nothing has applied, in the stated number's unit."""
    pool = stated.pool
    if not pool.is_case and stated.namesakes() and not stated.cued("difference"):
        return True
    if found in pool.rounded:
        return _is_picked_from_list(stated)
    return (
        _takes_watts_for_volt_amperes(stated, found)
        or _borrows_a_limit(stated, found)
        or _should_be_listed(stated, found)
        or _evades_formula(stated, found, unused)
    )


def _takes_watts_for_volt_amperes(stated: Stated, found: Entry) -> bool:
    """The two have one dimension, and the case's power factor lies between them."""
    unit, sources = stated.number.unit, found.lineage()
    cosines = [each for each in stated.pool.entries if each.is_fact and names_for("cosine") <= each.name]
    cosines = [each for each in cosines if not each.number.unit and each.number.value < 1]
    has_watts = any(each.number.unit and each.number.unit.factors[0][0].endswith("W") for each in sources)
    return bool(unit and unit.text.endswith("VA") and has_watts and cosines) and sources.isdisjoint(cosines)


def _borrows_a_limit(stated: Stated, found: Entry) -> bool:
    """It comes near a stated value less some tolerance, of which the conclusion has said nothing yet."""
    pool = stated.pool
    limits = (pool.provision_of.get(each) for each in found.lineage() - pool.mentioned - pool.operands)
    is_borrowed = any(each and each.item and each.bound and not stated.cites(each) for each in limits)
    is_exact = math.isclose(found.value_in(stated.number), stated.number.value)
    return pool.shows_working and is_borrowed and not is_exact and not stated.cued("margin")


def _is_picked_from_list(stated: Stated) -> bool:
    """It is put forward as one of a list of sizes that the evidence gives."""
    pool = stated.pool
    listed = [p for p in pool.provisions if p.mention.options and p.entry and stated.is_like(p.entry)]
    if not listed or not stated.number.unit:
        return False
    is_in_view = any(options.item is None or stated.cites(options) for options in listed)
    is_pick = stated.cued("picking") or (stated.cued("extreme") and is_in_view)
    return is_pick and any(map(stated.is_like, pool.results))


def _should_be_listed(stated: Stated, found: Entry) -> bool:
    """Its words name a value that the evidence states, so no relation of ours may stand in for that."""
    is_a_round_share = is_in("percent", stated.number) and stated.figures < TELLING_FIGURES
    if _is_compared(stated) or (is_a_round_share and _is_then_applied(stated)):
        return True
    if stated.cued("margin", "hypothetical"):
        return False
    has_fact_symbol = any(e.is_fact and stated.affinity(e) >= SAME_SYMBOL for e in stated.namesakes()[:1])
    return has_fact_symbol or _is_picked_from_list(stated) or _is_attributed(stated, found)


def _is_then_applied(stated: Stated) -> bool:
    """In "recovery adds 25%: 1.25 × 180" the share is a premise, whatever two values happen to differ by it."""
    share = stated.number.value / 100
    later = (m for m in stated.sentence.mentions if m.span > stated.mention.span and len(m.chain.links) > 1)
    entered = (number.value for mention in later for number in numbers(mention.chain.links[-2]))
    return any(math.isclose(abs(value - 1), share) for value in entered)


def _is_compared(stated: Stated) -> bool:
    """A side of a comparison repeats a value; it does not bring in a new one."""
    is_side = any(relation not in EQUALITIES for relation in stated.mention.chain.relations)
    return stated.pool.shows_working and bool(stated.pool.results) and (is_side or stated.mention.bound in ("<", ">"))


def _is_attributed(stated: Stated, found: Entry) -> bool:
    """In a conclusion that shows its working, a bare value like one that the case states is meant to be that one."""
    pool = stated.pool
    if not pool.shows_working:
        return False
    noticed = pool.operands | pool.mentioned
    facts = (entry for entry in pool.entries if entry.is_fact and entry.number.unit and entry not in noticed)
    unnoticed = [entry for entry in facts if pool.is_live(entry) and stated.is_like(entry)]
    is_cited = any(map(stated.cites_source_of, unnoticed))
    is_credited = is_cited and bool(_CLAUSE_REFERENCE.match(stated.sentence.plain, stated.mention.span[1]))
    if _is_evident(stated, found):
        return is_credited and not any(map(stated.cites_source_of, found.lineage()))
    if is_credited or _says_little(stated, found):
        return True
    if stated.cued("difference", "total", "ratio", "consequence") or stated.sentence.has("complement"):
        return False
    has_results = any(entry not in pool.provision_of for entry in noticed)
    return is_cited or (has_results and any(entry.mention and not entry.mention.is_key for entry in unnoticed))


def _is_evident(stated: Stated, found: Entry) -> bool:
    return any(
        test(stated, found)
        for test in (
            _follows_in_its_sentence,
            _is_a_utilisation,
            _is_one_sure_step,
            _spells_out_a_share,
            _is_half_or_double,
        )
    )


def _is_half_or_double(stated: Stated, found: Entry) -> bool:
    """ "The 0.5 m radius" of a 1.0 m diameter, or the 50 ns period of 20 MHz."""
    is_exact = math.isclose(found.value_in(stated.number), stated.number.value)
    is_cued = stated.cued("halving", "doubling") or (_is_quotient(found) and not all(map(stated.is_like, found.inputs)))
    return is_exact and len(found.inputs) == 1 and bool(stated.number.unit) and is_cued


def _spells_out_a_share(stated: Stated, found: Entry) -> bool:
    """ "80% of the rating, which is 12 VA"."""
    pool = stated.pool
    shares = [seen.entry for seen in pool.appearances[-1:] if seen.sentence is stated.sentence]
    is_share = any(is_in("percent", share.number) and share in found.inputs for share in shares)
    return is_share and len(found.inputs) == 2 and math.isclose(found.value_in(stated.number), stated.number.value)


def _is_one_sure_step(stated: Stated, found: Entry) -> bool:
    """It takes up a value that nothing else has used, and its digits are no chance: 0.65 m³/s / 0.1 m² = 6.5 m/s."""
    is_gap = is_followed_by("margin", stated.sentence, stated.mention)
    is_named_fact = any(entry.is_fact and stated.affinity(entry) >= SAME_NAME for entry in stated.namesakes())
    if stated.mention.bound or (is_named_fact and not is_gap) or len(found.inputs) != 2:
        return False
    is_exact = bool(stated.number.unit) and math.isclose(found.value_in(stated.number), stated.number.value)
    idle = [entry for entry in found.inputs if entry not in stated.pool.operands]
    is_carried_on = any(entry.origin is Origin.RESULT and entry.sentence is stated.sentence for entry in idle)
    is_new_kind = bool(stated.number.unit) and not any(map(stated.is_like, stated.pool.entries))
    return bool(idle) and (is_exact or stated.figures >= TELLING_FIGURES or (is_carried_on and is_new_kind))


def _follows_in_its_sentence(stated: Stated, found: Entry) -> bool:
    """ "0.610 mV, which at 10 mV/°C is 0.0610 °C"."""
    beside = {seen.entry for seen in stated.pool.appearances if seen.sentence is stated.sentence}
    return stated.figures >= TELLING_FIGURES and bool(found.inputs) and beside.issuperset(found.inputs)


def _is_a_utilisation(stated: Stated, found: Entry) -> bool:
    """A result as a percentage of another value that the conclusion has stated."""
    parts = found.inputs
    if len(parts) != 2 or not _is_quotient(found) or not is_in("percent", stated.number) or stated.mention.bound:
        return False
    return parts[0].origin is Origin.RESULT and stated.pool.mentioned.issuperset(parts)


def _is_quotient(found: Entry) -> bool:
    return bool(found.recipe and isinstance(found.recipe.tree, Binary) and found.recipe.tree.operator == "/")


def _says_little(stated: Stated, found: Entry) -> bool:
    """Too few digits to single out a relation, and no word for one of its kind."""
    if stated.figures >= TELLING_FIGURES:
        return False
    is_quotient = _is_quotient(found)
    if is_in("percent", stated.number):
        return not is_quotient and not all(is_in("percent", each.number) for each in found.inputs[1:])
    if stated.mention.symbol and not is_quotient and all(each.origin is Origin.QUESTION for each in found.inputs):
        return False  # An input made ready for a formula: `d2 = 12 km` from 20 km and 8 km.
    if is_quotient and stated.mention.name & names_for("quotient"):
        return False
    return not (stated.cued("difference", "total", "halving", "doubling", "least") or stated.sentence.has("complement"))


def _evades_formula(stated: Stated, found: Entry, unused: list[Derivation]) -> bool:
    """The evidence has a formula for this very quantity, and the relation adds nothing from the evidence to it."""
    is_only_answer = not stated.pool.shows_working and not stated.pool.results and not stated.cued("difference")
    named = (each for each in unused if stated.formula_affinity(each.entry) >= SAME_NAME)
    sure = (each for each in unused if is_only_answer and each.weakest >= CONVINCING and not each.formulas[0].bound)
    derivation = next(named, None) or next(sure, None)
    if derivation is None:
        return False
    result = derivation.entry
    if derivation.is_in_words:  # A phrase such as "the energy for the period" may hide further givens.
        return any(e.origin is Origin.QUESTION for e in result.lineage() - found.lineage())

    def replaces_an_input(entry: Entry) -> bool:
        return bool(entry.number.unit) and any(alike(entry.number, own.number, entry.units) for own in result.inputs)

    return all(replaces_an_input(e) for e in found.lineage() - result.lineage() if e.origin is Origin.EVIDENCE)
