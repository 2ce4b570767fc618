"""Finds what the conclusion selects: a count, a listed size, or a named row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.deciding.asking import request_for_option
from engverify.derive.work.deciding.catalogue import FEWEST_IN_PROSE, Naming
from engverify.derive.work.deciding.choices import Selection, options_beside
from engverify.derive.work.deciding.comparing import comparable, is_in_words
from engverify.derive.work.deciding.picking import covers_upwards, is_picked, is_rejected, wants_best
from engverify.derive.work.deciding.roles import is_margin, role, rounds_up
from engverify.derive.work.deciding.rows import by_designation, governing, named_selections
from engverify.derive.work.deciding.substituting import by_substitution
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.steps import steps
from engverify.derive.work.records import Gap, Place, Trial
from engverify.model.statements import Sentence


def find_selections(
    pool: Pool, sentences: tuple[Sentence, ...], namings: list[Naming], trials: list[Trial]
) -> tuple[list[Selection], list[Trial]]:
    """The selections, and a trial for each of them and for each option that is named along the way."""
    found = [selection for seen in pool.appearances if (selection := _by_value(seen, pool))]
    found += named_selections(namings, pool, trials)
    found = found or list(by_designation(pool, sentences))
    selections = _allowing_reserve(list({(each.chosen, each.required): each for each in found}.values()))
    others = [trial for selection in selections for trial in _other_options(selection, namings, pool)]
    tried = {(side, trial.sentence) for trial in trials for side in trial.sides}
    new = [trial for trial in others if not all((side, trial.sentence) in tried for side in trial.sides)]
    return selections, new + [selection.trial for selection in selections]


def substituted_picks(pool: Pool, trials: list[Trial], selections: list[Selection]) -> Iterator[Selection]:
    """The last size that is picked, where no required value of its own kind accounts for it."""
    for seen in reversed(pool.appearances) if not selections else ():
        place, provision = Place(seen.sentence, seen.mention.clause), pool.provision_of.get(seen.entry)
        if provision and provision.mention.options and is_picked(place) and not is_rejected(place):
            if found := by_substitution(seen.entry, options_beside(provision, pool), place, trials, pool):
                yield found
            return


def unfounded_picks(pool: Pool, trials: list[Trial]) -> Iterator[Gap]:
    """A listed size is given as the smallest that will do, and nothing has been set against any size on that list."""
    tried = sides(trials) | pool.operands
    for seen in pool.appearances:
        place, provision = Place(seen.sentence, seen.mention.clause), pool.provision_of.get(seen.entry)
        is_pick = provision and provision.mention.options and is_picked(place) and not is_rejected(place)
        is_a_threshold = provision and provision.item and provision.is_key and provision.bound and not provision.row
        is_ordered = any(cue.span[1] + 1 == seen.mention.span[0] for cue in seen.sentence.found("picking"))
        if is_a_threshold and is_ordered and pool.results and tried.isdisjoint((seen.entry, *seen.twins)):
            why = "picks a size, and no required value could be matched with it"
            yield Gap(place, why, "State the value that it has to cover, in the same unit.")
        if provision and is_pick and pool.results and tried.isdisjoint(options_beside(provision, pool)):
            why = "picks a listed size, and no required value could be matched with it"
            yield Gap(place, why, "State the value that it has to cover, with its unit.")


def _allowing_reserve(selections: list[Selection]) -> list[Selection]:
    """Once the nearest option has been stated, a safer one may be chosen."""
    answered = {each.required for each in selections if each.choice.best == each.choice.chosen}
    return [
        replace(each, must_be_best=False)
        if each.required in answered and not each.place.sentence.has("extreme", each.place.span)
        else each
        for each in selections
    ]


def _other_options(selection: Selection, namings: list[Naming], pool: Pool) -> Iterator[Trial]:
    """So that "DN65 is too small" is judged too."""
    quoted = [(seen.entry, Place(seen.sentence, seen.mention.clause)) for seen in pool.appearances]
    named = [(value, naming.place) for naming in namings for value in naming.offer.values.values()]
    for option, place in dict.fromkeys(quoted + named):
        is_judged = place.sentence.verdicts and selection.required.at.line <= place.at.line
        if option in selection.options and place != selection.place and is_judged:
            yield replace(replace(selection, chosen=option, place=place).trial, certain=False)


def _by_value(seen: Appearance, pool: Pool) -> Selection | None:
    place = Place(seen.sentence, seen.mention.clause)
    is_a_word_for_a_size = seen.mention.in_words and seen.entry.is_fact and not is_in_words(seen.entry)
    if is_rejected(place) or is_a_word_for_a_size:  # "The OD 4 pair" does not pick OD 2.
        return None
    if seen.entry in pool.rounded and seen.entry.mention is seen.mention:
        return _by_rounding(seen.entry, place, pool)
    listed_twins = [] if seen.entry.recipe else [twin for twin in seen.twins if twin.mention and twin.mention.options]
    selections = (_from_options(chosen, seen, pool) for chosen in (seen.entry, *listed_twins))
    return next(filter(None, selections), None)


def _by_rounding(chosen: Entry, place: Place, pool: Pool) -> Selection | None:
    required, rounding = pool.rounded[chosen]
    if rounding == "round":
        return None
    sentence, clause = place.sentence, place.span
    is_the_answer = bool(pool.asked("extreme")) and not sentence.has("choosing", clause)
    must_be_best = (sentence.has("extreme", clause) or is_the_answer) and not chosen.number.unit
    step = max((int(each.number.value) for each in steps(pool) if not each.number.unit), default=1) or 1
    is_sure = _is_shown(required, pool)
    return Selection(place, chosen, required, {}, rounds_up(chosen, pool), must_be_best, is_sure, step)


def _is_shown(required: Entry, pool: Pool) -> bool:
    return required.origin is not Origin.WORKED_OUT and required not in pool.guessed


def _from_options(chosen: Entry, seen: Appearance, pool: Pool) -> Selection | None:
    options = _options_picked_from(chosen, seen, pool)
    needs = _needs(chosen, options, seen, pool) if len(options) > 1 else []
    place = Place(seen.sentence, seen.mention.clause)
    if not needs or not _may_be_a_pick(place, pool):
        return None
    greatest = governing(needs, chosen, pool)
    upwards, named = covers_upwards(greatest, chosen, place, pool), {option: str(option) for option in options}
    required, must_be_best = greatest if upwards else needs[0], wants_best(place, pool)
    return Selection(place, chosen, required, named, upwards, must_be_best, not _has_second_list(chosen))


def _may_be_a_pick(place: Place, pool: Pool) -> bool:
    """A list may be of test results."""
    return is_picked(place) or place.sentence.has("picking", place.span) or bool(request_for_option(pool))


def _has_second_list(chosen: Entry) -> bool:
    """One of two lists in a sentence may be the sizes that the other's values go with."""
    mentions = chosen.sentence.mentions if chosen.sentence else ()
    return len({mention.options for mention in mentions if mention.options}) > 1 and not chosen.number.unit


