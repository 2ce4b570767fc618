"""Gathers each plain number's labels: its comment, its name, what is printed beside it, and the Markdown."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.program.trace import Binding, Field, Node, Op, Trace
from engverify.model.expressions import Unit
from engverify.model.notebook import Notebook
from engverify.model.pins import Pin
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks import labels
from engverify.reading.words import any_of

_STATED_VALUE = re.compile(r"([^\W\d][\w']*) ?= ?(-?\d+(?:\.\d+)?)(?![\d.,]\d)([^=]*)")


@dataclass(frozen=True, slots=True)
class Label:
    unit: Unit
    at: Pin
    source: str
    """In words that follow "is": "commented", "printed", "named" or "described"."""


class Labels:
    def __init__(self, notebook: Notebook, trace: Trace, units: UnitSystem) -> None:
        self._notebook, self._units = notebook, units
        self.bindings = {binding.node: binding for binding in trace.bindings}
        self._printed: dict[Node, list[Label]] = defaultdict(list)
        self._read: dict[tuple[str, str], Unit | None] = {}
        for display in trace.displays:
            for field, unit in self._labelled_fields(display.words.parts):
                self._printed[field.node].append(Label(unit, display.at, "printed"))

    def _labelled_fields(self, parts: tuple[str | Field, ...]) -> Iterator[tuple[Field, Unit]]:
        texts = ["", *(part if isinstance(part, str) else "" for part in parts), ""]
        for index, part in enumerate(parts):
            if isinstance(part, Field) and not part.spec.endswith("%") and not hasattr(part.node.value, "units"):
                unit = self._cached("after", texts[index + 2]) or self._cached("before", texts[index])
                yield from [(part, unit)] if unit else []

    def _cached(self, kind: str, text: str) -> Unit | None:
        if (kind, text) not in self._read:
            read = {"after": labels.after_value, "before": labels.before_value, "comment": labels.in_comment}
            self._read[kind, text] = read.get(kind, labels.in_name)(text, self._units) if text else None
        return self._read[kind, text]

    def of(self, node: Node) -> list[Label]:
        """The most direct first."""
        binding = self.bindings.get(node)
        found = [*self._of_binding(binding)] if binding else []
        return list(dict.fromkeys([*found, *self._printed.get(node, ())]))

    def _of_binding(self, binding: Binding) -> Iterator[Label]:
        at = binding.node.at
        if self._has_comment_to_itself(binding) and (unit := self._cached("comment", binding.comment)):
            yield Label(unit, at, "commented")
        elif unit := self._cached("name", binding.name):
            yield Label(unit, at, "named")
        elif binding.node.arguments[0].op is Op.LITERAL:
            yield from self._described.get((symbol_key(binding.name), binding.node.value), ())

    def _has_comment_to_itself(self, binding: Binding) -> bool:
        """`b, h = 300, 500  # mm` labels both, but `P, L = 5, 6  # kN, m` cannot be read."""
        shares_line = len(self._names_on_line[binding.node.at]) > 1
        return not shares_line or not re.search("[,;]| and ", binding.comment)

    @cached_property
    def _names_on_line(self) -> dict[Pin, set[str]]:
        names: dict[Pin, set[str]] = defaultdict(set)
        for node in self.bindings:
            names[node.at].add(node.name)
        return names

    @cached_property
    def _described(self) -> dict[tuple[str, object], list[Label]]:
        """ "$L = 6$ m" in the text labels an `L` that is set to 6."""
        found: dict[tuple[str, object], list[Label]] = {}
        for pin in (pin for cell in self._notebook.cells if not cell.is_code for pin in cell.lines if "=" in pin.quote):
            for stated in _STATED_VALUE.finditer(plain(pin.quote[:2000]).text):
                if unit := labels.after_value(stated[3], self._units):
                    found[symbol_key(stated[1]), float(stated[2])] = [Label(unit, pin, "described")]
        return found

    def is_plainly_pure(self, binding: Binding) -> bool:
        """A small number whose comment names no unit, among inputs whose comments do."""
        value = binding.node.value
        is_small = isinstance(value, int | float) and (0 < value <= 2 or (isinstance(value, int) and 0 < value <= 24))
        return is_small and bool(binding.comment) and binding.node.at.cell in self._cells_that_label_inputs

    @cached_property
    def _cells_that_label_inputs(self) -> set[int | None]:
        labelled: dict[int | None, list[bool]] = defaultdict(list)
        for binding in self.bindings.values():
            if binding.node.arguments[0].op is Op.LITERAL:
                labelled[binding.node.at.cell].append(bool(self._cached("comment", binding.comment)))
        return {cell for cell, marks in labelled.items() if sum(marks) >= max(2, len(marks) / 2)}

    @cached_property
    def works_per_length(self) -> bool:
        """Then kN and kN/m are written for each other."""
        pattern = any_of(labels.label_words("per_length"))
        return any(pattern.search(cell.source) for cell in self._notebook.cells)
