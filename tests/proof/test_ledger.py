import json
import subprocess
import sys
from pathlib import Path

import pytest
from proof.helpers import claims, commit, git, in_turn, ledger, python, write

PASSING = {"type": "command_exit_zero", "command": python("")}
CASE = (
    "## Question\n\nWhat is the limit?\n\n## Evidence\n\n1. {}The limit is 5 kN.\n\n## Conclusion\n\nIt is 5 kN [1].\n"
)


def status(cli):
    return json.loads(cli("status", "--format", "json").out)


def states(cli):
    return [claim["state"] for claim in status(cli)["claims"]]


def test_every_run_is_appended_and_none_is_served_from_the_log(cli):
    name = claims({"claim": "a\tb\nc", "type": "output_matches", "command": in_turn("yes", "no"), "string": "yes"})
    assert [cli("prove", name).code for _ in range(2)] == [0, 1]
    assert (
        " ".join(ledger()[0]) == "timestamp claim command expected actual verdict evidence_file duration_ms run_count"
    )
    assert [(row["claim"], row["verdict"]) for row in ledger()] == [("a b c", "PASS"), ("a b c", "FAIL")]


def test_concurrent_writers():
    code = "from pathlib import Path; from engverify.proof.ledger import append_row\n"
    code += "input()\nfor _ in range(100): append_row(Path('log'), 'ab', ['x' * 9000, 'y'])"
    writers = [subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) for _ in range(3)]
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert Path("log").read_text().splitlines() == ["a\tb", *["x" * 9000 + "\ty"] * 300]


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda: write({"__pycache__/a.pyc": ""}), "CURRENT"),
        (lambda: write({"notes.txt": "other\n"}), "VOID"),
        (lambda: write({"new.py": ""}), "VOID"),
        (lambda: git("commit", "--allow-empty", "-qm", "Move the head"), "VOID"),
    ],
)
def test_a_receipt_is_void_once_what_it_saw_changes(cli, repo, change, state):
    name = claims(PASSING)
    commit({})
    cli("prove", name)
    assert (states(cli), git("status", "--porcelain")) == (["CURRENT"], "")
    change()
    assert states(cli) == [state]
    assert status(cli)["next"].startswith("verify" if state == "VOID" else "export")


def test_a_saved_report_is_rechecked_without_running_anything(cli):
    cli("prove", claims({"type": "tests_pass", "command": in_turn("once")}), "--report", "outputs/proof.json")
    assert (cli("recheck", "outputs/proof.json").code, Path("runs").read_text()) == (0, "x")
    write({"new.py": ""})
    assert "files have changed" in cli("recheck", "outputs/proof.json").out


def test_a_file_claim_saw_only_its_file(cli):
    write({"a": "", "b": ""})
    cli("prove", claims({"type": "file_exists", "path": "a"}, {"type": "file_exists", "path": "b"}, PASSING))
    Path("b").unlink()
    assert states(cli) == ["CURRENT", "VOID", "VOID"]


def test_status_shows_the_stack_failures_and_lessons(cli):
    write({"go.mod": ""})
    name = claims({"type": "tests_pass", "command": ["./absent"]})
    cli("prove", name)
    cli("prove", name)
    lines = cli("status").out.splitlines()
    starts = ["Stack: Go", "FAILING  it holds", "Lesson: 2 times: A command could not start", "Next: fix"]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts


def test_the_next_step_for_a_case(cli):
    assert status(cli)["next"].startswith("verify")
    write({"case.md": CASE.format("ACI 318-19 §9.3: ")})
    assert status(cli)["next"].startswith("add sources")
    write({"case.md": CASE.format("")})
    assert status(cli)["next"].startswith("review blind")
    cli("check", "case.md", "--direct", "--report", "outputs/case-verification.md")
    assert status(cli)["next"].startswith("export")


def test_a_folder_that_cannot_take_the_log_still_gets_its_result(cli):
    write({".engverify": "a file"})
    run = cli("prove", claims(PASSING))
    assert (run.code, "not kept" in run.err) == (0, True)


def test_a_later_claim_that_writes_a_file_leaves_the_exit_status_alone(cli):
    run = cli("prove", claims(PASSING, {"type": "command_exit_zero", "command": python("open('made', 'w')")}))
    assert (run.code, states(cli)) == (0, ["VOID", "CURRENT"])
