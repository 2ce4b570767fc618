"""One use of `%verify` or `%%verify`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from engverify import artifacts
from engverify.api import verify_artifact
from engverify.artifacts import Artifact
from engverify.doctor import doctor
from engverify.magics import arguments, placeholders
from engverify.magics.dependencies import cells_behind
from engverify.magics.origin import Origin, locate
from engverify.magics.waiting import progress_shown
from engverify.model.errors import InputError
from engverify.model.variable import Variable
from engverify.options import settings_from
from engverify.report import Report
from engverify.report.basis import Basis, cell_hash
from engverify.report.escaping import markdown, plain
from engverify.report.record import Record


def run(shell: Any, line: str, body: str | None, namespace: Mapping[str, object]) -> Report | None:
    options, claim = arguments.split(line, claim_expected=body is None)
    if options.doctor and (claim or body):
        raise InputError("--doctor checks nothing; give it a line of its own")
    if options.doctor:
        doctor(env=options.env)
        return None
    if options.env:
        raise InputError("--env goes with --doctor")
    origin = locate(shell, line, body)

    def verified() -> Report:
        artifact = _artifact(claim, body, origin, namespace) if claim or body is not None else _so_far(shell)
        report = verify_artifact(artifact, settings_from(options), options.mode, namespace)
        if origin.notebook and origin.source and not (artifact.is_file or artifact.notebook):
            report.record = _resting_on_cells(report.record, report.watch.variables, origin, shell)
        report.redo = verified
        return report

    if options.model and options.prove:
        raise InputError("a claim is proved by running it, so --model does not go with --prove")
    if options.proof and not options.prove:
        raise InputError("--command goes with --prove")
    with progress_shown():
        report = _proved(claim, body, options, origin) if options.prove else verified()
    if options.panel:
        report = _InPanel(report)
    elif options.format:
        report = _Printed(report, options.format)
    if options.report is not None:
        try:
            print(plain(f"Saved {report.save(options.report)}"))
        except InputError:
            _show(report)
            raise
    if origin.discarded:  # Otherwise a BLOCKED line could hide behind a PASS below it.
        _show(report)
    return report


def _proved(claim: str, body: str | None, options: Namespace, origin: Origin) -> Report:
    from engverify.magics.proving import prove

    report = prove("\n".join(filter(None, (claim, body))), options, origin)
    report.redo = lambda: _proved(claim, body, options, origin)
    return report


def _artifact(claim: str, body: str | None, origin: Origin, namespace: Mapping[str, object]) -> Artifact:
    if body is not None and claim:
        raise InputError(f"the %%verify line takes only options; move '{claim}' to the line below")
    name = claim[1:-1] if claim[:1] in "\"'" and claim[:1] == claim[-1:] else claim
    if artifacts.names_a_file(name):
        return artifacts.from_file(name)
    typed = claim if body is None else body
    text = placeholders.fill(typed, namespace, origin.file, origin.line)
    artifact = artifacts.from_text(text, file=origin.file, first_line=origin.line, path=origin.notebook)
    return replace(
        artifact, cell=origin.cell, notes=origin.notes, variables=placeholders.filled_variables(typed, namespace)
    )


def _resting_on_cells(record: Record, used: Iterable[Variable], origin: Origin, shell: Any) -> Record:
    assert origin.notebook
    sources = (*cells_behind(shell, (each.name for each in used)), origin.source)
    basis = Basis(artifacts.portable_name(origin.notebook), tuple(map(cell_hash, sources)))
    return replace(record, intake=replace(record.intake, basis=basis))


def _so_far(shell: Any) -> Artifact:
    from engverify.magics.session import calculation_so_far

    return calculation_so_far(shell, shell.user_ns)


def _show(shown: object) -> None:
    from IPython.core.display_functions import display

    show: Callable[[object], object] = display
    show(shown)


class _InPanel(Report):
    """A report that shows itself as the panel."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.record, report.protected, report.watch, report.redo)
        self._panel = report.panel()

    def _ipython_display_(self) -> None:
        _show(self._panel)


class _Printed(Report):
    """A report that shows itself in the format that `--format` asked for."""

    def __init__(self, report: Report, output_format: str) -> None:
        super().__init__(report.record, report.protected, report.watch, report.redo)
        self._format = output_format

    def __repr__(self) -> str:
        if self._format == "json":
            return json.dumps(self.to_dict())
        return self.to_markdown() if self._format == "md" else super().__repr__()

    def forms(self) -> dict[str, str]:
        if self._format != "md":
            return {"text/plain": repr(self)}
        stale = "".join(f"**Stale: {markdown(change)}.**\n\n" for change in self.stale)
        return {"text/plain": repr(self), "text/markdown": stale + self.to_markdown()}
