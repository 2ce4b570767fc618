"""Saved values and verdicts that the code no longer gives, one observation for each cause."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.audit.nodes import terms
from engverify.derive.audit.outputs.explaining import Cause, Explainer
from engverify.derive.audit.outputs.following import Followed
from engverify.derive.audit.outputs.readings import Match, Reading
from engverify.derive.audit.outputs.verdicts import Verdict
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.program.libraries import listed
from engverify.derive.program.trace import Node, Op
from engverify.model.notebook import OutputKind
from engverify.reading.notebooks.code import Code

Stale = Reading | Verdict
_TO_WHOLE_NUMBERS = ("ceil", "floor", "int", "trunc")
_MOST_STALE = 200
_MOST_LISTED = 3


def stale_outputs(followed: Followed, verdicts: list[Verdict]) -> Iterator[Observation]:
    explainer = Explainer(followed)
    differing = [each for each in followed.readings if each.match is Match.DIFFERS][:_MOST_STALE]
    stale: list[Stale] = [*differing, *verdicts[:_MOST_STALE]]
    pending = {each: each.node.lineage() for each in stale}
    while pending:
        first, lineage = next(iter(pending.items()))
        others = [each for each in pending if isinstance(each, Reading) and each is not first]
        cause = explainer.cause_of(first, others) if isinstance(first, Reading) else None
        cause = cause or _unexplained(first, lineage, explainer)
        group = [each for each, behind in pending.items() if each is first or _shares(each, behind, first, cause)]
        yield _observation(group, cause, _doubt(first, lineage, followed))
        pending = {each: behind for each, behind in pending.items() if each not in group}


def _shares(stale: Stale, lineage: set[Node], first: Stale, cause: Cause) -> bool:
    return stale.at == first.at or stale in cause.restored or not cause.nodes.isdisjoint(lineage)


def _unexplained(stale: Stale, lineage: set[Node], explainer: Explainer) -> Cause:
    doubtful = [each.node for each in explainer.suspects(stale.node) if each.node not in explainer.borne_out]
    nodes = frozenset(node for node in lineage - explainer.borne_out if node.op is Op.NAME and not node.is_unit)
    if not 0 < len(doubtful) <= _MOST_LISTED:
        return Cause("An input or a formula has changed since it was saved.", (), nodes)
    names = " or ".join(f"`{node.name}`" for node in doubtful)
    return Cause(f"A formula, or {names}, has changed since it was saved.", tuple(node.at for node in doubtful), nodes)


def _doubt(stale: Stale, lineage: set[Node], followed: Followed) -> str:
    """Why the difference may not be the notebook's fault, if there is a reason."""
    position, cell = followed.positions, followed.cells.index(stale.code)
    if assumed := next((each for each in followed.trace.assumed if position[each.at] <= cell), None):
        return f"This assumes that {assumed.why}."
    if isinstance(stale, Reading) and stale.from_kernel and _has_error(stale.code):
        return "The cell stopped on an error, so some of its lines never ran."
    failed = {index for index, code in enumerate(followed.cells) if _has_error(code)} - {cell}
    if any(position[node.at] in failed for node in lineage):
        return "A cell before it stopped on an error, so some of its lines may never have run."
    if followed.notebook.is_python_2 and any(map(_divides_integers, lineage)):
        return "Python 2 rounds a division of integers down, which may explain it."
    if any(node.auto_scaled for node in lineage) and any(map(_rounds_at_an_edge, lineage)):
        return "It rounds a number that is whole but for its last bits, which forallpeople may round the other way."
    if any(node.op is Op.OPAQUE and node.name.removesuffix("()") in listed("volatile") for node in lineage):
        return "It rests on a value that differs from run to run."
    return ""


def _has_error(code: Code) -> bool:
    return bool(code.cell.replay_error) or any(output.kind is OutputKind.ERROR for output in code.cell.outputs)


def _rounds_at_an_edge(node: Node) -> bool:
    given = node.arguments[0].value if node.op is Op.CALL and node.name in _TO_WHOLE_NUMBERS else None
    return isinstance(given, float) and math.isfinite(given) and math.isclose(given, round(given), rel_tol=1e-12)


def _divides_integers(node: Node) -> bool:
    return node.name == "/" and all(isinstance(argument.value, int) for argument in node.arguments)


def _observation(group: list[Stale], cause: Cause, doubt: str) -> Observation:
    first, rest = group[0], group[1:]
    also = "; ".join(dict.fromkeys(_briefly(each) for each in rest[:_MOST_LISTED]))
    more = f"; and {len(rest) - _MOST_LISTED} more" * (len(rest) > _MOST_LISTED)
    sentences = (_difference(first), cause.text, f"Also stale: {also}{more}." * bool(rest), doubt)
    return Observation(
        Certainty.SUSPECTED if doubt else Certainty.PROVED,
        first.at,
        " ".join(filter(None, sentences)),
        evidence=cause.lines,
        corrected=_current(first) or None,
        needed="Restart the kernel, run every cell, and read the conclusions again.",
        affects=tuple(dict.fromkeys(each.at for each in rest if each.at != first.at)),
        inferred=cause.inferred,
    )


def _difference(stale: Stale) -> str:
    if isinstance(stale, Verdict):
        now = f"shows “{stale.current}”" if stale.current else "does not show it"
        return f"The saved output says “{stale.saved}”, but with the current inputs the code {now}."
    where = "in the kernel" if stale.from_kernel else "in the saved output"
    subject = _subject(stale.node) or "A value"
    return f"{subject} is {_cut(stale.shown.text)} {where}, but the code gives {_current(stale)}."


def _briefly(stale: Stale) -> str:
    if isinstance(stale, Verdict):
        return f"“{stale.saved}”"
    return f"{_subject(stale.node)} {_cut(stale.shown.text)}, now {_current(stale)}".lstrip()


def _subject(node: Node) -> str:
    """The one variable in it, as for `R * 1000` or `p.to("bar")`."""
    names = {each.name for each in terms(node) if each.op is Op.NAME and not each.is_unit}
    return name_of(node, f"`{names.pop()}`" if len(names) == 1 else "")


def _cut(text: str) -> str:
    return text if len(text) < 60 else f"{text[:56]} …"


def _current(stale: Stale) -> str:
    if isinstance(stale, Verdict):
        return stale.current
    shown, ours = stale.shown, stale.ours
    if shown.is_truth and not shown.is_array:
        return str(bool(ours))
    if shown.is_array and ours is not None:
        return _cut(f"[{', '.join(number_text(each) for each in ours.ravel().tolist()[:20])}] {shown.unit}".rstrip())
    size = abs(shown.numbers[0]) / shown.steps[0] if shown.steps[0] else 0.0
    figures = min(7, max(4, math.ceil(math.log10(size)))) if 1 < size < math.inf else 4
    is_percent = shown.text.endswith("%") and not shown.unit
    return f"{number_text(ours, 100 if is_percent else 1, figures) or ours}{'%' * is_percent} {shown.unit}".rstrip()
