"""Gives every clause of the conclusion its kind. The first test that settles a clause wins."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.derive.wording.asides import aside, is_limitation, is_remedy
from engverify.derive.wording.conditions import reaches_this_case
from engverify.derive.wording.confirming import disowned, unconfirmed, ungrounded
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import BINDING, Force, force_of
from engverify.derive.wording.limits import changed_standing
from engverify.derive.wording.margins import unearned_margin
from engverify.derive.wording.narrative import at_odds_with_working
from engverify.derive.wording.obligations import obligations_in_words
from engverify.derive.wording.orderings import reversed_comparison
from engverify.derive.wording.phrases import Link, Phrase
from engverify.derive.wording.preconditions import judge_preconditions
from engverify.derive.wording.premises import false_premise
from engverify.derive.wording.promises import unbacked_promise
from engverify.derive.wording.reach import widened
from engverify.derive.wording.records import Clause, Kind, Wording
from engverify.derive.wording.remarks import UNSAID, judge_remark, narrates
from engverify.derive.wording.restating import Match, best_match
from engverify.derive.wording.setting import Ruling, Setting
from engverify.derive.wording.standing import imposed, misreported_waiver, softened
from engverify.derive.wording.verdicts import is_volunteered, judge_verdict
from engverify.model.packet import Packet

_ESTABLISHED = (Kind.RESTATEMENT, Kind.INFERENCE)
_UNSUPPORTED = (Kind.UNSOURCED_FIGURE, Kind.WIDENED, Kind.UNTRACED, Kind.UNDECIDED)
_FAULTS = (Kind.NEGATED, Kind.SWAPPED, Kind.CHANGED_MODALITY, Kind.FALSE_PREMISE, Kind.UNEARNED_MARGIN, Kind.WIDENED)
_SOFTENED = ((Force.DISCOURAGED, Force.FORBIDDEN), (Force.ADVISED, Force.REQUIRED))


def judge_wording(packet: Packet) -> Wording:
    setting = Setting(packet)
    clauses: list[Clause] = []
    for sentence in setting.sentences:
        judged = [_clause(phrase, _judge(phrase, setting), setting) for phrase in sentence]
        clauses += _one_fault_each(_with_inferences(sentence, judged, setting))
    clauses = _with_refusals_grounded(clauses, setting)
    rejections = {phrase.text for phrase in setting.phrases if is_volunteered(phrase, setting)}
    volunteered = tuple(clause for clause in clauses if clause.kind is Kind.DECISION and clause.text in rejections)
    obligations, premises = tuple(obligations_in_words(setting)), tuple(judge_preconditions(setting))
    return Wording(tuple(clauses), obligations, premises, volunteered)


def _with_refusals_grounded(clauses: list[Clause], setting: Setting) -> list[Clause]:
    """A refusal stands on a binding rule that the conclusion restates, where nothing that it says is at fault."""
    firm = (s.phrase for s in setting.evidence if force_of(s.phrase) in BINDING or " only " in s.phrase.prose)
    binding = {rule.text for rule in firm if reaches_this_case(rule, setting) is not False}
    rules = tuple(text for each in clauses if each.kind is Kind.RESTATEMENT for text in each.sources if text in binding)
    refusals = {each.text for each in setting.phrases if each.decisions and not each.decisions[0].favourable}
    if setting.computes or not rules or any(each.kind in _FAULTS for each in clauses):
        return clauses
    return [
        replace(each, kind=Kind.INFERENCE, why="", sources=rules)
        if each.kind is Kind.UNDECIDED and each.text in refusals
        else each
        for each in clauses
    ]


def _clause(claim: Phrase, ruling: Ruling, setting: Setting) -> Clause:
    sources = tuple(source.phrase.text for source in ruling.sources)
    decisive = _is_decisive(claim, setting) if ruling.decisive is None else ruling.decisive
    return Clause(claim.text, claim.sentence, ruling.kind, ruling.why, sources, decisive)


def _judge(claim: Phrase, setting: Setting) -> Ruling:
    ruling = _first_ruling(claim, setting)
    # To use the words of a rule is not to show that this case falls under it.
    borrows = ruling.kind is Kind.RESTATEMENT and all(s.item and s.phrase.has_value for s in ruling.sources)
    if borrows and not force_of(claim) and (ground := ungrounded(claim, setting)):
        return ground
    is_unexamined = ruling.kind is Kind.WORKING and not ruling.sources
    return (unconfirmed(claim, setting) if is_unexamined else None) or ruling


def _first_ruling(claim: Phrase, setting: Setting) -> Ruling:
    if premise := false_premise(claim, setting) or disowned(claim):
        return premise
    if setting.is_declared(claim):
        return _declaration(claim, setting)
    if claim.has_value and (change := changed_standing(claim, setting) or _misreported_rule(claim, setting)):
        return change
    if rule := imposed(claim, setting) or softened(claim, setting) or misreported_waiver(claim, setting):
        return rule
    if margin := unearned_margin(claim, setting):
        return Ruling(Kind.UNEARNED_MARGIN, margin)
    if is_limitation(claim):
        return Ruling(Kind.LIMITATION)
    if is_remedy(claim, setting):
        return Ruling(Kind.REMEDY)
    if what := aside(claim, setting):
        return Ruling(Kind.ASIDE, what)
    if reach := widened(claim, setting) or unbacked_promise(claim, setting):
        return Ruling(Kind.WIDENED, reach)
    if comparison := reversed_comparison(claim, setting):
        return comparison
    if not claim.decisions and (mismatch := at_odds_with_working(claim, setting)):
        return mismatch
    left_to_numbers = claim.states_value or (claim.decisions and setting.computes)
    if not left_to_numbers and (restated := _restated(claim, setting)):
        return restated
    return judge_verdict(claim, setting) if claim.decisions else judge_remark(claim, setting)


def _declaration(claim: Phrase, setting: Setting) -> Ruling:
    """A declaration needs no source, but cannot hide a contradiction."""
    match = None if claim.has_value else best_match(claim, setting)
    if match and match.kind in (Kind.FALSE_PREMISE, Kind.NEGATED):
        return Ruling(match.kind, match.why, (match.source,), decisive=True)
    return Ruling(Kind.DECLARATION)


def _is_decisive(claim: Phrase, setting: Setting) -> bool:
    """The clause is the answer, or something is concluded from it."""
    sentence = setting.sentence_of(claim)
    concludes = any(phrase.link is Link.CONSEQUENCE for phrase in sentence[sentence.index(claim) :])
    return concludes or claim.link is Link.REASON or not setting.computes or len(setting.sentences) == 1


def _restated(claim: Phrase, setting: Setting) -> Ruling | None:
    is_label = claim.verb_at is None and not claim.prose.endswith(".") and not claim.negated
    if is_label or not (match := best_match(claim, setting)):
        return None
    if match.kind is Kind.RESTATEMENT:
        if _adds_to(match, claim, setting):
            return None
        # A number, or a ruling on which result is used, is for the numbers to confirm.
        if claim.has_value or (setting.computes and narrates(claim) and force_of(claim) is None):
            return Ruling(Kind.WORKING, sources=(match.source,))
        return Ruling(Kind.RESTATEMENT, sources=(match.source,))
    # "The factor does not apply" speaks of this case, where the source speaks of the rule.
    of_this_case = claim.has_value or (match.kind is not Kind.FALSE_PREMISE and claim.has("working.applicability"))
    if setting.computes and of_this_case and match.kind is not Kind.CHANGED_MODALITY:
        return None
    # Only the numbers could show whether a waived check would change the answer.
    waives = setting.computes and match.kind is Kind.CHANGED_MODALITY and force_of(claim) is Force.OPTIONAL
    return Ruling(match.kind, match.why, (match.source,), decisive=False if waives else None)


def _misreported_rule(claim: Phrase, setting: Setting) -> Ruling | None:
    """A rule whose numbers are only names, such as a status code or a version, is judged as words."""
    if not force_of(claim) or not _has_only_names(claim) or not (match := best_match(claim, setting)):
        return None
    rule = match.source.phrase
    same_names = {figure.value for figure in figures_in(claim)} <= {figure.value for figure in figures_in(rule)}
    if match.kind is Kind.CHANGED_MODALITY and same_names and _has_only_names(rule):
        return Ruling(match.kind, match.why, (match.source,), decisive=True)
    return None


def _has_only_names(phrase: Phrase) -> bool:
    bounded = any(phrase.has(name) for name in ("bounds.minimum", "bounds.maximum", "working.comparing"))
    return not bounded and not re.search(r"[=<>≤≥%]|\bup to\b", phrase.text.content)


def _adds_to(match: Match, claim: Phrase, setting: Setting) -> bool:
    """The clause says what the source says, and more."""
    source = match.source
    if claim.has("scope.licences") and force_of(source.phrase) is not Force.PERMITTED:
        return not source.phrase.has("scope.licences")
    added = setting.novel(claim.words)
    unsaid = [word for word in claim.predicate if word.stem not in source.passage_stems]
    if unsaid and re.search(r"\bcan also\b", claim.prose):
        return True
    if force_of(claim) is None and len(unsaid) > len(claim.predicate) / 2:
        return True
    return len(added) > 1 or bool(added and (match.coverage < 0.7 or re.search(r"\b(?:and|also)\b", claim.prose)))


def _with_inferences(sentence: tuple[Phrase, ...], judged: list[Clause], setting: Setting) -> list[Clause]:
    """Accepts what is concluded, in the packet's own terms, from a premise that was restated."""
    for index, claim in enumerate(sentence):
        if judged[index].kind is not Kind.UNDECIDED or claim.decisions or judged[index].why != UNSAID:
            continue
        for at, premise in enumerate(sentence):
            is_ground = premise.link is Link.REASON or (at < index and claim.link is Link.CONSEQUENCE)
            if is_ground and judged[at].kind in _ESTABLISHED and _follows(claim, premise, setting):
                judged[index] = replace(judged[index], kind=Kind.INFERENCE, why="", sources=judged[at].sources)
    return judged


def _follows(claim: Phrase, premise: Phrase, setting: Setting) -> bool:
    claimed, given = force_of(claim), force_of(premise)
    if claimed or given:
        same_matter = all(word.light for word in claim.words) or bool(claim.stems & premise.stems)
        return same_matter and (claimed is given or (claimed, given) in _SOFTENED)
    # A source that says which things have a property withholds it from the rest.
    predicate = {word.stem for word in claim.predicate if not word.light}
    granted = ({word.stem for word in source.phrase.predicate if not word.negated} for source in setting.evidence)
    return claim.negated == any(predicate and predicate <= stems for stems in granted)


def _one_fault_each(judged: list[Clause]) -> list[Clause]:
    """One root cause gives one finding: the sentence's other unsupported clauses go with its first fault."""
    fault = next((clause for kinds in (_FAULTS, _UNSUPPORTED) for clause in judged if clause.kind in kinds), None)
    return [
        replace(clause, kind=Kind.DEPENDENT) if clause is not fault and clause.kind in _UNSUPPORTED else clause
        for clause in judged
    ]
