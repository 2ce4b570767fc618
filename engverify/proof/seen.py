"""The files and git head that a receipt saw. It is void once they differ."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePath

from engverify.proof.claims import Claim, FileExists, RefContains, StringPresent, Unusable
from engverify.proof.git import ask_git
from engverify.reading.words import word_lists

MOST_FILES = 50_000
_LARGEST_HASHED = 1_000_000
"""A larger file is known by its size and the time of its last change."""


@dataclass(frozen=True, slots=True)
class Seen:
    folder: str
    paths: tuple[str, ...] = ()
    whole_tree: bool = False
    revisions: tuple[str, ...] = ("HEAD",)
    commits: tuple[str, ...] = ()
    digest: str = ""
    """Empty where there were too many files to follow."""

    def again(self) -> Seen:
        folder = Path(self.folder)
        commits = tuple(
            ask_git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", each) for each in self.revisions
        )
        tree = list(islice(project_files(folder), MOST_FILES + 1)) if self.whole_tree else []
        if len(tree) > MOST_FILES:
            return replace(self, commits=commits, digest="")
        files = sorted({*tree, *(folder / path for path in self.paths)})
        digest = sha256(os.fsencode("\0".join(f"{file}\0{_signature(file)}" for file in files))).hexdigest()
        return replace(self, commits=commits, digest=digest)

    def change_to(self, current: Seen) -> str:
        if current.commits != self.commits:
            return "the git head has changed"
        if not self.digest:
            return "there are too many files to follow"
        return "" if current.digest == self.digest else "files have changed"


def seen_by(claim: Claim) -> Seen:
    match claim.predicate:
        case Unusable():
            seen = Seen(str(claim.folder), (str(Path(claim.at.file).absolute()),))
        case FileExists(path=path) | StringPresent(path=path):
            seen = Seen(str(claim.folder), (path,))
        case RefContains(commit=commit, ref=ref, repo=repo):
            seen = Seen(str(claim.folder / repo), revisions=("HEAD", commit, ref))
        case predicate:
            named = tuple(word for word in predicate.command if os.path.isfile(claim.folder / word))
            seen = Seen(str(claim.folder), named, whole_tree=True)
    return seen.again()


def project_files(folder: Path) -> Iterator[Path]:
    """Those of the whole repository, or else of the folder, without what tools generate."""
    if ask_git(folder, "rev-parse", "--is-inside-work-tree") != "true" or ask_git(folder, "check-ignore", "."):
        yield from _walked(folder)
        return
    for name in filter(None, ask_git(folder, "ls-files", "-z", "--cached", ":/").split("\0")):
        yield from project_files(folder / name) if os.path.lexists(folder / name / ".git") else (folder / name,)
    untracked = ask_git(folder, "ls-files", "-z", "--others", "--exclude-standard", ":/").split("\0")
    yield from (folder / name for name in untracked if name and not is_generated(name))


def is_generated(name: str) -> bool:
    return is_cache(name) or any(part in word_lists("proof")["built"] for part in PurePath(name).parts)


def is_cache(name: str) -> bool:
    return any(part in word_lists("proof")["caches"] or part.endswith(".egg-info") for part in PurePath(name).parts)


def _walked(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_generated(name)]
        yield from (Path(parent, name) for name in files if not is_generated(name))


def _signature(file: Path) -> str:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            return "not a file"
        if status.st_size > _LARGEST_HASHED:
            return f"{status.st_size} {status.st_mtime_ns}"
        return f"{status.st_mode} {sha256(file.read_bytes()).hexdigest()}"
    except OSError:
        return "unreadable"
