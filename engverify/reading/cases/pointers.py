"""Spells out the citations that only this case's own evidence list makes recognisable.

"(S2)", "(b)", "limit.²", "(Ardent, 2019)" and "the second source" all become "Source 2", which later stages know
without the list. The pinned lines keep what the author wrote.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from engverify.model.packet import Evidence, Passage, Table
from engverify.model.pins import Text
from engverify.reading.cases.labels import CIRCLED, own_mark
from engverify.reading.cases.markup import hide_maths
from engverify.reading.cases.passages import texts_of
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import is_field, phrases
from engverify.reading.citations import find_citations, item_key
from engverify.reading.words import terms, word_lists

_OPERATORS = tuple("=≈×*/^+·÷<>≤≥−")
_RANGE = r"\s?[–-]\s?| to | through "
_JOINER = rf"(?:{_RANGE}|\s?[,;&/]\s?(?:and )?| and )"
_BRACKETED = re.compile(r"(?<![\w)])\(([^()]{1,80})\)|\[[\^@]?([^\[\]]{1,80})\]")
_SPLIT_RANGE = re.compile(r"\[(\w{1,4})\] ?– ?\[(\w{1,4})\]|(?<!\w)\(([a-z]+)\) ?– ?\(([a-z]+)\)")
_RAISED = str.maketrans("¹²³⁴⁵⁶⁷⁸⁹", "123456789")
# After a stop or a word of prose; "m²", "in.²" and "(a + b)²" are powers. Nobody writes a first power.
_FOOTNOTE_MARK = re.compile(
    r"(?:(?<=[.,;:])(?<!\bin\.)(?<!\bft\.)|(?<=[a-z]{5})|(?<=[A-Za-z%])(?=¹))"
    r"(?:[¹²³⁴-⁹](?:[,˒][¹²³⁴-⁹])*|\^[1-9]|\^\([1-9](?:, ?[1-9])+\))(?=[.,;:]?(?:\s|$))"
)
# Past this, S12 beside a list of S1 to S3 is more likely a part's name than a citation of something unlisted.
_HIGHEST_UNLISTED = 9
_SHORTEST_ABBREVIATION = 4


def with_citations_spelled_out(rows: Sequence[Row], evidence: Sequence[Evidence], question: Passage) -> list[Row]:
    if not evidence:
        return list(rows)
    speller = _Speller(evidence, question, " ; ".join(row.text for row in rows))
    return [speller.row(row) for row in rows]


class _Speller:
    def __init__(self, evidence: Sequence[Evidence], question: Passage, conclusion: str) -> None:
        self._order = [item_key(item) for item in evidence]
        self._keys = _keys_by_mark(evidence)
        self._sources = {item_key(item): terms(item.source.content) for item in evidence if item.source}
        mark = "|".join(map(re.escape, sorted(self._keys, key=len, reverse=True)))
        self._mark = re.compile(rf"(?<!\w)(?:{mark})(?!\w|[.,]\d{{3}}|\.\d)")
        self._run = re.compile(rf"{self._mark.pattern}(?:{_JOINER}[\^@#]?{self._mark.pattern})*")
        passages = (question, *(item.passage for item in evidence))
        given = " ".join(text.content for passage in passages for text in texts_of(passage))
        self._given_terms = frozenset(terms(given))
        operands = (run[0] for run in self._run.finditer(conclusion) if _is_an_operand(conclusion, *run.span()))
        # R1 may also be a resistor, and then cites only in brackets.
        self._things = frozenset(self._mark.findall(" ".join((given, *operands))))

    def row(self, row: Row) -> Row:
        if row.table:
            return replace(row, table=self._table(row.table))
        return replace(row, text=self._text(row.text, is_code=row.form is Form.CODE))

    def _table(self, table: Table) -> Table:
        def cell(text: Text, *, cites: bool) -> Text:
            is_a_list = cites and self._run.fullmatch(text.content)
            return replace(text, content=self._citation(text.content) if is_a_list else self._text(text.content))

        citing = [is_field(head.content, "citing") for head in table.header]
        # In a heading, "(A)" is a unit.
        header = (head if re.search(r"\(\w\)", head.content) else cell(head, cites=False) for head in table.header)
        rows = (tuple(cell(text, cites=cites) for text, cites in zip(row, citing, strict=True)) for row in table.rows)
        return Table(tuple(header), tuple(rows))

    def _text(self, text: str, *, is_code: bool = False) -> str:
        text = _SPLIT_RANGE.sub(self._range, text)
        text = _BRACKETED.sub(self._in_brackets, text)
        text = re.sub(rf"(?<!\w)((?i:{phrases('items').pattern}):? )?({self._run.pattern})", self._bare, text)
        text = re.sub(rf"(?<=\S) ?([{CIRCLED}])", lambda found: f" [{CIRCLED.index(found[1]) + 1}]", text)
        if "1" in self._keys and not is_code:
            text = _FOOTNOTE_MARK.sub(self._footnote, text)
        ordinal = f"(?:{'|'.join(word_lists('sources')['ordinals'])}|last)"
        counted = rf"(?i)\bthe ({ordinal}(?:(?:,? and |, ){ordinal})*) (?:evidence )?{phrases('items').pattern}"
        return re.sub(counted, self._by_position, text)

    def _range(self, found: re.Match[str]) -> str:
        """As in "[1]–[3]"."""
        ends = [mark for mark in found.groups() if mark]
        return f"[{'–'.join(ends)}]" if self._keys.keys() >= set(ends) else found[0]

    def _in_brackets(self, found: re.Match[str]) -> str:
        inside, text = found[1] or found[2], found.string
        before = text[: found.start()]
        is_an_index = re.search(r"\b[^\W\d]{1,2}$|_\w+$", before) and not re.search(r"\d \w+$", before)
        if is_an_index or _follows_an_operator(text, found.start()) or _is_known(text, *found.span()):
            return found[0]
        spelled = self._by_marks(inside, stands_out=bool(found[2]) or _closes_a_statement(text, *found.span()))
        spelled = spelled or self._by_source_line(inside)
        return f"{' ' if before[-1:].strip() else ''}({spelled})" if spelled else found[0]

    def _by_marks(self, inside: str, *, stands_out: bool) -> str | None:
        """As in "(S1, S2)", "(see 2)" and "[b, Table 3]"."""
        pointer = re.match(rf"(?i)(?:{phrases('pointing').pattern} )?#?", inside)
        run = self._run.match(inside, pointer.end() if pointer else 0)
        if not run or not (stands_out or _is_distinctive(run[0])):
            return None
        rest = inside[run.end() :]
        locates = any(each.clauses and each.start <= len(", ") for each in find_citations(rest))
        return self._citation(run[0]) + rest if locates or not rest else None

    def _by_source_line(self, inside: str) -> str | None:
        """As in "(Ardent, 2019)", "(condition 2)" and "(mill cert)": all its words are in an item's source line."""
        words = terms(phrases("pointing").sub("", inside))
        names = any(word.isalpha() and word not in self._given_terms for word in words)
        if not names or find_citations(inside):
            return None
        keys = [key for key, line in self._sources.items() if all(_is_among(word, line) for word in words)]
        return _written(keys) if keys else None

    def _bare(self, found: re.Match[str]) -> str:
        """As in "5.5 in S3", "item b" and "Sources: 1, 2"."""
        text, word, run = found.string, found[1], found[2]
        if _is_known(text, *found.span(2)) or _is_an_operand(text, *found.span(2)):
            return found[0]
        if all(_is_distinctive(mark) and mark not in self._things for mark in self._mark.findall(run)):
            return self._citation(run)
        # Not "sources: 2 pumps" or "gives the item a value".
        stops = re.match(rf"$|[.,;:)]| (?:{phrases('reporting').pattern}|is\b|and\b)", text[found.end() :])
        return self._citation(run) if word and (stops or not (run[0].isdigit() or run == "a")) else found[0]

    def _footnote(self, found: re.Match[str]) -> str:
        text, marks = found.string, re.findall(r"\d", found[0].translate(_RAISED))
        is_a_power = text[found.start() - 1].isalpha() and marks != ["1"] and _is_a_term(text, *found.span())
        return found[0] if is_a_power or not self._keys.keys() >= set(marks) else f" [{', '.join(marks)}]"

    def _by_position(self, found: re.Match[str]) -> str:
        """As in "the first and third sources"."""
        places = {word: place for place, word in enumerate(word_lists("sources")["ordinals"])}
        named = [places.get(word, len(self._order) - 1) for word in re.split(r",? and |, ", found[1].lower())]
        return _written([self._order[place] if place < len(self._order) else str(place + 1) for place in named])

    def _citation(self, run: str) -> str:
        keys: list[str] = []
        end = 0
        for found in self._mark.finditer(run):
            key = self._keys[found[0]]
            if re.fullmatch(_RANGE, run[end : found.start()]) and {keys[-1], key} <= set(self._order):
                keys += self._order[self._order.index(keys[-1]) + 1 : self._order.index(key)]
            keys.append(key)
            end = found.end()
        return _written(keys)


