"""Whether each verdict of the conclusion follows from the trials under it."""

from __future__ import annotations

from engverify.derive.wording import Kind, Wording
from engverify.derive.work.deciding.abandoned import is_retried
from engverify.derive.work.deciding.asking import asks_whether
from engverify.derive.work.deciding.trials import passes
from engverify.derive.work.deciding.vocabulary import names, opens_with, phrases
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Comparison, Gap, Place, Ruling, Trial, Work
from engverify.model.expressions import Span
from engverify.model.statements import Sentence, Verdict
from engverify.reading.statements.mentions import EQUALITIES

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
        kind = wording.kind_at(sentence.text, sentence.source_span(verdict.span)[0])
        is_numeric = kind in LEFT_TO_THE_NUMBERS
        if not has_own and _is_on_ranges_met(sentence, verdict, work):
            continue
        if under and (has_own or is_numeric or (grounds.is_last(verdict) and kind is not Kind.WIDENED)):
            is_direct = (has_own or (is_numeric and grounds.is_last(verdict))) and grounds.is_firm(
                verdict, place, under
            )
            work.rulings.append(_ruling(place, verdict, under, is_direct=is_direct))
        elif is_numeric and not (_ticks_off_equation(sentence, verdict) or _only_heads_another(sentence, verdict)):
            why = "gives a verdict, and no demand could be matched with its limit"
            work.gaps.append(Gap(place, why, "State the comparison that decides it, and say which side is the limit."))
        if has_own or under:
            grounds.ruled_to = sentences.index(sentence)


def _is_on_ranges_met(sentence: Sentence, verdict: Verdict, work: Work) -> bool:
    """Ahead of the working, "the height and rate are within the limits of [1]" says that its formula applies."""
    ranged = {provision.item.number for provision, *_ in work.in_range if provision.item and provision.formula}
    is_ahead = work.pool is not None and all(result.at.line > sentence.pin().line for result in work.pool.results)
    is_on_limits = bool(sentence.terms(verdict.span) & names("bounds")) and verdict.favourable
    return is_ahead and is_on_limits and bool(sentence.cited) and sentence.cited <= ranged


def _only_heads_another(sentence: Sentence, verdict: Verdict) -> bool:
    """The "yes" of "Yes, the line is enough" stands or falls with the rest."""
    later = sentence.verdicts[sentence.verdicts.index(verdict) + 1 :]
    is_bare = phrases("yes_or_no").fullmatch(sentence.plain[slice(*verdict.span)])
    return bool(is_bare and later) and later[0].favourable == verdict.favourable


def _ticks_off_equation(sentence: Sentence, verdict: Verdict) -> bool:
    """The tick of `√2 × 230 V = 325 V ✓` says only that the sum is right."""
    before = [mention for mention in sentence.mentions if mention.span[1] <= verdict.span[0]]
    if not before or not phrases("ticks").search(sentence.plain[slice(*verdict.span)]):
        return False
    relations, between = before[-1].chain.relations, (before[-1].span[1], verdict.span[0])
    return bool(relations) and set(relations) <= set(EQUALITIES) and not sentence.words_in(between)


def tacit_rulings(
    pool: Pool, sentences: tuple[Sentence, ...], standing: list[Trial], comparisons: list[Comparison]
) -> list[Ruling]:
    """A yes-or-no question, a check that fails, and not a word to say so: the reader takes it for a yes."""
    if not asks_whether(pool) or any(_sounds_unfavourable(sentence) for sentence in sentences):
        return []
    if any(sentence.verdicts for sentence in sentences):
        return []
    admitted = [{each.left, each.right} for each in comparisons if each.holds]
    failing = [trial for trial in standing if not passes(trial) and set(trial.sides) not in admitted]
    if not failing:
        return []
    whole = (0, len(sentences[-1].plain))
    return [_ruling(Place(sentences[-1], whole), Verdict(whole, favourable=True), failing, is_direct=False)]


def _sounds_unfavourable(sentence: Sentence) -> bool:
    return bool(phrases("setbacks").search(sentence.plain) or phrases("refusals").search(sentence.plain))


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

    def is_firm(self, verdict: Verdict, place: Place, under: list[Trial]) -> bool:
        """An approval may be of a second attempt, and a rejection of something that was given up for what follows."""
        if verdict.favourable:
            return not any(is_retried(trial, self.trials, self.sentences) for trial in under if not passes(trial))
        later = self.sentences[self.sentences.index(place.sentence) + 1 :]
        return not place.sentence.mentions or not any(trial.sentence in later for trial in under)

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
        return self._closes(sentence, verdict) or not (
            sentence.mentions or any(t.sentence in earlier for t in self.trials)
        )

    def _closes(self, sentence: Sentence, verdict: Verdict) -> bool:
        """The last verdict, unless it is about one step and further working follows."""
        later = self.sentences[self.sentences.index(sentence) + 1 :]
        goes_on = any(mention.chain.relations for each in later for mention in each.mentions)
        return self.is_last(verdict) and not (goes_on and self.within(sentence))

    def _from_elsewhere(self, sentence: Sentence, verdict: Verdict) -> list[Trial]:
        is_summary, index = self._is_summary(sentence, verdict), self.sentences.index(sentence)
        unruled = self.sentences[self.ruled_to + 1 : index]
        since = [trial for trial in self.standing if trial.sentence in unruled]
        if not (since or is_summary):
            since = [trial for trial in self.trials if any(side.sentence is sentence for side in trial.sides)]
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
    by_clause = {each: [t for t in here if spans[t] == sentence.clause_at(each.span[0])] for each in sentence.verdicts}
    is_relative = opens_with("relatives", sentence.plain[sentence.clause_at(verdict.span[0])[0] :])
    if not verdict.favourable and (is_relative or len(by_clause) > 1) and all(by_clause.values()):
        return by_clause[verdict]
    if any(other.favourable != verdict.favourable for other in sentence.verdicts):
        if len(set(spans.values())) == 1 < len(set(map(passes, here))):  # "It meets one but not the other."
            return [trial for trial in here if passes(trial) == verdict.favourable]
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
