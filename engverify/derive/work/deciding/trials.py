"""Sets demands against capacities: the pairs that the conclusion makes, and those that the evidence's limits imply."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from itertools import combinations

from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import STATED, is_margin, limit_direction, role
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Place, Trial
from engverify.model.expressions import Binary, Number, numbers, ungrouped
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import stems, term


def passes(trial: Trial, overrides: Overrides | None = None, *, as_written: bool = False) -> bool:
    demand = trial.demand.value_in(trial.capacity, overrides, as_written=as_written)
    capacity = trial.capacity.number.value if as_written else trial.capacity.value(overrides)
    if trial.capacity.mention and trial.capacity.mention.is_two_sided:
        demand = abs(demand)
    return HOLDS["<" if trial.strict else "≤"](demand, capacity)


def described(trial: Trial, overrides: Overrides | None = None) -> str:
    sign = "≤" if passes(trial, overrides) else ">"
    return f"{trial.demand.shown(overrides)} {sign} {trial.capacity.shown(overrides)}"


def oriented(first: Entry, second: Entry, place: Place | None, pool: Pool, *, sure: bool = True) -> Trial | None:
    gap = role(first, pool) - role(second, pool)
    if abs(gap) < 0.9:
        gap, sure = _provided(first, second, pool) - _provided(second, first, pool), False
    limits = [pool.provision_of.get(entry) for entry in (first, second)]
    if abs(gap) < 0.9 or (
        all(p and p.item and limit_direction(p, pool) for p in limits) and role(first, pool) * role(second, pool) > 0
    ):
        return None
    demand, capacity = (second, first) if gap > 0 else (first, second)
    strict = any(p and p.bound in ("<", ">") and p.mention.subject is not None for p in limits)
    return Trial(demand, capacity, place, sure and abs(gap) >= 2, strict)


def _provided(stated: Entry, computed: Entry, pool: Pool) -> bool:
    """Where the words give both the same role: a datasheet's "at least", or the thing asked to be enough, is on offer."""
    if not stated.is_fact or computed.is_fact or stated.sentence is None:
        return False
    if stated.origin is Origin.EVIDENCE:
        return role(computed, pool) <= -STATED and not stated.sentence.has("modal")
    return stated.sentence in pool.asking and bool(stated.sentence.terms() & stems("roles", "adequacy"))


def is_threshold(entry: Entry, pool: Pool) -> bool:
    """It decides which rule applies, not whether the design passes."""
    provision = pool.provision_of.get(entry)
    if provision is None or provision.item is None:
        return False
    if any(
        seen.entry is entry and term("limit") in seen.mention.name and seen.sentence.has("against")
        for seen in pool.appearances
    ):
        return False
    is_condition = provision.is_key or any(
        key.mention is provision.mention for other in pool.provisions for key in other.keys
    )
    return is_condition and not any(
        twin in pool.provision_of and not pool.provision_of[twin].is_key and twin is not entry
        for seen in pool.appearances
        if seen.entry is entry
        for twin in seen.twins
    )


def find_trials(pool: Pool, comparisons: list[Comparison], sentences: tuple[Sentence, ...]) -> list[Trial]:
    trials: list[Trial] = []

    def add(trial: Trial | None) -> None:
        if trial is None or any(is_threshold(entry, pool) for entry in (trial.demand, trial.capacity)):
            return
        trials.append(trial)

    for comparison in comparisons:
        add(
            _with_unity(comparison, pool)
            or oriented(comparison.left, comparison.right, comparison.place, pool, sure=comparison.certain)
        )
    for entry in pool.results:
        add(_from_ratio(entry, pool, trials))
    for sentence in sentences:
        for trial in _side_by_side(sentence, pool, trials):
            add(trial)
    for seen in pool.appearances:
        is_judged = any(
            seen.mention.clause[0] <= verdict.span[0] < seen.mention.clause[1] for verdict in seen.sentence.verdicts
        )
        strength = abs(role(seen.entry, pool))
        is_limit = seen.entry not in pool.operands and (
            strength >= STATED or (strength >= 1 and is_judged and seen.entry.is_fact)
        )
        is_aside = any(seen.sentence.has(kind, seen.mention.clause) for kind in ("dismissal", "hypothetical"))
        if (
            is_limit
            and not is_aside
            and not _is_tried(seen.entry, trials)
            and (subject := subject_of(seen.entry, pool, seen.sentence, sides(trials)))
        ):
            add(oriented(subject, seen.entry, Place(seen.sentence, seen.mention.clause), pool, sure=False))
    if not any(trial.place and trial.place.sentence.verdicts for trial in trials) and (
        last := next((sentence for sentence in reversed(sentences) if sentence.verdicts), None)
    ):
        trials += [
            trial
            for trial in _implied(pool, last)
            if not _is_tried(trial.demand, trials) and not _is_tried(trial.capacity, trials)
        ]
    return trials


