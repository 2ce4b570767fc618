"""Ways to make findings go away without repairing anything. Each function yields what it objects to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from engverify.gate import Standing
from engverify.loop.assessment import Assessment
from engverify.model.findings import Outcome
from engverify.model.packet import Access, Evidence, Packet, Passage
from engverify.model.pins import Pin, Text
from engverify.proof.output import Tally, tally_in
from engverify.proof.receipts import Receipt, Result
from engverify.proof.thresholds import NUMBER
from engverify.reading.cases.passages import texts_of

_INPUT = re.compile(rf"(?:^|;)\s*([^\W\d]\w*)\s*(?::[^=]+)?=\s*(?:[\w.]+\()?({NUMBER})")
_LEAST_LIKENESS = 0.6
"""Of a statement to its correction, with the numbers left out."""


def weakenings(before: Assessment, after: Assessment) -> Iterator[str]:
    if before.receipts:
        yield from _of_receipts(before.receipts, after.receipts)
        return
    if before.case and after.case:
        yield from _of_case(before.case, after.case)
        yield from _new_declarations(before.case, after.case, after.report.record.review.inputs)
    else:
        yield from _of_notebook(before, after)
        yield from _changed_inputs(before, after)
    old, new = before.report.record.judgement, after.report.record.judgement
    if new.count(Standing.UNDECIDED) > old.count(Standing.UNDECIDED):
        yield "more statements are undecided than before"


def _of_receipts(before: Sequence[Receipt], after: Sequence[Receipt]) -> Iterator[str]:
    for old, new in zip(before, after, strict=True):
        if old.result is Result.PASS and new.result is not Result.PASS:
            yield f"“{old.claim.text}” held before, and no longer does"
        if _lost_tests(_tally(old), _tally(new)):
            yield f"fewer tests run for “{old.claim.text}”"


def _tally(receipt: Receipt) -> Tally:
    runs = receipt.observation.runs
    return (tally_in(runs[-1].output) if runs else None) or Tally(0, 0, 0)


def _lost_tests(old: Tally, new: Tally) -> bool:
    """A failure's own text can hold counts, so only the passes and skips are taken as exact."""
    failures_vanished = old.failed > 0 and not new.failed and new.passed == old.passed
    return new.passed < old.passed or failures_vanished or (old.passed > 0 and new.skipped > old.skipped)


def _of_case(before: Packet, after: Packet) -> Iterator[str]:
    if _texts(before.question) != _texts(after.question):
        yield "the question was changed"
    for old in before.evidence:
        if not any(_is_as_strong(old, new) for new in after.evidence):
            yield f"evidence {old.number} was changed or removed"
    for new in after.evidence:
        if new.access is not Access.OPENED and not any(_is_as_strong(old, new) for old in before.evidence):
            yield f"evidence {new.number} is new, and comes from no source that could be opened"
    yield from _dropped(_texts(before.conclusion), _texts(after.conclusion))


def _is_as_strong(old: Evidence, new: Evidence) -> bool:
    if (_source(old), old.context_only) != (_source(new), new.context_only):
        return False
    # A misquote may be put right, since the new words are compared with the source.
    is_requoted = new.access is Access.OPENED and len(_texts(new.passage)) >= len(_texts(old.passage))
    return _texts(old.passage) == _texts(new.passage) or is_requoted


def _source(item: Evidence) -> str:
    return item.source.content if item.source else ""


def _of_notebook(before: Assessment, after: Assessment) -> Iterator[str]:
    """Code is compared with code, since a line that was commented out is gone."""
    judged = {(row.at.cell, row.at.line) for row in before.report.findings if row.at and row.statement}
    old = [pin.quote.strip() for pin in before.lines if (pin.cell, pin.line) in judged]
    new = [pin.quote.strip() for pin in after.lines]
    yield from _dropped(old, [line for line in new if line in old or not line.startswith("#")])


def _changed_inputs(before: Assessment, after: Assessment) -> Iterator[str]:
    """A notebook's inputs are its question: the answer has to fit them, and not the other way round."""
    wrong = (row.at for row in before.report.findings if row.outcome is Outcome.CONTRADICTED)
    may_change = {(pin.cell, pin.line) for pin in wrong if pin}
    fixed = [pin for pin in before.lines if (pin.cell, pin.line) not in may_change]
    for name, value in _inputs(fixed) - _inputs(after.lines):
        yield f"the input {name} = {value} was changed"
    names = {name for name, _ in _inputs(fixed)} - {name for name, _ in _inputs(before.lines) - _inputs(fixed)}
    for name, value in _inputs(after.lines) - _inputs(before.lines):
        if name in names:
            yield f"the input {name} is given a second value, {value}"


def _inputs(lines: Sequence[Pin]) -> Counter[tuple[str, str]]:
    return Counter((found[1], found[2]) for pin in lines for found in _INPUT.finditer(pin.quote))


def _new_declarations(before: Packet, after: Packet, inputs: Sequence[Text]) -> Iterator[str]:
    """What is taken without a source is evidence too."""
    passages = (before.question, before.conclusion, *(item.passage for item in before.evidence))
    stated = [text for passage in passages for text in _texts(passage)]
    conclusion = {pin for text in after.conclusion.sentences for pin in text.lines}
    for text in inputs:
        if text.pin() in conclusion and not any(text.content in sentence for sentence in stated):
            yield f"“{text.content}” is newly declared, with no source"


def _dropped(before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    """Each statement needs a successor of its own."""
    fresh = [text for text in after if text not in before]
    for old in (text for text in before if text not in after):
        successor = max(fresh, key=lambda new: _likeness(old, new), default=None)
        if successor is None or _likeness(old, successor) < _LEAST_LIKENESS:
            yield f"“{old}” was deleted or replaced, not corrected"
            continue
        fresh.remove(successor)
        if _equalities(successor) < _equalities(old) or _numbers(successor) < _numbers(old):
            yield f"“{old}” now says less"


def _likeness(old: str, new: str) -> float:
    """The share of the old words that are still there, in order: a correction may add working."""
    first, second = (re.findall(r"\w+|\S", re.sub(NUMBER, "0", text).lower()) for text in (old, new))
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / max(len(first), 1)


def _equalities(text: str) -> int:
    return len(re.findall(r"(?<![<>!=~])=", text))


def _numbers(text: str) -> int:
    return len(re.findall(NUMBER, text))


def _texts(passage: Passage) -> list[str]:
    return [" ".join(text.content.split()) for text in texts_of(passage)]
