"""Engineering notation: one grammar, units and written precision."""
