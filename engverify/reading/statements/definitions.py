"""What the question and evidence say that each symbol stands for, and in which unit a formula wants it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from engverify.model.statements import Definition, Sentence
from engverify.notation.names import symbol_key
from engverify.notation.runs import is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.cues import function_words, terms_of

_SYMBOL = re.compile(r"(?<![\w'°/·^-])[^\W\d](?:[\w']|,(?=\w))*(?![\w'])")
_MEANING = re.compile(
    r"(?: \(([^()=]*)\))?,?(?: (?:is|are|being|denotes|=) (?=[a-z]{3})| (?=the |its |their )|: )([^,;.=(]*)"
)
_IN_UNIT = re.compile(r"(?:(?:,| and) [^\W\d][\w']{0,5}(?=,| and| in| are))*(?: is| are| both)? (?:in |\(|\[)")
_NOUN_BEFORE = re.compile(r"((?:[A-Za-z][a-z-]{2,} ){1,4})(?:is |of |\()?$")


def read_definitions(sentences: Iterable[Sentence], vocabulary: Vocabulary) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for sentence in sentences:
        for match in _SYMBOL.finditer(sentence.plain):
            is_unit = any(m.number and m.number.span[0] <= match.start() < m.number.span[1] for m in sentence.mentions)
            starts_sentence = match[0] == "A" and match.start() == 0
            if is_unit or starts_sentence or not is_symbol_like(match[0], vocabulary):
                continue
            known = found.get(symbol_key(match[0]), Definition())
            new = _definition(sentence.plain, match, vocabulary)
            found[symbol_key(match[0])] = Definition(known.terms | new.terms, known.unit or new.unit)
    return found


def _definition(text: str, symbol: re.Match[str], vocabulary: Vocabulary) -> Definition:
    words, end = "", symbol.end()
    if meaning := _MEANING.match(text, end):
        words = re.split(r" (?:and|in|with|where|which) ", meaning[2])[0]
        end = meaning.start(2) + len(words.rstrip())
    elif symbol[0] == "a":
        return Definition()
    stands_alone = not re.match(r" ?[-+*/×·^]|\(", text[symbol.end() :])
    if stands_alone and (noun := _NOUN_BEFORE.search(text[max(0, symbol.start() - 60) : symbol.start()])):
        before = noun[1].split()
        last_function_word = max(
            (
                i
                for i, word in enumerate(before[:-1])
                if word.lower() in function_words() or vocabulary.units.knows(word)
            ),
            default=-1,
        )
        words += " " + " ".join(before[last_function_word + 1 :])
    opening = _IN_UNIT.match(text, symbol.end()) or _IN_UNIT.match(text, end)
    unit = read_unit(text, opening.end(), vocabulary) if opening else None
    if unit is None and (
        earlier := re.search(r"\bin (\S+),? (?:is |must be at least |is given by )?$", text[: symbol.start()])
    ):
        unit = read_unit(text, earlier.start(1), vocabulary)
    return Definition(terms_of(words), unit[0] if unit else None)
