"""Which of several like values governs, where a rule asks for "the greater slenderness L/r" or "the least radius r"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provision import Provision
from engverify.model.expressions import Binary, Expr, symbols, walk
from engverify.model.statements import Sentence
from engverify.notation.names import symbol_key

_AXES = "xyz"
_NAME_THEN_SYMBOL = re.compile(r" (?:[a-z]{2,} ){1,3}?(?!(?:of|is|in) )([^\W\d])(?![\w'/])|(?: [a-z]{2,}){1,3} ")


def attach_governing(provisions: list[Provision], sentences: list[Sentence]) -> None:
    """Values about several axes, such as r_x and r_y, give way to the one that a rule asks for."""
    for sentence in sentences:
        for symbol, wants_greatest in _extremes_asked(sentence):
            names = {symbol_key(f"{symbol}_{axis}") for axis in _AXES}
            rivals = {p: p.entry for p in provisions if p.entry and p.symbol in names and not p.row}
            if len(rivals) > 1 and len({p.symbol for p in rivals}) == len(rivals):
                _rank(rivals, wants_greatest)


def _rank(rivals: dict[Provision, Entry], wants_greatest: bool) -> None:
    like = next(iter(rivals.values()))
    sizes = {provision: entry.value_in(like) for provision, entry in rivals.items()}
    governing = (max if wants_greatest else min)(sizes, key=sizes.__getitem__)
    for provision, size in sizes.items():
        if size != sizes[governing]:
            provision.governed_by = governing


def _extremes_asked(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """Each symbol, and whether its greatest value is wanted."""
    for kind, wants_greatest in (("greatest", True), ("least_of_all", False)):
        for cue in sentence.found(kind):
            named = _NAME_THEN_SYMBOL.match(sentence.plain, cue.span[1])
            formula = next((m.chain.links[0] for m in sentence.mentions if named and m.span[0] == named.end()), None)
            if named and named[1]:
                yield named[1], wants_greatest
            elif formula:
                divisors = _divisors(formula)
                yield from ((s.name, wants_greatest != (s.name in divisors)) for s in symbols(formula))


def _divisors(formula: Expr) -> set[str]:
    quotients = (node for node in walk(formula) if isinstance(node, Binary) and node.operator == "/")
    return {symbol.name for quotient in quotients for symbol in symbols(quotient.right)}
