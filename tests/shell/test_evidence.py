"""Reports as evidence: typeset working, proofs that run, the HTML and CSV forms, staleness, recheck and the panel."""

import csv
import json
import re
import shutil
import threading
from pathlib import Path

import nbformat
import pytest
from markdown_it import MarkdownIt
from reportlab.pdfgen.canvas import Canvas
from shell.samples import CASE, SOUND, WRONG

import engverify
from engverify.model.findings import Check
from engverify.model.pins import Pin
from engverify.panel.passages import passage_at
from engverify.report.freshness import Watch, hash_of

CITED = "Per EIS-310 §3, a voltage drop of 3.5% is acceptable"
HOSTILE = '=2 + 2 = 5 <script>alert(1)</script> [a](http://x.test) ![b](http://x.test/b.png) """; import os'


@pytest.fixture
def sources(repository):
    shutil.copytree(repository / "sources", "sources")
    return Path("sources/EIS-310.md")


def test_the_terminal_underlines_the_wrong_number():
    lines = repr(engverify.verify("L = 6 m; A = 2 m × L = 13 m², roughly")).splitlines()
    row = next(index for index, line in enumerate(lines) if "^" in line)
    start, end = lines[row].index("^"), lines[row].rindex("^") + 1
    assert lines[row - 1][start:end] == "13 m²"
    assert lines[row - 2].startswith("  <claim>:1:24: P0 contradicted:")


@pytest.mark.parametrize("written", ["15.2e6 mm³", "15.2 × 10⁶ mm³", "15,200,000 mm³"])
def test_a_wrong_number_is_underlined_however_it_is_written(written):
    card = engverify.verify(f"S = 300 mm × (500 mm)²/6 = {written}")._repr_html_()
    assert f">{written}</u>" in card
    assert "10<sup>7</sup>" in card


def test_the_card_reads_right_with_its_styles_removed():
    card = engverify.verify(WRONG)._repr_html_()
    text = re.sub(r"<sup>(.*?)</sup>", r"^\1", card)
    text = re.sub(r"<[^>]+>|&thinsp;", "", text).replace("&nbsp;", " ")
    assert "M = ((wL^2) / (8)) = ((5 kN/m × (6 m)^2) / (8)) = 22.5 kN·m" in text
    assert "✗ Calculation" in text


def test_a_one_line_pass_is_two_lines():
    card = engverify.verify("2 m × 3 m = 6 m²")._repr_html_()
    assert card.partition("<summary")[0].count("<div") == 2


def code_cells(claim):
    notebook = nbformat.read(engverify.verify(claim).save("report.ipynb"), as_version=4)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize(
    "claim",
    [
        WRONG,
        "0.9 × 50 ksi × 224 in³ = 840 kip-ft",
        "150 pcf × 0.5 ft = 75 psf",
        "10 kN × sin(30°) = 5 kN",
        "√(3² + 4²) = 5",
        "20 × log10(200) = 46.0",
        "2 kg × 4186 J/(kg·K) × (80 °C − 20 °C) = 502 kJ",
        "12 kN / 16 kN = 75%",
        "0.99 × 0.95 = 94.05%",
        "100 psig = 114.7 psia",
        "50 psia = 35.3 psig",
        "(100 psig)/(50 psig) = 1.773",
        "12e-6 /°C × 10 m × 40 °C = 4.8 mm",
        "-30 dBm = 1 μW",
        "100 mW = 20 dBm",
        "0 dBW = 30 dBm",
        "-10 dBm + -10 dBm = -7 dBm",
        "0 dBm - 0.35 dB/km × 20 km = -7 dBm",
        "max(1 m, 2 m, 3 m) = 3 m",
    ],
)
def test_each_proof_runs_without_us_and_can_fail(claim):
    preamble, proof, _ = code_cells(claim)
    assert "engverify" not in preamble + proof
    exec(f"{preamble}\n{proof}", {})
    with pytest.raises(AssertionError):
        exec(f"{preamble}\n{proof.replace('confirm(', 'confirm(1.1 * ')}", {})


