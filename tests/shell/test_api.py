from pathlib import Path

import pytest
from shell.samples import CASE, SOUND, WRONG

import engverify.review
from engverify import InputError, verify

SPEC = "# Beam specification BS-7\n\n## 2.1 Deflection\n\nThe deflection shall not exceed 20 mm.\n"
CITING = "The deflection shall not exceed 20 mm per spec.md §2.1"


@pytest.fixture
def case():
    Path("case.md").write_text(CASE, encoding="utf-8")
    return Path("case.md")


@pytest.fixture
def spec():
    Path("sources").mkdir()
    Path("sources/spec.md").write_text(SPEC, encoding="utf-8")
    return Path("sources/spec.md")


def during_review(monkeypatch, action):
    real = engverify.review.review
    monkeypatch.setattr(engverify.review, "review", lambda packet: (action(), real(packet))[1])


def test_a_claim_is_checked_directly():
    assert verify(SOUND).verdict == "PASS"
    report = verify(WRONG)
    assert (report.verdict, report.status, report.flaw) == ("BLOCKED", "contradicted", "calculation_error")
    assert report.to_dict()["mode"] == "direct"
    assert sorted(set(report.trail["check"])) == list(range(1, 9))


@pytest.mark.parametrize("given", ["case.md", Path("case.md"), CASE], ids=["name", "path", "text"])
def test_a_case_is_checked_blind_and_its_reasoning_is_withheld(case, given):
    report = verify(given)
    data = report.to_dict()
    assert (data["verdict"], data["mode"]) == ("PASS", "blind")
    assert 13 in data["intake"]["withheld_lines"]
    assert len(data["intake"]["packet_sha256"]) == 64
    assert "PRIVATE-MARKER" not in str(data) + report.to_markdown()


def test_both_modes_agree(case):
    assert verify(case, mode="direct").findings == verify(case, mode="blind").findings


def test_variables_are_seen_directly_and_never_blind():
    assert verify("a × b = 6", variables={"a": 2, "b": 3}).verdict == "PASS"
    assert verify("a × b = 6", variables={"a": 2, "b": 3}, mode="blind").verdict != "PASS"


@pytest.mark.parametrize("mode", ["direct", "blind"])
def test_units_come_from_the_settings(mode):
    Path("engverify.toml").write_text('units = ["pallet = 1200 * kg"]')
    assert verify("2 pallet = 2400 kg", mode=mode).verdict == "PASS"
    assert verify("2 pallet = 2000 kg", mode=mode).status == "contradicted"


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(case):
    expected = verify(case, mode="direct").findings
    case.write_text(CASE, encoding="utf-8-sig", newline="\r\n")
    assert verify(case, mode="direct").findings == expected


def test_a_claim_may_end_in_a_files_name(spec):
    assert verify("2 + 2 = 4 per spec.md").to_dict()["intake"]["artifact"]["file"] == "<claim>"


def test_no_report_holds_an_absolute_path(folder, case, spec, monkeypatch):
    for working_folder in (folder, folder / "sources"):
        monkeypatch.chdir(working_folder)
        for given in (folder / case, CITING):
            report = verify(given, sources=folder / "sources")
            for name in ("r.ipynb", "r.md", "r.json"):
                assert folder.parent.name not in report.save(folder / name).read_text(encoding="utf-8")


def test_a_case_that_changes_during_its_review_is_blocked(case, monkeypatch):
    during_review(monkeypatch, lambda: case.write_text(CASE.replace("22.5", "25.2"), encoding="utf-8"))
    report = verify(case, mode="direct")
    assert (report.verdict, [row.rule for row in report.findings if row.material]) == ("BLOCKED", ["quote-moved"])


def test_a_source_that_vanishes_during_the_review_blocks_it(spec, monkeypatch):
    assert verify(CITING).verdict == "PASS"
    during_review(monkeypatch, spec.unlink)
    assert [row.rule for row in verify(CITING).findings if row.material] == ["quote-moved"]


def test_a_fault_in_the_engine_blocks(monkeypatch):
    during_review(monkeypatch, lambda: 1 / 0)
    report = verify(SOUND)
    assert (report.verdict, report.findings[0].rule) == ("BLOCKED", "internal-error")


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (" ", {}, "empty"),
        (12, {}, "not a value of type int"),
        ("x = \udcff", {}, "character 5 is not valid"),
        ("gone.md", {}, "gone.md: no such file"),
        (Path(), {}, "is a folder"),
        (SOUND, {"mode": "quick"}, "mode must be"),
        (SOUND, {"sources": "gone"}, "'gone' is not a folder"),
        (SOUND, {"budget": -1}, "budget must be"),
    ],
)
def test_unusable_input(given, options, message):
    with pytest.raises(InputError, match=message):
        verify(given, **options)
