"""Follows the values: every number of the conclusion is explained, and what is left over is the finding."""

from __future__ import annotations

from engverify.derive.wording import Wording
from engverify.derive.work.auditing.leftovers import Audit
from engverify.derive.work.auditing.misentries import find_misentries, helpful_losses
from engverify.derive.work.deciding.abandoned import standing_trials
from engverify.derive.work.deciding.answers import other_answers, reversed_bounds, unanswered, unsafe_roundings
from engverify.derive.work.deciding.asking import with_answers_read
from engverify.derive.work.deciding.catalogue import find_namings
from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.corrections import affected_lines, corrected_conclusion
from engverify.derive.work.deciding.governing import doubtful_dismissals
from engverify.derive.work.deciding.pairing import find_trials, further_trials
from engverify.derive.work.deciding.permissions import unplaced_jobs
from engverify.derive.work.deciding.ranking import find_rankings
from engverify.derive.work.deciding.remedies import accept_offered, find_remedies, with_remedies
from engverify.derive.work.deciding.rows import misquoted_rows
from engverify.derive.work.deciding.rulings import rule_on_verdicts, tacit_rulings
from engverify.derive.work.deciding.selecting import find_selections, substituted_picks, unfounded_picks
from engverify.derive.work.deciding.sensitivity import sensitivities
from engverify.derive.work.deciding.triggers import trigger_rulings
from engverify.derive.work.deciding.unjudged import unjudged_comparisons
from engverify.derive.work.deciding.worded import worded_comparisons
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.following.follower import Follower
from engverify.derive.work.method import judge_method
from engverify.derive.work.records import Trial, Work
from engverify.derive.work.setting import assess_situation, known_text, open_pool
from engverify.derive.work.sifting import record_audit
from engverify.derive.work.solving.formula_use import tie_formulas
from engverify.derive.work.solving.formulas import Solver
from engverify.model.packet import Packet
from engverify.model.statements import Sentence, Statements
from engverify.reading.statements import read_statements


def follow_work(packet: Packet, wording: Wording, set_aside: set[int]) -> Work:
    statements = with_answers_read(read_statements(packet))
    sentences = statements.conclusion
    pool = open_pool(packet, statements)
    solver, work = Solver(pool), Work(statements, pool)
    _follow(pool, solver, statements, work)
    trials, selections = _compare(pool, sentences, work)
    remedies = list(find_remedies(pool, sentences, trials))
    accept_offered(remedies, work)
    work.trials = trials
    work.misentries = work.misentries or list(helpful_losses(pool, trials))
    if sentences:
        audit = Audit(pool, solver, sentences, trials, selections, set_aside)
        audit.mentioned |= {entry for remedy in remedies for entry in remedy.offered}
        record_audit(audit, pool, work)
        judge_method(audit, work)
    _decide(pool, sentences, trials, wording, work)
    work.rulings = with_remedies(work.rulings, remedies)
    return work


def _follow(pool: Pool, solver: Solver, statements: Statements, work: Work) -> None:
    """Each stage adds values, which may settle the conditions that the next one depends on."""
    assess_situation(pool, solver, statements)
    follower = Follower(pool, solver, work, statements.conclusion, known_text(statements))
    follower.declare_inputs()
    assess_situation(pool, solver, statements)
    follower.follow()
    assess_situation(pool, solver, statements)
    tie_formulas(pool, solver, work)
    assess_situation(pool, solver, statements)
    work.misentries = list(find_misentries(pool))


def _compare(pool: Pool, sentences: tuple[Sentence, ...], work: Work) -> tuple[list[Trial], list[Selection]]:
    pool.outranked = {ranking.outranked for ranking in find_rankings(pool, sentences)} - pool.operands
    work.comparisons += [found for sentence in sentences for found in worded_comparisons(pool, sentence)]
    work.gaps += [gap for sentence in sentences for gap in unjudged_comparisons(pool, sentence, work.comparisons)]
    trials = find_trials(pool, work.comparisons, sentences)
    namings = find_namings(pool, sentences)
    work.gaps += misquoted_rows(namings, pool)
    selections, of_options = find_selections(pool, sentences, namings, trials)
    trials += of_options
    trials += further_trials(pool, sentences, trials)
    selections += list(substituted_picks(pool, trials, selections))
    work.choices = [selection.choice for selection in selections]
    work.gaps += doubtful_dismissals(pool, sentences, trials, selections)
    work.gaps += unfounded_picks(pool, trials)
    return trials, selections


def _decide(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial], wording: Wording, work: Work) -> None:
    standing = standing_trials(pool, sentences, trials)
    work.rulings = trigger_rulings(pool, sentences)
    triggers = [set(trial.sides) for ruling in work.rulings for trial in ruling.trials]
    standing = [trial for trial in standing if set(trial.sides) not in triggers]
    if not work.rulings or standing:
        rule_on_verdicts(sentences, trials, standing, wording, work)
        work.rulings += tacit_rulings(pool, sentences, standing, work.comparisons)
    work.gaps += unanswered(pool, sentences)
    work.gaps += unplaced_jobs(pool, sentences)
    work.departures += reversed_bounds(pool)
    work.other_answers = list(other_answers(pool))
    work.unsafe_roundings = list(unsafe_roundings(pool))
    work.affected = affected_lines(pool)
    work.corrected = corrected_conclusion(pool, sentences, work)
    work.sensitivities = sensitivities(standing)
