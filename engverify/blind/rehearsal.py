"""Loads what a review loads on first use, so that a supervisor pays for it once and its kernels never do."""

from __future__ import annotations

from importlib.resources import files

from engverify.derive import wording
from engverify.model.packet import Packet
from engverify.packs.finding import shipped_packs
from engverify.packs.validation import read_pack
from engverify.reading.cases.case import read_case
from engverify.reading.cases.rows import pinned_lines
from engverify.review import review

_CASE = "rehearsal.md"


def rehearse() -> None:
    """Reviews a case that touches most of the engine. Its findings are thrown away."""
    wording.warm_up()
    for pack in shipped_packs():
        read_pack(pack)
    case = read_case(pinned_lines((files(__package__) / _CASE).read_text(encoding="utf-8"), _CASE))
    review(Packet(case.conclusion, case.question, case.evidence))
