"""The last operation in a result's working, and the quantities that it joins."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.facts.entries import Entry
from engverify.model.expressions import Binary, Number, numbers, ungrouped

PER_CENT = 100


def last_operator(entry: Entry) -> str:
    """Empty where there is no working, or where it ends in a function or a bracket."""
    return entry.recipe.tree.operator if entry.recipe and isinstance(entry.recipe.tree, Binary) else ""


def two_parts(entry: Entry, operator: str) -> tuple[Entry, Entry] | None:
    """The `a` and `b` of working that is just `a / b` or `a - b`, perhaps times 100."""
    if entry.recipe is None:
        return None
    tree = ungrouped(entry.recipe.tree)
    if isinstance(tree, Binary) and tree.operator == "*" and [n.value for n in numbers(tree.right)] == [PER_CENT]:
        tree = ungrouped(tree.left)
    match tree:
        case Binary(_, "/", Binary(_, "*", Number(_, value), top), _) if value == PER_CENT:
            tree = replace(tree, left=top)
    if not isinstance(tree, Binary) or tree.operator != operator:
        return None
    by_node = {id(operand.node): operand.entry for operand in entry.recipe.operands}
    first, second = by_node.get(id(ungrouped(tree.left))), by_node.get(id(ungrouped(tree.right)))
    return (first, second) if first and second else None
