"""Clauses that read like narration and yet assert something: they stand only if the case bears them out."""

from __future__ import annotations

import re

from engverify.derive.wording.echoes import echo
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import ADVISORY, Force, force_of, is_attributed
from engverify.derive.wording.margins import has_margin_language
from engverify.derive.wording.phrases import VALUE, Link, Phrase, Word, whole_sentence
from engverify.derive.wording.records import Kind
from engverify.derive.wording.remarks import leaves_the_answer, narrates
from engverify.derive.wording.setting import Ruling, Setting
from engverify.derive.wording.standing import sets_aside
from engverify.derive.wording.vocabulary import narration, pattern, stems, synonyms


def disowned(claim: Phrase) -> Ruling | None:
    """As in "it is false that 2 + 2 = 4", where to check the relation would prove the opposite of the claim."""
    if _denies_a_value(claim):
        return Ruling(Kind.UNDECIDED, "It says only what the value is not. Say what it is, and that can be checked.")
    denial = claim.has("scope.denials") or _denies_its_relation(claim)
    if not denial or claim.is_negated_at(denial.start()) or claim.has("working.suppositions") or claim.condition:
        return None
    return Ruling(Kind.UNDECIDED, "It denies a statement. Say what does hold, and that can be checked.")


def _denies_a_value(claim: Phrase) -> bool:
    """As in "the stress is not 200 MPa", with no "but 180 MPa": to trace the figure would prove the opposite."""
    denied = re.search(rf"\b(?:is|are|was|equals?)(?: not|n't) (?:equal to )?{VALUE}", claim.prose)
    figures = figures_in(whole_sentence(claim.sentence))
    return (
        bool(denied)
        and len(figures) == 1
        and claim.link is Link.NONE
        and claim.prose.endswith(".")
        and not claim.condition
    )


def _denies_its_relation(claim: Phrase) -> re.Match[str] | None:
    if not re.search(r"\d[^=<>≤≥]*[=<>≤≥]|[<>≤≥]", claim.text.content):
        return None
    return claim.has("scope.doubts") or re.search(r"(?i)^not \d|(?:\bnot|n't) [=<>≤≥]", claim.text.content)


def unconfirmed(claim: Phrase, setting: Setting) -> Ruling | None:
    """What becomes of a clause with no number that was taken for part of the working, if it is more than that."""
    if _is_a_statement(claim, setting) and _is_a_closing_remark(claim, setting) and not _sums_up(claim, setting):
        return _unless_echoed(claim, setting, "It comes after the working, and neither that nor a source shows it.")
    return ungrounded(claim, setting)


def ungrounded(claim: Phrase, setting: Setting) -> Ruling | None:
    """A premise that puts the case under a provision, in words that the question never used."""
    if _is_a_statement(claim, setting) and _is_a_ground(claim, setting) and _brings_in_a_circumstance(claim, setting):
        return _unless_echoed(claim, setting, "The question does not say so.")
    return None


def _is_a_statement(claim: Phrase, setting: Setting) -> bool:
    return not claim.has_value and claim.verb_at is not None and bool(setting.question) and setting.computes


def _unless_echoed(claim: Phrase, setting: Setting, why: str) -> Ruling:
    return echo(claim, setting, is_ground=False) or Ruling(Kind.UNDECIDED, why)


def _is_a_closing_remark(claim: Phrase, setting: Setting) -> bool:
    """A sentence of its own, with no reason, citation or later figure to tie it to the working."""
    is_untied = claim.link is Link.NONE or bool(claim.has("scope.additions"))
    is_alone = len(setting.sentence_of(claim)) == 1 and is_untied and not setting.cited(claim)
    return is_alone and not any(later.has_value for later in setting.phrases[setting.phrases.index(claim) :])


