"""A project's stack, told from its manifest and lock file, and the commands that follow from it."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from engverify.proof.claims import Command
from engverify.proof.git import ask_git
from engverify.settings import FILE_NAME

_PYTHON_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini", "Pipfile")
_MANIFESTS = (FILE_NAME, *_PYTHON_FILES, "package.json", "Cargo.toml", "go.mod")
_PYTHON_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
# None of these downloads a program that the project has not installed.
_NODE_RUNNERS = {"npm": ("npx", "--no-install"), "pnpm": ("pnpm", "exec"), "yarn": ("yarn",), "bun": ("bun", "run")}
_NODE_SCRIPTS = {
    "tests": ("test",),
    "lint": ("lint",),
    "build": ("build",),
    "types": ("typecheck", "type-check"),
    "coverage": ("coverage", "test:coverage"),
}


@dataclass(frozen=True, slots=True)
class Stack:
    name: str
    commands: Mapping[str, Command]
    """By kind: tests, lint, build, types and coverage."""


def project_root(start: Path) -> Path:
    """The nearest folder with settings or a manifest, inside the repository; outside one, `start` itself."""
    top = ask_git(start, "rev-parse", "--show-toplevel")
    folders = [folder for folder in (start, *start.parents) if top and folder.is_relative_to(top)] or [start]
    return next((folder for folder in folders if _has(folder, *_MANIFESTS)), folders[-1])


def stacks_in(folder: Path) -> list[Stack]:
    return [stack for detect in (_python, _node, _rust, _go) if (stack := detect(folder))]


def _python(folder: Path) -> Stack | None:
    has_tests = any(any(folder.glob(pattern)) for pattern in ("test_*.py", "*_test.py", "test*/**/*.py"))
    if not has_tests and not _has(folder, *_PYTHON_FILES):
        return None
    tool = _locked(folder, _PYTHON_LOCKS)
    run = (tool, "run") if tool else (_interpreter(folder), "-m")
    config = "\n".join(_text(folder / name) for name in _PYTHON_FILES)
    commands: dict[str, Command] = {}
    if has_tests or "pytest" in config:
        commands |= {"tests": (*run, "pytest", "-q"), "coverage": (*run, "pytest", "-q", "--cov")}
    if "ruff" in config or _has(folder, "ruff.toml", ".ruff.toml"):
        commands["lint"] = (*run, "ruff", "check", ".")
    elif "flake8" in config or _has(folder, ".flake8"):
        commands["lint"] = (*run, "flake8")
    if "mypy" in config or _has(folder, "mypy.ini"):
        commands["types"] = (*run, "mypy", ".")
    if "[build-system]" in config or _has(folder, "setup.py"):
        wheel = (*run, "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".")
        commands["build"] = (tool, "build") if tool and tool != "pipenv" else wheel
    return Stack(f"Python ({tool or 'pip'})", commands)


def _interpreter(folder: Path) -> str:
    own = (folder / venv / program for venv in (".venv", "venv") for program in ("bin/python", "Scripts/python.exe"))
    return next((str(path) for path in own if os.path.isfile(path)), sys.executable)


def _node(folder: Path) -> Stack | None:
    if not _has(folder, "package.json"):
        return None
    tool = _locked(folder, _NODE_LOCKS) or "npm"
    run, scripts = _NODE_RUNNERS[tool], _package_keys(folder, "scripts")
    packages = _package_keys(folder, "dependencies") | _package_keys(folder, "devDependencies")
    flavours, commands = [], dict[str, Command]()
    if _has(folder, "tsconfig.json"):
        flavours.append("TypeScript")
        commands |= {"types": (*run, "tsc", "--noEmit"), "build": (*run, "tsc", "--noEmit")}
    if "next" in packages:
        flavours.append("Next.js")
        commands["build"] = (*run, "next", "build")
    if "eslint" in packages:
        commands["lint"] = (*run, "eslint", ".")
    for runner, once in (("jest", ("jest",)), ("vitest", ("vitest", "run"))):
        if runner in packages:
            commands |= {"tests": (*run, *once), "coverage": (*run, *once, "--coverage")}
    for kind, names in _NODE_SCRIPTS.items():
        if name := next(filter(scripts.__contains__, names), None):
            commands[kind] = (tool, "run", name)
    return Stack(f"Node ({', '.join((*flavours, tool))})", commands)


def _package_keys(folder: Path, section: str) -> set[str]:
    try:
        return set(json.loads(_text(folder / "package.json"))[section])
    except (ValueError, LookupError, TypeError):
        return set()


def _rust(folder: Path) -> Stack | None:
    locked = ("--locked",) if _has(folder, "Cargo.lock") else ()
    commands = {
        "tests": ("cargo", "test", *locked),
        "lint": ("cargo", "clippy", *locked, "--", "-D", "warnings"),
        "build": ("cargo", "build", *locked),
        "types": ("cargo", "check", *locked),
        "coverage": ("cargo", "tarpaulin", *locked),
    }
    return Stack("Rust (cargo)", commands) if _has(folder, "Cargo.toml") else None


def _go(folder: Path) -> Stack | None:
    commands = {
        "tests": ("go", "test", "-v", "-count=1", "./..."),  # The count keeps go from answering out of its cache.
        "lint": ("go", "vet", "./..."),
        "build": ("go", "build", "./..."),
        "coverage": ("go", "test", "-v", "-count=1", "-cover", "./..."),
    }
    return Stack("Go", commands) if _has(folder, "go.mod") else None


def _locked(folder: Path, tools: Mapping[str, str]) -> str:
    return next((tool for lock, tool in tools.items() if _has(folder, lock)), "")


def _has(folder: Path, *names: str) -> bool:
    return any(os.path.isfile(folder / name) for name in names)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
