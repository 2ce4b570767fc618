"""Where a claim has the source's values and words, and turns one of them round."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, takewhile

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import direction, same_value
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.figures import Figure, named_bound, read
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import phrases, rough_terms, says, tokens
from engverify.model.pins import Text
from engverify.reading.words import any_of, word_lists

_DENIED = re.compile(
    r"\b[Nn]on-?(?P<prefixed>[a-z]{4,})|\b[Uu]n(?!i|der)(?P<undone>[a-z]{3,}ed|known)\b"
    r"|\b(?:is|are|has|have|was) not (?:been )?(?:[a-z]+ )??(?P<participle>[a-z]{3,}(?:ed|ive)|known)\b"
    r"|\b(?:does|do)(?: not|n't) (?P<verb>[a-z]{4,})\b"
)
_NON = re.compile(r"(?i)\bnon[- ]?([a-z]{4,})")
_UNDONE = re.compile(r"(?:in|im|un|non)(?!flam)([a-z]{3,}(?:[ai]ble|ate|[ae]nt|ive|ect|ical))")
_QUALIFIED = re.compile(
    r"\.? (?:(?:the|an?|any|each|its|such) )?(?:upper |lower |finish |[a-z]+/)?([A-Za-z]{3,})(?: ([a-z]{3,}))?"
)


def reversal(claim: Claim, offer: Offer, excerpts: Sequence[Excerpt]) -> str:
    """The claim's words that the source has the other way round; empty if there are none."""
    is_headed_alike = named_bound(offer.head) == named_bound(claim.prose) != ""
    pole = "" if is_headed_alike else opposite_pole(claim.prose, offer.context)
    pole = pole or _opposite_side(claim, offer, excerpts)
    tests = (
        _opposite_stance,
        _opposite_bound,
        _opposite_course,
        _opposite_head,
        _opposite_polarity,
        _opposite_exception,
    )
    return pole or next(filter(None, (test(claim, offer) for test in tests)), "")


def _opposite_side(claim: Claim, offer: Offer, excerpts: Sequence[Excerpt]) -> str:
    """A "distance from the working level" leaves it to the paragraphs beside it whether that is above or below."""
    pin = offer.pin
    if "(" not in pin.clause or any(says(side, text) for side in ("above", "below") for text in offer.context):
        return ""
    parent = pin.clause.rpartition("(")[0] + "("
    beside = (each.content for each in excerpts if each.pin.file == pin.file and each.pin.clause.startswith(parent))
    pole = opposite_pole(claim.prose, [" ".join(beside)])
    return pole if says("above", pole) or says("below", pole) else ""


@cache
def _poles() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    pairs = [(any_of(one.split(", ")), any_of(other.split(", "))) for one, other in word_lists("citing")["poles"]]
    return pairs + [(other, one) for one, other in pairs]


@lru_cache(maxsize=1024)
def _qualified_by(pole: re.Pattern[str], text: str) -> tuple[tuple[str, ...], ...]:
    """Each such word, with the one or two that follow it."""
    found = ((word[0], _QUALIFIED.match(text, word.end())) for word in pole.finditer(text))
    return tuple((word, *filter(None, nouns.groups())) for word, nouns in found if nouns)


def _is_qualified(noun: str, pole: re.Pattern[str], text: str) -> bool:
    return any(rough_terms(noun) & rough_terms(first) for _, first, *_ in _qualified_by(pole, text))


def opposite_pole(claimed: str, texts: Sequence[str]) -> str:
    """ "Below the landing" against "above the landing". The first of the texts to have either decides."""
    for ours, theirs in _poles():
        for word, *nouns in _qualified_by(ours, claimed):
            # Of "minimum bolt preload", a text may have the second noun alone.
            named = ((noun, text) for text in texts for noun in _first_in(nouns, text))
            sides = ([_is_qualified(noun, pole, text) for pole in (ours, theirs)] for noun, text in named)
            if next(filter(any, sides), None) == [False, True]:
                return f"{word} {nouns[0]}"
    return ""


def _first_in(nouns: list[str], text: str) -> list[str]:
    return [noun for noun in nouns if rough_terms(noun) & rough_terms(text)][:1]


def undone(claimed: str, source: str) -> str:
    """ "Compatible" against "incompatible", either way round."""
    ours, theirs = tokens(claimed), tokens(source)
    for prefixed, plain in ((ours, theirs), (theirs, ours)):
        for found in filter(None, map(_UNDONE.fullmatch, sorted(prefixed - plain))):
            if found[1] in plain - prefixed:
                return found[1]
    return ""


