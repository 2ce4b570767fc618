"""A notebook once its code has been followed: what every comparison with its text draws on."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from engverify.derive.audit.units import estimates
from engverify.derive.audit.units.estimates import Estimate
from engverify.derive.audit.units.inference import Inference
from engverify.derive.program.trace import Field, Node, Op, Trace
from engverify.model.errors import InputError
from engverify.model.notebook import Cell, Notebook
from engverify.model.packet import Passage
from engverify.model.statements import Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.markdown import read_markdown
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.words import word_lists

_NAME_PIECE = re.compile(r"[A-Z]{2,}(?![a-z])|FoS|[A-Z]?[a-z]+|[A-Z]")
_CAPTION = re.compile(r"[^,;.\n]*$")


@dataclass(frozen=True, eq=False)
class Prose:
    """A Markdown cell, and the variables that its reader has just been shown."""

    cell: Cell
    passage: Passage
    sentences: tuple[Sentence, ...]
    above: Code | None
    below: Code | None


@dataclass(frozen=True, eq=False)
class Study:
    notebook: Notebook
    cells: list[Code]
    trace: Trace
    inference: Inference
    units: UnitSystem

    @cached_property
    def prose(self) -> list[Prose]:
        found, remaining, above = [], iter(self.cells), None
        below = next(remaining, None)
        for cell in self.notebook.cells:
            if cell.is_code:
                above, below = below, next(remaining, None)
            else:
                passage = read_markdown(cell)
                found.append(Prose(cell, passage, self._sentences(passage), above, below))
        return found

    def _sentences(self, passage: Passage) -> tuple[Sentence, ...]:
        found = []
        for text in passage.sentences:
            with suppress(InputError):  # Past a limit of the notation, a sentence is no quoted result.
                found.append(read_sentence(text, self.vocabulary, (), states_formulas=False))
        return tuple(found)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        plain = (each for each in self.trace.bindings if not each.function and each.node.arguments[0].op is not Op.UNIT)
        uses_inches = any(re.search(r"\b(?:inch|psi|ksi|ft)\b", cell.source) for cell in self.notebook.cells)
        return Vocabulary(self.units, frozenset(symbol_key(each.name) for each in plain), uses_inches)

    def variables_after(self, code: Code | None) -> dict[str, Node]:
        return self.trace.after[code] if code else {}

    def estimate(self, node: Node) -> Estimate | None:
        """The unit of a plain number or of a quantity's magnitude."""
        if hasattr(node.value, "units") and node.value is not None:
            return estimates.of_pint_unit(node.value.units)
        return self.inference.estimates.get(node)

    @cached_property
    def captions(self) -> dict[Node, list[str]]:
        """The words printed before each variable, whether it is shown as it is or in another unit."""
        found: dict[Node, list[str]] = defaultdict(list)
        for display in self.trace.displays:
            for before, part in zip(("", *display.words.parts), display.words.parts, strict=False):
                if isinstance(part, Field) and isinstance(before, str) and (caption := _CAPTION.search(before)):
                    found[shown_variable(part.node)].append(caption[0])
        return found

    def description(self, node: Node) -> Terms:
        """The words of its comment and captions."""
        binding = self.inference.labels.bindings.get(node)
        return terms_of(" ".join([binding.comment if binding else "", *self.captions.get(node, ())]))

    def plays(self, node: Node, role: str) -> bool:
        return is_named(node, role) or bool(self.description(node) & _role_terms(role))


def shown_variable(node: Node) -> Node:
    """The `x` of `round(x.to("kN").magnitude / 1000, 2)`."""
    while node.op is not Op.NAME:
        varying = [part for part in node.arguments if part.op not in (Op.LITERAL, Op.UNIT, Op.CONSTANT)]
        keeps_meaning = node.name in ("round", "float", "abs", "to", "magnitude", "*", "/")
        if not keeps_meaning or len(varying) != 1 or (node.name == "/" and varying[0] is not node.arguments[0]):
            break
        node = varying[0]
    return node


def name_pieces(name: str) -> list[str]:
    return [piece.lower() for piece in _NAME_PIECE.findall(name)]


def is_named(node: Node, role: str) -> bool:
    pieces = {*name_pieces(node.name), *node.name.lower().split("_")} if node.op is Op.NAME else set()
    return bool(pieces & set(word_lists("notebooks")["roles"][role].split()))


@cache
def _role_terms(role: str) -> Terms:
    """Only whole words: an abbreviation means something else in a comment."""
    return terms_of(" ".join(word for word in word_lists("notebooks")["roles"][role].split() if len(word) > 5))


def scalar(node: Node) -> float | None:
    magnitude = getattr(node.value, "magnitude", node.value)
    is_real = isinstance(magnitude, int | float) or getattr(getattr(magnitude, "dtype", None), "kind", "") in tuple(
        "iuf"
    )
    is_scalar = is_real and not isinstance(magnitude, bool) and not getattr(magnitude, "ndim", 0)
    return float(magnitude) if is_scalar and magnitude is not None and abs(magnitude) < 1e300 else None
