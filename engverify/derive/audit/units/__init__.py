"""Works out the unit of each plain number from its labels, and finds where the arithmetic disagrees with them."""
