from pathlib import Path

import pytest
from shelf.asking import opened, said

import engverify
from engverify.library.descriptions import Description
from engverify.library.origins import link_key
from engverify.library.shelf import Shelf
from engverify.settings import load_settings


@pytest.mark.parametrize(
    ("words", "clause"),
    [("covering a slab", "4.1"), ("retaining wall cover is 25 mm", "4.2"), ("precast allowance", "table 4.3")],
)
def test_search_goes_by_stems_and_headings_before_numbers(sources, words, clause):
    assert Shelf([sources]).search(words)[0].clause.split("(")[0] == clause


@pytest.mark.parametrize(
    "words", ["", "the of", '"', "NEAR(x y) OR * text: -^", pytest.param("zzz " * 5000, id="long"), "\x00", "\udcff"]
)
def test_no_text_is_taken_for_a_query_of_its_own(sources, words):
    assert Shelf([sources]).search(words) == []


def test_search_keeps_to_a_document_and_to_its_limit(sources):
    shelf = Shelf([sources])
    assert [found.document.name for found in shelf.search("oil cover", shelf.documents[1])] == ["sources/p100.md"]
    assert len(shelf.search("oil cover", limit=2)) == 2


def test_a_copy_of_a_file_is_found_once(sources):
    (sources / "copy.md").write_bytes((sources / "p100.md").read_bytes())
    assert len(Shelf([sources]).search("gearbox")) == 1


def test_an_item_of_a_long_clause_comes_with_its_lead_in(sources):
    filler = "Bolts are described elsewhere at length.\n\n" * 100
    (sources / "long.md").write_text(f"## 7.1 Torque\n\n{filler}Unless oiled, use:\n\n- for brass, 5 N·m\n\n{filler}")
    text = said(Shelf([sources]).search("brass")[0])
    assert "Unless oiled" in text and "5 N·m" in text and "elsewhere" not in text


@pytest.mark.parametrize(("citation", "targets"), [("§4.1", ["table 4.3"]), ("§4.2(a)", ["4.2(b)"]), ("§4.2", ["4.1"])])
def test_what_a_clause_refers_to(sources, citation, targets):
    assert [found.clause for found in Shelf([sources]).referred_to(opened(citation, sources))] == targets


def test_a_clause_of_another_document_is_not_taken_for_its_own(sources):
    (sources / "other.md").write_text("## 1.1 A\n\nSee §2.1 of the steel manual and CS-12 §4.1.\n\n## 2.1 B\n\nNo.\n")
    (target,) = Shelf([sources]).referred_to(opened("other.md §1.1", sources))
    assert (target.document.name, target.clause) == ("sources/cover.md", "4.1")


def test_what_is_too_long_can_be_searched(sources):
    (sources / "big.md").write_text("## 1.1 A\n\n" + "Filler text.\n\n" * 2000 + "Use wax.\n\n## 1.2 B\n\nNo wax.\n")
    found = opened("big.md §1.1", sources)
    (passage,) = Shelf([sources]).search("wax", found.document, lines=found.lines)
    assert said(passage).endswith("Use wax.")


def test_other_editions(sources):
    (sources / "cs-12-2018.md").write_text("## 4.1 Slabs\nThe cover shall be at least 20 mm.")
    shelf = Shelf([sources])
    assert [[other.name for other in shelf.other_editions(document)] for document in shelf.documents] == [
        ["sources/cs-12-2018.md"],
        ["sources/cover.md"],
        [],
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Acme pump table: the gearbox holds 3 L", ["Acme pump table"]),
        ("The oil bible says 3 L", ["oil bible"]),
        ("Concrete cover is 25 mm", []),
        ("An Acme thread has a 29° angle", []),
    ],
)
def test_names_that_only_the_library_knows(sources, text, names):
    shelf = Shelf([sources], [Description("p100.md", aliases=("oil bible",))])
    assert [text[found.start : found.end] for found in shelf.mentioned_in(text)] == names


def test_a_file_name_with_spaces_is_matched_whole(sources):
    (sources / "Old Pump Notes.md").write_text("It is 5 mm.")
    assert said(opened("Old Pump Notes.md", sources)) == "It is 5 mm."
    assert "matches Notes.md" in said(opened("Notes.md", sources))
    assert "3 L" in said(opened("Acme p100.md", sources))


