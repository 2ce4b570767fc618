"""A notebook or a script as a sheet. Its opening text stands for the question."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from engverify.derive.audit.nodes import COMPARISONS, is_quantity, is_variable, scalar, shown_variable
from engverify.derive.audit.study import Prose, Study
from engverify.derive.program.trace import Node, Op
from engverify.derive.standards.from_cases import text_of
from engverify.derive.standards.load_tables import keyed_loads
from engverify.derive.standards.prose import ProseReader
from engverify.derive.standards.sheet import Figure, Flattener, Line, Operand, Part, Sheet
from engverify.model.errors import InputError
from engverify.model.expressions import Unit
from engverify.model.pins import Pin, Text
from engverify.notation.plain import plain
from engverify.packs.phrases import common, name_parts, phrases, spelled, spellings_of
from engverify.packs.validation import unit_of
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.statements.tables import rows_as_sentences

_MOST_FIGURES = 1500
_MOST_DISPLAYS = 100
_LONGEST_LINE = 400
_KEEP_THE_VALUE = ("to", "magnitude", "float", "round", "abs", "Quantity")


def sheet_of_notebook(study: Study) -> Sheet:
    builder = _Builder(study, ProseReader(Sheet(study.units, is_code=True)))
    builder.read_cells()
    builder.read_keyed_loads()
    builder.read_variables()
    builder.read_displays()
    builder.read_comparisons()
    sheet = builder.reader.sheet
    # A tick beside "plot saved" is no verdict on the design.
    judging = (each for each in sheet.decisions if not each.favourable or phrases("@adequate").found_in(each.line.text))
    sheet.decisions = sorted(judging, key=lambda decision: (decision.line.at.cell or 0, decision.line.at.line))
    return sheet


@dataclass(eq=False)
class _Builder:
    study: Study
    reader: ProseReader
    line_at: dict[Pin, Line] = field(default_factory=dict)
    figure_of: dict[Node, Figure] = field(default_factory=dict)

    def read_cells(self) -> None:
        prose_of = {id(prose.cell): prose for prose in self.study.prose}
        heading, part = "", Part.QUESTION
        for cell in self.study.followed.notebook.cells:
            if prose := prose_of.get(id(cell)):
                heading = self._read_prose(prose, part)
            else:
                self._read_code(cell.lines, heading)
            part = Part.WORK

    def _read_prose(self, prose: Prose, part: Part) -> str:
        """Returns its last heading."""
        heading = ""
        rows = [row for table in prose.passage.tables for row in rows_as_sentences(table, self.study.vocabulary)]
        for at in (at for at in prose.cell.lines if at.quote.startswith("#")):
            heading = spelled(plain(at.quote.lstrip("# ")[:_LONGEST_LINE]).text)
            self.reader.sheet.lines.append(Line(heading, at, part, asks=part is Part.QUESTION))
        for sentence in prose.sentences:
            line = Line(text_of(sentence), sentence.pin(), part, heading, asks=part is Part.QUESTION)
            self.reader.sheet.lines.append(line)
            self.reader.read(sentence, line)
            if part is Part.WORK:
                self.reader.decide(sentence, line)
        for row in rows:
            line = Line(spelled(plain(row.content[:_LONGEST_LINE]).text), row.pin(), part, heading)
            self.reader.sheet.lines.append(line)
            with suppress(InputError):
                self.reader.read(read_sentence(row, self.study.vocabulary, (), states_formulas=False), line)
        return heading

    def _read_code(self, lines: Sequence[Pin], heading: str) -> None:
        for at in lines:
            text = spelled(at.quote[:_LONGEST_LINE])
            if at.quote.lstrip().startswith(("#", "def ")):
                heading = text
            if text.strip():
                self.line_at[at] = Line(text, at, Part.WORK, heading)
                self.reader.sheet.lines.append(self.line_at[at])

    def read_keyed_loads(self) -> None:
        for load in keyed_loads(self.study.followed.cells, self.study.trace.nodes):
            if line := self.line_at.get(load.node.at):
                figure = Figure(scalar(load.node) or 0.0, None, line, load.node.at, (load.kind,), omits_unit=True)
                figure.before = common("loads")[load.kind]["title"]
                self.figure_of[load.node] = figure
                self.reader.sheet.figures.append(figure)

    def read_variables(self) -> None:
        """With what each call of a function returns, and without what changes in a loop."""
        trace = self.study.trace
        looping, returned = {each.node for each in trace.bindings if each.in_loop}, _returned(trace.nodes)
        named = (each for each in trace.nodes if each in returned or is_variable(each) or each in trace.parameters)
        wanted = (each for each in named if each not in looping and each not in self.figure_of)
        for node in islice(wanted, _MOST_FIGURES):
            value, line = scalar(node), self.line_at.get(node.at)
            if value is not None and line:
                self.figure_of[node] = (self._result if node in returned else self._variable)(node, value, line)
                self.reader.sheet.figures.append(self.figure_of[node])

    def _result(self, node: Node, value: float, line: Line) -> Figure:
        figure = Figure(value, None, line, node.at, before=line.around, notation=line.text)
        figure.sums = (self._flattener(figure).terms(node),)
        return figure

    def _flattener(self, result: Figure) -> Flattener[Node]:
        return Flattener(self._split, lambda leaf, divides: self._operand(leaf, divides, result))

    def _split(self, node: Node) -> tuple[str, Sequence[Node]]:
        if node.op is Op.NAME or node.is_unit or node in self.figure_of:
            return "", ()
        if node.name in _KEEP_THE_VALUE and node.op is Op.CALL:
            return "*", node.arguments[:1]
        return node.name, node.arguments

    def _variable(self, node: Node, value: float, line: Line) -> Figure:
        parameter = self.study.trace.parameters.get(node, "")
        name = node.name if is_variable(node) else parameter
        symbol, *words = name_parts(name)
        symbols = tuple(dict.fromkeys((*spellings_of(name), *spellings_of(parameter))))
        figure = Figure(value, self._unit(node), line, node.at, symbols, omits_unit=True)
        figure.before = " ".join([*self.study.captions.get(node, ()), symbol, *words])
        figure.after = spelled(self.study.inference.labels.comment_on(node)[:_LONGEST_LINE])
        working = node.arguments if is_variable(node) else [node] * (node.op is not Op.LITERAL)
        sums = [self._flattener(figure).terms(argument) for argument in working]
        operands = [operand for terms in sums for product in terms for operand in product.operands]
        if len(operands) > 1 or any(operand.inner for operand in operands):
            is_typed_with_unit = is_quantity(node) and sum(operand.value is not None for operand in operands) == 1
            figure.sums = () if is_typed_with_unit and not any(each.figures for each in operands) else tuple(sums)
        elif operands and operands[0].figures:
            figure.restates = operands[0].figures[0]
        return figure

    def _unit(self, node: Node) -> Unit | None:
        estimate = self.study.known_unit(node)
        unit = estimate.unit if estimate else None
        return unit if unit is None or unit.factors else unit_of(unit.text)

    def _operand(self, node: Node, divides: bool, result: Figure) -> Operand:
        value = None if node.is_unit else scalar(node)
        if figure := self.figure_of.get(node):
            return Operand(value, (figure,), next(iter(figure.symbols), ""), divides=divides)
        is_literal = node.op is Op.LITERAL and value is not None
        own = Figure(value or 0.0, None, result.line, node.at) if is_literal else None
        return Operand(value, literal=own, divides=divides)

    def read_displays(self) -> None:
        for display in self.study.trace.displays[:_MOST_DISPLAYS]:
            for text in (display.words.text or "")[:_LONGEST_LINE].splitlines():
                with suppress(InputError):
                    shown = Text.on_line(text, display.at)
                    sentence = read_sentence(shown, self.study.vocabulary, (), states_formulas=False)
                    self.reader.decide(sentence, Line(spelled(text), display.at, Part.WORK))

    def read_comparisons(self) -> None:
        for node in self.study.trace.nodes:
            if node.op is Op.OPERATOR and node.name in (*COMPARISONS, "/") and len(node.arguments) == 2:
                first, second = (self.figure_of.get(shown_variable(side)) for side in node.arguments)
                if first and second and (node.name != "/" or first.unit == second.unit):
                    self.reader.sheet.trials.append((second, first) if ">" in node.name else (first, second))


def _returned(nodes: Sequence[Node]) -> set[Node]:
    """The whole expression of each `return`."""
    within = {node for node in nodes if node.op is Op.OPERATOR and node.at.quote.lstrip().startswith("return ")}
    return within - {part for node in nodes for part in node.arguments if part.at == node.at}
