"""The `engverify` command. The engine is imported only once there is work for it."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from argparse import REMAINDER, SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Any

from engverify.loop.arguments import add_loop_arguments
from engverify.model.errors import InputError
from engverify.options import add_review_options
from engverify.proof.arguments import add_prove_arguments, add_status_arguments
from engverify.sources.arguments import add_sources_arguments

_EXIT_UNUSABLE = 2
_EXIT_INTERRUPTED = 130
_EXIT_BROKEN_PIPE = 141
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # The process is ours, and nearly all that it loads stays until it ends.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is UTF-8 on every platform; a terminal that lacks a character gets its escape.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        return {
            "check": _check,
            "doctor": _doctor,
            "explain": _explain,
            "init": _init,
            "recheck": _recheck,
            "sources": _sources,
            "prove": _prove,
            "status": _status,
            "loop": _loop,
        }[options.command](options)
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        _abandon_stdout()
        return _EXIT_BROKEN_PIPE
    except OSError as error:  # Such as a full disk, or a working folder that has been deleted.
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_stdout()
        return _refuse(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))))


def _refuse(message: str) -> int:
    from engverify.report.escaping import plain

    print(f"engverify: {plain(message)}", file=sys.stderr)
    return _EXIT_UNUSABLE


def _abandon_stdout() -> None:
    """Python flushes it again on exit, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _check(options: Namespace) -> int:
    from engverify.batch import check

    return int(check(options))


def _doctor(options: Namespace) -> int:
    from engverify.doctor import doctor

    doctor(env=options.env)
    return 0


def _init(options: Namespace) -> int:
    from pathlib import Path

    from engverify.report.escaping import plain
    from engverify.starter import write_starter

    folder = Path(options.folder)
    for path, is_written in write_starter(folder):
        print(plain(f"Wrote {path}" if is_written else f"Kept  {path}, which was already there"))
    where = "" if folder == Path() else f" in {plain(str(folder))}"
    print(f"Next{where}: `engverify check beam.md`, or `jupyter lab tour.ipynb`")
    return 0


def _recheck(options: Namespace) -> int:
    from pathlib import Path

    from engverify.recheck import recheck
    from engverify.report.escaping import plain

    changes = recheck(Path(options.report), options.sources, run=options.run)
    print(
        f"{'VOID' if changes else 'CURRENT'}  {plain(options.report)}",
        *(f"  {plain(each)}" for each in changes),
        sep="\n",
    )
    return int(bool(changes))


def _sources(options: Namespace) -> int:
    from engverify.sources.command import run

    return run(options)


def _prove(options: Namespace) -> int:
    from engverify.proof.command import run

    return run(options)


def _loop(options: Namespace) -> int:
    from engverify.loop.command import run

    return run(options)


def _status(options: Namespace) -> int:
    from engverify.proof.status import run

    return run(options)


def _explain(options: Namespace) -> int:
    from engverify import catalogue

    rules = catalogue.named(options.rule)
    if options.format == "md":
        print(catalogue.as_markdown(rules))
    else:
        print(catalogue.as_text(rules) if options.rule else catalogue.as_index(rules))
    return 0


