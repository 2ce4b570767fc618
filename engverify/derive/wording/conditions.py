"""Whether a rule's condition, given in words, holds for the thing that a clause speaks of."""

from __future__ import annotations

from collections.abc import Iterable

from engverify.derive.wording.phrases import VALUE, Phrase, Word
from engverify.derive.wording.setting import Setting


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


def affirmed(words: Iterable[Word], witnesses: Iterable[Phrase], own: Phrase | None = None) -> bool | None:
    """Whether the first witness to speak of these words gives them the same polarity."""
    words = list(words)
    wanted = {word.stem: word.negated for word in words if not word.light} or {w.stem: w.negated for w in words}
    for witness in witnesses:
        said = {word.stem: word.negated for word in witness.words if witness is own or not word.conditional}
        shared = wanted.keys() & said.keys()
        if shared and len(shared) >= 0.6 * len(wanted):
            agrees = any(wanted[stem] for stem in shared) == any(said[stem] for stem in shared)
            # The negated word is the one that matters: a mention of the rest settles nothing.
            if (
                all(stem in shared for stem, negated in wanted.items() if negated)
                or not any(wanted.values())
                or len(shared) > 2
            ):
                return agrees
    return None
