"""Saved outputs against the calculation."""

from dataclasses import replace

import pytest
from notebooks.building import Ran, audit, notebook_of

from engverify.derive.audit.outputs import compare_outputs, follow_notebook
from engverify.model.notebook import Output, OutputKind
from engverify.model.variable import Variable

SETUP = "import numpy as np\nimport pint\nureg = pint.UnitRegistry()\nfrom tables import solve"
STRUCTURAL = "import forallpeople as si\nsi.environment('structural', top_level=True)"


def observed(*cells):
    return compare_outputs(follow_notebook(notebook_of(*cells)))


def certainties(observations):
    return {each.certainty.name for each in observations}


def stale(*cells):
    return [each for each in observed(*cells) if each.certainty.name == "PROVED"]


# The last line of a cell in which x is 1234.5678, what it shows, and what another x would have shown.
PRINTED = [
    ("print(f'F = {x:.1f} N')", "F = 1234.6 N", "F = 1234.5 N"),
    ("print(f'F = {x:,.0f}.')", "F = 1,235.", "F = 1,335."),
    ("print('F = %d' % x)", "F = 1234", "F = 1232"),
    ("print('F', x)", "F 1234.5678", "F 1234.6"),
    ("print('{:10.2e}|'.format(-x))", " -1.23e+03|", "  1.23e+03|"),
    ("print(f'{x / 1e4:.1%} used')", "12.3% used", "12.5% used"),
    ("print(f'{x / 100:.1f}%')", "12.3%", "12.5%"),
    ("print(f'{x:*>9.1f}')", "***1234.6", "***1334.6"),
    ("print(f'{x=:.0f}')", "x=1235", "x=1240"),
    ("print(f'{x * 1j + 2:.1f}')", "2.0+1234.6j", "2.0-1234.6j"),
    ("print(x > 1000)", "True", "False"),
    (
        "print(np.array([[x, 1], [2, 3]]))",
        "[[1234.5678    1.    ]\n [   2.        3.    ]]",
        "[[1234.5678 1.]\n [2. 5.]]",
    ),
    ("print([np.float64(x), 2])", "[np.float64(1234.5678), 2]", "[np.float64(1234.5678), 3]"),
    ("print(f'{x * ureg.N * ureg.m:.1f~P} applied')", "1234.6 m·N applied", "1234.6 kN·m applied"),
    ("print(x * ureg.kg / ureg.m**3, 2)", "1234.5678 gram / liter 2", "1.3 gram / liter 2"),
    ("print(f'{ureg.Quantity(x, \"degC\"):.0f~P}')", "1235 °C", "1235 K"),
    ("print('F', end=' '); print(round(x))", "F 1235", "F 1236"),
    ("solve(); print(f'F = {x:.0f}')", "converged in 4\nF = 1235", "converged in 4\nF = 1200"),
]
RESULTS = [
    ("x", "1234.568", "1234.668"),
    ("%precision %.3g\nx", "1.23e+03", "1.25e+03"),
    ("np.sqrt(x * x), 2", "(np.float64(1234.5678),\n 2)", "(np.float64(1234.9), 2)"),
    ("x * ureg.kPa", "<Quantity(1234.5678, 'kilopascal')>", "<Quantity(1234.5678, 'pascal')>"),
    ("x * ureg.kPa", "1234.5678 <Unit('kilopascal')>", "1230.0 <Unit('kilopascal')>"),
    ("np.array([x, 2])", "array([1234.5678,    2.    ])", "array([1234.5678, 2., 3.])"),
    ("f'{x:.0f} kPa'", "'1235 kPa'", "'1135 kPa'"),
    ("{'F': x}", "{'F': 1234.5678}", "{'F': 12.5}"),
]


@pytest.mark.parametrize(
    ("source", "right", "wrong", "form"),
    [(*each, "printed") for each in PRINTED] + [(*each, "result") for each in RESULTS],
)
def test_values_are_compared_as_quantities_to_the_digits_shown(source, right, wrong, form):
    assert certainties(observed(SETUP, "x = 1234.5678", Ran(source, **{form: right}))) == {"HOLDS"}
    assert len(stale(SETUP, "x = 1234.5678", Ran(source, **{form: wrong}))) == 1


@pytest.mark.parametrize(
    ("result", "certainty"),
    [
        (r"54.000\ \mathrm{kN} \cdot \mathrm{m}", "HOLDS"),
        (r"5.400 \times 10 ^ {4}\ \text{N} \cdot \text{m} \; \;\textrm{(at x = 3)}", "HOLDS"),
        (r"39828.4\ \mathrm{lb} \cdot \mathrm{ft}", "HOLDS"),
        (r"54,000\ \mathrm{kN} \cdot \mathrm{m}", "HOLDS"),
        (r"37.500\ \mathrm{kN} \cdot \mathrm{m}", "PROVED"),
        (r"54.000\ \mathrm{widgets}", "UNDECIDED"),
    ],
)
def test_rendered_rows(result, certainty):
    latex = (
        rf"$$\begin{{aligned}}{chr(10)}M_{{Ed}} &= w \cdot 2 \\&= 12 \cdot 2 \\&= {result} \\[10pt]\end{{aligned}}$$"
    )
    cell = Ran("%%render long\nM_Ed = w * L**2 / 8", latex=latex)
    assert certainties(observed(STRUCTURAL, "w = 12*kN/m\nL = 6*m", cell)) == {certainty}


