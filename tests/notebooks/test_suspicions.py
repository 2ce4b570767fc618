"""Errors that keep their dimensions: suspected from the code, and proved only where the notebook settles them."""

import pytest
from notebooks.building import Markdown, audit, doubts, proved

SECTIONS = "b_1 = 80\nh_1 = 200\nb_2 = 60\nh_2 = 150\nk = 1.4\n"
STEEL = "A_calc = 310\nA_min = 1.3 * 300\n"
POWERS = "P_in = 9000  # W\nP_iron = 240  # W\nP_fan = 90  # W\nP_gap = P_in - P_iron\n"

SLIPS = {
    "a power": ("formula-copied-with-change", SECTIONS + "I_1 = b_1 * h_1**3 / 12\nI_2 = b_2 * h_2**{} / 12", "2", "3"),
    "a name left behind": (
        "formula-copied-with-change",
        SECTIONS + "r_1 = b_1 * h_1 / (b_1 + h_1)\nr_2 = b_2 * h_2 / (b_2 + {})",
        "h_1",
        "h_2",
    ),
    "a factor": (
        "formula-copied-with-change",
        SECTIONS + "u = 2*b_1 + 2*h_1 + 3.1*4*k\ndef again(b_1, h_1, k):\n    u = 2*b_1 + 2*h_1 + 3.1*{}k",
        "",
        "4*",
    ),
    "brackets": (
        "formula-copied-with-change",
        SECTIONS + "x = b_1 * 2 ** ((k - 1) / k)\ny = 3 + h_2 ** ({} / k)",
        "k - 1",
        "(k - 1)",
    ),
    "a choice bypassed": ("governing-value-ignored", STEEL + "A = max(A_calc, A_min)\nn = {} / 113", "A_calc", "A"),
    "a limit unused": ("governing-value-ignored", "d = 400\ns_max = 0.75 * d\ns = {}\nn = 4000 / s", "350", "250"),
    "a lower bound": ("wrong-end-governs", STEEL + "A = {}(A_calc, A_min)", "min", "max"),
    "capacities": ("wrong-end-governs", "N_Rd_bolt = 80\nN_Rd_plate = 95\nN = {}(N_Rd_bolt, N_Rd_plate)", "max", "min"),
    "an input": ("input-changed-midway", "d = 450\nz = 0.9 * d\nd = {}\nr = 7 * z * d", "500", "450"),
    "a loss": ("loss-counted-twice", POWERS + "P_out = 0.97 * P_gap - P_fan{}", " - P_iron", ""),
}

TRAPS = {
    "a second case": "q = 5\nM1 = q * 2\nq = 8\nM2 = q * 2\ngain = M2 / M1",
    "a name used for something else": "t = 8  # mm\nA = 40 * t\nt = 30  # s\nrate = A * t",
    "cover on both faces": "h = 300  # mm\nc = 40  # mm\nd = h - c\nz = d - c",
    "a cap on a demand": "V_Ed = 80\nV_max = 60\nV = min(V_Ed, V_max)",
    "other data in the same formula": "G = 4\nQ = 3\nw_1 = 1.35 * G + 1.5 * Q\nw_2 = 1.0 * G + 1.5 * Q",
}


@pytest.mark.parametrize(("rule", "code", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_slip_is_suspected_and_its_twin_is_quiet(rule, code, wrong, right):
    reviewed = audit(code.format(wrong))
    assert (doubts(reviewed), proved(reviewed)) == ([rule], [])
    assert doubts(audit(code.format(right))) == []


@pytest.mark.parametrize("code", TRAPS.values(), ids=TRAPS)
def test_sound_idiom_is_quiet(code):
    assert doubts(audit(code)) == []


def test_comment_proves_the_wrong_end():
    assert proved(audit("a = 3\nb = 5\nc = min(a, b)  # the greater of the two")) == ["wrong-end-governs"]
    assert doubts(audit(STEEL + "A = min(A_calc, A_min)  # the lesser of the two")) == []


def test_markdown_proves_the_wrong_end():
    text = Markdown("## Cover\nThe cover is the greater of the bar size and 25 mm.")
    assert proved(audit(text, "bar = 16\ncover = min(bar, 25)")) == ["wrong-end-governs"]
    assert doubts(audit(text, "bar = 16\ncover = max(bar, 25)")) == []


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("wrong-end-governs", "A = min(A_calc, A_min)\nprint('OK' if A <= {} else 'NG')"),
        ("governing-value-ignored", "A = max(A_calc, A_min)\nprint('OK' if A_calc <= {} else 'NG')"),
    ],
)
def test_verdict_that_flips_proves_a_suspicion(rule, code):
    assert proved(audit(STEEL + code.format(340))) == [rule]
    assert proved(audit(STEEL + code.format(450))) == []
