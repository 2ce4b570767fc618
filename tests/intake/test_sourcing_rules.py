import csv
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from engverify.derive.sourcing import derive_sourcing
from engverify.gather import GatherOptions, gather_case, gather_claim

CASES = Path(__file__).parents[1] / "data" / "cases"
RULES = [
    import_module(f"engverify.checks.{name}")
    for name in (
        *("applicability.wrong_edition", "applicability.wrong_standard", "applicability.wrong_jurisdiction"),
        *("source_fidelity.unopened_source", "source_fidelity.altered_quote", "source_fidelity.unlisted_citation"),
        *("source_fidelity.uncited_source", "source_fidelity.anonymous_source"),
    )
]


def examine(packet):
    ledger = SimpleNamespace(packet=packet, sourcing=derive_sourcing(packet))
    return [finding for rule in RULES for finding in rule.examine(ledger)]


def review(question, evidence, conclusion, **options):
    listed = "\n".join(f"- E{number} {item}" for number, item in enumerate(evidence, 1))
    text = f"## Question\n{question}\n## Evidence\n{listed}\n## Conclusion\n{conclusion}"
    return examine(gather_case(text, file="c.md", options=GatherOptions(**{"as_quoted": True} | options)).packet)


def faults(findings):
    return " ".join(f"{finding.rule}:{finding.severity}" for finding in findings if finding.material)


