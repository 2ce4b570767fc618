"""Selections made by name: "Use Schedule 80", or "the 12 mm rope", whose row must cover the demand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.deciding.asking import asks_which
from engverify.derive.work.deciding.catalogue import FEWEST_IN_PROSE, Naming
from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.picking import covers_upwards, is_picked, is_rejected, wants_best
from engverify.derive.work.deciding.roles import NAMED, is_margin, role
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import labels_among
from engverify.derive.work.records import Gap, Place, Trial
from engverify.model.statements import Sentence


def named_selections(namings: list[Naming], pool: Pool, trials: list[Trial]) -> Iterator[Selection]:
    kept = [naming for naming in namings if not is_rejected(naming.place) and not _is_looked_up(naming, pool)]
    picked = [naming for naming in kept if is_picked(naming.place)]
    # With no verb to say so, the last option named is the answer to "which?".
    for naming in picked or (kept[-1:] if asks_which(pool) else []):
        yield from _selections(naming, pool, trials)


def by_designation(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Selection]:
    """Where options come with no values, the numbers in their names are the values: EP800, EP1000 and EP1250."""
    required = next((seen.entry for seen in reversed(pool.appearances) if seen.entry.recipe), None)
    labels = [(sentence, label) for sentence in sentences for label in labels_among(sentence.words)]
    if required is None or not labels or not asks_which(pool) or any(cell.row for cell in pool.provisions):
        return
    sentence, label = labels[-1]
    place, options = Place(sentence, sentence.clause_at(label.span[0])), _designations(label.term, required, pool)
    sizes = [option.number.value for option in options.values()]
    if label.term in options and len(sizes) >= FEWEST_IN_PROSE and min(sizes) < required.value() < max(sizes):
        named = {option: term.replace(":", "").upper() for term, option in options.items()}
        upwards, is_asked = covers_upwards(required, options[label.term], place, pool), wants_best(place, pool)
        if not is_rejected(place):
            yield Selection(place, options[label.term], required, named, upwards, is_asked, certain=False)


def _designations(label: str, required: Entry, pool: Pool) -> dict[str, Entry]:
    """The labels of one family, each with its number in the unit of the required value."""
    family = label.partition(":")[0] + ":"
    sizes = {term: term.removeprefix(family) for term in sorted(pool.known_terms) if term.startswith(family)}
    return {
        term: Entry(replace(required.number, value=float(size), step=0.0), Origin.WORKED_OUT, required.at, pool.units)
        for term, size in sizes.items()
        if size.isdigit()
    }


def _is_looked_up(naming: Naming, pool: Pool) -> bool:
    """The question names this row and no other, so nothing is left to choose."""
    given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION]
    sizes = [entry for entry in pool.entries if entry.mention in naming.offer.sizes and entry not in given]
    has_size = any(comparable(size, each) and each.value_in(size) == size.value() for size in sizes for each in given)
    named = [offer for offer in naming.catalogue if offer.terms and offer.terms <= pool.asked_setting]
    return named == [naming.offer] or (has_size and not asks_which(pool))


def _selections(naming: Naming, pool: Pool, trials: list[Trial]) -> list[Selection]:
    place, values = naming.place, naming.offer.values
    demands = _demands(naming, pool, trials)
    selections = [
        Selection(
            place,
            values[column],
            demand,
            naming.column(column),
            covers_upwards(demand, values[column], place, pool) or role(demand, pool) < NAMED,
            wants_best(place, pool),
        )
        for column, demand in demands.items()
    ]
    # With several columns to satisfy, a smaller row need fail only one of them.
    if any(selection.best() == naming.offer.name for selection in selections):
        return [replace(selection, must_be_best=False) for selection in selections]
    return selections


def _demands(naming: Naming, pool: Pool, trials: list[Trial]) -> dict[int, Entry]:
    """By column. A demand that was set against one column is not held against another of the same kind."""
    tried = _tried_demands(naming, pool, trials)
    return {
        column: need for column, need in _stated_demands(naming, pool).items() if need not in tried.values()
    } | tried


def _tried_demands(naming: Naming, pool: Pool, trials: list[Trial]) -> dict[int, Entry]:
    """By column, the demand that the conclusion set against any of the rows."""
    values, demands = naming.offer.values, {}
    for trial in trials:
        twins = {twin for seen in pool.appearances if seen.entry is trial.capacity for twin in seen.twins}
        columns = [column for column in values if (twins | {trial.capacity}) & naming.column(column).keys()]
        if columns:
            demands[max(columns, key=lambda column: values[column].value())] = trial.demand
    return demands


def _stated_demands(naming: Naming, pool: Pool) -> dict[int, Entry]:
    """By column, the last result of the column's kind that was not computed from it."""
    stated = [seen.entry for seen in reversed(pool.appearances) if seen.entry.origin is Origin.RESULT]
    results = [entry for entry in stated if not entry.is_hypothetical and not is_margin(entry, pool)]
    demands: dict[int, Entry] = {}
    for column, value in naming.offer.values.items():
        options = naming.column(column).keys()
        needs = [each for each in results if comparable(each, value) and not each.lineage() & options]
        needs = needs or _sole_given(value, pool)
        if needs and (value.number.unit or value not in pool.operands):
            demands[column] = governing(needs, value, pool)
    stages = {source for need in demands.values() for source in need.lineage() - {need}}
    demands = {column: need for column, need in demands.items() if need not in stages or not need.recipe}
    return {column: need for column, need in demands.items() if _is_column_for(column, demands, naming, pool)}


