"""A model's objection becomes a finding only if its quotes are in the packet and its arithmetic re-derives."""

from __future__ import annotations

import re

from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding, Outcome, Severity
from engverify.model.packet import Packet, Passage
from engverify.model.pins import Pin, Text
from engverify.review import review
from engverify.reviewers.briefing import Briefing
from engverify.reviewers.calls import FINDING_RULE
from engverify.reviewers.replies import Objection, Quote

_LONGEST_TEXT = 500
_MOST_PARTS = 8
_ADDRESS = re.compile(r"://|(?<=www)\.", re.IGNORECASE)


class UnconfirmedError(Exception):
    """Says why, in words of ours alone."""


def as_text(said: str) -> str:
    """One short line, with no address that a viewer would turn into a link."""
    line = _ADDRESS.sub(r"[\g<0>]", " ".join(said.split()))
    return line if len(line) <= _LONGEST_TEXT else line[:_LONGEST_TEXT] + "…"


def confirmed(objection: Objection, model: str, briefing: Briefing, units: tuple[str, ...]) -> Finding:
    """It judges no statement and is never `verified` or P3, so nothing that the gate counts can improve."""
    if max(len(objection.evidence), len(objection.arithmetic)) > _MOST_PARTS or not objection.message.strip():
        raise UnconfirmedError("it is empty or too long to confirm")
    at, *evidence = (_pin(quote, briefing) for quote in (objection.at, *objection.evidence))
    working = [_redone(step, units) for step in objection.arithmetic]
    said = as_text(objection.message)
    if any(_is_own_slip(row, briefing) for row in _checked(said, units)):
        raise UnconfirmedError("its arithmetic is wrong")
    check = Check(objection.check)
    return Finding(
        check,
        FINDING_RULE,
        check.flaw,
        Outcome.PARTIAL,
        Severity.P1 if objection.changes_answer and working and evidence else Severity.P2,
        f"On “{as_text(objection.at.quote)}”, {model} says: {said}",
        at,
        tuple(evidence),
        working="; ".join(working),
        needed="Judge the model's objection yourself: only its quotes and its listed arithmetic were confirmed.",
        inferred=True,
    )


def _pin(quote: Quote, briefing: Briefing) -> Pin:
    if len(quote.quote) > 4 * _LONGEST_TEXT or (pin := briefing.pin_of(quote.line, quote.quote)) is None:
        raise UnconfirmedError("a quote is not in the packet")
    return pin


def _redone(step: str, units: tuple[str, ...]) -> str:
    """The engine's own working for it."""
    rows = _checked(step, units) if len(step) <= _LONGEST_TEXT else ()
    if any(row.outcome is Outcome.CONTRADICTED for row in rows):
        raise UnconfirmedError("its arithmetic is wrong")
    held = [row.working or row.statement for row in rows if row.check is Check.CALCULATION and row.statement]
    if not held or any(row.material for row in rows):
        raise UnconfirmedError("its arithmetic could not be redone")
    return "; ".join(dict.fromkeys(held))


def _is_own_slip(row: Finding, briefing: Briefing) -> bool:
    """A message may repeat the author's wrong step."""
    return row.outcome is Outcome.CONTRADICTED and bool(row.working) and row.statement not in briefing.text


def _checked(text: str, units: tuple[str, ...]) -> tuple[Finding, ...]:
    claim = Passage((Text.on_line(text, Pin("model", 1, text)),))
    try:
        return review(Packet(claim, unit_definitions=units, is_claim=True)).findings
    except InputError:
        return ()
