"""Takes out of a sentence what published standards write and the statement reader would take for working.

"42 inches (1.1 m)" is one value, "1:12" is a number, and "(b)(1)" and "1/4-28" are names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from engverify.derive.citing.vocabulary import DESIGNATION, phrases
from engverify.model.expressions import Span
from engverify.reading.references import ANGLED_NAME

_NUMBER = r"(?:\d[\d,]*(?:\.\d+)?|\.\d+)"
_TWIN = re.compile(
    rf"(?:\d|\b[a-z]+-[a-z]+|\b(?:one|two|three|four|five|six|eight|ten))[^\d(),;:=×*+]{{0,28}}?,?"
    rf"(?P<whole> ?[(\[](?P<twin>[-−]?{_NUMBER}(?: ?[^\d\s()\[\]=×*+][^()\[\]=×*+]{{0,22}})?)[)\]])"
)
_RATIO = re.compile(rf"(?<![\w:.])({_NUMBER}) ?(?::|-to-| to (?=1\b(?![.,/]\d))) ?((?!0\d){_NUMBER})(?![\w:]|\.\d)")
_PARTS_IN = re.compile(r"\b(?:one|1) (?:part |unit vertical )?in ([1-9][\d,]*)(?: parts| units horizontal)?(?![\w.]\w)")
_PARAGRAPH_MARKS = re.compile(
    r"(?:(?<=paragraph )|(?<=paragraphs ))(?:\(\w{1,4}\)(?:,? (?:and |or |through )?(?=\())?)+"
    r"|(?<![\w)])(?:\((?:[a-z]|\d{1,2}|[ivx]{2,4})\))+(?= [\w(])|\((?:[Rr]efs?\.|[Ss]ee) [^()]*\)"
)
_SPELLED_AND_WRITTEN = re.compile(r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|[a-z]+ty) \((\d+)\)")
_MISREAD_POUNDS = re.compile(r"(?:(?<=\d )|(?<=, ))[Ii1]b(?=s?\b)")
"""As text recognised from a scan has it."""
_DASHED_RANGE = re.compile(rf"(?<![\w/.^-])({_NUMBER})( [-–—] |[–—])({_NUMBER})")
_DOTTED_UNIT = re.compile(r"(?<=\d )(?:[a-z]\.){3,4}")
_SHARE = re.compile(r"(?<![\w/.])(?<!\d )(\d{1,2})[/⁄]([1-9]\d{0,3})(?= (?:of )?the\b)")
_FRACTION_OF_UNIT = re.compile(
    r"(?<![\w/.-])(?<!\d )([1-9])[/⁄]([2-9]|[1-9]\d)(?= (?:gal|mile|hour|pound|lb|second|ounce|percent))"
)
_FRACTION_ALONE = re.compile(r"^(\d\d?)[/⁄](2|4|8|16|32|64)$")
"""A table's cell, whose unit is in the head."""
_INCHES = re.compile(r"\bline \d+ (in)(?= (?:deep|from|above|below|under|away|off|in)\b)")
"""As opposed to the "line 14" that names a line."""
_IN_AFTER_FACTOR = re.compile(r"\b(?:factor|coefficient|ratio|exponent) (?:[a-z]+ ){1,4}[\d.]+ (in) [a-z]")
"""A preposition, since a factor has no inches."""
_BY = re.compile(r"(?<=[A-Za-z\"]) [x×] (?=\d)")
_SIZE_BY = re.compile(r"(?<=\d) ?[x×] ?(?=[\d./]+[ -]?(?:in|inch|inches|ft|foot|feet|mm|cm|m)\b)")
_ONCE = re.compile(r"\bonce(?= (?:a|each|every|per) (?:calendar )?(?:year|month|week|day|shift)\b)")
_UNBROKEN = re.compile(
    r"(?<=\d )(?:continuous|consecutive|calendar|full) (?=(?:second|minute|hour|day|week|month|year)s?\b)"
)
_DAY_OF_DATE = re.compile(r"\(?\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?, ((?:19|20)\d\d)\)?")
_SERIES = re.compile(r"\b\d{3,4}[ -](?=[Ss]eries\b|SERIES\b)")
_OR_MACH = re.compile(r"(?<=V_([A-Z])) ?/(?:[\d.]+ )?M_\1\b")
"""The M_D of "V_D/M_D", which is the same speed as a Mach number."""
_NUMBERED_SOURCE = re.compile(r"(?<=per )[A-Z]{3,5} \d{3,5}\b|\b\d\d? CFR \d+\.\d+[-–]\d+\.\d+")
_POINT_OF_UNIT = re.compile(r"(?<=\d (?:ft|in|lb))\.(?=-| [a-z])|(?<=\d lbs)\.")


class Taken(Enum):
    TWIN = auto()
    RATIO = auto()
    NAME = auto()
    NOISE = auto()


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    kind: Taken
    replacement: str = ""
    content: str = ""


