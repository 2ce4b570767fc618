"""What a clause says of a provision itself: whom it is for, whether it binds, and whether it reaches this case."""

from __future__ import annotations

import re

from engverify.derive.wording.conditions import demanded, reaches_this_case
from engverify.derive.wording.force import BINDING, Force, force_of, is_attributed
from engverify.derive.wording.limits import is_plain_advice
from engverify.derive.wording.phrases import CITATION, Link, Phrase
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source
from engverify.derive.wording.vocabulary import narration, pattern, stems
from engverify.reading.citations import without_citations

Provision = tuple[Source, ...]
"""The clauses of one evidence sentence."""


def imposed(claim: Phrase, setting: Setting) -> Ruling | None:
    """The clause has a source demand or forbid something that the evidence only advises or permits."""
    force = force_of(claim)
    if force not in BINDING or any(force_of(each) is Force.OPTIONAL for each in setting.sentence_of(claim)):
        return None
    if not (is_attributed(claim) or setting.cited(claim)) or claim.has("force.advised") or "=" in claim.text.content:
        return None
    topic = claim.heavy or _sentence_topic(claim, setting)
    own = topic - setting.question_stems - {word.stem for word in claim.words if word.name}
    provisions = _spoken_of(claim, own, setting)
    if not provisions and (claim.has_value or (is_attributed(claim) and setting.cited(claim))):
        provisions = _spoken_of(claim, topic, setting)
    if claim.has_value and not claim.heavy and (is_attributed(claim) or force is Force.FORBIDDEN):
        provisions, topic = [each for each in _cited(claim, setting) if _shares_a_number(claim, each)], frozenset()
    if not claim.heavy and not claim.has_value and (quoted := _quoted_in_sentence(claim, setting)):
        provisions, topic = quoted, frozenset()
    if not provisions or not all(map(_is_optional, provisions)):
        return None
    source = provisions[0][0]
    if len(topic & source.sentence_stems) < len(topic) / 2:
        return None
    forces = {force_of(each.phrase) for provision in provisions for each in provision}
    is_qualified = source.phrase.condition or source.phrase.has_value
    if force is Force.FORBIDDEN and Force.PERMITTED in forces and is_qualified and not _repeats(claim, provisions[0]):
        return None  # What is permitted on a condition is forbidden without it.
    plainly = claim.has("force.emphatic") or Force.OPTIONAL in forces or is_plain_advice(source, setting)
    if claim.has_value and not plainly:
        return None
    stated = next(each for each in Force if each in forces)
    why = f"The source has it as {stated}; the conclusion reports it as {force}."
    return Ruling(Kind.CHANGED_MODALITY, why, (source,), decisive=None if not setting.computes else False)


def _repeats(claim: Phrase, provision: Provision) -> bool:
    """The clause reports the provision in its own terms, and says nothing of this case."""
    stated, numbers = _numbers(provision[0].phrase.sentence.content), _numbers(claim.text.content)
    return (
        is_attributed(claim)
        and not claim.condition
        and claim.heavy <= provision[0].sentence_stems
        and numbers <= stated
    )


def softened(claim: Phrase, setting: Setting) -> Ruling | None:
    """The clause calls a rule mere advice, where what the evidence says of that matter binds."""
    is_called_advice = claim.has("force.belittling") and not _is_denied(claim)
    is_reported_as_advice = claim.has("force.advising") and is_attributed(claim) and not claim.negated
    if force_of(claim) in BINDING or claim.has_value or not (is_called_advice or is_reported_as_advice):
        return None
    topic = _topic(claim) - stems("force.belittling") - stems("force.advising")
    topic = topic or frozenset(word.stem for word in claim.subject) - narration("talk")
    provisions = _spoken_of(claim, topic, setting) if topic else _cited(claim, setting)
    # Advice on the same matter, anywhere in the evidence, may be what is meant.
    if any(_is_optional(each) and topic & each[0].sentence_stems for each in setting.provisions):
        provisions = []
    forces = {force_of(source.phrase) for provision in provisions for source in provision} - {None}
    if not forces or not forces <= set(BINDING) or len(topic & provisions[0][0].sentence_stems) < len(topic) / 2:
        return None
    has_a_threshold = all(any(source.phrase.has_value for source in each) for each in provisions)
    if (
        has_a_threshold
        and claim.link is Link.CONSEQUENCE
        and force_of(claim) is Force.OPTIONAL
        and setting.is_worked(claim)
    ):
        return None  # "It is below 85 dB, so protection is not compulsory" speaks of this case.
    why = "The source has it as mandatory; the conclusion reports it as advice."
    return Ruling(Kind.CHANGED_MODALITY, why, provisions[0][:1])


