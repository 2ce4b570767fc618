"""What a notebook says, against what it calculates."""

import pytest
from notebooks.building import Markdown, Ran, audit, doubts, proved

FAN = """
    flow = 2.4     # m3/s
    dp = 530       # Pa
    eta = 0.68
    P_shaft = flow * dp / eta / 1000   # kW
    print(f"Shaft power {P_shaft:.2f} kW")
"""
SPAN = "w = 12  # kN/m\nL = 7  # m\nM_Ed = w * L**2 / 8  # kNm"


def after_fan(text):
    return audit(Ran(FAN, "Shaft power 1.87 kW"), Markdown(text))


@pytest.mark.parametrize(
    "text",
    [
        "The shaft power is {} kW.",
        "So $P_{{shaft}} = {}$ kW.",
        "Shaft power: **{} kW**",
        "The power required is {} kW.",
        "Each shaft takes a power of {} kW.",
        "The drive must deliver a shaft power of {} kW.",
        "The shaft takes {} kW against a limit of 3 kW.",
        "$P = {}$ kW ≤ 3 kW ✓",
        "| Item | Value | Unit |\n|---|---|---|\n| Shaft power | {} | kW |",
        "## Summary\n- Shaft power at the duty point: {} kW",
    ],
)
def test_misquoted_result(text):
    (finding,) = after_fan(text.format(2.31)).accusations
    assert (finding.rule, finding.corrected) == ("text-misquotes-code", "1.87 kW")
    assert doubts(after_fan(text.format(1.87))) == []


@pytest.mark.parametrize(
    "text",
    [
        "The shaft power is about 2 kW.",
        "The shaft power is 1,870 W, or 2.5 hp.",
        "Fit a 2.2 kW motor.",
        "Two fans need a shaft power of 3.74 kW.",
        "The next standard power is 2.31 kW.",
        "The shaft has a power capacity of 2.31 kW.",
        "The shaft power leaves a margin of 0.33 kW.",
        "Rev A: the shaft power was 2.31 kW.",
        "<!-- The shaft power is 2.31 kW. -->",
        "The shaft power is ~~2.31 kW~~ 1.87 kW.",
        "The shaft power must not exceed 2.31 kW.",
        "With a dirty filter the shaft power would be 2.31 kW.",
        "The vendor quotes a shaft power of 2.31 kW.",
        "Shaft power is covered in clause 6.2 of the 2019 brief.",
    ],
)
def test_another_number_is_no_misquote(text):
    assert doubts(after_fan(text)) == []


@pytest.mark.parametrize("text", ["It absorbs 2.31 kW.", "The heater power is 2.31 kW."])
def test_loosely_tied_number_is_only_suspected(text):
    reviewed = after_fan(text)
    assert (doubts(reviewed), proved(reviewed)) == (["text-misquotes-code"], [])


def test_misquoted_input():
    assert proved(audit(Markdown("Take $L = 6.5$ m."), SPAN)) == ["text-misquotes-code"]
    assert doubts(audit(Markdown("Take $L = 7000$ mm."), SPAN)) == []


def test_temperature_quoted_on_another_scale():
    code = "T_in = 20  # °C\nrise = 15  # K\nT_outlet = T_in + rise  # °C"
    assert doubts(audit(code, Markdown("So $T_{outlet} = 95$ °F."))) == []
    assert proved(audit(code, Markdown("So $T_{outlet} = 104$ °F."))) == ["text-misquotes-code"]


def test_quote_allows_for_the_rounding_of_a_saved_output():
    solved = Ran("import solver\nx = solver.root(3)  # m\nprint(f'{x:.1f} m')", "1.2 m")
    area = "area = x**2  # m2"
    assert doubts(audit(solved, area, Markdown("So area = 1.52 m²."))) == []
    assert proved(audit(solved, area, Markdown("So area = 1.92 m²."))) == ["text-misquotes-code"]


