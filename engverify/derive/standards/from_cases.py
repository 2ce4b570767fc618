"""A case or a one-line claim as a sheet."""

from __future__ import annotations

from collections.abc import Sequence

from engverify.derive.standards.prose import ProseReader, split
from engverify.derive.standards.sheet import Figure, Flattener, Line, Operand, Part, Sheet
from engverify.derive.work.facts.entries import Entry, Recipe
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Trial, Work
from engverify.model.expressions import Expr, literal, ungrouped
from engverify.model.packet import Access, Evidence, Packet
from engverify.model.statements import Grid, Section, Sentence
from engverify.notation.plain import plain
from engverify.notation.units import unit_system
from engverify.packs.phrases import spelled
from engverify.reading.statements import read_statements


def sheet_of_case(packet: Packet, work: Work) -> Sheet:
    statements = work.statements or read_statements(packet)
    reader = ProseReader(Sheet(unit_system(packet.unit_definitions)))
    asking = work.pool.asking if work.pool else ()
    if packet.title:
        reader.sheet.lines.append(Line(spelled(plain(packet.title.content).text), packet.title.pin(), Part.QUESTION))
    _read_section(reader, statements.question, Part.QUESTION, asking=asking)
    for item in packet.evidence:
        if not item.context_only and item.number in statements.evidence:
            _read_section(reader, statements.evidence[item.number], Part.EVIDENCE, item)
    _read_section(reader, Section(statements.conclusion), Part.WORK)
    taken = _add_what_was_followed(reader, work.pool, work.trials) if work.pool else set()
    for figure in reader.sheet.figures:
        figure.is_taken = figure.line.part is not Part.EVIDENCE or figure in taken or figure in reader.sheet.uses
    return reader.sheet


def text_of(sentence: Sentence) -> str:
    return spelled(plain(sentence.text.content).text)


def _read_section(
    reader: ProseReader, section: Section, part: Part, item: Evidence | None = None, asking: Sequence[Sentence] = ()
) -> None:
    source = item.source.content if item and item.source else ""
    is_opened = bool(item and item.access is Access.OPENED)
    above = item.title if item else ""
    for sentence in section.sentences:
        line = Line(text_of(sentence), sentence.pin(), part, above, source, is_opened, sentence in asking)
        reader.sheet.lines.append(line)
        reader.read(sentence, line)
        if part is Part.WORK:
            reader.decide(sentence, line)
        above = line.text
    for grid in section.grids:
        _read_grid(reader, grid, part, source, is_opened)


def _read_grid(reader: ProseReader, grid: Grid, part: Part, source: str, is_opened: bool) -> None:
    header = [text_of(cell) for cell in grid.header]
    for row in filter(None, grid.rows):
        cells = [text_of(cell) for cell in row]
        line = Line(" ".join(cells), row[0].pin(), part, " ".join(header), source, is_opened)
        reader.sheet.lines.append(line)
        for index, (head, cell) in enumerate(zip(header, row, strict=False)):
            reader.read(cell, line, f"{head} {cells[0]}" if index else head)


def _add_what_was_followed(reader: ProseReader, pool: Pool, trials: list[Trial]) -> set[Figure]:
    """Following the numbers has explained results that show no working, and paired demands with capacities.

    Returns the figures that it found the work to use.
    """
    sheet = reader.sheet
    found = {entry: reader.figure_of[entry.mention] for entry in pool.entries if entry.mention in reader.figure_of}
    figure_of = {entry: figure for entry, figure in found.items() if figure.value == entry.number.value}
    for entry, figure in figure_of.items():
        if entry.recipe and not figure.sums:
            figure.sums = (_flattener(entry.recipe, figure_of).terms(entry.recipe.tree),)
            figure.is_guessed = entry not in pool.formulas_used.values()
    for seen in pool.appearances:
        shown, origin = reader.figure_of.get(seen.mention), figure_of.get(seen.entry)
        if shown and origin and shown is not origin and not shown.sums:
            shown.restates = origin
    pairs = [(figure_of.get(trial.demand), figure_of.get(trial.capacity)) for trial in trials]
    sheet.trials += [(demand, capacity) for demand, capacity in pairs if demand and capacity]
    return {figure_of[entry] for entry in pool.operands | pool.mentioned if entry in figure_of}


def _flattener(recipe: Recipe, figure_of: dict[Entry, Figure]) -> Flattener[Expr]:
    entries = {id(operand.node): operand.entry for operand in recipe.operands}

    def leaf(node: Expr, divides: bool) -> Operand:
        entry, number = entries.get(id(ungrouped(node))), literal(node)
        figures = tuple(figure_of[each] for each in ([entry] if entry else []) if each in figure_of)
        if entry and entry.recipe and not figures:
            return Operand(inner=(_flattener(entry.recipe, figure_of).terms(entry.recipe.tree),), divides=divides)
        return Operand(number.value if number else None, figures, divides=divides)

    return Flattener(split, leaf)
