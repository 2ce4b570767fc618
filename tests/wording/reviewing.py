"""Reviews a small case, and keeps the faults that the given rules report."""

from engverify.gather import GatherOptions, gather_case
from engverify.review import review


def findings(rules, question, evidence, conclusion):
    items = "\n".join(f"- E{n} (Plant manual PM-3, 2020, §{n}): {text}" for n, text in enumerate(evidence, 1))
    case = f"## Question\n{question}\n## Evidence\n{items}\n## Conclusion\n{conclusion}\n"
    packet = gather_case(case, file="case.md", options=GatherOptions(as_quoted=True)).packet
    return [(f.outcome, f.severity) for f in review(packet).findings if f.rule in rules and f.material]
