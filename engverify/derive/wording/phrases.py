"""A clause, with its words, values, verb, negation and condition marked."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, lru_cache

from engverify.derive.wording.vocabulary import concern_stems, entries, is_content, light_stems, pattern, plural_verbs
from engverify.model.pins import Text
from engverify.reading.citations import find_citations
from engverify.reading.decisions import Decision
from engverify.reading.words import stem

VALUE, SYMBOL, CITATION = "#", "_", "@"

# Looking no further than this keeps a run-on sentence from taking quadratic time.
LONGEST_CLAUSE = 400
_MATHS = re.compile(r"\$\$.+?\$\$|\$(?!\d[\d,.]*\s+[a-z]{3})[^$]+\$|\\\(.+?\\\)|\\\[.+?\\\]")
_COMMAND = re.compile(r"\\(?:text|mathrm|SI|si|operatorname)\s*\{[^{}]*\}|\\[A-Za-z]+|[_^]\{[^{}]*\}")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?|(?<![-=<])[=<>≤≥≈≠]+(?!>)")
_SYMBOL = re.compile(r"[^\W\d]\w*_[\w,]*\w|\b[^\W\d]+(?=\(\S|\*)|(?<=[*·])[^\W\d]+|(?<=[A-Za-z]/)[A-Za-z]{1,4}\b")
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:'[a-z]+)?")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z']{2,}")
_RESTRICTIVE = re.compile(
    r"(?<=[a-z]{3} )(?:that|which) (?=is |are |has |have |do|can|[a-z]+s )|(?<=[a-z]{3}s )that (?!the |an? |it |this )"
)
# "For continuous duty the motor shall …", but not "For the terrace, …", which names a thing of this case.
_OPENING_SCOPE = re.compile(
    r"(?:for|in|on) (?!(?:other|short|summary|total|the|this|these|that|your|our|each|every|all|both)\b)"
    r"[a-z -]{4,60}?(?=,| the | an? )"
)
# In "where it is wet the owner may, …", no comma ends the condition.
_MODAL = re.compile(r"(?:may|shall|must|should)\b")
_ENDS_NEGATION = re.compile(
    rf"[,()]|\b(?:but|unless|if|when|whenever|where|while|once|provided|until|before)\b| and {VALUE}+ (?:for|with|in) "
)
_RELATION = re.compile(r"[=<>≤≥≈≠]")


class Link(Enum):
    """How a clause hangs on the one before it."""

    NONE = auto()
    CONSEQUENCE = auto()
    REASON = auto()
    COMMENT = auto()


@dataclass(frozen=True, slots=True)
class Word:
    written: str
    stem: str
    start: int
    negated: bool
    conditional: bool
    """Part of the condition under which the clause holds."""
    name: bool
    """A symbol, acronym, unit or identifier, which needs no source."""

    @property
    def light(self) -> bool:
        # "Bearing" is a limit state, though "bear" is an everyday verb.
        is_a_concern = self.written.endswith("ing") and self.stem in concern_stems()
        return self.stem in light_stems() and not self.written.isupper() and not is_a_concern


@dataclass(frozen=True, eq=False)
class Phrase:
    """One clause. It is compared by identity, so that what is worked out about it can be cached cheaply."""

    text: Text
    sentence: Text
    link: Link
    prose: str
    """`text` in lower case at the same offsets, with values, symbols and citations masked."""
    words: tuple[Word, ...]
    decisions: tuple[Decision, ...]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def verb_at(self) -> int | None:
        return find_verb(self.prose)

    @property
    def has_value(self) -> bool:
        return VALUE in self.prose

    @cached_property
    def states_value(self) -> bool:
        """A number or formula is what the clause says, as opposed to part of the name of its subject."""
        return VALUE in self.prose[self.verb_at or 0 :] or (
            self.has_value and bool(_RELATION.search(self.text.content))
        )

    @cached_property
    def subject(self) -> tuple[Word, ...]:
        # In "Shackle adequate" the verdict stands for the verb.
        end = self.verb_at if self.verb_at is not None else self.decisions[0].start if self.decisions else 0
        return tuple(word for word in self.words if word.start < end and not word.conditional)

    @cached_property
    def predicate(self) -> tuple[Word, ...]:
        return tuple(word for word in self.words if word.start >= (self.verb_at or 0) and not word.conditional)

    @cached_property
    def condition(self) -> tuple[Word, ...]:
        return tuple(word for word in self.words if word.conditional)

    @property
    def is_question(self) -> bool:
        return self.sentence.content.rstrip().endswith("?")

    @cached_property
    def asks(self) -> bool:
        """A question, or an instruction to find something out: either way it states no fact."""
        opening = pattern("grammar.requests").match(self.sentence.content)
        return self.is_question or bool(opening) or "whether" in self.prose

    @cached_property
    def negated(self) -> bool:
        return any(word.negated for word in self.predicate) or any(
            not self.is_conditional_at(match.start())
            for match in re.finditer(r"\b(?:not|cannot|never)\b|n't", self.prose)
        )

    @cached_property
    def heavy(self) -> frozenset[str]:
        """The stems that say what the clause is about."""
        return frozenset(word.stem for word in self.words if not word.light)

    def has(self, name: str) -> re.Match[str] | None:
        return pattern(name).search(self.prose)

    def is_conditional_at(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in _condition_spans(self.prose))

    def is_negated_at(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in _negation_spans(self.prose))


@lru_cache(maxsize=1024)
def whole_sentence(sentence: Text) -> Phrase:
    """The sentence read as one clause, for a condition that spans several."""
    prose = masked(sentence.content)
    return Phrase(sentence, sentence, Link.NONE, prose, find_words(sentence.content, prose), ())


@cache
def designator() -> re.Pattern[str]:
    """Names such as "Class 2" and "Type B", which are not values."""
    heads = "|".join(entries("opposites.designators"))
    return re.compile(rf"\b((?i:{heads}|schedule|step)) ([A-Z]{{0,3}}\d{{1,3}}[A-Za-z]?|[A-Z]|[IVX]+)\b(?![.,]\d|\s*=)")


def masked(content: str) -> str:
    prose = content.replace("’", "'")

    def mask(start: int, end: int, mark: str) -> None:
        nonlocal prose
        prose = prose[:start] + mark * (end - start) + prose[end:]

    for citation in find_citations(content):
        mask(citation.start, citation.end, CITATION)
    for match in _MATHS.finditer(prose):
        mask(*match.span(), VALUE if _NUMBER.search(re.sub(r"_\{?\w+", "", match[0])) else SYMBOL)
    for match in _COMMAND.finditer(prose):
        mask(*match.span(), SYMBOL)
    names = [match.span() for match in designator().finditer(prose)]
    code = [match.span() for match in re.finditer(r"`[^`=]+`", prose)]
    for match in _SYMBOL.finditer(prose):
        is_na = prose[max(0, match.start() - 2) : match.end()].lower() == "n/a"
        if not is_na and not any(start <= match.start() < end for start, end in code):
            mask(*match.span(), SYMBOL)
    for match in _NUMBER.finditer(prose):
        if not any(start <= match.start() < end for start, end in names):
            mask(*match.span(), VALUE)
    for match in re.finditer(r"\bCAN\b(?! ?(?:NOT|BE)\b)", prose):  # The bus, not the verb.
        mask(*match.span(), SYMBOL)
    # Lower-casing can change a string's length, and offsets must hold.
    return "".join(character.lower() if character.isascii() else character for character in prose)


@lru_cache(maxsize=4096)
def find_verb(prose: str) -> int | None:
    """The first finite verb that is not inside a condition or a restrictive clause."""
    verbs = sorted(
        match.start()
        for name in ("grammar.auxiliaries", "grammar.verbs")
        for match in pattern(name).finditer(prose)
        if not re.search(
            r"(?:\b(?:the|an?|its|their|of|to|both|these|those|all|stress|size)\s+|-)$",
            prose[max(0, match.start() - 8) : match.start()],
        )
        or name == "grammar.auxiliaries"
    )
    verbs = verbs or [match.start() for match in plural_verbs().finditer(prose)]
    for at in verbs:
        before = prose[:at].split()[-2:]
        if len(before) == 2 and before[1] in entries("grammar.restrictors") and at != verbs[-1]:
            continue
        opens_main_clause = at != verbs[0] and _MODAL.match(prose, at)
        if (
            pattern("grammar.conditions").match(prose)
            and "," in prose[at:]
            and "," not in prose[:at]
            and not opens_main_clause
        ):
            continue
        return at
    return None


@lru_cache(maxsize=4096)
def _negation_spans(prose: str) -> list[tuple[int, int]]:
    spans = []
    for match in re.finditer(pattern("grammar.negators").pattern + r"|n't\b|\bzero(?= [a-z]+[^si]s\b)", prose):
        rest = prose[match.end() : match.end() + LONGEST_CLAUSE]
        if re.match(r"\.|\s+(?:only|just|\w+ than)\b|\s*[,:]", rest):
            continue
        # A list after a negator is negated as a whole: "no fence, parapet or kerb".
        listed = re.match(r"[^,.()]*(?:, [^,.()]{1,30})+? n?or\b[^,.()]*", rest)
        stop = _ENDS_NEGATION.search(rest)
        one_word = re.match(r"[- ]?\w+", rest) if match[0] == "non" else None
        length = one_word.end() if one_word else listed.end() if listed else stop.start() if stop else len(rest)
        spans.append((match.end(), match.end() + length))
    return spans


@lru_cache(maxsize=4096)
def _condition_spans(prose: str) -> list[tuple[int, int]]:
    spans = []
    verb = find_verb(prose) or 0
    for match in pattern("grammar.conditions").finditer(prose):
        comma = prose.find(",", match.end())
        if match[0] == "provided" and re.search(r"\b(?:be|is|are)\s+$", prose[: match.start()]):
            continue
        if match[0] in ("before", "outside") and match.start() > 0:
            continue
        ends_at_verb = match.start() < verb and not 0 <= comma < verb
        spans.append((match.start(), verb if ends_at_verb else comma if comma >= 0 else len(prose)))
    if opening := _OPENING_SCOPE.match(prose, 0, verb):
        spans.append(opening.span())
    spans += [(match.start(), verb) for match in pattern("grammar.qualifiers").finditer(prose, 0, verb)]
    for match in _RESTRICTIVE.finditer(prose):
        if not re.search(
            r"\b(?:shows?|means|says|states|notes?|confirms?|requires?|recommends?|suggests?|advises?) $",
            prose[: match.start()],
        ):
            spans.append((match.start(), verb if match.start() < verb else len(prose)))
    return spans


def find_words(content: str, prose: str) -> tuple[Word, ...]:
    negations, conditions = _negation_spans(prose), _condition_spans(prose)
    names = {match.start(): match for match in designator().finditer(content)}
    code = [match.span() for match in re.finditer(r"`[^`]+`", content)]
    words = []
    for match in _WORD.finditer(prose):
        at, written = match.start(), content[match.start() : match.end()]
        if not is_content(match[0]) or (len(written) == 1 and at not in names) or match[0] == "non":
            continue
        follows_value = prose[max(0, at - 2) : at].strip(" -").endswith(VALUE)
        is_particle = prose[at - 1 : at] == "-" and len(written) <= 3
        name = (
            follows_value
            or is_particle
            or not _PLAIN_WORD.fullmatch(written)
            or any(start < at < end for start, end in code)
        )
        root = stem(match[0])
        if at in names:
            written, root, name = names[at][0], names[at][0].lower(), True
        negated = any(start <= at < end for start, end in negations)
        if root not in light_stems() and (undone := re.fullmatch(r"un(?!der|i)([a-z]{3,}ed)", match[0])):
            root, negated = stem(undone[1]), not negated
        words.append(Word(written, root, at, negated, any(start <= at < end for start, end in conditions), name))
    return tuple(words)
