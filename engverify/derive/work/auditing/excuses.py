"""Reasons why a provision that nothing used does not matter."""

from __future__ import annotations

import math
import re
from itertools import pairwise

from engverify.derive.work.auditing.cases import adds_to_used, has_its_own_working
from engverify.derive.work.auditing.coefficients import is_about_a_coefficient
from engverify.derive.work.auditing.effects import is_safe_choice
from engverify.derive.work.auditing.grades import gives_way_to_a_bound
from engverify.derive.work.auditing.rivals import rival_of
from engverify.derive.work.auditing.shares import is_worded_range
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.waivers import (
    is_beyond_a_range_met,
    is_dismissed,
    is_excluded_by_question,
    is_for_another_case,
    is_for_the_remaining_cases,
    is_outside_the_scope,
    is_set_aside,
    is_waived_by_source,
)
from engverify.derive.work.auditing.words import has_any, is_followed_by, is_included, phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.working.shapes import has_its_functions
from engverify.model.expressions import Number, symbols
from engverify.model.statements import Terms
from engverify.notation.constants import is_listed
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import stems, term
from engverify.reading.statements.definitions import names_a_quantity
from engverify.reading.statements.grammar import listed

_BEFORE_A_PLACE = re.compile(r"\b(?:on|over|across) (?:the|an) area (?:of )?$")
SAME_UNIT = 0.02
"""A month of 30 days, or a year of 360, is this near the unit of that name."""


def is_excused(usage: Usage, provision: Provision) -> bool:
    return any(excuse(usage, provision) for excuse in _EXCUSES)


def is_waived(usage: Usage, provision: Provision) -> bool:
    """Excused for a reason other than that it reads like a condition."""
    return any(excuse(usage, provision) for excuse in _EXCUSES if excuse is not _is_condition)


def _is_already_included(usage: Usage, provision: Provision) -> bool:
    return provision.entry is not None and not provision.bound and is_included(provision.sentence, provision.mention)


def _is_coefficient_or_option(usage: Usage, provision: Provision) -> bool:
    return bool(
        provision.is_constant
        or (provision.mention.counted and is_followed_by("assurance", provision.sentence, provision.mention.span[1]))
        or defines_a_unit(usage, provision)
        or bool(provision.mention.options)
        or usage.is_option(provision)
    )


def defines_a_unit(usage: Usage, provision: Provision) -> bool:
    """ "Take a year as 8760 h", where the case has values in years."""
    entry = provision.entry
    if entry is None or not any(entry.measure.dim) or provision.bound or provision.row:
        return False
    others = [each for each in usage.in_sentence_of(provision) if each is not provision]
    is_one = entry.number.value == entry.number.step == 1
    if is_one and not provision.siblings and any(map(usage.is_used, others)) and not provision.symbol:
        return not provision.has_cue("obligation") and not provision.has_cue("adjustment")  # "1 cfs gives 1.98 …"
    if provision.sentence.plain.startswith("One ") and is_listed("conversions", entry.number.value):
        return True
    if entry.number.value == 1 and not provision.mention.span[0] and provision.sentence.has("equating"):
        return len(provision.sentence.mentions) == 2  # "1 GiB is 2^30 bytes."
    units = {e.number.unit for e in usage.pool.entries if e.number.unit != entry.number.unit and comparable(e, entry)}
    is_equated = any(other.mention.in_words for other in usage.in_sentence_of(provision))  # "One centistoke is …"
    named = (unit for unit in units if unit and (is_equated or term(unit.text) in provision.sentence.terms()))
    return any(math.isclose(entry.value_in(Number((0, 0), 1.0, unit=unit)), 1, rel_tol=SAME_UNIT) for unit in named)


def _does_not_apply(usage: Usage, provision: Provision) -> bool:
    standing = usage.standing(provision)
    rival = rival_of(usage, provision) if standing is Standing.RULED_OUT and not provision.siblings else None
    if _is_all_that_is_cited_for(usage, provision):
        return False
    if rival and usage.pool.standing(rival) is standing:
        return False  # Both ratings are beyond their range, and the one was derated all the same.
    return standing is Standing.RULED_OUT or (standing is Standing.PASSED_OVER and not adds_to_used(usage, provision))