def _sole_given(value: Entry, pool: Pool) -> list[Entry]:
    """With nothing to work out, the demand is in the question."""
    given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION and entry not in pool.operands]
    like = [entry for entry in given if entry.number.unit and comparable(entry, value) and role(entry, pool) <= 0]
    return like if len(like) == 1 and value not in pool.operands and asks_which(pool) else []


def _is_column_for(column: int, demands: dict[int, Entry], naming: Naming, pool: Pool) -> bool:
    """Of columns that could all meet one demand: the one that is quoted, else the one that the case picks."""

    def claim(index: int) -> tuple[bool, int]:
        return bool(pool.mentioned & naming.column(index).keys()), pool.standing(naming.offer.values[index])

    return claim(column) == max(claim(other) for other, need in demands.items() if need is demands[column])


def governing(needs: list[Entry], chosen: Entry, pool: Pool) -> Entry:
    """The nearest need, or a greater requirement that was worked out and taken no further."""
    rivals = [need for need in needs[1:] if need.recipe and need not in pool.operands and role(need, pool) <= -NAMED]
    return max([needs[0], *rivals], key=lambda need: need.value_in(chosen))


def misquoted_rows(namings: list[Naming], pool: Pool) -> Iterator[Gap]:
    """A clause names one row and quotes a value that only another row has: "DN65 carries 8.6 kg/s"."""
    for naming in namings:
        place = naming.place
        offers = (each.offer for each in namings if each.place.sentence is place.sentence)
        named = {value for offer in offers for value in offer.values.values()}
        here = [seen for seen in pool.appearances if seen.sentence is place.sentence]
        cells = {value for offer in naming.catalogue for value in offer.values.values()}
        is_own_quoted = any(not named.isdisjoint(_sources(seen, pool)) for seen in here)
        for seen in (seen for seen in here if seen.mention.clause == place.span and not is_own_quoted):
            if seen.entry in cells and _sources(seen, pool) <= cells:
                why = f"gives {seen.entry} for {naming.offer.name}, and the evidence gives it for another row"
                yield Gap(place, why, "Quote the value of the row that is named.")
                return


def _sources(seen: Appearance, pool: Pool) -> set[Entry]:
    """Everything that has its value."""
    return {seen.entry, *pool.restated_by(seen.entry.number)}
