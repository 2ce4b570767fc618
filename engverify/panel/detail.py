"""One finding in full: the claim beside its source, what the fault affects, and demand against limit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.work.facts.entries import in_unit
from engverify.model.expressions import Number, literal
from engverify.model.findings import Finding
from engverify.model.pins import Pin
from engverify.notation.rendering import render
from engverify.notation.units import UnitSystem
from engverify.panel.passages import passage_at
from engverify.report import Report, phrases
from engverify.report.as_html import CODE, MUTED, colour_of, tag, underlined, working_html
from engverify.report.escaping import html
from engverify.report.underlining import excerpt
from engverify.report.working import chains_in

_MOST_PASSAGES = 3
_COLUMN = "flex:1 1 22em;min-width:0"


def detail_of(finding: Finding, report: Report) -> str:
    claim = [_captioned(f"Claim · {phrases.place(finding.at)}", underlined(finding))] if finding.at else []
    claim += [_captioned("Working", working_html(finding, report.record))] if finding.working else []
    claim += [_captioned("Demand against limit", bars)] if (bars := "".join(_bars(finding, report))) else []
    claim += [_captioned("Also affects", "".join(map(_affected, finding.affects)))] if finding.affects else []
    claim += [_captioned("Needed", html(finding.needed))] if finding.needed else []
    pins = [pin for pin in dict.fromkeys(finding.evidence) if pin != finding.at]
    sources = [_captioned(f"Source · {phrases.place(pin)}", passage_at(pin, report)) for pin in pins[:_MOST_PASSAGES]]
    sources += [_captioned("Also", html(phrases.places(pins[_MOST_PASSAGES:])))] if pins[_MOST_PASSAGES:] else []
    columns = "".join(tag("div", "".join(parts), _COLUMN) for parts in (claim, sources) if parts)
    heading = tag("div", tag("strong", html(phrases.message(finding))), "margin-top:8px")
    return heading + tag("div", columns, "display:flex;flex-wrap:wrap;gap:0 20px")


def _captioned(caption: str, body: str) -> str:
    return tag("div", tag("div", html(caption), f"{MUTED};font-size:0.9em") + body, "margin:8px 0")


def _affected(pin: Pin) -> str:
    return tag("div", f"{tag('span', html(phrases.within_file(pin)), MUTED)} {tag('span', html(pin.quote), CODE)}")


def _bars(finding: Finding, report: Report) -> Iterator[str]:
    units = report.record.units
    for demand, limit in dict.fromkeys(_compared(finding, units)):
        size = in_unit(demand.value, demand.unit, limit.unit, units)
        if size > 0 and limit.value > 0:
            longest = max(size, limit.value)
            yield _bar(demand, size / longest, colour_of(finding))
            yield _bar(limit, limit.value / longest, "rgba(128,128,128,0.7)")


def _compared(finding: Finding, units: UnitSystem) -> list[tuple[Number, Number]]:
    """The comparisons in its working or its message; failing those, its fault against the limit that it names."""
    for text in (finding.working, finding.message):
        links = (
            zip(each.relations, pairwise(map(literal, each.links)), strict=True) for each in chains_in(text, units)
        )
        if pairs := [(a, b) for chain in links for relation, (a, b) in chain if relation in "<≤>≥" and a and b]:
            return pairs
    parts, corrected = excerpt(finding), finding.corrected or ""
    is_limit = parts and corrected.startswith(("at most", "at least"))
    found = chains_in(f"{parts[1]} ; {corrected}", units) if parts and is_limit else []
    sides = [number for chain in found if (number := literal(chain.links[0]))]
    return [(sides[0], sides[1])] if len(sides) == 2 else []


def _bar(number: Number, share: float, colour: str) -> str:
    bar = tag("div", "", f"width:{share * 70:.1f}%;height:12px;border-radius:2px;background:{colour}")
    return tag("div", bar + html(render(number)), "display:flex;align-items:center;gap:8px;white-space:nowrap")
