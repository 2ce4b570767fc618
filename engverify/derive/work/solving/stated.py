"""A number that the conclusion states with no working, and what the words around it say that it is."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Place
from engverify.derive.work.solving.binding import meaning_of
from engverify.model.expressions import Number
from engverify.model.statements import Mention, Sentence, Statements
from engverify.notation.numerals import figures

# Affinity counts the words that two names share.
SAME_SYMBOL = 5
SAME_NAME = 2


@dataclass(frozen=True, slots=True)
class Stated:
    number: Number
    mention: Mention
    place: Place
    pool: Pool

    @property
    def sentence(self) -> Sentence:
        return self.place.sentence

    @property
    def figures(self) -> int:
        return figures(self.number.value, self.number.step)

    @property
    def is_whole(self) -> bool:
        return self.number.value == int(self.number.value)

    @property
    def is_count(self) -> bool:
        if self.number.unit or self.number.step < 1 or self.sentence.has("approximate", self.mention.lead):
            return False
        return bool(self.mention.counted) or self.cued("least", "most", "rounding")

    @property
    def is_asked_for(self) -> bool:
        return bool(self.mention.name & self.pool.asked_terms)

    @property
    def is_unheard_of(self) -> bool:
        """Most of the words that name it are in neither the question nor the evidence."""
        name = self.mention.name
        return 2 * len(name & self.pool.known_terms) < len(name)

    def cued(self, *kinds: str) -> bool:
        """Its clause has a cue of one of these kinds."""
        return any(self.sentence.has(kind, self.mention.clause) for kind in kinds)

    def is_like(self, entry: Entry) -> bool:
        return alike(entry.number, self.number, self.pool.units)

    def cites(self, provision: Provision | None) -> bool:
        return bool(provision and provision.item and provision.item.number in self.sentence.cited)

    def cites_source_of(self, entry: Entry) -> bool:
        return self.cites(self.pool.provision_of.get(entry))

    def affinity(self, entry: Entry) -> int:
        symbol = self.mention.symbol if self.mention.chain.relations else ""
        is_spelled_out = len(symbol) > 1 and not entry.symbol and symbol.lower() in entry.name
        has_symbol = bool(symbol) and (entry.symbol == symbol or is_spelled_out)
        return SAME_SYMBOL * has_symbol + len(entry.name & self.mention.name)

    def formula_affinity(self, result: Provision | Entry) -> int:
        has_symbol = bool(result.symbol) and result.symbol == self.mention.symbol
        return SAME_SYMBOL * has_symbol + len(meaning_of(result.symbol, result.name, self.pool) & self.mention.name)

    def beside(self) -> list[Entry]:
        """What the other numbers of its sentence repeat."""
        others = (m.number for m in self.sentence.mentions if m.number and m is not self.mention)
        return [entry for number in others if (entry := next(self.pool.restated_by(number), None))]

    def named_in(self, statements: Statements | None) -> set[Entry]:
        """The facts that the other sentences of a conclusion with no working repeat."""
        others = statements.conclusion if statements and not self.pool.shows_working else ()
        stated = (m.number for each in others if each is not self.sentence for m in each.mentions if m.number)
        return {entry for number in stated for entry in self.pool.restated_by(number) if entry.is_fact}

    def namesakes(self) -> list[Entry]:
        """Known quantities of this kind that its words point to, best first."""
        found = [e for e in reversed(self.pool.entries) if self.affinity(e) and self._may_be_meant(e)]
        return sorted(found, key=self.affinity, reverse=True)

    def _may_be_meant(self, entry: Entry) -> bool:
        if entry.origin in (Origin.UNTRACED, Origin.NOTEBOOK) or entry.is_hypothetical or is_constant(entry, self.pool):
            return False
        return self.is_like(entry) and self.pool.standing(entry) > Standing.PASSED_OVER

    def as_entry(self, origin: Origin) -> Entry:
        mention = self.mention
        return Entry(
            self.number, origin, self.place.at, self.pool.units, mention.symbol, mention.name, self.sentence, mention
        )

    def appear_as(self, entry: Entry, twins: tuple[Entry, ...] = ()) -> Entry:
        self.pool.appearances.append(Appearance(entry, self.sentence, self.mention, twins))
        return entry


def is_constant(entry: Entry, pool: Pool) -> bool:
    provision = pool.provision_of.get(entry)
    return provision is not None and provision.is_constant
