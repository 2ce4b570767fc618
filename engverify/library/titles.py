"""What a document calls itself, on its first page, in its running heads and in its metadata."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from engverify.library.formats.characters import tidy
from engverify.library.formats.draft import Draft
from engverify.library.formats.vocabulary import words
from engverify.reading.citations import Kind, find_citations
from engverify.reading.references import source_words

_HEAD_LINES = 30
_LONGEST_NAME = 200
_DOI = re.compile(r"(?i)(?:^|doi:? ?|doi\.org/)(10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)])")
_REPORT_NUMBER = re.compile(r"[A-Z]{2,}[-/ ]?(?:[A-Z]+[-/])*\d[\w./-]*\d[\w./-]*")
_FILE_NAME = re.compile(r"\.[a-z]{3,4}$")


def own_names(draft: Draft) -> tuple[str, ...]:
    """The title first. A document that it only mentions, or that it supersedes, is none of its names."""
    lines = draft.lines[: 2 * _HEAD_LINES] if draft.title_lines is None else draft.title_lines
    head = [re.sub(r"[*`]|^\s*[->] ", "", line[:300]).strip() for line in lines if line.strip()][:_HEAD_LINES]
    front = _before_the_text(head)
    stated = [name for name in map(tidy, draft.names) if _is_a_name(name)]
    dois = [found[1] for line in (*stated, *front) if (found := _DOI.search(line))]
    names = [*_regulation(head), *_title(head), *_designations(front), *stated, *dois[:1]]
    return tuple(dict.fromkeys(tidy(name) for name in names if len(name) <= _LONGEST_NAME))


def _is_a_name(text: str) -> bool:
    is_placeholder = text.lower() in words("placeholder_titles") or text.lower().startswith("microsoft word")
    return bool(re.search(r"[A-Za-z]{2}|^10\.\d", text)) and not is_placeholder and not _FILE_NAME.search(text)


def _before_the_text(head: Sequence[str]) -> Sequence[str]:
    first = (at for at, line in enumerate(head) if re.match(r"#{2,} |\d+\.(?!\d{4})|\d+ [A-Z][a-z]+$|\|", line))
    return head[: next(first, len(head))]


def _title(head: Sequence[str]) -> list[str]:
    marked = [line.lstrip("# ") for line in head if line.startswith("# ")]
    first = [re.split(r" {3,}", line.lstrip("# "))[0] for line in head[:1] if not line.startswith(("|", "---"))]
    return [title for title in marked[:1] or first if title.lower() not in words("contents_titles")]


def _regulation(head: Sequence[str]) -> Iterator[str]:
    """A volume of the Code of Federal Regulations gives its title, parts and date on separate lines."""
    text = "\n".join(map(tidy, head))
    title = re.search(r"(?m)^Title (\d+)$", text)
    parts = re.search(r"(?m)^Parts? \d+(?: to (?:\d+|End))?$", text)
    year = re.search(r"(?m)^Revised as of .*(\d{4})$", text)
    if title and parts and year:
        yield f"{title[1]} CFR {parts[0]} ({year[1]})"


def _designations(front: Sequence[str]) -> Iterator[str]:
    for line in front:
        piece = re.split(r" {3,}", line)[0]
        label, colon, value = piece.partition(":")
        if colon and label.lower() == "request for comments":
            yield f"RFC {value.strip()}"
        elif colon and source_words("identity_labels").fullmatch(label.strip(" .")):
            is_edition = any(found.kind is Kind.EDITION for found in find_citations(f"{label} {value.strip()}"))
            yield f"{label} {value.strip()}" if is_edition else value.strip()
        elif _is_edition(piece):
            yield piece
    yield from _first_number(front)


def _is_edition(line: str) -> bool:
    return any(found.start == 0 and found.kind is Kind.EDITION for found in find_citations(line)[:1])


def _first_number(front: Sequence[str]) -> Iterator[str]:
    """A line that is nothing but a designation, unless a list of other documents has begun."""
    for line in front[:12]:
        if line.endswith(":") or line.lower().startswith(tuple(words("other_documents"))):
            return
        whole = any(
            found.kind is Kind.STANDARD and found.end - found.start == len(line) for found in find_citations(line)
        )
        if whole or _REPORT_NUMBER.fullmatch(line):
            yield line
            return
