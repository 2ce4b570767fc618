"""The command's arguments. Kept apart from its work, so that `engverify --help` imports none of it."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable

from engverify.options import add_review_options
from engverify.proof.arguments import add_timeout, command, seconds

DEFAULT_ROUNDS = 3
DEFAULT_BUILDER_SECONDS = 1800.0


def add_loop_arguments(parser: ArgumentParser, count: Callable[[str], int]) -> None:
    parser.epilog = "Exit status: 0 if the target was reached, 1 if not, 2 for unusable input, 130 if interrupted."
    add = parser.add_argument
    add("target", metavar="TARGET", help="a case, notebook, script or claims file in a git repository")
    add("--builder", required=True, type=command, metavar="COMMAND", help="gets the feedback on standard input")
    add("--rounds", type=count, metavar="N", help=f"the most rounds to run (default: {DEFAULT_ROUNDS})")
    add(
        "--guard",
        action="append",
        type=command,
        metavar="COMMAND",
        help="must pass for a round to be kept (default: the project's build, lint and tests)",
    )
    add("--protect", action="append", default=[], metavar="GLOB", help="more files that the builder may not change")
    add(
        "--builder-seconds",
        type=seconds,
        default=DEFAULT_BUILDER_SECONDS,
        metavar="N",
        help=f"the time that the builder has each round (default: {DEFAULT_BUILDER_SECONDS:g})",
    )
    add_timeout(parser)
    add("--restart", action="store_true", help="start afresh, even if an unfinished loop could be resumed")
    add_review_options(parser)
