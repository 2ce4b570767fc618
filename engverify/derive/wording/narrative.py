"""Whether what a clause says was used, or passed over, agrees with the working."""

from __future__ import annotations

import re

from engverify.derive.wording.conditions import reaches_this_case
from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import Link, Phrase
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting
from engverify.derive.wording.standing import Provision, provisions_meant, sets_aside
from engverify.derive.wording.vocabulary import pattern, stems
from engverify.reading.citations import without_citations
from engverify.reading.words import word_lists

# Small whole numbers are everywhere, so they tie nothing to anything.
_COMMONPLACE = frozenset({0.0, 1.0, 2.0, 3.0, 4.0})
_MARK = re.compile(r"\d+\.\d+|\d{2,}|\w+_\w+")
_A_FRACTION = re.compile(r"/ ?[234]\b(?![.,]\d)|\b0\.(?:5|25|75|33|66|67)|[½⅓⅔¼¾]|\\frac")


def at_odds_with_working(claim: Phrase, setting: Setting) -> Ruling | None:
    sentence = setting.sentence_of(claim)
    supposed = claim.has("grammar.hypotheticals") or sentence[0].prose.startswith(("if ", "were ", "had "))
    if not setting.computes or claim.condition or supposed:
        return None
    if claim.negated and claim.verb_at is not None and (why := _denies_its_choice(claim, setting)):
        return Ruling(Kind.UNDECIDED, why)
    if claim.has_value or not setting.evidence:
        return None
    if rejected := _uses_the_method_it_rejects(claim, setting):
        return rejected
    if sets_aside(claim):
        return _uses_what_it_sets_aside(claim, setting)
    return None if claim.negated else _invokes_in_vain(claim, setting)


def _denies_its_choice(claim: Phrase, setting: Setting) -> str | None:
    selecting = pattern("working.selecting").search(claim.prose, claim.verb_at or 0)
    denies = (selecting and claim.is_negated_at(selecting.start())) or re.search(r"\bnot the \w+er\b", claim.prose)
    if not denies or re.search(r"\bno\b", claim.prose):
        return None
    sentence = setting.sentence_of(claim)
    at = sentence.index(claim)
    # A clause with no subject of its own has that of the one before.
    about = sentence[max(0, at - (not claim.subject)) : at + 1]
    if any(each.has("working.severe") for each in about) and not any(each.has("working.lenient") for each in about):
        # That two figures differ is no reason to take the easier.
        is_drawn = claim.link is Link.CONSEQUENCE and not any(each.has_value for each in sentence[:at])
        is_reasoned = any(each.link is Link.REASON for each in sentence) or is_drawn
        return None if is_reasoned else "Nothing shows that the more demanding value may be passed over."
    goes_on = _is_kept_by_rank(claim, setting) or _is_kept_by_name(claim, setting)
    return "The working goes on with that value." if goes_on else None


def _is_kept_by_rank(claim: Phrase, setting: Setting) -> bool:
    """As in "the lower is not used", after two figures of which the higher never appears again."""
    head = claim.prose[: claim.verb_at]
    lower, higher = (pattern(name).search(head) for name in ("working.lower", "working.higher"))
    earlier = next((each for each in setting.before(claim) if each.has_value), None)
    if not (lower or higher) or not earlier or not (offered := _results(setting.sentence_of(earlier))):
        return False
    alike = sorted({figure.value for figure in offered if figure.unit == offered[-1].unit}, reverse=not lower)
    elsewhere = _values_outside(setting.sentence_of(earlier), setting)
    sourced = {figure.value for source in setting.evidence for figure in figures_in(source.phrase)}
    return len(alike) == 2 and set(alike) <= sourced and alike[1] not in elsewhere


