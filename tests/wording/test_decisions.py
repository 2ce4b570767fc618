import pytest

from engverify.reading.decisions import find_decisions

VERDICTS = {
    "The beam is adequate in flexure.": "+",
    "Pu = 200 kips > 183 kips, so the plate is NOT adequate.": "-",
    "202 L/s >= 175 L/s, OK.": "+",
    "1.2 > 1.0 -> NOT OK": "-",
    "Shear: 0.8 < 1 ✓": "+",
    "DCR = 1.2, NG": "-",
    "The filter does not meet the specification.": "-",
    "It doesn't quite comply.": "-",
    "The cable fails to meet the limit.": "-",
    "The weld will not fail.": "+",
    "Schedule 40 is too thin and Schedule 80 is sufficient.": "-+",
    "The drop is not too large.": "+",
    "Yes, the connections fit at all times.": "++",
    "No, it is unsafe.": "--",
    "Neither option passes.": "-",
    "No limit is violated.": "+",
    "The 25 mm bar can be used.": "+",
    "The 20 mm bar cannot be used.": "-",
    "The beam can safely carry the load.": "+",
    "The section has sufficient capacity.": "+",
    "The section does not have enough capacity.": "-",
    "The wall is not thick enough.": "-",
    "The pull-ups are within the allowed range.": "+",
    "The stress is not within limits.": "-",
    "The stress does not exceed the allowable.": "+",
    "It gives 0.9, which passes.": "+",
    "That is acceptable.": "+",
    "This passes.": "+",
    "It is not only adequate but safe.": "++",
    "The design works.": "+",
    "The bracket shows positive static strength margins.": "+",
    "The pump will not cavitate.": "+",
    "The strut will buckle.": "-",
    "No upsizing is necessary.": "+",
    "The work may not start.": "-",
    "The supply covers both.": "+",
    "The rating does not cover this.": "-",
    "The basin achieves enough contact time.": "+",
    "The duty is 40 kW, and the boilers provide it.": "+",
    "The tank does not have the required volume.": "-",
    "The ram delivers the force the gate needs.": "+",
    "It is 1.2 V/µs, so that passes too.": "+",
    "Accept the weld.": "+",
    "Do not use this sling.": "-",
    "Condensation will not form.": "+",
    "E2 gives the required area.": "",
    "The head is within the range of Evidence 2.": "",
    "The ratio is within the validity range.": "",
    "The formula may be used.": "",
    "A rack fits 12 servers.": "",
    "The weir passes 3 L/s.": "",
    "Next we find what the post can carry.": "",
    "The smallest motor that satisfies the table is 45 kW.": "",
    "To comply, the wall needs 40 mm.": "",
    "If the check fails, use a deeper beam.": "",
    "The rating must meet the duty.": "",
    "The lowest adequate rating is 25 kA.": "",
    "The safe working load is 2 t.": "",
    "The low-pass filter passes through 3 dB.": "",
    "It is 0.0125%, against the 0.1% allowed.": "",
    "No. 8 bars have an area of 0.79 in².": "",
    "No correction is made.": "",
    "OK, let's work through it.": "",
    "Is the beam adequate?": "",
    "That works out at 3 m.": "",
    "It holds for that endpoint too.": "",
}


@pytest.mark.parametrize(("text", "expected"), VERDICTS.items())
def test_verdicts_and_their_direction(text, expected):
    assert "".join("+" if decision.favourable else "-" for decision in find_decisions(text)) == expected


def test_the_span_takes_in_the_negation():
    text = "The filter does not meet the specification."
    (decision,) = find_decisions(text)
    assert text[decision.start : decision.end] == "not meet"
