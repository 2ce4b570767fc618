"""Methods that the evidence states in words, read as formulas: "the area is the load divided by the pressure"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.solving.vocabulary import is_in
from engverify.model.expressions import Binary, Call, Chain, Expr, Group, Number, Symbol
from engverify.model.statements import Mention, Sentence
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

_NOWHERE = (0, 0)
_MARK = re.compile(r"⟦(\d+)⟧")
_SYMBOL = re.compile(r"[^\W\d]\w*_[\w,]+|[A-Zα-ωΔ][\w']*[A-Z\d'][\w']*|[A-Zα-ω][a-z]?|[b-z]")
_LONGEST_PHRASE = 6
"""Content words. A longer phrase holds more of the method than a name does."""


class _Unreadable(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Method:
    provision: Provision
    parts: dict[str, Provision]
    """The values and formulas that its sentence states, by the symbol that stands for each."""


def read_methods(pool: Pool) -> list[Method]:
    items = {p.item.number: p.item for p in pool.provisions if p.item}
    found: list[Method] = []
    for number, sentences in pool.sentences_of.items():
        for sentence in sentences:
            stated = [p for p in pool.provisions if p.sentence is sentence and not p.is_constant]
            for subject, tree, parts in _definitions(sentence, stated):
                mention = Mention((0, len(sentence.plain)), Chain((tree,)), name=terms_of(subject))
                provision = Provision(sentence, mention, items.get(number), formula=tree, symbol=_symbol_in(subject))
                found.append(Method(provision, parts))
    return found


@cache
def _pattern(kind: str, template: str = r" {} ") -> re.Pattern[str]:
    phrases = sorted(word_lists("quantities")["methods"][kind], key=len, reverse=True)
    return re.compile(template.format(f"({'|'.join(map(re.escape, phrases))})"), re.IGNORECASE)


def _sign_of(phrase: str, kind: str) -> str:
    return str(word_lists("quantities")["methods"][kind][phrase.lower()])


def _definitions(sentence: Sentence, stated: list[Provision]) -> Iterator[tuple[str, Expr, dict[str, Provision]]]:
    for clause in _marked(sentence, stated).rstrip(' ."”').split("; "):
        subject, *rest = _pattern("defining").split(clause, maxsplit=1)
        if not rest or _MARK.search(subject):
            continue
        reader = _Reader(stated)
        try:
            tree = reader.steps(_pattern("closing", r",? {} .*").sub("", rest[-1]))
        except _Unreadable:
            continue
        if isinstance(tree, Binary | Call):
            yield subject.rpartition(", ")[2], tree, reader.parts


def _marked(sentence: Sentence, stated: list[Provision]) -> str:
    """The sentence with ⟦n⟧ for its nth value or formula."""
    text, end = "", 0
    for index, provision in sorted(enumerate(stated), key=lambda each: each[1].mention.span):
        start, stop = provision.mention.span
        if start >= end:
            text, end = f"{text}{sentence.plain[end:start]}⟦{index}⟧", stop
    return text + sentence.plain[end:]


def _symbol_in(phrase: str) -> str:
    last = phrase.split()[-1] if phrase.split() else ""
    return symbol_key(last) if _SYMBOL.fullmatch(last) else ""


def _joined(operator: str, left: Expr, right: Expr) -> Expr:
    first, second = (Group(_NOWHERE, side) if isinstance(side, Binary) else side for side in (left, right))
    return Binary(_NOWHERE, operator, first, second)


@dataclass
class _Reader:
    """Commas bind loosest, then words of addition, then words of multiplication, then lists."""

    stated: list[Provision]
    parts: dict[str, Provision] = field(default_factory=dict)

    def steps(self, text: str) -> Expr:
        first, *rest = _pattern("operators", r"(?:,|,? and|,? and then|, then|, all) {} ").split(text)
        tree = self._sum(first)
        for phrase, operands in zip(rest[::2], rest[1::2], strict=True):
            tree = self._continued(tree, _sign_of(phrase, "operators"), operands)
        return tree

    def _continued(self, tree: Expr, sign: str, text: str) -> Expr:
        """After a comma the operator acts on all that came before; what follows it is read on from there."""
        first, *rest = _pattern("operators").split(text)
        if sign in "+-" and rest:
            return _joined(sign, tree, self._sum(text))
        tree = self._applied(tree, sign, first)
        for phrase, operands in zip(rest[::2], rest[1::2], strict=True):
            tree = self._applied(tree, _sign_of(phrase, "operators"), operands)
        return tree

    def _sum(self, text: str) -> Expr:
        first, *rest = _pattern("operators").split(text)
        addends = [("+", self._operand(first))]
        for phrase, operands in zip(rest[::2], rest[1::2], strict=True):
            sign = _sign_of(phrase, "operators")
            if sign in "*/" or self._is_share(operands):
                addends[-1] = addends[-1][0], self._applied(addends[-1][1], sign, operands)
            else:
                addends += [(sign, self._operand(each)) for each in _listed(operands)]
        tree = addends[0][1]
        for sign, addend in addends[1:]:
            tree = _joined(sign, tree, addend)
        return tree

    def _applied(self, tree: Expr, sign: str, text: str) -> Expr:
        """ "multiplied by A, B and C" takes each of them, and "plus 20%" scales."""
        if sign in "+-" and self._is_share(text):
            return _joined("*", tree, _joined(sign, Number(_NOWHERE, 1), self._leaf(text)))
        for each in [text] if _pattern("functions", r"^{} ").match(text) else _listed(text):
            tree = _joined(sign, tree, self._operand(each))
        return tree

    def _operand(self, text: str) -> Expr:
        if together := _pattern("together", r" {}$").search(text):
            return self._combined("+", _listed(text[: together.start()]))
        if function := _pattern("functions", r"^{} ").match(text):
            return self._combined(_sign_of(function[1], "functions"), _listed(text[function.end() :], pair=True))
        if share := re.fullmatch(r"(⟦\d+⟧) (?:of )?((?:the|its|that|their) .*)", text):
            return _joined("*", self._leaf(share[1]), self._operand(share[2]))
        return self._leaf(text)

    def _combined(self, sign: str, texts: list[str]) -> Expr:
        first, *rest = map(self._operand, texts)
        if sign.startswith("^") and not rest:
            return _joined("^", first, Number(_NOWHERE, float(sign[1:])))
        if not rest or sign.startswith("^"):
            raise _Unreadable
        if sign.isalpha():
            return Call(_NOWHERE, sign, (first, *rest))
        for operand in rest:
            first = _joined(sign, first, operand)
        return first

    def _values_in(self, text: str) -> list[Provision]:
        found = [self.stated[int(index)] for index in _MARK.findall(text)]
        return [provision for provision in found if not provision.is_key] or found

    def _is_share(self, text: str) -> bool:
        values = self._values_in(text)
        is_percentage = len(values) == 1 and values[0].entry and is_in("percent", values[0].entry.number)
        return bool(is_percentage) and not re.search(r"⟧ of ", text)

    def _leaf(self, text: str) -> Expr:
        values = self._values_in(text)
        if len(values) == 1:
            name = f"stated value {self.stated.index(values[0])}"
            self.parts[name] = values[0]
            return self._times_counted(Symbol(_NOWHERE, name), values[0], text)
        if values or not 0 < len(terms_of(text)) <= _LONGEST_PHRASE:
            raise _Unreadable
        return Symbol(_NOWHERE, text.split()[-1] if _symbol_in(text) else f"the {text.removeprefix('the ')}")

    def _times_counted(self, value: Symbol, provision: Provision, text: str) -> Expr:
        """ "three standard deviations" is a product."""
        counted = text.partition("⟧")[2].strip()
        is_count = provision.mention.in_words and text.startswith("⟦") and counted
        return _joined("*", value, self._leaf(counted)) if is_count else value


def _listed(text: str, *, pair: bool = False) -> list[str]:
    """`pair` is for "the ratio of A to B"."""
    parts = [part for part in _pattern("listing", r"(?:,? (?:{}) |, )").split(text)[::2] if part]
    return text.split(" to ", 1) if pair and len(parts) == 1 else parts
