"""Check 2: do dimensions, conversions, offsets and signs hold?"""

NOTHING_TO_EXAMINE = "No step carries units."
