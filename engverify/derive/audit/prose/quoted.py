"""Numbers that the Markdown quotes, against the variables that they are said to be."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from engverify.derive.audit.nodes import is_typed, scalar
from engverify.derive.audit.prose import written
from engverify.derive.audit.prose.namesakes import Tie, is_modified, spelled_alike, tie
from engverify.derive.audit.prose.quotations import Quotation, quotations
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.roles import role_terms
from engverify.derive.audit.study import Study
from engverify.derive.audit.units.estimates import Doubt
from engverify.derive.program.trace import Field, Node, Op
from engverify.model.expressions import Number, Unit
from engverify.model.statements import Terms
from engverify.notation.constants import is_structural
from engverify.notation.names import symbol_key
from engverify.notation.numerals import figures
from engverify.notation.rendering import quantity, render
from engverify.reading.statements.cues import terms_of

_CONVINCING = 2
_FEWEST_FIGURES, _MOST_FIGURES = 3, 6
_MOST_VALUES = 2_000
_MOST_WORDINGS = 64
_EACH = frozenset({"each"})
_SMALLEST_SHARING = 1.8
_FURTHEST_MISQUOTE = 3.0
"""On few words, a number that is further than this factor from the value is taken to be something else."""


def observations(study: Study) -> Iterator[Observation]:
    quotes = _Quotes(study)
    return filter(None, (quotes.judged(each) for prose in study.prose for each in quotations(prose, study)))


class _Quotes:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._kinds: dict[Unit | None, dict[Node, bool]] = {}
        self._ties_to: Callable[[Terms], dict[Node, Tie]] = lru_cache(maxsize=_MOST_WORDINGS)(lambda _: {})

    def judged(self, quote: Quotation) -> Observation | None:
        ties = self._ties(quote)
        if not ties:
            return None
        best = ties[0]
        if self._agrees(best.node, quote):
            message = f"{render(quote.number)} agrees with {_name(best.node)}."
            return Observation(Certainty.HOLDS, quote.at, message, (best.node.at,))
        if quote.is_of_another_value or self._is_elsewhere(best, quote) or not self._has_known_unit(best, quote):
            return None
        certainty = self._of_input(ties, quote) if is_typed(best.node) else self._of_result(best, quote)
        return certainty and self._misquoted(certainty, best, quote)

    def _agrees(self, node: Node, quote: Quotation) -> bool:
        return written.agrees(node, quote.number, self._study, roughly=quote.is_rough)

    def _ties(self, quote: Quotation) -> list[Tie]:
        """The variables of the number's kind that its symbol or words point to, best first."""
        study, prose = self._study, quote.prose
        before, after = study.variables_after(prose.above), study.variables_after(prose.below)
        variables = after | before if quote.follows_code else before | after
        if quote.symbol:
            name = spelled_alike(quote.symbol, variables) or self._with_a_subscript(quote, variables)
            is_alike = name and written.in_unit_of(variables[name], quote.number, study)
            return [Tie(variables[name], _CONVINCING, 0, by_symbol=True)] if name and is_alike else []
        nodes = dict.fromkeys([*variables.values(), *study.shown_in(prose.above)])
        ties = [each for each in self._tied(quote.words, self._of_its_kind(quote.number, nodes)) if each.shared]
        return sorted(ties, key=lambda each: self._rank(each, quote), reverse=True) or self._only_one_shown(quote)

    def _of_its_kind(self, number: Number, nodes: Collection[Node]) -> list[Node]:
        """Remembered for each unit, since every quote asks it of every variable."""
        known = self._kinds.setdefault(number.unit, {})
        for node in [node for node in nodes if node not in known]:
            known[node] = scalar(node) is not None and written.is_of_kind(node, number, self._study)
        return [node for node in nodes if known[node]]

    def _tied(self, words: Terms, nodes: list[Node]) -> list[Tie]:
        """A long notebook says the same words of one member after another."""
        known = self._ties_to(words)
        known |= {node: tie(node, words, self._study) for node in nodes if node not in known}
        return [known[node] for node in nodes]

    def _only_one_shown(self, quote: Quotation) -> list[Tie]:
        """With no word in common, the one result of its kind that the cell above shows."""
        study, is_placed = self._study, quote.follows_code and quote.number.unit is not None
        shown = {node for node in study.shown_in(quote.prose.above) if is_placed and not is_typed(node)}
        alike = [node for node in shown if written.is_of_kind(node, quote.number, study)]
        return [Tie(alike[0], 0, len(quote.words))] if len(alike) == 1 else []

    def _with_a_subscript(self, quote: Quotation, variables: dict[str, Node]) -> str | None:
        """The text's σ is the one `sigma_…` that was just worked out."""
        results = (node for node in variables.values() if self._is_just_above(node, quote) and not is_typed(node))
        names = [node.name for node in results if symbol_key(node.name.partition("_")[0]) == symbol_key(quote.symbol)]
        return names[0] if len(names) == 1 and quote.follows_code else None

    def _rank(self, tied: Tie, quote: Quotation) -> tuple[float, bool, int]:
        return tied.strength, self._is_just_above(tied.node, quote), self._study.order[tied.node]

    def _is_just_above(self, node: Node, quote: Quotation) -> bool:
        above = quote.prose.above
        return above is not None and (self._study.cell_of(node) is above or node in self._study.shown_in(above))

    @cached_property
    def _values(self) -> list[Node]:
        """Every scalar that was ever named or shown, and the numbers typed into lists."""
        trace = self._study.trace
        shown = (part.node for each in trace.displays for part in each.words.parts if isinstance(part, Field))
        typed = (node for node in trace.nodes if node.op is Op.LITERAL)
        nodes = [*(each.node for each in trace.bindings), *shown, *typed]
        distinct = {(node.name, scalar(node)): node for node in nodes if scalar(node) is not None}
        return list(distinct.values())[:_MOST_VALUES]

    def _is_elsewhere(self, best: Tie, quote: Quotation) -> bool:
        """Some other value has those digits. Against a symbol, only the same variable at another time will do."""
        if best.by_symbol:
            rivals = [node for node in self._values if node.name.lower().startswith(best.node.name.lower())]
        elif best.strength >= _CONVINCING:
            rivals = [node for node in self._values if tie(node, quote.words, self._study).shared or not node.name]
        else:
            rivals = self._values
        return any(self._agrees(node, quote) for node in rivals if self._may_be_quoted(node, quote))

    def _may_be_quoted(self, node: Node, quote: Quotation) -> bool:
        """A number with no label is quoted as it was typed, unless it is a formula's own, like 2."""
        is_bare_literal = node.op is Op.LITERAL and self._study.known_unit(node) is None
        return not is_bare_literal or (scalar(node) == quote.number.value and not is_structural(quote.number.value))

    def _has_known_unit(self, best: Tie, quote: Quotation) -> bool:
        estimate = self._study.known_unit(best.node)
        if quote.number.unit is None:
            return True
        return estimate is not None and (estimate.unit is not None or estimate.doubt <= Doubt.COEFFICIENT)

    def _of_input(self, ties: list[Tie], quote: Quotation) -> Certainty | None:
        best = ties[0]
        is_settled = len(ties) == 1 or ties[1].strength < best.strength
        if best.strength < _CONVINCING or not is_settled or quote.is_demanded:
            return None
        is_beside = self._study.cell_of(best.node) in (quote.prose.above, quote.prose.below)
        if is_beside and not quote.is_conditional:
            return Certainty.PROVED
        return Certainty.SUSPECTED if quote.number.unit else None

    def _of_result(self, best: Tie, quote: Quotation) -> Certainty | None:
        is_just_above = self._is_just_above(best.node, quote)
        if not best.by_symbol and self._is_qualified(best.node, quote):
            return None
        if best.strength >= _CONVINCING:
            if quote.is_demanded and not is_just_above:
                return None
            return Certainty.SUSPECTED if quote.is_conditional else Certainty.PROVED
        is_reported = is_just_above or quote.prose.below is None
        if not is_reported or quote.is_conditional or not self._is_near(best.node, quote):
            return None
        if quote.looks_computed and (quote.number.unit or best.strength > 0):
            is_named = best.shared and not (quote.lead and is_modified(best.node, *quote.lead, self._study))
            return Certainty.PROVED if is_named else Certainty.SUSPECTED
        return Certainty.SUSPECTED if best.strength >= 1 and not quote.is_demanded else None

    def _is_qualified(self, node: Node, quote: Quotation) -> bool:
        """The words make it a margin, a capacity or the like, which the variable is not."""
        own = self._study.description(node) | terms_of(node.name.replace("_", " "))
        own |= role_terms("capacity") if self._study.plays(node, "capacity") else Terms()
        return bool(quote.qualifiers - own - (Terms() if self._may_be_a_share(node, quote) else _EACH))

    def _may_be_a_share(self, node: Node, quote: Quotation) -> bool:
        """The word "each" explains another number only where one could be a multiple of the other."""
        smaller, larger = sorted(self._sizes(node, quote))
        return not 1 <= larger / (smaller or 1.0) < _SMALLEST_SHARING

    def _sizes(self, node: Node, quote: Quotation) -> tuple[float, float]:
        """The variable's and the text's, in the text's unit."""
        return abs(written.in_unit_of(node, quote.number, self._study)[0]), abs(quote.number.value)

    def _is_near(self, node: Node, quote: Quotation) -> bool:
        value, said = self._sizes(node, quote)
        return said / _FURTHEST_MISQUOTE <= value <= said * _FURTHEST_MISQUOTE

    def _misquoted(self, certainty: Certainty, best: Tie, quote: Quotation) -> Observation:
        number = quote.number
        digits = max(_FEWEST_FIGURES, min(figures(number.value, number.step), _MOST_FIGURES))
        right = quantity(written.in_unit_of(best.node, number, self._study)[0], number.unit, digits)
        message = f"The text says {render(number)}, where {_name(best.node)} is {right}."
        seen = Observation(certainty, quote.at, message, (best.node.at,), needed="Make the text and the code agree.")
        return replace(seen, corrected=right, inferred=not best.by_symbol)


def _name(node: Node) -> str:
    return f"`{node.name}`" if node.op is Op.NAME else "the printed value"
