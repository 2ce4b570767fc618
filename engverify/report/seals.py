"""How a saved report is recognised, and whether anyone has written in it since.

A seal keeps a reader's notes from being overwritten. It is no defence against forgery.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from engverify.report.as_json import SCHEMA

_MARKDOWN_SEAL = re.compile(r"^<!-- engverify report, schema \d+, seal (\w+) -->\n", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SavedReport:
    edited: bool
    target: str | None = None


def of_cells(cells: Iterable[Mapping[str, Any]]) -> str:
    # Running the last cell in Jupyter adds an empty one, which is nobody's writing.
    return _digest("\n".join(filter(None, ("".join(cell["source"]) for cell in cells))))


def sealed_markup(text: str) -> str:
    body = text + "\n"
    return f"{body}<!-- engverify report, schema {SCHEMA}, seal {_digest(body)} -->\n"


def sealed_csv(text: str) -> str:
    """The seal goes in the last row's last cell, which is empty."""
    body = text.removesuffix('""\n')
    return f'{body}"engverify {_digest(body)}"\n'


def saved_report(path: Path) -> SavedReport | None:
    """None for anything but a report of ours."""
    try:
        text = path.read_text(encoding="utf-8") if path.is_file() else ""
        match path.suffix.lower():
            case ".ipynb":
                notebook = json.loads(text)
                report = notebook["metadata"]["engverify"]
                return SavedReport(report["seal"] != of_cells(notebook["cells"]), report["target"])
            case ".json":
                return SavedReport(edited=False) if json.loads(text)["generator"] == "engverify" else None
            case ".csv":
                body, found, seal_text = text.removeprefix("\ufeff").rpartition('"engverify ')
                return SavedReport(seal_text != f'{_digest(body)}"\n') if found else None
            case _:
                seal = _MARKDOWN_SEAL.search(text)
                return SavedReport(seal[1] != _digest(text.replace(seal[0], ""))) if seal else None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
