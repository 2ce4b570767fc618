"""A one-line claim without its citation: its subject, its figures, and what it says of them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from engverify.derive.citing.comparing import direction
from engverify.derive.citing.figures import Figure, Reading, named_bound, read
from engverify.derive.citing.rewording import reworded
from engverify.derive.citing.vocabulary import phrases, says, tokens
from engverify.model.expressions import Span, numbers
from engverify.model.packet import Evidence
from engverify.model.pins import Text
from engverify.model.statements import Word
from engverify.notation.dimensions import LENGTH
from engverify.notation.units import UnitSystem

_NOUN_FOLLOWS = re.compile(r"[ -](?!(?:of|in|at|for|per|to|and|or|is|are|on|from|by|max\w*|min\w*)\b)[A-Za-z]{2}")
_DENIED_VERB = re.compile(r"(?i)(?:\b(?:is|are|does|do|need|shall|must|may|should|will) not|\w+n't|cannot|never)$")
_DENIAL = re.compile(r"(?i)(?: ?not|n't| never)$")
_FINITE_VERB = re.compile(r"\b(?:is|are|has|have|was|were|does|do)\b")
_ATTRIBUTION = re.compile(r"(?:[,(] ?|\b(?:per|according to|by) (?:the )?)§")
_THAN_ALLOWED = re.compile(r"(?<= )[a-z]+(?:er|ore|ess) than (?:the )?(?:§ (?:allows|permits)|allowed|permitted)")
_AS_REQUIRED = re.compile(r"\bthe (?:[a-z]+ ){1,3}(?<!is )(?<!are )required\b")
_BEFORE_CITATION = re.compile(r"(?:(?:(?<=\d)|(?<=\blb|\boz)|(?<=lbf|lbs|kip)) in| under) (?=(?:the )?§)")
"""Neither inches nor, after a force, part of a torque."""
_COMMA = 12
_DENIAL_REACH = 14
"""Characters from a "not" to the verdict or comparator that it turns."""


@dataclass(frozen=True, eq=False)
class Claim:
    text: Text
    reading: Reading
    units: UnitSystem

    @property
    def prose(self) -> str:
        return self.reading.text

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self.reading.figures

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.reading.terms

    @cached_property
    def tokens(self) -> frozenset[str]:
        """Without those of the last figure, since the value must not choose its row."""
        start, end = self.figures[-1].span if self.figures else (0, 0)
        return tokens(f"{self.prose[:start]} {self.prose[end:]}")

    @cached_property
    def set_aside_from(self) -> int:
        """Where the words begin that name the case which the claim is not about: "unless there is a barrier"."""
        last = self.figures[-1] if self.figures else None
        is_distance = last and last.number.unit and self.units.measure(last.number.unit).dim[LENGTH]
        cues = phrases("setting_aside").finditer(self.prose, last.span[1] if last else 0)
        return next((cue.end() for cue in cues if not (is_distance and says("distant", cue[0]))), len(self.prose))

    @cached_property
    def shows_working(self) -> bool:
        """It has an equation or a comparison of its own, which is followed as in any case."""
        chains = [mention.chain for mention in self.reading.sentence.mentions]
        has_operation = any(
            mention.number is None and len([n for link in mention.chain.links for n in numbers(link)]) > 1
            for mention in self.reading.sentence.mentions
        )
        is_worked = any(
            len(chain.links) > 2 or sum(bool(numbers(link)) for link in chain.links) > 1 for chain in chains
        )
        is_a_formula = not self.figures and any("=" in chain.relations for chain in chains)
        return is_worked or is_a_formula or (has_operation and "=" in self.prose)

    @cached_property
    def _verdicts(self) -> list[tuple[int, bool]]:
        found = [
            (m.start(), name == "approval")
            for name in ("approval", "disapproval")
            for m in phrases(name).finditer(self.prose)
        ]
        sides = ("inside", "outside", "below", "above")
        placed = [(cue, side != "outside") for side in sides for cue in _placing(side).finditer(self.prose)]
        found = [each for each in found if not any(cue.start() <= each[0] < cue.end() for cue, _ in placed)]
        found += [(max(cue.start(), cue.start("place")), is_favourable) for cue, is_favourable in placed]
        return sorted(
            found + [(cue.start(), False) for cue in (*self._disallowing, *_THAN_ALLOWED.finditer(self.prose))]
        )

    @cached_property
    def _disallowing(self) -> list[re.Match[str]]:
        is_plain = bool(self.figures) and not any(figure.bound for figure in self.figures)
        return list(phrases("disallowing").finditer(self.prose)) if is_plain else []

    @cached_property
    def verdict(self) -> bool | None:
        """Whether it says that a value complies; None where it only reports the source."""
        if not self._verdicts:
            return None
        start, favourable = self._verdicts[0]
        return favourable != any(0 <= start - end <= _DENIAL_REACH for end in self._denials)

    def verdict_on(self, sense: int) -> bool | None:
        """ "Is below the limit" approves under a ceiling (-1), rejects under a floor (1), and is moot otherwise."""
        above, below = (_placing(side).search(self.prose) for side in ("above", "below"))
        if not (cue := above or below):
            return self.verdict is not False
        is_that_limit = sense and direction(named_bound(cue[0])) != -sense
        return self.verdict == (bool(above) == (sense > 0)) if is_that_limit else None

    @cached_property
    def _denials(self) -> list[int]:
        ends = (match.end() for match in phrases("negation").finditer(self.prose))
        return [end for end in ends if not any(cue.start() < end <= cue.end() for cue in self._disallowing)]

    @cached_property
    def is_denied(self) -> bool:
        """As in "the limit is not 30 in". A "not" that turns a comparator, or is in a side clause, denies nothing."""
        for end in self._denials:
            clause = re.split(r"[,;:]", self.prose[:end])[-1]
            turns_verdict = any(0 <= start - end <= _DENIAL_REACH for start, _ in self._verdicts)
            verb = _DENIED_VERB.search(clause)
            if verb and not (turns_verdict or _is_side_clause(clause, verb) or self._turns_a_bound(end)):
                return True
        return False

    @cached_property
    def denies_a_bound(self) -> bool:
        return any(map(self._turns_a_bound, self._denials))

    def _turns_a_bound(self, end: int) -> bool:
        """The figures read otherwise without the denial that ends here: "may not exceed", unlike "is not capped"."""
        affirmed = read(_DENIAL.sub("", self.prose[:end]) + self.prose[end:], self.units)
        return [each.bound for each in affirmed.figures] != [each.bound for each in self.figures]

    def as_written(self, stem: str) -> str:
        return next((self.prose[slice(*word.span)] for word in self.reading.words if word.term == stem), stem)

    def describes(self, figure: Figure) -> bool:
        """The figure says what the subject is, as in "a 4,000 lb airplane"."""
        before = self.prose[: figure.span[0]].split()[-1:]
        return self.is_attribute(figure) and (self.prose[figure.span[1]] == "-" or says("articles", "".join(before)))

    def is_attribute(self, figure: Figure) -> bool:
        return bool(_NOUN_FOLLOWS.match(self.prose, figure.span[1]))

    def is_own_case(self, figure: Figure) -> bool:
        """It is in the subject, and quotes no limit: "trenches 6 ft deep need a ladder"."""
        before, after = self.prose[: figure.span[0]], self.prose[figure.span[1] :]
        is_in_subject = says("predicating", after) and not (says("predicating", before) or says("verbs", before))
        return is_in_subject and self.verdict is None and not figure.bound and not figure.upper

    def is_an_example(self, figure: Figure) -> bool:
        """It sizes a thing of the claim's own, whatever is then said of that: "a shelf at 44 in respects §"."""
        before = self.prose[: figure.span[0]]
        said = _AS_REQUIRED.sub("", self.prose)
        is_indefinite = bool(phrases("indefinite").match(before)) or self.prose.rstrip(". ").endswith("§")
        is_reported = "§" in before or any(says(name, said) for name in ("binding", "reporting", "predicating"))
        is_reported |= bool(_FINITE_VERB.search(before)) or says("permission", self.prose)
        return is_indefinite and not is_reported and self.verdict is None and not figure.bound and not figure.upper

    @property
    def is_attributed(self) -> bool:
        """The source is given as its authority, and is not what its verb is about."""
        return bool(_ATTRIBUTION.search(self.prose))

    def is_circumstance(self, figure: Figure) -> bool:
        is_bracketed = self.prose[: figure.span[0]].endswith(("(", "[")) and len(self.figures) > 1
        is_count = figure.in_words and not figure.number.unit and not figure.span[0] and len(self.figures) > 1
        return figure.is_key or is_bracketed or is_count or self.describes(figure)

    def is_condition(self, figure: Figure) -> bool:
        """Where every figure follows a preposition, "from 90° to 12° in 5 s", the last is what is asserted."""
        is_asserted = figure is self.figures[-1] and all(each.is_key for each in self.figures)
        is_asserted &= not says("restricting", self.prose[self.figures[0].span[1] : figure.span[0]])
        is_asserted &= " for " not in self.prose[: figure.span[0]] and not self.describes(figure)
        return len(self.figures) > 1 and self.is_circumstance(figure) and not is_asserted

    def words_naming(self, figure: Figure, reach: int) -> frozenset[str]:
        """The terms within reach of the figure that are nearer to it than to any other."""
        near = (word for word in self.reading.words if self.distance(word, figure) <= reach)
        return frozenset(word.term for word in near if self.nearest_figure(word) is figure)

    def nearest_figure(self, word: Word) -> Figure:
        return self._nearest_figures[word.span]

    @cached_property
    def _nearest_figures(self) -> dict[Span, Figure]:
        return {word.span: min(self.figures, key=partial(self.distance, word)) for word in self.reading.words}

    def distance(self, word: Word, figure: Figure) -> int:
        """In characters; a comma between them sets them further apart."""
        between = self.prose[min(word.span[1], figure.span[1]) : max(word.span[0], figure.span[0])]
        return len(between) + _COMMA * len(re.findall(r"[,;]| and ", between))


