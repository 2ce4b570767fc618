"""Which of several like values in one item is described most like the case, going by the words and digits beside each.

It needs no parse of their conditions, so it also serves where that parse found nothing or went astray.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engverify.derive.work.facts.branches import territory
from engverify.derive.work.facts.contrasts import condition_words
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.setting import Sense, sense
from engverify.model.expressions import Span
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import stems

_DIGITS = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*")


@dataclass(frozen=True, slots=True)
class Resemblance:
    met: frozenset[Sense]
    unmet: frozenset[Sense]

    @property
    def share(self) -> float:
        return len(self.met) / (len(self.met) + len(self.unmet) or 1)

    def beats(self, other: Resemblance) -> bool:
        """The case has at least half of what marks this one, and less than half of what marks the other."""
        return self.share >= 0.5 > other.share and bool(other.unmet)


def resemblances(values: Sequence[Provision], case: Sequence[Sentence]) -> dict[Provision, Resemblance]:
    said = frozenset().union(*(_senses(sentence, (0, len(sentence.plain))) for sentence in case))
    around = {value: _senses(value.sentence, territory(value, list(values))) for value in values}
    found = {}
    for value in values:
        others = frozenset().union(*(senses for other, senses in around.items() if other is not value))
        own = _senses(value.sentence, _qualifier(value, values)) - others
        found[value] = Resemblance(own & said, own - said)
    return found


def _qualifier(value: Provision, values: Sequence[Provision]) -> Span:
    """The words after it where there are any, since those before the first value may be meant for all."""
    (start, end), (first, last) = territory(value, list(values)), value.mention.span
    return (last, end) if _senses(value.sentence, (last, end)) else (start, first)


def _senses(sentence: Sentence, span: Span) -> frozenset[Sense]:
    idle = condition_words("filler") | condition_words("general_nouns") | stems("roles", "generic")
    words = {sense(word) for word in sentence.words_in(span) if word.term not in idle}
    return frozenset(words | {(digits, False) for digits in _DIGITS.findall(sentence.plain, *span)})
