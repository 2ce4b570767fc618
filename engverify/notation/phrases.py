"""The phrases of `data/words.toml`, found among lexemes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from engverify.notation import data
from engverify.notation.tokens import Lexeme

LONGEST_PHRASE = 6
_WORD_KINDS = ("IDENTIFIER", "WORD", "FUNCTION")


@cache
def meanings(table: str) -> dict[str, str]:
    """Each phrase of the table, and the sign, name or number that it stands for."""
    found: dict[str, str] = {}
    for key, value in data.table("words")[table].items():
        found |= dict.fromkeys(value.split(", "), key) if isinstance(value, str) else {key: str(value)}
    return found


def phrase_at(lexemes: Sequence[Lexeme], at: int, table: str) -> tuple[str, int] | None:
    """The meaning of the longest phrase that starts at `at`, and the index after it."""
    if at >= len(lexemes) or lexemes[at].kind not in _WORD_KINDS:
        return None
    known, found = meanings(table), None
    words: list[str] = []
    for index, lexeme in enumerate(lexemes[at : at + LONGEST_PHRASE], at + 1):
        if lexeme.kind not in _WORD_KINDS:
            break
        words.append(lexeme.text.lower().replace("-", " "))
        if meaning := known.get(" ".join(words)):
            found = meaning, index
    return found


def pattern_of(table: str, key: str) -> str:
    phrases = sorted(data.table("words")[table][key].split(", "), key=len, reverse=True)
    return f"(?:{'|'.join(phrases)})".replace(".", r"\.")