def test_rounding_noise_about_zero_agrees():
    assert certainties(observed(Ran("print(0.1 + 0.2 - 0.3)", "-2.7755575615628914e-17"))) == {"HOLDS"}


def test_an_edited_input_is_one_finding_that_names_it():
    reviewed = audit(
        "w = 12.0\nspan = 7.5\nZ = 0.45",
        Ran("M = w * span**2 / 8\nprint(f'M = {M:.2f}')", "M = 54.00"),
        Ran("stress = M / Z\nprint(f'{stress:.1f}', 'OK' if stress < 160 else 'too high')", "120.0 OK"),
    )
    (finding,) = [each for each in reviewed.accusations if each.rule == "stale-output"]
    assert "`span` = 6 (now 7.5)" in finding.message
    assert [pin.quote for pin in finding.evidence] == ["span = 7.5"]
    assert [pin.cell for pin in finding.affects] == [3]
    assert (finding.check, finding.corrected) == (5, "84.38")


def test_a_size_picked_by_a_branch_is_stale_for_the_same_cause():
    power = Ran("P = 2.5 * flow\nprint(f'P {P:.2f}')", "P 7.50")
    assert len(stale("flow = 6.0", power, Ran("motor = 10 if P < 9 else 20\nprint('motor', motor)", "motor 10"))) == 1


def test_separate_causes_are_separate_findings():
    cells = Ran("a = 2\nprint('A', a * 3.5)", "A 10.5"), Ran("b = 4\nprint('B', b * 1.5)", "B 7.5")
    assert len(stale(*cells)) == 2


def test_a_cell_run_out_of_order_is_named():
    (finding,) = stale(Ran("q = 5", count=1), Ran("print('P', q * 3)", "P 24", count=3), Ran("q = 8", count=2))
    assert "out of order" in finding.message
    assert finding.evidence[0].quote == "q = 8"


def test_a_cell_run_twice_is_named():
    (finding,) = stale("gap = 4000.0", Ran("gap = gap / 1000\nprint(gap)", "0.004"))
    assert "ran twice" in finding.message


def test_execution_counts_alone_prove_nothing():
    assert certainties(observed(Ran("q = 5", count=9), Ran("print(q * 3)", "15", count=2))) == {"HOLDS"}


@pytest.mark.parametrize(
    ("source", "saved"),
    [
        ("print('Bending:', 'OK' if u <= 1 else 'NOT OK')", "Bending: OK"),
        ("if u <= 1:\n    print('Section is adequate')\nelse:\n    print(f'Overstressed: {u}')", "Section is adequate"),
        ("if u < 1:\n    print('Spare capacity')", "Spare capacity"),
    ],
)
def test_a_verdict_from_the_other_branch_is_stale(source, saved):
    assert len(stale("u = 1.2", Ran(source, saved))) == 1
    assert not stale("u = 0.8", Ran(source, saved))


def test_a_reworded_label_is_undecided():
    cell = Ran("print('Bending:', 'OK' if u <= 1 else 'NOT OK', u)", "Flexure: NOT OK 1.2")
    assert certainties(observed("u = 1.2", cell)) == {"UNDECIDED"}


def test_a_moved_widget_is_only_suspected():
    cell = Ran("import ipywidgets as w\nload = w.FloatText(5)\nprint('R', load.value / 2)", "R 4.0")
    assert certainties(observed(cell)) == {"SUSPECTED"}


def test_checking_goes_on_from_a_saved_value():
    first = Ran("h = solve(400)\nprint(f'h = {h / 1000:.1f} kJ/kg')", "h = 2730.4 kJ/kg")
    power = "P = 2 * h\nprint(f'P = {P:.0f} W')"
    assert certainties(observed(SETUP, first, Ran(power, "P = 5460871 W"))) == {"HOLDS"}
    assert len(stale(SETUP, first, Ran(power, "P = 8191300 W"))) == 1
    assert "went on from what was saved for `h`" in repr(audit(SETUP, first, Ran(power, "P = 5460871 W")))


@pytest.mark.parametrize(("a", "b"), [(1.04, 0.96), (1.149, 0.951), (1.051, 1.049), (2.349, 0.449), (0.04, 3.0)])
@pytest.mark.parametrize(
    "formula",
    [
        "a - b",
        "1 / (a - b)",
        "a**12 / b",
        "np.ceil(a * 10)",
        "'OK' if a > b + 0.1 else 'low'",
        "np.tan(a + 0.5)",
        "max([a, b], key=abs)",
        "int(a / b)",
        "np.diff(np.array([a, b]))[0]",
        "float(f'{a:.3f}')",
        "sum([a, -b])",
    ],
)
def test_the_rounding_of_a_saved_value_raises_no_alarm(a, b, formula):
    first = Ran("a, b = solve()\nprint(f'a {a:.1f} b {b:.1f}')", f"a {a:.1f} b {b:.1f}")
    true = eval(formula, {"a": a, "b": b, "np": __import__("numpy")})
    assert not audit(SETUP, first, Ran(f"y = {formula}\nprint('y', y)", f"y {true}")).accusations


