"""The card that Jupyter shows. Styles are inline and take the theme's text colour, so they survive sanitising."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from engverify.gate import Verdict
from engverify.model.findings import Check, Finding, Outcome, Severity
from engverify.report import phrases
from engverify.report.escaping import html
from engverify.report.record import Record
from engverify.report.typesetting import typeset
from engverify.report.underlining import excerpt
from engverify.report.working import working_of

COLOURS = {Verdict.PASS: "#1a7f37", Verdict.PARTIAL: "#9a6700", Verdict.BLOCKED: "#cf222e"}
_STALE = "#6e7781"
MUTED = "opacity:0.72"
CODE = "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap"
_SMALL = f"{MUTED};font-size:0.9em"
_CELL = "text-align:left;vertical-align:top"
_CHIP = "display:inline-block;margin:2px 0;padding:0 6px;border-radius:9px;font-size:0.8em;border:1px solid"
_COLUMNS = ("#", "Check", "Outcome", "Finding", "Location")
_MOST_WORKING_SHOWN = 3


def to_html(record: Record, *, stale: Sequence[str] = (), with_trail: bool = True) -> str:
    verdict = record.judgement.verdict
    parts = []
    held = record.verified_working
    if verdict is Verdict.PASS and len(held) == 1:
        parts.append(heading(record, stale, working_html(held[0], record)))
        summary = f"Scope: {html(phrases.scope(record))} · {len(record.judgement.passed)}/{len(Check)} checks passed"
    else:
        parts += [heading(record, stale), *_body(record)]
        summary = f"Evidence trail · {phrases.tally(record)}"
    parts += (tag("div", f"Note: {html(phrases.message(note))}", _SMALL) for note in record.notes)
    parts += (tag("div", html(line), _SMALL) for line in phrases.model_reviews(record))
    parts += [_trail(record, summary)] if with_trail else []
    colour = _STALE if stale else COLOURS[verdict]
    style = f"border-left:4px solid {colour};padding:4px 12px;line-height:1.5;overflow-wrap:anywhere"
    return f'<div class="engverify tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def heading(record: Record, stale: Sequence[str], beside: str = "") -> str:
    verdict, beside = record.judgement.verdict, beside or f"Scope: {html(phrases.scope(record))}"
    if not stale:
        return tag("div", f"{_badge(verdict, COLOURS[verdict])} &nbsp;{beside}")
    why = tag("strong", f"{html('; '.join(stale))}. Verify again.")
    return tag("div", f"{_badge('STALE', _STALE)} &nbsp;{why}") + tag("div", f"Was {verdict} &nbsp;{beside}", MUTED)


def _badge(word: str, colour: str) -> str:
    return tag("strong", word, f"background:{colour};color:#fff;padding:2px 8px;border-radius:3px")


def colour_of(finding: Finding) -> str:
    if not finding.material:
        return COLOURS[Verdict.PASS]
    return COLOURS[Verdict.PARTIAL if finding.severity is Severity.P2 else Verdict.BLOCKED]


def _body(record: Record) -> Iterator[str]:
    review = record.review
    if review.clarifying_question:
        yield tag("div", tag("strong", html(review.clarifying_question)), "margin:8px 0")
    yield from (issue(finding, record) for finding in record.issues)
    if not record.issues:
        yield from (tag("div", html(rule.reason)) for rule in record.judgement.fired)
    if review.corrected_conclusion:
        yield _captioned("Corrected conclusion", map(html, review.corrected_conclusion))
    held = [working_html(row, record) for row in record.verified_working]
    if held := held or list(map(html, phrases.working_shown(record))):
        if len(held) <= _MOST_WORKING_SHOWN:
            yield _captioned("What held", held)
        else:
            lines = "".join(tag("div", line) for line in held)
            yield tag("details", tag("summary", f"What held: {len(held)} steps", f"{MUTED};cursor:pointer") + lines)
    if phrases.remedies(record) == [phrases.NO_FURTHER_ROUND]:
        yield tag("div", phrases.NO_FURTHER_ROUND)
    if record.judgement.verdict is not Verdict.PASS:
        yield tag("div", " ".join(_chip(record, check) for check in Check), "margin:6px 0 2px")


def issue(finding: Finding, record: Record) -> str:
    lines = [tag("div", tag("strong", html(phrases.message(finding)))), underlined(finding)]
    for caption, text in phrases.details(finding):
        if caption != "Corrected" or text not in finding.message:
            value = working_html(finding, record) if caption == "Working" else html(text)
            lines.append(tag("div", f"{tag('span', f'{caption}:', MUTED)} {value}"))
    origin = " · ".join(filter(None, (phrases.label(finding), phrases.place(finding.at))))
    return tag("div", "".join([*lines, tag("div", html(origin), _SMALL)]), "margin:10px 0")


def underlined(finding: Finding) -> str:
    if (parts := excerpt(finding)) is None:
        return ""
    before, fault, after = (html(f"|{part}|")[1:-1] for part in parts)  # The bars keep its spaces.
    style = f"text-decoration:none;border-bottom:2px solid {colour_of(finding)};font-weight:bold"
    shade = "margin:4px 0;padding:4px 8px;border-radius:3px;background:rgba(128,128,128,0.12)"
    return tag("div", before + tag("u", fault, style) + after, f"{CODE};{shade}")


def working_html(finding: Finding, record: Record) -> str:
    working = working_of(finding, record.units)
    return typeset(working) if working else tag("span", html(finding.working), CODE)


def _captioned(caption: str, lines: Iterable[str]) -> str:
    body = "".join(tag("div", line, "margin:2px 0") for line in lines)
    return tag("div", tag("div", f"{caption}:", MUTED) + body, "margin:8px 0")


def _chip(record: Record, check: Check) -> str:
    mark, worst = phrases.mark_of(record, check), record.worst_in(check)
    if worst and worst.material:
        return tag(
            "strong", f"{mark} {check.title}", f"{_CHIP} {colour_of(worst)};background:{colour_of(worst)};color:#fff"
        )
    return tag("span", f"{mark} {check.title}", f"{_CHIP} rgba(128,128,128,0.5)" + f";{MUTED}" * (mark != "✓"))


def _trail(record: Record, summary: str) -> str:
    """The rows of `Report.trail`, drawn without pandas, which takes half a second to import."""
    head = "".join(tag("th", column, _CELL) for column in _COLUMNS)
    body = "".join(_row(number, finding) for number, finding in enumerate(record.review.findings, start=1))
    table = (
        '<table class="dataframe" style="margin:4px 0;table-layout:auto;overflow-wrap:normal">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
    footer = tag("div", " ".join((*map(html, record.intake.notes), phrases.DISCLAIMER)), _SMALL)
    return f"<details>{tag('summary', summary, f'{_SMALL};cursor:pointer')}{table}{footer}</details>"


def _row(number: int, finding: Finding) -> str:
    outcome = finding.outcome.value
    if finding.material:
        style = f"background:{colour_of(finding)};color:#fff;padding:1px 6px;border-radius:3px"
        outcome = tag("span", f"{finding.severity} {outcome}", style)
    cells = (
        tag("th", str(number), _CELL),
        tag("td", finding.check.title, f"{_CELL};white-space:nowrap"),
        tag("td", outcome, f"{_CELL};white-space:nowrap"),
        tag("td", html(phrases.message(finding)), f"{_CELL};max-width:none"),
        tag("td", html(phrases.place(finding.at)), f"{_CELL};min-width:8em"),
    )
    return tag("tr", "".join(cells), MUTED if finding.outcome is Outcome.NOT_APPLICABLE else "")


def tag(name: str, content: str, style: str = "") -> str:
    return f'<{name} style="{style}">{content}</{name}>' if style else f"<{name}>{content}</{name}>"
