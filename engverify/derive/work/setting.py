"""Gathers what the question, the evidence and the notebook supply, and the situation that they describe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision, attach_ranges, read_provisions
from engverify.derive.work.facts.situation import Situation
from engverify.derive.work.facts.stated import provisions_in
from engverify.derive.work.solving.binding import CONVINCING
from engverify.derive.work.solving.formulas import Solver
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol, Unit, numbers, symbols
from engverify.model.packet import Access, Packet, Variable
from engverify.model.pins import Pin
from engverify.model.statements import Mention, Section, Sentence, Statements
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render, unit_text
from engverify.notation.units import UnitSystem, unit_system

SMALLEST_WITH_DECIMALS = 1e-4
"""Python prints smaller values with an exponent, so their decimals say nothing of their precision."""
CONVINCING_FOR_A_DIFFERENCE = 0.5
"""The two terms of a difference have one dimension, so their binding cannot be expected to be as clear."""


def open_pool(packet: Packet, statements: Statements) -> Pool:
    units = unit_system(packet.unit_definitions)
    provisions = read_provisions(statements.question, None, units)
    provisions += _given_in_title(statements, provisions, units)
    for item in packet.evidence:
        provisions += read_provisions(statements.evidence[item.number], item, units)
    attach_ranges(provisions)
    sentences_of = {number: section.sentences for number, section in statements.evidence.items()}
    question = statements.question.sentences
    pool = Pool(units, _is_case(packet), statements.definitions, provisions, question, sentences_of)
    pool.shows_working = _shows_working(statements.conclusion)
    at = statements.conclusion[0].pin() if statements.conclusion else Pin("", 1)
    pool.entries += [entry for variable in packet.variables if (entry := _variable_entry(variable, at, units))]
    return pool


def _given_in_title(statements: Statements, givens: list[Provision], units: UnitSystem) -> list[Provision]:
    """The 90° of "Thrust block at the 90° bend", where the question has nothing of its kind."""
    stated = (each for sentence in statements.title for each in provisions_in(sentence, None, units))
    measured = [each for each in stated if each.entry and each.entry.number.unit and not each.bound]
    known = [given.entry.number for given in givens if given.entry]
    new = (each for each in measured if each.entry and not any(alike(each.entry.number, n, units) for n in known))
    return [replace(each, is_in_title=True) for each in new]


def known_text(statements: Statements) -> str:
    """The question and the evidence, in plain notation."""
    sections = (statements.question, *statements.evidence.values())
    sentences = [sentence for section in sections for sentence in section.sentences]
    cells = [cell for section in sections for cell in _cells(section)]
    return "\n".join(sentence.plain for sentence in sentences + cells)


def assess_situation(pool: Pool, solver: Solver, statements: Statements) -> None:
    """Conditions are judged on the givens at first, and again once the conclusion has derived more."""
    own = (Origin.QUESTION, Origin.DECLARED, Origin.RESULT)
    values = [entry for entry in pool.entries if entry.origin in own and not entry.is_hypothetical]
    items = {provision.item.number: provision.item for provision in pool.provisions if provision.item}
    evidence = [(sentence, items.get(number)) for number, group in pool.sentences_of.items() for sentence in group]
    question = [*statements.question.sentences, *_cells(statements.question), *statements.title]
    setting = question if pool.is_case else statements.conclusion
    evaluate = partial(_value_of, pool, solver)
    pool.situation = Situation(setting, pool.provisions, evidence, values + _evidence_data(pool), evaluate)


def _cells(section: Section) -> list[Sentence]:
    return [cell for grid in section.grids for row in grid.rows for cell in row]


def _is_case(packet: Packet) -> bool:
    """A case brings its own question or quotes; a claim has only what the library found for it."""
    has_quotes = any(
        (item.access is not Access.OPENED and item.passage.sentences) or item.original for item in packet.evidence
    )
    return bool(packet.question.sentences or packet.question.tables) or has_quotes


def _shows_working(sentences: Sequence[Sentence]) -> bool:
    links = (link for sentence in sentences for mention in sentence.mentions for link in mention.chain.links)
    return any(isinstance(link, Binary | Group | Call) and numbers(link) for link in links)


def _variable_entry(variable: Variable, at: Pin, units: UnitSystem) -> Entry | None:
    if not all(units.defines(name) for name, _ in variable.unit or ()):
        return None
    factors = tuple((units.spelling_of(name), power) for name, power in variable.unit or ())
    unit = Unit(unit_text(factors), factors) if factors else None
    decimals = f"{variable.magnitude:.12g}".partition("e")[0].partition(".")[2]
    step = 10.0 ** -len(decimals) if decimals and abs(variable.magnitude) > SMALLEST_WITH_DECIMALS else 0.0
    return Entry(Number((0, 0), variable.magnitude, step, unit), Origin.NOTEBOOK, at, units, symbol_key(variable.name))


def _evidence_data(pool: Pool) -> list[Entry]:
    """Evidence values that describe the thing at hand, as a datasheet's do, and lay down no rule."""
    conditions = {key.mention for provision in pool.provisions for key in provision.keys}
    quoted = [(provision, provision.entry) for provision in pool.provisions if provision.entry and provision.item]
    values = [entry for provision, entry in quoted if _is_plain_value(provision)]
    ranges = [
        entry for provision, entry in quoted if _is_plain_range(provision) and provision.mention not in conditions
    ]
    return values + ranges + [entry for provision, entry in quoted if _is_prescribed_point(provision)]


