import pytest

from engverify.derive.sourcing import derive_sourcing
from engverify.gather import GatherOptions, gather_case


def sourcing(question, source, citation="E1"):
    case = (
        f"## Question\nA bar carries 50 kN. {question} Is it adequate?\n"
        f"## Evidence\n- E1 ({source}): Stress shall not exceed 120 MPa.\n"
        f"## Conclusion\nσ = 100 MPa < 120 MPa ({citation}).\n"
    )
    return derive_sourcing(gather_case(case, file="case.md", options=GatherOptions(as_quoted=True)).packet)


def is_wrong(question, source):
    return any(check.wrong for check in sourcing(question, source).editions)


@pytest.mark.parametrize(
    ("question", "source", "right", "wrong"),
    [
        ("The current issue of LS-2 is issue 5.", "Lifting standard LS-2, issue {}, §3", "5", "3"),
        ("Use the third edition of the Rigging Handbook.", "Rigging Handbook, {} ed., §3", "3rd", "2nd"),
        ("The project is governed by the 2022 edition.", "Steel Code, {} edition, §3", "2022", "2016"),
        ("Policy v4 is in force.", "Structures policy, v{}, §2", "4", "3"),
        ("The permit cites the state bridge manual (2020).", "State bridge manual, {}, §2", "2020", "2012"),
        ("The class society's 2024 rules apply.", "Class society rules, {}, §1", "2024", "2018"),
        ("The client requires the latest manual, which is revision 7.", "Operator manual, revision {}, §1", "7", "4"),
    ],
)
def test_an_edition_called_for_in_loose_words(question, source, right, wrong):
    assert not is_wrong(question, source.format(right))
    assert is_wrong(question, source.format(wrong))


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("It was built to the 1997 code and must now be checked.", "Steel code, 2022, §3"),
        ("Use the sizes on drawing D-12 Rev B.", "Steel code, Rev D, §3"),
        ("Use the sizes on the drawing, Rev B.", "Steel code, Rev D, §3"),
        ("Use the pump manual, rev 3, for the load.", "Operator manual, rev 5, §1"),
        ("The test report (2021) must be used for the load.", "Test standard TS-1, 2016, §2"),
        ("A Rev 2 board is used.", "Design rules, rev 5, §1"),
    ],
)
def test_another_thing_with_a_date_calls_for_no_edition(question, source):
    assert not is_wrong(question, source)


def test_all_the_sources_may_be_cited_at_once():
    assert not sourcing("", "Steel code, 2022, §3", "see all the sources").uncited
