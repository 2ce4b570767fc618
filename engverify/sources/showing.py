"""Documents and passages, as text for a person and as data for a program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from engverify.library.content import Place
from engverify.library.holdings import Document
from engverify.report.escaping import plain


@dataclass(frozen=True, slots=True)
class Shown:
    text: str
    data: dict[str, object]


def show_document(document: Document) -> Shown:
    identity, summary, origin = document.identity, document.summary, document.origin
    counts = {"page": summary.page_count, "clause": summary.clause_count, "table": summary.table_count}
    facts = {
        "known as": "; ".join(identity.names),
        "edition": identity.edition,
        "jurisdiction": document.description.jurisdiction,
        "holds": ", ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count),
        "fetched": f"{origin.fetched} from {origin.url}" if origin else "",
        "sha256": document.sha256,
        "unreadable": document.problem,
    }
    text = "\n".join([plain(document.name), *(f"  {key:<13}{plain(fact)}" for key, fact in facts.items() if fact)])
    data: dict[str, object] = {
        "file": document.name,
        "sha256": document.sha256 or None,
        "names": identity.names,
        "edition": identity.edition or None,
        "jurisdiction": document.description.jurisdiction or None,
        **{f"{noun}s": count for noun, count in counts.items()},
        "origin": asdict(origin) if origin else None,
        "problem": document.problem or None,
    }
    return Shown(text, data)


def show_passage(document: Document, clause: str, indexes: Sequence[int], score: float | None = None) -> Shown:
    content = document.content
    assert content is not None
    pictures = set(content.pictures)
    texts = ((index, "[picture]" if index in pictures else content.lines[index].strip()) for index in indexes)
    lines = [(content.places[index], text) for index, text in texts if text]
    width = max((len(_label(place)) for place, _ in lines), default=0)
    heading = ", ".join(filter(None, [document.name, clause, "" if score is None else f"{score:.0%} of the words"]))
    body = (f"  {plain(_label(place)):>{width}}  {plain(text)}" for place, text in lines)
    data: dict[str, object] = {
        "file": document.name,
        "sha256": document.sha256,
        "clause": clause or None,
        "score": None if score is None else round(score, 3),
        "lines": [_line_data(place, text) for place, text in lines],
    }
    return Shown("\n".join([plain(heading), *body]), data)


def _label(place: Place) -> str:
    if place.sheet:
        return f"{place.sheet}!{place.cell or place.line}"
    printed = f" ({place.printed_page})" if place.printed_page not in ("", str(place.page)) else ""
    return f"p. {place.page}{printed}:{place.line:<2}" if place.page else str(place.line)


def _line_data(place: Place, text: str) -> dict[str, object]:
    extras = {"page": place.page, "printed_page": place.printed_page, "sheet": place.sheet, "cell": place.cell}
    return {"line": place.line, **{key: value for key, value in extras.items() if value}, "text": text}
