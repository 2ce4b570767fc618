"""Gives each run of notation its name, bound and part in the sentence."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.model.expressions import (
    Binary,
    Chain,
    Expr,
    Group,
    Number,
    Span,
    Symbol,
    WithUnit,
    literal,
    numbers,
    rewrite,
    symbols,
    walk,
)
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.runs import Run
from engverify.notation.symbol_reading import as_symbols
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.cues import RELATIONS, function_words, inside

EQUALITIES = ("=", "≈", "≡")
OPPOSITE = {"≤": ">", "≥": "<", "<": "≥", ">": "≤"}
MIRRORED = {"≤": "≥", "≥": "≤", "<": ">", ">": "<"}
_MOST_WORDS_AFTER_COMPARATOR = 6


def read_mentions(
    runs: list[Run], sentence: Sentence, prose: str, vocabulary: Vocabulary, states_formulas: bool
) -> tuple[Mention, ...]:
    mentions: list[Mention] = []
    taken_to = 0
    for index, run in enumerate(runs):
        assert run.chain
        chain = _with_formula_symbols(run.chain, vocabulary) if states_formulas else run.chain
        following = runs[index + 1].span[0] if index + 1 < len(runs) else len(prose)
        counted = _words_after(prose, run.span[1], following)
        mention = _from_notation(Mention(run.span, chain, bound=run.leading.strip("=≈≡")), sentence, states_formulas)
        mention = _in_context(mention, sentence, prose, taken_to, counted)
        if mention.number is None and (
            named := re.search(r"\bin (?=\S+,? (?:is|must be) (?:[a-z]+ ){0,3}$)", sentence.plain[: run.span[0]])
        ):
            found = read_unit(sentence.plain, named.end(), vocabulary)
            mention = replace(mention, unit_named=found[0] if found else None)
        mentions.append(mention)
        taken_to = counted[1]
    mentions = _with_lists(_with_ranges(mentions, sentence, prose), sentence, prose)
    if mentions:
        mentions[-1] = _with_relative_clause(mentions[-1], sentence)
    return tuple(_as_limits(mentions, sentence) if states_formulas else mentions)


def _with_relative_clause(mention: Mention, sentence: Sentence) -> Mention:
    """ "the 95 N·m that the fan needs"."""
    rest = mention.span[1], mention.clause[1]
    is_relative = re.match(r" (?:that |which )?(?:the|it|we|you|they)\b", sentence.plain[rest[0] :])
    return replace(mention, name=mention.name | sentence.terms(rest)) if is_relative else mention


def _as_limits(mentions: list[Mention], sentence: Sentence) -> list[Mention]:
    """Where every number looks like a condition and nothing follows for them to govern, they are what is stated."""
    mentions = [
        replace(m, is_key=False)
        if re.search(r"only (?:up to|below|within)", sentence.plain[slice(*m.lead)])
        and sentence.has("obligation")
        and not sentence.has("subordinator")
        else m
        for m in mentions
    ]
    if not mentions or not all(m.is_key or m.in_words for m in mentions) or sentence.has("subordinator"):
        return mentions
    first = next((mention for mention in mentions if mention.is_key), mentions[0])
    is_governed = sentence.has("preposition", first.lead) and not (
        sentence.plain.startswith((" times", "% of"), first.span[1] - sentence.plain.startswith("%", first.span[1] - 1))
    )
    if (
        first.subject
        or is_governed
        or sentence.has("verb", (first.span[1], len(sentence.plain)))
        or sentence.has("validity")
    ):
        return mentions
    return [
        replace(m, is_key=False) if m.bound or (m.number and first.number and m.number.unit == first.number.unit) else m
        for m in mentions
    ]


def _with_formula_symbols(chain: Chain, vocabulary: Vocabulary) -> Chain:
    """In a formula, the L of `1.2D + 1.6L` is not litres."""

    def in_link(link: Expr) -> Expr:
        has_symbols = any(symbol.name != "π" for symbol in symbols(link)) or sum(n.glued for n in numbers(link)) > 1
        in_products = [
            side
            for node in walk(link)
            if isinstance(node, Binary) and node.operator in "*/ "
            for side in (node.left, node.right)
        ]

        def change(node: Expr) -> Expr | None:
            if (
                isinstance(node, WithUnit)
                and has_symbols
                and len(node.unit.factors[0][0]) == 1
                and node.unit.text[0].isalpha()
            ):
                return rewrite(as_symbols(node), change)
            if not isinstance(node, Number) or node.unit is None:
                return None
            spellings = [spelling for spelling, _ in node.unit.factors]
            known = all(spelling in vocabulary.symbols for spelling in spellings)
            letters = all(
                spelling in vocabulary.symbols or (len(spelling) == 1 and spelling.isalpha()) for spelling in spellings
            )
            multiplies = node.glued or spellings == ["g"] or any(node is side for side in in_products)
            is_product = (
                ((letters and multiplies) or (known and len(spellings) == 1)) if has_symbols else known and node.glued
            )
            return as_symbols(node) if is_product else None

        return rewrite(link, change)

    return replace(chain, links=tuple(map(in_link, chain.links)))


def head_symbol(link: Expr) -> str:
    match link:
        case Symbol():
            return link.name
        case Binary(_, " ", Symbol() as function, Group(_, Symbol() | Number())) if (
            function.span[1] == link.right.span[0]
        ):
            return function.name
        case Binary(_, " ") if not numbers(link) and all(
            isinstance(n, Symbol) or getattr(n, "operator", "") == " " for n in walk(link)
        ):
            return "".join(symbol.name for symbol in symbols(link))
    return ""


def _from_notation(mention: Mention, sentence: Sentence, states_formulas: bool) -> Mention:
    links, relations = mention.chain.links, mention.chain.relations
    if len(links) == 1 and (pair := _dashed_range(links[0], sentence.plain)):
        return replace(mention, chain=Chain(pair[:1]), number=pair[0], upper=pair[1])
    in_words = sentence.plain[mention.span[0]].isalpha() and isinstance(links[0], Number)
    first_group = next(
        (index for index, relation in enumerate(relations) if relation not in EQUALITIES), len(relations)
    )
    head = symbol_key(head_symbol(links[0])) if relations else ""
    mention = replace(mention, number=literal(links[first_group]), symbol=head, in_words=in_words)
    if not states_formulas or first_group == len(relations) or relations[first_group] not in MIRRORED:
        return mention
    relation, low, high = relations[first_group], literal(links[0]), literal(links[-1])
    if len(links) == 3 and low and high and first_group == 0:
        low, high = (low, high) if relation in "<≤" else (high, low)
        low = low if low.unit or not high.unit else replace(low, unit=high.unit)
        return replace(mention, number=low, upper=high, subject=links[1], symbol=symbol_key(head_symbol(links[1])))
    if low and len(links) == 2 and not high:
        return replace(mention, bound=MIRRORED[relation], subject=links[1], symbol=symbol_key(head_symbol(links[1])))
    return replace(mention, number=high, bound=relation, subject=links[first_group])


def _dashed_range(link: Expr, plain: str) -> tuple[Number, Number] | None:
    match link:
        case Binary(span, "-", Number() as low, Number() as high) if low.value < high.value:
            if re.fullmatch(r"\S+-\d.*", plain[slice(*span)]) and low.unit in (None, high.unit):
                return replace(low, unit=high.unit), high
    return None


def _words_after(prose: str, start: int, limit: int) -> Span:
    """ "60 mm diameter shaft", "40 A of continuous load"."""
    end = start
    for count, match in enumerate(re.finditer(r"[ -]+([^\W_]+)|.", prose[start:limit].rstrip())):
        word = (match[1] or "").lower()
        if not word or count > 3 or (word in function_words() and not (count == 0 and word in ("of", "per"))):
            break
        end = start + match.end()
    return start, end


def _in_context(mention: Mention, sentence: Sentence, prose: str, taken_to: int, counted: Span) -> Mention:
    start = mention.span[0]
    clause = sentence.clause_at(start)
    lead = (max(clause[0], min(taken_to, start)), start)
    name = sentence.terms((lead[0], mention.span[1])) | sentence.terms(counted)
    in_condition = inside(start, sentence.conditions) and not _is_assigned(mention, sentence)
    mention = replace(
        mention, name=name, counted=sentence.terms(counted), lead=lead, clause=clause, is_key=in_condition
    )
    if re.search(r"(?:±|\+/-|\+-|plus or minus) ?$", sentence.plain[:start]):
        is_band = (
            sentence.has("≤", lead)
            and sentence.has("modal", (0, start))
            and mention.number is not None
            and not mention.counted
        )
        return replace(mention, is_tolerance=not is_band, is_key=False, bound="≤" * is_band, is_two_sided=True)
    if not mention.symbol and (
        named := re.search(r"(?<![\w'/])([^\W\d](?:[\w']|[,;](?=\w))*) (?:of |is |as |set to )?$", prose[slice(*lead)])
    ):
        is_symbol = not named[1].isalpha() or not named[1].isascii() or not named[1][1:].islower() or len(named[1]) < 3
        if is_symbol and named[1].lower() not in function_words() and not named[1].endswith((",", "'s")):
            mention = replace(mention, symbol=symbol_key(named[1]))
    return (
        mention if mention.bound or mention.subject else replace(mention, bound=_worded_bound(mention, sentence, prose))
    )


def _is_assigned(mention: Mention, sentence: Sentence) -> bool:
    """ "For upward flow R = 0.10" gives R a value; it is no condition."""
    subordinate = any(
        cue.span[0] == start
        for cue in sentence.found("subordinator")
        for start, end in sentence.conditions
        if start <= mention.span[0] < end
    )
    return (bool(mention.chain.relations) and mention.chain.relations[0] in EQUALITIES) or (
        mention.number is None and not mention.subject and not subordinate
    )


def _worded_bound(mention: Mention, sentence: Sentence, prose: str) -> str:
    start, end = mention.span
    before = [cue for cue in sentence.cues if cue.kind in RELATIONS and mention.lead[0] - 1 <= cue.span[1] <= start]
    if before and len(prose[before[-1].span[1] : start].split()) <= _MOST_WORDS_AFTER_COMPARATOR:
        cue = before[-1]
        gap = cue.span[1], start
        if (
            not sentence.has("verb", gap)
            and not sentence.has("preposition", gap)
            and not re.search(r"[:§]|\b(?:by|plus|minus|times)\b", prose[slice(*gap)].replace("'s", ""))
        ):
            is_negated = sum(1 for _ in sentence.found("negation", (mention.clause[0], cue.span[0]))) % 2
            return OPPOSITE[cue.kind] if is_negated and _negation_reaches(sentence, mention, cue.span[0]) else cue.kind
    for relation in ("≤", "≥"):
        for cue in sentence.found(f"trailing {relation}", (end, end + 24)):
            if re.fullmatch(r" ?(?:[a-z]+ )?", prose[end : cue.span[0]]) and (
                " " in prose[slice(*cue.span)]
                or (cue.span[0] <= end + 1 and not re.match(r" \w", prose[cue.span[1] :]))
            ):
                return relation
    return ""


def _negation_reaches(sentence: Sentence, mention: Mention, comparator: int) -> bool:
    negation = sentence.found("negation", (mention.clause[0], comparator))[-1]
    return not sentence.has("subordinator", (negation.span[1], comparator))


def _shared_unit(mention: Mention, last: Mention) -> Mention:
    if mention.number is None or last.number is None or mention.number.unit or mention.chain.relations:
        return mention
    number = replace(mention.number, unit=last.number.unit)
    return replace(mention, number=number, chain=Chain((number,)), counted=last.counted)


def _with_ranges(mentions: list[Mention], sentence: Sentence, prose: str) -> list[Mention]:
    out: list[Mention] = []
    for mention in mentions:
        low = out[-1] if out else None
        if (
            low
            and low.number
            and mention.number
            and not low.upper
            and len(mention.chain.links) == len(low.chain.links) == 1
        ):
            between, opening = (
                sentence.plain[low.span[1] : mention.span[0]].strip(),
                prose[slice(*low.lead)].rstrip().lower(),
            )
            joins = between in ("–", "..", "…") or (between == "and" and opening.endswith("between"))
            ascending = low.number.unit not in (None, mention.number.unit) or low.number.value < mention.number.value
            if (
                joins
                or (between == "to" and (low.is_key or not opening.endswith("from") or sentence.has("validity")))
                or (between == "up to" and low.is_key and bool(low.bound))
            ) and ascending:
                low = _shared_unit(low, mention)
                out[-1] = replace(
                    low,
                    span=(low.span[0], mention.span[1]),
                    upper=mention.number,
                    name=low.name | mention.name,
                    bound="",
                )
                continue
        out.append(mention)
    return out


def _with_lists(mentions: list[Mention], sentence: Sentence, prose: str) -> list[Mention]:
    """ "35, 40, 45 and 50 mm" share a unit and a name."""
    groups: list[list[Mention]] = []
    for mention in mentions:
        previous = groups[-1][-1] if groups else None
        listed = previous and re.fullmatch(r",? ?(?:and |or )?", sentence.plain[previous.span[1] : mention.span[0]])
        if previous and listed and _are_alike(previous, mention):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    out: list[Mention] = []
    for index, group in enumerate(groups, start=1):
        if len(group) == 1:
            out += group
            continue
        name: Terms = group[0].name | group[-1].name
        is_list = len(group) > 2 or sentence.has("options")
        is_key = group[0].is_key and not is_list
        out += [
            replace(_shared_unit(part, group[-1]), name=name, options=index * is_list, is_key=is_key) for part in group
        ]
    return out


def _are_alike(first: Mention, second: Mention) -> bool:
    if not (first.number and second.number) or first.chain.relations or second.chain.relations:
        return False
    return first.number.unit in (None, second.number.unit) and first.in_words == second.in_words and not first.upper
