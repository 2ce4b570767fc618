"""Citations in the conclusion that the evidence does not list, and listed sources that nobody could find."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.derive.sourcing.uses import Mention, Use, clauses_overlap
from engverify.model.packet import Packet
from engverify.model.pins import Pin, Text
from engverify.reading.cases.passages import texts_of
from engverify.reading.citations import Kind, find_citations, item_key
from engverify.reading.codes import name_parts, same_document
from engverify.reading.references import Reference, find_references, is_anonymous, is_attribution, source_words
from engverify.reading.words import terms

# Past this, a bare E24 or E70 is a resistor series or an electrode.
_HIGHEST_BARE_LABEL = 9


@dataclass(frozen=True, slots=True)
class Unlisted:
    written: str
    at: Pin
    is_document: bool


@dataclass(frozen=True, slots=True)
class Anonymous:
    use: Use
    source: Text
    admitted: bool
    """The conclusion says that it is provisional."""


def find_unlisted(packet: Packet, mentions: Sequence[Mention]) -> Iterator[Unlisted]:
    listed = _listed_texts(packet)
    yield from _unlisted_items(packet, " ".join(listed))
    if packet.is_claim and packet.evidence:
        return  # Each citation in a claim has become an item, and any other name is part of what it says.
    references = [reference for text in listed for reference in find_references(text)]
    references += [reference for text in packet.editions for reference in find_references(text)]
    words = {term for text in listed for term in terms(text)}
    for mention in mentions:
        leans_on = is_attribution(mention.clause.content, mention.reference) and not mention.set_aside
        only_remarks = source_words("other_editions").search(mention.clause.content)
        if leans_on and not only_remarks and not _is_listed(mention.reference, references, words, " ".join(listed)):
            yield Unlisted(mention.written, mention.at, is_document=True)


def _listed_texts(packet: Packet) -> list[str]:
    texts = [text.content for text in texts_of(packet.question)]
    for item in packet.evidence:
        texts += [item.title, item.source.content if item.source else ""]
        texts += [text.content for text in texts_of(item.passage)]
    return texts


def _unlisted_items(packet: Packet, listed: str) -> Iterator[Unlisted]:
    keys = {item_key(item) for item in packet.evidence}
    is_case = bool(packet.question.sentences) or any(
        not item.source or item.at not in item.source.lines or item.original for item in packet.evidence
    )
    for text in texts_of(packet.conclusion):
        for citation in find_citations(text.content):
            written = text.content[citation.start : citation.end]
            missing = [key for key in citation.items if key not in keys]
            if not missing or re.search(
                rf"(?i)(?<!\w){re.escape(written.strip('()[]') if written[1:2].isalpha() else written)}(?!\w)", listed
            ):
                continue
            is_bare = re.fullmatch(r"E\d+", written)
            if is_bare and (int(missing[0]) > _HIGHEST_BARE_LABEL or not is_case):
                continue
            if is_case or written[0] in "([":
                yield Unlisted(written, text.pin(citation.start), is_document=False)


def _is_listed(reference: Reference, listed: Sequence[Reference], words: set[str], text: str) -> bool:
    if reference.kind is Kind.STANDARD:
        known = any(other.kind and same_document(other.key, reference.key) for other in listed)
        known = known or " ".join(name_parts(reference.name)) in " ".join(name_parts(text))
    elif reference.kind:
        known = reference.name.lower() in text.lower()
    else:
        known = not reference.name or bool(set(reference.key) & words)
    clauses = [clause for other in listed for clause in other.clauses]
    # Where the evidence gives no clause numbers at all, one in the conclusion adds a location, not a source.
    placed = [
        clause for clause in reference.clauses if not clause.startswith(("page", "note", "equation", "exception"))
    ]
    return known and (not clauses or all(_is_among(clause, clauses, text) for clause in placed))


def _is_among(clause: str, clauses: Sequence[str], text: str) -> bool:
    number = clause.split()[-1]
    return any(clauses_overlap(number, other.split()[-1]) for other in clauses) or (
        not number.isdigit() and number in text
    )


def find_anonymous(packet: Packet, uses: Sequence[Use]) -> Iterator[Anonymous]:
    admitted = any(source_words("provisional").search(text.content) for text in texts_of(packet.conclusion))
    for use in uses:
        source = use.item.source
        is_put_by = (use.context_only or use.set_aside_at) and not use.relied_on
        if source and is_anonymous(source.content) and not is_put_by:
            yield Anonymous(use, source, admitted)
