"""Divides a passage into what a claim can be about: a sentence under its lead-ins, or a row under its heads."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engverify.derive.citing.vocabulary import phrases, rough_terms, says
from engverify.model.packet import Evidence, Table
from engverify.model.pins import Pin, Text

_LONGEST_HEADING = 8
"""Words."""
_EXCEPT_AS = re.compile(r"[Ee]xcept as (?:\w+ ){1,3}paragraphs? ((?:\(\w+\)|,| |and|or)+)")
_UNSEEN = 0.8
_LEADS_ON = (":", "—", "–", "--")


@dataclass(frozen=True, eq=False)
class Excerpt:
    item: Evidence
    texts: tuple[Text, ...]
    """One sentence, or the cells of one row."""
    leads: tuple[Text, ...] = ()
    """The sentences that it completes, outermost first."""
    setting: tuple[Text, ...] = ()
    """Headings, and the sentences before it in its paragraph."""
    table: Table | None = None
    group: tuple[Text, ...] = ()
    """Rows above it that have only a first cell: a group's name, or the units."""
    is_exception: bool = False
    is_commentary: bool = False
    """Advice, a rationale or an example, beside the rule."""

    @property
    def pin(self) -> Pin:
        return next((text for text in self.texts if text.content), self.texts[0]).pin()

    @cached_property
    def content(self) -> str:
        return " | ".join(text.content for text in self.texts)

    @property
    def is_aside(self) -> bool:
        return self.is_exception or self.is_commentary

    @property
    def is_in_appendix(self) -> bool:
        """Appendices repeat and explain the rules."""
        return bool(re.match(r"(?:table )?(?:appendix|annex|[a-z]\.\d)", self.pin.clause))

    @property
    def may_have_a_figure(self) -> bool:
        text = " ".join(each.content for each in (*self.leads[-1:], *self.texts))
        return bool(re.search(r"\d", text)) or says("numbers", text)

    @cached_property
    def own_terms(self) -> frozenset[str]:
        heads = self.table.header if self.table else ()
        return frozenset[str]().union(*(rough_terms(text.content) for text in (*self.texts, *self.group, *heads)))

    @cached_property
    def terms(self) -> frozenset[str]:
        around = (rough_terms(text.content) for text in (*self.leads, *self.setting))
        return self.own_terms.union(*map(rough_terms, (self.item.title, *self.item.headings)), *around)


def excerpts_of(item: Evidence) -> list[Excerpt]:
    excepted = tuple(clause for text in item.passage.sentences for clause in _excepted_clauses(text))
    sentences = [
        replace(each, is_exception=True) if excepted and each.pin.clause.startswith(excepted) else each
        for each in _sentences(item)
    ]
    return sentences + [row for table in item.passage.tables for row in _rows(item, table, sentences)]


def _excepted_clauses(text: Text) -> list[str]:
    """From "Except as provided in paragraphs (b) and (c) of this section"."""
    named = _EXCEPT_AS.search(text.content)
    section = _clause(text).partition("(")[0]
    return [section + path for path in re.findall(r"(?:\(\w+\))+", named[1])] if named and section else []


def _sentences(item: Evidence) -> Iterator[Excerpt]:
    earlier: list[Text] = []
    for text in item.passage.sentences:
        above = [other for other in earlier if _is_within(_clause(text), _clause(other))]
        leads = _leads(text, above, earlier)
        before = [other for other in above[-2:] if _clause(other) == _clause(text)]
        setting = [other for other in above if other not in leads and (is_heading(other) or other in before)]
        block = _block(text, above)
        is_exception = block == "exception" or any(_opens_with("exception", each) for each in (text, *leads))
        is_commentary = block == "commentary" or _opens_with("commentary", text)
        yield Excerpt(item, (text,), leads, tuple(setting[-4:]), None, (), is_exception, is_commentary)
        earlier = [*above, text]


def _clause(text: Text) -> str:
    return text.lines[0].clause


def _opens_with(name: str, text: Text) -> bool:
    return bool(phrases(name).match(text.content.lstrip("[( ")))


def _block(text: Text, above: list[Text]) -> str:
    """A label such as "EXCEPTIONS:" or "Rationale:" holds to the end of its clause, or to the next label."""
    for earlier in reversed([*above, text]):
        if _clause(earlier) == _clause(text) and _opens_with("block_labels", earlier):
            return "exception" if _opens_with("exception", earlier) else "commentary"
    return ""


def _is_within(clause: str, outer: str) -> bool:
    return clause == outer or not outer or (clause.startswith(outer) and clause[len(outer)] in "(. ")


def _leads(text: Text, above: list[Text], earlier: list[Text]) -> tuple[Text, ...]:
    """The last sentence of each enclosing clause, and one in its own clause that opens a list that it is in."""
    last = {_clause(other): other for other in above if _clause(other) != _clause(text)}
    leads = [other for other in last.values() if not is_heading(other) and not other.content.endswith(".")]
    own = [other for other in above if _clause(other) == _clause(text)]
    opener = next((other for other in reversed(own) if other.content.endswith(_LEADS_ON)), None)
    if opener and (earlier[-1] is opener or not says("binding", text.content)) and not is_heading(opener):
        leads.append(opener)
    return tuple(leads)


def is_heading(text: Text) -> bool:
    words = text.content.split()
    if len(words) > _LONGEST_HEADING:
        return False
    is_rule = (
        says("binding", text.content)
        or says("verbs", text.content)
        or re.search(r"\d|\b(?:for|if)\b\W*$", text.content)
    )
    return not is_rule and text.content.endswith((".", ":"))


def _place(pin: Pin) -> tuple[int, int]:
    return pin.page or 0, pin.line


def _rows(item: Evidence, table: Table, sentences: Sequence[Excerpt]) -> Iterator[Excerpt]:
    cells = [cell for row in (table.header, *table.rows) for cell in row]
    above = [each for each in sentences if cells and _place(each.pin) <= _place(cells[0].pin())][-1:]
    leads = tuple(text for each in above for text in (*each.leads, *each.texts))
    setting = tuple(text for each in above for text in each.setting)
    group: tuple[Text, ...] = ()
    label: Text | None = None
    for row in table.rows:
        filled = [cell for cell in row if cell.content.strip()]
        if len(filled) == 1 and len(table.header) > 1:
            group = (filled[0],)
        elif filled:
            label = row[0] if row[0].content.strip() else label  # A blank first cell repeats the one above.
            inherited = (label,) if label and label is not row[0] else ()
            yield Excerpt(item, row, leads, setting, table, (*group, *inherited))


def term_weights(wanted: frozenset[str], excerpts: Sequence[Excerpt]) -> dict[str, float]:
    """A word that few excerpts have tells them apart. One that none has may be a paraphrase, so it weighs less."""
    counts = Counter(stem for excerpt in excerpts for stem in excerpt.terms & wanted)
    most = math.log(2 + len(excerpts))
    return {
        stem: 1 + math.log((1 + len(excerpts)) / counts[stem]) / most if counts[stem] else _UNSEEN for stem in wanted
    }


def likeliest(excerpts: Sequence[Excerpt], weights: dict[str, float], count: int) -> list[Excerpt]:
    def overlap(excerpt: Excerpt) -> float:
        return sum(
            weight * (1 + (stem in excerpt.own_terms)) for stem, weight in weights.items() if stem in excerpt.terms
        )

    return sorted(excerpts, key=overlap, reverse=True)[:count]
