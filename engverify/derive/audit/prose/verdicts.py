"""An "OK" in the text or in a print, against the checks that the code makes just before it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from engverify.derive.audit.nodes import (
    COMPARISONS,
    definition,
    is_quantity,
    is_typed,
    operands,
    scalar,
    shown_variable,
)
from engverify.derive.audit.prose import written
from engverify.derive.audit.prose.namesakes import is_modified, tie
from engverify.derive.audit.prose.outcomes import Outcome, as_tested, outcomes_of, sense
from engverify.derive.audit.prose.saying import said_if_true, said_in, verdicts_in
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.roles import is_named
from engverify.derive.audit.showing import number_text, stated
from engverify.derive.audit.study import Prose, Study, shown_by
from engverify.derive.program.trace import Display, Field, Node, Op
from engverify.model.expressions import Number
from engverify.model.pins import Pin
from engverify.model.statements import Mention, Sentence
from engverify.notation.rendering import render
from engverify.reading.notebooks.code import Code
from engverify.reading.notebooks.markdown import text_phrases

_RELATION = re.compile("(?<![-=])[<>≤≥]")


def observations(study: Study) -> Iterator[Observation]:
    outcomes = {code: outcomes_of(code, study) for code in study.cells}
    for prose in study.prose:
        seen = list(_in_text(prose, outcomes[prose.above], study)) if prose.above else []
        is_disputed = any(each.certainty is Certainty.PROVED for each in seen)
        yield from seen if is_disputed else list(_broken_bounds(prose, study)) or seen
    for code, found in outcomes.items():
        yield from _printed_regardless(code, found, study)
    yield from _reversed_tests(study)


def _on_the_code_above(prose: Prose) -> list[Sentence]:
    """A closing summary counts, though it has a heading."""
    sentences = (each for each in prose.sentences if prose.below is None or prose.follows_code(each))
    return [each for each in sentences if not each.has("hypothetical")]


def _in_text(prose: Prose, outcomes: list[Outcome], study: Study) -> Iterator[Observation]:
    said = [(sentence, verdict) for sentence in _on_the_code_above(prose) for verdict in verdicts_in(sentence)]
    if not outcomes or len({verdict.favourable for _, verdict in said}) != 1:
        return
    sentence, verdict = said[0]
    at, failing = sentence.pin(verdict.span), [outcome for outcome in outcomes if not outcome.passes]
    if verdict.favourable != bool(failing):
        evidence = tuple(each.at for each in outcomes)
        yield Observation(Certainty.HOLDS, at, "The text's verdict agrees with the code.", evidence)
    elif verdict.favourable and not sentence.has("picking"):
        is_proved = len(failing) == len(outcomes) or _is_about_a_failure(sentence, outcomes, study)
        yield _disagreement(at, "The text says that it passes", failing[0], is_proved=is_proved)
    elif not verdict.favourable and len(outcomes) == 1 and outcomes[0].subject.op is not Op.NAME:
        yield _disagreement(at, "The text says that it fails", outcomes[0], is_proved=False)


def _is_about_a_failure(sentence: Sentence, outcomes: list[Outcome], study: Study) -> bool:
    """It names the failing check. Where it names none, an earlier failure may be a rejected trial."""

    def closeness(outcome: Outcome) -> int:
        nodes = (outcome.subject, *operands(outcome.subject))
        return max(tie(node, sentence.terms(), study).shared for node in nodes)

    return sentence.has("every") or not max(reversed(outcomes), key=closeness).passes


def _disagreement(at: Pin, said: str, outcome: Outcome, *, is_proved: bool) -> Observation:
    certainty = Certainty.PROVED if is_proved else Certainty.SUSPECTED
    message = f"{said}, but {outcome.why}, which {'passes' if outcome.passes else 'fails'}."
    needed = "Correct the verdict or the design."
    return Observation(certainty, at, message, (outcome.at,), needed=needed, inferred=True)


def _broken_bounds(prose: Prose, study: Study) -> Iterator[Observation]:
    """As in "the drop stays under 3 %", after code that gives 3.4 %."""
    for sentence in filter(_is_a_plain_statement, _on_the_code_above(prose)):
        for mention in sentence.mentions:
            number = mention.number
            if number and mention.bound and (node := _subject(number, mention, sentence, prose, study)):
                value = abs(written.in_unit_of(node, number, study)[0])
                if (value < number.value) != (mention.bound in "<≤") and not written.agrees(node, number, study):
                    said = f"The text says that it is {mention.bound} {render(number)}"
                    outcome = Outcome(False, stated(node), node.at, node)
                    yield _disagreement(sentence.pin(mention.span), said, outcome, is_proved=True)


def _is_a_plain_statement(sentence: Sentence) -> bool:
    is_qualified = any(sentence.has(kind) for kind in ("duty", "subordinator", "picking", "permission"))
    return not is_qualified and not text_phrases("other_times").search(sentence.plain)


def _subject(bound: Number, mention: Mention, sentence: Sentence, prose: Prose, study: Study) -> Node | None:
    """The result just above that the words before a bound name."""
    before = (mention.clause[0], mention.span[0])
    if sentence.has("negation", before) or not sentence.has("copula", before) or not bound.unit or bound.value <= 0:
        return None
    if any(cue.kind in ("least", "extreme") for cue in sentence.cues) and not sentence.has("margin", before):
        return None  # "The minimum is …" states the limit itself.
    shown = dict.fromkeys(node for node in study.shown_in(prose.above) if scalar(node) and not is_typed(node))
    alike = [node for node in shown if written.is_of_kind(node, bound, study) and study.known_unit(node)]
    ties = sorted((tie(node, sentence.terms(before), study) for node in alike), key=lambda each: -each.shared)
    is_settled = bool(ties) and ties[0].shared > (ties[1].shared if len(ties) > 1 else 0)
    if not is_settled or is_modified(ties[0].node, sentence, before, study):
        return None
    return None if study.plays(ties[0].node, "capacity") else ties[0].node


def _printed_regardless(code: Code, outcomes: list[Outcome], study: Study) -> Iterator[Observation]:
    """`print(f"{util:.2f} OK")`, with no test."""
    for statement in filter(_prints_a_pass, code.body):
        at = code.pin(statement.lineno)
        displays = [each for each in study.displays_in(code) if each.at == at]
        shown = {node for each in displays for node in shown_by(each)}
        before = [outcome for outcome in outcomes if outcome.at.line <= at.line]
        concerned = [outcome for outcome in before if outcome.subject in shown] if shown else before[-1:]
        compared = [outcome for each in displays for outcome in _false_comparisons(each)]
        if failing := [*compared, *(outcome for outcome in concerned if not outcome.passes)]:
            said = "This line prints a pass whatever the numbers are"
            yield _disagreement(at, said, failing[0], is_proved=bool(shown) or len(before) == 1)


def _prints_a_pass(statement: ast.stmt) -> bool:
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    has_test = any(isinstance(part, ast.IfExp | ast.Compare) for part in ast.walk(statement))
    return is_call and not has_test and bool(said_in([statement]))


def _false_comparisons(display: Display) -> Iterator[Outcome]:
    """`{demand} kN < {capacity} kN`, where that is false."""
    parts = display.words.parts
    for left, between, right in zip(parts, parts[1:], parts[2:], strict=False):
        if not (isinstance(left, Field) and isinstance(between, str) and isinstance(right, Field)):
            continue
        signs, first, second = _RELATION.findall(between), scalar(left.node), scalar(right.node)
        if len(signs) != 1 or not first or not second or is_quantity(left.node) or is_quantity(right.node):
            continue
        if abs(first - second) > left.node.error + right.node.error and (first < second) != (signs[0] in "<≤"):
            why = f"it shows {number_text(first)} {signs[0]} {number_text(second)}"
            yield Outcome(False, why, left.node.at, shown_variable(left.node))


def _reversed_tests(study: Study) -> Iterator[Observation]:
    """`if M_Ed > M_Rd: print("OK")`."""
    for branch in {each.syntax: each for each in study.trace.branches if each.taken is not None}.values():
        test, said = definition(branch.test), said_if_true(branch)
        side = _sense_of(*test.arguments) if test.name in COMPARISONS and len(test.arguments) == 2 else 0
        if side and said is not None and ((test.name[0] == "<") == (side > 0)) != said:
            reported = "a pass" if branch.taken == said else "a failure"
            message = f"The test is the wrong way round: {as_tested(test)}, and reports {reported}."
            yield Observation(Certainty.PROVED, test.at, message, needed="Reverse the comparison.", inferred=True)


def _sense_of(left: Node, right: Node) -> int:
    if right.op is not Op.LITERAL:
        return sense(left, right)
    if is_named(left, "utilisation") and scalar(right) == 1:
        return 1
    return -1 if is_named(left, "safety_factor") and not is_typed(left) else 0
