"""A supported claim passes, and does not once it is turned round."""

import pytest
from shelf.mutants import mutants, passes

from engverify import verify

RULES = """\
# DR-2 Doors and access

## 1 Closers

From an open position of 90 degrees, the time to move the door to a position of 12 degrees is 5 seconds minimum.

## 2 Reach

The high forward reach shall be 48 inches maximum and the low forward reach shall be 15 inches minimum.

## 3 Ladders

Side rails shall extend at least 3 feet above the landing.

## 4 Scaffolds

Each scaffold shall support at least 4 times the maximum intended load.

## 5 Headroom

Vertical clearance shall be 80 inches minimum.
Guards shall be provided where the vertical clearance is less than 80 inches.

## 6 Receivers

| Seats | Receivers |
|---|---|
| 51 to 200 | 2, plus 1 per 25 seats over 50 (or fraction thereof) |
| 201 to 900 | 8, plus 1 per 50 seats over 200 (or fraction thereof) |

## 7 Margin

MS = P_p_min/(FF × P_tL) − 1

## 8 Clips

| Rope diameter (inches) | Number of clips |
|---|---|
| 1/2 | 3 |
| 3/4 | 4 |

## 9 Tightening

Torque control is the least accurate for controlling preload.

## 10 Gauges

The gauge error may not exceed three percent of the reading or 5 psi, whichever is greater.
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "DR-2.md").write_text(RULES, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("claim", "kind"),
    [
        ("DR-2 §1 requires a door to move from 90° to 12° in no less than 5 seconds", "value"),
        ("A switch at 44 in lies within the forward reach range of DR-2 §2", "complies"),
        ("Side rails must extend at least 3 ft above the landing per DR-2 §3", "value"),
        ("DR-2 §4 stipulates that a scaffold must bear at least 4 times the maximum intended load", "value"),
        ("DR-2 §5 requires a vertical clearance of not less than 2.03 m", "units"),
        ("A vertical clearance of 84 in is above the minimum of DR-2 §5", "complies"),
        ("DR-2 §6 gives 6 receivers for 150 seats", "table"),
        (
            "For a minimum preload of 6 N, FF = 1.2 and a limit tensile load of 4 N, DR-2 §7 yields MS = 0.25",
            "formula",
        ),
        ("DR-2 §8 lists 4 clips for 3/4 in rope", "table"),
        ("DR-2 §9 describes torque control as the least accurate way of controlling preload", "value"),
    ],
)
def test_no_mutant_of_a_supported_claim_passes(folder, claim, kind):
    spoiled = mutants(claim, kind)
    assert passes(claim, folder)
    assert spoiled
    assert [mutant for mutant in spoiled if passes(mutant, folder)] == []


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("A switch at 12 in lies within the forward reach range of DR-2 §2", "contradicted"),
        ("A vertical clearance of 84 in exceeds the minimum of DR-2 §5", "verified"),
        ("A vertical clearance of 84 in honours DR-2 §5", "unverifiable"),
        ("Under DR-2 §5, 80 in is the maximum vertical clearance", "contradicted"),
        ("DR-2 §5 prohibits a vertical clearance of 80 in", "contradicted"),
        ("DR-2 §3 makes 3 ft side rails above the landing optional", "unverifiable"),
        ("A gauge error of 8 psi is fine under DR-2 §10", "unverifiable"),
    ],
)
def test_a_claim_is_judged_by_what_it_says_of_the_limit(folder, claim, status):
    assert verify(claim, sources=folder).status == status
