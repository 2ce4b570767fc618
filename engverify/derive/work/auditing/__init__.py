"""Evidence that was misused or left over."""
