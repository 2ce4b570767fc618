"""Whether a clause reaches past what was examined, by a universal or by raising a new concern."""

from __future__ import annotations

import re
from collections.abc import Iterable

from engverify.derive.wording.conditions import reaches_this_case
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import VALUE, Link, Phrase, Word
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import concern_stems, narration, pattern, stems

_NOUN_PHRASE = re.compile(r"(?:[ -](?!(?:is|are|and|to|in|for|so|with|at|that|from)\b)[\w#'@]+){0,4}")
_LABEL_REACH = 30


def listed(words: Iterable[Word]) -> str:
    return ", ".join(f"“{written}”" for written in list(dict.fromkeys(word.written.lower() for word in words))[:6])


def asserted_words(claim: Phrase) -> tuple[Word, ...]:
    """The words that do more than label a number: all of them, or those after the last value."""
    if not claim.states_value or claim.decisions or claim.has("scope.predictions"):
        return claim.words
    return tuple(word for word in claim.words if word.start > claim.prose.rfind(VALUE))


def widened(claim: Phrase, setting: Setting) -> str | None:
    """How the clause claims more than was shown, if it does."""
    for match in pattern("scope.absolutes").finditer(claim.prose):
        if not _is_harmless(match, claim, setting):
            return f"“{claim.text.content[match.start() : match.end()]}” is more than anything here shows."
    for match in pattern("scope.quantifiers").finditer(claim.prose):
        noun = _NOUN_PHRASE.match(claim.prose, match.end())
        end = noun.end() if noun else match.end()
        if _ranges_too_far(match, end, claim, setting):
            return f"“{claim.text.content[match.start() : end]}” goes beyond the case that was checked."
    if _closes_the_matter(claim, setting):
        return "Nothing shows that there is no more to check."
    unexamined = _new_concerns(claim, setting)
    return f"No calculation or evidence here covers {listed(unexamined)}." if unexamined else None


def _echoes_a_source(claim: Phrase, setting: Setting, name: str) -> bool:
    """A source makes an equally sweeping statement about the same things."""
    heavy = {word.stem for word in claim.words if not word.light} - stems("scope.absolutes") or claim.stems
    return any(s.phrase.has(name) and len(heavy & s.sentence_stems) >= len(heavy) / 2 for s in setting.sources)


def _is_harmless(absolute: re.Match[str], claim: Phrase, setting: Setting) -> bool:
    own = [word for word in claim.words if absolute.start() <= word.start < absolute.end()]
    is_a_given_term = " " not in absolute[0] and own and all(word.stem in setting.source_stems for word in own)
    labels_a_value = own and claim.states_value and absolute.start() < (claim.verb_at or claim.prose.find(VALUE))
    if absolute[0] == "no risk" and claim.prose.startswith((" assessment", " analysis", " review"), absolute.end()):
        return True
    hedged = claim.is_negated_at(absolute.start()) and absolute[0].startswith(("guarant", "always", "assur"))
    if (is_a_given_term and not claim.has("scope.additions")) or labels_a_value or hedged:
        return True
    if claim.is_conditional_at(absolute.start()) or _quotes_a_bound(absolute, claim, setting):
        return True
    if not pattern("scope.habitual").fullmatch(absolute[0]):
        return False
    others = [word for word in claim.words if word not in own]
    if claim.decisions:
        # "Adequate regardless of which source is used"
        quiet = bool(re.search(r"\b(?:which|either)\b", claim.prose[absolute.end() :]))
    else:
        about_method = claim.stems & narration("acts") and all(word.light or word.name for word in others)
        # "Must never" states a rule; "can never" promises an outcome.
        forbids = absolute[0] == "never" and force_of(claim) and not claim.prose[: absolute.start()].endswith("can ")
        bounds = claim.states_value or forbids
        quiet = bool(about_method or (bounds and not setting.novel(others)))
    return quiet or _echoes_a_source(claim, setting, "scope.absolutes")


def _quotes_a_bound(absolute: re.Match[str], claim: Phrase, setting: Setting) -> bool:
    """A data sheet's minimum or maximum is what it "guarantees"."""
    figures = [figure for figure in figures_in(claim) if figure.start == absolute.end() + 1]
    bounds = (s.phrase for s in setting.evidence if s.phrase.has("bounds.minimum") or s.phrase.has("bounds.maximum"))
    return any(figure.same_as(other) for bound in bounds for figure in figures for other in figures_in(bound))


