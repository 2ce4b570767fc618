"""No notebook makes the audit run its code, hang or run out of memory, and a strange file gets a clear result."""

import json
import sys
import time
import tracemalloc

import pytest
from notebooks.building import Ran, audit, notebook_of, notebook_text

from engverify.derive.program import follow_program, limits
from engverify.gather import GatherOptions, gather_notebook
from engverify.model.errors import InputError
from engverify.reading.notebooks.code import read_code
from engverify.reading.notebooks.files import read_notebook
from engverify.review import review

SETUP = (
    "import math, pint\nimport numpy as np\nu = pint.UnitRegistry()\ncolumn = np.ones((50000, 1))\nrow = np.ones(50000)"
)
TOO_MUCH = [
    "x = 0\nwhile True:\n    x += 1",
    "for i in range(4000):\n    for j in range(4000):\n        x = i",
    "x = sum(i for i in range(10**12))",
    "x = 9 ** 9 ** 9",
    "x = 1 << 10**12",
    "x = 3\nfor i in range(99):\n    x = x * x",
    "x = math.factorial(10**9)",
    "x = math.prod([2**62] * 90000) * 0 + unknown",
    "x = len('ab' * 10**11)",
    "s = 'ab'\nfor i in range(60):\n    s += s\nx = len(s)",
    "x = len(('a' * 90000).join(['b'] * 90000))",
    "x = len(f'{1.5:999999999999}')",
    "a = [1]\nfor i in range(60):\n    a = [*a, *a]\nx = len(a)",
    "a = [1]\nfor i in range(60):\n    a[:0] = a\nx = len(a)",
    "a = [1]\nfor i in range(60):\n    a = [a, a]\nprint(a)\nx = np.array(a)",
    "a = []; a.append(a); print(a); x = np.array(a)",
    "keep = [[0] * 90000 for i in range(4000)]; x = len(keep)",
    "keep = [row + i for i in range(4000)]; x = len(keep)",
    "def f(n):\n    return f(n + 1) + f(n + 2)\nx = f(0)",
    "class A:\n    @property\n    def v(self): return self.v\nx = A().v",
    "x = np.zeros(10**11)",
    "x = np.zeros(np.array([90000, 90000]))",
    "x = np.arange(0, 1, 1e-12)",
    "x = np.linspace(row, row, 50000)",
    "x = np.linspace(0, 1, num=10**11)",
    "x = np.array([row] * 50000)",
    "x = column * row",
    "x = np.hypot(column, row)",
    "x = column.dot(column.T)",
    "x = row + [[1]] * 20000",
    "x = column.T[[0] * 20000]",
    "x = np.zeros_like(row, shape=(10**6, 10**6))",
    "x = np.zeros_like(row, None, 'K', True, 10**12)",
    "x = np.array(row, 'U99999999')",
    "x = np.array(row, dtype='U99999999')",
    "x = np.roots(row)",
    "x = np.polyfit(row, row, 40000)",
    "x = np.diff(row, 10**12)",
    "x = np.power(10**30, 10**30) * unknown",
    "x = u('9**9**9')",
    "x = u('9**9_999_999_999')",
    "x = u('9⁹⁹⁹⁹⁹⁹⁹⁹⁹⁹')",
    "x = u.Quantity('((((9^99)^99)^99)^99)^99')",
    "x = u.Quantity(9) ** u.Quantity(10**12)",
    "x = (1 * u.minute ** (10**12)).to_base_units()",
    "u.define('a0 = 9**9')\nfor i in range(9):\n    u.define('a%d = a%d**99' % (i + 1, i))\nx = u('a9').to('')",
    "x = " + "1 + " * 2000 + "unknown",
]


def follow(*sources):
    cells = [read_code(cell) for cell in notebook_of(*sources).cells]
    return follow_program(cells).after[cells[-1]]


@pytest.fixture
def few_steps(monkeypatch):
    follow(SETUP, "x = 1 * u.m")
    monkeypatch.setattr(limits, "MOST_STEPS", 8_000)
    monkeypatch.setattr(limits, "MOST_STEPS_IN_ALL", 60_000)


@pytest.mark.parametrize("source", TOO_MUCH, ids=lambda source: source[:50])
def test_too_much_work_gives_an_unknown_value_and_the_next_cell_goes_on(source, few_steps):
    started = time.process_time()
    tracemalloc.start()
    try:
        variables = follow(SETUP, source, "y = 2 + 2")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert variables["x"].value is None
    assert variables["y"].value == 4
    assert peak < 100e6
    assert time.process_time() - started < 15


