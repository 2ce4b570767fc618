"""Which quantities can be compared, and how a comparison of two comes out."""

from __future__ import annotations

from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.vocabulary import opens_with, pattern
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Appearance
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Place
from engverify.model.expressions import Binary, Expr, walk


def comparable(first: Entry, second: Entry) -> bool:
    if first is second:
        return False
    if alike(first.number, second.number, first.units):
        return True
    return _may_have_unit_of(first, second) or _may_have_unit_of(second, first)


def _may_have_unit_of(bare: Entry, other: Entry) -> bool:
    """A number written without its unit: a count, or the result of `120 - 45`."""
    if bare.number.unit or (bare.origin is Origin.EVIDENCE and bare.recipe is None):
        return False
    if other.number.unit and other.number.unit.factors[0][0] == "#":
        return True
    measured = [source for source in bare.inputs if source.number.unit]
    is_a_share_of_one = last_operator(bare) == "/" and measured == bare.inputs[:1] and len(bare.inputs) <= 2
    keeps_unit = last_operator(bare) in ("+", "-", "") or (is_a_share_of_one and _is_before_in(bare))
    return keeps_unit and any(source.number.unit == other.number.unit for source in bare.inputs)


def _is_before_in(result: Entry) -> bool:
    """The "in" of "the 2.81 in that is allowed" was read as a word."""
    return bool(result.sentence and result.mention and result.sentence.plain.startswith(" in ", result.mention.span[1]))


def are_counterparts(first: Entry, second: Entry) -> bool:
    """They can be compared, and neither was computed from the other."""
    return comparable(first, second) and first not in second.lineage() and second not in first.lineage()


def are_parallel(first: Entry, second: Entry) -> bool:
    """Two results of the same working on other numbers."""
    if first.recipe is None or second.recipe is None or not are_counterparts(first, second):
        return False
    return _shape(first.recipe.tree) == _shape(second.recipe.tree) and len(first.inputs) > 1


def _shape(tree: Expr) -> list[str]:
    return [node.operator if isinstance(node, Binary) else type(node).__name__ for node in walk(tree)]


def compared(place: Place, left: Entry, relation: str, right: Entry, *, certain: bool) -> Comparison:
    holds = HOLDS[relation](left.value_in(right), right.value())
    as_written = HOLDS[relation](left.value_in(right, as_written=True), right.number.value)
    return Comparison(place, left, relation, right, holds, as_written, certain, in_words=True)


def is_in_passing(seen: Appearance) -> bool:
    """A number in words, or one conceded: "even though the path runs at 1 Gbit/s"."""
    return seen.mention.in_words or opens_with("concessions", seen.sentence.plain[seen.mention.clause[0] :])


def is_in_words(entry: Entry) -> bool:
    """The "two" of "two pumps", which is seldom what a limit is on."""
    return entry.mention is not None and entry.mention.in_words


def is_said_not_to_govern(entry: Entry) -> bool:
    sentence, mention = entry.sentence, entry.mention
    is_last = sentence is not None and entry.origin is Origin.RESULT and mention is sentence.mentions[-1]
    return bool(is_last and sentence and mention and pattern("not_governing").search(sentence.plain, mention.span[1]))