def _is_denied(claim: Phrase) -> bool:
    """As in "it is a limit, not a recommendation"."""
    return all(claim.is_negated_at(match.start()) for match in pattern("force.belittling").finditer(claim.prose))


def sets_aside(claim: Phrase) -> bool:
    if claim.has("scope.inapplicable") or force_of(claim) is Force.OPTIONAL or claim.has("scope.dismissals"):
        return True
    if re.search(rf"\bno (?:[a-z-]+ ){{0,3}}{pattern('scope.adjustments').pattern}", claim.prose):
        return True
    return claim.negated and bool(
        re.search(
            r"\b(?:appl(?:y|ies|icable)|needed|required|triggered|not (?:increased|reduced|derated))\b", claim.prose
        )
    )


def judge_setting_aside(claim: Phrase, setting: Setting) -> Ruling | None:
    """A provision may be set aside if it does not bind, or is for cases that this one is not stated to be."""
    if not sets_aside(claim) or claim.has("scope.absolutes") or len(setting.novel(claim.words)) > 1:
        return None
    provisions = provisions_meant(claim, setting)
    if claim.has("scope.inapplicable") and any(map(_is_optional, cited := _cited(claim, setting))):
        provisions = cited if all(_is_optional(each) for each in cited) else provisions
    if setting.novel(claim.subject) and not _spoken_of(claim, _topic(claim), setting):
        return None
    for provision in provisions:
        if _is_optional(provision):
            return Ruling(Kind.INFERENCE, sources=provision[:1])
    names_it = _topic(claim) if force_of(claim) or claim.has("scope.dismissals") else frozenset()
    reach = [
        (reaches_this_case(source.phrase, setting, apart_from=demanded(source.phrase, names_it)), source)
        for provision in provisions
        for source in provision
    ]
    unreasoned = force_of(claim) and len(setting.sentence_of(claim)) == 1 and not setting.cited(claim)
    if not setting.computes or (unreasoned and any(s.phrase.has_value for _, s in reach)):
        reach = [(reaches, source) for reaches, source in reach if reaches is False]
    if ruled_out := [source for reaches, source in reach if reaches is False]:
        return Ruling(Kind.INFERENCE, sources=(ruled_out[0],))
    return Ruling(Kind.WORKING) if any(reaches is None for reaches, _ in reach) else None


def misreported_waiver(claim: Phrase, setting: Setting) -> Ruling | None:
    """As in "E2 does not require protection in aggressive ground", where it does for just those cases."""
    if force_of(claim) is not Force.OPTIONAL or not (is_attributed(claim) or claim.prose.startswith(CITATION)):
        return None
    cases = re.search(r"\b(?:in|for|on|where|when) (?!th|our|your)([a-z-]+ [a-z]+)", claim.prose)
    if not cases or claim.has_value:
        return None
    topic = {word.stem for word in claim.words if word.start < cases.start()} & _topic(claim)
    for source in setting.evidence:
        rule = source.phrase
        if force_of(rule) is Force.REQUIRED and cases[1] in rule.prose and topic and topic <= rule.stems:
            why = "The source has it as required; the conclusion reports it as optional."
            return Ruling(Kind.CHANGED_MODALITY, why, (source,), decisive=False)
    return None


