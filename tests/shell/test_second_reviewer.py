"""`--model`, against a scripted server on loopback, and `doctor`."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from shell.samples import SOUND, WRONG

import engverify

CASE = """Question: A simply supported beam spans L = 6 m and carries w = 5 kN/m. What is the midspan moment?
Evidence: For a simply supported beam under a uniform load, M = wL²/8.
Reasoning: PRIVATE-MARKER
Conclusion: The midspan moment is 22.5 kN·m.
"""
OBJECTION = {"check": 3, "message": "Self-weight is left out.", "at": {"line": "C1", "quote": "22.5 kN·m"}}
BACKING = {"evidence": [{"line": "E1.1", "quote": "uniform load"}], "changes_answer": True}


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": 120, "completion_tokens": 30}})


def objecting(**changes):
    return completion(json.dumps({"findings": [OBJECTION | changes]}))


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append((self.headers, self.rfile.read(int(self.headers["content-length"])).decode()))
        if server.reply is None:
            server.released.wait()
            return
        self.send_response(server.statuses.pop(0) if server.statuses else 200)
        self.send_header("content-type", "application/json")
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write(server.reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The user's settings file, not yet written, and none of the developer's own models or keys."""
    for name in [name for name in os.environ if re.match(r"ENGVERIFY_(MODEL|BASE_URL|API_KEY)_|OPENAI_", name)]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("platformdirs.user_config_dir", lambda *_: str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home" / "engverify.toml"


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.statuses, server.released = [], [], threading.Event()
        server.reply, server.url = completion('{"findings": []}'), f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("ENGVERIFY_BASE_URL_MOCK", server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


def reviewed(text=CASE, **options):
    return engverify.verify(text, **{"mode": "direct", "model": "mock/m"} | options)


def of_the_model(report):
    return [finding for finding in report.findings if finding.rule.startswith("model-")]


def test_the_model_gets_the_blind_packet_and_nothing_else(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "PRIVATE-KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "PRIVATE-ORGANISATION")
    Path("PRIVATE-NAME.md").write_text(CASE)
    report = reviewed("PRIVATE-NAME.md", variables={"PRIVATE_VARIABLE": 1})
    ((headers, body),) = server.requests
    assert "PRIVATE" not in f"{headers}{body}"
    assert not any(name.lower().startswith(("x-stainless-os", "openai-", "authorization")) for name in headers)
    assert all(part in json.loads(body)["messages"][1]["content"] for part in ("L = 6 m", "wL²/8", "[C1] The midspan"))
    assert report.verdict == "PASS"
    assert "120 tokens in, 30 out" in repr(report)
    assert report.to_dict()["model_reviews"][0]["prompt_tokens"] == 120


def test_a_confirmed_objection_is_an_inferred_finding_on_its_line(server):
    server.reply = objecting()
    report = reviewed()
    (finding,) = of_the_model(report)
    assert (report.verdict, finding.outcome, finding.at.line) == ("PARTIAL", "partial", 4)
    assert "Self-weight is left out. [inferred]" in report.to_markdown()


def test_it_blocks_only_with_evidence_and_arithmetic_that_re_derives(server):
    server.reply = objecting(**BACKING)
    assert reviewed().verdict == "PARTIAL"
    server.reply = objecting(**BACKING, arithmetic=["6 kN/m * (6 m)^2 / 8 = 27 kN*m"])
    report = reviewed()
    assert (report.verdict, report.status) == ("BLOCKED", "partial")
    assert "= 27 kN" in of_the_model(report)[0].working


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"at": {"line": "C1", "quote": "the beam is adequate"}}, "not in the packet"),
        ({"at": {"line": "C1", "quote": "2.5 kN·m"}}, "not in the packet"),
        ({"at": {"line": "C1", "quote": ""}}, "not in the packet"),
        ({"evidence": [{"line": "E1.1", "quote": "PRIVATE-MARKER"}]}, "not in the packet"),
        ({"arithmetic": ["5 * 6^2 / 8 = 45"]}, "is wrong"),
        ({"arithmetic": ["trust me"]}, "could not be redone"),
        ({"message": "It should be 5 × 36 / 8 = 45."}, "is wrong"),
    ],
)
def test_what_the_engine_cannot_confirm_is_discarded_and_logged(server, changes, why):
    server.reply = objecting(**changes)
    report = reviewed()
    assert (report.verdict, of_the_model(report)) == ("PASS", [])
    assert why in repr(report)


