"""The packet: everything that a review may see. It never holds the author's reasoning."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from engverify.model.errors import InputError
from engverify.model.notebook import Notebook
from engverify.model.pins import Pin, Text
from engverify.model.variable import Variable as Variable


@dataclass(frozen=True, slots=True)
class Table:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True, slots=True)
class Passage:
    """Sentences in reading order, without list markers or emphasis. Inline maths keeps its `$` signs."""

    sentences: tuple[Text, ...] = ()
    tables: tuple[Table, ...] = ()


class Access(StrEnum):
    GIVEN = "given"
    """Names no outside document, so it needs no source."""
    OPENED = "opened"
    AS_QUOTED = "as_quoted"
    UNOPENED = "unopened"


class Reach(StrEnum):
    """How a library passage came to be opened."""

    CITED = "cited"
    FOUND = "found"
    """By a search for the claim's words."""
    REFERRED = "referred"
    """The cited clause refers to it."""
    OTHER_EDITION = "other_edition"


@dataclass(frozen=True, slots=True)
class Evidence:
    """One item of a case's evidence, or one library passage that a claim cites."""

    number: int
    label: str
    at: Pin
    passage: Passage
    title: str = ""
    source: Text | None = None
    context_only: bool = False
    access: Access = Access.GIVEN
    original: Passage | None = None
    """The library's own text, where `passage` is the author's quote of it."""
    tried: str = ""
    """For an unopened source: where it was looked for, and how to unblock."""
    remarks: tuple[str, ...] = ()
    """The author's comments on the item, such as its relevance. They are not evidence."""
    reach: Reach = Reach.CITED
    headings: tuple[str, ...] = ()
    """For a library passage: its document's names, then the titles of the parts that it lies in."""


@dataclass(frozen=True, slots=True)
class PackFile:
    """A rule pack as it was written."""

    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Packet:
    """A one-line claim is a packet with a conclusion and no question."""

    conclusion: Passage
    question: Passage = Passage()
    evidence: tuple[Evidence, ...] = ()
    variables: tuple[Variable, ...] = ()
    unit_definitions: tuple[str, ...] = ()
    jurisdiction: str = ""
    editions: tuple[str, ...] = ()
    notebook: Notebook | None = None
    """For an audit, which is never blind."""
    claims: tuple[Packet, ...] = ()
    """What the notebook says on a source's authority, each with the passages that it cites."""
    is_claim: bool = False
    consulted: tuple[Evidence, ...] = ()
    """For a claim: passages that it does not cite, and that may bear on it."""
    title: Text | None = None
    """A case's own heading, which says what the question is about."""
    packs: tuple[PackFile, ...] = ()
    """The user's own rule packs; the shipped ones are installed with the reviewer."""


def encoded(packet: Packet) -> bytes:
    """What a blind kernel is handed, and what the packet's hash is of."""
    import msgspec

    try:
        return msgspec.json.encode(packet)
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 30) : error.end + 30]
        raise InputError(f"The text or file name {near!a} is not valid Unicode.") from None
