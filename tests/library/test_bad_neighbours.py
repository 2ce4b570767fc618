"""One file among the sources never costs the others."""

import pytest
from library.made import grid, page_of, pdf, read

from engverify.library import apart
from engverify.library.shelf import Shelf

FAULTY_READER = """
import os, time
from engverify.library import apart

reply = apart._reply
apart._reply = lambda data: {fault} if data.endswith(b"%bad") else reply(data)
apart.serve()
"""


@pytest.mark.parametrize(("fault", "problem"), [("os.abort()", "crashes"), ("time.sleep(60)", "takes over")])
def test_a_pdf_that_crashes_or_hangs_the_reader_costs_only_itself(tmp_path, monkeypatch, fault, problem):
    monkeypatch.setenv("ENGVERIFY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(apart, "CHILD_PROGRAM", FAULTY_READER.format(fault=fault))
    monkeypatch.setattr(apart, "MOST_SECONDS", 4 if "sleep" in fault else 60)
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "a.pdf").write_bytes(pdf(page_of("The cover is 25 mm.")) + b"%bad")
    (folder / "b.pdf").write_bytes(pdf(page_of("The span is 6 m.")))
    bad, good = Shelf([folder]).documents
    assert problem in bad.problem
    assert "The span is 6 m." in good.content.lines


def test_a_rule_pack_is_no_document(tmp_path):
    (tmp_path / "steel.pack.toml").write_text("name = 'steel'")
    (tmp_path / "notes.md").write_text("The span is 6 m.")
    assert [document.path.name for document in Shelf([tmp_path]).documents] == ["notes.md"]


@pytest.mark.parametrize(
    "saved",
    [
        "Grade;Density;Strain (%)\nS1;7 850;26,5\n",
        "Grade;Density;Strain (%)\nS1;7.850;26,5\n",
        "Grade,Density,Strain (%)\nUnits,,%\nS1,7850,26.5\n",
        'Grade,Density,Strain (%)\nS1,7850,"26,5"\n',
    ],
)
def test_a_sheet_reads_the_same_however_its_numbers_are_typed(saved):
    assert grid(read(".csv", saved)) == [["Grade", "Density", "Strain (%)"], ["S1", "7850", "26.5"]]
