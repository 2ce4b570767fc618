"""Reading a source's values, limits and conditions, and telling which of them apply."""

import pytest
from work.reviewing import review_case, review_claim, review_text


def design_load(setting, rule, factor):
    return review_case(
        f"{setting} The base load is 47 kN. What is the design load?",
        ["The design load is the base load multiplied by the factor.", rule],
        f"The factor is {factor} [2].\nThe design load is 47 × {factor} = {47 * float(factor):.1f} kN [1].",
    )


def tabulated(setting, table, factor):
    lines = [f"   | {' | '.join(row.split(', '))} |" for row in table]
    lines.insert(1, "   " + "|---" * len(table[0].split(", ")) + "|")
    return review_text(
        f"## Question\n{setting} The base load is 47 kN. What is the design load?\n\n## Evidence\n"
        "1. Design Guide DG-101 (2024), §1.1: The design load is the base load multiplied by the factor.\n"
        "2. Design Guide DG-101 (2024), §2.1: Factors are tabulated.\n\n" + "\n".join(lines) + "\n\n## Conclusion\n"
        f"The factor is {factor} [2].\nThe design load is 47 × {factor} = {47 * float(factor):.1f} kN [1].\n"
    )


# Each case is what the question says, the rule, the factor that applies and one that does not.
LOOK_UPS = {
    "a change of value": (
        "The deck carries a crowd.",
        "The factor is 1.25. For crowds, increase 1.25 to 1.55.",
        "1.55",
        "1.25",
    ),
    "a change from one value to another": (
        "The deck carries a crowd.",
        "The factor is 1.25. For crowds, increase the factor from 1.25 to 1.55.",
        "1.55",
        "1.25",
    ),
    "a change that is for another case": (
        "The deck carries a crowd.",
        "The factor is 1.55. For parked cars, reduce 1.55 to 1.25.",
        "1.55",
        "1.25",
    ),
    "a change with no other statement of the old value": (
        "The deck carries a crowd.",
        "For crowds the factor is raised from 1.25 to 1.55.",
        "1.55",
        "1.25",
    ),
    "a branch that is wholly met": (
        "The drums are stacked and strapped.",
        "The factor is 1.15 where drums are column stacked, 1.45 where strapped.",
        "1.45",
        "1.15",
    ),
    "a branch that ends in a general noun": (
        "This is an edge fixing.",
        "The factor is 1.45 in edge zones and 1.15 elsewhere.",
        "1.45",
        "1.15",
    ),
    "a branch after a grade": (
        "The bar is of carbon steel.",
        "The factor is 1.15 for A36 carbon steel and 1.45 for A276 stainless steel.",
        "1.15",
        "1.45",
    ),
    "branches with when": (
        "The winch is lowering.",
        "The factor is 1.35 when raising and 1.15 when lowering.",
        "1.15",
        "1.35",
    ),
    "listed branches": (
        "The winch is lowering.",
        "The factor is 1.35 if raising, 1.15 if lowering and 1.05 if parked.",
        "1.15",
        "1.35",
    ),
    "otherwise": (
        "The span is 7.5 m.",
        "If the span exceeds 6 m the factor is 1.3. Otherwise the factor is 1.1.",
        "1.3",
        "1.1",
    ),
    "then and else": ("The span is 7.5 m.", "If the span is 6 m or less then use 1.1, else use 1.3.", "1.3", "1.1"),
    "beyond": ("The span is 4.5 m.", "The factor is 1.1 for spans up to 6 m and 1.3 beyond.", "1.1", "1.3"),
    "nested ceilings": (
        "The span is 7.5 m.",
        "The factor is 1.1 up to 5 m span, 1.3 up to 10 m and 1.5 up to 15 m.",
        "1.3",
        "1.5",
    ),
    "nested floors": (
        "The span is 7.5 m.",
        "The factor is 1.1 for spans over 2 m, 1.3 for spans over 6 m and 1.5 for spans over 10 m.",
        "1.3",
        "1.1",
    ),
    "bounded subjects": (
        "The span is 7.5 m.",
        "Spans of 6 m or less take a factor of 1.1; spans over 6 m take 1.3.",
        "1.3",
        "1.1",
    ),
    "bracketed bounds": ("The span is 7.5 m.", "Factor: 1.1 (span ≤ 6 m), 1.3 (span > 6 m).", "1.3", "1.1"),
    "inequalities": (
        "The span L is 7.5 m.",
        "The factor is 1.1 for L < 5 m, 1.3 for 5 m ≤ L < 9 m, and 1.6 for L ≥ 9 m.",
        "1.3",
        "1.6",
    ),
    "keys as assignments": (
        "The slenderness is λ = 60.",
        "The factor is 1.15 at λ = 40, 1.32 at λ = 60 and 1.58 at λ = 80.",
        "1.32",
        "1.15",
    ),
    "bracketed words": (
        "The duty is heavy.",
        "Factors are 1.1 (light duty), 1.3 (medium duty) and 1.6 (heavy duty).",
        "1.6",
        "1.3",
    ),
    "contrasting words": ("The duty is heavy.", "Factor by duty: light 1.1, medium 1.3, heavy 1.6.", "1.6", "1.1"),
    "synonyms": (
        "The frame stands outside the building.",
        "The factor is 1.2 for indoor frames and 1.4 for outdoor frames.",
        "1.4",
        "1.2",
    ),
    "words respectively": (
        "The duty is medium.",
        "For light, medium and heavy duty the factors are 1.1, 1.3 and 1.6 respectively.",
        "1.3",
        "1.6",
    ),
    "paired lists": (
        "The ambient is 40 °C.",
        "At 30 °C, 40 °C and 50 °C the factors are 1.05, 1.15 and 1.30.",
        "1.15",
        "1.05",
    ),
    "alternating pairs": ("The ambient is 104 °F.", "Factors: 30 °C, 1.05; 40 °C, 1.15; 50 °C, 1.30.", "1.15", "1.05"),
    "denied by prefix": ("The frame is unbraced.", "The factor is 1.1 with bracing and 1.4 without.", "1.4", "1.1"),
    "with one": ("The hoist has a damper.", "The factor is 1.6 without a damper and 1.2 with one.", "1.2", "1.6"),
    "exception": ("The hoist carries people.", "The factor is 1.5, or 2.0 if the hoist carries people.", "2.0", "1.5"),
    "unless": (
        "The hoist carries people.",
        "The factor is 1.5 unless the hoist carries people, in which case it is 2.0.",
        "2.0",
        "1.5",
    ),
    "exception in next sentence": (
        "The hoist carries people.",
        "The factor is normally 1.5. For hoists that carry people it is 2.0.",
        "2.0",
        "1.5",
    ),
    "series of labels": (
        "The bolts are class 8.8.",
        "The factor is 1.6 for classes 4.6, 5.6 and 8.8, and 1.9 for class 10.9.",
        "1.6",
        "1.9",
    ),
    "run of labels": ("The site is in Zone 3.", "The factor is 1.1 in Zone 1 and 1.4 in Zones 2 to 4.", "1.4", "1.1"),
    "proper noun as label": (
        "The site is in Terrain 2.",
        "The factor is 1.1 for Terrain 1, 1.25 for Terrain 2 and 1.4 for Terrain 3.",
        "1.25",
        "1.4",
    ),
    "two conditions": (
        "The deck is timber, in Zone 2.",
        "In Zone 1 the factor is 1.1 for steel and 1.2 for timber. In Zone 2 it is 1.3 for steel and 1.45 for timber.",
        "1.45",
        "1.2",
    ),
    "shared noun": (
        "The panel is of all-lightweight concrete.",
        "The factor is 1.35 for all-lightweight, 1.2 for sand-lightweight and 1.1 for normalweight concrete.",
        "1.35",
        "1.1",
    ),
    "counts in words": (
        "There are three lanes.",
        "The factor is 1.2 for one lane, 1.1 for two and 1.05 for three.",
        "1.05",
        "1.1",
    ),
    "subjects as cases": (
        "The drive is a diesel engine.",
        "Electric motors take a factor of 1.2 and diesel engines a factor of 1.5.",
        "1.5",
        "1.2",
    ),
    "either condition": (
        "The speed is 1.5 m/s and the height is 12 m.",
        "The factor is 1.4 where the speed exceeds 2 m/s or the height exceeds 20 m, and 1.2 otherwise.",
        "1.2",
        "1.4",
    ),
    "both conditions": (
        "The speed is 2.5 m/s and the height is 12 m.",
        "The factor is 1.4 where the speed exceeds 2 m/s and the height exceeds 20 m, and 1.2 otherwise.",
        "1.2",
        "1.4",
    ),
    "multiple of a size": (
        "The depth is 900 mm and the width is 200 mm.",
        "The factor is 1.4 where the depth exceeds four times the width, and 1.1 otherwise.",
        "1.4",
        "1.1",
    ),
    "formula as threshold": (
        "The depth is h = 900 mm and the width is b = 200 mm.",
        "The factor is 1.4 where h is more than 4b, and 1.1 otherwise.",
        "1.4",
        "1.1",
    ),
    "quotient as subject": (
        "The depth is h = 900 mm and the width is b = 200 mm.",
        "The factor is 1.1 for h/b up to 4 and 1.4 for h/b above 4.",
        "1.4",
        "1.1",
    ),
    "symbol as subject": (
        "The flow has Re = 250,000.",
        "The factor is 1.1 for Re from 4000 to 100,000 and 1.3 for Re above 100,000.",
        "1.3",
        "1.1",
    ),
    "day or night": (
        "The lift is made at night.",
        "The factor is at least 1.2 by day or at least 1.5 at night.",
        "1.5",
        "1.2",
    ),
    "dashed ranges": (
        "The ambient is 38 °C.",
        "The factor is 1.05 at 31–35 °C, 1.12 at 36–40 °C and 1.2 at 41–45 °C.",
        "1.12",
        "1.05",
    ),
    "next higher": (
        "The deck spans 7 m.",
        "The factor is 1.1 at 5 m, 1.25 at 8 m and 1.45 at 12 m. For an intermediate span use the next higher value.",
        "1.25",
        "1.1",
    ),
    "labels paired with values": (
        "The timber is in service class 2.",
        "The factor is 1.1, 1.25 and 1.5 in service classes 1, 2 and 3.",
        "1.25",
        "1.1",
    ),
    "ordered labels": (
        "The bolt is M24.",
        "The factor is 1.2 for M16 and smaller, and 1.35 for M20 and larger.",
        "1.35",
        "1.2",
    ),
    "open end of range": (
        "The thickness is 40 mm.",
        "The factor is 1.1 for t ≤ 16 mm, 1.15 for 16 < t < 40 mm and 1.2 for 40 ≤ t ≤ 63 mm.",
        "1.2",
        "1.15",
    ),
    "announced look-up": (
        "The gearbox drives a conveyor.",
        "Factor by driven machine: fan 1.2, conveyor 1.5, crusher 2.2.",
        "1.5",
        "1.2",
    ),
    "ratio in words": (
        "The hall is 8 m high and 30 m wide.",
        "The factor is 1.4 where the ratio of width to height exceeds 5, and 1.1 otherwise.",
        "1.1",
        "1.4",
    ),
    "named point": (
        "The water is at 60 °C and the air at 25 °C.",
        "The factor is 1.05 at a water temperature of 25 °C and 1.2 at 60 °C.",
        "1.2",
        "1.05",
    ),
    "any of a list": (
        "The floor is a school.",
        "The factor is 1.5 for hospitals, schools or theatres, and 1.2 for all other buildings.",
        "1.5",
        "1.2",
    ),
    "instead of": ("The bridge is in a seismic area.", "Use 1.5 instead of 1.2 in seismic areas.", "1.5", "1.2"),
    "close points": (
        "The availability is 99.95%.",
        "The factor is 1.11 for 99.9% availability, 1.23 for 99.95% and 1.33 for 99.99%.",
        "1.23",
        "1.33",
    ),
    "prescribed value": ("", "Tests have measured a factor of 1.1, but 1.3 shall be used.", "1.3", "1.1"),
}
TABLES = {
    "rows in words": ("The deck is timber.", ["Deck, Factor", "Steel, 1.1", "Timber, 1.3"], "1.3", "1.1"),
    "columns in words": (
        "The timber deck spans 6 m.",
        ["Span (m), Steel, Timber", "4, 1.1, 1.2", "6, 1.25, 1.45"],
        "1.45",
        "1.25",
    ),
    "lettered columns": (
        "The mast is 20 m high in Exposure C.",
        ["Height (m), B, C", "10, 1.1, 1.2", "20, 1.25, 1.45"],
        "1.45",
        "1.25",
    ),
    "keys in the header": ("The deck spans 6 m.", ["Span (m), 4, 6, 8", "Factor, 1.1, 1.25, 1.45"], "1.25", "1.1"),
    "bound in the head": (
        "The deck spans 7 m.",
        ["Span up to (m), Factor", "5, 1.1", "8, 1.25", "12, 1.45"],
        "1.25",
        "1.1",
    ),
    "inequalities": (
        "The plate is 25 mm thick.",
        ["Thickness t (mm), Factor", "t ≤ 12, 1.1", "12 < t ≤ 30, 1.25"],
        "1.25",
        "1.1",
    ),
    "row for the rest": ("The surface is gravel.", ["Surface, Factor", "Asphalt, 1.1", "Other, 1.45"], "1.45", "1.1"),
}
CEILINGS = [
    "The stress shall not exceed {}.",
    "The stress shall in no case exceed {}.",
    "The stress shall not, in service, exceed {}.",
    "The stress is not allowed to exceed {}.",
    "The stress is to be kept to {} or less.",
    "No stress greater than {} is permitted.",
    "Stresses above {} are not permitted.",
    "A stress of {} shall not be exceeded.",
    "A bar is rejected if its stress exceeds {}.",
    "A bar is acceptable if its stress does not exceed {}.",
    "Bars shall be used at a stress of no more than {}.",
]
FLOORS = [
    "The stress shall not fall below {}.",
    "The lower limit on stress is {}.",
    "{} is the least stress allowed.",
    "A bar is rejected if its stress is less than {}.",
]


