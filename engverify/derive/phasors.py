"""A claim in complex numbers. It is read whole or not at all, and what is not read here is left undecided."""

from __future__ import annotations

import cmath
import math
import re
from dataclasses import replace
from itertools import pairwise

from engverify.derive.arithmetic.agreement import HIDDEN_ROUNDING, Fit
from engverify.derive.arithmetic.complex_values import ANGLES, CONSTANTS, ComplexEvaluation, ComplexValue, factors_of
from engverify.derive.arithmetic.values import Undefined
from engverify.derive.work.records import Place, Step, Work
from engverify.model.expressions import Binary, Call, Chain, Expr, Number, Symbol, WithUnit, symbols, walk
from engverify.model.packet import Packet
from engverify.model.pins import Text
from engverify.model.statements import Sentence
from engverify.notation.dimensions import compatible
from engverify.notation.names import symbol_key
from engverify.notation.numerals import show
from engverify.notation.phasors import is_surely_complex, may_be_complex, with_complex_numbers
from engverify.notation.phrases import pattern_of
from engverify.notation.plain import plain
from engverify.notation.runs import find_runs
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.vocabulary import read_vocabulary

_CONSTANT_ASSIGNED = re.compile(r"(?:^|[,;] ?|[a-z] )[ije] ?[=≈]")
_PART = r"-?\(j×[^()]+\)|-?j|-?[\d.]+(?:[eE][-+]?\d+)?(?: ?[^\W\d]+|°)?"
_WRITTEN_NUMBER = re.compile(
    rf"\(?(?:{_PART})(?: ?[-+] ?(?:{_PART}))?\)?(?: ?[^\W\d]+)?|\(e\^\(j×\([^()]+\)\)×[^()]+\)"
)


def follow_phasors(packet: Packet) -> Work | None:
    texts = packet.conclusion.sentences
    if not packet.is_claim or packet.evidence or packet.conclusion.tables:
        return None
    if not any(may_be_complex(text.content) for text in texts):
        return None
    if any(_CONSTANT_ASSIGNED.search(text.content) for text in texts):
        return None
    try:
        return _Follower(packet).follow(texts)
    except Undefined:
        return None


class _Follower:
    def __init__(self, packet: Packet) -> None:
        self.vocabulary = read_vocabulary(packet)
        self.variables = {symbol_key(variable.name) for variable in packet.variables}
        self.is_sure = any(is_surely_complex(plain(text.content).text) for text in packet.conclusion.sentences)
        self.exact: dict[str, ComplexValue] = {}
        self.as_written: dict[str, ComplexValue] = {}
        self.unused: set[str] = set()
        """Givens that nothing has used, which may be results with no working."""
        self.work = Work()

    def follow(self, texts: tuple[Text, ...]) -> Work | None:
        for text in texts:
            for place, chain in _chains_in(text, self.vocabulary):
                self._follow_chain(place, chain)
        holds = all(step.fit.holds for step in self.work.steps)
        return self.work if self.work.steps and not self.unused and (holds or self.is_sure) else None

    def _follow_chain(self, place: Place, chain: Chain) -> None:
        first, *rest = chain.links
        name = symbol_key(first.name) if isinstance(first, Symbol) else ""
        defines = name and name not in self.exact and name not in CONSTANTS
        if defines and name in self.variables:
            raise Undefined("it has to be set against the notebook's variable")
        links = rest if defines else [first, *rest]
        for working, result in pairwise(links):
            self.work.steps.append(self._step(place, working, result))
        for key in (symbol_key(symbol.name) for link in links for symbol in symbols(link)):
            self.unused -= set(factors_of(key, self.exact))
        if defines and len(links) == 1:
            self.unused.add(name)
            self.work.inputs.append(place.text)
        if defines:
            written = self._evaluation(self.as_written).value(links[-1])
            holds = all(step.fit.holds for step in self.work.steps if step.place is place)
            exact = _in_unit_of(written, self._evaluation(self.exact).value(links[0])) if holds else written
            self.exact[name], self.as_written[name] = exact, written

    def _evaluation(self, known: dict[str, ComplexValue]) -> ComplexEvaluation:
        return ComplexEvaluation(self.vocabulary.units, known)

    def _step(self, place: Place, working: Expr, result: Expr) -> Step:
        """It holds on the unrounded earlier results, or on those as they were written."""
        evaluation = self._evaluation(self.as_written)
        written = evaluation.value(result)
        values = [self._evaluation(known).value(working) for known in (self.exact, self.as_written)]
        computed = [_in_unit_of(written, value).si for value in values]
        is_number = bool(_WRITTEN_NUMBER.fullmatch(place.sentence.plain[slice(*result.span)]))
        rounds = _may_hide_rounding(working)
        fits = [
            evaluation.fit(each, result, hides_rounding=rounds) if is_number else _fit_of_working(each, written.si)
            for each in computed
        ]
        if not min(fits).holds:
            self._require_no_other_reading(computed[0], written, values[0], rounds)
        shown = _shown(computed[fits.index(min(fits))], written, result)
        shown_working, shown_result = (Place(place.sentence, link.span).statement for link in (working, result))
        return Step(place, min(fits), shown_working, shown_result, shown, units_checked=not values[0].is_bare)

    def _require_no_other_reading(
        self, computed: complex, written: ComplexValue, working: ComplexValue, hides_rounding: bool
    ) -> None:
        """No accusation where the author may have meant something that is right."""
        meant = [computed] if hides_rounding else []
        if not written.si.imag and abs(computed.imag) > HIDDEN_ROUNDING * abs(computed):
            meant += [abs(computed), computed.real]
        if working.is_bare and not written.is_bare:
            meant.append(working.si)
        if any(abs(each - written.si) <= 2 * HIDDEN_ROUNDING * abs(each) for each in meant):
            raise Undefined("it may be a magnitude, a real part or rounded on the way")


