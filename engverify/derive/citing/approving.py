"""The last look before a claim is approved: its value agrees, but is its subject the passage's?"""

from __future__ import annotations

import re
from collections.abc import Sequence

from engverify.derive.citing.accounting import unaccounted
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.offers import OUTER_HEADING, Offer
from engverify.derive.citing.reversing import reversal
from engverify.derive.citing.vocabulary import compounds, opposites, phrases, rough_terms, says
from engverify.model.packet import Reach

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
    if _is_condemned(offer) and not (_is_negative(claim) or says("rejecting", claim.prose) or claim.verdict is False):
        return "But that sentence rules it out."
    if _ADDED_TO.match(offer.text.content, offer.figure.span[1]) and len(claim.figures) < 3 and not offer.bases:
        return "But the source adds to that value."
    if says("owning", claim.prose) and offer.excerpt.item.reach is Reach.FOUND and _only_describes(claim):
        return "But the claim describes a thing of its own, which no document can confirm."
    if thing := _excluded_thing(claim, offer):
        return f"But the rule makes an exception of “{thing}”."
    if period := _other_period(claim, offer):
        return f"But it counts them by the {period}."
    if lacking := _lacks_what_is_asked(claim, offer):
        return f"But the claim's case is “{lacking}”, which the rule speaks of."
    if further := _further_statement(claim, offer):
        return f"But it says nothing of “{further}”."
    word = _opposite_case(claim, offer) or _other_thing(claim, offer, excerpts) or reversal(claim, offer, excerpts)
    word = word or _other_purpose(claim, offer) or unaccounted(claim, deciding, excerpts)
    return f"But it does not say so of the claim's “{word}”." if word else ""


def _is_condemned(offer: Offer) -> bool:
    """ "Gluing one of the two faces is not recommended" has the value, for what is not to be done."""
    rest = re.split(r"[,;]| and | but ", offer.text.content[offer.figure.span[1] :])[0]
    return not offer.figure.bound and offer.column is None and says("condemning", rest)


def _only_describes(claim: Claim) -> bool:
    return claim.verdict is None and not any(says(name, claim.prose) for name in ("predicating", "permission"))


def _is_negative(claim: Claim) -> bool:
    return any(says(name, claim.prose) for name in ("negation", "waiving", "contrary"))


def _excluded_thing(claim: Claim, offer: Offer) -> str:
    named = {word.term for word in claim.reading.words if word.span[0] < claim.set_aside_from and not word.negated}
    # "Plastic mains" are among "plastic pipelines".
    kinds = (frozenset(filter(opposites, terms)) or terms for terms in offer.things_excluded)
    found = next((terms for terms in kinds if terms <= named and not says("elsewhere", claim.prose)), ())
    return " ".join(sorted((claim.as_written(stem) for stem in found), key=claim.prose.find))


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


def _opposite_case(claim: Claim, offer: Offer) -> str:
    """The claim says "plastic", and the clause or its title only "steel"."""
    for stem in sorted(claim.terms):
        rivals = (opposites(stem) - claim.terms).difference(*offer.things_excluded)
        has_rival = any(offer.strength(rival) >= OUTER_HEADING for rival in rivals)
        if not offer.strength(stem) and (has_rival or says("special_cases", claim.as_written(stem))):
            return claim.as_written(stem)
    theirs = compounds(offer.text.content)
    for kind, noun in sorted(compounds(claim.prose) - theirs):
        if any((rival, noun) in theirs for rival in opposites(kind)) and not offer.strength(kind):
            return f"{claim.as_written(kind)} {claim.as_written(noun)}"
    return ""


def _other_thing(claim: Claim, offer: Offer, excerpts: Sequence[Excerpt]) -> str:
    """The claim says "oil tank". The passage does not, and its document has such a thing elsewhere."""
    excerpt = offer.excerpt
    section = excerpt.pin.clause.partition("(")[0]
    for kind, noun in sorted(compounds(claim.prose)):
        # A "bearing factor" is no "fitting factor", though the clause may speak of bearing.
        is_named_by_kind = says("named_by_kind", noun) and (kind, noun) not in compounds(offer.text.content)
        is_one_word = claim.as_written(kind) == claim.as_written(noun) and claim.as_written(kind).isupper()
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
            return f"{claim.as_written(kind)} {claim.as_written(noun)}"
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
