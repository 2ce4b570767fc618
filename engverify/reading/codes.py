"""When two names mean one document, two editions are one, and two codes are alternatives."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from engverify.reading.words import word_lists

Key = tuple[str, ...]


@lru_cache(maxsize=16_384)
def name_parts(name: str) -> Key:
    """The same for "RFC 8200" and "rfc8200"."""
    return tuple(part.lstrip("0") or "0" for part in re.findall(r"[^\W\d_]+|\d+", name.lower()))


@lru_cache(maxsize=16_384)
def document_key(name: str) -> Key:
    """The same for "BS EN 1992" and "Eurocode 2", and for "NEC" and "NFPA 70"."""
    facts = word_lists("codes")
    name = re.sub(r"^(?:Eurocode|EC) ?(\d)\b", r"EN 199\1", name)
    key = tuple(
        part for part in name_parts(name) if part not in ("std", "standard") or name.startswith(("NASA", "MIL"))
    )
    if len(key) > 2 and key[0].upper() in facts["prefixes"].split() and len(key[1]) > 1 and key[1].isalpha():
        key = key[1:]
    for alias, meant in facts["aliases"].items():
        if key[: len(name_parts(alias))] == name_parts(alias):
            return name_parts(meant) + key[len(name_parts(alias)) :]
    return key


def same_document(first: Key, second: Key) -> bool:
    """A standard is one with its parts: EN 13445 and EN 13445-5."""
    shorter, longer = sorted((first, second), key=len)
    if shorter == ("asme",):  # The boiler and pressure vessel code, not everything that ASME publishes.
        return longer == shorter
    return bool(shorter) and longer[: len(shorter)] == shorter


def edition_year(edition: str) -> int | None:
    year = re.match(r"(?:19|20)\d\d|\d\d(?=[a-z]?$)", edition)
    if not year:
        return None
    return int(year[0]) if len(year[0]) == 4 else int(year[0]) + (1900 if int(year[0]) > 50 else 2000)


def editions_differ(first: str, second: str) -> bool:
    """False where they cannot be compared, as "10th" and "2015" cannot. An unstated amendment is no difference."""
    forms = {_form(first), _form(second)}
    if not first or not second or forms in ({"year", "number"}, {"year", "letter"}, {"year", "ordinal"}):
        return False
    if "year" in forms:
        amendments = [re.findall(r"A\d+", edition) for edition in (first, second)]
        amended_differently = all(amendments) and amendments[0][-1] != amendments[1][-1]
        return edition_year(first) != edition_year(second) or amended_differently
    plain = [re.sub(r"(?:\.0)+$|st$|nd$|rd$|th$", "", edition.lower()).lstrip("0") for edition in (first, second)]
    return plain[0] != plain[1]


def _form(edition: str) -> str:
    if re.match(r"(?:19|20)\d\d", edition):
        return "year"
    if re.fullmatch(r"\d\d[a-z]?", edition):
        return "short year"
    return "ordinal" if edition.endswith(("st", "nd", "rd", "th")) else "number" if edition[:1].isdigit() else "letter"


@cache
def _subjects() -> list[tuple[str, Key, frozenset[str]]]:
    subjects = word_lists("codes")["subjects"]
    return [(name, name_parts(code), frozenset(homes)) for name in subjects for code, homes in subjects[name].items()]


def _entries(key: Key) -> list[tuple[str, Key, frozenset[str]]]:
    return [entry for entry in _subjects() if len(entry[1]) <= len(key) and same_document(entry[1], key)]


def rival_subject(first: Key, second: Key) -> str:
    """The subject in which the two codes are alternatives, if they are. Companion codes of one country are not."""
    for subject, code, homes in _entries(first):
        for other_subject, other, other_homes in _entries(second):
            companions = bool(homes) and homes == other_homes
            if subject == other_subject and code != other and not companions:
                return subject
    return ""


def homes_of(key: Key) -> frozenset[str]:
    """The regions whose code this is; empty if it is unknown or used worldwide."""
    laws = (home for name, home in word_lists("codes")["regulations"].items() if set(name_parts(name)) <= set(key))
    return frozenset(home for _, _, homes in _entries(key) for home in homes).union(laws)


@cache
def _places() -> tuple[re.Pattern[str], dict[str, str]]:
    lists = word_lists("codes")["places"]
    regions = {place.strip(): region for region, places in lists.items() for place in places.split(",")}
    choices = "|".join(map(re.escape, sorted(regions, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)"), regions


def find_places(text: str) -> list[tuple[re.Match[str], str]]:
    """Each country, state or province named, with the region whose codes it uses."""
    pattern, regions = _places()
    return [(match, regions[match[0]]) for match in pattern.finditer(text)]


def region_of(jurisdiction: str) -> str:
    for spelling in (jurisdiction, jurisdiction.title(), jurisdiction.upper()):
        if places := find_places(spelling):
            return places[-1][1]
    return ""
