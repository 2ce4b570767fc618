"""The results in the LaTeX that handcalcs saves for a `%%render` cell."""

from __future__ import annotations

import re

from engverify.reading.notebooks.shown import Shown, read_shown

_ROW_START = re.compile(r"(?:^|&|\\\\(?:\[\w+\])?) *+((?:\\?[^\W\d]|\\\w)[\w\\{}',. ]{0,80}?) *&=", re.MULTILINE)
_END_OF_VALUE = re.compile(r"\\;|\\\\|\\end\b|\\textrm\{\(|\n|&")
_COMMENT = re.compile(r"\\textrm\{ ?\(.*")
_TIMES_TEN = re.compile(r" *\\times *10 *\^ *\{ *([-+]?\d+) *\}")
_FRACTION = re.compile(r"\\frac\{((?:[^{}]|\{[^{}]*+\})*+)\}\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_FONT = re.compile(r"\\(?:mathrm|text|operatorname)\{([^{}]*+)\}")
_SIGNS = {r"\cdot": "*", r"\left": "", r"\right": "", r"\Omega": "Ω", r"\mu ": "µ", r"\_": "_", r"\%": "%", "\\ ": " "}
_OTHER_SPELLINGS = {"lambda": "lamb", "varepsilon": "epsilon", "'": "prime"}
_LONGEST_VALUE = 400


def name_key(name: str) -> str:
    r"""The same for `phi_b` and `\phi_{b}`."""
    name = name.replace(r"\mathrm", "")
    for written, spelled in _OTHER_SPELLINGS.items():
        name = name.replace(written, spelled)
    return re.sub(r"[\W_]", "", name)


def rendered_results(latex: str) -> dict[str, Shown | None]:
    """By `name_key`, from the last row for each name. None where the row does not end in a value."""
    starts = list(_ROW_START.finditer(latex))
    ends = [*(found.start() for found in starts[1:]), len(latex)]
    return {name_key(found[1]): _result(latex[found.end() : end]) for found, end in zip(starts, ends, strict=False)}


def _result(row: str) -> Shown | None:
    # The condition of a branch, and a heading, may follow before the next name.
    working = re.split(r"\\text\{Since|\\hspace|\\textrm\{ |\\\\\[", _COMMENT.sub("", row))[0]
    value = _END_OF_VALUE.split(working.rpartition("=")[2].strip())[0][:_LONGEST_VALUE]
    value = _FONT.sub(r"\1", _TIMES_TEN.sub(r"e\1", value))
    value = re.sub(r"\^\{([-\d.]+)\}", r"**\1", value)
    value = _FRACTION.sub(r"\1/(\2)", value)
    for command, sign in _SIGNS.items():
        value = value.replace(command, sign)
    # handcalcs never groups thousands, so a comma is a decimal separator.
    value = value if "[" in value else re.sub(r"(?<=\d)\{?,\}?(?=\d)", ".", value)
    return read_shown(" ".join(value.split()))
