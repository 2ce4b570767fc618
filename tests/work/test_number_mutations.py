"""Seeded changes to the numbers, units, comparators and rows of sound cases. No mutant may PASS."""

import csv
import random
import re
from pathlib import Path

import pytest
from work.reviewing import AS_QUOTED, review_text

from engverify.derive.ledger import derive
from engverify.gather import gather_case

CASES = Path(__file__).parents[1] / "data" / "cases"
SEED = 1
PER_CASE = 3

NUMBER = re.compile(r"(?<![\w.,§\[^{/:-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w\]]|[.,:-]\d)")
REFERENCE = re.compile(r"(?:\b[A-Z][\w.]*|items?|and|clause|section|equation|combination|§)\s*\(?$")
UNIT = re.compile(r"(?<=\d )(?:kN|MPa|kPa|kW|mm|kg|kips|psi|ksi|kA|mA|ms|kHz|GB|TB|m|A|V|W)(?![\w/·²³^-])")
OTHER_UNIT = {"kips": "lb", "psi": "ksi", "ksi": "psi", "MPa": "kPa", "GB": "MB", "TB": "GB", "mm": "m", "m": "mm"}
OPPOSITES = {"≤": "≥", "<": ">", "<=": ">=", "below": "above", "less than": "more than", "under": "over"}
OPPOSITES |= {greater: lesser for lesser, greater in OPPOSITES.items()} | {"exceeds": "is below"}
COMPARATOR = re.compile(rf"(?<= )(?:{'|'.join(sorted(OPPOSITES, key=len, reverse=True))})(?= (?:the )?\d)")


def sound_cases():
    for path in sorted(CASES.glob("labels*.tsv")):
        rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (row["file"] for row in rows if row["verdict"] == "PASS")


def scaled(digits, chance):
    decimals = len(digits.partition(".")[2])
    value = float(digits.replace(",", ""))
    change = max(value * chance.uniform(0.08, 0.3), 2 * 10**-decimals)
    return f"{value + change if change >= value or chance.random() < 0.5 else value - change:.{decimals}f}"


def in_conclusion(packet, lines, pattern):
    for number in sorted({pin.line for sentence in packet.conclusion.sentences for pin in sentence.lines}):
        yield from ((number, match) for match in pattern.finditer(lines[number - 1]))


def facts_under_the_answer(packet, lines):
    """Each value of the question and the evidence that a result was computed from, where it is written once."""
    work = derive(packet).work
    sources = {source for step in work.steps if step.entry for source in step.entry.lineage() if source.is_fact}
    stated = "\n".join(lines[: packet.conclusion.sentences[0].lines[0].line - 1])
    for source in sorted(sources, key=lambda entry: (entry.at.line, entry.number.span)):
        for match in NUMBER.finditer(lines[source.at.line - 1]):
            is_source = float(match[0].replace(",", "")) == source.number.value > 12
            if is_source and NUMBER.findall(stated).count(match[0]) == 1:
                yield source.at.line, match


def stated_numbers(packet, lines, chance):
    for number, match in in_conclusion(packet, lines, NUMBER):
        if match.start() > 3 and not REFERENCE.search(match.string[: match.start()]):
            yield [(number, match, scaled(match[0], chance))]


def units(packet, lines, _chance):
    for number, match in in_conclusion(packet, lines, UNIT):
        unit = match[0]
        yield [(number, match, OTHER_UNIT.get(unit) or (unit[1:] if len(unit) > 1 else f"k{unit}"))]


def comparators(packet, lines, _chance):
    for number, match in in_conclusion(packet, lines, COMPARATOR):
        yield [(number, match, OPPOSITES[match[0]])]


def inputs(packet, lines, chance):
    for number, match in facts_under_the_answer(packet, lines):
        yield [(number, match, scaled(match[0], chance))]


def rows(packet, lines, _chance):
    """The cell that was used changes places with the one above or below it."""
    for number, match in facts_under_the_answer(packet, lines):
        column = match.string.count("|", 0, match.start())
        for other in (number - 1, number + 1) if match.string.lstrip().startswith("|") else ():
            cells = [m for m in NUMBER.finditer(lines[other - 1]) if m.string.count("|", 0, m.start()) == column]
            if len(cells) == 1:
                yield [(number, match, cells[0][0]), (other, cells[0], match[0])]


def mutants(name, mutate):
    text, chance = (CASES / name).read_text(encoding="utf-8"), random.Random(f"{SEED} {name}")
    lines = text.split("\n")
    found = list(mutate(gather_case(text, file=name, options=AS_QUOTED).packet, lines, chance))
    for edits in chance.sample(found, min(PER_CASE, len(found))):
        changed = list(lines)
        for number, match, new in edits:
            changed[number - 1] = match.string[: match.start()] + new + match.string[match.end() :]
        number, match, new = edits[0]
        yield f"{name}:{number}: {match[0]} became {new} in “{changed[number - 1]}”", "\n".join(changed)


@pytest.mark.parametrize(
    ("mutate", "fewest"), [(stated_numbers, 40), (units, 30), (comparators, 10), (inputs, 30), (rows, 2)]
)
def test_no_mutant_passes(mutate, fewest):
    made = [mutant for name in sound_cases() for mutant in mutants(name, mutate)]
    survivors = [change for change, text in made if review_text(text).verdict == "PASS"]
    assert not survivors, "\n".join(survivors)
    assert len(made) >= fewest
