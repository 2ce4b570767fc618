"""Values that their own source says are not the ones to use here."""

from __future__ import annotations

import re
from itertools import pairwise

from engverify.derive.work.facts.branches import territory
from engverify.derive.work.facts.contrasts import condition_words
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.setting import Setting, Spoken
from engverify.derive.work.facts.standing import Applicability, Standing
from engverify.model.statements import Sentence, Word
from engverify.reading.statements.grammar import either

_PRONOUN = re.compile(rf"{either('opening_pronouns')}\b")
_PHRASE_ENDS = re.compile(r"[,;.(]|$")
_WORDS_OF_A_NAME = 2


def attach_exclusions(provisions: list[Provision], sentences: tuple[Sentence, ...]) -> None:
    """From "Tabulated currents are not for overload protection" and "This does not apply to timber"."""
    for index, sentence in enumerate(sentences):
        for cue in (cue for cue in sentence.found("not_for") if not _has_a_further_condition(sentence)):
            end = next(_PHRASE_ENDS.finditer(sentence.plain, cue.span[1])).start()
            words = [
                word
                for word in sentence.words_in((cue.span[1], end))
                if word.term not in condition_words("general_nouns")
            ]
            is_by_number = any(cue.span[1] <= mention.span[0] < end for mention in sentence.mentions)
            if words and not is_by_number:
                for provision in _spoken_of(sentences[: index + 1], cue.span[0], provisions):
                    provision.not_for += _each_case(words, sentence)


def _each_case(words: list[Word], sentence: Sentence) -> list[list[Word]]:
    """ "Not for timber or masonry" names two."""
    cases = [words[:1]]
    for before, word in pairwise(words):
        if sentence.plain[before.span[1] : word.span[0]] in (" and ", " or "):
            cases.append([])
        cases[-1].append(word)
    return cases if all(len(case) > 1 for case in cases) or len(cases) == len(words) else [words]


def _has_a_further_condition(sentence: Sentence) -> bool:
    """Unlike the aside of "It is not for jointed track, where the limit is 90 mm"."""
    return any(not sentence.plain.startswith(", where the ", cue.span[0] - 2) for cue in sentence.found("subordinator"))


def _spoken_of(sentences: tuple[Sentence, ...], denial: int, provisions: list[Provision]) -> list[Provision]:
    """The provision that the last sentence speaks of: in it, just before it, or by name. None where in doubt."""
    sentence, payloads = sentences[-1], [provision for provision in provisions if provision.is_payload]
    found = [p for p in payloads if p.sentence is sentence and p.mention.span[0] < denial]
    if not found and _PRONOUN.match(sentence.plain):
        found = [p for p in payloads if p.sentence in sentences[-2:-1]]
    elif not found:
        subject = frozenset(word.term for word in sentence.words[:_WORDS_OF_A_NAME])
        found = [p for p in payloads if p.sentence in sentences and subject <= p.mention.name]
    return found if len(found) == 1 else []


def set_aside(provision: Provision, setting: Setting) -> Applicability | None:
    if _is_disclaimed(provision):
        return Applicability(Standing.PASSED_OVER, "its own source sets it aside", (provision.at,))
    if excluded := next((words for words in provision.not_for if _is_described(words, setting)), None):
        word, sentence = setting.first_of({excluded[0].term}) or (excluded[0], provision.sentence)
        why = f"its source rules it out for “{sentence.plain[slice(*word.span)]}”"
        return Applicability(Standing.PASSED_OVER, why, (provision.at, sentence.pin(word.span)))
    if spoken := _subject_denied(provision, setting):
        word, sentence = spoken
        why = f"the question rules out “{sentence.plain[slice(*word.span)]}”"
        return Applicability(Standing.PASSED_OVER, why, (sentence.pin(word.span),))
    if governing := provision.governed_by:
        return Applicability(Standing.PASSED_OVER, f"{governing.shown} governs", (governing.at,), governing)
    prescribed = [sibling for sibling in provision.siblings if _is_prescribed(sibling)]
    if len(prescribed) == 1 and prescribed[0] is not provision and _is_only_reported(provision):
        why = f"its source prescribes {prescribed[0].shown}"
        return Applicability(Standing.PASSED_OVER, why, (prescribed[0].at,), prescribed[0])
    return None


def _subject_denied(provision: Provision, setting: Setting) -> Spoken | None:
    """ "Voice evacuation systems need 15 min", and the question has no voice evacuation system."""
    sentence = provision.sentence
    verb = next((cue.span[0] for cue in sentence.found("verb", (0, provision.mention.span[0]))), 0)
    words = [word for word in sentence.words_in((0, verb)) if word.term not in condition_words("general_nouns")]
    denied = {word.term for word in words if not word.negated} & setting.denied - setting.affirmed
    is_rule = provision.item and not provision.row and not sentence.has("subordinator")
    return setting.first_of(denied) if is_rule and len(denied) > max(1, len(words) / 2) else None


def _is_described(words: list[Word], setting: Setting) -> bool:
    """Its qualifiers are enough: "jointed rail" is "jointed track". "Hoists that carry persons" ends in its own."""
    is_one_phrase = all(first.span[1] + 1 == second.span[0] for first, second in pairwise(words))
    qualifiers = words[:-1] if is_one_phrase else words
    return all(word.term in setting.affirmed and word.term not in setting.denied for word in qualifiers or words)


def _is_disclaimed(provision: Provision) -> bool:
    """As in "The works test pressure of 32 bar is not a service rating", but not "… is not to be used in winter"."""
    sentence, end = provision.sentence, provision.mention.clause[1]
    disclaimers = sentence.found("disclaimer", (provision.mention.span[1], end))
    if provision.is_key or not disclaimers or sentence.has("subordinator") or provision.not_for:
        return False
    return not any(sentence.has("preposition", (cue.span[1], end)) for cue in disclaimers)


def _is_prescribed(provision: Provision) -> bool:
    if provision.keys or not provision.has_cue("prescribing"):
        return False
    part = territory(provision, provision.siblings)
    return provision.sentence.has("prescribing", part) and not _is_only_reported(provision)


def _is_only_reported(provision: Provision) -> bool:
    """The 1.5 s of "drivers have been measured to react in 1.5 s, but 2.5 s shall be used"."""
    return provision.sentence.has("reporting", territory(provision, provision.siblings))
