"""Groups the provisions of one item that are alternatives: "143 for copper, and 94 for aluminium"."""

from __future__ import annotations

import re

from engverify.derive.work.facts.contrasts import condition_words, contrasts_between
from engverify.derive.work.facts.entries import alike
from engverify.derive.work.facts.provision import Provision
from engverify.model.statements import Section, Sentence, Terms
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import term, terms_of
from engverify.reading.statements.grammar import either, inside

_ARTICLE = re.compile(rf"\b{either('articles')} |: ", re.IGNORECASE)
_FURTHER_FACTOR = re.compile(r"\b(?:and times|then (?:by|times|multiplied by|divided by)|and also by) $")
_ALL_THAT_APPLY = re.compile(r"\b(?:each|every|all)(?: of the)? (?:[a-z]+ )?factors? that appl")
_ADDS = re.compile(r"\badds? (?:a further |another )?$")
_PLURAL = re.compile(r"[^sui]s$")
_CONDITION_FOLLOWS = re.compile(r" (?:[a-z]+ ){0,2}")


def group_siblings(provisions: list[Provision], units: UnitSystem) -> None:
    groups: list[list[Provision]] = []
    for provision in provisions:
        if not provision.is_payload:
            continue
        fitting = (group for group in reversed(groups) if _are_siblings(_spokesman(group), provision, units))
        if group := next(fitting, None):
            group.append(provision)
        else:
            groups.append([provision])
    for group in groups:
        for provision in group if len(group) > 1 else ():
            provision.siblings = group
            _name_after(provision, group[0])


def group_across_items(provisions: list[Provision]) -> None:
    """Formulas for one symbol from several sources, each opening with the case that it is for."""
    lone = [each for each in provisions if each.item and each.formula and each.symbol and not each.siblings]
    for first in lone:
        peers = [p for p in lone if p.symbol == first.symbol and p.item is not first.item and _open_alike(first, p)]
        if peers and not first.siblings:
            group = [first, *peers]
            for member in group:
                member.siblings, member.is_conditional = group, True


def is_look_up(section: Section) -> bool:
    """It says that its values are alternatives: "The factor depends on the soil"."""
    return any(sentence.has("depending") for sentence in section.sentences)


def have_one_name(first: Provision, second: Provision) -> bool:
    """As in "Motors take a factor of 1.2 and engines a factor of 1.5", where the subjects say which applies."""
    is_factor_or_limit = bool(first.bound) or (first.entry is not None and not first.entry.number.unit)
    is_named_alike = bool(_own_name(first)) and _own_name(first) == _own_name(second)
    return is_factor_or_limit and (is_named_alike or _are_for_kinds_of_one_thing(first, second))


def _are_for_kinds_of_one_thing(first: Provision, second: Provision) -> bool:
    """As in "Standing ropes need 3.0, running ropes 3.5": each subject is the same plural, differently qualified."""
    plurals = [_qualified_plurals(provision) for provision in (first, second)]
    return bool(plurals[0] & plurals[1] - condition_words("filler")) and first.mention.name != second.mention.name


def _qualified_plurals(provision: Provision) -> Terms:
    sentence = provision.sentence
    words = sentence.words_in(provision.mention.lead)[1:2]
    return frozenset(word.term for word in words if _PLURAL.search(sentence.plain[slice(*word.span)]))


def _own_name(provision: Provision) -> Terms:
    """The words between the last article or colon and the value."""
    start, end = provision.mention.lead
    articles = [match.end() for match in _ARTICLE.finditer(provision.sentence.plain, start, end)]
    return provision.sentence.terms((articles[-1], end)) if articles else frozenset()


def _spokesman(group: list[Provision]) -> Provision:
    return group[0] if group[0].symbol else group[-1]


