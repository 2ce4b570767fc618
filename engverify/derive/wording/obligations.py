"""Checks and reviews that the evidence demands in words, and whether the conclusion answers for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from engverify.derive.wording.conditions import affirmed, reaches_this_case, scope_of
from engverify.derive.wording.demands import comparisons_needed, is_skipped, is_used, uses_another_case
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import BINDING, Force, force_of
from engverify.derive.wording.phrases import Phrase, Word
from engverify.derive.wording.records import Obligation
from engverify.derive.wording.setting import Setting, Source
from engverify.derive.wording.standing import sets_aside
from engverify.derive.wording.vocabulary import concerns, counterparts, narration, pattern, stems
from engverify.reading.words import terms


def obligations_in_words(setting: Setting) -> Iterator[Obligation]:
    if not setting.phrases or not setting.question:
        return
    at = next((phrase for phrase in reversed(setting.phrases) if phrase.decisions), setting.phrases[-1]).text.pin()
    for source in setting.evidence:
        rule, force = source.phrase, force_of(source.phrase)
        if source.item is None or source.item.context_only or force not in BINDING:
            continue
        if reaches_this_case(rule, setting) is False or rule.heavy & setting.excluded_stems - setting.examined_stems:
            continue
        if force is Force.REQUIRED and uses_another_case(rule, setting):
            yield Obligation(rule.text, source.item.number, at, is_displaced=True)
            continue
        if force is Force.REQUIRED and _skips_a_case(source, setting):
            yield Obligation(rule.sentence, source.item.number, at)
            continue
        act = (
            _act(rule) if force is Force.REQUIRED and (not _is_numeric(rule) or _is_passed_by(rule, setting)) else None
        )
        scope, topic = _scope_and_topic(rule, act) if act else ([], [])
        if act and topic and _applies(rule, scope, topic, setting):
            parts = _parts(rule, act, topic)
            answers = [_addressed_by(source, part, setting, is_whole=len(parts) == 1) for part in parts]
            addressed = answers[0] if all(answers) and not _half_done(source, setting) else None
            yield Obligation(rule.text, source.item.number, at, addressed.text if addressed else None)
        else:
            skipped, needed = is_skipped(rule, setting), comparisons_needed(rule, setting)
            adjusts = bool(rule.has("obligations.adjustments"))
            yield Obligation(
                rule.text,
                source.item.number,
                at,
                is_check=False,
                is_skipped=skipped,
                adjusts=adjusts,
                comparisons=needed,
            )


def _is_numeric(rule: Phrase) -> bool:
    """It has a number, other than in a formula that names what to check: "an end shear of W/2"."""
    return rule.has_value and not all(figure.operand for figure in figures_in(rule))


def _is_passed_by(rule: Phrase, setting: Setting) -> bool:
    """The conclusion shows its working, and none of the rule's figures is in it."""
    conditional = any(rule.is_conditional_at(figure.start) for figure in figures_in(rule))
    return (
        setting.shows_working and not conditional and not any(is_used(figure, setting) for figure in figures_in(rule))
    )


def _skips_a_case(source: Source, setting: Setting) -> bool:
    """As in "checked for 50 lb/ft and for 200 lb", where the working has one of them."""
    rule, act = source.phrase, _act(source.phrase)
    if not act or not rule.prose.startswith(" for ", act.end()) or reaches_this_case(rule, setting) is not True:
        return False
    sentence = [each.phrase for each in setting.evidence if each.phrase.sentence is rule.sentence]
    if not re.search(r"\band\b[a-z, ]{0,14} for\b", rule.sentence.content) or any(each.condition for each in sentence):
        return False
    return {is_used(figure, setting) for each in sentence for figure in figures_in(each)} == {True, False}


