"""Equations in words: "6 kN plus half of 37.4 kN is 24.7 kN". A clause is read whole or not at all."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.model.expressions import Chain, Number, Unit
from engverify.notation.dimensions import combine, compatible, is_pure
from engverify.notation.names import split_product, symbol_key
from engverify.notation.parser import parse
from engverify.notation.phrases import phrase_at
from engverify.notation.readings import explore
from engverify.notation.tokens import Lexeme
from engverify.notation.unit_text import Vocabulary

MAX_LEXEMES = 80
MAX_SUBJECT_WORDS = 5
_KINDS = {"+": "SIGN", "-": "SIGN", "/": "OVER", "^": "POWER", "(": "OPEN", ")": "CLOSE", ",": "COMMA"}
_OPERATORS = ("SIGN", "TIMES", "OVER", "POWER")
_Lexemes = list[Lexeme]


class _NotAnEquation(Exception):
    pass


def worded_equation(lexemes: _Lexemes, vocabulary: Vocabulary) -> tuple[int, int, Chain] | None:
    """The first clause that is one: the indices where it starts and ends, and its chain."""
    if len(lexemes) > MAX_LEXEMES:
        return None
    for start in (index for index in range(len(lexemes)) if _opens_clause(lexemes, index)):
        reader = _Reader(lexemes, start, vocabulary)
        try:
            notation = reader.equation()
        except _NotAnEquation:
            continue
        if chain := parse(notation):
            return reader.start, reader.at, chain
    return None


def _opens_clause(lexemes: _Lexemes, index: int) -> bool:
    if index == 0 or lexemes[index - 1].text in (";", ":"):
        return True
    if lexemes[index - 1].text != ",":
        return False
    kinds = {lexeme.kind for lexeme in lexemes[:index]}
    return "RELATION" in kinds or "NUMBER" not in kinds


def _sign(text: str, place: Lexeme) -> Lexeme:
    return Lexeme(_KINDS.get(text, "TIMES"), text, place.start, place.end)


def _constant(value: float, place: Lexeme) -> Lexeme:
    return Lexeme("NUMBER", f"{value:g}", place.start, place.end, Number((place.start, place.end), value))


def _grouped(inner: _Lexemes) -> _Lexemes:
    return [_sign("(", inner[0]), *inner, _sign(")", inner[-1])]


def _call(function: str, place: Lexeme, arguments: list[_Lexemes]) -> _Lexemes:
    return [Lexeme("FUNCTION", function, place.start, place.end), *_grouped(_joined(",", arguments))]


def _joined(sign: str, items: list[_Lexemes]) -> _Lexemes:
    return [lexeme for item in items for lexeme in (_sign(sign, item[0]), *item)][1:]


def _is_percentage(term: _Lexemes) -> bool:
    unit = term[0].number.unit if len(term) == 1 and term[0].number else None
    return unit is not None and unit.text in ("%", "percent", "per cent", "pct")


class _Reader:
    def __init__(self, lexemes: _Lexemes, start: int, vocabulary: Vocabulary) -> None:
        self.lexemes = [*lexemes, Lexeme("MARK", ";", lexemes[-1].end, lexemes[-1].end)]
        self.start = self.at = start
        self.vocabulary = vocabulary
        self.has_words = False
        self.has_worded_relation = False

    @property
    def next(self) -> Lexeme:
        return self.lexemes[self.at]

    def advance(self) -> Lexeme:
        if self.at == len(self.lexemes) - 1:
            raise _NotAnEquation
        self.at += 1
        return self.lexemes[self.at - 1]

    def take(self, table: str, *wanted: str) -> str:
        found = phrase_at(self.lexemes, self.at, table)
        if found is None or (wanted and found[0] not in wanted):
            return ""
        self.at = found[1]
        return found[0]

    def equation(self) -> _Lexemes:
        if self.take("grammar", "there_are"):
            return self.units_in_a_unit()
        is_cell = self.next.text == "="
        self.at += is_cell
        if not self.take("grammar", "converting"):
            self.skip_subject()
        self.start = self.at
        out = self.expression()
        left, target = list(out), self.target_unit()
        while relation := self.relation():
            self.skip_name_of_result()
            out += [relation, *self.expression()]
        self.has_words |= is_cell and self.has_worded_relation and len(left) > 1
        if target and (result := out[-1].number) and len(out) == len(left) + 2:
            out[-1] = out[-1]._replace(number=replace(result, unit=result.unit or target))
        is_whole = self.next.text in (";", ".") and len(out) > len(left)
        if not is_whole or not (self.has_words or self.is_left_to_prose(left, out[len(left) :])):
            raise _NotAnEquation
        return self.with_loose_operator_settled(out)

    def target_unit(self) -> Unit | None:
        """The metres of "12 ft in metres is 3.66"."""
        if not self.take("grammar", "into", "second_operand"):
            return None
        self.take("grammar", "article")
        word = self.advance().text
        if not self.vocabulary.units.knows(word):
            raise _NotAnEquation
        return Unit(word, ((word, 1),))

    def units_in_a_unit(self) -> _Lexemes:
        """As in "There are 5280 feet in a mile"."""
        self.start = self.at
        count, unit = self.advance(), self.target_unit()
        word = self.lexemes[self.at - 1]
        one = _constant(1, word)._replace(number=Number((word.start, word.end), 1.0, unit=unit))
        self.has_worded_relation = True
        right = [Lexeme("RELATION", "=", count.end, word.start), one]
        if self.next.text not in (";", ".") or not self.is_left_to_prose([count], right):
            raise _NotAnEquation
        return [count, *right]

    def skip_subject(self) -> None:
        """As in "The total is …", "A flow of …" and "the stress F/A …"."""
        for index in range(self.at, min(self.at + MAX_SUBJECT_WORDS, len(self.lexemes) - 1)):
            word, following = self.lexemes[index : index + 2]
            if word.kind not in ("IDENTIFIER", "WORD") or self.starts_arithmetic(index):
                return
            is_quantity = phrase_at(self.lexemes, index, "grammar") == ("quantity", index + 1)
            if word.text == "is" or (is_quantity and (following.text == "of" or self.is_symbol(following))):
                self.at = index + 1 + (following.text == "of")
                return

    def starts_arithmetic(self, index: int) -> bool:
        tables = ("lists", "functions", "factors_before", "powers_before", "numbers", "infix")
        return any(phrase_at(self.lexemes, index, table) for table in tables)

    def is_symbol(self, lexeme: Lexeme) -> bool:
        is_constant = symbol_key(lexeme.text) in ("π", "e")
        return lexeme.kind == "IDENTIFIER" and (
            is_constant or bool(split_product(lexeme.text, self.vocabulary.symbols))
        )

    def is_left_to_prose(self, left: _Lexemes, right: _Lexemes) -> bool:
        """A formula in symbols, or a conversion, whose relation alone is a word."""
        if len(right) != 2 or not self.has_worded_relation or right[0].text not in "=≈" or not right[1].number:
            return False
        if len(left) > 1:
            return all(lexeme.kind != "NUMBER" for lexeme in left)
        before, after = left[0].number and left[0].number.unit, right[1].number.unit
        if not before or not after or before.factors == after.factors:
            return False
        measure = self.vocabulary.units.measure
        fits = explore(lambda reading: compatible(measure(before, reading).dim, measure(after, reading).dim))
        return not is_pure(measure(before).dim) and any(fit for _, fit in fits)

    def relation(self) -> Lexeme | None:
        start = self.at
        self.at += self.next.text == ","
        self.take("grammar", "filler")
        first = self.next
        if self.at == start and first.kind == "RELATION":
            sign = self.advance().text
        elif sign := self.take("relations") or self.restatement(after_comma=self.at > start):
            self.has_worded_relation = True
        else:
            self.at = start
            return None
        hedge = self.take("grammar", "hedge", "filler")
        sign = "≈" if hedge == "hedge" and sign == "=" else sign
        return Lexeme("RELATION", sign, first.start, self.lexemes[self.at - 1].end)

    def restatement(self, *, after_comma: bool) -> str:
        if self.next.text == "→":
            self.advance()
            return "="
        return "=" if after_comma and self.has_words and self.take("grammar", "restating") else ""

    def skip_name_of_result(self) -> None:
        """As in "gives a stress of 200 MPa"."""
        start = self.at
        if not all(self.take("grammar", kind) for kind in ("article", "quantity", "of")):
            self.at = start
        self.take("grammar", "hedge")

    def expression(self) -> _Lexemes:
        out = self.term()
        while True:
            place = self.next
            if place.kind in _OPERATORS:
                out += [self.advance(), *self.term()]
            elif sign := self.take("infix"):
                self.has_words = True
                out = self.combined(out, _sign(sign, place), self.term())
            elif place.text == "," and phrase_at(self.lexemes, self.at + 1, "infix"):
                self.advance()
                out = _grouped(out) if out[1:] else out
            elif self.names_a_thing():
                self.advance()
            else:
                return out

    def names_a_thing(self) -> bool:
        """The heater of "a 5 kW heater running for 3 hours"."""
        if self.next.kind != "IDENTIFIER" or self.at != self.start + 2:
            return False
        following = phrase_at(self.lexemes, self.at + 1, "infix")
        return self.lexemes[self.start].text in ("A", "a") and following is not None and following[0] == "?"

    def combined(self, left: _Lexemes, operator: Lexeme, right: _Lexemes) -> _Lexemes:
        if operator.kind != "SIGN" or not _is_percentage(right):
            return [*left, operator, *right]
        if _is_percentage(left):
            raise _NotAnEquation  # Points, or a share of a share.
        factor = _grouped([_constant(1, operator), operator, *right])
        return [*(_grouped(left) if left[1:] else left), _sign("*", operator), *factor]

    def term(self) -> _Lexemes:
        if not self.is_symbol(self.next):
            self.take("grammar", "article")
        if worded := self.prefixed():
            self.has_words = True
            return worded
        out = self.atom()
        place = self.next
        if power := self.take("powers_after"):
            out += [_sign("^", place), _constant(float(power), place)]
        elif factor := self.take("factors_after"):
            out += [_sign("*", place), _constant(float(factor), place)]
        elif (_is_percentage(out) or "⁄" in out[0].text) and self.take("grammar", "of"):
            out = _grouped([*out, _sign("*", place), *self.term()])
        elif sign := self.take("changes"):
            out = self.changed_by(out, _sign(sign, place))
        elif self.counts_things(out):
            out = _grouped([*out, _sign("*", place), self.lexemes[self.at + 2]])
            self.at += 4
        self.has_words |= self.next is not place
        return out

    def changed_by(self, change: _Lexemes, sign: Lexeme) -> _Lexemes:
        """As in "5 less than 12". Operands stay in the order written, so that spans do."""
        signed = [_sign(sign.text, change[0]), *change]
        if _is_percentage(change):
            return _grouped([*_grouped([_constant(1, change[0]), *signed]), _sign("*", sign), *self.sole_operand()])
        return _grouped([*signed, _sign("+", sign), *self.sole_operand()])

    def counts_things(self, count: _Lexemes) -> bool:
        """As in "4 bolts at 25 kN each"."""
        words = self.lexemes[self.at : self.at + 3]
        if not (count[0].number and not count[0].number.unit and len(words) == 3 and words[0].text.endswith("s")):
            return False
        return bool(words[2].number) and phrase_at(self.lexemes, self.at + 3, "grammar") == ("each", self.at + 4)

    def prefixed(self) -> _Lexemes | None:
        place = self.next
        if factor := self.take("factors_before"):
            return _grouped([_constant(float(factor), place), _sign("*", place), *self.term()])
        if power := self.take("powers_before"):
            return _grouped([*_grouped(self.sole_operand()), _sign("^", place), _constant(float(power), place)])
        if function := self.take("functions"):
            return _call(function, place, [self.sole_operand()])
        if operation := self.take("lists"):
            return self.of_list(operation, place)
        return None

    def sole_operand(self) -> _Lexemes:
        """Words do not show where "the root of 9 plus 16" ends, though "root 3 times 400 V" is plain."""
        operand = self.term()
        following = phrase_at(self.lexemes, self.at, "infix")
        if following is None and self.next.kind not in _OPERATORS:
            return operand
        numbers_left = sum(lexeme.kind == "NUMBER" for lexeme in self.lexemes[self.at :])
        is_surd = len(operand) == 1 and (operand[0].text == "3" or (operand[0].text == "2" and numbers_left == 2))
        if not (is_surd and following and following[0] == "*"):
            raise _NotAnEquation
        return operand

    def of_list(self, operation: str, place: Lexeme) -> _Lexemes:
        items = [self.term()]
        while self.next.text == "," and self.lexemes[self.at + 1].text != "and":
            self.advance()
            items.append(self.term())
        self.at += self.next.text == ","
        if not self.take("grammar", "conjunction", *(["second_operand"] if not operation.isalpha() else [])):
            raise _NotAnEquation
        items.append(self.term())
        if operation == "-":
            return _grouped([_sign("-", place), *_joined("+", items)])
        if operation == "difference":
            return _call("abs", place, [_joined("-", items)])
        return _call(operation, place, items) if operation.isalpha() else _grouped(_joined(operation, items))

    def atom(self) -> _Lexemes:
        place = self.next
        if value := self.take("numbers"):
            if self.vocabulary.units.knows(self.next.text):
                raise _NotAnEquation  # "two hours" is read as prose.
            return [_constant(float(value), place)]
        self.advance()
        if place.kind in ("SIGN", "ROOT", "FUNCTION"):
            return [place, *self.atom()]
        if place.kind == "OPEN":
            inner = self.expression()
            if self.next.kind == "CLOSE":
                return [place, *inner, self.advance()]
        elif self.is_symbol(place):
            return [place._replace(kind="NAME")]
        # "5 mm squared" is 5 mm² or 25 mm².
        elif place.number and (" per " in place.text or not place.text.endswith(("squared", "cubed"))):
            return [place]
        raise _NotAnEquation

    def with_loose_operator_settled(self, out: _Lexemes) -> _Lexemes:
        """In "3.6 TB at 200 MB/s takes 5 h" only the dimensions tell what "at" does."""
        is_loose = [lexeme.text == "?" or self.is_over(lexeme) for lexeme in out]
        written = [lexeme.number for lexeme in out[::2] if lexeme.number and lexeme.number.unit]
        if is_loose == [False, True, False, False, False] and len(written) == 3:
            first, second, result = (self.vocabulary.units.measure(n.unit).dim for n in written if n.unit)
            for left, sign, right, dim in (
                (0, "/", 2, combine(first, second, -1)),
                (0, "*", 2, combine(first, second, 1)),
                (2, "/", 0, combine(second, first, -1)),
            ):
                if compatible(dim, result) and any(first) and any(second):
                    return self.in_order(out, left, sign, right)
            if math.isclose(written[0].value * written[1].value, written[2].value):
                return self.in_order(out, 0, "*", 2)
        if any(lexeme.text == "?" for lexeme in out):
            raise _NotAnEquation
        return out

    def is_over(self, lexeme: Lexeme) -> bool:
        return lexeme.kind == "OVER" and lexeme.end - lexeme.start > 1

    def in_order(self, out: _Lexemes, left: int, sign: str, right: int) -> _Lexemes:
        if left < right:
            return [out[0], _sign(sign, out[1]), *out[2:]]
        return [_constant(1, out[0]), _sign("/", out[0]), *_grouped(out[:1]), _sign("*", out[1]), *out[2:]]
