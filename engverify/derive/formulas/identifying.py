"""Whether the author meant a formula: judged by words, symbols and units, and never by the arithmetic."""

from __future__ import annotations

from engverify import book
from engverify.derive.formulas.binding import Binding
from engverify.derive.formulas.naming import Likeness, named_kinds
from engverify.derive.formulas.quantities import Leaf, Quantity
from engverify.derive.formulas.setting import says
from engverify.model.expressions import Binary
from engverify.notation.dimensions import METRE, PRESSURE

_FEWEST_SYMBOLS_TO_IDENTIFY = 4


def is_named(binding: Binding) -> bool:
    return binding.calculation.setting.beside(binding.form.formula.names)


def is_supported(binding: Binding) -> bool:
    """Each value has a word, a symbol or a unit that makes it the formula's."""
    return all(alike.score for alike in binding.likenesses.values())


def is_evident(binding: Binding) -> bool:
    """A formula that fits as it stands needs less to identify it than one that does not."""
    return is_identified(binding) or _names_every_value(binding)


def is_on_topic(binding: Binding) -> bool:
    """The author has the usual symbols, and writes about what they are usual for."""
    topics = book.kinds()[binding.form.kinds[binding.form.head]].topics
    return binding.is_direct and _names_every_value(binding) and binding.calculation.setting.anywhere(topics)


def is_identified(binding: Binding) -> bool:
    """Something other than its shape says that the calculation is about the formula's subject."""
    head, result = binding.likenesses[binding.form.head], binding.likenesses[binding.unknown]
    if not is_supported(binding):
        return binding.is_direct and (is_named(binding) or (_has_its_case(binding) and bool(head.words)))
    if result.clashes and not (is_named(binding) or (binding.is_direct and _names_every_value(binding))):
        return False
    if head.words and (result.words or result.has_dimension or binding.calculation.is_code):
        return True
    if binding.is_direct and _has_its_case(binding) and all(alike.naming for _, _, alike in binding.pairs[1:]):
        return True
    if not binding.is_direct and _has_its_case(binding) and result.words and head.has_dimension:
        return True
    is_told_by_its_head = head.naming and (head.has_dimension or _has_a_telling_symbol(binding))
    return _is_spelled_out(binding) or (
        _is_spoken_of(binding) and bool(is_told_by_its_head or _names_every_value(binding))
    )


def _has_its_case(binding: Binding) -> bool:
    return binding.calculation.setting.describes(binding.form.formula.case)


def _names_every_value(binding: Binding) -> bool:
    return all(alike.naming for alike in binding.likenesses.values())


def _has_a_telling_symbol(binding: Binding) -> bool:
    """Such as Re, which stands for nothing else."""
    head = binding.form.head
    return binding.likenesses[head].is_the_symbol and len(binding.quantities[head].symbol) > 1


def _is_spelled_out(binding: Binding) -> bool:
    """Code with enough of the usual names needs no comment."""
    signs = len(binding.pairs) + all(each.has_dimension for each in binding.likenesses.values())
    return binding.calculation.is_code and _names_every_value(binding) and signs >= _FEWEST_SYMBOLS_TO_IDENTIFY


def _is_spoken_of(binding: Binding) -> bool:
    form, setting = binding.form, binding.calculation.setting
    if form.formula.needs or binding.likenesses[binding.unknown].words or is_on_topic(binding):
        return True
    words = book.kinds()[form.kinds[form.head]].words
    return setting.beside(words) or _has_its_case(binding) or setting.anywhere(form.formula.names)


def may_be_faulted(binding: Binding) -> bool:
    """With enough freedom in what stands for what, any product is one change away from some formula."""
    setting = binding.calculation.setting
    if says(setting.own, binding.form.formula.unless) or setting.beside(book.cues()["aware"]):
        return False
    doubts = (opens_a_named_value, _has_a_doubtful_value, _may_be_the_other_way_round, _is_slight, _is_loosely_bound)
    return is_identified(binding) and not any(doubt(binding) for doubt in doubts)


def opens_a_named_value(binding: Binding) -> bool:
    """Such a value is judged on its own line."""
    named = (each for each in binding.view.opened if not each.is_part and _has_its_own_meaning(each))
    return not binding.form.formula.spans_lines and any(named)


def _has_its_own_meaning(quantity: Quantity) -> bool:
    return any(each.words or (each.symbol and each.has_dimension) for each in named_kinds(quantity).values())


def _has_a_doubtful_value(binding: Binding) -> bool:
    kinds = binding.form.kinds
    return any(q.si in book.kinds()[kinds[name]].doubtful and not alike.is_marked for name, q, alike in binding.pairs)


def _may_be_the_other_way_round(binding: Binding) -> bool:
    """The result is taken for an operand, but nothing tells it from the formula's own result."""
    kinds, result = binding.form.kinds, binding.likenesses[binding.unknown]
    is_alike = book.unit_of(kinds[binding.unknown]) == book.unit_of(kinds[binding.form.head])
    return not binding.is_direct and is_alike and not (result.is_marked or result.symbol)


def _is_slight(binding: Binding) -> bool:
    """A formula of few symbols, with little to say what they are."""
    if len(binding.pairs) >= _FEWEST_SYMBOLS_TO_IDENTIFY:
        return False
    if is_named(binding) or _has_its_case(binding) or is_on_topic(binding):
        return False
    weak = sum(_is_weak(quantity, alike) for _, quantity, alike in binding.pairs)
    return weak > binding.calculation.is_code + bool(binding.form.formula.needs)


def _is_weak(quantity: Quantity, alike: Likeness) -> bool:
    """Only a letter says what it is, or only a dimension that many kinds share."""
    is_common = not alike.has_dimension or quantity.dim in (METRE, PRESSURE)
    return alike.signs < 2 and not alike.words and is_common


def _is_loosely_bound(binding: Binding) -> bool:
    unnamed = [name for name, _, alike in binding.pairs[1:] if not alike.naming]
    if len(unnamed) > 1 and not binding.is_direct:
        return True
    return not is_named(binding) and any(_needs_a_name(binding, name) for name in unnamed)


def _needs_a_name(binding: Binding, name: str) -> bool:
    kind, quantity, tree = binding.form.kinds[name], binding.quantities[name], binding.view.tree
    is_round = (book.kinds()[kind].like or kind) in ("radius", "diameter")
    # A force times a length is the moment of anything.
    is_one_step = isinstance(tree, Binary) and isinstance(tree.left, Leaf) and isinstance(tree.right, Leaf)
    is_one_product = is_one_step and isinstance(tree, Binary) and tree.operator not in "+-"
    is_another = bool(quantity.symbol) and _has_its_own_meaning(quantity)
    return is_round or is_another or (is_one_product and bool(binding.form.formula.case))
