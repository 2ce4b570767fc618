"""The evidence trail as CSV, in which no cell can be taken for a formula."""

from __future__ import annotations

import csv
import io

from engverify.report import seals, trail
from engverify.report.as_json import SCHEMA
from engverify.report.record import Record


def to_csv(record: Record) -> str:
    rows = trail.rows(record)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["#", *rows[0], "schema", "seal"])
    for number, row in enumerate(rows, start=1):
        writer.writerow([number, *map(_as_text, row.values()), SCHEMA, ""])
    # Excel takes a file with no byte-order mark for the local code page.
    return "\ufeff" + seals.sealed_csv(text.getvalue())


def _as_text(value: int | str) -> int | str:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value
