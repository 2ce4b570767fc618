"""One claim, with the passages that were opened for it laid out: their excerpts, values and formulas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from engverify.derive.citing.aligning import aligned
from engverify.derive.citing.applying import apply_formula
from engverify.derive.citing.choosing import TO_ACCUSE
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt, excerpts_of, likeliest, term_weights
from engverify.derive.citing.figures import Figure, read
from engverify.derive.citing.formulas import Formula, Meaning, formulas_in, with_row
from engverify.derive.citing.interpolating import interpolated
from engverify.derive.citing.matching import Match, matches
from engverify.derive.citing.offers import Offer, offers_of
from engverify.derive.citing.records import Judged
from engverify.derive.citing.relating import with_related
from engverify.derive.citing.vocabulary import says
from engverify.model.expressions import Unit
from engverify.model.packet import Evidence, Reach

_MOST_CITED, _MOST_OTHERS, _MOST_FOUND, _MOST_RIVALS = 48, 8, 28, 4
"""Excerpts that are read in full."""
_FOUND_FORMULA_COVERAGE = 0.6
_MOST_ROWS_LOOKED_UP, _MOST_FIGURES_IN_A_ROW = 12, 4
_NAMES_SUBJECT = 0.5
_NEARLY_AS_GOOD = 0.05


class Desk:
    def __init__(self, claim: Claim, items: Sequence[Evidence]) -> None:
        self._by_item = [excerpts_of(item) for item in items]
        # A search finds the cited clause again, and one paragraph under two headings.
        unique: dict[tuple[str, int | None, int, str], Excerpt] = {}
        for each in (excerpt for excerpts in self._by_item for excerpt in excerpts):
            unique.setdefault((each.pin.file, each.pin.page, each.pin.line, each.content), each)
        self.excerpts = list(unique.values())
        self.cited = _innermost(self.reached(Reach.CITED))
        self.others = self.reached(Reach.FOUND, Reach.REFERRED)
        self.claim = aligned(claim, self.cited or self.others)
        self.weights = term_weights(self.claim.terms, self.reached(Reach.CITED, Reach.FOUND, Reach.REFERRED))

    def reached(self, *reaches: Reach) -> list[Excerpt]:
        return [each for each in self.excerpts if each.item.reach in reaches]

    @cached_property
    def cited_matches(self) -> list[Match]:
        return self.matches_in(self.cited, _MOST_CITED)

    @cached_property
    def other_matches(self) -> list[Match]:
        if not self.cited:
            return self.matches_in(self.others, _MOST_FOUND)
        # Reading is slow, so only what could outdo the cited clause is read.
        to_beat = max((match.merit for match in self.cited_matches[:1] if match.is_about_claim), default=0.0)
        return self.matches_in([each for each in self.others if self._share(each.terms) > to_beat + _NEARLY_AS_GOOD])

    @cached_property
    def names_a_source(self) -> bool:
        return any(each.item.source for each in self.excerpts)

    def rival_matches(self, deciding: Match) -> list[Match]:
        """In other documents and editions. Only what has about as many of the claim's words is read."""
        rivals = (each for each in self.reached(Reach.OTHER_EDITION) if each.pin.file != deciding.offer.pin.file)
        least = self._share(deciding.offer.excerpt.terms) - 2 * _NEARLY_AS_GOOD
        return self.matches_in([each for each in rivals if self._share(each.terms) >= least], _MOST_RIVALS)

    @cached_property
    def names_subject(self) -> bool:
        """A cited sentence that refers to another clause has most of the claim's words."""
        referring = (
            each for each in self.cited if says("referring", each.content) or re.search(r"§|Table", each.content)
        )
        return any(self._share(each.own_terms) >= _NAMES_SUBJECT for each in referring if says("verbs", each.content))

    def matches_in(self, excerpts: Sequence[Excerpt], count: int = _MOST_OTHERS) -> list[Match]:
        with_figures = [each for each in excerpts if self.claim.figures and each.may_have_a_figure]
        return _matches(self.claim, self.claim.figures, likeliest(with_figures, self.weights, count), self.weights)

    def by_formula(self) -> Judged | None:
        """Where the claim gives a formula's inputs. Of several such formulas, its words must choose one."""
        if len(self.claim.figures) < 2:
            return None
        reaches = (Reach.CITED,) if self.cited else (Reach.FOUND, Reach.REFERRED)
        passages = [each for each in self._by_item if each and each[0].item.reach in reaches]
        formulas = [formula for excerpts in passages for formula in formulas_in(excerpts, self.claim)]
        formulas = [each for each in formulas if not self.cited or each.excerpt in self.cited]
        formulas = self._completed_by_rows(formulas) or formulas
        formulas = [each for each in formulas if self.cited or self._coverage(each) >= _FOUND_FORMULA_COVERAGE]
        if not formulas:
            return None
        tried = [
            (self._fit(each), apply_formula(self.claim, each, self._look_up, lambda: self._units_used))
            for each in formulas
        ]
        applied = sorted(((fit, judged) for fit, judged in tried if judged), key=lambda each: -each[0])
        if not applied or self._is_stated_outright(applied[0][0]):
            return None
        results = {judged.result for fit, judged in applied if applied[0][0] - fit <= _NEARLY_AS_GOOD}
        return applied[0][1] if len(results) == 1 else None

    @cached_property
    def _units_used(self) -> list[Unit]:
        nearest = (
            read(each.content, self.claim.units) for each in likeliest(self.excerpts, self.weights, _MOST_OTHERS)
        )
        return [figure.number.unit for each in nearest for figure in each.figures if figure.number.unit]

    def _completed_by_rows(self, formulas: list[Formula]) -> list[Formula]:
        """A table of terms is no formula by itself: the equation that takes them is in the text."""
        rows = list(dict.fromkeys(each.excerpt for each in formulas if each.excerpt.table))
        if not rows:
            return []
        near = (each for each in self._by_item if each and (each[0].item.reach is not Reach.FOUND or not self.cited))
        general = (
            each for excerpts in near for each in formulas_in(excerpts, self.claim, equations_only=True) if each.result
        )
        row = likeliest(rows, self.weights, 1)[0]
        return [found for each in general if (found := with_row(each, row, formulas, self.claim))]

    def _coverage(self, formula: Formula) -> float:
        named = (formula.meaning(symbol).terms | {symbol.lower()} for symbol in (formula.result, *formula.inputs))
        return self._share(formula.excerpt.terms.union(*named))

    def _fit(self, formula: Formula) -> float:
        is_cited_itself = formula.pin.clause.startswith("equation")
        return self._coverage(formula) + self._share(formula.excerpt.own_terms) / 2 + is_cited_itself

    def _share(self, terms: frozenset[str]) -> float:
        return sum(weight for stem, weight in self.weights.items() if stem in terms) / (sum(self.weights.values()) or 1)

    def _is_stated_outright(self, fit: float) -> bool:
        """A row or sentence fits the claim's words better than the formula does, and has its other figures."""
        if len(self.claim.figures) > _MOST_FIGURES_IN_A_ROW:
            return False
        best = next(iter(self.cited_matches if self.cited else self.other_matches), None)
        if best is None or best.obstacle or len(best.keys) + 1 < len(self.claim.figures):
            return False
        return best.coverage >= min(1.0, fit)

    def _look_up(self, meaning: Meaning, symbol: str, result: Figure) -> Offer | None:
        """The claim is put again, as if it were about this symbol."""
        prose = self.claim.prose
        question = f"{prose[: result.span[0]]}§{prose[result.span[1] :]}; {meaning.words} is 1.5"
        claim = Claim(self.claim.text, read(question, self.claim.units), self.claim.units)
        tables = [
            each
            for each in self.excerpts
            if meaning.terms and meaning.terms <= each.terms and each.item.reach in (Reach.CITED, Reach.REFERRED)
        ]
        weights = term_weights(claim.terms, tables)
        rows, sentences = ([each for each in tables if bool(each.table) is is_row] for is_row in (True, False))
        sentences = [each for each in sentences if each.may_have_a_figure]
        nearest = likeliest(rows, weights, _MOST_ROWS_LOOKED_UP) + likeliest(sentences, weights, _MOST_RIVALS)
        ranked = [
            match
            for match in _matches(claim, claim.figures[-1:], nearest, weights)
            if match.has_unit and not match.obstacle
            if meaning.terms <= match.offer.own_terms and match.offer.column != 0
        ]
        values = {match.offer.figure.number.value for match in ranked if ranked[0].score - match.score <= TO_ACCUSE}
        return ranked[0].offer if len(values) == 1 else None


def _matches(
    claim: Claim, figures: Sequence[Figure], excerpts: Sequence[Excerpt], weights: dict[str, float]
) -> list[Match]:
    offers = [offer for excerpt in excerpts for offer in offers_of(excerpt, claim.units, claim.terms)]
    return matches(claim, figures, [*with_related(claim, offers), *interpolated(claim, offers)], weights)


def _innermost(cited: list[Excerpt]) -> list[Excerpt]:
    """ "§5 Table 2" opens the section too, and is about the table."""

    def is_named(excerpt: Excerpt) -> bool:
        source, clause = excerpt.item.source, excerpt.pin.clause
        return source is not None and clause.startswith("table ") and clause.lower() in source.content.lower()

    return list(filter(is_named, cited)) or cited
