"""Which known quantity each number in a piece of working stands for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from engverify.derive.work.facts.entries import Entry, Operand, Origin, rounding_slack
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.working.forms import Change, Form, forms_of, is_constant, is_out_of_reach
from engverify.derive.work.working.substitution import Substituted
from engverify.model.expressions import Binary, Expr, Group, Number, numbers, rewrite, swapped, walk
from engverify.model.statements import Sentence
from engverify.notation import constants
from engverify.notation.numerals import TIMES_TEN, figures, power_of_ten
from engverify.reading.words import any_of, word_lists

FIGURES_OF_A_ROUNDED_VALUE = 3
"""A constant with fewer, such as 2 or 60, stands for a quantity only if the two are equal."""
_RATE_WORDS = any_of(word_lists("working")["rates"]["words"])


@dataclass
class Bound:
    tree: Expr
    operands: list[Operand]
    rivals: dict[int, list[Operand]] = field(default_factory=dict)
    """By `id` of a number: every equally good match for it."""
    strays: list[Number] = field(default_factory=list)
    """Numbers that match nothing and are no customary constant."""
    conversions: list[Number] = field(default_factory=list)
    """Numbers that are no listed constant, and convert a unit of this working."""

    unconfirmed: list[Number] = field(default_factory=list)
    """Numbers taken for a step that is not shown, which could be chance."""

    def unmatched(self) -> list[Number]:
        """Constants and strays, apart from exponents."""
        known = {id(operand.node) for operand in self.operands} | set(map(id, exponents(self.tree)))
        return [number for number in numbers(self.tree) if id(number) not in known]

    def may_be_a_rate(self, pool: Pool, sentence: Sentence) -> bool:
        """Its result or a quantity in it may be "per" something that its unit leaves out."""
        sources = (entry.sentence for operand in self.operands for entry in operand.entry.lineage())
        return pool.has_cue("per_length") or any(
            each and _RATE_WORDS.search(each.plain) for each in (sentence, *sources)
        )

    def with_match(self, stray: Number, match: Operand) -> Bound:
        node = _rounded_from(match, match.node)
        return replace(
            self,
            tree=swapped(self.tree, stray, node),
            operands=[*(each for each in self.operands if each.node is not stray), replace(match, node=node)],
            rivals={key: found for key, found in self.rivals.items() if key != id(stray)} | {id(node): [match]},
            strays=[other for other in self.strays if other is not stray],
        )

    def with_conversion(self, stray: Number) -> Bound:
        strays = [other for other in self.strays if other is not stray]
        return replace(self, strays=strays, conversions=[*self.conversions, stray])

    def is_conversion(self, number: Number) -> bool:
        return constants.is_conversion(number.value) or any(number is other for other in self.conversions)

    def entry_of(self, number: Number) -> Entry | None:
        return next((operand.entry for operand in self.operands if operand.node is number), None)

    def matches_for(self, operand: Operand) -> list[Operand]:
        return self.rivals.get(id(operand.node), [operand])


@dataclass(frozen=True, slots=True)
class _Match:
    operand: Operand
    change: Change
    is_ruled_out: bool
    """It comes from a row or clause that does not apply."""
    is_threshold: bool

    @property
    def rank(self) -> tuple[Change, bool]:
        return self.change, self.is_ruled_out

    @property
    def is_live(self) -> bool:
        return not self.is_ruled_out and not self.is_threshold


def bind_numbers(working: Substituted, pool: Pool, sentence: Sentence, *, shows_units: bool) -> Bound:
    return _Binder(working, pool, sentence, shows_units).bind()


class _Binder:
    def __init__(self, working: Substituted, pool: Pool, sentence: Sentence, shows_units: bool) -> None:
        self.pool = pool
        self.sentence = sentence
        self.bound = Bound(working.tree, list(working.operands))
        self.substituted = {id(operand.node) for operand in working.operands}
        self.exponents = {id(number) for number in exponents(working.tree)}
        self.shows_units = shows_units

    def bind(self) -> Bound:
        self.bound.tree = rewrite(rewrite(self.bound.tree, self._parted_from_coefficient), self._bound_number)
        return self.bound

    def _parted_from_coefficient(self, node: Expr) -> Expr | None:
        """`27 × 10⁷` is two factors, where the formula is `d × 10⁷` and nothing is 2.7e8."""
        if not isinstance(node, Number) or node.unit or id(node) in self.substituted:
            return None
        ten = TIMES_TEN.search(self.sentence.plain, *node.span)
        power = power_of_ten(ten) if ten else 0.0
        is_in_formula = any(p.is_constant and p.entry and p.entry.number.value == power for p in self.pool.provisions)
        if not ten or not is_in_formula or self._matches(node):
            return None
        mantissa = Number((node.span[0], ten.start()), float(f"{node.value / power:.12g}"), node.step / power)
        return Group(node.span, Binary(node.span, "*", mantissa, Number(ten.span(), power)))

    def _bound_number(self, node: Expr) -> Number | None:
        if not isinstance(node, Number) or not self._may_be_a_quantity(node):
            return None
        matches = self._matches(node)
        if not matches:
            if self._needs_a_source(node):
                self.bound.strays.append(node)
            return None
        chosen = self._chosen(matches)
        rounded = _rounded_from(chosen, node)
        self.bound.operands.append(replace(chosen, node=rounded))
        self.bound.rivals[id(rounded)] = matches
        return rounded

    def _may_be_a_quantity(self, number: Number) -> bool:
        if id(number) in self.exponents:
            return number.value != int(number.value)
        return id(number) not in self.substituted

    def _needs_a_source(self, number: Number) -> bool:
        return not is_constant(number) and id(number) not in self.exponents

    def _matches(self, number: Number) -> list[Operand]:
        matches = best_matches(number, self.pool, self.sentence)
        if number.unit or not is_constant(number):
            return matches
        if self.shows_units:
            # Beside operands that carry their units, the 3 of √3 is only a 3.
            return [match for match in matches if not match.entry.number.unit]
        # In `24 × 12` for 24 ft, the 12 converts and is not half of the 24.
        here = {operand.entry for operand in self.bound.operands if operand.gain == 1}
        return [match for match in matches if match.gain == 1 or match.entry not in here]

    def _chosen(self, matches: list[Operand]) -> Operand:
        """In `1.2 × 1.2`, the second number is another fact of that value, if one is still unused."""
        best, here = matches[0], {operand.entry for operand in self.bound.operands}
        if best.entry not in here:
            return best
        taken = here | self.pool.operands
        return next((match for match in matches if _is_peer(match, best) and match.entry not in taken), best)


def _rounded_from(match: Operand, number: Number) -> Number:
    return replace(number, slack=rounding_slack(match.entry, number.value, number.step, match.gain, match.offset))


def _is_peer(match: Operand, best: Operand) -> bool:
    return match.entry.is_fact and match.gain == best.gain and match.entry.number.step == best.entry.number.step


def exponents(tree: Expr) -> Iterator[Number]:
    """Powers that belong to the formula, unlike the level in 10^(85/10) or the bits in 2^12."""
    for node in walk(tree):
        if not isinstance(node, Binary) or node.operator != "^":
            continue
        if isinstance(node.left, Number) and node.left.value in (2, 10):
            continue
        found = numbers(node.right)
        if len(found) == 1 or all(constants.is_structural(number.value) for number in found):
            yield from found


def best_matches(number: Number, pool: Pool, sentence: Sentence, before: Entry | None = None) -> list[Operand]:
    """Likeliest first, with one match for each entry. `before` leaves out that entry and the later ones."""
    known = pool.entries[: pool.entries.index(before)] if before else pool.entries
    matches = _plausible(list(_all_matches(number, known, pool)), number, pool)
    if not matches:
        return []
    best = min(match.rank for match in _without_near_misses(matches, number))

    def doubt(match: _Match) -> tuple[bool, bool, bool, bool]:
        operand, entry = match.operand, match.operand.entry
        entered = operand.gain * entry.number.value + operand.offset
        is_loose = match.change is not Change.NONE and not math.isclose(entered, number.value)
        return match.is_threshold, is_loose, entry.number.step != number.step, not _is_cited(entry, pool, sentence)

    kept = sorted((match for match in matches if match.rank == best), key=doubt)
    if kept[0].change is Change.NONE:
        kept += [match for match in matches if match.change is Change.CONVERTED and match.is_live]
    return list({match.operand.entry: match.operand for match in kept}.values())


def _without_near_misses(matches: list[_Match], number: Number) -> list[_Match]:
    """0.60 is a stated 60% sooner than a result of 0.595."""
    shares = [each for each in matches if each.is_live and _is_stated_share(each.operand)]
    are_rounded = all(each in shares or each.operand.entry.recipe for each in matches)
    is_repeated = any(math.isclose(each.operand.entry.number.value, number.value) for each in matches)
    return shares if shares and are_rounded and not is_repeated else matches


def _is_stated_share(match: Operand) -> bool:
    entry = match.entry
    is_percentage = entry.is_fact and entry.number.unit is not None and entry.number.unit.text == "%"
    return (
        is_percentage
        and abs(match.gain) < 1
        and math.isclose(match.gain * entry.number.value + match.offset, match.node.value)
    )


def _all_matches(number: Number, known: list[Entry], pool: Pool) -> Iterator[_Match]:
    must_equal = is_constant(number) and figures(number.value, number.step) < FIGURES_OF_A_ROUNDED_VALUE
    for entry in reversed(known):
        if entry.origin is Origin.NOTEBOOK or is_out_of_reach(entry, number):
            continue
        for form in forms_of(entry, number, pool):
            if _is_entered_as(entry, form, number, must_equal=must_equal):
                operand = Operand(number, entry, form.gain, form.offset)
                is_ruled_out = pool.standing(entry) <= Standing.PASSED_OVER
                yield _Match(operand, form.change, is_ruled_out, _is_threshold(entry, pool))


def _plausible(matches: list[_Match], number: Number, pool: Pool) -> list[_Match]:
    """A converted value that applies is a likelier source than a threshold with the same digits."""
    live = [
        match
        for match in matches
        if match.is_live and (match.change < Change.ADAPTED or _is_stated_share(match.operand))
    ]
    if not live or is_constant(number):
        return matches
    as_written = (match for match in matches if match.change is Change.NONE)
    return live + [match for match in as_written if is_coefficient(match.operand.entry, pool)]


def without_exponents(tree: Expr) -> list[Number]:
    powers = set(map(id, exponents(tree)))
    return [number for number in numbers(tree) if id(number) not in powers]


def is_coefficient(entry: Entry, pool: Pool) -> bool:
    """A number inside one of the evidence's formulas."""
    return entry in pool.provision_of and pool.provision_of[entry].is_constant


