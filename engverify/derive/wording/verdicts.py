"""Verdicts: is the subject one that was examined, and, where no number decides, do the rules and facts?"""

from __future__ import annotations

import re

from engverify.derive.wording.conditions import affirmed, condition_holds
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import CITATION, VALUE, Phrase, Word
from engverify.derive.wording.reach import listed
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source
from engverify.derive.wording.vocabulary import force_stems, narration, opposites, pattern, stems

# In characters: "a 40 kN steel skip", "a rope of 200 mm²".
_NEAR = 20
_ON_ONE_ITEM = re.compile(rf"(?:satisf|meet|compl|violat|breach)\w* (?:with )?{CITATION}")
# With "the" or "this", the purpose is the one in hand under another name.
_PURPOSE = re.compile(
    r"\b(?:for|against|under|during|in) (?!the |this |that |these |both |your |its |our |each )[a-z -]+"
)


def judge_verdict(claim: Phrase, setting: Setting) -> Ruling:
    if uncovered := _uncovered(claim, setting):
        return Ruling(Kind.WIDENED, uncovered)
    if setting.computes:
        return Ruling(Kind.DECISION)
    met, sources = _rules_met(claim, setting)
    # To "must it be done?", a bare "yes" is not a favourable verdict.
    asks_what_is_required = any(s.phrase.asks and force_of(s.phrase) is Force.REQUIRED for s in setting.question)
    if not sources or (asks_what_is_required and claim.prose.strip(" .,!") in ("yes", "no")):
        return Ruling(Kind.UNDECIDED, "No calculation, and no rule in the evidence, settles this verdict.")
    if all(decision.favourable == met for decision in claim.decisions):
        return Ruling(Kind.INFERENCE, sources=sources)
    return Ruling(Kind.NON_SEQUITUR, f"On the stated facts, the rule is {'met' if met else 'not met'}.", sources)


def is_volunteered(claim: Phrase, setting: Setting) -> bool:
    """A bare rejection, as in "The design fails.", of something on which no verdict was asked."""
    if len(setting.sentence_of(claim)) != 1 or claim.has_value or not claim.decisions:
        return False
    rejects = [each for each in setting.phrases if any(not decision.favourable for decision in each.decisions)]
    requests = [source.phrase for source in setting.question if source.phrase.asks]
    return rejects[:1] == [claim] and bool(requests) and not any(map(_asks_for_a_verdict, requests))


def _asks_for_a_verdict(request: Phrase) -> bool:
    opener = pattern("grammar.auxiliaries").pattern
    return bool(
        re.search(rf"(?:^|, |\band |\bso )(?:{opener})|\b(?:whether|if|check|verify|confirm|assess)\b", request.prose)
    )


def _uncovered(claim: Phrase, setting: Setting) -> str | None:
    """Why the verdict is on something other than what was asked about or computed, if it is."""
    own = {at for decision in claim.decisions for at in range(decision.start, decision.end)}
    novel = setting.novel(word for word in claim.words if not word.conditional and word.start not in own)
    chatter = stems("asides.courtesies") | stems("asides.signposts")
    subject = [word for word in claim.subject if not word.light and not word.name and word.stem not in chatter]
    novel = [word for word in novel if word.stem not in chatter]
    if setting.sources:
        new_subject = bool(subject) and all(word in novel for word in subject)
        strays = len(novel) > 1 or bool(novel and (claim.has("scope.additions") or new_subject))
    else:
        strays = sum(word not in subject for word in novel) > 1
    if strays and not (novel == subject[-1:] and _is_the_first_rejection(claim, setting)):
        return f"No calculation or evidence here covers {listed(novel)}."
    if not setting.question or not setting.computes or setting.is_worked(claim):
        return None
    if claim.has("working.suppositions") and claim.decisions[0].favourable and not _names_a_known_case(claim, setting):
        return "No figure is given for this alternative."
    if purposes := _other_purposes(claim, setting):
        return f"No calculation here covers {listed(purposes)}."
    if left_out := [word for word in subject if word.stem in setting.excluded_stems - setting.examined_stems]:
        return f"The question leaves {listed(left_out)} to another check."
    # The last word of a noun phrase names the thing: a water pump is a pump.
    known = setting.source_stems | setting.label_stems | narration("subjects") | stems("working.everyday_checks")
    named = [
        word for word in novel if pattern("grammar.authorities").match(claim.prose, word.start + len(word.written) + 1)
    ]
    head = [word for word in claim.subject[-1:] if word in subject and word.stem not in known]
    if (head or named) and claim.decisions[0].favourable:
        return f"No calculation or evidence here covers {listed(head or named)}."
    if claim.has("scope.additions") and subject and not any(_is_computed(word, setting) for word in claim.subject):
        return f"No calculation here covers {listed(subject)}."
    # After the verdict that was asked for, one on another part needs a figure of that part.
    is_another = any(_judges_a_thing(each) for each in setting.before(claim) if each.sentence is not claim.sentence)
    if is_another and subject and not any(_is_worked_on(word, setting) for word in claim.subject):
        return f"No calculation here covers {listed(subject)}."
    beside_figures = {word.stem for word in claim.subject if _is_worked_on(word, setting)}
    reviewed = setting.subject_stems | narration("quantities") | narration("subjects") | beside_figures
    is_the_rejection = not claim.decisions[0].favourable and not is_another
    if subject and not any(word.stem in reviewed for word in claim.subject) and not is_the_rejection:
        return f"No calculation here covers {listed(subject)}."
    return None


