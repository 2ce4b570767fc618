"""Estimates the quantity that a limit is on, where the conclusion never worked it out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, product

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import names
from engverify.derive.work.deciding.roles import STATED, role
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.solving.terms import LENGTH_CODE, Term, atom, circle, is_logarithmic

MOST_FACTORS = 3
MOST_VALUES = 16
"""With more values than this, some product of them lands near any limit."""
NEAR = 10
"""A limit worth stating is within this factor of what it limits."""


def estimates(usage: Usage, limit: Entry) -> list[float]:
    """Products and quotients of the case's values, in the limit's unit: those that best use what is still idle."""
    goal = atom(limit)
    if not goal.code or is_logarithmic(goal.code) or limit.measure.datum:
        return []
    idle = {p.entry for p in usage.pool.provisions if p.entry and not usage.is_noticed(p) and not p.mention.in_words}
    found: dict[tuple[int, int, int], list[float]] = {}
    for value, entries in _products(_factors(usage, limit, idle), goal.code):
        if goal.value / NEAR <= value <= goal.value * NEAR:
            results = sum(entry.origin is Origin.RESULT for entry in entries)
            found.setdefault((-len(idle & entries), len(entries), results), []).append(value / limit.measure.scale)
    return found[min(found)] if found else []


def _factors(usage: Usage, limit: Entry, idle: set[Entry]) -> list[Term]:
    pool = usage.pool
    known = [e for e in pool.entries if e in usage.relied_on or (e in idle and e is not limit and pool.is_live(e))]
    limits = {entry for entry in known if entry.origin is Origin.EVIDENCE and abs(role(entry, pool)) >= STATED}
    terms = [atom(entry) for entry in known if not entry.measure.datum and entry not in limits]
    # A factor that was used is already in the results, and a count in the evidence is seldom a count of ours.
    terms = [t for t in terms if t.code or (t.entries[0] in idle and t.entries[0].origin is Origin.QUESTION)]
    areas = [circle(t) for t in terms if t.code == LENGTH_CODE and names("diameter") & t.entries[0].name]
    usable = [term for term in terms + areas if 0 < term.value < math.inf]
    return usable if len(usable) <= MOST_VALUES else []


def _products(factors: list[Term], code: int) -> Iterator[tuple[float, set[Entry]]]:
    for size in range(2, MOST_FACTORS + 1):
        for terms, powers in product(combinations(factors, size), product((1, -1), repeat=size)):
            pairs = list(zip(terms, powers, strict=True))
            if sum(term.code * power for term, power in pairs) != code:
                continue
            entries = {entry for term in terms for entry in term.entries}
            cancels = any(a.code == b.code != 0 and p != q for (a, p), (b, q) in combinations(pairs, 2))
            if len(entries) == size and not cancels:
                yield math.prod(term.value**power for term, power in pairs), entries
