"""Check 1: is this the right standard, edition and clause, and do its conditions hold here?"""

NOTHING_TO_EXAMINE = "No standard, edition or conditional clause is relied on."