def _is_all_that_is_cited_for(usage: Usage, formula: Provision) -> bool:
    """A result is put down to its item, which has no other formula or value that it could be from."""
    others = (each for each in usage.in_item_of(formula) if each.is_payload and each is not formula)
    citing = (each for each in usage.citing(formula) if not has_any(each, "dismissal", "negation", "hypothetical"))
    return bool(formula.formula) and not any(others) and any(r.sentence is s for s in citing for r in usage.answers)


def _is_condition(usage: Usage, provision: Provision) -> bool:
    """It says when something else applies."""
    fellows = (each for each in usage.in_sentence_of(provision) if each.formula and each.is_key)
    if provision.formula and provision.sentence.has("both") and any(map(usage.is_used, fellows)):
        return False  # "It is adequate only if both F/A and F/B are within their limits."
    keys = (key for other in usage.pool.provisions if not other.row for key in other.keys)
    is_range = is_worded_range(provision) or _is_subject_of_range(provision)
    if is_range or any(key.mention is provision.mention for key in keys):
        return True
    return provision.is_key and not _is_rival_in_a_phrase(usage, provision)


def _is_rival_in_a_phrase(usage: Usage, key: Provision) -> bool:
    """ "Plan links on a sensitivity of −24 dBm" is the condition of nothing, and another source has −27 dBm."""
    if key.bound or key.row or key.has_cue("subordinator") or len(key.sentence.mentions) > 1:
        return False
    rival = rival_of(usage, key)
    return rival is not None and rival.origin is Origin.EVIDENCE and bool(telling(rival.name & key.name))


def _is_subject_of_range(provision: Provision) -> bool:
    """The L/D of "valid where L/D is above 10"."""
    if not provision.formula or len(provision.mention.chain.links) > 1 or not provision.has_cue("validity"):
        return False
    return any(other.is_key and other.clause == provision.mention.clause for other in provision.sentence.mentions)


def _has_better_sibling(usage: Usage, provision: Provision) -> bool:
    used = filter(usage.is_used, provision.siblings)
    better = [sibling for sibling in used if usage.standing(sibling) > usage.standing(provision)]
    if _is_singled_out(usage, provision) and not any(_is_singled_out(usage, sibling) for sibling in better):
        return False  # The case is "jointed plain line", however much of "welded plain line" that has.
    if _limits_another_part(usage, provision, better):
        return False
    # In "1.15 inshore and 1.30 in open sea" only the second shows that it is a branch.
    is_alternative = provision.is_conditional or any(_is_described(usage, sibling) for sibling in better)
    return bool(better) and is_alternative and not adds_to_used(usage, provision)


def _limits_another_part(usage: Usage, limit: Provision, others: list[Provision]) -> bool:
    """ "Total weight at most 2400 lb; baggage at most 120 lb", and the question gives the baggage."""
    entry, own = limit.entry, telling(limit.mention.name.difference(*(each.name for each in others)))
    givens = (each for each in usage.pool.entries if each.origin is Origin.QUESTION and own and own <= each.name)
    return bool(limit.bound and not limit.keys) and any(entry and comparable(given, entry) for given in givens)


def _is_singled_out(usage: Usage, branch: Provision) -> bool:
    """The case has the first word of its description."""
    first = branch.marks[0] if len(branch.marks) > 1 and not branch.row else None
    return first is not None and not first.negated and first.term in usage.pool.asked_setting


def _is_described(usage: Usage, branch: Provision) -> bool:
    return branch.is_conditional and all(word.term in usage.pool.asked_setting for word in branch.marks)


def is_outweighed(usage: Usage, provision: Provision) -> bool:
    """No number or label picks between two branches, and the conclusion took the more onerous."""
    entry = provision.entry
    if entry is None or not provision.is_conditional or adds_to_used(usage, provision):
        return False
    taken = [sibling for sibling in provision.siblings if usage.is_used(sibling)]
    is_tied = all(usage.standing(each) is Standing.APPLIES for each in taken)  # The case has both rows' keys.
    tests = [usage.pool.situation.test(key) for key in provision.keys]
    is_picked = bool(provision.row or (tests and all(test and test.holds and not test.key.is_range for test in tests)))
    if _is_a_check_of_its_own(usage, provision) or has_its_own_working(usage, provision) or (is_picked and not is_tied):
        return False
    is_open = provision.is_fallback or all(usage.standing(each) >= usage.standing(provision) for each in taken)
    is_in_play = len(taken) == 1 and usage.standing(taken[0]) > Standing.RULED_OUT and not provision.is_one_of_all
    return is_open and is_in_play and any(each.entry and is_safe_choice(usage, each.entry, entry) for each in taken)