def _name_after(provision: Provision, first: Provision) -> None:
    """In "k is 143 when …, and 115 when …" both are k."""
    sentence, (start, end) = provision.sentence, provision.mention.lead
    follows_or = sentence.plain[:end].endswith(" or ") and sentence is first.sentence
    if provision.symbol or (sentence.words_in((start, end)) and not follows_or):
        return
    provision.symbol, provision.bound = first.symbol, provision.bound or first.bound
    if provision.entry:
        provision.entry.symbol = first.symbol
        provision.entry.name |= first.sentence.terms(first.mention.lead)


def _are_siblings(first: Provision, second: Provision, units: UnitSystem) -> bool:
    if first.mention is second.mention or _are_both_needed(first, second):
        return False
    if first.formula or second.formula:
        return _are_branches_of_a_formula(first, second)
    if second.symbol:
        return first.symbol == second.symbol
    if not first.entry or not second.entry or not alike(first.entry.number, second.entry.number, units):
        return False
    if _is_named_anew(first, second) or _bound_opposite_ways(first, second):
        return False
    return first.sentence is second.sentence or _are_parallel_sentences(first, second)


def _are_both_needed(first: Provision, second: Provision) -> bool:
    """As in "0.80 for tolerance and a further 0.85 for age", and "the greater of 110% of one and 25% of all"."""
    sentence = first.sentence
    if second.sentence is not sentence:
        # "The wet distance is 115% of the dry distance" builds on the sentence that gave the dry one.
        is_share = second.sentence.plain.startswith(" of ", second.mention.span[1])
        base = second.sentence.terms((second.mention.span[1], second.mention.clause[1]))
        if _ADDS.search(second.sentence.plain, 0, second.mention.span[0]) and not _ADDS.search(
            sentence.plain, 0, first.mention.span[0]
        ):
            return True
        return is_share and bool(base) and base <= sentence.terms((0, _first_verb(sentence)))
    are_compared = any(sentence.has(kind, (0, first.mention.span[0])) for kind in ("takes_larger", "takes_smaller"))
    are_compared = are_compared or sentence.has("both", (0, sentence.mentions[0].span[0]))
    is_chained = bool(_FURTHER_FACTOR.search(sentence.plain, 0, second.mention.span[0]))
    is_chained = is_chained or bool(_ALL_THAT_APPLY.search(sentence.plain, 0, first.mention.span[0]))
    is_chained = is_chained and not (":" in sentence.plain and _have_one_kind_of_key(first, second))
    return are_compared or is_chained or sentence.has("cumulative", second.mention.lead)


def _have_one_kind_of_key(first: Provision, second: Provision) -> bool:
    """Each is followed by a condition in the same unit, as "0.93 for 30 °C and 0.89 for 35 °C" are."""
    mentions = first.sentence.mentions
    keys = [next((m for m in mentions if m.span > each.mention.span), None) for each in (first, second)]
    return (
        len({key.number.unit if key and key.is_key and key.number else id(key) + at for at, key in enumerate(keys)})
        == 1
    )


def _first_verb(sentence: Sentence) -> int:
    return next((cue.span[0] for cue in sentence.found("verb")), 0)


def _are_branches_of_a_formula(first: Provision, second: Provision) -> bool:
    """With no symbol in common, the second must stand unnamed: "L/360 for floors and L/180 for roofs"."""
    if second.symbol:
        return first.symbol == second.symbol and bool(first.formula) == bool(second.formula)
    if first.sentence is not second.sentence:
        return bool(first.formula and second.formula) and not first.symbol and _open_alike(first, second)
    if second.sentence.words_in(second.mention.lead):
        return False
    return _has_trailing_condition(first) and _has_trailing_condition(second)


def _open_alike(first: Provision, second: Provision) -> bool:
    """ "On the extend stroke …" and "On the retract stroke …": two cases of one thing."""
    sentences = first.sentence, second.sentence
    one, other = (frozenset().union(*(s.terms(span) for span in s.conditions if span[0] == 0)) for s in sentences)
    has_one_opening = len({sentence.plain.partition(" ")[0] for sentence in sentences}) == 1
    return has_one_opening and bool((one & other and one - other and other - one) or contrasts_between([one, other]))


