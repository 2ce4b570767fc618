"""The text of an `.ipynb` or `.py` file as cells."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from engverify.model.errors import InputError
from engverify.model.notebook import Cell, Notebook, Output, OutputKind
from engverify.reading.cases.rows import pinned_lines

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def read_script(text: str, file: str) -> Notebook:
    return Notebook((Cell(tuple(pinned_lines(text, file)), is_code=True),))


def read_notebook(text: str, file: str) -> Notebook:
    try:
        saved = _as_version_4(json.loads(text))
        metadata = saved.get("metadata", {})
        _require_python(metadata, file)
        numbered = enumerate(saved["cells"], start=1)
        cells = tuple(cell for number, each in numbered if (cell := _cell(each, file, number)))
        return Notebook(cells, is_python_2=_is_python_2(metadata))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not a notebook, since its JSON is damaged ({error.msg})") from None
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise InputError(f"{file}: not a notebook that Jupyter can open") from None


def _as_version_4(saved: dict[str, Any]) -> dict[str, Any]:
    if saved["nbformat"] >= 4:
        return saved
    import nbformat  # Slow to import, and needed only to convert.

    try:
        converted: dict[str, Any] = nbformat.convert(nbformat.from_dict(saved), 4)
    except nbformat.ValidationError as error:
        raise ValueError from error
    return converted


def _is_python_2(metadata: dict[str, Any]) -> bool:
    """Format 3 records no version, and is mostly from the days of Python 2."""
    version = str(metadata.get("language_info", {}).get("version", ""))
    return version.startswith("2") or (not version and metadata.get("orig_nbformat", 4) < 4)


def _require_python(metadata: dict[str, Any], file: str) -> None:
    language = metadata.get("language_info", {}).get("name") or metadata.get("kernelspec", {}).get("language")
    if language and not language.lower().startswith("python"):
        raise InputError(f"{file}: its kernel's language is {language}; only Python notebooks can be audited")


def _cell(saved: dict[str, Any], file: str, number: int) -> Cell | None:
    source = _joined(saved["source"])
    if saved["cell_type"] not in ("code", "markdown") or not source.strip():
        return None
    lines = tuple(pinned_lines(source, file, 1, number))
    outputs = tuple(_outputs(saved.get("outputs", ())))
    return Cell(lines, saved["cell_type"] == "code", outputs, saved.get("execution_count"))


def _outputs(saved: list[dict[str, Any]]) -> Iterator[Output]:
    for output in saved:
        match output:
            case {"output_type": "stream", "name": "stdout", "text": text}:
                yield Output(OutputKind.PRINTED, _joined(text))
            case {"output_type": "error", "ename": name, "evalue": value}:
                yield Output(OutputKind.ERROR, _joined(f"{name}: {value}"))
            case {"output_type": kind, "data": forms}:
                markup = _joined(forms.get("text/latex") or forms.get("text/markdown", ""))
                shown = OutputKind.RESULT if kind == "execute_result" else OutputKind.DISPLAYED
                yield Output(shown, _joined(forms.get("text/plain", "")), markup)


def _joined(text: str | list[str]) -> str:
    return _COLOUR_CODE.sub("", "".join(text)).replace("\r\n", "\n")
