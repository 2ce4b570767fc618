"""Every feature, small and large, by each way in that it has. These rows have baselines and no targets."""

import json
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import inputs
from bench import engverify, import_line, process, require
from comparison import Comparison
from targets import EMPTY_CELL, IMPORT_LINE

_PLAIN_CLAIM = "w = 5 kN/m; L = 6 m; M = wL^2/8 = 22.5 kN*m"


class Timer:
    """Times one row's work in a warm kernel and in whole processes. Each run's output has to show `expected`."""

    def __init__(self, bench):
        self.bench, self.random = bench, bench.random
        self.kernel = bench.kernel()
        self._empty_cell, self._import_line = bench.in_turns(lambda: self.kernel.run("").seconds, import_line)

    def cell(self, work, code, expected="PASS"):
        seconds = self._median(partial(self.kernel.run, code), expected)
        return Comparison(work, seconds, EMPTY_CELL, self._empty_cell)

    def command(self, work, *arguments, expected="PASS"):
        seconds = self._median(partial(engverify, *arguments), expected)
        return Comparison(work, seconds, IMPORT_LINE, self._import_line)

    def three_ways(self, work, target, flags="", keywords="", expected="PASS"):
        yield self.cell(f"{work}: magic", f"%verify {target} {flags}", expected)
        yield self.cell(f"{work}: API", f"engverify.verify({target!r}, {keywords}).verdict", expected)
        given = [target] if Path(target[:200]).is_file() else ["--claim", target]
        yield self.command(f"{work}: CLI", "check", *given, *flags.split(), expected=expected)

    def _median(self, work, expected):
        def seconds():
            run = work()
            require(expected in run.output, run)
            return run.seconds

        return self.bench.in_turns(seconds)[0]


def claim(timer):
    yield from timer.three_ways("one line", *inputs.claims(timer.random, 1))
    yield from timer.three_ways("20 steps on a line", inputs.working(timer.random, 20).replace("\n", "; "))
    yield from timer.three_ways("a slip", _PLAIN_CLAIM.replace("22.5", "25.2"), expected="BLOCKED")
    yield from timer.three_ways("algebra", "(a + b)^3 = a^3 + 3 a^2 b + 3 a b^2 + b^3")
    yield from timer.three_ways(
        "a rule pack", "AISC 360-16 rupture: φPn = 0.90 × 58 ksi × 2.5 in² = 130.5 kips", expected="BLOCKED"
    )


def variables(timer):
    timer.kernel.run("import pint; u = pint.UnitRegistry(); w = 5 * u('kN/m'); L = 6 * u.m")
    for count in (10, 1000):
        timer.kernel.run(f"globals().update({{f'x{{n}}': n * u.m for n in range({count})}})")
        yield timer.cell(f"among {count:,} pint variables: magic", "%verify wL^2/8 = 22.5 kN*m")


def case(timer):
    for steps in (5, 100):
        name = inputs.written(f"case-{steps}.md", inputs.case(timer.random, steps))
        for mode in ("direct", "blind"):
            yield from timer.three_ways(f"{steps} steps, {mode}", name, f"--{mode}", f"mode={mode!r}")
        yield timer.cell(f"{steps} steps, typed in a cell: magic", f"%%verify\n{Path(name).read_text('utf-8')}")


def notebook(timer):
    for steps in (20, 500):
        for suffix, make in ((".ipynb", inputs.notebook), (".py", inputs.script)):
            name = inputs.written(f"calc-{steps}{suffix}", make(timer.random, steps))
            yield from timer.three_ways(f"{steps} steps in `{suffix}`", name)
        yield from timer.three_ways(f"{steps} steps with `--run`", f"calc-{steps}.ipynb", "--run", "run=True")


def so_far(timer):
    for steps in (20, 500):
        timer.kernel = timer.bench.kernel()
        for source, *_ in inputs.code_cells(timer.random, steps):
            timer.kernel.run(source)
        yield timer.cell(f"{steps} steps that the kernel ran: magic", "%verify")


def sources(timer):
    for pages in (20, 800):
        folder = f"pages-{pages}"
        cited, *_ = inputs.library(timer.random, Path(folder), pages)
        yield from timer.three_ways(f"a citation of {pages} pages", cited, f"--sources {folder}", f"sources={folder!r}")
        for action in (["list"], ["search", "inspection", "record"], ["show", "PS-101 §1.2"]):
            work = f"`sources {action[0]}`, {pages} pages: CLI"
            yield timer.command(work, "sources", *action, "--sources", folder, expected="PS-101")
    for number in range(1000):
        inputs.written(f"pages-20/note-{number}.txt", f"Site note {number}")
    yield timer.cell("no citation, beside 1,000 files: magic", f"%verify {_PLAIN_CLAIM} --sources pages-20")


def reports(timer):
    for steps in (5, 100):
        name = inputs.written(f"case-{steps}.md", inputs.case(timer.random, steps))
        timer.kernel.run(f"report = engverify.verify({name!r}, mode='direct')")
        for suffix in ("ipynb", "html", "md", "csv", "json"):
            saved = f"report-{steps}.{suffix}"
            yield timer.cell(f"{steps} steps, saved as `.{suffix}`: API", f"report.save({saved!r})", saved)
        yield timer.cell(f"{steps} steps, the trail: API", "report.trail", "verified")
        yield timer.cell(f"{steps} steps, checked into a panel: magic", f"%verify {name} --direct --panel", "")
        yield timer.command(f"{steps} steps, checked and saved: CLI", "check", name, "--direct", "--report", "outputs")
        yield timer.command(f"{steps} steps, `recheck`: CLI", "recheck", f"report-{steps}.json", expected="CURRENT")


def proving(timer):
    succeeding = [shutil.which("git"), "--version"]
    for count in (1, 100):
        claims = [{"claim": f"step {n} runs", "type": "command_exit_zero", "command": succeeding} for n in range(count)]
        name = inputs.written("claims.json", json.dumps({"claims": claims}))
        yield timer.command(f"`prove`, a file of {count}: CLI", "prove", name)
        yield timer.command(f"`status` after {count}: CLI", "status", expected="step 0")
    yield timer.cell("one command: magic", f'%verify --prove the build works --command "{shlex.join(succeeding)}"')


def loop(timer):
    process("git", "init", "-q")
    inputs.written(".gitignore", ".*\n")
    for steps in (5, 100):
        sound = inputs.case(timer.random, steps)
        name = inputs.written(f"case-{steps}.md", sound.removesuffix(" kN.") + " N.")
        process("git", "add", name)
        process("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "commit", "-qm", name)
        repair = f"import pathlib; p = pathlib.Path({name!r}); p.write_text(p.read_text()[:-2] + 'kN.')"
        builder = shlex.join([sys.executable, "-c", repair])
        yield timer.command(f"one round on {steps} steps: CLI", "loop", name, "--builder", builder, "--restart")


def housekeeping(timer):
    yield timer.command("`explain`: CLI", "explain", "wrong-result", expected="wrong-result")
    yield timer.command("`init`: CLI", "init", "starter", expected="Next")
    yield timer.command("`doctor --env`: CLI", "doctor", "--env", expected="kernel")


def _timed(feature, bench):
    return feature(Timer(bench))


ROWS = {
    f"feature/{feature.__name__.replace('_', '-')}": partial(_timed, feature)
    for feature in (claim, variables, case, notebook, so_far, sources, reports, proving, loop, housekeeping)
}
