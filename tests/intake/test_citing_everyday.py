"""Claims in an engineer's casual words, and the near misses that must not pass with them."""

import pytest

from engverify import verify

RULES = """\
# GR-7 Ground rules

## 1 Wheels

(a) For aft loads, the force components at the axle must be:

(1) A vertical component of 2.25 times the static load on the wheel; and

(2) A drag component of 0.8 times the vertical load.

## 2 Stacks

Brick stacks shall not be more than 7 feet in height.

## 3 Landing

The design landing weight must be at least 95 percent of the maximum weight.

## 4 Cylinders

Oxygen cylinders shall be separated from fuel cylinders by at least 20 feet or by a fire barrier.

## 5 Nets

(a) Nets shall comply with the following:

(1) Nets shall be hung no more than 30 feet below the working level.

(2) Nets shall extend outward as follows:

| Vertical distance from working level to net | Minimum distance of net from the edge |
| --- | --- |
| Up to 5 feet | 8 feet |
| More than 5 feet | 13 feet |

## 6 Pins

The allowable shear load of a pin is calculated by

P = π D^2 F_su / 4

where F_su is the shear strength.
"""
MODULES = """\
Name,Cells in Series,Isc (A),Imp (A),CELL AREA (MM²)
Helio HX80 <6V>,18,9.7,8.8,156
Helio HX80 <12V>,36,4.85,4.4,156
Helio HX95,48,5.2,4.9,225
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "GR-7.md").write_text(RULES, encoding="utf-8")
    (folder / "modules.csv").write_text(MODULES, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("sound", "old", "new"),
    [
        ("With a static load of 600 lb, GR-7 §1 gives a drag component of 1080 lb", "1080", "480"),
        ("With a vertical load of 600 lb, GR-7 §1 gives a drag component of 480 lb", "480", "1080"),
        ("Brick stacks top out at 7 ft, going by GR-7 §2", "top out", "bottom out"),
        ("For a 5,000 lb airplane, GR-7 §3 lets us take the design landing weight down to 4,750 lb", "750", "500"),
        ("GR-7 §4: oxygen cylinders go at least 20 ft from fuel cylinders unless there is a barrier", "is a", "is no"),
        ("A net 8 ft below the working level must extend at least 13 ft per GR-7 §5(a)(2)", "below", "above"),
        ("A 0.25 in shank with F_su = 95 ksi has an allowable shear load of 4,663 lb per GR-7 §6", "shank", "grip"),
        ("The Helio HX80 <6V> has a short-circuit current of 9.7 A", "6V", "12V"),
        ("The Helio HX95 puts out 4.9 A at maximum power", "4.9", "5.2"),
        ("The Helio HX95 packs 48 cells in series", "packs", "wastes"),
        ("Per GR-7 §2, a brick stack tops out at 7 ft", "tops out", "topples"),
        ("Per modules.csv, the cell area of the HX95 is 225 mm²", "225", "156"),
    ],
)
def test_the_claim_passes_and_its_near_miss_does_not(folder, sound, old, new):
    assert verify(sound, sources=folder).verdict == "PASS"
    assert verify(sound.replace(old, new), sources=folder).verdict != "PASS"


def test_a_head_whose_unit_is_misread_is_named(tmp_path):
    (tmp_path / "bolts.csv").write_text("Size,Proof Load (K N)\nM8,21.2\nM10,33.7\n", encoding="utf-8")
    report = verify("Per bolts.csv, the proof load of M8 is 21.2 kN", sources=tmp_path)
    assert any("The unit of the column “Proof Load (K N)”" in finding.message for finding in report.findings)
