"""Turns what the shelf opens into a packet's evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engverify.library.shelf import Opened, Shelf, Unopened
from engverify.model.packet import Access, Evidence, Passage
from engverify.reading.cases.passages import texts_of
from engverify.reading.codes import same_document
from engverify.reading.references import Reference, find_references, is_anonymous, is_attribution, is_given, read_source


class Librarian:
    """Serves one review, and remembers which files it opened for it."""

    def __init__(self, shelf: Shelf, editions: Sequence[str]) -> None:
        self._shelf = shelf
        self._declared = [read_source(edition) for edition in editions]
        self.opened: dict[str, Path] = {}

    def cited_by(self, claim: Passage) -> tuple[Evidence, ...]:
        """One item for each reference in the claim, pinned to where the claim makes it."""
        items: dict[tuple[str, str, tuple[str, ...]], Evidence] = {}
        for sentence in claim.sentences:
            for reference in find_references(sentence.content):
                key = (reference.name, reference.edition, reference.clauses)
                if key not in items and is_attribution(sentence.content, reference):
                    source = sentence.slice(reference.start, reference.end)
                    item = Evidence(len(items) + 1, f"Source {len(items) + 1}", source.pin(), Passage(), source=source)
                    match self._open(reference, ()):
                        case Opened(_, title, passage):
                            items[key] = replace(item, passage=passage, title=title, access=Access.OPENED)
                        case Unopened(tried):
                            items[key] = replace(item, access=Access.UNOPENED, tried=tried)
        return tuple(items.values())

    def with_original(self, item: Evidence, *, as_quoted: bool) -> Evidence:
        """An item that only names its source takes the library's text as its passage."""
        if not item.source or is_given(item.source.content) or is_anonymous(item.source.content):
            return item
        quoted = [text.content for text in texts_of(item.passage)]
        found = self._open(read_source(item.source.content), quoted)
        if isinstance(found, Opened):
            if quoted:
                return replace(item, original=found.passage, access=Access.OPENED)
            return replace(item, passage=found.passage, access=Access.OPENED)
        if found.absent and as_quoted:
            return replace(item, access=Access.AS_QUOTED)
        alternative = " Or pass --as-quoted to accept the quote." if found.absent and quoted else ""
        return replace(item, access=Access.UNOPENED, tried=found.tried + alternative)

    def _open(self, reference: Reference, quoted: Sequence[str]) -> Opened | Unopened:
        declared = (known.edition for known in self._declared if same_document(known.key, reference.key))
        found = self._shelf.open(replace(reference, edition=reference.edition or next(declared, "")), quoted)
        if isinstance(found, Opened):
            self.opened[found.document.name] = found.document.path
        return found