def test_the_settings_describe_a_document(sources):
    Path("engverify.toml").write_text(
        '[documents."cover.md"]\ndesignation = "XY-7"\nedition = 2023\naliases = ["Green Book"]\ndoi = "10.5555/x"'
    )
    described = load_settings().documents
    for citation in ("XY-7, 2023 edition, §4.1", "Green Book §4.1", "doi:10.5555/X §4.1", "cover.md §4.1"):
        assert "25 mm" in said(opened(citation, sources, described))
    assert "matches CS-12" in said(opened("CS-12 §4.1", sources, described))
    assert "another edition (2023)" in said(opened("XY-7, 2021 edition, §4.1", sources, described))
    assert engverify.verify("The cover of slabs is 20 mm per XY-7 §4.1").status != "blocked"


def test_the_jurisdiction_chooses_between_documents(sources):
    (sources / "uk.md").write_text("## 4.1 Slabs\nThe cover of slabs shall be at least 20 mm.")
    described = [Description("uk.md", jurisdiction="England"), Description("cover.md", jurisdiction="Canada")]
    assert "any of" in said(opened("§4.1", sources, described))
    assert "25 mm" in said(opened("§4.1", sources, described, "Ontario"))
    assert {found.document.name for found in Shelf([sources], described, "England").search("slab")} == {"sources/uk.md"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("documents = 3", "must hold a table for each file"),
        ("[documents.a.pdf]", "needs quotes"),
        ('[documents."a.pdf"]\nalias = "x"', "unknown key 'alias'"),
        ('[documents."a.pdf"]\naliases = "x"', "aliases must be a list"),
        ('[documents."a.pdf"]\nedition = 2.10', "edition must be text"),
    ],
)
def test_a_bad_description_is_named(text, message):
    Path("engverify.toml").write_text(text)
    with pytest.raises(engverify.InputError, match=message):
        load_settings()


def test_spellings_of_one_link():
    assert link_key("https://doi.org/10.5555/A%2Fb") == link_key("doi: 10.5555/a/B")
    assert link_key("http://www.Example.org/a/#top") == link_key("https://example.org/a") != link_key("example.org/A")


def test_search_knows_other_words_for_a_thing(sources):
    (sources / "site.md").write_text("## 1.1 A\n\nEach employee wears a hat.\n\n## 1.2 B\n\nEach post wears a hat.\n")
    assert [found.clause for found in Shelf([sources]).search("workers' hats")] == ["1.1", "1.2"]


def test_a_list_of_sections_refers_to_none_of_them(sources):
    (sources / "list.md").write_text("## 1.1 A\n\nThese follow\n§ 1.2 Bolts\nand so on.\n\n## 1.2 Bolts\n\nUse 4.\n")
    assert Shelf([sources]).referred_to(opened("list.md:3", sources)) == []


VOLUME = """\
# 29 CFR Part 1926 (2019)

## Subpart A—Rails

### § 1926.10 Wood.

Wood shall be as in Table 1.

Table 1: Wood

| Kind | Size (mm) |
|---|---|
| Oak | 50 |

## Subpart B—Nets

### § 1926.20 Rope.

(a) Rope shall be as in Table 1.

(b) Knots shall be tight.

Table 1: Rope

| Kind | Size (mm) |
|---|---|
| Hemp | 9 |

## Appendix C: Tests

### C.2 Drops

The bag shall weigh 400 lb.
"""


@pytest.fixture
def volume(sources):
    (sources / "volume.md").write_text(VOLUME, encoding="utf-8")
    return sources


def kinds(found):
    return [row[0].content for table in found.passage.tables for row in table.rows]


@pytest.mark.parametrize("citation", ["29 CFR 1926.20 Table 1", "OSHA 1926 Subpart B Table 1", "OSHA 1926 Subpart B"])
def test_a_table_is_sought_within_the_part_cited_with_it(volume, citation):
    assert kinds(opened(citation, volume)) == ["Hemp"]


@pytest.mark.parametrize(
    ("citation", "answer"),
    [
        ("29 CFR 1926 Table 1", "more than one table 1"),
        ("29 CFR 1926 Appendix C.2", "400 lb"),
        ("29 CFR Part 1926 §1926.10", "Wood shall"),
        ("29 CFR 1926.10 (2023)", "another edition (2019)"),
        ("29 CFR 1926.11", "has no clause 1926.11"),
        ("29 CFR 1910.29", "without Part 1910"),
    ],
)
def test_parts_of_a_volume(volume, citation, answer):
    assert answer in said(opened(citation, volume))


def test_a_clause_refers_to_the_table_of_its_own_section(volume):
    assert [kinds(found) for found in Shelf([volume]).referred_to(opened("§1926.20(a)", volume))] == [["Hemp"]]
