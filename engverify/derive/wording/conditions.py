"""Whether a rule's condition, given in words, holds for the thing that a clause speaks of."""

from __future__ import annotations

from collections.abc import Iterable, Set

from engverify.derive.wording.force import force_of
from engverify.derive.wording.phrases import VALUE, Phrase, Word
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import narration, opposites, pattern, stems


def condition_holds(rule: Phrase, claim: Phrase, setting: Setting) -> bool | None:
    """None where the words do not settle it. A condition with a number in it is never settled here."""
    if any(rule.is_conditional_at(at) for at, mark in enumerate(rule.prose) if mark == VALUE):
        return None
    names = {word.stem for word in claim.words if word.name}
    facts = [source.phrase for source in setting.sources if not source.phrase.asks]
    about_it = [phrase for phrase in (*setting.phrases, *facts) if names & {word.stem for word in phrase.subject}]
    asked = [source.phrase for source in setting.question]
    witnesses = (claim, *setting.sentence_of(claim), *about_it, *setting.before(claim), *asked)
    holds = affirmed(rule.condition, witnesses, own=None if claim.decisions else claim)
    return holds if holds is None or not rule.has("grammar.exceptions") else not holds


def reaches_this_case(rule: Phrase, setting: Setting, *, apart_from: Set[str] = frozenset()) -> bool | None:
    """Whether the case is of the kind that the rule's subject and condition describe; None if it does not say."""
    verdicts = [_is_so(word, rule, setting) for word in scope_of(rule) if word.stem not in apart_from]
    numeric = VALUE in rule.prose[: rule.verb_at or 0] or any(
        rule.is_conditional_at(at) for at, mark in enumerate(rule.prose) if mark == VALUE
    )
    if rule.has("grammar.exceptions") or (" or " in rule.prose and len(set(verdicts)) > 1):
        return None
    if False in verdicts:
        return False
    return None if numeric or None in verdicts else True


def scope_of(rule: Phrase) -> list[Word]:
    """The words that say which cases the rule is for. Everyday ones count where they qualify: "in repeated use"."""
    modifier = pattern("grammar.modifiers").search(rule.prose, 0, rule.verb_at or 0)
    subject = [word for word in rule.subject if not word.light or (modifier and word.start > modifier.start())]
    empty = stems("grammar.conditions") | stems("grammar.qualifiers") | narration("acts") | stems("grammar.presence")
    return [word for word in (*subject, *rule.condition) if not word.light or word.stem not in empty]


def demanded(rule: Phrase, topic: frozenset[str]) -> frozenset[str]:
    """In "Deflection shall be checked" the subject is the thing demanded, and does not narrow the rule."""
    qualified = pattern("grammar.modifiers").search(rule.prose, 0, rule.verb_at or 0)
    end = qualified.start() if qualified else len(rule.prose)
    head = {word.stem for word in rule.subject if word.start < end and not word.light}
    return frozenset(head) if head & topic else frozenset()


def _is_so(word: Word, rule: Phrase, setting: Setting) -> bool | None:
    for states in opposites():
        own = next((state for state in states if state.match(rule.prose, word.start)), None)
        stated = own and {state for state in states for s in setting.question if state.search(s.phrase.prose)}
        if stated and own not in stated:
            return word.negated
    said = {each.negated for source in setting.question for each in source.phrase.words if each.stem == word.stem}
    if said:
        return word.negated in said
    facts = (source.phrase for source in setting.evidence if source.phrase is not rule and not source.phrase.condition)
    denied = any(each.negated and each.stem == word.stem for fact in facts if not force_of(fact) for each in fact.words)
    return word.negated if denied else None


def affirmed(words: Iterable[Word], witnesses: Iterable[Phrase], own: Phrase | None = None) -> bool | None:
    """Whether the first witness to speak of these words gives them the same polarity."""
    words = list(words)
    wanted = {word.stem: word.negated for word in words if not word.light} or {w.stem: w.negated for w in words}
    for witness in witnesses:
        said = {word.stem: word.negated for word in witness.words if witness is own or not word.conditional}
        shared = wanted.keys() & said.keys()
        # The last word tells "the zone is in clay" from "the zone is in sand".
        if shared and len(shared) >= 0.6 * len(wanted) and (list(wanted)[-1] in shared or any(map(said.get, shared))):
            agrees = any(wanted[stem] for stem in shared) == any(said[stem] for stem in shared)
            # The negated word is the one that matters: a mention of the rest settles nothing.
            if (
                all(stem in shared for stem, negated in wanted.items() if negated)
                or not any(wanted.values())
                or len(shared) > 2
            ):
                return agrees
    return None
