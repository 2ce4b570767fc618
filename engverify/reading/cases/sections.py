"""Sorts a case's rows into question, evidence, reasoning and conclusion.

The question and the evidence are trusted and the reasoning is never seen, so a doubtful row goes to the conclusion,
where it has to be verified.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache

from engverify.reading.cases.item_heads import split_field, split_label
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import asserts_something, phrases
from engverify.reading.citations import without_citations
from engverify.reading.references import names_a_document
from engverify.reading.words import word_lists

_RESTRICTIVE_CLAUSE = re.compile(r" (?:that|which) (?:will|can|may|does|is)\b.*")
"""In a title such as "Largest packet that will not fragment" it names the thing sought."""
_LONGEST_SIGNPOST = 7
_NUMBERING = re.compile(
    r"^\W*(?:(?i:step|part|section) \w{1,2}\b[.:)]?|\d+(?:\.\d+)*[.)]|\d(?:\.\d)*(?= [A-Z][a-z]{2})|[A-Z][.)] )"
)


class Role(StrEnum):
    QUESTION = "question"
    EVIDENCE = "evidence"
    REASONING = "reasoning"
    CONCLUSION = "conclusion"


@dataclass(frozen=True, slots=True)
class Name:
    """A section's name at the start of a row, and the text after it."""

    role: Role
    firm: bool
    rest: str


@dataclass
class Sections:
    title: str = ""
    heading: Row | None = None
    rows: dict[Role, list[Row]] = field(default_factory=lambda: {role: [] for role in Role})
    named: set[Role] = field(default_factory=set)
    """The sections that the file names, as opposed to those that were inferred."""


@cache
def _names() -> dict[str, tuple[Role, bool]]:
    lists = word_lists("cases")["sections"]
    return {name: (Role(role), kind == "firm") for kind in lists for role in lists[kind] for name in lists[kind][role]}


def _look_up(name: str) -> tuple[Role, bool] | None:
    words = name.lower().replace("’", "'").split()
    while words and " ".join(words) not in _names() and words[0] in word_lists("cases")["qualifiers"].split():
        del words[0]
    is_of_sources = 1 < len(words) <= 3 and set(words) <= set(word_lists("cases")["source_words"].split())
    return _names().get(" ".join(words)) or ((Role.EVIDENCE, True) if is_of_sources else None)


def section_name(row: Row) -> Name | None:
    if row.form not in (Form.HEADING, Form.PROSE):
        return None
    text = _NUMBERING.sub("", row.text) if row.form is Form.HEADING else row.text
    match = re.fullmatch(
        r"[^\w\"“(]*([A-Za-z][A-Za-z'’;&/ -]{0,50}?) ?(\([^()]*\))?(?:\s*:(.*)| [—–-] (.*)|[^\w.,]*)", text
    )
    if not match:
        return None
    aside, rest = (match[2] or "()")[1:-1], (match[3] or match[4] or "").strip()
    found = [_look_up(part) for part in re.split(r" and | ?[&/] ?", match[1])]
    known = [name for name in found if name]
    roles = {role for role, _ in known}
    if not known or (len(known) < len(found) and not found[0]):
        return None
    if row.form is Form.PROSE:
        stands_alone = match[3] is None and match[4] is None
        if (stands_alone and not row.opens and not text.isupper()) or (text[0].islower() and match[3] is None):
            return None
        if match[1] == "Q" and not re.search(r"[a-z]{3} [a-z]|\?", rest):
            return None  # A flow rate.
    if len(roles) > 1 and Role.CONCLUSION not in roles and Role.REASONING in roles:
        return Name(Role.CONCLUSION, False, rest)
    role = next(role for role in (Role.CONCLUSION, Role.EVIDENCE, Role.QUESTION, Role.REASONING) if role in roles)
    if role is Role.CONCLUSION and _carries_a_claim(aside):
        rest = f"{aside} {rest}".strip()
    return Name(role, any(firm for _, firm in known), rest)


def _carries_a_claim(heading: str) -> bool:
    words = without_citations(_NUMBERING.sub("", heading))
    has_value = re.search(r"(?<![\w-])\d", words)
    return asserts_something(heading) or bool(has_value) or len(words.split()) > _LONGEST_SIGNPOST


def sort_rows(rows: Sequence[Row]) -> Sections:
    return _Sorter(rows).run()


