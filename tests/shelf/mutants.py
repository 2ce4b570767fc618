"""Spoils supported claims, and lists the mutants that still pass: python tests/shelf/mutants.py FOLDER CLAIMS.tsv…

Takes the rows whose `expected` is `holds`. Exits 1 if a mutant passes. Read each such mutant against its source,
since a change can leave a claim true.
"""

import csv
import random
import re
import sys
from pathlib import Path

import engverify
from engverify.reading.references import find_references

OPPOSITE_BOUNDS = [
    ("at least", "at most"),
    ("no less than", "no more than"),
    ("not less than", "not more than"),
    ("less than", "more than"),
    ("minimum", "maximum"),
    ("min", "max"),
    ("or more", "or less"),
    ("above", "below"),
    ("before", "after"),
    ("greatest", "least"),
    ("greater", "lesser"),
    ("higher", "lower"),
    ("at least", "up to"),
    ("be less than", "exceed"),
]
DENIALS = [
    (r"\b(must|shall|may|should|is|are|does|do) not\b", r"\1"),
    (r"\b(must|shall|may|should|is|are)\b(?! not?\b)", r"\1 not"),
    (r"\b(require|allow|permit|give|list|need|set|meet)s\b", r"does not \1"),
    (r"\b(?:satisfies|meets|complies with)\b", "violates"),
    (r"\bwithin the\b", "outside the"),
]
NUMBER = re.compile(r"(?<![\w./:#^(-])\d(?:[\d,]*\d)?(?:\.\d+)?(?![\w/:]|[.-]\d)")
FACTORS = (0.55, 0.7, 1.4, 1.9)


def own_matches(pattern, claim):
    """Those outside the claim's citations."""
    cited = [(each.start, each.end) for each in find_references(claim)]
    return [found for found in re.finditer(pattern, claim) if not any(a <= found.start() < b for a, b in cited)]


def put(claim, found, text):
    return claim[: found.start()] + text + claim[found.end() :]


def with_other_bound(claim, _):
    for old, new in (*OPPOSITE_BOUNDS, *map(reversed, OPPOSITE_BOUNDS)):
        yield from (put(claim, found, new) for found in own_matches(rf"(?<!\bat )\b{old}\b", claim))


def denied(claim, _):
    for pattern, denial in DENIALS:
        yield from (put(claim, found, found.expand(denial)) for found in own_matches(pattern, claim)[-1:])


def with_other_order(claim, chance):
    if len(numbers := own_matches(NUMBER, claim)) > 1:
        first, second = sorted(chance.sample(numbers, 2), key=lambda found: found.start())
        yield put(put(claim, second, first[0]), first, second[0])


def with_other_number(claim, chance):
    for found in own_matches(NUMBER, claim)[-1:]:
        yield put(claim, found, f"{float(found[0].replace(',', '')) * chance.choice(FACTORS):g}")


def with_other_clause(claim, chance):
    for start, end in ((each.start, each.end) for each in find_references(claim)):
        for found in list(re.compile(r"(?<=\d\.)\d+|(?<=Table )\d+(?![.\d])").finditer(claim, start, end))[-1:]:
            yield put(claim, found, str(int(found[0]) + chance.choice((1, 2))))


def mutants(claim, kind, seed=0):
    """A value that is tested against a limit may comply with another number too, and a product's factors commute."""
    changes = [with_other_bound, denied]
    changes += [] if kind == "complies" else [with_other_number, with_other_clause]
    changes += [] if kind in ("complies", "formula") else [with_other_order]
    chance = random.Random(f"{seed} {claim}")
    return sorted({mutant for change in changes for mutant in change(claim, chance)} - {claim})


def passes(claim, folder):
    return engverify.verify(claim, sources=folder).verdict == "PASS"


def main(folder, *tables):
    tried, survivors = 0, 0
    for table in tables:
        with table.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row in (row for row in rows if row["expected"] == "holds"):
            for mutant in mutants(row["claim"], row["kind"]):
                tried += 1
                if passes(mutant, folder):
                    survivors += 1
                    print(f"{mutant}\n    from: {row['claim']}", flush=True)
    print(f"{survivors} of {tried} mutants pass")
    return int(survivors > 0)


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
