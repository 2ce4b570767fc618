"""A quantity that the evidence scales with a square or a cube, and that the working scales with another power."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.model.expressions import Binary, Number, walk
from engverify.reading.statements.cues import term

_POWERS = {"square": 2, "cube": 3}
_SCALES_WITH = re.compile(
    r"(\w+) (?:is proportional |varies |scales |goes |rises )?(?:to|with|as) the (square|cube) of"
)


def wrong_powers(steps: list[WrittenStep]) -> Iterator[Departure]:
    for step in steps:
        laws = ((rule, found) for rule in step.pool.evidence for found in _SCALES_WITH.finditer(rule.plain))
        for rule, found in (law for law in laws if term(law[1][1].lower()) in step.name):
            written = _exponents(step)
            if written and written.isdisjoint((_POWERS[found[2]], -_POWERS[found[2]])):
                why = f"it takes the power {min(written):g}, where the evidence has the {found[2]}"
                yield Departure(step.place, why, (rule.pin(),), certain=False)


def _exponents(step: WrittenStep) -> set[float]:
    """Of this step and of those that led to it."""
    nodes = (node for each in step.result.lineage() if each.recipe for node in walk(each.recipe.tree))
    powers = (node.right for node in nodes if isinstance(node, Binary) and node.operator == "^")
    return {power.value for power in powers if isinstance(power, Number)}
