"""Each piece of work in `twins.txt` is faulted once, by the rule named, and its sound twin not at all."""

from pathlib import Path

import pytest
from packs.reviewing import blocks, found_in

BLOCKS = list(blocks(Path(__file__).with_name("twins.txt")))


@pytest.mark.parametrize(("rule", "name", "flawed", "sound"), BLOCKS, ids=[f"{b[0]}: {b[1]}" for b in BLOCKS])
def test_twins(rule, name, flawed, sound):
    assert [finding.message for finding in found_in(sound)] == []
    if rule != "none":
        assert [finding.rule for finding in found_in(flawed)] == [rule]
