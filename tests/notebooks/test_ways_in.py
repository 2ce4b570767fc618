"""Auditing through the command line, a live kernel, a replay and pytest."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from IPython.core.error import UsageError
from notebooks.building import Markdown, Ran, notebook_text
from shell.samples import CASE

import engverify

INPUTS = "# Given\nF = 40  # kN\nA = 500  # mm2"
SOUND = "stress = F * 1000 / A  # MPa"
WRONG = "stress = F / A  # MPa"


def save(name, *cells):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(notebook_text(*cells))
    return name


def errors(report):
    return [
        (row.rule, row.at.file, row.at.cell, row.at.line) for row in report.findings if row.outcome == "contradicted"
    ]


def test_a_script_is_audited_on_its_own_lines():
    Path("calc.py").write_text(f"{INPUTS}\n{WRONG}\n")
    assert errors(engverify.verify("calc.py")) == [("wrong-unit-label", "calc.py", None, 4)]
    Path("calc.py").write_text(f"{INPUTS}\n{SOUND}\n")
    assert engverify.verify("calc.py").verdict == "PASS"


def test_checking_runs_nothing_and_a_settings_file_cannot_ask_for_it(cli):
    marker = Path("ran").absolute()
    save("calc.ipynb", INPUTS, f"open({str(marker)!r}, 'w').close()", SOUND)
    assert "verdict" in cli("check", "calc.ipynb", "--format=json").objects[0]
    Path("engverify.toml").write_text("run = true")
    assert cli("check", "calc.ipynb").code == 2
    assert not marker.exists()


def test_a_notebook_cannot_be_reviewed_blind():
    with pytest.raises(engverify.InputError, match="never sees code"):
        engverify.verify(save("calc.ipynb", INPUTS, SOUND), mode="blind")


def test_parallel_results_are_those_of_one_process_in_the_same_order(cli):
    for number in range(5):
        save(f"calcs/{number}.ipynb", INPUTS, (SOUND, WRONG)[number % 2])
    Path("calcs/case.md").write_text(CASE)
    Path("calcs/broken.ipynb").write_text("{")
    command = [sys.executable, "-m", "engverify", "check", "calcs", "--format=json", "--jobs=2"]
    parallel = [json.loads(line) for line in subprocess.run(command, capture_output=True).stdout.splitlines()]
    alone = cli("check", "calcs", "--format=json", "--jobs=1").objects
    assert len(alone) == 7
    assert [(each["target"], each.get("findings")) for each in parallel] == [
        (e["target"], e.get("findings")) for e in alone
    ]


def test_a_replay_works_on_a_copy_and_finds_hidden_state():
    Path("data.txt").write_text("kept")
    scribble = "open('data.txt', 'w').write('lost'); open('calc.ipynb', 'w').write('lost')"
    save("calc.ipynb", Ran(INPUTS, count=1), Ran(scribble, count=2), Ran("force = F * deleted", count=4))
    before = Path("calc.ipynb").read_bytes()
    assert ("fails-on-replay", "calc.ipynb", 3, 1) in errors(engverify.verify("calc.ipynb", run=True))
    assert (Path("calc.ipynb").read_bytes(), Path("data.txt").read_text()) == (before, "kept")


def test_a_replay_gives_the_values_of_opaque_steps():
    Path("props.py").write_text("def area():\n    return 500.0\n")
    save("calc.ipynb", "import props\nF = 40  # kN, given\nA = props.area()  # mm2", SOUND)
    workings = [row.working for row in engverify.verify("calc.ipynb", run=True).findings]
    assert any(working.endswith("= 80 MPa") for working in workings)


def test_a_replay_stops_at_its_budget():
    save("calc.ipynb", INPUTS, "import time\ntime.sleep(600)", SOUND)
    report = engverify.verify("calc.ipynb", run=True, budget=2)
    assert report.verdict != "PASS"
    assert any("budget of 2 s" in row.message for row in report.findings)


@pytest.fixture
def run(ipython):
    def run_cell(source, cell_id=None):
        result = ipython.run_cell(source, store_history=True, cell_id=cell_id)
        result.raise_error()
        return result.result

    return run_cell


def test_a_bare_verify_takes_each_cell_as_last_run(run):
    with pytest.raises(UsageError, match="nothing has been calculated"):
        run("%verify")
    run(INPUTS, "a")
    run(WRONG, "b")
    assert errors(run("%verify", "c")) == [("wrong-unit-label", "In[3]", None, 1)]
    run(SOUND, "b")
    assert run("%verify", "c").verdict == "PASS"


def test_a_bare_verify_finds_a_cell_that_was_not_run_again(run):
    run(INPUTS, "a")
    run(SOUND, "b")
    run(INPUTS.replace("40", "55"), "a")
    assert [where for _, where, _, _ in errors(run("%verify", "c"))] == ["In[2]"]


def test_a_bare_verify_reads_the_saved_markdown(run, monkeypatch, folder):
    save("calc.ipynb", INPUTS, SOUND, Markdown("So stress = 95 MPa."), "%verify")
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "calc.ipynb"))
    run(INPUTS)
    run(SOUND)
    assert errors(run("%verify")) == [("text-misquotes-code", "calc.ipynb", 3, 1)]


@pytest.mark.parametrize(
    ("options", "outcome"), [([], "2 failed, 1 passed"), (["--fail-on", "contradicted"], "1 failed, 2 passed")]
)
def test_pytest_collects_notebooks_and_cases(options, outcome):
    save("wrong.ipynb", INPUTS, WRONG)
    save("unsourced.ipynb", INPUTS.removeprefix("# Given\n"), SOUND)
    Path("case.md").write_text(CASE)
    Path("README.md").write_text("Some words.")
    command = [sys.executable, "-m", "pytest", "-q", "--engverify", *options]
    assert outcome in subprocess.run(command, capture_output=True, text=True).stdout


def test_the_pre_commit_hook_fails_only_a_wrong_notebook(cli, repository):
    hook = dict(
        line.strip("- ").split(": ", 1) for line in (repository / ".pre-commit-hooks.yaml").read_text().splitlines()
    )
    command = [*hook["entry"].split()[1:], *hook["args"].strip("[]").split(", ")]
    assert cli(*command, save("unsourced.ipynb", INPUTS.removeprefix("# Given\n"), SOUND)).code == 0
    assert cli(*command, save("wrong.ipynb", INPUTS, WRONG)).code == 1
