"""MathML and Word's equations as one line of text."""

from __future__ import annotations

from lxml.etree import _Element as Element

from engverify.library.formats.characters import fraction, lowered, power, tidy

_UNSHOWN = ("annotation", "annotation-xml", "mphantom", "del")


def linear(element: Element) -> str:
    tag = _name(element)
    parts = [linear(child) for child in element if _is_shown(child)]
    match tag, parts:
        case ("mfrac" | "f", [above, below]):
            return fraction(above, below)
        case ("msup" | "ssup", [base, exponent]):
            return _power(base, exponent)
        case ("msub" | "ssub", [base, index]):
            return lowered(base, index) + " "
        case ("msubsup" | "ssubsup", [base, index, exponent]):
            return _power(lowered(base, index), exponent)
        case ("mroot", [base, degree]) | ("rad", [degree, base]):
            return f"({base})^(1/{degree}) " if degree.strip() else f"√({base})"
        case ("msqrt" | "rad", _):
            return f"√({''.join(parts)})"
        case ("mfenced" | "d", _):
            return _fenced(element, parts)
        case ("nary", _):
            return f"{_setting(element, 'chr') or '∫'} {' '.join(parts)}"
        case ("mi" | "mo" | "mtext", []):
            return f" {tidy(element.text or '')} "
    return "".join(parts) if parts else tidy(element.text or "")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _is_shown(element: Element) -> bool:
    """Word keeps an element's settings in a child whose name ends in "Pr"."""
    return isinstance(element.tag, str) and not element.tag.endswith("Pr") and _name(element) not in _UNSHOWN


def _power(base: str, exponent: str) -> str:
    return power(base, exponent.replace(" ", "")) + " "


def _fenced(element: Element, parts: list[str]) -> str:
    opening = element.get("open") or _setting(element, "begChr") or "("
    closing = element.get("close") or _setting(element, "endChr") or ")"
    return opening + ", ".join(parts) + closing


def _setting(element: Element, name: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return "" if found is None else next(iter(found.values()), "")
