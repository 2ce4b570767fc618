"""Times engverify beside its baselines: `python tests/benchmark [ROW ...]`. docs/speed.md has the method.

Exits 1 if a target is missed.
"""

import os
import platform
import sys
import tempfile
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import chdir, closing
from fnmatch import fnmatchcase
from pathlib import Path

import features
import growth
import targets
from bench import Bench
from comparison import HEADING

ROWS = targets.ROWS | growth.ROWS | features.ROWS


def parse():
    parser = ArgumentParser(
        prog="python tests/benchmark",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name}" for name in ROWS),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a row, a group such as `target`, or a pattern")
    parser.add_argument("--seed", type=int, default=1, help="of the generated inputs and of samples")
    parser.add_argument("--repeats", type=int, default=3, help="how many times short work is timed")
    parser.add_argument(
        "--documents",
        type=lambda name: Path(name).resolve(),
        metavar="FOLDER",
        help="real documents in FOLDER/files, and claims that cite them in FOLDER/claims.tsv (default: generated)",
    )
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats is at least 1")
    if options.documents and not all((options.documents / name).exists() for name in ("files", "claims.tsv")):
        parser.error(f"{options.documents} needs files/ and claims.tsv")
    for pattern in options.rows:
        if not named([pattern]):
            parser.error(f"no row is called {pattern}; --help lists them")
    return options


def named(patterns):
    return [row for row in ROWS if any(fnmatchcase(name, each) for each in patterns for name in (row, *row.split("/")))]


def main():
    options = parse()
    missed = []
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{HEADING}")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for row in named(options.rows or ["*"]):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            with chdir(folder), closing(Bench(folder, options)) as bench:
                for comparison in ROWS[row](bench):
                    print(comparison.line(row), flush=True)
                    missed += [row] * comparison.is_missed
    print(f"\nMissed: {', '.join(dict.fromkeys(missed))}" if missed else "\nNo target was missed.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
