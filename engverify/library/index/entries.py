"""One document's SQLite file: its content, and the words of each piece. It is written once and never changed."""

from __future__ import annotations

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from engverify.library.content import READER_VERSION, Content, UnreadableError
from engverify.library.documents import read_bytes, read_content
from engverify.library.index.cache import DamagedError, mark_used, sealed, unsealed, write_whole
from engverify.library.index.pieces import pieces_of

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE parts (name TEXT PRIMARY KEY, value BLOB);
CREATE VIRTUAL TABLE words USING fts5(text, headings, content='', columnsize=0, tokenize='porter unicode61');
"""
_READER_CODE = "content documents outline subparagraphs titles formats/**/* index/entries index/pieces".split()
_CONTENTS_IN_MEMORY = 24


@dataclass(frozen=True, slots=True)
class Summary:
    names: tuple[str, ...] = ()
    problem: str = ""
    """Why the file has no content."""
    piece_count: int = 0
    page_count: int = 0
    clause_count: int = 0
    table_count: int = 0


class Extent(Struct, frozen=True, array_like=True, gc=False):
    """Of a piece. A large document has so many that, as tuples, loading them would start a full garbage collection."""

    start: int
    stop: int
    length: int
    """In characters; 0 for a heading."""

    @property
    def lines(self) -> range:
        return range(self.start, self.stop)


class Entry:
    """Each method raises `UnreadableError` if the entry has to be built and the file is no longer what was hashed."""

    def __init__(self, cache: Path, source: Path, sha256: str) -> None:
        self.sha256 = sha256
        self._source = source
        self._key = f"{sha256}-{zlib.crc32(f'{_reader_mark()} {source.suffix.lower()}'.encode(errors='replace')):08x}"
        self._file = cache / f"{self._key}.sqlite"
        self._unsaved: bytes | None = None

    @property
    def is_built(self) -> bool:
        return "summary" in vars(self) or self._file.exists()

    @cached_property
    def summary(self) -> Summary:
        mark_used(self._file)
        return self._part("summary", Summary)

    @cached_property
    def extents(self) -> tuple[Extent, ...]:
        return self._part("extents", tuple[Extent, ...])

    def content(self) -> Content:
        return _content_of(self)

    def matches(self, queries: Sequence[str]) -> list[list[int]]:
        """For each FTS5 query, the indexes into `extents` of the pieces that match it."""
        count = self.summary.piece_count

        def find(database: sqlite3.Connection) -> list[list[int]]:
            select = "SELECT rowid FROM words WHERE words MATCH ?"
            found = [[row for (row,) in database.execute(select, (query,))] for query in queries]
            if any(rows and not 0 <= min(rows) <= max(rows) < count for rows in found):
                raise DamagedError
            return found

        return self._ask(find)

    def _part(self, name: str, kind: type[T]) -> T:
        def read(database: sqlite3.Connection) -> T:
            row = database.execute("SELECT value FROM parts WHERE name = ?", (f"{self._key} {name}",)).fetchone()
            return unsealed(row[0] if row else None, kind)

        return self._ask(read)

    def _ask(self, question: Callable[[sqlite3.Connection], T]) -> T:
        """No connection is kept, so threads, forked workers and a cache that is emptied meanwhile need no care."""
        try:
            with closing(self._connect(self._unsaved)) as database:
                return question(database)
        except (sqlite3.Error, DamagedError, UnicodeDecodeError, MemoryError):
            image = self._build()
        self._unsaved = None if write_whole(self._file, image) else image
        with closing(self._connect(image)) as database:
            return question(database)

    def _connect(self, image: bytes | None) -> sqlite3.Connection:
        if image is None:
            return sqlite3.connect(f"{self._file.as_uri()}?mode=ro&immutable=1", uri=True)
        database = sqlite3.connect(":memory:")
        database.deserialize(image)
        return database

    def _build(self) -> bytes:
        data = read_bytes(self._source)
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise ChangedError
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(_SCHEMA)
            try:
                parts = _index_words(database, read_content(self._source.suffix, data))
            except UnreadableError as problem:
                parts = {"summary": Summary(problem=str(problem))}
            # The key in each name ties a part to its document, should a file be copied over another.
            rows = [(f"{self._key} {name}", sealed(value)) for name, value in parts.items()]
            database.executemany("INSERT INTO parts VALUES (?, ?)", rows)
            database.commit()
            return database.serialize()


class ChangedError(UnreadableError):
    def __init__(self) -> None:
        super().__init__("it changed while it was being read; check again")


@lru_cache(maxsize=8192)
def entry_for(cache: Path, source: Path, sha256: str) -> Entry:
    """The same object each time, so that a warm kernel keeps what it has loaded."""
    return Entry(cache, source, sha256)


@lru_cache(maxsize=_CONTENTS_IN_MEMORY)
def _content_of(entry: Entry) -> Content:
    return entry._part("content", Content)


def _index_words(database: sqlite3.Connection, content: Content) -> dict[str, object]:
    pieces = list(pieces_of(content))
    rows = ((number, piece.text, piece.headings) for number, piece in enumerate(pieces))
    database.executemany("INSERT INTO words (rowid, text, headings) VALUES (?, ?, ?)", rows)
    pages = max((place.page for place in content.places), default=0)
    return {
        "summary": Summary(content.names, "", len(pieces), pages, len(content.clauses), len(content.tables)),
        "extents": [
            Extent(piece.lines.start, piece.lines.stop, 0 if piece.is_heading else len(piece.text)) for piece in pieces
        ],
        "content": content,
    }


@cache
def _reader_mark() -> int:
    """Changes with the readers' code, so that an entry never outlives the reader that wrote it."""
    library = Path(__file__).parent.parent
    files = sorted(file for pattern in _READER_CODE for file in library.glob(f"{pattern}.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files), READER_VERSION)