def _is_a_check_of_its_own(usage: Usage, provision: Provision) -> bool:
    """The 170 MPa "in bearing", where every key "shall be checked for shear and for bearing"."""
    own = telling(frozenset(word.term for word in provision.marks))
    rules = (rule for rule in usage.pool.evidence_with("checked_for") if rule.has("modal") and " and " in rule.plain)
    return any(own and own <= rule.terms((rule.found("checked_for")[0].span[1], len(rule.plain))) for rule in rules)


def _is_described_less_like_the_case(usage: Usage, provision: Provision) -> bool:
    """ "15 s after a reset and 65 s after a normal close", and the case closes normally."""
    found = usage.resemblances_beside(provision)
    is_weighed = provision.has_cue("takes_larger") or provision.has_cue("takes_smaller")
    is_wanted_too = (
        provision.is_one_of_all or is_weighed or adds_to_used(usage, provision) or usage.rules_naming(provision)
    )
    is_denied = provision in found and any(
        (word, not denied) in found[each].met for word, denied in found[provision].unmet for each in found
    )
    taken = (each for each in found if usage.is_noticed(each) and (is_denied or each.sentence is provision.sentence))
    return not is_wanted_too and any(found[each].beats(found[provision]) for each in taken)


def _is_weighed_in_words(usage: Usage, provision: Provision) -> bool:
    """ "[3] gives twice the permeability of [2], and we take the higher" owns up to a rival without quoting it."""
    weighing = [sentence for sentence in usage.citing(provision) if sentence.has("weighing_sources")]
    quoted = [seen.entry for seen in usage.pool.appearances if seen.sentence in weighing and seen.entry.is_fact]
    is_misquoted = provision.entry not in usage.mentioned and any(one is other for one, other in pairwise(quoted))
    if not weighing or is_misquoted:
        return False
    rival = usage.pool.provision_of.get(found) if (found := rival_of(usage, provision)) else None
    if rival is None or not (rival.bound or usage.is_used(rival) or limit_direction(rival)):
        return False
    return any(s.has("weighing_sources") and s in usage.citing(rival) for s in usage.citing(provision))


def _does_not_govern(usage: Usage, provision: Provision) -> bool:
    """The 24 in of "the lesser of d/2 and 24 in", where the 11 in of d/2 was taken."""
    sign, entry = provision.has_cue("takes_larger") - provision.has_cue("takes_smaller"), provision.entry
    used = filter(usage.is_used, usage.in_sentence_of(provision))
    taken = [each.entry or usage.pool.formulas_used[each] for each in used if each.is_payload]
    is_floor = not sign and _is_a_second_floor(usage, provision)
    sign = sign or int(is_floor)
    if not (sign and entry and (any(entry.measure.dim) or is_floor) and usage.is_cited(provision)):
        return False
    return any(comparable(each, entry) and sign * (each.value_in(entry) - entry.value()) > 0 for each in taken)


def _is_a_second_floor(usage: Usage, provision: Provision) -> bool:
    """The 0.01 of "shall be not less than 0.044 S or 0.01". A share of something else cannot be compared."""
    others = (each for each in usage.in_sentence_of(provision) if each is not provision)
    text, (start, end) = provision.sentence.plain, provision.mention.span
    is_second = text.endswith(" or ", 0, start) and not text.startswith((" of ", " times "), end)
    return is_second and provision.has_cue("modal") and any(each.bound == "≥" for each in others)


def _is_optional_relief(_: Usage, provision: Provision) -> bool:
    """What "may be increased by a factor of 1.5" need not be."""
    sentence, entry = provision.sentence, provision.entry
    is_allowed = phrase_pattern("optional_change").search(sentence.plain, 0, provision.mention.span[0])
    is_allowed = is_allowed or phrase_pattern("optional_value").match(sentence.plain, provision.mention.span[1] + 1)
    is_a_factor = entry is not None and not any(entry.measure.dim)
    is_a_factor = is_a_factor and all(each is provision or each.sentence is not sentence for each in provision.siblings)
    return bool(is_allowed) and is_a_factor and not provision.bound and not has_any(sentence, "modal", "negation")


