"""From the user's text to statements."""
