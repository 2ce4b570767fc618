"""Finds, for each value that the code shows, the text that the cell saved for it."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeGuard

from engverify.derive.audit.outputs.lines import Line, lines_of
from engverify.derive.audit.outputs.readings import Match, Reading
from engverify.derive.program.trace import Channel, Display, Field, Node, Op, Trace
from engverify.model.notebook import Output, OutputKind
from engverify.model.pins import Pin
from engverify.model.variable import Variable
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.rendered import name_key, rendered_results
from engverify.reading.notebooks.shown import Shown, plain_lines, read_shown

_KINDS = {
    Channel.PRINTED: OutputKind.PRINTED,
    Channel.RESULT: OutputKind.RESULT,
    Channel.DISPLAYED: OutputKind.DISPLAYED,
}
_MOST_TRIES = 200_000
"""Of a pattern on a saved line, in one cell."""
_LONGEST_OUTPUT = 500_000
_OBJECT = re.compile(r"<[\w.]+[ >].*>|<.* object>", re.DOTALL)


@dataclass
class Pairing:
    """For one cell."""

    code: Code
    readings: list[Reading] = field(default_factory=list)
    missing: list[Line] = field(default_factory=list)
    """Lines that the code shows, and that were not found in what it saved."""
    extra: list[str] = field(default_factory=list)
    """Saved lines that the code does not show."""
    unread: list[Pin] = field(default_factory=list)
    """Lines with a value that was saved in a form that we cannot read."""
    has_gaps: bool = False
    """A step that was not followed may have shown something."""


def pair_outputs(cells: list[Code], trace: Trace) -> list[Pairing]:
    displays: dict[Code, list[Display]] = defaultdict(list)
    for display in trace.displays:
        displays[display.code].append(display)
    pairings = [_pair_cell(code, displays[code], trace) for code in cells]
    _add_kernel_values(pairings, trace)
    for pairing in pairings:
        turns = Counter[Pin]()
        for index, reading in enumerate(pairing.readings):
            pairing.readings[index] = replace(reading, turn=turns[reading.at])
            turns[reading.at] += 1
    return pairings


def _pair_cell(code: Code, displays: list[Display], trace: Trace) -> Pairing:
    pairing = Pairing(code, has_gaps=any(display.channel is Channel.UNKNOWN for display in displays))
    outputs = code.cell.outputs
    if not code.cell.outputs_known:
        return pairing
    if code.is_rendered:
        _pair_rendered(pairing, "\n".join(each.markup or each.text for each in outputs), trace)
    for channel, kind in _KINDS.items():
        saved = _saved_lines([each for each in outputs if each.kind is kind], channel)
        # A semicolon hides a result, and a widget or a table is displayed with no text to speak of.
        if channel is Channel.PRINTED or (saved and not code.is_rendered):
            _pair_lines(pairing, lines_of([each for each in displays if each.channel is channel]), saved)
    if pairing.has_gaps and pairing.extra:
        pairing.readings += _reported_by_name(pairing, trace)
    return pairing


def _reported_by_name(pairing: Pairing, trace: Trace) -> Iterator[Reading]:
    """A `with` that is handed a variable's name may set it, and print `name = value`."""
    code = pairing.code
    blocks = [each for each in code.body if isinstance(each, ast.With)]
    header = code.pin(blocks[0].lineno) if len(blocks) == 1 else None
    reports = [text.partition(" = ") for text in pairing.extra] if header else []
    counts = Counter(name for name, _, _ in reports)
    for name, _, text in reports:
        node = trace.after[code].get(name)
        is_set_there = node is not None and node.op is Op.NAME and node.at == header
        if node and is_set_there and counts[name] == 1 and (shown := read_shown(text)):
            yield Reading(node, shown, code, node.at)


def _saved_lines(outputs: list[Output], channel: Channel) -> list[str]:
    if channel is Channel.PRINTED:
        return plain_lines("".join(each.text for each in outputs)[:_LONGEST_OUTPUT])
    return [line for each in outputs for line in plain_lines(_as_written(each)[:_LONGEST_OUTPUT])]


def _as_written(output: Output) -> str:
    text = output.text.strip()
    if not text or (_OBJECT.fullmatch(text) and not text.startswith(("<Quantity", "<Unit"))):
        return output.markup.replace("$\\displaystyle ", "").removesuffix("$" * ("displaystyle" in output.markup))
    if text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1].replace("\\n", "\n")
    return " ".join(text.split()) if text[0] in "([{" else text


def _pair_lines(pairing: Pairing, lines: list[Line], saved: list[str]) -> None:
    places = _in_step(lines, saved) or _by_wording(lines, saved)
    for line in lines:
        if line in places:
            _read_line(pairing, line, saved[places[line]])
        else:
            pairing.missing.append(line)
    taken = set(places.values())
    pairing.extra += [text for index, text in enumerate(saved) if index not in taken]


def _in_step(lines: list[Line], saved: list[str]) -> dict[Line, int]:
    fits = len(lines) == len(saved) and all(
        line.values_in(text) is not None for line, text in zip(lines, saved, strict=True)
    )
    return {line: index for index, line in enumerate(lines)} if fits else {}