def test_stored_cases_are_quiet_when_sound_and_caught_when_the_fault_is_one_of_sourcing():
    caught = {}
    for labels in CASES.glob("labels*.tsv"):
        for row in csv.DictReader(labels.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            text = (CASES / row["file"]).read_text(encoding="utf-8")
            findings = examine(gather_case(text, file="c.md", options=GatherOptions(as_quoted=True)).packet)
            assert row["verdict"] != "PASS" or not faults(findings), row["file"]
            for finding in findings:
                if finding.material and finding.rule != "uncited-source":
                    assert finding.flaw in row["flaws"].split("|"), row["file"]
                    assert {str(pin.line) for pin in (finding.at, *finding.evidence)} & set(row["lines"].split("|"))
                    caught[row["file"]] = faults([finding])
    assert caught == {
        "civil-column-load-c.md": "wrong-edition:P2",
        "elec-loop-impedance-c.md": "wrong-edition:P2",
        "mech-hydrotest-pressure-b.md": "wrong-standard:P0",
    }


OLD, NEW = "(ASCE 7-16 §2.3): The snow factor is 1.6.", "(ASCE 7-22 §2.3): The snow factor is 1.25."
ACI, EC2 = "(ACI 318-19 §20.5): Wall cover is at least 38 mm.", "(EN 1992-1-1:2004 §4.4): Wall cover is at least 35 mm."
SHEET = "(Pump datasheet P-104, rev. B, §2): The limit is 16 bar."


@pytest.mark.parametrize(
    ("question", "evidence", "conclusion", "expected"),
    [
        ("Factor to ASCE 7-22?", [OLD], "It is 1.6 (E1).", "wrong-edition:P2"),
        ("Factor to ASCE/SEI 7-22?", [OLD, NEW], "It is 1.6 (E1). E2 is context only.", "wrong-edition:P0"),
        ("Factor to ASCE 7-22?", [OLD, NEW], "It is 1.25 (E2). The older 1.6 (E1) no longer applies.", ""),
        ("Factor to ASCE 7-16?", [OLD, NEW], "It is 1.6 (E1); E2 would give 1.25.", ""),
        ("Factor to ASCE 7-16?", [OLD], "It is 1.6 (E1). A newer edition, ASCE 7-22, exists.", ""),
        ("It was designed to ASCE 7-10. Factor to ASCE 7-16?", [OLD], "It is 1.6 (E1).", ""),
        ("Factor to ASCE 7-16, not ASCE 7-22?", [NEW], "It is 1.25 (E1).", "wrong-edition:P2"),
        ("Factor?", [OLD], "It is 1.6 per ASCE 7-22 (E1).", "wrong-edition:P2"),
        ("Factor?", [OLD], "It is 1.6 per ASCE 7-2016.", ""),
        (
            "Factor?",
            [OLD, "(City bulletin 4): The city has adopted ASCE 7-22."],
            "It is 1.6 (E1, E2).",
            "wrong-edition:P2",
        ),
        ("Size under the 2023 NEC?", ["(NFPA 70-2017, 310.16): Use 85 A."], "85 A (E1).", "wrong-edition:P2"),
        ("Size under the 2023 edition of the NEC?", ["(NEC 2017 310.16): Use 85 A."], "85 A (E1).", "wrong-edition:P2"),
        ("Zs to BS 7671:2018?", ["(BS 7671:2018+A2:2022, Table 41.3): It is 1.37 ohm."], "1.37 ohm (E1).", ""),
        ("To EN 1993-1-1:2022?", ["(EN 1993-1-8:2005 §3): It is 1.25."], "1.25 (E1).", ""),
        ("Limit per P-104 rev. C?", [SHEET], "16 bar (E1).", "wrong-edition:P2"),
        (
            "Use the 2024 Alder Drainage Manual. C?",
            ["(Alder Drainage Manual, 2020 edition, §4): C is 0.9."],
            "0.9 (E1).",
            "wrong-edition:P2",
        ),
        ("Cover to Eurocode 2?", [ACI, EC2], "It is 38 mm (E1).", "wrong-standard:P0"),
        ("Cover to Eurocode 2?", [ACI], "It is 38 mm (E1).", "wrong-standard:P1"),
        ("Cover to BS EN 1992-1-1?", [ACI, EC2], "It is 35 mm (E2). The ACI value (E1) does not apply here.", ""),
        ("Cover to Eurocode 2?", [ACI, EC2], "E2 gives 35 mm and E1 gives 38 mm. The stricter is used.", ""),
        ("Cover to Eurocode 2?", [ACI, EC2], "Use E2 rather than E1. It is 35 mm.", ""),
        (
            "Cover to ACI 318?",
            [ACI, "(ASTM A615-20, Table 1): The area is 0.79 in²."],
            "38 mm and 0.79 in² [1, 2].",
            "",
        ),
        ("Compare ACI 318 with EN 1992.", [ACI, EC2], "38 mm (E1) and 35 mm (E2).", ""),
        (
            "The tank is built to API 650. Shell thickness?",
            [
                "(API 650 §5): The minimum shell thickness is 6 mm.",
                "(AWWA D100 §3): The minimum shell thickness is 5 mm.",
            ],
            "It is 5 mm (E2). E1 is context only.",
            "wrong-standard:P0",
        ),
        ("The wall is in Munich, Germany. Cover?", [ACI], "38 mm (E1).", "wrong-jurisdiction:P2"),
        ("The wall is in Ohio. Cover?", [ACI, EC2], "35 mm (E2). E1 is context only.", "wrong-jurisdiction:P0"),
        ("The wall is in Ohio. Cover?", [ACI], "38 mm (E1).", ""),
        ("The wall is in Germany; the contract calls for ACI 318. Cover?", [ACI], "38 mm (E1).", ""),
        ("The panels are made in Germany. Cover?", [ACI], "38 mm (E1).", ""),
        (
            "The site is in Birch County. C?",
            ["(Alder County Manual §4): C is 0.9."],
            "0.9 (E1).",
            "wrong-jurisdiction:P2",
        ),
        ("Limit?", [SHEET], "16 bar (E1, E2).", "unlisted-citation:P2"),
        ("Limit?", [SHEET], "16 bar (E1), as API 610 §6.3 requires.", "unlisted-citation:P2"),
        ("Cover?", [ACI], "38 mm (E1), and ACI 318-19 §9.6 is met.", "unlisted-citation:P2"),
        ("Cover?", [ACI], "38 mm by §20.5.1. Shear (§22.5) was not checked.", ""),
        ("Limit?", [SHEET], "16 bar (E1), with E24 resistors and ASTM A36 plate.", ""),
        ("Cover?", [ACI, SHEET], "38 mm (E1).", "uncited-source:P2"),
        ("Cover?", [ACI, SHEET], "38 mm per ACI 318, and the datasheet allows 16 bar.", ""),
        ("Cover?", [ACI, SHEET], "38 mm per ACI. E2 is background only.", ""),
        ("Cover?", [ACI, "(Shigley, 10th ed., §5): It is 7."], "38 mm (E1), and 7 from Shigley.", ""),
        ("Cover?", [ACI, ": The wall is 200 mm thick."], "38 mm (E1).", ""),
        ("Friction?", ["(typical values): μ is 0.3."], "It is 0.3 (E1).", "anonymous-source:P1"),
        ("Friction?", ["(Unknown table, Table 3): μ is 0.3."], "It is 0.3.", "anonymous-source:P1"),
        ("Friction?", ["(from memory): μ is 0.3."], "It is 0.3 (E1), to be confirmed.", "anonymous-source:P2"),
        ("Limit?", [SHEET, "(a forum post): It is 25 bar."], "16 bar (E1). E2 is context only.", ""),
        ("Drop?", ["(LM317 datasheet, typical characteristics): It is 1.7 V."], "1.7 V (E1).", ""),
    ],
)
def test_rules(question, evidence, conclusion, expected):
    assert faults(review(question, evidence, conclusion)) == expected


def test_declared_edition_and_jurisdiction():
    assert faults(review("Factor?", [OLD], "1.6 (E1).", editions=("ASCE 7-22",))) == "wrong-edition:P2"
    assert faults(review("Factor?", [OLD], "1.6 (E1).", editions=("2022",))) == "wrong-edition:P2"
    assert faults(review("Factor?", [OLD], "1.6 (E1).", editions=("ASCE 7-16", "NEC 2023"), jurisdiction="US")) == ""
    assert faults(review("Factor?", [OLD], "1.6 (E1).", jurisdiction="england")) == "wrong-jurisdiction:P2"


def test_a_newer_edition_is_a_note_and_both_checks_say_what_they_examined():
    findings = review("Factor to ASCE 7-16?", [OLD, NEW], "It is 1.6 (E1). E2 is context only.")
    assert [(f.rule, f.severity) for f in findings if f.outcome == "partial"] == [("wrong-edition", "P3")]
    assert {finding.check for finding in findings if finding.outcome == "verified"} == {1, 6}
    assert not any(finding.statement for finding in findings)


def test_an_absent_source_blocks_unless_taken_as_quoted():
    (finding,) = [f for f in review("Limit?", [SHEET], "16 bar (E1).", as_quoted=False) if f.material]
    assert (finding.outcome, finding.severity, finding.flaw, finding.at.line) == (
        "blocked",
        "P1",
        "unverifiable_source",
        4,
    )
    assert "--as-quoted" in finding.message


def test_a_claim_with_an_absent_source_has_that_one_fault():
    packet = gather_claim("φ = 0.9 per ACI 318-19 §21.2", options=GatherOptions()).packet
    assert faults(examine(packet)) == "unopened-source:P1"


CLAUSE = """\
# CS-12 Cover
## 4.2 Walls
The cover to the outer bars shall be not less than 40 mm. Spacers should be used on every lift.
Bars shall not be welded on site, unless the engineer agrees. The factor is 1.2 for dead load and 1.6 for live load.
The design strength is f = 0.85 k / g. No sleeve shall be cut after casting. The cover to ties shall be at least 25 mm.

| Class | Cover (mm) | Grade |
|---|---|---|
| XC1 | 15 | 25 |
| XC4 | 30 | 35 |
"""


@pytest.mark.parametrize(
    ("quote", "severity"),
    [
        ("The cover to the outer bars shall be not less than 40 mm.", ""),
        ("Cover to outer bars must be at least 4 cm.", ""),
        ("The factor is 1.2 for dead load.", ""),
        ("The factor is 1.6 for live load and 1.2 for dead load.", ""),
        ("The design strength is f = 0.85 k / g. Spacers should be used on every lift.", ""),
        ("The cover to the outer bars shall be not less than 30 mm.", "P0"),
        ("The cover to the outer bars shall be not less than 25 mm.", "P0"),
        ("The cover to the outer bars shall be not less than 40 cm.", "P0"),
        ("The cover to the outer bars shall be not more than 40 mm.", "P0"),
        ("The cover to the outer bars shall be less than 40 mm.", "P0"),
        ("The cover to the outer bars shall be 40 mm.", "P0"),
        ("The cover to the outer bars may be not less than 40 mm.", "P0"),
        ("Spacers shall be used on every lift.", "P0"),
        ("Spacers should not be used on every lift.", "P0"),
        ("Bars shall be welded on site, unless the engineer agrees.", "P0"),
        ("The factor is 1.6 for dead load and 1.2 for live load.", "P0"),
        ("The factor is 1.2 for live load.", "P2"),
        ("The factor is 1.2 for live load and 1.6 for dead load.", "P2"),
        ("The design strength is f = 0.85 k g.", "P0"),
        ("A sleeve shall be cut after casting.", "P0"),
        ("Bars shall not be welded on site.", "P2"),
        ("The cover to the inner bars shall be not less than 40 mm.", "P2"),
        ("The cover to the bars shall be not less than 40 mm.", "P2"),
        ("Formwork is struck at 7 days.", "P1"),
        ("\n\n  | Class | Cover (mm) |\n  |-|-|\n  | XC4 | 30 |", ""),
        ("\n\n  | Class | Cover (mm) |\n  |-|-|\n  | XC4 | 15 |", "P0"),
        ("\n\n  | Class | Cover (mm) |\n  |-|-|\n  | XC4 | 35 |", "P0"),
        ("\n\n  | Class | Cover (in) |\n  |-|-|\n  | XC4 | 30 |", "P0"),
    ],
)
def test_quotes_against_the_library(tmp_path, quote, severity):
    (tmp_path / "cover.md").write_text(CLAUSE)
    findings = review("Cover?", [f"(CS-12 §4.2): {quote}"], "See E1.", sources=(tmp_path,))
    assert faults(findings) == (severity and f"altered-quote:{severity}")
    assert all(f.evidence[0].file.endswith("cover.md") for f in findings if f.rule == "altered-quote")
