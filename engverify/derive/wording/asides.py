"""Clauses that assert nothing: courtesies, signposts, remarks on approval, disclaimers and bare suggestions."""

from __future__ import annotations

import re

from engverify.derive.wording.phrases import Phrase
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import light_stems, pattern, stems

_CLASSES = {"approvals": "a remark on approval or timing", "courtesies": "a courtesy", "signposts": "a signpost"}


def aside(claim: Phrase, setting: Setting) -> str | None:
    """What kind of aside the clause is, if it is one. A clause with a quantity or a decision never is."""
    if (
        claim is setting.phrases[0]
        and pattern("asides.greetings").match(claim.prose)
        and not setting.novel(claim.words)
    ):
        return None if claim.has_value or claim.decisions else _CLASSES["courtesies"]
    if claim.has_value or claim.decisions or _sweeps(claim) or claim.has("asides.certifications"):
        return None
    if claim.is_question:
        return "a question"
    own = next((name for name in _CLASSES if claim.has(f"asides.{name}")), None)
    sentence = setting.sentence_of(claim)
    name = own or next((name for name in _CLASSES if any(each.has(f"asides.{name}") for each in sentence)), None)
    if name is None:
        return None
    plain = light_stems() | stems("asides.words") | stems(f"asides.{name}")
    # A capital inside a sentence marks somebody's name.
    rest = [w for w in claim.words if not w.name and w.stem not in plain and not (w.start and w.written[0].isupper())]
    if own is None:
        is_aside = not rest and bool(claim.stems & stems("asides.words"))
    elif claim.has("asides.offers"):
        is_aside = True
    elif name == "approvals":
        is_aside = len(setting.novel(rest)) <= 1
    else:
        is_aside = not rest or (
            not setting.novel(rest) and not claim.negated and (len(rest) == 1 or name == "signposts")
        )
    return _CLASSES[name] if is_aside else None


def is_limitation(claim: Phrase) -> bool:
    """The clause narrows the conclusion, by saying what was left unchecked."""
    if claim.decisions or claim.states_value or claim.has("scope.dismissals"):
        return False
    if "only" in re.findall(r"\w+", claim.prose) and claim.has("asides.examining") and not claim.negated:
        return True
    markers = [m for m in pattern("asides.limitations").finditer(claim.prose) if not claim.is_negated_at(m.start())]
    return bool(markers) and (claim.negated or not (_sweeps(claim) or claim.has("asides.reports")))


def is_remedy(claim: Phrase, setting: Setting) -> bool:
    """After a failed check: what to try, with no figure and no promise that it will work."""
    if not claim.has("asides.remedies"):
        return False
    has_failed = any(not (d.favourable or d.is_a_remedy) for phrase in setting.phrases for d in phrase.decisions)
    judges = any(not decision.is_a_remedy for decision in claim.decisions)
    if not (has_failed and setting.computes) or judges or claim.negated or _sweeps(claim):
        return False
    promises = re.search(r"\b(?:will|would)\b(?! need| have to| be (?:needed|required))", claim.prose)
    return not promises and not re.search(r"\d", claim.text.content)


def _sweeps(claim: Phrase) -> bool:
    return bool(claim.has("scope.dismissals") or claim.has("scope.absolutes"))
