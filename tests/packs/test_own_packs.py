"""A firm's own packs: how they are found, refused and carried, and what any pack may do to a verdict."""

import re
from pathlib import Path

import pytest
from packs.reviewing import found_in, from_packs, packet_of

import engverify
from engverify.gate import gate
from engverify.model.errors import InputError
from engverify.packs.finding import shipped_packs
from engverify.packs.formulas import Formula
from engverify.packs.validation import validate
from engverify.review import review

MANUAL = (Path(__file__).parents[2] / "docs" / "packs.md").read_text(encoding="utf-8")
LIFTING = re.search(r"```toml\n(format = 1.*?)```", MANUAL, re.DOTALL)[1]
LIFT = "Q: Padeye load in an offshore lift to LS-4?\nC: With a dynamic factor of {0}, {0} × 80 kN = {1} kN."
RUPTURE = "C: AISC 360-16 tensile rupture: φ = {0}; φPn = {0} × 58 ksi × 2.5 in² = {1} kips"


@pytest.fixture
def sources(tmp_path):
    def holding(text, name="lifting.pack.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return (tmp_path,)

    return holding


def test_eight_valid_packs_are_shipped():
    names = [validate(file).name for file in shipped_packs()]
    assert names == ["ACI 318", "AISC 360", "ASCE 7", "ASME VIII-1", "EN 1990", "EN 1992-1-1", "EN 1993-1-1", "NEC"]


def test_the_manuals_pack_is_found_in_a_subfolder(sources):
    folders = sources(LIFTING, "office/lifting.pack.toml")
    (finding,) = found_in(LIFT.format(1.1, 88), sources=folders)
    assert (finding.rule, finding.corrected) == ("factor-differs-from-standard", "1.3")
    assert not found_in(LIFT.format(1.3, 104), sources=folders)
    assert not found_in(LIFT.format(1.1, 88))


def test_a_pack_reaches_the_blind_kernel(sources, tmp_path):
    question, conclusion = (line[3:] for line in LIFT.format(1.1, 88).splitlines())
    case = tmp_path / "case.md"
    case.write_text(f"## Question\n{question}\n\n## Conclusion\n{conclusion}\n", encoding="utf-8")
    report = engverify.verify(case, sources=sources(LIFTING, "office/lifting.pack.toml"))
    assert report.record.intake.mode == "blind"
    assert [finding.corrected for finding in from_packs(report.findings)] == ["1.3"]


def test_a_pack_of_the_same_name_replaces_a_shipped_one(sources):
    own = 'format = 1\nname = "AISC 360"\ndesignations = "AISC 360"\n'
    assert not found_in(RUPTURE.format(0.9, 130.5), sources=sources(own))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format = 1", "", "states no format"),
        ("format = 1", "format = 2", "has format 2"),
        ("format = 1", "format = ", "line 1"),
        ("clause =", "claws =", "unknown field `claws`"),
        ('quantity = "daf"', 'quantity = "dfa"', "no quantity “dfa”"),
        ("@offshore", "@ofshore", "no topic 'ofshore'"),
        ('unit = "kN"', 'unit = "blorps"', "“blorps” is not a unit"),
        ("value = 1.3", "value = \"__import__('os').getcwd()\"", "may use only numbers"),
        ("value = 1.3", "value = nan", "nan is not a number"),
        ("value = 1.3", "value = []", "rows[0].value"),
        ("range = [1.0, 3.0]", "range = [3.0, 1.0]", "lower value to the higher"),
        ('designations = "LS-4|Lifting Standard 4"', "", "never be used"),
        ('id = "sling-angle"', 'id = "dynamic-factor"', "two entries have the id"),
    ],
)
def test_an_invalid_pack_is_refused_with_its_place(sources, old, new, complaint):
    assert old in LIFTING
    with pytest.raises(InputError) as raised:
        packet_of("C: 2 + 2 = 4", sources=sources(LIFTING.replace(old, new, 1)))
    assert "lifting.pack.toml is not a valid rule pack" in str(raised.value)
    assert complaint in str(raised.value)


