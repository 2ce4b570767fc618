"""`%verify --prove`: the only use of the magics that runs a command."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from engverify.magics.origin import Origin
from engverify.model.errors import InputError
from engverify.model.pins import Pin
from engverify.options import settings_from
from engverify.proof.arguments import DEFAULT_TIMEOUT
from engverify.proof.command import from_file, from_words, proved
from engverify.proof.project import Project
from engverify.report import Report


def prove(text: str, options: Namespace, origin: Origin) -> Report:
    if options.mode == "blind":
        raise InputError("a blind kernel cannot run commands, so --prove does not go with --blind")
    if not text.strip():
        raise InputError("--prove needs a claim, as in `%verify --prove tests pass`")
    project = Project.here(settings_from(options))
    name = text.strip().strip("\"'")
    if name.endswith(".json") and (len(name.split()) == 1 or Path(name).is_file()):
        request = from_file(Path(name), project)
    else:
        request = from_words([text], Pin(origin.file, origin.line, cell=origin.cell), project, options.proof or ())
    timeout = options.budget or DEFAULT_TIMEOUT
    return proved(request, project, timeout, quiet=options.format == "json")[0]
