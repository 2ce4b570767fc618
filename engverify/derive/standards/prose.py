"""The figures of sentences, each with the words that say what it is and the earlier figures that it is worked from."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engverify.derive.standards.sheet import Decision, Figure, Flattener, Line, Operand, Part, Sheet, Sum
from engverify.model.expressions import (
    Binary,
    Expr,
    Negative,
    Number,
    Symbol,
    WithUnit,
    children,
    literal,
    numbers,
    ungrouped,
    walk,
)
from engverify.model.statements import Mention, Sentence
from engverify.packs.phrases import name_parts, spelled, spellings_of

_BREAK = re.compile(
    r"^ the |[,;:]|\.(?:\s|$)|\s(?:and|with|plus|but|while|so|which|whereas|against|giving|gives)\s|[+<>≤≥→]"
)
_COMPARED = re.compile(r"(?<=\bthan) |(?<=\bexceeds) ")
"""What follows is the other side of a comparison."""
_NAMING = re.compile(
    r"(?<![\w'])([^\W\d][\w']{0,7}?)\)?,? ?(?:\([^()]*\) ?)?(?:[=:]| is| of| as| at| is taken as| taken as)? ?$"
)
_RELATIVE = re.compile(r"\s*(?:(?:which |that )?(?:is|are|(?:I|we) take as)|taken as|namely|here)\s*")
_LONGEST_LEAD = 140
_SAME = 1e-9
_MOST_RECALLED = 300


@dataclass(eq=False)
class ProseReader:
    sheet: Sheet
    figure_of: dict[Mention, Figure] = field(default_factory=dict)

    def read(self, sentence: Sentence, line: Line, heading: str = "") -> None:
        """`heading` is the row and column that a table's cell stands in."""
        stating = [(mention, number) for mention in sentence.mentions for number in _stated(mention)]
        edges = [0, *(edge for mention, _ in stating for edge in mention.span), len(sentence.plain)]
        gaps = [sentence.plain[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        for index, (mention, number) in enumerate(stating):
            before, after = self._lead(gaps[index], index, number), _BREAK.split(gaps[index + 1], 1)[0]
            figure = self._figure(sentence, mention, number, line, mention.symbol if heading else _symbol_in(before))
            figure.before = f"{heading} {spelled(before[-_LONGEST_LEAD:])} {figure.before}"
            figure.after = spelled(_COMPARED.split(after[:_LONGEST_LEAD], 1)[0])
            self.figure_of[mention] = figure
            self.sheet.figures.append(figure)
        if line.part is Part.WORK:
            self.sheet.trials += (trial for mention in sentence.mentions for trial in self._comparisons(mention))

    def _lead(self, gap: str, index: int, number: Number) -> str:
        """The words before a figure, less those that belong to the one before it."""
        if index == 0:
            return gap
        own, previous = _BREAK.split(gap, 1)[-1], self.sheet.figures[-1]
        if _RELATIVE.fullmatch(own):
            return gap
        is_next_in_list = not own.strip() and previous.unit == number.unit and not previous.sums and ";" not in gap
        return previous.before if is_next_in_list and not previous.symbols else own

    def _comparisons(self, mention: Mention) -> Iterator[tuple[Figure, Figure]]:
        for relation, sides in zip(mention.chain.relations, pairwise(mention.chain.links), strict=True):
            if relation in "<≤>≥" and (left := self._origin(sides[0])) and (right := self._origin(sides[1])):
                yield (left, right) if relation in "<≤" else (right, left)

    def _origin(self, side: Expr) -> Figure | None:
        """The first figure that has this value, or the last that has this symbol."""
        recent = self.sheet.figures[-_MOST_RECALLED:]
        if number := literal(side):
            return next((figure for figure in recent if _is_same(figure, number)), None)
        symbol = name_parts(_name_of(side))[0]
        return next((figure for figure in reversed(recent) if symbol in figure.symbols), None)

    def decide(self, sentence: Sentence, line: Line) -> None:
        for verdict in sentence.verdicts:
            start, end = sentence.clause_at(verdict.span[0])
            words = sentence.plain[start:end]
            self.sheet.decisions.append(Decision(line, spelled(re.split("[=<>≤≥]", words)[-1]), verdict.favourable))

    def _figure(self, sentence: Sentence, mention: Mention, number: Number, line: Line, symbol: str) -> Figure:
        links = list(_equal_links(mention))
        names = [name_parts(name) for name in map(_name_of, links) if name] or [[symbol]]
        spellings = [each for link in links for each in spellings_of(_name_of(link))]
        at = sentence.pin(number.span)
        figure = Figure(number.value, number.unit, line, at, step=number.step, omits_unit=not mention.number)
        figure.symbols = tuple(dict.fromkeys(filter(None, (*(parts[0] for parts in names), *spellings))))
        figure.before = " ".join(word for parts in names for word in parts[1:])
        figure.notation = spelled(sentence.plain[mention.span[0] : max(number.span[1], links[-1].span[1])])
        figure.is_condition = bool(mention.options or mention.upper or mention.subject or mention.is_tolerance)
        working = [link for link in links if children(ungrouped(link)) and not literal(link) and not _name_of(link)]
        figure.sums = tuple(self._terms(link, figure) for link in working if mention.number)
        return figure

    def _terms(self, tree: Expr, result: Figure) -> Sum:
        return Flattener(split, lambda node, divides: self._operand(node, divides, result)).terms(tree)

    def _operand(self, node: Expr, divides: bool, result: Figure) -> Operand:
        earlier = self.sheet.figures[: -_MOST_RECALLED - 1 : -1]
        if number := literal(node):
            same = tuple(figure for figure in earlier if _is_same(figure, number))
            same = tuple(figure for figure in same if figure.line.part is not Part.EVIDENCE and figure.symbols) or same
            own = Figure(number.value, number.unit, result.line, result.at, step=number.step)
            return Operand(number.value, same, literal=own, divides=divides)
        leaf = ungrouped(node)
        symbol = name_parts(leaf.name)[0] if isinstance(leaf, Symbol) else ""
        named = next((figure for figure in earlier if symbol in figure.symbols), None)
        return Operand(named.value if named else None, (named,) if named else (), symbol, divides=divides)


def split(node: Expr) -> tuple[str, Sequence[Expr]]:
    if literal(node):
        return "", ()
    match ungrouped(node):
        case Binary(_, operator, left, right):
            return operator.strip() or "*", (left, right)
        case Negative(_, inner):
            return "neg", (inner,)
        case WithUnit(_, inner, _):
            return "*", (inner,)
        case other:
            return "call", children(other)


def _symbol_in(before: str) -> str:
    """The Fy of "Fy is", "an Fy of" and "Fy (plate) taken as"."""
    named = _NAMING.search(before[-_LONGEST_LEAD:])
    return name_parts(named[1])[0] if named and not re.fullmatch("[A-Z]?[a-z]{3,}|[Aa]|[a-z][^y]|by", named[1]) else ""


def _stated(mention: Mention) -> list[Number]:
    """The quantity that it states. Of a size such as 400 × 60 mm, that is its least dimension."""
    if mention.number:
        return [mention.number] if math.isfinite(mention.number.value) else []
    sides = numbers(mention.chain.links[0])
    operators = {part.operator for part in walk(mention.chain.links[0]) if isinstance(part, Binary)}
    if len(mention.chain.links) == 1 and operators == {"*"} and len(sides) > 1:
        return [replace(min(sides, key=lambda side: side.value), unit=sides[-1].unit)]
    return []


def _equal_links(mention: Mention) -> Iterator[Expr]:
    """Up to any comparison that ends the chain."""
    yield mention.chain.links[0]
    for relation, link in zip(mention.chain.relations, mention.chain.links[1:], strict=True):
        if relation not in "=≈":
            return
        yield link


def _name_of(link: Expr) -> str:
    return link.name if isinstance(link, Symbol) else ""


def _is_same(figure: Figure, number: Number) -> bool:
    has_other_unit = number.unit and (not figure.unit or figure.unit.factors != number.unit.factors)
    return not has_other_unit and math.isclose(figure.value, number.value, rel_tol=_SAME)
