"""The formulas of a passage, and what the passage says that their symbols stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from engverify.derive.citing.cells import head_units
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.figures import read
from engverify.derive.citing.vocabulary import meanings, rough_terms
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Call, Expr, Group, Symbol, Unit, rewrite, symbols, ungrouped
from engverify.model.pins import Pin, Text
from engverify.model.statements import Sentence
from engverify.notation.names import split_product, symbol_key
from engverify.notation.plain import plain
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import UnitSystem
from engverify.reading.statements.definitions import read_definitions
from engverify.reading.statements.mentions import head_symbol
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.words import function_words, word_lists

_OPERATION = re.compile(r"[=÷×√^]|[\w)] ?/ ?[\w(]|\d ?\+")
_ARGUMENTS = re.compile(r"(?<![\w)])([^\W\d])\([^\W\d](?:, ?[^\W\d])+\)")
"""The f(ε, d, q) of a factor that depends on those."""
_SIDE_BY_SIDE = re.compile(r"(?<== )(?:[^\W\d]\w{0,3} )+[^\W\d]\w{0,3}$")
_DEFINITION = re.compile(
    r"(?<![\w/])([^\W\d][\w']{0,9}(?:/[A-Z])?) ?(?:=|\bis) (?:[Tt]he |[Aa]n? )?([A-Za-z][A-Za-z-]{2,}\b[^;=]*?)"
    r"(?=; |\. [A-Z]|[;.]?$|(?:,|,? and) \S+ (?:=|is) )"
)
_UNIT_OF_RESULT = re.compile(r"^(.*?\b[^\W\d]\w{0,5}) ?\(([a-z. ]{2,})\)(?= ?=)")
_HYPHENATED_SUBSCRIPT = re.compile(r"(?<=[A-Za-zΔ_][a-z])-(?=(?:max|min|nom|allow|ult)\b)")
_SYMBOL_OF_COLUMN = re.compile(r"\(([^\W\d]\w{0,3})\)$")
_ONLY_DEFINES = re.compile(r"\S{1,10} ?= (?:[Tt]he )?[A-Za-z-]{4,} [A-Za-z-]{2,}[^=÷×√^*/+]*")
_WORDS_WITH_A_STROKE = re.compile(r"\b[a-z]{3,}/(?:or|[a-z]{4,})\b")
_NAMES_A_SYMBOL = re.compile(
    r"\b(?:where|with)\b.*?(?<![\w.('’§])(?![aA] )(?:[^\W\d](?:_\w+|[A-Z\d]{1,3})?|[A-Z][a-z])"
    r" (?:is|the|in|=|being|are)"
)
_QUOTED_SYMBOL = re.compile(r"[‘“]([^\W\d]\w?)[’”]")
_CONSTANTS = ("π", "e")


@dataclass(frozen=True, slots=True)
class Meaning:
    terms: frozenset[str] = frozenset()
    unit: Unit | None = None
    words: str = ""


@dataclass(frozen=True, eq=False)
class Formula:
    excerpt: Excerpt
    text: Text
    tree: Expr
    result: str
    """Its symbol, if it has one."""
    result_unit: Unit | None
    meanings: dict[str, Meaning]

    @property
    def pin(self) -> Pin:
        return self.text.pin(max(0, self.text.content.find("=")))

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in symbols(self.tree) if each.name not in _CONSTANTS))

    def meaning(self, symbol: str) -> Meaning:
        return self.meanings.get(symbol) or Meaning(rough_terms(" ".join(_subscripts(symbol))))

    def initials(self, symbol: str) -> set[str]:
        """The letters of its subscript, with the first three of a word such as "max"."""
        words = _subscripts(symbol)
        letters = symbol[1:].removesuffix("".join(words[:1])).lower()
        return {*letters, *(word[:3] for word in words)} if letters.isalpha() else set()

    def explains(self, symbol: str) -> bool:
        return symbol in self.meanings or "/" in symbol or bool(_subscripts(symbol))


def _subscripts(symbol: str) -> list[str]:
    """The "nom" of P_nom, which says what it is where no definition does."""
    return [suffix for suffix in word_lists("citing")["subscripts"] if symbol.endswith(suffix) and symbol != suffix]


def key_of(symbol: str) -> str:
    return symbol_key(_HYPHENATED_SUBSCRIPT.sub("", symbol))


def with_row(formula: Formula, row: Excerpt, parts: Sequence[Formula], claim: Claim) -> Formula | None:
    """The formula with the terms that a table's row gives it: the A and B of "h = A q^B"."""
    assert row.table
    terms: dict[str, Expr] = {}
    for head, cell in zip(row.table.header, row.texts, strict=False):
        if (named := _SYMBOL_OF_COLUMN.search(plain(head.content).text)) and key_of(named[1]) in formula.inputs:
            trees = [part.tree for part in parts if part.text is cell]
            trees = trees or [figure.number for figure in read(cell.content, claim.units).figures]
            terms |= {key_of(named[1]): Group((0, 0), trees[0])} if len(trees) == 1 else {}
    if not terms:
        return None
    tree = rewrite(formula.tree, lambda node: terms.get(node.name) if isinstance(node, Symbol) else None)
    defined = formula.meanings | (parts[0].meanings if parts else {})
    return replace(formula, excerpt=row, text=row.texts[0], tree=tree, meanings=defined)


