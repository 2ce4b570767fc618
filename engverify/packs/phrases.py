"""Lists of phrases, and the spelling of text that they are looked for in.

Phrases are separated by `|`. A space also matches a hyphen, a multiplication sign or nothing; `*` matches the rest of a
word and `~` up to four words. A phrase with a capital or a Greek letter is matched in that case only. `@name` stands
for a topic's phrases, and a phrase that starts with `^` is matched even where the text denies it.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from engverify.notation.names import symbol_key

_IDENTIFIER = re.compile(r"[^\W_]+'?(?:_+[^\W_]+(?:,[^\W_]{1,3}\b)*'?)+")
_FACTOR_OF = re.compile(r"(φ[a-z]?)(?=[A-Z])")
_SIGNS = {" ": r"[\s\-–×*·]*", "*": r"\w*", "~": r"(?:[^\w.;]+[\w.'/]+){0,4}?[^\w.;]+"}
_LONGEST_SUBSCRIPT = 2
_DENIAL_REACH = 40


@cache
def common(name: str) -> Any:
    """A part of the vocabulary that all packs share."""
    return _vocabulary()[name]


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / "vocabulary.toml").read_text(encoding="utf-8"))


def name_parts(name: str) -> list[str]:
    """The symbol, then any words: `phi_Rn_rupture` is φRn and "rupture"."""
    first, *rest = [part for part in re.split("[_,]+", name.replace("Φ", "φ")) if part] or [name]
    first = symbol_key(first)
    if len(first) > _LONGEST_SUBSCRIPT or first in common("short_words"):
        return [first, *rest]
    while rest and _is_subscript(rest[0]):
        first += rest.pop(0).replace("prime", "'")
    return [symbol_key(first), *rest]


def spellings_of(name: str) -> tuple[str, ...]:
    """Its symbol first. `As_min` is also Asmin, and `V_plRd` is VplRd."""
    parts = name_parts(name)
    return tuple(dict.fromkeys(filter(None, (parts[0], _stem_of(name), "".join(parts[:2])))))


def _stem_of(name: str) -> str:
    """The Fy of `Fy_pl`, whose subscript says which part it is for."""
    found = re.match(r"([A-Za-z]{2})_[a-z]{2}(?:_|$)", name)
    return found[1] if found else ""


def _is_subscript(part: str) -> bool:
    is_short = len(part.rstrip("'")) <= _LONGEST_SUBSCRIPT and part not in common("unit_suffixes")
    return is_short or part in common("long_subscripts")


def spelled(text: str) -> str:
    """With one spelling of each symbol, and the words of a variable's name apart."""
    text = _IDENTIFIER.sub(lambda match: " ".join(name_parts(match[0])), text.replace("Φ", "φ"))
    text = re.sub(r"\b[Pp]hi(?![a-z])", "φ", re.sub(r"\b[Oo]mega(?![a-z])", "Ω", text)).replace("ω", "Ω")
    return _FACTOR_OF.sub(r"\1 ", re.sub(r"(?<=[A-Za-z]), *(?=[RE]d\b)", "", text))


class Phrases:
    def __init__(self, listed: str, topics: Mapping[str, str] | None = None) -> None:
        """Raises KeyError for a topic that is not defined."""
        expanded = _expanded(listed, {**common("topics"), **(topics or {})}, ())
        self._phrases = [(phrase, _longest_piece(phrase)) for phrase in dict.fromkeys(expanded)]

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        lowered = text.lower()
        for phrase, piece in self._phrases:
            if piece in lowered:  # Most phrases are never compiled.
                found = _pattern(phrase.removeprefix("^")).finditer(text)
                yield from (match for match in found if phrase.startswith("^") or not _is_denied(match))

    def found_in(self, text: str) -> str:
        return next((match[0] for match in self.matches(text)), "")

    def mentioned_in(self, text: str) -> bool:
        """Whether affirmed or denied."""
        lowered = text.lower()
        return any(piece in lowered and _pattern(each.removeprefix("^")).search(text) for each, piece in self._phrases)


@lru_cache(maxsize=256)
def phrases(listed: str) -> Phrases:
    """For a list that uses no pack's own topics."""
    return Phrases(listed)


def _expanded(listed: str, topics: Mapping[str, str], within: tuple[str, ...]) -> Iterator[str]:
    for phrase in filter(None, (" ".join(each.split()) for each in listed.split("|"))):
        if not phrase.startswith("@"):
            yield phrase
        elif phrase[1:] not in within:
            yield from _expanded(topics[phrase[1:]], topics, (*within, phrase[1:]))


def _longest_piece(phrase: str) -> str:
    return max(re.split(r"[ *~^]", phrase.lower()), key=len)


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    body = "".join(_SIGNS.get(sign) or re.escape(sign) for sign in re.sub(" ?~ ?", "~", phrase))
    before = (
        r"(?<!\w)(?<!\d[./])"
        if phrase[:1].isdigit()
        else r"(?<!\w)" * (phrase[:1].isalnum() and "n'" not in phrase[:2])
    )
    after = r"(?!\w)(?![./]\d)" if phrase[-1:].isdigit() else r"(?!\w)" * phrase[-1:].isalnum()
    return re.compile(before + body + after, re.IGNORECASE if phrase.isascii() and phrase.islower() else 0)


@cache
def _denial() -> re.Pattern[str]:
    denials, fillers = ("|".join(common(name)) for name in ("denials", "after_denial"))
    return re.compile(rf"(?:\b(?:{denials})|n't)[\s-]+(?:(?:{fillers})\s+)*$", re.IGNORECASE)


def _is_denied(match: re.Match[str]) -> bool:
    return bool(_denial().search(match.string, max(0, match.start() - _DENIAL_REACH), match.start()))
