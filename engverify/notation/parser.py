"""Lexemes to expression trees, by the grammar in `data/grammar.lark`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lexer import Lexer

from engverify.model.errors import InputError
from engverify.model.expressions import (
    Binary,
    Call,
    Chain,
    Expr,
    Group,
    Negative,
    Number,
    Symbol,
    WithUnit,
    rewrite,
    walk,
)
from engverify.notation import data
from engverify.notation.tokens import Lexeme

MAX_SUMMED_NODES = 2000
_OPERATOR_FUNCTIONS = {"∥": "parallel", "mod": "mod"}
_BRACKET_FUNCTIONS = {"⌈": "ceil", "⌊": "floor", "|": "abs"}


class _Lexemes(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, lexemes: Sequence[Lexeme]) -> Iterator[Token]:  # type: ignore[override]
        return (Token(lexeme.kind, lexeme) for lexeme in lexemes)


@v_args(inline=True)
class _Builder(Transformer[Token, Chain]):
    def chain(self, *parts: Any) -> Chain:
        return Chain(tuple(parts[::2]), tuple(relation.value.text for relation in parts[1::2]))

    def number(self, token: Token) -> Expr:
        return cast(Expr, token.value.number)

    def name(self, token: Token) -> Expr:
        return Symbol((token.value.start, token.value.end), token.value.text)

    def binary(self, left: Expr, operator: Token, right: Expr) -> Expr:
        span = left.span[0], right.span[1]
        if function := _OPERATOR_FUNCTIONS.get(operator.value.text):
            return Call(span, function, (left, right))
        if operator.value.text == "//":
            return Call(span, "floor", (Binary(span, "/", left, right),))
        sign = "*" if operator.type == "TIMES" else operator.value.text
        return Binary(span, sign, left, right)

    def implicit(self, left: Expr, right: Expr) -> Expr:
        return Binary((left.span[0], right.span[1]), " ", left, right)

    def sign(self, sign: Token, inner: Expr) -> Expr:
        return Negative((sign.value.start, inner.span[1]), inner) if sign.value.text == "-" else inner

    def with_unit(self, inner: Expr, unit: Token) -> Expr:
        return WithUnit((inner.span[0], unit.value.end), inner, unit.value.unit)

    def group(self, opening: Token, inner: Expr, closing: Token) -> Expr:
        span = opening.value.start, closing.value.end
        function = _BRACKET_FUNCTIONS.get(opening.value.text)
        return Call(span, function, (inner,)) if function else Group(span, inner)

    def root(self, sign: Token, inner: Expr) -> Expr:
        return Call((sign.value.start, inner.span[1]), "sqrt" if sign.value.text == "√" else "cbrt", (inner,))

    def call(self, function: Token, *parts: Any) -> Expr:
        end = parts[-1].value.end if isinstance(parts[-1], Token) else parts[-1].span[1]
        arguments = tuple(part for part in parts if not isinstance(part, Token))
        return Call((function.value.start, end), function.value.text, arguments)

    def powered_call(self, function: Token, _power: Token, exponent: Token, argument: Expr) -> Expr:
        call = self.call(function, argument)
        return Binary(call.span, "^", call, self.number(exponent))

    def derivative(self, operator: Token, inner: Expr) -> Expr:
        span = operator.value.start, inner.span[1]
        for variable in operator.value.text:
            inner = Call(span, "diff", (inner, Symbol((span[0], span[0]), variable)))
        return inner

    def summation(self, sign: Token, term: Expr) -> Expr:
        index, first, last = sign.value.text.split()
        values = range(int(first), int(last) + 1)
        if not 0 < len(values) * len(list(walk(term))) <= MAX_SUMMED_NODES:
            raise InputError(f"The sum at column {sign.value.start + 1} is empty or past {MAX_SUMMED_NODES} terms.")
        return Call((sign.value.start, term.span[1]), "sum", tuple(_with_value(term, index, n) for n in values))

    def integral(self, sign: Token, inner: Expr, differential: Token) -> Expr:
        variable = Symbol((differential.value.start, differential.value.end), differential.value.text[1:])
        return Call((sign.value.start, differential.value.end), "integrate", (inner, variable, *sign.value.limits))


def _with_value(term: Expr, index: str, value: int) -> Expr:
    return rewrite(term, lambda n: Number(n.span, value) if isinstance(n, Symbol) and n.name == index else None)


@cache
def _parser() -> Lark:
    return Lark(data.text("grammar.lark"), start="chain", parser="lalr", lexer=_Lexemes, transformer=_Builder())


def parse(lexemes: Sequence[Lexeme]) -> Chain | None:
    try:
        return cast(Chain, _parser().parse(cast(str, lexemes)))
    except UnexpectedInput:
        return None
