"""Which of several alternative provisions the case picks, given their scores."""

from __future__ import annotations

from engverify.derive.work.facts.contrasts import condition_words
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.scoring import Score
from engverify.derive.work.facts.setting import Setting
from engverify.derive.work.facts.standing import Applicability, Standing

Scores = dict[Provision, Score]


def among_siblings(provision: Provision, scores: Scores, setting: Setting) -> Applicability:
    if _is_merely_listed(provision):
        return Applicability(Standing.OPEN)
    if unrestricted := _open_to_the_case(provision, scores):
        return Applicability(Standing.PASSED_OVER, "the question does not describe that case", instead=unrestricted)
    reserved = [each for each in scores if _is_reserved_for_the_case(each, scores, setting)]
    if len(reserved) == 1:
        is_it, why = provision is reserved[0], f"the situation here takes {reserved[0].shown}"
        return (
            Applicability(Standing.APPLIES) if is_it else Applicability(Standing.PASSED_OVER, why, instead=reserved[0])
        )
    if by_default := _by_default(provision, scores):
        return by_default
    best = max(scores, key=scores.__getitem__)
    if scores[provision] == scores[best]:
        beats_another = any(score < scores[best] for score in scores.values())
        return Applicability(Standing.APPLIES if beats_another else Standing.OPEN, evidence=scores[provision].pins)
    own, top = scores[provision], scores[best]
    standing = _outscored(provision, own, top)
    only_best_is_met = setting.meets(best.marks) and not setting.meets(provision.marks)
    if standing is Standing.OPEN and own.hard == top.hard == 0 and only_best_is_met:
        standing = Standing.PASSED_OVER
    pins = top.pins if standing is Standing.OPEN else top.pins + own.pins
    return Applicability(standing, f"the situation here takes {best.shown}", pins, best)


def _open_to_the_case(provision: Provision, scores: Scores) -> Provision | None:
    """Its one sibling, where it is itself "only for" something of which the case has no word."""
    own, others = scores[provision], [sibling for sibling in scores if sibling is not provision]
    if len(others) != 1 or not provision.has_cue("only") or others[0].has_cue("only") or provision.keys:
        return None
    rival = scores[others[0]]
    is_unmet = bool(own.unmet) and not own.met and own.hard <= 0
    return others[0] if is_unmet and rival.hard >= 0 and not rival.is_denied else None


def _is_reserved_for_the_case(provision: Provision, scores: Scores, setting: Setting) -> bool:
    """It is "only for pure counterflow", which the case is, and its one sibling is for something that it is not."""
    others = [score for sibling, score in scores.items() if sibling is not provision]
    is_met = (
        provision.has_cue("only") and bool(provision.marks) and not provision.keys and setting.meets(provision.marks)
    )
    return is_met and len(others) == 1 and len(others[0].unmet) > 1


def _outscored(provision: Provision, own: Score, top: Score) -> Standing:
    if own.hard < top.hard:
        return Standing.RULED_OUT if own.hard < 0 or provision.row else Standing.PASSED_OVER
    # The winner fits all that this one does, and more; and this one asks for something that is not there.
    is_outdone = set(own.met) < set(top.met) and bool(own.unmet)
    if is_outdone or own.is_looser_step or (own.hard <= 0 and own.soft <= 0):
        return Standing.PASSED_OVER
    return Standing.OPEN


def _by_default(provision: Provision, scores: Scores) -> Applicability | None:
    """Where nothing in the case points to a branch, the one for "other" cases applies."""
    fallback = next((sibling for sibling in scores if sibling.is_fallback), None)
    if fallback is None:
        is_silent = not any(score.hard or score.soft > 0 or score.is_denied for score in scores.values())
        return Applicability(Standing.OPEN) if is_silent else None
    branches = [score for sibling, score in scores.items() if sibling is not fallback]
    if any(_is_borne_out(sibling, score) for sibling, score in scores.items() if sibling is not fallback):
        return None
    if provision is fallback:
        return Applicability(Standing.OPEN if any(map(_is_in_doubt, branches)) else Standing.APPLIES)
    if _is_in_doubt(scores[provision]):
        return Applicability(Standing.DORMANT)
    if scores[provision].hard:
        return None
    return Applicability(Standing.PASSED_OVER, "the question does not describe that case", instead=fallback)


def _is_borne_out(provision: Provision, branch: Score) -> bool:
    """ "Carries goods" does not bear out "carries people": most words must be met, and the last among them."""
    if branch.hard or branch.is_untested:
        return branch.hard > 0
    if provision.is_any_of and not branch.is_denied:
        return len(branch.met) > 1 or (bool(branch.met) and not provision.has_cue("subordinator"))
    telling = [word for word in branch.words if word[0] not in condition_words("general_nouns")]
    ends_met = bool(branch.met) and (telling or list(branch.words))[-1] in branch.met
    return ends_met and not branch.is_denied and len(branch.met) >= len(branch.unmet)


def _is_in_doubt(branch: Score) -> bool:
    return not branch.hard and not branch.is_denied and (branch.is_untested or bool(branch.met))


def _is_merely_listed(provision: Provision) -> bool:
    """As in "the width is 3 m and the depth 2 m", whose values are no alternatives."""
    if provision.is_conditional or provision.is_fallback or provision.symbol:
        return False
    others = [sibling for sibling in provision.siblings if sibling is not provision]
    has_own_name = bool(provision.mention.name.difference(*(other.mention.name for other in others)))
    return has_own_name or not any(other.is_conditional for other in others)
