"""From statements to the ledger: where each quantity came from and what used it."""
