"""What every part of following the conclusion reads and writes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.records import Gap, Place, Work
from engverify.derive.work.solving.explaining import Explanation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.working.chains import Judged
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.substitution import substitute
from engverify.model.expressions import Expr, Number
from engverify.model.statements import Sentence
from engverify.notation.readings import Reading


@dataclass(frozen=True, slots=True)
class Context:
    pool: Pool
    solver: Solver
    work: Work
    sentences: tuple[Sentence, ...]
    known_text: str
    """The question and evidence, in which names such as "2x10" recur."""
    workings: list[tuple[Judged, Site]] = field(default_factory=list)

    def free_symbols(self, link: Expr) -> list[str]:
        return substitute(link, self.pool.named, self.pool.units, Reading()).free

    def explanation(self, number: Number, site: Site) -> Explanation:
        return Explanation(number, site.mention, site.place, self.pool, self.solver, self.work)

    @contextmanager
    def without(self, hidden: list[Entry]) -> Iterator[None]:
        """Keeps these entries from explaining a number."""
        if not hidden:
            yield
            return
        entries = self.pool.entries
        places = [(index, entry) for index, entry in enumerate(entries) if entry in hidden]
        entries[:] = [entry for entry in entries if entry not in hidden]
        self.pool.reindex()
        try:
            yield
        finally:
            for index, entry in places:
                entries.insert(index, entry)
            self.pool.reindex()

    def leave_undecided(self, place: Place, why: str, needed: str) -> None:
        self.work.gaps.append(Gap(place, why, needed))

    def note_appearance(self, entry: Entry, site: Site) -> Entry:
        self.pool.appearances.append(Appearance(entry, site.place.sentence, site.mention))
        return entry

    def take_result(self, entry: Entry, site: Site) -> Entry:
        self.pool.take(entry)
        return self.note_appearance(entry, site)
