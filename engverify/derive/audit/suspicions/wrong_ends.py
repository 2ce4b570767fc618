"""The least of some values where the greatest governs, or the reverse."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.audit.nodes import scalar
from engverify.derive.audit.prose.namesakes import tie
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.roles import is_named
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.audit.study import Study
from engverify.derive.audit.suspicions.consequences import pass_that_fails_with
from engverify.derive.program.trace import Binding, Node, Op, Raw
from engverify.reading.notebooks.markdown import text_phrases


@dataclass(frozen=True, slots=True)
class _End:
    """What taking this end is right for, and wrong for."""

    other: str
    phrases: str
    result_role: str
    """A result that is named so is meant to be this end."""
    opposite_role: str
    wrong_for: str
    bound_reason: str
    role_reason: str


_ENDS = {
    "min": _End(
        "max",
        "takes_smaller",
        "floor",
        "ceiling",
        "demand",
        "is a lower bound, so the greater governs",
        "the greatest demand governs",
    ),
    "max": _End(
        "min",
        "takes_larger",
        "ceiling",
        "floor",
        "capacity",
        "is an upper bound, so the lesser governs",
        "the least capacity governs",
    ),
}


def observations(study: Study) -> Iterator[Observation]:
    for binding in {each.site: each for each in study.trace.bindings if not each.function}.values():
        choice = binding.node.arguments[0]
        if _is_a_choice(choice):
            yield from _judged(binding, choice, study)


def _is_a_choice(node: Node) -> bool:
    is_of_scalars = all(scalar(part) is not None for part in (node, *node.arguments))
    return node.op is Op.CALL and node.name in _ENDS and len(node.arguments) > 1 and is_of_scalars


def _judged(binding: Binding, choice: Node, study: Study) -> Iterator[Observation]:
    node, end = binding.node, _ENDS[choice.name]
    values: list[Raw] = [part.value for part in choice.arguments]
    other = max(values) if end.other == "max" else min(values)
    stated = _end_in_words(binding, study)
    if number_text(other) == number_text(node.value) or stated == choice.name:
        return
    why = f"the notebook asks for the {end.other}imum" if stated else _reason(node, choice, study)
    if not why:
        return
    failing = None if stated else pass_that_fails_with(node, other, study)
    yield Observation(
        Certainty.PROVED if stated or failing else Certainty.SUSPECTED,
        node.at,
        f"{choice.name}() gives {number_text(node.value)}, but {why}, which is {number_text(other)}.",
        (failing,) if failing else (),
        corrected=number_text(other),
        needed=f"Check whether {end.other}() is meant.",
    )


def _end_in_words(binding: Binding, study: Study) -> str | None:
    """The end that its comment names, or the text above a cell that makes no other choice."""
    texts = [study.inference.labels.comment_on(binding.node)]
    choices = {each.site for each in study.bindings_in(binding.code) if each.node.arguments[0].name in _ENDS}
    if len(choices) == 1:
        introductions = [prose for prose in study.prose if prose.below is binding.code][-1:]
        sentences = (each for prose in introductions for each in prose.sentences if not prose.follows_code(each))
        texts += [each.plain for each in sentences if tie(binding.node, each.terms(), study).shared]
    for text in texts:
        if named := [name for name, end in _ENDS.items() if text_phrases(end.phrases).search(text)]:
            return named[0] if len(named) == 1 else None
    return None


def _reason(result: Node, choice: Node, study: Study) -> str:
    end, parts = _ENDS[choice.name], choice.arguments
    if is_named(result, end.result_role):
        return ""
    has_opposite = any(is_named(part, end.opposite_role) for part in parts)
    bounds = [part for part in parts if is_named(part, end.result_role)]
    if len(bounds) == 1 and not has_opposite:
        return f"{name_of(bounds[0])} {end.bound_reason}"
    if all(study.plays(part, end.wrong_for) for part in parts):
        return end.role_reason
    are_variables = all(part.op is Op.NAME for part in parts)
    return end.role_reason if study.plays(result, end.wrong_for) and are_variables and not has_opposite else ""
