"""Totals that the case spells out in words: so many of each kind, or a root sum of squares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial, reduce

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision, labels_among
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.terms import NOWHERE, Term, atom, entry_for, joined
from engverify.model.expressions import Call

_ROOT_SUM = ("root sum of squares", "root-sum-square", "root sum square", "in quadrature", "sum of the squares")


def totals(stated: Stated) -> Iterator[Entry]:
    """Each in the stated number's unit."""
    for term in (*_tallies(stated), *_root_sums(stated)):
        if entry := entry_for(term, stated.place.at, stated.pool.units, stated.number):
            yield entry


def _tallies(stated: Stated) -> Iterator[Term]:
    """ "14 Class 4 access points and 12 Class 3 cameras", with a value for each class."""
    pool = stated.pool
    counts = {label: given.entry for given in pool.provisions if given.entry and (label := _label_counted(given))}
    columns: dict[object, list[Term]] = defaultdict(list)
    for each in (each for each in pool.provisions if each.item and each.siblings and len(counts) > 1):
        label = next((word.term for word in each.marks if word.term in counts), "")
        if label and each.entry and stated.number.unit and stated.is_like(each.entry):
            columns[each.item and each.item.number, each.column].append(
                joined("*", atom(counts[label]), atom(each.entry))
            )
    complete = [terms for terms in columns.values() if len(terms) == len(counts)]
    named = [terms for terms in complete if _is_named(terms, complete, pool)] if len(complete) > 1 else complete
    yield from (reduce(partial(joined, "+"), terms) for terms in named if len(named) == 1)


def _is_named(column: list[Term], columns: list[list[Term]], pool: Pool) -> bool:
    """The words that set its head apart from the others' are in the text of the evidence."""
    own, *others = (each[0].entries[-1].name for each in (column, *(each for each in columns if each is not column)))
    words = own.difference(*others)
    return bool(words) and any(words <= sentence.terms() for sentence in pool.evidence)


def _label_counted(given: Provision) -> str:
    number = given.entry.number if given.entry else None
    if given.item or number is None or number.unit or number.value % 1:
        return ""
    following = given.mention.span[1] + 1
    return next((word.term for word in labels_among(given.sentence.words) if word.span[0] == following), "")


def _root_sums(stated: Stated) -> Iterator[Term]:
    """Of the like values of one sentence, times any factor that the rule goes on to give."""
    pool = stated.pool
    for rule in (each for each in pool.evidence if any(phrase in each.plain for phrase in _ROOT_SUM)):
        factors = [p.entry for p in pool.provisions if p.sentence is rule and p.entry and not p.entry.number.unit]
        for parts in _like_values(stated, pool):
            total = reduce(partial(joined, "+"), (joined("*", part, part) for part in map(atom, parts)))
            yield reduce(partial(joined, "*"), map(atom, factors), _root(total))


def _like_values(stated: Stated, pool: Pool) -> list[list[Entry]]:
    by_sentence: dict[object, list[Entry]] = defaultdict(list)
    for each in pool.provisions:
        if each.entry and each.entry.number.unit == stated.number.unit and not (each.bound or each.is_constant):
            by_sentence[each.sentence].append(each.entry)
    return [values for values in by_sentence.values() if len(values) > 1]


def _root(term: Term) -> Term:
    return Term(term.value**0.5, term.code // 2, term.entries, lambda used: Call(NOWHERE, "sqrt", (term.build(used),)))
