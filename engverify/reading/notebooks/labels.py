"""The unit that a comment, a printed label or a variable's name gives a plain number."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache

from engverify.model.expressions import Unit
from engverify.notation.plain import plain
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks.code import Code
from engverify.reading.words import any_of, word_lists

PURE = Unit("", ())
# Brackets after an operator, as in J/(kg K), are part of a unit and no label of their own.
_NO_OPERATOR = r"(?<![/*·^])(?<![/*·] )(?<!per )"
_BRACKETED = re.compile(rf"{_NO_OPERATOR}(?:\[([^][]+)\]|\(((?:[^()]|\([^()]*\))+)\))")
_PIECES = re.compile(r"[,;#:]| [-–] ")
_IN_UNIT = re.compile(r"(?:^|\s)in (?:units of )?(.+)")
_UNIT_GOES_ON = re.compile(r"[\w/^*·-]| ?/| per | (?:of )?[\w-]+(?: \w+)?(?: ?/| per )")
_ASSIGNMENT = re.compile(r"[\w, ]+=")
_CAPTION_END = re.compile(rf"{_NO_OPERATOR}(?:\[([^][]+)\]|\(([^()]+)\)| in (\S+?))\s*[:=]?\s*$")
_LONGEST_SYMBOL = 4


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(word_lists("notebooks")["labels"][name].split())


def names_set_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets=targets):
            pass
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target) | ast.For(target=target):
            targets = [target]
        case _:
            return set()
    return {part.id for each in targets for part in ast.walk(each) if isinstance(part, ast.Name)}


def comment_above(code: Code, statement: ast.stmt) -> str:
    """A comment on the line above a statement, unless it heads several."""

    def is_code(line: int) -> bool:
        text = code.pin(line).quote.strip() if 1 <= line <= len(code.cell.lines) else ""
        return bool(text) and not text.startswith("#")

    above, below = statement.lineno - 1, (statement.end_lineno or statement.lineno) + 1
    alternates = is_code(above - 1) and not is_code(above - 2) and above - 2 in code.comments
    heads_several = (
        is_code(below) and _ASSIGNMENT.match(code.pin(below).quote) and not (alternates and below in code.comments)
    )
    return "" if is_code(above) or heads_several else code.comments.get(above, "")


@cache
def _respellings() -> re.Pattern[str]:
    return any_of(word_lists("notebooks")["respelled"])


def _normalised(text: str) -> str:
    respelled = word_lists("notebooks")["respelled"]
    return plain(_respellings().sub(lambda found: respelled.get(found[0], found[0]), text)).text


def _leading(text: str, units: UnitSystem) -> tuple[Unit, str] | None:
    """The unit that the text opens with, and the rest."""
    text = _normalised(text).strip()
    found = read_unit(re.sub(r"^1/", "per ", text), 0, Vocabulary(units, uses_inches=False))
    if found is None:
        return None
    shift = len("per ") - len("1/") if text.startswith("1/") else 0
    return Unit(text[: found[1] - shift], found[0].factors), text[found[1] - shift :]


def _whole(text: str, units: UnitSystem) -> Unit | None:
    text = text.strip(" .\"'")
    if text.lower() in _words("pure"):
        return PURE
    found = _leading(text, units)
    return found[0] if found and not found[1] else None


def in_comment(comment: str, units: UnitSystem) -> Unit | None:
    if whole := _whole(comment, units):
        return whole
    found = (unit for part in _parts(comment) if (unit := _whole(part, units)) and _stands_beside_words(unit))
    return next(found, None) or _opening(comment, units)


def _parts(comment: str) -> Iterator[str]:
    pieces = _PIECES.split(comment)
    yield from (pieces[0], re.split(r" [(\[]", pieces[0])[0])
    yield from (found[1] or found[2] for found in _BRACKETED.finditer(comment))
    yield from pieces[1:]
    yield from (_BRACKETED.sub("", found[1]) for piece in pieces if (found := _IN_UNIT.search(piece)))


def _stands_beside_words(unit: Unit) -> bool:
    return len(unit.text) != 1 or not unit.text.isalpha() or unit.text in _words("letters")


def _opening(comment: str, units: UnitSystem) -> Unit | None:
    """As in "kN at the base"."""
    found = _leading(comment, units)
    if found is None or _UNIT_GOES_ON.match(found[1]):
        return None
    unit = found[0]
    is_symbol = 1 < len(unit.text) <= _LONGEST_SYMBOL and unit.text.lower() not in _words("also_words")
    return unit if is_symbol or not unit.text.isalpha() else None


def after_value(text: str, units: UnitSystem) -> Unit | None:
    """The unit printed straight after a value."""
    found = _leading(re.sub(r"^\s?\[([^][]+)\]", r"\1", text.partition("\n")[0]), units)
    if found is None or _UNIT_GOES_ON.match(found[1]) or re.match(r" ?[=:]", found[1]):
        return None
    return found[0]


def before_value(text: str, units: UnitSystem) -> Unit | None:
    """The unit that ends a caption, as in `Velocity (m/s): `."""
    found = _CAPTION_END.search(text)
    unit = _whole(next(filter(None, found.groups())), units) if found else None
    return unit if unit and _stands_beside_words(unit) else None


def in_name(name: str, units: UnitSystem) -> Unit | None:
    *before, last = name.split("_")
    if not before or last not in _words("suffixes"):
        return None
    suitable = word_lists("notebooks")["suffix_needs"].get(last)
    if suitable and {word.lower().rstrip("0123456789") for word in before}.isdisjoint(suitable.split()):
        return None
    follows_a_unit = not _words("suffixes").isdisjoint(before) or (len(before) > 1 and units.knows(before[-1]))
    return None if follows_a_unit or not _words("not_after").isdisjoint(before) else _whole(last, units)
