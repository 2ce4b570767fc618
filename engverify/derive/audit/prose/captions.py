"""A printed label that names one variable and shows another."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import number_text
from engverify.derive.audit.study import Study, scalar, shown_variable
from engverify.derive.program.trace import Display, Field, Node, Op
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain

_NAMES_A_SYMBOL = re.compile(r"(?:^|[\n,;:(] *|[^\W\d]{3} +|^ +)([^\W\d][\w']*) *[=:] *$")


def observations(study: Study) -> Iterator[Observation]:
    for display in {(each.at, len(each.words.parts)): each for each in study.trace.displays}.values():
        parts = display.words.parts
        for caption, field in zip(parts, parts[1:], strict=False):
            named = _NAMES_A_SYMBOL.search(plain(caption[-200:]).text) if isinstance(caption, str) else None
            if (
                named
                and isinstance(field, Field)
                and (seen := _judged(named[1], shown_variable(field.node), display, study))
            ):
                yield seen


def _judged(label: str, shown: Node, display: Display, study: Study) -> Observation | None:
    meant = study.variables_after(display.code).get(label)
    if meant is None or shown.op is not Op.NAME or scalar(meant) is None or scalar(shown) is None:
        return None
    is_variant = symbol_key(shown.name).lower().startswith(symbol_key(label).lower())
    is_later = meant.at.cell == display.at.cell and meant.at.line > display.at.line
    binding = study.inference.labels.bindings.get(shown)
    if is_variant or is_later or binding is None or binding.function or binding.in_loop:
        return None
    if (
        math.isclose(scalar(meant) or 0, scalar(shown) or 0, rel_tol=1e-3)
        or shown_variable(shown.arguments[0]) is meant
    ):
        return None
    is_fresh = meant.at.cell == display.at.cell and meant not in study.captions
    message = (
        f"The label says {label}, and the value printed is `{shown.name}`. `{label}` is {number_text(meant.value)}."
    )
    if not is_fresh and meant in shown.lineage():
        return None
    certainty = Certainty.PROVED if is_fresh and meant not in shown.lineage() else Certainty.SUSPECTED
    return Observation(
        certainty, display.at, message, (meant.at, shown.at), needed=f"Print `{label}`, or change the label."
    )
