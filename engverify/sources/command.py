"""Does what `engverify sources` is asked. Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engverify.library.descriptions import is_file_named
from engverify.library.holdings import Document
from engverify.library.shelf import Opened, Shelf, Unopened
from engverify.model.errors import InputError
from engverify.reading.citations import Kind
from engverify.reading.codes import same_document
from engverify.reading.references import Reference, find_references, read_source
from engverify.report.escaping import plain
from engverify.settings import Settings, load_settings
from engverify.sources.showing import Shown, show_document, show_passage

RESOLVER_VARIABLE = "ENGVERIFY_DOI_RESOLVER"
_DONE, _NOTHING = 0, 1
_NUMBER_ALONE = re.compile(r"\d+(?:[.-]\d+)*[a-z]?(?:\(\w+\))*")


def run(options: Namespace) -> int:
    settings = load_settings(sources=[*options.sources, *vars(options).get("more_sources", [])] or None)
    if options.action == "fetch":
        return _fetch(options, settings)
    if not settings.sources:
        raise InputError("there is no source folder; make ./sources, or name a folder with --sources")
    shelf = Shelf(settings.sources, settings.documents, settings.jurisdiction)
    if options.action == "search":
        return _search(options, shelf, settings)
    if options.action == "show":
        return _show(options, shelf, settings)
    return _list(options, shelf, settings)


def _list(options: Namespace, shelf: Shelf, settings: Settings) -> int:
    _print([show_document(document) for document in shelf.documents], options)
    for description in settings.documents:
        if not any(is_file_named(document.name, description.file) for document in shelf.documents):
            _tell(f"engverify.toml describes {description.file}, which is in no source folder")
    if not shelf.documents:
        _tell("The source folders hold no documents.")
    return _DONE


def _search(options: Namespace, shelf: Shelf, settings: Settings) -> int:
    words = " ".join(options.words)
    place = _open(options.within, shelf, settings) if options.within else None
    if isinstance(place, Unopened) and not place.document:
        return _nothing(place.tried, options)
    found = shelf.search(words, place.document if place else None, options.limit, place.lines if place else ())
    if not found:
        return _nothing(f"No passage matches '{words}'.", options)
    _print([show_passage(opened.document, opened.clause, opened.lines, opened.score) for opened in found], options)
    return _DONE


def _show(options: Namespace, shelf: Shelf, settings: Settings) -> int:
    match _open(" ".join(options.words), shelf, settings):
        case Opened(document=document, clause=clause, lines=lines):
            _print([show_passage(document, clause, lines)], options)
        case Unopened(document=Document() as document, lines=lines):  # Too long for a check, but not for a person.
            _print([show_passage(document, "", lines)], options)
        case Unopened(tried):
            return _nothing(tried, options)
    return _DONE


def _open(citation: str, shelf: Shelf, settings: Settings) -> Opened | Unopened:
    reference = _reference(citation.strip())
    declared = (
        known.edition for known in map(read_source, settings.editions) if same_document(known.key, reference.key)
    )
    return shelf.open(replace(reference, edition=reference.edition or next(declared, "")))


def _reference(citation: str) -> Reference:
    """All of the text is the citation, so "4.2" is a clause and "my notes.md" is one file."""
    references = find_references(f"§{citation}" if _NUMBER_ALONE.fullmatch(citation) else citation)
    if references and references[0].kind is Kind.FILE:
        file = references[0]
        return replace(file, name=citation[: file.start] + file.name)
    is_whole = len(references) == 1 and not references[0].start and references[0].end >= len(citation)
    return references[0] if is_whole else read_source(citation)


def _fetch(options: Namespace, settings: Settings) -> int:
    from engverify.library.fetching import DOI_RESOLVER, FetchError, fetch

    folder = settings.sources[0] if settings.sources else Path("sources")
    try:
        fetched = fetch(options.link.strip(), folder, resolver=os.environ.get(RESOLVER_VARIABLE) or DOI_RESOLVER)
    except FetchError as error:
        return _nothing(f"Nothing was saved: {error}.", options)
    _tell(f"Saved {fetched.path}")
    if fetched.is_landing_page:
        _tell("It is the publisher's web page, which may hold only an abstract. No PDF was to be had.")
    shelf = Shelf([folder], settings.documents)
    saved = shelf.named_by(Reference(0, 0, fetched.path.name, Kind.FILE))
    _print([show_document(document) for document in saved if document.path == fetched.path.resolve()], options)
    return _DONE


def _print(results: Sequence[Shown], options: Namespace) -> None:
    if options.format == "json":
        print("".join(f"{json.dumps(result.data)}\n" for result in results), end="")
    elif results:
        print("\n\n".join(result.text for result in results))


def _nothing(reason: str, options: Namespace) -> int:
    if options.format == "json":
        print(json.dumps({"error": reason}))
    else:
        _tell(reason)
    return _NOTHING


def _tell(message: str) -> None:
    print(plain(message), file=sys.stderr)
