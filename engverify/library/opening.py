"""From the clauses that are cited in one document to a passage, or to the reason why there is none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engverify.library.clauses import clause_lines, lines_like, read_lines
from engverify.library.content import Content
from engverify.model.packet import Passage
from engverify.reading.codes import name_parts

if TYPE_CHECKING:
    from engverify.library.holdings import Document

LONGEST_PASSAGE = 20_000
_INSIDE_A_CLAUSE = ("note ", "exception ")
_PLACES = ("page ", "sheet ")
_EXHIBITS = ("table ", "figure ")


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


def missing_from(document: Document, cited: Sequence[str]) -> list[str]:
    content = document.content
    missing = [clause for clause in to_look_up(document, cited) if not content or not clause_lines(content, clause)]
    return [clause if " " in clause else f"clause {clause}" for clause in missing]


def open_in(document: Document, cited: Sequence[str], quoted: Sequence[str] = ()) -> Opened | Unopened:
    content = document.content
    if not content:
        return Unopened(f"Found {document.name}, but {document.problem}.")
    if missing := missing_from(document, cited):
        return Unopened(
            f"Opened {document.name}, which has no {', '.join(missing)}. Check the number and the edition.", False
        )
    clauses = to_look_up(document, cited)
    lines = _cited_lines(content, clauses) if clauses else list(range(len(content.lines)))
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


def length_of(content: Content, lines: Sequence[int]) -> int:
    return sum(len(content.lines[index].strip()) for index in lines)


def _cited_lines(content: Content, clauses: Sequence[str]) -> list[int]:
    """In "§4.2 Table 1" the clause says which Table 1 is meant, and the table is what is cited."""
    extents = {clause: clause_lines(content, clause) for clause in clauses}
    sections = [clause for clause in clauses if " " not in clause]
    for exhibit in (clause for clause in clauses if clause.startswith(_EXHIBITS)):
        for section in sections:
            if own := exhibit_within(content, exhibit, clause_lines(content, re.sub(r"\(.*", "", section))):
                extents[exhibit] = own
                if length_of(content, extents.get(section, ())) > LONGEST_PASSAGE // 2:
                    del extents[section]
    return sorted({index for lines in extents.values() for index in lines})


def exhibit_within(content: Content, exhibit: str, section: Sequence[int]) -> list[int]:
    """The section's own table or figure of that number; a volume of regulations has many a Table 1."""
    usual, inside = clause_lines(content, exhibit), set(section)
    if inside.intersection(usual):
        return usual
    own = (clause for clause in content.clauses if clause.number == exhibit.lower() and clause.start in inside)
    return [index for clause in own for index in clause.lines]
