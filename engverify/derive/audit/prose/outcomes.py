"""The checks that a code cell makes, and whether each passes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.audit.nodes import COMPARISONS, definition, factors, is_typed, scalar, shown_variable
from engverify.derive.audit.prose.limits import excess, limited_pairs
from engverify.derive.audit.prose.saying import said_if_true
from engverify.derive.audit.roles import is_named, role_words
from engverify.derive.audit.showing import name_of, number_text, stated
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Node, Op
from engverify.model.pins import Pin
from engverify.notation.dimensions import is_pure
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.markdown import text_phrases
from engverify.reading.statements.cues import terms_of

_LARGEST_RATIO = 20
_ROUNDS_TO_ONE = 0.005


@dataclass(frozen=True, slots=True)
class Outcome:
    passes: bool
    why: str
    at: Pin
    subject: Node


def outcomes_of(code: Code, study: Study) -> list[Outcome]:
    bindings = study.bindings_in(code)
    if any(isinstance(each.statement, ast.For) and not each.function for each in bindings):
        return []  # Trial sizes are meant to fail.
    tested = list(_tests(code, study))
    judged = set[Node]().union(*(each.subject.lineage() for each in tested))
    nodes = dict.fromkeys([*(each.node for each in bindings if not each.function), *study.shown_in(code)])
    own = [node for node in nodes if node not in judged and study.cell_of(node) is code]
    ratios = list(filter(None, (_flag(node, study) or _ratio(node, code, study) for node in own)))
    return [*tested, *ratios] or list(_against_limits(code, study))


def _tests(code: Code, study: Study) -> Iterator[Outcome]:
    for branch in {each.syntax: each for each in study.trace.branches if each.code is code}.values():
        if branch.taken is not None and (said := said_if_true(branch)) is not None:
            yield Outcome(branch.taken == said, as_tested(branch.test), branch.test.at, branch.test)


def as_tested(test: Node) -> str:
    comparison = definition(test)
    if comparison.name in COMPARISONS and all(number_text(side.value) for side in comparison.arguments):
        return f"the code tests {f' {comparison.name} '.join(map(stated, comparison.arguments))}"
    return "the code's own test goes the other way"


def _flag(node: Node, study: Study) -> Outcome | None:
    """A comparison that is named or captioned as a check, or that sets a demand against its capacity."""
    test = definition(node)
    if test.name not in (*COMPARISONS, "and") or test.value is None or hasattr(test.value, "__len__"):
        return None
    if is_named(node, "flag") or study.description(node) & _flag_words():
        return Outcome(bool(node.value), as_tested(node), node.at, node)
    side = sense(*test.arguments) if test.name in COMPARISONS and len(test.arguments) == 2 else 0
    is_wanted = (test.name[0] == "<") == (side > 0)
    return Outcome(bool(node.value) == is_wanted, as_tested(node), node.at, node) if side else None


def _flag_words() -> frozenset[str]:
    return terms_of(" ".join(role_words("flag")))


def _ratio(node: Node, code: Code, study: Study) -> Outcome | None:
    value, quotient = _as_pure_number(node, study), definition(node)
    if value is None or not 0 < value < _LARGEST_RATIO or is_typed(node):
        return None
    if quotient.name == "-":
        return None  # A margin of safety is measured from zero.
    slack = _ROUNDS_TO_ONE + node.error
    said = f"{name_of(node, 'the ratio')} is {number_text(value)}"
    side = sense(*quotient.arguments) if quotient.name == "/" and len(quotient.arguments) == 2 else 0
    if study.plays(node, "safety_factor"):
        required = _required_factor(code, study)
        return Outcome(value >= required - slack, f"{said} against {required:g}", node.at, node)
    if study.plays(node, "utilisation") or side > 0:
        return Outcome(value <= 1 + slack, said, node.at, node)
    return Outcome(value >= 1 - slack, said, node.at, node) if side else None


def _as_pure_number(node: Node, study: Study) -> float | None:
    """A percentage as a fraction."""
    value, estimate = scalar(node), study.known_unit(node)
    if value is None or (estimate and estimate.unit and not is_pure(estimate.plain[0])):
        return None
    if estimate and estimate.unit:
        return value * estimate.plain[1]
    hundreds = (power for part, power in factors(definition(node)) if part.op is Op.LITERAL and scalar(part) == 100)
    return value / 100 if 1 in hundreds else value


def sense(first: Node, second: Node) -> int:
    """1 where the first is a demand and the second its capacity, -1 for the reverse."""
    left, right = (
        is_named(each, "demand") - is_named(each, "capacity") for each in map(shown_variable, (first, second))
    )
    return left if left == -right else 0


def _required_factor(code: Code, study: Study) -> float:
    """What the notebook asks for, in a variable or in the text beside the cell; nothing less than 1 can pass."""
    variables = study.variables_after(code).values()
    typed = [scalar(each) or 1.0 for each in variables if _is_required_factor(each)]
    return max(1.0, min([*typed, *_factors_in_text(code, study)], default=1.0))


def _is_required_factor(node: Node) -> bool:
    return is_typed(node) and is_named(node, "safety_factor") and (is_named(node, "demand") or is_named(node, "floor"))


def _factors_in_text(code: Code, study: Study) -> Iterator[float]:
    for sentence in (each for prose in study.prose if code in (prose.below, prose.above) for each in prose.sentences):
        if not text_phrases("safety_factor").search(sentence.plain):
            continue
        for mention in sentence.mentions:
            is_demanded = mention.bound in ("≥", ">") or sentence.has("obligation", mention.lead)
            if mention.number and not mention.number.unit and is_demanded and mention.number.value < _LARGEST_RATIO:
                yield mention.number.value


def _against_limits(code: Code, study: Study) -> Iterator[Outcome]:
    for lesser, greater, subject in limited_pairs(code, study):
        if (over := excess(lesser, greater, study)) is not None:
            why = f"{stated(lesser)} is {'above' if over else 'within'} {stated(greater)}"
            yield Outcome(not over, why, subject.at, subject)
