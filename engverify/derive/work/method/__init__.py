"""Right arithmetic is not yet a right method: each written step has to make sense of its quantities."""

from __future__ import annotations

from functools import partial
from itertools import chain, islice

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.method.abandoned import Abandoned
from engverify.derive.work.method.additions import missing_additions
from engverify.derive.work.method.counts import missing_end_post, uncounted_items
from engverify.derive.work.method.dead_ends import dead_ends, unused_givens
from engverify.derive.work.method.dimensions import incoherent_steps, unmended_steps
from engverify.derive.work.method.either_sign import signs_of_another_case
from engverify.derive.work.method.exchangers import mispaired_ends
from engverify.derive.work.method.extremes import milder_of_two, wrong_extremes
from engverify.derive.work.method.factors import added_for_divided, inverted_factors, unprompted_divisions
from engverify.derive.work.method.lookalikes import logarithms_of_quantities, lookalikes
from engverify.derive.work.method.parallels import uneven_cases
from engverify.derive.work.method.periods import wrong_periods
from engverify.derive.work.method.powers import wrong_powers
from engverify.derive.work.method.prescribed import departures_from_formulas, dropped_coefficients, is_a_formula
from engverify.derive.work.method.ratios import inverted_ratios
from engverify.derive.work.method.steps import written_steps
from engverify.derive.work.method.sums import doubtful_signs, unprompted_subtractions
from engverify.derive.work.records import Work


def judge_method(usage: Usage, work: Work) -> None:
    """Adds one finding at most, since a slip in one step upsets the others."""
    if not usage.pool.is_case or work.misentries or work.departures:
        return
    steps = written_steps(usage.pool)
    is_prescribed = partial(is_a_formula, solver=usage.solver)
    inverted = chain(inverted_factors(steps, usage.trials), added_for_divided(steps), inverted_ratios(steps))
    work.departures += islice(inverted, 1)
    if not work.departures:
        incoherent = incoherent_steps(steps, is_prescribed)
        work.misentries += islice(chain(incoherent, doubtful_signs(steps), wrong_periods(steps)), 1)
    if not (work.misentries or work.departures or work.misuses or work.leftovers):
        unused = chain(
            wrong_extremes(steps, usage),
            milder_of_two(steps, usage),
            missing_additions(steps),
            signs_of_another_case(steps),
            wrong_powers(steps),
            uneven_cases(steps),
            mispaired_ends(usage.pool),
            missing_end_post(usage),
            Abandoned(steps, work.comparisons, usage).departures(),
            uncounted_items(steps, usage),
            lookalikes(steps, usage.solver),
            dropped_coefficients(steps, usage.pool),
            dead_ends(steps, work.comparisons, usage),
            unmended_steps(steps, is_prescribed),
            unprompted_divisions(steps, usage.trials),
            unprompted_subtractions(steps),
            logarithms_of_quantities(steps),
            unused_givens(usage),
        )
        work.departures += islice(chain(departures_from_formulas(steps, usage.solver), unused), 1)
