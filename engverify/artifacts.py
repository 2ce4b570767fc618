"""The thing under review: a claim, a notebook cell or a case file, read once and never changed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NoReturn

from engverify.model.errors import InputError
from engverify.model.notebook import Notebook
from engverify.model.variable import Variable
from engverify.settings import AnyPath

CLAIM_FILE = "<claim>"
MAX_FILE_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 200_000_000
"""Most of a notebook can be images."""
CASE_SUFFIXES = (".md", ".markdown", ".txt")
CODE_SUFFIXES = (".ipynb", ".py")
_LINE_END = re.compile(r"\r\n?")


@dataclass(frozen=True, slots=True)
class Artifact:
    text: str
    sha256: str
    file: str = CLAIM_FILE
    """The name that pins carry."""
    first_line: int = 1
    cell: int | None = None
    path: Path | None = None
    """The file that holds the text, which no report may replace."""
    is_file: bool = False
    notes: tuple[str, ...] = ()
    notebook: Notebook | None = None
    variables: tuple[Variable, ...] = ()
    """Values that come with the text: those of its `{{name}}` places, a session's, or a saved report's."""


def from_text(text: str, *, file: str = CLAIM_FILE, first_line: int = 1, path: Path | None = None) -> Artifact:
    if not text.strip():
        raise InputError('The claim is empty. Give one such as "2 m × 3 m = 6 m²".')
    try:
        digest = sha256(text.encode()).hexdigest()
    except UnicodeEncodeError as error:
        raise InputError(f"{file}: character {error.start + 1} is not valid Unicode text") from None
    return Artifact(_LINE_END.sub("\n", text), digest, file, first_line, path=path)


def from_file(name: AnyPath) -> Artifact:
    path = Path(name)
    suffix = path.suffix.lower()
    if os.path.isdir(path):
        raise InputError(f"{path}: is a folder; name one case in it, or run `engverify check` on the folder")
    if suffix not in (*CASE_SUFFIXES, *CODE_SUFFIXES):
        _refuse(path)
    text, digest = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    file = portable_name(path)
    if suffix in CASE_SUFFIXES:
        return Artifact(text, digest, file, path=path, is_file=True)
    return Artifact("", digest, file, path=path, is_file=True, notebook=as_notebook(text, file))


def as_notebook(text: str, file: str) -> Notebook:
    from engverify.reading.notebooks.files import read_notebook, read_script

    return read_notebook(text, file) if file.lower().endswith(".ipynb") else read_script(text, file)


def _refuse(path: Path) -> NoReturn:
    if not os.path.lexists(path):
        raise InputError(f"{path}: no such file or folder; a claim goes after --claim")
    raise InputError(f"{path}: not a case, notebook or script ({', '.join((*CASE_SUFFIXES, *CODE_SUFFIXES))})")


def from_claim_or_path(given: AnyPath) -> Artifact:
    return from_text(given) if isinstance(given, str) and not names_a_file(given) else from_file(given)


def names_a_file(text: str) -> bool:
    """A claim may end in a file's name ("… per spec.md"), so a name with spaces has to exist."""
    if not text.isprintable() or not text.lower().endswith((*CASE_SUFFIXES, *CODE_SUFFIXES, "/")):
        return False
    return os.path.lexists(text) or not re.search(r"[\s=]|/$", text)


def claims_in(path: Path) -> list[Artifact]:
    """One independent claim for each line that is not blank."""
    lines = enumerate(read_text(path)[0].split("\n"), start=1)
    name = portable_name(path)
    claims = [from_text(line, file=name, first_line=number, path=path) for number, line in lines if line.strip()]
    if not claims:
        raise InputError(f"{path}: the file holds no claim")
    return claims


def files_in(folder: Path, sources: Sequence[Path]) -> Iterator[Path]:
    """Markdown files, notebooks and scripts at any depth, outside hidden folders, environments and the sources."""
    libraries = {source.resolve() for source in sources}

    def is_searched(path: Path) -> bool:
        return not (path.name.startswith(".") or path.resolve() in libraries or os.path.lexists(path / "pyvenv.cfg"))

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if is_searched(Path(parent, name)))
        for name in sorted(files):
            if not name.startswith(".") and name.lower().endswith((".md", ".markdown", *CODE_SUFFIXES)):
                yield Path(parent, name)


def read_text(path: Path) -> tuple[str, str]:
    """The text, with `\\n` for every line end, and the hash of the bytes."""
    limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_FILE_BYTES
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 10**6} MB")
    try:
        return _LINE_END.sub("\n", data.decode("utf-8-sig")), sha256(data).hexdigest()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def portable_name(path: Path) -> str:
    """A name that does not reveal where the user keeps their files."""
    if path.is_absolute():
        path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(path.name)
    return path.as_posix().encode(errors="replace").decode()