def _is_prescribed_point(provision: Provision) -> bool:
    """ "Use the resistance at 125 °C" says which row of another item to read."""
    sentence = provision.sentence
    is_a_report = not sentence.has("obligation") and sentence.conditions[-1:] == sentence.conditions
    is_a_report = (
        is_a_report and sentence.plain.startswith("The ") and not provision.row and not sentence.has("validity")
    )
    is_its_point = sentence.has("prescribing") or (is_a_report and not sentence.has("subordinator"))
    return provision.is_key and not provision.bound and len(sentence.mentions) == 1 and is_its_point


def _is_plain_value(provision: Provision) -> bool:
    is_one_of_several = provision.siblings or provision.mention.options
    return not (provision.is_key or provision.is_constant or provision.bound or is_one_of_several)


def _is_plain_range(provision: Provision) -> bool:
    is_rule = provision.has_cue("obligation") or provision.has_cue("validity")
    return bool(provision.mention.upper) and not provision.row and not is_rule


def _value_of(pool: Pool, solver: Solver, subject: Expr) -> Entry | None:
    """What a condition is on, such as the Fa/Fr of `Fa/Fr ≤ 1.14`: as stated, or else as we derive it."""
    stated = pool.named(subject.name) if isinstance(subject, Symbol) else _stated_result(pool, subject)

    if stated or not pool.provisions:
        return stated
    first = pool.provisions[0]
    found = solver.derive(Provision(first.sentence, Mention(subject.span, first.mention.chain), None, formula=subject))
    worked = next((result for used, result in pool.formulas_used.items() if used.formula is subject), None)
    if (
        worked
        and worked.mention
        and not isinstance(worked.recipe and worked.recipe.tree, Number)
        and _has_its_size(subject, worked)
    ):
        return worked
    is_difference = isinstance(subject, Binary) and subject.operator == "-"
    needed = CONVINCING_FOR_A_DIFFERENCE if is_difference else CONVINCING
    return found[0].entry if len(found) == 1 and found[0].weakest >= needed else None


def _has_its_size(formula: Expr, result: Entry) -> bool:
    """The working is the whole formula and no more, so its binding is better than ours."""
    return len(symbols(formula)) == len(result.inputs) > 2


def _stated_result(pool: Pool, subject: Expr) -> Entry | None:
    written = render(subject).replace(" ", "")
    equated = (p.entry for p in pool.provisions if p.entry and "=" in p.mention.chain.relations and not p.is_constant)
    facts = (entry for entry in equated if _heading(entry).endswith(written))  # "with X/R = 11"
    return next(chain((result for result in reversed(pool.results) if written in _heading(result)), facts), None)


def _heading(result: Entry) -> str:
    """The result's clause as far as its first link, without spaces."""
    if result.sentence is None or result.mention is None:
        return ""
    return result.sentence.plain[result.mention.clause[0] : result.mention.chain.links[0].span[1]].replace(" ", "")
