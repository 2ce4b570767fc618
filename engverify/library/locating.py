"""Where cited parts lie in one document. A volume has many a Table 1, so each part is sought within the one before."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engverify.library.clauses import clause_lines
from engverify.library.content import Clause, Content

# From the outside in. Unlike a clause's number, the number of one of these may be used again in the same document.
_REPEATING = ("division", "annex", "appendix", "table", "figure")
_DIVISION = re.compile(r"(?i:subpart|part|division|chapter|section) ([A-Z]{1,2}|[IVX]{1,5})\b")
_LONGEST_SETTING = 10_000
_LONGEST_CAPTION = 3
_CONTINUED = re.compile(r"(?i)\bcont(?:inued|['’]d|\.)")
_SENTENCE = re.compile(r"\b(?:shall|must|should|may|is|are)\b|\|")


@dataclass(slots=True)
class Located:
    extents: dict[str, Sequence[int]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    """Parts of which the document has several, with nothing to say which is meant."""

    @property
    def lines(self) -> list[int]:
        return sorted({index for lines in self.extents.values() for index in lines})


def locate(content: Content, clauses: Sequence[str]) -> Located:
    located = Located()
    for clause in sorted(clauses, key=lambda clause: ("", *_REPEATING).index(_kind(clause))):
        if _kind(clause):
            _add_repeating(content, clause, located)
        elif lines := clause_lines(content, clause):
            located.extents[clause] = lines
        else:
            located.missing.append(clause)
    return located


def length_of(content: Content, lines: Sequence[int]) -> int:
    return sum(len(content.lines[index].strip()) for index in lines)


def _kind(clause: str) -> str:
    if re.fullmatch("[A-Z]{1,2}|[IVX]{1,5}", clause):
        return "division"
    kind = clause.partition(" ")[0]
    return kind if kind in _REPEATING else ""


def _add_repeating(content: Content, clause: str, located: Located) -> None:
    parts = _parts_called(content, clause)
    for outer in list(located.extents):
        around = set(clause_lines(content, outer.split("(")[0]) if "(" in outer else located.extents[outer])
        if inside := [part for part in parts if part.start in around]:
            parts = inside
            # In "Part 195 Appendix B", the part only says where to look.
            if length_of(content, located.extents[outer]) > _LONGEST_SETTING:
                del located.extents[outer]
        elif parts and outer[0].isdigit() and clause.startswith("table ") and not _mentions(content, around, clause):
            located.missing.append(f"{clause} in {outer}")
            return
    if not all(_continues(*pair) for pair in pairwise(parts)):
        located.repeated.append(clause)
    elif lines := [index for part in parts for index in part.lines] or _by_number_alone(content, clause):
        located.extents[clause] = lines
    else:
        located.missing.append(clause)


def _mentions(content: Content, lines: set[int], table: str) -> bool:
    """A table may be printed after the end of the section that it belongs to."""
    number = re.escape(table.partition(" ")[2])
    text = " ".join(content.lines[index] for index in sorted(lines)).replace("–", "-")
    return bool(re.search(rf"(?i)\btables?\b[^.]{{0,30}}?\b{number}\b", text))


def _continues(part: Clause, following: Clause) -> bool:
    return following.start <= part.end or bool(_CONTINUED.search(following.title))


def _parts_called(content: Content, clause: str) -> list[Clause]:
    """Without the headings that only announce one, as on a contents page."""
    parts = [part for part in content.clauses if part.number == clause.lower()]
    if _kind(clause) == "division":
        titles = ((part, _DIVISION.match(part.title)) for part in content.clauses if not part.number)
        parts += [part for part, title in titles if title and title[1] == clause]
    return [part for part in parts if _has_text(content, part)] or parts


def _has_text(content: Content, part: Clause) -> bool:
    lines = content.lines[part.start + 1 : part.end]
    if part.number.startswith("table "):
        return sum(map(bool, lines)) > _LONGEST_CAPTION or any(table.start in part.lines for table in content.tables)
    return any(map(_SENTENCE.search, lines))


def _by_number_alone(content: Content, clause: str) -> list[int]:
    """What is cited as "Appendix A.2" is headed "A.2"."""
    kind, _, number = clause.partition(" ")
    is_section = kind in ("annex", "appendix") and re.match(r"[A-Z]\.?\d", number)
    return clause_lines(content, number if is_section else clause)
