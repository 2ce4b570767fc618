"""Numbers that belong together: ranges ("10 to 40 mm") and lists ("35, 40 and 50 mm")."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from engverify.model.expressions import Chain, Number
from engverify.model.statements import Mention, Sentence
from engverify.reading.statements.grammar import either, listed

_LIST_JOINT = re.compile(rf",? ?(?:{either('list_joints')} )?")
_PREFIX = re.compile(r"\b[A-Z][A-Za-z]{0,3} $")
_NAMES_A_RATIO = re.compile(r"\b(?:pH|factor|ratio|efficiency|coefficient)(?: of)? $")
_INCH_FRACTION = re.compile(r"\d\d?/(?:2|4|8|16|32|64)")
_OPEN_A_CASE = ("preposition", "subordinator", "fallback")
_FEWEST_IN_A_LIST = 3
"""Unless the sentence says that they are options."""


def with_ranges(mentions: list[Mention], sentence: Sentence, prose: str) -> list[Mention]:
    joined: list[Mention] = []
    for mention in mentions:
        if joined and _ascend(joined[-1], mention) and _are_joined_as_range(joined[-1], mention, sentence, prose):
            low = _with_unit_of(joined[-1], mention)
            span = low.span[0], mention.span[1]
            joined[-1] = replace(low, span=span, upper=mention.number, name=low.name | mention.name, bound="")
        elif joined and states_change(joined[-1], mention, sentence):
            joined[-1:] = _with_unit_of(joined[-1], mention), replace(mention, name=joined[-1].name | mention.name)
        else:
            joined.append(mention)
    return joined


def _ascend(low: Mention, high: Mention) -> bool:
    if not low.number or not high.number or low.upper or low.chain.relations or high.chain.relations:
        return False
    changes_unit = low.number.unit not in (None, high.number.unit)
    return changes_unit or low.number.value < high.number.value


def _are_joined_as_range(low: Mention, high: Mention, sentence: Sentence, prose: str) -> bool:
    opening = prose[slice(*low.lead)].rstrip().lower()
    match sentence.plain[low.span[1] : high.span[0]].strip():
        case "and":
            return opening.endswith("between")
        case "to" if states_change(low, high, sentence):
            return False
        case "to":  # "heated from 20 to 60 °C" gives two values.
            return low.is_key or not opening.endswith("from") or sentence.has("validity")
        case "to under" | "to below" | "to less than":
            return True
        case "up to":
            return low.is_key and bool(low.bound)
        case joint:
            return joint in listed("range_dashes")


def states_change(old: Mention, new: Mention, sentence: Sentence) -> bool:
    """As in "increase 1.2 to 1.5" and "the limit is reduced from 40 mm to 30 mm"."""
    if old.number and new.number and sentence.plain[old.span[1] : new.span[0]].strip() in listed("replaced_by"):
        return True
    verbs = sentence.found("changing", (old.clause[0], old.span[0]))
    if not (verbs and old.number and new.number) or sentence.plain[old.span[1] : new.span[0]] != " to ":
        return False
    between = sentence.plain[verbs[-1].span[1] : old.span[0]].split()
    if between[-1:] == ["from"]:
        return not old.is_key
    # "It may increase 10 to 20%" says by how much.
    return old.number.unit == new.number.unit and not set(between) & set(listed("sizes_a_change"))


def with_lists(mentions: list[Mention], sentence: Sentence) -> list[Mention]:
    """The members of a list share a unit and a name."""
    groups: list[list[Mention]] = []
    for mention in _with_fractions(mentions, sentence):
        if groups and _continues_list(groups[-1][-1], mention, sentence):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return [member for index, group in enumerate(groups, start=1) for member in _members(group, index, sentence)]


def _with_fractions(mentions: list[Mention], sentence: Sentence) -> list[Mention]:
    """The 7/16 of "7/16, 1/2 and 9/16 in" is a size, and no division."""
    found = mentions[-1:]
    for mention in reversed(mentions[:-1]):
        after, text = found[0], sentence.plain[slice(*mention.span)]
        is_listed = after.number and _LIST_JOINT.fullmatch(sentence.plain, mention.span[1], after.span[0])
        if is_listed and after.number and after.number.unit and _INCH_FRACTION.fullmatch(text):
            size = Number(mention.span, float(Fraction(text)), unit=after.number.unit)
            found.insert(0, replace(mention, number=size, chain=Chain((size,))))
        else:
            found.insert(0, mention)
    return found


def _continues_list(last: Mention, mention: Mention, sentence: Sentence) -> bool:
    if not last.number or not mention.number or last.upper or last.chain.relations or mention.chain.relations:
        return False
    if mention.number.unit and _NAMES_A_RATIO.search(sentence.plain, 0, last.span[0]):
        return False
    end = mention.span[1]
    has_own_case = any(sentence.has(kind, (end, end + len(" f"))) for kind in _OPEN_A_CASE)
    if last.is_key and not mention.is_key and has_own_case:
        return False  # "1.43 for 3, 1.54 for 4"; "where it exceeds 5, and 1.1 otherwise"
    are_alike = last.number.unit in (None, mention.number.unit) and last.in_words == mention.in_words
    gap = sentence.plain[last.span[1] : mention.span[0]]
    prefix = _PREFIX.search(sentence.plain, 0, last.span[0])  # "OD 2, OD 3 and OD 4"
    return are_alike and bool(_LIST_JOINT.fullmatch(gap.removesuffix(prefix[0]) if prefix else gap))


def _members(group: list[Mention], index: int, sentence: Sentence) -> list[Mention]:
    if len(group) == 1:
        return group
    first, last = group[0], group[-1]
    options = index if len(group) >= _FEWEST_IN_A_LIST or sentence.has("options") else 0
    name, is_key = first.name | last.name, first.is_key and not options
    return [replace(_with_unit_of(member, last), name=name, options=options, is_key=is_key) for member in group]


def _with_unit_of(mention: Mention, last: Mention) -> Mention:
    if mention.number is None or last.number is None or mention.number.unit or mention.chain.relations:
        return mention
    number = replace(mention.number, unit=last.number.unit)
    return replace(mention, number=number, chain=Chain((number,)), counted=last.counted)
