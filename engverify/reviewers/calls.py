"""The log of one request to a model."""

from __future__ import annotations

from dataclasses import dataclass

FINDING_RULE = "model-finding"
NO_REVIEW_RULE = "model-review-missing"


@dataclass(frozen=True, slots=True)
class ModelCall:
    role: str
    model: str
    failure: str = ""
    """Why the review did not happen."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    kept: int = 0
    discarded: tuple[str, ...] = ()
    """Why each objection that was thrown away could not be confirmed."""
