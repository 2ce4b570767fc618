"""Verdicts on whole notebooks: a well-kept one, one with no sources, and the planted set."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from notebooks.building import Markdown, Ran, audit, doubts, notebook_of, proved
from work.reviewing import Reviewed

from engverify.gather import GatherOptions, gather_notebook
from engverify.model.notebook import Notebook
from engverify.reading.notebooks.files import read_notebook
from engverify.review import review

PLANTED = Path(__file__).parents[1] / "data" / "notebooks"
ROWS = list(csv.DictReader((PLANTED / "labels.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))
GUIDE = "# Lifting Guide LG-7 (2022)\n\n## 3.1 Rods\n\nThe allowable tensile stress is 140 MPa.\n"
CHECK = Ran(
    """
    stress = load * 1000 / area  # MPa
    print(f"Stress {stress:.1f} MPa", "OK" if stress <= f_allow else "NG")
    """,
    "Stress 114.6 MPa OK",
)


def hanger(allowable=140):
    inputs = f"""
        load = 36  # kN, given
        area = 314  # mm2, assume: the rod is not corroded
        f_allow = {allowable}  # allowable tensile stress, MPa, LG-7 §3.1
    """
    return Markdown("# Hanger rod"), inputs, CHECK, Markdown("The stress is 114.6 MPa, so the rod is adequate.")


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "LG-7.md").write_text(GUIDE, encoding="utf-8")
    return [tmp_path / "sources"]


def reviewed(notebook):
    return Reviewed(review(gather_notebook(notebook, options=GatherOptions()).packet))


def test_well_kept_notebook_passes(sources):
    result = audit(*hanger(), sources=sources)
    assert result.verdict == "PASS", result


def test_value_that_its_source_does_not_give_is_contradicted(sources):
    (finding,) = audit(*hanger(160), sources=sources).accusations
    assert (finding.at.cell, finding.at.line) == (2, 3)


def test_citation_that_cannot_be_opened_does_not_pass():
    result = audit(*hanger())
    assert (result.verdict, result.accusations) == ("BLOCKED", [])


def test_notebook_with_no_sources_is_partial_with_one_finding():
    result = audit("load = 36  # kN\narea = 314  # mm2\nf_allow = 140  # MPa", CHECK)
    assert result.verdict == "PARTIAL"
    assert [(each.rule, len(each.affects)) for each in result.faults] == [("unsourced-input", 2)]


def test_declaration_covers_its_paragraph_and_constants_need_none():
    result = audit("# given\nload = 36  # kN\narea = 314  # mm2\n\ng = 9.81\nf_allow = 140  # MPa", CHECK)
    assert [each.message for each in result.faults] == ["These inputs have no source: `f_allow`."]


def test_cells_without_numbers_are_told_apart():
    def live(*sources):
        cells = enumerate(notebook_of(*sources).cells, start=1)
        renamed = ((cell, tuple(replace(at, file=f"In[{n}]", cell=None) for at in cell.lines)) for n, cell in cells)
        return reviewed(Notebook(tuple(replace(cell, lines=lines) for cell, lines in renamed)))

    first = "A_calc = 310\nA_min = 1.3 * 300\nA = max(A_calc, A_min)"
    assert doubts(live(first, "n = A_calc / 113")) == ["governing-value-ignored"]
    assert proved(live("x = 2\ny = 3\nM = x + 3", "N = x * 7\nprint(f'N = {M}')")) == ["label-prints-another"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_planted_notebook(row):
    result = reviewed(read_notebook((PLANTED / row["file"]).read_text(encoding="utf-8"), row["file"]))
    accused = {str(at.cell) for finding in result.accusations for at in (finding.at, *finding.evidence)}
    if row["expected"] == "sound":
        assert doubts(result) == [], result
    else:
        assert accused & set(row["cells"].split("|")), result
