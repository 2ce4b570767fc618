"""First indexing of a folder's PDFs against pdfplumber's text extraction, in CPU seconds.

    python tests/library/benchmark.py [FOLDER]

Needs the `benchmark` extra. Exits 1 if indexing is less than 10 times as fast.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import pdfplumber

from engverify.library.holdings import index, list_documents

WANTED_RATIO = 10
USUAL_FOLDER = Path(__file__).parents[2].parent / "shared" / "documents" / "files"


def cpu_seconds():
    """Includes child processes, so that working in parallel gains nothing."""
    return time.process_time() + sum(os.times()[2:4])


def indexing(files):
    """Hashing, reading, outlining and writing the search index, into an empty cache."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ENGVERIFY_CACHE"] = str(Path(scratch, "cache"))
        sources = Path(scratch, "sources")
        sources.mkdir()
        for file in files:
            shutil.copy(file, sources)
        start = cpu_seconds()
        documents = list_documents([sources], ())
        index(documents)
        seconds = cpu_seconds() - start
        for document in documents:
            print(f"{document.name}: {document.problem or f'{len(document.content.lines):,} lines'}")
    return seconds


def extraction(files):
    start = cpu_seconds()
    for file in files:
        with pdfplumber.open(file) as document:
            for page in document.pages:
                page.extract_text()
                page.close()
    return cpu_seconds() - start


def main(folder):
    files = sorted(folder.glob("*.pdf"))
    if not files:
        sys.exit(f"There are no PDFs in {folder}.")
    ours, theirs = indexing(files), extraction(files)
    print(f"first indexing {ours:.1f} s, pdfplumber {theirs:.1f} s: {theirs / ours:.1f} times as fast")
    return int(theirs / ours < WANTED_RATIO)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else USUAL_FOLDER))