def test_many_slow_cells_share_one_budget(few_steps):
    reviewed = audit(*["for i in range(4000):\n    for j in range(4000):\n        x = i"] * 50)
    assert reviewed.verdict != "PASS"
    assert "the limit on a whole notebook's work" in repr(reviewed)


def test_a_long_chain_of_steps_is_audited():
    assert not audit(Ran("x = 0\nfor i in range(3000):\n    x = x + 1\nprint(x)", "3000")).accusations


def test_nothing_of_the_notebooks_is_run_imported_or_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "site_tools.py").write_text("open('imported', 'w')")
    (tmp_path / "units.txt").write_text("crate = 12 * kg\n")
    (tmp_path / "kept.txt").write_text("5")
    variables = follow(
        SETUP,
        "import site_tools, os\nfrom site_tools import *\nopen('a', 'w').write('1')\nos.remove('kept.txt')",
        "eval(\"open('b', 'w')\")\nnp.save('c', row)\nrow.tofile('d')\nrow.dump('e')\n!touch f",
        "%%writefile g\n1",
        "u.load_definitions('units.txt')\nu.define('@import units.txt')\nx = u('crate')\ny = np.loadtxt('kept.txt')",
        "z = (1).__class__.__name__\nw = '{0.__class__}'.format(1)",
    )
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_file()) == [
        "kept.txt",
        "site_tools.py",
        "units.txt",
    ]
    assert "site_tools" not in sys.modules
    assert [variables[name].value for name in "xyzw"] == [None] * 4


@pytest.mark.parametrize("printed", ["1 " * 900, "[" * 50_000, "9" * 5_000, "1e999 m" + " m" * 900, "1 m**9**9**9"])
@pytest.mark.parametrize("values", ["solve(), solve(), solve(), 'end'", "1 * u.m, 2 * u.m, 3 * u.m, 4 * u.m", "1.5"])
def test_strange_output_is_no_trouble(printed, values):
    started = time.process_time()
    assert audit(SETUP, Ran(f"print({values})", printed)).verdict != "PASS"
    assert time.process_time() - started < 10


def reviewed_file(saved):
    notebook = read_notebook(saved if isinstance(saved, str) else json.dumps(saved), "calc.ipynb")
    return review(gather_notebook(notebook, options=GatherOptions()).packet).findings


def format_3(source, printed):
    output = {"output_type": "stream", "stream": "stdout", "text": [printed]}
    cell = {"cell_type": "code", "input": [source], "language": "python", "outputs": [output], "metadata": {}}
    return {"nbformat": 3, "nbformat_minor": 0, "metadata": {"name": ""}, "worksheets": [{"cells": [cell]}]}


@pytest.mark.parametrize(
    ("source", "printed", "outcome"),
    [("x = 2.5 * 3", "7.5", "verified"), ("x = 2.5 * 3", "9.5", "contradicted"), ("x = 7 / 2", "3", "partial")],
)
def test_an_old_format_is_read_with_its_outputs(source, printed, outcome):
    findings = reviewed_file(format_3(f"{source}\nprint 'x =', x", f"x = {printed}\n"))
    assert [finding.outcome for finding in findings if finding.rule == "stale-output"] == [outcome]


def test_an_empty_notebook_establishes_nothing():
    assert audit().verdict == "BLOCKED"


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"nbformat": 4, "metadata": {"kernelspec": {"language": "R"}}, "cells": []}, "language is R"),
        ({"nbformat": 3, "worksheets": 5}, "not a notebook"),
        ({"nbformat": 0}, "not a notebook"),
        ({"nbformat": 4, "cells": [{"cell_type": "code", "source": 5}]}, "not a notebook"),
        ("[]", "not a notebook"),
        ("[" * 100_000, "not a notebook"),
        ('{"cells": [', "JSON is damaged"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_audited_says_why(saved, message):
    with pytest.raises(InputError, match=message):
        reviewed_file(saved)


def test_fifty_megabytes_of_images_are_passed_over():
    saved = json.loads(notebook_text(Ran("x = 2 * 3.5\nprint(x)", "7.0", count=1)))
    image = {"output_type": "display_data", "data": {"image/png": "A" * 10**7, "text/plain": "<Figure>"}}
    saved["cells"][0]["outputs"] += [image] * 5
    assert [finding.outcome for finding in reviewed_file(saved) if finding.rule == "stale-output"] == ["verified"]


def test_a_count_that_is_no_number_is_ignored():
    assert audit(Ran("x = 2\nprint(x)", "3", count="*"), Ran("y = 1", count=2)).accusations
