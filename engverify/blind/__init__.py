"""Blind mode: `review()` in a single-use, confined Jupyter kernel that is handed the packet and nothing else.

    caller (run, pool, client) ──orders──▶ supervisor ──forks or spawns──▶ kernel
          └───────────────── packet and review, as JSON ─────────────────────┘

The supervisor is a new interpreter, so no kernel descends from the caller's memory. It never sees a packet.
"""

from engverify.blind.run import BlindRun, review_blind

__all__ = ["BlindRun", "review_blind"]
