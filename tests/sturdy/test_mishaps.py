"""A fault of ours, a full disk and a kill."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from proof.helpers import claims, python

from engverify import verify
from engverify.checks import rule_modules
from engverify.model.findings import Check
from engverify.proof.ledger import LOG, Ledger

SOUND, CITING = "2 m × 3 m = 6 m²", "Per spec.md §1, the load shall not exceed 5 kN"
# Past the cap on a file's size, a write fails as on a full disk; or, with the signal left on, the process dies in it.
CAPPED = """
import resource, signal, sys
from engverify.cli import main
sys.dont_write_bytecode = True
size, ending, *arguments = sys.argv[1:]
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if ending == "killed" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(size),) * 2)
sys.exit(main(arguments))
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a cap on file size")
both_endings = pytest.mark.parametrize("ending", ["full", "killed"])


def run_capped(size, ending, *arguments):
    run = subprocess.run([sys.executable, "-c", CAPPED, str(size), ending, *arguments], capture_output=True, text=True)
    assert "Traceback" not in run.stderr
    assert (run.returncode == -signal.SIGXFSZ) == (ending == "killed"), run.stderr
    return run


@pytest.mark.parametrize("check", Check, ids=lambda check: check.name.lower())
def test_a_fault_in_one_check_blocks_that_target_and_names_the_check(check, monkeypatch, cli):
    rule = rule_modules(check)[-1]
    examine = rule.examine
    monkeypatch.setattr(rule, "examine", lambda ledger: 1 / 0 if ledger.work.comparisons else examine(ledger))
    run = cli("check", "--claim", "2 m < 3 m", "--claim", SOUND, "--format", "json")
    broken, following = map(json.loads, run.out.splitlines())
    (finding,) = (row for row in broken["findings"] if row["severity"] != "P3")
    assert (broken["verdict"], broken["checks_passed"], following["verdict"]) == ("BLOCKED", 7, "PASS")
    assert (finding["rule"], finding["check"]) == ("internal-error", check)
    assert check.title in finding["message"]


@posix_only
@both_endings
def test_an_earlier_report_outlives_a_failed_save(ending):
    earlier = verify(SOUND).save("report.json").read_bytes()
    run = run_capped(500, ending, "check", "--claim", "1 + 1 = 2", "--report", "report.json")
    assert Path("report.json").read_bytes() == earlier
    if ending == "full":
        assert (run.returncode, "could not be saved" in run.stderr) == (2, True)
        assert [path.name for path in Path().iterdir()] == ["report.json"]


@posix_only
@both_endings
def test_no_half_written_index_is_left(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGVERIFY_CACHE", str(tmp_path / "cache"))
    Path("sources").mkdir()
    Path("sources/spec.md").write_text("# Spec\n\n## 1 Load\n\nThe load shall not exceed 5 kN.\n")
    run = run_capped(2000, ending, "check", "--claim", CITING)
    assert ending == "killed" or run.stdout.startswith("PASS")
    assert not list(tmp_path.glob("cache/**/*.sqlite"))
    assert verify(CITING).verdict == "PASS"
    assert list(tmp_path.glob("cache/**/*.sqlite"))


@posix_only
def test_a_full_disk_leaves_no_half_row_in_the_ledger(cli):
    file = claims({"claim": "it runs", "type": "command_exit_zero", "command": python("pass")})
    for _ in range(8):  # The log has to outgrow the evidence files, so that it is the one to meet the cap.
        cli("prove", file)
    earlier = LOG.read_bytes()
    run = run_capped(len(earlier) + 30, "full", "prove", file)
    assert (run.stdout.startswith("PASS"), "was not kept" in run.stderr) == (True, True)
    assert LOG.read_bytes() == earlier
    assert len(Ledger(Path()).rows()) == 8


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error_and_no_traceback():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "engverify", "explain"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "engverify: No space left on device\n")
