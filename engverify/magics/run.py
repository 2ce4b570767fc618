"""One use of `%verify` or `%%verify`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engverify import artifacts
from engverify.api import verify_artifact
from engverify.artifacts import Artifact
from engverify.magics import arguments, placeholders
from engverify.magics.origin import Origin, locate
from engverify.model.errors import InputError
from engverify.options import settings_from
from engverify.report import Report
from engverify.report.escaping import plain


def run(shell: Any, line: str, body: str | None, namespace: Mapping[str, object]) -> Report:
    options, claim = arguments.split(line, claim_expected=body is None)
    origin = locate(shell, line, body)

    def verified() -> Report:
        artifact = _artifact(claim, body, origin, namespace) if claim or body is not None else _so_far(shell)
        report = verify_artifact(artifact, settings_from(options), options.mode, namespace)
        report.redo = verified
        return report

    if options.proof and not options.prove:
        raise InputError("--command goes with --prove")
    report = _proved(claim, body, options, origin) if options.prove else verified()
    if options.panel:
        report = _InPanel(report, shell)
    elif options.format:
        report = _Printed(report, options.format)
    if options.report is not None:
        try:
            print(plain(f"Saved {report.save(options.report)}"))
        except InputError:
            _show(shell, report)
            raise
    if origin.discarded:  # Otherwise a BLOCKED line could hide behind a PASS below it.
        _show(shell, report)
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


def _so_far(shell: Any) -> Artifact:
    from engverify.magics.session import calculation_so_far

    return calculation_so_far(shell, shell.user_ns)


def _show(shell: Any, report: Report) -> None:
    shell.display_pub.publish(*shell.display_formatter.format(report))


class _InPanel(Report):
    """A report that shows itself as the panel, which says when a later cell has made it stale."""

    def __init__(self, report: Report, shell: Any) -> None:
        super().__init__(report.record, report.protected, report.watch, report.redo)
        self._panel = report.panel()
        shell.events.register("post_run_cell", lambda _result: self._panel.show_heading())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self._panel._repr_mimebundle_(**options)


class _Printed(Report):
    """A report that shows itself in the format that `--format` asked for."""

    def __init__(self, report: Report, output_format: str) -> None:
        super().__init__(report.record, report.protected, report.watch, report.redo)
        self._format = output_format

    def __repr__(self) -> str:
        if self._format == "json":
            return json.dumps(self.to_dict())
        return self.to_markdown() if self._format == "md" else super().__repr__()

    def _repr_html_(self) -> str | None:
        return None

    def _repr_markdown_(self) -> str | None:
        return self.to_markdown() if self._format == "md" else None
