"""Quantities of the question that the answer should have taken into account."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role


def ignored_givens(usage: Usage) -> Iterator[Leftover]:
    for given in usage.idle_givens:
        assert given.entry
        unit = given.entry.number.unit
        peers = [used for used in usage.relied_on if used.origin is Origin.QUESTION and used.number.unit == unit]
        if peers and (_is_called_for(usage, given, peers) or _is_left_out_of_guess(usage, given, peers)):
            yield Leftover(given, Role.CASE, usage.last_line)
            return


def _is_called_for(usage: Usage, given: Provision, peers: list[Entry]) -> bool:
    """A rule in words names it, and does not let the like value that was used govern."""
    assert given.entry
    own_words = given.mention.name.difference(*(used.name for used in peers))
    lets_peer_govern = "takes_larger" if given.entry.value() < peers[0].value() else "takes_smaller"
    rules = (rule for rule in usage.evidence_sentences("modal") if not rule.mentions)
    return bool(own_words) and any(own_words <= rule.terms() and not rule.has(lets_peer_govern) for rule in rules)


def _is_left_out_of_guess(usage: Usage, given: Provision, peers: list[Entry]) -> bool:
    """A relation that we had to guess proves little while it leaves out givens like those that it took."""
    guessed = {source for result in usage.pool.guessed for source in result.lineage()}
    return any(used in guessed and used.name & given.name for used in peers)
