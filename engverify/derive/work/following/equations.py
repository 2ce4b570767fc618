"""Equations of the conclusion in which some symbol has no value."""

from __future__ import annotations

import re

from engverify.derive.work.following.context import Context
from engverify.derive.work.records import Identity, Place
from engverify.derive.work.working.algebra import Algebra
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.substitution import is_in_words
from engverify.model.expressions import Expr, Symbol, literal, numbers, symbols

_PUNCTUATION = re.compile(r"\W")


class Equations:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.algebra = Algebra()
        self.pending: list[tuple[Site, Expr]] = []
        """Formulas that the conclusion states before their symbols have values."""

    def follow(self, links: list[Expr], site: Site) -> None:
        context, is_case = self.context, self.context.pool.is_case
        if len(links) > 1 and (compared := self._against_source(links, site)):
            context.work.identities.append(compared)
            return
        if len(links) == 1 or self._is_quoted(site.place) or (is_case and _only_names_things(links)):
            return
        if _states_a_value(links):
            self._note_missing_values(links, site.place)
            return
        outcome = self.algebra.judge(site.place, links, self._whole_names())
        if isinstance(outcome, Identity):
            context.work.identities.append(outcome)
        elif outcome and not is_case:
            context.work.gaps.append(outcome)
        else:
            self.pending.append((site, links[-1]))

    def account_for_premises(self) -> None:
        """In a claim, a formula is an input if later algebra rests on it, and else needs a result."""
        context = self.context
        worked = {step.entry.symbol for step in context.work.steps if step.entry}
        for site, formula in self.pending if not context.pool.is_case else ():
            if site.place in self.algebra.relied_on:
                context.work.inputs.append(site.place.text)
            elif site.mention.symbol not in worked:
                free = ", ".join(context.free_symbols(formula)) or "its symbols"
                why = "is a formula with nothing to be checked against"
                context.leave_undecided(site.place, why, f"Give values for {free} and state the result.")

    def _against_source(self, links: list[Expr], site: Site) -> Identity | None:
        pool, symbol = self.context.pool, site.mention.symbol
        if pool.is_case or not symbol or not symbols(links[-1]):
            return None
        formulas = [each.formula for each in pool.formulas if each.formula and each.item and each.symbol == symbol]
        return self.algebra.against_source(site.place, links, formulas)

    def _is_quoted(self, place: Place) -> bool:
        text = place.sentence.plain[slice(*place.span)]
        return _PUNCTUATION.sub("", text) in _PUNCTUATION.sub("", self.context.known_text)

    def _whole_names(self) -> set[str]:
        """`NPSH = …` anywhere in the conclusion shows that NPSH is one symbol."""
        mentions = (mention for sentence in self.context.sentences for mention in sentence.mentions)
        assigned = (each for each in mentions if each.chain.relations and isinstance(each.chain.links[0], Symbol))
        return {mention.symbol for mention in assigned if len(mention.symbol) > 2}

    def _note_missing_values(self, links: list[Expr], place: Place) -> None:
        formulas = links[1:] if len(links) > 2 else links
        free = ", ".join(dict.fromkeys(name for link in formulas for name in self.context.free_symbols(link)))
        self.context.leave_undecided(place, f"cannot be re-derived, since {free} has no value", f"Give {free} a value.")


def is_a_name(link: Expr) -> bool:
    return not numbers(link) and len(symbols(link)) == 1


def _only_names_things(links: list[Expr]) -> bool:
    return is_a_name(links[-1]) or all(map(is_in_words, links))


def _states_a_value(links: list[Expr]) -> bool:
    """Unlike `2x + 3 = 7`, which is an equation to solve."""
    result = literal(links[-1])
    return result is not None and (result.unit is not None or (len(links) > 2 and isinstance(links[0], Symbol)))
