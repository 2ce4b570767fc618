"""Whether a suspected slip changes one of the notebook's own verdicts, which proves that it matters."""

from __future__ import annotations

from engverify.derive.audit.prose.saying import said_if_true
from engverify.derive.audit.study import Study
from engverify.derive.program import follow_program
from engverify.derive.program.trace import Node, Raw, Trace
from engverify.derive.program.values import magnitude_of
from engverify.model.pins import Pin

_MOST_NODES = 20_000


def pass_that_fails_with(variable: Node, value: Raw, study: Study) -> Pin | None:
    """The first check that passes now, and fails once the variable has that value."""
    passing = [at for at, passes in _verdicts(study.trace).items() if passes]
    if not passing or len(study.trace.nodes) > _MOST_NODES:
        return None
    own: Raw = variable.value
    magnitude = value.m_as(own.units) if hasattr(own, "units") else magnitude_of(value)
    altered = follow_program(study.cells, study.followed.supplied, {(variable.at, variable.name): magnitude})
    verdicts = _verdicts(altered)
    return next((at for at in passing if verdicts.get(at) is False), None)


def _verdicts(trace: Trace) -> dict[Pin, bool]:
    decided = (each for each in trace.branches if each.taken is not None and said_if_true(each) is not None)
    return {each.code.pin(each.syntax.lineno): each.taken == said_if_true(each) for each in decided}