def _implied(pool: Pool, sentence: Sentence) -> Iterator[Trial]:
    """A verdict with no comparison written: the last result against the one value that can be its counterpart."""
    ends = [entry for entry in reversed(pool.results) if entry not in pool.operands and not entry.is_hypothetical]
    ends = [
        entry
        for entry in ends
        if not is_margin(entry, pool) and (any(entry.measure.dim) or (entry.mention and entry.mention.counted))
    ]
    stated = [
        seen.entry
        for seen in pool.appearances
        if seen.entry.origin is Origin.EVIDENCE and not is_threshold(seen.entry, pool)
    ]
    given = [
        entry
        for entry in pool.entries
        if entry.origin is Origin.QUESTION and not (entry.mention and entry.mention.in_words)
    ]
    others = [entry for entry in dict.fromkeys([*ends, *stated, *given]) if entry not in pool.operands]
    for result in ends:
        found = [
            trial
            for other in others
            if comparable(result, other)
            and (trial := oriented(result, other, Place(sentence, sentence.clauses[0]), pool, sure=False))
        ]
        if (
            found
            and len({trial.demand is result for trial in found}) == 1
            and (
                len(found) == 1
                or all(
                    side.origin is Origin.EVIDENCE
                    for trial in found
                    for side in (trial.demand, trial.capacity)
                    if side is not result
                )
            )
        ):
            yield from found
            return


def sides(trials: list[Trial]) -> set[Entry]:
    return {side for trial in trials for side in (trial.demand, trial.capacity)}


def _is_tried(entry: Entry, trials: list[Trial]) -> bool:
    return any(entry in (trial.demand, trial.capacity) for trial in trials)


def _with_unity(comparison: Comparison, pool: Pool) -> Trial | None:
    """A ratio set against 1, or a margin against 0, takes its sense from what it is made of."""
    for ratio, bound in (comparison.left, comparison.right), (comparison.right, comparison.left):
        if (
            bound.origin in (Origin.WORKED_OUT, Origin.DECLARED)
            and bound.recipe is None
            and bound.number.value in (0, 1, 100)
        ):
            if bound.number.value == 0:
                return Trial(bound, ratio, comparison.place, False)
            pair = _parts(ratio, "/")
            inner = oriented(*pair, None, pool) if pair else None
            is_safety_factor = (
                inner.capacity is pair[0] if inner and pair else role(ratio, pool) > 0 or "safeti" in ratio.name
            )
            return Trial(
                *((bound, ratio) if is_safety_factor else (ratio, bound)),
                comparison.place,
                bool(inner and inner.certain),
            )
    return None


def _parts(entry: Entry, operators: str) -> tuple[Entry, Entry] | None:
    if entry.recipe is None:
        return None
    tree = ungrouped(entry.recipe.tree)
    if isinstance(tree, Binary) and tree.operator == "*" and [number.value for number in numbers(tree.right)] == [100]:
        tree = ungrouped(tree.left)
    by_node = {id(operand.node): operand.entry for operand in entry.recipe.operands}
    if not isinstance(tree, Binary) or tree.operator not in operators:
        return None
    first, second = by_node.get(id(ungrouped(tree.left))), by_node.get(id(ungrouped(tree.right)))
    return (
        (first, second)
        if first
        and second
        and (
            comparable(first, second)
            or (not entry.number.unit and all(e.number.unit for e in (first, second)) and tree.operator == "/")
        )
        else None
    )


