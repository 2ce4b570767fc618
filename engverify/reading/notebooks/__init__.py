"""Reads notebooks and scripts: their cells, code, comments, Markdown and saved outputs."""
