"""Questions of whether something is required, which a threshold in the evidence decides."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from engverify.derive.work.deciding.asking import requests
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.trials import is_threshold, last_bare_result, oriented, passes, subject_of
from engverify.derive.work.deciding.vocabulary import pattern, phrases
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.records import Place, Ruling, Trial
from engverify.model.statements import Sentence, Terms
from engverify.reading.statements.cues import stems, terms_of
from engverify.reading.statements.grammar import inside


def trigger_rulings(pool: Pool, sentences: tuple[Sentence, ...]) -> list[Ruling]:
    """For "Is a second exit required?", under "one is required where the load exceeds 49"."""
    request = next((each for each in requests(pool) if pattern("whether_required").search(each)), "")
    thing = terms_of(request) - stems("roles", "generic") - stems("roles", "targets")
    trials = [trial for provision in pool.provisions if (trial := _trigger(provision, thing, pool))]
    trials = trials or list(_triggers_in_words(thing, pool))
    if len(trials) != 1:
        return []  # Several conditions may be joined by "and" or by "or".
    (trial,) = trials
    failing, is_met = () if passes(trial) else (trial,), passes(trial, as_written=True)
    return [
        Ruling(place, says_yes, (trial,), failing, says_yes == is_met, is_direct=False, is_on_a_trigger=True)
        for sentence in sentences
        for place, says_yes in _answers(sentence, thing)
    ]


def _trigger(provision: Provision, thing: Terms, pool: Pool) -> Trial | None:
    """It passes where the condition is met."""
    limit, sentence = provision.entry, provision.sentence
    if limit is None or not provision.bound or not is_threshold(limit, pool) or not thing & sentence.terms():
        return None
    if not sentence.has("modal") or sentence.has("negation") or sentence.has("exception"):
        return None
    subject = subject_of(limit, pool) or last_bare_result(limit, pool)
    trial = oriented(subject, limit, None, pool, sure=False) if subject else None
    return trial and Trial(trial.demand, trial.capacity, None, certain=False, strict=provision.bound in ("<", ">"))


def _triggers_in_words(thing: Terms, pool: Pool) -> Iterator[Trial]:
    """ "Where the result exceeds the practical limit, …", with that limit given elsewhere."""
    for rule in (each for each in pool.evidence_with("modal") if thing & each.terms() and not each.mentions):
        for cue in (c for c in rule.found(">") if inside(c.span[0], rule.conditions) and not rule.has("negation")):
            name = rule.terms((cue.span[1], rule.clause_at(cue.span[0])[1]))
            limits = (each for each in pool.mentioned if each.origin is Origin.EVIDENCE and name and name <= each.name)
            for limit, subject in product(limits, pool.results[-1:]):
                if comparable(subject, limit):
                    yield Trial(limit, subject, None, certain=False, strict=True)


def _answers(sentence: Sentence, thing: Terms) -> Iterator[tuple[Place, bool]]:
    for verdict in sentence.verdicts:
        # A favourable verdict, such as "one exit is enough", says that nothing more is required.
        yield Place(sentence, sentence.clause_at(verdict.span[0])), not verdict.favourable
    if sentence.verdicts or sentence.has("subordinator"):
        return
    for clause in sentence.clauses:
        has_number = any(mention.clause == clause and not mention.in_words for mention in sentence.mentions)
        if (
            phrases("needed").search(sentence.plain[slice(*clause)])
            and thing & sentence.terms(clause)
            and not has_number
        ):
            yield Place(sentence, clause), not sentence.has("negation", clause)
