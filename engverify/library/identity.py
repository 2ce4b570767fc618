"""What a document is, judged from its file name and what it calls itself, and whether a reference means it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engverify.reading.citations import Kind, find_citations
from engverify.reading.codes import Key, document_key, editions_differ, name_parts
from engverify.reading.references import Reference, read_source, source_words
from engverify.reading.words import terms


@dataclass(frozen=True, slots=True)
class Identity:
    names: tuple[str, ...]
    """The file's name, the title, and whatever its first lines label as its designation or edition."""
    edition: str

    def is_named_by(self, reference: Reference) -> bool:
        if reference.kind is None:
            return self._has_words(reference.name)
        return any(_designates(name, reference) for name in self.names)

    def is_edition(self, edition: str) -> bool:
        return not editions_differ(self.edition, edition)

    def _has_words(self, name: str) -> bool:
        own = {term for known in self.names for term in terms(known.replace("_", " "))}
        # A word such as "other" carries no meaning in prose, but it does in a title.
        wanted = set(terms(name)) | {word.lower() for word in re.findall(r"\b[A-Z][a-z]{3,}", name) if not terms(word)}
        own |= {part for known in self.names for part in name_parts(known)}
        return bool(wanted) and wanted <= own


def identify(file_stem: str, own_names: Sequence[str] = ()) -> Identity:
    names = [*own_names, file_stem]
    editions = (_edition(name) for name in names)
    return Identity(tuple(names), next((edition for edition in editions if edition), ""))


def _edition(name: str) -> str:
    spaced = name.replace("_", " ")
    # File names are often in lower case, with hyphens for spaces: aci-318-19, sp-207-rev-c.
    as_cited = re.sub(r"(?<=[A-Z])-|-(?=[A-Z]{2}|(?:19|20)\d\d$)", " ", spaced.upper())
    for spelling in (spaced, as_cited, re.sub(r"(?i)[ -]rev[ .-]*(?=\w{1,2}$)", ", Rev ", spaced.upper())):
        if edition := read_source(spelling).edition:
            return edition
    return ""


def _designates(name: str, reference: Reference) -> bool:
    if source_words("companions").search(name.replace("_", " ")) and reference.kind is Kind.STANDARD:
        own = read_source(name)
        is_own = (
            own.kind is Kind.STANDARD and " " in name and not source_words("companions").search(name.split(" ")[-1])
        )
        return is_own and own.key == reference.key and not re.search(r"(?i)notes|summary|example", name)
    spellings = {name_parts(reference.name), reference.key}
    cited = {document_key(found.name) for found in find_citations(name) if found.kind is Kind.STANDARD}
    return reference.key in cited or any(_has_run(name_parts(name), spelling) for spelling in spellings)


def _has_run(parts: Key, run: Key) -> bool:
    return any(parts[start : start + len(run)] == run for start in range(len(parts)))
