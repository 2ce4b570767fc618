"""The documents in the source folders, and what a reference opens among them.

A reference only ever selects from the listing of those folders. It is never used as a path.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engverify.library.clauses import clause_lines, lines_like, read_lines
from engverify.library.documents import Document, open_document
from engverify.model.packet import Passage
from engverify.reading.citations import Kind
from engverify.reading.references import Reference, find_references, source_words
from engverify.reading.words import terms

LONGEST_PASSAGE = 20_000
# These lie inside the clause that is cited with them, or mean nothing in a text file.
_NOT_LOOKED_UP = ("page ", "note ", "exception ", "sheet ")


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


class Shelf:
    """Nothing is read until a reference is opened."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        named: dict[str, Path] = {}
        for folder in self._folders:
            for path in _files_within(folder):
                name = (folder.resolve().name / path.relative_to(folder)).as_posix()
                if path.resolve() not in named.values():
                    named[path.as_posix() if name in named else name] = path.resolve()
        return tuple(open_document(path, name) for name, path in named.items())

    def open(self, reference: Reference, quoted: Sequence[str] = ()) -> Opened | Unopened:
        """With no clause to go by, `quoted` sentences find the place in a long document."""
        if reference.kind is Kind.LINK:
            return Unopened("Links are not followed. Save a copy in a source folder and cite it by its file name.")
        named = self.named_by(reference)
        current = [document for document in named if document.identity.is_edition(reference.edition)]
        if reference.edition and any(document.identity.edition for document in current):
            current = [document for document in current if document.identity.edition]
        readable = [document for document in current if document.content]
        if not readable:
            return Unopened(self._why_absent(reference, named, current))
        clauses = [clause for clause in reference.clauses if not clause.startswith(_NOT_LOOKED_UP)]
        holders = [document for document in readable if not _missing(document, clauses)]
        if not holders and not reference.name:
            return Unopened(self._why_absent(reference, [], []))
        if not holders:
            missing = ", ".join(_missing(readable[0], clauses))
            return Unopened(
                f"Opened {_names(readable)}, which has no {missing}. Check the number and the edition.", False
            )
        if len({document.content.sha256 for document in holders if document.content}) > 1:
            return Unopened(f"It could be any of {_names(holders)}. Name the document and edition, or the file.", False)
        return _read(holders[0], clauses, quoted)

    def named_by(self, reference: Reference) -> list[Document]:
        """Every document that the reference could mean, in any edition."""
        return [document for document in self.documents if _is_meant(document, reference)]

    def search(self, text: str, within: Document | None = None, limit: int = 5) -> list[Opened]:
        """The clauses, paragraphs and tables that best match the words of `text`, best first."""
        wanted = set(terms(text))
        found: list[Opened] = []
        for document in [within] if within else self.documents:
            if content := document.content:
                lines = lines_like(content, range(len(content.lines)), [text])
                title, passage = read_lines(content, document.name, lines, "")
                shared = wanted & set(terms(" ".join(content.lines[index] for index in lines)))
                found += (
                    [Opened(document, title, passage, "", tuple(lines), len(shared) / len(wanted))] if lines else []
                )
        return sorted(found, key=lambda opened: -opened.score)[:limit]

    def referred_to(self, opened: Opened, limit: int = 8) -> list[Opened]:
        """The other clauses and tables of its own document that the passage refers to, in the order of mention."""
        references = (found for text in opened.passage.sentences for found in find_references(text.content))
        clauses = dict.fromkeys(clause for found in references if not found.name for clause in found.clauses)
        read = (_read(opened.document, [clause], ()) for clause in clauses if not _missing(opened.document, [clause]))
        return [found for found in read if isinstance(found, Opened) and found.lines != opened.lines][:limit]

    def _why_absent(self, reference: Reference, named: list[Document], current: list[Document]) -> str:
        if not self._folders:
            return (
                "There is no source folder. Put a Markdown or text copy in ./sources, or name a folder with --sources."
            )
        if not reference.name:
            return f"No readable document in {self._where()} has that clause. Name the document, and add a copy of it."
        if current:
            return f"Found {current[0].name}, but {current[0].problem}."
        if named:
            return f"Found only another edition ({named[0].identity.edition}), in {named[0].name}. Add the one cited."
        return f"No file name or title in {self._where()} matches {reference.name}. Add a Markdown or text copy."

    def _where(self) -> str:
        return ", ".join(f"{folder.resolve().name}/" for folder in self._folders)


def _files_within(folder: Path) -> Iterator[Path]:
    """Skips hidden files, and links that lead out of the folder."""
    root = folder.resolve()
    for directory, subdirectories, names in os.walk(folder):
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        for name in sorted(names):
            path = Path(directory, name)
            if not name.startswith(".") and path.is_file() and path.resolve().is_relative_to(root):
                yield path


def _is_meant(document: Document, reference: Reference) -> bool:
    if reference.kind is Kind.FILE:
        return f"/{document.name}".lower().endswith("/" + reference.name.replace("\\", "/").removeprefix("./").lower())
    if not reference.name:
        return document.content is not None and bool(reference.clauses)
    # "The datasheet" could be any datasheet, so without a clause to confirm it, it names none.
    vague = reference.kind is None and not terms(source_words("document_words").sub("", reference.name))
    return document.identity.is_named_by(reference) and (not vague or bool(reference.clauses))


def _missing(document: Document, clauses: Sequence[str]) -> list[str]:
    missing = [clause for clause in clauses if not document.content or not clause_lines(document.content, clause)]
    return [clause if " " in clause else f"clause {clause}" for clause in missing]


def _names(documents: Sequence[Document]) -> str:
    return ", ".join(document.name for document in documents[:5])


def _read(document: Document, clauses: Sequence[str], quoted: Sequence[str]) -> Opened | Unopened:
    content = document.content
    assert content is not None
    cited = sorted({index for clause in clauses for index in clause_lines(content, clause)})
    indexes = cited or list(range(len(content.lines)))
    if sum(len(content.lines[index].strip()) for index in indexes) > LONGEST_PASSAGE:
        if not quoted:
            return Unopened(
                f"Opened {document.name}, but what is cited is over {LONGEST_PASSAGE:,} characters. Cite one clause.",
                False,
            )
        indexes = lines_like(content, indexes, quoted)
    title, passage = read_lines(content, document.name, indexes, ", ".join(clauses))
    if not passage.sentences and not passage.tables:
        return Unopened(
            f"Opened {document.name}, which has no such text there. Add a copy with the clause in it.", False
        )
    return Opened(document, title, passage, ", ".join(clauses), tuple(indexes))
