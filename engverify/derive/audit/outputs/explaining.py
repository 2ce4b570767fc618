"""Looks for what gave a stale output: cells run in another order, or an input with another value."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from engverify.derive.audit import steps
from engverify.derive.audit.nodes import is_typed, terms
from engverify.derive.audit.outputs.following import MOST_NODES_AGAIN, Followed
from engverify.derive.audit.outputs.pairing import pair_outputs
from engverify.derive.audit.outputs.readings import Match, Reading
from engverify.derive.audit.showing import number_text
from engverify.derive.program import follow_program
from engverify.derive.program.rounding import with_magnitude
from engverify.derive.program.trace import Binding, Node, Op, Site, Trace
from engverify.derive.program.values import magnitude_of
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code

Place = tuple[Pin, int, bool]
_MOST_TRIALS = 150
_MOST_INPUTS_TRIED = 20
_SECANT_STEPS = 6
_MOST_FIGURES = 4
_LARGEST_EDIT = math.log(1e7)


@dataclass(frozen=True)
class Cause:
    text: str
    lines: tuple[Pin, ...]
    nodes: frozenset[Node]
    """Whatever rests on one of these is stale for the same reason."""
    restored: frozenset[Reading] = frozenset()
    """Saved values that it accounts for, which may rest on it only through a branch."""
    inferred: bool = False


@dataclass(frozen=True)
class _Edit:
    binding: Binding
    old: float
    restored: frozenset[Reading]
    score: tuple[int, int, bool]
    """How many saved values it restores, how round it is, and whether its cell was run after the stale one."""


class Explainer:
    def __init__(self, followed: Followed) -> None:
        self.followed = followed
        self.trials_left = min(_MOST_TRIALS, MOST_NODES_AGAIN // (len(followed.trace.nodes) + 1))

    def cause_of(self, stale: Reading, others: list[Reading]) -> Cause | None:
        return self._out_of_order(stale, others) or self._run_twice(stale) or self._edited_input(stale, others)

    def _trial(self, cells: list[Code], altered: dict[Site, float]) -> tuple[dict[Place, Reading], Trace]:
        """Where a cell is given twice, its last run counts."""
        if self.trials_left <= 0:
            return {}, Trace()
        self.trials_left -= 1
        trace = follow_program(cells, self.followed.supplied, altered)
        last_runs = list({id(code.cell): code for code in cells}.values())
        pairings = pair_outputs(last_runs, trace)
        return {reading.place: reading for pairing in pairings for reading in pairing.readings}, trace

    @cached_property
    def _as_counted(self) -> dict[Place, Reading]:
        """Top to bottom, and then again in the order of the execution counts."""
        cells = self.followed.cells
        counted = [code for code in cells if code.cell.execution_count is not None]
        in_order = sorted(counted, key=lambda code: code.cell.execution_count or 0)
        return self._trial([*cells, *map(replace, in_order)], {})[0] if in_order != counted else {}

    def _out_of_order(self, stale: Reading, others: list[Reading]) -> Cause | None:
        again = self._as_counted.get(stale.place)
        if not again or again.match is not Match.AGREES:
            return None
        ours, theirs = _names(stale.node), _names(again.node)
        intruders = [node for site, node in theirs.items() if site not in ours]
        displaced = {node.name: node for site, node in ours.items() if site not in theirs}
        intruder = next((node for node in intruders if node.name in displaced), None)
        if not intruder:
            return None
        text = (
            f"The cells were run out of order: it was computed with `{intruder.name}` as {_cell_name(intruder.at)} "
            f"sets it ({number_text(intruder.value) or 'another value'})."
        )
        agreeing = {place for place, each in self._as_counted.items() if each.match is Match.AGREES}
        restored = frozenset(each for each in others if each.place in agreeing)
        return Cause(text, (intruder.at, displaced[intruder.name].at), frozenset([displaced[intruder.name]]), restored)

    def _run_twice(self, stale: Reading) -> Cause | None:
        """As with `gap = gap / 1000`, in a cell that does not set `gap` first."""
        cells, lineage = self.followed.cells, stale.node.lineage()
        for binding in self.followed.trace.bindings:
            if binding.node in lineage and not binding.function and _updates_itself(binding):
                index = cells.index(binding.code) + 1
                again = self._trial([*cells[:index], replace(binding.code), *cells[index:]], {})[0].get(stale.place)
                if again and again.match is Match.AGREES:
                    text = (
                        f"`{binding.name}` changes each time that {_cell_name(binding.node.at)} runs, and it ran twice."
                    )
                    return Cause(text, (binding.node.at,), frozenset([binding.node]))
        return None

    def suspects(self, node: Node) -> list[Binding]:
        """The inputs behind it; first those that no saved value bears out."""
        lineage = node.lineage()
        inputs = (each for each in steps.top_level(self.followed.trace) if each.node in lineage and is_typed(each.node))
        return sorted(inputs, key=lambda each: each.node in self.borne_out)

    @cached_property
    def borne_out(self) -> set[Node]:
        nodes = {each.node for each in self.followed.readings if each.match is Match.AGREES and not each.shown.is_truth}
        for node in reversed(self.followed.trace.nodes):
            nodes.update(node.arguments if node in nodes else ())
        return nodes

    def _edited_input(self, stale: Reading, others: list[Reading]) -> Cause | None:
        tried = (self._edit(each, [stale, *others]) for each in self.suspects(stale.node)[:_MOST_INPUTS_TRIED])
        edits = sorted(filter(None, tried), key=lambda edit: edit.score, reverse=True)
        best = [edit for edit in edits if edit.score == edits[0].score]
        if not best:
            return None
        text = ", or with ".join(_described(edit) for edit in best[:3])
        nodes = [edit.binding.node for edit in best[:3]]
        lines = tuple(node.at for node in nodes)
        return Cause(f"It is what the code gives with {text}.", lines, frozenset(nodes), best[0].restored, True)

    def _edit(self, binding: Binding, stale: list[Reading]) -> _Edit | None:
        now = magnitude_of(binding.node.value)
        scalars = [each for each in stale if _misfit(each) is not None and binding.node in each.node.lineage()]
        if not isinstance(now, int | float) or not now or not scalars:
            return None
        target = min(scalars, key=_coarseness)
        # A cell's outputs are all from one run, so those that agree now must agree then.
        kept = [each for each in self.followed.readings if each.code is target.code and each.match is Match.AGREES]
        for figures, old in _roundings(self._solved(binding.site, now, target), now):
            again = self._trial(self.followed.cells, {binding.site: old})[0]
            agreeing = {place for place, each in again.items() if each.match is Match.AGREES}
            restored = frozenset(each for each in stale if each.place in agreeing)
            # With as many figures as one output has, some value of almost any input would give it.
            is_round = 10.0**-figures > _coarseness(target) and binding.node not in self.borne_out
            is_telling = is_round or len({each.node for each in restored}) > 1
            if is_telling and all(each.place in agreeing for each in (stale[0], target, *kept)):
                is_later = (binding.code.cell.execution_count or 0) > (stale[0].code.cell.execution_count or 0)
                return _Edit(binding, old, restored, (len(agreeing), -figures, is_later))
        return None

    def _solved(self, site: Site, now: float, target: Reading) -> float | None:
        """By the secant method on logarithms, where most formulas are nearly straight."""
        before, misfit_before, at = 0.0, _misfit(target) or 0.0, 0.05
        for _ in range(_SECANT_STEPS):
            again = self._trial(self.followed.cells, {site: now * math.exp(at)})[0].get(target.place)
            misfit = _misfit(again) if again else None
            if misfit is None or misfit == misfit_before:
                return None
            before, misfit_before, at = at, misfit, at - misfit * (at - before) / (misfit - misfit_before)
            if abs(at) > _LARGEST_EDIT:
                return None
            if abs(at - before) < 1e-3:
                return now * math.exp(at)
        return None


def _cell_name(at: Pin) -> str:
    return f"cell {at.cell}" if at.cell else at.file


def _names(node: Node) -> dict[Site, Node]:
    named = (each for each in node.lineage() if each.op is Op.NAME)
    return {(each.at, each.name): each for each in sorted(named, key=lambda each: (each.at.cell or 0, each.at.line))}


def _updates_itself(binding: Binding) -> bool:
    earlier = (node for node in terms(binding.node) if node.op is Op.NAME and node.name == binding.name)
    return any(node.at not in binding.code.cell.lines for node in earlier)


def _coarseness(reading: Reading) -> float:
    return reading.shown.steps[0] / abs(reading.shown.numbers[0])


def _misfit(reading: Reading) -> float | None:
    if reading.ours is None or reading.shown.is_array or reading.shown.is_truth or not reading.shown.numbers[0]:
        return None
    ratio = abs(reading.ours) / abs(reading.shown.numbers[0])
    return math.log(ratio) if 0 < ratio < math.inf else None


def _roundings(value: float | None, now: float) -> Iterator[tuple[int, float]]:
    """An input is typed, so it has few figures."""
    rounded = {float(f"{value:.{figures}g}"): figures for figures in range(_MOST_FIGURES, 0, -1)} if value else {}
    return ((figures, old) for old, figures in sorted(rounded.items(), key=lambda item: item[1]) if old != now)


def _described(edit: _Edit) -> str:
    node = edit.binding.node
    return f"`{node.name}` = {number_text(with_magnitude(node.value, edit.old))} (now {number_text(node.value)})"
