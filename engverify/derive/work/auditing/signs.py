"""Values that enter the working with the wrong sign. Each finder yields what is wrong, and the value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import permutations, product

from engverify.derive.work.auditing.sums import Slips, Term, sums_in, terms_in
from engverify.derive.work.auditing.two_way import sign_by_rule
from engverify.derive.work.auditing.words import is_followed_by, names, phrase_pattern, phrases, telling
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.roles import is_margin
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.solving import binding
from engverify.model.expressions import Binary, Expr, Negative, Number, Span, Symbol, symbols, walk
from engverify.model.statements import Sentence, Terms
from engverify.notation.constants import is_structural
from engverify.notation.dimensions import DECIBEL, GAIN, TEMPERATURE
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of

ROOT_LENGTH = 4
"""Short enough that "descending" meets "descent", which a stemmer keeps apart."""
CLEARLY_BETTER_FIT = 1.5
_TOTAL_OF = re.compile(rf"\b(?:{'|'.join(phrases('total'))}) \w+ of ((?:\w+, )*\w+ and \w+)")


def formulas_behind(result: Entry, pool: Pool) -> list[Provision]:
    return [formula for formula, given in pool.formulas_used.items() if given is result]


def lost_in_difference(result: Entry, pool: Pool) -> Slips:
    """`40 − 25` for the range from −25 °C to 40 °C."""
    for terms in sums_in(result):
        facts = (term.lone for term in terms if term.lone and term.lone.entry.is_fact)
        meaning = binding.meaning_of(result.symbol, result.name, pool)
        is_a_difference = bool(meaning & (names("difference") | names("change"))) or any(
            _subtracts(f.formula) for f in formulas_behind(result, pool) if f.formula
        )
        readings = [fact for fact in facts if fact.entry.measure.datum or is_a_difference]
        flipped = [reading.entry for reading in readings if reading.gain < 0]
        if len(terms) == len(readings) == 2 and terms[0].sign == terms[1].sign and flipped:
            yield f"{flipped[0]} loses its sign in this difference", flipped[0]


def lost_from_a_level(result: Entry, pool: Pool) -> Slips:
    """`4.0 − 10.3 = −6.3 dBm` for a launch power of −4.0 dBm: the one level in the sum has changed sides."""
    terms = next(sums_in(result), [])
    levels = [term for term in terms if term.lone and term.lone.entry.number.unit == result.number.unit]
    is_a_level = result.measure.dim[GAIN] and result.measure.dim != DECIBEL
    level = levels[0].lone if is_a_level and len(levels) == 1 < len(terms) else None
    if level and levels[0].sign < 0 and level.gain < 0:
        yield f"{level.entry} loses its sign", level.entry


def double_negative(result: Entry, pool: Pool) -> Slips:
    """A negative temperature coefficient times a fall in temperature is a gain."""
    for sign, operands in terms_in(result):
        negatives = [operand.entry for operand in operands if operand.entry.number.value < 0]
        rates = [entry for entry in negatives if entry.measure.dim[TEMPERATURE] == -1]
        changes = [entry for entry in negatives if entry.recipe]
        if rates and changes and sign < 0:
            yield (
                f"the coefficient {rates[0]} times the change of {changes[0]} is positive, and is subtracted",
                rates[0],
            )


def against_convention(result: Entry, pool: Pool) -> Slips:
    """The evidence says when a term is negative, the question says that it is, and the working adds it."""
    cited = result.sentence.cited if result.sentence else frozenset()
    for number in sorted(cited | {formula.item.number for formula in formulas_behind(result, pool) if formula.item}):
        for sentence, word in product(pool.sentences_of.get(number, ()), phrases("negative")):
            if word not in sentence.plain:
                continue
            clause = sentence.clause_at(sentence.plain.index(word))
            for given in _givens_added(result):
                if _is_case_described(given, sentence, clause) and sign_by_rule(given, sentence) <= 0:
                    yield f"{given} is added, where the evidence makes it negative", given


def _givens_added(result: Entry) -> Iterator[Entry]:
    terms = [term for step in result.lineage() for term in terms_in(step)]
    terms = [term for term in terms if sum(any(o.entry.measure.dim) for o in term.operands) <= 2]
    signed = [(sign * o.entry.number.value, o.entry) for sign, operands in terms for o in operands]
    taken_off = {entry for value, entry in signed if value < 0}  # In an inner sum, perhaps.
    return (
        entry for value, entry in signed if entry.origin is Origin.QUESTION and value > 0 and entry not in taken_off
    )


def _is_case_described(given: Entry, convention: Sentence, clause: Span) -> bool:
    if not (given.sentence and given.mention):
        return False
    if convention.has("downward", clause) and given.has_cue("downward"):
        return True
    text = convention.plain
    own_words = _roots(text[slice(*clause)]) - _roots(text[: clause[0]]) - _roots(" ".join(phrases("not_telling")))
    return bool(own_words & _roots(given.sentence.plain[slice(*given.mention.clause)]))


def _roots(text: str) -> set[str]:
    return {word[:ROOT_LENGTH] for word in re.findall(r"[a-z]+", text.lower()) if len(word) >= ROOT_LENGTH}


def flipped_in_signed_sum(result: Entry, pool: Pool) -> Slips:
    """With D = +20 and W = −46, `0.9D + W` is not `−0.9 × 20 + (−46)`: signed values are added as they stand."""
    trees = [used.formula for used in formulas_behind(result, pool) if used.formula]
    if not trees or any(_subtracts(tree) for tree in trees):
        return
    for terms in sums_in(result):
        signed = [(sign, o.entry) for sign, operands in terms for o in operands if any(o.entry.measure.dim)]
        lead = next((sign for sign, source in signed if source.is_fact and source.number.value < 0), None)
        for sign, source in signed if lead else ():
            if sign != lead and source.is_fact and not source.measure.datum:
                yield f"{source} is entered with its sign reversed", source


def _subtracts(formula: Expr) -> bool:
    return any(isinstance(n, Negative) or (isinstance(n, Binary) and n.operator == "-") for n in walk(formula))


def against_wording(result: Entry, pool: Pool) -> Slips:
    """The evidence says "less the correction", and the working adds the correction."""
    for (kept, minuend, deducted), terms in product(_deductions(pool), sums_in(result)):
        # Solved for the gross head, the losses are rightly added.
        is_solved_for = result.name & minuend - kept and not result.name & kept - minuend
        starts_from_it = not kept and any(operand.entry.name & minuend for operand in terms[0].operands)
        is_unnamed = not result.name - deducted
        is_that_result = (result.name & (kept | minuend) and not is_solved_for) or is_unnamed or starts_from_it
        is_that_result = is_that_result and not (result.name and is_unnamed and last_operator(result) == "/")
        is_taken_off = any(o.entry.name & deducted for term in terms if term.sign < 0 for o in term.operands)
        for added in _added_values(terms) if is_that_result and not is_taken_off else ():
            if len(added.name & deducted) >= min(2, len(deducted)) > 0:
                yield f"{added} is added, where the evidence takes it off", added


def _deductions(pool: Pool) -> Iterator[tuple[Terms, Terms, Terms]]:
    """The words of each of the three parts of "the net head is the gross head less the losses"."""
    for sentence in pool.evidence:
        for start, end in (cue.span for cue in sentence.found("subtraction")):
            if sentence.plain.endswith("ed", 0, end) and sentence.plain.startswith(" from ", end):
                # "The correction shall be deducted from the gross head."
                opening, closing = sentence.clause_at(start)
                deducted = telling(sentence.terms((opening, start)))
                yield frozenset(), sentence.terms((end, closing)) - deducted, deducted
            elif not is_followed_by("comparative", sentence, end):
                stop = min(
                    [
                        sentence.clause_at(start)[1],
                        *(cue.span[0] for cue in sentence.found("summing") if cue.span[0] > end),
                    ]
                )
                deducted = telling(sentence.terms((end, stop)))
                verb = (
                    equals.start() if (equals := phrase_pattern("equals").search(sentence.plain, 0, start)) else start
                )
                yield sentence.terms((0, verb)) - deducted, sentence.terms((verb, start)) - deducted, deducted


def _added_values(terms: list[Term]) -> list[Entry]:
    return [term.lone.entry for term in terms[1:] if term.lone and term.sign > 0 and term.lone.entry.number.value > 0]


def loss_as_gain(result: Entry, pool: Pool) -> Slips:
    """A loss and a gain, both stated as positive amounts, are on the same side of one sum."""
    for terms in sums_in(result):
        stated = [(sign, [each.entry for each in operands if each.entry.number.value > 0]) for sign, operands in terms]
        gains = {sign for sign, entries in stated if any(map(is_a_gain, entries))}
        for entries in (entries for sign, entries in stated if gains == {sign} and not any(map(is_a_gain, entries))):
            for loss in (entry for entry in entries if entry.name & names("loss") and not entry.name & names("gain")):
                yield f"the loss of {loss} has the same sign as the gain beside it", loss


def is_a_gain(entry: Entry) -> bool:
    is_in_its_unit = entry.number.unit is not None and entry.number.unit.text in phrases("gain_units")
    return is_in_its_unit or (bool(entry.name & names("gain")) and not entry.name & names("loss"))


def reduction_added(result: Entry, pool: Pool) -> Slips:
    """A slack tank "reduces GM by ρ·l·b³/(12·Δ)", and what that comes to is added."""
    for added in (entry for terms in sums_in(result) for entry in _added_values(terms)):
        for formula in (
            each
            for each, given in pool.formulas_used.items()
            if given in added.lineage() or (given is result and added.recipe and not formulas_behind(added, pool))
        ):
            lowering = _last_said(formula) == "lowering"
            if lowering and not result.name & (names("loss") | terms_of(" ".join(phrases("total")))):
                yield f"{added} is added, where the evidence makes it a reduction", added


def addition_taken_off(result: Entry, pool: Pool) -> Slips:
    """The evidence says "add 10·log10(n)", and what that comes to is subtracted."""
    for formula in (each for each, given in pool.formulas_used.items() if given is result and not each.symbol):
        whole = terms_in(result)
        if [each.sign for each in whole] == [1, -1] and whole[0].lone and _last_said(formula) == "raising":
            yield f"{formula.shown} is taken off, where the evidence adds it", whole[0].lone.entry
    for terms in sums_in(result):
        for entry in (term.lone.entry for term in terms[1:] if term.lone and term.sign < 0):
            is_to_add = any(_last_said(each) == "raising" for each in formulas_behind(entry, pool))
            if is_to_add and entry.value() > 0 and not terms_in(entry)[1:] and not is_margin(result, pool):
                yield f"{entry} is taken off, where the evidence adds it", entry


def _last_said(formula: Provision) -> str:
    """Of "raising" and "lowering", the kind of word that comes last before it."""
    text = formula.sentence.plain[: formula.mention.span[0]]
    found = ((each.end(), kind) for kind in ("raising", "lowering") for each in phrase_pattern(kind).finditer(text))
    return max(found, default=(0, ""))[1]


def part_added_to_part(result: Entry, pool: Pool) -> Slips:
    """Of "the combined weight of tray and ballast", the ballast is the whole less the tray, and not plus it."""
    for parts, terms in product(parts_of_totals(pool), sums_in(result)):
        own = result.name & parts
        is_a_part = (
            own
            and not result.name & terms_of(" ".join(phrases("total")))
            and len(terms) == 2
            and terms[0].sign == terms[1].sign
        )
        addends = [term.lone.entry for term in terms if term.lone] if is_a_part else []
        for whole, other in permutations(addends, 2):
            is_other_part = other.is_fact and other.name & parts and not other.name & own
            if is_other_part and whole.recipe and not whole.name & parts:
                yield f"{other} is another part of the total, and is added where it should be taken off", other


def parts_of_totals(pool: Pool) -> Iterator[Terms]:
    for sentence in pool.evidence:
        for listed in _TOTAL_OF.finditer(sentence.plain):
            yield telling(sentence.terms(listed.span(1)))


def reversed_difference(result: Entry, pool: Pool) -> Slips:
    """The formula has `measured − nominal`, and the working takes them the other way round."""

    def suits_better(name: str, other_name: str, entry: Entry) -> bool:
        return binding.fit(name, entry, pool, set()) >= binding.fit(other_name, entry, pool, set()) + CLEARLY_BETTER_FIT

    for terms, (first, second) in product(sums_in(result), _differences(formulas_behind(result, pool))):
        match terms:
            case [(1, [plus]), (-1, [minus])] if plus.entry.is_fact and minus.entry.is_fact:
                if suits_better(second, first, plus.entry) and suits_better(first, second, minus.entry):
                    why = f"{minus.entry} is taken from {plus.entry}, where the formula has {first} − {second}"
                    yield why, plus.entry


def reversed_offset(result: Entry, pool: Pool) -> Slips:
    """The formula has `T − 121.1`, and the working has 121.1 less the temperature."""
    trees = [formula.formula for formula, whole in pool.formulas_used.items() if result in whole.lineage()]
    nodes = [node for tree in trees if tree for node in walk(tree) if isinstance(node, Binary) and node.operator == "-"]
    taken_off, taken_from = (
        {side.value for side in sides if isinstance(side, Number) and not is_structural(side.value)}
        for sides in ([node.right for node in nodes], [node.left for node in nodes])
    )
    for terms in sums_in(result):
        match terms:
            case [(1, [plus]), (-1, [minus])] if minus.entry.origin is Origin.QUESTION:
                if plus.node.value in taken_off - taken_from:
                    yield (
                        f"{minus.entry} is taken from {plus.node.value:g}, where the formula has it the other way",
                        minus.entry,
                    )


def sum_for_difference(result: Entry, pool: Pool) -> Slips:
    """The formula has `cpe − cpi`, and the working adds the two."""
    for terms, (first, second) in product(sums_in(result), _differences(pool.formulas)):
        match terms:
            case [(sign, [one]), (other_sign, [other])] if sign == other_sign:
                is_that_pair = _stands_for(one.entry, first) and _stands_for(other.entry, second)
                if is_that_pair and not _is_added_somewhere(second, pool):
                    yield f"{other.entry} is added, where the formula has {first} − {second}", other.entry


def _stands_for(entry: Entry, name: str) -> bool:
    return entry.is_fact and (entry.symbol == symbol_key(name) or (len(name) > 2 and name.lower() in entry.name))


def _is_added_somewhere(name: str, pool: Pool) -> bool:
    nodes = (node for each in pool.formulas if each.formula for node in walk(each.formula))
    sums = (node for node in nodes if isinstance(node, Binary) and node.operator == "+")
    return any(symbol.name == name for node in sums for symbol in symbols(node))


def _differences(formulas: Iterable[Provision]) -> Iterator[tuple[str, str]]:
    for node in (node for each in formulas if each.formula for node in walk(each.formula)):
        match node:
            case Binary(_, "-", Symbol() as left, Symbol() as right):
                yield left.name, right.name
