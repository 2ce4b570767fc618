"""The calculations of a notebook or script, from its trace."""

from __future__ import annotations

import ast
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from engverify.book.expressions import FUNCTIONS, NOWHERE, PI, applied, joined, number
from engverify.derive.audit.nodes import COMPARISONS, is_quantity, scalar, shown_variable, terms
from engverify.derive.audit.records import Audit, Certainty
from engverify.derive.audit.study import Study, shown_by
from engverify.derive.audit.units.estimates import Doubt, carries_units, of_quantity
from engverify.derive.formulas.from_algebra import SPELLINGS, column, column_name, tree_of_syntax
from engverify.derive.formulas.naming import named_kinds, terms_of_name
from engverify.derive.formulas.quantities import Calculation, Quantity, Sheet, leaf, terms_of_unit, turns
from engverify.derive.formulas.setting import Setting
from engverify.derive.formulas.trees import as_exponent, as_number, as_part, zero_shift
from engverify.derive.program.trace import Binding, Node, Op
from engverify.model.expressions import Expr, Negative
from engverify.model.pins import Pin
from engverify.model.statements import Terms
from engverify.notation.dimensions import KELVIN
from engverify.notation.names import symbol_key
from engverify.reading.notebooks.code import Code
from engverify.reading.statements.cues import terms_of

_UNCHANGED = ("to", "to_base_units", "to_reduced_units", "to_compact", "float", "abs", "round", "pos")
_CHOICES = ("min", "max", "minimum", "maximum", "where", "clip")
_MAKING_SYMBOLS = ("symbols()", "symbol()")
_MOST_CALCULATIONS = 400
_DEEPEST = 60
_LARGEST_EXPRESSION = 200
_ZEROS = {1.0: 273.15, 5 / 9: 255.372}
"""In kelvins, by the size of a degree."""


def sheet_of_code(study: Study, audit: Audit) -> Sheet:
    return _Reader(study, audit).sheet()


