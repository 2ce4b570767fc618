import hashlib

import pytest
from library.made import page_of, pdf

import engverify
from engverify import api
from engverify.model.pins import Pin
from engverify.report.phrases import within_file

CLAIM = "The cover is 40 mm per spec.pdf §4.1"


@pytest.mark.parametrize(
    ("pin", "shown"),
    [
        (Pin("a.pdf", 7, page=33, printed_page="19", clause="table d-2"), "Table D-2, page 33 (printed 19), line 7"),
        (Pin("a.pdf", 7, page=3, printed_page="3", clause="4.1(b)"), "§4.1(b), page 3, line 7"),
        (Pin("a.xml", 900, printed_page="44"), "printed page 44, line 900"),
        (Pin("a.xlsx", 6, sheet="Loads", sheet_cell="C6", clause="sheet Loads"), "sheet Loads, cell C6"),
        (Pin("a.docx", 5), "paragraph 5"),
    ],
)
def test_a_pin_is_shown_as_a_person_would_look_for_it(pin, shown):
    assert within_file(pin) == shown


@pytest.fixture
def spec(tmp_path):
    path = tmp_path / "spec.pdf"
    path.write_bytes(pdf(page_of("4.1 Cover", "", "The cover is 40 mm.")))
    return path


def test_a_report_gives_the_page_and_the_hash(spec, tmp_path):
    report = engverify.verify(CLAIM, sources=[spec.parent])
    assert report.verdict == "PASS"
    report.save(tmp_path.parent / "pinned.md")
    written = (tmp_path.parent / "pinned.md").read_text()
    assert "§4.1, page 1, line 2" in written
    assert hashlib.sha256(spec.read_bytes()).hexdigest() in written


def test_a_source_that_changes_during_the_review_blocks_it(spec, monkeypatch):
    review = api._review_direct

    def review_then_change(packet, budget):
        spec.write_bytes(pdf(page_of("4.1 Cover", "", "The cover is 50 mm.")))
        return review(packet, budget)

    monkeypatch.setattr(api, "_review_direct", review_then_change)
    report = engverify.verify(CLAIM, sources=[spec.parent])
    assert report.verdict == "BLOCKED"
    assert "quote-moved" in [finding.rule for finding in report.findings]
