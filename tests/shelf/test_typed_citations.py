import pytest

from engverify.reading.citations import without_citations
from engverify.reading.references import find_references, is_attribution


def cited(text):
    references = (found for found in find_references(text) if is_attribution(text, found))
    return ["|".join([found.name, found.edition, *found.clauses]) for found in references]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("49CFR192.111", "49 CFR||192.111"),
        ("Title 49 C.F.R. § 192.111(a)", "49 CFR||192.111(a)"),
        ("29 CFR 1926.502 (b)(1)", "29 CFR||1926.502(b)(1)"),
        ("49 CFR 195.106(a) and (e)", "49 CFR||195.106(a)|195.106(e)"),
        ("§1926.502(b)(1) and (3)", "||1926.502(b)(1)|1926.502(b)(3)"),
        ("OSHA §1926.502(b)", "OSHA||1926.502(b)"),
        ("Part 23, 23.303", "||23|23.303"),
        ("192.327(b)", "||192.327(b)"),
        ("1926.501", "||1926.501"),
        ("RFC 8200 Sec. 3", "RFC 8200||3"),
        ("NASA STD 6016B [MPR 95]", "NASA STD 6016|B|mpr 95"),
        ("NASA 5020B Eq. (3)", "NASA-STD-5020|B|equation 3"),
        ("NASA TM 106943", "NASA TM 106943|"),
        ("FAA AC 43.13-1B para 1-4", "AC 43.13-1|B|1-4"),
        ("MS33540J", "MS33540|J"),
        ("ADA Standards 604.4", "ADA||604.4"),
        ("ADA 405", "ADA||405"),
        ("Table 3.3 of the EPANET 2.2 user manual", "EPANET 2.2||table 3.3"),
        ("the Acme pump manual", "Acme pump manual|"),
        ('"pump notes (old).pdf" p. 12', "pump notes (old).pdf||page 12"),
        ("spec.PDF#page=12", "spec.PDF||page 12"),
        ("loads.xlsx sheet 'Wind 2' cell B7", "loads.xlsx||sheet Wind 2"),
        ("modules.csv row 40", "modules.csv||line 40"),
        ("10.1061/9780784414248", "10.1061/9780784414248|"),
    ],
)
def test_citations_as_people_type_them(text, reference):
    for sentence in (f"{text} requires 25 kN.", f"It is 25 kN per {text}."):
        assert cited(sentence) == [reference]
        assert [character for character in without_citations(sentence) if character.isdigit()] == ["2", "5"]


@pytest.mark.parametrize(
    "text",
    [
        *("The supply is AC 100-240 V", "Use MS21042 nuts", "The Advent Solar AS160 is 1.3 m long"),
        *("Dividing by 23.303 gives 4", "It stays under 192.111", "It costs $4 per 100.25 kg", "192.111 is the mass"),
        *(
            "Pump P-104 gives 20 L/s",
            "The LED driver requires 5 V",
            "It took 5 sec. 3 more followed",
            "10.1061/978 = 0.01",
        ),
    ],
)
def test_what_only_looks_like_a_citation(text):
    assert cited(text) == []


@pytest.mark.parametrize("text", ["ASME B31.3 NPS 6 is used", "ASTM A53 SCH 40.", "NEC 125 % applies", "NEC 100 amps"])
def test_a_size_after_a_standard_is_no_clause(text):
    assert [found.clauses for found in find_references(text)] == [()]
