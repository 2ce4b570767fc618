"""One sentence: tells its citations, labels and notation from its prose, and reads each."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.model.errors import InputError
from engverify.model.expressions import Span, Symbol, Unit, numbers, symbols
from engverify.model.packet import Evidence
from engverify.model.pins import Text
from engverify.model.statements import Sentence
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain
from engverify.notation.runs import Run, find_runs, is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.citations import Kind, cited_items, find_citations
from engverify.reading.statements.clauses import find_clauses, find_conditions
from engverify.reading.statements.clock import clock_periods
from engverify.reading.statements.content import find_words
from engverify.reading.statements.cues import find_cues
from engverify.reading.statements.grammar import CITATION_MARK, NOTATION_MARK, either, inside, listed, masked
from engverify.reading.statements.labels import find_labels
from engverify.reading.statements.mentions import read_mentions
from engverify.reading.statements.phrasing import with_worded_quantities
from engverify.reading.statements.verdicts import find_verdicts
from engverify.reading.words import function_words

MAX_SENTENCE_LENGTH = 20_000
_BARE_REFERENCE = re.compile(r"(?<=[A-Za-z]{2} )\((\d)\)(?! ?[-+×*/^=(])")
_PARAGRAPH_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)+(?= ([A-Z][a-z]+) )")
"""The 1.2 of "1.2 The span is …"."""
_DOCUMENT_NUMBER = re.compile(r"\b[A-Za-z]{4,} (\d+(?:[- /]\d+)+)(?![\w%°]|[.,]\d)")
"""The 24-0663 of "lab report 24-0663", where a source has that title."""
_STAR_OF_A_SYMBOL = re.compile(r"(?<=[A-Za-z])\*(?= ?[=·×/≤≥<>,;)]| (?:is|of|and|shall)\b|\.?$)")
"""The star of `Fc* = 1350 psi` multiplies nothing."""
_OPERATOR = re.compile(r"[=≈≡<>≤≥≠×*·^√+]")
_FREE_DIGIT = re.compile(r"(?<![\w.])\d")
_SIGN_OF_SYMBOLS = re.compile(r"[_(]|[^\x00-\x7f]")
_GIVES_FORMULA = re.compile(rf"\b{either('before_formula')} $")
_NOUN_LIKE_A_UNIT = re.compile(
    rf"(?<=\d )(?:{either('not_units_after_words')}(?= {either('after_nouns_like_units')}\b)|[A-Z]{{3,}}s\b)"
)
"""The "bar" of "45 bar diameters", and the plural of "12 LEDs"."""
_TIMES_BEFORE_NOUN = re.compile(r"(?<=\d)x(?= [a-z]{5})")
"""The x of "8x oversampling"."""
_LAST_WORD = re.compile(r"(?<=[\w)] )(?:in )?([a-z]{3,4})$")
_UNIT_INSIDE_A_FORMULA = re.compile(r"(?<=[a-z]) in ([^\W\d]+)(?= [×/] [a-z])")
"""As in "3.16 × load in watts / rise"."""
_WORDED_NAME = re.compile(r"[A-Za-z][a-z -]{3,}")


def read_sentence(
    text: Text, vocabulary: Vocabulary, evidence: tuple[Evidence, ...], *, states_formulas: bool
) -> Sentence:
    try:
        return _read(text, vocabulary, evidence, states_formulas)
    except InputError as error:
        raise InputError(f"{text.pin().file}:{text.pin().line}: {error}") from None


def _read(text: Text, vocabulary: Vocabulary, evidence: tuple[Evidence, ...], states_formulas: bool) -> Sentence:
    if len(text.content) > MAX_SENTENCE_LENGTH:
        raise InputError(f"The sentence is longer than the limit of {MAX_SENTENCE_LENGTH:,} characters.")
    written = plain(masked(text.content, _citation_spans(text.content, evidence), CITATION_MARK))
    written = replace(written, text=_STAR_OF_A_SYMBOL.sub("ˣ", written.text))
    labels = find_labels(written.text, vocabulary)
    # A label of one word, such as `R1`, may yet be a symbol.
    phrases = [label.span for label in labels if re.search(r"[ /.]|[a-z]-", written.text[slice(*label.span)])]
    notation = masked(written.text, phrases, CITATION_MARK)
    without_places = masked(written.text, _with_prepositions(phrases, written.text, vocabulary), CITATION_MARK)
    without_places = masked(
        without_places, (noun.span() for noun in _NOUN_LIKE_A_UNIT.finditer(written.text)), CITATION_MARK
    )
    runs = _runs_in(without_places, vocabulary, states_formulas=states_formulas)
    maths = [run for run in runs if _is_maths(run, notation, vocabulary)]
    # Beside another quantity, a period only says when that applies.
    for preposition, period in clock_periods(notation) if not maths else ():
        notation = masked(notation, [preposition], "")
        maths.append(period)
    prose = masked(notation, map(_notation_span, maths), NOTATION_MARK)
    cues = find_cues(prose)
    labels = [label for label in labels if not inside(label.span[0], (run.span for run in maths))]
    sentence = Sentence(
        text,
        written.text,
        written.origins,
        words=find_words(prose, labels, cues),
        cues=cues,
        clauses=find_clauses(prose),
        conditions=find_conditions(prose, cues),
        verdicts=find_verdicts(text.content, written.origins, prose),
        unreadable=tuple(run.span for run in maths if run.chain is None),
        units_named=_units_named(written.text, prose, vocabulary),
        cited=frozenset(item.number for item in cited_items(text.content, evidence)) if evidence else frozenset(),
    )
    readable = with_worded_quantities([run for run in maths if run.chain], sentence, prose, vocabulary)
    return replace(sentence, mentions=read_mentions(readable, sentence, prose, vocabulary, states_formulas))


def _runs_in(text: str, vocabulary: Vocabulary, *, states_formulas: bool) -> list[Run]:
    """A unit that is named beside a formula is no factor of it: "600 Cw psf", "rating in kW × hours"."""
    not_names = function_words().union(listed("never_names"))
    text = masked(text, (found.span() for found in _TIMES_BEFORE_NOUN.finditer(text)), "")
    named = _UNIT_INSIDE_A_FORMULA.finditer(text) if states_formulas else ()
    text = masked(text, (found.span() for found in named if vocabulary.units.knows(found[1])), "")
    runs = find_runs(text, vocabulary, not_names)
    last_words = (_LAST_WORD.search(text, *run.span) for run in runs if states_formulas and _ends_in_a_symbol(run))
    units = [
        word.span()
        for word in last_words
        if word and vocabulary.units.knows(word[1]) and symbol_key(word[1]) not in vocabulary.symbols
    ]
    return find_runs(masked(text, units, CITATION_MARK), vocabulary, not_names) if units else runs


def _ends_in_a_symbol(run: Run) -> bool:
    found = symbols(run.chain.links[-1]) if run.chain else []
    return len(found) > 1 and found[-1].span[1] == run.span[1]


def _citation_spans(source: str, evidence: tuple[Evidence, ...]) -> list[Span]:
    item_count, titles = len(evidence), " ".join(item.source.content.lower() for item in evidence if item.source)
    spans = [found.span(1) for found in _DOCUMENT_NUMBER.finditer(source) if found[0].lower() in titles]
    for citation in find_citations(source):
        if citation.kind is not Kind.DESIGNATION:
            # The "in" of "5 in E2" is no inch.
            takes_in = source[citation.start].isalpha() and re.search(r"\d in $", source[: citation.start])
            spans.append((citation.start - len("in ") if takes_in else citation.start, citation.end))
    bare = _BARE_REFERENCE.finditer(source) if item_count else ()
    if (paragraph := _PARAGRAPH_NUMBER.match(source)) and paragraph[1].lower() in function_words():
        spans.append(paragraph.span())
    return spans + [match.span() for match in bare if int(match[1]) <= item_count]


def _units_named(text: str, prose: str, vocabulary: Vocabulary) -> tuple[Unit, ...]:
    found = (read_unit(text, match.end(), vocabulary) for match in re.finditer(r"\bin (?!§)", prose))
    return tuple(unit for unit, _ in filter(None, found))


def _is_maths(run: Run, text: str, vocabulary: Vocabulary) -> bool:
    """Names side by side, such as "USB mode" or "A/B", are prose."""
    written = text[slice(*run.span)]
    if _OPERATOR.search(written):
        return True
    if run.chain is None:
        return bool(_FREE_DIGIT.search(written))
    if any(numbers(link) for link in run.chain.links) or " / " in written:
        return True
    if _is_quotient_of_symbols(run.span, text, vocabulary) or _is_product_of_symbols(run.span, text):
        return True
    if " - " in written and all(symbol_key(side) in vocabulary.symbols for side in written.split(" - ")):
        return True
    return bool(_SIGN_OF_SYMBOLS.search(written)) and ("/" in written or " - " in written)


def _is_quotient_of_symbols(span: Span, text: str, vocabulary: Vocabulary) -> bool:
    """The `h/b` of "for h/b up to 4" and the `pr/t` of "taken as pr/t", but not a unit."""
    sides = text[slice(*span)].split("/")
    if len(sides) != 2 or not all(is_symbol_like(side, vocabulary) for side in sides):
        return False
    if all(symbol_key(side) in vocabulary.symbols for side in sides):
        return not text[: span[0]].endswith(("in ", "(", "["))
    is_unit = all(map(vocabulary.units.knows, sides))
    return not is_unit and not "".join(sides).isupper() and bool(_GIVES_FORMULA.search(text[: span[0]]))


def _is_product_of_symbols(span: Span, text: str) -> bool:
    """The `ρ c Δv` of "the surge is ρ c Δv": a Greek letter tells it from a row of abbreviations."""
    written = text[slice(*span)]
    return " " in written and not written.isascii() and bool(_GIVES_FORMULA.search(text[: span[0]]))


def _with_prepositions(labels: list[Span], text: str, vocabulary: Vocabulary) -> list[Span]:
    """In a metric text, the "in" of "1.4 in Zone 3" is no inch."""
    if vocabulary.uses_inches:
        return labels
    return [(start - len("in ") if re.search(r"\d in $", text[:start]) else start, end) for start, end in labels]


def _notation_span(run: Run) -> Span:
    """The run without a worded left side, whose words still name it: `Motor contribution = …`."""
    head = run.chain.links[0] if run.chain else None
    if isinstance(head, Symbol) and _WORDED_NAME.fullmatch(head.name) and head.span[1] < run.span[1]:
        return head.span[1], run.span[1]
    return run.span
