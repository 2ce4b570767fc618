"""Gives every clause of the conclusion its kind."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.derive.wording.asides import aside, is_limitation
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.limits import changed_standing
from engverify.derive.wording.margins import unearned_margin
from engverify.derive.wording.obligations import obligations_in_words
from engverify.derive.wording.phrases import Link, Phrase
from engverify.derive.wording.premises import false_premise
from engverify.derive.wording.reach import asserted_words, listed, widened
from engverify.derive.wording.records import Clause, Kind, Wording
from engverify.derive.wording.restating import best_match
from engverify.derive.wording.setting import Setting, Source, is_declaration
from engverify.derive.wording.verdicts import verdict_of_the_rules
from engverify.derive.wording.vocabulary import narration, stems
from engverify.model.packet import Packet

_ESTABLISHED = (Kind.RESTATEMENT, Kind.INFERENCE)
_UNSUPPORTED = (Kind.WIDENED, Kind.UNTRACED, Kind.UNDECIDED)
_FAULTS = (Kind.NEGATED, Kind.SWAPPED, Kind.CHANGED_MODALITY, Kind.FALSE_PREMISE, Kind.UNEARNED_MARGIN, Kind.WIDENED)


def judge_wording(packet: Packet) -> Wording:
    setting = Setting(packet)
    clauses: list[Clause] = []
    for sentence in setting.sentences:
        judged = [_judge(phrase, setting) for phrase in sentence]
        clauses += _one_fault_each(_with_inferences(sentence, judged, setting))
    return Wording(tuple(clauses), tuple(obligations_in_words(setting)))


def _clause(claim: Phrase, kind: Kind, why: str = "", *sources: Source, decisive: bool = False) -> Clause:
    return Clause(claim.text, claim.sentence, kind, why, tuple(source.phrase.text for source in sources), decisive)


def _judge(claim: Phrase, setting: Setting) -> Clause:
    if premise := false_premise(claim, setting):
        return _clause(claim, Kind.FALSE_PREMISE, premise[1], premise[0], decisive=_is_decisive(claim, setting) or claim.has_value)
    if is_declaration(claim, setting):
        match = None if claim.has_value else best_match(claim, setting)
        if match and match.kind in (Kind.FALSE_PREMISE, Kind.NEGATED):
            return _clause(claim, match.kind, match.why, match.source, decisive=True)
        return _clause(claim, Kind.DECLARATION)
    if claim.has_value and (change := changed_standing(claim, setting)):
        source, why, reversed_ = change
        return _clause(claim, Kind.CHANGED_MODALITY, why, source, decisive=reversed_ or _is_decisive(claim, setting))
    if margin := unearned_margin(claim, setting):
        return _clause(claim, Kind.UNEARNED_MARGIN, margin)
    if is_limitation(claim):
        return _clause(claim, Kind.LIMITATION)
    if _is_remedy(claim, setting):
        return _clause(claim, Kind.REMEDY)
    if (what := aside(claim, setting)) and not claim.has("scope.absolutes"):
        return _clause(claim, Kind.ASIDE, what)
    if reach := widened(claim, setting):
        return _clause(claim, Kind.WIDENED, reach)
    if not claim.states_value and not (claim.decisions and setting.computes) and (restated := _restated(claim, setting)):
        return restated
    return _decision(claim, setting) if claim.decisions else _remark(claim, setting)


def _is_decisive(claim: Phrase, setting: Setting) -> bool:
    """The clause is the answer, or something is concluded from it."""
    sentence = setting.sentence_of(claim)
    concludes = any(phrase.link is Link.CONSEQUENCE for phrase in sentence[sentence.index(claim) :])
    return concludes or claim.link is Link.REASON or not setting.computes or len(setting.sentences) == 1


def _is_remedy(claim: Phrase, setting: Setting) -> bool:
    failed = any(not each.favourable for phrase in setting.phrases for each in phrase.decisions)
    promises = claim.decisions or re.search(r"\b(?:will|would)\b(?! need| have to| be (?:needed|required))", claim.prose)
    if not (failed and setting.computes) or promises or re.search(r"\d", claim.text.content) or claim.negated:
        return False
    return bool(claim.has("asides.remedies")) and not claim.has("scope.dismissals") and not claim.has("scope.absolutes")


def _restated(claim: Phrase, setting: Setting) -> Clause | None:
    if claim.verb_at is None and not claim.prose.endswith(".") and not claim.negated:
        return None
    match = best_match(claim, setting)
    if match is None:
        return None
    if match.kind is Kind.RESTATEMENT:
        added = setting.novel(claim.words)
        if len(added) > 1 or (added and (match.coverage < 0.7 or re.search(r"\b(?:and|also)\b", claim.prose))):
            return None
        # With a number in it, or a ruling on which result applies, the clause is for the numbers to confirm.
        if claim.has_value or (setting.computes and _narrates(claim) and force_of(claim) is None):
            return _clause(claim, Kind.WORKING, "", match.source)
    elif setting.computes and match.kind in (Kind.NEGATED, Kind.UNDECIDED, Kind.WIDENED) and _narrates(claim):
        return None
    elif claim.has_value and match.kind is not Kind.CHANGED_MODALITY:
        return None
    return _clause(claim, match.kind, match.why, match.source, decisive=_is_decisive(claim, setting))


def _narrates(claim: Phrase) -> bool:
    """Its verb is an act of calculating or a comparison."""
    cues = narration("acts") | narration("comparisons")
    verb = [word for word in claim.words if word.start >= (claim.verb_at or 0)]
    if claim.verb_at is None or claim.has("asides.speakers") or claim.words[0].stem in cues and claim.words[0].written.endswith("ing"):
        verb = list(claim.words)
    else:
        verb = verb[:2]
    compares = re.search(r"\b(?:above|below|within|between|under|over|same|than)\b", claim.prose[claim.verb_at or 0 :])
    return bool(compares) or any(word.stem in cues for word in verb)


def _decision(claim: Phrase, setting: Setting) -> Clause:
    verdict = {at for decision in claim.decisions for at in range(decision.start, decision.end)}
    novel = setting.novel(word for word in claim.words if not word.conditional and word.start not in verdict)
    subject = [word for word in claim.subject if not word.light]
    new_subject = bool(subject) and all(word in novel for word in subject)
    if setting.sources and (len(novel) > 1 or (novel and (claim.has("scope.additions") or new_subject))):
        return _clause(claim, Kind.WIDENED, f"No calculation or evidence here covers {listed(novel)}.")
    if not setting.sources and len([word for word in novel if word not in subject]) > 1:
        return _clause(claim, Kind.WIDENED, f"No calculation here covers {listed(novel)}.")
    if setting.computes:
        return _clause(claim, Kind.DECISION)
    ruling = verdict_of_the_rules(claim, setting)
    if ruling is None:
        return _clause(claim, Kind.UNDECIDED, "No calculation, and no rule in the evidence, settles this verdict.")
    met, sources = ruling
    if _is_bare_answer(claim) and any(force_of(s.phrase) is Force.REQUIRED for s in setting.question if s.phrase.asks):
        return _clause(claim, Kind.UNDECIDED, "Nothing here settles this answer.")
    if all(decision.favourable == met for decision in claim.decisions):
        return _clause(claim, Kind.INFERENCE, "", *sources)
    why = f"Set against the stated facts, the rule is {'met' if met else 'not met'}."
    return _clause(claim, Kind.NON_SEQUITUR, why, *sources)


def _is_bare_answer(claim: Phrase) -> bool:
    return claim.prose.strip(" .,!") in ("yes", "no")


def _remark(claim: Phrase, setting: Setting) -> Clause:
    """A clause that neither restates nor decides: part of the working if it brings in nothing new."""
    words = asserted_words(claim)
    novel = setting.novel(words)
    sentence = setting.sentence_of(claim)
    worked = any(phrase.has_value for phrase in sentence)
    heading = claim.verb_at is None and claim.link is Link.NONE and not claim.has_value and not claim.prose.endswith((".", "!"))
    leads_in = claim.sentence.content.rstrip().endswith(":")
    boasts = claim.has("scope.praise")
    if boasts and not any(boasts[0] in source.phrase.prose for source in setting.sources) and not (heading or (claim.states_value and not words)):
        if any(word.start == boasts.start() for word in words) and not re.match(r"ideal (?:gas|source|diode|op)", claim.prose[boasts.start() :]):
            return _clause(claim, Kind.UNTRACED, f"Nothing in the question or evidence supports “{boasts[0]}”.")
    if _dismisses(claim) and not _dismissal_is_backed(claim, setting):
        return _clause(claim, Kind.UNTRACED, "Nothing in the question or evidence allows this to be set aside.")
    if (heading and (setting.computes or claim is not sentence[-1] or len(setting.sentences) > 1)) or (leads_in and len(novel) <= 3):
        return _clause(claim, Kind.WORKING)
    if len(novel) > _novelty_allowed(claim, setting, worked=worked):
        return _clause(claim, Kind.UNTRACED, f"Nothing in the question, evidence or working mentions {listed(novel)}.")
    if worked or not claim.words or (setting.computes and _is_working(claim, setting)):
        return _clause(claim, Kind.WORKING)
    if not setting.computes and re.search(r"\b(?:not|n't) apply\b|\bapplies\b", claim.prose) and setting.cited(claim):
        return _applicability(claim, setting)
    return _clause(claim, Kind.UNDECIDED, "No single line of the question or evidence says this.")


def _applicability(claim: Phrase, setting: Setting) -> Clause:
    """ "The rule for X does not apply" holds where a source says that this is not an X."""
    topic = {word.stem for word in claim.subject if not word.light}
    for source in setting.sources:
        spoken = [word for word in source.phrase.words if word.stem in topic and not word.conditional]
        if spoken and force_of(source.phrase) is None and not source.phrase.asks:
            if all(word.negated for word in spoken) == claim.negated and len(spoken) >= len(topic) / 2:
                return _clause(claim, Kind.INFERENCE, "", source)
    return _clause(claim, Kind.UNDECIDED, "Nothing says whether the rule's condition holds here.")


def _novelty_allowed(claim: Phrase, setting: Setting, *, worked: bool) -> int:
    """Words of the author's own may explain a number; they may not add a claim to it."""
    adds = claim.has("scope.additions") or claim.has("scope.predictions")
    if claim.states_value:
        return (1 if adds else 3) if setting.sources or adds else 4
    if adds and not claim.has("asides.speakers"):
        return 0
    if claim.link is Link.REASON or (worked and claim is setting.sentence_of(claim)[0] and not claim.has_value):
        return 2 if worked or setting.computes else 0
    if _narrates(claim) and setting.computes:
        return 2 if claim.has("asides.speakers") else 1 if worked or len(claim.words) > 4 else 0
    in_predicate = claim.verb_at is not None and len(claim.predicate) <= 2
    return 1 if worked and setting.sources and not in_predicate else 0


