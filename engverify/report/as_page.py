"""A report as one HTML file, which loads nothing and prints on A4 or Letter."""

from __future__ import annotations

from importlib.resources import files

from engverify.report import as_html, as_markdown
from engverify.report.escaping import html
from engverify.report.record import Record

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def to_page(record: Record) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link", "autolink"])
    sections = "".join(f"<section>{parser.render(text)}</section>\n" for text in as_markdown.sections(record))
    style = (files(__package__) / "page.css").read_text(encoding="utf-8")
    title = html(record.intake.title).replace("<span>", "").replace("</span>", "")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{record.judgement.verdict}: {title}</title>
<style>{style}</style>
</head>
<body>
<header><p>Independent check</p><h1>{title}</h1></header>
{as_html.to_html(record, with_trail=False)}
{sections}</body>
</html>
"""
