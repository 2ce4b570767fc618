"""The documents in the source folders, and what a reference or a search opens among them.

A reference only ever selects from the listing of those folders. It is never used as a path.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engverify.library import naming
from engverify.library.descriptions import Description
from engverify.library.opening import Opened, Unopened, has_all, open_in
from engverify.library.origins import doi_in
from engverify.reading.citations import Kind
from engverify.reading.references import Reference

if TYPE_CHECKING:
    from engverify.library.holdings import Document

__all__ = ["Opened", "Shelf", "Unopened"]

_NAMES_SHOWN = 5


class Shelf:
    """Serves one review. Nothing is read, and the index is not even imported, until a document is asked for."""

    def __init__(
        self, folders: Sequence[Path], descriptions: Sequence[Description] = (), jurisdiction: str = ""
    ) -> None:
        self._folders = folders
        self._descriptions = descriptions
        self._jurisdiction = jurisdiction

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        """All of them, indexed."""
        return self._indexed(self._listed)

    def open(self, reference: Reference, quoted: Sequence[str] = ()) -> Opened | Unopened:
        """With no clause to go by, `quoted` sentences find the place in a long document."""
        named = self.named_by(reference)
        current = naming.in_edition(named, reference.edition)
        readable = [document for document in current if document.content]
        if not readable:
            return Unopened(self._why_absent(reference, named, current))
        holders = [document for document in readable if has_all(document, reference.clauses)]
        if not holders:
            return self._why_missing(reference, readable)
        holders = naming.nearest(holders, self._jurisdiction)
        if len({document.sha256 for document in holders}) > 1:
            tried = f"It could be any of {_names(holders)}. Name the document and edition, or the file."
            return Unopened(tried, False, candidates=tuple(holders))
        return open_in(holders[0], reference.clauses, quoted)

    def open_clause(self, document: Document, clause: str) -> Opened | Unopened:
        return open_in(document, [clause])

    def named_by(self, reference: Reference) -> list[Document]:
        """Every document that the reference could mean, in any edition."""
        if not reference.name:
            return self._with_numbers(reference.clauses)
        # A file name or an address is known without reading any document.
        by_place = reference.kind is Kind.FILE or (reference.kind is Kind.LINK and not doi_in(reference.name))
        listed = self._listed if by_place else self.documents
        meant = [document for document in listed if naming.is_meant(document, reference)]
        if not meant and reference.kind is Kind.FILE and " " in reference.name:
            # In "per Acme spec.pdf", the first word may be no part of the file's name.
            return self.named_by(replace(reference, name=reference.name.partition(" ")[2]))
        return list(self._indexed(meant))

    def mentioned_in(self, text: str) -> list[Reference]:
        """Names that only the library shows to be documents: "EPANET", "Sandia PV module table", an alias."""
        found = [mention for document in self.documents for mention in naming.mentions(document, text)]
        kept: list[Reference] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or kept[-1].end <= mention.start:
                kept.append(mention)
        return kept

    def other_editions(self, document: Document) -> list[Document]:
        """Readable files with the same designation or title, and other bytes."""
        return [other for other in self.documents if not other.problem and naming.is_other_edition(document, other)]

    def search(
        self, text: str, within: Document | None = None, limit: int = 5, lines: Collection[int] = ()
    ) -> list[Opened]:
        """The clauses, paragraphs and tables that best match the words of `text`, best first.

        `lines` confines the search to a part of `within`.
        """
        if not self._folders:
            return []
        from engverify.library.searching import search

        return search([within] if within else self._searchable(), text, limit, lines)

    def on_same_subject(self, text: str, document: Document, limit: int) -> list[Opened]:
        """Passages of the other documents that have nearly every word of `text`."""
        from engverify.library.searching import search_for_all

        return search_for_all([other for other in self._searchable() if other.sha256 != document.sha256], text, limit)

    def referred_to(self, opened: Opened, limit: int = 8) -> list[Opened]:
        """The other clauses and tables that the passage refers to, in the order of mention."""
        found: dict[tuple[str, tuple[int, ...]], Opened] = {}
        for target in self._targets(opened):
            is_inside = target.document is opened.document and set(opened.lines).issuperset(target.lines)
            if not is_inside:
                found.setdefault((target.document.name, target.lines), target)
            if len(found) == limit:
                break
        return list(found.values())

    def _targets(self, opened: Opened) -> Iterator[Opened]:
        from engverify.library.referring import clauses_referred_to, open_from

        for reference in clauses_referred_to(opened):
            is_elsewhere = reference.kind is not None and not naming.is_meant(opened.document, reference)
            target = self.open(reference) if is_elsewhere else open_from(opened, reference.clauses[0])
            if isinstance(target, Opened):
                yield target

    @cached_property
    def _listed(self) -> tuple[Document, ...]:
        if not self._folders:
            return ()
        from engverify.library.holdings import list_documents

        return list_documents(self._folders, self._descriptions)

    def _indexed(self, documents: Sequence[Document]) -> tuple[Document, ...]:
        if documents:
            from engverify.library.holdings import index

            index(documents)
        return tuple(documents)

    def _searchable(self) -> list[Document]:
        """One of each set of identical copies, and none that is for another country."""
        distinct: dict[str, Document] = {}
        for document in self.documents:
            if not document.problem and not naming.is_foreign(document, self._jurisdiction):
                distinct.setdefault(document.sha256, document)
        return list(distinct.values())

    def _with_numbers(self, clauses: Sequence[str]) -> list[Document]:
        numbered = [clause for clause in clauses if not clause.startswith(("page ", "line ", "sheet ", "note "))]
        if not numbered or not self.documents:
            return []
        from engverify.library.searching import may_hold

        return [document for document in self.documents if all(may_hold(document, clause) for clause in numbered)]

    def _why_absent(self, reference: Reference, named: list[Document], current: list[Document]) -> str:
        if reference.kind is Kind.LINK and not named:
            return (
                "There is no local copy, and links are not followed during a check. "
                f"Run `engverify sources fetch {reference.name}`, or save a copy in a source folder and cite its name."
            )
        if not self._folders:
            return "There is no source folder. Put a copy in ./sources, or name a folder with --sources."
        if not reference.name:
            return f"No readable document in {self._where()} has that clause. Name the document, and add a copy of it."
        if current:
            return f"Found {current[0].name}, but {current[0].problem}."
        if named:
            return f"Found only another edition ({named[0].identity.edition}), in {named[0].name}. Add the one cited."
        return (
            f"No file name or title in {self._where()} matches {reference.name}. "
            "Add a copy, or give one that name as an alias in engverify.toml."
        )

    def _why_missing(self, reference: Reference, readable: list[Document]) -> Opened | Unopened:
        if not reference.name:
            return Unopened(self._why_absent(reference, [], []))
        part = naming.regulation_part(reference)
        holders = [document for document in readable if not part or naming.holds_part(document, part)]
        if not holders:
            return Unopened(f"Of {reference.name}, found only {_names(readable)}, without Part {part}. Add a copy.")
        return open_in(holders[0], reference.clauses)

    def _where(self) -> str:
        return ", ".join(f"{folder.resolve().name}/" for folder in self._folders)


def _names(documents: Sequence[Document]) -> str:
    more = f" and {len(documents) - _NAMES_SHOWN} more" if len(documents) > _NAMES_SHOWN else ""
    return ", ".join(document.name for document in documents[:_NAMES_SHOWN]) + more