def _is_working(claim: Phrase, setting: Setting) -> bool:
    """A sentence with no number that tells what is being calculated, or why."""
    if _narrates(claim) or claim.has("asides.speakers") or all(word.light or word.name for word in claim.words):
        return True
    if claim.link is Link.REASON or _dismisses(claim):
        return True
    computed = setting.label_stems | narration("quantities")
    return not claim.negated and all(word.light or word.name or word.stem in computed for word in claim.words)


def _dismisses(claim: Phrase) -> bool:
    return not claim.states_value and (bool(claim.has("scope.dismissals")) or force_of(claim) is Force.OPTIONAL)


def _dismissal_is_backed(claim: Phrase, setting: Setting) -> bool:
    """A source sets the thing aside or makes it conditional, or the sentence gives a number for a reason."""
    generic = stems("scope.dismissals") | stems("force.optional")
    topic = {word.stem for word in claim.words if word.stem not in generic}
    heavy = {word.stem for word in claim.words if not word.light} - generic
    if topic & {"convers", "convert", "interpol", "round", "iter"} and not heavy:
        return True
    for source in setting.sources:
        phrase = source.phrase
        if (heavy or topic) & source.sentence_stems and len((heavy or topic) & source.passage_stems) >= len(heavy or topic) / 2:
            limited = phrase.condition or phrase.negated or phrase.has("scope.dismissals") or phrase.has("asides.limitations")
            if limited and force_of(phrase) is not Force.FORBIDDEN:
                return True
    reasoned = any(phrase.has_value or phrase.link is Link.REASON for phrase in setting.sentence_of(claim))
    return reasoned and not setting.novel(word for word in claim.words if word.stem not in generic)


