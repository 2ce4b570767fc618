"""Past each limit comes a refusal that names it. The checks run in a process with little memory and time."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from work.reviewing import review_case

from engverify import artifacts, gather, verify
from engverify.derive.arithmetic import symbolic
from engverify.derive.program import limits
from engverify.library import documents
from engverify.library.formats import archives
from engverify.notation import numerals, parser, runs
from engverify.reading.cases import evidence

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_000_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from engverify.cli import main
sys.exit(main())
"""


def case(evidence_text):
    return f"## Question\nWhat is the load?\n\n## Evidence\n{evidence_text}\n\n## Conclusion\nThe load is 5 kN.\n"


def notebook(code):
    return json.dumps(new_notebook(cells=[new_code_cell(code)]))


CLAIMS = {
    "brackets": ("(" * 5000 + "1 = 1", "nested more than 40"),
    "LaTeX": (r"\frac{" * 500 + "1", "nested more than 40"),
    "roots": ("√" * 390 + "1 = 1", "more than 200 deep"),
    "terms": ("1 + " * 1000 + "1 = 1", "more than 400 terms"),
    "bold marks": ("**a " * 2400, "more than 400 terms"),
    "digits": ("9" * 1000 + " = 1", "more than 300 digits"),
    "exponent": ("1e999999999 = 1", "limit of 300"),
    "digits and exponent": ("x^11111111111e300 = x", "limit of 1e300"),
    "tower": ("9^9^9^9 = 1", "limit of 1e300"),
    "tower in algebra": ("x + ((((9^60)^60)^60)^60)^60 = x + 1", "limit of 1e300"),
    "symbolic power": ("(x + 1)^1000000 = x^2", "limit of 64"),
    "tower of exponentials": ("exp(exp(exp(exp(exp(exp(x)))))) = exp(x)", "cannot be decided"),
    "derivatives": ("diff(" * 12 + "tan(x)^x" + ", x, 4)" * 12 + " = x", "limit of 300 operations"),
    "integral": ("The integral of 9e299/9e299*t - t^2 from 9e299 to 5 is 33.3", "too large to integrate"),
    "expansion": ("∫_0^1 (x + a + b + c + d)^60 dx = a", "does not hold"),
    "sum": (r"\sum_{i=1}^{300} \sum_{k=1}^{300} i k = 5", "2000 terms"),
    "factorial": ("factorial(100000) = 1", "up to 165"),
    "line": ("1 = 1 " * 2000, "limit is 10,000"),
    "numbers on a line": ("1," * 4900, "limit is 1,500"),
    "sentences on a line": ("a. " * 3000, "limit is 1,500"),
    "swelling source": ("Per swelling.xlsx, the load is 5 kN", "unpack"),
    "large source": ("Per large.txt, the load is 5 kN", "50 MB"),
}
FILES = {
    "large.md": ("x" * 2_000_001, "limit of 2 MB"),
    "long.md": (case("A line.\n" * 30_000), "limit is 200,000"),
    "items.md": (case("".join(f"{number}. A line.\n" for number in range(1, 300))), "200"),
    "numbers.md": (case("A load is 5 kN,\n" * 4100), "limit is 4,000"),
    "sentences.md": (case("A line.\n" * 2100), "limit is 2,000"),
    "nested.ipynb": ("[" * 100_000, "nested.ipynb"),
    "loop.ipynb": (notebook("t = 0\nfor n in range(10**12):\n    t += n\nprint(t)"), "5,000 turns"),
    "endless.py": ("t = 0\nwhile True:\n    t += 1\nprint(t)", "5,000 turns"),
    "power.py": ("x = 9**9**9\nprint(x)", "past the limit"),
    "list.py": ("x = [1.0] * 10**10\nprint(sum(x))", "100,000 elements"),
    "recursion.py": ("def f(n):\n    return f(n + 1) + 1\nprint(f(0))", "30"),
}


