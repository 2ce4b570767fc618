"""A term that the evidence adds in one case and subtracts in another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.model.statements import Sentence, Terms
from engverify.reading.statements.cues import terms_of

_SIGN_FOR_A_CASE = re.compile(r"(?i)\b(add|subtract|deduct)\b[^,;]*? (?:where|when|if|for|on) ([^,;]+)")


def signs_of_another_case(steps: list[WrittenStep]) -> Iterator[Departure]:
    """ "Add it where the line rises, and subtract it where the line falls", and the line falls."""
    for step in steps:
        for term in terms_in(step.worked)[1:]:
            rules = {each.entry.sentence for each in term.operands if each.entry.is_fact and each.entry.sentence}
            for rule in (each for each in rules if _sign_for(each, step.pool.affirmed) == -term.sign):
                done, due = ("added", "subtracts") if term.sign > 0 else ("subtracted", "adds")
                why = f"a term is {done}, where the evidence {due} it in this case"
                yield Departure(step.place, why, (rule.pin(),), certain=False, corrected="the opposite sign")


def _sign_for(rule: Sentence, setting: Terms) -> int:
    """0 unless the rule gives both signs and the question describes just one of their cases."""
    cases = {1 if verb.lower() == "add" else -1: terms_of(case) for verb, case in _SIGN_FOR_A_CASE.findall(rule.plain)}
    described = [sign for sign in cases if -sign in cases and telling(cases[sign] - cases[-sign]) & setting]
    return described[0] if len(described) == 1 else 0
