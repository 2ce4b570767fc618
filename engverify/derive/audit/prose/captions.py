"""A printed label that names one variable and shows another."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engverify.derive.audit.nodes import scalar, shown_variable
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import number_text
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Display, Field, Node
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain

_LABEL = re.compile(r"(?:^|[\n,;:(]|(?P<word>[^\W\d]{3} )) *(?P<name>[^\W\d][\w']*) *[=:] *$")
_FORMULA_GOES_ON = re.compile(r" ?[-+*/×·^²³(]")
_LONGEST_CAPTION = 200
_SAME = 1e-3


def observations(study: Study) -> Iterator[Observation]:
    last_runs = {(each.at, len(each.words.parts)): each for each in study.trace.displays}
    for display in last_runs.values():
        for label, shown in _labelled_values(display):
            meant = study.variables_after(display.code).get(label)
            if meant and _is_another_variable(meant, shown, display, study):
                yield from _judged(meant, shown, display, study)


def _labelled_values(display: Display) -> Iterator[tuple[str, Node]]:
    parts = (*display.words.parts, "")
    for before, field, after in zip(parts, parts[1:], parts[2:], strict=False):
        if not isinstance(before, str) or not isinstance(field, Field):
            continue
        label = _LABEL.search(plain(before[-_LONGEST_CAPTION:]).text)
        # In "heating value:", the last word is no symbol; in "I = {b} × {h}", the value is one operand.
        is_a_word = label and label["word"] and label["name"].isalpha() and label["name"].islower()
        if label and not is_a_word and not (isinstance(after, str) and _FORMULA_GOES_ON.match(after)):
            yield label["name"], shown_variable(field.node)


def _is_another_variable(meant: Node, shown: Node, display: Display, study: Study) -> bool:
    binding, first, second = study.binding_of(shown), scalar(meant), scalar(shown)
    if binding is None or binding.function or binding.in_loop or first is None or second is None:
        return False
    is_variant = symbol_key(shown.name).lower().startswith(symbol_key(meant.name).lower())
    is_set_later = study.cell_of(meant) is display.code and meant.at.line > display.at.line
    is_converted = shown_variable(shown.arguments[0]) is meant
    return not (is_variant or is_set_later or is_converted or math.isclose(first, second, rel_tol=_SAME))


def _judged(meant: Node, shown: Node, display: Display, study: Study) -> Iterator[Observation]:
    is_just_computed = study.cell_of(meant) is display.code and meant not in study.captions
    is_an_operand = meant in shown.lineage()
    if is_an_operand and not is_just_computed:
        return
    certainty = Certainty.PROVED if is_just_computed and not is_an_operand else Certainty.SUSPECTED
    label = meant.name
    message = (
        f"The label says {label}, and the value printed is `{shown.name}`. `{label}` is {number_text(meant.value)}."
    )
    needed = f"Print `{label}`, or change the label."
    yield Observation(certainty, display.at, message, (meant.at, shown.at), needed=needed)
