import pytest

from engverify.gather import GatherOptions, gather_case
from engverify.reading.citations import cited_items, find_citations, without_citations
from engverify.reading.references import find_references, read_source


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("It holds (E1, E3).", "1 3"),
        ("Rd = 126 kN per metre [1][2].", "1 2"),
        ("It is 14.8 N/mm² [1, 2].", "1 2"),
        ("It holds[3].", "3"),
        ("It holds [1-3].", "1 2 3"),
        ("See Evidence 1, 2 and 3.", "1 2 3"),
        ("By Evidence 1 and 2, t = 3.6 mm", "1 2"),
        ("Items 1 and 3 give 5 kN", "1 3"),
        ("At 94% (item 4) it is less", "4"),
        ("Source B says so", "B"),
        ("Sources A and C agree", "A C"),
        ("See E1–E3.", "1 2 3"),
        ("From E2, R1 + R2 = 0.76 ohm", "2"),
        ("Per Evidence 2, 45 kN is the limit", "2"),
        ("Per Evidence 1, 4 bolts are needed", "1"),
        ("Use Evidence 1 and 4 bolts", "1"),
        ("From E1, 2.5 mm is enough", "1"),
        ("30° in E1 and 45° in E2", "1 2"),
        ("[E3] gives it, as does Ref. 2", "3 2"),
    ],
)
def test_items(text, items):
    assert [item for citation in find_citations(text) for item in citation.items] == items.split()


@pytest.mark.parametrize(
    "reference",
    [
        *("ACI 318-19 §22.2", "EN 1993-1-1:2005", "BS 7671:2018+A2:2022", "the 2021 IBC", "Table 4.3", "Eq. 3"),
        *("notes.md:40", "Rev 2", "SP-207", "ASME B31.3-2022, paras. 304.1.1 and 304.1.2", "NEC 310.16", "Eq. (3)"),
        *("NFPA 70 (NEC) 2023, Table 310.15(B)(1)(1)", "49 CFR 192.111", "1926.502(b)(1)", "AS/NZS 3000:2018"),
        *("Eurocode 2", "RFC 9110 (June 2022), §§3.2 and 7.1", "10th ed., Table A-20", "ASTM A615/A615M-20", "v3.1"),
        *("Tables A.4 and A.13", "spec.pdf p. 12", "https://example.org/a/12", "Meyerhof (1963)", "NASA-STD-5001B"),
        *("AISC 360-16 Eq. F2-1", "ASME BPVC Section VIII Division 1", "UG-99(b)", "clause 6.2.5(2)", "EC3 cl. 6.2"),
        *("AC 43.13-1B para 1-4", "IEEE Std 1584-2018", "ACI 318M-14", "CSA A23.3-19", "Fig. 7", "2nd edition"),
    ],
)
def test_every_digit_of_a_reference_is_covered_and_the_quantity_beside_it_is_not(reference):
    left = without_citations(f"Per {reference}, 25 kN applies.")
    assert [character for character in left if character.isdigit()] == ["2", "5"]
    assert "25 kN" in left


@pytest.mark.parametrize(
    "text",
    [
        *("[2 + 3]", "2 × [3] = 6", "E1 = 200 GPa", "n = E1/E2", "sqrt(E1)", "2(3) = 6", "2 (3) = 6", "1.2E3 N"),
        *("a section 300 mm deep", "the water table 2 m below", "a section 12 in wide", "the figure 1821 kW"),
        *("a source 12 V above ground", "1450 rev 2 s later", "x[1] = 4", "v2 = 3 m/s", "1.2(D) + 1.6(L)", "D-2 = 5"),
        *("MS = FS-1", "in the range [1, 5]", "four (4) bolts", "section 200 x 400", "Note 5 kN is small", "OD-2t"),
        *("part 2,500 kg", "the evidence. A beam", "AS1 = 400 mm²", "the rule 2 + 2 = 4", "Schedule 40", "30 sec 5 A"),
        *("the formula 0.5ρv²", "note 12 bolts are needed", "the figure 0.79 is below 1", "item 2.5 kg", "E1 - E2 = 3"),
        *("the formula 2 π r", "sheet 1.5 thick", "a volume 20 m³", "by division 10/4 = 2.5", "a volume 350 larger"),
    ],
)
def test_quantities_and_formulas_are_never_covered(text):
    assert find_citations(text) == ()


def test_a_quantity_after_a_clause_is_not_taken_into_it():
    assert "4.5" in without_citations("By §22.2 and 4.5 of cover")
    assert "2000 A" in without_citations("NEC 2000 A busway")
    assert "0.90" in without_citations("Per ACI 318-19, 0.90 is the factor")
    assert "0.90" in without_citations("Per ACI 318-19 0.90 applies")


@pytest.mark.parametrize(
    ("text", "name", "edition", "clauses"),
    [
        ("per ACI 318-19 §22.2, it is", "ACI 318", "19", ("22.2",)),
        ("Table 4.3 of EN 1992-1-1:2004 gives", "EN 1992-1-1", "2004", ("table 4.3",)),
        ("IEC 60364-5-54 gives", "IEC 60364-5-54", "", ()),
        ("see notes.md:40", "notes.md", "", ("line 40",)),
        ("by Table 3 of the pump manual we", "pump manual", "", ("table 3",)),
        ("the Alder County Drainage Manual, 2020 edition, says", "Alder County Drainage Manual", "2020", ()),
        ("SP-207 rev. C §4.2", "SP-207", "C", ("4.2",)),
        ("according to the pump manual it is", "pump manual", "", ()),
    ],
)
def test_references_join_document_edition_and_clause(text, name, edition, clauses):
    assert [(found.name, found.edition, found.clauses) for found in find_references(text)] == [(name, edition, clauses)]


def test_a_guide_to_a_standard_is_not_the_standard():
    assert read_source("Designers' guide to EN 1993-1-1, 2nd ed., §4").kind is None


def test_cited_items_follow_the_labels_that_the_case_uses():
    text = "## Evidence\n- S1: a is 5 m.\n- S2: b is 6 m.\n- S3: c is 7 m.\n## Conclusion\nFine."
    evidence = gather_case(text, file="c.md", options=GatherOptions()).packet.evidence
    assert [item.label for item in cited_items("From S2 and [3], with S1 = 4", evidence)] == ["S2", "S3"]