def _is_kept_by_name(claim: Phrase, setting: Setting) -> bool:
    """The one result that the clause's subject names, or that its sentence opens with, is used further on."""
    sentence = setting.sentence_of(claim)
    subject = {word.stem for word in claim.subject if not word.light}
    labelled = [each for each in setting.before(claim) if subject and each.heavy == subject and each.verb_at is None]
    home = setting.sentence_of(labelled[0]) if labelled else sentence
    if subject and not labelled:
        return False
    given = {figure.value for source in setting.question for figure in figures_in(source.phrase)} | _COMMONPLACE
    # A clause with no subject of its own speaks of the clause before.
    spoken_of = setting.before(claim)[:1] if not claim.subject and claim is not sentence[0] else ()
    own = [figure.value for figure in _results(spoken_of) or _results(home) if figure.value not in given]
    later = [phrase for each in setting.sentences[setting.sentences.index(home) + 1 :] for phrase in each]
    return len(own) == 1 and any(figure.value == own[0] for phrase in later[-3:] for figure in figures_in(phrase))


def _uses_what_it_sets_aside(claim: Phrase, setting: Setting) -> Ruling | None:
    cited = setting.cited(claim)
    provisions = [provision for provision in setting.provisions if provision[0].item in cited]
    if len(provisions) != 1 or not claim.has("scope.inapplicable") or claim.heavy - provisions[0][0].sentence_stems:
        return None
    if len(provisions[0]) > 1 or any(not word.light and word.start > (claim.verb_at or 0) for word in claim.words):
        return None
    own = {figure.value for figure in figures_in(provisions[0][0].phrase)} - _COMMONPLACE
    for sentence in setting.sentences if not claim.subject else ():
        if any(each.negated or sets_aside(each) for each in sentence):
            continue
        is_cited = "=" in sentence[0].sentence.content and setting.cited_nearby(sentence[0]) == cited
        is_decided_on = any(each.decisions for each in sentence) and own & {f.value for f in _results(sentence)}
        if is_cited or (is_decided_on and len(setting.sentence_of(claim)) == 1):
            return Ruling(Kind.UNDECIDED, "The working relies on it all the same.", provisions[0][:1])
    return None


def _uses_the_method_it_rejects(claim: Phrase, setting: Setting) -> Ruling | None:
    """As in "the formula does not apply", where the working follows every formula that can be meant."""
    rejects = claim.has("scope.inapplicable") or (claim.negated and claim.has("working.selecting"))
    if not rejects or not any(word.stem in stems("working.methods") for word in claim.subject):
        return None
    cited = setting.cited(claim)
    formulas = [each for each in setting.provisions if _is_a_formula(each)]
    meant = [each for each in formulas if not cited or each[0].item in cited]
    ordinals = word_lists("sources")["ordinals"][: len(meant)]
    meant = [meant[at] for at, word in enumerate(ordinals) if word in claim.prose.split()] or meant
    # With no other method to turn to, any working that follows is by this one.
    goes_on = meant == formulas and any("=" in each.text.content for each in setting.after(claim))
    if not meant or not (goes_on or all(_follows(each, claim, setting) for each in meant)):
        return None
    return Ruling(Kind.UNDECIDED, "The working follows it all the same.", meant[0][:1])


def _is_a_formula(provision: Provision) -> bool:
    """As opposed to a stated value, such as "ρ = 998 kg/m³"."""
    return bool(
        re.search(r"= ?(?![\d.,]+(?: ?[^\s(]+)?(?:[,;.]?$|[,;] | and ))\S", provision[0].phrase.sentence.content)
    )


def _follows(formula: Provision, claim: Phrase, setting: Setting) -> bool:
    """Working outside the clause's sentence cites the formula's item, or has all of its constants."""
    working = [each for each in setting.phrases if "=" in each.text.content and each.sentence is not claim.sentence]
    siblings = [each for each in setting.provisions if each[0].item is formula[0].item and _is_a_formula(each)]
    if len(siblings) == 1 and any(formula[0].item in setting.cited_nearby(phrase) for phrase in working):
        return True
    constants = set(_MARK.findall(formula[0].phrase.sentence.content.partition("=")[2]))
    return bool(constants) and constants <= {mark for each in working for mark in _MARK.findall(each.text.content)}


