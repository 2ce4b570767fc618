"""The numbers that the conclusion supplies itself, which need no source."""

from __future__ import annotations

from engverify.derive.work.facts.entries import Entry, Origin, alike, in_unit
from engverify.derive.work.facts.pool import Appearance, rounds_to
from engverify.derive.work.following.context import Context
from engverify.derive.work.following.loose_ends import used_entries
from engverify.derive.work.records import Place, Source, Trace
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.substitution import as_difference, is_difference
from engverify.model.expressions import Number, Symbol, literal, numbers
from engverify.model.statements import Mention, Sentence
from engverify.notation.rendering import render
from engverify.reading.statements.cues import stems

_OPENING = (0, 3)
"""Where the first word of a sentence starts, after any bullet or bracket."""


class Inputs:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.pool = context.pool
        self.mentions = [mention for sentence in context.sentences for mention in sentence.mentions]
        self._with_symbol: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            self._with_symbol.setdefault(mention.symbol, []).append(mention)
        self.declared: dict[Mention, Entry] = {}
        self.upper_ends: dict[Mention, Entry] = {}

    def declare(self) -> None:
        for sentence in self.context.sentences:
            for mention in sentence.mentions:
                number = _plain_value(mention)
                if number and self._is_input(number, mention, sentence) and not self._is_reassigned(mention):
                    self._declare(number, mention, sentence)

    def redeclare(self, mention: Mention, sentence: Sentence) -> None:
        """A claim may set a symbol again, once working has used it, for the working that follows."""
        number, known = _plain_value(mention), self.pool.named(mention.symbol) if mention.symbol else None
        if self.pool.is_case or mention in self.declared or not (number and known and _is_assignment(mention)):
            return
        if known.origin is not Origin.DECLARED or rounds_to(known.value_in(number), number):
            return
        later = self.mentions[self.mentions.index(mention) + 1 :]
        has_working_after = any(not literal(other.chain.links[-1]) or _is_working(other) for other in later)
        if has_working_after and known in used_entries(self.context):
            self._declare(number, mention, sentence)

    def note_appearance(self, mention: Mention, sentence: Sentence) -> None:
        ends = (self.declared[mention], self.upper_ends.get(mention))
        self.pool.appearances += [Appearance(entry, sentence, mention) for entry in ends if entry]

    def account_for(self) -> None:
        """An input that nothing uses, stated last or as a consequence, is a result with no support."""
        appearances, used = self.pool.appearances, used_entries(self.context)
        last_working = max((index for index, seen in enumerate(appearances) if seen.entry.recipe), default=-1)
        for index, seen in enumerate(appearances):
            if seen.entry is not self.declared.get(seen.mention):
                continue
            place = Place(seen.sentence, seen.mention.span)
            reads_as_result = index > last_working or _reads_as_result(seen) or self._is_set_again(seen)
            if seen.entry in used or self.pool.provisions or _has_a_purpose(seen.sentence) or not reads_as_result:
                self.context.work.inputs.append(place.text)
            else:
                self.context.leave_undecided(
                    place,
                    "has no working, source or notebook variable to be checked against",
                    "Show its working, cite its source, or declare it with “Given:”.",
                )

    def _is_set_again(self, seen: Appearance) -> bool:
        namesakes = self._with_symbol[seen.mention.symbol]
        return any(other in self.declared for other in namesakes[: namesakes.index(seen.mention)])

    def _is_input(self, number: Number, mention: Mention, sentence: Sentence) -> bool:
        pool = self.pool
        if mention.upper and (pool.is_case or pool.provisions):
            return False
        if pool.is_case or pool.provisions:
            is_new = pool.named(mention.symbol) is None and not any(pool.restated_by(number))
            if is_new and self._is_declared(mention, sentence):
                return True
            if (
                pool.is_case
                and not any(pool.restated_by(number))
                and self._is_tried_as_a_remedy(number, mention, sentence)
            ):
                return True
            return not pool.is_case and self._is_own_operand(number, mention, sentence)
        if _is_assignment(mention):
            return self._is_first_assignment(mention, sentence)
        return self._is_given_in_words(number, mention, sentence)

    def _is_declared(self, mention: Mention, sentence: Sentence) -> bool:
        if sentence.has("declaration", _OPENING):
            return True
        return not self.pool.is_case and sentence.has("declaration", (0, mention.span[0]))

    def _is_tried_as_a_remedy(self, number: Number, mention: Mention, sentence: Sentence) -> bool:
        """After a failure, "changing R2 to 11 kΩ" is the author's to choose, if the working is then done with it."""
        earlier = self.context.sentences[: self.context.sentences.index(sentence)]
        has_failed = any(not verdict.favourable for each in earlier for verdict in each.verdicts)
        later = (link for each in self.mentions[self.mentions.index(mention) + 1 :] for link in each.chain.links)
        is_worked = any(each.value == number.value for link in later if not literal(link) for each in numbers(link))
        if has_failed and mention is sentence.mentions[0] and sentence.plain[: mention.span[0]] in ("At ", "With "):
            return len(sentence.mentions) > 1
        is_first = not any(each.number and each.number.value == number.value for each in self._before(mention))
        return has_failed and is_worked and is_first and sentence.has("trying", (0, mention.span[0]))

    def _before(self, mention: Mention) -> list[Mention]:
        return self.mentions[: self.mentions.index(mention)]

    def _is_reassigned(self, mention: Mention) -> bool:
        assignments = sum(bool(other.chain.relations) for other in self._with_symbol[mention.symbol])
        return assignments > 1 and any(other.symbol == mention.symbol for other in self.declared)

    def _is_first_assignment(self, mention: Mention, sentence: Sentence) -> bool:
        if self._with_symbol[mention.symbol][0] is not mention:
            return False
        if self.pool.named(mention.symbol):
            # Alone, `L = 6 m` is a claim about the notebook's L.
            return len(self.mentions) > 1 or self._is_declared(mention, sentence)
        # Where w and L have values, `wL = 30 kN` is a product to be checked.
        return bool(self.context.free_symbols(mention.chain.links[0]))

    def _is_given_in_words(self, number: Number, mention: Mention, sentence: Sentence) -> bool:
        """A lone number in a claim: an input before the working, or a limit after it."""
        before = self._before(mention)
        earlier = (other.number for other in before if other.number)
        if any(rounds_to(in_unit(each.value, each.unit, number.unit, self.pool.units), number) for each in earlier):
            return False
        is_bound = bool(mention.bound) and not sentence.has("modal", mention.clause)
        is_limit = is_bound or bool(mention.upper) or bool(mention.name & stems("roles", "limits"))
        return is_limit or not any(map(_is_working, before)) or _is_brought_in(mention, sentence)

    def _is_own_operand(self, number: Number, mention: Mention, sentence: Sentence) -> bool:
        """In a one-line claim against a source, the numbers that the source does not fix."""
        if (mention.bound and sentence.has("obligation")) or self._is_defined(mention.symbol):
            return False
        stated = [other for other in sentence.mentions if other.number]
        is_restated = any(self.pool.restated_by(number))
        if sentence.verdicts:
            return not (is_restated and len(stated) > 1)
        if is_restated:
            return False
        if mention.is_key or mention.symbol:
            return True
        is_answer = mention is stated[-1]
        return not is_answer and not self._source_gives_the_like(number)

    def _is_defined(self, symbol: str) -> bool:
        has_formula = any(formula.symbol == symbol for formula in self.pool.formulas)
        return bool(symbol) and (has_formula or self.pool.named(symbol) is not None)

    def _source_gives_the_like(self, number: Number) -> bool:
        pool = self.pool
        facts = (entry for entry in pool.entries if entry.origin is Origin.EVIDENCE and pool.is_live(entry))
        return any(alike(fact.number, number, pool.units) for fact in facts)

    def _declare(self, number: Number, mention: Mention, sentence: Sentence) -> None:
        place = Place(sentence, mention.span)
        number = as_difference(number) if is_difference(mention.symbol) else number
        variable = self.pool.named(mention.symbol) if mention.symbol else None
        if variable and _differs_from_notebook(variable, number) and not self._is_declared(mention, sentence):
            self.context.work.traces.append(Trace(place, Source.STALE, render(number), variable))
        self.declared[mention] = Site(self.pool, place, mention).entry(number, Origin.DECLARED)
        self.pool.entries.append(self.declared[mention])
        if mention.upper:
            self.upper_ends[mention] = Site(self.pool, place, mention).entry(mention.upper, Origin.DECLARED)
            self.pool.entries.append(self.upper_ends[mention])


