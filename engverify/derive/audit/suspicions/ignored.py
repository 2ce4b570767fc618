"""A governing value or a limit that is worked out and then ignored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from engverify.derive.audit.nodes import COMPARISONS, is_typed, is_variable, scalar
from engverify.derive.audit.prose.limits import excess
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.roles import is_named, name_pieces
from engverify.derive.audit.showing import number_text, stated
from engverify.derive.audit.study import Study
from engverify.derive.audit.suspicions.consequences import pass_that_fails_with
from engverify.derive.program.trace import Node, Op

_CHOICES = ("min", "max")
_MOST_UNUSED = 200

Users = Mapping[Node, list[Node]]


def observations(study: Study) -> Iterator[Observation]:
    users = _users(study)
    last_runs = {each.site: each.node for each in study.trace.bindings if not each.function}
    variables = [node for node in last_runs.values() if scalar(node) is not None]
    for unused in [node for node in variables if node not in users and not is_typed(node)][:_MOST_UNUSED]:
        yield from filter(
            None, [_bypassed_choice(unused, users, study) or _broken_limit(unused, variables, users, study)]
        )


def _users(study: Study) -> Users:
    """For each value, the operations that took it, other than to show it."""
    users = defaultdict(list)
    printing = {display.at for display in study.trace.displays if display.words.parts}
    printing -= {each.node.at for each in study.trace.bindings}
    for node in study.trace.nodes:
        if node.at not in printing or node.name in COMPARISONS:
            for argument in node.arguments:
                users[argument].append(node)
    return dict(users)


def _bypassed_choice(chosen: Node, users: Users, study: Study) -> Observation | None:
    """`A = max(A_calc, A_min)`, after which the work goes on with `A_calc`."""
    choice = chosen.arguments[0]
    candidates = choice.arguments if choice.op is Op.CALL and choice.name in _CHOICES else ()
    for loser in (each for each in candidates if is_variable(each) and _differs(each, chosen)):
        later = [each for each in users.get(loser, ()) if study.order[each] > study.order[chosen]]
        if user := next((each for each in later if each.name not in _CHOICES), None):
            failing = pass_that_fails_with(loser, chosen.value, study)
            message = f"{stated(chosen)} governs and is never used; this line takes {stated(loser)}."
            message += f" With `{chosen.name}`, a check that passes now would fail." if failing else ""
            certainty = Certainty.PROVED if failing else Certainty.SUSPECTED
            evidence = (chosen.at, *filter(None, [failing]))
            return Observation(certainty, user.at, message, evidence, needed=f"Use `{chosen.name}`, or say why not.")
    return None


def _differs(first: Node, second: Node) -> bool:
    return scalar(first) is not None and number_text(first.value) != number_text(second.value)


def _broken_limit(limit: Node, variables: list[Node], users: Users, study: Study) -> Observation | None:
    """`s_max` is never looked at, and every `s` is above it."""
    side = is_named(limit, "ceiling") - is_named(limit, "floor")
    peers = [node for node in variables if _is_limited_by(node, limit)] if side else []
    beyond = [excess(node, limit, study) if side > 0 else excess(limit, node, study) for node in peers]
    used = [node for node, is_over in zip(peers, beyond, strict=True) if is_over and node in users]
    used = [node for node in used if node not in limit.lineage()]
    if not used or False in beyond:
        return None
    relation = "above" if side > 0 else "below"
    message = f"{stated(limit)} is worked out and never used, and {stated(used[-1])} is {relation} it."
    return Observation(
        Certainty.SUSPECTED, limit.at, message, (used[-1].at,), needed="Apply the limit, or say why not."
    )


def _is_limited_by(node: Node, limit: Node) -> bool:
    stem = name_pieces(limit.name)[:-1]
    has_its_stem = bool(stem) and name_pieces(node.name)[: len(stem)] == stem and node.name[0] == limit.name[0]
    return has_its_stem and not is_named(node, "ceiling") and not is_named(node, "floor")
