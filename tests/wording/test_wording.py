"""Each file in data/ is a case, then model-labelled sentences to append to its conclusion one at a time."""

import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engverify.checks import rule_modules
from engverify.derive.ledger import derive
from engverify.derive.wording import Kind, judge_wording
from engverify.gather import GatherOptions, gather_case, gather_claim
from engverify.model.findings import Check
from engverify.model.packet import Packet, Passage
from engverify.model.pins import Pin, Text

DATA = Path(__file__).parent / "data"
CASES = Path(__file__).parents[1] / "data" / "cases"
OPTIONS = GatherOptions(as_quoted=True)
QUIET = {
    Kind.WORKING,
    Kind.DECISION,
    Kind.DECLARATION,
    Kind.ASIDE,
    Kind.LIMITATION,
    Kind.REMEDY,
    Kind.RESTATEMENT,
    Kind.INFERENCE,
}


def packet_of(case):
    return gather_case(case, file="case.md", options=OPTIONS).packet


def complaints(packet):
    wording = judge_wording(packet)
    faults = [(clause.kind, clause.statement) for clause in wording.clauses if clause.kind not in QUIET]
    return faults + [
        ("omission", each.text.content) for each in wording.obligations if each.is_check and not each.addressed_by
    ]


def appended_sentences():
    for path in sorted(DATA.glob("*.txt")):
        case, sound, flawed = re.split(r"## (?:Sound|Flawed)\n", path.read_text(encoding="utf-8"))
        for is_sound, block in ((True, sound), (False, flawed)):
            for sentence in block.splitlines():
                yield pytest.param(case, sentence, is_sound, id=f"{path.stem}: {sentence}")


def sound_cases():
    for path in sorted(CASES.glob("labels*.tsv")):
        rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (row["file"] for row in rows if row["verdict"] == "PASS")


@pytest.mark.parametrize(("case", "sentence", "is_sound"), list(appended_sentences()))
def test_only_flawed_sentences_draw_a_complaint(case, sentence, is_sound):
    sentence = sentence.replace("\\n|", "\n|")  # The rows of a table share one line of the file.
    packet = packet_of(f"{case}\n{sentence}\n") if case else gather_claim(sentence, options=OPTIONS).packet
    found = complaints(packet)
    assert not found if is_sound else found


@pytest.mark.parametrize("name", list(sound_cases()))
def test_sound_cases_draw_no_complaint(name):
    assert not complaints(packet_of((CASES / name).read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("name", "rule", "flaw", "outcome", "severity", "line"),
    [
        ("civil-floor-joist-a", "changed-modality", "entailment_failure", "partial", "P2", 23),
        ("civil-rc-beam-b", "unearned-margin", "synthesis_overreach", "partial", "P2", 29),
        ("civil-wall-sliding-b", "widened-scope", "synthesis_overreach", "partial", "P2", 21),
        ("elec-availability-b", "unaddressed-obligation", "omission", "partial", "P2", 10),
        ("elec-http-retry-a", "changed-modality", "entailment_failure", "contradicted", "P0", 26),
        ("elec-http-retry-c", "widened-scope", "synthesis_overreach", "partial", "P2", 27),
        ("elec-i2c-pullup-b", "false-premise", "code_misapplication", "contradicted", "P0", 23),
        ("mech-bridle-sling-b", "changed-modality", "entailment_failure", "contradicted", "P0", 19),
    ],
)
def test_rules_report_the_fault_at_its_line(name, rule, flaw, outcome, severity, line):
    ledger = derive(packet_of((CASES / f"{name}.md").read_text(encoding="utf-8")))
    (module,) = [module for check in Check for module in rule_modules(check) if module.RULE.name == rule]
    (finding,) = module.examine(ledger)
    assert (finding.flaw, finding.outcome, finding.severity) == (flaw, outcome, severity)
    assert line in {pin.line for pin in (finding.at, *finding.evidence)}


def test_a_restatement_names_the_line_that_it_restates():
    wording = judge_wording(packet_of((CASES / "elec-http-retry-b.md").read_text(encoding="utf-8")))
    (clause,) = [clause for clause in wording.clauses if "forbids" in clause.statement]
    assert clause.kind is Kind.RESTATEMENT
    assert clause.sources[0].content.startswith("A proxy must not")
    assert clause.pins[0].line == 11


def test_the_kind_at_an_offset_is_that_of_its_clause():
    packet = gather_claim("2 + 2 = 4, so the bridge will last forever", options=OPTIONS).packet
    wording, (sentence,) = judge_wording(packet), packet.conclusion.sentences
    assert wording.kind_at(sentence, 2) is Kind.WORKING
    assert wording.kind_at(sentence, sentence.content.index("bridge")) is Kind.WIDENED


FRAGMENTS = "the beam is not so , and ; : ( ) $ ` 0 0.0 5 kN % = < ample margin all any because which must may if"
FRAGMENTS += " unless adequate E1 Class 2 İ — shall be checked before x_1 Given no than maximum typical ?"
sentences = st.lists(st.sampled_from(FRAGMENTS.split()), min_size=1, max_size=14).map(" ".join)


@settings(max_examples=300, deadline=None)
@given(sentences, sentences)
def test_every_word_of_any_sentence_lands_in_a_clause(claim, question):
    def passage(content):
        return Passage((Text.on_line(content, Pin("case.md", 1)),))

    clauses = judge_wording(Packet(passage(claim), passage(question))).clauses
    assert re.findall(r"\w+", " ".join(clause.statement for clause in clauses)) == re.findall(r"\w+", claim)
