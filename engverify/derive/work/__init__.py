"""Follows the values: every number of the conclusion is explained, and what is left over is the finding."""

from __future__ import annotations

from engverify.derive.wording import Kind, Wording
from engverify.derive.work.auditing.leftovers import Audit
from engverify.derive.work.auditing.misentries import find_misentries
from engverify.derive.work.deciding.answers import unanswered, unsafe_roundings
from engverify.derive.work.deciding.choices import find_selections
from engverify.derive.work.deciding.comparing import unlike_comparisons, worded_comparisons
from engverify.derive.work.deciding.consequences import affected_lines, corrected_conclusion, sensitivities
from engverify.derive.work.deciding.rulings import rule_on_verdicts
from engverify.derive.work.deciding.trials import find_trials
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision, attach_ranges, read_provisions
from engverify.derive.work.facts.situation import Situation, Standing
from engverify.derive.work.following.follower import Follower
from engverify.derive.work.records import Leftover, Role, Work
from engverify.derive.work.solving.binding import CONVINCING
from engverify.derive.work.solving.formula_use import tie_formulas
from engverify.derive.work.solving.formulas import Solver
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol, Unit, numbers, symbols
from engverify.model.packet import Access, Packet, Variable
from engverify.model.pins import Pin
from engverify.model.statements import Mention, Sentence, Statements, Verdict
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render, unit_text
from engverify.notation.units import UnitSystem, unit_system
from engverify.reading.statements import read_statements

_LEFT_TO_THE_NUMBERS = (None, Kind.WORKING, Kind.DECISION, Kind.DECLARATION)


def follow_work(packet: Packet, wording: Wording, set_aside: set[int]) -> Work:
    statements, work = read_statements(packet), Work()
    pool = _pool(packet, statements)
    solver = Solver(pool)
    sentences = statements.conclusion
    _assess(pool, solver, statements)
    known = [s for part in (statements.question, *statements.evidence.values()) for s in part.sentences]
    cells = [
        c
        for part in (statements.question, *statements.evidence.values())
        for g in part.grids
        for row in g.rows
        for c in row
    ]
    follower = Follower(pool, solver, work, sentences, "\n".join(sentence.plain for sentence in known + cells))
    follower.declare_inputs()
    _assess(pool, solver, statements)
    follower.follow()
    _assess(pool, solver, statements)
    tie_formulas(pool, solver, work)
    _assess(pool, solver, statements)
    work.misentries = list(find_misentries(pool))
    work.comparisons += [found for sentence in sentences for found in worded_comparisons(pool, sentence)]
    work.gaps += [gap for sentence in sentences for gap in unlike_comparisons(pool, sentence)]
    trials = find_trials(pool, work.comparisons, sentences)
    selections = find_selections(pool, sentences, trials)
    trials += [selection.trial for selection in selections]
    work.choices = [selection.choice for selection in selections]

    def is_numeric(sentence: Sentence, verdict: Verdict) -> bool:
        return wording.kind_at(sentence.text, sentence.source_span(verdict.span)[0]) in _LEFT_TO_THE_NUMBERS

    if sentences:
        audit = Audit(pool, solver, sentences, trials, selections, set_aside)
        work.misuses = [*audit.misuses(), *audit.misnamed(), *audit.reversed_conditions()]
        work.leftovers = _founded(list(audit.leftovers()), pool, work)
        dropped = {leftover.provision.at for leftover in work.leftovers if leftover.role is Role.FACTOR}
        work.departures = [departure for departure in work.departures if not dropped & set(departure.evidence[1:])]
        work.used = [p for p in pool.provisions if p.item and audit.is_used(p) and not p.is_constant]
        work.feeds_answer = audit.relied_on
        work.in_range = [
            (p, test, audit.line_of(p.entry or pool.formulas_used[p]))
            for p in work.used
            for test in pool.situation.range_tests(p)
            if test.holds
        ]
    standing = rule_on_verdicts(pool, sentences, trials, work, is_numeric)
    work.gaps += unanswered(pool, sentences)
    work.unsafe_roundings = list(unsafe_roundings(pool))
    work.affected = affected_lines(pool)
    work.corrected = corrected_conclusion(pool, sentences, work)
    work.sensitivities = sensitivities(standing)
    return work


