"""The arguments of `prove` and `status`. Kept apart from the work, so that `engverify --help` imports none of it."""

from __future__ import annotations

import re
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError

from engverify.settings import MAX_BUDGET

DEFAULT_TIMEOUT = 120.0


def add_prove_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if every claim passed, 1 if not, 2 if the input was unusable."
    given, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    given.add_argument("file", nargs="?", metavar="CLAIMS.json", help="claims, each with its predicate")
    given.add_argument("--claim", action="append", metavar="TEXT", help='in words, such as "tests and lint pass"')
    given.add_argument("--transcript", metavar="FILE", help="a coding agent's JSONL log")
    add("--lines", type=_slice, metavar="A:B", help="the transcript's lines to read, from 1, both included")
    add("--command", dest="proof", type=command, metavar="COMMAND", help="the command that proves a single --claim")
    add_timeout(parser)
    add("--dry-run", action="store_true", help="list the commands, and run nothing")
    add("--redact", action="store_true", help="remove local paths from the receipts")
    add("--format", choices=("text", "md", "json"), default="text", help="text gives receipts, the others the report")
    add("--report", nargs="?", const="", metavar="PATH", help="save the report as .ipynb, .md or .json, or in a folder")


def add_status_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="how to print it")


def add_timeout(parser: ArgumentParser) -> None:
    meaning = f"the time that each command may take (default: {DEFAULT_TIMEOUT:g})"
    parser.add_argument("--timeout-seconds", type=seconds, default=DEFAULT_TIMEOUT, metavar="N", help=meaning)


def seconds(text: str) -> float:
    if not 0 < float(text) <= MAX_BUDGET:
        raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to {MAX_BUDGET:.0f}")
    return float(text)


def command(text: str) -> tuple[str, ...]:
    """Split as a shell would split it. No shell runs it."""
    words = tuple(shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text))
    if not words or not words[0]:
        raise ArgumentTypeError("the command is empty")
    if operators := [word for word in words if word in ("&&", "||", "|")]:
        raise ArgumentTypeError(f"no shell runs the command, so {operators[0]} would not work; use sh -c '...'")
    return words


def _slice(text: str) -> tuple[int, int | None]:
    found = re.fullmatch(r"([1-9]\d{0,11}):(\d{1,12})?", text)
    if not found or (found[2] and int(found[2]) < int(found[1])):
        raise ArgumentTypeError(f"{text!r} is not a range of lines such as 10:25")
    return int(found[1]), int(found[2]) if found[2] else None