def _chains_in(text: Text, vocabulary: Vocabulary) -> list[tuple[Place, Chain]]:
    rewritten = with_complex_numbers(plain(text.content))
    sentence, runs = Sentence(text, rewritten.text, rewritten.origins), find_runs(rewritten.text, vocabulary)
    edges = [0, *(edge for run in runs for edge in run.span), len(rewritten.text)]
    between = " ".join(rewritten.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    chains = [(Place(sentence, run.span), run.chain) for run in runs if run.chain and not run.leading]
    joining = pattern_of("phasors", "between_equations")
    is_equations = all(chain.relations and set(chain.relations) <= {"=", "≈"} for _, chain in chains)
    if len(chains) < len(runs) or not is_equations or re.sub(rf"[\s,;.:→$]|\b{joining}\b", "", between.lower()):
        raise Undefined("it is more than equations")
    return chains


def _in_unit_of(written: ComplexValue, value: ComplexValue) -> ComplexValue:
    """Working with no units takes the unit of its result, and a result with none takes that of its working."""
    if value.is_bare != written.is_bare:
        return replace(written, si=value.si * written.scale / (1 if value.is_bare else value.scale))
    if not compatible(value.dim, written.dim):
        raise Undefined("its dimensions differ")
    return replace(written, si=value.si)


def _may_hide_rounding(working: Expr) -> bool:
    """Sums and products of whole numbers are exact."""
    has_steps = any(
        isinstance(node, Call) or (isinstance(node, Binary) and node.operator in "/^") for node in walk(working)
    )
    has_symbols = any(symbol.name != "j" for symbol in symbols(working))
    return has_steps or (has_symbols and any(isinstance(n, Binary) and n.operator in "* " for n in walk(working)))


def _fit_of_working(computed: complex, written: complex) -> Fit:
    gap = abs(computed - written) / (max(abs(computed), abs(written)) or 1)
    if 1e-9 < gap <= 4 * HIDDEN_ROUNDING:
        raise Undefined("its working may have been rounded")
    return Fit.EXACT if gap <= 1e-9 else Fit.WRONG


def _shown(value: complex, written: ComplexValue, result: Expr) -> str:
    """In the form and the unit of the result."""
    units = [node.unit.text for node in walk(result) if isinstance(node, Number | WithUnit) and node.unit]
    angles = [unit for unit in units if unit in ANGLES]
    unit = next((f" {unit}" for unit in units if unit not in angles), "")
    value /= written.scale
    if angles:
        angle = f"{show(cmath.phase(value))} rad" if "rad" in angles else f"{show(math.degrees(cmath.phase(value)))}°"
        return f"{show(abs(value))}∠{angle}{unit}"
    real, imaginary = (part if abs(part) > 1e-9 * max(abs(value), 1e-3) else 0.0 for part in (value.real, value.imag))
    return (
        f"{show(real)} {'-' if imaginary < 0 else '+'} j{show(abs(imaginary))}{unit}"
        if imaginary
        else show(real) + unit
    )
