"""From a pack's text to a pack that the engine can rely on, or to an error that names the place."""

from __future__ import annotations

import math
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import msgspec

from engverify.model.errors import InputError
from engverify.model.expressions import Unit
from engverify.model.packet import PackFile
from engverify.notation.plain import plain
from engverify.notation.unit_text import Vocabulary
from engverify.notation.units import unit_system
from engverify.packs.combinations import expand
from engverify.packs.formulas import formula
from engverify.packs.phrases import Phrases
from engverify.packs.schema import FORMAT, Combinations, Conditions, Duty, Equation, LimitState, Pack, Quantity, Values
from engverify.reading.statements.tables import whole_unit


@lru_cache(maxsize=64)
def read_pack(file: PackFile) -> Pack:
    """Its structure alone is checked; `validate` checks the rest."""
    with _blaming(file):
        content = tomllib.loads(file.text)
        if content.get("format") != FORMAT:
            stated = f"it has format {content['format']!r}" if "format" in content else "it states no format"
            raise ValueError(f"{stated}, and this version of engverify reads `format = {FORMAT}`")
        return msgspec.convert(content, Pack)


@lru_cache(maxsize=64)
def validate(file: PackFile) -> Pack:
    pack = read_pack(file)
    with _blaming(file):
        _check_heading(pack)
    for name, quantity in pack.quantities.items():
        with _blaming(file, f"quantity “{name}”: "):
            _check_quantity(pack, quantity)
    for entry in pack.entries:
        with _blaming(file, f"entry “{entry.id}”: "):
            _check_conditions(pack, entry)
    return pack


@lru_cache(maxsize=128)
def unit_of(text: str) -> Unit | None:
    return whole_unit(plain(text).text, Vocabulary(unit_system())) if text else None


@contextmanager
def _blaming(file: PackFile, place: str = "") -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{file.name} is not a valid rule pack: {place}there is no topic {error}.") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{file.name} is not a valid rule pack: {place}{error}.") from None


def _check_heading(pack: Pack) -> None:
    if not (pack.designations or pack.implied_by or pack.always):
        raise ValueError("it needs `designations`, `implied_by` or `always = true`, or it would never be used")
    for listed in (pack.designations, pack.implied_by, pack.rivals):
        Phrases(listed)
    _check_phrases(pack, *pack.topics.values())
    if pack.basis:
        _check_phrases(pack, pack.basis.design_strength, pack.basis.allowable_strength)
    if repeated := [name for name, count in Counter(entry.id for entry in pack.entries).items() if count > 1]:
        raise ValueError(f"two entries have the id “{repeated[0]}”")


def _check_quantity(pack: Pack, quantity: Quantity) -> None:
    if not (quantity.symbols or quantity.names or quantity.unnamed or quantity.by_unit):
        raise ValueError("it needs `symbols`, `names` or `unnamed`")
    if quantity.unit and not unit_of(quantity.unit):
        raise ValueError(f"“{quantity.unit}” is not a unit")
    if not quantity.range[0] < quantity.range[1]:
        raise ValueError("its `range` must go from the lower value to the higher")
    _check_phrases(pack, quantity.names, quantity.unless, quantity.needs)
    for unnamed in quantity.unnamed:
        _check_phrases(pack, unnamed.within, unnamed.unless)
        _check_names(pack, [unnamed.beside] if unnamed.beside else [])
        if not (unnamed.within or unnamed.beside):
            raise ValueError("each of `unnamed` needs `within` or `beside`")


def _check_conditions(pack: Pack, entry: Conditions) -> None:
    _check_phrases(pack, *entry.when, entry.unless)
    if isinstance(entry, LimitState):
        _check_phrases(pack, entry.part_of, entry.apart_from)
    _check_formulas(pack, entry.where)
    if unknown := set(entry.editions) - set(pack.editions):
        raise ValueError(f"{min(unknown)} is not among the pack's editions")
    match entry:
        case Duty():
            _check_duty(pack, entry)
        case Values():
            _check_table(pack, entry)
        case Equation():
            _check_names(pack, [entry.quantity, *entry.absent])
            _check_phrases(pack, *entry.about)
            _check_formulas(pack, *entry.of)
        case Combinations():
            for written in entry.of:
                expand(written)


def _check_duty(pack: Pack, duty: Duty) -> None:
    _check_phrases(pack, duty.shown_by, duty.about, duty.shared_with)
    _check_formulas(pack, duty.met_if)
    _check_names(pack, [duty.uses] if duty.uses else [])
    if not (duty.when or duty.where or duty.about):
        raise ValueError("it needs `when`, `where` or `about`")


def _check_table(pack: Pack, table: Values) -> None:
    _check_names(pack, [table.quantity])
    _check_phrases(pack, *table.columns, table.others)
    for row in table.rows:
        _check_conditions(pack, row)
        _check_formulas(pack, *row.amounts, "" if row.up_to is None else row.up_to)
        if "" in row.amounts or (table.columns and len(row.amounts) != len(table.columns)):
            raise ValueError("each row needs a value, and one for each of any `columns`")


def _check_phrases(pack: Pack, *lists: str) -> None:
    for listed in lists:
        Phrases(listed, pack.topics)


def _check_formulas(pack: Pack, *amounts: float | str) -> None:
    for amount in amounts:
        if isinstance(amount, float) and not math.isfinite(amount):
            raise ValueError(f"{amount} is not a number")
        if amount != "":
            _check_names(pack, formula(amount).names)


def _check_names(pack: Pack, names: list[str]) -> None:
    if unknown := [name for name in names if name not in pack.quantities]:
        raise ValueError(f"there is no quantity “{unknown[0]}”")
