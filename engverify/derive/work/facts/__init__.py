"""What the question and the evidence supply, and which of it applies."""