def _leaves_no_mark(claim: Phrase, setting: Setting) -> bool:
    """An adjustment that is said to apply has to show in the working: by a fraction, figure or symbol."""
    if not {word.stem for word in claim.subject} & stems("working.adjusting"):
        return False
    working = " ".join(each.text.content for each in setting.phrases if "=" in each.text.content)
    if claim.stems & stems("working.fractions"):
        return not _A_FRACTION.search(without_citations(working))
    cited = setting.cited_nearby(claim)
    passage = " ".join(text.content for item in cited for text in item.passage.sentences)
    is_cited_again = any(
        each.has_value and each.sentence is not claim.sentence and set(cited) & set(setting.cited_nearby(each))
        for each in setting.phrases
    )
    marks = set(_MARK.findall(passage))
    has_a_table = any(item.passage.tables for item in cited)
    return (
        bool(marks)
        and not is_cited_again
        and not has_a_table
        and "%" not in passage
        and marks.isdisjoint(_MARK.findall(working))
    )


def _invokes_in_vain(claim: Phrase, setting: Setting) -> Ruling | None:
    """The clause says that a provision applies, though the question rules it out or the working ignores it."""
    invoking = pattern("working.invoking").search(claim.prose, claim.verb_at or 0)
    if not invoking or claim.verb_at is None or re.search(r"\bonly\b", claim.prose):
        return None
    general = claim.has("scope.coverage") and claim.link is not Link.CONSEQUENCE
    provisions = provisions_meant(claim, setting)
    if general or not provisions:
        return None
    if all(reaches_this_case(provision[0].phrase, setting) is False for provision in provisions):
        why = "The question puts this case outside that provision."
        return Ruling(Kind.FALSE_PREMISE, why, provisions[0][:1], decisive=False)
    if setting.shows_working and (_leaves_no_mark(claim, setting) or _yields_to_a_rival(claim, provisions, setting)):
        return Ruling(Kind.UNDECIDED, "Nothing in the working applies it.", provisions[0][:1])
    if (
        setting.shows_working
        and force_of(claim) is not Force.REQUIRED
        and all(_is_idle(each, setting) for each in provisions)
    ):
        return Ruling(Kind.UNDECIDED, "None of its figures is in the working.", provisions[0][:1])
    return None


def _yields_to_a_rival(claim: Phrase, provisions: list[Provision], setting: Setting) -> bool:
    """It is one of several formulas, each for its own case, and the only working cites another."""
    rivals = [each for each in setting.provisions if _is_a_formula(each) and any(s.phrase.condition for s in each)]
    working = [each for each in setting.phrases if "=" in each.text.content]
    followed = {item for phrase in working for item in setting.cited_nearby(phrase)}
    if not all(each in rivals and each[0].item not in followed for each in provisions):
        return False
    return any(each[0].item in followed for each in rivals) and set(working).isdisjoint(setting.after(claim))


def _is_idle(provision: Provision, setting: Setting) -> bool:
    """It gives a figure on a condition, and the conclusion does not have that figure."""
    phrases = [source.phrase for source in provision]
    if not any(phrase.condition for phrase in phrases) or "=" in phrases[0].sentence.content:
        return False
    own = {f.value for phrase in phrases for f in figures_in(phrase) if not phrase.is_conditional_at(f.start)}
    used = {round(value * scale, 6) for value in _values_outside((), setting) for scale in (1, 100)}
    own -= _COMMONPLACE
    return bool(own) and not any({value, 100 + value, 100 - value} & used for value in own)


def _results(phrases: tuple[Phrase, ...]) -> list[Figure]:
    return [figure for phrase in phrases for figure in figures_in(phrase) if not figure.operand]


def _values_outside(sentence: tuple[Phrase, ...], setting: Setting) -> set[float]:
    return {figure.value for phrase in setting.phrases if phrase not in sentence for figure in figures_in(phrase)}
