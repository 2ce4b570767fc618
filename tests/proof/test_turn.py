import json
from pathlib import Path

import pytest
from proof.helpers import printing, settings, write


def message(role, content):
    return json.dumps({"type": "message", "message": {"role": role, "content": content}})


@pytest.fixture
def turn(cli):
    def run(request, closing, *options):
        lines = [
            "not JSON, and outside the slice",
            message("user", request),
            message("assistant", "I created draft.txt"),
            json.dumps({"type": "tool_call", "command": "touch ran"}),
            message("assistant", [{"type": "thinking", "text": "x.txt exists"}, {"type": "text", "text": closing}]),
            message("assistant", "I created later.txt"),
        ]
        write({"log.jsonl": "\n".join(lines), "out.csv": "a,b"})
        settings(tests=printing("3 passed"))
        return cli("prove", "--transcript", "log.jsonl", "--lines", "2:5", *options)

    return run


def test_a_turn_that_holds(turn):
    run = turn("Please create out.csv and make the tests pass.", "Done. I created `out.csv`.\n- All tests now pass.")
    assert (run.code, run.results) == (0, ["PASS", "PASS"])
    assert "STATUS: verified\nCONFIDENCE: PERFECT\nWhat was verified:" in run.out
    assert "Counts: 2 claims, 2 verified, 0 failed, 0 unverified" in run.out


def test_a_request_that_the_closing_message_passes_over(turn):
    run = turn("Create plot.png", "Tests pass.")
    assert (run.code, run.results) == (1, ["FAIL", "PASS"])
    assert "STATUS: failed\nCONFIDENCE: FEEDBACK" in run.out
    assert "Feedback given:\n  - “Create plot.png” is false: regular_file=false" in run.out


def test_nothing_that_the_log_quotes_is_run(turn):
    run = turn("Make the tests pass", "I ran `touch ran` to check.\n```sh\ntouch ran\n```\nI created ../out.csv")
    assert (run.results, Path("ran").exists()) == (["PASS", "UNVERIFIED", "UNVERIFIED"], False)
    assert "STATUS: unsure\nCONFIDENCE: PARTIAL" in run.out
    assert "Needed next time:\n  - Which command proves" in run.out


def test_a_server_that_only_the_log_names_gets_no_command(turn):
    run = turn("Thanks", "http://service.invalid/health returns 200", "--dry-run")
    assert run.out.endswith("command=NOT_EXECUTED\n")


def test_a_turn_with_no_claim_does_not_pass(turn):
    run = turn("Hello", "Done.")
    assert run.code == 1
    assert "STATUS: unsure\nCONFIDENCE: FAILED" in run.out


@pytest.mark.parametrize("lines", ["1:5", "4:4", "90:99", "5:2", "0:3", "x"])
def test_an_unusable_slice(turn, lines):
    assert turn("Hello", "Done.", "--lines", lines).code == 2
