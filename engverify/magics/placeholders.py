"""`{{name}}` becomes the variable's value, so that a blind case can use one without seeing the notebook."""

from __future__ import annotations

import re
from collections.abc import Mapping

from engverify.model.errors import InputError
from engverify.model.variable import Variable
from engverify.variables import copy_variable, unit_symbols

_PLACEHOLDER = re.compile(r"\{\{ *([^\W\d]\w*) *\}\}")
_BINDS_FROM_THE_LEFT = re.compile(r"(?:[/÷^√]|[\w)]\*\*) *$")
_BINDS_FROM_THE_RIGHT = re.compile(r" *(?:\^|\*\*[( -]*\d)|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]")


def filled_variables(text: str, namespace: Mapping[str, object]) -> tuple[Variable, ...]:
    copies = (copy_variable(name, namespace.get(name)) for name in _PLACEHOLDER.findall(text))
    return tuple(filter(None, copies))


def fill(text: str, namespace: Mapping[str, object], file: str, first_line: int) -> str:
    def value_of(match: re.Match[str]) -> str:
        name, line = match[1], first_line + text.count("\n", 0, match.start())
        if name not in namespace:
            raise InputError(f"{file}:{line}: {match[0]} names no variable of the notebook")
        value = namespace[name]
        if type(value) is str and value.isprintable():  # A line break would move every later pin.
            return value
        written = _written(name, value)
        if written is None:
            raise InputError(f"{file}:{line}: {match[0]} is not one finite number, quantity or line of text")
        before, after = text[max(0, match.start() - 8) : match.start()], text[match.end() : match.end() + 8]
        beside_a_value = before.endswith("}}") or after.startswith("{{") or before[-1:].isdigit()
        # `{{L}}²` is (6 m)², not 6 m².
        bound = _BINDS_FROM_THE_LEFT.search(before) or _BINDS_FROM_THE_RIGHT.match(after)
        return f"({written})" if beside_a_value or (bound and re.search("[ -]", written)) else written

    return _PLACEHOLDER.sub(value_of, text)


def _written(name: str, value: object) -> str | None:
    variable = copy_variable(name, value)
    if variable is None:
        return None
    # Twelve digits drop the noise of binary fractions and nothing that an engineer wrote.
    number = str(value) if type(value) is int else repr(float(f"{variable.magnitude:.12g}"))
    return f"{number} {unit_symbols(variable.unit)}" if variable.unit else number
