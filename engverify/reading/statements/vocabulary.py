"""What must be known of a whole packet before one sentence can be read: its symbols, units and number style."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.model.packet import Packet
from engverify.model.pins import Text
from engverify.notation.names import split_product, symbol_key
from engverify.notation.numerals import uses_decimal_commas
from engverify.notation.plain import plain
from engverify.notation.unit_text import Vocabulary, short_words
from engverify.notation.units import unit_system
from engverify.reading.cases.passages import texts_of
from engverify.reading.statements.grammar import either

_ASSIGNED = re.compile(r"(?:^|[;,:(→]|[^\W\d]{2} |\. ) ?([^\W\d][\w']*(?:,[^\W_]+)?) ?[=≈≡]")
_ENDS_A_CAPTION = re.compile(r"(?m)^\W*[A-Za-z][a-z]+ (?:[a-z]+ )?([a-z]{4,}) = ")
"""The "drop" of "Choked drop = …" is a word wherever else it stands."""
_STANDS_ALONE = re.compile(r"[-+×*/=(] ?([a-z]{4,}) ?(?:[-+×*/=)]|$)")
_DEFINED = re.compile(rf"\b{either('introduces_symbol')} ([^\W\da]) {either('follows_introduced_symbol')} ")
_RATIO_ASSIGNED = re.compile(r"(?<=[a-z] )([A-Z])/([A-Z]) ?= ?\d")
_INCHES = re.compile(rf"\d ?{either('us_units')}\b|\d\"|\bin(?:\^|[.,;)]|$| [-+×*/=])", re.MULTILINE)
_SHORTEST_WORD = 3


def read_vocabulary(packet: Packet) -> Vocabulary:
    whole = "\n".join(plain(text.content).text for text in _texts(packet))
    return Vocabulary(
        unit_system(packet.unit_definitions),
        _symbols(packet, whole),
        uses_inches=bool(_INCHES.search(whole)) or not packet.question.sentences,
        decimal_commas=uses_decimal_commas(whole),
    )


def _texts(packet: Packet) -> Iterator[Text]:
    for passage in (packet.question, *(item.passage for item in packet.evidence), packet.conclusion):
        yield from texts_of(passage)


def _symbols(packet: Packet, whole: str) -> frozenset[str]:
    assigned = [name for line in whole.split("\n") for name in _ASSIGNED.findall(line)]
    names = [name for name in assigned if len(name) < _SHORTEST_WORD or name not in short_words()]
    captions = set(_ENDS_A_CAPTION.findall(whole)) - set(_STANDS_ALONE.findall(whole)) if packet.evidence else set()
    names = [name for name in names if name not in captions]
    names += _DEFINED.findall(whole) if packet.evidence else []
    names += [side for sides in _RATIO_ASSIGNED.findall(whole) for side in sides] if packet.evidence else []
    names += [variable.name for variable in packet.variables]
    keys = set(map(symbol_key, names))
    if not packet.question.sentences:
        keys -= {symbol_key(name) for name in assigned if _is_product(name, keys, whole)}
    return frozenset(keys)


def _is_product(name: str, symbols: set[str], whole: str) -> bool:
    """In `mgh = 353 J` the left side is a product of givens, where it is used nowhere else."""
    if not split_product(name, symbols - {symbol_key(name)}):
        return False
    return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", whole)) == 1
