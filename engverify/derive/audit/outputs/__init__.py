"""Sets what a notebook saved against what its code gives, and goes on from saved values where it must."""

from __future__ import annotations

from engverify.derive.audit.outputs import accounting
from engverify.derive.audit.outputs.following import Followed, follow_notebook
from engverify.derive.audit.outputs.staleness import stale_outputs
from engverify.derive.audit.outputs.verdicts import changed_verdicts
from engverify.derive.audit.records import Observation

__all__ = ["Followed", "compare_outputs", "follow_notebook"]


def compare_outputs(followed: Followed) -> list[Observation]:
    stale = list(stale_outputs(followed, list(changed_verdicts(followed.pairings, followed.trace))))
    explained = {at for each in stale for at in (each.at, *each.affects)}
    return [*stale, *accounting.unsettled(followed, explained), *accounting.agreeing(followed)]
