"""Decisions that rest on no number: do the rules in the evidence, set against the facts, give this verdict?"""

from __future__ import annotations

from engverify.derive.wording.conditions import affirmed, condition_holds
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import Phrase
from engverify.derive.wording.setting import Setting, Source
from engverify.derive.wording.vocabulary import force_stems, opposites


def verdict_of_the_rules(claim: Phrase, setting: Setting) -> tuple[bool, tuple[Source, ...]] | None:
    """Whether the rules are met, with those that decide it; None unless every binding rule is settled."""
    met: list[Source] = []
    broken: list[Source] = []
    unsettled = False
    for source in setting.evidence:
        force = force_of(source.phrase)
        if force not in (Force.REQUIRED, Force.FORBIDDEN, Force.PERMITTED) or (source.item and source.item.context_only):
            continue
        applies = condition_holds(source.phrase, claim, setting) if source.phrase.condition else True
        if applies is False:
            continue
        done = None if source.phrase.has_value or applies is None else _is_done(source.phrase, setting)
        if done is None:
            unsettled = unsettled or force is not Force.PERMITTED
        elif force is Force.PERMITTED:
            met += [source] * done
        else:
            (met if done == (force is Force.REQUIRED) else broken).append(source)
    if broken:
        return False, tuple(broken)
    return (True, tuple(met)) if met and not unsettled else None


def _is_done(rule: Phrase, setting: Setting) -> bool | None:
    """Whether the facts, or the proposal that the question puts, have what the rule speaks of."""
    facts = [source.phrase for source in setting.sources if source.item is None or force_of(source.phrase) is None]
    for states in opposites():
        ruled = [state for state in states if state.search(rule.prose, rule.verb_at or 0)]
        found = {state for fact in facts for state in states if fact.stems & rule.stems and state.search(fact.prose)}
        if len(ruled) == 1 and len(found) == 1 and ruled[0] not in found:
            return False
    words = [word for word in rule.predicate if word.stem not in force_stems()]
    same_polarity = affirmed(words, facts)
    return None if same_polarity is None else same_polarity != any(word.negated for word in words)
