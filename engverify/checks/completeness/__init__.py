"""Check 3: was every required case checked, and the governing one used?"""

NOTHING_TO_EXAMINE = "No evidence sets a requirement or a load case."
