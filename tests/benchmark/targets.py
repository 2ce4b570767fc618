"""The work that has a target against another program."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from statistics import mean, median, quantiles

import inputs
from bench import DATA, Kernel, cold_kernel, engverify, import_line, process, require
from comparison import Comparison

from engverify.reading.references import find_references, is_attribution

EMPTY_CELL, COLD_KERNEL, IMPORT_LINE = "an empty cell", "a cold kernel", "the import line"
_ALLOWANCE = "a fixed allowance", 0.1
_PDFPLUMBER = """
import sys, pdfplumber
for name in sys.argv[1:]:
    with pdfplumber.open(name) as document:
        for page in document.pages:
            page.extract_text()
            page.close()
"""


def claim_in_kernel(bench):
    kernel = bench.kernel()
    first, *generated = inputs.claims(bench.random, 101)
    kernel.run(f"%verify {first}")
    for kind, claims in (("generated", generated), ("test", inputs.claims_in(DATA / "claims.tsv"))):
        empty, times = _beside_empty_cells(kernel, claims)
        yield Comparison(f"`%verify`, median of {len(claims)} {kind} claims", median(times), EMPTY_CELL, empty, 4)
    yield Comparison("the same, ninth decile", quantiles(times, n=10)[-1], EMPTY_CELL, empty)


def _beside_empty_cells(kernel, claims):
    pairs = [(kernel.run("").seconds, kernel.run(f"%verify {claim}").seconds) for claim in claims]
    empty, times = zip(*pairs, strict=True)
    return median(empty), times


def blind_in_kernel(bench):
    kernel = bench.kernel()
    cases = iter(bench.random.choices(_cases(), k=10 * (1 + bench.repeats)))

    def ten_in_a_row():
        runs = [kernel.run(f'%verify "{next(cases)}" --blind --as-quoted') for _ in range(10)]
        return mean(run.seconds for run in runs)

    ours, theirs = bench.in_turns(ten_in_a_row, cold_kernel)
    yield Comparison("a blind `%verify`, mean of ten in a row", ours, COLD_KERNEL, theirs, 1 / 5)


def claim_in_process(bench):
    claims = iter(inputs.claims(bench.random, 1 + bench.repeats))
    ours, theirs = bench.in_turns(
        lambda: engverify("check", "--claim", next(claims), allowed=(0,)).seconds, import_line
    )
    yield Comparison("`engverify check --claim`", ours, IMPORT_LINE, theirs, 1)


def loading(bench):
    def load_ext():
        with closing(Kernel()) as kernel:
            return kernel.run("%load_ext engverify").seconds

    extension, usage, theirs = bench.in_turns(load_ext, lambda: engverify("--help").seconds, import_line)
    yield Comparison("`%load_ext engverify`", extension, IMPORT_LINE, theirs, 1 / 4)
    yield Comparison("`engverify --help`", usage, IMPORT_LINE, theirs, 1 / 4)


def notebooks(bench):
    folder = shutil.copytree(DATA / "notebooks", "notebooks")
    count = len(list(Path(folder).glob("*.ipynb")))
    (ours,) = bench.in_turns(lambda: _checked(count, folder)[0].seconds)
    # It fails the notebooks whose saved outputs are stale.
    theirs = process(sys.executable, "-m", "pytest", "-q", "--nbval", folder, allowed=(0, 1))
    require(" passed" in theirs.output, theirs)
    yield Comparison(f"audit of {count} notebooks", ours, "`pytest --nbval`", theirs.seconds, 1 / 10)


def blind_batch(bench):
    cases = _cases()
    before = [cold_kernel() for _ in range(1 + bench.repeats)][1:]
    run, reports = _checked(len(cases), *cases, "--blind", "--as-quoted")
    require(all(report["mode"] == "blind" for report in reports), run)
    theirs = len(cases) * median([*before, *(cold_kernel() for _ in range(bench.repeats))])
    yield Comparison(
        f"{len(cases)} cases, each in its own blind kernel", run.seconds, "a cold kernel each", theirs, 1 / 8
    )


def _cases():
    return sorted((DATA / "cases").glob("*-[abc].md"))


def _checked(count, *arguments):
    run = engverify("check", *arguments, "--format", "json")
    reports = [json.loads(line) for line in run.output.splitlines() if line.startswith("{")]
    require(len(reports) == count, run)
    return run, reports


def pdf_indexing(bench):
    if bench.documents:
        shutil.copytree(bench.documents / "files", "sources", ignore=_all_but_pdfs)
    else:
        inputs.library(bench.random, Path("sources"), pages=800)
    files = sorted(Path("sources").glob("*.pdf"))
    ours = engverify("sources", allowed=(0,)).seconds
    theirs = process(sys.executable, "-c", _PDFPLUMBER, *files).seconds
    yield Comparison(f"first indexing of {len(files)} PDFs", ours, "pdfplumber, text only", theirs, 1 / 10)


def _all_but_pdfs(_folder, names):
    return [name for name in names if not name.endswith(".pdf")]


def cited_claim(bench):
    if bench.documents:
        shutil.copytree(bench.documents / "files", "sources")
        first, *claims = inputs.claims_in(bench.documents / "claims.tsv")
    else:
        first, *claims = inputs.library(bench.random, Path("sources"), pages=800)[:50]
    kernel = bench.kernel()
    kernel.run(f"%verify {first}")
    cited = [claim for claim in claims if any(is_attribution(claim, each) for each in find_references(claim))]
    for kind, some, at_most in (("cited", cited, 1), ("uncited", [each for each in claims if each not in cited], None)):
        if some:
            _, times = _beside_empty_cells(kernel, some)
            work = f"`%verify` against indexed sources, median of {len(some)} {kind} claims"
            yield Comparison(work, median(times), *_ALLOWANCE, at_most)
            yield Comparison("the same, slowest", max(times), *_ALLOWANCE)


ROWS = {
    f"target/{row.__name__.replace('_', '-')}": row
    for row in (
        *(claim_in_kernel, blind_in_kernel, claim_in_process, loading),
        *(notebooks, blind_batch, pdf_indexing, cited_claim),
    )
}