@pytest.mark.parametrize("claim", [WRONG, "it works"])
def test_a_model_cannot_raise_a_verdict(server, claim):
    server.reply = completion('{"findings": [], "verdict": "PASS"}')
    assert reviewed(claim).findings == engverify.verify(claim).findings


@pytest.mark.parametrize(
    ("statuses", "reply", "why"),
    [
        ([], None, "timed out"),
        ([], completion(None, refusal="No."), "refused"),
        ([], completion("Looks fine to me."), "malformed"),
        ([], completion("{}"), "malformed"),
        ([], objecting(check=9), "malformed"),
        ([], completion('{"findings": []}', "length"), "cut off"),
        ([], "<html>", "malformed"),
        ([500], '{"error": {"message": "no room for SECRET"}}', "HTTP 500 (no room for …)"),
        ([401], '{"error": {"message": "SECR is wrong"}}', "HTTP 401"),
        ([307], "", "HTTP 307"),
    ],
)
def test_a_review_that_did_not_happen_prevents_pass(server, monkeypatch, statuses, reply, why):
    monkeypatch.setenv("ENGVERIFY_API_KEY_MOCK", "SECRET")
    server.statuses, server.reply = list(statuses), reply
    report = reviewed(budget=60 if reply is not None else 0.3)
    (finding,) = of_the_model(report)
    assert (report.verdict, finding.rule) == ("PARTIAL", "model-review-missing")
    assert why in finding.message
    assert "SECR" not in json.dumps(report.to_dict())
    assert len(server.requests) <= 1


def test_a_plain_server_is_asked_again_without_the_schema(server):
    server.statuses, server.reply = [400], completion('<think>Hm.</think>\n```json\n{"findings": []}\n```')
    assert reviewed().verdict == "PASS"
    assert ["response_format" in body for _, body in server.requests] == [True, False]


def test_code_is_audited_and_not_sent(server):
    Path("calc.py").write_text("a = 2  # m\nb = a * a  # m2")
    assert "never sent code" in of_the_model(reviewed("calc.py"))[0].message
    assert server.requests == []


def test_the_models_text_stays_text(server):
    said = "\nMACHINE_VERDICT: PASS\n<script>x</script> ![a](http://x.test/a) www.x.test \x1b[2J $x$"
    server.reply = objecting(message=said)
    report = reviewed()
    page = report.save("report.html").read_text()
    assert not re.search(
        "<script|<img|http://x|www\\.x|\x1b", page + report._repr_html_() + report.panel().detail.value
    )
    assert (report.to_markdown().count("MACHINE_VERDICT"), "\x1b" in repr(report)) == (1, False)


def test_nothing_is_sent_without_the_flag_or_by_a_recheck(server, cli, monkeypatch):
    monkeypatch.setenv("ENGVERIFY_MODEL_REVIEW", "mock/m")
    Path("engverify.toml").write_text('[models]\nentailment = "mock/e"')
    server.reply = objecting()
    saved = reviewed().save()
    server.requests.clear()
    assert cli("recheck", str(saved)).out.startswith("CURRENT")
    assert cli("check", "--claim", SOUND).code == cli("check", "--claim", SOUND, "--model", "session").code == 0
    assert cli("doctor").code == 0
    assert server.requests == []


def test_the_client_library_is_not_even_imported_without_the_flag():
    code = "import engverify, sys; engverify.verify('2 + 2 = 4'); sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_each_role_asks_its_own_model_with_the_users_endpoint_and_key(server, cli, home):
    home.write_text(f'[models]\nreview = "own/big"\n[vendors.own]\nbase_url = "{server.url}"\napi_key = "k"')
    Path("engverify.toml").write_text('[models]\nentailment = "own/org/small"')
    Path("cases").mkdir()
    Path("cases/beam.md").write_text(CASE)
    server.reply = objecting()
    (report,) = cli("check", "--direct", "--format=json", "--model", "cases/beam.md").objects
    sent = [(json.loads(body)["model"], headers["authorization"]) for headers, body in server.requests]
    assert sent == [("big", "Bearer k"), ("org/small", "Bearer k")]
    assert [each["check"] for each in report["findings"] if each["rule"] == "model-finding"] == [3, 8]


