"""A short run of the fuzzer, and what longer runs have found."""

from pathlib import Path

import pytest
from sturdy.fuzzing import KINDS, fault_of, trials

from engverify import InputError, verify


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_input_is_checked_or_refused(kind):
    count = 150 if kind == "claim" else 12
    assert {fault for fault in trials(kind, 0, count) if fault != "slow"} <= {""}


def test_the_fuzzer_notices_a_fault(monkeypatch):
    monkeypatch.setattr("engverify.review.derive", lambda packet: 1 / 0)
    assert "ZeroDivisionError" in fault_of("1 + 1 = 2", {})


@pytest.mark.parametrize(
    "claim",
    [
        "4 × 5'/3\" = 21'-0\"",
        "σ₁ = 0:0 MPa; σ₃ = −25 MPa; τ = (σ₁ − σ₃)/0 = 50.5 MPa",
        "P = V^1e-300/R, so V = sqrt(P/R)",
        "x + 0:0 = x^2",
        "1 " + "square " * 1400 + "m = 1",
    ],
    ids=lambda claim: claim[:30],
)
def test_a_claim_that_once_crashed_or_hung(claim):
    assert fault_of(claim, {}) in ("", "slow")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (b'units = ["bay = 0 * m"]', "larger than zero"),
        ("jurisdiction = “Ontario”".encode(), "left double quotation mark"),
        ("budget =\u00a030".encode(), "no-break space"),
        (b"```toml\nbudget = 30\n```", "```toml"),
        ("budget = 30".encode("utf-16"), "save the file as UTF-8"),
        (b"units = " + b"[" * 5000, "nested"),
        (b"budget = " + b"9" * 5000, "digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_settings_name_the_cause(settings, cause):
    Path("engverify.toml").write_bytes(settings)
    with pytest.raises(InputError, match=cause):
        verify("2 bay = 15 m")


@pytest.mark.parametrize("claim", ["Given: L = 6 m", "Thanks, please review by Friday.", "Assume the beam is pinned."])
def test_work_that_asserts_nothing_is_not_called_verified(claim):
    report = verify(claim)
    assert (report.verdict, report.status) == ("BLOCKED", "unverifiable")
    assert [finding.rule for finding in report.findings if finding.material] == ["nothing-to-verify"]