def _from_ratio(entry: Entry, pool: Pool, trials: list[Trial]) -> Trial | None:
    """A utilisation or a margin that nothing else is done with."""
    pair = _parts(entry, "/-")
    if pair is None or entry in pool.operands or _is_tried(entry, trials) or not (entry.sentence and entry.mention):
        return None
    is_other_difference = _parts(entry, "-") and not (entry.has_cue("margin") or entry.sentence.verdicts)
    if is_other_difference or any(source is entry for source, _ in pool.rounded.values()):
        return None
    place = Place(entry.sentence, entry.mention.clause)
    is_utilisation = "utilis" in entry.name and _parts(entry, "/")
    trial = Trial(*pair, place, True) if is_utilisation else oriented(*pair, place, pool, sure=False)
    if trial is None or not (
        is_utilisation or role(trial.demand, pool) <= 0 < role(trial.capacity, pool) or role(trial.demand, pool) < -2
    ):
        return None
    if comparable(*pair):
        return trial
    unity = Entry(Number((0, 0), 1.0), Origin.WORKED_OUT, entry.at, entry.units)
    return Trial(*((entry, unity) if trial.demand is pair[0] else (unity, entry)), place, False)


def _side_by_side(sentence: Sentence, pool: Pool, trials: list[Trial]) -> Iterator[Trial | None]:
    """ "26.3 dB, against the 30 dB required", or two like values in a sentence that gives a verdict."""
    if not sentence.verdicts and not sentence.has("against") and not sentence.has("rejection"):
        return
    here = [seen for seen in pool.appearances if seen.sentence is sentence and not seen.mention.in_words]
    for first, second in sorted(
        combinations(here, 2), key=lambda pair: pair[1].mention.span[0] - pair[0].mention.span[0]
    ):
        own = [trial for trial in trials if trial.place and trial.place.sentence is sentence]
        has_margin = any(is_margin(seen.entry, pool) for seen in (first, second))
        if (
            comparable(first.entry, second.entry)
            and not has_margin
            and not _is_tried(first.entry, own)
            and not _is_tried(second.entry, own)
        ):
            if second.entry not in first.entry.lineage() and first.entry not in second.entry.lineage():
                yield oriented(
                    first.entry,
                    second.entry,
                    Place(sentence, second.mention.clause),
                    pool,
                    sure=sentence.has("against"),
                )


def subject_of(
    limit: Entry, pool: Pool, sentence: Sentence | None = None, tried: Container[Entry] = ()
) -> Entry | None:
    """The quantity that a limit is on."""
    direction = role(limit, pool)
    stated = [
        seen.entry for seen in pool.appearances if not sentence or seen.sentence.pin().line <= sentence.pin().line + 1
    ]
    is_share = bool(limit.number.unit) and not any(limit.measure.dim)
    beside = {seen.entry for seen in pool.appearances if seen.sentence is sentence}
    words = limit.name | (limit.sentence.terms() if limit.sentence else frozenset())

    def merit(entry: Entry) -> float:
        named = 5 * (bool(limit.symbol) and entry.symbol == limit.symbol) + min(
            3.0, len(entry.name & limit.name) + 0.5 * len(entry.name & words)
        )
        named += 3 * bool(
            entry.symbol
            and limit.sentence
            and len(entry.symbol) > 1
            and entry.symbol in limit.sentence.plain.replace("_", "")
        )
        if not limit.number.unit and not named and entry not in beside:
            return 0.0
        is_last_word = entry.origin is Origin.RESULT and entry not in pool.operands
        named += 3 * (entry in tried)
        return named + 2.5 * (entry in beside) + 1.5 * is_last_word + 1.0 * (entry.origin is Origin.RESULT) + 0.25

    candidates = [
        entry
        for entry in dict.fromkeys(
            [*reversed(stated), *(e for e in pool.entries if e.origin in (Origin.QUESTION, Origin.DECLARED))]
        )
        if comparable(entry, limit)
        and not entry.is_hypothetical
        and limit not in entry.lineage()
        and entry not in limit.lineage()
        and (direction - role(entry, pool)) * math.copysign(1, direction) >= 0.9
        and role(entry, pool) * direction < STATED * 2.9
        and not is_threshold(entry, pool)
        and not is_margin(entry, pool)
        and not (entry.mention and entry.mention.in_words)
        and (not is_share or entry.number.unit or entry.recipe)
    ]
    best = max(candidates, key=merit, default=None)
    return best if best and merit(best) >= (0.25 if len(candidates) == 1 else 1) else None
