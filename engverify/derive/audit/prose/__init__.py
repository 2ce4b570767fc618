"""Sets what a notebook says against what it calculates."""
