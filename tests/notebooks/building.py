"""Builds small notebooks and audits them."""

import json
from dataclasses import dataclass
from textwrap import dedent

from work.reviewing import Reviewed

from engverify.gather import GatherOptions, gather_notebook
from engverify.reading.notebooks.files import read_notebook
from engverify.review import review


@dataclass
class Markdown:
    text: str


@dataclass
class Ran:
    """A code cell with what it showed. A plain string is a code cell with no output."""

    source: str
    printed: str = ""
    result: str = ""
    latex: str = ""
    count: int | None = None


def _cell(cell):
    if isinstance(cell, Markdown):
        return {"cell_type": "markdown", "metadata": {}, "source": dedent(cell.text).strip("\n")}
    ran = cell if isinstance(cell, Ran) else Ran(cell)
    outputs = [{"output_type": "stream", "name": "stdout", "text": ran.printed + "\n"}] if ran.printed else []
    if ran.result:
        data = {"text/plain": ran.result}
        outputs.append({"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": ran.count})
    if ran.latex:
        outputs.append({"output_type": "display_data", "data": {"text/latex": ran.latex}, "metadata": {}})
    source = dedent(ran.source).strip("\n")
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": outputs, "execution_count": ran.count}


def notebook_text(*cells):
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [_cell(cell) for cell in cells]})


def notebook_of(*cells):
    return read_notebook(notebook_text(*cells), "calc.ipynb")


def audit(*cells, sources=()):
    packet = gather_notebook(notebook_of(*cells), options=GatherOptions(sources=tuple(sources))).packet
    reviewed = Reviewed(review(packet))
    assert "internal-error" not in reviewed.rules, reviewed
    return reviewed


def proved(reviewed):
    """The rule of each contradicted finding."""
    return [finding.rule for finding in reviewed.accusations]


def doubts(reviewed):
    """The rule of each finding that says something is wrong, or may be."""
    return [finding.rule for finding in reviewed.faults if finding.outcome in ("contradicted", "partial")]
