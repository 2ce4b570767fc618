import os
import subprocess
import sys
from pathlib import Path

import pytest
from shell.samples import CASE, SOUND, WRONG

from engverify import batch, catalogue

VAGUE = "it works"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("claims", "options", "code"),
    [
        ([SOUND], [], 0),
        ([SOUND, WRONG], [], 1),
        ([VAGUE], [], 1),
        (["2 m +", WRONG], [], 2),
        ([VAGUE], ["--fail-on", "contradicted"], 0),
        ([WRONG], ["--fail-on", "contradicted"], 1),
    ],
)
def test_exit_status(cli, claims, options, code):
    assert cli("check", *options, *(f"--claim={claim}" for claim in claims)).code == code


def test_results_come_in_the_order_given_and_an_unusable_one_stops_nothing(cli):
    write("a.md", CASE)
    write("-b.md", CASE)
    write("claims.txt", f"{WRONG}\n\n9^9^9 = 1\n2 + 2 = 4\n")
    arguments = ["--claim", SOUND, "a.md", "gone.md", "--claims-from", "claims.txt", "--direct", "--format", "json"]
    results = cli("check", *arguments, "a.md", "--", "-b.md").objects
    assert [(each["target"], each.get("verdict")) for each in results] == [
        (SOUND, "PASS"),
        ("a.md", "PASS"),
        ("gone.md", None),
        (WRONG, "BLOCKED"),
        ("9^9^9 = 1", None),
        ("2 + 2 = 4", "PASS"),
        ("a.md", "PASS"),
        ("-b.md", "PASS"),
    ]
    assert set(results[2]) == {"target", "error"}
    assert "claims.txt:3" in results[4]["error"]
    assert {(row["at"]["file"], row["at"]["line"]) for row in results[5]["findings"] if row["at"]} == {
        ("claims.txt", 4)
    }


def test_a_fault_on_one_target_does_not_end_the_batch(cli, monkeypatch):
    real = batch.verify_artifact
    monkeypatch.setattr(batch, "verify_artifact", lambda artifact, *rest: real(artifact, *rest) or 1 / 0)
    run = cli("check", "--format=json", "--claim", WRONG, "--claim", SOUND)
    assert (run.code, run.objects[1]["verdict"]) == (2, "PASS")
    assert "internal error" in run.objects[0]["error"]


def test_a_folder_accounts_for_everything_in_it(cli):
    for name in ("b.md", "deep/a.md", ".hidden/c.md", "sources/spec.md", "env/lib/d.md"):
        write(name, CASE)
    for name in ("README.md", "notes.md", "calc.py", "calc.ipynb", "env/pyvenv.cfg"):
        write(name, "Some words.")
    cli("check", "b.md", "--direct", "--report", "report.md")
    run = cli("check", ".", "--direct", "--format", "json")
    results = {Path(each["target"]).as_posix(): each.get("verdict") or each["error"] for each in run.objects}
    assert list(results) == ["b.md", "calc.ipynb", "calc.py", "notes.md", "deep/a.md"]
    assert "not a notebook" in results["calc.ipynb"]
    assert results["calc.py"] == "BLOCKED"
    assert "no conclusion" in results["notes.md"]
    assert (run.code, run.err.count("Skipped")) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to check"),
        (["--report", "case.md"], "'case.md' was taken as the path of --report"),
        (["2 + 2 = 4"], "a claim goes after --claim"),
        (["x" * 300], "no such file"),
        (["empty"], "holds no case"),
        (["blank.md"], "blank.md: the file is empty"),
        (["--claims-from", "blank.md"], "holds no claim"),
        (["--claims-from", "empty"], "empty: "),
        (["latin.md"], "latin.md:2: not UTF-8"),
        (["huge.md"], "larger than the limit"),
        (["case.md", "--direct", "case.md", "--blind"], "not allowed with"),
        (["case.md", "--sources", "gone"], "'gone' is not a folder"),
        (["case.md", "--report", "r.pdf"], "not as .pdf"),
        (["case.md", "case.md", "--report", "r.md"], "name a folder"),
        (["case.md", "--direct", "--report", "case.md"], "never replaces"),
    ],
)
def test_bad_input_gets_a_short_message(cli, arguments, message):
    Path("empty").mkdir()
    write("case.md", CASE)
    write("blank.md", "\n")
    write("huge.md", "x" * 2_000_001)
    Path("latin.md").write_bytes(b"a\n20 \xb0C")
    run = cli("check", *arguments)
    assert run.code == 2
    assert message in run.err


def test_each_input_gets_a_report_of_its_own(cli):
    run = cli("check", "--claim", "2 + 2 = 4", "--claim", "2 × 2 = 4", "--format", "json", "--report")
    assert len(run.objects) == 2
    assert sorted(path.name for path in Path("outputs").iterdir()) == [
        "2-2-4-2-verification.ipynb",
        "2-2-4-verification.ipynb",
    ]


def test_markdown_output(cli):
    lines = cli("check", "--claim", WRONG, "--format", "md").out.split("\n\n")
    assert lines[0] == "## Verdict: BLOCKED"
    assert lines[1].startswith("MACHINE_VERDICT: BLOCKED | FLAW: calculation_error | CONFIDENCE: 1.00 |")


@pytest.mark.parametrize("form", ["text", "md", "json"])
def test_no_escape_sequence_reaches_the_terminal(cli, form):
    run = cli("check", "--format", form, "--claim", "2 + 2 = 5 \x1b[2J\x9b2J", "\x1b[2J.md")
    assert not {"\x1b", "\x9b"} & set(run.out + run.err)


def test_output_survives_a_narrow_encoding():
    command = [sys.executable, "-m", "engverify", "check", "--claim", "√16 = 4"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert "√16".encode() in done.stdout


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import engverify.cli", "engverify.api IPython pint"),
        ("import engverify; engverify.load_ipython_extension", "engverify.api pint"),
        ("import engverify; engverify.verify('2 m + 2 m = 4 m')._repr_html_()", "engverify.blind IPython"),
    ],
)
def test_slow_imports_wait_until_they_are_needed(code, unwanted):
    done = subprocess.run([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True)
    assert done.returncode == 0
    assert not {*unwanted.split(), "pandas", "nbformat", "jupyter_client", "sympy"} & set(done.stdout.decode().split())


def test_explain_knows_every_rule_that_a_review_names(cli):
    findings = cli("check", "--claim", WRONG, "--format", "json").objects[0]["findings"]
    for rule in {finding["rule"] for finding in findings}:
        assert cli("explain", rule).out.startswith(rule)
        assert rule in cli("explain").out


def test_explain_suggests_a_name(cli):
    run = cli("explain", "quote-mvoed")
    assert run.code == 2
    assert "did you mean quote-moved" in run.err


def test_every_rule_has_a_bad_and_a_good_example():
    texts = {entry.name: entry.documentation for entry in catalogue.entries() if entry.group.startswith("Check")}
    assert texts
    assert [name for name, text in texts.items() if "\nBad:" not in text or "\nGood:" not in text] == []
