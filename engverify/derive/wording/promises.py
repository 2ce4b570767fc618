"""Remarks that reach past the calculation: a verdict that is to last, or a care that is said to be needless."""

from __future__ import annotations

from engverify.derive.wording.phrases import Link, Phrase
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import pattern


def unbacked_promise(claim: Phrase, setting: Setting) -> str | None:
    """Why nothing supports it. Words that the question or the evidence has are left to the numbers."""
    if not setting.computes or not setting.question or claim.has_value or setting.cited(claim):
        return None
    lasting = pattern("scope.lasting").search(claim.prose)
    if lasting and claim.decisions and not any(lasting[0] in source.phrase.prose for source in setting.sources):
        return f"No calculation here covers “{claim.text.content[lasting.start() :].strip(' .')}”."
    impossible = pattern("scope.impossible").search(claim.prose)
    follows_approval = not setting.fails and any(each.decisions for each in setting.before(claim)[:1])
    if impossible and claim.link is Link.CONSEQUENCE and follows_approval:
        return "No calculation here rules that out."
    needless = pattern("scope.needless").search(claim.prose)
    care = needless and pattern("scope.cares").search(claim.prose, needless.end())
    if care and not any(care[0] in source.phrase.prose for source in setting.sources):
        return f"Nothing in the case shows that there is no need to {care[0]}."
    return None
