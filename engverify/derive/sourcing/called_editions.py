"""Editions that are called for or claimed in loose words: "the client requires the latest manual, revision 7"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engverify.derive.sourcing.uses import Use
from engverify.model.packet import Passage
from engverify.model.pins import Pin
from engverify.reading.citations import Kind, find_citations
from engverify.reading.codes import editions_differ
from engverify.reading.references import Reference, source_words
from engverify.reading.words import terms, word_lists

_YEAR = r"(?:19|20)\d\d"


def loosely_called_for(question: Passage, uses: Sequence[Use]) -> Iterator[tuple[Reference, Pin]]:
    """Each evidence document that a sentence means, in the edition that the sentence gives."""
    for text in question.sentences:
        yield from ((source, text.pin()) for source in _dated_by_title(text.content, uses))
        marks = _marks(text.content)
        if len(marks) != 1 or not any(source_words(kind).search(text.content) for kind in ("calls_for", "insists")):
            continue
        (mark,) = marks
        dated = [use for use in uses if use.source and use.source.name and _scheme(use.source.edition) == _scheme(mark)]
        if source_words("no_longer").search(text.content):
            continue
        if source := _meant(text.content, dated) or _insisted_on(text.content, mark, dated):
            yield replace(source, edition=mark), text.pin()


def loosely_claimed(conclusion: Passage, uses: Sequence[Use]) -> Iterator[tuple[Reference, Pin]]:
    """ "It meets the 2021 edition (E3)": the one document that a sentence cites or names, in the edition it gives."""
    for text in conclusion.sentences:
        marks = _marks(text.content) | set(re.findall(r"\b[Rr]ev\.? (\d+|[A-Z])\b", text.content))
        if len(marks) != 1 or any(source_words(kind).search(text.content) for kind in ("other_editions", "set_aside")):
            continue
        (mark,) = marks
        names = re.findall(r"\b[A-Z]{2,}-\d+\b", text.content)
        meant = [
            use.source
            for use in uses
            if use.source and use.item.source and _scheme(use.source.edition) == _scheme(mark)
            if any(name in use.item.source.content for name in names)
            or any(clause.content in text.content for clause in use.relied_on_at)
        ]
        is_listed = any(use.item.source and mark in re.findall(r"\w+", use.item.source.content) for use in uses)
        if len({source.key for source in meant}) == 1 and not (is_listed and _scheme(mark) == "year"):
            yield replace(meant[0], edition=mark), text.pin()


def _insisted_on(sentence: str, mark: str, dated: Sequence[Use]) -> Reference | None:
    """ "Only that issue may be used", no source is in it, and one document has issues at all."""
    sources = [use.source for use in dated if use.source]
    if not source_words("insists").search(sentence) or any(not editions_differ(s.edition, mark) for s in sources):
        return None
    return sources[0] if len({source.key for source in sources}) == 1 else None


def _dated_by_title(sentence: str, uses: Sequence[Use]) -> Iterator[Reference]:
    """ "The 2024 service terms", where a source is entitled "Service terms", whatever kind of document that is."""
    if source_words("no_longer").search(sentence) or source_words("editioned").search(sentence):
        return
    for year, words in re.findall(rf"\b[Tt]he ({_YEAR}) ((?:[A-Za-z-]+ ?){{2}})", sentence):
        for use in uses:
            line = use.item.source.content if use.item.source else ""
            # "The 2018 AASHTO Green Book" gives the publisher and a nickname.
            is_its_publisher = words.split()[0].isupper() and line.startswith(f"{words.split()[0]},")
            is_named = is_its_publisher or set(terms(words)) <= set(terms(line))
            if use.source and is_named and len(terms(words)) > 1 and _scheme(use.source.edition) == "year":
                yield replace(use.source, edition=year)
                break


def _marks(sentence: str) -> set[str]:
    ordinals: list[str] = word_lists("sources")["ordinals"]
    marks = {found.edition for found in find_citations(sentence) if found.edition}
    marks |= set(re.findall(r"\bv(\d+(?:\.\d+)*)\b", sentence))
    marks |= set(re.findall(r"\b(?:[Rr]evision|[Ii]ssue) (\d+|[A-Z])(?: of\b|[,.;]| and\b)", sentence))
    marks |= {f"{number}" for number, word in enumerate(ordinals, 1) if f"{word} edition" in sentence.lower()}
    kinds = source_words("editioned").pattern
    year = rf"(?i)\b({_YEAR}) (?:[\w-]+ ){{0,2}}{kinds}|{kinds} (?:\(|of |dated |(?:was )?\w+ed in )({_YEAR})\b"
    return marks or {match[1] or match[2] for match in re.finditer(year, sentence)}


def _scheme(edition: str) -> str:
    """Years, numbers and letters cannot be compared with one another."""
    return "year" if re.match(_YEAR, edition) else "number" if edition[:1].isdigit() else "letter" * bool(edition)


def _meant(sentence: str, dated: Sequence[Use]) -> Reference | None:
    """The one document that the sentence names best, or the only one there is where it names none."""
    designations = [found.name for found in find_citations(sentence) if found.name and found.kind is not Kind.ITEM]
    kinds = set(terms(" ".join(source_words("editioned").findall(sentence))))
    said = {term for term in terms(sentence) if term.isalpha()} - set(terms("edition revision rev issue version"))
    scored: list[tuple[int, Reference]] = []
    for use in dated:
        line = use.item.source.content if use.item.source else ""
        named = any(name in line for name in designations) if designations else _is_called(line, sentence)
        if use.source and (named or not (designations or kinds or source_words("document_words").search(sentence))):
            scored.append((len(said & set(terms(line))), use.source))
    best = [source for score, source in scored if score == max(score for score, _ in scored)]
    speaks_of_an_edition = kinds or designations or re.search(r"(?i)\bedition\b", sentence)
    return best[0] if speaks_of_an_edition and len({source.key for source in best}) == 1 else None


def _is_called(source: str, sentence: str) -> bool:
    """As "the manual" or "the operator manual" is an operator manual, and "the pump manual" is not."""
    title = set(terms(source))
    for kind in source_words("editioned").finditer(sentence):
        before = re.sub(rf"{_YEAR}|(?i:revision|rev\.?|issue|version) \S+", "", sentence[: kind.start()]).split()[-1:]
        qualifiers = terms(source_words("calls_for").sub("", "".join(before)))
        if {*terms(kind[0]), *qualifiers} <= title:
            return True
    return False
