"""Finding the maths in a sentence: which identifiers are symbols, and where each run of notation starts and ends."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

from engverify.model.errors import InputError
from engverify.model.expressions import Chain, Expr, Span, children
from engverify.notation import data
from engverify.notation.fragments import is_fragment
from engverify.notation.names import symbol_key
from engverify.notation.parser import parse
from engverify.notation.tokens import Lexeme, tokenise
from engverify.notation.unit_text import Vocabulary, short_words
from engverify.notation.worded import worded_equation

MAX_NESTING = 40
MAX_TOKENS = 400
MAX_DEPTH = 200
MAX_PHRASE_WORDS = 4
_OPERATORS = ("RELATION", "TIMES", "OVER", "POWER", "SIGN")
_ENDS_OPERAND = ("NUMBER", "NAME", "CLOSE", "UNIT", "DIFFERENTIAL")


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of notation. `chain` is None where the grammar refused it."""

    span: Span
    chain: Chain | None
    leading: str = ""
    """A relation that the run opens with, as in a line that continues the one above: `= 22.5 kN·m`."""


def find_runs(text: str, vocabulary: Vocabulary, function_words: frozenset[str] = frozenset()) -> list[Run]:
    return _runs_among(tokenise(text, vocabulary), text, vocabulary, function_words)


def _runs_among(tokens: list[Lexeme], text: str, vocabulary: Vocabulary, function_words: frozenset[str]) -> list[Run]:
    if worded := worded_equation(tokens, vocabulary):
        start, end, chain = worded
        before, after = (_runs_among(part, text, vocabulary, function_words) for part in (tokens[:start], tokens[end:]))
        return [*before, Run((tokens[start].start, tokens[end - 1].end), chain), *after]
    lexemes = _with_names(_with_word_operators(tokens), text, vocabulary, function_words)
    runs = [run for part in _split(_with_brackets_resolved(lexemes), text) for run in _parsed(part, vocabulary)]
    return [replace(run, chain=None) if run.chain and is_fragment(run.chain, text) else run for run in runs]


def is_symbol_like(name: str, vocabulary: Vocabulary) -> bool:
    if name in short_words():
        return name in vocabulary.symbols and name[0].isupper()
    if symbol_key(name) in vocabulary.symbols or not (name.isascii() and name.isalpha()):
        return True
    lacks_vowels = not re.search("[aeiouy]", name[1:] if name[0].isupper() else name) and len(name) < 5
    return len(name) < 3 or lacks_vowels or not name[1:].islower() or name in data.table("symbols")["greek"]


def _kind(lexemes: list[Lexeme], index: int) -> str:
    return lexemes[index].kind if 0 <= index < len(lexemes) else ""


def _with_word_operators(lexemes: list[Lexeme]) -> list[Lexeme]:
    """`3% of 230 V`, `4 times 200 A`: words that stand between two numbers as an operator would."""
    operators = data.table("symbols")["scanning"]["word_operators"]
    out: list[Lexeme] = []
    index = 0
    while index < len(lexemes):
        lexeme = lexemes[index]
        length = 2 if " ".join(part.text for part in lexemes[index : index + 2]) in operators else 1
        sign = operators.get(" ".join(part.text for part in lexemes[index : index + length]), "")
        sign = "*" if lexeme.text == "of" and out and out[-1].text.endswith(("%", "‰", "per mille")) else sign
        between = _kind(out, len(out) - 1) in ("NUMBER", "CLOSE") and _kind(lexemes, index + length) == "NUMBER"
        if len(sign) == 1 and between and not (sign == "+" and lexemes[index + length].text.endswith("%")):
            kind = {"*": "TIMES", "/": "OVER", "=": "RELATION"}.get(sign, "SIGN")
            lexeme = Lexeme(kind, sign, lexeme.start, lexemes[index + length - 1].end)
            index += length - 1
        out.append(lexeme)
        index += 1
    return out


