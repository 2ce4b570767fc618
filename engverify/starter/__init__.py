"""`engverify init`: a folder with settings, sample sources, a case and the tour."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from engverify.model.errors import InputError
from engverify.model.writing import write_whole

_PACKAGE = Path(__file__).parent
_OWN = {"engverify.toml": "settings.toml", "beam.md": "beam.md"}
# A wheel carries these under `samples`; see force-include in pyproject.toml.
_FROM_THE_REPOSITORY = {
    "tour.ipynb": "notebooks/tour.ipynb",
    **{f"sources/{name}": f"sources/{name}" for name in ("EIS-310.md", "MDN-204.txt", "SDG-101.md")},
}


def write_starter(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Yields each path, and whether it was written. Whatever is already there is kept."""
    for name, original in _originals().items():
        path = folder / name
        is_free = not os.path.lexists(path)
        if is_free:
            try:
                write_whole(path, original.read_bytes())
            except FileExistsError as error:
                raise InputError(f"{error.filename}: is not a folder") from None
            except OSError as error:
                raise InputError(f"{path}: could not be written: {error.strerror}") from None
        yield path, is_free


def _originals() -> dict[str, Path]:
    samples = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parents[1]
    own = {name: _PACKAGE / original for name, original in _OWN.items()}
    return own | {name: samples / original for name, original in _FROM_THE_REPOSITORY.items()}
