"""What the conclusion did with each provision: used it, only named it, or passed it by."""

from __future__ import annotations

import math
from functools import cached_property

from engverify.derive.work.auditing.sums import sums_in
from engverify.derive.work.auditing.words import has_any, telling
from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.resemblance import Resemblance, resemblances
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Trial
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.working.operands import exponents
from engverify.model.expressions import Span, numbers, symbols
from engverify.model.pins import Pin
from engverify.model.statements import Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.reading.statements.grammar import inside

PERCENT = 0.01
_WORDS_THAT_NAME = 1.5
"""However long a name is, two of its words are enough to call for it."""


class Usage:
    def __init__(
        self,
        pool: Pool,
        solver: Solver,
        sentences: tuple[Sentence, ...],
        trials: list[Trial],
        selections: list[Selection],
        set_aside: set[int],
    ) -> None:
        self.pool = pool
        self.solver = solver
        self.sentences = sentences
        self.trials = trials
        self.selections = selections
        self._resemblances: dict[Provision, dict[Provision, Resemblance]] = {}
        self.set_aside = set_aside
        """Evidence items marked as context only."""
        self.answers = [entry for entry in pool.results if not entry.is_hypothetical]
        self.relied_on = {source for entry in (*self.answers, *sides(trials)) for source in entry.lineage()}
        self.mentioned = pool.mentioned
        self.last_line = sentences[-1].pin()
        self.tacit_results: list[Entry] = []
        trees = [result.recipe.tree for result in self.answers if result.recipe]
        squares = {id(number) for tree in trees for number in exponents(tree) if number.value in (2, 3)}
        self._entered = [number.value for tree in trees for number in numbers(tree) if id(number) not in squares]
        addends = (term.lone for result in self.answers for terms in sums_in(result) for term in terms if term.lone)
        amounts = squares | {id(addend.node) for addend in addends if any(addend.entry.measure.dim)}
        self._factors = [number.value for tree in trees for number in numbers(tree) if id(number) not in amounts]

    def is_used(self, provision: Provision) -> bool:
        if provision.formula:
            return provision in self.pool.formulas_used
        if provision.entry in self.relied_on:
            return True
        entry = provision.entry
        if entry is None or entry in self.pool.operands:
            return entry is not None and not self._is_only_a_twin(provision, entry)
        value = entry.number.value
        if value == 1 and entry.symbol and entry in self.mentioned and self.standing(provision) is Standing.APPLIES:
            return True  # "F = 1" need not be written into the working.
        if _is_fraction(provision, entry):  # "Half" is entered as 0.5 or as a division by 2, and 1:12 as 12.
            return self.is_entered(value)
        # "The limit is 80%", and then 0.80 in the working, whatever else 0.80 may match.
        return entry in self.mentioned and entry.measure.scale == PERCENT and self._times_entered(entry) > 0

    def _is_only_a_twin(self, provision: Provision, entry: Entry) -> bool:
        """φ and k are both 0.8 and both apply, and the working has one 0.8."""
        if not entry.symbol or any(entry.measure.dim) or entry.number.value == 1 or self._times_entered(entry) != 1:
            return False
        twins = (e for e in self.relied_on if e.is_fact and e.symbol not in ("", entry.symbol) and _are_equal(e, entry))
        applies = self.standing(provision) is Standing.APPLIES
        return applies and any(self.pool.standing(twin) is Standing.APPLIES for twin in twins)

    def is_entered(self, factor: float) -> bool:
        """Some working multiplies or divides by it."""
        return any(math.isclose(n, factor) or math.isclose(n * factor, 1) for n in self._factors)

    def is_counted(self, count: float) -> bool:
        """One more or fewer may stand for a count above two, as where a unit is on standby."""
        return any(self.is_entered(count + spare) for spare in ((-1, 0, 1) if count > 2 else (0,)))

    def is_taken_tacitly(self, provision: Provision) -> bool:
        """It went into a check or a case that the conclusion does not show, and that the audit found to hold."""
        return any(provision.entry in entry.lineage() for entry in (*sides(self.trials), *self.tacit_results))

    def is_repeated(self, entry: Entry) -> bool:
        """Another sentence states the same value for the same thing, and the conclusion took that one."""
        if self._refers_back(entry):
            return True
        if self._is_rating_condition(entry) or self._is_complement_of_one_used(entry):
            return True
        taken = (e for e in self.relied_on | self.mentioned if e.is_fact and e.sentence is not entry.sentence)
        for other in (other for other in taken if _are_equal(other, entry)):
            if other.symbol and entry.symbol:
                is_same = other.symbol == entry.symbol
            else:
                is_same = (other in self.relied_on and any(entry.measure.dim)) or bool(telling(other.name & entry.name))
            # φ = 0.75 does not stand for λ = 0.75 too, unless the working has 0.75 twice.
            if is_same or self._times_entered(entry) > 1 or _say_the_same(entry, other):
                return True
        return False

    def _refers_back(self, entry: Entry) -> bool:
        """ "The 80% covers self-discharge", after the sentence that gives the 80%."""
        own = self.pool.provision_of.get(entry)
        same = [each for each in self.in_item_of(own) if each.shown == own.shown] if own else []
        points_back = any(
            each.sentence.plain[: each.mention.span[0]] in ("The ", "This ", "That ") for each in same[1:]
        )
        return points_back and any(map(self.is_used, same))

    def _is_complement_of_one_used(self, entry: Entry) -> bool:
        """The 99.9% of "the target is 99.9%, and the budget is the remaining 0.1%"."""
        own = self.pool.provision_of.get(entry)
        shares = (
            [p.entry for p in self.in_item_of(own) if p.entry and self.is_used(p)]
            if own and entry.measure.scale == PERCENT
            else []
        )
        return any(
            share.has_cue("complement") and math.isclose(share.value_in(entry) + entry.value(), 1 / PERCENT)
            for share in shares
        )

    def _is_rating_condition(self, entry: Entry) -> bool:
        """A rule asks for a dose of 40 mJ/cm², and the flow that was used is the one that "delivers 40 mJ/cm²"."""
        own = self.pool.provision_of.get(entry)
        if not (own and own.has_cue("modal") and any(entry.measure.dim)):
            return False
        data = (p for p in self.pool.provisions if p.item and p.item is not own.item and not p.has_cue("modal"))
        twins = (p for p in data if p.entry and not p.siblings and _are_equal(p.entry, entry))
        return any(self.is_used(other) for twin in twins for other in self.in_sentence_of(twin))

    def is_entered_for_its_symbol(self, provision: Provision) -> bool:
        """A formula that was followed takes γ = 20 kN/m³, and its 20 was traced to a slope of 20°."""
        entry = provision.entry
        if entry is None or not any(entry.measure.dim) or provision.siblings:
            return False
        return any(
            entry.symbol in {symbol_key(symbol.name) for symbol in symbols(formula.formula)}
            and any(number.value == entry.number.value for number in numbers(result.recipe.tree))
            for formula, result in self.pool.formulas_used.items()
            if formula.formula and result.recipe
        )

    def is_given(self, entry: Entry) -> bool:
        """The question has the same value, so it only says what its item is about."""
        givens = (e for e in self.pool.entries if e.origin is Origin.QUESTION and e.number.unit)
        return any(_are_equal(given, entry) for given in givens)

    def _times_entered(self, entry: Entry) -> int:
        forms = (entry.number.value, entry.number.value * entry.measure.scale)
        return sum(any(math.isclose(number, form) for form in forms) for number in self._entered)

    def is_noticed(self, provision: Provision) -> bool:
        return self.is_used(provision) or provision.entry in self.mentioned

    def is_spoken_for(self, provision: Provision) -> bool:
        """The conclusion took up a like value of its sentence: the 42 kHz of "32 kHz typical and 42 kHz maximum"."""
        return any(self.is_noticed(each) for each in provision.siblings if each.sentence is provision.sentence)

    def resemblances_beside(self, provision: Provision) -> dict[Provision, Resemblance]:
        """For the like values of its item, where the conclusion took just one and no number decides between them."""
        if provision not in self._resemblances:
            self._resemblances[provision] = self._resemblances_beside(provision)
        return self._resemblances[provision]

    def _resemblances_beside(self, provision: Provision) -> dict[Provision, Resemblance]:
        group = [each for each in self.in_item_of(provision) if self._is_alternative(each, provision)]
        tests = (self.pool.situation.test(key) for each in group for key in each.keys)
        if provision not in group or len(group) < 2 or sum(map(self.is_noticed, group)) != 1 or any(tests):
            return {}
        return resemblances(group, self.pool.question)

    def _is_alternative(self, one: Provision, other: Provision) -> bool:
        is_plain = one.is_payload and not (one.row or one.mention.in_words or one.mention.upper)
        if not (is_plain and one.entry and other.entry) or len({one.symbol, other.symbol} - {""}) > 1:
            return False
        is_factor_and_limit = bool(one.bound) != bool(other.bound) and not any(one.entry.measure.dim)
        return one is other or (comparable(one.entry, other.entry) and not is_factor_and_limit)

    def is_adopted(self, provision: Provision) -> bool:
        """The conclusion stands on it, and does not merely name it to set it aside."""
        if provision.formula:
            result = self.pool.formulas_used.get(provision)
            return bool(result and not result.is_hypothetical and not self._is_dropped(result))
        uses = [seen for seen in self.pool.appearances if seen.entry is provision.entry]
        if provision.entry in self.pool.operands & self.relied_on:
            return not any(seen.sentence.has("dismissal", seen.mention.clause) for seen in uses)
        naming = [seen.sentence for seen in uses]
        if provision.entry in self.relied_on:
            is_supposed = bool(naming) and all(" would " in sentence.plain for sentence in naming)
            return not is_supposed and not any(sentence.has("dismissal") for sentence in naming)
        return any(not has_any(sentence, "dismissal", "hypothetical", "negation", "contrast") for sentence in naming)

    def _is_dropped(self, result: Entry) -> bool:
        later = self.answers[self.answers.index(result) + 1 :] if result in self.answers else []
        return (
            any(comparable(other, result) for other in later)
            and result not in self.pool.operands
            and result not in sides(self.trials)
            and result not in (seen.entry for seen in self.pool.appearances[-1:])
        )

    def is_cited(self, provision: Provision) -> bool:
        return bool(self.citing(provision))

    def citing(self, provision: Provision) -> list[Sentence]:
        return [sentence for sentence in self.sentences if provision.item and provision.item.number in sentence.cited]

    def is_option(self, provision: Provision) -> bool:
        """It is among the sizes that the conclusion chose from, or in their table."""
        options = [option for selection in self.selections for option in selection.options]
        cells = (cell for option in options if (cell := self.pool.provision_of.get(option)) and cell.row)
        return provision.entry in options or (
            bool(provision.row) and any(cell.item is provision.item for cell in cells)
        )

    def standing(self, provision: Provision) -> Standing:
        return self.pool.situation.of(provision).standing

    def in_sentence_of(self, provision: Provision) -> list[Provision]:
        return [other for other in self.pool.provisions if other.sentence is provision.sentence]

    def in_item_of(self, provision: Provision) -> list[Provision]:
        return [other for other in self.pool.provisions if other.item is provision.item]

    def terms_outside(self, *sentences: Sentence) -> Terms:
        """The words of the rest of the question and the evidence."""
        rest = (*self.pool.question, *self.pool.evidence)
        return frozenset().union(*(sentence.terms() for sentence in rest if sentence not in sentences))

    def own_words(self, provision: Provision) -> Terms:
        """The words of its name that no like value that was used has too."""
        entry = provision.entry
        like = (used.name for used in self.relied_on if entry and used.is_fact and comparable(used, entry))
        return telling(provision.mention.name.difference(*like))

    def rules_naming(self, provision: Provision) -> list[Sentence]:
        """Sentences of the evidence that call for it by name: "the hook block counts as part of the load"."""
        words = self.own_words(provision)
        groups = (group for number, group in self.pool.sentences_of.items() if number not in self.set_aside)
        rules = (s for group in groups for s in group if s is not provision.sentence and is_rule_in_words(s))
        return [rule for rule in rules if len(words & _demanded_terms(rule)) > min(len(words) / 2, _WORDS_THAT_NAME)]

    def line_of(self, entry: Entry | None) -> Pin:
        """Where the conclusion first takes it up."""
        users = [result.at for result in self.pool.results if entry and entry in result.lineage()]
        stated = [seen.sentence.pin(seen.mention.span) for seen in self.pool.appearances if seen.entry is entry]
        return min([*users, *stated], key=lambda pin: pin.line, default=self.last_line)

    @cached_property
    def formula_inputs(self) -> set[str]:
        trees = (
            tree for p in self.pool.formulas if p.formula for tree in (p.formula, self.solver.spellings(p.formula)[0])
        )
        return {symbol_key(symbol.name) for tree in trees for symbol in symbols(tree)}

    @cached_property
    def keyed(self) -> set[Entry]:
        """Values that some condition was tested on."""
        tests = (self.pool.situation.test(key) for provision in self.pool.provisions for key in provision.keys)
        telling_tests = (
            test for test in tests if test and (test.holds or test.key.is_range or test.key.mention.is_key)
        )
        return {source for test in telling_tests for source in test.subject.lineage()}

    @cached_property
    def idle_givens(self) -> list[Provision]:
        """Quantities of the question that neither the working nor any condition looked at."""
        givens = filter(_is_given_quantity, self.pool.provisions)
        return [given for given in givens if not self.is_noticed(given) and given.entry not in self.keyed]


