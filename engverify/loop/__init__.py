"""Verify, send feedback to a builder, and keep or discard what comes back."""
