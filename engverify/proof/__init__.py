"""Claims about software and work, verified by running them."""
