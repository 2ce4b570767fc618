"""Where the running magic was typed: a cell of the saved notebook if that can be shown, otherwise `In[n]`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from engverify.artifacts import CLAIM_FILE, portable_name
from engverify.magics.questions import LINE_MAGIC
from engverify.report.live import running_cell_id

_MARKDOWN_UNSEEN = "The notebook's Markdown cells were not checked."


@dataclass(frozen=True, slots=True)
class Origin:
    file: str = CLAIM_FILE
    line: int = 1
    """Of the claim, or of the first line under `%%verify`."""
    cell: int | None = None
    notebook: Path | None = None
    notes: tuple[str, ...] = ()
    source: str = ""
    """The whole cell."""
    discarded: bool = False
    """Nothing keeps or shows what the magic returns, since its line is not the cell's last."""


def locate(shell: Any, line: str, body: str | None) -> Origin:
    notebook = notebook_path(shell)
    inputs = shell.history_manager.input_hist_raw if shell.history_manager else []
    # The magic may be inside a function that an earlier cell defined.
    for count in range(len(inputs) - 1, 0, -1):
        source = inputs[count]
        if "%verify" not in source:
            continue
        origin = _line_magic_in(source, line) if body is None else _cell_magic_in(source, body)
        if origin is None:
            continue
        origin = replace(origin, source=source)
        if notebook and (cell := _saved_cell(notebook, running_cell_id(shell), source)):
            return replace(
                origin, file=portable_name(notebook), cell=cell, notebook=notebook, notes=(_MARKDOWN_UNSEEN,)
            )
        note = f"This cell was not found in a saved notebook, so lines are those of In[{count}]. {_MARKDOWN_UNSEEN}"
        return replace(origin, file=f"In[{count}]", notebook=notebook, notes=(note,))
    return Origin(notebook=notebook)


def _line_magic_in(source: str, argument: str) -> Origin | None:
    lines = [(number, text) for number, text in _logical_lines(source) if text.strip()[:1] not in ("", "#")]
    for number, text in lines:
        magic = LINE_MAGIC.match(text)
        if magic and text[magic.end() :].split() == argument.split():
            indented = len(text) - len(text.lstrip()) > len(lines[0][1]) - len(lines[0][1].lstrip())
            return Origin(line=number, discarded=not magic["assignment"] and (indented or number != lines[-1][0]))
    return None


def _logical_lines(source: str) -> Iterator[tuple[int, str]]:
    number = 1
    for joined in source.replace("\\\n", "\0").split("\n"):
        yield number, joined.replace("\0", " ")
        number += 1 + joined.count("\0")


def _cell_magic_in(source: str, body: str) -> Origin | None:
    header, _, rest = source.lstrip().partition("\n")
    if not header.startswith("%%verify") or rest.split() != body.split():
        return None
    return Origin(line=source.count("\n", 0, source.index("%%verify")) + 2)


def notebook_path(shell: Any) -> Path | None:
    """Jupyter Server and VS Code each tell the kernel its notebook."""
    for name in (shell.user_ns.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        if type(name) is str and name.endswith(".ipynb"):
            # Some servers give a path from their own root; the kernel starts in the notebook's folder.
            for path in (Path(name), Path(Path(name).name)):
                if os.path.isfile(path):
                    return path
    return None


def _saved_cell(notebook: Path, cell_id: str | None, source: str) -> int | None:
    """A pin may name the saved cell only while that cell holds the text that ran."""
    number, saved = _cells_by_id(notebook).get(cell_id or "", (None, ""))
    return number if saved.rstrip() == source.rstrip() else None


def saved_cell_numbers(notebook: Path) -> dict[str, int]:
    return {cell_id: number for cell_id, (number, _) in _cells_by_id(notebook).items()}


def _cells_by_id(notebook: Path) -> dict[str, tuple[int, str]]:
    try:
        status = notebook.stat()
        return _saved_cells(notebook.resolve(), status.st_mtime_ns, status.st_size)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


@lru_cache(maxsize=1)
def _saved_cells(notebook: Path, _modified: int, _size: int) -> dict[str, tuple[int, str]]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return {cell.get("id"): (number, "".join(cell["source"])) for number, cell in enumerate(cells, start=1)}