def formulas_in(excerpts: Sequence[Excerpt], claim: Claim, *, equations_only: bool = False) -> Iterator[Formula]:
    """`excerpts` are those of one passage."""
    texts = [(each, text) for each in excerpts for text in each.texts if "=" in text.content or not equations_only]
    texts = [(each, text) for each, text in texts if _may_be_a_formula(text.content)]
    if not texts:
        return
    prose = [_prepared(each.content) for each in excerpts if not each.table]
    defined = _meanings(prose, claim.units)
    known = frozenset(defined) | {key_of(figure.symbol) for figure in claim.figures if figure.symbol}
    vocabulary = Vocabulary(claim.units, known, uses_inches=True, decimal_commas=False)
    for excerpt, text in texts:
        written = _with_factors_apart(re.split(r",? where ", _prepared(text.content))[0], known)
        named = _UNIT_OF_RESULT.match(written)
        head = head_units(f"({named[2]})", claim.units) if named else None
        sentence = _sentence(named[1] + written[named.end() :] if named and head else written, vocabulary)
        for mention in sentence.mentions if sentence else ():
            links = mention.chain.links
            tree = _with_products(links[-1], known)
            if mention.number is None and isinstance(ungrouped(tree), Binary | Call) and _is_algebra(tree, known):
                result = key_of(head_symbol(links[0])) if len(links) > 1 else ""
                unit = head.unit if head else defined.get(result, Meaning()).unit or mention.unit_named
                yield Formula(excerpt, text, tree, result, unit or _unit_led_in(excerpt, claim), defined)


def _may_be_a_formula(text: str) -> bool:
    """Reading is slow, so "d = pipe diameter" and "and/or" are passed over by their look."""
    if _ONLY_DEFINES.fullmatch(text):
        return False
    return bool(_OPERATION.search(_WORDS_WITH_A_STROKE.sub("", plain(text).text)))


def _unit_led_in(excerpt: Excerpt, claim: Claim) -> Unit | None:
    """From "the speed (in knots) may not be less than"."""
    named = (re.search(r"\(in [a-z. ]+\)", lead.content) for lead in excerpt.leads[-1:])
    return next((head.unit for match in named if match and (head := head_units(match[0], claim.units))), None)


def _prepared(text: str) -> str:
    text = _QUOTED_SYMBOL.sub(r"\1", re.sub(r"(?:the )?square root of (?=\()", "√", text))
    return _ARGUMENTS.sub(r"\1", _HYPHENATED_SUBSCRIPT.sub("", plain(text).text))


def _with_factors_apart(text: str, known: frozenset[str]) -> str:
    """The St of "2 St/D" is S times t, and no unit."""

    def apart(match: re.Match[str]) -> str:
        parts = None if match[0] in function_words() else split_product(match[0], known)
        return " × ".join(("", *parts)) if parts and len(parts) > 1 else match[0]

    if (product := _SIDE_BY_SIDE.search(text)) and known.issuperset(map(key_of, product[0].split())):
        return text[: product.start()] + " × ".join(product[0].split())
    return re.sub(r"(?:(?<=\d )|(?<=\d))[A-Za-z]{2,3}\b", apart, text)


def _sentence(text: str, vocabulary: Vocabulary) -> Sentence | None:
    try:
        return read_sentence(Text.on_line(text, Pin("", 1)), vocabulary, (), states_formulas=True)
    except InputError:
        return None


def _is_algebra(tree: Expr, known: frozenset[str]) -> bool:
    """Words with a stroke between them are no formula."""
    names = [symbol.name for symbol in symbols(tree)]
    return bool(names) and all(name in known or len(name) <= 3 or _subscripts(name) for name in names)


def _with_products(tree: Expr, known: frozenset[str]) -> Expr:
    """In "Aq^B" the power is on q alone."""

    def factors(symbol: Symbol) -> list[Expr]:
        key = key_of(symbol.name)
        parts = (key,) if key in known else split_product(symbol.name, known) or (key,)
        return [Symbol(symbol.span, key_of(part)) for part in parts]

    def split(node: Expr) -> Expr | None:
        match node:
            case Symbol():
                parts = factors(node)
            case Binary(span, "^", Symbol() as base, power):
                *parts, last = factors(base)
                parts.append(Binary(span, "^", last, rewrite(power, split)))
            case _:
                return None
        return reduce(lambda left, right: Binary(node.span, "*", left, right), parts)

    return rewrite(tree, split)


def _meanings(prose: Sequence[str], units: UnitSystem) -> dict[str, Meaning]:
    """The statement reader's definitions, and those of a list such as "S = Yield strength in psi"."""
    found: dict[str, Meaning] = {}
    for text in prose:
        for symbol, words in _DEFINITION.findall(text):
            if _looks_like_symbol(symbol):
                head = head_units(re.split(r" determined| in accordance| based on| of \d", words)[0], units)
                name = re.split(r"[(,§]| in | determined| that | of \d", words)[0]
                found.setdefault(key_of(symbol), Meaning(rough_terms(name), head.unit if head else None, name.strip()))
    vocabulary = Vocabulary(units, frozenset(found), uses_inches=True, decimal_commas=False)
    sentences = (read(text, units).sentence for text in prose if _NAMES_A_SYMBOL.search(text))
    for symbol, definition in read_definitions(sentences, vocabulary).items():
        terms = frozenset(meaning for stem in definition.terms for meaning in meanings(stem))
        if definition.unit or (terms and len(symbol) == 1):
            found.setdefault(symbol, Meaning(terms, definition.unit))
    return found


def _looks_like_symbol(name: str) -> bool:
    return (
        name not in ("it", "It", "This", "this")
        and not re.fullmatch(r"[A-Za-z][a-z]{5,}|[a-z]*[aeiou][a-z]*[^xnm\W]", name)
    ) or len(name) == 1