def _is_threshold(entry: Entry, pool: Pool) -> bool:
    provision = pool.provision_of.get(entry)
    return bool(provision and provision.item and provision.is_key and (provision.bound or provision.row))


def _is_cited(entry: Entry, pool: Pool, sentence: Sentence) -> bool:
    provision = pool.provision_of.get(entry)
    return not provision or not provision.item or provision.item.number in sentence.cited


def _is_entered_as(entry: Entry, form: Form, number: Number, *, must_equal: bool) -> bool:
    is_a_count = entry.mention and entry.mention.in_words and not entry.number.unit and entry.number.value % 1 == 0
    if is_a_count and 0 < number.step < 1 and number.value > 2:
        return False  # 4.0 is not the "four" of four connectors.
    if must_equal:
        is_equal = math.isclose(form.gain * entry.number.value + form.offset, number.value)
        return is_equal and not (form.gain == 1 and _is_coincidence(entry, number))
    for value in (entry.number.value, entry.value()):
        entered = form.gain * value + form.offset
        # Nearly all are far off, and this is the quickest way to see it.
        is_far = abs(entered - number.value) > number.step + abs(entered) * 1e-6
        if not is_far and rounds_to(entered, number, exactly=entry.recipe is None):
            return True
    return False


def _is_coincidence(entry: Entry, number: Number) -> bool:
    """The 1 of 1/n is not a limit of 1.0 m/s."""
    lost_its_decimals = number.step >= 1 > entry.number.step > 0
    return lost_its_decimals and number.value <= 2 and entry.is_fact and entry.number.unit is not None
