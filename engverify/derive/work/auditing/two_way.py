"""Rules that add a term in one case and take it off in the other: "reduced when falling, increased when rising"."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.sums import Slips, terms_in
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.model.statements import Sentence, Terms


def against_two_way_rule(result: Entry, pool: Pool) -> Slips:
    for rule in pool.evidence:
        for term in terms_in(result)[1:] if any(_ways(rule)) else ():
            for given in (each.entry for each in term.operands if each.entry.origin is Origin.QUESTION):
                if sign_by_rule(given, rule) == -term.sign and given.value() > 0:
                    done, asked = ("added", "takes it off") if term.sign > 0 else ("taken off", "adds it")
                    yield f"{given} is {done}, where the evidence {asked} in this case", given


def sign_by_rule(given: Entry, rule: Sentence) -> int:
    """0 where the rule does not have both ways, or the case fits both alike."""
    fits = {sign: len(words & _words_beside(given)) / (len(words) or 1) for sign, words in _ways(rule)}
    # A sign convention is for one symbol, so a given has to be described as that one is.
    met = [sign for sign, fit in fits.items() if (fit == 1 if rule.has("sign") else fit)]
    return met[0] if len(met) == 1 else 0


def _ways(rule: Sentence) -> Iterator[tuple[int, Terms]]:
    """Each sign, with the words that only its case has."""
    lowers, raises = (phrase_pattern(kind).search(rule.plain) for kind in ("lowered", "raised"))
    if not (lowers and raises):
        return
    ((_, first), sign), ((joint, second), _) = sorted(((lowers.span(), -1), (raises.span(), 1)))
    one, other = (telling(rule.terms(span)) for span in ((first, joint), (second, rule.clause_at(second)[1])))
    yield from ((sign, one - other), (-sign, other - one))


def _words_beside(given: Entry) -> Terms:
    return given.sentence.terms(given.mention.clause) if given.sentence and given.mention else frozenset()
