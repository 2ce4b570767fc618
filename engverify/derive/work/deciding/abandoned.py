"""Tells the trials that bear on the answer from those about an option or a design that was given up."""

from __future__ import annotations

from engverify.derive.work.deciding.choices import options_beside
from engverify.derive.work.deciding.trials import passes
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Place, Trial
from engverify.model.statements import Sentence


def standing_trials(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> list[Trial]:
    passing = [trial for trial in trials if passes(trial)]
    return [trial for trial in trials if not _is_given_up(trial, passing, pool, sentences)]


def _is_given_up(trial: Trial, passing: list[Trial], pool: Pool, sentences: tuple[Sentence, ...]) -> bool:
    if trial.place is None:
        return False
    if _is_hypothetical(trial, trial.place):
        return True
    if trial in passing:
        return False
    sentence = trial.place.sentence
    provisions = [pool.provision_of[side] for side in trial.sides if side in pool.provision_of]
    is_one_option = any(len(options_beside(provision, pool)) > 1 for provision in provisions)
    is_advice = any(provision.is_advice for provision in provisions)
    if (is_one_option and passing) or is_advice or _picks_branch(trial.place, provisions):
        return True
    return _admits_failure(sentence) and is_retried(trial, passing, sentences)


def is_retried(trial: Trial, trials: list[Trial], sentences: tuple[Sentence, ...]) -> bool:
    """A later trial changes one of its sides, and passes."""
    from_here = sentences[sentences.index(trial.sentence) :] if trial.sentence else ()
    return any(other.sentence in from_here and _changes_one_side(trial, other) and passes(other) for other in trials)


def _is_hypothetical(trial: Trial, place: Place) -> bool:
    return place.sentence.has("hypothetical", (0, place.span[1])) or any(side.is_hypothetical for side in trial.sides)


def _picks_branch(place: Place, provisions: list[Provision]) -> bool:
    """In "Re exceeds 2300, so the flow is turbulent" nothing has failed."""
    sentence = place.sentence
    leads_on = not sentence.verdicts and sentence.has("consequence", (place.span[1], len(sentence.plain)))
    return leads_on and not any(provision.item and provision.has_cue("modal") for provision in provisions)


def _admits_failure(sentence: Sentence) -> bool:
    return sentence.has("rejection") or any(not verdict.favourable for verdict in sentence.verdicts)


def _changes_one_side(trial: Trial, other: Trial) -> bool:
    return (other.capacity is trial.capacity) != (other.demand is trial.demand)
