"""All the reading that a review needs, done beforehand: the user's text and its sources become one packet."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from engverify.library.descriptions import Description
from engverify.library.librarian import Librarian
from engverify.library.shelf import Shelf
from engverify.model.errors import InputError
from engverify.model.notebook import Notebook
from engverify.model.packet import Evidence, Packet, Passage, Variable
from engverify.model.pins import Pin
from engverify.notation.units import unit_system
from engverify.packs.finding import own_packs
from engverify.reading.cases.case import has_case_sections, read_case, read_claim
from engverify.reading.cases.rows import pinned_lines
from engverify.reading.notebooks.claims import cited_claims

MOST_CHARACTERS = 200_000
LONGEST_LINE = 10_000
MOST_ON_A_LINE = 1500
"""Numbers, or sentences."""
MOST_SENTENCES_IN_A_CASE = 2000
MOST_NUMBERS_IN_A_CASE = 4000
"""Each number of a case is set against those before it, so the time grows with the square of their count."""
_NUMBER = re.compile(r"\d[\d.]*")
_SENTENCE_END = re.compile(r"[.!?]\s")


@dataclass(frozen=True, slots=True)
class GatherOptions:
    sources: tuple[Path, ...] = ()
    as_quoted: bool = False
    jurisdiction: str = ""
    editions: tuple[str, ...] = ()
    unit_definitions: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()
    documents: tuple[Description, ...] = ()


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
    librarian = _librarian(options)
    return Gathered(_claim_packet(conclusion, librarian, options), (), "", librarian.opened)


def gather_case(
    text: str, *, file: str, first_line: int = 1, cell: int | None = None, options: GatherOptions
) -> Gathered:
    lines = _lines(text, file, first_line, cell)
    _refuse_past(MOST_SENTENCES_IN_A_CASE, _SENTENCE_END, "sentences", text, file)
    case = read_case(lines)
    if case.evidence or case.question.sentences:
        _refuse_past(MOST_NUMBERS_IN_A_CASE, _NUMBER, "numbers", text, file)
    librarian = _librarian(options)
    evidence = tuple(librarian.with_original(item, as_quoted=options.as_quoted) for item in case.evidence)
    packet = replace(_packet(case.conclusion, case.question, evidence, options), title=case.heading)
    return Gathered(packet, case.withheld_lines, case.title, librarian.opened)


def gather_notebook(notebook: Notebook, *, options: GatherOptions) -> Gathered:
    librarian = _librarian(options)
    cited = [Passage((text,)) for text in cited_claims(notebook, unit_system(options.unit_definitions))]
    claims = tuple(_claim_packet(claim, librarian, options) for claim in cited)
    packet = replace(_packet(Passage(), Passage(), (), options), notebook=notebook, claims=claims)
    return Gathered(packet, (), "", librarian.opened)


def _librarian(options: GatherOptions) -> Librarian:
    return Librarian(Shelf(options.sources, options.documents, options.jurisdiction), options.editions)


def _lines(text: str, file: str, first_line: int, cell: int | None) -> list[Pin]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{file}: {len(text):,} characters; the limit is {MOST_CHARACTERS:,}. Divide it into parts.")
    lines = pinned_lines(text, file, first_line, cell)
    for pin in lines:
        if len(pin.quote) > LONGEST_LINE:
            raise InputError(
                f"{file}:{pin.line}: {len(pin.quote):,} characters on a line; the limit is {LONGEST_LINE:,}."
            )
        _refuse_past(MOST_ON_A_LINE, _NUMBER, "numbers on a line", pin.quote, f"{file}:{pin.line}")
        _refuse_past(MOST_ON_A_LINE, _SENTENCE_END, "sentences on a line", pin.quote, f"{file}:{pin.line}")
    return lines


def _refuse_past(limit: int, pattern: re.Pattern[str], things: str, text: str, place: str) -> None:
    if (count := len(pattern.findall(text))) > limit:
        raise InputError(f"{place}: {count:,} {things}; the limit is {limit:,}. Divide it into parts.")


def _claim_packet(claim: Passage, librarian: Librarian, options: GatherOptions) -> Packet:
    cited, consulted = librarian.for_claim(claim)
    return replace(_packet(claim, Passage(), cited, options), is_claim=True, consulted=consulted)


def _packet(conclusion: Passage, question: Passage, evidence: tuple[Evidence, ...], options: GatherOptions) -> Packet:
    return Packet(
        conclusion=conclusion,
        question=question,
        evidence=evidence,
        variables=options.variables,
        unit_definitions=options.unit_definitions,
        jurisdiction=options.jurisdiction,
        editions=options.editions,
        packs=own_packs(options.sources),
    )
