"""Figures that a remark brings in from nowhere, for something that nothing in the case examines."""

from __future__ import annotations

import re

from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.phrases import Link, Phrase, Word
from engverify.derive.wording.reach import listed
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import concern_stems, light_stems, stems


def unsourced_figure(claim: Phrase, setting: Setting) -> str | None:
    """Why the clause's figure rests on nothing, if it appears nowhere else and has no working."""
    figures = figures_in(claim)
    if not setting.sources or not figures or re.search(r"[=≈×]", claim.text.content) or setting.cited(claim):
        return None
    sentence, premise = setting.sentence_of(claim), is_premise(claim, setting)
    others = [phrase for phrase in setting.phrases if phrase.has_value and phrase not in sentence]
    if not premise and (not others or re.search(r"[=≈×]", claim.sentence.content)):
        return None  # It may be the answer itself, or a comment on the working beside it.
    figure = figures[-1]
    # A temperature of 15 °C is no source for 15%.
    known = (each for phrase in (*others, *(s.phrase for s in setting.sources)) for each in figures_in(phrase))
    seen = {each.value for each in known if figure.unit != "%" or each.unit in ("%", "", "percent")}
    is_ratio = ":" in claim.text.content[figures[0].start : figure.end]
    if any(each.operand for each in figures) or (not is_ratio and {figure.value, figure.value / 100} & seen):
        return None
    strange = setting.strangers(claim)
    foretells = claim.has("scope.predictions") or claim.has("scope.expectations")
    if foretells:
        strange = strange or _counted(figure, claim, setting)
    adjusts = claim.has("scope.effects") or re.match(r" (?:less|more|lower|higher)\b", claim.prose[figure.end :])
    is_a_concern = any(word.stem in concern_stems() - stems("working.homonyms") for word in strange)
    does_it = claim.has("scope.effects") and any(word.start < (claim.verb_at or 0) for word in strange)
    if len(strange) < (1 if foretells or does_it or is_a_concern else 2) or (premise and not (foretells or adjusts)):
        return None
    written = claim.text.content[figures[0].start if is_ratio else figure.start : figure.end]
    return f"No working gives {written}, and nothing here examines {listed(strange)}."


def is_premise(claim: Phrase, setting: Setting) -> bool:
    """A result or a verdict in its sentence is drawn from the clause."""
    sentence = setting.sentence_of(claim)
    at = sentence.index(claim)
    if claim.link is Link.REASON:
        return any(each.has_value or each.decisions for each in sentence if each is not claim)
    leads = at == 0 and claim.prose.startswith(("with ", "thanks to ", "allowing "))
    return any(
        (each.has_value or each.decisions) and (leads or each.link is Link.CONSEQUENCE) for each in sentence[at + 1 :]
    )


def _counted(figure: Figure, claim: Phrase, setting: Setting) -> list[Word]:
    """The "availability" of "99.9% availability", if the case has no such thing."""
    known = setting.source_stems | stems("margins.reserves") | stems("margins.nouns") | stems("margins.ratios")
    following = [word for word in claim.words if word.start == figure.end + 1 and word.stem not in known]
    return [word for word in following if word.stem not in light_stems() or word.written.endswith("ity")]
