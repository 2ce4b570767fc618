"""Finds what the conclusion selects: a count, a listed size, or a row of a table by its label."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.deciding.choices import Selection, options_beside
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import NAMED, STATED, role
from engverify.derive.work.deciding.vocabulary import opens_with
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Place, Trial
from engverify.model.expressions import Span
from engverify.model.statements import Sentence

FEWEST_IN_PROSE = 3
"""This many like values in one sentence are a list, however they are joined."""

Row = list[tuple[Provision, Entry]]


def find_selections(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> list[Selection]:
    found = [selection for seen in pool.appearances if (selection := _by_value(seen, pool))]
    found += [selection for sentence in sentences for selection in _by_label(sentence, pool, trials)]
    return list({(selection.chosen, selection.required): selection for selection in found}.values())


def _is_rejected(sentence: Sentence, clause: Span) -> bool:
    """An option that is named only to be turned down: "16 mm², which is too small"."""
    if any(sentence.has(kind, clause) for kind in ("negation", "hypothetical", "rejection", "<")):
        return True
    later = sentence.clause_at(clause[1] + 1)
    end = later[1] if opens_with("continuations", sentence.plain[later[0] :]) else clause[1]
    return any(not verdict.favourable and clause[0] <= verdict.span[0] < end for verdict in sentence.verdicts)


def _wants_best(sentence: Sentence, pool: Pool) -> bool:
    return sentence.has("extreme") or bool(pool.asked("extreme"))


def _by_value(seen: Appearance, pool: Pool) -> Selection | None:
    if _is_rejected(seen.sentence, seen.mention.clause):
        return None
    if seen.entry in pool.rounded and seen.entry.mention is seen.mention:
        return _by_rounding(seen, pool)
    listed_twins = [] if seen.entry.recipe else [twin for twin in seen.twins if twin.mention and twin.mention.options]
    selections = (_from_options(chosen, seen, pool) for chosen in (seen.entry, *listed_twins))
    return next(filter(None, selections), None)


def _by_rounding(seen: Appearance, pool: Pool) -> Selection | None:
    required, rounding = pool.rounded[seen.entry]
    if rounding == "round":
        return None
    sentence, clause = seen.sentence, seen.mention.clause
    is_the_answer = bool(pool.asked("extreme")) and not sentence.has("choosing", clause)
    must_be_best = (sentence.has("extreme", clause) or is_the_answer) and not seen.entry.number.unit
    return Selection(Place(sentence, clause), seen.entry, required, {}, rounding == "ceil", must_be_best)


def _from_options(chosen: Entry, seen: Appearance, pool: Pool) -> Selection | None:
    options = _options_picked_from(chosen, seen, pool)
    needs = _needs(chosen, options, seen, pool) if len(options) > 1 else []
    if not needs:
        return None
    # Of several stated requirements, the greatest governs.
    rivals = [need for need in needs[1:] if need.recipe and need not in pool.operands and role(need, pool) <= -NAMED]
    greatest = max([needs[0], *rivals], key=lambda need: need.value_in(chosen))
    upwards = not _is_ceiling(greatest, seen, pool)
    place, named = Place(seen.sentence, seen.mention.clause), {option: str(option) for option in options}
    return Selection(place, chosen, greatest if upwards else needs[0], named, upwards, _wants_best(seen.sentence, pool))


def _options_picked_from(chosen: Entry, seen: Appearance, pool: Pool) -> list[Entry]:
    provision, sentence, clause = pool.provision_of.get(chosen), seen.sentence, seen.mention.clause
    if provision is None:
        return []
    if provision.row and not (sentence.has("picking", clause) or sentence.has("extreme", clause)):
        return []  # A table is more often looked up than picked from.
    if options := options_beside(provision, pool):
        return options
    is_picked = sentence.has("picking", (0, seen.mention.span[0])) and chosen not in pool.operands
    if not (is_picked and provision.item and any(chosen.measure.dim)) or provision.bound:
        return []
    beside = [p.entry for p in pool.provisions if p.sentence is provision.sentence and p.entry and not p.is_key]
    options = [entry for entry in beside if entry is chosen or comparable(entry, chosen)]
    return options if len(options) >= FEWEST_IN_PROSE else []


def _needs(chosen: Entry, options: list[Entry], seen: Appearance, pool: Pool) -> list[Entry]:
    """What the chosen value may have been picked to cover, nearest first."""
    earlier = [
        other.entry
        for other in pool.appearances[: pool.appearances.index(seen)]
        if other.sentence is not seen.sentence or other.mention.span < seen.mention.span
    ]
    beside = [other.entry for other in pool.appearances if other.sentence is seen.sentence]
    like = [entry for entry in earlier[::-1] + beside if comparable(entry, chosen) and entry not in options]
    independent = [entry for entry in like if not entry.is_hypothetical and chosen not in entry.lineage()]
    return [entry for entry in independent if entry.recipe or role(entry, pool) < 0]


def _is_ceiling(required: Entry, seen: Appearance, pool: Pool) -> bool:
    sentence, clause, score = seen.sentence, seen.mention.clause, role(required, pool)
    wants_largest = sentence.has("most", clause) or (bool(pool.asked("most")) and score > 0)
    return score >= STATED or (wants_largest and not sentence.has("least", clause))


def _by_label(sentence: Sentence, pool: Pool, trials: list[Trial]) -> Iterator[Selection]:
    """In "Use Schedule 80", the row must cover whatever its columns were set against."""
    cells = [(cell, cell.entry) for cell in pool.provisions if cell.row and cell.entry and cell.column]
    for label in (word for word in sentence.words if ":" in word.term):
        clause = sentence.clause_at(label.span[0])
        row = [(cell, entry) for cell, entry in cells if any(mark.term == label.term for mark in cell.marks)]
        is_choice = sentence.has("choosing", clause) or sentence.has("extreme", clause)
        if row and is_choice and not _is_rejected(sentence, clause):
            yield from _from_row(row, Place(sentence, clause), pool, trials)


def _from_row(row: Row, place: Place, pool: Pool, trials: list[Trial]) -> list[Selection]:
    demands = _tried_demands(row, pool, trials) or _stated_demands(row, pool)
    wants_best = _wants_best(place.sentence, pool)
    selections = [
        Selection(place, entry, demands[cell.column], _row_names(cell, pool), upwards=True, must_be_best=wants_best)
        for cell, entry in row
        if cell.column in demands
    ]
    # With several columns to satisfy, a smaller row need fail only one of them.
    if any(selection.best() == selection.options.get(selection.chosen) for selection in selections):
        return [replace(selection, must_be_best=False) for selection in selections]
    return selections


def _row_names(cell: Provision, pool: Pool) -> dict[Entry, str]:
    return {option: pool.provision_of[option].row[0].text.content for option in options_beside(cell, pool)}


def _tried_demands(row: Row, pool: Pool, trials: list[Trial]) -> dict[int, Entry]:
    """By column, the demand that the conclusion set against any of the table's rows."""
    values = {cell.column: entry.value() for cell, entry in reversed(row)}
    demands: dict[int, Entry] = {}
    for trial in trials:
        cell = pool.provision_of.get(trial.capacity)
        if cell and cell.row and cell.item is row[0][0].item:
            twins = [twin for seen in pool.appearances if seen.entry is trial.capacity for twin in seen.twins]
            columns = {p.column for p in (cell, *map(pool.provision_of.get, twins)) if p and p.row}
            demands[max(columns, key=lambda column: values.get(column, 0))] = trial.demand
    return demands


def _stated_demands(row: Row, pool: Pool) -> dict[int, Entry]:
    """By column, the last result of the column's kind that was not computed from it."""
    stated = [seen.entry for seen in reversed(pool.appearances)]
    results = [entry for entry in stated if entry.origin is Origin.RESULT and not entry.is_hypothetical]
    demands: dict[int, Entry] = {}
    for cell, entry in row:
        column = set(options_beside(cell, pool))
        need = next((each for each in results if comparable(each, entry) and not each.lineage() & column), None)
        if need and (pool.is_live(entry) or len(row) == 1):
            demands[cell.column] = need
    return demands
