import hashlib
import os
from pathlib import Path

import pytest

from engverify.gather import GatherOptions, gather_case, gather_claim
from engverify.model.packet import Access

STANDARD = """\
# CS-12 Concrete cover standard

Edition: 2021

## 4 Cover

### 4.1 Slabs

The cover shall be at least 25 mm.

### 4.2 Walls

The cover shall be at least
40 mm.

Table 4.3: Allowances

| Work | Allowance (mm) |
|---|---|
| Precast | 5 |

### 4.10 Piles

(a) General. Piles shall be cased.

(b) Bored piles are covered as follows:

(1) In clay, 60 mm.

(2) In sand, 75 mm.

## 5 Strength

**5.1 Tension.** The strength is found from:

f = 0.3 × k    (7)
"""
TEXT = (
    "Pump Manual\n\n1.  Limits .......... 2\n\n1.  Limits\n\n   The pressure shall not exceed\n"
    "   4.2 MPa at the inlet.\n\x0c\n2.  Oil\n\n   Use 3 L.\n"
)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "cover.md").write_text(STANDARD, encoding="utf-8")
    (folder / "p100.txt").write_text(TEXT, encoding="utf-8")
    return folder


def cited(claim, folder, **options):
    (item,) = gather_claim(claim, options=GatherOptions(sources=(folder,), **options)).packet.evidence
    return item


def said(passage):
    return " ".join(sentence.content for sentence in passage.sentences)


@pytest.mark.parametrize(
    ("reference", "text"),
    [
        ("CS-12 §4.1", "The cover shall be at least 25 mm."),
        ("§4.1", "The cover shall be at least 25 mm."),
        ("clause 4.1 of CS-12", "The cover shall be at least 25 mm."),
        ("CS-12, 2021 edition, section 4.2", "The cover shall be at least 40 mm. Allowances:"),
        ("the concrete cover standard, §4.1", "The cover shall be at least 25 mm."),
        ("cover.md:14", "The cover shall be at least 40 mm."),
        ("CS-12 §4.10(b)(2)", "Bored piles are covered as follows: In sand, 75 mm."),
        ("CS-12 Eq. 7", "Tension. The strength is found from: f = 0.3 × k"),
        ("section 1 of the pump manual", "The pressure shall not exceed 4.2 MPa at the inlet."),
    ],
)
def test_a_claim_gets_the_clause_that_it_cites(folder, reference, text):
    item = cited(f"It is 5 mm per {reference}.", folder)
    assert (item.access, said(item.passage)) == (Access.OPENED, text)


def test_a_whole_section_keeps_the_headings_of_its_subclauses(folder):
    item = cited("Per CS-12 §4 it is 5 mm", folder)
    assert item.title == "Cover"
    assert said(item.passage).startswith("Slabs: The cover shall be at least 25 mm. Walls: The cover")


def test_pins_carry_file_line_clause_and_hash(folder):
    gathered = gather_claim("It is 5 mm (CS-12 Table 4.3)", options=GatherOptions(sources=(folder,)))
    pin = gathered.packet.evidence[0].passage.tables[0].rows[0][1].pin()
    assert (pin.file, pin.line, pin.quote, pin.clause) == ("sources/cover.md", 20, "| Precast | 5 |", "table 4.3")
    assert pin.sha256 == hashlib.sha256((folder / "cover.md").read_bytes()).hexdigest()
    assert gathered.source_files == {"sources/cover.md": (folder / "cover.md").resolve()}


def test_a_form_feed_does_not_shift_line_numbers(folder):
    assert cited("3 L per p100.txt §2", folder).passage.sentences[0].pin().line == 12


