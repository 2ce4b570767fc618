import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from IPython.core.error import UsageError
from shell.samples import CASE, SOUND, WRONG


@pytest.fixture
def run(ipython):
    def run_cell(source):
        result = ipython.run_cell(source, store_history=True)
        result.raise_error()
        return result.result

    return run_cell


def places(report):
    return {(row.at.file, row.at.cell, row.at.line) for row in report.findings if row.at}


@pytest.mark.parametrize(
    "claim",
    [
        """12'-6" = 150 in""",
        r"$\frac{x}{2} = {x}$ costs $x",
        "Is 5 kN more than 3 kN?",
        "Is (2 + 2) = 4?",
        "f'c = 4000 psi # 50% of 8000",
    ],
)
@pytest.mark.parametrize("form", ["%verify {}", "r = %verify {}\nr", "%%verify\n{}"])
def test_text_arrives_untouched(run, monkeypatch, claim, form):
    seen = []

    def record(artifact, *_):
        seen.append(artifact.text.strip())
        return SimpleNamespace()

    monkeypatch.setattr("engverify.magics.run.verify_artifact", record)
    run("x = 99")
    run(form.format(claim))
    assert seen == [claim]


def test_help_requests_still_work(ipython):
    assert "pinfo" in ipython.transform_cell("%verify?")
    assert "pinfo" in ipython.transform_cell("len?")


def test_unloading_leaves_ipython_as_it_was(ipython, run):
    run("%reload_ext engverify")
    assert run(f"%verify {SOUND}").verdict == "PASS"
    run("%unload_ext engverify")
    assert ipython.find_magic("verify") is None
    assert "pinfo" in ipython.transform_cell("%verify is it?")


@pytest.mark.parametrize(
    "setup",
    [
        "import pint; u = pint.UnitRegistry(); w = 5 * u.kN / u.m; L = 600 * u.cm",
        "import pint; u = pint.UnitRegistry(); u.define('bay = 3 m'); w = 5 * u.kN / u.m; L = 2 * u.bay",
        "import forallpeople as si; si.environment('structural'); w = 5 * si.kN / si.m; L = 6 * si.m",
    ],
)
def test_the_notebooks_quantities_are_seen_and_left_alone(ipython, run, setup):
    run(setup)
    before = {name: repr(ipython.user_ns[name]) for name in "wL"}
    assert run("%verify M = wL²/8 = 22.5 kN·m").verdict == "PASS"
    assert run("%verify M = wL²/8 = 25.2 kN·m").status == "contradicted"
    assert run("%verify L = 7 m").status == "contradicted"
    assert run("%%verify --blind\n{{w}} × {{L}}² / 8 = 22.5 kN·m").verdict == "PASS"
    assert {name: repr(ipython.user_ns[name]) for name in "wL"} == before
    assert "M" not in ipython.user_ns


def test_a_functions_own_variables_are_seen(run):
    run("import numpy as np\na = 1\ndef check(a):\n    report = %verify 2 × a = 6\n    return report")
    report = run("check(np.float64(3))")
    assert (report.verdict, places(report)) == ("PASS", {("In[1]", None, 4)})


def test_pins_count_the_lines_of_the_cell(run):
    assert places(run(f"x = 1\n\n%verify {WRONG}")) == {("In[1]", None, 3)}
    assert places(run("\n%%verify\n\n2 + 2 = 5")) == {("In[2]", None, 4)}
    report = run("x = 1 + \\\n  1\n%verify 2 + \\\n  2 = 4")
    assert places(report) == {("In[3]", None, 3)}
    assert "Markdown cells were not checked" in report.to_markdown()


@pytest.mark.parametrize(
    ("saved", "place"),
    [(f"%verify {WRONG}", ("calc.ipynb", 2, 1)), (f"\n%verify {WRONG}", ("In[1]", None, 1))],
    ids=["saved", "edited since"],
)
def test_pins_name_the_saved_cell_only_if_it_holds_what_ran(ipython, run, folder, monkeypatch, saved, place):
    cells = [{"id": "a", "source": ["# Title"]}, {"id": "b", "source": [saved]}]
    Path("calc.ipynb").write_text(json.dumps({"cells": cells}))
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "calc.ipynb"))
    ipython.get_parent = lambda: {"metadata": {"cellId": "b"}}
    assert places(run(f"%verify {WRONG}")) == {place}


def test_every_report_in_a_cell_is_shown_once(run, capsys):
    run(f"%verify {WRONG}\nkept = %verify 1 + 1 = 3\nfor _ in range(2):\n    %verify 2 + 2 = 4\n%verify {SOUND}\n# end")
    shown = capsys.readouterr().out
    assert (shown.count("BLOCKED  "), shown.count("PASS  ")) == (1, 3)


def test_a_file_a_report_and_a_format(run):
    Path("my case.md").write_text(CASE, encoding="utf-8")
    report = run('%verify "my case.md" --direct --report --format json')
    assert json.loads(repr(report))["mode"] == "direct"
    assert Path("outputs/my-case-verification.ipynb").is_file()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("%verify", "nothing has been calculated"),
        ("%verify 2 m +", "In[1]:1"),
        ("%verify gone.md", "no such file"),
        ("%verify --prove", "needs a claim"),
        ("%%verify 2 + 2 = 4\n3 + 3 = 6", "takes only options"),
        ("%%verify\n\nL = {{span}}", "In[1]:3: {{span}} names no variable"),
    ],
)
def test_bad_input_has_no_traceback(run, capsys, source, message):
    with pytest.raises(UsageError):
        run(source)
    shown = "".join(capsys.readouterr())
    assert message in shown
    assert len(shown.splitlines()) == 1


def test_help_lists_the_options(run, capsys):
    assert run("%verify --help") is None
    assert "--as-quoted" in capsys.readouterr().out


def test_withheld_reasoning_is_not_shown_beside_the_verdict(run):
    assert "3 × 3" not in repr(run("%%verify --direct\n2 + 2 = 4\nReasoning: 3 × 3 = 10"))
