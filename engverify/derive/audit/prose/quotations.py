"""The numbers that a Markdown cell states, each with what its sentence or table row says about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engverify.derive.audit.prose.written import number_in
from engverify.derive.audit.study import Prose, Study
from engverify.model.expressions import Number, Span, Symbol, Unit, literal
from engverify.model.packet import Table
from engverify.model.pins import Pin, Text
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.numerals import figures
from engverify.reading.notebooks import labels
from engverify.reading.notebooks.markdown import text_phrases
from engverify.reading.statements.cues import stems, terms_of

_BRACKETS = re.compile(r"[(\[].*")
_TURN_TO_ANOTHER_VALUE = ("against", "consequence", "restating", "verb", "<", "≤", ">", "≥")
_ROUND_STEP, _ROUND_HUNDREDS = 5, 50


@dataclass(frozen=True, slots=True)
class Quotation:
    number: Number
    at: Pin
    prose: Prose
    words: Terms
    symbol: str = ""
    qualifiers: Terms = frozenset()
    """Words such as "margin" or "each", by which it may have been worked out from the variable."""
    follows_code: bool = True
    is_rough: bool = False
    is_demanded: bool = False
    is_conditional: bool = False
    is_of_another_value: bool = False
    lead: tuple[Sentence, Span] | None = None

    @property
    def looks_computed(self) -> bool:
        """Nobody chooses 212 kW or 68.4 m³, as they may choose 55 kW or 7.5 hp."""
        digits = round(self.number.value / self.number.step) if self.number.step else 0
        has_many = figures(self.number.value, self.number.step) > 2
        has_decimals = self.number.step < 1
        if has_many and (has_decimals or digits % _ROUND_HUNDREDS):
            return True
        return bool(digits % _ROUND_STEP) or (has_decimals and self.number.unit is None)


def quotations(prose: Prose, study: Study) -> Iterator[Quotation]:
    for sentence in prose.sentences:
        for mention in sentence.mentions:
            if number := _value_stated(mention):
                yield _in_sentence(number, mention, sentence, prose)
    for table in prose.passage.tables:
        yield from _in_table(table, prose, study)


def _value_stated(mention: Mention) -> Number | None:
    match mention.chain.links, mention.chain.relations:
        case [Symbol(), value, _], ["=" | "≈", "<" | "≤" | ">" | "≥"]:
            return literal(value)  # σ = 20 MPa ≤ 80 MPa
    is_single = not (mention.upper or mention.in_words or mention.options or mention.bound or mention.is_tolerance)
    return mention.number if is_single and set(mention.chain.relations) <= {"=", "≈"} else None


def _symbol(mention: Mention) -> str:
    first = mention.chain.links[0]
    return mention.symbol or first.name if isinstance(first, Symbol) and mention.chain.relations else ""


def _in_sentence(number: Number, mention: Mention, sentence: Sentence, prose: Prose) -> Quotation:
    nearby = sentence.plain[mention.lead[0] : max(mention.span[1], _end_of_its_words(mention, sentence))]
    return Quotation(
        number,
        sentence.pin(mention.span),
        prose,
        _telling(mention.name | sentence.terms(mention.lead)),
        _symbol(mention),
        _qualifiers(nearby),
        prose.follows_code(sentence) and not sentence.plain.rstrip().endswith(":"),
        is_rough=sentence.has("approximate", mention.lead) or "≈" in mention.chain.relations,
        is_demanded=sentence.has("duty", mention.clause),
        is_conditional=_is_conditional(mention, sentence),
        is_of_another_value=_is_of_another_value(mention, sentence),
        lead=(sentence, mention.lead),
    )


def _end_of_its_words(mention: Mention, sentence: Sentence) -> int:
    """Up to the next number, a comparison or the end of its clause."""
    later = [other.span[0] for other in sentence.mentions]
    later += [cue.span[0] for cue in sentence.cues if cue.kind in _TURN_TO_ANOTHER_VALUE]
    return min([mention.clause[1], *(start for start in later if start >= mention.span[1])])


def _telling(words: Terms) -> Terms:
    return words - (stems("roles", "generic") - terms_of("total design"))


def _qualifiers(text: str) -> Terms:
    phrases = text_phrases("worked_from").findall(text.lower())
    return frozenset(term for found in phrases for term in terms_of(found) or {found})


def _is_conditional(mention: Mention, sentence: Sentence) -> bool:
    """As in "at 40 °C the loss is 3 kW", which may be another case than the code's."""
    keys = (other for other in sentence.mentions if other is not mention and other.is_key and not other.bound)
    return sentence.has("subordinator", mention.clause) or any(other.span[0] < mention.span[0] for other in keys)


def _is_of_another_value(mention: Mention, sentence: Sentence) -> bool:
    if sentence.has("negation", mention.lead) or sentence.has("picking", mention.lead) or "?" in sentence.plain:
        return True
    if any(other.in_words and mention.clause[0] <= other.span[0] < mention.span[0] for other in sentence.mentions):
        return True  # Two motors draw 91 kW.
    is_last = mention is sentence.mentions[-1]
    its_part = sentence.plain[: None if is_last else _end_of_its_words(mention, sentence)]
    return bool(text_phrases("other_times").search(its_part)) or _is_chosen(mention, sentence)


def _is_chosen(mention: Mention, sentence: Sentence) -> bool:
    """As in "a 55 kW motor"."""
    before = sentence.plain[: mention.span[0]].lower().split()
    is_attributive = before[-1:] in (["a"], ["an"]) and bool(mention.counted)
    return is_attributive and (len(before) == 1 or sentence.has("selection", mention.clause))


def _in_table(table: Table, prose: Prose, study: Study) -> Iterator[Quotation]:
    """Rows of a name and one number. With more, each column is a case of its own."""
    for name, *cells in table.rows:
        found = [(cell, number) for cell in cells if (number := number_in(cell, study))]
        if len(found) != 1 or text_phrases("other_times").search(" ".join(cell.content for cell in (name, *cells))):
            continue
        cell, number = found[0]
        number = replace(number, unit=number.unit or _unit_of_row(name, cells, study))
        words = _telling(terms_of(_BRACKETS.sub("", name.content)))
        yield Quotation(number, cell.pin(), prose, words, qualifiers=_qualifiers(name.content))


def _unit_of_row(name: Text, cells: list[Text], study: Study) -> Unit | None:
    in_a_cell = (labels.in_comment(cell.content, study.units) for cell in cells if cell.content.strip())
    return labels.before_value(name.content, study.units) or next(filter(None, in_a_cell), None)
