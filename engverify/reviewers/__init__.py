"""A language model as a second reviewer. It reads the blind packet, and can only add findings.

    roles, endpoints ──▶ Reviewer     packet ──briefing──▶ lines ──client──▶ reply ──confirming──▶ findings

The client library is not imported, and nothing is sent, unless `--model` asks.
"""
