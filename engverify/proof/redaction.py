"""Receipts without local paths, for sharing."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from engverify.model.pins import Pin
from engverify.proof.claims import Claim, FileExists, OutputMatches, Predicate, RefContains, StringPresent, Unusable
from engverify.proof.receipts import Receipt

LABEL = "redacted=true"
_HIDDEN = "<path>"
_REST = r"""[^\s"'`,;:()<>\[\]]"""
_START = r"(?:file://|~\w*(?=/)|[A-Za-z]:(?=[\\/])|\\(?=\\))"
_LOCAL_PATH = re.compile(rf"(?:(?<![\w./<>%)-])|(?<=\s-[A-Za-z])|(?<=^-[A-Za-z]))(?:{_START}[\\/]|/(?!/)){_REST}+")
_QUOTED_PATH = re.compile(r"""(["'])(?:/|[A-Za-z]:\\)[^"'\n]+\1""")


def without_paths(text: str, folder: Path) -> str:
    # These are known in full, spaces and all.
    known = {str(folder), str(folder.resolve()), str(Path.cwd()), os.path.expanduser("~")}
    for prefix in sorted((each for each in known if len(Path(each).parts) > 1), key=len, reverse=True):
        text = re.sub(rf"(?<![\w.]){re.escape(prefix)}(?!\w){_REST}*", _HIDDEN, text)
    return _LOCAL_PATH.sub(_HIDDEN, _QUOTED_PATH.sub(rf"\1{_HIDDEN}\1", text))


def redacted_claim(claim: Claim) -> Claim:
    at = Pin(claim.at.file, claim.at.line, cell=claim.at.cell)
    return Claim(without_paths(claim.text, claim.folder), _predicate(claim.predicate, claim.folder), claim.folder, at)


def redacted(receipt: Receipt) -> Receipt:
    observed = f"{without_paths(receipt.observation.observed, receipt.claim.folder)}; {LABEL}"
    return replace(
        receipt,
        claim=redacted_claim(receipt.claim),
        observation=replace(receipt.observation, observed=observed),
        evidence=receipt.evidence and replace(receipt.evidence, quote=""),
    )


def _predicate(predicate: Predicate, folder: Path) -> Predicate:
    def hidden(word: str) -> str:
        return _HIDDEN if Path(word).is_absolute() else without_paths(word, folder)

    match predicate:
        case Unusable():
            return Unusable(hidden(predicate.why), hidden(predicate.needed))
        case FileExists():
            return FileExists(hidden(predicate.path))
        case StringPresent():
            return StringPresent(hidden(predicate.path), hidden(predicate.string))
        case RefContains():
            return replace(predicate, repo=hidden(predicate.repo))
        case _:
            shown = replace(predicate, command=tuple(map(hidden, predicate.command)))
            return replace(shown, string=hidden(shown.string)) if isinstance(shown, OutputMatches) else shown
