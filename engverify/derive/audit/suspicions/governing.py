"""A governing value that is worked out and then ignored, or taken from the wrong end."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.audit.study import Study, is_named, name_pieces, scalar
from engverify.derive.program.trace import Node, Op

_OTHER_END = {"min": "max", "max": "min"}


class Governing:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._named = list({each.site: each.node for each in study.trace.bindings if not each.function}.values())

    @cached_property
    def _users(self) -> dict[Node, list[Node]]:
        """For each variable, the operations that took it, other than to show it."""
        users: dict[Node, list[Node]] = {}
        printed = {display.at for display in self._study.trace.displays if display.words.parts}
        for node in self._study.trace.nodes:
            is_for_show = node.at in printed and node.name not in ("<", "<=", ">", ">=")
            for argument in node.arguments if not is_for_show else ():
                users.setdefault(argument, []).append(node)
        return users

    def ignored(self) -> Iterator[Observation]:
        for node in self._named:
            if node not in self._users and scalar(node) is not None and node.arguments[0].op is not Op.LITERAL:
                yield from self._bypassed_choice(node)
                yield from self._broken_limit(node)

    def _bypassed_choice(self, node: Node) -> Iterator[Observation]:
        choice = node.arguments[0]
        losers = [
            part for part in choice.arguments if part.op is Op.NAME and part.value is not None and not _same(part, node)
        ]
        for loser in losers if choice.name in _OTHER_END and choice.op is Op.CALL else ():
            later = [user for user in self._users[loser] if _place(user) > _place(node) and user.name not in _OTHER_END]
            if later:
                message = f"`{node.name}` = {number_text(node.value)} governs and is never used; this line takes `{loser.name}` = {number_text(loser.value)}."
                yield Observation(
                    Certainty.SUSPECTED, later[0].at, message, (node.at,), needed=f"Use `{node.name}`, or say why not."
                )
                return

    def _broken_limit(self, limit: Node) -> Iterator[Observation]:
        """`s_max` is never looked at, and `s` is above it."""
        side = is_named(limit, "ceiling") - is_named(limit, "floor")
        stem = name_pieces(limit.name)[:-1]
        peers = [
            node
            for node in self._named
            if node is not limit
            and name_pieces(node.name)[: len(stem)] == stem
            and limit.name[0] == node.name[0]
            and scalar(node) is not None
        ]
        peers = [
            node
            for node in peers
            if not is_named(node, "ceiling") and not is_named(node, "floor") and self._are_alike(node, limit)
        ]
        used = [node for node in peers if node in self._users and node not in limit.lineage()]
        if (
            side
            and stem
            and used
            and all((node.value > limit.value) == (side > 0) and not _same(node, limit) for node in peers)
        ):
            relation = "above" if side > 0 else "below"
            message = f"`{limit.name}` = {number_text(limit.value)} is worked out and never used, and `{used[-1].name}` = {number_text(used[-1].value)} is {relation} it."
            yield Observation(
                Certainty.SUSPECTED, limit.at, message, (used[-1].at,), needed="Apply the limit, or say why not."
            )

    def _are_alike(self, first: Node, second: Node) -> bool:
        if hasattr(first.value, "units") or hasattr(second.value, "units"):
            return getattr(first.value, "dimensionality", 0) == getattr(second.value, "dimensionality", 1)
        one, other = self._study.estimate(first), self._study.estimate(second)
        return not (one and other and one.unit and other.unit) or one.plain == other.plain

    def wrong_ends(self) -> Iterator[Observation]:
        for node in self._named:
            choice = node.arguments[0]
            if (
                choice.op is Op.CALL
                and choice.name in _OTHER_END
                and len(choice.arguments) > 1
                and scalar(node) is not None
            ):
                if why := self._why_the_other_end(node, choice):
                    other = (max if choice.name == "min" else min)(part.value for part in choice.arguments)
                    message = (
                        f"{choice.name}() gives {number_text(node.value)}, but {why}, which is {number_text(other)}."
                    )
                    yield Observation(
                        Certainty.SUSPECTED,
                        node.at,
                        message,
                        corrected=number_text(other),
                        needed=f"Check whether {_OTHER_END[choice.name]}() is meant.",
                    )

    def _why_the_other_end(self, result: Node, choice: Node) -> str:
        parts, is_least = choice.arguments, choice.name == "min"
        if any(scalar(part) is None for part in parts) or is_named(result, "floor" if is_least else "ceiling"):
            return ""
        bound, opposite, role = ("floor", "ceiling", "demand") if is_least else ("ceiling", "floor", "capacity")
        bounds = [part for part in parts if is_named(part, bound)]
        if len(bounds) == 1 and not any(is_named(part, opposite) for part in parts):
            return f"{name_of(bounds[0])} is a {'lower' if is_least else 'upper'} bound, so the {'greater' if is_least else 'lesser'} governs".replace(
                "a upper", "an upper"
            )
        plays = self._study.plays
        if all(plays(part, role) for part in parts) or (
            plays(result, role) and not any(is_named(part, opposite) or part.op is not Op.NAME for part in parts)
        ):
            return "the greatest demand governs" if is_least else "the least capacity governs"
        return ""


def _same(first: Node, second: Node) -> bool:
    return number_text(first.value, figures=9) == number_text(second.value, figures=9)


def _place(node: Node) -> tuple[int, int]:
    return node.at.cell or 0, node.at.line
