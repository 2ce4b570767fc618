"""Sizes, ratings and counts that the conclusion selects, against the value that each must cover."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import STATED, role
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Choice, Place, Trial
from engverify.model.statements import Sentence


class Selection:
    """One chosen option. `options` pairs each option's name with the entry that must cover `required`."""

    def __init__(
        self,
        place: Place,
        chosen: Entry,
        required: Entry,
        options: dict[Entry, str],
        *,
        upwards: bool,
        must_be_best: bool,
    ) -> None:
        self.place = place
        self.chosen = chosen
        self.required = required
        self.options = options
        self.upwards = upwards
        self.must_be_best = must_be_best

    def covers(self, option: Entry, overrides: Overrides | None = None) -> bool:
        return HOLDS["≤" if self.upwards else "≥"](self.required.value_in(option, overrides), option.number.value)

    def best(self, overrides: Overrides | None = None) -> str | None:
        if not self.options:
            needed = self.required.value_in(self.chosen, overrides)
            is_count = not self.chosen.number.unit and math.isfinite(needed)
            return str(math.ceil(needed - 1e-9) if self.upwards else math.floor(needed + 1e-9)) if is_count else None
        enough = [option for option in self.options if self.covers(option, overrides)]
        nearest = (min if self.upwards else max)(enough, key=lambda option: option.value_in(self.chosen), default=None)
        return self.options[nearest] if nearest else None

    @property
    def trial(self) -> Trial:
        return Trial(
            *((self.required, self.chosen) if self.upwards else (self.chosen, self.required)), self.place, True
        )

    @property
    def choice(self) -> Choice:
        name = self.options.get(self.chosen) or (
            f"{self.chosen.number.value:g}" if not self.chosen.number.unit else str(self.chosen)
        )
        pins = tuple(dict.fromkeys([self.required.at, *(option.at for option in self.options)]))
        return Choice(self.place, name, self.required, self.covers(self.chosen), self.best(), self.must_be_best, pins)


