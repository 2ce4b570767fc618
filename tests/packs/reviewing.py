"""Reviews the short pieces of work that the tests of packs write, and keeps what the packs found."""

import re
from pathlib import Path

from notebooks.building import Markdown, notebook_of

from engverify.gather import GatherOptions, gather_case, gather_claim, gather_notebook
from engverify.review import review

_CHOICE = re.compile(r"⟦(.*?)¦(.*?)⟧", re.DOTALL)


def packet_of(text, **options):
    parts = re.findall(r"^([QECMP]): (.*?)(?=^[QECMP]: |\Z)", text, re.MULTILINE | re.DOTALL)
    options = GatherOptions(**{"as_quoted": True, **options})
    if parts[0][0] in "MP":
        cells = (Markdown(body) if kind == "M" else body for kind, body in parts)
        return gather_notebook(notebook_of(*cells), options=options).packet
    if parts[0][0] == "C":
        return gather_claim(parts[0][1].strip(), options=options).packet
    question, evidence, conclusion = ([body for kind, body in parts if kind == wanted] for wanted in "QEC")
    items = "".join(f"{number}. {body}" for number, body in enumerate(evidence, start=1))
    case = f"## Question\n{question[0]}\n## Evidence\n{items}\n## Conclusion\n{conclusion[0]}\n"
    return gather_case(case, file="case.md", options=options).packet


def from_packs(findings):
    assert not [finding.message for finding in findings if finding.rule == "internal-error"]
    return [finding for finding in findings if "(Rule pack " in finding.message]


def found_in(text, **options):
    return from_packs(review(packet_of(text, **options)).findings)


def blocks(path):
    """Each block's rule, name, flawed text and sound text."""
    for block in Path(path).read_text(encoding="utf-8").split("\n=== ")[1:]:
        head, text = block.split("\n", 1)
        yield *head.split(": ", 1), _CHOICE.sub(r"\1", text), _CHOICE.sub(r"\2", text)
