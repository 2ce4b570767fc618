"""Check 5: does each step re-derive from its formula and inputs?"""

NOTHING_TO_EXAMINE = "There is no calculation to redo."
