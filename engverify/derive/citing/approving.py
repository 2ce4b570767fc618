"""The last look before a claim is approved: its value agrees, but is its subject the passage's?"""

from __future__ import annotations

import re
from collections.abc import Sequence

from engverify.derive.citing.accounting import unaccounted
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.offers import OUTER_HEADING, Offer
from engverify.derive.citing.scoping import excluded
from engverify.derive.citing.vocabulary import compounds, opposites, phrases, rough_terms, says

_DENIED = re.compile(
    r"\b[Nn]on-?(?P<prefixed>[a-z]{4,})|\b[Uu]n(?!i|der)(?P<undone>[a-z]{3,}ed)\b"
    r"|\b(?:is|are|has|have|was) not (?:been )?(?:[a-z]+ )??(?P<participle>[a-z]{3,}ed)\b"
)
_PURPOSE = re.compile(r"\bfor (?:an? |the )?([a-z]{3,}(?: [a-z]{3,})?)\b(?! \d)")
_LACKING = re.compile(r"\b(?:without|with no|having no|lacking) (?:an? |any |the )?([a-z]{3,}(?: [a-z]{3,})?)")
_AND_MORE = re.compile(r"\b(?:and|plus|as well as|together with|followed by) ((?:[a-z-]+ ?){1,3})")
_PERIOD = re.compile(r"(?: times?)? (?:an?|each|every|per) (?:calendar )?(hour|shift|day|week|month|year)\b")
_MORE_REACH = 60
_ADDED_TO = re.compile(r"(?: ?\([^()]*\))?,? plus (?!or\b)\d")


def objection(claim: Claim, deciding: Sequence[Offer], excerpts: Sequence[Excerpt]) -> str:
    """Empty if there is none. The first offer decided, and the others bear out the claim's further figures."""
    offer = deciding[0]
    if says("lifting", offer.text.content[offer.figure.span[1] :][:_MORE_REACH]) and not _is_negative(claim):
        return "But that sentence says where the value does not apply."
    if _ADDED_TO.match(offer.text.content, offer.figure.span[1]) and len(claim.figures) < 3:
        return "But the source adds to that value."
    if thing := _excluded_thing(claim, offer):
        return f"But the rule makes an exception of “{thing}”."
    if period := _other_period(claim, offer):
        return f"But it counts them by the {period}."
    if lacking := _lacks_what_is_asked(claim, offer):
        return f"But the claim's case is “{lacking}”, which the rule speaks of."
    if further := _further_statement(claim, offer):
        return f"But it says nothing of “{further}”."
    word = _opposite_case(claim, offer) or _other_thing(claim, offer, excerpts) or _other_polarity(claim, offer)
    word = word or _other_purpose(claim, offer) or unaccounted(claim, deciding, excerpts)
    return f"But it does not say so of the claim's “{word}”." if word else ""


def _is_negative(claim: Claim) -> bool:
    return any(says(name, claim.prose) for name in ("negation", "waiving", "contrary"))


def _things_excluded(offer: Offer) -> list[frozenset[str]]:
    return [terms for text in (offer.text, *offer.excerpt.leads) for terms in excluded(text.content)]


def _excluded_thing(claim: Claim, offer: Offer) -> str:
    named = {word.term for word in claim.reading.words if word.span[0] < claim.set_aside_from and not word.negated}
    # "Plastic mains" are among "plastic pipelines".
    kinds = (frozenset(filter(opposites, terms)) or terms for terms in _things_excluded(offer))
    found = next((terms for terms in kinds if terms <= named and not says("elsewhere", claim.prose)), ())
    return " ".join(sorted((_as_written(claim, stem) for stem in found), key=claim.prose.find))


def _other_period(claim: Claim, offer: Offer) -> str:
    """ "Twice each week" against "twice each calendar year"."""
    theirs = _PERIOD.match(offer.text.content, offer.figure.span[1])
    ours = {found[1] for figure in claim.figures if (found := _PERIOD.match(claim.prose, figure.span[1]))}
    return theirs[1] if theirs and ours and theirs[1] not in ours else ""


def _lacks_what_is_asked(claim: Claim, offer: Offer) -> str:
    """ "A trench without a ladder complies", where the rule is for ladders."""
    text = offer.text.content
    if not claim.verdict or says("negation", text) or _LACKING.search(text):
        return ""
    return next((found[0] for found in _LACKING.finditer(claim.prose) if rough_terms(found[1]) & rough_terms(text)), "")


def left_out(claim: Claim, offer: Offer) -> str:
    """The claim says that "only" this is needed, and the source goes on to ask for more."""
    if not says("exclusive", claim.prose):
        return ""
    text, end = offer.text.content, offer.figure.span[1]
    rests = (found[1] for found in _AND_MORE.finditer(text, end) if found.start() - end <= _MORE_REACH)
    return next(
        (
            rest.strip().removesuffix(" or")
            for rest in rests
            if rough_terms(rest) and not rough_terms(rest) & claim.terms
        ),
        "",
    )


