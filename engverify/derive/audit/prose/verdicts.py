"""An "OK" in the text or in a print, against the checks that the code makes just before it."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.audit.study import Prose, Study, is_named, scalar, shown_variable
from engverify.derive.program.trace import Branch, Field, Node, Op
from engverify.model.pins import Pin
from engverify.reading.decisions import find_decisions
from engverify.reading.notebooks.code import Code
from engverify.reading.words import word_lists

_REQUIRED_FACTOR = re.compile(
    r"(?i)(?:factor of safety|safety factor|FoS|FS)[^.\d]{0,40}(\d(?:\.\d+)?)\b(?!\s*[a-z%]{1,3}\b(?<!is))"
)
_DEMANDS = re.compile(r"(?i)requir|at least|minimum|target|must|shall|[≥>]")


@dataclass(frozen=True, slots=True)
class Outcome:
    passes: bool
    why: str
    at: Pin
    subject: Node


def observations(study: Study) -> Iterator[Observation]:
    outcomes = {code: list(_outcomes(code, study)) for code in study.cells}
    for prose in study.prose:
        if prose.above and outcomes[prose.above]:
            yield from _in_text(prose, outcomes[prose.above], study)
    for code, found in outcomes.items():
        yield from _printed_regardless(code, found, study)
    yield from _reversed_tests(study)


def _verdict_of(text: str) -> bool | None:
    marks = word_lists("notebooks")["text"]
    for kind in ("unfavourable", "favourable"):
        if any(re.search(rf"(?<!\w){re.escape(mark.strip())}(?!\w)", text) for mark in marks[kind].split(",")):
            return kind == "favourable"
    said = {decision.favourable for decision in find_decisions(text)}
    return said.pop() if len(said) == 1 else None


def _said_in(syntax: list[ast.stmt] | ast.expr) -> bool | None:
    parts = (part for each in (syntax if isinstance(syntax, list) else [syntax]) for part in ast.walk(each))
    said = {_verdict_of(part.value) for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)}
    said.discard(None)
    return said.pop() if len(said) == 1 else None


def _says(branch: Branch) -> bool | None:
    """The verdict that it gives when its test holds."""
    if isinstance(branch.syntax, ast.Assert):
        return True
    first, second = _said_in(branch.syntax.body), _said_in(branch.syntax.orelse)
    return None if first == second else first if first is not None else not second


def _outcomes(code: Code, study: Study) -> Iterator[Outcome]:
    cell = code.pin(1).cell
    bindings = [each for each in study.trace.bindings if each.code is code]
    if any(each.in_loop and not each.function and isinstance(each.statement, ast.For) for each in bindings):
        return  # Trial sizes are meant to fail.
    tests = [
        each
        for each in study.trace.branches
        if each.code is code and each.taken is not None and _says(each) is not None
    ]
    for branch in tests:
        yield Outcome(branch.taken == _says(branch), _compared(branch.test), branch.test.at, branch.test)
    judged = set().union(*(branch.test.lineage() for branch in tests))
    shown = (
        part.node
        for each in study.trace.displays
        if each.code is code
        for part in each.words.parts
        if isinstance(part, Field)
    )
    for node in dict.fromkeys([*(each.node for each in bindings), *map(shown_variable, shown)]):
        if node not in judged and node.at.cell == cell and (outcome := _outcome(node, code, study)):
            yield outcome


def _compared(test: Node) -> str:
    while test.op is Op.NAME:
        test = test.arguments[0]
    sides = [
        f"{name_of(side, 'a value')} = {number_text(side.value)}"
        if side.op is not Op.LITERAL
        else number_text(side.value)
        for side in test.arguments
    ]
    return (
        f"the code tests {f' {test.name} '.join(sides)}"
        if len(sides) == 2 and all(map(number_text, (a.value for a in test.arguments)))
        else "the code's own test goes the other way"
    )


def _outcome(node: Node, code: Code, study: Study) -> Outcome | None:
    if type(node.value).__name__ in ("bool", "bool_") and is_named(node, "flag"):
        return Outcome(bool(node.value), f"`{node.name}` is {bool(node.value)}", node.at, node)
    value = scalar(node)
    quotient = node.arguments[0] if node.op is Op.NAME else node
    if value is None or quotient.op is Op.LITERAL or hasattr(node.value, "units") or not 0 < value < 20:
        return None
    said = f"{name_of(node, 'the ratio')} is {number_text(value)}"
    sense = _sense(*quotient.arguments, study) if quotient.name == "/" and len(quotient.arguments) == 2 else 0
    if study.plays(node, "safety_factor"):
        required = _required_factor(code, study)
        return Outcome(value >= required, f"{said} against {required:g}", node.at, node)
    if study.plays(node, "utilisation") or sense > 0:
        is_percentage = any(part.op is Op.LITERAL and part.value == 100 for part in quotient.lineage())
        return Outcome(value <= 1 or is_percentage, said, node.at, node)
    return Outcome(value >= 1, said, node.at, node) if sense < 0 else None


def _sense(first: Node, second: Node, study: Study) -> int:
    """1 where the first is a demand and the second its capacity, -1 for the reverse."""

    def role(node: Node) -> int:
        variable = shown_variable(node)
        return is_named(variable, "demand") - is_named(variable, "capacity")

    return role(first) if role(first) == -role(second) else 0


def _required_factor(code: Code, study: Study) -> float:
    """What the text just above asks for; nothing less than 1 can pass."""
    sentences = (sentence.plain for prose in study.prose if prose.below is code for sentence in prose.sentences)
    stated = [
        float(found[1]) for text in sentences if _DEMANDS.search(text) and (found := _REQUIRED_FACTOR.search(text))
    ]
    return max(1.0, min(stated, default=1.0))


def _in_text(prose: Prose, outcomes: list[Outcome], study: Study) -> Iterator[Observation]:
    opening = next((pin.line for pin in prose.cell.lines if pin.quote.lstrip().startswith("#")), None)
    is_summary = opening is not None and prose.below is None
    sentences = [s for s in prose.sentences if s.verdicts and (opening is None or is_summary or s.pin().line < opening)]
    said = {verdict.favourable for sentence in sentences for verdict in sentence.verdicts}
    if len(said) != 1:
        return
    sentence, favourable = sentences[0], said.pop()
    failing = [outcome for outcome in outcomes if not outcome.passes]
    at = sentence.pin(sentence.verdicts[0].span)
    if favourable != bool(failing):
        yield Observation(
            Certainty.HOLDS, at, "The text's verdict agrees with the code.", tuple(each.at for each in outcomes)
        )
    elif favourable and not sentence.has("hypothetical"):
        is_named_in_text = bool(sentence.terms() & study.description(failing[0].subject))
        is_proved = len(failing) == len(outcomes) or is_named_in_text or sentence.has("every")
        yield _disagreement(is_proved, at, "The text says that it passes", failing[0])
    elif not favourable and len(outcomes) == 1 and outcomes[0].subject.op is not Op.NAME:
        yield _disagreement(False, at, "The text says that it fails", outcomes[0])


def _disagreement(is_proved: bool, at: Pin, said: str, outcome: Outcome) -> Observation:
    certainty = Certainty.PROVED if is_proved else Certainty.SUSPECTED
    message = f"{said}, but {outcome.why}, which {'passes' if outcome.passes else 'fails'}."
    return Observation(
        certainty, at, message, (outcome.at,), needed="Correct the verdict or the design.", inferred=True
    )


def _printed_regardless(code: Code, outcomes: list[Outcome], study: Study) -> Iterator[Observation]:
    """`print(f"{util:.2f} OK")`, with no test."""
    for statement in code.body:
        is_print = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        if (
            not is_print
            or any(isinstance(part, ast.IfExp) for part in ast.walk(statement))
            or not _said_in([statement])
        ):
            continue
        at = code.pin(statement.lineno)
        parts = [part for each in study.trace.displays if each.at == at for part in each.words.parts]
        shown = {shown_variable(part.node) for part in parts if isinstance(part, Field)}
        before = [outcome for outcome in outcomes if outcome.at.line <= at.line]
        concerned = [outcome for outcome in before if outcome.subject in shown] or before[-1:]
        failing = [outcome for outcome in concerned if not outcome.passes] + list(_printed_comparisons(parts))
        if failing:
            is_proved = failing[0].subject in shown or len(before) == 1
            yield _disagreement(is_proved, at, "This line prints a pass whatever the numbers are", failing[0])


def _printed_comparisons(parts: list[str | Field]) -> Iterator[Outcome]:
    """`{demand} kN < {capacity} kN`, where that is false."""
    relations = {"<": operator.le, "≤": operator.le, ">": operator.ge, "≥": operator.ge}
    for left, between, right in zip(parts, parts[1:], parts[2:], strict=False):
        if isinstance(left, Field) and isinstance(between, str) and isinstance(right, Field):
            signs, first, second = re.findall("(?<![-=])[<>≤≥]", between), scalar(left.node), scalar(right.node)
            is_plain = not any(hasattr(side.node.value, "units") for side in (left, right))
            if len(signs) == 1 and is_plain and first and second and not relations[signs[0]](first, second):
                why = f"it shows {number_text(first)} {signs[0]} {number_text(second)}"
                yield Outcome(False, why, left.node.at, shown_variable(left.node))


def _reversed_tests(study: Study) -> Iterator[Observation]:
    """`if M_Ed > M_Rd: print("OK")`."""
    for branch in {each.syntax: each for each in study.trace.branches}.values():
        test = branch.test.arguments[0] if branch.test.op is Op.NAME else branch.test
        if test.name not in ("<", "<=", ">", ">=") or len(test.arguments) != 2 or branch.taken is None:
            continue
        left, right = test.arguments
        sense = _sense(left, right, study)
        if right.op is Op.LITERAL and not sense:
            sense = (is_named(left, "utilisation") and right.value == 1) or -(
                is_named(left, "safety_factor") and left.arguments[0].op is not Op.LITERAL
            )
        says = _says(branch)
        if sense and says is not None and ((test.name[0] == "<") == (sense > 0)) != says:
            wrongly = "a pass" if branch.taken == says else "a failure"
            message = f"The test is the wrong way round: {_compared(test)}, and reports {wrongly}."
            yield Observation(Certainty.PROVED, test.at, message, needed="Reverse the comparison.", inferred=True)
