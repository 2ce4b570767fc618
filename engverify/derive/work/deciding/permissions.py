"""A permission with a stated exception, relied on for a job that is not shown to be on its right side."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.deciding.vocabulary import pattern
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Gap, Place
from engverify.model.statements import Sentence, Terms
from engverify.reading.statements.cues import terms_of


def unplaced_jobs(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Gap]:
    granted = [each for each in sentences if each.has("permission") and not each.has("negation")]
    said = frozenset[str]().union(*(each.terms() for each in sentences))
    for number, passage in pool.sentences_of.items():
        scope, excepted = _words_of("permitted_for", passage), _words_of("not_permitted_for", passage)
        is_placed = scope & pool.affirmed or excepted & said
        if granted and scope and excepted and not is_placed and any(number in each.cited for each in sentences):
            why = "rests on a permission with an exception, and nothing shows that this case is outside it"
            yield Gap(Place(granted[0], (0, len(granted[0].plain))), why, "Say why the exception does not apply.")


def _words_of(kind: str, passage: tuple[Sentence, ...]) -> Terms:
    return terms_of(" ".join(found[1] for each in passage if (found := pattern(kind).search(each.plain))))
