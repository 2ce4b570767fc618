"""The text of an `.ipynb` or `.py` file as cells."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from engverify.model.errors import InputError
from engverify.model.notebook import Cell, Notebook, Output, OutputKind
from engverify.reading.cases.rows import pinned_lines

_OLD_OUTPUT_TYPES = {"pyout": "execute_result", "pyerr": "error"}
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
    """Formats 2 and 3 hold their cells in worksheets. They are from the days of Python 2, and name no version."""
    if saved["nbformat"] >= 4:
        return saved
    cells = [cell for sheet in saved["worksheets"] for cell in sheet["cells"]]
    language = saved.get("metadata", {}).get("language", "python")
    version = saved.get("metadata", {}).get("language_info", {}).get("version", "2")
    return {"cells": map(_upgraded, cells), "metadata": {"language_info": {"name": language, "version": version}}}


def _upgraded(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] == "heading":
        return {"cell_type": "markdown", "source": f"{'#' * min(6, cell.get('level', 1))} {_joined(cell['source'])}"}
    if cell["cell_type"] != "code":
        return cell
    outputs = [_upgraded_output(output) for output in cell.get("outputs", ())]
    return cell | {"source": cell.get("input", ""), "outputs": outputs, "execution_count": cell.get("prompt_number")}


def _upgraded_output(output: dict[str, Any]) -> dict[str, Any]:
    if output["output_type"] == "stream":
        return output | {"name": output.get("stream", "stdout")}
    forms = {"text/plain": output.get("text", ""), "text/latex": output.get("latex")}
    return output | {"output_type": _OLD_OUTPUT_TYPES.get(output["output_type"], "display_data"), "data": forms}


def _is_python_2(metadata: dict[str, Any]) -> bool:
    return str(metadata.get("language_info", {}).get("version", "")).startswith("2")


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
    count = saved.get("execution_count")
    return Cell(lines, saved["cell_type"] == "code", outputs, count if isinstance(count, int) else None)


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
