"""Working that solves a balance stated in words, with a term on the wrong side."""

from __future__ import annotations

from itertools import permutations

from engverify.derive.work.auditing.signs import Slips
from engverify.derive.work.auditing.sums import sums_in
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.solving.methods import read_methods
from engverify.derive.work.working.products import signed_terms
from engverify.model.expressions import Symbol
from engverify.model.statements import Terms
from engverify.reading.statements.cues import terms_of

_FEWEST_TERMS, _MOST_TERMS = 3, 6

_Balance = list[tuple[int, Terms]]
"""Signed terms that add up to nothing, each with the words that name it."""


def against_stated_balance(result: Entry, pool: Pool) -> Slips:
    """ "EIRP is the output, minus the loss, plus the gain", so the output needed is EIRP plus the loss less the gain."""
    terms = next(sums_in(result), [])
    written = [(term.sign, term.lone.entry) for term in terms if term.lone and term.lone.entry.number.value > 0]
    if len(written) != len(terms) or not _FEWEST_TERMS <= len(written) + 1 <= _MOST_TERMS:
        return
    written.append((-1, result))
    for balance in (_balance(method.provision) for method in read_methods(pool)):
        if len(balance) == len(written) and (order := _named_order(balance, [entry for _, entry in written])):
            agreements = [sign * written[index][0] for (sign, _), index in zip(balance, order, strict=True)]
            own = agreements[order.index(len(written) - 1)]
            odd = [written[index][1] for each, index in zip(agreements, order, strict=True) if each != own]
            if len(odd) == 1:
                yield f"{odd[0]} has the opposite sign to the one that the evidence gives it", odd[0]


def _balance(method: Provision) -> _Balance:
    parts = list(signed_terms(method.formula)) if method.formula else []
    named = [(sign, terms_of(part.name)) for sign, part in parts if isinstance(part, Symbol)]
    return [(-1, method.mention.name), *named] if len(named) == len(parts) else []


def _named_order(balance: _Balance, entries: list[Entry]) -> tuple[int, ...]:
    """Which entry each term is, where the words allow just one way."""
    shared = [[len(telling(words & entry.name)) for entry in entries] for _, words in balance]
    scores = {
        order: sum(shared[term][index] for term, index in enumerate(order))
        for order in permutations(range(len(entries)))
        if all(shared[term][index] for term, index in enumerate(order))
    }
    best = [order for order, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else ()
