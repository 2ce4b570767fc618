"""Judges a claim's figure against the one value of the source that it was matched to."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits, direction, pairs, same_number, same_value
from engverify.derive.citing.figures import Figure, read
from engverify.derive.citing.matching import Match
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.reversing import is_other_side
from engverify.derive.citing.vocabulary import phrases, says
from engverify.notation.rendering import quantity

_BOUND_WORDS = {"≤": "at most ", "≥": "at least ", "<": "less than ", ">": "more than ", "": ""}


def judge_match(claim: Claim, match: Match) -> Judged:
    figure, offer = match.figure, match.offer
    if not match.has_unit:
        figure = replace(figure, number=replace(figure.number, unit=None), twins=())
    if is_test := _is_about_compliance(claim, figure, offer):
        result, why = _compliance(claim, figure, offer)
    else:
        result, why = _report(claim, figure, offer)
    if not match.has_unit and not (result.holds and _unit_is_named(match)):
        result, why = Result.UNDECIDED, f"gives {stated(offer)}, and the table does not say in what unit"
    message = f"{place_of(offer.pin)} {why}: “{_quote(offer)}”"
    corrected = None if result.holds or result is Result.UNDECIDED else stated(offer)
    working = _comparison(claim, figure, offer) if is_test else ""
    return Judged(claim.text, result, message, offer.pins, corrected, working or _conversion(claim, figure, offer))


def _unit_is_named(match: Match) -> bool:
    """The unit stands somewhere in the table's heads, or in the text above it."""
    unit, excerpt = match.figure.number.unit, match.offer.excerpt
    texts = (*excerpt.leads, *excerpt.group, *excerpt.texts, *(excerpt.table.header if excerpt.table else ()))
    words = {word.strip("().,[]:").lower() for text in texts for word in text.content.split()}
    return bool(unit and unit.text.lower() in words)


def stated(offer: Offer) -> str:
    ends = sorted(filter(None, (offer.figure, offer.other_end)), key=lambda figure: figure.span)
    return " and ".join(_BOUND_WORDS[figure.bound] + figure.written for figure in ends)


def _quote(offer: Offer) -> str:
    excerpt = offer.excerpt
    if excerpt.table and offer.column is not None:
        label = excerpt.texts[0].content or " ".join(text.content for text in excerpt.group[-1:])
        row = f"{label}, " if offer.column and label else ""
        return f"{row}{excerpt.table.header[offer.column].content}: {offer.text.content}"
    return excerpt.content if offer.text in excerpt.texts else f"{offer.text.content} {excerpt.content}"


def _comparison(claim: Claim, figure: Figure, offer: Offer) -> str:
    """The demand first: the value under a ceiling, or the floor under the value."""
    limit = offer.figure
    found, sign = pairs(figure, limit, claim.units), direction(limit.bound or offer.implied_bound)
    if not found or not sign or offer.other_end or limit.upper or limit.tolerance:
        return ""
    converted = quantity(found[0].stated, figure.number.unit) if found[0].is_converted else limit.written
    sides = [(found[0].claimed, figure.written), (found[0].stated, converted)]
    (demand, demanded), (capacity, allowed) = sides[::-sign]
    return f"{demanded} {'≤' if demand < capacity or found[0].is_exact else '>'} {allowed}"


def _conversion(claim: Claim, figure: Figure, offer: Offer) -> str:
    found = pairs(figure, offer.figure, claim.units)
    if not found or not found[0].is_converted:
        return ""
    return f"{offer.figure.written} = {quantity(found[0].stated, figure.number.unit)}"


def _is_about_compliance(claim: Claim, figure: Figure, offer: Offer) -> bool:
    """ "A 40 in rail is OK" and "a rail may be 40 in" test a value. "The limit is 40 in" reports one."""
    if (figure.bound and not claim.describes(figure)) or figure.upper or figure.tolerance:
        return claim.verdict is False and not offer.is_trigger
    is_limited = offer.figure.bound or offer.figure.upper or offer.figure.tolerance
    is_permitted = says("permission", claim.prose) and bool(is_limited) and offer.column is None
    is_permitted &= not offer.is_trigger
    return claim.verdict is not None or is_permitted


