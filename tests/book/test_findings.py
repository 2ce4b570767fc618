"""How sure a finding of the book is, what it says, and what it may never do."""

import subprocess
import sys

import pytest
from book.twins import blocks, findings

import engverify
from engverify import book
from engverify.derive import ledger
from engverify.derive.formulas import Formulas
from engverify.gate import Verdict

CLAIMS = [text for _, way, *texts in blocks() if way == "claim" for text in dict.fromkeys(texts)]


def test_a_near_miss_is_partial_and_gives_the_right_value():
    [found] = findings("claim", "Simply supported span: M = 5 kN/m × (6 m)² / 12 = 15 kN·m")
    assert (found.outcome, found.severity, found.corrected) == ("partial", "P2", "22.5 kN·m")


def test_a_near_miss_of_a_formula_that_the_text_names_is_contradicted():
    code = "E = 200e3; K = 1; L = 4000; r = 40\nFe = math.pi**2*E/(K*L/r)"
    assert [each.outcome for each in findings("code", code)] == ["partial"]
    assert [each.outcome for each in findings("code", code + "  # Euler")] == ["contradicted"]


def test_an_unconfirmed_entry_says_so_and_stays_at_p2():
    assert not book.formulas()["slenderness"].confirmed_by
    [found] = findings("code", "K = 0.8; L = 4000; r = 40\nslenderness = r/(K*L)  # slenderness ratio")
    assert found.severity == "P2" and "not been confirmed" in found.message


def test_a_misstated_formula_in_the_evidence_is_pinned():
    case = (
        "Q: A simply supported beam spans 6 m and carries 10 kN/m. What is the maximum moment?\n"
        "E: The midspan moment is M = wL²/12, where w is the load per length and L the span.\n"
        "C: The moment is 10 × 6²/12 = 30 kN·m."
    )
    [found] = findings("case", case)
    assert "30 kN·m" in found.at.quote and any("wL²/12" in pin.quote for pin in found.evidence)


def test_a_slip_in_a_function_is_pinned_in_the_function():
    code = "def euler_load(E, I, L):\n    return math.pi**2*E*I/L\nE = 2e5; I = 8e6; L = 3000\nP = euler_load(E, I, L)"
    [found] = findings("code", code)
    assert "return" in found.at.quote and "P = " in found.evidence[0].quote


@pytest.mark.parametrize("claim", CLAIMS)
def test_the_book_never_raises_a_verdict_or_the_confidence(claim, monkeypatch):
    with_book = engverify.verify(claim)
    monkeypatch.setattr(ledger, "consult_book", lambda *_: Formulas())
    without = engverify.verify(claim)
    assert list(Verdict).index(with_book.verdict) <= list(Verdict).index(without.verdict)
    assert with_book.confidence <= without.confidence


def test_bare_arithmetic_loads_no_book_and_a_worded_claim_no_sympy():
    script = (
        "import sys, engverify\n"
        "engverify.verify('5 × 6²/12 = 15')\n"
        "assert 'engverify.book' not in sys.modules\n"
        "engverify.verify('kinetic energy = 0.5 × 2 kg × (3 m/s)² = 9 J')\n"
        "assert 'engverify.book' in sys.modules and 'sympy' not in sys.modules\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_working_that_triples_at_each_step_is_not_written_out():
    assert findings("code", "x = 2.0\n" + "x = x*x/x\n" * 80 + "moment = x*x") == []
    assert findings("code", "def f(x):\n    return x*x/x\ny = 2.0\nmoment = " + "f(" * 30 + "y*1.0" + ")" * 30) == []