def _parse(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="engverify",
        description="An engineer's independent check of a calculation.",
        epilog='To start: engverify check --claim "2 m * 3 m = 6 m^2", or engverify init',
    )
    parser.add_argument("--version", action=_Version, nargs=0, default=SUPPRESS, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    check = commands.add_parser(
        "check",
        help="check claims, cases, notebooks, scripts and folders",
        usage="engverify check [TARGET ...] [--claim TEXT]... [--claims-from FILE] [options]",
        description="A TARGET is a case (.md), a notebook (.ipynb), a script (.py) or a folder of them.",
        epilog="Exit status: 0 if all PASS, 1 if some are PARTIAL or BLOCKED, 2 if some input was unusable.",
        allow_abbrev=False,
    )
    check.add_argument("rest", nargs=REMAINDER, help=SUPPRESS)
    check.add_argument("--target", action=_Input, help=SUPPRESS)
    check.add_argument("--claim", action=_Input, metavar="TEXT", help='a claim, such as "2 m × 3 m = 6 m²"')
    check.add_argument("--claims-from", action=_Input, metavar="FILE", help="a file with one independent claim a line")
    add_review_options(check)
    check.add_argument("--fail-on", choices=("contradicted",), help="exit 1 only for work that was shown to be wrong")
    check.add_argument("--jobs", type=_count, metavar="N", help="how many files to check at once (default: one a core)")
    init = commands.add_parser("init", help="write a starter folder: settings, sample sources, a case and the tour")
    init.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="no file is replaced (default: here)")
    recheck = commands.add_parser("recheck", help="say whether a saved report still stands: CURRENT or VOID")
    recheck.add_argument("report", metavar="REPORT", help="a report saved as .ipynb or .json")
    recheck.add_argument("--sources", action="append", metavar="DIR", help="where its sources are now")
    recheck.add_argument(
        "--run", action="store_true", help="run the audited notebook again, if the report rests on that"
    )
    explain = commands.add_parser("explain", help="say what a rule looks for, with examples")
    explain.add_argument("rule", nargs="?", metavar="RULE", help="as a finding names it (default: list every rule)")
    explain.add_argument("--format", choices=("text", "md"), default="text", help="md gives the page docs/rules.md")
    doctor = commands.add_parser("doctor", help="show which model each role uses, or this machine's health")
    doctor.add_argument("--env", action="store_true", help="test the blind kernel, its confinement and the index")
    add_sources_arguments(commands.add_parser("sources", help="list, search, show or fetch source documents"), _count)
    add_prove_arguments(commands.add_parser("prove", help="verify claims about software by running them"))
    add_loop_arguments(commands.add_parser("loop", help="have a builder repair the work until it passes"), _count)
    add_status_arguments(commands.add_parser("status", help="show which receipts are current, and the next step"))

    if not arguments:
        parser.exit(_EXIT_UNUSABLE, parser.format_help())
    if arguments[0] == "check":
        return _parse_check(check, list(arguments[1:]))
    if arguments[0] == "doctor":  # It exits 0 whatever it is given.
        options, unknown = parser.parse_known_args(arguments)
        if unknown:
            print(f"engverify: warning: doctor ignores {' '.join(map(ascii, unknown))}", file=sys.stderr)
        return options
    return parser.parse_args(arguments)


def _parse_check(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    """argparse forgets how targets and options were interleaved, so it is given one run of options at a time."""
    options = Namespace(command="check", inputs=[])
    arguments = list(_with_model_apart(arguments))
    end = arguments.index("--") if "--" in arguments else len(arguments)
    rest = parser.parse_args(arguments[:end], options).rest
    while rest:
        targets = [rest[0], *takewhile(lambda argument: not argument.startswith("-"), rest[1:])]
        options.inputs += [("target", target) for target in targets]
        rest = parser.parse_args(rest[len(targets) :], options).rest
    options.inputs += [("target", target) for target in arguments[end + 1 :]]
    if {"--direct", "--blind"} <= set(arguments[:end]):
        parser.error("argument --blind: not allowed with argument --direct")
    if not options.inputs:
        hint = f" ('{options.report}' was taken as the path of --report)" if options.report else ""
        parser.error(f"nothing to check{hint}: give a file, a folder, --claim or --claims-from")
    return options


def _with_model_apart(arguments: list[str]) -> Iterator[str]:
    """In `--model cases/beam.md` the file is a target, though it looks like vendor/name."""
    for previous, argument in pairwise(["", *arguments]):
        if previous == "--model" and (os.path.lexists(argument) or argument.endswith((".md", ".txt", ".ipynb", ".py"))):
            yield f"--target={argument}"
        else:
            yield argument


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


class _Input(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: Any = None) -> None:
        namespace.inputs.append((self.dest, values))


class _Version(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: Any = None) -> None:
        from importlib.metadata import version

        print(f"engverify {version('engverify')}")
        parser.exit()
