"""Derives what the conclusion states with no working."""
