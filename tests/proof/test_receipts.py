import json
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from proof.helpers import claims, commit, git, in_turn, ledger, printing, python, write

from engverify.proof.process import execute


def metric(command, threshold="< 2 s", pattern=r"took ([\d.]+)"):
    return {"type": "metric", "command": command, "pattern": pattern, "threshold": threshold}


def test_the_line_is_exact(cli):
    run = cli("prove", claims({"claim": "tests pass", "type": "tests_pass", "command": ["git", "--version"]}))
    start = 'PASS · claim="tests pass" · command=EXEC ["git","--version"] · exit_code=0'
    assert run.out.startswith(f'{start} · observed="stdout={git("--version")}; stderr=<empty>" · timestamp=')
    assert (run.code, run.results, len(run.out.splitlines())) == (0, ["PASS"], 1)


@pytest.mark.parametrize(
    ("entry", "result", "exit_code", "observed"),
    [
        ({"type": "command_exit_zero", "command": python("")}, "PASS", "0", "stdout=<empty>; stderr=<empty>"),
        ({"type": "tests_pass", "command": python("raise SystemExit('no')")}, "FAIL", "1", "stdout=<empty>; stderr=no"),
        ({"type": "tests_pass", "command": ["./absent"]}, "UNVERIFIED", "N/A", "could_not_execute="),
        ({"type": "file_exists", "path": "a.txt"}, "PASS", "N/A", "regular_file=true"),
        ({"type": "file_exists", "path": "."}, "FAIL", "N/A", "regular_file=false"),
        ({"type": "file_exists", "path": "gone"}, "FAIL", "N/A", "regular_file=false"),
        ({"type": "file_exists", "path": "x" * 5000}, "UNVERIFIED", "N/A", "could_not_stat="),
        ({"type": "string_present", "path": "a.txt", "string": "kN·m"}, "PASS", "N/A", "string_present=true"),
        ({"type": "string_present", "path": "a.txt", "string": "kip"}, "FAIL", "N/A", "string_present=false"),
        ({"type": "string_present", "path": "gone", "string": "a"}, "UNVERIFIED", "N/A", "could_not_read="),
        ({"type": "string_present", "path": "latin", "string": "a"}, "UNVERIFIED", "N/A", "could_not_read="),
        ({"type": "output_matches", "command": printing("42\n"), "string": "42"}, "PASS", "0", "stdout=42"),
        ({"type": "output_matches", "command": printing("42 \n"), "string": "42"}, "FAIL", "0", "stdout=42"),
        ({"type": "output_matches", "command": python("print(4); exit(1)"), "string": "4"}, "FAIL", "1", "stdout=4"),
        (metric(in_turn("took 1500 ms", "took 1.9s", "took 0.2")), "PASS", "0", "median=1.5 s; runs=1.5 s, 1.9 s"),
        (metric(printing("took 2000 ms")), "FAIL", "0", "median=2 s"),
        (metric(printing("took 1 min")), "FAIL", "0", "median=60 s"),
        (metric(printing("ms: 900"), pattern=r"(?P<unit>\w+): (?P<value>\d+)"), "PASS", "0", "median=0.9 s"),
        (metric(printing("took 1,900 s"), pattern=r"took (\d+)"), "FAIL", "0", "median=1900 s"),
        (metric(printing("took 50 °F"), "under 11 °C"), "PASS", "0", "median=10 °C"),
        (metric(printing("2500.1 s"), pattern=r"(\d+) (s)"), "FAIL", "0", "median=2500.1 s"),
        (metric(printing("gain -3"), "> 2", pattern=r"\d+"), "FAIL", "0", "median=-3"),
        (metric(printing("took 1.5 status=ok")), "PASS", "0", "median=1.5 s"),
        (metric(printing("took 1 min 30 s"), "< 70 s"), "UNVERIFIED", "0", "two units"),
        (metric(printing("took 1 kg")), "UNVERIFIED", "0", "could_not_compare="),
        (metric(printing("took 1m30s")), "UNVERIFIED", "0", "could_not_compare="),
        (metric(in_turn("took 1", "took 3", "took 1")), "FAIL", "0", "flaky=true"),
        (metric(printing("")), "FAIL", "0", "no value matches"),
        (metric(printing("took 3\ntook 1")), "FAIL", "0", "both sides"),
    ],
)
def test_each_type(cli, entry, result, exit_code, observed):
    write({"sub/a.txt": "22.5 kN·m"})
    Path("sub/latin").write_bytes(b"a\xe9")
    run = cli("prove", claims(entry, name="sub/claims.json"))
    (receipt,) = run.receipts
    assert (receipt["result"], receipt["exit_code"], run.code) == (result, exit_code, int(result != "PASS"))
    assert observed in receipt["observed"]