def write_sources(folder):
    folder.mkdir()
    with (folder / "large.txt").open("wb") as file:
        file.truncate(documents.LARGEST_FILE + 1)
    archive = zipfile.ZipFile(folder / "swelling.xlsx", "w", zipfile.ZIP_DEFLATED)
    with archive, archive.open("xl/sharedStrings.xml", "w") as part:
        part.writelines(b" " * 1_000_000 for _ in range(30))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("needs Linux's cap on memory")
    folder = tmp_path_factory.mktemp("limits")
    write_sources(folder / "sources")
    for name, (text, _) in FILES.items():
        (folder / name).write_text(text)
    (folder / "claims.txt").write_text("\n".join(claim for claim, _ in CLAIMS.values()), encoding="utf-8")
    arguments = ["check", "--claims-from", "claims.txt", *FILES, "--direct", "--jobs", "1", "--format", "json"]
    run = subprocess.run([sys.executable, "-c", CAPPED, *arguments], cwd=folder, capture_output=True, text=True)
    assert (run.returncode, "Traceback" in run.stderr) == (2, False), run.stderr
    return dict(zip([*CLAIMS, *FILES], map(json.loads, run.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("name", [*CLAIMS, *FILES])
def test_past_a_limit_the_answer_names_it(results, name):
    result = results[name]
    said = result.get("error") or " ".join(row["message"] for row in result["findings"] if row["severity"] != "P3")
    assert (CLAIMS | FILES)[name][1] in said
    assert "internal error" not in said
    assert result.get("verdict") != "PASS"


@pytest.mark.parametrize(
    "claim", ["(" * 40 + "2" + ")" * 40 + " = 2", "1 + " * 198 + "1 = 199", "1e150 × 1e150 = 1e300"]
)
def test_work_at_a_limit_is_checked(claim):
    assert verify(claim).verdict == "PASS"


def test_a_long_chain_of_steps_does_not_exhaust_the_stack():
    steps = (f"F_{n} = {100 + 7.5 * n} + 7.5 = {107.5 + 7.5 * n} kN [1]." for n in range(350))
    question = "The base load is 100.0 kN and the limit is 9000 kN. Is the last load acceptable?"
    reviewed = review_case(question, ["Each storey adds 7.5 kN."], "\n".join([*steps, "It is below 9000 kN: OK."]))
    assert reviewed.verdict == "PASS", reviewed


def test_a_direct_review_keeps_to_its_budget(monkeypatch):
    def endless(packet):
        while True:
            packet = packet or None

    with monkeypatch.context() as patch:
        patch.setattr("engverify.review.derive", endless)
        report = verify("2 m × 3 m = 6 m²", budget=0.05)
    assert (report.verdict, report.findings[0].rule) == ("BLOCKED", "timed-out")
    assert "0.05 s" in report.findings[0].message
    assert verify("2 m × 3 m = 6 m²").verdict == "PASS"


@pytest.mark.parametrize(
    ("what", "limit"),
    [
        ("A case, a claims file or a script", artifacts.MAX_FILE_BYTES // 10**6),
        ("A notebook", artifacts.MAX_NOTEBOOK_BYTES // 10**6),
        ("Text of a case or claim", gather.MOST_CHARACTERS),
        ("Text of a case or claim", gather.LONGEST_LINE),
        ("Numbers, or sentences", gather.MOST_ON_A_LINE),
        ("A case's numbers", gather.MOST_NUMBERS_IN_A_CASE),
        ("A case's sentences", gather.MOST_SENTENCES_IN_A_CASE),
        ("Evidence items", evidence.MOST_ITEMS),
        ("Nested brackets", runs.MAX_NESTING),
        ("One expression", runs.MAX_TOKENS),
        ("One expression", runs.MAX_DEPTH),
        ("A number or a result", numerals.MAX_EXPONENT),
        ("A sum", parser.MAX_SUMMED_NODES),
        ("A power in algebra", symbolic.MAX_POWER),
        ("A function to differentiate", symbolic.MAX_DIFFERENTIATED_NODES),
        ("Turns of a loop", limits.MOST_TURNS),
        ("Elements", limits.MOST_ELEMENTS),
        ("Steps", limits.MOST_STEPS_IN_ALL),
        ("A source", documents.LARGEST_FILE // 10**6),
        ("A Word or Excel file", archives.MOST_UNPACKED // 10**6),
    ],
)
def test_the_page_states_the_limit_in_force(repository, what, limit):
    rows = Path(repository, "docs", "limits.md").read_text(encoding="utf-8").splitlines()
    assert f"{limit:,}" in next(row for row in rows if row.startswith(f"| {what}"))