def _has_trailing_condition(provision: Provision) -> bool:
    sentence, end = provision.sentence, provision.mention.span[1]
    is_followed = any(_CONDITION_FOLLOWS.fullmatch(sentence.plain[end:start]) for start, _ in sentence.conditions)
    return is_followed or any(sentence.has(kind, (end, end + len(" a"))) for kind in ("fallback", "preposition"))


def _is_named_anew(first: Provision, second: Provision) -> bool:
    """After "k is 143", "the factor is 0.8" speaks of something else."""
    has_own_verb = second.sentence.has("verb", second.mention.lead) and not _stands_in(second)
    return bool(first.symbol) and has_own_verb and not first.name & second.name and not first.has_cue("negation")


def _stands_in(provision: Provision) -> bool:
    """It is not named, but given in place of the one before: "Otherwise it is 1.1", "For steel it is 2"."""
    sentence, (start, end) = provision.sentence, provision.mention.lead
    changes = [cue.span for cue in sentence.found("substitution", (start, end))]
    rests = (sentence.words_in((cue.span[1], end)) for cue in sentence.found("anaphor", (start, end)))
    return any(all(inside(word.span[0], changes) for word in rest) for rest in rests)


def _is_another_value(provision: Provision) -> bool:
    """ "A value of 1.7 may be used with full flap" names no quantity, so it is one more value of the last."""
    name = provision.mention.name
    return term("value") in name and name <= terms_of("higher lower larger smaller value") and _says_when(provision)


def _bound_opposite_ways(first: Provision, second: Provision) -> bool:
    return bool(first.bound and second.bound) and (first.bound in "≤<") != (second.bound in "≤<")


def _is_entry(provision: Provision) -> bool:
    """A line of a list: "clay: 1.5"."""
    sentence, (start, end) = provision.sentence, provision.mention.span
    return sentence.plain[:start].endswith(": ") and not sentence.words_in((end, len(sentence.plain)))


def _is_limit(provision: Provision) -> bool:
    return bool(provision.bound) or term("limit") in provision.name


def _are_parallel_sentences(first: Provision, second: Provision) -> bool:
    """Two sentences about one thing, of which at least one says when it applies."""
    if _stands_in(second) or _is_another_value(second) or (_is_entry(first) and _is_entry(second)):
        return True
    kinds = [{m.number.unit for m in each.sentence.mentions if m.is_key and m.number} for each in (first, second)]
    if all(kinds) and kinds[0].isdisjoint(kinds[1]) and first.mention.name != second.mention.name:
        return False  # One factor goes by altitude, and the other by temperature.
    owners = [_own_factor(each) for each in (first, second)]
    if all(owners) and owners[0] != owners[1] and all(kinds) and kinds[0].isdisjoint(kinds[1]):
        return False
    if _is_limit(first) != _is_limit(second) or first.mention.in_words != second.mention.in_words:
        return False
    if not first.sentence.terms() & second.sentence.terms() & (first.name | second.name):
        return False
    has_unit = bool(first.entry and first.entry.number.unit)
    is_conditional = _says_when(second) or (_says_when(first) and has_unit)
    return is_conditional or have_one_name(first, second) or bool(contrasts_between([first.name, second.name]))


def _own_factor(provision: Provision) -> Terms:
    """The subject of "The altitude factor at 1800 m is 0.90"."""
    sentence = provision.sentence
    return sentence.terms((0, sentence.mentions[0].span[0])) if sentence.plain.startswith("The ") else frozenset()


def _says_when(provision: Provision) -> bool:
    sentence = provision.sentence
    has_key = any(mention.is_key for mention in sentence.mentions)
    return bool(sentence.conditions) or has_key or sentence.has("fallback", (0, 1))
