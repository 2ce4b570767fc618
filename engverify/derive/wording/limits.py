"""Whether the words round a figure taken from the evidence keep its standing: advice or rule, floor or ceiling."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.force import ADVISORY, BINDING, Force, force_of, is_attributed
from engverify.derive.wording.phrases import CITATION, Link, Phrase
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source
from engverify.derive.wording.vocabulary import pattern, stems

_Use = tuple[Source, Figure]
_THAT_A_SOURCE_REQUIRES = re.compile(rf"\b(?:that|which) {CITATION}+ (?:requires|demands|mandates)\.?$")
_HARDENED = "advice; the conclusion reports it as mandatory"
_BEFORE_FIGURE = r"(?:(?: [a-z-]+){0,3} (?:of|is|at)|:|\.| be)? ?$"
_AFTER_FIGURE = r" ?(?:\(|is (?:an?|the|only an?) |as (?:an?|the) )?"


def changed_standing(claim: Phrase, setting: Setting) -> Ruling | None:
    cited = setting.cited_nearby(claim)
    for figure in figures_in(claim):
        uses = list(_uses(figure, setting))
        uses = [use for use in uses if use[0].item in cited] or uses
        if figure.operand or not uses or any(source.item is None for source, _ in uses):
            continue
        written = claim.text.content[figure.start : figure.end]
        if why := _reversed(claim, figure, uses):
            return Ruling(Kind.CHANGED_MODALITY, f"The source gives {written} as {why}.", (uses[0][0],), decisive=True)
        if why := _firmed_up(claim, figure, uses) or _changed_force(claim, uses, setting):
            # A design that passes the stricter reading passes the true one.
            passes = not setting.fails and any(phrase.decisions for phrase in setting.phrases)
            decisive = False if passes and why == _HARDENED else None
            return Ruling(Kind.CHANGED_MODALITY, f"The source gives {written} as {why}.", (uses[0][0],), decisive)
    return None


def _uses(figure: Figure, setting: Setting) -> Iterator[_Use]:
    for source in setting.sources:
        if source.phrase.has_value:
            yield from ((source, other) for other in figures_in(source.phrase) if other.same_as(figure))


def _beside(phrase: Phrase, figure: Figure, name: str) -> bool:
    words = pattern(f"bounds.{name}").pattern
    before, after = phrase.prose[: figure.start], phrase.prose[figure.end :]
    return bool(re.search(words + _BEFORE_FIGURE, before) or re.match(_AFTER_FIGURE + words + "(?! of| ?#)", after))


def _bound(phrase: Phrase, figure: Figure) -> str | None:
    bounds = [name for name in ("minimum", "maximum") if _beside(phrase, figure, name)]
    return bounds[0] if len(bounds) == 1 else None


def _reversed(claim: Phrase, figure: Figure, uses: list[_Use]) -> str | None:
    claimed = _bound(claim, figure)
    stated = {_bound(source.phrase, other) for source, other in uses}
    if claimed is None or len(stated) > 1 or stated & {claimed, None} or claim.is_negated_at(figure.start - 12):
        return None
    if re.search(r"'s (?:lower|upper) limit", claim.text.content):
        return None  # "The owner's lower limit governs" is the lower of two.
    # A property's guaranteed minimum is rightly a ceiling on the demand, so the claim must speak of the limit itself.
    names_the_limit = re.match(r" ?(?:m[ai][xn]imum|ceiling|cap)\b", claim.prose[figure.end :])
    is_rule = any(force_of(source.phrase) in BINDING for source, _ in uses)
    heavy = {word.stem for word in claim.words if not word.light and not word.name}
    same_subject = all(heavy & source.sentence_stems for source, _ in uses)
    repeats_the_rule = is_rule and same_subject and heavy <= uses[0][0].sentence_stems
    if (names_the_limit and is_rule) or (is_attributed(claim) and (same_subject or is_rule)) or repeats_the_rule:
        return f"a {stated.pop()}; the conclusion treats it as a {claimed}"
    return None


def _firmed_up(claim: Phrase, figure: Figure, uses: list[_Use]) -> str | None:
    def is_typical(phrase: Phrase, other: Figure) -> bool:
        alone = len(figures_in(phrase)) == 1 and phrase.has("bounds.typical") and not phrase.has("bounds.guaranteed")
        return bool(alone) or _beside(phrase, other, "typical")

    hedged = claim.negated and not _beside(claim, figure, "maximum") and not _beside(claim, figure, "minimum")
    if claim.has("bounds.typical") or hedged or not all(is_typical(s.phrase, other) for s, other in uses):
        return None
    alone = len(figures_in(claim)) == 1 and claim.has("bounds.guaranteed")
    return "typical; the conclusion treats it as guaranteed" if alone or _beside(claim, figure, "guaranteed") else None


def _changed_force(claim: Phrase, uses: list[_Use], setting: Setting) -> str | None:
    sentence = setting.sentence_of(claim)
    comments = [later for later in sentence[sentence.index(claim) + 1 :][:1] if later.link is Link.COMMENT]
    speakers = [claim, *(comment for comment in comments if not comment.has_value)]
    if len(figures_in(claim)) > 1 and not any(map(setting.cited, speakers)):
        return None
    claimed = {force for speaker in speakers if (force := force_of(speaker))}
    stated = {force for source, _ in uses for force in _forces_on(source, setting)}
    emphatic = any(speaker.has("force.emphatic") for speaker in speakers)
    attributed = any(is_attributed(speaker) and force_of(speaker) for speaker in speakers)
    if _THAT_A_SOURCE_REQUIRES.search(claim.prose) and len(figures_in(claim)) == 1:
        claimed, attributed = {Force.REQUIRED}, True
    if not claimed and emphatic and not claim.negated:
        claimed = {Force.REQUIRED}  # "… sets as a binding limit" has no modal.
    # "The advice note" is only the source's name.
    advises = any(
        pattern(name).search(speaker.prose, (speaker.verb_at or 0) if emphatic else 0)
        for speaker in speakers
        for name in ("force.advised", "force.optional")
    )
    if claimed & set(BINDING) and not advises and stated <= {*ADVISORY, Force.OPTIONAL} and stated & set(ADVISORY):
        # Some codes write their rules with "should", and call their default values "recommended".
        plainly_advice = all(is_plain_advice(source, setting) for source, _ in uses)
        if emphatic or (attributed and plainly_advice):
            return _HARDENED
    softened = claimed and claimed <= {*ADVISORY, Force.OPTIONAL} and not claim.decisions
    # "Not required here" is about this case; "optional" is about the rule.
    of_the_rule = Force.OPTIONAL not in claimed or any(
        re.search("optional|binding|mandatory", s.prose) for s in speakers
    )
    binds_outright = stated <= set(BINDING) and not any(source.phrase.condition for source, _ in uses)
    if softened and of_the_rule and binds_outright and attributed:
        return "mandatory; the conclusion reports it as advice"
    return None


def _forces_on(source: Source, setting: Setting) -> set[Force | None]:
    """A sentence's only figure comes under all its modals: "encouraged, but not required, to reach 1.8"."""
    sentence = [each.phrase for each in setting.evidence if each.phrase.sentence is source.phrase.sentence]
    if sum(phrase.has_value for phrase in sentence) > 1:
        return {force_of(source.phrase)}
    forces: set[Force | None] = {force for phrase in sentence if (force := force_of(phrase))}
    return forces if Force.OPTIONAL in forces else {force_of(source.phrase)}


def is_plain_advice(source: Source, setting: Setting) -> bool:
    wording = {match[0] for match in pattern("force.advised").finditer(source.phrase.prose)}
    adopted = any(each.phrase.stems & stems("force.advised") & source.phrase.stems for each in setting.question)
    contrasted = any(force_of(each.phrase) is Force.REQUIRED for each in setting.evidence if each.item is source.item)
    is_default = re.search(r"recommended (?:value|as)", source.phrase.prose)
    return not adopted and not is_default and (bool(wording - {"should"}) or contrasted)
