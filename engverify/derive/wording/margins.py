"""Margin language, and whether figures back it."""

from __future__ import annotations

import re
from functools import cache

from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.phrases import Phrase
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import pattern

_AMPLE = 0.10
_VERY_AMPLE = 0.30
_LOOK_BACK = 3


@cache
def _margin_language() -> re.Pattern[str]:
    words, sizes, nouns = (pattern(f"margins.{key}").pattern for key in ("words", "sizes", "nouns"))
    return re.compile(rf"(?:very |extremely )?(?:{sizes}(?: [a-z]+)? {nouns}|{words})|{nouns} is (?:very )?{sizes}")


def has_margin_language(claim: Phrase) -> bool:
    return bool(_margin_language().search(claim.prose))


def unearned_margin(claim: Phrase, setting: Setting) -> str | None:
    """Why the clause's margin language is not earned; None if it has none, or if figures back it."""
    if (excuse := pattern("margins.excuses").search(claim.prose)) and not claim.is_negated_at(excuse.start()):
        return f"“{claim.text.content[excuse.start() : excuse.end()]}” excuses a miss, and a limit gets no slack."
    match = _margin_language().search(claim.prose)
    if not match or claim.is_negated_at(match.start()) or claim.is_conditional_at(match.start()):
        return None
    if re.match(r"easily|lots of|a lot of", match[0]) and not (claim.decisions or claim.has("margins.nouns")):
        return None
    if any(match[0] in source.phrase.prose for source in setting.sources):
        return None
    quoted = f"“{claim.text.content[match.start() : match.end()]}”"
    sentence = setting.sentence_of(claim)
    purpose = [word for word in claim.words if word.start >= match.end()]
    if unknown := pattern("margins.unknowns").search(claim.prose, match.end()):
        return f"{quoted} is claimed for something that no figure covers ({unknown[0]})."
    beyond = setting.unexamined(purpose) or (
        re.search(r"\b(?:for|against)\b", claim.prose[match.end() :]) and setting.novel(purpose)
    )
    if beyond:
        return f"{quoted} is claimed for something that no figure covers ({', '.join(w.written for w in beyond)})."
    share = _margin_shown(sentence, setting)
    if share is None:
        return f"No figure backs {quoted}."
    if share < (_VERY_AMPLE if pattern("margins.superlatives").search(match[0]) else _AMPLE):
        return f"The figures show a margin of about {share:.0%}, which does not earn {quoted}."
    return None


def _margin_shown(sentence: tuple[Phrase, ...], setting: Setting) -> float | None:
    """The relative margin in the sentence, or failing that in the nearest one before it that shows one."""
    index = setting.sentences.index(sentence)
    # A verdict may also open the conclusion, ahead of its working.
    nearby = [
        *range(index, max(-1, index - _LOOK_BACK), -1),
        *(range(len(setting.sentences) - 1, 0, -1) if index < 2 else ()),
    ]
    for at in nearby:
        phrases = setting.sentences[at]
        compares = at == index or any(p.decisions or p.has("margins.ratios") or _compares(p) for p in phrases)
        if compares and (share := _margin_in(phrases, setting)) is not None:
            return share
    return None


def _compares(phrase: Phrase) -> bool:
    return bool(
        re.search(r"[<>≤≥]|\\[lg]eq?\b|\b(?:against|versus|vs|within|exceeds|than|of the)\b", phrase.text.content)
        or phrase.has("margins.reserves")
    )


def _margin_in(phrases: tuple[Phrase, ...], setting: Setting) -> float | None:
    results = [(phrase, figure) for phrase in phrases for figure in figures_in(phrase) if not figure.operand]
    figures = [figure for _, figure in results]
    for phrase, figure in reversed(results):
        spare = pattern("margins.reserves").search(phrase.prose, max(0, figure.start - 14), figure.end + 14)
        if spare and figure.unit != "%" and re.match(r"margin|reserve|spare|headroom|in hand", spare[0]):
            if (whole := _partner(figure, figures, phrase, setting)) and whole.value:
                return figure.value / whole.value
        elif figure.unit == "%" and not _partner(figure, figures, phrase, setting):
            return figure.value / 100 if spare else abs(1 - figure.value / 100)
    for phrase, figure in reversed(results):
        other = _partner(figure, figures, phrase, setting) if figure.unit or len(figures) > 1 else None
        if other is not None and (figure.unit or other in figures):
            return abs(figure.value - other.value) / max(figure.value, other.value)
        if not figure.unit and figure.value and (figure.value < 1 or phrase.has("margins.ratios")):
            return 1 - min(figure.value, 1 / figure.value)
    return None


def _partner(figure: Figure, same_sentence: list[Figure], phrase: Phrase, setting: Setting) -> Figure | None:
    """The nearest other figure in the same unit."""
    earlier = (each for before in setting.before(phrase) for each in reversed(figures_in(before)) if not each.operand)
    sourced = (each for source in reversed(setting.sources) for each in figures_in(source.phrase))
    # A lone percentage or ratio is a utilisation, unless it is named as a limit.
    is_a_limit = figure.unit == "%" and pattern("margins.limits").search(
        phrase.prose, max(0, figure.start - 14), figure.end + 12
    )
    is_a_share = figure.unit in ("", "%") and not (is_a_limit and not phrase.prose.startswith(" of", figure.end))
    pools = (reversed(same_sentence),) if is_a_share else (reversed(same_sentence), earlier, sourced)
    return next(
        (each for pool in pools for each in pool if each.unit == figure.unit and each.value != figure.value), None
    )