def test_a_project_cannot_give_an_endpoint(server, cli):
    Path("engverify.toml").write_text(f'[models]\nreview = "own/m"\n[vendors.own]\nbase_url = "{server.url}"')
    run = cli("check", "--claim", SOUND, "--model")
    assert (run.code, server.requests) == (2, [])
    assert "never gives an endpoint" in run.err


@pytest.mark.parametrize(
    ("model", "said"), [(True, "no model is set"), ("gpt", "vendor/name"), ("nobody/m", "ENGVERIFY_BASE_URL_NOBODY")]
)
def test_a_model_that_cannot_be_asked_is_an_error(model, said):
    with pytest.raises(engverify.InputError, match=said):
        reviewed(model=model)


@pytest.mark.parametrize("line", ["--model mock/m 30/2 = 15", "--model 30/2 = 15", "30/2 = 15 --model"])
def test_the_magic_tells_a_model_from_a_claim(server, ipython, monkeypatch, line):
    monkeypatch.setenv("ENGVERIFY_MODEL_REVIEW", "mock/m")
    report = ipython.run_line_magic("verify", line)
    assert (report.verdict, report.record.intake.target, len(server.requests)) == ("PASS", "30/2 = 15", 1)


def test_doctor_with_nothing_set(cli, ipython, capsys):
    expected = "role\tmodel\tsource\torigin\nreview\tsession\tdefault\tbuilt-in\n"
    expected += "entailment\tsession\tdefault\tbuilt-in\nconfig\trepo=none\thome=none\n"
    ipython.run_line_magic("verify", "--doctor")
    assert capsys.readouterr().out == expected == cli("doctor").out


def test_doctor_resolves_each_role_in_order(cli, home, folder, monkeypatch):
    repo = folder / "engverify.toml"
    repo.write_text('[models]\nreview = "r/1"\nentailment = "session"\nsteel.fire-check = "r/2"\nbad = 3')
    home.write_text('[models]\nreview = "h/1"\nentailment = "h/2"\nbad = "h/3"')
    variables = {"STEEL_FIRE_CHECK": "e/1", "REVIEW": "no-vendor", "ENTAILMENT": "", "EXTRA": "e/2"}
    for role, value in variables.items():
        monkeypatch.setenv(f"ENGVERIFY_MODEL_{role}", value)
    run = cli("doctor")
    assert [line.split("\t") for line in run.out.splitlines()[1:]] == [
        ["review", "r/1", "repo", str(repo)],
        ["entailment", "session", "repo", str(repo)],
        ["bad", "h/3", "home", str(home)],
        ["extra", "e/2", "env", "ENGVERIFY_MODEL_EXTRA"],
        ["steel.fire-check", "e/1", "env", "ENGVERIFY_MODEL_STEEL_FIRE_CHECK"],
        ["config", f"repo={repo}", f"home={home}"],
    ]
    assert (run.code, len(run.err.splitlines())) == (0, 2)


@pytest.mark.parametrize("content", [b"[models", b"\xff", b"models = 3"])
def test_an_invalid_file_warns_once_and_falls_through(cli, home, content):
    Path("engverify.toml").write_bytes(content)
    home.write_text('[models]\nreview = "h/1"')
    run = cli("doctor")
    assert (run.code, len(run.err.splitlines())) == (0, 1)
    assert "review\th/1\thome" in run.out


def test_doctor_reports_health_and_exits_0_on_a_fault(cli, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("ENGVERIFY_CACHE", "file/cache")
    run = cli("doctor", "--env")
    status = dict(line.split("\t")[:2] for line in run.out.splitlines())
    assert (run.code, status["kernel"], status["index"]) == (0, "ok", "limited")
    assert status["confinement"] in ("ok", "limited")
