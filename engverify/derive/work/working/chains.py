"""Judges `a = b = c`: each link from the one before it, and the last from the first."""

from __future__ import annotations

from dataclasses import dataclass, replace

from engverify.derive.arithmetic.agreement import Agreement, Fit
from engverify.derive.arithmetic.slips import Slip
from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, computed_number
from engverify.derive.work.records import Step
from engverify.derive.work.working.first_step import FirstStep, Outcome
from engverify.derive.work.working.implied_result import with_implied_unit
from engverify.derive.work.working.links import first_link, next_link
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.scales import SMALLEST_CONVERSION, is_prefix_apart
from engverify.derive.work.working.steps import Site, digits_to_show
from engverify.model.expressions import Expr, Number, literal
from engverify.notation.readings import Policy, Reading
from engverify.notation.rendering import quantity, render

MOST_ROUNDING_CARRIED = 0.025
_SECOND_ORDER = 1.01
"""Relative errors are summed, which understates their product a little."""
_FLOAT_NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Judged:
    entry: Entry
    steps: list[Step]
    working: Bound


def judge_chain(links: list[Expr], site: Site) -> Judged:
    """For links that are all numeric once their symbols are replaced."""
    working, reading = first_link(links, site)
    if len(links) == 1:
        return _without_result(working, site)
    if len(links) == 2 and not site.pool.is_case and site.mention.symbol and (result := literal(links[1])):
        links = [links[0], with_implied_unit(result, links[0], working, site)]
    outcomes = _link_by_link(working, links[1:], reading, site)
    entry = _result(working, links[1:], outcomes[-1].recipe, site)
    steps = [outcome.step for outcome in outcomes]
    if _was_rounded_too_early(entry, links, outcomes):
        slip, written = Slip("rounded too early"), render(entry.number)
        steps.append(Step(site.place, Fit.WRONG, steps[0].working, written, entry.shown(), slip=slip))
    entry.units_follow = steps[0].units_checked
    entry.faulty = any(step.fit in (Fit.WRONG, Fit.MISMATCHED) for step in steps)
    return Judged(entry, _failures(entry, steps) or [_as_one_step(entry, steps)], working)


def _link_by_link(working: Bound, later: list[Expr], reading: Reading, site: Site) -> list[Outcome]:
    outcomes: list[Outcome] = []
    previous, recipe = working.tree, Recipe(working.tree, tuple(working.operands), reading.answers)
    answer = _answer_index(later)
    for index, link in enumerate(later):
        current = next_link(link, previous, later[index + 1 :], site, reading)
        written = literal(current)
        if index == 0 and written and (answer == 0 or written.unit):
            outcome, answer = FirstStep(working, written, site).judge(), 0
        else:
            agreement = site.agree(previous, current)
            outcome = Outcome(site.step(previous, current, agreement), agreement, recipe)
        if index > 0 and not outcome.step.fit.holds and site.agree(recipe.tree, current).fit.holds:
            outcome = _excused(outcome)  # Only the link before was mistyped.
        outcomes.append(outcome)
        if index == answer != 0 and written:
            outcomes = _with_units_checked(outcomes, FirstStep(working, written, site).judge())
        previous, recipe = _with_its_rounding(current, outcomes[-1].agreement), outcomes[-1].recipe
    return outcomes


def _answer_index(links: list[Expr]) -> int | None:
    """The first number with a unit, else the first number: the links before it are still working."""
    written = {index: number for index, number in enumerate(map(literal, links)) if number}
    return min(written, key=lambda index: written[index].unit is None, default=None)


def _excused(outcome: Outcome) -> Outcome:
    return replace(outcome, step=replace(outcome.step, fit=Fit.EXACT))


