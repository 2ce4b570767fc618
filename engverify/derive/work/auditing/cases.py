"""Load cases, terms and givens that the conclusion left out, or worked out and dropped."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from engverify.derive.work.auditing.effects import could_overturn, effect_of
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import has_any, phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import role
from engverify.derive.work.deciding.trials import passes, sides, slack
from engverify.derive.work.facts.branches import own_part
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Leftover, Role
from engverify.reading.statements.cues import term, terms_of
from engverify.reading.statements.mentions import is_rate


def is_further_case(usage: Usage, provision: Provision, entry: Entry) -> bool:
    if provision.mention.in_words or not (entry.number.unit or provision.siblings or provision.mention.counted):
        return False  # A bare number, such as a year, is no load or case.
    if not any(map(usage.is_noticed, usage.in_item_of(provision))) or _is_from_ignored_rule(usage, provision):
        return True
    used_siblings = {sibling.entry for sibling in provision.siblings if usage.is_used(sibling) and sibling.entry}
    if provision.row:
        is_row_used = any(usage.is_used(cell) for cell in usage.in_item_of(provision) if cell.row is provision.row)
        return (bool(used_siblings) and not is_row_used) or (is_row_used and _is_a_column_called_for(usage, provision))
    if _has_idle_counterpart(usage, provision, entry):
        return True
    if used_siblings:
        return provision.is_one_of_all or adds_to_used(usage, provision) or bool(used_siblings & _addends(usage))
    return provision.has_cue("modal")


def _is_a_column_called_for(usage: Usage, cell: Provision) -> bool:
    """Its row was read, and a rule wants "the demand plus the hose allowance", which heads its column."""
    head = telling(frozenset(word.term for word in cell.marks) - cell.row[0].terms())
    is_beside_its_like = any(usage.is_noticed(each) for each in cell.siblings)
    rules = (rule for rule in usage.pool.evidence_with("modal") if is_rule_in_words(rule) and rule.has("addition"))
    return bool(head) and not is_beside_its_like and any(head <= rule.terms() for rule in rules)


def has_its_own_working(usage: Usage, limit: Provision) -> bool:
    """ "At least 1.5 when dry and 1.1 when saturated" sets two checks, where an idle formula is for the second."""
    case = telling(frozenset(word.term for word in limit.marks))
    if not (limit.bound and limit.has_cue("modal") and any(map(usage.is_used, limit.siblings))):
        return False
    is_picked = any(usage.standing(sibling) is Standing.APPLIES for sibling in limit.siblings)
    formulas = (each for each in usage.pool.formulas if each.item and not usage.is_used(each))
    return not is_picked and any(case & {word.term for word in each.marks} for each in formulas)


def adds_to_used(usage: Usage, provision: Provision) -> bool:
    """In "48 h of outage and, in addition, 12 h of testing" the second is no alternative to the first."""
    sentence = provision.sentence
    used = (s for s in provision.siblings if s.sentence is sentence and s is not provision and usage.is_used(s))
    gaps = (sorted((sibling.mention.span[0], provision.mention.span[0])) for sibling in used)
    is_joined = any(phrase_pattern("as_well").search(sentence.plain, *gap) for gap in gaps)
    is_joined = is_joined or _is_for_another_operand(usage, provision)
    return is_joined and not provision.keys and not sentence.has("subordinator")


def _is_for_another_operand(usage: Usage, factor: Provision) -> bool:
    """ "1.0 on water pressure and 0.9 on self-weight", where the working has a self-weight that neither multiplies."""
    taken = [each for each in factor.siblings if each.sentence is factor.sentence and usage.is_used(each)]
    if not taken or factor.entry is None or any(factor.entry.measure.dim) or factor.bound:
        return False
    sentence, rest = factor.sentence, frozenset().union(*(each.sentence.terms(own_part(each)) for each in taken))
    words = telling(sentence.terms(own_part(factor)) - rest)
    factored = {e for result in usage.answers if any(t.entry in result.inputs for t in taken) for e in result.lineage()}
    givens = (e for e in usage.relied_on - factored if e.origin is Origin.QUESTION and any(e.measure.dim))
    return sentence.plain.startswith(" on ", factor.mention.span[1]) and any(
        e.mention and telling(e.mention.name) and telling(e.mention.name) <= words for e in givens
    )


def _is_from_ignored_rule(usage: Usage, provision: Provision) -> bool:
    """It is the branch that applies, and no branch was taken."""
    applies = provision.is_conditional and usage.standing(provision) is Standing.APPLIES
    in_its_row = [
        cell for cell in usage.in_item_of(provision) if cell.row and cell.row is provision.row and cell.column
    ]
    return applies and bool(provision.siblings) and not any(map(usage.is_noticed, provision.siblings + in_its_row))


def _has_idle_counterpart(usage: Usage, provision: Provision, entry: Entry) -> bool:
    """Its sentence was drawn on, and the question gives a like value that nothing used either."""
    idle_units = [given.entry.number.unit for given in usage.idle_givens if given.entry and not given.is_key]
    is_drawn_on = any(usage.is_used(p) and not p.is_constant and not p.is_key for p in usage.in_sentence_of(provision))
    return entry.number.unit in idle_units and is_drawn_on


def _addends(usage: Usage) -> set[Entry]:
    """Values that are added as they stand, or as a rate times a count."""
    terms = (term for result in usage.answers for term in terms_in(result))
    return {operand.entry for term in terms for operand in term.operands if term.lone or _is_rate(operand.entry)}


def _is_rate(entry: Entry) -> bool:
    return bool(entry.sentence and entry.mention and is_rate(entry.mention, entry.sentence))


def dropped_results(usage: Usage) -> Iterator[Leftover]:
    """A result that was worked out and dropped, and that would have failed the check."""
    pool = usage.pool
    kept = pool.operands | sides(usage.trials) | set(pool.rounded)
    dropped = [result for result in usage.answers if result.recipe and result not in kept]
    for trial in filter(passes, usage.trials):
        for side, result in product((trial.demand, trial.capacity), dropped):
            source, swap = _source_of(usage, result), {side: result.value_in(side)}
            if source and _could_govern(usage, result, side, source) and not passes(trial, swap):
                effect = f"{result} was worked out and dropped; with it {effect_of(usage, swap).text}"
                yield Leftover(source, Role.CASE, result.at, effect, True)
                return


def _source_of(usage: Usage, result: Entry) -> Provision | None:
    formulas = [formula for formula, given in usage.pool.formulas_used.items() if given is result]
    values = [p for source in result.inputs if (p := usage.pool.provision_of.get(source)) and p.item]
    return next(iter(formulas + values), None)


def _could_govern(usage: Usage, result: Entry, side: Entry, source: Provision) -> bool:
    if not comparable(result, side) or not any(result.measure.dim):
        return False
    if not side.recipe and not (source.formula and side in result.lineage()):
        return False  # A stated value gives way only to what the evidence's formula makes of it.
    is_of_other_side = role(result, usage.pool) * role(side, usage.pool) < 0
    if is_of_other_side or result.lineage() & sides(usage.trials) - side.lineage():
        return False
    if has_any(source.sentence, "takes_smaller", "takes_larger"):
        # Of "the greater of A and B", B stands in for the side that A went into.
        siblings = {p.entry or usage.pool.formulas_used.get(p) for p in usage.in_sentence_of(source) if p is not source}
        sign = source.has_cue("takes_larger") - source.has_cue("takes_smaller")
        taken = [each for each in siblings if each and each in usage.pool.operands and comparable(each, result)]
        if any(sign * (each.value_in(result) - result.value()) > 0 for each in taken):
            return False
        if any(siblings & tried.lineage() for tried in sides(usage.trials)):
            return bool(siblings & side.lineage())
        return True
    return bool(result.name & side.name) or side in result.lineage()


def worse_states(usage: Usage) -> Iterator[Leftover]:
    """The "normal" value was used, the evidence says that the other state occurs, and the check then fails."""
    for idle in (p for p in usage.pool.provisions if p.item and not usage.is_noticed(p)):
        normal = usage.pool.situation.of(idle).instead
        if not (idle.entry and normal and normal.entry and normal.is_fallback and usage.is_used(normal)):
            continue
        swap = {normal.entry: idle.entry.value_in(normal.entry)}
        beside = usage.pool.sentences_of[idle.item.number] if idle.item else ()
        naming = (rule for rule in beside if is_rule_in_words(rule) and rule.terms() & telling(idle.name - normal.name))
        occurs = any(not has_any(rule, "negation", "subordinator", "only") for rule in naming)
        if occurs and usage.trials and could_overturn(usage, swap):
            yield Leftover(idle, Role.CASE, usage.line_of(normal.entry), effect_of(usage, swap).text)


def missing_second_case(usage: Usage) -> Iterator[Leftover]:
    """A limit that holds "both with all compartments and with one off line" needs two results."""
    for trial in filter(passes, usage.trials) if usage.pool.shows_working else ():
        for limit, subject in ((trial.capacity, trial.demand), (trial.demand, trial.capacity)):
            provision = usage.pool.provision_of.get(limit)
            has_second = any(comparable(r, subject) and r not in subject.lineage() for r in usage.answers)
            if provision and _names_two_cases(provision) and not has_second:
                yield Leftover(
                    provision, Role.CASE, subject.at, "only one of the two conditions that it names was checked"
                )
                return


def _names_two_cases(limit: Provision) -> bool:
    return limit.has_cue("modal") and limit.sentence.has("both", (limit.mention.span[1], len(limit.sentence.plain)))


def milder_ends(usage: Usage) -> Iterator[Leftover]:
    """The question gives a range, and the working takes only the end that is easier on the check."""
    ends = [p for p in usage.pool.provisions if (p.mention.upper or p.bound) and (not p.item or _reports_a_range(p))]
    for used, idle in permutations(ends, 2):
        if not _are_ends_of_a_range(used, idle) or not (used.entry and idle.entry) or usage.is_noticed(idle):
            continue
        swap = {used.entry: idle.entry.value_in(used.entry)}
        cue = "greatest" if idle.entry.value_in(used.entry) > used.entry.value() else "least_of_all"
        own_words = idle.name - used.name  # The "maximum" of "maximum interference".
        naming = (rule for rule in usage.pool.evidence if own_words and own_words <= rule.terms())
        rules = (*usage.pool.evidence_with(cue), *naming)
        is_called_for = any(telling(used.name) & terms_of(rule.plain) for rule in rules)
        is_called_for = is_called_for or (bool(used.item) and _wants_each_checked(usage))
        wants_the_worst = any(phrase_pattern("all_cases").search(each.plain) for each in usage.pool.asking)
        is_called_for = is_called_for or (wants_the_worst and any(slack(t, swap) < slack(t) for t in usage.trials))
        if used.entry in usage.pool.operands and (is_called_for or (usage.trials and could_overturn(usage, swap))):
            yield Leftover(idle, Role.CASE, usage.line_of(used.entry), *effect_of(usage, swap))


def _reports_a_range(provision: Provision) -> bool:
    """As "the temperature ranges from −18 °C to 46 °C" does, where a rule would limit it."""
    return bool(phrase_pattern("varies").search(provision.sentence.plain)) and not provision.has_cue("modal")


def _wants_each_checked(usage: Usage) -> bool:
    return any(rule.has("every") and term("checked") in rule.terms() for rule in usage.pool.evidence_with("modal"))


def _are_ends_of_a_range(one: Provision, other: Provision) -> bool:
    """Written as "4 to 6 mm", or as "4 mm minimum, 6 mm maximum"."""
    if one.mention.upper or other.mention.upper or not (one.entry and other.entry):
        return one.mention is other.mention
    is_one_quantity = comparable(one.entry, other.entry) and bool(telling(one.name & other.name) or one.item)
    return one.sentence is other.sentence and {one.bound, other.bound} == {"≤", "≥"} and is_one_quantity