def _keys_by_mark(evidence: Sequence[Evidence]) -> dict[str, str]:
    """With S1 to S3 listed, S5 is a citation too: of something that is not there."""
    listed = {own_mark(item): item_key(item) for item in evidence}
    prefixes = {mark[:-1] for mark, key in listed.items() if key == "1" and re.fullmatch(r"[A-Z]{1,4}[-.]?0?1", mark)}
    later = range(len(evidence) + 1, _HIGHEST_UNLISTED + 1)
    return {f"{prefix}{number}": str(number) for prefix in prefixes for number in later} | listed


def _written(keys: Sequence[str]) -> str:
    return f"Source {keys[0]}" if len(keys) == 1 else f"Sources {', '.join(keys[:-1])} and {keys[-1]}"


def _is_among(word: str, words: Sequence[str]) -> bool:
    may_be_short = word.isalpha() and len(word) >= _SHORTEST_ABBREVIATION
    return word in words or (may_be_short and any(other.startswith(word) for other in words))


def _is_distinctive(mark: str) -> bool:
    """It could not be a number, a unit or a word: "S1", "DS", but not "2", "A" or "ii"."""
    return bool(re.match(r"[A-Za-z]+[-.]?\d|(?![IVX]+\b)[A-Z]{2}", mark))


def _is_known(text: str, start: int, end: int) -> bool:
    """It is read as an item or a list mark already, or is part of another citation: "Eq. (2)", "§3(a)"."""
    overlapping = [each for each in find_citations(text) if each.start < end and start < each.end]
    is_inside = any(each.start < start or end < each.end for each in overlapping)
    return is_inside or any(not (each.name or each.clauses or each.edition) for each in overlapping)


