"""The figures and words of one sentence or cell, from the statement reader. Offsets are in the text as written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from engverify.derive.citing.tidying import Edit, Taken, Tidied, tidy
from engverify.derive.citing.vocabulary import (
    SUBSCRIPTED,
    meanings,
    name_terms,
    phrases,
    rough_terms,
    says,
    symbol_terms,
)
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Number, Span, Symbol, Unit
from engverify.model.pins import Pin, Text
from engverify.model.statements import Mention, Sentence, Word
from engverify.notation.dimensions import LENGTH
from engverify.notation.numerals import read_decimal
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import COUNT, UnitSystem
from engverify.reading.statements.cues import MIRRORED, term
from engverify.reading.statements.sentences import read_sentence

_FURTHEST_TWIN = 20
"""Characters after its figure: "4 feet high (1.2 m)"."""
_LEAD_IN_WORDS = 16
_UN_WORD = re.compile(r"\b[Uu]n(?!i|der)([a-z]{3,}ed|known)\b")
_PER = re.compile(r" (?:per|an?|each) (\w+)$")
_YEAR_CUE = re.compile(r"(?i)\b(?:(?P<before>before|prior to)|(?P<after>after|since)|in) $")
_BOUND_OF_LAST = re.compile(r"^(?:(?!\b(?:an?|the) m[ai][nx])[^,;:§>]){0,30}?(?:mum|min|max)\b")
"""The "minimum" that trails the figure before."""
_BARE_DECIMAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})?")
_NAMED_AFTER = re.compile(r" is the ([a-z]+)")
_NEXT_WORDS = re.compile(r"\.?,? \(?(?:[a-z]+ ){0,2}$")


@dataclass(frozen=True, slots=True)
class Figure:
    span: Span
    written: str
    number: Number
    twins: tuple[Number, ...] = ()
    """The same value as the text also gives it, in other units."""
    upper: Number | None = None
    bound: str = ""
    tolerance: Number | None = None
    symbol: str = ""
    is_key: bool = False
    """It says when something applies."""
    is_ratio: bool = False
    in_words: bool = False
    times: str = ""
    """The symbol that it multiplies: the V_C of "1.25 V_C"."""
    is_year: bool = False

    @property
    def numbers(self) -> tuple[Number, ...]:
        return self.number, *self.twins


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    sentence: Sentence
    figures: tuple[Figure, ...]
    words: tuple[Word, ...]

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)


@lru_cache(maxsize=4096)
def read(text: str, units: UnitSystem) -> Reading:
    if _BARE_DECIMAL.fullmatch(text):
        return _bare_decimal(text)
    tidied = tidy(text)
    sentence = _sentence(tidied.text, units)
    figures = _figures(text, tidied, sentence, units)
    return Reading(text, sentence, tuple(figures), tuple(sorted(_words(text, tidied, sentence, figures), key=_start)))


def _bare_decimal(text: str) -> Reading:
    """Most cells of a table are one, and the statement reader is slow."""
    numeral = read_decimal(text, 0, decimal_commas=False, commas_separate=False)
    span = 0, len(text)
    figure = Figure(span, text, Number(span, numeral.value, numeral.step))
    return Reading(text, Sentence(Text.on_line(text, Pin("", 1)), text, ()), (figure,), ())


def _start(word: Word) -> int:
    return word.span[0]


def vocabulary_of(units: UnitSystem) -> Vocabulary:
    return Vocabulary(units, frozenset(), uses_inches=True, decimal_commas=False)


def _sentence(text: str, units: UnitSystem) -> Sentence:
    """A line of a source that is past the reader's limits states nothing; it is no fault of the claim."""
    line = Text.on_line(text, Pin("", 1))
    try:
        return read_sentence(line, vocabulary_of(units), (), states_formulas=True)
    except InputError:
        return Sentence(line, "", ())


def _as_written(span: Span, tidied: Tidied, sentence: Sentence) -> Span:
    start, end = sentence.source_span(span)
    last = tidied.origins[min(end, len(tidied.text)) - 1]
    replaced = next((edit.span[1] for edit in tidied.edits if edit.span[0] == last and edit.replacement), last + 1)
    return tidied.origins[start], replaced