def _is_brought_in(mention: Mention, sentence: Sentence) -> bool:
    """After working, "with an efficiency of 60%, …" and "a 1.1 kW motor is enough" bring in new inputs."""
    opens_the_sentence = mention is sentence.mentions[0] and mention.clause[0] == 0
    is_supposed = (
        sentence.plain.startswith("With a") and len(sentence.mentions) > 1 and not sentence.has("verb", mention.clause)
    )
    is_judged = bool(sentence.verdicts and mention.counted) and sentence.plain[: mention.span[0]] in ("A ", "An ")
    return opens_the_sentence and (is_supposed or is_judged)


def _is_assignment(mention: Mention) -> bool:
    return mention.chain.relations in (("=",), ("≈",)) and isinstance(mention.chain.links[0], Symbol)


def _plain_value(mention: Mention) -> Number | None:
    """The number of `6 m` or `L = 6 m`, but not of working."""
    is_plain = _is_assignment(mention) or len(mention.chain.links) == 1
    return mention.number if is_plain and not mention.in_words else None


def _is_working(mention: Mention) -> bool:
    return bool(mention.chain.relations and not mention.symbol) or len(mention.chain.links) > 2


def _differs_from_notebook(variable: Entry, number: Number) -> bool:
    return variable.origin is Origin.NOTEBOOK and not rounds_to(variable.value_in(number), number)


def _reads_as_result(seen: Appearance) -> bool:
    return seen.sentence.has("consequence", seen.mention.lead) or not seen.mention.symbol


def _has_a_purpose(sentence: Sentence) -> bool:
    """It declares its numbers, or compares them in words."""
    is_comparison = bool(sentence.verdicts) or any(mention.bound for mention in sentence.mentions)
    return is_comparison or sentence.has("declaration")