def _compliance(claim: Claim, figure: Figure, offer: Offer) -> tuple[Result, str]:
    if offer.is_trigger:
        return Result.UNDECIDED, f"has {stated(offer)} as a condition, and not as a limit"
    limits = filter(None, (offer.figure, offer.other_end))
    tests = [admits(limit, figure, claim.units, offer.implied_bound) for limit in limits]
    is_the_limit = same_value(figure, offer.figure, claim.units)
    if None in tests and (not is_the_limit or claim.verdict is False):
        is_short = any(pair.claimed < pair.stated for pair in pairs(figure, offer.figure, claim.units))
        is_fixed = phrases("fixing").search(offer.text.content[: offer.figure.span[0]][-12:])
        is_required = is_fixed or (is_short and says("binding", offer.text.content))
        if offer.column is None and claim.verdict is not False and is_required:
            return Result.MISSTATED, f"requires {stated(offer)}, not {figure.written}"
        return Result.UNDECIDED, f"gives {stated(offer)}, and does not say whether that is a minimum or a maximum"
    complies = False not in tests
    verdict = claim.verdict_on(0 if offer.other_end else direction(offer.figure.bound or offer.implied_bound))
    result = Result.UNDECIDED if verdict is None else Result.STATED if complies == verdict else Result.MISSTATED
    return result, f"sets {stated(offer)}, which {figure.written} {'meets' if complies else 'does not meet'}"


def _report(claim: Claim, figure: Figure, offer: Offer) -> tuple[Result, str]:
    source = offer.figure
    if figure.upper:
        is_same = _same_range(claim, figure, offer)
    elif source.upper or source.tolerance:
        is_same = _is_in_band(claim, figure, source)
    else:
        is_same = same_value(figure, source, claim.units, roughly=says("approximate", claim.prose))
    if not is_same and figure.upper and _has_both_ends(claim, figure, offer):
        return Result.UNDECIDED, f"has both ends of {figure.written}, but not as one range"
    if not is_same and _is_an_instance(claim, figure, offer):
        return _instance(claim, figure, offer)
    if not is_same:
        is_slip = math.isclose(figure.number.value, _as_printed(source)) and figure.number.unit != source.number.unit
        is_slip = is_slip and not same_value(figure, source, claim.units)
        if is_slip and not source.number.unit and offer.column is None:
            return Result.UNDECIDED, f"gives {stated(offer)}, and does not say in what unit"
        return Result.WRONG_UNIT if is_slip else Result.MISSTATED, f"gives {stated(offer)}, not {figure.written}"
    if figure.tolerance and not same_number(figure.tolerance, source.tolerance, claim.units):
        return Result.MISSTATED, f"gives {stated(offer)}, not {figure.written}"
    if direction(figure.bound) * direction(source.bound) < 0 and not is_other_side(
        claim, figure, source, offer.text.content
    ):
        is_a_condition = claim.is_condition(figure)
        result = Result.UNDECIDED if is_a_condition or not _has_plain_direction(claim, offer) else Result.MISSTATED
        return result, f"sets {stated(offer)}, not {_BOUND_WORDS[figure.bound]}{figure.written}"
    if figure.bound and not (source.bound or source.upper or source.tolerance or _implies(offer, figure.bound)):
        return Result.UNDECIDED, f"gives {stated(offer)}, and does not say “{_BOUND_WORDS[figure.bound].strip()}”"
    if says("binding", claim.prose) and _only_advises(offer) and not says("advising", claim.prose):
        return Result.UNDECIDED, f"recommends {stated(offer)}, and does not require it"
    return Result.STATED, f"gives {stated(offer)}"


def _has_plain_direction(claim: Claim, offer: Offer) -> bool:
    """Not where the sentence has the value twice, or where a lead-in gives it by way of a denial."""
    figures = read(offer.text.content, claim.units).figures
    alike = [each for each in figures if same_value(each, offer.figure, claim.units)]
    is_from_denial = not any(each.bound for each in alike) and any(
        lead.content.startswith("No ") for lead in offer.excerpt.leads
    )
    return len({each.bound for each in alike}) < 2 and not is_from_denial


