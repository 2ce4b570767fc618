"""Evaluating numeric trees with units, and judging a written result under the rounding rule."""
