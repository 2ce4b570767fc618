"""The loop's use of git. Of the user's repository it writes only objects, a worktree and refs of its own."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from engverify.model.errors import InputError
from engverify.proof.git import ask_git, git
from engverify.proof.seen import is_cache

_TREE_PREFIX = "tree-"
_IDENTITY = {"NAME": "engverify", "EMAIL": "engverify@localhost"}


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    before: str | None
    after: str | None
    """None where there is no such file."""


@dataclass(frozen=True, slots=True)
class Repository:
    top: Path

    @classmethod
    def holding(cls, target: Path) -> Repository:
        top = ask_git(target.parent, "rev-parse", "--show-toplevel")
        if not top or not ask_git(Path(top), "rev-parse", "--verify", "--quiet", "HEAD"):
            raise InputError(f"{target.name}: the loop needs a git repository with at least one commit")
        return cls(Path(top).resolve())

    def starting_point(self) -> str:
        """HEAD, or a commit on top of it with the user's uncommitted work."""
        head = git(self.top, "rev-parse", "HEAD")
        tree = _tree_of(self.top, head, {})
        is_clean = tree == git(self.top, "rev-parse", "HEAD^{tree}")
        return head if is_clean else self.commit(tree, head, "Start from the uncommitted work")

    def commit(self, tree: str, parent: str, message: str) -> str:
        identity = {
            f"GIT_{role}_{part}": value for role in ("AUTHOR", "COMMITTER") for part, value in _IDENTITY.items()
        }
        is_known = ask_git(self.top, "config", "user.name") and ask_git(self.top, "config", "user.email")
        return git(self.top, "commit-tree", tree, "-p", parent, "-m", message, environment={} if is_known else identity)

    def new_branch(self, name: str, commit: str) -> str:
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        branch = next(each for each in names if not self.tip(each))
        git(self.top, "branch", branch, commit)
        return branch

    def tip(self, branch: str) -> str:
        return ask_git(self.top, "rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")

    def move(self, branch: str, commit: str) -> None:
        """Git refuses if the user has the branch checked out."""
        if self.tip(branch) != commit:
            git(self.top, "branch", "--force", branch, commit)

    def remember(self, branch: str, round_number: int, commit: str) -> None:
        git(self.top, "update-ref", f"refs/{branch}/round-{round_number}", commit)

    def changes(self, before: str, after: str) -> list[Change]:
        listed = git(self.top, "diff-tree", "-r", "-z", "--no-renames", "--name-status", before, after).split("\0")
        return [
            Change(
                path,
                None if status == "A" else ask_git(self.top, "cat-file", "blob", f"{before}:{path}"),
                None if status == "D" else ask_git(self.top, "cat-file", "blob", f"{after}:{path}"),
            )
            for status, path in zip(listed[::2], listed[1::2], strict=False)
        ]

    @contextmanager
    def worktree(self, folder: Path, commit: str) -> Iterator[Worktree]:
        """Always at a new path: the builder of a loop that was killed may still be writing to the old one."""
        for stale in folder.glob(f"{_TREE_PREFIX}*"):
            self._remove(stale)
        path = Path(mkdtemp(prefix=_TREE_PREFIX, dir=folder))
        try:
            git(self.top, "worktree", "add", "--detach", str(path), commit)
            yield Worktree(path, git(path, "rev-parse", "--absolute-git-dir"))
        finally:
            self._remove(path)

    def _remove(self, path: Path) -> None:
        shutil.rmtree(path, ignore_errors=True)
        ask_git(self.top, "worktree", "remove", "--force", str(path))


@dataclass(frozen=True, slots=True)
class Worktree:
    path: Path
    git_folder: str

    @property
    def _aim(self) -> dict[str, str]:
        # Left to search, git would find the user's checkout if the builder had removed the worktree's link.
        return {"GIT_DIR": self.git_folder, "GIT_WORK_TREE": str(self.path)}

    def tree(self, parent: str) -> str:
        self.path.mkdir(exist_ok=True)
        return _tree_of(self.path, parent, self._aim)

    def show(self, commit: str) -> None:
        """Exactly that commit and no ignored file, so that what is verified is what the branch will hold."""
        (self.path / ".git").write_text(f"gitdir: {self.git_folder}\n", encoding="utf-8")
        Path(self.git_folder, "index").unlink(missing_ok=True)  # It may mark files as not to be looked at.
        git(self.path, "update-ref", "--no-deref", "HEAD", commit, environment=self._aim)
        git(self.path, "reset", "--hard", "--quiet", environment=self._aim)
        git(self.path, "clean", "-ffdxq", environment=self._aim)


def _tree_of(folder: Path, parent: str, aim: dict[str, str]) -> str:
    """The folder's files, without what is ignored or a cache. The real index is not touched."""
    with TemporaryDirectory() as scratch:
        environment = aim | {"GIT_INDEX_FILE": str(Path(scratch, "index")), "GIT_LITERAL_PATHSPECS": "1"}
        git(folder, "read-tree", parent, environment=environment)
        git(folder, "add", "--update", environment=environment)
        others = git(folder, "ls-files", "-z", "--others", "--exclude-standard", environment=environment).split("\0")
        if new := [name for name in others if name and not name.endswith("/") and not is_cache(name)]:
            names = Path(scratch, "names")
            names.write_bytes(os.fsencode("\0".join(new)))
            git(folder, "add", f"--pathspec-from-file={names}", "--pathspec-file-nul", environment=environment)
        return git(folder, "write-tree", environment=environment)