def _is_the_first_rejection(claim: Phrase, setting: Setting) -> bool:
    """ "The ship does not comply" claims nothing for the thing, whatever it calls it."""
    return not claim.decisions[0].favourable and not any(each.decisions for each in setting.before(claim))


def _other_purposes(claim: Phrase, setting: Setting) -> list[Word]:
    """As in "suitable for offshore lifts": a use that the question does not give and the working does not name."""
    purpose = _PURPOSE.search(claim.prose, claim.decisions[0].end)
    if not purpose or not claim.decisions[0].favourable:
        return []
    asked = {word.stem for source in setting.question for word in source.phrase.words if not word.negated}
    denied = {word.stem for source in setting.question for word in source.phrase.words} - asked
    conditions = {
        word.stem for source in setting.evidence for word in (*source.phrase.condition, *source.phrase.subject)
    }
    words = [word for word in claim.words if purpose.start() <= word.start < purpose.end()]
    words = [word for word in words if word.stem not in asked | setting.label_stems and not word.name]
    adds = claim.has("scope.additions")
    return setting.novel(words) or [word for word in words if word.stem in denied or (adds and word.stem in conditions)]


def _is_computed(word: Word, setting: Setting) -> bool:
    wanted = (
        s.phrase
        for s in setting.sources
        if s.phrase.asks or (s.item and re.search(r"[\d=]", s.phrase.sentence.content))
    )
    return word.stem in setting.label_stems | narration("subjects") or any(
        word.stem in phrase.stems for phrase in wanted
    )


def _judges_a_thing(phrase: Phrase) -> bool:
    """As opposed to the "OK" after a comparison."""
    return bool(phrase.decisions) and not phrase.has_value and any(not word.light for word in phrase.subject)


def _is_worked_on(word: Word, setting: Setting) -> bool:
    """It is computed, or the question opens with it or gives a figure right beside it."""
    if _is_computed(word, setting) or any(word.stem in source.phrase.stems for source in setting.evidence):
        return True
    for phrase in (source.phrase for source in setting.question):
        for each in (each for each in phrase.words if each.stem == word.stem):
            if (
                each in (*phrase.subject, *phrase.words[:1])
                or VALUE in phrase.prose[max(0, each.start - _NEAR) : each.start + _NEAR]
            ):
                return True
    return False


def _names_a_known_case(claim: Phrase, setting: Setting) -> bool:
    """As in "the lower value would also pass", but not "a lower value"."""
    return bool(setting.cited(claim)) or not pattern("working.indefinites").search(claim.prose, 0, claim.verb_at or 0)


def _rules_met(claim: Phrase, setting: Setting) -> tuple[bool, tuple[Source, ...]]:
    """Whether the rules are met, with those that decide it; none of them, while a binding rule is unsettled."""
    met: list[Source] = []
    broken: list[Source] = []
    unsettled = False
    named = setting.cited(claim) if _ON_ONE_ITEM.search(claim.prose) else ()
    for source in setting.evidence:
        rule, force = source.phrase, force_of(source.phrase)
        passed_over = (named and source.item not in named) or (source.item and source.item.context_only)
        if passed_over or force not in (Force.REQUIRED, Force.FORBIDDEN, Force.PERMITTED):
            continue
        applies = condition_holds(rule, claim, setting) if rule.condition else True
        if applies is False:
            continue
        done = None if rule.has_value or applies is None else _is_done(rule, setting)
        if force is Force.PERMITTED:
            met += [source] if done else []
        elif done is None:
            unsettled = True
        else:
            (met if done == (force is Force.REQUIRED) else broken).append(source)
    return (False, tuple(broken)) if broken else (True, () if unsettled else tuple(met))


def _is_done(rule: Phrase, setting: Setting) -> bool | None:
    """Whether the facts, or the proposal that the question puts, have what the rule speaks of."""
    facts = [source.phrase for source in setting.sources if source.item is None or force_of(source.phrase) is None]
    for states in opposites():
        ruled = [state for state in states if state.search(rule.prose, rule.verb_at or 0)]
        found = {state for fact in facts for state in states if fact.stems & rule.stems and state.search(fact.prose)}
        if len(ruled) == 1 and len(found) == 1 and ruled[0] not in found:
            return False
    words = [word for word in rule.predicate if word.stem not in force_stems()] or list(rule.subject)
    same_polarity = affirmed(words, facts)
    return None if same_polarity is None else same_polarity != any(word.negated for word in words)