def _ranges_too_far(quantifier: re.Match[str], end: int, claim: Phrase, setting: Setting) -> bool:
    wording = claim.prose[quantifier.start() : end]
    if claim.is_negated_at(quantifier.start()) and not claim.decisions:
        return False
    if any(each.start <= quantifier.start() and end <= each.end for each in claim.decisions):
        return False  # "All good."
    if (
        quantifier[0] == "all"
        and " and " in claim.prose[: quantifier.start()]
        and _precedes_a_verdict(quantifier, claim)
    ):
        return False  # "The slope and the width all comply."
    if any(" ".join(wording.split()[:2]) in source.phrase.prose for source in setting.sources):
        return False
    sweeping = bool(claim.decisions or claim.has("scope.predictions") or claim.has("scope.additions"))
    # What is inferred for "all faults" is as wide a claim as a verdict on them.
    is_inferred = claim.has("scope.inferences") and not claim.has_value
    sweeping = sweeping or bool(is_inferred and setting.computes)
    if quantifier[0] == "other":
        if claim.prose.startswith(" words", quantifier.end()):
            return False
        return bool(claim.decisions) and not claim.has_value
    if pattern("scope.beyond").search(wording):
        return sweeping or not claim.has_value
    if quantifier[0] == "any" and claim.has("scope.additions"):
        return True
    if VALUE in wording:
        return False
    if quantifier[0].startswith("any") and (claim.decisions or force_of(claim) is Force.PERMITTED):
        return True
    nouns = [word for word in claim.words if quantifier.end() <= word.start < end]
    if not sweeping or not nouns or any(word.stem in stems("scope.summed_up") for word in nouns):
        return False
    is_measured = claim.has_value and not claim.has("scope.predictions")
    return bool(setting.novel(nouns)) or not (is_measured or _ranges_over_givens(nouns, quantifier[0], setting))


def _precedes_a_verdict(quantifier: re.Match[str], claim: Phrase) -> bool:
    return any(each.start == quantifier.end() + 1 for each in claim.decisions)


def _ranges_over_givens(nouns: list[Word], quantifier: str, setting: Setting) -> bool:
    """To say "all bolts" is fair where the question has bolts; "all loads" is not, where it has one load."""
    plurals = {word.stem for source in setting.sources for word in source.phrase.words if word.written.endswith("s")}
    counted = {stem for s in setting.question if s.phrase.has("scope.distributives") for stem in s.phrase.stems}
    head = next((word for word in nouns if word.written.endswith("s")), nouns[0])
    return quantifier not in ("whole", "entire") and head.stem in plurals | counted


def _closes_the_matter(claim: Phrase, setting: Setting) -> bool:
    """As in "no further checks are needed", unless a source says so or makes a further check conditional."""
    closure = claim.has("scope.closures")
    if not closure or claim.states_value or not (claim.stems & stems("scope.inquiries") or "nothing" in closure[0]):
        return False
    explained = setting.is_worked(claim) or any(each.link is Link.REASON for each in setting.sentence_of(claim))
    conditional = any(source.phrase.condition and source.phrase.stems & claim.stems for source in setting.evidence)
    return not (explained and conditional) and not _echoes_a_source(claim, setting, "scope.closures")


def _is_idiom(word: Word, claim: Phrase) -> bool:
    """It looks like a concern and is not: "no bearing on", "comfortable headroom", "would breach the cap"."""
    idioms = (pattern(name).finditer(claim.prose) for name in ("working.false_concerns", "margins.words"))
    if any(match.start() <= word.start < match.end() for matches in idioms for match in matches):
        return True
    foretells = claim.decisions or claim.has("scope.predictions") or claim.has("scope.dismissals")
    return not foretells and word.stem in stems("working.homonyms")


def _is_ruled_out(word: Word, setting: Setting) -> bool:
    """The word belongs to a rule that does not reach this case."""
    rules = (source.phrase for source in setting.evidence if word.stem in source.phrase.stems)
    return any(force_of(rule) and reaches_this_case(rule, setting) is False for rule in rules)


def _new_concerns(claim: Phrase, setting: Setting) -> list[Word]:
    words = [word for word in asserted_words(claim) if not word.conditional and not _is_idiom(word, claim)]
    reasoned = len(setting.sentence_of(claim)) > 1 and (claim.negated or force_of(claim))
    if reasoned or setting.cited(claim):
        words = [word for word in words if word.stem in concern_stems() and not _is_ruled_out(word, setting)]
    if claim.states_value and not claim.decisions and not claim.has("scope.additions"):
        # "12 mm of deflection" only labels its number.
        value = claim.prose.rfind(VALUE)
        words = [word for word in words if word.start > value + _LABEL_REACH or "," in claim.prose[value : word.start]]
    unexamined = setting.unexamined(words, dismissed=not claim.decisions)
    if claim.decisions:
        # With no question to say what the symbols mean, "so it is adequate in shear" is their only label.
        is_label = not setting.sources and setting.computes and not claim.has("scope.additions")
        one_check = len(unexamined) == 1 and unexamined[0].stem in stems("working.everyday_checks")
        return [] if is_label and one_check else unexamined
    if claim.has("scope.dismissals") or "govern" in claim.stems:
        return unexamined
    is_heading = claim.verb_at is None and claim.link is Link.NONE and not claim.prose.endswith(".")
    if claim.link is Link.REASON or is_heading or setting.is_caption(claim):
        return []
    return [word for word in unexamined if word.stem not in setting.source_stems]
