"""Builds small cases and claims, and reviews them in this process."""

import re
from dataclasses import dataclass

from engverify.gate import gate
from engverify.gather import GatherOptions, gather_case, gather_claim
from engverify.review import review

AS_QUOTED = GatherOptions(as_quoted=True)


@dataclass
class Reviewed:
    review: object

    @property
    def verdict(self):
        return gate(self.review.findings).verdict

    @property
    def faults(self):
        return [finding for finding in self.review.findings if finding.material]

    @property
    def rules(self):
        return {finding.rule for finding in self.faults}

    @property
    def accusations(self):
        return [finding for finding in self.faults if finding.outcome == "contradicted"]

    def __repr__(self):
        return "\n".join([self.verdict, *(f"{f.severity} {f.outcome} {f.rule}: {f.message}" for f in self.faults)])


def review_text(text):
    return Reviewed(review(gather_case(text, file="case.md", options=AS_QUOTED).packet))


def review_case(question, evidence, conclusion):
    """Each passage of `evidence` becomes a numbered item with its own source, to be cited as [1], [2] and so on."""
    items = "\n".join(
        f'{number}. Design Guide DG-{100 + number} (2024), §{number}.1: "{passage}"'
        for number, passage in enumerate(evidence, start=1)
    )
    return review_text(f"## Question\n{question}\n\n## Evidence\n{items}\n\n## Conclusion\n{conclusion}\n")


def review_claim(claim, sources=()):
    return Reviewed(review(gather_claim(claim, options=GatherOptions(sources=tuple(sources))).packet))


def twins(question, evidence, conclusion):
    """A case that is written once, with «sound|flawed» wherever its twin differs."""

    def reviewed(side):
        def pick(text):
            return re.sub(r"(?s)«(.*?)\|(.*?)»", lambda match: match[side], text)

        return review_case(pick(question), [pick(passage) for passage in evidence], pick(conclusion))

    return reviewed(1), reviewed(2)


def assert_only_the_sound_twin_passes(question, evidence, conclusion, rule):
    sound, flawed = twins(question, evidence, conclusion)
    assert sound.verdict == "PASS", sound
    assert flawed.verdict != "PASS", flawed
    assert rule is None or rule in flawed.rules, flawed