def _sums_up(claim: Phrase, setting: Setting) -> bool:
    """It tells again what was done or found, and passes no judgement that the working did not."""
    if claim.has("asides.speakers") or claim.has("margins.slim") or has_margin_language(claim):
        return True
    if claim.has("working.judging") and not _is_about_a_named_value(claim):
        return False
    lays_down = is_attributed(claim) and force_of(claim) not in (None, Force.OPTIONAL, *ADVISORY)
    if lays_down or (claim.has("scope.inapplicable") and not claim.stems & stems("working.chores")):
        return _names_a_provision(claim, setting)
    if claim.has("working.agreeing") and not claim.negated and not claim.has("working.disagreeing"):
        return _sources_share_a_figure(setting)
    if claim.has("working.including"):
        return _is_borne_out(claim, setting)
    if claim.has("scope.additions") and ("can" in claim.prose.split() or claim.heavy - setting.label_stems):
        return False
    if claim.negated:
        return _denies_only_a_step(claim, setting) and (not setting.novel(claim.predicate[-1:]) or narrates(claim))
    if claim.stems & (narration("talk") | stems("working.chores")) or narrates(claim):
        return not setting.novel(claim.predicate[-1:]) or narrates(claim)
    found = setting.label_stems | narration("quantities") | narration("counts")
    warns = setting.fails and claim.has("working.hazards")
    return not claim.subject or bool(warns) or any(word.stem in found for word in claim.predicate)


def _denies_only_a_step(claim: Phrase, setting: Setting) -> bool:
    """It says that something plays no part, or draws a contrast. Any other denial is a fact of its own."""
    if claim.prose.startswith("no ") or ", not " in claim.prose or claim.stems & stems("working.chores"):
        return True
    if claim.has("working.agreeing") or claim.has("working.matching"):
        return len(setting.packet.evidence) > 1 and not stems("working.own_work") & claim.stems
    if sets_aside(claim) or leaves_the_answer(claim):
        return True
    return bool(claim.has("working.applicability")) and not _is_an_input(claim, setting)


def _is_an_input(claim: Phrase, setting: Setting) -> bool:
    """Its subject is a plain term of a rule that says how to calculate: "the area", but not "the smaller area"."""
    subject = {word.stem for word in claim.subject}
    methods = (source.phrase for source in setting.evidence if source.phrase.has("working.operations"))
    return bool(subject) and any(subject <= method.stems for method in methods)


def _is_about_a_named_value(claim: Phrase) -> bool:
    """As in "the fouled value is the conservative choice"."""
    return len(claim.subject) > 1 and claim.subject[-1].stem in narration("talk") and bool(claim.heavy)


def _is_borne_out(claim: Phrase, setting: Setting) -> bool:
    """What is said to be included is in the working, and what is said not to be applied is not."""
    thing = {word.stem for word in claim.subject if not word.light} or {word.stem for word in claim.subject}
    is_worked = thing <= frozenset().union(*(each.stems for each in setting.before(claim)))
    is_provided_for = any(thing <= source.sentence_stems for source in setting.evidence)
    return not is_worked and not is_provided_for if claim.has("grammar.negators") else is_worked or is_provided_for


def _names_a_provision(claim: Phrase, setting: Setting) -> bool:
    """It says which provision is meant: "the limit" could be any, and so could one named by the thing designed."""
    return bool(claim.heavy - setting.question_stems) or any(not word.light for word in claim.subject)


def _worked_stems(claim: Phrase, setting: Setting) -> frozenset[str]:
    return setting.question_stems.union(*(each.stems for each in setting.before(claim)))


def _sources_share_a_figure(setting: Setting) -> bool:
    items: dict[tuple[float, str], set[int]] = {}
    for source in setting.evidence:
        for figure in figures_in(source.phrase):
            items.setdefault((figure.value, figure.unit), set()).add(source.item.number if source.item else 0)
    return any(len(numbers) > 1 for numbers in items.values())


def _is_a_ground(claim: Phrase, setting: Setting) -> bool:
    """Something is drawn from it, and it is drawn from nothing."""
    first, *rest = setting.sentence_of(claim)
    return claim is first and any(each.link is Link.CONSEQUENCE for each in rest[:1])


def _brings_in_a_circumstance(claim: Phrase, setting: Setting) -> bool:
    """A question would mention what is there, so only the absence of a thing may be taken from its silence."""
    if re.search(rf"\bnot {pattern('grammar.privatives').pattern}", claim.prose):
        return True
    predicate = [word for word in claim.words if word.start > (claim.verb_at or 0) and not word.negated]
    unasked = {
        word.stem for word in predicate if not word.light and not word.name and not _is_given(word, claim, setting)
    }
    return len(unasked) > 1 and any(
        unasked <= source.sentence_stems and source.phrase.has_value for source in setting.evidence
    )


def _is_given(word: Word, claim: Phrase, setting: Setting) -> bool:
    return not _worked_stems(claim, setting).isdisjoint({word.stem, *synonyms().get(word.stem, ())})
