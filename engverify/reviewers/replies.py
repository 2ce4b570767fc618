"""The form that a model's reply must have."""

from __future__ import annotations

import re
from typing import Any, Literal

import msgspec

_BOUNDS = {"array": {"maxItems": 6}, "string": {"maxLength": 400}}
_WRAPPING = re.compile(r"(?:<think>.*?</think>)?\s*(?:```(?:json)?(?P<fenced>.*)```|(?P<bare>.*))", re.DOTALL)


class NoReviewError(Exception):
    """Says why the review did not happen."""


class Quote(msgspec.Struct, frozen=True):
    line: str
    quote: str


class Objection(msgspec.Struct, frozen=True):
    check: Literal[1, 2, 3, 4, 5, 6, 7, 8]
    message: str
    at: Quote
    evidence: tuple[Quote, ...] = ()
    arithmetic: tuple[str, ...] = ()
    changes_answer: bool = False


class _Reply(msgspec.Struct):
    findings: tuple[Objection, ...]


def schema() -> dict[str, Any]:
    """Closed and with every key required, as strict servers want it; bounded, so that a small model cannot ramble."""
    _, parts = msgspec.json.schema_components([_Reply])
    for part in parts.values():
        part.update(required=list(part["properties"]), additionalProperties=False)
        for each in part["properties"].values():
            each.pop("default", None)
            each.update(_BOUNDS.get(each.get("type"), {}))
            if each.get("items") == {"type": "string"}:
                each["items"] |= _BOUNDS["string"]
    parts["Objection"]["properties"]["check"]["type"] = "integer"
    return {**parts.pop("_Reply"), "$defs": parts}


def objections_in(content: str) -> tuple[Objection, ...]:
    unwrapped = _WRAPPING.fullmatch(content.strip())
    assert unwrapped
    try:
        return msgspec.json.decode(unwrapped["fenced"] or unwrapped["bare"] or "", type=_Reply).findings
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise NoReviewError("its reply was malformed: not a list of findings in the form asked for") from None
