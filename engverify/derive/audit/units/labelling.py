"""Gathers each plain number's labels: its comment, its name, what is printed beside it, and the Markdown."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.audit.nodes import is_quantity, is_typed, scalar
from engverify.derive.audit.roles import is_named, role_terms
from engverify.derive.program.trace import Binding, Field, Node, Op, Trace
from engverify.model.expressions import Unit
from engverify.model.notebook import Notebook
from engverify.model.pins import Pin
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks import labels
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.markdown import text_phrases
from engverify.reading.statements.cues import terms_of

_STATED_VALUE = re.compile(r"([^\W\d][\w']*) ?= ?(-?\d+(?:\.\d+)?)(?![\d.,]\d)(?=([^=]*))")
_SEVERAL_LABELS = re.compile("[,;]| and ")
_LONGEST_LINE = 2_000
_SMALLEST_FACTOR, _LARGEST_FACTOR = 0.005, 2
_LARGEST_COUNT = 24

Reader = Callable[[str, UnitSystem], Unit | None]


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
        self._read: dict[tuple[Reader, str], Unit | None] = {}
        self._targets: dict[ast.stmt, set[str]] = {}
        self._printed: dict[Node, list[Label]] = defaultdict(list)
        for display in trace.displays:
            for node, unit in self._labelled_fields(display.words.parts):
                self._printed[node].append(Label(unit, display.at, "printed"))

    def of(self, node: Node) -> list[Label]:
        """The most direct first."""
        binding = self.bindings.get(node)
        own = self._of_binding(binding) if binding else None
        return list(dict.fromkeys([*filter(None, [own]), *self._printed.get(node, ())]))

    def comment_on(self, node: Node) -> str:
        """The comment on its line, or else one on the line above that it has to itself."""
        binding = self.bindings.get(node)
        if binding is None or binding.name not in self._targets_of(binding.statement):
            return ""  # The variable of a comprehension is not what the line's comment describes.
        return binding.comment or labels.comment_above(binding.code, binding.statement)

    def _targets_of(self, statement: ast.stmt) -> set[str]:
        if statement not in self._targets:
            self._targets[statement] = labels.names_set_by(statement)
        return self._targets[statement]

    def _unit(self, reader: Reader, text: str) -> Unit | None:
        if (reader, text) not in self._read:
            self._read[reader, text] = reader(text[:_LONGEST_LINE], self._units) if text else None
        return self._read[reader, text]

    def _labelled_fields(self, parts: tuple[str | Field, ...]) -> Iterator[tuple[Node, Unit]]:
        texts = ["", *(part if isinstance(part, str) else "" for part in parts), ""]
        for before, part, after in zip(texts, parts, texts[2:], strict=False):
            if isinstance(part, str) or part.spec.endswith("%") or is_quantity(part.node):
                continue
            if unit := self._unit(labels.after_value, after) or self._unit(labels.before_value, before):
                yield part.node, unit

    def _of_binding(self, binding: Binding) -> Label | None:
        node = binding.node
        if unit := self._commented(binding):
            return Label(unit, node.at, "commented")
        if unit := self._unit(labels.in_name, binding.name):
            return Label(unit, node.at, "named")
        return self._described.get((symbol_key(binding.name), scalar(node))) if _is_literal(node) else None

    def _commented(self, binding: Binding) -> Unit | None:
        comment = self.comment_on(binding.node)
        if len(self._names_on_line[binding.node.at]) > 1 and _SEVERAL_LABELS.search(comment):
            return None  # `b, h = 300, 500  # mm` labels both, but `P, L = 5, 6  # kN, m` cannot be read.
        if not binding.comment and not is_typed(binding.node) and text_phrases("of_operands").search(comment):
            return None
        return self._unit(labels.in_comment, comment)

    @cached_property
    def _names_on_line(self) -> dict[Pin, set[str]]:
        names: dict[Pin, set[str]] = defaultdict(set)
        for node, binding in self.bindings.items():
            names[node.at] |= self._targets_of(binding.statement)
        return names

    @cached_property
    def _described(self) -> dict[tuple[str, float | None], Label]:
        """The text `$L = 6$ m` labels an `L` that is set to 6."""
        lines = (at for cell in self._notebook.cells if not cell.is_code for at in cell.lines if "=" in at.quote)
        return {
            (symbol_key(stated[1]), float(stated[2])): Label(unit, at, "described")
            for at in lines
            for stated in _STATED_VALUE.finditer(plain(at.quote[:_LONGEST_LINE]).text)
            if (unit := self._unit(labels.after_value, stated[3]))
        }

    def is_plainly_pure(self, binding: Binding) -> bool:
        """A factor or a count: its words say so, or it alone has no unit among inputs that are labelled."""
        node, comment = binding.node, self.comment_on(binding.node)
        value, is_whole = scalar(node) or 0.0, isinstance(node.value, int)
        if is_named(node, "conversion") or text_phrases("rates").search(comment):
            return False
        is_small = _SMALLEST_FACTOR <= value <= _LARGEST_FACTOR
        if is_small and (is_named(node, "factor") or terms_of(comment) & role_terms("factor")):
            return True
        if is_whole and is_named(node, "count") and 0 < value <= _LARGEST_COUNT:
            return True
        is_modest = is_small or (is_whole and 0 < value <= _LARGEST_COUNT)
        return is_modest and bool(comment) and binding.code in self._cells_that_label_inputs

    @cached_property
    def _cells_that_label_inputs(self) -> set[Code]:
        labelled: dict[Code, list[bool]] = defaultdict(list)
        for binding in self.bindings.values():
            if _is_literal(binding.node):
                labelled[binding.code].append(bool(self._commented(binding)))
        return {code for code, marks in labelled.items() if sum(marks) >= max(2, len(marks) / 2)}

    @cached_property
    def works_per_length(self) -> bool:
        """Then kN and kN/m are written for each other."""
        return any(text_phrases("per_length").search(cell.source) for cell in self._notebook.cells)


def _is_literal(variable: Node) -> bool:
    return variable.arguments[0].op is Op.LITERAL
