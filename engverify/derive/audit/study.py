"""A notebook once its code has been followed: what every comparison with its text draws on."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from engverify.derive.audit.nodes import is_quantity, is_typed, shown_variable
from engverify.derive.audit.outputs import Followed
from engverify.derive.audit.roles import is_named, role_terms
from engverify.derive.audit.units import estimates
from engverify.derive.audit.units.estimates import Estimate
from engverify.derive.audit.units.inference import Inference
from engverify.derive.program.trace import Binding, Display, Field, Node, Trace
from engverify.model.errors import InputError
from engverify.model.notebook import Cell
from engverify.model.packet import Passage
from engverify.model.statements import Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.markdown import read_markdown, text_phrases
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.sentences import read_sentence

_CAPTION = re.compile(r"[^,;.\n]*$")
_LONGEST_CAPTION = 200
_MOST_DISPLAYS = 300


@dataclass(frozen=True, eq=False)
class Prose:
    """A Markdown cell, and the code cells on either side of it."""

    cell: Cell
    passage: Passage
    sentences: tuple[Sentence, ...]
    above: Code | None
    below: Code | None
    first_heading: int | None
    """The line from which it is under a newer heading than the code above; 0 if an earlier cell opened that."""

    def follows_code(self, sentence: Sentence) -> bool:
        """No heading stands between the code above and the sentence."""
        return self.above is not None and (self.first_heading is None or sentence.pin().line < self.first_heading)


@dataclass(frozen=True, eq=False)
class Study:
    followed: Followed
    inference: Inference
    _descriptions: dict[Node, Terms] = field(default_factory=dict)
    _cells: dict[Node, Code | None] = field(default_factory=dict)
    _limit_roles: dict[Node, int] = field(default_factory=dict)

    @property
    def cells(self) -> list[Code]:
        return self.followed.cells

    @property
    def trace(self) -> Trace:
        return self.followed.trace

    @property
    def units(self) -> UnitSystem:
        return self.inference.units

    @cached_property
    def prose(self) -> list[Prose]:
        found, remaining = [], iter(self.cells)
        above, below, is_new_section = None, next(remaining, None), False
        for cell in self.followed.notebook.cells:
            if cell.is_code:
                above, below, is_new_section = below, next(remaining, None), False
                continue
            heading = 0 if is_new_section else next((at.line for at in cell.lines if at.quote.startswith("#")), None)
            is_new_section = heading is not None
            passage = read_markdown(cell)
            found.append(Prose(cell, passage, tuple(self._sentences(passage)), above, below, heading))
        return found

    def _sentences(self, passage: Passage) -> Iterator[Sentence]:
        for text in passage.sentences:
            with suppress(InputError):  # Past a limit of the notation, a sentence is no quoted result.
                yield read_sentence(text, self.vocabulary, (), states_formulas=False)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        names = (each.name for each in self.trace.bindings if not each.function and not each.node.is_unit)
        uses_inches = any(text_phrases("inch_units").search(cell.source) for cell in self.followed.notebook.cells)
        return Vocabulary(self.units, frozenset(map(symbol_key, names)), uses_inches)

    @cached_property
    def subject(self) -> Terms:
        """The words of the notebook's title."""
        title = (at.quote for prose in self.prose[:1] for at in prose.cell.lines if at.quote.startswith("#"))
        return terms_of(next(title, "")[:_LONGEST_CAPTION])

    @cached_property
    def order(self) -> dict[Node, int]:
        """When each value was computed."""
        return {node: index for index, node in enumerate(self.trace.nodes)}

    def cell_of(self, node: Node) -> Code | None:
        if node not in self._cells:
            position = self.followed.positions.get(node.at)
            self._cells[node] = None if position is None else self.cells[position]
        return self._cells[node]

    def binding_of(self, node: Node) -> Binding | None:
        return self.inference.labels.bindings.get(node)

    def bindings_in(self, code: Code | None) -> list[Binding]:
        return self._bindings.get(code, []) if code else []

    @cached_property
    def _bindings(self) -> dict[Code, list[Binding]]:
        found = defaultdict(list)
        for binding in self.trace.bindings:
            found[binding.code].append(binding)
        return found

    def displays_in(self, code: Code | None) -> list[Display]:
        return self._displays.get(code, []) if code else []

    @cached_property
    def _displays(self) -> dict[Code, list[Display]]:
        found = defaultdict(list)
        for display in self.trace.displays:
            found[display.code].append(display)
        return found

    def shown_in(self, code: Code | None) -> Collection[Node]:
        return self._shown.get(code, ()) if code else ()

    @cached_property
    def _shown(self) -> dict[Code, dict[Node, None]]:
        """Of a long listing, only the first values."""
        shown = {
            code: dict.fromkeys(node for display in displays[:_MOST_DISPLAYS] for node in shown_by(display))
            for code, displays in self._displays.items()
        }
        for binding in (each for each in self.trace.bindings if each.code.magic == "render" and not each.function):
            shown.setdefault(binding.code, {})[binding.node] = None
        return shown

    def variables_after(self, code: Code | None) -> dict[str, Node]:
        return self.trace.after.get(code, {}) if code else {}

    def estimate(self, node: Node) -> Estimate | None:
        """The unit of a plain number or of a quantity's magnitude."""
        return estimates.of_quantity(node) if is_quantity(node) else self.inference.estimates.get(node)

    def known_unit(self, node: Node) -> Estimate | None:
        """None where no label went into it."""
        estimate = self.estimate(node)
        return estimate if estimate and not estimate.is_bare else None

    @cached_property
    def captions(self) -> dict[Node, dict[str, None]]:
        """The words printed before each variable, whether it is shown as it is or in another unit."""
        found: dict[Node, dict[str, None]] = defaultdict(dict)
        for display in self.trace.displays:
            for before, part in pairwise(("", *display.words.parts)):
                caption = _CAPTION.search(before[-_LONGEST_CAPTION:]) if isinstance(before, str) else None
                if caption and isinstance(part, Field):
                    found[shown_variable(part.node)][caption[0]] = None
        return found

    def description(self, node: Node) -> Terms:
        """The words of its comment and captions."""
        if node not in self._descriptions:
            words = " ".join([self.inference.labels.comment_on(node), *self.captions.get(node, ())])
            self._descriptions[node] = terms_of(words)
        return self._descriptions[node]

    def plays(self, node: Node, role: str) -> bool:
        return is_named(node, role) or bool(self.description(node) & role_terms(role))

    def limit_role(self, node: Node) -> int:
        """1 for what must not be exceeded, -1 for what must be reached. A computed `M_max` is neither."""
        if node not in self._limit_roles:
            is_ceiling = self.plays(node, "capacity") or (is_typed(node) and is_named(node, "ceiling"))
            is_floor = self.plays(node, "demand") or (is_typed(node) and is_named(node, "floor"))
            self._limit_roles[node] = is_ceiling - is_floor
        return self._limit_roles[node]


def shown_by(display: Display) -> list[Node]:
    """The variables that it shows, or the expressions where they have no name."""
    return [shown_variable(part.node) for part in display.words.parts if isinstance(part, Field)]
