"""What the words round a quantity say of how it enters the working, from `reading/data/method.toml`."""

from __future__ import annotations

import re
from functools import cache

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.method.steps import WrittenStep
from engverify.model.statements import Terms
from engverify.reading.statements.cues import term, terms_of
from engverify.reading.statements.definitions import names_a_quantity
from engverify.reading.words import any_of, word_lists

_WORDS_OF_A_MEASURE = 2


@cache
def phrases(kind: str) -> re.Pattern[str]:
    return any_of(" ".join(phrase.split()) for phrase in word_lists("method")["phrases"][kind].split(","))


@cache
def names(kind: str) -> Terms:
    return terms_of(word_lists("method")["names"][kind])


def text_before(entry: Entry) -> str:
    """From the quantity before it, or the start of its clause."""
    return entry.sentence.plain[slice(*entry.mention.lead)] if entry.sentence and entry.mention else ""


def text_after(entry: Entry) -> str:
    """To the end of its clause."""
    return (
        entry.sentence.plain[entry.mention.span[1] : entry.mention.clause[1]]
        if entry.sentence and entry.mention
        else ""
    )


def _text_round(entry: Entry) -> str:
    return f"{text_before(entry)} {text_after(entry)}"


def words_for_result(step: WrittenStep) -> str:
    """Its clause, which may name it before its working or after, and the words that open its sentence."""
    sentence, (start, end) = step.place.sentence, step.place.span
    before = max(
        (each.span[1] for each in sentence.mentions if each.span[1] <= start and each.chain.relations), default=0
    )
    return f"{sentence.plain[before:end]} {text_after(step.result)}".replace("_", " ")


def is_a_rate_in_words(entry: Entry) -> bool:
    """As in "0.11 kg for every metre", whose unit leaves out what it is per."""
    text = _text_round(entry)
    following = (
        re.findall(r"\w+", text[found.end() :])[:_WORDS_OF_A_MEASURE] for found in phrases("rates").finditer(text)
    )
    is_measured = any(
        word[0].isdigit() or entry.units.knows(word) or names_a_quantity(term(word))
        for words in following
        for word in words
    )
    return is_measured or bool(phrases("periods").search(text))


def period_in_words(entry: Entry) -> str | None:
    """The unit of time of "the daily volume" or "900 L a day"."""
    text = _text_round(entry)
    found = {period for period in ("hour", "day", "year") if phrases(f"each_{period}").search(text)}
    return found.pop() if len(found) == 1 else None


def is_spread_over_a_length(step: WrittenStep) -> bool:
    return step.pool.has_cue("per_length") or step.place.sentence.has("per_length")