def _figures(text: str, tidied: Tidied, sentence: Sentence, units: UnitSystem) -> list[Figure]:
    figures: list[Figure] = []
    for mention in sentence.mentions:
        if multiple := _multiple(mention):
            span = _as_written(mention.span, tidied, sentence)
            figures.append(replace(_figure(text, span, mention, multiple[0], (), units), times=multiple[1]))
        if mention.number is None or _is_pronoun(mention):
            continue
        span = _as_written((mention.number.span[0], (mention.upper or mention.number).span[1]), tidied, sentence)
        if text[: span[0]].endswith("non-"):
            continue
        if mention.is_tolerance and figures and figures[-1].number.unit and span[0] - figures[-1].span[1] < 30:
            whole = figures[-1].span[0], span[1]
            figures[-1] = replace(figures[-1], tolerance=mention.number, written=text[slice(*whole)], is_key=False)
        else:
            figures.append(_figure(text, span, mention, mention.number, tidied.edits, units))
    figures = sorted((*figures, *_in_brackets(text, figures, tidied, units)), key=lambda figure: figure.span)
    figures = [_with_unit_of_next(figure, after, text) for figure, after in pairwise(figures)] + figures[-1:]
    return [_as_year(figure, text) or _with_named_bound(figure, figures, text) for figure in figures]


def _in_brackets(text: str, figures: list[Figure], tidied: Tidied, units: UnitSystem) -> Iterator[Figure]:
    """The bracket of "at 20 °C (0.001 ft²/day)" holds a value of its own, and not the same in other units."""
    for edit in (each for each in tidied.edits if each.kind is Taken.TWIN):
        ours = next((each.number.unit for each in reversed(figures) if each.span[0] < edit.span[0]), None)
        for inner in read(edit.content, units).figures[:1]:
            # Lengths are compared, since standards put kilograms beside pounds of force.
            theirs = inner.number.unit
            if ours and theirs and abs(units.measure(ours).dim[LENGTH] - units.measure(theirs).dim[LENGTH]) > 1:
                at = text.index(edit.content, edit.span[0])
                yield replace(inner, span=(at + inner.span[0], at + inner.span[1]))


def _multiple(mention: Mention) -> tuple[Number, str] | None:
    match mention.chain.links:
        case (Binary(_, "*" | " ", Number(unit=None) as factor, Symbol(_, name)),) if mention.number is None:
            return factor, name
    return None


def _as_year(figure: Figure, text: str) -> Figure | None:
    """ "Installed after 1970" chooses a value, and is none. A year stands for any of its days."""
    cue = _YEAR_CUE.search(text, max(0, figure.span[0] - 12), figure.span[0])
    if not cue or figure.number.unit or not re.search(r"(?:^|, )(?:19|20)\d\d\)?$", figure.written):
        return None
    return replace(figure, is_year=True, is_key=True, bound="≤" if cue["before"] else "≥" if cue["after"] else "")


def _with_unit_of_next(figure: Figure, after: Figure, text: str) -> Figure:
    """As in "19 by 26 inches"."""
    shares = not (figure.number.unit or figure.symbol) and text[figure.span[1] : after.span[0]].strip(" -") in (
        "by",
        "x",
        "×",
        "or",
        "and",
    )
    return replace(figure, number=replace(figure.number, unit=after.number.unit)) if shares else figure


def _is_pronoun(mention: Mention) -> bool:
    number = mention.number
    return bool(mention.in_words and number and number.value == 1 and not number.unit and not mention.bound)


def _figure(
    text: str, span: Span, mention: Mention, number: Number, edits: tuple[Edit, ...], units: UnitSystem
) -> Figure:
    is_ratio = any(edit.kind is Taken.RATIO and edit.span[0] == span[0] for edit in edits)
    written, bound = text[slice(*span)], mention.bound
    if is_ratio and re.search(r"\D1$", written) and says("steepness", text[: span[0]]):
        bound = MIRRORED.get(bound, "")  # Run to rise: 2:1 is steeper than 3:1.
    if bound == ">" and says("waiving", text[max(0, span[0] - 30) : span[0]]):
        bound = "≤"  # "need not be more than"
    if bound == "<" and re.search(r"\bwithout (?:(?!not )\w+ ){1,6}at least $", text[: span[0]]):
        bound = "≥"  # "without failure for at least 3 s"
    if bound == ">" and text[: span[0]].endswith(" not exceed "):
        bound = "≤"
    if not bound and re.search(r"\bbetween [a-z]+ level and $", text[: span[0]]):
        bound = "≤"  # "between sea level and 20,000 feet"
    if re.search(r"(?i)\bat least (?:once )?(?:every|each|in) $", text[: span[0]]):
        bound = "≤"  # The interval has a ceiling where the frequency has a floor.
    twins = [
        twin.number
        for edit in edits
        if edit.kind is Taken.TWIN and 0 <= edit.span[0] - span[1] + 1 <= _FURTHEST_TWIN and not mention.upper
        if not re.search(r"\d", text[span[1] : edit.span[0]])
        for twin in read(edit.content, units).figures[:1]
    ]
    number = replace(number, step=0.0, unit=None) if is_ratio else replace(number, comma_is_doubtful=False)
    numbers = (*_without_counts(number), *twins)
    return Figure(
        span,
        written,
        numbers[0],
        numbers[1:],
        mention.upper,
        bound,
        symbol=mention.symbol if mention.chain.relations else "",
        is_key=mention.is_key,
        is_ratio=is_ratio,
        in_words=mention.in_words,
    )