def _with_names(
    lexemes: list[Lexeme], text: str, vocabulary: Vocabulary, function_words: frozenset[str]
) -> list[Lexeme]:
    def is_noun(index: int) -> bool:
        if _kind(lexemes, index) not in ("IDENTIFIER", "WORD"):
            return False
        word = lexemes[index].text
        return word.lower() not in function_words and (lexemes[index].kind == "WORD" or not is_name(index))

    def is_name(index: int) -> bool:
        word = lexemes[index].text
        touches = is_operator(index - 1) or is_operator(index + 1)
        if word in ("a", "A", "I", "As", "An", "In", "Is", "be", "as", "At", "Do", "do", "No", "So", "It"):
            starts_phrase = _kind(lexemes, index + 1) in ("IDENTIFIER", "WORD") and is_noun(index + 1)
            in_formula = _kind(out, len(out) - 1) in ("NAME", "NUMBER") and _kind(lexemes, index + 1) != "NUMBER"
            touches = touches or (len(word) == 1 and _is_argument(lexemes, index))
            defined = word in vocabulary.symbols or len(word) == 1
            return touches or (defined and in_formula and not starts_phrase)
        return is_symbol_like(word, vocabulary)

    def is_operator(index: int) -> bool:
        if _kind(lexemes, index) != "SIGN":
            return _kind(lexemes, index) in _OPERATORS
        # A sign that hugs the number after it belongs to that number: "is −18 °C".
        sign = lexemes[index]
        return (text[sign.start - 1 : sign.start] == " ") == (text[sign.end : sign.end + 1] == " ") and is_sum(index)

    def is_sum(index: int) -> bool:
        return (
            "=" in text
            or lexemes[index].text == "+"
            or _kind(lexemes, index - 1) in ("NUMBER", "CLOSE")
            or _kind(lexemes, index - 2) == "OPEN"
        )

    out: list[Lexeme] = []
    index = 0
    while index < len(lexemes):
        lexeme, last = lexemes[index], index
        if lexeme.kind == "IDENTIFIER" and is_name(index):
            differential = re.fullmatch(r"d\w", lexeme.text) and _opens_integral(out)
            lexeme = lexeme._replace(kind="DIFFERENTIAL" if differential else "NAME")
        elif is_noun(index):
            while is_noun(last + 1):
                last += 1
            lexeme = _phrase(lexemes[index : last + 1], out, is_operator(index - 1), is_operator(last + 1), text)
            if lexeme.kind == "NAME" and _kind(lexemes, last + 1) == "NUMBER":
                # The words only label the number: `202 L/s ≥ design flow 175 L/s`.
                lexeme = lexeme._replace(kind="COUNTED" if out and out[-1].kind in _OPERATORS else "WORD")
        elif lexeme.kind == "IDENTIFIER":
            lexeme = lexeme._replace(kind="WORD")
        if lexeme.kind != "COUNTED":
            out.append(lexeme)
        index = last + 1
    return out


def _is_argument(lexemes: list[Lexeme], index: int) -> bool:
    """The A of `sin A` and `d/dt (A sin ωt)` is no article."""
    before = index - 1 - (_kind(lexemes, index - 1) == "OPEN")
    return _kind(lexemes, before) in ("FUNCTION", "DERIVATIVE", "INTEGRAL", "ROOT")


def _opens_integral(before: list[Lexeme]) -> bool:
    kinds = [lexeme.kind for lexeme in before]
    return kinds.count("INTEGRAL") > kinds.count("DIFFERENTIAL")


def _phrase(words: list[Lexeme], before: list[Lexeme], follows: bool, precedes: bool, text: str) -> Lexeme:
    """Words beside an operator name a quantity (`limit stress`), unless they say what a number counts (`12 pods`)."""
    if (
        precedes
        and _kind(before, len(before) - 1) == "NUMBER"
        and len(words) <= MAX_PHRASE_WORDS
        and words[0].text[0].islower()
    ):
        return words[0]._replace(kind="COUNTED")
    start, end = words[0].start, words[-1].end
    if not (follows or precedes) or (follows and len(words) > MAX_PHRASE_WORDS):
        return Lexeme("WORD", text[start:end], start, end)
    if not follows:
        is_abbreviation = len(words[-1].text) == 3 and words[-1].text not in short_words()
        start = words[-1].start if is_abbreviation else words[-MAX_PHRASE_WORDS:][0].start
    return Lexeme("NAME", text[start:end], start, end)


