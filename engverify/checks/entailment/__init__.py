"""Check 8: does each statement follow from the passage that it rests on?"""

NOTHING_TO_EXAMINE = "No statement is drawn from a passage."
