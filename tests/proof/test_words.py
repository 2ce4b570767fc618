import json
import shlex
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from proof.helpers import claims, in_turn, ledger, printing, python, settings, write
from traitlets.config import Config

from engverify.proof.sentences import atomic_claims
from engverify.proof.stack import stacks_in


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("tests pass and coverage > 80%", ["tests pass", "coverage > 80%"]),
        ("Tests, lint and the build pass.", ["Tests pass", "lint pass", "the build pass"]),
        ("tests and lint fail", ["tests fail", "lint fail"]),
        ('a.txt contains "salt and pepper"; done', ['a.txt contains "salt and pepper"']),
        ("if it is warm, tests pass", ["if it is warm, tests pass"]),
    ],
)
def test_splitting(words, expected):
    assert atomic_claims(words) == expected


@pytest.mark.parametrize(
    ("files", "name", "kind", "command"),
    [
        ({"pyproject.toml": "[tool.ruff]", "uv.lock": ""}, "Python (uv)", "lint", "uv run ruff check ."),
        ({"tests/test_a.py": "", "poetry.lock": ""}, "Python (poetry)", "tests", "poetry run pytest -q"),
        ({"package.json": '{"scripts": {"test": "x"}}', "yarn.lock": ""}, "Node (yarn)", "tests", "yarn run test"),
        (
            {"package.json": "{}", "tsconfig.json": ""},
            "Node (TypeScript, npm)",
            "types",
            "npx --no-install tsc --noEmit",
        ),
        (
            {"package.json": '{"dependencies": {"next": "15"}}', "pnpm-lock.yaml": ""},
            "Node (Next.js, pnpm)",
            "build",
            "pnpm exec next build",
        ),
        ({"Cargo.toml": "", "Cargo.lock": ""}, "Rust (cargo)", "tests", "cargo test --locked"),
        ({"go.mod": ""}, "Go", "lint", "go vet ./..."),
    ],
)
def test_stacks(folder, files, name, kind, command):
    write(files)
    (stack,) = stacks_in(folder)
    assert (stack.name, " ".join(stack.commands[kind])) == (name, command)