def test_a_value_shown_in_another_unit_does_not_settle_its_magnitude():
    first = Ran("p = solve()\nprint(p.to('bar'))", "2.0 bar")
    assert not stale(SETUP, first, Ran("y = p.magnitude\nprint('y', y)", "y 200.0"))


def test_variables_that_a_with_block_is_handed_by_name_come_from_its_report():
    source = "t = 99\nwith solve.using('t,w'):\n    area = t * w"
    for report, area in [("t = 8mm\nw = 50mm", 400), ("done", None)]:
        followed = follow_notebook(notebook_of(SETUP, Ran(source, report)))
        value = followed.trace.after[followed.cells[-1]]["area"].value
        assert (value and value.m_as("mm^2")) == area


def test_a_root_is_taken_from_its_saved_output():
    first = Ran("from scipy.optimize import fsolve\nz = fsolve(lambda z: z * z - 2, 1)\nprint(z)", "[1.41421356]")
    assert certainties(observed(first, Ran("print(f'{10 * z[0]:.2f} m')", "14.14 m"))) == {"HOLDS"}
    assert stale(first, Ran("print(f'{10 * z[0]:.2f} m')", "17.32 m"))


def test_a_default_format_may_round_a_ratio():
    source = "ureg.formatter.default_format = '.2f~P'\nprint(2 * ureg.m / (3 * ureg.m))"
    assert certainties(observed(SETUP, Ran(source, "0.67"))) == {"HOLDS"}


def test_a_count_on_the_edge_of_rounding_is_only_suspected():
    cell = Ran("import math\nprint('bars', math.ceil(6*m / (300*mm)))", "bars 21")
    assert certainties(observed(STRUCTURAL, cell)) == {"SUSPECTED"}


def test_each_value_says_how_far_it_may_be_off():
    followed = follow_notebook(notebook_of(SETUP, Ran("a = solve()\nprint(f'{a:.1f}')", "2.5"), "b = 4 * a"))
    b = followed.trace.after[followed.cells[-1]]["b"]
    assert (b.value, b.error) == (10, pytest.approx(0.2))


def with_last_cell(notebook, **changes):
    return replace(notebook, cells=(*notebook.cells[:-1], replace(notebook.cells[-1], **changes)))


@pytest.mark.parametrize(("force", "certainty"), [(12.0, "HOLDS"), (18.0, "PROVED")])
def test_a_kernels_values_are_treated_like_saved_outputs(force, certainty):
    values = Variable("k", 3.0, (("kilonewton", 1), ("meter", -1))), Variable("F", force, (("kilonewton", 1),))
    notebook = with_last_cell(notebook_of(SETUP, "k = solve()\nF = k * 4 * ureg.m"), values=values)
    assert certainties(compare_outputs(follow_notebook(notebook))) == {certainty}


def test_a_saved_error_is_undecided():
    notebook = with_last_cell(notebook_of("x = 1 + y"), outputs=(Output(OutputKind.ERROR, "NameError: y"),))
    (row,) = compare_outputs(follow_notebook(notebook))
    assert (row.certainty.name, "NameError" in row.message) == ("UNDECIDED", True)


WELL_KEPT = Ran("b = 2.0  # m, given\nA = b * b  # m^2\nprint(f'A = {A:.1f} m^2')", "A = 4.0 m^2", count=1)


def test_a_well_kept_notebook_passes_with_its_figures():
    figure = Ran("import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\nax.plot([0, b], [0, A])", count=2)
    assert audit(WELL_KEPT, figure).verdict == "PASS"


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("V = A * b  # m^3", "never run"),
        (Ran("V = (A *", count=2), "syntax error"),
        (Ran("%%octave\nV = 3", count=2), "%%octave"),
        (Ran("import lib\nprint(lib.volume(A))", "8.0", count=2), "volume()"),
        (Ran("import lib\nassert lib.limit() > A", count=2), "limit()"),
        (Ran("import lib\nlib.require(A < 3)", count=2), "require()"),
        (Ran("import lib\nif lib.ready():\n    print('fine')", "fine", count=2), "Could not follow"),
        (Ran("%run loads.py", count=2), "%run"),
        (Ran("print('done')", "A = 5.0", count=2), "could not be matched"),
    ],
)
def test_nothing_unfollowed_lets_a_notebook_pass(cell, message):
    reviewed = audit(WELL_KEPT, cell)
    assert (reviewed.verdict, reviewed.accusations) == ("PARTIAL", [])
    assert message in repr(reviewed)
