"""Follows the conclusion from its first number to its last, giving each one an entry."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.following.afterthoughts import workings_after_results
from engverify.derive.work.following.circles import note_circle_slips
from engverify.derive.work.following.comparisons import compare, opposite_sides
from engverify.derive.work.following.context import Context
from engverify.derive.work.following.crossings import note_crossed_rows
from engverify.derive.work.following.equalities import Equality
from engverify.derive.work.following.equations import Equations
from engverify.derive.work.following.impostors import note_impostors
from engverify.derive.work.following.inputs import Inputs
from engverify.derive.work.following.loose_ends import note_unknown_labels, note_unreadable, note_unstated_results
from engverify.derive.work.following.totals import column_sum
from engverify.derive.work.records import Place, Work
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.vocabulary import is_in
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Binary, Chain, Expr, Number, Symbol, numbers, walk
from engverify.model.statements import Mention, Sentence
from engverify.notation.names import symbol_key
from engverify.reading.statements.mentions import EQUALITIES


class Follower:
    def __init__(
        self, pool: Pool, solver: Solver, work: Work, sentences: tuple[Sentence, ...], known_text: str
    ) -> None:
        self.pool = pool
        self.context = Context(pool, solver, work, sentences, known_text)
        self.inputs = Inputs(self.context)
        self.equations = Equations(self.context)

    def declare_inputs(self) -> None:
        """Givens may follow the working that uses them, so they are taken first."""
        self.inputs.declare()

    def follow(self) -> None:
        for sentence in sorted(self.context.sentences, key=self._is_a_headline):
            note_unreadable(sentence, self.context)
            note_unknown_labels(sentence, self.context)
            self._follow_sentence(sentence)
        self.inputs.account_for()
        note_impostors(self.context)
        note_circle_slips(self.context)
        note_crossed_rows(self.context)
        note_unstated_results(self.context)
        self.equations.account_for_premises()

    def _is_a_headline(self, sentence: Sentence) -> bool:
        """ "Short answer: 4 lanes" is followed after the working that comes to it."""
        first, *rest = self.context.sentences
        if sentence is not first or not (self.pool.is_case and self.pool.shows_working):
            return False
        if any(len(mention.chain.links) > 1 + bool(mention.symbol) or not mention.number for mention in first.mentions):
            return False
        new = [
            m.number for m in first.mentions if m.number and not m.in_words and not any(self.pool.restated_by(m.number))
        ]
        later = {mention.number.value for each in rest for mention in each.mentions if mention.number}
        return bool(new) and all(number.value in later for number in new)

    def _follow_sentence(self, sentence: Sentence) -> None:
        working_for = dict(workings_after_results(sentence, self.context))
        for mention in (each for each in sentence.mentions if each not in working_for.values()):
            self.inputs.redeclare(mention, sentence)
            if working := working_for.get(mention):
                self._follow_afterthought(mention, working, sentence)
            elif mention in self.inputs.declared:
                self.inputs.note_appearance(mention, sentence)
            elif mention.number and (terms := column_sum(mention, sentence, self.context)):
                self._follow_links([terms, mention.number], mention, Place(sentence, mention.span))
            elif parts := self._whole_and_share(mention):
                for number in parts:
                    self._follow_links([number], mention, Place(sentence, number.span))
            elif self._is_a_name(mention, sentence):
                self._note_quotation(mention, sentence)
            else:
                self._follow_mention(mention, sentence)

    def _note_quotation(self, mention: Mention, sentence: Sentence) -> None:
        """The `span/360` or `1:12` of a source, repeated as it stands."""
        text = sentence.plain[slice(*mention.span)]
        for provision in (each for each in self.pool.provisions if each.item and not each.is_constant):
            if provision.sentence.plain[slice(*provision.mention.span)] == text:
                self.pool.quoted.add(provision)
                if provision.entry and provision.entry.number.step == 0:
                    self.pool.appearances.append(Appearance(provision.entry, sentence, mention))

    def _follow_afterthought(self, result: Mention, working: Mention, sentence: Sentence) -> None:
        *head, number = result.chain.links
        place = Place(sentence, (result.span[0], working.span[1]))
        self._follow_links([*head, working.chain.links[0], number], result, place)

    def _follow_links(self, links: list[Expr], mention: Mention, place: Place) -> None:
        Equality(links, Site(self.pool, place, mention), self.context, self.equations, is_compared=False).follow()

    def _whole_and_share(self, mention: Mention) -> tuple[Number, ...]:
        """In "the load is 54% of 500 kbit/s" the share is a new result, and nothing is being multiplied."""
        match mention.chain.links:
            case [Binary(_, "*", Number() as share, Number() as whole)] if is_in("percent", share):
                is_new = self.pool.is_case and not any(self.pool.restated_by(share))
                return (whole, share) if is_new else ()
        return ()

    def _is_a_name(self, mention: Mention, sentence: Sentence) -> bool:
        return len(mention.chain.links) == 1 and not mention.number and self._is_quoted(mention, sentence)

    def _is_quoted(self, mention: Mention, sentence: Sentence) -> bool:
        return sentence.plain[slice(*mention.span)] in self.context.known_text

    def _sets_a_bound(self, first: list[Expr], right: Entry | None) -> bool:
        """`L ≥ 36,000 / (14 × 60) = 42.9 mm` works out what the L that is yet to be chosen must reach."""
        is_a_symbol = len(first) == 1 and isinstance(first[0], Symbol)
        return self.pool.is_case and is_a_symbol and right is not None and len(right.inputs) > 1

    def _follow_mention(self, mention: Mention, sentence: Sentence) -> None:
        """`a = b ≤ c = d` is two equalities and a comparison of their results."""
        groups = [_without_its_base(links) for links in _equal_links(mention.chain)]
        is_compared = len(groups) > 1
        whole = Site(self.pool, Place(sentence, mention.span), mention, approximate="≈" in mention.chain.relations)
        sites = _sides(groups, whole) if is_compared else [whole]
        entries: list[Entry | None] = []
        for index, (links, site) in enumerate(zip(groups, sites, strict=True)):
            with self.context.without(opposite_sides(links, entries, groups[index + 1 :], site)):
                entries.append(Equality(links, site, self.context, self.equations, is_compared).follow())
        if mention.upper:
            self.context.explanation(mention.upper, whole).find()
        relations = [relation for relation in mention.chain.relations if relation not in EQUALITIES]
        for (left, right), relation, (first, second) in zip(
            pairwise(entries), relations, pairwise(groups), strict=True
        ):
            place = Place(sentence, (first[-1].span[0], second[-1].span[1]))
            if left and right:
                compare(place, left, relation, right, self.context.work)
            elif not (self._is_quoted(mention, sentence) or self._sets_a_bound(first, right)):
                self.context.leave_undecided(place, "compares something that has no value", "Give each symbol a value.")


def _equal_links(chain: Chain) -> list[list[Expr]]:
    groups = [[chain.links[0]]]
    for relation, link in zip(chain.relations, chain.links[1:], strict=True):
        if relation in EQUALITIES:
            groups[-1].append(link)
        else:
            groups.append([link])
    return groups


def _without_its_base(links: list[Expr]) -> list[Expr]:
    """`9.6 / 230 = 4.2% of 230 V` says what the share is of, and multiplies nothing."""
    match links:
        case [*earlier, Binary() as working, Binary(_, "*", Number() as share, Number() as whole)]:
            quotients = (node for node in walk(working) if isinstance(node, Binary) and node.operator == "/")
            divisors = {number.value for node in quotients for number in numbers(node.right)}
            if is_in("percent", share) and whole.value in divisors:
                return [*earlier, working, share]
    return links


def _sides(groups: list[list[Expr]], whole: Site) -> list[Site]:
    """The words before a comparison name its first side, and the words after it name the others."""
    mention, sentence = whole.mention, whole.place.sentence
    sites = []
    for links in groups:
        span = links[0].span[0], links[-1].span[1]
        if links is groups[0]:
            side = replace(mention, name=mention.name - mention.counted)
        else:
            side = replace(mention, symbol=_head(links), name=mention.counted | sentence.terms(span), bound="")
        sites.append(replace(whole, place=Place(sentence, span), mention=side))
    return sites


def _head(links: list[Expr]) -> str:
    return symbol_key(links[0].name) if len(links) > 1 and isinstance(links[0], Symbol) else ""