@pytest.mark.parametrize(
    ("text", "code", "wrong", "right"),
    [
        (r"$$M_{{Ed}} = \frac{{w L^2}}{{{}}}$$", SPAN, "12", "8"),
        (r"$M_{{Ed}} = wL{}/8$", SPAN, "", "^2"),
        (r"$\Delta p = {} \rho v^2$", "rho = 1.2\nv = 9\ndp = 0.5 * rho * v**2", "", r"\frac{1}{2}"),
        (r"$\sigma_h = p D / ({} t)$", "p = 2\nD = 600\nt = 8\nsigma_hoop = p * D / (2 * t)", "4", "2"),
        (
            r"$\delta = P L^{} / (3 E I)$",
            "P = 4\nspan = 900\nE = 2e5\nI = 3e4\ndelta = P * span**3 / (3*E*I)",
            "2",
            "3",
        ),
        (r"$s = k x {} c$", "k = 4\nx = 9\nc = 3\nresult = k * x / c", "+", "/"),
        (r"$f = M {} Z$", "M = 40  # kNm\nZ = 2e5  # mm3\nf = M * 1e6 / Z  # MPa", r"\cdot", "/"),
        (r"$A = \{}(a, b)$", "a = 3\nb = 5\nA = max(a, b)", "min", "max"),
    ],
)
def test_formula_against_the_code_below(text, code, wrong, right):
    assert proved(audit(Markdown(text.format(wrong)), code)) == ["formula-differs-from-code"]
    assert doubts(audit(Markdown(text.format(right)), code)) == []


@pytest.mark.parametrize(
    ("text", "code", "wrong", "right"),
    [
        ("$M = w s^2 / {}$", "w = 3.1\ns = 0.4\nM = w * s**2 / 10", "8", "10"),
        ("$z = a{} b / (N^2 c)$", "a = 3.1\nb = 0.4\nc = 7\nN2 = 1.3\nz = a**2 * b / (N2 * c)", "", "^2"),
    ],
    ids=["a divisor that looks like a conversion", "a variable named for a square"],
)
def test_formula_differs_in_one_place(text, code, wrong, right):
    assert proved(audit(Markdown(text.format(wrong)), code)) == ["formula-differs-from-code"]
    assert doubts(audit(Markdown(text.format(right)), code)) == []


def test_general_formula_beside_the_one_that_applies():
    assert doubts(audit(Markdown("Fixed ends give $M_{Ed} = wL^2/12$. Here $M_{Ed} = wL^2/8$."), SPAN)) == []


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("The load is 1.35 × 4.2 + 1.5 × 3.0 = {} kN/m.", "11.2", "10.2"),
        ("| Part | Mass, kg |\n|---|---|\n| Frame | 41.5 |\n| Pump | 18.2 |\n| Total | {} |", "69.7", "59.7"),
        ("So u = {} < 1.0.", "1.08", "0.93"),
    ],
)
def test_arithmetic_in_the_text(text, wrong, right):
    assert proved(audit(Markdown(text.format(wrong)), "x = 1")) == ["wrong-sum-in-text"]
    assert doubts(audit(Markdown(text.format(right)), "x = 1")) == []


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("M_Rd = 100 * {}\nutil = M_Ed / M_Rd", "The beam is adequate."),
        ("M_Rd = 100 * {}\nprint('OK' if M_Ed <= M_Rd else 'NG')", "Bending passes."),
        ("M_Rd = 100 * {}\nM_Ed < M_Rd", "Bending is satisfactory."),
        ("M_Rd = 100 * {}\nFS = M_Rd / M_Ed", "So the beam is safe."),
        ("M_allow = 100 * {}  # kNm\nM = 1.0 * M_Ed  # kNm", "The moment is below the limit."),
        ("M = 60 / {}  # kNm\nM_max = 70  # kNm\nM = M + 0 * M_Ed", "The check is satisfied."),
        (
            "sag = M_Ed / 5.25 / {}  # mm\nprint(f'Deflection {{sag:.1f}} mm')",
            "The deflection is within the 20 mm limit.",
        ),
    ],
)
def test_pass_in_the_text(code, text):
    assert proved(audit(SPAN, code.format(0.6), Markdown(text))) == ["verdict-against-numbers"]
    assert doubts(audit(SPAN, code.format(0.9), Markdown(text))) == []


