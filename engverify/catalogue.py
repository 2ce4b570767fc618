"""The rules' documentation, taken from their docstrings: for `engverify explain` and for docs/rules.md."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import get_close_matches
from inspect import cleandoc

from engverify.checks import rule_modules
from engverify.model.errors import InputError
from engverify.model.findings import Check

_ANY_CHECK = "Any check"
_WITHOUT_A_MODULE = {
    "internal-error": """A fault in engverify stopped a check.

        The verdict is BLOCKED, since the work was not examined. It says nothing about whether the work is right.""",
    "kernel-failed": """The blind kernel died, or could not be started.

        Nothing was checked. Run it again, or use `--direct`.""",
    "model-finding": """A language model, asked with `--model`, objects to a line.

        Its quotes were found in the packet and its listed arithmetic was redone. The objection itself is the model's
        opinion, so it is marked `[inferred]` and is never `contradicted`.""",
    "model-review-missing": """A review that `--model` asked for did not happen.

        The model timed out, refused, could not be reached or gave a malformed reply, or the work is code, which is
        never sent. The built-in checks still ran, but the verdict cannot be PASS.""",
    "nothing-to-examine": """A check found nothing that it applies to.

        The row says why. It establishes nothing, and does not count towards the line-pinned share.""",
    "nothing-to-verify": """The work holds only givens, assumptions or remarks.

        None of it can be shown wrong, so the verdict is BLOCKED. State a result, a comparison or a decision.""",
    "predicate-failed": """A claim's command or file check ran, and showed the claim to be false.

        It exited non-zero, ran out of time, missed its threshold, or printed something that contradicts the claim. The
        evidence file holds the whole output.""",
    "predicate-unverified": """A claim given to `engverify prove` could not be checked.

        Its predicate is missing, unknown or malformed, its command could not start, or its file could not be read. The
        verdict is BLOCKED, though nothing was shown to be wrong.""",
    "quote-moved": """A quoted line was not there when its file was read again.

        Each quote is compared with its line just before the report is returned. Run the check again, and leave the
        file unchanged while it runs.""",
    "timed-out": """The review used up its time budget.

        Nothing was checked. Allow more with `--budget`, or divide the work.""",
}
_EXAMPLES = re.compile(r"^(?=Bad:)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    group: str
    documentation: str

    @property
    def summary(self) -> str:
        return " ".join(self.documentation.split("\n\n")[0].split())


def entries() -> list[Entry]:
    rules = [
        Entry(module.RULE.name, f"Check {check.value}: {check.title}", cleandoc(module.__doc__ or ""))
        for check in Check
        for module in rule_modules(check)
    ]
    return rules + [Entry(name, _ANY_CHECK, cleandoc(text)) for name, text in _WITHOUT_A_MODULE.items()]


def named(name: str | None) -> list[Entry]:
    """Every rule for None. Checks may share a rule's name, so one name can have several entries."""
    known = entries()
    if name is None:
        return known
    wanted = name.lower().replace("_", "-")
    if found := [entry for entry in known if entry.name == wanted]:
        return found
    close = get_close_matches(wanted, {entry.name for entry in known}, n=3)
    hint = f"did you mean {' or '.join(close)}?" if close else "`engverify explain` lists them"
    raise InputError(f"there is no rule named '{name}'; {hint}")


def as_index(rules: list[Entry]) -> str:
    width = max(len(entry.name) for entry in rules)
    return "\n\n".join(
        "\n".join((group, *(f"  {entry.name:<{width}}  {entry.summary}" for entry in members)))
        for group, members in _by_group(rules).items()
    )


def as_text(rules: list[Entry]) -> str:
    return "\n\n".join(f"{entry.name} ({entry.group})\n\n{entry.documentation}" for entry in rules)


def as_markdown(rules: list[Entry]) -> str:
    blocks = [
        "# Rules",
        "Each finding names the rule that made it. `engverify explain RULE` prints the same text as this page, which\n"
        "`engverify explain --format md > docs/rules.md` writes from the rules' docstrings.",
    ]
    for group, members in _by_group(rules).items():
        blocks.append(f"## {group}")
        for entry in members:
            prose, *examples = _EXAMPLES.split(entry.documentation, maxsplit=1)
            blocks += [f"### {entry.name}", prose.strip(), *(f"````text\n{text}\n````" for text in examples)]
    return "\n\n".join(blocks)


def _by_group(rules: list[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in rules:
        groups.setdefault(entry.group, []).append(entry)
    return groups