def test_a_proof_is_as_tight_as_the_digits_reported():
    preamble, proof, _ = code_cells("0.9999 × 0.9995 = 0.99940")
    with pytest.raises(AssertionError):
        exec(f"{preamble}\n{proof.replace('0.9995', '0.9999')}", {})


@pytest.mark.parametrize(
    "script",
    [
        "import math\nd = 20  # mm\nA = math.pi * (d - 2)**2 / 4  # mm2",
        "import pint\nu = pint.UnitRegistry()\nw = 5 * u.kN / u.m\nL = 6 * u.m\nM = (w * L**2 / 8).to('kN*m')",
    ],
)
def test_the_steps_of_a_script_are_redone_too(script):
    Path("calc.py").write_text(script)
    preamble, proof, _ = code_cells("calc.py")
    exec(f"{preamble}\n{proof}", {})
    assert "confirm(" in proof


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("sin²x + cos²x = 1", True),
        ("(a+b)² = a² + b²", False),
        ("Q = Av; A = πD²/4; v = 4Q/(πD²)", True),
        ("σ = M/S, so S = σ/M", False),
        ("E = 1/2 m v², so v = √(2E/m)", True),
        ("σ = M/S; S = bh²/6; σ = 6M/(bh²)", True),
        ("∫ x² dx = x³/3", True),
        ("∫ sin(x) dx = cos(x)", False),
        ("y = x³; dy/dx = 3x", False),
        ("|x| = x", False),
    ],
)
def test_algebra_is_tested_again_in_plain_sympy(claim, holds):
    preamble, proof, _ = code_cells(claim)
    assert f"expected={holds}" in proof
    exec(f"{preamble}\n{proof}", {})
    with pytest.raises(AssertionError):
        exec(f"{preamble}\n{proof.replace('expected=', 'expected=not ')}", {})


def test_a_step_that_needs_a_rule_of_ours_is_named_and_not_redone():
    assert len(code_cells("57000 × √(4000 psi) = 3605 ksi")) == 1
    assert "is not redone" in Path("report.ipynb").read_text()


def test_users_text_stays_text_in_the_page_and_the_spreadsheet():
    report = engverify.verify(HOSTILE)
    page = report.save("report.html").read_text()
    assert not re.search(r"<script|<img|<a |<link", page)
    assert page.count("MACHINE_VERDICT") == 1
    rows = list(csv.reader(report.save("trail.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == len(report.findings) + 1
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)


@pytest.mark.parametrize("name", ["report.html", "trail.csv"])
def test_an_untouched_form_is_replaced_and_an_edited_one_is_kept(name):
    report = engverify.verify(WRONG)
    report.save(name)
    path = report.save(name)
    path.write_text(path.read_text(encoding="utf-8").replace("22.5", "22.6"), encoding="utf-8")
    with pytest.raises(engverify.InputError, match="edited"):
        report.save(name)


def test_the_report_gives_each_quote_with_its_files_hash(sources):
    text = MarkdownIt().enable("table").render(engverify.verify(CITED).to_markdown())
    quoted = text.partition("Quoted Lines")[2]
    assert hash_of(sources) in quoted
    assert "shall not exceed 3%" in quoted
    assert re.search(r"pint \d", quoted)


def test_a_report_is_stale_once_a_variable_that_it_used_changes():
    namespace = {"w": 5, "L": 6, "other": 1}
    report = engverify.verify("M = wL²/8 = 22.5", variables=namespace)
    namespace["other"] = 2
    assert report
    namespace["L"] = 7
    assert (report.stale, bool(report)) == (["L has changed"], False)
    assert "STALE" in report._repr_html_()
    assert report.again().verdict == "BLOCKED"


def test_a_magic_watches_its_placeholders_and_fills_them_again(ipython):
    ipython.run_cell("side = 3")
    report = ipython.run_cell("%verify {{side}} × 4 = 12", store_history=True).result
    ipython.run_cell("side = 5")
    assert (report.verdict, report.stale, report.again().verdict) == ("PASS", ["side has changed"], "BLOCKED")


def test_tab_completes_the_options(ipython):
    assert set(ipython.complete("--p", "%verify --p", len("%verify --p"))[1]) >= {"--panel"}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text, None),
        (lambda text: "\n\n" + text, "has moved to line 19"),
        (lambda text: text.replace("exceed 3%", "exceed 4%"), "line 17: its text differs"),
        (lambda text: text + "\nA new remark.\n", "sources/EIS-310.md has changed"),
    ],
)
def test_recheck_says_how_a_source_changed(cli, sources, change, said):
    saved = engverify.verify(CITED).save()
    sources.write_text(change(sources.read_text()))
    run = cli("recheck", str(saved))
    assert (run.code, run.out.split()[0]) == ((1, "VOID") if said else (0, "CURRENT"))
    assert (said or "") in run.out