def is_other_side(claim: Claim, figure: Figure, source: Figure, text: str) -> bool:
    """ "Spans over 6 m are not allowed" says what "at most 6 m" says."""
    ours, theirs = says("rejecting", claim.prose) and not claim.denies_a_bound, says("rejecting", text)
    return ours != theirs and (figure if ours else source).bound in ("<", ">")


def _opposite_stance(claim: Claim, offer: Offer) -> str:
    """The claim forbids, waives or fixes a value that the source sets as a limit."""
    source, figure = offer.figure, claim.figures[-1]
    is_beyond = any(direction(each.bound) * direction(source.bound) < 0 for each in claim.figures)
    if claim.verdict is not None or is_beyond or not source.bound or offer.is_trigger:
        return ""
    names = ("banning", "waiving") if offer.bases else ("banning", "waiving", "fixing")
    cues = (phrases(name).search(claim.prose) for name in names if not any(says(name, text) for text in offer.context))
    denies_all = claim.prose.startswith("No ") and not figure.bound and not says("contrary", offer.text.content)
    return next((cue[0] for cue in cues if cue), "No" if denies_all else "")


def _opposite_head(claim: Claim, offer: Offer) -> str:
    """The column is for what is "non-critical", and the claim for what is "critical"."""
    denied = frozenset[str]().union(*map(rough_terms, _NON.findall(offer.head))) & claim.terms
    is_affirmed = not (_NON.search(claim.prose) or says("negation", claim.prose) or says("contrary", claim.prose))
    return claim.as_written(min(denied)) if denied and is_affirmed else ""


def _opposite_exception(claim: Claim, offer: Offer) -> str:
    """ "Unless there is no barrier", where the source has its barrier with no denial."""
    aside = claim.prose[claim.set_aside_from :]
    theirs = offer.text.content[offer.figure.span[1] :]
    is_turned = says("lacking", aside) and not says("lacking", theirs)
    return aside.replace("§", "…").strip(" .") if is_turned else ""


def _opposite_bound(claim: Claim, offer: Offer) -> str:
    """Of any of the claim's figures, since one that only chose the value has not been judged."""
    for figure in (each for each in claim.figures if each.bound):
        stated = (
            each
            for text in _earlier(offer)
            if len(claim.figures) > 1
            for each in read(text.content, claim.units).figures
        )
        bounded = (each for each in (offer.figure, *offer.keys, *offer.around, *stated) if each.bound)
        alike = [each for each in bounded if same_value(figure, each, claim.units)]
        is_opposed = {direction(each.bound) for each in alike} == {-direction(figure.bound)}
        is_restated = offer.figure in alike and is_other_side(claim, figure, offer.figure, offer.text.content)
        if is_opposed and claim.verdict is not False and not is_restated:
            return figure.written
    return ""


def _earlier(offer: Offer) -> Iterator[Text]:
    """The sentences before it in its paragraph, which may state its condition."""
    before = takewhile(lambda text: text is not offer.text, offer.excerpt.item.passage.sentences)
    return (text for text in before if offer.column is None and text.pin().clause == offer.pin.clause)


def _opposite_course(claim: Claim, offer: Offer) -> str:
    """ "From 12° to 90°", where the source goes from 90° to 12°."""
    source = offer.text.content
    stated = read(source, claim.units).figures
    for start, end in pairwise(claim.figures):
        if claim.prose[: start.span[0]].endswith("from ") and claim.prose[start.span[1] : end.span[0]] == " to ":
            first, last = ([each.span for each in stated if same_value(at, each, claim.units)] for at in (start, end))
            if first and last and max(last) < min(first):
                return claim.prose[start.span[0] : end.span[1]]
    return ""


def _opposite_polarity(claim: Claim, offer: Offer) -> str:
    """ "Tested" against "not tested". Where the source has both, a denial must be the first after the value."""
    source = offer.text.content
    theirs, following = _polarities(source), _polarities(source[offer.figure.span[1] :])
    for stem, denials in sorted(_polarities(claim.prose).items()):
        is_absent = stem in theirs and not set(denials) & set(theirs[stem])
        if is_absent or (all(denials) and following.get(stem, [True])[0] is False):
            return claim.as_written(stem)
    return ""


def _polarities(text: str) -> dict[str, list[bool]]:
    """For each term, whether each of its mentions is denied."""
    denied = {match.end(): match[match.lastgroup or 0] for match in _DENIED.finditer(text)}
    found: dict[str, list[bool]] = {}
    for word in re.finditer(r"[A-Za-z]+", text):
        for stem in rough_terms(denied.get(word.end(), word[0])):
            found.setdefault(stem, []).append(word.end() in denied)
    return found
