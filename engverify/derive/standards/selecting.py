"""Which packs bear on a piece of work, and in which edition."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from engverify.model.packet import Packet, PackFile, Passage
from engverify.packs.finding import shipped_packs
from engverify.packs.phrases import phrases
from engverify.reading.cases.passages import texts_of
from engverify.reading.codes import edition_year, region_of
from engverify.reading.words import word_lists

_EDITION_AFTER = re.compile(
    r"(?:M?[-–:]|,? \(?(?=(?:19|20)\d\d))((?:19|20)\d\d|\d\d)(?!\d|\.\d| ?(?:A|V|mm|lb|psi|kN)\b)"
)
_EDITION_BEFORE = re.compile(r"((?:19|20)\d\d) (?:edition of the )?$")


@dataclass(frozen=True, slots=True)
class Selected:
    file: PackFile
    edition: int | None
    is_named: bool
    """The work says that it follows this standard, and no rival of it."""


@dataclass(frozen=True, slots=True)
class _Texts:
    asked: str
    own: str
    sources: str
    quoted: str

    @property
    def in_order(self) -> tuple[str, ...]:
        return self.asked, self.own, self.sources, self.quoted


def available_packs(packet: Packet) -> list[PackFile]:
    """A firm's pack replaces a shipped one of the same name."""
    return list({_heading(file)["name"]: file for file in (*shipped_packs(), *packet.packs)}.values())


def select_packs(packet: Packet) -> list[Selected]:
    texts, region = _texts(packet), region_of(packet.jurisdiction)
    available = available_packs(packet)
    selected = {file: found for file in available if (found := _selected(file, texts, region))}
    for leader in list(selected.values()):
        for file in available:
            if _heading(file)["name"] == _heading(leader.file).get("loads_from"):
                selected.setdefault(file, Selected(file, None, leader.is_named))
    return [each for each in selected.values() if _knows_edition(each)]


def is_mentioned(file: PackFile, packet: Packet) -> bool:
    return any(phrases(_heading(file).get("designations", "")).found_in(text) for text in _texts(packet).in_order)


@lru_cache(maxsize=64)
def _heading(file: PackFile) -> dict[str, Any]:
    """Read without the entries, which most work never needs."""
    try:
        return tomllib.loads(re.split(r"^\[", file.text, maxsplit=1, flags=re.MULTILINE)[0])
    except tomllib.TOMLDecodeError:  # The cut fell inside a string or a list.
        return tomllib.loads(file.text)


def _selected(file: PackFile, texts: _Texts, region: str) -> Selected | None:
    """The first place that names the standard or a rival decides: the question, the work, then its sources."""
    heading = _heading(file)
    designations = phrases(heading.get("designations", ""))
    is_implied = any(map(phrases(heading.get("implied_by", "")).found_in, texts.in_order))
    if not (heading.get("always") or is_implied or any(map(designations.found_in, texts.in_order))):
        return None
    for text in texts.in_order:
        names = list(designations.matches(text))
        is_rivalled = any(not _overlaps(rival, names) for rival in _rivals(heading, text))
        if names:
            editions = (_edition(name) for each in texts.in_order for name in designations.matches(each))
            return Selected(file, next(filter(None, editions), None), not is_rivalled)
        if is_rivalled and not heading.get("always"):
            return None
    homes = [region_of(place) or place.lower() for place in heading.get("jurisdiction", ())]
    is_at_home = not region or not homes or region in homes
    return (
        Selected(file, None, bool(heading.get("always")))
        if is_at_home and (is_implied or heading.get("always"))
        else None
    )


def _rivals(heading: dict[str, Any], text: str) -> Iterator[re.Match[str]]:
    codes = word_lists("codes")["subjects"].get(heading.get("subject", ""), {})
    homes = set(heading.get("jurisdiction", ()))
    foreign = [code for code, its_homes in codes.items() if its_homes and not homes & set(its_homes)]
    return phrases("|".join([*foreign, heading.get("rivals", "")])).matches(text)


def _overlaps(match: re.Match[str], others: list[re.Match[str]]) -> bool:
    return any(match.start() < other.end() and other.start() < match.end() for other in others)


def _edition(name: re.Match[str]) -> int | None:
    text = name.string
    found = _EDITION_AFTER.match(text, name.end()) or _EDITION_BEFORE.search(
        text, max(0, name.start() - 25), name.start()
    )
    return edition_year(found[1]) if found else None


def _knows_edition(selected: Selected) -> bool:
    known = _heading(selected.file).get("editions")
    return not known or selected.edition is None or selected.edition in known


def _texts(packet: Packet) -> _Texts:
    items = [item for item in packet.evidence if not item.context_only]
    cells = packet.notebook.cells if packet.notebook else ()
    return _Texts(
        "\n".join([*packet.editions, _text(packet.question), packet.title.content if packet.title else ""]),
        "\n".join([_text(packet.conclusion), *(cell.source for cell in cells)]),
        "\n".join(f"{item.source.content if item.source else ''}\n{item.title}" for item in items),
        "\n".join(_text(item.passage) for item in items),
    )


def _text(passage: Passage) -> str:
    return "\n".join(text.content for text in texts_of(passage))