@cache
def _placing(side: str) -> re.Pattern[str]:
    """As in "lies within the reach range" and "stays below the maximum"."""
    verb, place, limit = (phrases(name).pattern for name in ("lying", side, "limits"))
    named = r" (?:the |its )?(?:[^\W\d][\w-]* |§ ){0,4}?"
    placed = rf"{verb} (?:not |well )?(?P<place>{place}){named}{limit}"
    return re.compile(
        rf"(?i){placed}|\b(?:exceeds?|is (?:long|larg|high|great|wid|deep|thick)er than){named}(?:minimum|required)"
        if side == "above"
        else f"(?i){placed}"
    )


def read_claim(text: Text, cited: Sequence[Evidence], units: UnitSystem) -> Claim:
    prose = text.content
    for name in sorted((item.source.content for item in cited if item.source), key=len, reverse=True):
        prose = prose.replace(name, "§")
    reading = read(_BEFORE_CITATION.sub(" per ", reworded(prose)), units)
    return Claim(text, _without_reporting_verbs(reading), units)


def _without_reporting_verbs(reading: Reading) -> Reading:
    """The "yields" of "§ yields" is no yield strength, and the "positions" of "§ positions" no position."""
    verbs = (phrases("reporting").match(reading.text, mark.end()) for mark in re.finditer(r"§\)?,? ", reading.text))
    starts = {verb.start() for verb in verbs if verb}
    return replace(reading, words=tuple(word for word in reading.words if word.span[0] not in starts))


def _is_side_clause(clause: str, verb: re.Match[str]) -> bool:
    """It ends with the verb of "pipe that is not tested", and not with the last of "pipe that is bare is not used"."""
    openers = list(phrases("subordinating").finditer(clause))
    is_open = bool(openers) and not _FINITE_VERB.search(clause, openers[-1].end(), verb.start())
    return is_open and not says("obliging", verb[0])
