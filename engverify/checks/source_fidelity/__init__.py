"""Check 6: does everything trace to a given, a source or a derivation?"""

NOTHING_TO_EXAMINE = "Nothing is attributed to a source."
