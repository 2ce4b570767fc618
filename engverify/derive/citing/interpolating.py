"""Values between a table's rows, where its passage says to interpolate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import pairs
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import says
from engverify.notation.rendering import quantity


def interpolated(claim: Claim, offers: Sequence[Offer]) -> Iterator[Offer]:
    columns: dict[tuple[int, int], list[Offer]] = {}
    for offer in offers:
        if offer.column and offer.keys:
            columns.setdefault((id(offer.excerpt.table), offer.column), []).append(offer)
    for column in columns.values():
        if _allows_it(column[0]):
            yield from (offer for value in claim.figures for offer in _between_rows(claim, value, column))


def _allows_it(offer: Offer) -> bool:
    prose = " ".join(sentence.content for sentence in offer.excerpt.item.passage.sentences)
    return says("interpolation", prose) and not says("no_interpolation", prose)


def _between_rows(claim: Claim, value: Figure, column: Sequence[Offer]) -> Iterator[Offer]:
    keyed = [(found[0].stated, offer) for offer in column if (found := pairs(value, offer.keys[0], claim.units))]
    at = value.number.value
    for (low, below), (high, above) in pairwise(sorted(keyed, key=lambda each: each[0])):
        if low < at < high and _are_neighbours(below, above):
            start, end = below.figure.number, above.figure.number
            number = replace(start, value=start.value + (end.value - start.value) * (at - low) / (high - low))
            written = f"{quantity(number.value, number.unit)} by interpolation"
            yield replace(
                below, figure=replace(below.figure, number=number, twins=(), written=written), keys=[], bases=(value,)
            )


def _are_neighbours(first: Offer, second: Offer) -> bool:
    assert first.excerpt.table
    rows = first.excerpt.table.rows
    return abs(rows.index(first.excerpt.texts) - rows.index(second.excerpt.texts)) == 1
