"""Changes to a case that leave its meaning alone."""

import re
import textwrap

_EVIDENCE = re.compile(r"(?<=^## Evidence)(?: Items)?\n.*?(?=^## )", re.MULTILINE | re.DOTALL)
_CITATION = re.compile(r"^\d+(?=\. )|\[\d+(?:, ?\d+)*\]|\b[Ii]tems? \d+(?:(?:, | and )\d+)*", re.MULTILINE)
_BLOCK_MARK = re.compile(r"[-+*>#|=]|\d+[.)]")


def reordered(case, chance):
    """The evidence shuffled, and renumbered wherever it is cited."""
    if not (section := _EVIDENCE.search(case)):
        return case
    lead, *items = re.split(r"(?m)^(?=### )" if "### " in section[0] else r"(?m)^(?=\d+\. |- )", section[0])
    chance.shuffle(items)
    numbered = (re.match(r"(\d+)\. ", item) for item in items)
    numbers = {old[1]: str(new) for new, old in enumerate(filter(None, numbered), start=1)}
    shuffled = case[: section.start()] + lead + "\n\n".join(map(str.rstrip, items)) + "\n\n" + case[section.end() :]
    return _CITATION.sub(lambda cited: re.sub(r"\d+", lambda old: numbers.get(old[0], old[0]), cited[0]), shuffled)


def rewrapped(case, chance):
    """Prose wrapped as a Markdown editor would: never so that a line starts like a list, a table or a heading."""
    width = chance.randint(50, 100)
    return "\n".join(_wrapped(line, width) for line in case.split("\n"))


def _wrapped(line, width):
    if not line.strip() or line.lstrip()[0] in "#|>" or line.startswith("    "):
        return line
    indent = " " * len(re.match(r" *(?:\d+\. |[-*] )?", line)[0])
    lines = textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    return lines[0] + "".join(f" {each}" if _BLOCK_MARK.match(each) else f"\n{indent}{each}" for each in lines[1:])


def as_word_saves_it(case, chance):
    """A byte-order mark, CRLF, curly quotes, and spaces that do not break before a unit."""
    curly = re.sub(r'"([^"\n]*)"', r"“\1”", case).replace("'s ", "’s ")
    return "\ufeff" + re.sub(r"(?<=\d) (?=(?:mm|m|kN|MPa|A|V)\b)", "\u00a0", curly).replace("\n", "\r\n")