def _further_statement(claim: Claim, offer: Offer) -> str:
    """As in "… and must be painted yellow", which the value does not establish."""
    for joint in phrases("further_statement").finditer(claim.prose):
        rest = claim.prose[joint.end() :]
        terms = rough_terms(rest)
        is_unsaid = 2 * sum(bool(offer.strength(stem)) for stem in terms) < len(terms)
        is_unsaid |= says("regardless", joint[0]) and not says("regardless", offer.text.content)
        if is_unsaid and all(figure.span[0] < joint.start() for figure in claim.figures):
            return (joint[0] + rest).replace("§", "…").strip(" .")
    return ""


def _as_written(claim: Claim, stem: str) -> str:
    return next((claim.prose[slice(*word.span)] for word in claim.reading.words if word.term == stem), stem)


def _opposite_case(claim: Claim, offer: Offer) -> str:
    """The claim says "plastic", and the clause or its title only "steel"."""
    for stem in sorted(claim.terms):
        rivals = (opposites(stem) - claim.terms).difference(*_things_excluded(offer))
        has_rival = any(offer.strength(rival) >= OUTER_HEADING for rival in rivals)
        if not offer.strength(stem) and (has_rival or says("special_cases", _as_written(claim, stem))):
            return _as_written(claim, stem)
    theirs = compounds(offer.text.content)
    for kind, noun in sorted(compounds(claim.prose) - theirs):
        if any((rival, noun) in theirs for rival in opposites(kind)) and not offer.strength(kind):
            return f"{_as_written(claim, kind)} {_as_written(claim, noun)}"
    return ""


def _other_thing(claim: Claim, offer: Offer, excerpts: Sequence[Excerpt]) -> str:
    """The claim says "oil tank". The passage does not, and its document has such a thing elsewhere."""
    excerpt = offer.excerpt
    section = excerpt.pin.clause.partition("(")[0]
    for kind, noun in sorted(compounds(claim.prose)):
        # A "bearing factor" is no "fitting factor", though the clause may speak of bearing.
        is_named_by_kind = says("named_by_kind", noun) and (kind, noun) not in compounds(offer.text.content)
        is_one_word = _as_written(claim, kind) == _as_written(claim, noun) and _as_written(claim, kind).isupper()
        is_in_heading = any((kind, noun) in compounds(heading) for heading in excerpt.item.headings[1:])
        if (
            is_one_word
            or (is_in_heading and not is_named_by_kind)
            or kind not in claim.terms
            or (offer.strength(kind) > OUTER_HEADING and not is_named_by_kind)
        ):
            continue
        holders = [
            each for each in excerpts if each.pin.file == excerpt.pin.file and (kind, noun) in compounds(each.content)
        ]
        is_beside = any(
            each.pin.clause.partition("(")[0] == section and each.pin.clause != excerpt.pin.clause for each in holders
        )
        is_replaced = (is_named_by_kind or not offer.strength(kind)) and _has_other_kind(excerpt, noun, claim)
        if (is_beside and offer.strength(noun) <= OUTER_HEADING) or (holders and is_replaced):
            return f"{_as_written(claim, kind)} {_as_written(claim, noun)}"
    return ""


def _has_other_kind(excerpt: Excerpt, noun: str, claim: Claim) -> bool:
    texts = (*(text.content for text in (*excerpt.texts, *excerpt.leads)), excerpt.item.title)
    kinds = {kind for text in texts for kind, other in compounds(text) if other == noun}
    return bool(kinds) and not kinds & claim.terms


def _other_purpose(claim: Claim, offer: Offer) -> str:
    """The claim says "for forklifts", which the passage lacks, and the passage "for pedestrians"."""
    theirs = (rough_terms(found[1]) for found in _PURPOSE.finditer(offer.text.content))
    if not any(terms and not terms & claim.terms for terms in theirs):
        return ""
    ours = ((found[1], rough_terms(found[1]) & claim.terms) for found in _PURPOSE.finditer(claim.prose))
    return next((words for words, terms in ours if terms and not any(map(offer.strength, terms))), "")


def _other_polarity(claim: Claim, offer: Offer) -> str:
    """ "Tested" against "not tested". Where the source has both, a denial must be the first after the value."""
    source = offer.text.content
    theirs, following = _polarities(source), _polarities(source[offer.figure.span[1] :])
    for stem, denials in sorted(_polarities(claim.prose).items()):
        is_absent = stem in theirs and not set(denials) & set(theirs[stem])
        if is_absent or (all(denials) and following.get(stem, [True])[0] is False):
            return _as_written(claim, stem)
    return ""


def _polarities(text: str) -> dict[str, list[bool]]:
    """For each term, whether each of its mentions is denied."""
    denied = {match.end(): match[match.lastgroup or 0] for match in _DENIED.finditer(text)}
    found: dict[str, list[bool]] = {}
    for word in re.finditer(r"[A-Za-z]+", text):
        for stem in rough_terms(denied.get(word.end(), word[0])):
            found.setdefault(stem, []).append(word.end() in denied)
    return found
