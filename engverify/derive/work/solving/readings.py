"""What else a formula's value may be, once the rest of the evidence is read with it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Origin, with_input_replaced
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving.alternatives import alternatives_to, are_alternatives
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.terms import ONE, Term, atom, entry_for, joined
from engverify.derive.work.solving.vocabulary import names_for
from engverify.reading.statements.cues import terms_of


def settled(found: list[Derivation], pool: Pool) -> Derivation | None:
    """The one binding that is in no doubt. A choice between rival sources is the author's, and is audited apart."""
    if not found:
        return None
    facts = [_facts(derivation.entry) for derivation in found]

    def differs_by_a_rival(other: set[Entry]) -> bool:
        extra = other - facts[0]
        return bool(extra) and all(any(are_alternatives(new, old, pool) for old in facts[0] - other) for new in extra)

    return found[0] if all(map(differs_by_a_rival, facts[1:])) else None


def readings(derivation: Derivation, pool: Pool) -> Iterator[Derivation]:
    """With its inputs adjusted as the evidence says; as it is; and then with each rival of a value that it took."""
    result = derivation.entry
    adjusted = _with_adjustments(result, pool)
    for entry in dict.fromkeys([adjusted, result]):
        yield _as(derivation, entry)
    for source in (entry for entry in pool.provision_of if entry in _facts(adjusted)):
        for rival in filter(pool.is_live, alternatives_to(source, pool)):
            is_as_good = pool.standing(rival) >= pool.standing(source)
            if is_as_good and rival.number != source.number and rival not in adjusted.lineage():
                yield _as(derivation, with_input_replaced(adjusted, source, rival))


def _facts(entry: Entry) -> set[Entry]:
    return {source for source in entry.lineage() if source.is_fact}


def _as(derivation: Derivation, entry: Entry) -> Derivation:
    entry.symbol, entry.name = derivation.entry.symbol, derivation.entry.name
    return replace(derivation, entry=entry)


def _with_adjustments(result: Entry, pool: Pool) -> Entry:
    """ "Nominal Δv shall be increased by 5%" acts on the input that it names, before the formula does."""
    inputs = [source for source in result.inputs if source.is_fact and any(source.measure.dim)]
    for factor in _adjustments(result, pool):
        assert factor.sentence
        words, scaling = factor.sentence.terms(), _scaling(factor)
        for source in (source for source in inputs if _is_named_in(source, words)):
            if scaling and (
                scaled := entry_for(joined("*", atom(source), scaling), source.at, pool.units, source.number)
            ):
                result = with_input_replaced(result, source, scaled)
    return result


def _adjustments(result: Entry, pool: Pool) -> list[Entry]:
    used = result.lineage() | pool.operands
    values = (p.entry for p in pool.provisions if p.entry and not p.is_key and not p.bound and p.has_cue("adjustment"))
    factors = (entry for entry in values if entry.origin is Origin.EVIDENCE and not any(entry.measure.dim))
    return [
        entry
        for entry in factors
        if pool.is_live(entry) and entry not in used and not any(are_alternatives(entry, e, pool) for e in used)
    ]


def _is_named_in(source: Entry, words: frozenset[str]) -> bool:
    is_by_symbol = bool(source.symbol) and terms_of(source.symbol) <= words
    return (
        is_by_symbol
        or 2 * len(source.name & words) >= len(source.name) > 0
        or bool(source.name & words & names_for("unadjusted"))
    )


def _scaling(factor: Entry) -> Term | None:
    assert factor.sentence
    term, words = atom(factor), factor.sentence.terms()
    if not term.is_share:
        return None if factor.has_cue("dividing") or factor.number.value == 1 else term
    raises, lowers = words & names_for("raising"), words & names_for("lowering")
    return joined("+" if raises else "-", ONE, term) if bool(raises) != bool(lowers) else None
