"""A premise that puts a stated fact in other words: its telling words are in one sentence, with the same polarity."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.force import force_of
from engverify.derive.wording.phrases import Phrase, Word
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source
from engverify.derive.wording.vocabulary import general_stems, opposites, synonyms

# What a question takes for granted: "What is needed for the earth fault?"
_PRESUPPOSED = re.compile(r"\b(?:for|at|in|under|with|on|during|of) (?:the|an?|this|its|our) [^,?]*")


def echo(claim: Phrase, setting: Setting, *, is_ground: bool) -> Ruling | None:
    """`is_ground`: the clause is given as the reason for using or passing over a provision."""
    telling = _telling(claim)
    if not telling or not setting.computes:
        return None
    subject = [word for word in claim.subject if not word.light]
    for source, stated in _facts(setting):
        found = [_polarities(word, stated) for word in telling]
        # "Retains no liquid" and "does not retain liquid" deny the same thing.
        denied = any(_polarities(word, stated) == {True} for word in (*telling, *(w for w in subject if w.negated)))
        if not all(found) or any(word.negated for word in telling) != denied:
            continue
        # The subject may go by another name, but may not be another thing of the case.
        elsewhere = [word for word in subject if word.stem not in source.passage_stems]
        is_a_name = len(elsewhere) == 1 and elsewhere[0].stem not in setting.source_stems
        renamed = is_ground or (is_a_name and claim.prose.startswith(("is ", "are "), claim.verb_at or 0))
        if not elsewhere or (source.item is None and renamed):
            return Ruling(Kind.INFERENCE, sources=(source,))
    # What the question would have mentioned, were it so, may be denied.
    absent = [word for word in telling if word.negated and word.stem not in setting.question_stems]
    if is_ground and any(word.stem in setting.source_stems for word in absent):
        return Ruling(Kind.WORKING)
    return _by_opposite(claim, setting)


def denial(claim: Phrase, setting: Setting) -> Ruling | None:
    """The clause affirms what the question only denies. The match is loose, so it is never decisive."""
    telling = _telling(claim)
    if not telling or claim.negated or claim.verb_at is None or claim.has_value or claim.has("scope.coverage"):
        return None
    if any(each.has("grammar.hypotheticals") for each in setting.sentence_of(claim)) or setting.cited(claim):
        return None
    asked = [word for source in setting.question for word in source.phrase.words]
    if any(_polarities(word, asked) != {True} for word in telling):
        return None
    for source in setting.question:
        denied = [word for word in source.phrase.words if word.negated]
        if denied and denied[0].stem in claim.stems and not source.phrase.asks and not force_of(source.phrase):
            return Ruling(Kind.FALSE_PREMISE, "The question says the opposite.", (source,), decisive=False)
    return None


def _telling(claim: Phrase) -> list[Word]:
    if force_of(claim) or claim.decisions or claim.has("scope.predictions") or claim.has("scope.additions"):
        return []
    if claim.has("working.comparing") or claim.has("scope.licences") or claim.has("working.suppositions"):
        return []
    heavy = [word for word in claim.predicate if not word.light] or [
        word for word in claim.words if word.negated and not word.light
    ]
    return [word for word in heavy if word.stem not in general_stems()] or heavy


def _polarities(word: Word, stated: list[Word]) -> set[bool]:
    return {each.negated for each in stated if each.stem == word.stem or each.stem in synonyms().get(word.stem, ())}


def _facts(setting: Setting) -> Iterator[tuple[Source, list[Word]]]:
    """Each clause that states facts of the case, with the words of its sentence that do."""
    for source in setting.sources:
        clauses = [each.phrase for each in setting.sources if each.phrase.sentence is source.phrase.sentence]
        if source.item is None:
            yield source, [word for clause in clauses for word in _granted(clause)]
        elif not any(force_of(clause) or clause.condition for clause in clauses):
            yield source, list(source.phrase.words) if not source.phrase.has_value else []


def _granted(clause: Phrase) -> list[Word]:
    if not clause.asks:
        return [] if re.match(r"(?:if|unless)\b", clause.prose) else list(clause.words)
    spans = [match.span() for match in _PRESUPPOSED.finditer(clause.prose)]
    return [word for word in clause.words if any(start <= word.start < end for start, end in spans)]


def _by_opposite(claim: Phrase, setting: Setting) -> Ruling | None:
    """As in "the anchor is not permanent", where the question calls it temporary."""
    for states in opposites():
        denied = [state for state in states if (at := state.search(claim.prose)) and claim.is_negated_at(at.start())]
        for source in setting.question if denied else ():
            stated = [at for state in states if (at := state.search(source.phrase.prose))]
            if len(stated) == 1 and stated[0].re not in denied and not source.phrase.is_negated_at(stated[0].start()):
                return Ruling(Kind.INFERENCE, sources=(source,))
    return None
