"""Numbers that the Markdown quotes, against the variables that they are said to be."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Prose, Study, name_pieces, scalar
from engverify.derive.audit.units import estimates
from engverify.derive.program.trace import Field, Node, Op
from engverify.derive.work.facts.pool import rounds_to
from engverify.derive.work.solving.vocabulary import customary_senses
from engverify.model.expressions import Number
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.dimensions import KELVIN, is_pure
from engverify.notation.names import symbol_key
from engverify.notation.numerals import figures
from engverify.notation.rendering import quantity, render
from engverify.reading.notebooks.markdown import text_phrases
from engverify.reading.statements.cues import stems, terms_of

_BY_SYMBOL = 5.0
_CONVINCING = 2.0
_CARRIED_ROUNDING = 0.005
_ROUGH = 0.06
"""How far "about 50" may be from the value."""
_SHORTEST_PREFIX = 3


class Quotes:
    def __init__(self, study: Study) -> None:
        self._study = study

    def observations(self) -> Iterator[Observation]:
        for prose in self._study.prose:
            for sentence in prose.sentences:
                for mention in filter(_states_a_value, sentence.mentions):
                    if seen := self._judged(prose, sentence, mention):
                        yield seen

    @cached_property
    def _values(self) -> list[Node]:
        """Every scalar that was ever named or shown."""
        trace = self._study.trace
        shown = (part.node for each in trace.displays for part in each.words.parts if isinstance(part, Field))
        nodes = [*(each.node for each in trace.bindings if not each.function), *shown]
        return list({(node.name, scalar(node)): node for node in nodes if scalar(node) is not None}.values())

    def _in_unit_of(self, node: Node, number: Number) -> list[float]:
        """Its value in the number's unit, for each unit that it may be in; empty for another kind of thing."""
        value, estimate = scalar(node), self._study.estimate(node)
        assert value is not None
        if number.unit is None:
            return [value]
        wanted = estimates.of_unit(number.unit, self._study.units)
        if estimate is None or estimate.is_bare:
            return [value]
        if estimate.is_reading != wanted.is_reading and wanted.plain[0] == KELVIN == estimate.plain[0]:
            return [value, value + 273.15, value - 273.15, value * 1.8 - 459.67]
        options = sorted(estimate.options, key=lambda option: option != estimate.plain)
        return [value * ratio for a in options for b in wanted.options for ratio in estimates.ratios(a, b)]

    def _agrees(self, node: Node, number: Number, *, roughly: bool) -> bool:
        values = self._in_unit_of(node, number)
        values += [100 * value for value in values if number.unit and number.unit.text == "%"]
        tolerance = _ROUGH if roughly else _CARRIED_ROUNDING
        magnitude = Number(number.span, abs(number.value), number.step)
        return any(
            abs(abs(value) - magnitude.value) <= number.step / 2 * 1.001
            or math.isclose(abs(value), magnitude.value, rel_tol=tolerance)
            or (figures(number.value, number.step) <= 3 and rounds_to(abs(value), magnitude, approximate=roughly))
            for value in values
        )

    def _judged(self, prose: Prose, sentence: Sentence, mention: Mention) -> Observation | None:
        number = mention.number
        assert number
        roughly = sentence.has("approximate", mention.lead) or "≈" in mention.chain.relations
        namesakes = self._namesakes(prose, sentence, mention)
        if not namesakes:
            return None
        score, best = namesakes[0]
        at = sentence.pin(mention.span)
        if self._agrees(best, number, roughly=roughly):
            return Observation(Certainty.HOLDS, at, f"{render(number)} agrees with `{best.name}`.", (best.at,))
        is_settled = len(namesakes) == 1 or namesakes[1][0] < score
        if (
            not is_settled
            or _speaks_of_another_value(sentence, mention)
            or self._is_elsewhere(best, score, number, roughly)
        ):
            return None
        return self._misquoted(prose, sentence, mention, best, score)

    def _is_elsewhere(self, best: Node, score: float, number: Number, roughly: bool) -> bool:
        """Some other value has those digits. Against a symbol, only the same variable at another time will do."""
        rivals = (
            node for node in self._values if score < _BY_SYMBOL or node.name.lower().startswith(best.name.lower())
        )
        return any(self._agrees(node, number, roughly=roughly) for node in rivals)

    def _misquoted(
        self, prose: Prose, sentence: Sentence, mention: Mention, node: Node, score: float
    ) -> Observation | None:
        number, estimate = mention.number, self._study.estimate(node)
        assert number
        is_just_above = any(node.at.cell == code.pin(1).cell for code in (prose.above,) if code)
        is_input = not any(
            source.op is Op.NAME
            for source in node.arguments[0].lineage()
            if source.value is not None and scalar(source) is not None
        )
        is_just_below = is_input and any(node.at.cell == code.pin(1).cell for code in (prose.below,) if code)
        has_unit = number.unit is None or bool(estimate and estimate.unit)
        is_named = score >= _CONVINCING and (number.unit is not None or not is_input or is_just_below)
        if not (is_just_above or is_just_below or is_named) or (is_input and not is_named) or not has_unit:
            return None
        is_proved = is_named and (is_just_above or is_just_below or not is_input) and not sentence.conditions
        right = quantity(
            self._in_unit_of(node, number)[0], number.unit, max(3, min(figures(number.value, number.step), 6))
        )
        return Observation(
            Certainty.PROVED if is_proved else Certainty.SUSPECTED,
            sentence.pin(mention.span),
            f"The text says {render(number)}, where the code gives `{node.name}` = {right}.",
            (node.at,),
            corrected=right,
            needed="Make the text and the code agree.",
            inferred=score < _BY_SYMBOL,
        )

    def _namesakes(self, prose: Prose, sentence: Sentence, mention: Mention) -> list[tuple[float, Node]]:
        """Variables of the number's kind that its words point to, best first."""
        number, study = mention.number, self._study
        assert number
        below = {name: node for name, node in study.variables_after(prose.below).items()}
        variables = (
            study.variables_after(prose.above) | below
            if _looks_ahead(prose)
            else below | study.variables_after(prose.above)
        )
        words = (mention.name | sentence.terms(mention.lead)) - stems("roles", "generic") | mention.name & terms_of(
            "total design"
        )
        scored = [
            (self._affinity(node, mention, words), node)
            for node in variables.values()
            if scalar(node) is not None
            and self._is_of_kind(node, number, by_symbol=symbol_key(node.name) == mention.symbol)
        ]
        return sorted((each for each in scored if each[0] >= 1), key=lambda each: -each[0])

    def _is_of_kind(self, node: Node, number: Number, *, by_symbol: bool) -> bool:
        estimate = self._study.estimate(node)
        if estimate is None or estimate.is_bare:
            return by_symbol or number.unit is None
        if number.unit is None:
            return by_symbol or is_pure(estimate.plain[0])
        return bool(self._in_unit_of(node, number))

    def _affinity(self, node: Node, mention: Mention, words: Terms) -> float:
        if mention.symbol and mention.chain.relations:
            return _BY_SYMBOL if symbol_key(node.name) == mention.symbol else 0.0
        pieces, described = name_pieces(node.name), self._study.description(node)
        initial = symbol_key(node.name)[:1]
        customary = (
            frozenset().union(*(terms for terms, _ in customary_senses(initial)))
            if len(symbol_key(pieces[0] if pieces else "")) == 1
            else frozenset()
        )
        named = {
            word
            for word in words
            for piece in pieces
            if len(piece) >= _SHORTEST_PREFIX and (word.startswith(piece) or piece.startswith(word))
        }
        shared = (words & described) | named
        unshared = words - shared - customary
        return len(shared) + bool(shared and words & customary - shared) - 0.5 * len(unshared)


def _looks_ahead(prose: Prose) -> bool:
    """Text under a heading, or that ends in a colon, introduces the cell below."""
    text = prose.cell.source.strip()
    return prose.above is None or "\n#" in f"\n{text}" or text.endswith(":")


def _states_a_value(mention: Mention) -> bool:
    is_plain = mention.number is not None and not (
        mention.upper or mention.in_words or mention.options or mention.bound
    )
    return is_plain and not mention.is_tolerance and set(mention.chain.relations) <= {"=", "≈"}


def _speaks_of_another_value(sentence: Sentence, mention: Mention) -> bool:
    is_demand = any(sentence.has(kind, mention.clause) for kind in ("modal", "negation"))
    return (
        is_demand or mention.is_key or "?" in sentence.plain or bool(text_phrases("other_times").search(sentence.plain))
    )
