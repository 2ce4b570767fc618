"""Follows the conclusion from its first number to its last, giving each one an entry."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from itertools import pairwise

from engverify.derive.arithmetic.agreement import Converted, Fit, settle
from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, alike, in_unit
from engverify.derive.work.facts.pool import Appearance, Pool, rounds_to
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Departure, Gap, Identity, Place, Source, Step, Trace, Work
from engverify.derive.work.solving.explaining import Explanation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.working.algebra import Algebra
from engverify.derive.work.working.chains import ChainJudge, Judged
from engverify.derive.work.working.shapes import follows_formula
from engverify.derive.work.working.substitution import as_difference, is_difference, is_in_words, substitute
from engverify.model.errors import InputError
from engverify.model.expressions import Chain, Expr, Number, Symbol, literal, numbers, symbols
from engverify.model.statements import Mention, Sentence
from engverify.notation.constants import is_power_of_ten
from engverify.notation.names import symbol_key
from engverify.notation.readings import Reading
from engverify.notation.rendering import render
from engverify.reading.statements.cues import stems
from engverify.reading.statements.mentions import EQUALITIES, head_symbol


class Follower:
    def __init__(
        self, pool: Pool, solver: Solver, work: Work, sentences: tuple[Sentence, ...], known_text: str
    ) -> None:
        self.pool = pool
        self.solver = solver
        self.work = work
        self.sentences = sentences
        self.known_text = known_text
        """The question and evidence, in which names such as "2x10" recur."""
        self.algebra = Algebra()
        self.declared: dict[Mention, Entry] = {}
        self.pending: list[tuple[Place, Mention, Expr]] = []
        """Formulas that the conclusion states before their symbols have values."""

    def follow(self) -> None:
        for sentence in self.sentences:
            self._refuse_or_note_unreadable(sentence)
            self._note_unknown_labels(sentence)
            for mention in sentence.mentions:
                if mention in self.declared:
                    self.pool.appearances.append(Appearance(self.declared[mention], sentence, mention))
                elif not self._is_a_name(mention, sentence):
                    self._mention(mention, sentence)
        self._account_for_inputs()

    def _refuse_or_note_unreadable(self, sentence: Sentence) -> None:
        for span in sentence.unreadable:
            place = Place(sentence, span)
            if sentence.plain[slice(*span)] in self.known_text:
                continue
            if not self.pool.is_case and not sentence.words:
                column = sentence.source_span(span)[0] + 1
                raise InputError(
                    f"{place.at.file}:{place.at.line}: “{place.statement[:60]}” at column {column} is not a complete expression."
                )
            self.work.gaps.append(
                Gap(place, "could not be read as notation", "Write it as numbers, units and operators.")
            )

    def _note_unknown_labels(self, sentence: Sentence) -> None:
        """ "Schedule 90", where the case lists only Schedules 40 and 80."""
        listed = {
            word.term
            for provision in self.pool.provisions
            if provision.row
            for word in provision.marks
            if ":" in word.term
        }
        families = {label.partition(":")[0] for label in listed}
        for word in sentence.words:
            if (
                word.term.partition(":")[0] in families
                and ":" in word.term
                and word.term not in listed | self.pool.known_terms
            ):
                self.work.gaps.append(
                    Gap(Place(sentence, word.span), "is not among those that the evidence lists", "Cite its data.")
                )

    def _is_a_name(self, mention: Mention, sentence: Sentence) -> bool:
        if len(mention.chain.links) > 1 or (mention.number and mention.number.unit):
            return False
        text = sentence.plain[slice(*mention.span)]
        return not mention.number and text in self.known_text

    def declare_inputs(self) -> None:
        """Givens may follow the working that uses them, so they are taken first."""
        mentions = [(sentence, mention) for sentence in self.sentences for mention in sentence.mentions]
        assigned = [mention.symbol for _, mention in mentions if mention.chain.relations]
        for index, (sentence, mention) in enumerate(mentions):
            chain, number = mention.chain, mention.number
            is_assignment = chain.relations in (("=",), ("≈",)) and isinstance(chain.links[0], Symbol)
            if number is None or mention.in_words or not (is_assignment or len(chain.links) == 1) or mention.upper:
                continue
            is_declared = bool(sentence.found("declaration", (0, 3))) or (
                not self.pool.is_case and sentence.has("declaration", (0, mention.span[0]))
            )
            if self.pool.is_case or self.pool.provisions:
                takes = (
                    is_declared and self.pool.named(mention.symbol) is None and not any(self.pool.restated_by(number))
                )
                takes = takes or (not self.pool.is_case and self._is_own_operand(mention, sentence))
            elif is_assignment:
                earlier = any(other.symbol == mention.symbol for _, other in mentions[:index])
                is_product = (
                    self.pool.named(mention.symbol) is None
                    and not substitute(chain.links[0], self.pool.named, self.pool.units, Reading()).free
                )
                takes = (
                    not earlier
                    and not is_product
                    and (len(mentions) > 1 or is_declared or not self.pool.named(mention.symbol))
                )
            else:
                follows_working = any(
                    (m.chain.relations and not m.symbol) or len(m.chain.links) > 2 for _, m in mentions[:index]
                )
                is_restated = any(
                    m.number and rounds_to(in_unit(m.number.value, m.number.unit, number.unit, self.pool.units), number)
                    for _, m in mentions[:index]
                )
                is_limit = (bool(mention.bound) and not sentence.has("modal", mention.clause)) or bool(
                    mention.name & stems("roles", "limits")
                )
                takes = not is_restated and (is_limit or not follows_working)
            if takes and (
                assigned.count(mention.symbol) <= 1 or mention.symbol not in {m.symbol for m in self.declared}
            ):
                self._declare(number, mention, sentence, is_declared)

    def _is_own_operand(self, mention: Mention, sentence: Sentence) -> bool:
        """In a one-line claim against a source, the numbers that the source does not fix."""
        assert mention.number
        if (any(self.pool.restated_by(mention.number)) and not sentence.verdicts) or (
            mention.bound and sentence.has("obligation")
        ):
            return False
        facts = [entry for entry in self.pool.entries if entry.origin is Origin.EVIDENCE and self.pool.is_live(entry)]
        if mention.symbol and any(formula.symbol == mention.symbol for formula in self.pool.formulas):
            return False
        if mention.symbol and self.pool.named(mention.symbol):
            return False
        stated = [m for m in sentence.mentions if m.number]
        is_answer = mention is stated[-1] and not sentence.verdicts and not mention.is_key and not mention.symbol
        rivals = [entry for entry in facts if alike(entry.number, mention.number, self.pool.units)]
        if sentence.verdicts:
            return not (any(self.pool.restated_by(mention.number)) and len(stated) > 1)
        return not is_answer and (not rivals or mention.is_key or bool(mention.symbol))

    def _declare(self, number: Number, mention: Mention, sentence: Sentence, is_declared: bool) -> None:
        place = Place(sentence, mention.span)
        number = as_difference(number) if is_difference(mention.symbol) else number
        entry = Entry(
            number, Origin.DECLARED, place.at, self.pool.units, mention.symbol, mention.name, sentence, mention
        )
        variable = self.pool.named(mention.symbol) if mention.symbol else None
        if (
            variable
            and variable.origin is Origin.NOTEBOOK
            and not is_declared
            and not rounds_to(variable.value_in(number), number)
        ):
            self.work.traces.append(Trace(place, Source.STALE, render(number), variable))
        self.declared[mention] = entry
        self.pool.entries.append(entry)

    def _account_for_inputs(self) -> None:
        compared = {entry for comparison in self.work.comparisons for entry in (comparison.left, comparison.right)}
        last_working = max((index for index, seen in enumerate(self.pool.appearances) if seen.entry.recipe), default=-1)
        for index, seen in enumerate(self.pool.appearances):
            if seen.mention not in self.declared:
                continue
            place = Place(seen.sentence, seen.mention.span)
            is_used = (
                seen.entry in self.pool.operands | compared
                or bool(self.pool.provisions)
                or any(m.bound for m in seen.sentence.mentions)
                or seen.sentence.verdicts
            )
            is_concluded = (
                seen.sentence.has("consequence", seen.mention.lead) or index > last_working or not seen.mention.symbol
            )
            if is_used or not is_concluded or seen.sentence.has("declaration"):
                self.work.inputs.append(place.text)
            else:
                self.work.gaps.append(
                    Gap(
                        place,
                        "has no working, source or notebook variable to be checked against",
                        "Show its working, cite its source, or declare it with “Given:”.",
                    )
                )
        for entry in self.pool.results if not self.pool.is_case else ():
            stated = any(step.entry is entry for step in self.work.steps) or entry in self.pool.operands | compared
            if (
                not stated
                and entry.symbol
                and entry.sentence
                and entry.mention
                and not any(
                    step.place.sentence is entry.sentence and step.place.span == entry.mention.span
                    for step in self.work.steps
                )
            ):
                why = f"comes to {entry.shown()}, and states no result to be checked"
                self.work.gaps.append(
                    Gap(Place(entry.sentence, entry.mention.span), why, "State the result that you expect.")
                )
        for place, mention, formula in self.pending:
            if place in self.algebra.relied_on or self.pool.is_case:
                self.work.inputs += [] if self.pool.is_case else [place.text]
            elif not any(step.entry and step.entry.symbol == mention.symbol for step in self.work.steps):
                free = ", ".join(substitute(formula, self.pool.named, self.pool.units, Reading()).free)
                self.work.gaps.append(
                    Gap(
                        place,
                        "is a formula with nothing to be checked against",
                        f"Give values for {free or 'its symbols'} and state the result.",
                    )
                )

    def _mention(self, mention: Mention, sentence: Sentence) -> None:
        groups = _groups(mention.chain)
        entries: list[Entry | None] = []
        for index, links in enumerate(groups):
            span = (links[0].span[0], links[-1].span[1]) if len(groups) > 1 else mention.span
            part = (
                mention
                if index == 0
                else replace(mention, symbol=_symbol(links), name=mention.counted | (sentence.terms(span)), bound="")
            )
            part = replace(part, name=part.name - mention.counted) if index == 0 and len(groups) > 1 else part
            entries.append(self._group(links, part, Place(sentence, span), compared=len(groups) > 1))
        if mention.upper:
            self._lone(mention.upper, mention, Place(sentence, mention.span))
        relations = [relation for relation in mention.chain.relations if relation not in EQUALITIES]
        for (left, right), relation, (first, second) in zip(
            pairwise(entries), relations, pairwise(groups), strict=True
        ):
            place = Place(sentence, (first[0].span[0] if len(first) == 1 else first[-1].span[0], second[-1].span[1]))
            if left and right:
                self._compare(place, left, relation, right)
            elif sentence.plain[slice(*mention.span)] not in self.known_text:
                self.work.gaps.append(Gap(place, "compares something that has no value", "Give each symbol a value."))

    def _compare(self, place: Place, left: Entry, relation: str, right: Entry) -> None:
        def judge(sides: Converted, _: Expr) -> Fit:
            return Fit.EXACT if HOLDS[relation](sides.computed, sides.written) else Fit.WRONG

        def under(first: float, second: float) -> tuple[Fit, str]:
            pair = replace(left.number, value=first), replace(right.number, value=second)
            if not all(map(math.isfinite, (first, second))):
                return Fit.UNDEFINED, "one side has no value"
            if None in (pair[0].unit, pair[1].unit):
                return judge(Converted(left.value_in(right, {left: first}), 0, second, 0, False, False), pair[1]), ""
            agreement = settle(lambda _: pair, self.pool.units, judge)
            return agreement.fit, agreement.reason

        (fit, reason), (as_written, _) = (
            under(left.value(), right.value()),
            under(left.number.value, right.number.value),
        )
        if fit in (Fit.EXACT, Fit.WRONG):
            self.work.comparisons.append(Comparison(place, left, relation, right, fit.holds, as_written.holds))
        elif not (left.faulty or right.faulty):
            self.work.steps.append(Step(place, fit, str(left), str(right), reason=reason, units_checked=True))

    def _free(self, link: Expr) -> list[str]:
        return substitute(link, self.pool.named, self.pool.units, Reading()).free

    def _group(self, links: list[Expr], mention: Mention, place: Place, *, compared: bool) -> Entry | None:
        """Links that are all equal: perhaps a name, then formulas, working and results."""
        pool = self.pool
        if len(links) == 1 and isinstance(links[0], Symbol) and (entry := pool.named(links[0].name)):
            pool.appearances.append(Appearance(entry, place.sentence, mention))
            return entry
        if is_difference(mention.symbol) or (len(links) > 1 and place.sentence.has("change", mention.lead)):
            links = [as_difference(link) if isinstance(link, Number) else link for link in links]
        has_head = len(links) > 1 and self._is_label(links[0], mention)
        body = links[1:] if has_head else links
        shown = [link for link in body if not self._free(link)]
        formulas = [link for link in body if self._free(link) and not is_in_words(link)]
        if (
            pool.is_case
            and len(shown) > 1
            and symbols(shown[0])
            and not literal(shown[1])
            and not symbols(shown[1])
            and any(s.name != "π" for s in symbols(shown[0]))
        ):
            formulas.append(shown.pop(0))  # Its symbols may mean something else elsewhere in the case.
        if not shown:
            return self._symbolic(links, mention, place, compared=compared)
        if len(shown) > 1 and literal(shown[0]) and not literal(shown[-1]):
            shown.reverse()
        if (first := literal(shown[0])) and (pool.is_case or len(shown) == 1):
            return self._stated(first, shown, formulas, links, mention, place, compared)
        judged = self._judge(shown, mention, place)
        for formula in formulas:
            self._check_substitution(formula, judged, place)
        if (len(shown) == 1 and not compared) or (has_head and not pool.is_case):
            self._check_head(mention, judged.entry, place, has_head)
        pool.take(judged.entry)
        pool.appearances.append(Appearance(judged.entry, place.sentence, mention))
        return judged.entry

    def _is_label(self, link: Expr, mention: Mention) -> bool:
        """A left side names the result, unless the claim has already given it a value."""
        if not symbols(link):
            return False
        if symbol_key(head_symbol(link)) != mention.symbol or not mention.symbol:
            return (
                not literal(link)
                and all(n.value in (2, 3) for n in numbers(link))
                and bool(self._free(link))
                and (self.pool.is_case or is_in_words(link))
            )
        if self.pool.is_case or self._free(link):
            return True
        known = self.pool.named(mention.symbol)
        return bool(
            known
            and known.origin in (Origin.NOTEBOOK, Origin.EVIDENCE)
            and (
                len(mention.chain.links) > 2 or known.origin is Origin.EVIDENCE or not literal(mention.chain.links[-1])
            )
        )

    def _stated(
        self,
        first: Number,
        shown: list[Expr],
        formulas: list[Expr],
        links: list[Expr],
        mention: Mention,
        place: Place,
        compared: bool,
    ) -> Entry | None:
        if not self.pool.is_case and not self.pool.provisions and (formulas or not compared):
            if formulas and numbers(formulas[0]) + symbols(formulas[0])[1:]:
                self._symbolic(links, mention, place, compared=compared)
                return None
        if (
            not self.pool.is_case
            and compared
            and not any(self.pool.restated_by(first))
            and not (self.pool.provisions and mention.symbol)
        ):
            entry: Entry | None = Entry(
                first, Origin.DECLARED, place.at, self.pool.units, mention.symbol, mention.name, place.sentence, mention
            )
            self.pool.entries.append(entry)
            self.pool.appearances.append(Appearance(entry, place.sentence, mention))
            return entry
        is_conversion = len(shown) > 1 and first.value == 1
        entry = (
            None
            if is_conversion
            else self._by_own_formula(first, formulas, mention, place) or self._lone(first, mention, place)
        )
        if len(shown) > 1:
            converted = self._judge(shown, mention, place).entry
            if converted.faulty or entry is None:
                self.pool.take(converted)
                self.pool.appearances.append(Appearance(converted, place.sentence, mention))
                return converted
            self.pool.entries.append(converted)
            converted.origin, converted.name = (
                Origin.WORKED_OUT if entry.is_fact else converted.origin,
                converted.name | entry.name,
            )
        return entry

    def _by_own_formula(self, number: Number, formulas: list[Expr], mention: Mention, place: Place) -> Entry | None:
        """`M = wL²/8 = 22.5 kN·m` in a case whose question gives w and L in words."""
        for formula in formulas:
            found = self.solver.derive(
                Provision(place.sentence, mention, None, formula=formula, symbol=mention.symbol), number
            )
            recipe = found[0].entry.recipe if len(found) == 1 else None
            if recipe and rounds_to(found[0].entry.value(), number):
                entry = Entry(
                    number,
                    Origin.RESULT,
                    place.at,
                    self.pool.units,
                    mention.symbol,
                    mention.name,
                    place.sentence,
                    mention,
                    recipe,
                )
                self.work.steps.append(
                    Step(
                        place,
                        Fit.EXACT,
                        render(recipe.tree),
                        render(number),
                        entry.shown(),
                        entry,
                        units_checked=True,
                        inferred=True,
                    )
                )
                self.pool.take(entry)
                self.pool.appearances.append(Appearance(entry, place.sentence, mention))
                return entry
        return None

    def _lone(self, number: Number, mention: Mention, place: Place) -> Entry | None:
        return Explanation(number, mention, place, self.pool, self.solver, self.work).find()

    def _judge(self, links: list[Expr], mention: Mention, place: Place) -> Judged:
        approximate = "≈" in mention.chain.relations
        judged = ChainJudge(self.pool, place, mention, approximate).judge(links)
        self.work.steps += judged.steps
        bound = judged.workings[0]
        self.pool.operands |= {
            match.entry
            for matches in bound.rivals.values()
            for match in matches
            if self._may_be_meant(match, matches[0], place)
        }
        if not self.pool.is_case:
            self.pool.operands |= {match.entry for matches in bound.rivals.values() for match in matches}
        strays = bound.strays if self.pool.is_case and not literal(links[0]) else []
        if strays and (
            derivation := Explanation(
                judged.entry.number, mention, place, self.pool, self.solver, self.work
            ).by_formula()
        ):
            # The odd numbers are parts of the formula, worked in the author's head.
            judged.entry.recipe, strays = derivation.entry.recipe, []
            self.pool.formulas_used |= dict.fromkeys(derivation.formulas, judged.entry)
        for stray in strays:
            self._stray(stray, judged, place)
        return judged

    def _may_be_meant(self, match: Operand, best: Operand, place: Place) -> bool:
        """Another fact of the same value counts as used too, if it is the same thing or its source is cited here."""
        provision = self.pool.provision_of.get(match.entry)
        if provision is None:
            return False
        if (match.gain, match.offset) != (best.gain, best.offset):
            return bool(
                provision.item
                and provision.item.number in place.sentence.cited
                and match.entry.number.unit
                and match.entry.number.unit.text == "%"
            )
        if provision.item is None or match.entry.number.step == match.node.step < 1:
            return provision.item is None or any(provision.item.number in sentence.cited for sentence in self.sentences)
        is_same_thing = (
            alike(match.entry.number, best.entry.number, self.pool.units) and match.entry.name & best.entry.name
        )
        return bool(is_same_thing) or (
            provision.item.number in place.sentence.cited and match.entry.number.step == match.node.step
        )

    def _stray(self, number: Number, judged: Judged, place: Place) -> None:
        entry = Entry(
            number, Origin.UNTRACED, place.at, self.pool.units, sentence=place.sentence, mention=judged.entry.mention
        )
        rescaled = (
            known
            for known in reversed(self.pool.entries)
            if known not in self.pool.operands
            and self.pool.is_live(known)
            and known.number.unit
            and known.number.value
            and (not number.unit or alike(known.number, number, self.pool.units))
            and (
                is_power_of_ten(abs(known.value_in(number) / number.value))
                or (number.unit and known.number.value == number.value)
            )
        )
        source = next(rescaled, None)
        self.work.traces.append(
            Trace(place, Source.MISCONVERTED if source else Source.FROM_NOWHERE, render(number), source, entry)
        )
        self.pool.entries.append(entry)
        recipe = judged.entry.recipe
        assert recipe
        judged.entry.recipe = Recipe(recipe.tree, (*recipe.operands, Operand(number, entry)), recipe.answers)

    def _check_substitution(self, formula: Expr, judged: Judged, place: Place) -> None:
        """The working that follows a formula must be that formula."""
        entry = judged.entry
        is_name = isinstance(formula, Symbol) or (not numbers(formula) and len(symbols(formula)) == 1)
        if is_name or entry.recipe is None or entry.faulty:
            return
        if self.pool.is_case and not self._free(formula):
            filled = ChainJudge(self.pool, place, entry.mention, False).judge([formula, entry.number])  # type: ignore[arg-type]
            if all(step.fit.holds for step in filled.steps):
                return
        names = {symbol_key(symbol.name) for symbol in symbols(formula)}
        spellings = self.solver.spellings(formula, freely=True)
        if not any(
            follows_formula(
                None, tree, entry, optional=self.solver.trivial_symbols(), signed=names, whole=not self.pool.is_case
            )
            for tree in spellings
        ):
            self.work.departures.append(
                Departure(
                    place,
                    f"the numbers do not follow the formula {render(formula)} that stands before them",
                    (),
                    certain=False,
                )
            )

    def _check_head(self, mention: Mention, entry: Entry, place: Place, has_head: bool) -> None:
        """`M = w*L**2/8` says that the notebook's M is that; with no M and no result it asserts nothing yet."""
        variable = self.pool.named(mention.symbol) if has_head else None
        states_result = bool(literal(mention.chain.links[-1]))
        if variable and variable.origin is Origin.NOTEBOOK and entry.recipe:
            if states_result:
                if not rounds_to(variable.value_in(entry), entry.number) and not entry.faulty:
                    self.work.traces.append(Trace(place, Source.STALE, str(entry), variable))
                return
            self.work.steps += (
                ChainJudge(self.pool, place, mention, False).judge([mention.chain.links[-1], variable.number]).steps
            )
        elif not has_head and not self.pool.is_case and not states_result and not mention.bound:
            self.work.gaps.append(
                Gap(
                    place,
                    f"comes to {entry.shown()}, and is not set equal to anything",
                    "State the result that you expect.",
                )
            )

    def _symbolic(self, links: list[Expr], mention: Mention, place: Place, *, compared: bool) -> None:
        text = place.sentence.plain[slice(*place.span)]
        if len(links) == 1 or compared or re.sub(r"\W", "", text) in re.sub(r"\W", "", self.known_text):
            return
        if self.pool.is_case and (
            (not numbers(links[-1]) and len(symbols(links[-1])) == 1) or all(map(is_in_words, links))
        ):
            return
        whole = {symbol_key(link.name) for place, link, _ in self.algebra.premises if isinstance(link, Symbol)} | {
            m.symbol
            for s in self.sentences
            for m in s.mentions
            if m.chain.relations and isinstance(m.chain.links[0], Symbol) and len(m.symbol) > 2
        }
        result = literal(links[-1])
        states_value = result is not None and (
            result.unit is not None or (len(links) > 2 and isinstance(links[0], Symbol))
        )
        outcome = None if states_value else self.algebra.judge(place, links, whole)
        if isinstance(outcome, Identity):
            self.work.identities.append(outcome)
        elif outcome and not self.pool.is_case:
            self.work.gaps.append(outcome)
        elif states_value:
            free = ", ".join(dict.fromkeys(name for link in links[len(links) > 2 :] for name in self._free(link)))
            self.work.gaps.append(
                Gap(place, f"cannot be re-derived, since {free} has no value", f"Give {free} a value.")
            )
        else:
            self.pending.append((place, mention, links[-1]))


def _groups(chain: Chain) -> list[list[Expr]]:
    groups = [[chain.links[0]]]
    for relation, link in zip(chain.relations, chain.links[1:], strict=True):
        if relation in EQUALITIES:
            groups[-1].append(link)
        else:
            groups.append([link])
    return groups


def _symbol(links: list[Expr]) -> str:
    return symbol_key(links[0].name) if len(links) > 1 and isinstance(links[0], Symbol) else ""