def describes_scope(claim: Phrase, setting: Setting) -> Ruling | None:
    """As in "E3 is only for GPU pools", where E3 does speak of them."""
    cue = claim.has("scope.coverage")
    if not cue or claim.negated or claim.has("scope.additions") or claim.has("scope.quantifiers"):
        return None
    head = [word for word in claim.words if word.start < cue.start()]
    is_a_provision = (
        CITATION in claim.prose
        or {word.stem for word in head} & (narration("talk") | stems("grammar.authorities"))
        or all(word.light for word in head)
    )
    cases = [word for word in claim.words if word.start >= cue.end() and not word.light]
    known = {word.stem for word in cases if word not in setting.novel(cases)}
    if not is_a_provision or not known or len(known) < len(cases) - 1:
        return None
    cited = setting.cited(claim)
    for source in setting.evidence:
        if cited and source.item not in cited:
            continue
        said = source.passage_stems if cited else source.sentence_stems
        if known & source.phrase.stems and len(known & said) > len(cases) / 2:
            return Ruling(Kind.WORKING if setting.computes else Kind.RESTATEMENT, sources=(source,))
    return None


def provisions_meant(claim: Phrase, setting: Setting) -> list[Provision]:
    """Those that the clause names by their words, or else by citation; "it" is what its sentence spoke of."""
    if not _topic(claim) and setting.cited(claim) and not claim.prose.rstrip(".) ]").endswith(CITATION):
        return _cited(claim, setting)
    named = _spoken_of(claim, _topic(claim), setting)
    if not named and (not _topic(claim) or claim.link is Link.CONSEQUENCE):
        named = _spoken_of(claim, _sentence_topic(claim, setting), setting)
    return named or _cited(claim, setting)


def _sentence_topic(claim: Phrase, setting: Setting) -> frozenset[str]:
    return frozenset().union(*map(_topic, setting.sentence_of(claim)))


def _topic(claim: Phrase) -> frozenset[str]:
    return claim.heavy - stems("scope.inapplicable") - stems("scope.dismissals") - stems("force.optional")


def _cited(claim: Phrase, setting: Setting) -> list[Provision]:
    cited = setting.cited_nearby(claim)
    return [provision for provision in setting.provisions if provision[0].item in cited]


def _spoken_of(claim: Phrase, topic: frozenset[str], setting: Setting) -> list[Provision]:
    """The evidence sentences with the most of the topic's words, in the items cited if those have any."""
    for provisions in (_cited(claim, setting), setting.provisions):
        scores = [(len(topic & each[0].sentence_stems), _shares_a_number(claim, each)) for each in provisions]
        if (best := max(scores, default=(0, False)))[0]:
            return [provision for provision, score in zip(provisions, scores, strict=True) if score == best]
    return []


def _quoted_in_sentence(claim: Phrase, setting: Setting) -> list[Provision]:
    """The cited provisions whose figure the clause before gives: "… the 0.9 that it suggests, but does not require"."""
    earlier = [each for each in setting.before(claim)[:1] if each.sentence is claim.sentence]
    return [each for each in _cited(claim, setting) if any(_shares_a_number(phrase, each) for phrase in earlier)]


def _shares_a_number(claim: Phrase, provision: Provision) -> bool:
    return not _numbers(claim.text.content).isdisjoint(_numbers(provision[0].phrase.sentence.content))


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", without_citations(text)))


def _is_optional(provision: Provision) -> bool:
    forces = {force_of(source.phrase) for source in provision} - {None}
    exclusive = (
        any(
            re.search(r"(?<!advice )(?<!guidance )\bonly\b(?! an? | advi)", source.phrase.prose) for source in provision
        )
        and Force.PERMITTED in forces
    )
    return bool(forces) and not forces & set(BINDING) and not exclusive
