"""What the question and evidence say that each symbol stands for, and in which unit a formula wants it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from engverify.model.expressions import Span, Unit
from engverify.model.statements import Definition, Mention, Section, Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.runs import is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.cues import stems, terms_of
from engverify.reading.statements.grammar import either, inside, listed
from engverify.reading.words import function_words, word_lists

_SYMBOL = re.compile(r"(?<![\w'°/·^-])[^\W\d](?:[\w']|,(?=\w))*(?![\w'])")
_DEFINING = rf"(?: {either('defining')} (?=[a-z]{{3}})| (?={either('opens_definition')} )|: )"
_MEANING = re.compile(rf"(?: \([^()=]*\))?,?{_DEFINING}([^,;.=(]*)")
_MEANING_ENDS = re.compile(rf" {either('ends_definition')} ")
_FELLOW_SYMBOLS = r"(?:(?:,| and) [^\W\d][\w']{0,5}(?=,| and| in| are))*"
_UNIT_AFTER = re.compile(rf"{_FELLOW_SYMBOLS}(?: {either('before_unit')})* (?:in |\(|\[)")
_UNIT_BEFORE = re.compile(rf"\bin (\S+(?: per \S+)?)(?: of [a-z]+)?,? (?:{either('states_formula')} )?$")
_NOUN_BEFORE = re.compile(r"((?:[A-Za-z][a-z-]{2,} ){1,4})(?:is |of |\()?$")
_DEFINED_TOGETHER = re.compile(r"([^\W\d][\w']*) and ([^\W\d][\w']*) are the ([a-z ]+?) and ([a-z ]+?) ([a-z]+s)\b")
_OPERATOR = re.compile(r" ?[-+*/×·^]|\(")
_RELATION = re.compile(r" ?[=≈≥≤]")
_LONGEST_NOUN_PHRASE = 60
"""Characters."""


def read_definitions(sentences: Iterable[Sentence], vocabulary: Vocabulary) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for sentence in sentences:
        for symbol in _symbols(sentence, vocabulary):
            key = symbol_key(symbol[0])
            known, new = found.get(key, Definition()), _definition(sentence.plain, symbol.span(), vocabulary)
            # In "s = 0.1 + 0.005 t in m³/kg" the unit is not t's.
            is_in_formula = any(m.span[0] < symbol.start() < m.span[1] for m in sentence.mentions if not m.number)
            unit = None if is_in_formula else new.unit
            found[key] = Definition(known.terms | new.terms, known.unit or unit)
            found[key] = Definition(found[key].terms | _paired_meaning(sentence.plain, symbol.span()), found[key].unit)
    return found


def _paired_meaning(text: str, symbol: Span) -> Terms:
    """Its half of "p1 and p2 are the start and end pressures"."""
    for pair in _DEFINED_TOGETHER.finditer(text):
        for side in (1, 2):
            if pair.span(side) == symbol:
                return terms_of(f"{pair[side + 2]} {pair[5]}")
    return frozenset()


def with_meanings(section: Section, definitions: dict[str, Definition]) -> Section:
    """A key on a symbol is named for what the symbol stands for: the question may give only "the thickness"."""

    def named(mention: Mention) -> Mention:
        if not (mention.is_key and mention.symbol):
            return mention
        defined = definitions.get(mention.symbol, Definition()).terms
        return replace(mention, name=mention.name | (defined or customary_meanings(mention.symbol)))

    sentences = (replace(each, mentions=tuple(map(named, each.mentions))) for each in section.sentences)
    return replace(section, sentences=tuple(sentences))


def customary_meanings(symbol: str) -> Terms:
    meanings: str = word_lists("quantities")["symbols"].get(symbol, "")
    return terms_of(" ".join(meaning.partition(":")[0] for meaning in meanings.split("|")))


def names_a_quantity(term: str) -> bool:
    return term in _quantity_words()


@cache
def _quantity_words() -> Terms:
    roles = (stems("roles", kind) for kind in ("capacity", "demand", "generic"))
    return frozenset[str]().union(*map(customary_meanings, word_lists("quantities")["symbols"]), *roles) - terms_of(
        "water"
    )


def _symbols(sentence: Sentence, vocabulary: Vocabulary) -> Iterator[re.Match[str]]:
    quantities = [mention.number.span for mention in sentence.mentions if mention.number]
    for match in _SYMBOL.finditer(sentence.plain):
        is_article = match[0] == "A" and match.start() == 0 and not sentence.plain.startswith(("A is ", "A = "))
        if not is_article and not inside(match.start(), quantities) and is_symbol_like(match[0], vocabulary):
            yield match


def _definition(text: str, symbol: Span, vocabulary: Vocabulary) -> Definition:
    start, end = symbol
    words, words_end = "", end
    if not _paired_meaning(text, symbol) and (meaning := _MEANING.match(text, end)):
        words = _MEANING_ENDS.split(meaning[1])[0]
        words_end = meaning.start(1) + len(words.rstrip())
    elif text[start:end] in listed("articles"):
        return Definition()
    if not _OPERATOR.match(text, end):
        words += " " + _noun_before(text, start, vocabulary)
    return Definition(terms_of(words), _unit(text, symbol, words_end, vocabulary))


def _noun_before(text: str, start: int, vocabulary: Vocabulary) -> str:
    """The "wall thickness" of "for the wall thickness t"."""
    noun = _NOUN_BEFORE.search(text[max(0, start - _LONGEST_NOUN_PHRASE) : start])
    words = noun[1].split() if noun else []
    if words and words[-1] in listed("list_joints"):  # "K is the loss coefficient and v the velocity"
        return ""
    stops = [i for i, word in enumerate(words[:-1]) if word.lower() in function_words() or vocabulary.units.knows(word)]
    return " ".join(words[stops[-1] + 1 :] if stops else words)


def _unit(text: str, symbol: Span, meaning_end: int, vocabulary: Vocabulary) -> Unit | None:
    """From "t in mm", "t is the thickness (mm)" or "the thickness in mm is t = …"."""
    opening = _UNIT_AFTER.match(text, symbol[1]) or _UNIT_AFTER.match(text, meaning_end)
    found = read_unit(text, opening.end(), vocabulary) if opening else None
    is_result = bool(_RELATION.match(text, symbol[1]))  # In "the squat in metres is Cb × V²" it is not Cb's.
    if found is None and is_result and (earlier := _UNIT_BEFORE.search(text[: symbol[0]])):
        found = read_unit(text, earlier.start(1), vocabulary)
    return found[0] if found else None