def test_required_factor_of_safety_comes_from_the_text():
    cells = "R = 130\nS = 100\nFS = R / S", Markdown("Sliding is satisfactory.")
    assert proved(audit(Markdown("A factor of safety of at least 1.5 is required."), *cells))
    assert doubts(audit(Markdown("A factor of safety of at least 1.25 is required."), *cells)) == []


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("M_Rd = 60\nutil = M_Ed / M_Rd", "This section fails, so try a deeper one."),
        ("M_Rd = 60\nutil = M_Ed / M_Rd", "A deeper section would be adequate."),
        ("for M_Rd in (60, 90):\n    print('OK' if M_Ed < M_Rd else 'NG')", "The second size is adequate."),
        ("M_Rd = 90\nMS = M_Rd / M_Ed - 1  # margin of safety", "The beam is adequate."),
        ("I_rated = 20  # A\nI_start = 6 * I_rated  # A\nprint(I_start, I_rated)", "Starting is acceptable."),
        ("M_Rd = 90\nutil = 100 * M_Ed / M_Rd", "The beam is adequate."),
        ("V_max = w * L / 2  # kN\nV = w * L  # kN\nprint(V, V_max)", "The beam is adequate."),
    ],
)
def test_intended_failure_is_quiet(code, text):
    assert doubts(audit(SPAN, code, Markdown(text))) == []


@pytest.mark.parametrize(
    ("code", "wrong", "right"),
    [
        ("util = M_Ed / {}\nprint(f'{{util:.2f}} OK')", "60", "90"),
        ("cap = {}\nprint(f'{{M_Ed:.0f}} kNm < {{cap}} kNm ✓')", "60", "90"),
        ("M_Rd = 60\nif M_Ed {} M_Rd:\n    print('OK')\nelse:\n    print('FAIL')", ">", "<"),
    ],
)
def test_pass_in_a_print(code, wrong, right):
    assert proved(audit(SPAN, code.format(wrong))) == ["verdict-against-numbers"]
    assert doubts(audit(SPAN, code.format(right))) == []


def test_label_that_prints_another_variable():
    code = "M_Rd = 0.3 * 310\nprint(f'M_Rd = {{{}:.1f}}')"
    assert proved(audit(SPAN, code.format("M_Ed"))) == ["label-prints-another"]
    assert doubts(audit(SPAN, code.format("M_Rd"))) == []


@pytest.mark.parametrize("shown", ["M_Ed = {w} × {L}²/8", "design value: {L}"])
def test_formula_or_word_after_a_label_is_quiet(shown):
    assert doubts(audit(f"{SPAN}\nvalue = w + 1\nprint(f'{shown}')")) == []


STRUCTURAL = "import forallpeople as si\nsi.environment('structural', top_level=True)"


@pytest.mark.parametrize(("quoted", "is_wrong"), [("212", False), ("243", True)])
def test_a_rendered_result_is_set_against_the_text_below_it(quoted, is_wrong):
    cell = "%%render\np = 53*kPa\nA = 4*m**2\nR_b = p * A"
    reviewed = audit(STRUCTURAL, cell, Markdown(f"Base support is {quoted} kN."))
    assert ("text-misquotes-code" in reviewed.rules) == is_wrong


@pytest.mark.parametrize(("label", "is_wrong"), [("kN", False), ("kips", True)])
def test_a_quantity_over_a_unit_is_a_number_of_that_unit(label, is_wrong):
    reviewed = audit(STRUCTURAL, f"F = 3*kPa * 4*m**2\nshown = F / kN\nprint(f'{{shown:.1f}} {label}')")
    assert ("wrong-unit-label" in {each.rule for each in reviewed.accusations}) == is_wrong
