"""The product as an engineer meets it: notebooks run in a real Jupyter kernel."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from shell.samples import CASE, WRONG

from engverify.gate import Verdict
from engverify.model.findings import Check

REPOSITORY = Path(__file__).parents[2]
EXAMPLES = sorted((REPOSITORY / "notebooks").glob("*.ipynb"))


def execute(notebook, folder=".", **options):
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}, **options).execute()


def shown(cell, form="text/plain"):
    (output,) = (output for output in cell.outputs if "data" in output)
    return output.data[form]


def expected_verdicts(notebook):
    tagged = ((cell, tag) for cell in notebook.cells for tag in cell.metadata.get("tags", []))
    return [(cell, tag) for cell, tag in tagged if tag in list(Verdict)]


def test_from_a_claim_to_a_blind_review_and_a_saved_report():
    sources = [
        "%load_ext engverify",
        f"%verify {WRONG}",
        "_.trail",
        f"%%verify --blind --report\n{CASE.replace('22.5', '25.2')}",
        "%verify 2 m +",
    ]
    notebook = execute(new_notebook(cells=list(map(new_code_cell, sources))), allow_errors=True)
    _, claim, trail, case, unusable = notebook.cells

    card = shown(claim, "text/html")
    assert all(part in card for part in ("BLOCKED", "Working", "22.5 kN·m", "digits transposed"))
    assert all(check.title in card and check.title in shown(trail, "text/html") for check in Check)
    assert shown(case).startswith("BLOCKED  Floor beam")
    (message,) = unusable.outputs
    assert re.fullmatch(r"UsageError: In\[5\]:1.*\n", message.text)

    saved = nbformat.read("outputs/floor-beam-verification.ipynb", as_version=nbformat.NO_CONVERT)
    nbformat.validate(saved)
    report = saved.metadata.engverify
    assert (report.mode, report.flaw, bool(report.intake.confinement)) == ("blind", "calculation_error", True)
    assert "PRIVATE-MARKER" not in nbformat.writes(saved)
    lines = sources[3].split("\n")
    pins = [finding.at for finding in report.findings if finding.outcome != "not_applicable"]
    assert pins
    assert all((pin.file, pin.quote) == ("In[4]", lines[pin.line - 1]) for pin in pins)
    assert "contradicted" in shown(execute(saved).cells[-1], "text/html")


def test_a_card_on_screen_marks_itself_stale():
    Path("case.md").write_text(CASE)
    sources = [
        "%load_ext engverify",
        "p, q = 2, 3",
        "%verify p × 4 = 8",
        "%verify q × 4 = 12",
        "%verify case.md --direct",
    ]
    sources += ["p, q = 5, 5", "q = 3", "open('case.md', 'a').write('More.')"]
    cells = execute(new_notebook(cells=list(map(new_code_cell, sources)))).cells
    changed, restored, edited = (shown(cell, "text/html") for cell in cells[2:5])
    assert "p has changed" in changed
    assert "STALE" not in restored
    assert "case.md has changed" in edited


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_gives_the_verdicts_that_its_cells_are_tagged_with(path):
    for name in ("notebooks", "sources"):
        shutil.copytree(REPOSITORY / name, name, ignore=shutil.ignore_patterns("outputs"))
    expected = expected_verdicts(execute(nbformat.read(path, as_version=4), "notebooks"))
    assert expected
    for cell, verdict in expected:
        assert shown(cell).split()[0] == verdict, shown(cell)
        # An example that is blocked must be shown to be wrong, and not merely be unreadable.
        assert ("P0 contradicted" in shown(cell)) == (verdict == "BLOCKED"), shown(cell)


def test_the_worked_examples_show_every_verdict_between_them():
    worked = [nbformat.read(path, as_version=4) for path in EXAMPLES if path.stem != "tour"]
    assert {verdict for notebook in worked for _, verdict in expected_verdicts(notebook)} == set(Verdict)