def _follows_an_operator(text: str, start: int) -> bool:
    is_in_maths = text[:start].count("$") % 2 and hide_maths(text) != text
    return bool(is_in_maths) or text[:start].rstrip().endswith(_OPERATORS)


def _is_an_operand(text: str, start: int, end: int) -> bool:
    after = text[end:].lstrip()
    return _follows_an_operator(text, start) or after.startswith(_OPERATORS) or bool(re.match(r"[x-] [\d(]", after))


def _closes_a_statement(text: str, start: int, end: int) -> bool:
    """Tells "… is 75 MPa (2)." from the list mark in "(2) Shear", the count in "two (2) bolts" and "3 (2) = 6"."""
    before, after = text[:start].rstrip(), text[end:].lstrip()
    if re.match(rf"(?:is|applies|governs|{phrases('reporting').pattern})\b", after):
        return True
    if not before or before.endswith((":", ";", ",")) or before.split()[-1].lower() in _narration("counts"):
        return False
    is_a_unit = text[start:end].isupper() and after.startswith(":")
    return not is_a_unit and not after.startswith((*_OPERATORS, "(")) and not after[:1].isdigit()


def _is_a_term(text: str, start: int, end: int) -> bool:
    """As in "area = π × radius²" and "varies with speed²"."""
    clause = re.split(r"[,;:.] ", text[:start])[-1] + re.split(r"[,;:.] ", text[end:])[0]
    word = text[:start].split()[-1].lower()
    return any(sign in clause for sign in "×*·/") or bool({word, word.removesuffix("s")} & _narration("quantities"))


def _narration(name: str) -> set[str]:
    return set(word_lists("narration")[name].split())
