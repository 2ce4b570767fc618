"""Case files to passages: `rows` reads the Markdown, `sections` sorts it, `evidence` and `passages` finish it."""