class _Reader:
    def __init__(self, study: Study, audit: Audit) -> None:
        self._study = study
        self._quantities: dict[Node, Quantity] = {}
        self._settings: dict[Code, tuple[str, ...]] = {}
        proved = (*audit.unit_labels, *audit.unlike_units, *audit.formulas, *audit.angles, *audit.temperatures)
        self._holding = {seen.at for seen in audit.steps if seen.certainty is Certainty.HOLDS}
        self._faulted = {seen.at for seen in proved if seen.certainty is Certainty.PROVED}

    def sheet(self) -> Sheet:
        sheet, trace = Sheet(), self._study.trace
        sites: dict[object, Binding] = {}
        for binding in trace.bindings:
            if not binding.node.is_unit and len(sites) < _MOST_CALCULATIONS:
                sites.setdefault(binding.site, binding)
        variables: dict[str, Quantity] = {}
        for binding in sites.values():
            quantity = self._variable(binding.node)
            if binding.node.value is None and binding.expression and _is_algebra(binding):
                quantity.definition = tree_of_syntax(binding.expression, variables, quantity.at)
            variables[binding.name] = quantity
            sheet.known.append(quantity)
            sheet.calculations += [*self._returned_into(binding), self._calculation(binding, quantity)]
        sheet.calculations += [*self._printed(), *islice(self._columns(), _MOST_CALCULATIONS)]
        for node in trace.nodes:
            if node.op is Op.CALL and node.name in _CHOICES and len(sheet.choices) < _MOST_CALCULATIONS:
                sheet.choices.append(frozenset(map(shown_variable, node.arguments)))
            elif node.op is Op.OPERATOR and node.name in COMPARISONS and len(sheet.meetings) < _MOST_CALCULATIONS:
                sheet.meetings.append(frozenset(node.lineage()))
        return sheet

    def _calculation(self, binding: Binding, result: Quantity) -> Calculation:
        node = binding.node
        worked_at = _working(node).at
        own = [binding.name, self._study.inference.labels.comment_on(node), *self._study.captions.get(node, ())]
        own += [*self._functions.get(worked_at, ()), *self._said_of.get(symbol_key(binding.name), ())]
        near, *wider = self._surroundings(binding.code)
        return Calculation(
            result,
            result.definition,
            Setting(" ; ".join(own), near, tuple(wider)),
            worked_at if worked_at in self._functions else node.at,
            is_code=True,
            evidence=(node.at,) if worked_at in self._functions and worked_at != node.at else (),
            is_faulted=node.at in self._faulted,
            statement=node.at.quote.strip() if node.at in self._holding and worked_at not in self._functions else "",
            is_chosen=self._formula_counts[binding.code, symbol_key(binding.name)] > 1,
            is_swept=binding.in_loop,
        )

    def _printed(self) -> Iterator[Calculation]:
        """Expressions that are shown and never given a name."""
        displays = {display.at: display for display in self._study.trace.displays[:_MOST_CALCULATIONS]}
        for display in displays.values():
            for node in (each for each in shown_by(display) if each.op in (Op.OPERATOR, Op.CALL)):
                yield self._nameless(node, display.code, display.at)

    def _returned_into(self, binding: Binding) -> Iterator[Calculation]:
        """What the notebook's own functions return in the middle of an expression."""
        outer = (each for each in terms(binding.node) if each.op is Op.OPERATOR and each.at not in self._functions)
        for node in (part for each in outer for part in each.arguments):
            if node.op is Op.OPERATOR and node.at in self._functions:
                yield replace(self._nameless(node, binding.code, binding.node.at), is_swept=binding.in_loop)

    def _nameless(self, node: Node, code: Code, used_at: Pin) -> Calculation:
        worked_at = node.at if node.at in self._functions else used_at
        own = " ; ".join([*self._study.captions.get(node, ()), *self._functions.get(worked_at, ())])
        result = self._measured(node, "")
        result.terms |= self._study.description(node) | terms_of_name(self._functions.get(worked_at, ("",))[0])
        result.definition = self._tree(node, 0, is_whole=True)
        near, *wider = self._surroundings(code)
        setting = Setting(own, near, tuple(wider))
        return Calculation(
            result, result.definition, setting, worked_at, is_code=True, is_faulted=used_at in self._faulted
        )

    def _columns(self) -> Iterator[Calculation]:
        """Assignments such as `table["power"] = ...`."""
        for code in self._study.cells:
            for statement in (each for each in code.body if isinstance(each, ast.Assign)):
                if name := column_name(statement.targets[0]):
                    result = column(name, code.cell.lines[statement.lineno - 1])
                    result.definition = tree_of_syntax(statement.value, self._variables_after(code), result.at)
                    near, *wider = self._surroundings(code)
                    setting = Setting(f"{name} ; {result.at.quote.partition('#')[2]}", near, tuple(wider))
                    yield Calculation(result, result.definition, setting, result.at, is_code=True)

    def _variables_after(self, code: Code) -> dict[str, Quantity]:
        return {name: self._variable(node) for name, node in self._study.trace.after.get(code, {}).items()}

    @cached_property
    def _functions(self) -> dict[Pin, tuple[str, ...]]:
        """For each line in a function: the function's name and docstring."""
        found: dict[Pin, tuple[str, ...]] = {}
        for code in self._study.cells:
            for part in (each for statement in code.body for each in ast.walk(statement)):
                if isinstance(part, ast.FunctionDef):
                    lines = code.cell.lines[part.lineno - 1 : part.end_lineno]
                    found |= dict.fromkeys(lines, (part.name, ast.get_docstring(part) or ""))
        return found

    @cached_property
    def _said_of(self) -> dict[str, list[str]]:
        """The Markdown's words before each symbol that it gives a value or a formula."""
        found: dict[str, list[str]] = {}
        for sentence in (each for prose in self._study.prose for each in prose.sentences):
            for mention in sentence.mentions:
                if mention.symbol and mention.name:
                    found.setdefault(symbol_key(mention.symbol), []).append(sentence.plain[slice(*mention.lead)])
        return {symbol: leads for symbol, leads in found.items() if len(leads) == 1}

    @cached_property
    def _formula_counts(self) -> Counter[tuple[Code | None, str]]:
        """How many formulas the Markdown above each cell gives for each symbol."""
        return Counter(
            (prose.below, symbol_key(mention.symbol))
            for prose in self._study.prose
            for sentence in prose.sentences
            for mention in sentence.mentions
            if mention.symbol and mention.number is None
        )

    def _surroundings(self, code: Code) -> tuple[str, ...]:
        if code not in self._settings:
            prose = self._study.prose
            introduction = " ; ".join(each.cell.source for each in prose if each.below is code)
            following = (each.cell.source for each in prose if each.above is code and each.first_heading is None)
            position = self._study.followed.notebook.cells.index(code.cell)
            earlier = [each.source for each in self._study.followed.notebook.cells[:position] if not each.is_code]
            near = " ; ".join([introduction, _comments(code)])
            self._settings[code] = (near, " ; ".join([*earlier[-1:], *following]), self._all_words)
        return self._settings[code]

    @cached_property
    def _all_words(self) -> str:
        return " ; ".join([*(each.cell.source for each in self._study.prose), *map(_comments, self._study.cells)])

    def _variable(self, node: Node, depth: int = 0) -> Quantity:
        if node not in self._quantities:
            quantity = self._quantities[node] = self._measured(node, node.name)
            quantity.symbol = node.name
            quantity.terms |= self._terms(node)
            if (parameter := self._study.trace.parameters.get(node)) and not named_kinds(replace(quantity)):
                quantity.symbol, quantity.terms = parameter, quantity.terms | terms_of_name(parameter)
            if node.arguments and not _is_stated(node.arguments[0]) and depth < _DEEPEST:
                quantity.definition = self._tree(node.arguments[0], depth + 1, is_whole=True)
        return self._quantities[node]

    def _argument(self, node: Node) -> Quantity:
        """A number that is typed into a call has its parameter's name."""
        if node not in self._quantities:
            name = self._study.trace.parameters[node]
            quantity = self._quantities[node] = self._measured(node, name)
            quantity.symbol, quantity.terms = name, quantity.terms | terms_of_name(name)
        return self._quantities[node]

    def _terms(self, node: Node) -> Terms:
        called = self._functions.get(_working(node).at, ("",))[0] if _working(node).at != node.at else ""
        said = " ".join(self._said_of.get(symbol_key(node.name), ()))
        return terms_of_name(node.name) | terms_of_name(called) | self._study.description(node) | terms_of(said)

    def _measured(self, node: Node, label: str) -> Quantity:
        value = math.nan if (own := scalar(node)) is None else own
        quantity = Quantity(label, node.at, value, shown_value=value, origin=node)
        estimate = of_quantity(node) if carries_units(node) else self._study.known_unit(node)
        if estimate is None or (estimate.doubt > Doubt.COEFFICIENT and estimate.unit is None):
            return quantity
        dim, scale = estimate.plain
        quantity.dim, quantity.unit, quantity.terms = dim, estimate.unit, terms_of_unit(dim)
        if estimate.is_reading and dim == KELVIN:
            quantity.offset = _ZEROS[min(_ZEROS, key=lambda size: abs(size - scale))]
        if carries_units(node):
            quantity.value, quantity.scale = value * scale, 1.0
        elif estimate.unit is not None or len(estimate.options) == 1:
            quantity.scale = scale * turns(dim)
        return quantity

    def _tree(self, node: Node, depth: int, *, is_whole: bool = False) -> Expr:
        if node.op is Op.NAME and not node.is_unit:
            is_pi = node.name.lower() == "pi" and math.isclose(scalar(node) or 0, math.pi, rel_tol=1e-3)
            return PI if is_pi else leaf(self._variable(node, depth))
        if node in self._study.trace.parameters and _is_stated(node):
            return leaf(self._argument(node))
        if node.op in (Op.LITERAL, Op.CONSTANT) and (value := scalar(node)) is not None:
            return as_number(value, node.at)
        parts = node.arguments
        if (
            depth > _DEEPEST
            or self._sizes[node] > _LARGEST_EXPRESSION
            or node.is_unit
            or (is_quantity(node) and _is_stated(node))
        ):
            return self._unnamed(node)
        match node.name, len(parts):
            case "+" | "-", 2 if node.op is Op.OPERATOR:
                total = joined(self._tree(parts[0], depth + 1), node.name, self._tree(parts[1], depth + 1))
                return zero_shift(total) or (total if is_whole else as_part(total, self._measured(node, "")))
            case "*" | "/", 2 if parts[1].is_unit:
                return self._tree(parts[0], depth + 1)
            case "*" | "/", 2:
                return joined(self._tree(parts[0], depth + 1), node.name, self._tree(parts[1], depth + 1))
            case "**" | "pow", 2:
                return joined(self._tree(parts[0], depth + 1), "^", as_exponent(self._tree(parts[1], depth + 1)))
            case "square", 1:
                return joined(self._tree(parts[0], depth + 1), "^", number(2))
            case "neg", 1:
                return Negative(NOWHERE, self._tree(parts[0], depth + 1))
            case name, 1 if SPELLINGS.get(name, name) in FUNCTIONS:
                return applied(SPELLINGS.get(name, name), self._tree(parts[0], depth + 1, is_whole=True))
            case name, 1 | 2 if name in (*_UNCHANGED, "magnitude", "Quantity"):
                return self._tree(parts[0], depth + 1, is_whole=is_whole)
        return self._unnamed(node)

    @cached_property
    def _sizes(self) -> Counter[Node]:
        """Of each expression once written out: nested calls can use one value very many times."""
        sizes: Counter[Node] = Counter()
        for node in (each for each in self._study.trace.nodes if each.op is not Op.NAME):
            sizes[node] = min(1 + sum(sizes[part] for part in node.arguments), _LARGEST_EXPRESSION + 1)
        return sizes

    def _unnamed(self, node: Node) -> Expr:
        quantity = self._measured(node, "…")
        if math.isfinite(quantity.shown_value):
            quantity.label = f"{quantity.shown_value:g} {quantity.unit.text if quantity.unit else ''}".strip()
        return leaf(quantity)


def _is_algebra(binding: Binding) -> bool:
    if binding.expression and any(map(column_name, ast.walk(binding.expression))):
        return True
    return any(each.op is Op.OPAQUE and each.name.lower() in _MAKING_SYMBOLS for each in binding.node.lineage())


def _is_stated(node: Node) -> bool:
    """A number, with or without a unit."""
    if node.op is Op.LITERAL or node.is_unit:
        return True
    has_a_unit = any(part.is_unit for part in node.arguments) or node.name == "neg"
    return has_a_unit and all(map(_is_stated, node.arguments))


def _working(variable: Node) -> Node:
    """The last operation that gave it, which may stand in a function."""
    node = variable.arguments[0] if variable.arguments else variable
    while node.op is Op.CALL and node.name in (*_UNCHANGED, "magnitude") and node.arguments:
        node = node.arguments[0]
    return variable if node.op is Op.NAME else node


def _comments(code: Code) -> str:
    """Those on lines of their own. One after an assignment describes only that."""
    lines = (at.quote.strip() for at in code.cell.lines)
    text = ast.get_docstring(ast.Module(code.body, []))
    return " ; ".join([text or "", *(line for line in lines if line.startswith("#"))])
