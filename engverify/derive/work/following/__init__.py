"""Reads the conclusion in order, giving each number an entry."""
