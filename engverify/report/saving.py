"""Writing a report: whole or not at all, and never over the user's own work."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from engverify.model.errors import InputError
from engverify.model.writing import write_whole
from engverify.report import as_csv, as_json, as_markdown, as_notebook, as_page, seals
from engverify.report.record import Intake, Record

DEFAULT_FOLDER = Path("outputs")
_MAX_SLUG = 60
_WRITERS: dict[str, Callable[[Record], str]] = {
    ".ipynb": as_notebook.to_notebook,
    ".md": lambda record: seals.sealed_markup(as_markdown.to_markdown(record)),
    ".html": lambda record: seals.sealed_markup(as_page.to_page(record)),
    ".csv": as_csv.to_csv,
    ".json": lambda record: json.dumps(as_json.to_dict(record), ensure_ascii=False, indent=2) + "\n",
}


def slug(title: str) -> str:
    letters = "".join(each for each in unicodedata.normalize("NFKD", title) if not unicodedata.combining(each))
    return "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:_MAX_SLUG].rstrip("-") or "claim"


def names_a_folder(path: Path) -> bool:
    """Raises for a path that is neither a folder nor a kind of file that we write."""
    if not path.suffix or os.path.isdir(path):
        return True
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: a report is saved as {', '.join(_WRITERS)} or in a folder, not as {path.suffix}")
    return False


def save(record: Record, path: Path, protected: Collection[Path], *, overwrite: bool) -> Path:
    """`protected` holds the artifact, the sources and their folders, resolved."""
    try:
        if names_a_folder(path):
            path = free_name(path, record.intake)
        if path.exists():
            _check_replaceable(path, protected, overwrite)
        write_whole(path.resolve(), _WRITERS[path.suffix.lower()](record).encode(errors="replace"))
    except OSError as error:
        raise InputError(f"{path}: the report could not be saved: {error.strerror or error}") from None
    return path


def free_name(folder: Path, intake: Intake, form: str = ".ipynb") -> Path:
    """An untouched report on the same target is replaced; anything else keeps its name."""
    suffixes = ("" if number == 1 else f"-{number}" for number in count(1))
    paths = (folder / f"{intake.slug}{suffix}-verification{form}" for suffix in suffixes)
    earlier = seals.SavedReport(edited=False, target=intake.target)
    return next(path for path in paths if not os.path.lexists(path) or seals.saved_report(path) == earlier)


def _check_replaceable(path: Path, protected: Collection[Path], overwrite: bool) -> None:
    saved = seals.saved_report(path)
    in_library = any(folder in path.resolve().parents for folder in protected) and saved is None
    if in_library or any(other.exists() and path.samefile(other) for other in protected):
        raise InputError(f"{path}: a report never replaces the work under review or a source; choose another name")
    if not path.is_file():
        raise InputError(f"{path}: is not a regular file; choose another name")
    if overwrite or path.stat().st_size == 0:
        return
    if saved is None or saved.edited:
        why = "is not an engverify report" if saved is None else "has been edited since it was saved"
        raise InputError(f"{path}: exists and {why}; remove it or choose another name")
