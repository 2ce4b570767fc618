"""Check 7: do applicable sources disagree without the conclusion saying so?"""

NOTHING_TO_EXAMINE = "No two sources give a value for the same thing."
