"""What kind of answer the question wants: a yes or no, the least or the most, or one of several options."""

from __future__ import annotations

from engverify.derive.work.deciding.vocabulary import pattern, phrases
from engverify.derive.work.facts.pool import Pool


def requests(pool: Pool) -> list[str]:
    """Each thing that is asked: "What is the least area, and which bar should be used?" asks two."""
    return [part for sentence in pool.asking for part in pattern("next_request").split(sentence.plain)]


def asks_whether(pool: Pool) -> bool:
    return any(pattern("whether").search(request) for request in requests(pool))


def asks_which(pool: Pool) -> bool:
    return any(phrases("which").search(request) for request in requests(pool))


def asks_how_many_fit(pool: Pool) -> bool:
    """As in "How many cameras can it feed?", where the count rounds down."""
    return any(pattern("how_many_fit").search(each) and not phrases("least").search(each) for each in requests(pool))


def request_for_option(pool: Pool) -> str:
    """A value is asked for first, and the option that provides it afterwards."""
    found = [request for request in requests(pool) if not pattern("whether").search(request)]
    return found[-1] if found else ""
