"""Looks for crashes, internal errors and slow runs by damaging sound input.

    python -P tests/sturdy/fuzzing.py KIND [--seed N] [--count N] [--samples FILE ...] [--keep FOLDER]

A refusal is a right answer. Each distinct fault is printed once, and its input is kept.
"""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
import time
import tomllib
import traceback
from contextlib import chdir, suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from sturdy.mutating import as_toml, mutated, mutated_tree

import engverify

REPOSITORY = Path(__file__).resolve().parents[2]
DATA = REPOSITORY / "tests" / "data"
SLOW_SECONDS = 5
SETTINGS = """
sources = ["."]
jurisdiction = "Ontario"
editions = ["ACI 318-19"]
budget = 30
units = ["pallet = 1200 * kg", "bay = 7.5 * m = bays", "crate = pallet / 4"]
documents = { "spec.md" = { title = "Racking", edition = "2020", aliases = ["RS-1"] } }
models = { reviewer = "vendor/name" }
prove = {}
"""
CITING_CLAIMS = (
    "Per SDG-101 §2.2, with w = 5 kN/m and L = 6 m, M = 22.5 kN·m",
    "Per EIS-310 §3, a voltage drop of 2.5% is acceptable",
    "Per MDN-204 §3, the shear stress shall not exceed 40 MPa",
)


def _written(name, text):
    Path(name).write_text(text, encoding="utf-8", errors="replace")
    return Path(name)


def _read(path):
    return path.read_text(encoding="utf-8")


def _case(sample, chance):
    return _written("case.md", mutated(sample, chance)), {"as_quoted": True}


def _claim(sample, chance):
    return _read(_written("claim.txt", mutated(sample, chance))), {}


def _notebook(sample, chance):
    notebook = json.loads(sample)
    if chance.random() < 0.3:
        notebook = mutated_tree(notebook, chance)
    else:
        for cell in chance.choices(notebook["cells"], k=2):
            cell["source"] = mutated("".join(cell["source"]), chance)
    return _written("calc.ipynb", json.dumps(notebook)), {}


def _damaged_toml(sample, chance):
    return mutated(sample, chance) if chance.random() < 0.2 else as_toml(mutated_tree(tomllib.loads(sample), chance))


def _settings(sample, chance):
    _written("spec.md", "# Racking\n\n## 1 Load\n\nThe load shall not exceed 5000 kg.\n")
    _written("engverify.toml", _damaged_toml(sample, chance))
    claim = chance.choice(("2 pallet + 4 crate = 3600 kg; 2 bay = 15 m", "Per RS-1 §1, 2 pallet is acceptable"))
    return claim, {"sources": "."}  # A damaged `sources` could name a folder that is not ours to read.


def _pack(sample, chance):
    _written("own.pack.toml", _damaged_toml(sample, chance))
    case = chance.choice(sorted(DATA.glob("cases/civil-*-a.md")))
    return _written("case.md", _read(case)), {"sources": ".", "as_quoted": True}


def _source(sample, chance):
    Path("sources").mkdir()
    name = sample.removeprefix("# ").split()[0]
    _written(f"sources/{name}.md", mutated(sample, chance))
    return next(claim for claim in CITING_CLAIMS if name in claim), {}


def _files(folder, pattern):
    return lambda: [_read(path) for path in sorted(folder.glob(pattern))]


def _claims_in(table):
    header, *rows = (line.split("\t") for line in table.splitlines())
    return [row[header.index("claim")] for row in rows]


KINDS = {
    "case": (_case, _files(DATA, "cases/*.md")),
    "claim": (_claim, lambda: _claims_in(_read(DATA / "claims.tsv"))),
    "notebook": (_notebook, _files(DATA, "notebooks/*.ipynb")),
    "settings": (_settings, lambda: [SETTINGS]),
    "pack": (_pack, _files(REPOSITORY, "engverify/packs/data/*.pack.toml")),
    "source": (_source, _files(REPOSITORY, "sources/*")),
}


def fault_of(target, options):
    """What went wrong in checking the target and writing its report; empty if nothing did."""
    started = time.process_time()
    try:
        with suppress(engverify.InputError):
            report = engverify.verify(target, mode="direct", **options)
            report.to_markdown()
            json.dumps(report.to_dict(), allow_nan=False)
            if errors := [finding.message for finding in report.findings if finding.rule == "internal-error"]:
                return errors[0]
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {place.filename}:{place.lineno}"
    return "slow" if time.process_time() - started > SLOW_SECONDS else ""


def trials(kind, seed, count, samples=None):
    """Yields each trial's fault while the working folder still holds its files."""
    make, own_samples = KINDS[kind]
    samples = samples or own_samples()
    for number in range(count):
        chance = random.Random(f"{kind} {seed} {number}")
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            yield fault_of(*make(chance.choice(samples), chance))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--samples", type=Path, nargs="+", default=[])
    parser.add_argument("--keep", type=Path, default=Path("outputs", "fuzzing"))
    options = parser.parse_args()
    keep, seen = options.keep.resolve(), set()
    samples = [_read(path) for path in options.samples]
    if options.kind == "claim":
        samples = [claim for table in samples for claim in _claims_in(table)]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ENGVERIFY_CACHE"] = cache
        for number, fault in enumerate(trials(options.kind, options.seed, options.count, samples)):
            if fault and fault not in seen:
                seen |= {fault} - {"slow"}
                kept = shutil.copytree(".", keep / f"{options.kind}-{options.seed}-{number}", dirs_exist_ok=True)
                print(f"{kept}: {fault}", flush=True)
    return int(bool(seen))


if __name__ == "__main__":
    sys.exit(main())
