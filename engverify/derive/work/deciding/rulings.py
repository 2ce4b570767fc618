"""Whether each verdict of the conclusion follows from the trials under it."""

from __future__ import annotations

from engverify.derive.wording import Kind, Wording
from engverify.derive.work.deciding.trials import passes
from engverify.derive.work.records import Gap, Place, Ruling, Trial, Work
from engverify.model.expressions import Span
from engverify.model.statements import Sentence, Verdict

LEFT_TO_THE_NUMBERS = (None, Kind.WORKING, Kind.DECISION, Kind.DECLARATION)
# A verdict mostly follows its comparison, so a comparison after it counts as further off.
AFTERWARDS_STRETCH, AFTERWARDS_OFFSET = 1.5, 5


def rule_on_verdicts(
    sentences: tuple[Sentence, ...], trials: list[Trial], standing: list[Trial], wording: Wording, work: Work
) -> None:
    """`standing` are the trials that bear on the answer."""
    grounds = _Grounds(sentences, trials, standing)
    for sentence, verdict in grounds.verdicts:
        under, has_own = grounds.under(sentence, verdict), bool(grounds.within(sentence))
        place = Place(sentence, sentence.clause_at(verdict.span[0]))
        is_numeric = wording.kind_at(sentence.text, sentence.source_span(verdict.span)[0]) in LEFT_TO_THE_NUMBERS
        if under and (has_own or is_numeric):
            work.rulings.append(_ruling(place, verdict, under, is_direct=has_own or grounds.is_last(verdict)))
        elif is_numeric:
            why = "gives a verdict, and no demand could be matched with its limit"
            work.gaps.append(Gap(place, why, "State the comparison that decides it, and say which side is the limit."))
        if has_own or under:
            grounds.ruled_to = sentences.index(sentence)


def _ruling(place: Place, verdict: Verdict, under: list[Trial], *, is_direct: bool) -> Ruling:
    failing = [trial for trial in under if not passes(trial) or (verdict.favourable and _fails_as_written(trial))]
    follows_as_written = verdict.favourable == all(passes(trial, as_written=True) for trial in under)
    return Ruling(place, verdict.favourable, tuple(under), tuple(failing), follows_as_written, is_direct)


def _fails_as_written(trial: Trial) -> bool:
    return not passes(trial, as_written=True) and not any(side.is_tainted for side in trial.sides)


class _Grounds:
    """Finds the trials that each verdict speaks of, taking the verdicts in order."""

    def __init__(self, sentences: tuple[Sentence, ...], trials: list[Trial], standing: list[Trial]) -> None:
        self.sentences = sentences
        self.trials = trials
        self.standing = standing
        self.verdicts = [(sentence, verdict) for sentence in sentences for verdict in sentence.verdicts]
        self.ruled_to = -1
        """The last sentence whose verdict has taken its trials."""

    def is_last(self, verdict: Verdict) -> bool:
        return verdict is self.verdicts[-1][1]

    def within(self, sentence: Sentence) -> list[Trial]:
        return [trial for trial in self.trials if trial.sentence is sentence]

    def under(self, sentence: Sentence, verdict: Verdict) -> list[Trial]:
        own = _nearest(self.within(sentence), sentence, verdict)
        if not own:
            return self._from_elsewhere(sentence, verdict)
        approves_all = self._is_summary(sentence, verdict) and all(each.favourable for _, each in self.verdicts)
        return list(dict.fromkeys(own + self.standing)) if approves_all else own

    def _is_summary(self, sentence: Sentence, verdict: Verdict) -> bool:
        """It closes the conclusion, or heads it."""
        earlier = self.sentences[: self.sentences.index(sentence)]
        return self.is_last(verdict) or not (sentence.mentions or any(t.sentence in earlier for t in self.trials))

    def _from_elsewhere(self, sentence: Sentence, verdict: Verdict) -> list[Trial]:
        is_summary, index = self._is_summary(sentence, verdict), self.sentences.index(sentence)
        unruled = self.sentences[self.ruled_to + 1 : index]
        since = [trial for trial in self.standing if trial.sentence in unruled]
        is_general = is_summary or not sentence.mentions or index == 0
        under = self.standing if (is_summary and verdict.favourable) or (is_general and not since) else since
        if verdict.favourable == all(map(passes, under)):
            return under
        # Before faulting the verdict, look for what it may be about instead.
        words = sentence.terms(sentence.clause_at(verdict.span[0]))
        named = [trial for trial in self.trials if trial.place and (trial.demand.name | trial.capacity.name) & words]
        if not verdict.favourable:
            return named or self.trials
        return under if is_summary else named or under


def _nearest(here: list[Trial], sentence: Sentence, verdict: Verdict) -> list[Trial]:
    """In a sentence of mixed verdicts, each takes the trials nearest to it."""
    spans = {trial: trial.place.span for trial in here if trial.place}
    if any(other.favourable != verdict.favourable for other in sentence.verdicts):
        return [trial for trial in here if _verdict_nearest(spans[trial], sentence).favourable == verdict.favourable]
    if verdict.favourable and sentence.has("contrast"):
        return [trial for trial in here if spans[trial][0] < verdict.span[1]] or here
    return here


def _verdict_nearest(span: Span, sentence: Sentence) -> Verdict:
    def distance(verdict: Verdict) -> float:
        if verdict.span[0] < span[0]:
            return AFTERWARDS_STRETCH * (span[0] - verdict.span[1]) + AFTERWARDS_OFFSET
        return max(0, verdict.span[0] - span[1])

    return min(sentence.verdicts, key=distance)