def _implies(offer: Offer, bound: str) -> bool:
    """By a word such as "withstand", or by a "minimum" in what is read with the value."""
    is_item = not says("verbs", offer.text.content)
    names = ("floor", "implied_floor") if direction(bound) > 0 else ("ceiling", "implied_ceiling")
    is_hinted = any(says(name, text) for text in (offer.context if is_item else [offer.text.content]) for name in names)
    is_hinted |= bool(offer.bases) and says("at_least" if direction(bound) > 0 else "at_most", offer.text.content)
    return is_hinted and direction(offer.implied_bound) != -direction(bound)


def _is_an_instance(claim: Claim, figure: Figure, offer: Offer) -> bool:
    """ "Our 12 ft scaffold needs a rail" does not misquote "more than 10 ft"."""
    is_the_subject = claim.is_own_case(figure) and (len(claim.figures) == 1 or claim.describes(figure))
    return is_the_subject and offer.is_trigger and bool(offer.figure.bound)


def _instance(claim: Claim, figure: Figure, offer: Offer) -> tuple[Result, str]:
    applies = admits(offer.figure, figure, claim.units)
    is_plain = not any(says(name, claim.prose) for name in ("negation", "contrary", "waiving", "permission"))
    is_obliged = says("obliging", offer.text.content) and not says("negation", offer.text.content)
    holds = applies and is_plain and is_obliged and all(map(offer.strength, claim.terms))
    why = f"is for {stated(offer)}, which {'takes in' if applies else 'leaves out'} {figure.written}"
    return Result.STATED if holds else Result.UNDECIDED, why


def _as_printed(source: Figure) -> float:
    """Before a column's scale was applied."""
    first = source.written.split()[0].replace(",", "")
    return float(first) if first.replace(".", "", 1).isdigit() else source.number.value


def _only_advises(offer: Offer) -> bool:
    texts = (text.content for text in (offer.text, *reversed(offer.excerpt.leads)))
    rule = next((text for text in texts if says("advising", text) or says("binding", text)), "")
    return says("advising", rule) and not says("obliging", rule)


def _ends(source: Figure, other_end: Figure | None) -> list[Figure]:
    """The low and the high end of a range, a band or a pair of limits."""
    plain = replace(source, upper=None, tolerance=None)
    if source.upper:
        return [plain, replace(plain, number=source.upper, twins=())]
    if source.tolerance and source.tolerance.unit in (None, source.number.unit):
        values = (source.number.value + sign * source.tolerance.value for sign in (-1, 1))
        return [replace(plain, number=replace(source.number, value=value), twins=()) for value in values]
    return sorted((source, other_end), key=lambda end: -direction(end.bound)) if other_end else []


def _same_range(claim: Claim, figure: Figure, offer: Offer) -> bool:
    ours, theirs = _ends(figure, None), _ends(offer.figure, offer.other_end)
    return bool(theirs) and all(same_value(a, b, claim.units) for a, b in zip(ours, theirs, strict=True))


def _has_both_ends(claim: Claim, figure: Figure, offer: Offer) -> bool:
    stated_there = read(offer.text.content, claim.units).figures
    is_a_range = offer.other_end or offer.figure.upper or offer.figure.tolerance
    found = (any(same_value(end, each, claim.units) for each in stated_there) for end in _ends(figure, None))
    return not is_a_range and all(found)


def _is_in_band(claim: Claim, figure: Figure, source: Figure) -> bool:
    """A limit is one end of the band. A plain value is a tolerance's nominal, or anywhere in a range."""
    ends = _ends(source, None)
    if figure.bound and ends:
        return same_value(figure, ends[direction(figure.bound) < 0], claim.units)
    if source.tolerance:
        return same_value(figure, source, claim.units)
    return bool(admits(source, figure, claim.units)) or any(same_value(figure, end, claim.units) for end in ends)
