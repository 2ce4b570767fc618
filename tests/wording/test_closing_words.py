"""What a conclusion says after its working: each remark passes where the numbers bear it out, and only there."""

import pytest
from wording.reviewing import findings

from engverify.gate import gate
from engverify.gather import GatherOptions, gather_case
from engverify.review import review

QUESTION = (
    "A winch hauls a 40 kN sledge with a rope of 200 mm² area, running on a steel drum with an oil-filled gearbox. "
    "Can the winch haul the sledge?"
)
APPROVALS = [
    "The winch can haul the sledge.",
    "It can.",
    "The 200 mm² provided is enough.",
    "The rope provided is adequate.",
    "The stress is below the limit.",
    "The limit is not reached.",
    "A bigger rope is not needed.",
    "All good.",
]
REJECTIONS = [
    "The winch cannot haul the sledge.",
    "It cannot.",
    "The 200 mm² provided is insufficient.",
    "The stress is above the limit.",
    "A larger rope is required.",
    "The rope must be replaced.",
    "The load must be reduced.",
    "The rope does not have the capacity.",
    "Do not proceed.",
]


def passes(question, evidence, conclusion, title=""):
    items = "\n".join(f"- E{n} (Plant manual PM-3, 2020, §{n}): {text}" for n, text in enumerate(evidence, 1))
    case = f"{title}\n## Question\n{question}\n## Evidence\n{items}\n## Conclusion\n{conclusion}\n"
    packet = gather_case(case, file="case.md", options=GatherOptions(as_quoted=True)).packet
    return gate(review(packet).findings).verdict == "PASS"


def winch(limit, closing, opening="", title=""):
    evidence = ["The rope stress is the load divided by the area.", f"The rope stress shall not exceed {limit} MPa."]
    working = f"The rope stress is 40,000 / 200 = 200 MPa (E1). The limit is {limit} MPa (E2)."
    return passes(QUESTION, evidence, f"{opening}\n\n{working}\n{closing}", title)


@pytest.mark.parametrize("closing", APPROVALS)
def test_an_approval_follows_the_numbers(closing):
    assert winch(250, closing)
    assert not winch(150, f"200 MPa > 150 MPa, so the rope is not adequate. {closing}")


@pytest.mark.parametrize("closing", REJECTIONS)
def test_a_rejection_follows_the_numbers(closing):
    assert winch(150, closing)
    assert not winch(250, closing)


@pytest.mark.parametrize(
    "remark",
    [
        "The drum is adequate.",
        "The gearbox fails.",
        "The winch can also lower the sledge.",
        "With this rope you can never lose the sledge.",
        "The stress is not 200 MPa.",
        "The area is not used.",
        "The units are not consistent.",
        "E2 does not apply.",
        "The stress will stay at 200 MPa over the whole range.",
    ],
)
def test_a_further_remark_needs_its_own_support(remark):
    verdict = "200 MPa < 250 MPa, so the rope is adequate."
    assert winch(250, verdict)
    assert not winch(250, f"{verdict} {remark}")


@pytest.mark.parametrize("opening", ["No problem, here are the steps.", "Formula per E1, vendor criterion per E2."])
def test_an_opening_that_asserts_nothing(opening):
    assert winch(250, "The rope is adequate.", opening)


def test_works_in_a_title_is_a_place():
    assert winch(250, "The rope is adequate.", title="# Winch at Marlow treatment works")


def test_paragraph_numbers_are_no_values():
    evidence = ["The stress is the load divided by the area, and shall not exceed 250 MPa."]
    assert passes(QUESTION, evidence, "2.1 The stress is 40,000 / 200 = 200 MPa (E1).\n\n2.2 As 200 < 250, yes.")


def test_a_rejection_that_nobody_asked_for():
    question = "A pin 20 mm in diameter carries 12 kN. What length does it need?"
    evidence = ["The length shall be at least F/(d × 30 MPa) for wear and at least F/(d × 50 MPa) for crushing."]
    working = "Wear: 12,000 / (20 × 30) = 20 mm (E1).\nCrushing: 12,000 / (20 × 50) = 12 mm.\nThe length is 20 mm."
    assert passes(question, evidence, working)
    assert not passes(question, evidence, f"{working}\n\nThe design fails.")


def test_the_method_that_is_used_cannot_be_said_not_to_apply():
    question = "A 3 kg mass hangs on a spring of 600 N/m. What is the extension? Take g = 9.81 m/s²."
    evidence = ["The spring law is x = m g / k. It holds for masses up to 5 kg."]
    working = "The mass of 3 kg is below 5 kg, so the law {} (E1).\nx = 3 × 9.81 / 600 = 0.049 m."
    assert passes(question, evidence, working.format("applies"))
    assert not passes(question, evidence, working.format("does not apply"))


def test_the_case_that_a_rule_names_is_the_one_to_use():
    question = "A boiler delivers 90 kW. What fuel input does it need?"
    evidence = [
        "Fuel input is output divided by efficiency. It shall be based on the seasonal efficiency.",
        "Peak efficiency is 0.96 and seasonal efficiency is 0.90.",
    ]
    rules = ["unaddressed-obligation"]
    assert not findings(rules, question, evidence, "The fuel input is 90 / 0.90 = 100 kW (E1, E2).")
    assert findings(rules, question, evidence, "The fuel input is 90 / 0.96 = 93.8 kW (E1, E2).") == [("partial", "P1")]
