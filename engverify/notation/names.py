"""Symbol names: one key for the many ways to spell a symbol, and products written without signs."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache, lru_cache

from engverify.notation import data

MAX_PRODUCT_LENGTH = 16


@cache
def _greek_prefix() -> re.Pattern[str]:
    names = "|".join(sorted(data.table("symbols")["greek"], key=len, reverse=True))
    return re.compile(rf"(?:^|(?<=_)|(?<=^[A-Z]))(?:{names})(?![a-z])")


@lru_cache(maxsize=4096)
def symbol_key(name: str) -> str:
    """`f'_c`, `fc'` and `f'c` share a key; so do `gamma_M0` and `γM0`, and `delta_T` and `ΔT`."""
    if " " in name:
        return name.lower()
    greek = data.table("symbols")["greek"]
    name = _greek_prefix().sub(lambda match: greek[match[0]], re.sub(r"^delta_?(?=[A-Z]|p$|t$)", "Δ", name))
    name = name.removesuffix("_prime") + "'" * name.endswith("_prime")
    return re.sub(r"[_,;()']", "", name) + "'" * name.count("'")


def split_product(name: str, known: Container[str]) -> tuple[str, ...] | None:
    """`wL` as (w, L), where each part is known; the fewest parts win."""
    if len(name) > MAX_PRODUCT_LENGTH or " " in name:
        return None
    best: dict[int, tuple[str, ...]] = {0: ()}
    for end in range(1, len(name) + 1):
        if name[end : end + 1] in ("_", "'"):
            continue
        splits = [
            (*parts, name[start:end])
            for start, parts in best.items()
            if name[start].isalpha() and symbol_key(name[start:end]) in known
        ]
        if splits:
            best[end] = min(splits, key=len)
    return best.get(len(name))


def letters(name: str) -> tuple[str, ...]:
    """`bd` as (b, d) and `A_sf_y` as (A_s, f_y), for products whose symbols nobody defined."""
    if symbol_key(name) != name.replace("_", "") or " " in name:
        return (name,)
    return tuple(re.findall(r"Δ?[^\W\d_](?:_[^\W_]+|\d+)?'*", name)) or (name,)
