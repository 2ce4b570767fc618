"""Units of plain numbers and of magnitudes: each fault, beside a twin that must stay quiet."""

import pytest
from notebooks.building import Markdown, audit, doubts, proved

PINT = "import pint\nu = pint.UnitRegistry()\n"
BEAM = "w = 14  # kN/m\nL = 5.2  # m\nb = 250  # mm\nh = 480  # mm\n"

SLIPS = {
    "a missing thousand": ("wrong-unit-label", BEAM + "A = b * h{}  # m2", "", " / 1e6"),
    "brackets within a unit after words": (
        "wrong-unit-label",
        "c = 4180  # specific heat in J/(kg K)\nm = 60  # kg\ndT = 35  # K\nQ = m * c * dT{}  # kJ",
        "",
        " / 1000",
    ),
    "a wrong power": ("wrong-unit-label", BEAM + "I = b * h**{} / 12  # mm^4", "2", "3"),
    "a wrong power under a coefficient": ("wrong-unit-label", BEAM + "M = 0.086 * w * L**{}  # kN·m", "3", "2"),
    "brackets beside an unlabelled count": (
        "wrong-unit-label",
        "F = 90  # kN\nA = 0.3  # m2\nlegs = 4\nq = F / {}  # kPa",
        "legs * A",
        "(legs * A)",
    ),
    "a label in a print": ("wrong-unit-label", BEAM + 'print(f"shear {{w * L / 2:.1f}} {}")', "N", "kN"),
    "a label in a caption": ("wrong-unit-label", BEAM + 'print("Shear [{}]:", round(w * L / 2, 1))', "kN/m", "kN"),
    "a print that converts": (
        "wrong-unit-label",
        BEAM + 'Z = b * h{} / 6\nprint("%.0f cm3" % (Z / 1e3))',
        "",
        "**2",
    ),
    "a suffix": ("wrong-unit-label", "run_ft = 40\nrun_mm = run_ft * {}", "25.4", "304.8"),
    "a comment on the line above": (
        "wrong-unit-label",
        "# flow, m3/h\nq = 54\n# bore area, m2\na = 0.012\nv = q / a{}  # m/s",
        "",
        " / 3600",
    ),
    "a magnitude in another unit": (
        "wrong-unit-label",
        PINT + 'p = 3.2 * u.bar\nprint(f"{{p{}.magnitude:.0f}} kPa")',
        "",
        ".to('kPa')",
    ),
    "a quantity of another dimension": (
        "wrong-unit-label",
        PINT + "t = 8 * u.mm\nrho = 7850 * u.kg / u.m**3\na = 2 * u.m**2\nmass = rho * t{}  # kg",
        "",
        " * a",
    ),
    "a sum": ("unlike-units", BEAM + "top = L + h{}", "", " / 1000"),
    "a comparison": ("unlike-units", "sag = 0.021  # m\nlimit = 18  # mm\nok = sag{} < limit", "", " * 1000"),
    "quantities": ("unlike-units", PINT + "x = 3 * u.m + 2 * u.{}", "s", "ft"),
    "a power added to a gain": (
        "unlike-units",
        "from math import log10\np = 250  # mW\ngain = 14  # dBi\nout = {} + gain  # dBm",
        "p",
        "10 * log10(p)",
    ),
    "a ratio with a dimension": ("unlike-units", BEAM + "M_cap = 60  # kNm\nutil = w * L{} / 8 / M_cap", "", "**2"),
    "a length into atan": ("unlike-units", BEAM + "import math\nx = math.atan(h {} b)", "*", "/"),
    "degrees into cos": (
        "wrong-angle-unit",
        "from math import *\nlean = 32  # deg\nc = cos({})",
        "lean",
        "radians(lean)",
    ),
    "an unlabelled angle": ("wrong-angle-unit", "from math import *\ntheta = 35\nc = tan(theta{})", "", " * pi / 180"),
    "degrees into exp": (
        "wrong-angle-unit",
        "from math import *\nlap = 165  # degrees\nr = exp(0.3 * {})",
        "lap",
        "radians(lap)",
    ),
    "radians converted again": (
        "wrong-angle-unit",
        "from math import *\na = atan(0.4)\nc = sin({})",
        "radians(a)",
        "a",
    ),
    "a fourth power": (
        "temperature-not-absolute",
        "T = 310  # degC\nq = 5.67e-8 * {}**4  # W/m2",
        "T",
        "(T + 273.15)",
    ),
    "a reading over its own difference": (
        "temperature-not-absolute",
        "T_cold = 4  # °C\nT_hot = 38  # °C\ncop = 0.5 * (T_cold{}) / (T_hot - T_cold)",
        "",
        " + 273.15",
    ),
    "a ratio of readings": (
        "temperature-not-absolute",
        "T1 = 18  # °C\nT2 = 64  # °C\nr = {}",
        "T2 / T1",
        "(T2 + 273) / (T1 + 273)",
    ),
    "the gas law": (
        "temperature-not-absolute",
        "p = 2e5  # Pa\nT = 40  # deg C\nrho = p / (287 * {})  # kg/m3",
        "T",
        "(T + 273.15)",
    ),
    "a reading relabelled": (
        "temperature-not-absolute",
        PINT + "t = u.Quantity(60, 'degC')\nT = u.Quantity(t{}.magnitude, 'K')",
        "",
        ".to('K')",
    ),
}

