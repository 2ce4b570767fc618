"""Where notation starts and ends in running text."""

import pytest

from engverify.notation.plain import plain
from engverify.notation.runs import find_runs
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import unit_system


def runs_in(sentence):
    text = plain(sentence).text
    return [text[slice(*run.span)] for run in find_runs(text, Vocabulary(unit_system()))]


@pytest.mark.parametrize(
    ("sentence", "runs"),
    [
        ("Noise shall stay under 50 dB from 06:30 to 22:00.", ["50 dB"]),
        ("The limit for R-1234yf is 0.06 kg.", ["0.06 kg"]),
        ("The link needs 18 dB with 64-QAM.", ["18 dB"]),
        ("The slope is 2:1 in Zone three.", ["2:1"]),
        ("The fall is 1:80 at least.", ["1:80"]),
        ("The level is +12.5 m AD at the outfall.", ["+12.5 m", "AD"]),
        ("The strength is 30 in Table three.", ["30"]),
    ],
)
def test_times_designations_and_datums_are_no_part_of_a_quantity(sentence, runs):
    assert runs_in(sentence) == runs