def _are_equal(first: Entry, second: Entry) -> bool:
    return comparable(first, second) and math.isclose(first.value_in(second), second.value())


def _say_the_same(first: Entry, second: Entry) -> bool:
    """Two sources give one figure in much the same words."""
    one, other = (telling(entry.sentence.terms()) if entry.sentence else frozenset() for entry in (first, second))
    return not (first.symbol or second.symbol) and len(one & other) > max(2, min(len(one), len(other)) / 2)


def _is_fraction(provision: Provision, entry: Entry) -> bool:
    is_ratio = not entry.number.step and not entry.number.unit and entry.number.value < 1
    return (provision.mention.in_words or is_ratio) and 0 < entry.number.value != 1


def is_rule_in_words(sentence: Sentence) -> bool:
    has_figures = any(mention.number and not mention.in_words for mention in sentence.mentions)
    return not has_figures and not has_any(sentence, "exclusion", "disclaimer", "advice")


def _demanded_terms(rule: Sentence) -> Terms:
    """Its words, less those that it denies and those of an "if" or a "where"."""
    conditions = true_conditions(rule)
    return frozenset(word.term for word in rule.words if not word.negated and not inside(word.span[0], conditions))


def true_conditions(rule: Sentence) -> list[Span]:
    """Those that open with an "if" or a "where", and not with a mere preposition."""
    return [span for span in rule.conditions if rule.has("subordinator", (span[0], span[0] + 1))]


def _is_given_quantity(provision: Provision) -> bool:
    is_single = not (
        provision.mention.options or provision.mention.upper or provision.is_constant or provision.is_in_title
    )
    return bool(not provision.item and provision.entry and provision.entry.number.unit and is_single)
