"""Values written into text by f-strings, `.format`, `%` and `str`, keeping which value stands where."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import Formatter

from engverify.derive.program.limits import ELEMENTS_IN_A_STEP, Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Field, Node, Raw, Words
from engverify.derive.program.values import Function, Named, Object, Value, element_count

_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?([-+ #0]{0,5}+\d*+(?:\.\d*+)?[a-zA-Z%])")
_MOST_WRITTEN = 100
_HUGE_WIDTH = re.compile(r"\d{4}")


def written(machine: Machine, value: Value, spec: str = "") -> str | Words:
    machine.budget.step()
    match value:
        case str():
            return _attempt(lambda text: format(text, spec), value, spec) or value
        case Words():
            return value
        case Node():
            machine.budget.charge(min(element_count(value), _MOST_WRITTEN) * ELEMENTS_IN_A_STEP)
            is_written = not value.auto_scaled and element_count(value) < _MOST_WRITTEN
            text = _attempt(lambda number: format(number, spec), value.value, spec) if is_written else None
            return Words((Field(value, spec, text),))
        case list() | tuple() if len(value) < _MOST_WRITTEN:
            items = (_inside(machine, each) for each in value)
            opening, closing = "[]" if isinstance(value, list) else "()"
            return joined([opening, joined(items, ", "), "," * (closing == ")" and len(value) == 1), closing])
        case dict() if len(value) < _MOST_WRITTEN:
            entries = (joined([f"{key!r}: ", _inside(machine, each)]) for key, each in value.items())
            return joined(["{", joined(entries, ", "), "}"])
        case Function() | Named() | Object() | dict() | list() | tuple():
            return Words((Field(machine.opaque("a value that is no number"), spec, None),))
    return str(value)


def _inside(machine: Machine, value: Value) -> str | Words:
    if isinstance(value, Words):
        return joined(["'", value, "'"])
    return repr(value) if isinstance(value, str) else written(machine, value)


def _attempt(write: Callable[[Raw], str], value: Raw | None, spec: str) -> str | None:
    if value is None or _HUGE_WIDTH.search(spec):
        return None
    try:
        return write(value)
    except (TypeError, ValueError, OverflowError, KeyError):
        return None


def as_words(text: str | Words) -> Words:
    return Words((text,)) if isinstance(text, str) else text


def joined(pieces: Iterable[str | Words], separator: str = "") -> str | Words:
    parts: list[str | Field] = []
    size = 0
    for index, piece in enumerate(pieces):
        size += len(separator) + element_count(piece)
        require_size(size)
        for part in (separator * bool(index), *as_words(piece).parts):
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part:
                parts.append(part)
    return Words(tuple(parts)) if any(isinstance(part, Field) for part in parts) else "".join(map(str, parts))


def braces(machine: Machine, template: str, values: Sequence[Value], named: Mapping[str, Value]) -> str | Words:
    pieces: list[str | Words] = []
    unnumbered = iter(range(len(values)))
    try:
        for text, name, spec, _ in Formatter().parse(template):
            pieces.append(text)
            if name is not None:
                value = values[int(name or next(unnumbered))] if name.isdigit() or not name else named[name]
                pieces.append(written(machine, value, spec or ""))
    except (LookupError, StopIteration, ValueError):
        raise Unfollowable("a format string") from None
    return joined(pieces)


def percent(machine: Machine, template: str, values: Value) -> str | Words:
    pending = list(values) if isinstance(values, tuple) else [values]
    pieces: list[str | Words] = []
    done = 0
    for found in _PERCENT_FIELD.finditer(template):
        pieces.append(template[done : found.start()])
        done, spec = found.end(), found[2]
        try:
            value = "%" if spec == "%" else values[found[1]] if found[1] else pending.pop(0)
        except (LookupError, TypeError):
            raise Unfollowable("a format string") from None
        if isinstance(value, Node) and spec[-1] not in "sr":
            pieces.append(_percent_field(value, spec))
        else:
            pieces.append(written(machine, value))
    return joined([*pieces, template[done:]])


def _percent_field(node: Node, spec: str) -> Words:
    return Words((Field(node, spec, _attempt(lambda number: f"%{spec}" % number, node.value, spec)),))
