"""Comparisons in words that could not be judged, which must not pass in silence."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.vocabulary import names, pattern
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Comparison, Gap, Place
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import RELATIONS


def unjudged_comparisons(pool: Pool, sentence: Sentence, comparisons: list[Comparison]) -> list[Gap]:
    judged = {comparison.place for comparison in comparisons}
    return [*_of_unlike_kinds(pool, sentence), *_of_slopes(pool, sentence)] or list(
        _with_no_sides(pool, sentence, judged)
    )


def _of_unlike_kinds(pool: Pool, sentence: Sentence) -> Iterator[Gap]:
    """A value set against a limit of another kind: "1.33 kN, below the allowable 2.5 kN·m"."""
    here = [seen for seen in pool.appearances if seen.sentence is sentence]
    for left, right in pairwise(here):
        between = sentence.plain[left.mention.span[1] : right.mention.span[0]]
        is_compared = right.mention.bound and pattern("apposition").match(between)
        have_dimensions = any(left.entry.measure.dim) and any(right.entry.measure.dim)
        if is_compared and have_dimensions and not any(comparable(seen.entry, right.entry) for seen in here):
            why = f"compares {left.entry} with a quantity of another kind"
            yield Gap(Place(sentence, right.mention.clause), why, "Correct the units.")


def _of_slopes(pool: Pool, sentence: Sentence) -> Iterator[Gap]:
    """ "12.5 in of run for each inch of rise. That is steeper than 1:12": the greater run is the flatter."""
    found = pattern("steeper_than_one_in").search(sentence.plain)
    runs = [each for each in pool.results if each.at.line <= sentence.pin().line and last_operator(each) == "/"][-1:]
    if not found or sentence.has("negation", (0, found.start())) or sentence.has("modal"):
        return
    for run in (each for each in runs if each.name & names("run") and each.value() > 1):
        if (run.value() < float(found[2])) != (found[1] == "steeper"):
            why = f"has it the wrong way round, if the slope is 1:{run.value():.3g}"
            yield Gap(Place(sentence, found.span()), why, "Write both slopes in the same form.")


def _with_no_sides(pool: Pool, sentence: Sentence, judged: set[Place]) -> Iterator[Gap]:
    """In a claim with no source, nothing but its own numbers can settle a comparison."""
    if pool.is_case or pool.provisions or not pool.appearances or sentence.has("declaration"):
        return
    for cue in sentence.cues:
        place = Place(sentence, sentence.clause_at(cue.span[0]))
        is_comparative = cue.kind in RELATIONS and pattern("comparative").search(sentence.plain[slice(*cue.span)])
        is_rule = sentence.has("duty", place.span) or sentence.has("subordinator", place.span)
        if is_comparative and not is_rule and place not in judged:
            yield Gap(place, "makes a comparison whose sides could not be identified", "Write it with both values.")
