"""The main job, done by an installed engverify in a folder that `engverify init` wrote. `.ci/packaging` runs this."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import nbformat
from jupyter_client.manager import run_kernel

import engverify

COMMAND = Path(sys.executable).with_name("engverify")
WRONG_FACTOR = """Question: Find the LRFD tensile rupture strength of a plate to AISC 360-16. Fu = 58 ksi, Ae = 2.5 in².
Conclusion: φRn = φ Fu Ae = 0.90 × 58 × 2.5 = 130.5 kips"""
RULES_BROKEN = {
    "w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m": "wrong-result",
    "σ = M/S, so S = σ/M": "false-identity",
    "Simply supported span: M = 5 kN/m × (6 m)² / 12 = 15 kN·m": "formula-near-miss",
    WRONG_FACTOR: "factor-differs-from-standard",
}


def output_of(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def check_the_package():
    assert Path(engverify.__file__).is_relative_to(sys.prefix), engverify.__file__
    assert "the engverify authors" in distribution("engverify").read_text("licenses/LICENSE")


def check_the_grammar_book_and_packs():
    for work, rule in RULES_BROKEN.items():
        assert rule in {finding.rule for finding in engverify.verify(work).findings if finding.material}, work


def check_a_blind_review_and_each_form_of_report():
    result = json.loads(output_of("check", "beam.md", "--format", "json", "--report", "beam.json"))
    assert (result["verdict"], result["mode"]) == ("PASS", "blind"), result
    assert output_of("recheck", "beam.json").startswith("CURRENT")
    report = engverify.verify("beam.md")
    for suffix in (".ipynb", ".html", ".md", ".csv"):
        assert "SDG-101" in report.save(f"outputs/beam{suffix}").read_text(encoding="utf-8")


def check_the_tour():
    cells = [cell for cell in nbformat.read("tour.ipynb", as_version=4).cells if cell.cell_type == "code"]
    with run_kernel() as kernel:
        for cell in cells:
            messages = []
            reply = kernel.execute_interactive(cell.source, timeout=300, output_hook=messages.append)
            assert reply["content"]["status"] == "ok", reply["content"]
            shown = "".join(message["content"].get("data", {}).get("text/plain", "") for message in messages)
            for verdict in {"PASS", "PARTIAL", "BLOCKED"}.intersection(cell.metadata.get("tags", ())):
                assert shown.startswith(verdict), (cell.source, shown)


if __name__ == "__main__":
    check_the_package()
    check_the_grammar_book_and_packs()
    check_a_blind_review_and_each_form_of_report()
    check_the_tour()
    print(f"The installed package works on Python {sys.version.split()[0]}.")
