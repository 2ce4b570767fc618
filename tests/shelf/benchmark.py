"""Times cited claims against an indexed library, in CPU time: python tests/shelf/benchmark.py FOLDER CLAIMS.tsv

Checks each claim of the file's `claim` column that cites something, in a process that has already checked one,
and has loaded its units.
"""

import csv
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import engverify
from engverify.library.shelf import Shelf
from engverify.reading.references import find_references, is_attribution


def cpu_seconds():
    """Includes the PDF reader's process."""
    return time.process_time() + sum(os.times()[2:4])


def seconds(work, *arguments, **options):
    start = cpu_seconds()
    work(*arguments, **options)
    return cpu_seconds() - start


def time_claims(folder, table):
    with table.open(encoding="utf-8") as file:
        claims = [row["claim"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    first, *cited = [claim for claim in claims if any(is_attribution(claim, each) for each in find_references(claim))]
    engverify.verify("1 ft = 12 in")
    engverify.verify(first, sources=folder)
    for occasion in ("first", "second"):
        times = [1000 * seconds(engverify.verify, claim, sources=folder) for claim in cited]
        print(
            f"{len(times)} cited claims, {occasion} time: median {statistics.median(times):.0f} ms,",
            f"slowest {max(times):.0f} ms, {sum(each >= 100 for each in times)} at 100 ms or more",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ENGVERIFY_CACHE"] = cache
        print(f"indexing: {seconds(lambda: Shelf([Path(sys.argv[1])]).documents):.1f} s")
        time_claims(Path(sys.argv[1]), Path(sys.argv[2]))