def _with_brackets_resolved(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Brackets round prose, and commas outside a call, become punctuation; bars become brackets."""
    out = list(lexemes)
    opened: list[int] = []
    separators: dict[int, list[int]] = {}
    for index, lexeme in enumerate(lexemes):
        if lexeme.kind == "BAR":
            closes = bool(opened) and lexemes[opened[-1]].kind == "BAR" and out[index - 1].kind in _ENDS_OPERAND
            out[index] = lexeme._replace(kind="CLOSE" if closes else "OPEN")
        if out[index].kind == "OPEN":
            opened.append(index)
            if len(opened) > MAX_NESTING:
                raise InputError(f"Brackets are nested more than {MAX_NESTING} deep at column {lexeme.start + 1}.")
        elif lexeme.text in (",", ";"):
            out[index] = lexeme._replace(kind="MARK")
            if opened and _kind(out, opened[-1] - 1) == "FUNCTION":
                separators.setdefault(opened[-1], []).append(index)
        elif out[index].kind == "CLOSE" and opened:
            start = opened.pop()
            for comma in separators.get(start, ()):
                out[comma] = out[comma]._replace(kind="COMMA")
            inside = {part.kind for part in out[start + 1 : index]}
            is_prose = not inside or inside & {"WORD", "MARK", "RELATION"} or _labels_a_value(out[start + 1 : index])
            if is_prose or _is_aside(out, start, index):
                out[start], out[index] = out[start]._replace(kind="MARK"), out[index]._replace(kind="MARK")
    return out


def _labels_a_value(inside: list[Lexeme]) -> bool:
    """As in `(SG 1.53)`."""
    is_spaced = (a.kind == "NAME" and b.kind == "NUMBER" and a.end < b.start for a, b in pairwise(inside))
    return any(is_spaced) and not any(part.kind in _OPERATORS for part in inside)


def _is_aside(lexemes: list[Lexeme], start: int, end: int) -> bool:
    """`22.5 kN·m (16.6 kip-ft)` is a remark, where `A_s f_y (d − a/2)` and `0.9 (50 ksi) = …` are products."""
    if start == 0 or lexemes[start - 1].end == lexemes[start].start or lexemes[start - 1].kind not in _ENDS_OPERAND:
        return False
    before, inside = lexemes[start - 1], lexemes[start + 1 : end]
    if _kind(lexemes, end + 1) in (*_OPERATORS, "OPEN", "CLOSE"):
        return before.kind == "NAME" and len(inside) == 1 and lexemes[end + 1].text in "<>≤≥"
    return len(inside) == 1 or bool(before.number and before.number.unit) or not any(p.kind == "NAME" for p in inside)


def _split(lexemes: list[Lexeme], text: str) -> list[list[Lexeme]]:
    parts: list[list[Lexeme]] = [[]]
    for index, lexeme in enumerate(lexemes):
        previous = parts[-1][-1] if parts[-1] else None
        if previous and _is_unknown_operator(previous, lexeme, text):
            parts[-1].append(lexeme)
        elif lexeme.kind in ("WORD", "MARK"):
            parts.append([])
        elif previous and _starts_afresh(previous, lexeme, parts[-1], lexemes[index + 1 : index + 2]):
            parts.append([lexeme])
        else:
            parts[-1].append(lexeme)
    return [part for part in parts if part]


def _is_unknown_operator(previous: Lexeme, lexeme: Lexeme, text: str) -> bool:
    """It stays in its run so that the grammar refuses all of it, where the halves would be misread."""
    if lexeme.kind != "MARK":
        return False
    rest = text[lexeme.end :]
    if unicodedata.category(lexeme.text) == "Sm" and lexeme.text not in "→~":
        return previous.kind in _ENDS_OPERAND and bool(re.match(r" ?[\d.]+ ?[^\s,;]* ?=", rest))
    is_factorial = lexeme.text == "!" and rest[:2].strip()[:1] in tuple("=/*×)")
    return previous.end == lexeme.start and (lexeme.text == "\\" or is_factorial)


def _starts_afresh(previous: Lexeme, lexeme: Lexeme, run: list[Lexeme], rest: list[Lexeme]) -> bool:
    if previous.kind not in _ENDS_OPERAND or previous.end == lexeme.start:
        return False
    following = rest[0].kind if rest else ""
    if lexeme.kind == "NUMBER":
        return not (previous.kind == "CLOSE" and following in _OPERATORS)
    if lexeme.kind != "NAME":
        return False
    counts = previous.kind == "NUMBER" and len(lexeme.text) > 3 and lexeme.text.isalpha() and lexeme.text.isascii()
    if previous.kind == "NUMBER" and (
        following == "NUMBER" or (counts and not lexeme.text.islower() and len(run) == 1)
    ):
        return True
    if previous.number and previous.number.unit and not previous.number.glued and following not in _OPERATORS[1:]:
        return following == "RELATION" or (
            not any(part.kind in _OPERATORS[1:] for part in run[1:]) and following != "NAME"
        )
    is_label = len(lexeme.text) > 2 and lexeme.text.isascii() and lexeme.text.isupper() and "_" not in lexeme.text
    return is_label and following not in _OPERATORS


def _parsed(lexemes: list[Lexeme], vocabulary: Vocabulary) -> list[Run]:
    if len(lexemes) > MAX_TOKENS:
        raise InputError(f"The expression at column {lexemes[0].start + 1} has more than {MAX_TOKENS} terms and signs.")
    if not any(lexeme.kind in ("NUMBER", "NAME") for lexeme in lexemes):
        return []
    leading = lexemes[0].text if lexemes[0].kind == "RELATION" else ""
    body = [_with_limits(lexeme, vocabulary) for lexeme in lexemes[bool(leading) :]]
    chain = parse(body)
    if chain and len(body) > MAX_DEPTH and max(map(_depth, chain.links)) > MAX_DEPTH:
        raise InputError(f"The expression at column {body[0].start + 1} has operations more than {MAX_DEPTH} deep.")
    return [Run((body[0].start, body[-1].end), chain, leading)]


def _depth(node: Expr) -> int:
    depth, level = 0, [node]
    while level := [child for parent in level for child in children(parent)]:
        depth += 1
    return depth


def _as_name(lexeme: Lexeme) -> Lexeme:
    return lexeme._replace(kind="NAME") if lexeme.kind == "IDENTIFIER" or lexeme.text == "∞" else lexeme


def _with_limits(lexeme: Lexeme, vocabulary: Vocabulary) -> Lexeme:
    if lexeme.kind != "INTEGRAL" or "\n" not in lexeme.text:
        return lexeme
    chains = [parse([_as_name(part) for part in tokenise(limit, vocabulary)]) for limit in lexeme.text.split("\n")]
    limits = tuple(chain.links[0] for chain in chains if chain)
    return lexeme._replace(limits=limits) if len(limits) == 2 else lexeme._replace(kind="MARK")