def test_static_forms_and_awkward_text_stay_on_one_line(cli):
    text = 'a "b"\nPASS · claim=\u2028'
    entries = {"type": "file_exists", "path": "p"}, {"type": "string_present", "path": "p", "string": "s"}
    run = cli("prove", claims(*entries, {"claim": text}))
    forms = ['STATIC file_exists(path="p")', 'STATIC string_present(path="p",string="s")', "NOT_EXECUTED"]
    assert [receipt["command"] for receipt in run.receipts] == forms
    assert (run.receipts[2]["claim"], run.receipts[2]["observed"]) == (text, "no predicate supplied")
    assert [len(line.split(" · ")) for line in run.out.splitlines()] == [6, 6, 6]


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "vibes"},
        {"type": ["tests_pass"]},
        {"type": "tests_pass", "command": "pytest -q"},
        {"type": "tests_pass", "command": []},
        {"type": "tests_pass", "command": ["a\0"]},
        {"type": "string_present", "path": "claims.json", "string": ""},
        {"type": "git_ref_contains", "commit": "--help", "ref": "main"},
        {"claim": "", "type": "file_exists", "path": "claims.json"},
        metric(["true"], pattern="("),
        metric(["true"], threshold="fast"),
        metric(["true"], threshold="< 2 s or so"),
    ],
)
def test_a_malformed_claim_is_unverified_and_the_rest_stand(cli, entry):
    run = cli("prove", claims(entry, {"type": "file_exists", "path": "claims.json"}))
    assert (run.code, run.results, run.receipts[0]["command"]) == (1, ["UNVERIFIED", "PASS"], "NOT_EXECUTED")


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"claims": []}', '{"claims": "x"}'])
def test_an_invalid_or_empty_document_exits_2(cli, text):
    write({"claims.json": text})
    run = cli("prove", "claims.json")
    assert (run.code, run.out) == (2, "")
    assert "claims.json" in run.err


def test_git_ref_contains(cli, repo):
    first = git("rev-parse", "HEAD")
    git("checkout", "-qb", "side")
    second = commit({"b": ""})
    entries = [{"type": "git_ref_contains", "commit": each, "ref": "main", "repo": "work"} for each in (first, second)]
    assert cli("prove", claims(*entries, name="../claims.json")).results == ["PASS", "FAIL"]


def test_no_shell_reads_the_arguments(cli):
    command = [*python("import sys; print(sys.argv[1])"), "$HOME; *"]
    assert cli("prove", claims({"type": "output_matches", "command": command, "string": "$HOME; *"})).code == 0


def test_a_timeout_fails(cli):
    entry = {"type": "tests_pass", "command": python("import time; time.sleep(600)")}
    (receipt,) = cli("prove", claims(entry), "--timeout-seconds", "0.01").receipts
    assert (receipt["result"], receipt["exit_code"], receipt["observed"]) == ("FAIL", "N/A", "timed_out_after=0.01s")


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.TimeoutExpired):
                psutil.Process(pid).wait(0.05)
    return True


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
def test_a_timeout_ends_the_whole_group(folder):
    # More time is allowed until the child has started, however busy the machine is.
    runs = (execute(["sh", "-c", "(sleep 60; touch late) & echo $!; wait"], folder, 0.05 * 2**n) for n in range(9))
    run = next(run for run in runs if run.stdout)
    assert run.exit_code is None
    assert has_ended(int(run.stdout))
    assert not Path("late").exists()


def test_a_dry_run_runs_and_writes_nothing(cli):
    run = cli("prove", claims({"type": "tests_pass", "command": python("open('ran', 'w')")}), "--dry-run")
    assert (run.code, run.receipts, [path.name for path in Path().iterdir()]) == (0, [], ["claims.json"])
    assert "open('ran', 'w')" in run.out


@pytest.mark.parametrize("output_format", ["text", "md", "json"])
def test_redaction(cli, folder, output_format):
    where = python("import os, sys; print(os.getcwd(), sys.executable, '1/2')")
    entries = {"type": "tests_pass", "command": where}, {"type": "string_present", "path": "gone", "string": "s"}
    out = cli("prove", str(folder / claims(*entries)), "--redact", "--format", output_format).out
    assert [path for path in (str(folder.parent), str(Path(sys.executable).parent)) if path in out] == []
    assert "1/2; stderr=" in out
    assert "redacted=true" in out


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"type": "file_exists", "path": "claims.json"}, ("PASS", "verified", None, 8)),
        ({"type": "file_exists", "path": "gone"}, ("BLOCKED", "contradicted", "failed_predicate", 7)),
        ({}, ("BLOCKED", "unverifiable", "unverified_claim", 7)),
    ],
)
def test_the_report_goes_through_the_gate(cli, entry, expected):
    report = json.loads(cli("prove", claims(entry), "--format", "json", "--report", "out.md").out)
    assert (report["verdict"], report["status"], report["flaw"], report["checks_passed"]) == expected
    (row,) = (row for row in report["findings"] if row["statement"])
    assert (row["at"]["line"], row["evidence"][0]["file"]) == (3, ledger()[0]["evidence_file"])
    assert f"MACHINE_VERDICT: {expected[0]}" in Path("out.md").read_text("utf-8")
    assert cli("explain", row["rule"]).code == 0


def test_the_repositorys_own_claims_can_all_be_run(cli, repository):
    lines = cli("prove", str(repository / "claims.json"), "--dry-run").out.splitlines()
    assert len(lines) > 1
    assert all("command=EXEC" in line for line in lines)
