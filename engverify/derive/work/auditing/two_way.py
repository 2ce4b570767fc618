"""Rules that add a term in one case and take it off in the other: "reduced when falling, increased when rising"."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.signs import Slips
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.model.statements import Sentence, Terms


def against_two_way_rule(result: Entry, pool: Pool) -> Slips:
    for rule in pool.evidence:
        ways = list(_ways(rule))
        for term in terms_in(result)[1:] if ways else ():
            for given in (each.entry for each in term.operands if each.entry.origin is Origin.QUESTION):
                signs = [sign for sign, words in ways if words & _words_beside(given)]
                if signs == [-term.sign] and given.value() > 0:
                    done, asked = ("added", "takes it off") if term.sign > 0 else ("taken off", "adds it")
                    yield f"{given} is {done}, where the evidence {asked} in this case", given


def _ways(rule: Sentence) -> Iterator[tuple[int, Terms]]:
    """Each sign, with the words that only its case has."""
    lowers, raises = (phrase_pattern(kind).search(rule.plain) for kind in ("lowered", "raised"))
    if not (lowers and raises):
        return
    (first, sign), (second, _) = sorted(((lowers.end(), -1), (raises.end(), 1)))
    one, other = (telling(rule.terms(span)) for span in ((first, second), (second, rule.clause_at(second)[1])))
    yield from ((sign, one - other), (-sign, other - one))


def _words_beside(given: Entry) -> Terms:
    return given.sentence.terms(given.mention.clause) if given.sentence and given.mention else frozenset()
