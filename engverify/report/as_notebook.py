"""A report as a notebook: a cell for each section, then the trail as a DataFrame that needs only pandas."""

from __future__ import annotations

from typing import Any

from engverify.report import as_json, as_markdown, seals, trail
from engverify.report.record import Record


def to_notebook(record: Record) -> str:
    import nbformat

    v4: Any = nbformat.v4  # Its constructors are not annotated.
    cells = [
        v4.new_markdown_cell(text, id=f"section-{number}")
        for number, text in enumerate(as_markdown.sections(record), start=1)
    ]
    cells.append(v4.new_code_cell(_trail_code(record), id="trail", metadata={"jupyter": {"source_hidden": True}}))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "engverify": as_json.to_dict(record) | {"seal": seals.of_cells(cells)},
    }
    return str(v4.writes(v4.new_notebook(cells=cells, metadata=metadata))) + "\n"


def _trail_code(record: Record) -> str:
    rows = "".join(f"    {row!r},\n" for row in trail.rows(record))
    frame = f"trail = pd.DataFrame([\n{rows}])\ntrail.index += 1"
    return f"# The evidence trail as data\nimport pandas as pd\n\n{frame}\ntrail"
