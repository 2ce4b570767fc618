"""Finds the conditions that the evidence puts, in words, on the use of its provisions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import SYMBOL, VALUE, Phrase, whole_sentence
from engverify.derive.wording.preconditions.spans import Stretch, cue
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import pattern
from engverify.model.packet import Evidence

_HEADING_NOTE = re.compile(r"\(([A-Za-z][a-z -]{5,})\)")
# "Where R is the inside radius" defines a symbol and sets no condition.
_DEFINITION = re.compile(rf"where (?:[{SYMBOL}{VALUE}]+|\w{{1,4}}) (?:is (?:the|an?|its|in)\b|{VALUE}|and\b)")
_OTHER_WAY = re.compile(r",? and (?:is|are) [a-z]+ (?=otherwise)")
"""As in "is allowed while X, and is frozen otherwise"."""
_BRANCH = re.compile(r"[,;] (?!with |but only |only )| (?:and|or|but) (?!only )")
_DENIED_VERB = re.compile(r" (?:that|which|and) (?:do|does|are|is) not [a-z]+(?: to| by| with)?,?(?= [a-z])")
_NEXT_RULE = re.compile(r";|,? (?:but|and|or|while|whereas) (?:for|in|on|where|when|if) |, but ")


class Need(Enum):
    SHOWN = auto()
    """The source insists on it, so the case has to show it."""
    NOT_DENIED = auto()
    """It describes what the provision is for, which an author may take for granted."""
    ABSENT = auto()
    """The source excludes it."""


@dataclass(frozen=True, slots=True)
class Precondition:
    item: Evidence
    sentence: Phrase
    condition: Stretch
    need: Need
    is_clause: bool
    """Every part of "where A and B" must hold, but any part of "for A and B" will do."""
    is_heading: bool = False

    @property
    def wording(self) -> str:
        return self.condition.written

    @property
    def governed(self) -> tuple[Stretch, Stretch]:
        """What stands before the condition and after it, less any other branch: "1.6, reduced to 1.2 where …"."""
        whole = Stretch.of(self.sentence)
        before, after = whole.before(self.condition.start), whole.after(self.condition.end)
        branches = [each for each in before.split(_BRANCH) if each.numbers]
        if len(branches) > 1 or (branches and before.split(_BRANCH)[-1].numbers):
            before = before.after(branches[-1].start)
        if branches or "otherwise" in after.prose:
            after = after.split(_BRANCH)[0] if branches else after.before(after.start + after.prose.index("otherwise"))
        return before, after.split(_NEXT_RULE)[0]


def find_preconditions(setting: Setting) -> Iterator[Precondition]:
    for item in setting.packet.evidence:
        if item.context_only:
            continue
        if heading := heading_of(item):
            need = Need.SHOWN if "only" in heading.prose.split() else Need.NOT_DENIED
            yield Precondition(item, heading, Stretch.of(heading), need, is_clause=False, is_heading=True)
        for sentence in map(whole_sentence, item.passage.sentences):
            stated = [*_insisted_on(item, sentence), *_excluded(item, sentence)]
            yield from stated
            if not any(each.need is Need.SHOWN for each in stated):
                yield from _described(item, sentence, stated)


def heading_of(item: Evidence) -> Phrase | None:
    """The "lead-acid cells only" of "§4.3 (lead-acid cells only)"."""
    note = item.source and _HEADING_NOTE.search(item.source.content)
    return whole_sentence(item.source.slice(*note.span(1))) if item.source and note else None


def opening_scope(sentence: Phrase) -> Stretch | None:
    """The "For a solid bar" of "For a solid bar, J = πD⁴/32"."""
    opener = _opener().match(sentence.prose)
    if not opener or opener[0] in ("to", "by", "with"):
        return None
    end = re.compile(r",|(?<=[a-z]{4}) (?:the|an?) |$").search(sentence.prose, opener.end() + 1)
    if end and cue("words.activities").search(sentence.prose[: end.start()].rpartition(" ")[2]):
        return None  # "For shielding design" says what the figure serves, and names no kind of case.
    is_closed = end and end.start() < len(sentence.prose) and end.start() <= (sentence.verb_at or end.start())
    return (
        Stretch(sentence, opener.end(), end.start()) if end and is_closed and opener[0] in ("for", "in", "on") else None
    )


def is_about_a_method(sentence: Phrase) -> bool:
    """Its subject is a provision: "It applies only …", "The rating holds only …"."""
    verb = _insistence().search(sentence.prose) or cue("cues.excluding").search(sentence.prose)
    subject = sentence.prose[: sentence.verb_at or (verb.start() if verb else 0)]
    return bool(cue("words.pointers").match(subject) or cue("words.methods").search(subject))


@cache
def _opener() -> re.Pattern[str]:
    return re.compile(f"(?P<clausal>{cue('cues.clausal').pattern})|{cue('cues.nominal').pattern}")


@cache
def _insistence() -> re.Pattern[str]:
    only = rf"(?<!the )(?<!not )\bonly(?: {cue('cues.using').pattern})* "
    clausal = rf"{only}{cue('cues.clausal').pattern}|(?<!be )(?<!is )(?<!are ){cue('cues.insisting').pattern}"
    nominal = rf"{only}{cue('cues.nominal').pattern}|{cue('cues.confining').pattern}"
    return re.compile(rf"(?P<clausal>{clausal})|{nominal}|(?P<limiting>{cue('cues.limiting').pattern})")


@cache
def _closing() -> re.Pattern[str]:
    return re.compile(
        rf"{_OTHER_WAY.pattern}|, {cue('cues.closing').pattern}|;|: | and only |"
        rf",? (?:and|or) (?:\S+ )?{VALUE}[^,]* otherwise| otherwise|\.?$"
    )


def _insisted_on(item: Evidence, sentence: Phrase) -> Iterator[Precondition]:
    for match in _insistence().finditer(sentence.prose):
        condition = _from(sentence, match)
        sets_a_limit = match["limiting"] and (VALUE in condition.prose or not is_about_a_method(sentence))
        is_participle = match[0] == "provided" and re.match(rf" {cue('cues.nominal').pattern}|\W*$", condition.prose)
        # "Applies only to the lower layers" names a part of this thing, and not a kind of case.
        names_a_part = not match["clausal"] and condition.prose.startswith(" the ")
        is_an_order = match[0].split()[0] == "assume" and sentence.prose[: match.start()].strip()[-1:] in ("", ",")
        if not (
            sets_a_limit
            or is_an_order
            or is_participle
            or names_a_part
            or sentence.prose.endswith("not ", 0, match.start())
        ):
            yield from _with_exclusion(Precondition(item, sentence, condition, Need.SHOWN, bool(match["clausal"])))
    if trailing := re.search(
        r"\b(?:for|to|in|on|with|covers?) (?!the )((?:[a-z-]+ ){1,5})only(?=[,.;:)]|$)", sentence.prose
    ):
        yield Precondition(item, sentence, Stretch(sentence, *trailing.span(1)), Need.SHOWN, is_clause=False)


def _with_exclusion(precondition: Precondition) -> Iterator[Precondition]:
    """As in "only for slabs that do not carry partitions", which asks for slabs and excludes partitions."""
    condition = precondition.condition
    denials = list(_DENIED_VERB.finditer(condition.phrase.prose, condition.start, condition.end))
    if precondition.is_clause or not denials:
        yield precondition
        return
    yield replace(precondition, condition=condition.before(denials[0].start()))
    yield replace(precondition, condition=condition.after(denials[-1].end()), need=Need.ABSENT)


def _excluded(item: Evidence, sentence: Phrase) -> Iterator[Precondition]:
    if sentence.prose.startswith(("no further ", "no other ")):
        return  # "No further reduction applies to piers" bars nothing.
    for match in cue("cues.excluding").finditer(sentence.prose):
        yield Precondition(item, sentence, _from(sentence, match), Need.ABSENT, is_clause=False)
    if exception := cue("cues.excepting").search(sentence.prose):
        # "No credit shall be taken unless X" insists on X; "credit may be taken unless X" excludes it.
        force = force_of(sentence)
        if force is Force.FORBIDDEN and not sentence.has("bounds.maximum") and VALUE not in sentence.prose:
            yield Precondition(item, sentence, _from(sentence, exception), Need.SHOWN, is_clause=True)
        elif force is Force.PERMITTED:
            yield Precondition(item, sentence, _from(sentence, exception), Need.ABSENT, is_clause=True)


def _described(item: Evidence, sentence: Phrase, excluded: list[Precondition]) -> Iterator[Precondition]:
    """A sentence's one condition. Several are alternatives, and are weighed against one another."""
    eases = cue("cues.easing").search(sentence.prose)
    openers = [
        match
        for match in cue("cues.clausal").finditer(sentence.prose)
        if not _DEFINITION.match(sentence.prose, match.start())
        and not any(each.condition.start == match.end() for each in excluded)
    ]
    need = Need.SHOWN if eases and not sentence.is_negated_at(eases.start()) else Need.NOT_DENIED
    if len(openers) == 1:
        need = Need.SHOWN if "otherwise" in sentence.prose[openers[0].end() :] else need
        yield Precondition(item, sentence, _from(sentence, openers[0]), need, is_clause=True)
    elif not openers:
        eased = _eased_case(sentence, eases) if eases and need is Need.SHOWN and not excluded else None
        if scope := opening_scope(sentence) or eased:
            yield Precondition(item, sentence, scope, need, is_clause=False)


