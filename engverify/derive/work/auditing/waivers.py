"""Provisions that their source, the question or the conclusion says are not for this case."""

from __future__ import annotations

from itertools import pairwise

from engverify.derive.work.auditing.rivals import rival_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.facts.branches import between_semicolons
from engverify.derive.work.facts.provisions import Key, Provision
from engverify.derive.work.facts.situation import Standing
from engverify.model.statements import Sentence


def is_set_aside(usage: Usage, provision: Provision) -> bool:
    """The conclusion calls its item context, and the question does not describe the very case that it is for."""
    item = provision.item
    if item is None or item.number not in usage.set_aside:
        return False
    return item.context_only or not (usage.standing(provision) is Standing.APPLIES and provision.marks)


def is_for_another_case(usage: Usage, provision: Provision) -> bool:
    """It holds "only for pure counterflow", and another source has the value that was used for this case."""
    only = provision.sentence.found("only", (provision.mention.span[1], provision.mention.clause[1]))
    case = telling(provision.sentence.terms((only[0].span[1], provision.mention.clause[1]))) if only else frozenset()
    return bool(case - usage.pool.asked_setting) and rival_of(usage, provision) is not None


def is_waived_by_source(usage: Usage, provision: Provision) -> bool:
    """ "It is waived for plate up to 25 mm", said of the sentence before, and the plate is 20 mm."""
    sentences = usage.pool.sentences_of[provision.item.number] if provision.item else ()
    waivers = (after for before, after in pairwise(sentences) if before is provision.sentence and after.has("waiver"))
    keys = [Key(mention, waiver) for waiver in waivers for mention in waiver.mentions if mention.bound]
    return bool(keys) and _all_hold(usage, keys)


def _all_hold(usage: Usage, keys: list[Key]) -> bool:
    return all((test := usage.pool.situation.test(key)) and test.holds for key in keys)


def is_excluded_by_question(usage: Usage, provision: Provision) -> bool:
    """To waive "lug tension" is not to waive "lug bearing", so a word that the case uses elsewhere is not enough."""
    question = usage.pool.question
    waived = frozenset().union(*(each.terms((_start_of_waiver(each), len(each.plain))) for each in question))
    described = frozenset().union(*(each.terms((0, _start_of_waiver(each))) for each in question))
    words = telling(provision.name - usage.pool.asked_terms)
    return bool(words & waived - described) or bool(words and words <= waived)


def _start_of_waiver(sentence: Sentence) -> int:
    """In "it switches slowly, so switching loss is negligible" the reason is not waived."""
    if not (waivers := sentence.found("exclusion")):
        return len(sentence.plain)
    start = waivers[0].span[0]
    reasons = [cue.span[0] for cue in sentence.found("consequence", (0, start))]
    statements = [at for at, _ in sentence.clauses if at < start and sentence.has("verb", (0, at))]
    new_subjects = [at for at in statements if sentence.plain.startswith((", and ", "; ", ", but "), at)]
    return max([*reasons, *new_subjects], default=0)


def is_for_the_remaining_cases(usage: Usage, provision: Provision) -> bool:
    """ "In all other conditions use 0.18", and the case is the one that the sentence before describes."""
    before = (each.sentence for each in provision.instead_of if not each.keys and usage.is_used(each))
    cases = (each.terms((cue.span[1], len(each.plain))) for each in before for cue in each.found("only"))
    return any(case and case <= usage.pool.affirmed for case in cases)


def is_dismissed(usage: Usage, provision: Provision) -> bool:
    """The conclusion says that it does not apply, and nothing shows that it does."""
    is_confined = _is_confined_by_its_item(usage, provision)
    has_condition = bool(provision.marks or provision.keys) or is_confined or _is_for_some_cases(usage, provision)
    if not (has_condition or provision.siblings or provision.has_cue("permission")):
        return False
    is_tested = provision.marks or any(map(usage.pool.situation.test, provision.keys))
    if usage.standing(provision) is Standing.APPLIES and is_tested and not is_confined:
        return False
    words = telling(provision.name | {word.term for word in provision.marks})
    is_a_second_factor = provision.sentence.plain.endswith(" multiplied by ", 0, provision.mention.span[0]) and any(
        map(usage.is_used, usage.in_sentence_of(provision))
    )
    if is_a_second_factor and provision.sentence.has("modal"):
        return False  # Both sides of one inequality have a factor.
    citing = usage.citing(provision) if has_condition else []
    return any(s.has("dismissal") and (s.terms() & words or s in citing) for s in usage.sentences)


def _is_for_some_cases(usage: Usage, provision: Provision) -> bool:
    """It is for "systems that rely on infiltration", and the question has most of those words nowhere."""
    sentence = provision.sentence
    modal = next((cue.span[0] for cue in sentence.found("modal")), 0)
    relative = phrase_pattern("restricts").search(sentence.plain, 0, modal)
    words = telling(sentence.terms((relative.end(), modal))) if relative else frozenset()
    return len(words - usage.pool.asked_setting) > len(words) / 2 or _is_for_another_kind(usage, sentence, modal)


def _is_for_another_kind(usage: Usage, sentence: Sentence, modal: int) -> bool:
    """ "Rectangular clarifiers shall …", where the question has clarifiers and does not call them that."""
    subject = [word.term in usage.pool.asked_setting for word in sentence.words_in((0, modal))]
    return subject == [False, True] and sentence.words[0].span[0] == 0


def _is_confined_by_its_item(usage: Usage, provision: Provision) -> bool:
    """Another sentence says that it "applies only where …", in words that are mostly not the question's."""
    for sentence in usage.pool.sentences_of[provision.item.number] if provision.item else ():
        for cue in sentence.found("only") if sentence is not provision.sentence else ():
            case = telling(sentence.terms((cue.span[1], sentence.clause_at(cue.span[0])[1])))
            if len(case - usage.pool.asked_setting) > len(case) / 2:
                return True
    return False


def is_outside_the_scope(usage: Usage, provision: Provision) -> bool:
    """ "This clause does not cover lifting persons, which needs 10", and the question has no persons."""
    sentence = provision.sentence
    denial = phrase_pattern("other_scope").search(sentence.plain, 0, provision.mention.span[0])
    case = sentence.words_in((denial.end(), sentence.clause_at(denial.start())[1])) if denial else []
    return bool(case) and case[-1].term not in usage.pool.asked_setting


def is_beyond_a_range_met(usage: Usage, provision: Provision) -> bool:
    """ "This holds at 3 m or more from a trench; closer in, take half", and the mat is 6 m away."""
    sentence, start = provision.sentence, between_semicolons(provision)[0]
    keys = [Key(mention, sentence) for mention in sentence.mentions if mention.bound and mention.span[1] <= start]
    if not keys or not phrase_pattern("other_side").match(sentence.plain, start + 1):
        return False
    return _all_hold(usage, keys)
