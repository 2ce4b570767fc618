"""Values that stand beside their limits with no test between them, such as `Tj` and `Tj_max`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from engverify.derive.audit.nodes import is_typed, is_variable, scalar
from engverify.derive.audit.roles import name_pieces, name_stem
from engverify.derive.audit.study import Study, shown_by
from engverify.derive.audit.units.estimates import Doubt, in_common
from engverify.derive.program.trace import Node
from engverify.model.statements import Terms
from engverify.notation.dimensions import KELVIN, compatible
from engverify.reading.notebooks.code import Code
from engverify.reading.statements.cues import terms_of

_MOST_VARIABLES = 60
_MOST_LIMITS = 300
_TOO_CLOSE_TO_CALL = 0.005


def limited_pairs(code: Code, study: Study) -> Iterator[tuple[Node, Node, Node]]:
    """What should be the lesser, what should be the greater, and which of the two the cell works out."""
    variables = study.variables_after(code).values()
    own = (node for node in variables if study.cell_of(node) is code)
    results = [node for node in own if scalar(node) is not None and not is_typed(node)][-_MOST_VARIABLES:]
    latest = list(islice((node for node in reversed(variables) if scalar(node) is not None), _MOST_LIMITS))[::-1]
    together = {pair for each in study.displays_in(code) for pair in permutations(shown_by(each)[:_MOST_VARIABLES], 2)}
    for result in results:
        role = study.limit_role(result)
        others = (node for node in latest if study.limit_role(node) != role)
        alike = [node for node in others if excess(result, node, study) is not None]
        ordered = [(node, side) for node in alike if (side := _side(result, node, study))]
        tied = [(node, side) for node, side in ordered if _belong_together(result, node, together, study)]
        for other, side in tied or _by_elimination(result, results, ordered, study):
            yield (result, other, result) if side > 0 else (other, result, result)


def _belong_together(result: Node, other: Node, shown_together: set[tuple[Node, Node]], study: Study) -> bool:
    """A starting current may be printed beside a rated one, and exceed it. Beside a limit, it may not."""
    if name_stem(result) == name_stem(other):
        return True
    are_opposite = study.limit_role(result) == -study.limit_role(other)
    return (result, other) in shown_together and (are_opposite or study.plays(other, "limit"))


def _by_elimination(
    result: Node, results: list[Node], limits: list[tuple[Node, int]], study: Study
) -> list[tuple[Node, int]]:
    """The cell's last result of its kind, and the one limit of that kind that nothing has used."""
    alike = [node for node in results if excess(result, node, study) is not None]
    if len(limits) != 1 or max(alike, key=study.order.__getitem__) is not result or not study.known_unit(result):
        return []
    limit = limits[0][0]
    is_unused = not any(limit in node.arguments and is_variable(limit) for node in study.trace.nodes)
    shares_a_word = not _words(limit, study).isdisjoint(_words(result, study))
    return limits if is_unused and is_typed(limit) and shares_a_word else []


def _words(node: Node, study: Study) -> Terms:
    return study.description(node) | terms_of(" ".join(name_pieces(name_stem(node))))


def _side(result: Node, other: Node, study: Study) -> int:
    """1 where the result should be the lesser, -1 where it should be the greater."""
    first, second = study.limit_role(result), study.limit_role(other)
    if first == second or other in result.lineage() or result in other.lineage():
        return 0
    return 1 if second > first else -1


def excess(value: Node, limit: Node, study: Study) -> bool | None:
    """Whether the value is clearly above the limit; None where they cannot be compared."""
    first, second = _sizes(value, limit, study) or (0.0, 0.0)
    if first <= 0 or second <= 0:
        return None
    carried = sum(node.error / abs(scalar(node) or 1.0) for node in (value, limit))
    return first > second * (1 + _TOO_CLOSE_TO_CALL + carried)


def _sizes(value: Node, limit: Node, study: Study) -> tuple[float, float] | None:
    first, second = scalar(value) or 0.0, scalar(limit) or 0.0
    own, other = study.known_unit(value), study.known_unit(limit)
    if own is None or other is None:
        return (first, second) if own is other or name_stem(value) == name_stem(limit) else None
    if not compatible(own.plain[0], other.plain[0]) or (own.plain[0] == KELVIN and own.is_reading != other.is_reading):
        return None
    if any(len(each.options) > 1 or each.doubt > Doubt.COEFFICIENT for each in (own, other) if not each.unit):
        return (first, second) if in_common(own, other) else None
    return first * own.plain[1], second * other.plain[1]
