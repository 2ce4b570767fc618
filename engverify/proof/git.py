"""Git, aimed only at the folder that is named, and with none of a repository's hooks."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from engverify.model.errors import InputError

# Set inside a git hook, these would point every command at the hook's repository.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")


def own_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATIONS}


def git(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> str:
    try:
        done = subprocess.run(
            ["git", *_NO_HOOKS, *arguments],
            cwd=folder,
            env=own_environment() | dict(environment or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise InputError(f"git could not be started: {error.strerror}") from None
    if done.returncode:
        raise InputError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask_git(folder: Path, *arguments: str) -> str:
    """The answer, or nothing where there is no git, no repository or no such thing."""
    try:
        return git(folder, *arguments)
    except InputError:
        return ""
