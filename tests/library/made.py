"""Small source files of each format, and ways to look at what was read from them."""

import io

from reportlab.pdfgen.canvas import Canvas

from engverify.library.clauses import clause_lines, read_lines
from engverify.library.documents import read_content


def read(suffix, data):
    return read_content(suffix, data.encode() if isinstance(data, str) else data)


def passage(content, clause):
    return read_lines(content, "file", clause_lines(content, clause), clause)[1]


def sentences(content, clause):
    return [sentence.content for sentence in passage(content, clause).sentences]


def text(content):
    return " ".join(filter(None, content.lines))


def grid(content, position=0):
    table = content.tables[position]
    return [[cell.text for cell in row] for row in (table.header, *table.rows)]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def pdf(*pages, **options):
    """Each page is a function that draws on the canvas."""
    canvas = Canvas(io.BytesIO(), pagesize=(612, 792), **options)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def write(canvas, lines, x=72, y=660):
    for offset, line in enumerate(lines):
        canvas.drawString(x, y - 12 * offset, line)


def page_of(*lines):
    return lambda canvas: write(canvas, lines)
