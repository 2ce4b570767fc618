"""Products written with no sign: whether `wL` is one symbol or two."""

from __future__ import annotations

import re

from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.working.substitution import with_products_split
from engverify.model.expressions import Expr, symbols
from engverify.notation.names import letters, split_product, symbol_key

_LOOKS_LIKE_PRODUCT = re.compile(r"[a-zα-ω][A-Z]{1,2}|[A-Z]{2,3}|[a-zα-ω]{2,3}|[A-Z][a-z][A-Z]")


class Speller:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        heads = {provision.symbol for provision in pool.formulas if provision.head}
        defined = {key for key, definition in pool.definitions.items() if definition.terms or definition.unit}
        self._valued = {provision.symbol for provision in pool.provisions} - heads
        self._defined = defined - heads
        keys = (symbol_key(symbol.name) for p in pool.provisions if p.formula for symbol in symbols(p.formula))
        self._letters = {key for key in keys if len(key) == 1}

    def spellings(self, formula: Expr, *, freely: bool = False) -> list[Expr]:
        """The formula split into known symbols, then into letters, then only where there is no doubt."""
        valued = self._valued | {entry.symbol for entry in self._pool.entries}
        known = valued | self._defined

        def sure(name: str) -> tuple[str, ...] | None:
            return evident(name) or (None if symbol_key(name) in known else split_product(name, known | self._letters))

        def guessed(name: str) -> tuple[str, ...] | None:
            may_be_letters = symbol_key(name) not in (known if freely else valued) and (
                freely or _LOOKS_LIKE_PRODUCT.fullmatch(name)
            )
            return sure(name) or (letters(name) if may_be_letters else None)

        def evident(name: str) -> tuple[str, ...] | None:
            """Where S and E both have values and SE has none, it can only be their product."""
            is_whole = symbol_key(name) in (valued if name.isupper() else known)
            return None if is_whole else split_product(name, valued)

        return list(dict.fromkeys(with_products_split(formula, split) for split in (sure, guessed, evident)))