def _without_counts(number: Number) -> tuple[Number, ...]:
    """ "5,000 lb per worker" is a force, and "4 hours a day" is also a time."""
    unit = number.unit
    if unit is None:
        return (number,)
    factors = tuple(factor for factor in unit.factors if factor[0] != COUNT)
    per = _PER.search(unit.text)
    shorter = unit.text[: per.start()] if per else unit.text
    if factors != unit.factors:
        return (replace(number, unit=Unit(shorter, factors) if factors else None),)
    if per and says("periods", per[1]):
        return number, replace(number, unit=Unit(shorter, factors[:-1]))
    return (number,)


def _with_named_bound(figure: Figure, figures: list[Figure], text: str) -> Figure:
    """From "34 inches minimum", or from "the minimum height is 34 inches"."""
    if figure.bound or figure.upper or figure.tolerance:
        return figure
    start = max((other.span[1] for other in figures if other.span[1] <= figure.span[0]), default=0)
    end = min((other.span[0] for other in figures if other.span[0] >= figure.span[1]), default=len(text))
    after = re.sub(r" ?\([^()]*\d[^()]*\)", "", text[figure.span[1] : end])
    trailing = [
        (match.start(), bound)
        for name, bound in (("floor", "≥"), ("ceiling", "≤"), ("or_more", "≥"), ("or_less", "≤"))
        for match in phrases(name).finditer(after)
        if _NEXT_WORDS.match(after[: match.start()])
        and not says("predicating", match[0])
        and not phrases("named_extremes").match(after, match.start())
        and not after.startswith(" to ", match.end())
        and not re.search(r"\b(?:of|the|and|for|an?) ", after[: match.start()])
    ]
    if trailing:
        return replace(figure, bound=min(trailing)[1])
    if (named := _NAMED_AFTER.match(after)) and (bound := named_bound(named[1])):
        return replace(figure, bound=bound)
    before = _BOUND_OF_LAST.sub("", text[start : figure.span[0]]) if start else text[: figure.span[0]]
    # In "the maximum setting multiplied by 1.33", the factor is no maximum.
    before = phrases("divided").split(phrases("multiplied").split(before)[-1])[-1]
    return figure if figure.is_key and start else replace(figure, bound=named_bound(before))


def bound_of_lead_in(lead: str, units: UnitSystem) -> str:
    """What "shall be no greater than:" makes of the values that complete it."""
    ending = " ".join(lead.rstrip(":—– ").split()[-_LEAD_IN_WORDS:])
    completed = read(f"{ending} 1.5", units).figures
    return completed[-1].bound if completed else ""


@lru_cache(maxsize=1024)
def named_bound(text: str) -> str:
    """The direction that "minimum" or "maximum" gives, where the text has only one of them."""
    text = phrases("named_extremes").sub("", text)
    floor, ceiling = says("floor", text), says("ceiling", text)
    return "" if floor == ceiling else "≥" if floor else "≤"


def _words(text: str, tidied: Tidied, sentence: Sentence, figures: list[Figure]) -> Iterator[Word]:
    denied = {match.start(): match[1] for match in _UN_WORD.finditer(text)}
    for word in sentence.words:
        span = _as_written(word.span, tidied, sentence)
        if any(each.in_words and each.span[0] <= span[0] < each.span[1] for each in figures):
            continue  # "Twice" is the value, which must have no say in what it is compared with.
        stem, negated = (term(denied[span[0]]), True) if span[0] in denied else (word.term, word.negated)
        yield from (Word(meaning, span, negated) for meaning in meanings(stem))
    for edit in (edit for edit in tidied.edits if edit.kind is Taken.NAME):
        yield from (Word(name, edit.span) for name in sorted(name_terms(edit.content)))
    for mention in sentence.mentions:
        if mention.number is None:  # Prose that the reader took for notation, such as "walking/working".
            span = _as_written(mention.span, tidied, sentence)
            yield from (Word(stem, span) for stem in rough_terms(text[slice(*span)]))
    yield from (Word(stem, match.span()) for match in SUBSCRIPTED.finditer(text) for stem in symbol_terms(match[0]))
    for figure in figures:
        per = _PER.search(figure.written)
        yield from (Word(stem, figure.span) for stem in rough_terms(f"{figure.symbol} {per[1] if per else ''}"))
