"""Each single change that could turn a slipped expression into the formula that was meant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from engverify import book
from engverify.book.expressions import PI, applied, evaluate, joined, number, written
from engverify.book.forms import names_in, plain_form
from engverify.derive.formulas.binding import Binding
from engverify.derive.formulas.quantities import Leaf, Quantity, leaf
from engverify.model.expressions import Binary, Call, Expr, Number, Symbol, children, rewrite, swapped, walk

_POWERS = (2, 3, 4, 0.5)
_OPPOSITES = {"+": "-", "-": "+"}
_CONFUSED = {
    "sin": ("cos", "tan"),
    "cos": ("sin",),
    "tan": ("sin",),
    "ln": ("log10",),
    "log10": ("ln",),
    "sqrt": ("cbrt",),
    "cbrt": ("sqrt",),
}


@dataclass(frozen=True, slots=True)
class Edit:
    tree: Expr
    slip: str
    """What was wrong before it."""


def of_shape(binding: Binding) -> Iterator[Edit]:
    tree = binding.view.tree
    bound = set(binding.quantities.values())
    parts = [node for node in walk(tree) if any(isinstance(n, Leaf) and n.quantity in bound for n in walk(node))]
    for edits in (_exponents, _inversions, _brackets, _powers, _signs, _functions):
        for part in parts:
            yield from (Edit(swapped(tree, part, edit.tree), edit.slip) for edit in edits(part, binding))
    for first, second in combinations([quantity for _, quantity, _ in binding.pairs[1:]], 2):
        exchanged = _replaced(tree, {first: leaf(second), second: leaf(first)})
        yield Edit(exchanged, f"{first.label} and {second.label} have changed places")


def _exponents(part: Expr, binding: Binding) -> Iterator[Edit]:
    if isinstance(part, Binary) and part.operator == "^":
        own = [
            node.right
            for node in walk(plain_form(binding.form.formula).tree)
            if isinstance(node, Binary) and node.operator == "^"
        ]
        fixed = [each for each in own if not names_in(each)]
        inverses = [joined(number(1), "/", each) for each in (*fixed, number(3))]
        slip = f"{written(part.left)} has the wrong power"
        yield Edit(part.left, slip)
        for power in (*map(number, _POWERS), *fixed, *inverses) if isinstance(part.right, Number) else ():
            yield Edit(joined(part.left, "^", power), slip)
        yield Edit(joined(part.left, "^", joined(number(1), "/", part.right)), "the exponent is inverted")
    if isinstance(part, Call) and part.function == "sqrt":
        yield Edit(part.arguments[0], "it has a root too many")


def _powers(part: Expr, binding: Binding) -> Iterator[Edit]:
    yield Edit(joined(part, "^", number(2)), f"{written(part)} has lost its square")
    yield Edit(applied("sqrt", part), f"{written(part)} has lost its root")
    own = (n.right for n in walk(plain_form(binding.form.formula).tree) if isinstance(n, Binary) and n.operator == "^")
    for power in (number(3), number(4), *(each for each in own if not names_in(each))):
        yield Edit(joined(part, "^", power), f"{written(part)} has lost its power")


def _inversions(part: Expr, _binding: Binding) -> Iterator[Edit]:
    if isinstance(part, Binary) and part.operator == "/":
        yield Edit(joined(part.right, "/", part.left), f"the ratio {written(part)} is inverted")
        yield Edit(joined(part.left, "*", part.right), f"it divides by {written(part.right)}, which multiplies")
    if isinstance(part, Binary) and part.operator == "*":
        yield Edit(joined(part.left, "/", part.right), f"it multiplies by {written(part.right)}, which divides")
        yield Edit(joined(part.right, "/", part.left), f"it multiplies by {written(part.left)}, which divides")


def _brackets(part: Expr, _binding: Binding) -> Iterator[Edit]:
    yield from (Edit(each, "a bracket is misplaced") for each in _regrouped(part))


def _regrouped(part: Expr) -> Iterator[Expr]:
    if isinstance(part, Call) and isinstance(inner := part.arguments[0], Binary):
        yield joined(applied(part.function, inner.left), inner.operator, inner.right)
        yield joined(inner.left, inner.operator, applied(part.function, inner.right))
    if not isinstance(part, Binary):
        return
    left, operator, right = part.left, part.operator, part.right
    if isinstance(left, Binary):
        yield joined(left.left, left.operator, joined(left.right, operator, right))
        yield from _under_the_line(part)
    if isinstance(right, Binary):
        yield joined(joined(left, operator, right.left), right.operator, right.right)
    if isinstance(left, Call):
        yield applied(left.function, joined(left.arguments[0], operator, right))
    if isinstance(right, Call):
        yield applied(right.function, joined(left, operator, right.arguments[0]))


def _under_the_line(product: Expr) -> Iterator[Binary]:
    """a/b·c·d as a/(b·c·d)."""
    if isinstance(product, Binary) and product.operator == "/":
        yield product
    elif isinstance(product, Binary) and product.operator == "*":
        for quotient in _under_the_line(product.left):
            yield joined(quotient.left, "/", joined(quotient.right, "*", product.right))


def _signs(part: Expr, _binding: Binding) -> Iterator[Edit]:
    if isinstance(part, Binary) and part.operator in _OPPOSITES:
        yield Edit(joined(part.left, _OPPOSITES[part.operator], part.right), f"{written(part)} has the wrong sign")


def _functions(part: Expr, _binding: Binding) -> Iterator[Edit]:
    if isinstance(part, Call):
        for other in _CONFUSED.get(part.function, ()):
            yield Edit(applied(other, part.arguments[0]), f"it has {part.function} for {other}")


def of_size(binding: Binding) -> Iterator[Edit]:
    """A radius taken for a diameter, and the reverse."""
    tree, round_ones = binding.view.tree, {}
    for name, quantity, alike in binding.pairs:
        kind = binding.form.kinds[name]
        general = book.kinds()[kind].like or kind
        if general in ("radius", "diameter") and alike.naming:
            round_ones[quantity] = general
    for part in (each for each in walk(tree) if isinstance(each, Binary) and each.operator == "/"):
        is_halved = isinstance(part.right, Leaf) and part.right.quantity.value == 2 and part.right.quantity.is_number
        if is_halved and isinstance(part.left, Leaf) and round_ones.get(part.left.quantity) == "diameter":
            yield Edit(swapped(tree, part, part.left), "it takes the radius for the diameter")
    for kind, operator, other in (("diameter", "/", "radius"), ("radius", "*", "diameter")):
        chosen = [each for each, general in round_ones.items() if general == kind]
        slip = f"it takes the {kind} for the {other}"
        if binding.calculation.result in chosen:
            yield Edit(joined(tree, "*" if operator == "/" else "/", number(2)), f"it gives the {other}")
        elif chosen:
            yield Edit(_replaced(tree, {each: joined(leaf(each), operator, number(2)) for each in chosen}), slip)


def coefficients_of(binding: Binding) -> list[Expr]:
    """The formula's own, such as 5, 384 and π², and those of what the working has in a symbol's place."""
    return list(
        dict.fromkeys([*_coefficients(plain_form(binding.form.formula).tree), *_coefficients(binding.form.tree)])
    )


def _coefficients(tree: Expr) -> Iterator[Expr]:
    if not names_in(tree):
        yield from (
            {tree: None, **dict.fromkeys(children(tree) if _is_product(tree) else ())} if tree != number(1) else ()
        )
    else:
        for part in children(tree)[: 1 if isinstance(tree, Binary) and tree.operator == "^" else None]:
            yield from _coefficients(part)


def _is_product(tree: Expr) -> bool:
    return isinstance(tree, Binary) and tree.operator in "*/"


def of_coefficient(binding: Binding) -> Iterator[Edit]:
    """One of the author's numbers in place of the formula's."""
    tree, own = binding.view.tree, coefficients_of(binding)
    for quantity in (each for each in binding.spare if each.is_number):
        for right in own:
            for meant in (right, joined(number(1), "/", right))[: 1 + (quantity.value < 1)]:
                yield Edit(_replaced(tree, {quantity: meant}), f"it has {quantity.label} for {written(meant)}")
    for part in walk(tree):
        if PI in children(part):
            yield from (Edit(swapped(tree, part, each.tree), each.slip) for each in _brackets(part, binding))
        yield from (Edit(swapped(tree, part, each.tree), each.slip) for each in _functions(part, binding))
        if isinstance(part, Binary) and part.operator == "^" and part.left == PI:
            yield Edit(swapped(tree, part, joined(PI, "^", number(2))), "π has the wrong power")


def of_omission(binding: Binding) -> Iterator[Edit]:
    tree, own = binding.view.tree, coefficients_of(binding)
    groups = [*own, *(joined(a, operator, b) for a, b in combinations(own, 2) for operator in "*/")]
    places = [tree, *(part for node in walk(tree) if not _is_product(node) for part in children(node))]
    if PI in walk(tree):
        yield Edit(joined(tree, "*", PI), "π has lost its square")
    for missing in (each for each in groups if evaluate(each, lambda _: 1.0) != 1):
        for place in (each for each in places if any(isinstance(node, Symbol) for node in walk(each))):
            for operator in "*/":
                yield Edit(swapped(tree, place, joined(place, operator, missing)), f"it lacks the {written(missing)}")


def _replaced(tree: Expr, parts: dict[Quantity, Expr]) -> Expr:
    return rewrite(tree, lambda node: parts.get(node.quantity) if isinstance(node, Leaf) else None)
