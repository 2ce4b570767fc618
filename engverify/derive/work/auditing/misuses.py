"""Evidence that was used where it does not apply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.excuses import is_outweighed
from engverify.derive.work.auditing.grades import gives_way_to_a_bound
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, is_prohibition, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.keys import HOLDS
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Misuse
from engverify.model.expressions import Span
from engverify.model.statements import Sentence, Terms
from engverify.reading.statements.cues import OPPOSITE, RELATIONS

_ASIDES = ("dismissal", "hypothetical", "contrast", "negation")


def inapplicable(usage: Usage) -> Iterator[Misuse]:
    """A row, branch or formula whose own condition is false here."""
    for provision in usage.pool.provisions:
        applicability = usage.pool.situation.of(provision)
        is_payload = provision.item and not provision.is_constant and not provision.is_key
        if not is_payload or applicability.standing > Standing.PASSED_OVER:
            continue
        if provision.keys and (idle := _idle_match(usage, provision) or _row_of_the_target(usage, provision)):
            applicability = replace(applicability, why=f"the situation here takes {idle.shown}", instead=idle)
        instead = applicability.instead
        has_both = instead and (_is_taken_up(usage, instead, provision) or is_outweighed(usage, instead))
        if has_both or not usage.is_adopted(provision) or (instead and gives_way_to_a_bound(usage, instead)):
            continue
        if not _is_tried_as_option(usage, provision) and not _is_derated(usage, provision):
            yield _misuse(usage, provision, applicability)


def _idle_match(usage: Usage, provision: Provision) -> Provision | None:
    """A table is read twice, for before and after, and the row for one of the two was not."""
    read = [each for each in provision.siblings if each is not provision and usage.is_used(each)]
    keyed = (each for each in provision.siblings if read and each.keys and not usage.is_noticed(each))
    tests = {each: [usage.pool.situation.test(key) for key in each.keys] for each in keyed}
    return next((each for each in tests if all(test and test.holds for test in tests[each])), None)


def _row_of_the_target(usage: Usage, provision: Provision) -> Provision | None:
    """The second reading is at a point that the case has nowhere, and the row for the required value lies idle."""
    stated = {p.entry.number.value for p in usage.pool.provisions if p.entry and not (p.item and p.is_key)}

    def is_at_stated_point(row: Provision) -> bool:
        return any(key.mention.number and key.mention.number.value in stated for key in row.keys if not key.is_range)

    if is_at_stated_point(provision) or sum(map(usage.is_used, provision.siblings)) != 2:
        return None
    return next((row for row in provision.siblings if not usage.is_noticed(row) and is_at_stated_point(row)), None)


def _is_derated(usage: Usage, rating: Provision) -> bool:
    """A rating "up to 1,000 m" is cut by working that takes in each excess over such a limit."""
    entry, broken = rating.entry, [test for test in usage.pool.situation.range_tests(rating) if not test.holds]
    cuts = [
        result.lineage()
        for result in usage.pool.results
        if entry and entry in result.inputs and comparable(result, entry) and result.value_in(entry) < entry.value()
    ]
    limits = {p.entry for p in usage.pool.provisions if p.item and p.is_key and p.bound}
    return bool(broken) and all(any(test.subject in parts and parts & limits for parts in cuts) for test in broken)


def for_another_label(usage: Usage) -> Iterator[Misuse]:
    """A number taken from the sentence on tier 2, where the case is of tier 1 and that has a sentence of its own."""
    situation = usage.pool.situation
    for seen in usage.pool.appearances:
        used = usage.pool.provision_of.get(seen.entry)
        if not (used and used.item and used.is_key and not used.row) or has_any(seen.sentence, *_ASIDES):
            continue
        own = situation.label_fit(used.sentence)
        others = (p for p in usage.in_item_of(used) if p.entry and p.entry not in usage.mentioned and p.is_key)
        meant = next((p for p in others if (fit := situation.label_fit(p.sentence)) and fit.matches), None)
        if own and not own.matches and meant and used.item.number in seen.sentence.cited:
            applicability = Applicability(Standing.PASSED_OVER, f"it is for {own.wanted}", (own.at,), meant)
            yield Misuse(used, applicability, seen.sentence.pin(seen.mention.span), "", None)


def _is_tried_as_option(usage: Usage, provision: Provision) -> bool:
    """Any row of a table of sizes may be tried, but only in the column that applies."""
    beside = (cell for cell in provision.siblings if cell.row and cell.row is provision.row)
    return usage.is_option(provision) and not any(usage.standing(cell) is Standing.APPLIES for cell in beside)


def _misuse(usage: Usage, provision: Provision, applicability: Applicability) -> Misuse:
    entry = provision.entry or usage.pool.formulas_used[provision]
    right = applicability.instead.entry if applicability.instead else None
    if not (right and provision.entry):
        return Misuse(provision, applicability, usage.line_of(entry), "", None)
    effect = effect_of(usage, {entry: right.value_in(entry)})
    # A wrong operand makes a stated result wrong, even where the decision stands.
    changes = entry in usage.pool.operands or effect.changes_answer
    return Misuse(provision, applicability, usage.line_of(entry), effect.text, changes)


def _is_taken_up(usage: Usage, provision: Provision, other: Provision) -> bool:
    """The conclusion itself took it up; it is not only in our correction of a wrong result."""
    is_only_named = provision.entry not in usage.relied_on | usage.pool.operands and provision.entry in usage.mentioned
    if (
        is_only_named
        and usage.standing(provision) is Standing.APPLIES
        and other.entry in usage.relied_on - usage.mentioned
    ):
        return False
    if provision.formula or provision.entry in usage.mentioned:
        return usage.is_noticed(provision)
    authors = (e for e in usage.pool.results if not e.faulty or (e.mention and len(e.mention.chain.links) > 1))
    return provision.mention.in_words or any(provision.entry in result.lineage() for result in authors)


def reversed_conditions(usage: Usage) -> Iterator[Misuse]:
    """The method holds "with the tailwater below the vertex", and the question puts it above."""
    adopted = [p for p in usage.pool.provisions if p.item and p.is_payload and usage.is_adopted(p)]
    used = min(adopted, key=lambda provision: provision.formula is None, default=None)
    if used is None:
        return
    for rule, given in product(usage.pool.evidence_with("validity"), usage.pool.question):
        if any(ours.reverses(theirs) for ours, theirs in product(_orderings(rule), _orderings(given))):
            why = f"the source says “{rule.text.content}”, and the question has it the other way round"
            applicability = Applicability(Standing.PASSED_OVER, why, (rule.pin(), given.pin()))
            yield Misuse(used, applicability, usage.line_of(used.entry or usage.pool.formulas_used[used]), "", None)
            return


def broken_comparisons(usage: Usage) -> Iterator[Misuse]:
    for rule, relation, used, threshold in compared_givens(usage):
        if not HOLDS[relation](used.value_in(threshold), threshold.value()):
            why = f"the source says “{rule.text.content}”, and the case gives {threshold}"
            applicability = Applicability(Standing.PASSED_OVER, why, (rule.pin(), threshold.at))
            yield Misuse(usage.pool.provision_of[used], applicability, usage.line_of(used), "", None)


def compared_givens(usage: Usage) -> Iterator[tuple[Sentence, str, Entry, Entry]]:
    """The drop "may be used only while it is below the choked drop", and the case gives both."""
    for rule in (rule for rule in usage.pool.evidence if not rule.mentions):
        is_a_bar = rule.plain.startswith(("If ", "Where ", "When ")) and is_prohibition(rule)
        is_a_leave = rule.has("only") and not rule.has("negation")
        for cue in (cue for cue in rule.cues if cue.kind in RELATIONS and (is_a_bar or is_a_leave)):
            if pair := _pair_named(usage, rule, cue.span):
                yield rule, OPPOSITE[cue.kind] if is_a_bar else cue.kind, *pair


def _pair_named(usage: Usage, rule: Sentence, comparator: Span) -> tuple[Entry, Entry] | None:
    """The given that was used, and the idle one that the words after the comparator name better."""
    before, after = rule.terms((0, comparator[0])), rule.terms((comparator[1], rule.clause_at(comparator[0])[1]))
    used = [e for e in usage.relied_on if e.origin is Origin.QUESTION and telling(e.name & before)]
    idle = [
        given.entry for given in usage.pool.provisions if given.entry and not given.bound and not usage.is_used(given)
    ]
    pairs = [
        (ours, theirs)
        for ours, theirs in product(used, idle)
        if theirs.number.unit and comparable(ours, theirs) and telling(theirs.name & after) - ours.name
    ]
    return pairs[0] if len(pairs) == 1 and pairs[0][0] in usage.pool.provision_of else None


class _Ordering(NamedTuple):
    """ "The tailwater is 60 mm below the vertex": the words before the comparator, and the first word after it."""

    subject: Terms
    is_below: bool
    datum: str

    def reverses(self, other: _Ordering) -> bool:
        return self.datum == other.datum and self.is_below != other.is_below and bool(self.subject & other.subject)


def _orderings(sentence: Sentence) -> Iterator[_Ordering]:
    for cue in (cue for cue in sentence.cues if cue.kind in RELATIONS):
        start, end = sentence.clause_at(cue.span[0])
        after = sentence.words_in((cue.span[1], end))
        bounds_a_number = after and any(cue.span[1] <= m.span[0] < after[0].span[0] for m in sentence.mentions)
        if after and not bounds_a_number:
            yield _Ordering(telling(sentence.terms((start, cue.span[0]))), cue.kind in "≤<", after[0].term)
