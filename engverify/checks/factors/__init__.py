"""Check 4: was each factor applied, with the right value?"""

NOTHING_TO_EXAMINE = "No evidence states a factor."