class _Sorter:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.names = [section_name(row) for row in rows]
        pairs = [(row, name) for row, name in zip(rows, self.names, strict=True) if name]
        self.headed = {name.role for row, name in pairs if name.firm and row.form is Form.HEADING}
        self.section_levels = {row.level for row, name in pairs if name.firm and row.form is Form.HEADING}
        self.has_question = any(name.role is Role.QUESTION and name.firm for _, name in pairs)
        self.sections = Sections()
        self.role: Role | None = None
        self.level = 0
        """The level of the heading that opened the current section; 0 if a label did."""
        self.aside: Row | None = None
        """A `Reasoning:` label inside another section, while its text lasts."""
        self.preamble: list[list[Row]] = []

    def run(self) -> Sections:
        for index, (row, name) in enumerate(zip(self.rows, self.names, strict=True)):
            if self._in_aside(index):
                self.sections.rows[Role.REASONING].append(row)
            elif row.form is Form.HEADING:
                self._heading(index, row, name)
            else:
                self._body(row, name)
        self._place_preamble()
        return self.sections

    def _in_aside(self, index: int) -> bool:
        row, label, name = self.rows[index], self.aside, self.names[index]
        if label is None:
            return False
        awaited = self.rows[index - 1] is label and label.text.endswith(":") and not label.marker
        ends = row.form is Form.HEADING or (name and name.role is Role.CONCLUSION) or split_field(row.text)
        if ends or (row.opens and row.level <= label.level and not awaited):
            self.aside = None
        return self.aside is not None

    def _open(self, role: Role, row: Row, rest: str) -> None:
        if role is Role.EVIDENCE and self.sections.rows[role]:
            # A second list, such as "References", must not run on into the first one's last item.
            self.sections.rows[role].append(Row(Form.HEADING, "", row.pin))
        self.role, self.level = role, row.level if row.form is Form.HEADING else 0
        self.sections.named.add(role)
        if rest or role is Role.REASONING:
            self._keep(replace(row, form=Form.PROSE, text=rest, opens=True, level=0, marker=""))

    def _keep(self, row: Row) -> None:
        if self.role:
            self.sections.rows[self.role].append(row)
        elif self.preamble and not row.opens and not _is_metadata(row) and not _is_metadata(self.preamble[-1][0]):
            self.preamble[-1].append(row)
        else:
            self.preamble.append([replace(row, opens=True)])

    def _heading(self, index: int, row: Row, name: Name | None) -> None:
        nested = 0 < self.level < row.level
        if self._starts_item(index, row, name, nested):
            if self.role is not Role.EVIDENCE:
                self._open(Role.EVIDENCE, replace(row, level=max(1, row.level - 1)), "")
            self._keep(row)
        elif self.role is None and not self.sections.title and self._is_title(index, name):
            self.sections.title = row.text
            if asserts_something(_RESTRICTIVE_CLAUSE.sub("", row.text)):
                self.sections.rows[Role.CONCLUSION].append(row)
            elif row.text.endswith("?") and not self.has_question:
                self.sections.rows[Role.QUESTION].append(row)
            else:
                self.sections.heading = row
        elif name and (not nested or self._breaks_out(name)):
            is_topic = name.role is Role.EVIDENCE or (
                name.role is Role.CONCLUSION and not name.firm and self._is_signpost(index, name.rest)
            )
            self._open(name.role, row, "" if is_topic else name.rest)
        else:
            if not nested or (self.role is Role.QUESTION and not name and row.level in self.section_levels):
                self.role, self.level = Role.CONCLUSION, row.level
            if self.role in (Role.EVIDENCE, Role.REASONING) or not self._is_signpost(index, row.text):
                self._keep(row)

    def _is_signpost(self, index: int, text: str) -> bool:
        """A heading with nothing under it announces nothing, so it is itself what the author has to say."""
        below = self.rows[index + 1 : index + 2]
        has_body = bool(below) and (below[0].form is not Form.HEADING or below[0].level > self.rows[index].level)
        return has_body and not _carries_a_claim(text) and not text.endswith("?")

    def _is_title(self, index: int, name: Name | None) -> bool:
        if name is None:
            return True
        above_sections = bool(self.section_levels) and self.rows[index].level < min(self.section_levels)
        return not name.firm and above_sections

    def _starts_item(self, index: int, row: Row, name: Name | None, nested: bool) -> bool:
        if nested and self.role in (Role.REASONING, Role.CONCLUSION) and Role.EVIDENCE in self.sections.named:
            return False
        label = split_label(row.text)
        if label and label.worded and (self.role is not None or Role.EVIDENCE not in self.headed):
            return not (nested and self.role is Role.REASONING and Role.EVIDENCE in self.headed)
        if self.role is not Role.EVIDENCE or (name and (name.firm or not nested)):
            return False
        following = split_field(self.rows[index + 1].text) if index + 1 < len(self.rows) else None
        return bool(following and following[0] in ("source", "passage")) or (
            not self.level and names_a_document(row.text)
        )

    def _breaks_out(self, name: Name) -> bool:
        """Whether a sub-heading opens a section of its own."""
        if name.role is self.role:
            return name.firm and self.role in (Role.QUESTION, Role.CONCLUSION)
        if name.firm:
            return name.role in (Role.CONCLUSION, Role.REASONING) or name.role not in self.sections.named
        if name.role is Role.CONCLUSION:
            return self.role is Role.QUESTION or Role.CONCLUSION not in self.headed
        return self.role is Role.QUESTION

    def _body(self, row: Row, name: Name | None) -> None:
        label = split_label(row.text) if row.form is Form.PROSE else None
        if name and name.role is Role.REASONING and self.role is not Role.REASONING:
            inside_conclusion = self.role is Role.CONCLUSION and (self.level or row.marker)
            if inside_conclusion or (self.role is Role.EVIDENCE and self.level and row.marker):
                self.aside = row
                self.sections.rows[Role.REASONING].append(row)
            else:
                self._open(Role.REASONING, row, name.rest)
        elif name and self._label_opens(row, name):
            keeps_label = not name.firm and name.role is not Role.EVIDENCE and name.rest
            self._open(name.role, row, row.text if keeps_label else name.rest)
        elif label and label.worded and label.set_off and self._awaits_evidence():
            self._open(Role.EVIDENCE, row, "")
            self._keep(row)
        elif not (name and name.role is self.role and not name.rest):
            self._keep(row)

    def _awaits_evidence(self) -> bool:
        unseen = Role.EVIDENCE not in self.sections.named | self.headed
        return (
            unseen
            and self.role in (None, Role.QUESTION)
            and not any(name and name.role is Role.EVIDENCE and name.firm for name in self.names)
        )

    def _label_opens(self, row: Row, name: Name) -> bool:
        if name.role is self.role:
            return self.role is Role.QUESTION and name.firm
        if self.level and name.role in self.headed:
            return self.role is Role.QUESTION and name.role is Role.CONCLUSION and name.firm
        if name.firm:
            if name.role is Role.CONCLUSION:
                return not (self.role is Role.EVIDENCE and row.level > 1)
            if self.role is Role.CONCLUSION and self.level and name.rest:
                return False
            return name.role not in self.sections.named or self.role not in (Role.CONCLUSION, Role.REASONING)
        if self.role is Role.CONCLUSION:
            return name.role is Role.EVIDENCE and not name.rest and name.role not in self.sections.named
        if self.role is Role.REASONING:
            return name.role is Role.CONCLUSION and not any(
                n and n.firm and n.role is name.role for n in self.names[self.rows.index(row) :]
            )
        if self.role is Role.EVIDENCE and (row.level or (split_field(row.text) and not row.opens)):
            return False
        return not row.level or self.role is None

    def _without_plain_title(self) -> list[list[Row]]:
        """A file with no markup may still open with a line that only names its subject."""
        first = self.preamble[0] if self.preamble else []
        is_laid_out = self.has_question and Role.CONCLUSION in self.sections.named and not self.sections.title
        if not is_laid_out or len(first) != 1 or first[0].pin != self.rows[0].pin:
            return self.preamble
        row = first[0]
        if row.table or row.marker or re.search(r"[=<>≤≥:]|[.?!]$", row.text) or asserts_something(row.text):
            return self.preamble
        self.sections.title, self.sections.heading = row.text, row
        return self.preamble[1:]

    def _place_preamble(self) -> None:
        """Text above the first section sets the scene, unless it claims something beside a question asked later."""
        placed: dict[Role, list[Row]] = {Role.QUESTION: [], Role.CONCLUSION: []}
        for paragraph in self._without_plain_title():
            text = " ".join(row.text for row in paragraph)
            if _is_metadata(paragraph[0]):
                role = Role.QUESTION
                if not self.sections.title and text.lower().startswith("title:"):
                    self.sections.title = text[len("title:") :].strip(" \"'")
            elif "?" in text or (not self.has_question and Role.CONCLUSION in self.sections.named):
                role = Role.QUESTION
            else:
                role = Role.CONCLUSION if _carries_a_claim(text) or paragraph[0].table else Role.QUESTION
            placed[role] += paragraph
        for role, rows in placed.items():
            self.sections.rows[role] = sorted([*rows, *self.sections.rows[role]], key=lambda row: row.pin.line)


def _is_metadata(row: Row) -> bool:
    label, colon, _ = row.text.partition(":")
    return bool(colon and phrases("metadata").fullmatch(label.strip(" .")))
