"""One blind review: the packet goes out, and a review or a blocking finding comes back."""

from __future__ import annotations

import atexit
import os
from dataclasses import dataclass, replace
from hashlib import sha256

import msgspec

from engverify.blind.pool import KernelPool
from engverify.blind.supervision import KernelLostError
from engverify.blind.wire import REVIEW_REQUEST, Answer, Methods
from engverify.model.errors import InputError
from engverify.model.packet import Packet, encoded
from engverify.model.review import Review, timed_out, unfinished

_RETRY = "Run it again, or review it with --direct."

_shared_pool = KernelPool(Methods())
atexit.register(_shared_pool.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared_pool.disown)


@dataclass(frozen=True, slots=True)
class BlindRun:
    review: Review
    packet_sha256: str
    """Of the very bytes that were handed over."""
    confinement: tuple[str, ...]
    """What the kernel reported as enforced; empty if none started."""


def review_blind(packet: Packet, *, budget: float, pool: KernelPool = _shared_pool) -> BlindRun:
    """Reviews the packet, less its notebook variables, in a kernel of its own.

    `budget` is in seconds and counts from the handover, so the first review of a batch has as long as the rest.
    """
    if not budget > 0:
        raise InputError(f"The time budget must be more than 0 seconds, not {budget:g}.")
    handed_over = encoded(replace(packet, variables=()))
    confinement: tuple[str, ...] = ()
    try:
        with pool.kernel() as kernel:
            confinement = kernel.ready.confinement
            reply = kernel.request(REVIEW_REQUEST, {"packet": handed_over.decode()}, budget)
        review = _review_in(msgspec.json.decode(reply["answer"], type=Answer))
    except TimeoutError:
        review = timed_out(packet, budget)
    except KernelLostError as error:
        review = unfinished(packet, "kernel-failed", f"The blind kernel {error}", _RETRY)
    except (OSError, msgspec.DecodeError) as error:
        review = unfinished(packet, "kernel-failed", f"The blind kernel could not be used ({error})", _RETRY)
    return BlindRun(review, sha256(handed_over).hexdigest(), confinement)


def _review_in(answer: Answer) -> Review:
    if answer.input_error is not None:
        raise InputError(answer.input_error)
    if answer.review is None:
        raise KernelLostError(f"stopped on an internal error ({answer.internal_error})")
    return answer.review