def _half_done(source: Source, setting: Setting) -> bool:
    """As in "both fibres shall be checked", where the evidence has a top and a bottom and the conclusion only one."""
    takes_the_worse = any(phrase.has("working.lower") and "the two" in phrase.prose for phrase in setting.phrases)
    if not source.phrase.prose.startswith("both ") or takes_the_worse:
        return False
    texts = [
        " ".join(phrase.text.content.replace("_", " ") for phrase in phrases)
        for phrases in ([each.phrase for each in setting.evidence], setting.phrases)
    ]
    found = [[sum(bool(side.search(text)) for side in pair) for text in texts] for pair in counterparts()]
    done = [concluded for given, concluded in found if given == 2]
    return 1 in done and 2 not in done


def _parts(rule: Phrase, act: re.Match[str], topic: list[Word]) -> list[list[Word]]:
    """ "Checked for bending and for shear" demands two checks."""
    if rule.prose.startswith("both ") and (joint := rule.prose.find(" and ", 0, rule.verb_at or 0)) > 0:
        heavy = [word for word in rule.subject if not word.light]
        sides = [[word for word in heavy if (word.start > joint) == later][:1] for later in (False, True)]
        is_a_pair = any(all(side.search(rule.prose) for side in pair) for pair in counterparts())
        return sides if all(sides) and not is_a_pair else [topic]
    if not re.match(r" (?:both )?(?:for|in)\b", rule.prose[act.end() :]) or topic[0].start < act.end():
        return [topic]
    end = re.compile(r" (?:at|under|with|using|against|of|on) |$").search(rule.prose, topic[0].start)
    joints = [match.start() for match in re.finditer(r",| and ", rule.prose[: end.start() if end else None])]
    return [list(part) for _, part in groupby(topic, lambda word: sum(joint < word.start for joint in joints))]


def _act(rule: Phrase) -> re.Match[str] | None:
    for name in ("obligations.checks", "obligations.reviews"):
        for match in pattern(name).finditer(rule.prose):
            follows_modal = re.search(
                r"\b(?:shall|must|to|requires?|is|are)(?: \w+){0,3} $", rule.prose[: match.start()]
            )
            is_adjective = re.search(r"\b(?:the|an?|its) $", rule.prose[: match.start()]) and match[0].endswith(
                ("ed", "n")
            )
            if follows_modal and not is_adjective and not rule.is_conditional_at(match.start()):
                return match
    return None


def _scope_and_topic(rule: Phrase, act: re.Match[str]) -> tuple[list[Word], list[Word]]:
    """The words that say when the rule applies, and those that say what it wants looked at."""
    acts = stems("obligations.checks") | stems("obligations.reviews")
    subject = [word for word in rule.subject if not word.light]
    rest = [word for word in rule.predicate if not word.light and word.stem not in acts]
    if rule.prose.startswith(" that", act.end()):
        rest = rest or [word for word in rule.words if word.start > act.end()]
    markers = stems("grammar.conditions") | stems("grammar.qualifiers")
    condition = [word for word in rule.condition if word.stem not in markers | narration("acts")]
    if rule.prose.startswith(" that", act.end()) and not condition:
        return [], rest
    if act.re is pattern("obligations.reviews"):
        return condition + subject, rest + [word for word in rule.words if word.start == act.start()]
    if rest and re.match(r" (?:both )?(?:for|against|that|to|in(?! accordance))\b", rule.prose[act.end() :]):
        return condition + subject, rest
    modifier = pattern("grammar.modifiers").search(rule.prose, 0, rule.verb_at or 0)
    cut = modifier.start() if modifier else len(rule.prose)
    head = [word for word in subject if word.start < cut]
    return condition + [word for word in subject if word not in head], head or rest


