"""A finding's working, read back as notation so that it can be typeset or redone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from engverify.model.errors import InputError
from engverify.model.expressions import Chain, Expr, Number, literal, symbols
from engverify.model.findings import Finding
from engverify.notation.plain import plain
from engverify.notation.runs import find_runs
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import UnitSystem


@dataclass(frozen=True, slots=True)
class Working:
    formula: tuple[Expr, ...]
    """The links in symbols that the author wrote before the numbers."""
    substitution: Expr
    result: Number


@lru_cache(maxsize=1024)
def chains_in(text: str, units: UnitSystem) -> tuple[Chain, ...]:
    try:
        return tuple(run.chain for run in find_runs(plain(text).text, Vocabulary(units)) if run.chain)
    except InputError:
        return ()


def working_of(finding: Finding, units: UnitSystem) -> Working | None:
    """None where the working is not one numeric step."""
    if finding.proof:
        return None
    # A notebook's working opens with its own Python, which is no notation.
    step = " = ".join(finding.working.split(" = ")[-2:])
    chains = chains_in(step, units)
    if len(chains) != 1 or chains[0].relations != ("=",) or chains[0].span != (0, len(plain(step).text)):
        return None
    substitution, result = chains[0].links[0], literal(chains[0].links[1])
    if result is None or _is_in_symbols(substitution):
        return None
    stated = chains_in(finding.statement, units)
    links = stated[0].links if len(stated) == 1 and set(stated[0].relations) == {"="} else ()
    return Working(tuple(filter(_is_in_symbols, links)), substitution, result)


def _is_in_symbols(link: Expr) -> bool:
    return any(symbol.name != "π" for symbol in symbols(link))
