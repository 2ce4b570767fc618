"""Runs every kind of entry of the selected packs, and keeps one finding for each root cause."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from engverify.derive.audit.records import Audit
from engverify.derive.standards.binding import Reading
from engverify.derive.standards.combining import Combining
from engverify.derive.standards.duties import duty_breaches
from engverify.derive.standards.equations import equation_breaches
from engverify.derive.standards.from_cases import sheet_of_case
from engverify.derive.standards.from_notebooks import sheet_of_notebook
from engverify.derive.standards.loads import Loads
from engverify.derive.standards.methods import Methods
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.selecting import Selected, available_packs, is_mentioned
from engverify.derive.standards.tables import table_breaches
from engverify.derive.work.records import Work
from engverify.model.packet import Packet
from engverify.model.pins import Pin
from engverify.packs.schema import Pack
from engverify.packs.validation import read_pack

_ON_FACTORS = {Kind.FACTOR, Kind.OMITTED_FACTOR, Kind.FOREIGN_COMBINATION, Kind.MIXED_STANDARDS}


def find_breaches(packet: Packet, work: Work, audit: Audit, selected: Sequence[Selected]) -> tuple[Breach, ...]:
    sheet = sheet_of_notebook(audit.study) if audit.study else sheet_of_case(packet, work)
    readings = [Reading(sheet, read_pack(each.file), each.edition, each.is_named) for each in selected]

    def other_packs() -> list[tuple[Pack, bool]]:
        others = [file for file in available_packs(packet) if file not in {each.file for each in selected}]
        return [(read_pack(file), is_mentioned(file, packet)) for file in others]

    loads = Loads(sheet)
    found = [*Combining(readings, loads, other_packs).breaches()]
    for reading in readings:
        found += Methods(reading, reading.pack.basis, loads).breaches() if reading.pack.basis else ()
        found += [*table_breaches(reading), *duty_breaches(reading)]
    found += (breach for reading in readings for breach in equation_breaches(reading))
    return tuple(_root_causes(found))


def _root_causes(breaches: list[Breach]) -> Iterator[Breach]:
    """Two entries that fault the factors of one line, or two packs that say the same, have found one thing."""
    kept: list[Breach] = []
    for breach in breaches:
        if not any(_is_same(breach, earlier) for earlier in kept):
            kept.append(breach)
            yield breach


def _place(at: Pin) -> tuple[int | None, int]:
    return at.cell, at.line


def _is_same(breach: Breach, earlier: Breach) -> bool:
    kinds = {breach.kind, earlier.kind}
    if breach.message == earlier.message or kinds == {Kind.MIXED_METHODS}:
        return True
    if breach.kind is Kind.EQUATION and earlier.kind is not Kind.LIMIT_STATE:
        return _place(breach.at) in map(_place, (earlier.at, *earlier.evidence[:1]))
    if breach.authority == earlier.authority:
        return Kind.OMITTED_FACTOR in kinds
    is_on_the_same_line = breach.at == earlier.at or (earlier.is_on_loads and breach.at in earlier.evidence)
    return is_on_the_same_line and kinds <= _ON_FACTORS and (earlier.is_on_loads or Kind.OMITTED_FACTOR in kinds)
