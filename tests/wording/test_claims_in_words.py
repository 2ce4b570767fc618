"""Words, layout and citations round a relation."""

import pytest
from work.reviewing import review_claim, review_text

from engverify.reading.citations import find_citations
from engverify.reading.decisions import find_decisions


@pytest.mark.parametrize("claim", ["3 + 4 = 7 is not true", "It is false that 3 + 4 = 7", "2 m is not < 5 m"])
def test_a_denied_relation_does_not_pass(claim):
    assert review_claim(claim).verdict != "PASS"


@pytest.mark.parametrize("marks", [("", "", ""), ("- ", "- ", "- "), ("1. ", "2. ", "3. ")])
@pytest.mark.parametrize(("result", "verdict"), [(20, "PASS"), (21, "BLOCKED")])
def test_lines_and_list_items_are_kept_apart(marks, result, verdict):
    lines = ("p = 4", "q = 5", f"x = p*q = {result}")
    assert review_claim("\n".join(map("".join, zip(marks, lines, strict=True)))).verdict == verdict


@pytest.mark.parametrize(
    ("text", "items"), [("9 kN (refs. 2 and 3)", ("2", "3")), (r"\sqrt[3]{8}", ()), ("sum([14, 22, 9])", ())]
)
def test_only_citations_name_items(text, items):
    assert tuple(key for citation in find_citations(text) for key in citation.items) == items


@pytest.mark.parametrize(("source", "is_unconfirmed"), [("EN 1111:2001", True), ("EN 2222:2020", False)])
def test_the_standard_that_is_demanded_has_to_be_the_one_used(source, is_unconfirmed):
    reviewed = review_text(
        "## Question\nThe vent shall be designed to EN 2222:2020. The room has 30 cells. What airflow is needed?\n"
        f"## Evidence\n1. {source}, §8: Each cell needs 0.5 L/s.\n## Conclusion\n30 × 0.5 = 15 L/s [1].\n"
    )
    assert ("wrong-standard" in reviewed.rules) == is_unconfirmed


def test_an_avowal_is_a_verdict_and_an_instruction_is_not():
    assert [each.favourable for each in find_decisions("We confirm that the tie is adequate.")] == [True]
    assert not find_decisions("Please confirm that the tie is adequate.")
