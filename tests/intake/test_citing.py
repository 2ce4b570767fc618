import pytest

from engverify import verify

RAILS = """\
# GR-1 Guards and ramps

Edition: 2021

## 4 Guardrails

### 4.1 Height

The height of top rails shall be 42 inches (1.1 m) plus or minus 3 inches (8 cm) above the floor.

### 4.2 Strength

Top rails shall withstand a force of at least 200 pounds (890 N) applied within 2 inches (5.1 cm) of the top edge.
Midrails shall withstand a force of at least 150 pounds (666 N).

### 4.3 Handrails

Handrails shall be 34 inches (865 mm) minimum and 38 inches (965 mm) maximum above the stair.

### 4.4 Anchorages

Fall arrest anchorages shall be capable of supporting at least 5,000 pounds (22.2 kN) per employee.

## 5 Ramps

### 5.1 Slope

Ramp runs shall have a running slope not steeper than 1:12.

### 5.2 Width

The clear width of a ramp shall be 36 inches (915 mm) minimum.

EXCEPTION: Ramps in equipment areas shall not be required to comply.

### 5.3 Edges

Ramp edges should have a curb 4 inches high. Steel banding shall not be used as edge protection.
"""
PIPES = """\
# PL-2 Pipelines

## 3 Design formula

The design pressure is found from the following formula:

P = (2 St/D) × F × T

S = Yield strength in psi.

t = Wall thickness in inches.

D = Outside diameter in inches.

F = Design factor determined in accordance with § 4.

T = Temperature derating factor determined in accordance with § 5.

## 4 Design factor

(a) Except as provided in paragraph (b), the design factor is as follows:

| Class location | Design factor (F) |
|---|---|
| 1 | 0.72 |
| 2 | 0.60 |

(b) For Class 1 locations, a design factor of 0.50, or less, must be used for—

(1) Pipe in a compressor station; and

(2) Pipe on an offshore platform.

## 5 Temperature

| Gas temperature (°F) | Temperature derating factor (T) |
|---|---|
| 250 or less | 1.000 |
| 300 | 0.960 |
| 350 | 0.920 |

For intermediate temperatures, the factor is found by interpolation.

## 6 Load factor

The load factor n may not be less than 2.1 + (24,000 ÷ (W + 10,000)), where W = design weight in pounds, except that n
need not be more than 3.8.

## 7 Cover

Each buried line must have a minimum cover as follows:

| Location | Soil (in) | Rock (in) |
|---|---|---|
| Class 1 locations | 30 | 18 |
| Class 2, 3, and 4 locations | 36 | 24 |

## 8 Roughness

| Material | Roughness (ft × 10^-3) |
|---|---|
| Steel | 0.15 |
| Cast iron | 0.85 |

## 9 Test time

| Diameter (in) | Test time (h) |
|---|---|
| 10 | 2 |
| 20 | 4 |
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "sources"
    folder.mkdir()
    (folder / "GR-1.md").write_text(RAILS, encoding="utf-8")
    (folder / "PL-2.md").write_text(PIPES, encoding="utf-8")
    return folder


def deciding(claim, folder):
    report = verify(claim, sources=folder)
    (finding,) = [each for each in report.findings if each.statement]
    return report, finding


@pytest.mark.parametrize(
    ("claim", "quoted"),
    [
        ("A 40 in top rail is OK under GR-1 §4.1", "42 inches"),
        ("A 47 in top rail does not meet GR-1 §4.1", "42 inches"),
        ("Top rail height is 42 in ± 3 in per GR-1 §4.1", "42 inches"),
        ("Midrails must take at least 667 N per GR-1 §4", "150 pounds"),
        ("Handrails must be between 34 and 38 in above the stair per GR-1 §4.3", "34 inches"),
        ("A 900 mm handrail complies with GR-1 §4.3", "34 inches"),
        ("A 1:14 ramp meets the running slope limit in GR-1 §5.1", "1:12"),
        ("An 8% running slope meets GR-1 §5.1", "1:12"),
        ("A ramp needs a clear width of at least 3 ft per GR-1 §5.2", "36 inches"),
        ("Steel banding must not be used as edge protection per GR-1 §5.3", "banding"),
        ("The design factor for Class 2 is 0.60 per PL-2 §4", "0.60"),
        ("Class 1 pipe in a compressor station has a design factor of 0.50 per PL-2 §4", "0.50"),
        ("PL-2 §5 gives a derating factor of 0.94 at 325 °F", "0.960"),
        ("20 in of cover in rock meets PL-2 §7 in a Class 1 location", "| 30 | 18 |"),
        ("Steel has a roughness of 0.046 mm per PL-2 §8", "0.15"),
        ("Per PL-2 §3, S = 52 ksi, t = 0.375 in, D = 16 in, F = 0.72 and T = 1.0 give 1755 psi", "St/D"),
        (
            "By PL-2 §3, 24 in OD x 0.5 in wall pipe, yield 60 ksi, Class 2, at 60 °F, has a pressure of 1500 psi",
            "St/D",
        ),
        ("For a weight of 12,000 lb, PL-2 §6 gives a load factor of 3.19", "24,000"),
        ("For a weight of 2,000 lb, PL-2 §6 gives a load factor of 3.8", "24,000"),
    ],
)
def test_a_sound_claim_passes_and_pins_its_line(folder, claim, quoted):
    report, finding = deciding(claim, folder)
    assert report.verdict == "PASS", finding.message
    assert quoted in finding.evidence[0].quote


@pytest.mark.parametrize(
    ("claim", "rule", "corrected"),
    [
        ("A 38 in top rail is OK under GR-1 §4.1", "against-passage", "42 inches"),
        ("Midrails must withstand at least 200 lb per GR-1 §4.2", "against-passage", "150 pounds"),
        ("Handrails must be at least 38 in above the stair per GR-1 §4.3", "against-passage", "34 inches"),
        ("A 1000 mm handrail complies with GR-1 §4.3", "against-passage", "38 inches"),
        ("A 1:10 ramp meets the running slope limit in GR-1 §5.1", "against-passage", "1:12"),
        ("The clear width of a ramp is at most 36 in per GR-1 §5.2", "against-passage", "at least 36"),
        ("Anchorages must support 5,000 kg per worker per GR-1 §4.4", "unit-of-source", "5,000 pounds"),
        ("Steel has a roughness of 0.15 mm per PL-2 §8", "unit-of-source", "0.15"),
        ("Fall arrest anchorages must support 5,000 lb per GR-1 §5.1", "wrong-clause", "4.4"),
        ("The design factor for Class 2 is 0.72 per PL-2 §4", "against-passage", "0.60"),
        ("F = 0.72 applies to Class 1 pipe in a compressor station (PL-2 §4)", "against-passage", "0.50"),
        ("PL-2 §5 gives a derating factor of 0.96 at 350 °F", "against-passage", "0.920"),
        ("30 in of cover in soil in a Class 3 location meets PL-2 §7", "against-passage", "36"),
        (
            "Per PL-2 §3, S = 52 ksi, t = 0.375 in, D = 16 in, F = 0.72 and T = 1.0 give 2438 psi",
            "formula-of-source",
            "1755",
        ),
        ("For a weight of 12,000 kg, PL-2 §6 gives a load factor of 3.19", "formula-of-source", "2.758"),
    ],
)
def test_a_wrong_claim_is_contradicted_and_corrected(folder, claim, rule, corrected):
    _, finding = deciding(claim, folder)
    assert (finding.rule, finding.outcome) == (rule, "contradicted"), finding.message
    assert corrected in finding.corrected


@pytest.mark.parametrize(
    "claim",
    [
        "The cover is 30 in per PL-2 §7",
        "Scaffold planks must overhang their bearers by 2 in per GR-1 §4.2",
        "A 15 in diameter needs a test time of 3 h per PL-2 §9",
        "A ramp in an equipment area must have a clear width of at least 36 in per GR-1 §5.2",
        "GR-1 §5.3 requires a curb 4 in high at ramp edges",
        "The top rail height need not be 42 in per GR-1 §4.1",
        "The design factor for Class 4 is 0.60 per PL-2 §4",
        "Midrails must withstand 150 lb and must be painted safety yellow per GR-1 §4.2",
        "Ramp runs may have a cross slope of 1:12 per GR-1 §5.1",
    ],
)
def test_what_the_passage_does_not_settle_is_neither_passed_nor_accused(folder, claim):
    _, finding = deciding(claim, folder)
    assert finding.outcome == "unverifiable", finding.message


@pytest.mark.parametrize(
    ("rule", "claim", "wrong", "right"),
    [
        (
            "Creep is greatest in a wet climate, and is small in a dry climate.",
            "Creep is greatest in a {} climate",
            "dry",
            "wet",
        ),
        ("Creep is greatest in a wet climate.", "Creep is {} in a wet climate", "least", "greatest"),
        (
            "Purging shall be done before welding.",
            "{} shall be done before {}",
            ("Welding", "purging"),
            ("Purging", "welding"),
        ),
        (
            "Root welds need 100 percent visual inspection, and radiography.",
            "Root welds need {}100% visual inspection",
            "only ",
            "",
        ),
        (
            "Gate openings for pedestrians shall be 900 mm minimum.",
            "A 950 mm gate opening is OK for {}",
            "forklifts",
            "pedestrians",
        ),
    ],
)
def test_the_sources_words_put_to_another_use_do_not_pass(tmp_path, rule, claim, wrong, right):
    (tmp_path / "RV-1.md").write_text(f"# RV-1\n\n## 2 Rule\n\n{rule}\n", encoding="utf-8")

    def verdict(words):
        said = claim.format(*([words] if isinstance(words, str) else words))
        return verify(f"{said} per RV-1 §2", sources=tmp_path).verdict

    assert (verdict(wrong), verdict(right)) == ("BLOCKED", "PASS")


@pytest.mark.parametrize(
    ("rule", "claim"),
    [
        (
            "| Line | Inspection interval at river crossings | At all other places |\n|---|---|---|\n"
            "| Steel | 6 months | 18 months |",
            "A steel line has an inspection interval of 18 months away from river crossings",
        ),
        (
            "Ducts need 300 mm of clearance, except that for fibre cables it may be 50 mm. "
            "Where 300 mm of clearance is impracticable, the clearance may be reduced by agreement.",
            "The clearance of fibre cables may be reduced to 50 mm",
        ),
    ],
)
def test_a_claim_that_another_value_of_the_clause_bears_out_is_not_accused(tmp_path, rule, claim):
    (tmp_path / "RV-1.md").write_text(f"# RV-1\n\n## 2 Rule\n\n{rule}\n", encoding="utf-8")
    assert deciding(f"{claim} per RV-1 §2", tmp_path)[1].outcome in ("verified", "unverifiable")


def test_a_passage_found_by_search_is_called_so(folder):
    report, finding = deciding("Fall arrest anchorages must support at least 22.2 kN", folder)
    assert report.verdict == "PASS"
    assert finding.inferred and "found by search, not cited" in finding.message


def test_a_remark_on_the_users_own_design_is_not_set_against_a_search(folder):
    rules = {each.rule for each in verify("The pump skid base plate is 20 mm thick", sources=folder).findings}
    assert not rules & {"against-passage", "undecided-passage"}


def test_an_exception_that_is_not_invoked_is_a_note(folder):
    report = verify("A ramp needs a clear width of at least 36 in per GR-1 §5.2", sources=folder)
    (note,) = [each for each in report.findings if each.rule == "clause-exception"]
    assert report.verdict == "PASS" and "equipment areas" in note.message


def test_an_edition_that_disagrees_is_a_conflict_unless_the_claim_names_its_own(tmp_path):
    (tmp_path / "GR-1 2021.md").write_text(RAILS, encoding="utf-8")
    older = RAILS.replace("2021", "2015").replace("5,000 pounds (22.2 kN)", "5,400 pounds")
    (tmp_path / "GR-1 2015.md").write_text(older, encoding="utf-8")
    claim = "Fall arrest anchorages must support at least 5,000 lb"
    for text, severity in ((claim, "P2"), (f"{claim} per GR-1, 2021 edition, §4.4", "P3")):
        (rival,) = [each for each in verify(text, sources=tmp_path).findings if each.rule == "rival-passage"]
        assert (rival.severity, "5,400" in rival.message) == (severity, True)


def test_a_value_against_a_limit_shows_the_demand_first(folder):
    assert deciding("A 30 in clear width meets GR-1 §5.2 for a ramp", folder)[1].working == "36 inches > 30 in"
    assert deciding("A 1:14 ramp meets the running slope limit in GR-1 §5.1", folder)[1].working == "1:14 ≤ 1:12"


def test_a_value_that_is_given_through_another_is_worked_out(tmp_path):
    rule = "The relief pressure may not exceed the operating pressure plus 6 psi."
    (tmp_path / "RV-1.md").write_text(f"# RV-1\n\n## 2 Relief\n\n{rule}\n", encoding="utf-8")
    claim = "With an operating pressure of 40 psi, RV-1 §2 limits the relief pressure to {} psi"
    assert verify(claim.format(46), sources=tmp_path).verdict == "PASS"
    assert "46 psi" in deciding(claim.format(44), tmp_path)[1].corrected


def test_a_heading_is_no_support_for_a_statement(tmp_path):
    (tmp_path / "ST-1.md").write_text(
        "# ST-1\n\n**5.3 Open Risers.** Open risers are not permitted.\n", encoding="utf-8"
    )
    assert deciding("ST-1 §5.3 permits open risers", tmp_path)[1].outcome == "contradicted"
