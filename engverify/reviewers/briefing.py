"""The blind packet as labelled lines. They are all that a model is sent, and all that it may quote."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files

from engverify.model.packet import Access, Evidence, Packet, Passage
from engverify.model.pins import Pin, Text

_FEWEST_CHARACTERS = 3
_ACCESS = {
    Access.GIVEN: "given",
    Access.OPENED: "opened",
    Access.AS_QUOTED: "as the author quotes it",
    Access.UNOPENED: "the source could not be opened",
}


@dataclass
class Briefing:
    text: str = ""
    lines: dict[str, Text] = field(default_factory=dict)

    def add(self, heading: str, prefix: str, passage: Passage) -> None:
        lines = {f"{prefix}{number}": line for number, line in enumerate(_lines_of(passage), start=1)}
        self.lines |= lines
        self.text += f"# {heading}\n" + "".join(f"[{label}] {line.content}\n" for label, line in lines.items()) + "\n"

    def pin_of(self, label: str, quote: str) -> Pin | None:
        """Where the quote stands as whole words: on the line named or, failing that, on exactly one other."""
        if len(quote.strip()) < _FEWEST_CHARACTERS:
            return None
        words = r"\s+".join(map(re.escape, quote.split()))
        pattern = re.compile(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)")
        found = {name: match for name, line in self.lines.items() if (match := pattern.search(line.content))}
        name = next(iter(found)) if len(found) == 1 else label.strip("[] ")
        return self.lines[name].pin(found[name].start()) if name in found else None


def instructions(role: str) -> str:
    texts = tomllib.loads((files(__package__) / "instructions.toml").read_text(encoding="utf-8"))
    return f"{texts[role]}\n\n{texts['reply']}"


def briefing_on(packet: Packet) -> Briefing:
    """Sentences, and not the lines that they were read from, since a line may also hold withheld reasoning."""
    briefing = Briefing()
    terms = {"Jurisdiction": packet.jurisdiction, "Editions": "; ".join(packet.editions)}
    terms["Custom units"] = "; ".join(packet.unit_definitions)
    briefing.text = "".join(f"{name}: {value}\n" for name, value in terms.items() if value)
    if packet.question.sentences or packet.question.tables:
        briefing.add("Question", "Q", packet.question)
    for number, item in enumerate((*packet.evidence, *packet.consulted), start=1):
        briefing.add(_heading(number, item), f"E{number}.", item.passage)
        if item.original:
            briefing.add(f"The source's own text for evidence {number}", f"S{number}.", item.original)
    briefing.add("Conclusion", "C", packet.conclusion)
    return briefing


def _heading(number: int, item: Evidence) -> str:
    name = item.source.content if item.source else item.title
    return f"Evidence {number}{f': {name}' * bool(name)} ({_ACCESS[item.access]}{', context only' * item.context_only})"


def _lines_of(passage: Passage) -> Iterator[Text]:
    yield from passage.sentences
    for row in (row for table in passage.tables for row in (table.header, *table.rows) if row):
        yield Text.on_line(" | ".join(cell.content for cell in row), row[0].pin())
