"""`recheck` of reports that rest on a kernel: a claim in a cell, a live audit and an audit with --run."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import engverify

INPUTS = "span = 6  # m"
WORKING = "w = 5  # kN/m\nM = w * span**2 / 8  # kN*m"
FROM_A_FILE = "span = float(open('span.txt').read())  # m"


def save(*sources):
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources))), "calc.ipynb")


@pytest.fixture
def session(ipython, monkeypatch, capsys):
    def run(*sources):
        save(*sources)
        monkeypatch.setenv("JPY_SESSION_NAME", "calc.ipynb")
        results = [ipython.run_cell(source, store_history=True) for source in sources]
        capsys.readouterr()
        return str(results[-1].result.save("report.json"))

    return run


@pytest.mark.parametrize(
    ("cells", "word"),
    [
        ((INPUTS, WORKING, "%verify M = 22.5"), "CURRENT"),
        (("other = 1", INPUTS, WORKING, "%verify M = 22.5"), "CURRENT"),
        ((INPUTS, WORKING, "%verify M = 22.55"), "VOID"),
        (("span = 7  # m", WORKING, "%verify M = 22.5"), "VOID"),
    ],
)
def test_a_claim_rests_on_its_cell_and_on_those_that_set_its_variables(session, cli, cells, word):
    report = session(INPUTS, WORKING, "%verify M = 22.5")
    save(*cells)
    assert cli("recheck", report).out.split()[0] == word


def test_a_claim_whose_notebook_or_line_has_gone_is_void(session, cli):
    report = session("%verify 2 + 2 = 4")
    Path("calc.ipynb").unlink()
    assert "calc.ipynb was not found" in cli("recheck", report).out
    Path("claims.txt").write_text("2 + 2 = 4")
    cli("check", "--claims-from", "claims.txt", "--report", "claim.json")
    assert cli("recheck", "claim.json").code == 0
    Path("claims.txt").write_text("2 + 2 = 45")
    assert "its text differs" in cli("recheck", "claim.json").out


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ((INPUTS, WORKING, "report = %verify", "report.save()"), "CURRENT"),
        (("span = 7  # m", WORKING, "%verify"), "lacks 1 of the cells"),
        ((INPUTS, WORKING, "%verify", "M = 2 * M"), "cell 4: not part of what was checked"),
        ((WORKING, INPUTS, "%verify"), "reordered"),
    ],
)
def test_a_live_audit_is_current_only_while_the_file_holds_the_cells_that_ran(session, cli, cells, said):
    report = session(INPUTS, WORKING, "%verify")
    save(*cells)
    assert said in cli("recheck", report).out


def test_a_live_value_that_the_file_cannot_give_is_not_taken_on_trust(session, cli):
    Path("span.txt").write_text("6")
    report = session(FROM_A_FILE, WORKING, "%verify")
    unrun = cli("recheck", report)
    assert (unrun.code, unrun.out, "--run" in unrun.err) == (2, "", True)
    Path("span.txt").write_text("7")
    assert "a fresh run gives other values for span, M" in cli("recheck", report, "--run").out


def test_an_audit_with_run_is_current_only_after_another_run(cli):
    Path("span.txt").write_text("6")
    save(FROM_A_FILE, WORKING)
    report = str(engverify.verify("calc.ipynb", run=True).save("report.json"))
    assert cli("recheck", report).code == 2
    assert cli("recheck", report, "--run").out.startswith("CURRENT")
    save(FROM_A_FILE, WORKING, f"open({str(Path('ran').resolve())!r}, 'w')")
    assert "calc.ipynb has changed" in cli("recheck", report, "--run").out
    assert not Path("ran").exists()