def _eased_case(sentence: Phrase, eases: re.Match[str]) -> Stretch | None:
    """Whom a relief is for: "vessels with monitoring may …", "… may be multiplied by 1.6 for wind loads"."""
    if qualifier := cue("cues.qualifying").search(sentence.prose, 1, eases.start()):
        case = Stretch(sentence, qualifier.end(), eases.start())
        return None if case.numbers else case
    figure = sentence.prose.find(VALUE, eases.end())
    occasion = cue("cues.occasions").search(sentence.prose, figure) if figure >= 0 else None
    return _from(sentence, occasion) if occasion and VALUE not in sentence.prose[occasion.end() :] else None


def _from(sentence: Phrase, opener: re.Match[str]) -> Stretch:
    """The condition that `opener` opens. One that comes before the main clause ends where that begins."""
    closing = _closing().search(sentence.prose, opener.end())
    end = closing.start() if closing else len(sentence.prose)
    before = sentence.prose[: opener.start()]
    has_a_verb = pattern("grammar.auxiliaries").search(before) or pattern("grammar.verbs").search(before + opener[0])
    if VALUE not in before and not has_a_verb:
        main = re.compile(r",| (?:may|shall|must|need|can)\b").search(sentence.prose, opener.end(), end)
        end = main.start() if main else end
    return Stretch(sentence, opener.end(), end)