def _by_wording(lines: list[Line], saved: list[str]) -> dict[Line, int]:
    """Lines of one wording pair up in order where there are as many saved as shown. Any others must agree to pair."""
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        alike[line.pattern].append(line)
    places: dict[Line, int] = {}
    free = dict(enumerate(saved))
    # The wordiest first, so that a bare `print(x)` cannot take another's line.
    groups = sorted(alike.values(), key=lambda group: -len(group[0].wording.replace("…", "")))
    for group in groups[: _MOST_TRIES // max(1, len(saved))]:
        fitting = [index for index, text in free.items() if group[0].values_in(text) is not None]
        is_plain = len(fitting) == len(group) and _is_distinctive(group[0], len(lines) == len(saved))
        found = dict(zip(group, fitting, strict=True)) if is_plain else _agreeing(group, fitting, saved)
        places |= found
        for index in found.values():
            del free[index]
    return places


def _is_distinctive(line: Line, is_all_accounted_for: bool) -> bool:
    is_known = all(each.node.value is not None for each in line.fields)
    return any(map(str.isalpha, line.wording)) or (is_known and is_all_accounted_for)


def _agreeing(group: list[Line], fitting: list[int], saved: list[str]) -> dict[Line, int]:
    places: dict[Line, int] = {}
    if len(group) * len(fitting) > _MOST_TRIES // 20:
        return {line: at for line, at in zip(group, fitting, strict=False) if _agrees(line, saved[at])}
    for line in group:
        index = next((at for at in fitting if _agrees(line, saved[at])), None)
        if index is not None:
            places[line] = index
            fitting.remove(index)
    return places


def _agrees(line: Line, saved: str) -> bool:
    return all(reading and reading.match is Match.AGREES for reading in _readings(line, saved))


def _read_line(pairing: Pairing, line: Line, saved: str) -> None:
    for reading in _readings(line, saved):
        if reading:
            pairing.readings.append(reading)
        else:
            pairing.unread.append(line.display.cause)


def _readings(line: Line, saved: str) -> Iterator[Reading | None]:
    display = line.display
    for slot, text in zip(line.fields, line.values_in(saved) or (), strict=True):
        is_unit = hasattr(slot.node.value, "dimensionality") and not hasattr(slot.node.value, "magnitude")
        if shown := read_shown(text):
            in_full = display.channel is Channel.PRINTED and _is_in_full(slot)
            is_cut = slot.spec.endswith(("d", "i"))
            yield Reading(slot.node, shown, display.code, display.cause, in_full=in_full, truncated=is_cut)
        elif not is_unit and slot.node.value is not None:
            yield None


def _is_in_full(slot: Field) -> bool:
    """Only Python's own numbers: what a library's object prints may be rounded."""
    return isinstance(slot.node.value, int | float | complex) and not (slot.spec or slot.node.supplied)


def _pair_rendered(pairing: Pairing, latex: str, trace: Trace) -> None:
    """handcalcs runs the whole cell and then writes it, so a name has its last value in every row."""
    code, results = pairing.code, rendered_results(latex[:_LONGEST_OUTPUT])
    names = [part for part in ast.walk(ast.Module(code.body, [])) if isinstance(part, ast.Name)]
    assigned = {part.id: part.lineno for part in names if isinstance(part.ctx, ast.Store)}
    listed = {each.value.id: each.lineno for each in code.body if isinstance(each, ast.Expr) and _is_name(each.value)}
    lines = listed | assigned
    keys = Counter(map(name_key, lines))
    for name, line in sorted(lines.items(), key=lambda item: item[1]):
        node, key = trace.after[code].get(name), name_key(name)
        if node is None or node.is_unit:
            continue
        at = node.at if node.at in code.cell.lines else code.pin(line)
        if keys[key] == 1 and (shown := results.get(key)) and "symbolic" not in code.options:
            pairing.readings.append(Reading(node, shown, code, at))
        elif results and node.at == at and node.value is not None and "symbolic" not in code.options:
            pairing.unread.append(at)


def _is_name(syntax: ast.expr) -> TypeGuard[ast.Name]:
    return isinstance(syntax, ast.Name)


def _add_kernel_values(pairings: list[Pairing], trace: Trace) -> None:
    """Each assignment is compared once, with the first value that the kernel held for it."""
    seen: set[Node] = set()
    for pairing in pairings:
        for variable in pairing.code.cell.values:
            node = trace.after[pairing.code].get(variable.name)
            if node and node not in seen and node.op is Op.NAME and not node.is_unit:
                seen.add(node)
                reading = Reading(node, _as_shown(variable), pairing.code, node.at, in_full=True, from_kernel=True)
                pairing.readings.append(reading)


def _as_shown(variable: Variable) -> Shown:
    powers = (name if power == 1 else f"{name}**{power:g}" for name, power in variable.unit or ())
    unit = " * ".join(powers) or "dimensionless" * (variable.unit is not None)
    return Shown(f"{variable.magnitude:.6g} {unit}".rstrip(), (complex(variable.magnitude),), (0.0,), unit)