@pytest.mark.parametrize(
    ("reference", "tried"),
    [
        ("CS-12 §4.7", "has no clause 4.7"),
        ("CS-12 §4.10(c)", "has no clause 4.10(c)"),
        ("CS-1 §4.1", "matches CS-1"),
        ("CS-12, 2018 edition, §4.1", "another edition (2021)"),
        ("§4.1 of the steel manual", "matches steel manual"),
        ("Acme §4.1", "matches Acme"),
        ("cover.md:400", "has no line 400"),
        ("ACI 318-19 §4.1", "damaged or is not a PDF"),
        ("latin.md", "not UTF-8"),
        ("EN 1993-1-1 §4.1", "matches EN 1993-1-1"),
        ("https://example.org/cover.md", "engverify sources fetch https://example.org/cover.md"),
    ],
)
def test_what_cannot_be_opened_says_what_was_tried(folder, reference, tried):
    (folder / "ACI 318-19.pdf").write_bytes(b"%PDF")
    (folder / "latin.md").write_bytes(b"caf\xe9")
    (folder / "mine.md").write_text("# Notes on EN 1993-1-1\n## 4.1 A\nIt is 5 mm.")
    item = cited(f"It is 5 mm per {reference}", folder, as_quoted=True)
    assert item.access is Access.UNOPENED
    assert tried in item.tried


def test_two_editions_are_told_apart_and_never_guessed(folder):
    (folder / "cs-12-2018.md").write_text("## 4.1 Slabs\nThe cover shall be at least 20 mm.")
    assert "any of" in cited("Per CS-12 §4.1 it is 5 mm", folder).tried
    assert "20 mm" in said(cited("Per CS-12, 2018 edition, §4.1 it is 5 mm", folder).passage)
    assert "25 mm" in said(cited("Per CS-12 §4.1 it is 5 mm", folder, editions=("CS-12 2021",)).passage)


def test_a_changed_file_is_read_afresh_even_with_the_same_size_and_time(folder):
    path = folder / "cover.md"
    before = path.stat()
    assert "25 mm" in said(cited("CS-12 §4.1", folder).passage)
    path.write_text(STANDARD.replace("25 mm", "35 mm"), encoding="utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "35 mm" in said(cited("CS-12 §4.1", folder).passage)


def test_nothing_outside_the_source_folders_is_opened(folder):
    outside = folder.parent / "private.md"
    outside.write_text("It is 5 mm.")
    (folder / "link.md").symlink_to(outside)
    (folder / "up").symlink_to(folder.parent, target_is_directory=True)
    for name in ("../private.md", outside, "link.md", "up/private.md", "sources/../private.md"):
        assert cited(f"It is 5 mm per {name}:1", folder).access is Access.UNOPENED


@pytest.mark.parametrize("claim", ["M = 5 × 6²/8 = 22.5", "An ASTM A36 plate on pump P-104 is 2 × 5 mm = 10 mm"])
def test_working_that_cites_nothing_reads_no_source(folder, monkeypatch, claim):
    monkeypatch.setattr("engverify.library.holdings.list_documents", lambda *_: pytest.fail("listed the documents"))
    monkeypatch.setattr(Path, "read_bytes", lambda *_: pytest.fail("read a file"))
    assert gather_claim(claim, options=GatherOptions(sources=(folder,))).packet.evidence == ()


@pytest.mark.parametrize(
    ("source", "as_quoted", "access"),
    [
        ("Concrete standard CS-12, 2021, §4.1", False, Access.OPENED),
        ("Concrete cover standard", True, Access.OPENED),
        ("CS-12 §9.9", True, Access.UNOPENED),
        ("CS-99 §4.1", False, Access.UNOPENED),
        ("CS-99 §4.1", True, Access.AS_QUOTED),
        ("Other concrete standard, §4.1", True, Access.AS_QUOTED),
        ("site measurement", False, Access.GIVEN),
    ],
)
def test_access_of_a_case_item(folder, source, as_quoted, access):
    text = f"## Evidence\n- E1 ({source}): The cover is 25 mm.\n## Conclusion\nYes."
    (item,) = gather_case(text, file="c.md", options=GatherOptions((folder,), as_quoted)).packet.evidence
    assert (item.access, item.original is not None) == (access, access is Access.OPENED)
    assert said(item.passage) == "The cover is 25 mm."