def _options_picked_from(chosen: Entry, seen: Appearance, pool: Pool) -> list[Entry]:
    provision, sentence, clause = pool.provision_of.get(chosen), seen.sentence, seen.mention.clause
    if provision is None:
        return []
    if provision.row and not provision.column and not chosen.number.unit and _has_a_quoted_cell(provision, pool):
        return []  # It only names its row, and the value beside it is what has to suffice.
    if provision.row and not (sentence.has("picking", clause) or sentence.has("extreme", clause)):
        return []  # A table is more often looked up than picked from.
    if options := options_beside(provision, pool):
        return options
    is_picked = sentence.has("picking", (0, seen.mention.span[0])) and chosen not in pool.operands
    if not (is_picked and provision.item and any(chosen.measure.dim)) or provision.bound:
        return []
    beside = [p.entry for p in pool.provisions if p.sentence is provision.sentence and p.entry and not p.is_key]
    options = [entry for entry in beside if entry is chosen or comparable(entry, chosen)]
    return options if len(options) >= FEWEST_IN_PROSE else []


def _has_a_quoted_cell(key: Provision, pool: Pool) -> bool:
    return any(cell.row is key.row and cell.column and cell.entry in pool.mentioned for cell in pool.provisions)


def _needs(chosen: Entry, options: list[Entry], seen: Appearance, pool: Pool) -> list[Entry]:
    """What the chosen value may have been picked to cover, nearest first."""
    earlier = [
        other.entry
        for other in pool.appearances[: pool.appearances.index(seen)]
        if other.sentence is not seen.sentence or other.mention.span < seen.mention.span
    ]
    beside = [other.entry for other in pool.appearances if other.sentence is seen.sentence]
    like = [entry for entry in earlier[::-1] + beside if comparable(entry, chosen) and entry not in options]
    like = [entry for entry in like if not (entry.is_fact and entry.mention and entry.mention.options)]
    independent = [entry for entry in like if not entry.is_hypothetical and not entry.lineage() & set(options)]
    return [entry for entry in independent if (entry.recipe or role(entry, pool) < 0) and not is_margin(entry, pool)]
