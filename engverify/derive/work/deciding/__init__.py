"""Sets results against limits, and judges verdicts and selections."""
