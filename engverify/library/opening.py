"""From the clauses that are cited in one document to a passage, or to the reason why there is none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engverify.library.clauses import lines_like, read_lines
from engverify.library.content import Content
from engverify.library.locating import length_of, locate
from engverify.model.packet import Passage
from engverify.reading.codes import name_parts

if TYPE_CHECKING:
    from engverify.library.holdings import Document

LONGEST_PASSAGE = 20_000
_INSIDE_A_CLAUSE = ("note ", "exception ")
_PLACES = ("page ", "sheet ")


@dataclass(frozen=True, slots=True)
class Opened:
    document: Document
    title: str
    passage: Passage
    clause: str = ""
    """As `clause_lines` takes it: "192.111", "1926.502(b)(1)", "table 3.3". Empty where the text has no number."""
    lines: tuple[int, ...] = ()
    """Indexes into the document's lines."""
    score: float = 0.0
    """From a search: the share of the words sought, weighted by rarity, that the passage and its headings have."""


@dataclass(frozen=True, slots=True)
class Unopened:
    tried: str
    absent: bool = True
    """There is no readable copy at all, as opposed to a copy that lacks the clause."""
    document: Document | None = None
    """The one that is meant, where what is cited in it is too long to read whole."""
    lines: tuple[int, ...] = ()
    """What is cited in `document`, for a search within it."""
    candidates: tuple[Document, ...] = ()
    """Where several documents or editions fit the reference."""


def to_look_up(document: Document, cited: Sequence[str]) -> list[str]:
    """Without what only helps to find the rest, as do "Part 192" before "§192.111" and "p. 12" after "Table 3"."""
    clauses = [clause for clause in cited if not clause.startswith(_INSIDE_A_CLAUSE)]
    clauses = [clause for clause in clauses if not _is_outer_part(document, clause, clauses)]
    if numbered := [clause for clause in clauses if not clause.startswith(_PLACES)]:
        return numbered
    return [clause for clause in clauses if _has_places(document.content, clause)]


def _is_outer_part(document: Document, clause: str, cited: Sequence[str]) -> bool:
    if not clause.isdigit():
        return False
    whole_name = any(name_parts(name)[:4][-2:] == ("part", clause) for name in document.identity.names)
    return whole_name or any(other.startswith(f"{clause}.") for other in cited)


def _has_places(content: Content | None, clause: str) -> bool:
    """A page number means nothing in a Markdown copy."""
    places = content.places if content else ()
    return any(place.page if clause.startswith("page ") else place.sheet for place in places)


def has_all(document: Document, cited: Sequence[str]) -> bool:
    return document.content is not None and not locate(document.content, to_look_up(document, cited)).missing


def open_in(document: Document, cited: Sequence[str], quoted: Sequence[str] = ()) -> Opened | Unopened:
    content = document.content
    if not content:
        return Unopened(f"Found {document.name}, but {document.problem}.")
    clauses = to_look_up(document, cited)
    located = locate(content, clauses)
    if located.missing:
        missing = ", ".join(clause if " " in clause else f"clause {clause}" for clause in located.missing)
        return Unopened(f"Opened {document.name}, which has no {missing}. Check the number and the edition.", False)
    if located.repeated:
        tried = f"Opened {document.name}, which has more than one {located.repeated[0]}."
        return Unopened(f"{tried} Cite the section or part that it belongs to as well.", False)
    lines = located.lines if clauses else list(range(len(content.lines)))
    if length_of(content, lines) > LONGEST_PASSAGE:
        if not quoted:
            tried = f"Opened {document.name}, but what is cited is over {LONGEST_PASSAGE:,} characters."
            return Unopened(f"{tried} Cite one clause.", False, document, tuple(lines))
        lines = lines_like(content, lines, quoted)
    return open_lines(document, content, lines, ", ".join(clauses))


def open_lines(document: Document, content: Content, lines: Sequence[int], clause: str) -> Opened | Unopened:
    title, passage = read_lines(content, document.name, lines, clause)
    if not passage.sentences and not passage.tables:
        return Unopened(
            f"Opened {document.name}, which has no such text there. Add a copy with the clause in it.", False
        )
    return Opened(document, title, passage, clause, tuple(lines))
