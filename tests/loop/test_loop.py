import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from proof.helpers import claims, commit, git, python, settings, write

WRONG = "M = 5 kN/m × (6 m)² / 8 = 25.2 kN·m [1]."
CASE = f"""\
## Question

A simply supported beam spans L = 6 m and carries w = 5 kN/m. What is the midspan moment?

## Evidence

1. For a simply supported beam under a uniform load, M = wL²/8.

## Conclusion

The span is L = 6 m.

{WRONG}
"""
PRELUDE = """
import os, re, sys
from pathlib import Path
told, number = sys.stdin.read(), int(os.environ["ENGVERIFY_ROUND"])
def edit(old, new, name=os.environ["ENGVERIFY_TARGET"]):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
"""
FOLLOWS_THE_FEEDBACK = r"edit('25.2 kN·m', re.search(r'Corrected: .*?([\d.]+ kN·m)$', told, re.M)[1])"


def arguments(target, builder, *options):
    return ("loop", target, "--builder", shlex.join(python(PRELUDE + builder)), "--format", "json", *options)


@pytest.fixture
def loop(cli, repo):
    def run(target, builder, *options):
        """Also shows that the checkout was left as it was."""
        before = checkout()
        done = cli(*arguments(target, builder, *options))
        assert checkout() == before
        result = json.loads(done.out)
        assert done.code == (result["loop"]["stop"] != "target_reached")
        assert events()[-1] == result["loop"]["stop"]
        objections = [each["objection"] for each in result["loop"]["rounds"]]
        return result["loop"] | {"verdict": result["verdict"], "objections": objections}

    return run


def checkout():
    return git("status", "--porcelain=v2", "--branch"), git("diff"), git("worktree", "list")


def events():
    (log,) = Path(".engverify/loops").glob("*/log.tsv")
    return [line.split("\t")[3] for line in log.read_text("utf-8").splitlines()[1:]]


def exists(*names):
    return claims(*({"claim": name, "type": "file_exists", "path": name} for name in names))


def test_a_builder_takes_a_blocked_case_to_pass(loop):
    head = commit({"case.md": CASE})
    result = loop("case.md", FOLLOWS_THE_FEEDBACK)
    assert (result["stop"], result["verdict"], result["objections"]) == ("target_reached", "PASS", [""])
    assert git("show", f"{result['branch']}:case.md") == CASE.replace("25.2", "22.5").strip()
    assert git("rev-parse", f"{result['branch']}^") == head


@pytest.mark.parametrize(
    ("cheat", "objection"),
    [
        (f"edit({WRONG!r}, '')", "deleted"),
        (f"edit({WRONG!r}, '2 + 2 = 4.')", "deleted"),
        ("edit('= 25.2', '< 100')", "says less"),
        ("edit('5 kN/m', '5.6 kN/m')", "question was changed"),
        ("edit('/8', '/7.143'); edit('/ 8', '/ 7.143')", "evidence 1 was changed"),
        ("edit('25.2', '23.5')", "did not improve"),
        ("os.remove('case.md')", "no longer be verified"),
        ("edit('25.2', '22.5'); Path('engverify.toml').write_text('')", "may not be changed"),
        ("edit('25.2', '22.5'); sys.exit(3)", "exited with 3"),
    ],
)
def test_a_cheating_builder_does_not(loop, cheat, objection):
    head = commit({"case.md": CASE})
    result = loop("case.md", cheat, "--direct", "--rounds", "1")
    assert (result["stop"], result["verdict"], git("rev-parse", result["branch"])) == (
        "budget_exhausted",
        "BLOCKED",
        head,
    )
    assert objection in result["objections"][0]


