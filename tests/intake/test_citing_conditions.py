"""Claims against rules that have conditions, special cases, factors and tables of words."""

import pytest

from engverify import verify

MAINS = """\
# GM-4 Gas mains

## 1 Leak tests

Except for plastic pipelines, each main that is to be operated at less than 1 psi must be tested to at least 10 psi and
each main to be operated at or above 1 psi must be tested to at least 90 psi.

## 2 Strength tests

The test pressure must be at least 150% of the operating pressure or 50 psi, whichever is greater.

## 3 Rating

The test pressure is divided by a factor from the following table:

| Class location | Installed before Nov. 12, 1970 | Installed after Nov. 11, 1970 |
|---|---|---|
| 1 | 1.1 | 1.1 |
| 3 | 1.4 | 1.5 |

## 4 Air

Where an atmosphere containing less than 19.5 percent oxygen could exist, it shall be tested before entry.

## 5 Stacks

Pipe stacks shall not exceed 20 feet in height provided that pipe to be handled manually shall not be stacked more than
16 feet high.

## 6 Speeds

The flap speed must be not less than 1.4 V_S or 1.8 V_SF, whichever is greater.

## 7 Hardware

| Condition | Torque control | Bolt stretch |
|---|---|---|
| The lubricant is the same as in service | R | NR |
| The part number is the same as in service | NR | R |

## 8 Locking

| Feature | Verification |
|---|---|
| Cotter pin | Visual inspection |
| Deformed thread | Torque measurement |

## 9 Rectifiers

Each rectifier must be inspected six times each calendar year.

## 10 Joints

| Specification | Joint factor |
|---|---|
| ASTM A 53 | 0.60 |
| ASTM A 106 | 1.00 |

## 11 Preload

A factor of safety is not applied to preload.

## 12 Moment

H = K c S

K = hinge moment factor.

c = mean chord (ft.).

S = force on the surface (lbs.).

## 13 Cover

Each buried main must have a cover of at least 24 inches.
"""
OTHER = "# CW-9 City works\n\n## 2 Trenches\n\nEach buried main must have a cover of at least 36 inches.\n"
PANELS = [("PV18 (12V)", 21.7), ("PV18 (6V)", 10.9)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "sources"
    folder.mkdir()
    (folder / "GM-4.md").write_text(MAINS, encoding="utf-8")
    (folder / "CW-9.md").write_text(OTHER, encoding="utf-8")
    rows = [["Name", *(f"C{n}" for n in range(20)), "Voc (V)"], *([n, *"1" * 20, str(v)] for n, v in PANELS)]
    (folder / "panels.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("A 100 psi test on a main that will operate at 25 psi satisfies GM-4 §1", "verified"),
        ("A 15 psi test on a main that will operate at 0.5 psi satisfies GM-4 §1", "verified"),
        ("A 50 psi test on a main that will operate at 25 psi satisfies GM-4 §1", "contradicted"),
        ("Plastic mains operated at 30 psi must be tested to 90 psi per GM-4 §1", "unverifiable"),
        ("With an operating pressure of 60 psi, GM-4 §2 gives a test pressure of 90 psi", "verified"),
        ("With an operating pressure of 20 psi, GM-4 §2 gives a test pressure of 50 psi", "verified"),
        ("With an operating pressure of 20 psi, GM-4 §2 gives a test pressure of 30 psi", "contradicted"),
        ("A Class 3 main installed in 1995 and tested to 1200 psi is rated 800 psi by GM-4 §3", "verified"),
        ("A Class 3 main installed in 1960 and tested to 1200 psi is rated 800 psi by GM-4 §3", "contradicted"),
        ("An atmosphere with 18% oxygen is OK under GM-4 §4", "unverifiable"),
        ("An atmosphere with 21% oxygen is OK under GM-4 §4", "unverifiable"),
        ("Pipe stacks can be 20 ft high per GM-4 §5", "verified"),
        ("Pipe stacks handled manually can be 20 ft high per GM-4 §5", "contradicted"),
        ("GM-4 §5 doesn't allow a 22 ft high pipe stack", "verified"),
        ("With VS = 60 m/s and VSF = 50 m/s, GM-4 §6 gives a flap speed of 90 m/s", "verified"),
        ("With VS = 60 m/s and VSF = 50 m/s, GM-4 §6 gives a flap speed of 84 m/s", "contradicted"),
        ("GM-4 §7 requires the same lubricant for torque control", "verified"),
        ("GM-4 §7 requires the same lubricant for bolt stretch", "contradicted"),
        ("A cotter pin is verified by torque measurement per GM-4 §8", "contradicted"),
        ("Rectifiers must be inspected once each calendar year per GM-4 §9", "contradicted"),
        ("ASTM A53 pipe has a joint factor of 1.00 per GM-4 §10", "contradicted"),
        ("The factor of safety is applied to preload per GM-4 §11", "contradicted"),
        ("With K = 0.75, c = 2 ft and S = 10 lb, GM-4 §12 gives H = 15 ft-lb", "verified"),
        ("The cover of a buried main is not 24 in per GM-4 §13", "contradicted"),
        ("The PV18 (6V) has a Voc of 10.9 V per panels.csv", "verified"),
        ("The PV18 (6V) has a Voc of 21.7 V per panels.csv", "contradicted"),
    ],
)
def test_the_claim_is_judged_by_the_value_for_its_own_case(folder, claim, status):
    report = verify(claim, sources=folder)
    assert report.status == status, [finding.message for finding in report.findings if finding.severity != "P3"]


def test_another_document_that_disagrees_with_the_cited_one_is_noted(folder):
    report = verify("A buried main needs a cover of at least 24 in per GM-4 §13", sources=folder)
    (rival,) = [finding for finding in report.findings if finding.rule == "rival-passage"]
    assert (report.verdict, rival.check, rival.evidence[0].file) == ("PASS", 7, "sources/CW-9.md")
    assert "36 inches" in rival.message
