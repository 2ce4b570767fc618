"""The state of a program being followed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from engverify.derive.program import limits, rounding
from engverify.derive.program.limits import Budget, Unfollowable
from engverify.derive.program.trace import Channel, Display, Mishap, Node, Op, Raw, Rounded, Site, Trace, Words
from engverify.derive.program.values import Object, Scope, Value, element_count, nodes_in, raw
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code

_USUAL_UNITS = ("kN", "kN*m", "kN/m", "MPa", "mm", "mm**2", "mm**3", "mm**4", "kN/m**3")
_PASS_ON_A_VALUE = (Op.NAME, Op.ELEMENT)


class Machine:
    code: Code
    at: Pin
    running: Code
    """The cell being run; `code` is the one that holds the current line."""
    cause: Pin
    """The latest statement of that cell."""

    def __init__(self, supplied: Mapping[Site, Rounded], altered: Mapping[Site, float]) -> None:
        self.supplied, self.altered = supplied, altered
        self.trace = Trace()
        self.budget = Budget()
        self.globals = self.scope = Scope()
        self.starred: list[str] = []
        """Modules whose names are all in scope, latest first."""
        self.loops = 0
        self._successors: dict[int, Callable[[str], Value]] = {}
        """For each array or quantity that was changed in place."""
        self._unsized: dict[int, list[Value]] = {}
        """Lists that a step which was not followed may have grown or shrunk."""
        self.registry: Any = None
        """The pint registry, once the notebook has defined units of its own."""
        self.definitions = 0
        self.has_own_base_units = False
        self.uses_auto_scaling = False

    def node(self, op: Op, name: str, value: Raw | None, inputs: Iterable[Value] = ()) -> Node:
        arguments = tuple(node for each in inputs for node in nodes_in(each))
        auto_scaled = any(node.auto_scaled for node in arguments) and hasattr(value, "units")
        made = Node(op, name, value, arguments, self.at, auto_scaled)
        is_of_units = op is not Op.OPAQUE and bool(arguments) and all(node.is_unit for node in arguments)
        made.is_unit = op is Op.UNIT or is_of_units
        if op in _PASS_ON_A_VALUE and arguments:
            made.error, made.is_drawing = arguments[0].error, arguments[0].is_drawing
        self.budget.charge(len(arguments) + (0 if op is Op.NAME else element_count(made)))
        self.trace.nodes.append(made)
        return made

    def opaque(self, why: str, *inputs: Value) -> Node:
        return self.node(Op.OPAQUE, why, None, inputs)

    def part_of(self, whole: Value, why: str, *inputs: Value) -> Node:
        """An attribute, an element or a method's result, of something that is not known."""
        part = self.opaque(why, whole, *inputs)
        part.is_drawing = isinstance(whole, Node) and whole.is_drawing
        return part

    def compute(self, op: Op, name: str, function: Callable[..., Raw], *inputs: Value, **options: Value) -> Node:
        """The node keeps its operation where its value is unknown, since its unit may still be worked out."""

        def evaluate(instead: Mapping[Node, Raw]) -> Raw:
            operands = [raw(each, instead) for each in inputs]
            limits.require_small_product(operands)
            self.budget.charge(sum(map(element_count, inputs)))
            return self._reduced(limits.checked(function(*operands, **(raw(options) if options else {}))), sources)

        sources = [node for each in inputs for node in nodes_in(each)]
        try:
            value = evaluate({})
            error = rounding.error_of(name, value, sources, evaluate)
        except Unfollowable as reason:
            if all(node.value is not None for node in sources):
                return self.opaque(str(reason), *inputs)
            value, error = None, 0.0
        except Exception as failure:  # Libraries raise many types, and each means only that this step has no value.
            if type(failure).__name__ == "DimensionalityError":
                self.trace.mismatches.append(Mishap(self.at, str(failure)))
            return self.opaque(f"`{name}`, which fails here ({type(failure).__name__})", *inputs)
        made = self.node(op, name, value, inputs)
        made.error = error
        return made

    @staticmethod
    def _reduced(value: Raw, sources: list[Node]) -> Raw:
        """forallpeople gives a plain number where the dimensions cancel, and otherwise picks a usual unit."""
        is_auto_scaled = hasattr(value, "units") and any(node.auto_scaled for node in sources)
        if not is_auto_scaled or value.dimensionless:
            return value.m_as("") if is_auto_scaled else value
        spelled = str(value.units)
        is_jumbled = spelled.count("meter") > 1 or ("pascal" in spelled and "meter" in spelled)
        usual = (unit for unit in _USUAL_UNITS if is_jumbled and value.is_compatible_with(unit))
        return value.to(next(usual, value.units))

    def wrapped(self, value: Raw, *inputs: Value) -> Value:
        """A plain Python value as one of ours."""
        if isinstance(value, list | tuple):
            return type(value)(self.wrapped(each, *inputs) for each in value)
        if value is None or isinstance(value, str):
            return value
        return self.node(Op.ELEMENT if inputs else Op.LITERAL, "", value, inputs)

    def show(self, channel: Channel, words: Words) -> None:
        self.trace.displays.append(Display(channel, words, self.running, self.at, self.cause))

    def show_unknown(self) -> None:
        self.show(Channel.UNKNOWN, Words(()))

    def assume(self, what: str) -> None:
        self.trace.assumed.append(Mishap(self.cause, what))

    def replace(self, old: Value, new: Callable[[str], Value]) -> None:
        """After a change in place, in every variable that holds the same object."""
        if isinstance(old, Node) and _is_same_object(old, old):
            self._successors[id(old.value)] = new
        for scope in self.scope.chain():
            self.budget.charge(len(scope.variables))
            for name, held in list(scope.variables.items()):
                is_shared = isinstance(old, Node) and isinstance(held, Node) and _is_same_object(old, held)
                if held is old or is_shared:
                    scope.variables[name] = new(name)

    def current(self, value: Value) -> Value:
        """What has become of something read from a list, a dict or an object."""
        while isinstance(value, Node) and id(value.value) in self._successors:
            self.budget.charge(1)
            before, value = value, self._successors[id(value.value)](value.name)
            if value.value is before.value:
                break
        return self.opaque("a list that an unfollowed step changed", value) if id(value) in self._unsized else value

    def forget(self, changed: Value, why: str) -> None:
        """It was changed in a way that we did not follow."""
        if isinstance(changed, Object):
            changed.attributes, changed.is_open = {}, True
            return
        unknown = self.part_of(changed, why)
        if isinstance(changed, dict):
            changed.update(dict.fromkeys(changed, unknown))
        elif isinstance(changed, list):
            # Whatever else holds it must not find it empty, or of a known length.
            changed[:] = [unknown] * max(1, len(changed))
            self._unsized[id(changed)] = changed
        self.replace(changed, lambda _: unknown)


def _is_same_object(first: Node, second: Node) -> bool:
    is_mutable = hasattr(first.value, "ito") or hasattr(first.value, "fill")
    return is_mutable and first.value is second.value
