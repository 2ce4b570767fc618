"""Which evidence items and documents the conclusion cites, and whether it relies on them or sets them aside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.model.packet import Evidence, Packet, Passage
from engverify.model.pins import Pin, Text
from engverify.reading.cases.passages import texts_of
from engverify.reading.cases.vocabulary import phrases
from engverify.reading.citations import cited_items, find_citations, without_citations
from engverify.reading.codes import editions_differ, same_document
from engverify.reading.references import Reference, find_references, read_source, source_words
from engverify.reading.words import terms

_CLAUSE_BREAK = re.compile(
    r";\s|,? \b(?:but|while|whereas|although|though|because|since)\b|, (?:and|so)\b(?! E?\d)"
    r"|(?=\b(?:rather than|instead of)\b)|(?=, not\b)"
)
_CONTRAST = re.compile(r"rather than|instead of|, not\b")


@dataclass(frozen=True, slots=True)
class Mention:
    """A document named in running text."""

    reference: Reference
    clause: Text
    set_aside: bool

    @property
    def at(self) -> Pin:
        return self.clause.pin(self.reference.start)

    @property
    def written(self) -> str:
        return self.clause.content[self.reference.start : self.reference.end]


@dataclass(frozen=True, slots=True)
class Use:
    """What the conclusion does with one evidence item."""

    item: Evidence
    source: Reference | None
    relied_on_at: tuple[Text, ...]
    set_aside_at: tuple[Text, ...]
    context_only: bool
    own_numbers_used: bool
    """The conclusion has a number that this item has, and no other item or the question."""

    @property
    def cited(self) -> bool:
        return bool(self.relied_on_at or self.set_aside_at)

    @property
    def relied_on(self) -> bool:
        return bool(self.relied_on_at) or (self.own_numbers_used and not self.set_aside_at)


def clauses_of(passage: Passage) -> Iterator[Text]:
    for text in texts_of(passage):
        masked, start = without_citations(text.content), 0
        cuts = [
            cut.start() for cut in _CLAUSE_BREAK.finditer(masked) if not re.match(r", and\s{2}", masked[cut.start() :])
        ]
        for end in (*cuts, len(masked)):
            if end > start:
                yield text.slice(start, end)
            start = end


def sets_aside(clause: str) -> bool:
    return bool(source_words("set_aside").search(clause) or _CONTRAST.match(clause))


def mentions_in(passage: Passage) -> list[Mention]:
    return [
        Mention(reference, clause, sets_aside(without_others(_said_of(reference, clause.content))))
        for clause in clauses_of(passage)
        for reference in find_references(clause.content)
    ]


def without_others(clause: str) -> str:
    """In "the 4th edition, which replaced all earlier ones" the last words are said of other documents."""
    return re.sub(
        r"(?:\bwhich|\band|,) (?:has |now )?(?:replac|supersed|exclud)(?:e[sd]|ing)"
        r" (?:all|any|every|the|earlier|older|previous)\b[a-z ]*\W*$",
        "",
        clause,
    )


def _said_of(reference: Reference, clause: str) -> str:
    """What follows "Under the 2018 code," is about the design, and sets no document aside."""
    opens = source_words("attributions").match(clause) and len(clause[: reference.start].split()) <= 3
    return clause[: reference.end] if opens and clause.startswith(",", reference.end) else clause


def numbers_in(passage: Passage) -> set[float]:
    """Small whole numbers are everywhere, so they tie nothing to anything."""
    text = " ; ".join(without_citations(text.content) for text in texts_of(passage))
    found = {float(number.replace(",", "")) for number in re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?", text)}
    return found - {0, 1, 2, 3, 4}


def find_uses(packet: Packet) -> tuple[Use, ...]:
    sources = [read_source(item.source.content) if item.source else None for item in packet.evidence]
    passages = (packet.question, *(item.passage for item in packet.evidence))
    things = {term for passage in passages for text in texts_of(passage) for term in terms(text.content)}
    citing: list[list[Text]] = [[] for _ in packet.evidence]
    for clause in clauses_of(packet.conclusion):
        cites_all = _cites_all(clause.content, len(packet.evidence))
        by_label = packet.evidence if cites_all else cited_items(clause.content, packet.evidence)
        by_name = _named(clause.content, packet.evidence, sources)
        for index, item in enumerate(packet.evidence):
            is_named = index in by_name or (item.source and _is_called(clause.content, item.source.content, things))
            if item in by_label or is_named or (item.source and item.source.pin() in clause.lines):
                citing[index].append(clause)
    numbers = [numbers_in(item.passage) for item in packet.evidence]
    used = numbers_in(packet.conclusion) - numbers_in(packet.question)
    uses = []
    for index, item in enumerate(packet.evidence):
        aside = tuple(clause for clause in citing[index] if sets_aside(clause.content))
        marked = item.context_only or any(phrases("context_only").search(clause.content) for clause in aside)
        own = numbers[index].difference(*numbers[:index], *numbers[index + 1 :])
        relying = tuple(clause for clause in citing[index] if clause not in aside)
        uses.append(Use(item, sources[index], relying, aside, marked, bool(own & used)))
    return tuple(uses)


def _cites_all(clause: str, count: int) -> bool:
    """As in "all three sources"; "both sources" does not say which two of three."""
    found = re.search(rf"(?i)\b(both|all)(?: of)?(?: the)?(?: \w+)? {source_words('all_items').pattern}", clause)
    return bool(found) and (count <= 2 or "both" not in clause.lower())


def _is_called(text: str, source: str, things: set[str]) -> bool:
    """By the noun that ends its title, as in "the tender", unless that also names a thing of the case."""
    title = re.split(r"[,(:]", without_citations(source))[0]
    nouns = [word for word in title.split() if word.isalpha() and terms(word)]
    if not nouns:
        return False
    pair = " ".join(nouns[-2:])
    if len(nouns) > 1 and not things.issuperset(terms(pair)) and re.search(rf"(?i)\b{pair}\b", text):
        return True
    return things.isdisjoint(terms(nouns[-1])) and bool(re.search(rf"(?i)\b(?:the|our|per) {nouns[-1]}\b", text))


def clauses_overlap(first: str, second: str) -> bool:
    """One is the other, or a part of it."""
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    return longer == shorter or longer.startswith((shorter + ".", shorter + "("))


def _named(text: str, evidence: tuple[Evidence, ...], sources: list[Reference | None]) -> set[int]:
    """The items that the text cites by designation, by clause, or in words such as "the datasheet"."""
    named: set[int] = set()
    listed = [(index, source) for index, source in enumerate(sources) if source]
    for reference in find_references(text):
        same = [(i, source) for i, source in listed if not reference.kind or same_document(source.key, reference.key)]
        at_clause = {
            i for i, source in same if any(clauses_overlap(a, b) for a in source.clauses for b in reference.clauses)
        }
        in_edition = {i for i, source in same if not editions_differ(source.edition, reference.edition)}
        named |= (
            (at_clause & in_edition) or at_clause or ((in_edition or {i for i, _ in same}) if reference.kind else set())
        )
    words = set(terms(without_citations(text)))
    for index, item in enumerate(evidence):
        if item.source and _is_named_in_words(text, words, item.source.content):
            named.add(index)
    return named


def _is_named_in_words(text: str, words: set[str], source: str) -> bool:
    citations = find_citations(source)
    title = source[: citations[0].start] if citations and citations[0].start else without_citations(source)
    kinds = source_words("document_words").findall(title)
    for kind in kinds:
        called = re.search(rf"(?i)\b(?:the|our|its|this|their|per|\w+'s) (?:(\w+)(?:'s)? )?{re.escape(kind)}\b", text)
        if called and (not called[1] or set(terms(called[1])) <= set(terms(source))):
            return True
        if kind.lower().replace(" ", "") in text.lower().replace(" ", "") and len(set(terms(title)) & words) > 1:
            return True
    if citations and citations[0].name and (publisher := re.match(r"[A-Z]{3,}\b", citations[0].name)):
        return bool(re.search(rf"\b{publisher[0]}\b", without_citations(text)))
    # An author or maker: "Shigley", "Meyerhof".
    first = re.match(r"[^\W\d_]{4,}", title.strip())
    return bool(
        first
        and first[0][0].isupper()
        and re.search(rf"(?<=[\w(,] |.\(){first[0]}\b|^{first[0]}(?:['’]s| {phrases('reporting').pattern})", text)
    )


def speak_of_the_same(first: Use, second: Use) -> bool:
    """Whether two passages share enough words to be rules for one thing."""
    one, other = (
        {term for text in texts_of(use.item.passage) for term in terms(text.content) if term.isalpha()}
        for use in (first, second)
    )
    return len(one & other) >= max(2, 0.3 * min(len(one), len(other)))
