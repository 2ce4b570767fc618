"""Whether a clause reaches past what was examined: by a universal, a new subject or a new concern."""

from __future__ import annotations

import re
from collections.abc import Iterable

from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import VALUE, Link, Phrase, Word
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import narration, pattern, stems


def listed(words: Iterable[Word]) -> str:
    return ", ".join(f"“{written}”" for written in list(dict.fromkeys(word.written.lower() for word in words))[:6])


def asserted_words(claim: Phrase) -> tuple[Word, ...]:
    """The words that do more than label a number: all of them, or those after the last value."""
    if not claim.states_value or claim.decisions or claim.has("scope.predictions"):
        return claim.words
    return tuple(word for word in claim.words if word.start > claim.prose.rfind(VALUE))


def widened(claim: Phrase, setting: Setting) -> str | None:
    """How the clause claims more than was shown, if it does."""
    return _absolute(claim, setting) or _universal(claim, setting) or _new_concern(claim, setting)


def _quoted(claim: Phrase, match: re.Match[str]) -> str:
    return f"“{claim.text.content[match.start() : match.end()]}”"


def _echoes_a_source(claim: Phrase, setting: Setting, *names: str) -> bool:
    """A source makes an equally sweeping statement about the same things."""
    heavy = {word.stem for word in claim.words if not word.light} - stems("scope.absolutes")
    return any(
        len(heavy & source.sentence_stems) >= 0.5 * len(heavy) and any(source.phrase.has(name) for name in names)
        for source in setting.sources
    )


def _absolute(claim: Phrase, setting: Setting) -> str | None:
    for match in pattern("scope.absolutes").finditer(claim.prose):
        word = [each for each in claim.words if match.start() <= each.start < match.end()]
        names_a_quantity = word and all(each.stem in setting.source_stems for each in word) and not claim.has("scope.additions")
        labels_a_value = claim.states_value and match.start() < (claim.verb_at or claim.prose.find(VALUE)) and word
        hedged = claim.is_negated_at(match.start()) and match[0].startswith(("guarant", "always"))
        if names_a_quantity or labels_a_value or hedged or claim.is_conditional_at(match.start()):
            continue
        if match[0] in ("always", "never", "regardless", "whatever", "no matter"):
            others = [each for each in claim.words if each not in word]
            about_method = not claim.decisions and claim.stems & narration("acts") and all(each.light or each.name for each in others)
            bounds_a_value = claim.states_value and not claim.decisions and not setting.novel(others)
            restates_a_rule = force_of(claim) is not None and not setting.novel(others) and match[0] == "never"
            between_sources = claim.decisions and re.search(r"\b(?:which|either)\b", claim.prose[match.end() :])
            if about_method or bounds_a_value or restates_a_rule or between_sources:
                continue
            if _echoes_a_source(claim, setting, "scope.absolutes"):
                continue
        return f"{_quoted(claim, match)} claims more than any calculation or source here shows."
    closure = claim.has("scope.closures")
    if closure and force_of(claim) is Force.OPTIONAL or (closure and not claim.stems - stems("scope.closures") - narration("neutral") - narration("acts")):
        explained = any(each.has_value or each.link is Link.REASON for each in setting.sentence_of(claim))
        sweeping = bool(claim.stems & {"check", "analysi", "verif", "review", "calcul", "test"}) or "nothing" in closure[0]
        conditional_rule = any(source.phrase.condition and source.phrase.stems & claim.stems - stems("force.required") for source in setting.evidence)
        if sweeping and not (explained and conditional_rule) and not _echoes_a_source(claim, setting, "scope.closures"):
            return f"Nothing shows that {_quoted(claim, closure)} check is needed."
    return None


def _universal(claim: Phrase, setting: Setting) -> str | None:
    sweeping = claim.decisions or claim.has("scope.predictions") or claim.has("scope.additions")
    for match in pattern("scope.quantifiers").finditer(claim.prose):
        span = re.match(r"(?:[ -](?!(?:is|are|and|to|in|for|so|with|at|that|from)\b)[\w#'@]+){0,4}", claim.prose[match.end() :])
        end = match.end() + (span.end() if span else 0)
        range_ = [word for word in claim.words if match.end() <= word.start < end]
        wording = claim.prose[match.start() : end]
        if claim.is_negated_at(match.start()) and not claim.decisions:
            continue
        if any(" ".join(wording.split()[:2]) in source.phrase.prose for source in setting.sources):
            continue
        other = match[0] == "other" or "other" in wording.split()
        goes_beyond = pattern("scope.beyond").search(wording) or (other and (claim.decisions or match[0] != "other"))
        if goes_beyond and not (match[0] == "other" and claim.has_value):
            if sweeping or not claim.has_value:
                return f"“{claim.text.content[match.start() : end]}” goes beyond the case that was checked."
            continue
        if match[0] == "other" or VALUE in wording:
            continue
        unlimited = match[0] in ("any", "anything") and claim.decisions
        if not unlimited and (not range_ or any(word.stem in stems("scope.summed_up") for word in range_)):
            continue
        if unlimited or (sweeping and not claim.has_value and not _ranges_over_givens(range_, match[0], setting)) or (sweeping and setting.novel(range_)):
            return f"“{claim.text.content[match.start() : end]}” goes beyond the case that was checked."
    return None


def _ranges_over_givens(words: list[Word], quantifier: str, setting: Setting) -> bool:
    """ "All bolts" is fair where the question has bolts; "all loads" is not, where it has one load."""
    plurals = {word.stem for s in setting.sources for word in s.phrase.words if word.written.endswith("s")}
    counted = {w.stem for s in setting.question if re.search(r"\b(?:each|every|all|per)\b", s.phrase.prose) for w in s.phrase.words}
    head = words[0] if len(words) == 1 or quantifier != "all" else next((w for w in words if w.written.endswith("s")), words[0])
    return quantifier not in ("whole", "entire") and head.stem in plurals | counted and not setting.novel(words)


def _new_concern(claim: Phrase, setting: Setting) -> str | None:
    words = [word for word in asserted_words(claim) if not word.conditional]
    if claim.states_value and not claim.decisions and not claim.has("scope.additions"):
        # "12 mm of deflection" only labels its number.
        words = [word for word in words if word.start > claim.prose.rfind(VALUE) + 30 or "," in claim.prose[claim.prose.rfind(VALUE) : word.start]]
    unexamined = setting.unexamined(words)
    if not setting.sources and claim.decisions and setting.computes and not claim.has("scope.additions"):
        # With no question to say what the symbols mean, "so it is adequate in shear" is their only label.
        everyday = narration("quantities") | {"buckl", "bear", "slide", "overturn", "fatigu", "weld", "bolt", "foot", "connect", "deflect", "torsion"}
        unexamined = unexamined if len(unexamined) > 1 else [word for word in unexamined if word.stem not in everyday]
    if not claim.decisions and not claim.has("scope.dismissals") and "govern" not in claim.stems:
        unexamined = [word for word in unexamined if word.stem not in setting.source_stems]
        if claim.link is Link.REASON or (claim.verb_at is None and claim.link is Link.NONE and not claim.prose.endswith(".")):
            return None
    return f"No calculation or evidence here covers {listed(unexamined)}." if unexamined else None