def _with_units_checked(outcomes: list[Outcome], direct: Outcome) -> list[Outcome]:
    """The middle links show the arithmetic, and the working set straight against its answer shows the units."""
    *middle, last = outcomes
    if direct.is_wrong_by_units and all(outcome.step.fit.holds for outcome in outcomes):
        return [direct]
    if not direct.step.fit.holds:
        return outcomes
    if direct.step.units_checked:
        # A bare middle link may be in other prefixes than the working.
        middle = [_excused(each) if is_prefix_apart(each.agreement) else each for each in middle]
    if all(outcome.step.fit.holds for outcome in middle):
        return [direct]
    return [*middle, replace(_excused(last), recipe=direct.recipe)]


def _with_its_rounding(link: Expr, agreement: Agreement) -> Expr:
    """The author may have gone on from the unrounded value."""
    if not isinstance(link, Number):
        return link
    exact = agreement.sides.computed if agreement.fit.holds and agreement.sides else link.value
    return replace(link, slack=abs(exact - link.value))


def _result(working: Bound, later: list[Expr], recipe: Recipe, site: Site) -> Entry:
    """The last number that the chain states. Bare working is in the unit of the first."""
    written = [number for number in map(literal, later) if number]
    last = written[-1] if written else computed_number(working.tree, site.pool.units)[0]
    first = next((number for number in written if number.unit), last)
    if last.unit and first.unit != last.unit:
        middle, node = site.entry(first, Origin.WORKED_OUT, recipe), replace(first)
        site.pool.entries.append(middle)
        recipe = Recipe(node, (Operand(node, middle),))
    return site.entry(last, Origin.RESULT, recipe)


def _was_rounded_too_early(entry: Entry, links: list[Expr], outcomes: list[Outcome]) -> bool:
    """Every link holds, and the last is still further from the first than their roundings allow."""
    last = literal(links[-1])
    if last is None or len(outcomes) == 1 or entry.is_tainted or not all(each.step.fit.holds for each in outcomes):
        return False
    carried = min(sum(_relative_rounding(outcome.agreement) for outcome in outcomes), MOST_ROUNDING_CARRIED)
    exact = entry.value()
    allowed = last.step / 2 + abs(exact) * (carried * _SECOND_ORDER + _FLOAT_NOISE)
    # A far larger gap comes from how we read the first link's units, and not from rounding.
    return allowed < abs(exact - last.value) < SMALLEST_CONVERSION * min(abs(exact), abs(last.value))


def _relative_rounding(agreement: Agreement) -> float:
    sides = agreement.sides
    if not sides or not sides.written:
        return 0.0
    return (abs(sides.computed - sides.written) + sides.slack) / abs(sides.written)


def _failures(entry: Entry, steps: list[Step]) -> list[Step]:
    """Wrong numbers are separate slips, whereas wrong dimensions spoil every later link."""
    failures = [replace(step, entry=entry) for step in steps if not step.fit.holds]
    return failures if failures and failures[0].fit is Fit.WRONG else failures[:1]


def _as_one_step(entry: Entry, steps: list[Step]) -> Step:
    exact = quantity(entry.value(), entry.number.unit, digits_to_show(entry.number))
    return replace(
        steps[0],
        fit=max(step.fit for step in steps),
        written=steps[-1].written,
        recomputed=steps[-1].recomputed if entry.is_tainted or len(steps) == 1 else exact,
        entry=entry,
    )


def _without_result(working: Bound, site: Site) -> Judged:
    number, agreement = computed_number(working.tree, site.pool.units)
    entry = site.entry(number, Origin.RESULT, Recipe(working.tree, tuple(working.operands), agreement.reading.answers))
    for question, pick in agreement.reading.picks.items():
        if pick.policy is Policy.OPEN:
            reason = f"{question} may mean {' or '.join(pick.options)}"
            return Judged(entry, [Step(site.place, Fit.AMBIGUOUS, render(working.tree), reason=reason)], working)
    if agreement.sides:
        return Judged(entry, [], working)
    return Judged(entry, [replace(site.step(working.tree, number, agreement), written="", entry=entry)], working)
