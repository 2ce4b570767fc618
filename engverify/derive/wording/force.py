"""How strongly a clause binds: shall, should, may, and their negations."""

from __future__ import annotations

import re
from enum import StrEnum
from functools import lru_cache

from engverify.derive.wording.phrases import CITATION, Phrase
from engverify.derive.wording.vocabulary import pattern


class Force(StrEnum):
    """In the order in which they are looked for, since "must not" holds "must"."""

    OPTIONAL = "optional"
    FORBIDDEN = "forbidden"
    DISCOURAGED = "discouraged"
    ADVISED = "advised"
    REQUIRED = "required"
    PERMITTED = "permitted"


BINDING = (Force.REQUIRED, Force.FORBIDDEN)
ADVISORY = (Force.ADVISED, Force.DISCOURAGED)
_NEGATED = {Force.REQUIRED: Force.OPTIONAL, Force.PERMITTED: Force.FORBIDDEN, Force.ADVISED: Force.DISCOURAGED}
_NEGATED |= {Force.FORBIDDEN: Force.PERMITTED, Force.OPTIONAL: Force.REQUIRED, Force.DISCOURAGED: Force.PERMITTED}


@lru_cache(maxsize=1024)
def force_of(phrase: Phrase) -> Force | None:
    """The force of the first modal wording outside the clause's condition."""
    found = [
        (match.start(), -len(match[0]), force, match[0])
        for force in Force
        for match in pattern(f"force.{force}").finditer(phrase.prose)
        if not phrase.is_conditional_at(match.start()) and not phrase.prose.endswith(", not a ", 0, match.start())
    ]
    # "The recommended value shall ..." binds by its verb, not by the adjective before it.
    from_verb = [each for each in found if each[0] - each[1] > (phrase.verb_at or 0)]
    if not found:
        return None
    start, _, force, wording = min(from_verb or found)
    if not phrase.is_negated_at(start) or re.search(r"\bno|n't", wording):
        return force
    subject_negated = phrase.prose.startswith(("no ", "neither ")) and wording in ("shall", "must")
    if wording in ("shall", "must") and not subject_negated and not re.search(r"\bno(?:t|ne)\b", phrase.prose[:start]):
        return force  # "Milk with no sweetener shall …"
    return Force.FORBIDDEN if subject_negated else _NEGATED[force]


def is_attributed(phrase: Phrase) -> bool:
    """The clause says what a source demands, as opposed to what its author thinks should be done."""
    head = phrase.prose[: phrase.verb_at or 0]
    by_subject = bool(pattern("grammar.authorities").search(head)) or (CITATION in head and "," not in head)
    return by_subject or bool(phrase.has("force.emphatic")) or bool(phrase.has("force.characterising"))


def departs(claimed: Force, stated: Force, *, attributed: bool) -> bool:
    """Whether a claim of one force misreports a source of another."""
    forbidding = (Force.FORBIDDEN, Force.DISCOURAGED)
    if claimed is stated:
        return False
    if (claimed in forbidding) != (stated in forbidding):
        # What is merely discouraged is still permitted, and not required.
        return {claimed, stated} not in ({Force.DISCOURAGED, Force.PERMITTED}, {Force.DISCOURAGED, Force.OPTIONAL})
    if {claimed, stated} == {Force.REQUIRED, Force.OPTIONAL}:
        return True
    if (claimed, stated) == (Force.PERMITTED, Force.REQUIRED):
        return False
    return attributed and (claimed in BINDING) != (stated in BINDING)
