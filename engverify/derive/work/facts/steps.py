"""The step in which a size or a count may be chosen: "in 0.5 m steps", "a multiple of four"."""

from __future__ import annotations

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision


def is_step(provision: Provision) -> bool:
    sentence, mention = provision.sentence, provision.mention
    is_named_after = sentence.plain.startswith((" steps", " increments"), mention.span[1])
    return provision.entry is not None and (is_named_after or sentence.has("rounding", mention.lead))


def steps(pool: Pool) -> list[Entry]:
    return [provision.entry for provision in pool.provisions if provision.entry and is_step(provision)]
