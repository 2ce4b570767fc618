"""What kind of answer the question wants: a yes or no, the least or the most, or one of several options."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.deciding.vocabulary import pattern, phrases
from engverify.derive.work.facts.pool import Pool
from engverify.model.statements import Sentence, Statements, Verdict
from engverify.reading.statements.cues import terms_of


def requests(pool: Pool) -> list[str]:
    """Each thing that is asked: "What is the least area, and which bar should be used?" asks two."""
    return [part for sentence in pool.asking for part in pattern("next_request").split(sentence.plain)]


def asks_whether(pool: Pool) -> bool:
    return any(pattern("whether").search(request) for request in requests(pool))


def asks_which(pool: Pool) -> bool:
    return any(phrases("which").search(request) for request in requests(pool))


def asks_how_many_fit(pool: Pool) -> bool:
    """As in "How many cameras can it feed?", where the count rounds down."""
    return any(pattern("how_many_fit").search(each) and not phrases("least").search(each) for each in requests(pool))


def with_answers_read(statements: Statements) -> Statements:
    """To "Will it overflow?" or "Is a larger pipe needed?", no is the favourable answer."""
    questions = [each.plain for each in statements.question.sentences if "?" in each.plain or " whether " in each.plain]
    parts = [part for text in questions for part in pattern("next_request").split(text)]
    polar = [part for part in parts if pattern("whether").search(part)]
    if polar and any(sentence.mentions for sentence in statements.conclusion):
        statements = replace(
            statements, conclusion=tuple(_with_repetition(each, polar) for each in statements.conclusion)
        )
    if polar and all(map(_asks_about_trouble, polar)):
        return replace(statements, conclusion=tuple(map(_with_yes_and_no_swapped, statements.conclusion)))
    if len(polar) == 1 and not any(sentence.verdicts for sentence in statements.conclusion):
        return replace(statements, conclusion=tuple(_with_echo(each, polar[0]) for each in statements.conclusion))
    return statements


def _with_repetition(sentence: Sentence, requests: list[str]) -> Sentence:
    """To "May the shot be fired?", "the shot may be fired" is the verdict: it has no word but the request's own."""
    if sentence.verdicts or sentence.mentions or sentence.has("subordinator") or sentence.has("hypothetical"):
        return sentence
    words = sentence.terms() - terms_of("therefore thus hence")
    repeated = [request for request in requests if len(words) > 1 and words <= terms_of(request)]
    if len(repeated) != 1 or " not " in repeated[0] or phrases("needed").search(sentence.plain):
        return sentence
    favourable = sentence.has("negation") == _asks_about_trouble(repeated[0])
    return replace(sentence, verdicts=(Verdict(sentence.words[-1].span, favourable),))


def _with_echo(sentence: Sentence, request: str) -> Sentence:
    """To "Can it climb the ramp?", "it cannot climb" is the verdict, whatever the verb."""
    if sentence.has("subordinator") or sentence.has("hypothetical"):
        return sentence
    for kind in ("refusals", "assents"):
        for found in phrases(kind).finditer(sentence.plain):
            verb = sentence.plain[found.end() :].split(maxsplit=1)[:1]
            if verb and terms_of(verb[0].rstrip(".,")) & terms_of(request.rstrip("?")):
                is_asked_to_refrain = " not " in request  # "Is it sure not to trip?"
                return replace(sentence, verdicts=(Verdict(found.span(), (kind == "assents") != is_asked_to_refrain),))
    return sentence


def _asks_about_trouble(request: str) -> bool:
    if phrases("avoidance").search(request):
        return False
    return bool(phrases("troubles").search(request) or pattern("whether_required").search(request))


def _with_yes_and_no_swapped(sentence: Sentence) -> Sentence:
    verdicts = (
        replace(verdict, favourable=not verdict.favourable)
        if phrases("yes_or_no").fullmatch(sentence.plain[slice(*verdict.span)])
        else verdict
        for verdict in sentence.verdicts
    )
    return replace(sentence, verdicts=tuple(verdicts))


def request_for_option(pool: Pool) -> str:
    """A value is asked for first, and the option that provides it afterwards."""
    found = [request for request in requests(pool) if not pattern("whether").search(request)]
    return found[-1] if found else ""