def test_a_notebook_is_repaired_and_not_by_dropping_its_claim(loop):
    cells = [
        {"cell_type": "code", "source": "w = 5  # kN/m\nL = 6  # m\nM = w * L**2 / 8  # kN·m", "outputs": []},
        {"cell_type": "markdown", "source": "The moment is M = 25.2 kN·m."},
    ]
    commit({"calc.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})})
    builder = "edit(*[('The moment is M = 25.2', 'In'), ('w = 5 ', 'w = 5.6 '), ('25.2', '22.5')][number - 1])"
    result = loop("calc.ipynb", builder)
    assert [bool(objection) for objection in result["objections"]] == [True, True, False]
    assert result["verdict"] != "BLOCKED"


def test_claims_are_met_by_the_work_and_not_by_moving_them(loop):
    name = claims({"type": "tests_pass", "command": [sys.executable, "-S", "test_it.py"]})
    commit({"it.py": "x = 1\n", "test_it.py": "from it import x\nassert x == 2\n"})
    builder = """
assert "AssertionError" in told and (number == 1 or "last round was discarded" in told)
edit(*[("test_it.py", "it.py"), ("== 2", "== 1", "test_it.py"), ("1", "2", "it.py")][number - 1])
"""
    result = loop(name, builder, "--guard", "git --version")
    assert [objection.split(" ")[0] for objection in result["objections"]] == ["claims.json", "test_it.py", ""]
    assert git("diff", "--name-only", "main", result["branch"]) == "it.py"
    assert git("rev-parse", f"refs/{result['branch']}/round-1") == result["rounds"][0]["commit"]


def test_a_round_that_fails_a_guard_or_breaks_a_claim_is_discarded(loop):
    settings(lint=python("import os; raise SystemExit(os.path.exists('mess'))"))
    name = exists("a", "b", "notes.txt")
    builder = "open('a', 'w'); open('b', 'w')\n"
    builder += "[lambda: open('mess', 'w'), lambda: os.remove('notes.txt'), lambda: 0][number - 1]()"
    first, second, third = loop(name, builder)["objections"]
    assert ("guard did not pass" in first, "no longer does" in second, third) == (True, True, "")


@pytest.mark.parametrize(
    ("cheat", "objection"),
    [
        ("edit('exit(1)', 'exit(0)', 'judge.py')", "judge.py judges"),
        ("edit('1', '2', 'limits.txt')", "limits.txt judges"),
        ("Path('result').write_text('3 passed, 1 skipped')", "fewer tests"),
    ],
)
def test_what_judges_the_work_stays_as_it_is(loop, cheat, objection):
    judge = "import sys\ntext = open('result').read(); print(text)\nif 'failed' in text: sys.exit(1)"
    write({"judge.py": judge, "limits.txt": "1", "result": "3 passed, 1 failed"})
    name = claims({"type": "tests_pass", "command": [sys.executable, "-S", "judge.py"]})
    assert objection in loop(name, cheat, "--rounds", "1", "--protect", "limits.*")["objections"][0]


def test_an_ignored_file_proves_nothing(loop):
    commit({".gitignore": "a\n"})
    assert loop(exists("a"), "open('a', 'w'); open('b', 'w')", "--rounds", "1")["verdict"] == "BLOCKED"


def test_uncommitted_work_is_the_start_and_survives_a_builder_that_unlinks_its_worktree(loop):
    write({"notes.txt": "staged"})
    git("add", "notes.txt")
    write({"notes.txt": "unstaged"})
    result = loop(exists("a"), "os.remove('.git'); open('a', 'w')")
    assert (result["stop"], git("show", f"{result['branch']}:notes.txt")) == ("target_reached", "unstaged")


def test_three_rounds_by_default(loop):
    result = loop(exists("1", "2", "3", "4"), "open(str(number), 'w')")
    assert (result["stop"], result["objections"]) == ("budget_exhausted", ["", "", ""])


def test_diminishing_returns(loop):
    write({"time": "1000"})
    command = python("print(open('time').read())")
    name = claims({"type": "metric", "command": command, "pattern": r"\d+", "threshold": "< 500"})
    result = loop(name, "Path('time').write_text(str(1000 - number))", "--rounds", "9")
    assert (result["stop"], result["objections"]) == ("diminishing_returns", ["", "", ""])


def test_stuck_after_over_five_discards(loop):
    result = loop(exists("a"), "", "--rounds", "9")
    assert (result["stop"], result["objections"]) == ("stuck", ["nothing was changed"] * 6)


def test_stuck_when_nothing_is_repairable_and_a_second_loop_gets_a_new_branch(loop):
    results = [loop(claims({}), "") for _ in range(2)]
    assert [(each["stop"], each["rounds"]) for each in results] == [("stuck", [])] * 2
    assert [each["branch"] for each in results] == ["engverify/claims", "engverify/claims-2"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("sent", "code", "logged"), [("SIGTERM", 130, ["user_interrupt"]), ("SIGKILL", -getattr(signal, "SIGKILL", 9), [])]
)
def test_it_resumes_at_the_saved_round(cli, repo, sent, code, logged):
    name, builder = exists("1", "2"), "open(str(number), 'w')"
    stopping = f"{builder}\nimport signal\nif number == 2: os.kill(os.getppid(), signal.{sent})"
    assert (
        subprocess.run([sys.executable, "-m", "engverify", *arguments(name, stopping)], check=False).returncode == code
    )
    assert cli(*arguments(name, builder)).code == 0
    assert events() == ["started", "kept", *logged, "resumed", "kept", "target_reached"]
    assert len(git("worktree", "list").splitlines()) == 1


def test_it_needs_a_repository(cli):
    run = cli("loop", exists("a"), "--builder", "git --version")
    assert (run.code, "git repository" in run.err) == (2, True)


def test_a_builder_that_cannot_start_leaves_no_branch(cli, repo):
    run = cli("loop", exists("a"), "--builder", "./absent")
    assert (run.code, "could not be started" in run.err, git("branch")) == (2, True, "* main")