TRAPS = {
    "not radians or seconds": "V_sec = 240\nI = 5  # A\nq = 80  # W/m2\nA = 2  # m2\nq_rad = q * A\nP = V_sec * I  # W",
    "subscripts": "f_s = 240\nP_in = 12  # kW\nz_m = 3\nx_bar = 0.4\nP_out = 0.9 * P_in  # kW\nk = f_s + z_m + x_bar",
    "coefficients that look like conversions": BEAM + "I = b * h**3 / 12  # mm4\nlimit = L * 1000 / 180  # mm",
    "a name set from itself": "gap = 12  # mm\ngap = gap / 1000  # m\nL = 2  # m\ntotal = L + gap  # m",
    "a comment on an operand": "area = 0.002  # m2\npull = 4e8 * area  # Pa\nF = 900  # N\nspare = pull - F",
    "an equivalent in a comment": "v = 25  # m/s, 90 km/h\nt = 4  # s\nd = v * t  # m",
    "pounds as force": "P = 800  # lbs\nA = 2  # in^2\ns = P / A  # psi",
    "revolutions": "from math import pi\nn = 1450  # rpm\nT = 30  # N m\nP = T * n * 2 * pi / 60  # W",
    "gravity typed in": "mass = 70  # kg\nweight = mass * 9.81  # N",
    "an unlabelled number": "rho = 998\nV = 3  # m3\nm = rho * V  # kg",
    "a heating value typed in": "heat = 4e6  # Btu\ngas = heat / 1000  # ft^3",
    "a density typed in": "V = 40  # L\nm = 0.83 * V  # kg",
    "a stress typed in": BEAM + "f_y = 500  # MPa\nA_min = 1.4 * b * h / f_y  # mm2",
    "a phasor": "from cmath import *\nV = 230  # V\nZ = 10 * exp(0.5j)\nI = V / Z\nprint(f'{abs(I):.1f} A')",
    "a named conversion": "E = 5e4  # kJ\nkwh_per_kj = 2.778e-4  # conversion factor\nQ = E * kwh_per_kj  # kWh",
    "a comprehension": "rows = [(2, 1.5), (3, 0.5)]\nW = sum(m for m, _ in rows)  # t\n"
    "z = sum(m * y for m, y in rows) / W  # m",
    "decibels": "from math import log10\nd = 9  # km\nloss = 98.5 + 20 * log10(d)  # dB\n"
    "tx = 20  # dBm\nrx = tx - loss  # dBm",
    "a percentage of quantities": PINT + "e = 100 * (3 * u.kW) / (4 * u.kW)\nprint(f'{e.magnitude:.0f} %')",
    "a temperature difference": "rise = 12  # °C\nT_hot = 80  # °C\nT_cold = 60  # °C\nr = rise / (T_hot - T_cold)",
    "a comment that heads several lines": "# Geometry, mm\nn = 4\nd = 20\nF = 8  # kN\neach = F / n  # kN",
    "a half inside a conversion": "D = 150  # mm\nA = 3.1416 * (D / 2000)**2  # m2",
    "ten for gravity": "M = 5  # t\nF = M * 10  # kN",
    "a day left unsaid": "E = 12  # kWh\nprice = 0.3  # $/kWh\ncost = E * price * 365  # $/yr",
    "a rate in words": "n = 6  # air changes per hour\nV = 300  # m3\nQ = n * V  # m3/h",
    "a strip typed in": "d = 20  # mm\ns = 150  # mm\nA = 0.785 * d**2 * 1000 / s  # mm2",
    "a strip": "# per metre run\nq = 5  # kPa\nL = 4  # m\nV = q * L / 2  # kN",
}


@pytest.mark.parametrize(("rule", "code", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_slip_is_proved_and_its_twin_is_quiet(rule, code, wrong, right):
    assert proved(audit(code.format(wrong))) == [rule]
    assert doubts(audit(code.format(right))) == []


@pytest.mark.parametrize("code", TRAPS.values(), ids=TRAPS)
def test_sound_idiom_is_quiet(code):
    assert doubts(audit(code)) == []


def test_finding_gives_the_right_value_and_what_it_goes_into():
    (finding,) = audit(BEAM + "A = b * h  # m2\nV = A * L  # m3").accusations
    assert finding.corrected == "0.12 m2"
    assert [at.line for at in finding.affects] == [6]


def test_markdown_labels_an_input():
    cells = Markdown("The span is $L = 6$ m and the gap $g = 15$ mm."), "L = 6\ng = 15\ntotal = L + g"
    assert proved(audit(*cells)) == ["unlike-units"]


def test_empirical_formula_is_noted_with_its_units():
    reviewed = audit("fc = 30  # MPa\nE = 4700 * fc**0.5  # MPa")
    assert doubts(reviewed) == []
    assert any("taken to give MPa from MPa" in finding.message for finding in reviewed.review.findings)


def test_decimal_that_may_be_a_length_is_only_suspected():
    reviewed = audit("q = 4  # kPa\nL = 6  # m\nF = 0.6 * q * L  # kN")
    assert (doubts(reviewed), proved(reviewed)) == (["wrong-unit-label"], [])