@dataclass(frozen=True, slots=True)
class Tidied:
    text: str
    origins: tuple[int, ...]
    """For each character, and for the end, its offset in the sentence as written."""
    edits: tuple[Edit, ...]


@cache
def _cross_references() -> re.Pattern[str]:
    """The bare clause numbers of "shall comply with 405.2 and 502"."""
    number = r"\d{2,4}(?:\.\d+)*(?:\(\w+\))*(?![\w%°]|[.,]\d)"
    ends = r"(?=[.,;:)]|$| (?:and|or|shall|for|of|through|where|to|that|provided|except|are|is|in the)\b)"
    series = rf"{number}(?:(?:,? (?:and|or|through)|,) {number})*"
    return re.compile(rf"(?i:{phrases('referring').pattern}) (?P<numbers>{series}){ends}")


def tidy(written: str) -> Tidied:
    edits: list[Edit] = []
    for edit in _edits(written):
        if not any(edit.span[0] < other.span[1] and other.span[0] < edit.span[1] for other in edits):
            edits.append(edit)
    edits.sort(key=lambda edit: edit.span)
    text, position = "", 0
    origins: list[int] = []
    for edit in edits:
        start, end = edit.span
        text += written[position:start] + edit.replacement
        origins += [*range(position, start), *[start] * len(edit.replacement)]
        position = end
    return Tidied(text + written[position:], (*origins, *range(position, len(written) + 1)), tuple(edits))


def _edits(text: str) -> Iterator[Edit]:
    """Where two overlap, the first wins."""
    for match in _SPELLED_AND_WRITTEN.finditer(text):
        yield Edit(match.span(), Taken.NOISE, match[1])
    yield from (Edit(match.span(), Taken.NOISE, " plus or minus") for match in re.finditer(r",? give or take", text))
    yield from (Edit(match.span(), Taken.NOISE, "1 times") for match in _ONCE.finditer(text))
    yield from (Edit(match.span(), Taken.NOISE, match[1]) for match in _DAY_OF_DATE.finditer(text))
    yield from (
        Edit(match.span(), Taken.NOISE)
        for each in (_UNBROKEN, _SERIES, _OR_MACH, ANGLED_NAME)
        for match in each.finditer(text)
    )
    yield from (Edit(match.span(), Taken.NOISE, "§") for match in _NUMBERED_SOURCE.finditer(text))
    yield from (Edit(match.span(1), Taken.NOISE, "for") for match in _IN_AFTER_FACTOR.finditer(text))
    yield from (Edit(match.span(1), Taken.NOISE, "inches") for match in _INCHES.finditer(text))
    for match in DESIGNATION.finditer(text):
        yield Edit(match.span(), Taken.NAME, "it", match[0])
    for match in _cross_references().finditer(text):
        yield Edit(match.span("numbers"), Taken.NOISE, "§")
    for match in _PARAGRAPH_MARKS.finditer(text):
        yield Edit(match.span(), Taken.NOISE)
    for match in _TWIN.finditer(text):
        yield Edit(match.span("whole"), Taken.TWIN, content=match["twin"])
    for match in _PARTS_IN.finditer(text):
        yield Edit(match.span(), Taken.RATIO, f"{1 / float(match[1].replace(',', '')):.12f}", match[0])
    for match in _SHARE.finditer(text):
        yield Edit(match.span(), Taken.RATIO, f"{int(match[1]) / int(match[2]):.9f}", match[0])
    for match in (*_FRACTION_OF_UNIT.finditer(text), *_FRACTION_ALONE.finditer(text)):
        yield Edit(match.span(), Taken.NOISE, f"{int(match[1]) / int(match[2]):.9g}")
    for match in _RATIO.finditer(text):
        above, below = (float(part.replace(",", "")) for part in match.groups())
        if below and (":" in match[0] or above > below):
            yield Edit(match.span(), Taken.RATIO, f"{above / below:.9f}", match[0])
    yield from (Edit(match.span(), Taken.NOISE, ", ") for match in _BY.finditer(text) if "=" not in text)
    for match in _DASHED_RANGE.finditer(text) if "=" not in text else ():
        if float(match[1].replace(",", "")) < float(match[3].replace(",", "")):
            yield Edit(match.span(2), Taken.NOISE, " to ")
    yield from (Edit(match.span(), Taken.NOISE, "^") for match in re.finditer(r"(?<=\bin)\.(?=[23]\b)", text))
    yield from (Edit(match.span(), Taken.NOISE, " by ") for match in re.finditer(r"(?<=\d)-by-(?=\d)", text))
    yield from (Edit(match.span(), Taken.NOISE, " by ") for match in _SIZE_BY.finditer(text) if "=" not in text)
    yield from (Edit(m.span(), Taken.NOISE, m[0].replace(".", "")) for m in _DOTTED_UNIT.finditer(text))
    yield from (Edit(match.span(), Taken.NOISE, "lb") for match in _MISREAD_POUNDS.finditer(text))
    yield from (Edit(match.span(), Taken.NOISE) for match in _POINT_OF_UNIT.finditer(text))