def find_selections(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> list[Selection]:
    found = [selection for seen in pool.appearances if (selection := _from_number(seen, pool))]
    found += [selection for sentence in sentences for selection in _from_labels(sentence, pool, trials)]
    return list({(s.chosen, s.required): s for s in found}.values())


def _is_rejected(sentence: Sentence, clause: tuple[int, int]) -> bool:
    later = sentence.clause_at(clause[1] + 1)
    spans = [clause, later] if sentence.plain[later[0] :].lstrip(", ").startswith(("which", "so", "but")) else [clause]
    fails = any(
        not verdict.favourable and start <= verdict.span[0] < end
        for verdict in sentence.verdicts
        for start, end in spans
    )
    return (
        fails
        or any(sentence.has(kind, clause) for kind in ("negation", "hypothetical", "rejection"))
        or sentence.has("<", clause)
    )


def _wants_best(sentence: Sentence, pool: Pool) -> bool:
    return sentence.has("extreme") or bool(pool.asked("extreme"))


def options_beside(provision: Provision, pool: Pool) -> list[Entry]:
    if provision.mention.options:
        peers = [
            p
            for p in pool.provisions
            if p.sentence is provision.sentence and p.mention.options == provision.mention.options
        ]
    elif provision.row and len({id(p.row) for p in pool.provisions if p.item is provision.item and p.row}) > 1:
        peers = [
            p
            for p in pool.provisions
            if p.row
            and p.item is provision.item
            and p.column == provision.column
            and not p.mention.upper
            and not p.bound
        ]
    else:
        peers = []
    return [peer.entry for peer in peers if peer.entry]


def _from_number(seen: Appearance, pool: Pool) -> Selection | None:
    sentence, place = seen.sentence, Place(seen.sentence, seen.mention.clause)
    if _is_rejected(sentence, seen.mention.clause):
        return None
    if seen.entry in pool.rounded and seen.entry.mention is seen.mention:
        required, rounding = pool.rounded[seen.entry]
        if rounding == "round":
            return None
        states_least = sentence.has("extreme", seen.mention.clause) or (
            bool(pool.asked("extreme")) and not sentence.has("choosing", seen.mention.clause)
        )
        return Selection(
            place,
            seen.entry,
            required,
            {},
            upwards=rounding == "ceil",
            must_be_best=states_least and not seen.entry.number.unit,
        )
    for chosen in (
        seen.entry,
        *(twin for twin in seen.twins if twin.mention and twin.mention.options and not seen.entry.recipe),
    ):
        provision = pool.provision_of.get(chosen)
        options = options_beside(provision, pool) if provision else []
        if (
            provision
            and provision.item
            and not options
            and sentence.has("picking", (0, seen.mention.span[0]))
            and chosen not in pool.operands
            and any(chosen.measure.dim)
            and not provision.bound
        ):
            options = [
                p.entry
                for p in pool.provisions
                if p.sentence is provision.sentence
                and p.entry
                and not p.is_key
                and (p.entry is chosen or comparable(p.entry, chosen))
            ]
            options = options if len(options) > 2 else []
        if (
            provision is None
            or len(options) < 2
            or (
                provision.row
                and not sentence.has("picking", seen.mention.clause)
                and not sentence.has("extreme", seen.mention.clause)
            )
        ):
            continue
        earlier = [
            other.entry
            for other in pool.appearances[: pool.appearances.index(seen)]
            if other.sentence is not sentence or other.mention.span < seen.mention.span
        ]
        later = [other.entry for other in pool.appearances if other.sentence is sentence]
        needs = [
            e
            for e in (*reversed(earlier), *later)
            if comparable(e, chosen)
            and e not in options
            and not e.is_hypothetical
            and chosen not in e.lineage()
            and (e.recipe or role(e, pool) < 0)
        ]
        if needs:
            first = needs[0]
            required = max(
                (e for e in needs if e is first or (role(e, pool) <= -2 and e not in pool.operands and e.recipe)),
                key=lambda e: e.value_in(chosen),
            )
            upwards = not (
                role(required, pool) >= STATED
                or (
                    (sentence.has("most", seen.mention.clause) or (pool.asked("most") and role(required, pool) > 0))
                    and not sentence.has("least", seen.mention.clause)
                )
            )
            return Selection(
                place,
                chosen,
                required if upwards else first,
                {o: str(o) for o in options},
                upwards=upwards,
                must_be_best=_wants_best(sentence, pool),
            )
    return None


def _from_labels(sentence: Sentence, pool: Pool, trials: list[Trial]) -> Iterator[Selection]:
    """ "Use Schedule 80": the chosen row of a table must cover whatever its columns were set against."""
    cells = [p for p in pool.provisions if p.row and p.entry and p.column]
    for word in sentence.words:
        clause = sentence.clause_at(word.span[0])
        is_choice = sentence.has("choosing", clause) or sentence.has("extreme", clause)
        row = [cell for cell in cells if ":" in word.term and word.term in row_labels(cell)]
        if not row or not is_choice or _is_rejected(sentence, clause):
            continue
        demands: dict[int, Entry] = {}
        for trial in trials:
            cell = pool.provision_of.get(trial.capacity)
            if cell and cell.row and cell.item is row[0].item:
                twins = [
                    pool.provision_of.get(twin)
                    for seen in pool.appearances
                    if seen.entry is trial.capacity
                    for twin in seen.twins
                ]
                columns = {twin.column for twin in (cell, *twins) if twin and twin.row}
                demands[
                    max(
                        columns,
                        key=lambda column: next((c.entry.value() for c in row if c.column == column and c.entry), 0),
                    )
                ] = trial.demand
        stated = [
            seen.entry
            for seen in reversed(pool.appearances)
            if seen.entry.origin is Origin.RESULT and not seen.entry.is_hypothetical
        ]
        for cell in row if not demands else ():
            assert cell.entry
            column = options_beside(cell, pool)
            need = next((e for e in stated if comparable(e, cell.entry) and not e.lineage() & set(column)), None)
            if need and pool.is_live(cell.entry) | (len(row) == 1):
                demands[cell.column] = need
        chosen = [cell for cell in row if cell.column in demands and cell.entry]
        selections = [
            Selection(
                Place(sentence, clause),
                cell.entry,
                demands[cell.column],
                {o: pool.provision_of[o].row[0].text.content for o in options_beside(cell, pool)},
                upwards=True,
                must_be_best=_wants_best(sentence, pool),
            )  # type: ignore[arg-type]
            for cell in chosen
        ]
        # With several columns to satisfy, a smaller row need fail only one of them.
        if any(s.best() == s.options[s.chosen] for s in selections):
            for selection in selections:
                selection.must_be_best = False
        yield from selections


def row_labels(cell: Provision) -> set[str]:
    return {word.term for word in cell.marks if ":" in word.term}
