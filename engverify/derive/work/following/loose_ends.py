"""Parts of the conclusion that cannot be followed: unreadable notation, unknown labels and working with no result."""

from __future__ import annotations

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.following.context import Context
from engverify.derive.work.records import Place
from engverify.model.errors import InputError
from engverify.model.statements import Sentence

LONGEST_QUOTE = 60
STATE_THE_RESULT = "State the result that you expect."


def note_unreadable(sentence: Sentence, context: Context) -> None:
    """A claim that is nothing but broken notation is refused."""
    for span in sentence.unreadable:
        place = Place(sentence, span)
        if sentence.plain[slice(*span)] in context.known_text:
            continue
        if not context.pool.is_case and not sentence.words:
            quote, column = place.statement[:LONGEST_QUOTE], sentence.source_span(span)[0] + 1
            raise InputError(
                f"{place.at.file}:{place.at.line}: “{quote}” at column {column} is not a complete expression."
            )
        context.leave_undecided(place, "could not be read as notation", "Write it as numbers, units and operators.")


def note_unknown_labels(sentence: Sentence, context: Context) -> None:
    """As with "Schedule 90", where the case lists only Schedules 40 and 80."""
    pool = context.pool
    listed = {word.term for provision in pool.provisions if provision.row for word in provision.marks}
    families = {_family(term) for term in listed} - {None}
    for word in sentence.words:
        if _family(word.term) in families and word.term not in listed | pool.known_terms:
            why = "is not among those that the evidence lists"
            context.leave_undecided(Place(sentence, word.span), why, "Cite its data.")


def _family(term: str) -> str | None:
    """The `schedule` of the label `schedule:40`."""
    family, colon, _ = term.partition(":")
    return family if colon else None


def note_unstated_results(context: Context) -> None:
    """In a claim, `M = wL²/8` asserts nothing until its value is stated or used."""
    if context.pool.is_case:
        return
    used = used_entries(context)
    for entry in context.pool.results:
        if entry in used or not (entry.symbol and entry.sentence and entry.mention):
            continue
        place = Place(entry.sentence, entry.mention.span)
        if not any(step.entry is entry or step.place == place for step in context.work.steps):
            why = f"comes to {entry.shown()}, and states no result to be checked"
            context.leave_undecided(place, why, STATE_THE_RESULT)


def used_entries(context: Context) -> set[Entry]:
    compared = {entry for comparison in context.work.comparisons for entry in (comparison.left, comparison.right)}
    return context.pool.operands | compared
