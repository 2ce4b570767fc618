"""What a notebook says on a source's authority, and which inputs it declares."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from engverify.model.notebook import Notebook
from engverify.model.pins import Text
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks import labels
from engverify.reading.notebooks.code import Code, read_code
from engverify.reading.notebooks.markdown import read_markdown, text_phrases
from engverify.reading.references import Reference, find_references, is_attribution

_LONGEST_CLAIM = 1_000
_LOOSE_MARKS = re.compile(r"[][(),;:#]|\b(?:per|see|from|ref)\b\W*$")


def cited_claims(notebook: Notebook, units: UnitSystem) -> Iterator[Text]:
    """Each sentence that cites a document, and each assignment whose comment does, as a one-line claim."""
    for cell in notebook.cells:
        if cell.is_code:
            yield from _in_comments(read_code(cell), units)
        else:
            sentences = (text for text in read_markdown(cell).sentences if len(text.content) <= _LONGEST_CLAIM)
            yield from (text for text in sentences if _attributions(text.content))


def _attributions(text: str) -> list[Reference]:
    """A link in a notebook is for reading on, and is no authority for a value."""
    found = (each for each in find_references(text) if each.name and not re.match(r"https?:|www\.", each.name))
    return [reference for reference in found if is_attribution(text, reference)]


def _in_comments(code: Code, units: UnitSystem) -> Iterator[Text]:
    statements = (part for statement in code.body for part in ast.walk(statement) if isinstance(part, ast.Assign))
    for statement in statements if code.comments else ():
        comment = code.comments.get(statement.end_lineno or 0, "")[:_LONGEST_CLAIM]
        if (cited := _attributions(comment)) and isinstance(target := statement.targets[0], ast.Name):
            start, end = cited[0].start, cited[0].end
            claim = _as_claim(target.id, statement.value, f"{comment[:start]}, {comment[end:]}", units)
            yield Text.on_line(f"Per {comment[start:end]}, {claim}"[:_LONGEST_CLAIM], code.pin(statement.lineno))


def _as_claim(name: str, value: ast.expr, remark: str, units: UnitSystem) -> str:
    match value:
        case ast.Call(args=[ast.Constant(value=number), ast.Constant(value=str() as spelled)]):
            written = f"{number!r} {spelled}"
        case ast.Constant(value=number):
            unit = labels.in_comment(remark.strip(" ,"), units)
            written = f"{number!r} {unit.text if unit else ''}".rstrip()
            remark = remark.replace(unit.text, "", 1) if unit else remark
        case _:
            return f"{name} = {ast.unparse(value)}"
    words = " ".join(_LOOSE_MARKS.sub(" ", remark.strip(" ,")).split())
    return f"the {words} is {written}" if words else f"{name} = {written}"


def is_declared(code: Code, line: int) -> bool:
    """By `# given` or `# assume: …` on its line, or on a line of its own at the head of its paragraph."""
    declaration = text_phrases("declarations")
    if declaration.search(code.comments.get(line, "")):
        return True
    for above in range(line - 1, 0, -1):
        text = code.pin(above).quote.strip()
        if not text or text.startswith("#"):
            return bool(declaration.match(text.lstrip("# ")))
    return False