def _gives_way_to_a_given(usage: Usage, provision: Provision) -> bool:
    """Its own source goes on to say that the check "is based on the nameplate current", which was used."""
    entry, sentences = provision.entry, usage.pool.sentences_of[provision.item.number] if provision.item else ()
    bases = [s.terms((at.end(), len(s.plain))) for s in sentences if (at := phrase_pattern("basis").search(s.plain))]
    givens = (each for each in usage.relied_on if each.origin is Origin.QUESTION and entry and comparable(each, entry))
    return any(telling(given.name & basis) - provision.name for given in givens for basis in bases)


def _is_a_known_count(_: Usage, provision: Provision) -> bool:
    """The "two" of "the two loads need not act together", and of "there are two thermal limits"."""
    before = provision.sentence.plain[: provision.mention.span[0]].lower().split()[-1:]
    is_count = provision.mention.in_words and provision.entry is not None and not provision.entry.number.unit
    counts_rules = bool(provision.mention.counted & stems("numbers", "uncounted")) and not provision.bound
    return is_count and (counts_rules or any(word in listed("before_known_count") for word in before))


def _is_in_a_heading(usage: Usage, provision: Provision) -> bool:
    """The 2024 of "Network inventory, March 2024", where that was not told from the passage after it."""
    item, entry, sentence = provision.item, provision.entry, provision.sentence
    if not (item and entry) or item.source or entry.number.unit or entry.number.step < 1:
        return False
    is_first = usage.pool.sentences_of[item.number][0] is sentence
    end = sentence.plain.find(": ") if ": " in sentence.plain else len(sentence.plain)
    is_a_title = "," in sentence.plain[:end] and not sentence.has("verb", (0, end))
    return is_first and is_a_title and provision.mention.span[0] < end and not provision.symbol


def _reports_an_absence(_: Usage, provision: Provision) -> bool:
    """ "There is no stream within 200 m" limits nothing."""
    return bool(provision.bound) and bool(phrase_pattern("absence").match(provision.sentence.plain))


def _leads_to_a_formula_used(usage: Usage, provision: Provision) -> bool:
    """The d/2 of "it lies d/2 from the faces, so b = 2(c + d)", or a law that is then solved for its unknown."""
    if not provision.formula or provision.bound:
        return False
    item = usage.in_item_of(provision)
    later = (each for each in item[item.index(provision) + 1 :] if each.formula and usage.is_used(each))
    drawn = (each for each in later if phrase_pattern("drawn").search(each.sentence.plain, 0, each.mention.span[0]))
    names = {symbol_key(symbol.name) for symbol in symbols(provision.formula)}
    return any(each.formula and names & {symbol_key(symbol.name) for symbol in symbols(each.formula)} for each in drawn)


def _only_describes_a_place(usage: Usage, provision: Provision) -> bool:
    """The `b × L` of "shear on the area b × L" gives no result, and its inputs are audited in their own right."""
    is_a_fragment = provision.formula and not (provision.mention.chain.relations or provision.bound)
    is_a_place = _BEFORE_A_PLACE.search(provision.sentence.plain, 0, provision.mention.span[0])
    return bool(is_a_fragment and is_a_place) and usage.is_cited(provision) and usage.pool.shows_working


def _heads_a_column_used(usage: Usage, provision: Provision) -> bool:
    """A fill of 40% is applied by reading the column headed 40%."""
    entry = provision.entry
    keys = (
        key.mention.number for cell in usage.pool.provisions if cell.row and usage.is_noticed(cell) for key in cell.keys
    )
    return (
        entry is not None
        and not provision.row
        and any(key and key.unit and (key.value, key.unit) == (entry.number.value, entry.number.unit) for key in keys)
    )


