"""`engverify doctor`: which model each role uses and, with `--env`, whether this machine can do the work."""

from __future__ import annotations

import os
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from importlib.metadata import version

from engverify.model.errors import InputError
from engverify.settings import load_settings, model_configuration, one_line

_Row = tuple[str, ...]
_OK, _LIMITED, _FAILED = "ok", "limited", "failed"


def doctor(*, env: bool) -> None:
    """Prints TSV. It contacts no model, and never fails."""
    for row in _health() if env else _roles():
        print("\t".join(map(one_line, row)), flush=True)


def _roles() -> Iterator[_Row]:
    configuration = model_configuration()
    yield "role", "model", "source", "origin"
    yield from ((role, each.model, each.source, each.origin) for role, each in configuration.roles.items())
    yield "config", f"repo={configuration.repo or 'none'}", f"home={configuration.home or 'none'}"


def _health() -> Iterator[_Row]:
    probes: dict[str, Callable[[], Iterable[_Row]]] = {
        "kernel": _kernel,
        "index": _index,
        "sources": _sources,
        "model": _models,
    }
    yield "check", "status", "detail"
    for name, probe in probes.items():
        try:
            yield from probe()
        except Exception as error:  # A broken installation is what this is for.
            yield name, _FAILED, str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def _kernel() -> Iterator[_Row]:
    from engverify.blind import review_blind
    from engverify.gather import GatherOptions, gather_claim

    run = review_blind(gather_claim("2 m × 3 m = 6 m²", options=GatherOptions()).packet, budget=60)
    if faults := [row.message for row in run.review.findings if row.material]:
        yield "kernel", _FAILED, faults[0]
    else:
        versions = f"Python {sys.version.split()[0]}, ipykernel {version('ipykernel')}"
        yield "kernel", _OK, f"a blind kernel started and verified a claim ({versions})"
    is_enforced = any(each.startswith("Landlock") for each in run.confinement)
    status = _OK if is_enforced else _LIMITED if run.confinement else _FAILED
    yield "confinement", status, "; ".join(run.confinement) or "no kernel started"


def _index() -> Iterator[_Row]:
    from engverify.library.index.cache import cache_folder

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    folder = cache_folder()
    try:
        tempfile.TemporaryFile(dir=next(filter(os.path.exists, (folder, *folder.parents)))).close()
    except OSError as error:
        yield "index", _LIMITED, f"{folder} cannot be written ({error.strerror}), so sources are read anew each time"
        return
    sizes = [path.stat().st_size for path in folder.glob("*.sqlite")]
    yield "index", _OK, f"{folder}: {len(sizes)} entries, {sum(sizes) / 1e6:.1f} MB; SQLite has FTS5"


def _sources() -> Iterator[_Row]:
    """Opening an entry verifies its checksum, and rebuilds it if it is damaged."""
    from engverify.library.holdings import list_documents

    settings = load_settings()
    documents = list_documents(settings.sources, settings.documents)
    indexed = [document for document in documents if document.is_indexed]
    unreadable = [f"; {each.name}: {each.problem}" for each in indexed if each.content is None]
    counts = f"{len(documents)} documents, {len(indexed)} indexed so far" if settings.sources else "no source folder"
    yield "sources", _LIMITED if unreadable else _OK, counts + "".join(unreadable)


def _models() -> Iterator[_Row]:
    from engverify.reviewers.endpoints import chosen_reviewers
    from engverify.reviewers.roles import ENTAILMENT, REVIEW, SESSION

    configuration = model_configuration()
    if all(configuration.roles[role].model == SESSION for role in (REVIEW, ENTAILMENT)):
        yield "model", _OK, "none is set"
        return
    for each in chosen_reviewers(True, configuration):
        yield "model", _OK, f"{each.role}: {each.model} at {each.base_url.partition('?')[0]}, not contacted"