def test_a_pack_that_is_not_text_is_refused(sources):
    with pytest.raises(InputError, match="UTF-8"):
        packet_of("C: 2 + 2 = 4", sources=sources(b"\xff\xfe\x00"))


def test_two_different_packs_may_not_share_a_name(sources):
    sources(LIFTING.replace("1.3", "1.4"), "old.pack.toml")
    with pytest.raises(InputError, match="are both the rule pack"):
        packet_of("C: 2 + 2 = 4", sources=sources(LIFTING))


@pytest.mark.parametrize("text", ["9 ** 9 ** 9", "1 / 0", "sqrt(-1)", "min(1)"])
def test_a_formula_with_no_value_gives_nan(text):
    value = Formula(text).value({})
    assert value != value


def test_a_confirmed_entry_contradicts_and_works_out_the_effect():
    (finding,) = found_in(RUPTURE.format(0.9, 130.5))
    assert (finding.outcome, finding.severity, finding.corrected) == ("contradicted", "P0", "0.75")
    assert "130.5 kips becomes 108.8 kips" in finding.message
    assert "confirmed by pyaisc360" in finding.message


def test_a_departure_on_the_safe_side_is_no_accusation():
    (finding,) = found_in(RUPTURE.format(0.65, 94.25))
    assert (finding.outcome, finding.severity) == ("partial", "P2")
    assert not found_in(RUPTURE.format(0.65, 94.25) + ", conservatively")


def test_an_unconfirmed_entry_says_so_and_is_at_most_p2():
    (finding,) = found_in("C: Per the NEC, 12 AWG copper on a 30 A breaker is fine.")
    assert (finding.outcome, finding.severity) == ("partial", "P2")
    assert "unconfirmed" in finding.message


def test_agreeing_with_a_pack_establishes_nothing():
    findings = review(packet_of("C: For tensile rupture AISC 360-16 gives φ = 0.75.")).findings
    assert not from_packs(findings)
    assert gate(findings).verdict == "BLOCKED"


def test_a_finding_does_not_raise_the_confidence():
    findings = review(packet_of(RUPTURE.format(0.9, 130.5) + "; the paint is blue")).findings
    others = [finding for finding in findings if finding not in from_packs(findings)]
    assert len(others) < len(findings)
    assert gate(findings).confidence == gate(others).confidence


@pytest.mark.parametrize("standard", ["AISC 360-05", "CSA S16", "AS 4100"])
def test_another_edition_or_standard_is_left_alone(standard):
    assert not found_in(RUPTURE.format(0.9, 130.5).replace("AISC 360-16", f"A36 plate to {standard},"))


def test_an_opened_source_that_differs_is_a_conflict(tmp_path):
    passage = "For tensile rupture to AISC 360 the resistance factor is 0.90."
    (tmp_path / "DN-7.md").write_text(f"# Design note DN-7\n\n## 2 Factors\n\n{passage}\n", encoding="utf-8")
    case = f'Q: Rupture strength, with Pn = 145 kips?\nE: DN-7, §2: "{passage}"\nC: φPn = 0.90 × 145 = 130.5 kips [1]'
    (finding,) = found_in(case, sources=(tmp_path,), as_quoted=False)
    assert (finding.rule, finding.outcome) == ("source-differs-from-pack", "partial")


def test_rows_of_a_source_that_a_claim_does_not_use_are_left_alone(tmp_path):
    table = "Grade,Yield strength (MPa),Tensile strength (MPa)\nS235,235,360\nS355,355,490\nS690,690,770\n"
    (tmp_path / "steels.csv").write_text(table, encoding="utf-8")
    assert not found_in("C: S690 has a tensile strength of 770 MPa per steels.csv", sources=(tmp_path,))
