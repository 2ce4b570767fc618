"""The files in the source folders, each with its identity and its entry in the index."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from engverify.library.content import Content, UnreadableError
from engverify.library.descriptions import Description, description_of
from engverify.library.identity import Identity, identify
from engverify.library.index.cache import cache_folder, remove_unused
from engverify.library.index.entries import ChangedError, Entry, Extent, Summary, entry_for
from engverify.library.index.progress import with_progress
from engverify.library.index.ranking import Matches, Query
from engverify.library.index.stamps import Stamps, hash_of
from engverify.library.origins import Origin, read_origin


class Document:
    """One file, for the length of one review. Each part of it is loaded when it is first asked for."""

    def __init__(self, path: Path, name: str, description: Description, cache: Path, stamps: Stamps) -> None:
        self.path = path
        self.name = name
        """As pins show it: the source folder's name, then the path within it."""
        self.description = description
        self._stamps = stamps
        self._failure = ""
        self._entry: Entry | None = None
        try:
            self._entry = entry_for(cache, path, stamps.hash_of(path))
        except UnreadableError as problem:
            self._failure = str(problem)

    @property
    def sha256(self) -> str:
        return self._entry.sha256 if self._entry else ""

    @property
    def is_indexed(self) -> bool:
        return not self._entry or self._entry.is_built

    @property
    def problem(self) -> str:
        """Why there is no content."""
        return self.summary.problem or self._failure

    @cached_property
    def summary(self) -> Summary:
        try:
            return self._entry.summary if self._entry else Summary()
        except Exception as error:
            self._fail(error)
            return Summary()

    @cached_property
    def identity(self) -> Identity:
        return _identity(self.path.stem, self.summary.names, self.description)

    @cached_property
    def origin(self) -> Origin | None:
        """Where `engverify sources fetch` got the file, unless it has been changed since."""
        origin = read_origin(self.path)
        return origin if origin and origin.sha256 == self.sha256 else None

    @cached_property
    def content(self) -> Content | None:
        """The file is hashed once more, since its size and times, by which it was listed, can stay as they were."""
        if not self._entry or self.problem:
            return None
        try:
            if hash_of(self.path) != self.sha256:
                raise ChangedError
            return self._entry.content()
        except Exception as error:
            self._fail(error)
            return None

    def matches(self, query: Query) -> Matches | None:
        if not self._entry or self.problem:
            return None
        try:
            return Matches(self._entry.matches(query.expressions), self._entry.extents)
        except Exception as error:
            self._fail(error)
            return None

    def pieces_with(self, expression: str) -> list[Extent]:
        """Those that match one FTS5 expression."""
        if not self._entry or self.problem:
            return []
        try:
            return [self._entry.extents[row] for row in self._entry.matches([expression])[0]]
        except Exception as error:
            self._fail(error)
            return []

    def _fail(self, error: Exception) -> None:
        """Whatever goes wrong with one file must not stop the others."""
        if isinstance(error, ChangedError):
            self._stamps.forget()
        unexpected = f"reading it failed ({type(error).__name__}: {error}); save it again, or in another format"
        self._failure = str(error) if isinstance(error, UnreadableError) else unexpected


def list_documents(folders: Sequence[Path], descriptions: Sequence[Description]) -> tuple[Document, ...]:
    cache = cache_folder()
    stamps = Stamps(cache, folders)
    names: dict[Path, str] = {}
    taken: set[str] = set()
    for folder in folders:
        root = folder.resolve()
        for within, path in _files_within(root, cache):
            name = (root.name / within).as_posix()
            taken.add(names.setdefault(path, (folder / within).as_posix() if name in taken else name))
    documents = tuple(
        Document(path, name, description_of(name, descriptions), cache, stamps) for path, name in names.items()
    )
    stamps.save()
    return documents


def index(documents: Sequence[Document]) -> None:
    """Builds the entries that are missing, where a person can see how far it has come."""
    if new := {document.path: document for document in documents if not document.is_indexed}:
        from engverify.library.apart import one_reader

        remove_unused(cache_folder())
        with one_reader():
            for path in with_progress(list(new)):
                _ = new[path].summary


def _files_within(root: Path, cache: Path) -> Iterator[tuple[Path, Path]]:
    """Each file as listed and as resolved. Skips hidden and lock files, rule packs, and links out of the folder."""
    for directory, subdirectories, names in os.walk(root):
        visible = (name for name in subdirectories if not name.startswith("."))
        subdirectories[:] = sorted(name for name in visible if Path(directory, name) != cache)
        for name in sorted(names):
            path = Path(directory, name)
            if not name.startswith((".", "~$")) and not name.lower().endswith(".pack.toml") and os.path.isfile(path):
                resolved = path.resolve() if path.is_symlink() else path
                if resolved.is_relative_to(root):
                    yield path.relative_to(root), resolved


@lru_cache(maxsize=8192)
def _identity(stem: str, own_names: tuple[str, ...], description: Description) -> Identity:
    """A designation in the settings replaces every name that was read, since those may be what misleads."""
    given = tuple(name for name in (description.designation, description.title, description.doi) if name)
    found = identify(stem, (*given, *own_names))
    if description.designation:
        stated = identify(description.designation, given)
        found = replace(stated, edition=stated.edition or found.edition)
    names = tuple(dict.fromkeys((*found.names, *description.aliases)))
    return replace(found, names=names, edition=description.edition or found.edition)
