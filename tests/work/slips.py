"""Makes one slip of method in a sound case and carries it through, so that the arithmetic stays right.

Lists the mutants that still pass: python tests/work/slips.py FOLDER…
"""

import csv
import math
import re
import sys
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path

from engverify.derive.ledger import derive
from engverify.derive.work.facts.entries import Origin
from engverify.gate import gate
from engverify.gather import GatherOptions, gather_case
from engverify.model.expressions import Binary, Number, numbers, swapped, walk
from engverify.review import review

DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")
OTHER_SIGN = {"+": "-", "-": "+", "*": "/", "/": "*"}
SMALLEST_SLIP = 0.03


def packet_of(text):
    return gather_case(text, file="case.md", options=GatherOptions(as_quoted=True)).packet


def passes(text):
    return gate(review(packet_of(text)).findings).verdict == "PASS"


def written(sentence, span):
    return sentence.text.content[slice(*sentence.source_span(span))]


def shown_steps(pool):
    for result in pool.results:
        links = result.mention.chain.links if result.mention else ()
        if result.recipe and any(link.span == result.recipe.tree.span for link in links):
            yield from ((result, node) for node in walk(result.recipe.tree) if isinstance(node, Binary))


def reworked(result, node, new):
    tree = swapped(result.recipe.tree, node, new)
    kept = {id(number) for number in numbers(tree)}
    operands = tuple(each for each in result.recipe.operands if id(each.node) in kept)
    return {result: replace(result, recipe=replace(result.recipe, tree=tree, operands=operands), _exact=None).value()}


def dropped_terms(pool):
    """A factor or an addend that comes from the case is left out."""
    for result, node in shown_steps(pool):
        sourced = {id(each.node) for each in result.recipe.operands if each.entry.origin is not Origin.WORKED_OUT}
        sides = [(node.left, node.right), (node.right, node.left)][: 2 if node.operator in "+*" else 1]
        for kept, lost in sides if node.operator in OTHER_SIGN else ():
            if id(lost) in sourced or (node.operator in "+-" and sourced & set(map(id, numbers(lost)))):
                yield [left_with(result, node, kept)], reworked(result, node, kept)


def left_with(result, node, kept):
    """Where one number is all that is left of the working, only the result is written."""
    following = [link.span[0] for link in result.mention.chain.links if link.span[0] > node.span[1]]
    if node is result.recipe.tree and isinstance(kept, Number) and following:
        return result.sentence, (node.span[0], following[0]), ""
    return result.sentence, node.span, written(result.sentence, kept.span)


def other_signs(pool):
    """A term is added for taken off, or multiplied for divided, and the other way round."""
    for result, node in shown_steps(pool):
        sourced = {id(each.node) for each in result.recipe.operands if each.entry.origin is not Origin.WORKED_OUT}
        if (sign := OTHER_SIGN.get(node.operator)) and id(node.right) in sourced:
            edit = result.sentence, (node.left.span[1], node.right.span[0]), f" {sign} "
            yield [edit], reworked(result, node, replace(node, operator=sign))


def other_values(pool):
    """Another value of the case, in the same unit, is taken throughout."""
    facts = [entry for entry in pool.entries if entry.is_fact and entry.mention and not entry.mention.in_words]
    used = {source for result in pool.results for source in result.lineage()}
    for fact in (each for each in facts if each in used):
        for other in facts:
            is_alike = other.number.unit == fact.number.unit and (fact.number.unit or other.at.line == fact.at.line)
            if is_alike and other not in used and not (other.mention.is_key and other.origin is Origin.EVIDENCE):
                yield [], {fact: other.number.value}


def rescaled(sentence, number, ratio):
    text = written(sentence, number.span)
    digits = DIGITS.search(text)
    value = abs(number.value) * ratio
    decimals = max(0, 3 - math.floor(math.log10(value)))
    figure = f"{value:.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:.0f}"
    return sentence, number.span, text.replace(digits[0], figure, 1) if digits else text


def carried_through(pool, edits, overrides):
    """The edits, with every number that rests on them worked out again. None where the answer hardly moves."""
    places = [(seen.sentence, seen.mention.number, seen.entry) for seen in pool.appearances if seen.mention.number]
    steps = (result for result in pool.results if result.recipe and result.sentence)
    places += [(step.sentence, each.node, each.entry) for step in steps for each in step.recipe.operands]
    ratios = {entry: entry.value(overrides) / (entry.value() or math.nan) for *_, entry in places}
    if not all(0 < ratio < math.inf for ratio in ratios.values()):
        return None
    if not any(abs(ratios.get(result, 1) - 1) > SMALLEST_SLIP for result in pool.results):
        return None
    shown = {(id(seen.sentence), n.span) for seen in pool.appearances for n in written_numbers(seen.mention)}
    moved = {
        (id(sentence), number.span): rescaled(sentence, number, ratios[entry])
        for sentence, number, entry in places
        if not math.isclose(ratios[entry], 1) and (id(sentence), number.span) in shown and number.value
    }
    spans = [(id(sentence), span) for sentence, span, _ in edits]
    return edits + [
        edit for (own, (at, _)), edit in moved.items() if not any(own == s and a <= at < b for s, (a, b) in spans)
    ]


def written_numbers(mention):
    return [number for link in mention.chain.links for number in numbers(link)]


def edited(text, edits):
    """None where an edit cannot be found on its line."""
    lines, placed = text.split("\n"), []
    for sentence, span, new in edits:
        (start, end), source = sentence.source_span(span), sentence.text
        line = source.pin(start)
        first = source.starts[source.lines.index(line)]
        offset = lines[line.line - 1].find(source.content[first:end])
        if offset < 0:
            return None
        placed.append((line.line - 1, offset + start - first, offset + end - first, new))
    for index, start, end, new in sorted(placed, reverse=True):
        lines[index] = lines[index][:start] + new + lines[index][end:]
    return "\n".join(lines)


def mutants(text, slip):
    pool = derive(packet_of(text)).work.pool
    for edits, overrides in slip(pool):
        carried = carried_through(pool, edits, overrides)
        if carried and (mutant := edited(text, carried)) and mutant != text:
            yield mutant


def first_change(text, mutant):
    return next(f"{old}\n  {new}" for old, new in zip(text.split("\n"), mutant.split("\n"), strict=True) if old != new)


SLIPS = (dropped_terms, other_signs, other_values)


def tried(path):
    text = path.read_text(encoding="utf-8")
    made = [(slip, mutant) for slip in SLIPS for mutant in set(mutants(text, slip))] if passes(text) else []
    return [(slip.__name__, path, first_change(text, mutant), passes(mutant)) for slip, mutant in made]


def sound_cases(folder):
    for table in sorted(Path(folder).glob("labels*.tsv")):
        rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (Path(folder) / row["file"] for row in rows if row["verdict"] == "PASS")


def main(*folders):
    with Pool() as workers:
        results = workers.map(tried, [path for folder in folders for path in sound_cases(folder)], chunksize=2)
    for slip in SLIPS:
        own = [each for result in results for each in result if each[0] == slip.__name__]
        survivors = [f"{slip.__name__} {path}\n  {change}\n" for _, path, change, passed in own if passed]
        print(f"{''.join(sorted(survivors))}{slip.__name__}: {len(survivors)} of {len(own)} pass")


if __name__ == "__main__":
    main(*sys.argv[1:])
