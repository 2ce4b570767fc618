"""All the reading that a review needs, done beforehand: the user's text and its sources become one packet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from engverify.model.errors import InputError
from engverify.model.packet import Access, Evidence, Packet, Passage, Variable
from engverify.model.pins import Pin
from engverify.reading.cases.case import has_case_sections, read_case, read_claim
from engverify.reading.cases.rows import pinned_lines
from engverify.reading.references import is_anonymous, is_given

MOST_CHARACTERS = 200_000
LONGEST_LINE = 10_000
MOST_EVIDENCE_ITEMS = 200


@dataclass(frozen=True, slots=True)
class GatherOptions:
    sources: tuple[Path, ...] = ()
    as_quoted: bool = False
    jurisdiction: str = ""
    editions: tuple[str, ...] = ()
    unit_definitions: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()


@dataclass(frozen=True, slots=True)
class Gathered:
    packet: Packet
    withheld_lines: tuple[int, ...]
    title: str
    source_files: Mapping[str, Path]
    """From a pin's `file` to the source document on disk."""


def looks_like_case(text: str) -> bool:
    return has_case_sections(pinned_lines(text[:MOST_CHARACTERS], ""))


def gather_claim(
    text: str, *, file: str = "<claim>", first_line: int = 1, cell: int | None = None, options: GatherOptions
) -> Gathered:
    conclusion = read_claim(_lines(text, file, first_line, cell))
    if not conclusion.sentences:
        raise InputError(f"{file}: the claim is empty.")
    return Gathered(_packet(conclusion, Passage(), (), options), (), "", {})


def gather_case(
    text: str, *, file: str, first_line: int = 1, cell: int | None = None, options: GatherOptions
) -> Gathered:
    case = read_case(_lines(text, file, first_line, cell))
    if len(case.evidence) > MOST_EVIDENCE_ITEMS:
        raise InputError(f"{file}: {len(case.evidence)} evidence items; the limit is {MOST_EVIDENCE_ITEMS}.")
    access = Access.AS_QUOTED if options.as_quoted else Access.UNOPENED
    evidence = tuple(
        replace(item, access=access)
        if item.source and not is_given(item.source.content) and not is_anonymous(item.source.content)
        else item
        for item in case.evidence
    )
    return Gathered(_packet(case.conclusion, case.question, evidence, options), case.withheld_lines, case.title, {})


def _lines(text: str, file: str, first_line: int, cell: int | None) -> list[Pin]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{file}: {len(text):,} characters; the limit is {MOST_CHARACTERS:,}. Divide it into parts.")
    lines = pinned_lines(text, file, first_line, cell)
    for pin in lines:
        if len(pin.quote) > LONGEST_LINE:
            raise InputError(
                f"{file}:{pin.line}: {len(pin.quote):,} characters on a line; the limit is {LONGEST_LINE:,}."
            )
    return lines


def _packet(conclusion: Passage, question: Passage, evidence: tuple[Evidence, ...], options: GatherOptions) -> Packet:
    return Packet(
        conclusion=conclusion,
        question=question,
        evidence=evidence,
        variables=options.variables,
        unit_definitions=options.unit_definitions,
        jurisdiction=options.jurisdiction,
        editions=options.editions,
    )