@pytest.mark.parametrize(("setting", "rule", "right", "wrong"), LOOK_UPS.values(), ids=LOOK_UPS)
def test_only_the_branch_that_applies_passes(setting, rule, right, wrong):
    assert design_load(setting, rule, right).verdict == "PASS"
    assert design_load(setting, rule, wrong).verdict == "BLOCKED"


@pytest.mark.parametrize(("setting", "table", "right", "wrong"), TABLES.values(), ids=TABLES)
def test_only_the_cell_that_applies_passes(setting, table, right, wrong):
    assert tabulated(setting, table, right).verdict == "PASS"
    assert tabulated(setting, table, wrong).verdict == "BLOCKED"


def test_a_branch_that_nothing_decides_is_neither_passed_nor_called_wrong():
    reviewed = design_load("", "The factor is 1.2 for indoor frames and 1.4 for outdoor frames.", "1.2")
    assert reviewed.verdict == "PARTIAL"
    assert not reviewed.accusations


def test_a_further_factor_is_no_alternative():
    reviewed = design_load("", "Multiply by 1.2 for impact and by a further 1.1 for wear.", "1.2")
    assert "unused-factor" in reviewed.rules


def test_a_value_that_its_source_rules_out_is_not_to_be_used():
    rule = "The factor is 1.2. It does not apply to timber decks."
    assert design_load("The deck is steel.", rule, "1.2").verdict == "PASS"
    assert design_load("The timber deck is new.", rule, "1.2").verdict == "BLOCKED"


