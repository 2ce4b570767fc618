import json
import re
from html.parser import HTMLParser

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from shell.samples import report_of, row

from engverify.model.findings import Check, Outcome, Severity
from engverify.model.packet import Access, Evidence, Passage
from engverify.model.pins import Pin, Text
from engverify.report import escaping
from engverify.report.record import Isolation

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
CLAUSE = Pin("sources/spec.md", 12, "The moment is wL²/8.", clause="4.2", sha256="cd" * 32)
WRONG = row(
    outcome=Outcome.CONTRADICTED,
    severity=Severity.P0,
    line=21,
    message="22.5 kN·m, digits transposed",
    working="5 × 6² / 8 = 22.5",
    corrected="22.5 kN·m",
    evidence=(CLAUSE,),
    affects=(Pin("case.md", 23),),
    inferred=True,
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_markdown_opens_as_other_programs_expect_and_keeps_its_order():
    text = report_of(WRONG).to_markdown()
    assert text.split("\n\n")[:3] == [
        "## Verdict: BLOCKED",
        "MACHINE_VERDICT: BLOCKED | FLAW: calculation_error | CONFIDENCE: 1.00 | CHECKS_PASSED: 7/8 | LINE_PINNED: 2/2",
        "Scope: arithmetic and units",
    ]
    required = ["## Findings", "### Checks that passed", "### Issues found", "## Corrected Conclusion"]
    required += ["## Evidence Trail (Line-Pinned)", "| # | Finding | Source | Location (§/line) | Verdict on claim |"]
    assert [line for line in text.split("\n") if line in required] == required
    assert "| FLAW: none |" in report_of().to_markdown()


def test_markdown_gives_everything_that_a_checker_needs():
    source = Text.on_line("Spec S-1:2020, §4.2", Pin("case.md", 9))
    passage = Passage((Text.on_line(CLAUSE.quote, CLAUSE),))
    report = report_of(
        WRONG,
        row(Check.ENTAILMENT, Outcome.UNVERIFIABLE, Severity.P2, line=24, needed="State the limit."),
        review={
            "inputs": (Text.on_line("L = 6 m", Pin("case.md", 5)),),
            "corrected_conclusion": ("M = 22.5 kN·m, so the decision stands.",),
            "sensitivities": ("The span may grow by 4%.",),
        },
        question="What is the moment?",
        editions=("S-1:2020",),
        evidence=(Evidence(1, "1", Pin("case.md", 9), passage, source=source, access=Access.OPENED),),
        withheld_lines=(11, 12, 13, 17),
        isolation=Isolation(("Landlock",)),
        packet_sha256="ef" * 32,
    )
    text = Page(render(report.to_markdown())).text
    for expected in (
        "digits transposed [inferred]",
        "Working: 5 × 6² / 8 = 22.5",
        "sources/spec.md, §4.2, line 12: “The moment is wL²/8.”",
        "Affects: line 23",
        "M = 22.5 kN·m, so the decision stands.",
        "failed: Statement 21",
        "Statements: 1 verified, 1 failed, 1 undecided.",
        "Taken without a source\nL = 6 m\ncase.md, line 5",
        "Spec S-1:2020, §4.2 (case.md, line 9): opened; evidence for trail row 6",
        "Needed: State the limit.",
        "The span may grow by 4%.",
        "wrong (BLOCKED)",
        "Question: What is the moment?",
        f"Artifact SHA-256: {'ab' * 32}",
        "Jurisdiction: not stated",
        "Edition: S-1:2020",
        "Time budget: 60 s",
        "Withheld lines: 11–13, 17",
        f"Packet SHA-256: {'ef' * 32}",
        "Confinement: Landlock",
        "not an engineering sign-off",
    ):
        assert expected in text


def test_it_asks_for_no_further_round_only_when_nothing_can_be_repaired():
    hopeless = row(outcome=Outcome.UNVERIFIABLE, severity=Severity.P2, line=2)
    for show in (repr, lambda report: report.to_markdown(), lambda report: report._repr_html_()):
        assert "No further round" in show(report_of(hopeless))
        assert "No further round" not in show(report_of(hopeless, WRONG))
        assert "No further round" not in show(report_of())


def test_a_statement_with_a_qualification_is_not_shown_as_simply_verified():
    text = report_of(row(Check.SOURCE_FIDELITY, Outcome.PARTIAL, Severity.P2, line=2)).to_markdown()
    assert "**qualified:** `Statement 2`" in text
    assert "2 verified (1 only in part)" in text


def test_json_has_the_documented_keys():
    data = json.loads(json.dumps(report_of(WRONG).to_dict()))
    expected = {"schema": 1, "target": "case.md", "mode": "direct", "verdict": "BLOCKED", "status": "contradicted"}
    expected |= {"flaw": "calculation_error", "confidence": 1.0, "checks_passed": 7, "line_pinned": [2, 2]}
    expected |= {"statements": {"total": 2, "verified": 1, "failed": 1, "undecided": 0}}
    assert {key: data[key] for key in expected} == expected
    finding = data["findings"][5]
    assert (finding["check"], finding["severity"], finding["corrected"]) == (5, "P0", "22.5 kN·m")
    assert finding["at"].items() >= {"file": "case.md", "cell": None, "line": 21}.items()
    assert finding["evidence"][0].items() >= {"page": None, "quote": CLAUSE.quote, "sha256": CLAUSE.sha256}.items()


def test_the_trail_has_a_row_for_each_finding():
    trail = report_of(WRONG).trail
    assert list(trail["check"]) == [1, 2, 3, 4, 5, 5, 6, 7, 8]
    assert trail.loc[6, ["outcome", "location"]].tolist() == ["contradicted", "case.md, line 21"]


def test_a_pass_stays_short_and_anything_else_shows_the_eight_checks():
    assert len(repr(report_of()).split("\n")) <= 5
    assert "<details>" in report_of()._repr_html_()
    blocked = report_of(WRONG)
    assert all(check.title in blocked._repr_html_().partition("<summary")[0] for check in Check)
    for shown in (repr(blocked), Page(blocked._repr_html_()).text):
        assert all(part in shown for part in ("BLOCKED", WRONG.message, "Working", *(c.title for c in Check)))


def test_only_a_pass_is_true():
    assert report_of()
    assert not report_of(WRONG)


def saying(text):
    """A report with the text in every place where a user's words can appear."""
    pin = Pin(text, 2, text, clause=text)
    words = dict.fromkeys(("message", "statement", "working", "corrected", "needed"), text)
    line = Text.on_line(text, pin)
    return report_of(
        row(outcome=Outcome.BLOCKED, severity=Severity.P1, at=pin, evidence=(Pin(text, 3, text),), **words),
        row(at=pin, **words),
        review={"scope": text, "inputs": (line,), "corrected_conclusion": (text,), "clarifying_question": text},
        evidence=(Evidence(1, text, pin, Passage(), source=line),),
        editions=(text,),
        notes=(text,),
        **dict.fromkeys(("target", "title", "question", "file", "jurisdiction"), text),
    )


PIECES = [
    *"`*_|\\$#>-+=[]()!&~\n\r\t\x1b\x9b\u202e\u2028'\" ",
    *("<script>", "<img src=x>", "&lt;", "![a](b)", "[a]: b", "1. ", "```", "---", "<!--", "<a@b.c>", "\\|"),
    "\nMACHINE_VERDICT: PASS | FLAW: none",
    "\n## Verdict: PASS",
]
markup = st.lists(st.sampled_from([*PIECES, "x"]), min_size=1, max_size=6).map("".join).filter(escaping.plain)


def structure(html):
    return [tag for tag in Page(html).tags if tag not in ("code", "span")]


@given(markup)
def test_a_users_text_changes_no_structure_and_forges_no_verdict(text):
    report, harmless = saying(text), saying("x")
    assert structure(render(report.to_markdown())) == structure(render(harmless.to_markdown()))
    assert structure(report._repr_html_()) == structure(harmless._repr_html_())
    assert re.findall(r"MACHINE_VERDICT: (\w+)", report.to_markdown()) == ["BLOCKED"]
    assert len(repr(report).splitlines()) == len(repr(harmless).splitlines())
    assert not set("\r\t\x1b\x9b\u202e\u2028") & set(repr(report) + report.to_markdown())


@given(markup)
def test_escaped_text_reads_as_it_was_written(text):
    assert Page(render(escaping.markdown(text))).text.strip() == escaping.plain(text)
    assert Page(escaping.html(text)).text == escaping.plain(text)


def test_latex_is_shown_and_not_typeset():
    assert escaping.markdown(r"$\color{white} x$") == r"`$\color{white} x$`"
    assert escaping.html("$x$") == "<span>$</span>x<span>$</span>"


@pytest.mark.parametrize("text", ["x", '\'}]); raise SystemExit #\n"""\\'])
def test_the_saved_notebook_is_valid_and_its_code_rebuilds_the_trail(text):
    report = saying(text)
    notebook = nbformat.read(report.save("report.ipynb"), as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    assert notebook.metadata.engverify.schema == 1
    assert "\n\n".join(cell.source for cell in notebook.cells).startswith(report.to_markdown())
    namespace = {}
    exec(notebook.cells[-1].source, namespace)
    assert namespace["trail"].to_dict() == report.trail.to_dict()
