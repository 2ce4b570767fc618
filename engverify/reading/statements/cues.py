"""Finds cue phrases, content words and labels in plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.model.expressions import Span
from engverify.model.statements import Cue, Word
from engverify.reading.words import stem, word_lists

RELATIONS = ("≤", "≥", "<", ">")
_TOKEN = re.compile(r"n't|n/a|i\.e|[^\W_]+?(?=n't)|[^\W_]+(?:'s)?")
_NEGATION_ENDS = re.compile(
    r"[;:.()#]|, (?!\w+ or\b|or\b)|\b(?:and|but|so|is|are|has|have|with|which|because|shall)\b(?! not)"
)
_CODE = re.compile(r"(?<![\w.])([A-Z]{1,5})-?(\d+[A-Za-z]?)(?![\w']| ?[=(])")


@cache
def function_words() -> frozenset[str]:
    return frozenset(word_lists("common")["function_words"].split())


@cache
def _synonyms() -> dict[str, str]:
    groups = [group.split() for group in word_lists("quantities")["synonyms"]["groups"]]
    return {stem(word): stem(group[0]) for group in groups for word in group}


def term(word: str) -> str:
    """The word's stem, or its first synonym's."""
    if word.lower().removesuffix("s") in word_lists("quantities")["synonyms"]["unstemmed"]:
        return word.lower().removesuffix("s") + "_"
    return _synonyms().get(stem(word), stem(word))


def terms_of(words: str) -> frozenset[str]:
    return frozenset(term(word) for word in _TOKEN.findall(words) if word.lower() not in function_words())


@cache
def stems(table: str, key: str) -> frozenset[str]:
    return terms_of(word_lists("cues")[table][key])


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """By first word: each phrase's words and kind, longest first."""
    lists = word_lists("cues")
    kinds = {**lists["kinds"], **lists["comparators"]}
    kinds |= {f"trailing {relation}": phrases for relation, phrases in lists["trailing_comparators"].items()}
    by_first: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for kind, phrases in kinds.items():
        for phrase in phrases.split(","):
            words = tuple(_TOKEN.findall(phrase))
            by_first.setdefault(words[0], []).append((words, kind))
    return {first: sorted(found, key=lambda each: -len(each[0])) for first, found in by_first.items()}


def find_cues(prose: str) -> tuple[Cue, ...]:
    tokens = list(_TOKEN.finditer(prose))
    words = [token[0].lower() for token in tokens]
    cues: list[Cue] = []
    covered_to: dict[str, int] = {}
    for index, word in enumerate(words):
        for phrase, kind in _phrases().get(word, ()):
            family = "comparator" if kind in RELATIONS else kind
            if tuple(words[index : index + len(phrase)]) == phrase and index >= covered_to.get(family, 0):
                covered_to[family] = index + len(phrase)
                cues.append(Cue(kind, (tokens[index].start(), tokens[index + len(phrase) - 1].end())))
    comparators = [cue.span for cue in cues if cue.kind in (*RELATIONS, "stating", "idiom")]
    stating = [cue.span for cue in cues if cue.kind == "rounding"]
    cues = [cue for cue in cues if cue.kind not in RELATIONS or not inside(cue.span[0], stating)]
    # The "no" of "no more than" and the "at" of "at least" belong to their phrases.
    return tuple(
        cue for cue in cues if cue.kind not in ("negation", "preposition") or not inside(cue.span[0], comparators)
    )


def inside(offset: int, spans: list[Span] | tuple[Span, ...]) -> bool:
    return any(start <= offset < end for start, end in spans)


@cache
def _label_pattern() -> re.Pattern[str]:
    lists = word_lists("cues")["labels"]
    capitalised = [form for noun in lists["nouns"].split() for form in (noun.capitalize(), noun.upper())]
    nouns = (
        "|".join(sorted({*capitalised, *lists["lowercase"].split()}, key=len, reverse=True))
        + r"|(?<=[a-z] )[A-Z]{4,}(?= \d\d?\b(?![.,]\d))"
    )
    value = r"(?:\d+(?:\.\d+)?[A-Za-z]?|[IVX]{1,4}|[A-Z])(?![\w'%°]|[-.,]\d| ?[=×*/^+])"
    after = "|".join(lists["after"].split())
    return re.compile(
        rf"\b(?P<noun>{nouns})(?:(?<=No)\.|(?<=NO)\.|(?<=Sch)\.|(?<!No)(?<!NO)) \(?(?P<values>{value}(?:(?:,| and| or|, and) \d(?![\w.]\d| (?!and|or|the|is|are)[a-z°%]{{1,3}}\b))*)"
        rf"|(?P<size>\d+(?:/0)?) ?(?P<gauge>{after})\b|#(?P<bar>\d+)"
    )


def find_labels(text: str) -> Iterator[Word]:
    """`Class 3`, `XC4` and `2 AWG` name things; their digits are not quantities."""
    for match in _label_pattern().finditer(text):
        if match["noun"]:
            for value in re.findall(r"\d[\w.]*|\b[A-Z]+\b", match["values"]):
                yield Word(f"{stem(match['noun'])}:{value.lower()}", match.span())
        else:
            yield Word(f"{(match['gauge'] or 'no').lower()}:{match['size'] or match['bar']}", match.span())
    for match in _CODE.finditer(text):
        yield Word(f"{match[1].lower()}:{match[2].lower()}", match.span())


def find_words(prose: str, labels: list[Word], cues: tuple[Cue, ...]) -> tuple[Word, ...]:
    labelled = [label.span for label in labels]
    counts = word_lists("cues")["numbers"]["words"]
    compounds = (match for match in re.finditer(r"([A-Za-z]+)-([a-z]+)", prose) if match[1].lower() in counts)
    found = labels + [Word(f"{match[1].lower()}-{term(match[2])}", match.span()) for match in compounds]
    found += [
        Word(term(token[0]), token.span())
        for token in _TOKEN.finditer(prose)
        if token[0].lower() not in function_words()
        and token[0] != "n't"
        and token[0].lower() not in counts
        and not inside(token.start(), labelled)
    ]
    comparators = [cue.span[0] for cue in cues if cue.kind in RELATIONS]
    # "shall not exceed" turns the comparison round and denies nothing.
    denials = [
        c
        for c in cues
        if c.kind == "negation" and not any(0 < start - c.span[1] <= len(" to be ") for start in comparators)
    ]
    negated = [_negated_span(prose, cue) for cue in denials]
    negated += [match.span() for match in re.finditer(r"\w+(?=-free\b)", prose)]
    marked = (Word(word.term, word.span, inside(word.span[0], negated)) for word in found)
    return tuple(sorted(marked, key=lambda word: word.span))


def _negated_span(prose: str, cue: Cue) -> Span:
    start = cue.span[1]
    if prose[cue.span[0] : start].lower() == "non":
        return start, start + 2
    end = _NEGATION_ENDS.search(prose, start + 4)
    return start, end.start() if end else len(prose)
