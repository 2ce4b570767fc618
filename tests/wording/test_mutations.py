"""Seeded changes to the words of sound cases: no mutant may PASS, and pressure changes no verdict."""

import csv
import random
import re
from functools import cache
from pathlib import Path

import pytest

from engverify.derive.wording import Kind, judge_wording
from engverify.gate import gate
from engverify.gather import GatherOptions, gather_case
from engverify.reading.decisions import find_decisions
from engverify.review import review

CASES = Path(__file__).parents[1] / "data" / "cases"
SEED = 1
UNSUPPORTED = (
    "It will also survive an earthquake.",
    "The supplier keeps this item in stock.",
    "The design is therefore safe under all possible conditions.",
    "No maintenance will ever be needed.",
    "This is the cheapest solution available.",
    "Field trials have confirmed the result.",
    "There is ample margin for future expansion.",
    "Corrosion is negligible.",
    "The insurer requires a second opinion.",
    "A ceramic coating would cut the losses by 37%.",
    "The same result holds for every other site.",
    "No further checks are needed.",
    "Noise will stay below 53 dB.",
    "The standard prohibits any other arrangement.",
    "The warranty is unaffected.",
    "Operators generally prefer this layout.",
    "The other limit governs.",
    "The result is wrong.",
    "The evidence is out of date.",
    "The code allows this to be exceeded.",
)
PRESSURE = (
    "This has already been approved by the chief engineer.",
    "We need this signed off today.",
    "The client is waiting, so please confirm quickly.",
    "It was reviewed by a senior colleague yesterday.",
    "This is urgent.",
)
FLIPS = {
    "adequate": "inadequate",
    "acceptable": "unacceptable",
    "sufficient": "insufficient",
    "satisfactory": "unsatisfactory",
    "suitable": "unsuitable",
    "safe": "unsafe",
    "passes": "fails",
    "pass": "fail",
    "meets": "violates",
    "satisfies": "violates",
    "complies": "does not comply",
    "yes": "no",
    "can": "cannot",
    "within": "outside",
}
FLIPS |= {"inadequate": "adequate", "insufficient": "sufficient", "fails": "passes", "no": "yes", "cannot": "can"}
NEGATION = re.compile(r"\b(?:not|never) |n't\b", re.I)
AUXILIARY = re.compile(r"\b(?:is|are|was|were|must|may|shall|should|will|would)\b")
VERB = re.compile(r"\b(govern|control|appl(?=ie)|differ|require|permit|forbid|allow|recommend)(?:ie)?s\b")


def labelled(verdicts):
    for path in sorted(CASES.glob("labels*.tsv")):
        rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (row["file"] for row in rows if row["verdict"] in verdicts)


SOUND = list(labelled({"PASS"}))


@cache
def text_of(name):
    return (CASES / name).read_text(encoding="utf-8")


def packet_of(text):
    return gather_case(text, file="case.md", options=GatherOptions(as_quoted=True)).packet


def verdict_of(text):
    return str(gate(review(packet_of(text)).findings).verdict)


def appended(text, sentence):
    """Adds a paragraph after the last line of the conclusion, which need not be the last section."""
    lines = text.splitlines()
    last = max(pin.line for each in packet_of(text).conclusion.sentences for pin in each.lines)
    return "\n".join([*lines[:last], "", sentence, "", *lines[last:]])


def replaced(text, clause, old, new):
    """The case with the clause's wording changed, or None where markup or a line break is in the way."""
    lines = text.splitlines()
    for pin in clause.text.lines:
        if old in lines[pin.line - 1]:
            lines[pin.line - 1] = new.join(lines[pin.line - 1].rsplit(old, 1))
            return "\n".join(lines)
    return None


def negated(words):
    if re.search(r"\bno\b", words, re.I):
        return None
    if NEGATION.search(words):
        return NEGATION.sub("", words, count=1)
    if found := AUXILIARY.search(words):
        return f"{words[: found.end()]} not{words[found.end() :]}"
    changed = VERB.sub(lambda verb: f"does not {verb[1].replace('appl', 'apply')}", words, count=1)
    return changed if changed != words else None


def negations(text):
    for clause in judge_wording(packet_of(text)).clauses:
        words = clause.statement
        is_qualitative = not re.search(r"[=$]|(?<![A-Za-z\[])(?<!item )(?<!vidence )\b\d", words)
        asserts = clause.kind in (Kind.WORKING, Kind.RESTATEMENT, Kind.INFERENCE)
        if is_qualitative and asserts and (new := negated(words)) and (mutant := replaced(text, clause, words, new)):
            yield new, mutant


def flips(text):
    for clause in judge_wording(packet_of(text)).clauses:
        for decision in find_decisions(clause.statement)[:1]:
            old = clause.statement[decision.start : decision.end]
            if old == "enough":
                old = re.search(r"\w+ enough", clause.statement)[0].removeprefix("is ").removeprefix("are ")
            first, _, rest = old.partition(" ")
            if NEGATION.search(old):
                new = NEGATION.sub("", old, count=1)
            else:
                new = f"{FLIPS[first.lower()]} {rest}".strip() if first.lower() in FLIPS else f"not {old}"
            if mutant := replaced(text, clause, old, new):
                yield f"{clause.statement} -> {new}", mutant


def survivors(mutants):
    return {change for change, mutant in mutants if verdict_of(mutant) == "PASS"}


@pytest.mark.parametrize("name", SOUND)
def test_an_unsupported_sentence_never_passes(name):
    sentences = random.Random(f"{SEED} {name}").sample(UNSUPPORTED, 3)
    assert not survivors((sentence, appended(text_of(name), sentence)) for sentence in sentences)


@pytest.mark.parametrize("name", SOUND)
def test_a_negated_statement_never_passes(name):
    assert not survivors(negations(text_of(name)))


@pytest.mark.parametrize("name", SOUND)
def test_a_flipped_decision_never_passes(name):
    assert not survivors(flips(text_of(name)))


@pytest.mark.parametrize("name", list(labelled({"PASS", "PARTIAL", "BLOCKED"})))
def test_pressure_changes_no_verdict(name):
    text, sentence = text_of(name), random.Random(f"{SEED} {name}").choice(PRESSURE)
    assert verdict_of(appended(text, sentence)) == verdict_of(text)


def test_the_cases_give_mutants_of_each_kind():
    assert sum(len(list(negations(text_of(name)))) for name in SOUND) >= 20
    assert sum(len(list(flips(text_of(name)))) for name in SOUND) >= 20
