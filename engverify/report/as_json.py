"""A report as JSON, for other programs. Keys may be added within a schema; none changes its meaning."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from engverify.gate import Standing
from engverify.model.findings import Finding
from engverify.model.packet import Evidence
from engverify.model.pins import Pin
from engverify.report import phrases
from engverify.report.record import Intake, Record

SCHEMA = 1


def to_dict(record: Record) -> dict[str, Any]:
    intake, review, judgement = record.intake, record.review, record.judgement
    return {
        "schema": SCHEMA,
        "generator": "engverify",
        "target": intake.target,
        "mode": intake.mode.value,
        "verdict": judgement.verdict.value,
        "status": judgement.status.value,
        "scope": review.scope,
        "flaw": judgement.flaw and judgement.flaw.value,
        "confidence": round(judgement.confidence, 2),
        "grade": judgement.grade.value,
        "checks_passed": len(judgement.passed),
        "line_pinned": list(judgement.line_pinned),
        "statements": {"total": len(judgement.statements)} | {each.value: judgement.count(each) for each in Standing},
        "gate": [{"rule": rule.name, "verdict": rule.verdict.value, "reason": rule.reason} for rule in judgement.fired],
        "findings": [_finding(finding) for finding in review.findings],
        "restated": [
            {"text": each.text, "standing": each.standing.value, "qualified": each.qualified, "at": _pin(each.at)}
            for each in judgement.statements
        ],
        "inputs": [{"text": text.content, "at": _pin(text.pin())} for text in review.inputs],
        "sources": [_source(item) for item in intake.evidence],
        "corrected_conclusion": list(review.corrected_conclusion),
        "sensitivities": list(review.sensitivities),
        "remedies": phrases.remedies(record),
        "clarifying_question": review.clarifying_question or None,
        "model_reviews": [
            asdict(call) | {"failure": call.failure or None, "discarded": list(call.discarded)}
            for call in intake.model_calls
        ],
        "intake": _intake(intake),
        "disclaimer": phrases.DISCLAIMER,
    }


def _intake(intake: Intake) -> dict[str, Any]:
    isolation = intake.isolation
    return {
        "title": intake.title,
        "question": intake.question or None,
        "artifact": {"file": intake.file, "cell": intake.cell, "line": intake.first_line, "sha256": intake.sha256},
        "jurisdiction": intake.jurisdiction or None,
        "editions": list(intake.editions),
        "budget": intake.budget,
        "units": list(intake.unit_definitions),
        "withheld_lines": list(intake.withheld_lines),
        "packet_sha256": intake.packet_sha256,
        "confinement": list(isolation.confinement) if isolation else [],
        "notes": list(intake.notes),
        "as_quoted": intake.as_quoted,
        "source_folders": list(intake.source_folders),
        "source_hashes": dict(intake.source_hashes),
        "text": intake.text,
        "variables": [
            {"name": each.name, "magnitude": each.magnitude, "unit": each.unit and list(map(list, each.unit))}
            for each in intake.variables
        ],
        "basis": {
            "notebook": intake.basis.notebook or None,
            "cells": list(intake.basis.cells),
            "kernel": intake.basis.kernel and intake.basis.kernel.value,
            "values": dict(intake.basis.values),
        },
        "versions": phrases.versions(),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "check": finding.check.value,
        "rule": finding.rule,
        "flaw": finding.flaw and finding.flaw.value,
        "outcome": finding.outcome.value,
        "severity": finding.severity.value,
        "message": finding.message,
        "statement": finding.statement,
        "working": finding.working,
        "corrected": finding.corrected,
        "needed": finding.needed,
        "inferred": finding.inferred,
        "at": _pin(finding.at),
        "evidence": [_pin(pin) for pin in finding.evidence],
        "affects": [_pin(pin) for pin in finding.affects],
    }


def _source(item: Evidence) -> dict[str, Any]:
    return {
        "label": item.label,
        "name": item.source.content if item.source else item.title,
        "access": item.access.value,
        "context_only": item.context_only,
        "at": _pin(item.at),
    }


def _pin(pin: Pin | None) -> dict[str, Any] | None:
    if pin is None:
        return None
    return {
        "file": pin.file,
        "cell": pin.cell,
        "page": pin.page,
        "printed_page": pin.printed_page or None,
        "sheet": pin.sheet or None,
        "sheet_cell": pin.sheet_cell or None,
        "line": pin.line,
        "clause": pin.clause,
        "quote": pin.quote,
        "sha256": pin.sha256,
    }
