"""The card that Jupyter shows. Styles are inline and take the theme's text colour, so they survive sanitising."""

from __future__ import annotations

from collections.abc import Iterable

from engverify.gate import Verdict
from engverify.model.findings import Finding, Outcome, Severity
from engverify.report import phrases
from engverify.report.escaping import html
from engverify.report.record import Record

_COLOURS = {Verdict.PASS: "#1a7f37", Verdict.PARTIAL: "#9a6700", Verdict.BLOCKED: "#cf222e"}
_MUTED = "opacity:0.7"
_WORKING = "font-family:var(--jp-code-font-family,monospace)"
_CELL = "text-align:left;vertical-align:top"
_COLUMNS = ("#", "Check", "Outcome", "Finding", "Location")


def to_html(record: Record) -> str:
    verdict, review = record.judgement.verdict, record.review
    badge = _tag("strong", verdict, f"background:{_COLOURS[verdict]};color:#fff;padding:2px 8px;border-radius:3px")
    parts = [_tag("div", f"{badge} &nbsp;Scope: {html(phrases.scope(record))}", "margin-bottom:4px")]
    if review.clarifying_question:
        parts.append(_tag("div", _tag("strong", html(review.clarifying_question))))
    parts += map(_issue, record.issues)
    if not record.issues:
        parts += (_tag("div", html(rule.reason)) for rule in record.judgement.fired)
    if review.corrected_conclusion:
        parts.append(_captioned("Corrected conclusion", map(html, review.corrected_conclusion)))
    if held := [_tag("div", html(working), _WORKING) for working in phrases.working_shown(record)]:
        parts += held if verdict is Verdict.PASS else [_captioned("What held", held)]
    parts += (_tag("div", f"Note: {html(phrases.message(note))}", _MUTED) for note in record.notes)
    if phrases.remedies(record) == [phrases.NO_FURTHER_ROUND]:
        parts.append(_tag("div", phrases.NO_FURTHER_ROUND))
    parts.append(_trail(record))
    style = f"border-left:4px solid {_COLOURS[verdict]};padding:4px 12px;line-height:1.5;overflow-wrap:anywhere"
    return f'<div class="engverify tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def _issue(finding: Finding) -> str:
    lines = [_tag("div", _tag("strong", html(phrases.message(finding))))]
    for caption, text in phrases.details(finding):
        value = _tag("span", html(text), _WORKING if caption == "Working" else "")
        lines.append(_tag("div", f"{_tag('span', f'{caption}:', _MUTED)} {value}"))
    origin = " · ".join(filter(None, (phrases.label(finding), phrases.place(finding.at))))
    lines.append(_tag("div", html(origin), f"{_MUTED};font-size:0.9em"))
    return _tag("div", "".join(lines), "margin:8px 0")


def _captioned(caption: str, lines: Iterable[str]) -> str:
    body = "".join(_tag("div", line) for line in lines)
    return _tag("div", _tag("div", f"{caption}:", _MUTED) + body, "margin:8px 0")


def _trail(record: Record) -> str:
    """The rows of `Report.trail`, drawn without pandas, which takes half a second to import."""
    head = "".join(_tag("th", column, _CELL) for column in _COLUMNS)
    body = "".join(_row(number, finding) for number, finding in enumerate(record.review.findings, start=1))
    table = (
        '<table class="dataframe" style="margin:4px 0;table-layout:auto;overflow-wrap:normal">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
    summary = _tag("summary", f"Evidence trail · {phrases.tally(record)}", f"{_MUTED};cursor:pointer")
    footer = _tag("div", " ".join((*map(html, record.intake.notes), phrases.DISCLAIMER)), f"{_MUTED};font-size:0.9em")
    state = "" if record.judgement.verdict is Verdict.PASS else " open"
    return f"<details{state}>{summary}{table}{footer}</details>"


def _row(number: int, finding: Finding) -> str:
    outcome = finding.outcome.value
    if finding.material:
        colour = _COLOURS[Verdict.PARTIAL if finding.severity is Severity.P2 else Verdict.BLOCKED]
        style = f"background:{colour};color:#fff;padding:1px 6px;border-radius:3px"
        outcome = _tag("span", f"{finding.severity} {outcome}", style)
    cells = (
        _tag("th", str(number), _CELL),
        _tag("td", finding.check.title, f"{_CELL};white-space:nowrap"),
        _tag("td", outcome, f"{_CELL};white-space:nowrap"),
        _tag("td", html(phrases.message(finding)), f"{_CELL};max-width:none"),
        _tag("td", html(phrases.place(finding.at)), f"{_CELL};min-width:8em"),
    )
    return _tag("tr", "".join(cells), _MUTED if finding.outcome is Outcome.NOT_APPLICABLE else "")


def _tag(name: str, content: str, style: str = "") -> str:
    return f'<{name} style="{style}">{content}</{name}>' if style else f"<{name}>{content}</{name}>"
