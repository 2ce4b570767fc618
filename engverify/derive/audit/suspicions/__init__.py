"""Errors that keep their dimensions. The code alone seldom proves them, so most are suspicions."""
