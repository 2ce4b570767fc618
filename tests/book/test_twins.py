import pytest
from book.twins import RULES, blocks, findings

BLOCKS = list(blocks())


def _name(value):
    return " ".join(value.split())[-40:]


@pytest.mark.parametrize(("rule", "way", "text"), [each[:3] for each in BLOCKS if each[0] in RULES], ids=_name)
def test_the_faulty_twin_draws_one_finding(rule, way, text):
    assert [finding.rule for finding in findings(way, text)] == [RULES[rule]]


@pytest.mark.parametrize(("way", "text"), [(each[1], each[3]) for each in BLOCKS], ids=_name)
def test_the_sound_twin_draws_none(way, text):
    assert findings(way, text) == []
