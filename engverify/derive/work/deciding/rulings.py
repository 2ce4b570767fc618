"""Whether each verdict of the conclusion follows from the trials under it."""

from __future__ import annotations

from collections.abc import Callable

from engverify.derive.work.deciding.choices import options_beside
from engverify.derive.work.deciding.trials import passes
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Gap, Place, Ruling, Trial, Work
from engverify.model.statements import Sentence, Verdict


def rule_on_verdicts(
    pool: Pool,
    sentences: tuple[Sentence, ...],
    trials: list[Trial],
    work: Work,
    is_numeric: Callable[[Sentence, Verdict], bool],
) -> list[Trial]:
    """Returns the trials that bear on the answer: those not about an option or a design that was given up."""
    order = {sentence: index for index, sentence in enumerate(sentences)}
    placed = [trial for trial in trials if trial.place]
    verdicts = [(sentence, verdict) for sentence in sentences for verdict in sentence.verdicts]
    standing = [trial for trial in trials if not _is_given_up(trial, trials, pool, order)]
    ruled_to = -1
    for position, (sentence, verdict) in enumerate(verdicts):
        here = [trial for trial in placed if trial.place and trial.place.sentence is sentence]
        under = _nearest(here, sentence, verdict)
        is_summary = position == len(verdicts) - 1 or not (
            sentence.mentions or any(order[t.place.sentence] < order[sentence] for t in placed if t.place)
        )
        if not under:
            since = [t for t in standing if t.place and ruled_to < order[t.place.sentence] < order[sentence]]
            named = [
                t
                for t in placed
                if len((t.demand.name | t.capacity.name) & sentence.terms(sentence.clause_at(verdict.span[0]))) > 0
            ]
            under = (
                standing
                if (is_summary and verdict.favourable)
                or (not since and (is_summary or not sentence.mentions or order[sentence] == 0))
                else since
            )
            if not verdict.favourable and all(map(passes, under)):
                under = named or trials
            elif verdict.favourable and not all(map(passes, under)) and not is_summary | (not named):
                under = named
        elif is_summary and verdict.favourable and not any(not v.favourable for _, v in verdicts):
            under = list(dict.fromkeys([*under, *standing]))
        place = Place(sentence, sentence.clause_at(verdict.span[0]))
        if under and (here or is_numeric(sentence, verdict)):
            failing = tuple(
                trial for trial in under if not passes(trial) or (verdict.favourable and _fails_as_written(trial))
            )
            as_written = verdict.favourable == all(passes(trial, as_written=True) for trial in under)
            work.rulings.append(
                Ruling(
                    place,
                    verdict.favourable,
                    tuple(under),
                    failing,
                    as_written,
                    bool(here) or position == len(verdicts) - 1,
                )
            )
        elif is_numeric(sentence, verdict):
            why = "gives a verdict, and no demand could be matched with its limit"
            work.gaps.append(Gap(place, why, "State the comparison that decides it, and say which side is the limit."))
        ruled_to = order[sentence] if here or under else ruled_to
    return standing


def _fails_as_written(trial: Trial) -> bool:
    return not passes(trial, as_written=True) and not (trial.demand.is_tainted or trial.capacity.is_tainted)


def _nearest(here: list[Trial], sentence: Sentence, verdict: Verdict) -> list[Trial]:
    """In a sentence of mixed verdicts, each takes the trials nearest to it."""
    if len({other.favourable for other in sentence.verdicts}) == 1:
        favourable_first = (
            [t for t in here if t.place and t.place.span[0] < verdict.span[1]]
            if verdict.favourable and sentence.has("contrast")
            else []
        )
        return favourable_first or here

    def distance(trial: Trial, other: Verdict) -> float:
        assert trial.place
        start, end = trial.place.span
        return (
            0
            if start <= other.span[0] < end
            else other.span[0] - end
            if other.span[0] >= end
            else 1.5 * (start - other.span[1]) + 5
        )

    return [
        trial
        for trial in here
        if min(sentence.verdicts, key=lambda other: distance(trial, other)).favourable == verdict.favourable
    ]


def _is_given_up(trial: Trial, trials: list[Trial], pool: Pool, order: dict[Sentence, int]) -> bool:
    if trial.place is None:
        return False
    sides = (trial.demand, trial.capacity)
    if trial.place.sentence.has("hypothetical", (0, trial.place.span[1])) or any(
        side.is_hypothetical for side in sides
    ):
        return True
    if passes(trial):
        return False
    provisions = [pool.provision_of[side] for side in sides if side in pool.provision_of]
    if any(len(options_beside(provision, pool)) > 1 for provision in provisions) and any(
        passes(other) for other in trials
    ):
        return True
    if any(provision.has_cue("advice") and not provision.has_cue("modal") for provision in provisions):
        return True
    sentence = trial.place.sentence
    is_branch = not sentence.verdicts and sentence.has("consequence", (trial.place.span[1], len(sentence.plain)))
    if is_branch and not any(p.item and p.has_cue("modal") for p in provisions):
        return True
    admitted = any(not verdict.favourable for verdict in trial.place.sentence.verdicts) or trial.place.sentence.has(
        "rejection"
    )
    retried = any(
        other.place
        and order[other.place.sentence] >= order[trial.place.sentence]
        and passes(other)
        and (other.capacity is trial.capacity) != (other.demand is trial.demand)
        for other in trials
    )
    return admitted and retried
