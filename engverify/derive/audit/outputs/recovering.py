"""Works back from a shown value to the assignment that could not be followed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from engverify.derive.audit.outputs.readings import Reading
from engverify.derive.program.rounding import with_magnitude
from engverify.derive.program.trace import Node, Op, Raw, Rounded, Site, Trace
from engverify.derive.program.values import magnitude_of


def recovered(readings: Iterable[Reading], trace: Trace) -> dict[Site, Rounded]:
    """For each assignment, the most precise value that is shown for it."""
    runs = Counter(binding.site for binding in trace.bindings)
    once = {each.node: each.site for each in trace.bindings if runs[each.site] == 1 and not each.in_loop}
    unit_bound = _read_in_their_own_unit(trace)
    auto_scaled = any(node.auto_scaled for node in trace.nodes)
    values: dict[Site, Rounded] = {}
    for reading in readings:
        if reading.node.value is not None:
            continue
        shown = reading.as_value(auto_scaled=auto_scaled)
        if shown and reading.shown.is_array:
            shown = _as_root(reading.node, shown)
        for node, value in _origins(reading.node, shown, unit_bound):
            site = once.get(node)
            if site and (site not in values or _roughness(value) < _roughness(values[site])):
                values[site] = value
    return values


def _as_root(node: Node, shown: Rounded) -> Rounded | None:
    """`[1.07]` is an array if `fsolve` gave it. From anywhere else it may be a list, on which `*` means more."""
    import numpy

    is_array = any(each.op is Op.OPAQUE and each.name == "fsolve()" for each in node.lineage())
    array = with_magnitude(shown.value, numpy.array([magnitude_of(shown.value)]))
    return Rounded(array, shown.error) if is_array else None


def _roughness(value: Rounded) -> float:
    import numpy

    return float(value.error / (numpy.max(abs(magnitude_of(value.value))) or 1.0))


def _read_in_their_own_unit(trace: Trace) -> set[Node]:
    """Unknown values whose unit matters later, through `.magnitude` with no conversion before it."""
    bound: set[Node] = set()
    for node in reversed(trace.nodes):
        is_read = node.op in (Op.CALL, Op.UNIT) and node.name in ("magnitude", "units", "u")
        if node.value is None and (is_read or node in bound) and (node.op, node.name) != (Op.CALL, "to"):
            bound.update(node.arguments)
    return bound


def _origins(node: Node, value: Rounded | None, unit_bound: set[Node]) -> Iterator[tuple[Node, Rounded]]:
    """The node, and each one before it that its value settles."""
    while value is not None:
        yield node, value
        unknown = [argument for argument in node.arguments if argument.value is None]
        if len(unknown) != 1 or node.op is Op.OPAQUE or (node.name == "to" and unknown[0] in unit_bound):
            return
        try:
            value = value if node.op is Op.NAME else _undone(node, unknown[0], value)
        except (ArithmeticError, TypeError, ValueError, AttributeError):
            return
        node = unknown[0]


def _undone(step: Node, unknown: Node, result: Rounded) -> Rounded | None:
    others = [argument for argument in step.arguments if argument is not unknown]
    factor = others[0].value if len(others) == 1 and not others[0].error else None
    is_first, is_plain = step.arguments[0] is unknown, isinstance(factor, int | float)
    match step.name:
        case "to":
            return _in_unit_of(unknown, result)
        case "neg":
            return Rounded(-result.value, result.error)
        case "round" if is_first and (is_plain or not others):
            return Rounded(result.value * 1.0, result.error + 10.0 ** -(factor or 0) / 2)
        case "*" if is_plain and factor:
            return _scaled(result, 1 / factor)
        case "/" if is_plain and factor and is_first:
            return _scaled(result, factor)
    return None


def _scaled(result: Rounded, factor: float) -> Rounded:
    return Rounded(with_magnitude(result.value, magnitude_of(result.value) * factor), result.error * abs(factor))


def _in_unit_of(node: Node, result: Rounded) -> Rounded | None:
    """It was converted to be shown. Where the code names its own unit, as in `Q_(solve(), "K")`, it goes back."""
    while node.op is Op.NAME:
        node = node.arguments[0]
    last: Raw = node.arguments[-1] if node.name in ("to", "Quantity", "*") and node.arguments else None
    if last is None or not last.is_unit or last.value is None or not result.value.is_compatible_with(last.value):
        return result if hasattr(result.value, "units") else None
    unit = getattr(last.value, "units", last.value)
    value, moved = result.value.to(unit), with_magnitude(result.value, result.value.magnitude + result.error).to(unit)
    return Rounded(value, abs(moved.magnitude - value.magnitude))