def tie_bar(rule, limit):
    return review_case(
        "A tie bar of area 400 mm² carries 50 kN. Is the stress acceptable?",
        [rule.format(limit)],
        f"The stress is 50 kN / 400 mm² = 125 MPa.\nAgainst {limit} [1], the stress is acceptable.",
    )


@pytest.mark.parametrize("rule", CEILINGS)
def test_a_ceiling_is_read_the_right_way_round(rule):
    assert tie_bar(rule, "140 MPa").verdict == "PASS"
    assert tie_bar(rule, "110 MPa").verdict == "BLOCKED"


@pytest.mark.parametrize("rule", FLOORS)
def test_a_floor_is_read_the_right_way_round(rule):
    assert tie_bar(rule, "110 MPa").verdict == "PASS"
    assert tie_bar(rule, "140 MPa").verdict == "BLOCKED"


def test_formulas_with_no_symbol_are_branches():
    def sag_limit(working):
        return review_case(
            "The roof purlin has a span L = 6000 mm. What is its deflection limit?",
            ["The deflection limit is L/300 for floors and L/200 for roofs."],
            f"The limit is {working} [1].",
        )

    assert sag_limit("6000 / 200 = 30 mm").verdict == "PASS"
    assert sag_limit("6000 / 300 = 20 mm").verdict == "BLOCKED"