def _founded(leftovers: list[Leftover], pool: Pool, work: Work) -> list[Leftover]:
    """Where a result could not be followed, evidence that seems unused may well have gone into it."""
    if not pool.is_case:
        return [leftover for leftover in leftovers if leftover.role is Role.RIVAL or leftover.changes_answer]
    lost = any(
        e.origin is Origin.UNTRACED and e.mention and any(gap.place.span == e.mention.span for gap in work.gaps)
        for e in pool.entries
    )
    worked_out = [
        leftover.provision
        for leftover in leftovers
        if leftover.provision.formula or leftover.changes_answer is not None
    ]
    inputs = {
        symbol_key(symbol.name)
        for provision in worked_out
        if provision.formula
        for symbol in symbols(provision.formula)
    }

    def is_consequence(leftover: Leftover) -> bool:
        provision = leftover.provision
        is_input = provision.symbol in inputs or any(
            provision.item is other.item and other.formula for other in worked_out
        )
        is_named_factor = (
            leftover.role is Role.FACTOR
            and provision.symbol in inputs
            and any(each.provision.formula and each.changes_answer is None and not each.effect for each in leftovers)
        )
        return bool(provision.entry and is_input and not is_named_factor and leftover.role is not Role.RIVAL)

    return [
        each
        for each in leftovers
        if not is_consequence(each) and not (lost and work.gaps and each.role is not Role.RIVAL)
    ]


def _pool(packet: Packet, statements: Statements) -> Pool:
    units = unit_system(packet.unit_definitions)
    provisions = read_provisions(statements.question, None, units)
    provisions += [
        p for item in packet.evidence for p in read_provisions(statements.evidence[item.number], item, units)
    ]
    attach_ranges(provisions)
    sentences_of = {number: section.sentences for number, section in statements.evidence.items()}
    is_case = bool(packet.question.sentences or packet.question.tables) or any(
        (item.access is not Access.OPENED and item.passage.sentences) or item.original for item in packet.evidence
    )
    pool = Pool(units, is_case, statements.definitions, provisions, statements.question.sentences, sentences_of)
    links = (
        link for sentence in statements.conclusion for mention in sentence.mentions for link in mention.chain.links
    )
    pool.shows_working = any(isinstance(link, Binary | Group | Call) and numbers(link) for link in links)
    at = statements.conclusion[0].pin() if statements.conclusion else Pin("", 1)
    pool.entries += [entry for variable in packet.variables if (entry := _variable(variable, at, units))]
    return pool


def _variable(variable: Variable, at: Pin, units: UnitSystem) -> Entry | None:
    if not all(units.defines(name) for name, _ in variable.unit or ()):
        return None
    factors = tuple((units.spelling_of(name), power) for name, power in variable.unit or ())
    unit = Unit(unit_text(factors), factors) if factors else None
    digits = f"{variable.magnitude:.12g}".partition("e")[0].partition(".")[2]
    step = 10.0 ** -len(digits) if digits and abs(variable.magnitude) > 1e-4 else 0.0
    return Entry(Number((0, 0), variable.magnitude, step, unit), Origin.NOTEBOOK, at, units, symbol_key(variable.name))


def _assess(pool: Pool, solver: Solver, statements: Statements) -> None:
    """Conditions are judged on the givens at first, and again once the conclusion has derived more."""

    def evaluate(subject: Expr) -> Entry | None:
        if isinstance(subject, Symbol) and (known := pool.named(subject.name)):
            return known
        written = render(subject).replace(" ", "")
        stated = [
            e
            for e in pool.results
            if e.sentence
            and e.mention
            and written in e.sentence.plain[e.mention.clause[0] : e.mention.chain.links[0].span[1]].replace(" ", "")
            and not isinstance(subject, Symbol)
        ]
        if stated or not pool.provisions:
            return stated[-1] if stated else None
        first = pool.provisions[0]
        found = solver.derive(
            Provision(first.sentence, Mention(subject.span, first.mention.chain), None, formula=subject)
        )
        return (
            found[0].entry
            if len(found) == 1 and found[0].weakest >= (0.5 if getattr(subject, "operator", "") == "-" else CONVINCING)
            else None
        )

    data = [
        p.entry
        for p in pool.provisions
        if p.entry and p.item and not (p.is_key or p.is_constant or p.bound or p.siblings or p.mention.options)
    ]
    conditions = {key.mention for provision in pool.provisions for key in provision.keys}
    data += [
        p.entry
        for p in pool.provisions
        if p.entry
        and p.item
        and p.mention.upper
        and not p.row
        and p.mention not in conditions
        and not p.has_cue("obligation")
        and not p.has_cue("validity")
    ]
    values = [
        entry
        for entry in pool.entries
        if entry.origin in (Origin.QUESTION, Origin.DECLARED, Origin.RESULT) and not entry.is_hypothetical
    ]
    cells = [cell for grid in statements.question.grids for row in grid.rows for cell in row]
    items = {p.item.number: p.item for p in pool.provisions if p.item}
    rules = [(s, item) for number, item in items.items() for s in pool.sentences_of[number] if s.has("modal")]
    setting = [*statements.question.sentences, *cells] if pool.is_case else statements.conclusion
    pool.situation = Situation(setting, pool.provisions, rules, values + data, evaluate)
