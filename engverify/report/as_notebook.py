"""A report as a notebook: a cell for each section, then code that redoes each calculation without engverify."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from engverify.report import as_json, as_markdown, phrases, seals, trail
from engverify.report.escaping import code, markdown
from engverify.report.record import Record
from engverify.report.working import working_of

_PROOF_HEADING = """## Calculations Redone

Each cell below works one step again with pint or sympy alone, and fails if it does not reach the result reported."""


def to_notebook(record: Record) -> str:
    import nbformat

    v4: Any = nbformat.v4  # Its constructors are not annotated.
    parts = [*((False, text) for text in as_markdown.sections(record)), *_proofs(record)]
    cells = [
        (v4.new_code_cell if is_code else v4.new_markdown_cell)(text, id=f"part-{number}")
        for number, (is_code, text) in enumerate(parts, start=1)
    ]
    cells.append(v4.new_code_cell(_trail_code(record), id="trail", metadata={"jupyter": {"source_hidden": True}}))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "engverify": as_json.to_dict(record) | {"seal": seals.of_cells(cells)},
    }
    return str(v4.writes(v4.new_notebook(cells=cells, metadata=metadata))) + "\n"


def _proofs(record: Record) -> Iterator[tuple[bool, str]]:
    from engverify.report.proofs import ALGEBRA_PREAMBLE, PREAMBLE, proof_of

    worked = {row.working: (number, row) for number, row in enumerate(record.review.findings, start=1) if row.working}
    parsed = {text: working_of(row, record.units) for text, (_, row) in worked.items()}
    proofs = {text: proof_of(working, record.units) for text, working in parsed.items() if working}
    algebra = {text: row.proof for text, (_, row) in worked.items() if row.proof}
    if worked:
        yield False, _PROOF_HEADING
    if any(proofs.values()):
        yield True, PREAMBLE
    if algebra:
        yield True, ALGEBRA_PREAMBLE
    proofs |= algebra
    for text, (number, row) in worked.items():
        if proof := proofs.get(text):
            yield False, f"**Trail row {number}** ({markdown(phrases.place(row.at))}): {code(text)}"
            yield True, proof
    if left := [str(number) for text, (number, _) in worked.items() if not proofs.get(text)]:
        why = "is not a calculation, or rests on a rule that those libraries lack, such as an empirical formula's units"
        yield False, f"The working in these rows of the trail {why}, and is not redone: {', '.join(left)}."


def _trail_code(record: Record) -> str:
    rows = "".join(f"    {row!r},\n" for row in trail.rows(record))
    frame = f"trail = pd.DataFrame([\n{rows}])\ntrail.index += 1"
    return f"# The evidence trail as data\nimport pandas as pd\n\n{frame}\ntrail"