def _with_inferences(sentence: tuple[Phrase, ...], judged: list[Clause], setting: Setting) -> list[Clause]:
    """Accepts what is concluded, in the packet's own terms, from a premise that was restated."""
    for index, (claim, clause) in enumerate(zip(sentence, judged, strict=True)):
        if clause.kind is not Kind.UNDECIDED or claim.decisions or clause.sources:
            continue
        premises = [
            (phrase, other)
            for at, (phrase, other) in enumerate(zip(sentence, judged, strict=True))
            if other.kind in _ESTABLISHED and (phrase.link is Link.REASON or (at < index and claim.link is Link.CONSEQUENCE))
        ]
        for premise, basis in premises:
            if _follows(claim, premise, setting):
                judged[index] = replace(clause, kind=Kind.INFERENCE, why="", sources=basis.sources)
    return judged


def _follows(claim: Phrase, premise: Phrase, setting: Setting) -> bool:
    claimed, given = force_of(claim), force_of(premise)
    if given is not None:
        return claimed is given or (claimed, given) in ((Force.DISCOURAGED, Force.FORBIDDEN), (Force.ADVISED, Force.REQUIRED))
    if claimed is not None:
        return False
    # A source that says which things have a property does not give it to another.
    predicate = {word.stem for word in claim.predicate if not word.light}
    said_of_others = any(predicate and predicate <= {w.stem for w in s.phrase.predicate if not w.negated} for s in setting.evidence)
    return claim.negated == said_of_others


def _one_fault_each(judged: list[Clause]) -> list[Clause]:
    """One root cause gives one finding: the sentence's other unsupported clauses go with its first fault."""
    fault = next((clause for clause in judged if clause.kind in _FAULTS), None)
    fault = fault or next((clause for clause in judged if clause.kind in _UNSUPPORTED), None)
    return [replace(c, kind=Kind.DEPENDENT) if fault and c is not fault and c.kind in _UNSUPPORTED else c for c in judged]
