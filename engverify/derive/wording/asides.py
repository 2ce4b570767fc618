"""The closed class of sentences that assert nothing: courtesies, signposts, and remarks on approval or deadlines."""

from __future__ import annotations

import re

from engverify.derive.wording.phrases import Phrase
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import light_stems, stems

_CLASSES = {"approvals": "a remark on approval or timing", "courtesies": "a courtesy", "signposts": "a signpost"}


def aside(claim: Phrase, setting: Setting) -> str | None:
    """What kind of aside the clause is, if it is one. A clause with a quantity or a decision never is."""
    if claim.has_value or claim.decisions or claim.has("scope.dismissals"):
        return None
    if claim.is_question:
        return "a question"
    sentence = setting.sentence_of(claim)
    cue = next((name for name in _CLASSES if claim.has(f"asides.{name}")), None)
    inherited = next((name for name in ("approvals", "courtesies") if any(p.has(f"asides.{name}") for p in sentence)), None)
    if not (name := cue or inherited):
        return None
    plain = (light_stems(), stems("asides.words"), stems(f"asides.{name}"))
    rest = [word for word in claim.words if not word.name and not any(word.stem in each for each in plain)]
    rest = [word for word in rest if word.start == 0 or not word.written[0].isupper()]
    if cue is None:
        return _CLASSES[name] if not rest and claim.stems & stems("asides.words") else None
    offer = re.search(r"\b(?:let me know|if you|happy to|glad to|feel free|let's|let me|thanks? (?:you )?for)\b", claim.prose)
    if offer or (name == "approvals" and len(setting.novel(rest)) <= 1 and not _approves_by_authority(claim)):
        return _CLASSES[name]
    return _CLASSES[name] if not setting.novel(rest) and (len(rest) <= 1 or name == "signposts") and not claim.negated else None


def _approves_by_authority(claim: Phrase) -> bool:
    """ "Approved for use in hazardous areas" is a claim about the product, not a remark on the review."""
    return bool(re.search(r"\bapproved (?:for (?!issue|release|construction)|to |under )|\b(?:no|without) (?:\w+ )?(?:approval|sign)", claim.prose))


def is_limitation(claim: Phrase) -> bool:
    """The clause narrows the conclusion, by saying what was left unchecked."""
    if claim.decisions or claim.states_value or claim.has("scope.dismissals"):
        return False
    narrows = re.search(r"^only\b.*\b(?:checked|assessed|examined|considered)|\b(?:covers|addresses|checks|considers)\b.*\bonly\b", claim.prose)
    if re.search(r"\b(?:was|were|been) (?:checked|verified|confirmed|tested)\b", claim.prose) and not (claim.negated or narrows):
        return False
    return bool(claim.has("asides.limitations") or narrows) and not (claim.has("scope.absolutes") and not claim.negated)