def test_recheck_follows_a_case_from_another_folder_and_runs_no_code(cli, monkeypatch, folder):
    Path("case.md").write_text(CASE)
    saved = engverify.verify("case.md", mode="direct").save().resolve()
    monkeypatch.chdir(folder.parent)
    assert cli("recheck", str(saved)).out.startswith("CURRENT")
    notebook = nbformat.read(saved, as_version=4)
    notebook.cells[-1].source = "open('ran', 'w')"
    nbformat.write(notebook, saved)
    (folder / "case.md").write_text(CASE.replace("22.5", "25.2"))
    said = cli("recheck", str(saved)).out
    assert all(part in said for part in ("has been edited", "case.md has changed", "text differs", "gives BLOCKED"))
    assert not list(folder.parent.rglob("ran"))


def test_recheck_uses_the_variables_of_the_time_and_sees_a_forged_verdict(cli):
    saved = engverify.verify("M = wL²/8 = 25.2", variables={"w": 5, "L": 6}).save("report.json")
    assert cli("recheck", str(saved)).code == 0
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"verdict": "PASS"}))
    assert "gives BLOCKED, not PASS" in cli("recheck", str(saved)).out


def test_recheck_refuses_what_is_no_report(cli):
    Path("other.ipynb").write_text("{}")
    assert cli("recheck", "other.ipynb").code == 2


def test_the_panel_filters_shows_the_source_and_verifies_again(sources):
    panel = engverify.verify(CITED).panel()
    assert all(part in panel.detail.value for part in ("shall not exceed 3%", "Demand against limit"))
    panel.check.value = Check.FACTORS
    assert len(panel.findings.options) == 1
    sources.write_text(sources.read_text().replace("exceed 3%", "exceed 4%"))
    shares = []
    panel.progress.observe(lambda change: shares.append(change.new), "value")
    panel.verify_again.click()
    panel.work.thread.join()
    assert shares and shares == sorted(shares)
    assert "PASS" in panel.heading.value
    assert "text/html" in panel._repr_mimebundle_()


def test_the_panel_names_the_running_cell_and_stop_leaves_it_as_it_was():
    Path("calc.py").write_text("import os, time\nwhile os.path.exists('wait'):\n    time.sleep(0.1)\nx = 2")
    report = engverify.verify("calc.py", run=True)
    Path("wait").touch()
    panel, running = report.panel(), threading.Event()
    panel.status.observe(lambda change: "Running cell 1 of 1" in change.new and running.set(), "value")
    panel.verify_again.click()
    assert running.wait(120)
    assert (panel.stop.layout.display, panel.export.disabled) == (None, True)
    panel.stop.click()
    panel.work.thread.join()
    assert (panel.report is report, panel.verify_again.disabled) == (True, False)
    assert "Stopped" in panel.status.value


def test_a_pdf_is_shown_as_its_page_only_while_it_is_unchanged():
    canvas = Canvas("spec.pdf")
    canvas.drawString(72, 700, "The gap shall not exceed 4 mm.")
    canvas.save()
    report, pin = engverify.verify(SOUND), Pin("spec.pdf", 1, "The gap shall not exceed 4 mm.", page=1)
    report.watch = Watch({"spec.pdf": (Path("spec.pdf"), hash_of(Path("spec.pdf")))})
    assert "data:image/png" in passage_at(pin, report)
    Path("spec.pdf").write_bytes(b"changed")
    assert "<mark" in passage_at(pin, report)
