"""Judges working that the conclusion writes out."""
