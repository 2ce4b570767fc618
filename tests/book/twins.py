"""Reads `twins.txt`, and reviews its claims, cases and notebooks."""

import re
from itertools import groupby
from pathlib import Path

from notebooks.building import Markdown, audit

import engverify

TWINS = Path(__file__).with_name("twins.txt")
RULES = {"near": "formula-near-miss", "range": "formula-out-of-range", "bound": "physically-impossible"}
_DIFFERENCE = re.compile("«(.*?)¦(.*?)»")


def blocks(path=TWINS):
    """Each block's rule, its way in, its faulty text and its sound one."""
    for block in path.read_text(encoding="utf-8").split("\n== ")[1:]:
        head, text = block.strip().split("\n", 1)
        yield *head.split(), _DIFFERENCE.sub(r"\1", text), _DIFFERENCE.sub(r"\2", text)


def findings(way, text):
    """Those of the formula book."""
    if way == "code":
        runs = groupby(text.split("\n"), key=lambda line: line.startswith(">"))
        cells = [Markdown("\n".join(x[2:] for x in lines)) if is_text else "\n".join(lines) for is_text, lines in runs]
        found = audit("import math, pint\nimport numpy as np", *cells).faults
    else:
        found = engverify.verify(_case(text) if way == "case" else text, mode="direct").findings
    assert not [each for each in found if each.rule == "internal-error"], found
    return [each for each in found if each.rule in RULES.values()]


def _case(text):
    question, evidence, conclusion = (line[3:] for line in text.split("\n"))
    return f"## Question\n{question}\n\n## Evidence\n1. {evidence}\n\n## Conclusion\n{conclusion}\n"
