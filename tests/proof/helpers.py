"""A temporary project, real git repositories, and a strict reader of the receipt line."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

STRING = r'"(?:[^"\\]|\\.)*"'
RECEIPT = re.compile(
    rf"(?P<result>PASS|FAIL|UNVERIFIED) · claim=(?P<claim>{STRING}) · command=(?P<command>.+?)"
    rf" · exit_code=(?P<exit_code>-?\d+|N/A) · observed=(?P<observed>{STRING})"
    r" · timestamp=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, repository):
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("PYTHONPATH", str(repository))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return work


@pytest.fixture
def repo(folder):
    git("init", "-q", "-b", "main")
    commit({"notes.txt": "first\n"})
    return folder


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def receipts(self):
        found = filter(None, map(RECEIPT.fullmatch, self.out.splitlines()))
        return [each.groupdict() | {name: json.loads(each[name]) for name in ("claim", "observed")} for each in found]

    @property
    def results(self):
        return [receipt["result"] for receipt in self.receipts]


@pytest.fixture
def cli(run_main):
    return lambda *arguments: Run(*run_main(arguments))


def git(*arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def commit(files):
    write(files)
    git("add", "-A")
    git("commit", "-qm", "Change")
    return git("rev-parse", "HEAD")


def python(code):
    return [sys.executable, "-S", "-X", "utf8", "-c", code]


def printing(text):
    return python(f"print({text!r}, end='')")


def in_turn(*outputs):
    """A command that prints the next of these each time that it runs."""
    return python(f"log = open('runs', 'a'); print({outputs!r}[log.tell()]); log.write('x')")


def claims(*entries, name="claims.json"):
    write({name: json.dumps({"claims": [{"claim": "it holds"} | entry for entry in entries]}, indent=1)})
    return name


def settings(**values):
    write({"engverify.toml": "[prove]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())})


def ledger():
    header, *rows = (line.split("\t") for line in Path(".engverify/verify-log.tsv").read_text("utf-8").splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]
