"""Ten times the input, beside the usual size."""

from functools import partial
from pathlib import Path
from statistics import mean

import inputs
from bench import engverify, require
from comparison import Comparison

MOST_GROWTH = 12


def _compared(bench, what, usual, arguments_for):
    def run(arguments):
        bench.empty_the_cache()
        return engverify("check", *arguments, "--budget", 600, allowed=(0,), watch_memory=True)

    engverify("check", "--claim", "2 m × 3 m = 6 m²")  # So that neither size pays for compiling.
    small = arguments_for(usual)
    before, large, after = map(run, (small, arguments_for(10 * usual), small))
    baseline = mean((before.seconds, after.seconds))
    yield Comparison(f"{10 * usual:,} {what}", large.seconds, f"{usual:,}", baseline, MOST_GROWTH, large.peak_bytes)


def steps(bench, what, suffix, make, usual=200):
    """Also without the start of the process, which would hide work that grows with the square of the size."""

    def arguments_for(size):
        return [inputs.written(f"{size}{suffix}", make(bench.random, size))]

    yield from _compared(bench, f"steps in a {what}", usual, arguments_for)
    kernel = bench.kernel()

    def warm(size):
        run = kernel.run(f"engverify.verify('{size}{suffix}', mode='direct', budget=600).verdict")
        require("PASS" in run.output, run)
        return run.seconds

    (small,) = bench.in_turns(partial(warm, usual))
    yield Comparison("the same, by `verify()` in a warm process", warm(10 * usual), f"{usual:,}", small)


def _as_conclusion(random, size):
    return f"## Conclusion\n{inputs.working(random, size)}"


def pages(bench):
    def arguments_for(size):
        claim, *_ = inputs.library(bench.random, Path(str(size)), size)
        return ["--claim", claim, "--sources", size]

    yield from _compared(bench, "pages indexed and cited", 800, arguments_for)


def claims(bench):
    def arguments_for(size):
        return ["--claims-from", inputs.written(f"{size}.txt", "\n".join(inputs.claims(bench.random, size)))]

    yield from _compared(bench, "claims", 100, arguments_for)


ROWS = {
    "growth/notebook-steps": partial(steps, what="notebook", suffix=".ipynb", make=inputs.notebook),
    "growth/script-steps": partial(steps, what="script", suffix=".py", make=inputs.script),
    "growth/working-steps": partial(steps, what="page of working", suffix=".md", make=_as_conclusion),
    "growth/case-steps": partial(steps, what="case", suffix=".md", make=inputs.case, usual=20),
    "growth/pages": pages,
    "growth/claims": claims,
}