def _is_dormant(usage: Usage, provision: Provision) -> bool:
    """Nothing in the question meets its "if", or the case that it describes has a provision of its own.

    An opening phrase alone, such as "in service", is too often no condition, or one that is met in other words.
    """
    if usage.standing(provision) is not Standing.DORMANT or rival_of(usage, provision):
        return False
    loose = (result for result in usage.answers if result not in usage.pool.formulas_used.values())
    if provision.formula and any(has_its_functions(provision.formula, result) for result in loose):
        return False  # The working sets out to apply it.
    if _is_met_by_evidence(usage, provision) or _is_a_term_of_a_rule(usage, provision):
        return False
    used = [other for other in usage.in_item_of(provision) if other.is_payload and usage.is_used(other)]
    if any(other.sentence is provision.sentence for other in used):
        return False
    has_own_case = any(other.marks and usage.standing(other) >= Standing.OPEN for other in used)
    is_denied = any(sentence.has("negation") for sentence in usage.citing(provision))
    is_optional = provision.has_cue("permission") and not provision.bound
    return has_own_case or is_denied or is_optional or _has_true_condition(provision)


def _is_a_term_of_a_rule(usage: Usage, provision: Provision) -> bool:
    """A rule asks for "0.6 F plus the earth bulge", and this gives the bulge."""
    name = telling(provision.mention.name)
    for rule in usage.pool.evidence_with("modal") if not provision.has_cue("subordinator") else ():
        added = (
            rule.terms((at.end(), rule.clause_at(at.start())[1])) for at in phrase_pattern("signs").finditer(rule.plain)
        )
        if rule is not provision.sentence and any(name & words for words in added):
            return True
    return False


def _is_for_things_not_here(usage: Usage, provision: Provision) -> bool:
    """ "Corridors shall have 100 lx", after a like rule on teaching rooms, which is what the question has."""
    entry, own = provision.entry, subject_words(provision)
    like = (
        p for p in usage.in_item_of(provision) if p.entry and entry and comparable(p.entry, entry) and usage.is_used(p)
    )
    parallel = (p for p in like if p.sentence is not provision.sentence and p.bound == provision.bound != "")
    is_absent = (
        bool(own) and own.isdisjoint(usage.terms_outside(provision.sentence)) and not any(map(names_a_quantity, own))
    )
    return is_absent and any(subject_words(p) and subject_words(p) <= usage.pool.affirmed for p in parallel)


def subject_words(provision: Provision) -> Terms:
    sentence = provision.sentence
    return telling(sentence.terms((0, next((cue.span[0] for cue in sentence.found("verb")), 0))))


def _is_met_by_evidence(usage: Usage, provision: Provision) -> bool:
    """A site report, and not the question, says that "water seeps parallel to the face"."""
    own = provision.item.number if provision.item else None
    groups = (group for number, group in usage.pool.sentences_of.items() if number not in (own, *usage.set_aside))
    reports = (
        s for group in groups for s in group if not has_any(s, "modal", "subordinator", "negation") and not s.mentions
    )
    wanted = telling(frozenset(word.term for word in provision.marks))
    return len(wanted) > 1 and any(2 * len(wanted & report.terms()) >= len(wanted) for report in reports)


def _has_true_condition(provision: Provision) -> bool:
    """ "Where the soil is frozen", and unlike "where W is the weight"."""
    defined = {term(symbol.name) for symbol in symbols(provision.formula)} if provision.formula else set()
    return provision.has_cue("subordinator") and not any(word.term in defined for word in provision.marks[:1])


_EXCUSES = (
    _does_not_apply,
    is_set_aside,
    _is_coefficient_or_option,
    _is_condition,
    _has_better_sibling,
    gives_way_to_a_bound,
    is_outweighed,
    _is_described_less_like_the_case,
    _is_weighed_in_words,
    _does_not_govern,
    _is_optional_relief,
    _gives_way_to_a_given,
    _is_a_known_count,
    is_for_another_case,
    is_waived_by_source,
    is_excluded_by_question,
    is_dismissed,
    is_beyond_a_range_met,
    is_for_the_remaining_cases,
    _reports_an_absence,
    _is_in_a_heading,
    _is_already_included,
    Usage.is_entered_for_its_symbol,
    _is_dormant,
    _is_for_things_not_here,
    is_about_a_coefficient,
    is_outside_the_scope,
    _leads_to_a_formula_used,
    _only_describes_a_place,
    _heads_a_column_used,
)
