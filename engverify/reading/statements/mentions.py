"""Gives each run of notation its name, bound and part in the sentence."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from engverify.model.expressions import Binary, Chain, Expr, Group, Number, Span, Symbol, Unit, literal, symbols
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.runs import Run
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.bounds import with_stated_limits, worded_bound
from engverify.reading.statements.clauses import subordinate_clauses
from engverify.reading.statements.cues import MIRRORED, OPPOSITE, RELATIONS
from engverify.reading.statements.grammar import either, inside, listed
from engverify.reading.statements.products import with_formula_symbols
from engverify.reading.statements.series import with_lists, with_ranges
from engverify.reading.words import function_words

__all__ = ["EQUALITIES", "MIRRORED", "OPPOSITE", "as_limit", "head_symbol", "is_rate", "read_mentions"]

EQUALITIES = ("=", "≈", "≡")
_MOST_WORDS_AFTER = 4
_SHORTEST_WORD = 3
_RESULT_UNIT = re.compile(
    rf"\bin (?=\S+(?: per \S+)?(?: of [a-z]+(?: [a-z]+)?)?,? {either('states_result')} (?:[a-z]+ ){{0,3}}$)"
)
_RELATIVE_CLAUSE = re.compile(rf" (?:{either('opens_relative_clause')} )?{either('relative_subjects')}\b")
_RATE = re.compile(rf" {either('rates')} ")
_SAID_OF_THE_LAST_NOUN = re.compile(r", which (?:shall|must) be (?:taken as )?\d")
_SIZE_FOLLOWS = re.compile(r" (?:long|wide|deep|high|thick)\b")
_AFTER_ASIDE = re.compile(", (?:is|are|shall|must|may) ")
_PREDICATE = re.compile(" is the ")
_PLUS_OR_MINUS = re.compile(rf"{either('plus_or_minus')} ?$")
_NAME_BEFORE = re.compile(rf"(?<![\w'/])([^\W\d](?:[\w']|[,;](?=\w))*) (?:{either('assigning')} )?$")


def read_mentions(
    runs: list[Run], sentence: Sentence, prose: str, vocabulary: Vocabulary, states_formulas: bool
) -> tuple[Mention, ...]:
    mentions: list[Mention] = []
    taken_to = 0
    for index, run in enumerate(runs):
        assert run.chain
        chain = with_formula_symbols(run.chain, prose, vocabulary) if states_formulas else run.chain
        following = runs[index + 1].span[0] if index + 1 < len(runs) else len(prose)
        counted = _words_after(prose, run.span[1], following)
        mention = _from_notation(Mention(run.span, chain, bound=run.leading.strip("=≈≡")), sentence, states_formulas)
        mention = _qualified(_named(mention, sentence, taken_to, counted), sentence, prose)
        if mention.number is None:
            mention = replace(mention, unit_named=_result_unit(sentence.plain, run.span[0], vocabulary))
            mention = _with_trailing_unit(mention) if states_formulas and sentence.units_named else mention
        mentions.append(mention)
        taken_to = counted[1]
    mentions = with_lists(with_ranges(_with_nouns_counted(mentions), sentence, prose), sentence)
    if mentions:
        mentions[-1] = _with_relative_clause(mentions[-1], sentence)
    return tuple(with_stated_limits(mentions, sentence) if states_formulas else mentions)


def _with_nouns_counted(mentions: list[Mention]) -> list[Mention]:
    """In "four 10 mm ropes" the ropes are counted as well as sized."""
    for index, (count, size) in enumerate(pairwise(mentions)):
        if count.in_words and not count.counted and size.span[0] == count.span[1] + 1:
            mentions[index] = replace(count, counted=size.counted, name=count.name | size.counted)
    return mentions


def head_symbol(link: Expr) -> str:
    """The symbol that a left side stands for: `M`, the `f` of `f(x)`, or `ΔT` read as two."""
    match link:
        case Symbol():
            return link.name
        case Binary(_, " ", Symbol() as function, Group(span, Symbol() | Number())) if function.span[1] == span[0]:
            return function.name
    return "".join(symbol.name for symbol in symbols(link)) if _is_only_symbols(link) else ""


def is_rate(mention: Mention, sentence: Sentence) -> bool:
    """As in "0.2 dB per splice"."""
    return bool(_RATE.search(sentence.plain, *mention.span))


def _is_only_symbols(link: Expr) -> bool:
    if isinstance(link, Binary):
        return link.operator == " " and _is_only_symbols(link.left) and _is_only_symbols(link.right)
    return isinstance(link, Symbol)


def _from_notation(mention: Mention, sentence: Sentence, states_formulas: bool) -> Mention:
    links, relations = mention.chain.links, mention.chain.relations
    if len(links) == 1 and (pair := _dashed_range(links[0], sentence.plain)):
        return replace(mention, chain=Chain(pair[:1]), number=pair[0], upper=pair[1])
    in_words = sentence.plain[mention.span[0]].isalpha() and isinstance(links[0], Number)
    symbol = symbol_key(head_symbol(links[0])) if relations else ""
    mention = replace(mention, number=literal(links[_last_equal(relations)]), symbol=symbol, in_words=in_words)
    return as_limit(mention) if states_formulas else mention


def _last_equal(relations: tuple[str, ...]) -> int:
    """The index of the last link that equals the first."""
    return next((index for index, relation in enumerate(relations) if relation not in EQUALITIES), len(relations))


def as_limit(mention: Mention) -> Mention:
    """In a source, `x ≤ 5`, `5 ≥ x` and `2 < x < 5` set limits on x."""
    compared = _last_equal(mention.chain.relations)
    if not MIRRORED.keys() & mention.chain.relations[compared : compared + 1]:
        return mention
    links, relation = mention.chain.links, mention.chain.relations[compared]
    first, last, middle_symbol = literal(links[0]), literal(links[-1]), symbol_key(head_symbol(links[1]))
    if first and last and len(links) == 3 and compared == 0:
        low, high = (first, last) if relation in "<≤" else (last, first)
        low = replace(low, unit=low.unit or high.unit)
        return replace(mention, number=low, upper=high, subject=links[1], symbol=middle_symbol)
    if first and not last and len(links) == 2:
        return replace(mention, bound=MIRRORED[relation], subject=links[1], symbol=middle_symbol)
    return replace(mention, number=last, bound=relation, subject=links[compared])


def _dashed_range(link: Expr, plain: str) -> tuple[Number, Number] | None:
    match link:
        case Binary(span, "-", Number() as low, Number() as high) if low.value < high.value:
            if re.fullmatch(r"\S+-\d.*", plain[slice(*span)]) and low.unit in (None, high.unit):
                return replace(low, unit=high.unit), high
    return None


def _words_after(prose: str, start: int, limit: int) -> Span:
    """As in "60 mm diameter shaft" and "40 A of continuous load"."""
    end = start
    for count, match in enumerate(re.finditer(r"[ -]+([^\W_]+)|.", prose[start:limit].rstrip())):
        word = (match[1] or "").lower()
        attaches = count == 0 and word in listed("attaching")
        if not word or count >= _MOST_WORDS_AFTER or (word in function_words() and not attaches):
            break
        end = start + match.end()
    return start, end


def _named(mention: Mention, sentence: Sentence, taken_to: int, counted: Span) -> Mention:
    """`taken_to` is where the words of the mention before it end."""
    start, end = mention.span
    clause = sentence.clause_at(start)
    lead = max(clause[0], min(taken_to, start)), start
    after = sentence.terms(counted)
    name = sentence.terms((lead[0], end)) | after | _subject_before_aside(sentence, clause, taken_to)
    return replace(mention, name=name, counted=after, lead=lead, clause=clause, is_key=_is_key(mention, sentence))


def _subject_before_aside(sentence: Sentence, clause: Span, taken_to: int) -> Terms:
    """The "allowable pressure" of "the allowable pressure, surge included, is 20 bar"."""
    earlier = [span for span in sentence.clauses if span[1] <= clause[0]][-2:]
    if earlier and _SAID_OF_THE_LAST_NOUN.match(sentence.plain, clause[0]):
        return sentence.terms((max(sentence.plain.rfind(" the ", *earlier[-1]), taken_to), earlier[-1][1]))
    if len(earlier) < 2 or not _AFTER_ASIDE.match(sentence.plain, clause[0]) or sentence.has("verb", earlier[0]):
        return frozenset()
    return sentence.terms((max(earlier[0][0], taken_to), earlier[0][1]))


def _is_key(mention: Mention, sentence: Sentence) -> bool:
    """In "For upward flow R = 0.10" the R is given a value; it is no condition."""
    start, relations = mention.span[0], mention.chain.relations
    is_compared = any(cue.kind in RELATIONS and cue.span[1] + 1 == start for cue in sentence.cues)  # "below Re = 2000"
    if not inside(start, sentence.conditions) or (relations and relations[0] in EQUALITIES and not is_compared):
        return False
    return bool(mention.number or mention.subject) or inside(start, subordinate_clauses(sentence))


def _qualified(mention: Mention, sentence: Sentence, prose: str) -> Mention:
    """With the ±, the symbol and the comparator that the words before it give."""
    if _PLUS_OR_MINUS.search(sentence.plain[: mention.span[0]]):
        is_band = _is_required_band(mention, sentence)
        return replace(mention, is_tolerance=not is_band, is_key=False, bound="≤" if is_band else "", is_two_sided=True)
    named = _symbol_before(prose[slice(*mention.lead)])
    is_a_tag = _SIZE_FOLLOWS.match(sentence.plain, mention.span[1]) and re.fullmatch(
        r"[A-Z]+\d+", named
    )  # "Pad F6 is 2.6 m long"
    mention = replace(mention, symbol=mention.symbol or ("" if is_a_tag else named))
    if mention.bound or mention.subject:
        return mention
    return replace(mention, bound=worded_bound(mention, sentence, prose))


def _is_required_band(mention: Mention, sentence: Sentence) -> bool:
    """A limit such as "shall stay within ±2%", where "10 Ω ±2%" is a tolerance."""
    is_required = sentence.has("≤", mention.lead) and sentence.has("modal", (0, mention.span[0]))
    return is_required and mention.number is not None and not mention.counted


def _symbol_before(lead: str) -> str:
    """The `fy` of "fy of 355 MPa"."""
    match = _NAME_BEFORE.search(lead)
    if match is None:
        return ""
    name = match[1]
    if lead[: match.start()].endswith(" in "):  # "the cant in mm is" names a unit.
        return ""
    is_word = name.isalpha() and name.isascii() and name[1:].islower() and len(name) >= _SHORTEST_WORD
    return "" if is_word or name.lower() in function_words() or name.endswith((",", "'s")) else symbol_key(name)


def _result_unit(plain: str, start: int, vocabulary: Vocabulary) -> Unit | None:
    """From "the load in Btu/h is …"."""
    named = _RESULT_UNIT.search(plain[:start])
    found = read_unit(plain, named.end(), vocabulary) if named else None
    return found[0] if found else None


def _with_trailing_unit(mention: Mention) -> Mention:
    """In "Cb × V²/100 metres, with V in knots" the metres are the result's."""
    match mention.chain.links[-1]:
        case Binary(_, "/", top, Number() as divisor) as formula if divisor.unit and symbols(top):
            links = (*mention.chain.links[:-1], replace(formula, right=replace(divisor, unit=None)))
            return replace(mention, chain=replace(mention.chain, links=links), unit_named=divisor.unit)
    return mention


def _with_relative_clause(mention: Mention, sentence: Sentence) -> Mention:
    """As in "the 95 N·m that the fan needs", and "140 MPa is the least stress allowed"."""
    is_subject = not mention.name and _PREDICATE.match(sentence.plain, mention.span[1])
    if not is_subject and not _RELATIVE_CLAUSE.match(sentence.plain, mention.span[1]):
        return mention
    return replace(mention, name=mention.name | sentence.terms((mention.span[1], mention.clause[1])))