def test_a_real_suite_with_the_plan_first_and_the_contract_last(cli, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    write(
        {"pytest.ini": "[pytest]\naddopts = -vv", "test_a.py": "def test_error_is_raised():\n    assert 1 + 1 == 2\n"}
    )
    run = cli("prove", "--claim", "the tests pass")
    starts = ["Claim:", "Command:", "Passes", "PASS", "Contract:", "Metric:", "Threshold:", "Evidence", "Rollback"]
    assert [line.split()[0] for line in run.out.splitlines()] == starts
    assert "errors=0; warnings=0; tracebacks=0" in run.out
    assert "test_error_is_raised PASSED" in Path(ledger()[0]["evidence_file"]).read_text("utf-8")


@pytest.mark.parametrize(
    ("output", "result"),
    [
        ("100 passed, 2 warnings in 1.2s", "PASS"),
        ("t.py::test_it[ValueError: 3 errors] PASSED\n1 passed", "PASS"),
        ("ERROR:root:provoked\nRan 3 tests in 0.1s\n\nOK", "PASS"),
        ("✓ reports ERROR when 2 failed\nTest Suites: 1 passed\nTests: 4 passed, 4 total", "PASS"),
        ("test error::a ... ok\ntest result: ok. 1 passed; 0 failed\ntest result: ok. 0 passed; 0 failed", "PASS"),
        ("--- PASS: TestError (0.00s)\nok  \ta/b\t0.01s\n?  \ta/c\t[no test files]", "PASS"),
        ("# tests 2\n# pass 2\n# fail 0", "PASS"),
        ("All tests passed.", "PASS"),
        ("99 passed, 1 failed", "FAIL"),
        ("99 of 100 tests passed", "FAIL"),
        ("Passed: 99/100", "FAIL"),
        ("no tests ran in 0.01s", "FAIL"),
        ("3 skipped in 0.01s", "FAIL"),
        ("Ran 0 tests in 0.000s\n\nOK", "FAIL"),
        ("ok  \ta/b\t0.01s [no tests to run]", "FAIL"),
        ("", "FAIL"),
        ("5 passed\nTraceback (most recent call last):", "FAIL"),
        ("5 passed\nERROR: could not collect b.py", "FAIL"),
    ],
)
def test_exit_0_is_not_enough_for_tests(cli, output, result):
    settings(tests=printing(output))
    assert cli("prove", "--claim", "tests pass").results == [result]


@pytest.mark.parametrize(
    ("claim", "output", "result"),
    [
        ("lint is clean", "", "PASS"),
        ("no lint errors", "0 errors, 2 warnings", "PASS"),
        ("the build succeeds", "a.ts(1,2): error TS2304: x", "FAIL"),
        ("all 5 tests pass", "4 passed", "FAIL"),
        ("coverage > 80%", "a.py 10 9 10%\nTOTAL   120   12   90%\n4 passed", "PASS"),
        ("coverage is at least 80%", "All files |   79.5 |  90 |", "FAIL"),
        ("coverage > 80%", "Coverage: 80%", "FAIL"),
        ("coverage > 80%", "coverage: 81.5% of statements", "PASS"),
        ("coverage > 80%", "", "FAIL"),
        ("tests pass on Windows", "4 passed", "UNVERIFIED"),
        ("tests do not pass", "4 passed", "UNVERIFIED"),
        ("engverify.toml exists", "", "PASS"),
        ('engverify.toml contains "[absent]"', "", "FAIL"),
    ],
)
def test_other_claims(cli, claim, output, result):
    settings(**dict.fromkeys(("tests", "lint", "build", "coverage"), printing(output)))
    assert cli("prove", "--claim", claim).results == [result]


def test_it_asks_for_a_command_and_then_uses_it(cli):
    run = cli("prove", "--claim", "tests pass")
    assert (run.code, run.results) == (1, ["UNVERIFIED"])
    assert "Which command proves “tests pass”?" in run.out
    run = cli("prove", "--claim", "tests pass", "--command", shlex.join(printing("1 passed")))
    metric = next(line for line in run.out.splitlines() if "Metric:" in line)
    assert (run.code, cli(*shlex.split(metric)[2:]).code) == (0, 0)


@pytest.mark.parametrize(
    ("claim", "result"),
    [
        ("the solver runs in under 10 min", "PASS"),
        ("the solver runs in under 0.001 ms", "FAIL"),
        ("peak memory is under 2 GB", "PASS"),
        ("peak memory is under 200 MB", "FAIL"),
    ],
)
def test_a_limit_in_the_claim_is_measured(cli, claim, result):
    write({"engverify.toml": f'[prove.claims]\n"{claim}" = {json.dumps(printing("peak 512 MB"))}'})
    assert cli("prove", "--claim", claim).results == [result]


@pytest.mark.parametrize(("second", "result"), [("2 passed", "PASS"), ("still thinking", "FAIL")])
def test_an_ambiguous_result_is_retried_once(cli, second, result):
    settings(tests=in_turn("thinking", second))
    assert cli("prove", "--claim", "tests pass").results == [result]
    assert ledger()[0]["run_count"] == "2"


def test_over_five_ambiguous_results_stop_the_run(cli):
    settings(tests=printing("hmm"))
    run = cli("prove", *["--claim", "tests pass"] * 8)
    assert run.results == ["FAIL"] * 6 + ["UNVERIFIED"] * 2
    assert "run_stopped" in run.receipts[-1]["observed"]


def test_an_endpoints_status(cli):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/health" else 302)
            self.send_header("Location", "/health")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        settings(url=url)
        run = cli("prove", "--claim", f"GET /health returns 200 and {url}/old returns 200")
        server.shutdown()
    assert run.results == ["PASS", "FAIL"]
    assert "stdout=302" in run.receipts[1]["observed"]


@pytest.mark.parametrize("text", ["prove = 1", '[prove]\ntests = "pytest"', "[prove]\ntest = []", '[prove]\nurl = "x"'])
def test_bad_settings_are_named(cli, text):
    write({"engverify.toml": text})
    run = cli("prove", "--claim", "tests pass")
    assert (run.code, "engverify.toml: prove" in run.err) == (2, True)


def test_only_prove_runs_commands(cli):
    command = python("open('ran', 'w'); print('1 passed')")
    settings(tests=command)
    write({"calc.py": "x = 1\n# %verify --prove tests pass\n"})
    cli("check", "--claim", "tests pass", "calc.py", claims({"type": "tests_pass", "command": command}))
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    try:
        shell.run_cell("%load_ext engverify").raise_error()
        shell.run_cell("%verify tests pass")
        assert not Path("ran").exists()
        report = shell.run_cell("%verify --prove tests pass").result
        assert (report.verdict, len(report.findings), Path("ran").exists()) == ("PASS", 8, True)
        assert shell.run_cell("%verify --prove claims.json").result.verdict == "PASS"
        assert report.stale == []
        write({"calc.py": "x = 2"})
        assert report.stale == ["files have changed"]
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