def test_the_axis_that_a_rule_asks_for_governs():
    def slenderness(working):
        return review_case(
            "A strut has L = 3000 mm. What is its slenderness?",
            ["The slenderness is λ = L/r, with the least radius r.", "The section has r_x = 60 mm and r_y = 25 mm."],
            f"The slenderness is {working} [1, 2].",
        )

    assert slenderness("3000 / 25 = 120").verdict == "PASS"
    assert slenderness("3000 / 60 = 50").verdict == "BLOCKED"


def test_a_formula_holds_only_in_its_range():
    def friction(reynolds):
        return review_case(
            f"The flow has Re = {reynolds}. What is the friction factor?",
            ["For Re from 500 to 2000, f = 64/Re."],
            f"f = 64 / {reynolds} = {64 / reynolds:.4f} [1].",
        )

    assert friction(1600).verdict == "PASS"
    assert "condition-not-met" in friction(8000).rules


@pytest.mark.parametrize(
    ("sound", "flawed"),
    [
        ("12 × 4 is 48", "12 × 4 is 46"),
        ("The beam is 2.5 m, or 2500 mm", "The beam is 2.5 m, or 250 mm"),
        ("20 kg is 44.1 lb", "20 kg is 54.1 lb"),
    ],
)
def test_words_can_stand_for_an_equals_sign(sound, flawed):
    assert review_claim(sound).verdict == "PASS"
    assert review_claim(flawed).accusations


def test_a_paragraph_number_is_no_quantity():
    reviewed = review_case(
        "The base load is 47 kN. What is the design load?",
        ["The design load is the base load multiplied by 1.5."],
        "2.1 The factor is 1.5 [1].\n\n2.2 The design load is 47 × 1.5 = 70.5 kN [1].",
    )
    assert reviewed.verdict == "PASS"