def _applies(rule: Phrase, scope: list[Word], topic: list[Word], setting: Setting) -> bool:
    asked = [source.phrase for source in setting.question]
    topics = {word.stem for word in topic}
    if topics & setting.excluded_stems or any(
        re.search(r"\bonly\b", phrase.prose)
        and re.search(r"question|asked|scope|check", phrase.prose)
        and not topics & phrase.stems
        for phrase in asked
    ):
        return False
    # The question may itself report the check as done, or the concern as prevented.
    if any(
        not phrase.asks and len(topics & phrase.stems) > len(topics) / 2 and not phrase.has_value for phrase in asked
    ):
        return False
    if any(
        word.light and word.stem not in setting.question_stems for word in scope_of(rule)
    ) and not rule.prose.startswith("before"):
        return False
    # "Only up to 5 m; longer spans shall be …" is the other branch of a condition that the numbers decide.
    sentence = [each.phrase for each in setting.evidence if each.phrase.sentence is rule.sentence]
    follows_a_range = any(each.has_value for each in sentence[: sentence.index(rule)])
    opener = rule.subject[0].stem if rule.subject else ""
    branch = rule.sentence.content[: rule.sentence.content.find(rule.text.content)].rpartition("; ")[2] + rule.prose
    if opener in narration("comparisons") or (follows_a_range and re.match(r"(?:\w+er|such) ", branch)):
        return False
    if not scope:
        return not rule.condition
    facts = [*asked, *(s.phrase for s in setting.evidence if force_of(s.phrase) is None)]
    if affirmed(scope, facts) is False:
        return bool(rule.has("grammar.exceptions"))
    said = {(word.stem, word.negated) for phrase in (*asked, *setting.phrases) for word in phrase.words}
    present = sum((word.stem, word.negated) in said for word in scope) > 0.75 * len(scope)
    if rule.prose.startswith("before"):
        # A step of the method, not a state of the subject: it is enough that the conclusion goes near it.
        present = any((word.stem, False) in said for word in rule.condition)
    return present and not rule.has("grammar.exceptions")


def _addressed_by(source: Source, topic: list[Word], setting: Setting, *, is_whole: bool) -> Phrase | None:
    """The first sentence that shares the check's terms, works with its figures, or cites an item on nothing else."""
    asked = setting.question_stems
    wanted = {word.stem for word in topic}
    distinctive = wanted - asked or wanted
    kindred = {stem for concern in concerns() if concern.raised_by & wanted for stem in concern.examined_by}
    related = kindred - asked or (kindred - wanted if wanted <= asked else set())
    figures = _figures_for(distinctive | kindred, setting)
    siblings = [each for each in setting.evidence if each.item is source.item]
    earlier = siblings[: [each.phrase.sentence for each in siblings].index(source.phrase.sentence)]
    # What follows an obligation in its item says how to meet it; what comes before may be what was cited.
    on_nothing_else = all(distinctive & each.sentence_stems for each in earlier) or source.phrase.prose.startswith(
        "both "
    )
    if not is_whole and wanted <= {stem for each in setting.question if each.phrase.asks for stem in each.phrase.stems}:
        return setting.phrases[-1]  # It is the answer itself, which the numbers check.
    for sentence in setting.sentences:
        if any(phrase.negated and phrase.has("asides.limitations") for phrase in sentence):
            continue
        # Subscripts count: L_bearing is a bearing check.
        said = {stem for phrase in sentence for stem in phrase.stems} | set(terms(sentence[0].sentence.content))
        if len(distinctive & said) >= len(distinctive) / 2 or related & said:
            return sentence[0]
        if any(figure.value in figures for phrase in sentence for figure in figures_in(phrase)):
            return sentence[0]
        cites = source.item in setting.cited_nearby(sentence[0])
        if cites and ((on_nothing_else and is_whole) or any(map(sets_aside, sentence))):
            return sentence[0]
    return None


def _figures_for(topic: set[str], setting: Setting) -> set[float]:
    """The figure that follows each of the topic's words in the sources, unless another thing has it too."""
    own: set[float] = set()
    others: set[float] = {0, 1, 2, 3, 4}
    for source in setting.sources:
        phrase, start = source.phrase, 0
        for figure in figures_in(phrase):
            lead = set(terms(phrase.text.content[start : figure.start]))
            (own if lead & topic else others).add(figure.value)
            start = figure.end
    return own - others
