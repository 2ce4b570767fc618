"""The user's source documents: which there are, what each one is, and what a given clause says."""
