"""The review panel: the trail, one finding beside its source, and buttons to verify again and export."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from engverify.gate import by_importance
from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding, Outcome
from engverify.model.progress import Progress, listening
from engverify.panel.background import Background
from engverify.panel.detail import detail_of
from engverify.report import Report, live, phrases, saving
from engverify.report.as_html import MUTED, heading, tag
from engverify.report.escaping import html, plain

_FORMS = {"Notebook": ".ipynb", "HTML": ".html", "Markdown": ".md", "CSV": ".csv", "JSON": ".json"}
_MOST_ROWS = 8
_ALL = "all"


class Panel(widgets.VBox):  # type: ignore[misc]
    def __init__(self, report: Report) -> None:
        self.report = report
        self.heading, self.detail, self.status = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.check = _dropdown([("All checks", _ALL), *((f"{each.value} {each.title}", each) for each in Check)])
        self.outcome = _dropdown([("All outcomes", _ALL), *((each.value, each) for each in Outcome)])
        self.findings = widgets.Select(layout={"width": "auto"})
        self.form = _dropdown(list(_FORMS.items()), width="8em")
        self.verify_again = _button("Verify again", "refresh", self._verify_again)
        self.export = _button("Export", "download", self._export)
        self.stop = _button("Stop", "stop", self._stop)
        self.progress = widgets.FloatProgress(max=1.0, layout={"width": "16em"})
        self.work: Background | None = None
        controls = [self.check, self.outcome, self.verify_again, self.form, self.export]
        bar = widgets.HBox(controls, layout={"flex_flow": "row wrap"})
        activity = widgets.HBox([self.stop, self.progress, self.status])
        super().__init__([self.heading, bar, activity, self.findings, self.detail])
        self._set_busy(False)
        for each in (self.check, self.outcome):
            each.observe(self._list_findings, "value")
        self.findings.observe(self._show_finding, "value")
        self.show_heading()
        self._list_findings()
        live.follow(lambda: self.report.watch, self.show_heading)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """With the card, for wherever widgets are not shown."""
        return dict(super()._repr_mimebundle_(**options) or {}) | self.report.forms()

    def show_heading(self) -> None:
        self.heading.value = _untypeset(heading(self.report.record, self.report.stale))

    def _list_findings(self, _change: object = None) -> None:
        rows = sorted(enumerate(self.report.findings), key=lambda row: by_importance(row[1]))
        kept = [
            (_summary(number + 1, finding), number)
            for number, finding in rows
            if self.check.value in (_ALL, finding.check) and self.outcome.value in (_ALL, finding.outcome)
        ]
        self.findings.options, self.findings.rows = kept, max(2, min(len(kept), _MOST_ROWS))
        self.findings.index = 0 if kept else None
        self._show_finding()

    def _show_finding(self, _change: object = None) -> None:
        number = self.findings.value
        if number is None:
            self.detail.value = tag("div", "No finding matches.", MUTED)
        else:
            self.detail.value = _untypeset(detail_of(self.report.findings[number], self.report))

    def _verify_again(self) -> None:
        fresh: list[Report] = []

        def verify() -> None:
            with listening(self._show_progress):
                fresh.append(self.report.again())

        def finish(error: BaseException | None) -> None:
            try:
                if error is None:
                    self.report = fresh[0]
                    self.show_heading()
                    self._list_findings()
                self.status.value = _ending(error)
            finally:
                self._set_busy(False)

        self.work = Background(verify, finish)
        self._show_progress(Progress("Starting", 0.0))
        self._set_busy(True)
        self.work.start()

    def _show_progress(self, progress: Progress) -> None:
        self.progress.value, self.status.value = progress.share, _untypeset(f"{html(progress.doing)}…")

    def _stop(self) -> None:
        if self.work:
            self.work.stop()

    def _set_busy(self, is_busy: bool) -> None:
        self.progress.layout.display = self.stop.layout.display = None if is_busy else "none"
        for control in (self.check, self.outcome, self.findings, self.verify_again, self.export):
            control.disabled = is_busy

    def _export(self) -> None:
        try:
            path = self.report.save(saving.free_name(saving.DEFAULT_FOLDER, self.report.record.intake, self.form.value))
            self.status.value = _untypeset(f"Saved {html(path.as_posix())}")
        except InputError as error:
            self.status.value = _ending(error)


def _ending(error: BaseException | None) -> str:
    if error is None:
        return "Verified again."
    if isinstance(error, KeyboardInterrupt):
        return "Stopped. The report shown is the earlier one."
    message = str(error) if isinstance(error, InputError) else f"Internal error ({type(error).__name__}: {error})"
    return _untypeset(tag("strong", html(message)))


def _dropdown(options: list[tuple[str, Any]], width: str = "12em") -> Any:
    return widgets.Dropdown(options=options, index=0, layout={"width": width})


def _button(description: str, icon: str, action: Callable[[], None]) -> Any:
    button = widgets.Button(description=description, icon=icon, layout={"width": "9em"})
    button.on_click(lambda _: action())
    return button


def _summary(number: int, finding: Finding) -> str:
    standing = f"{finding.severity} {finding.outcome}" if finding.material else finding.outcome.replace("_", " ")
    return f"{phrases.mark_for(finding)} {number}. {standing} · {finding.check.title} · {plain(finding.message)[:140]}"


def _untypeset(markup: str) -> str:
    return f'<div class="engverify tex2jax_ignore mathjax_ignore" style="line-height:1.5">{markup}</div>'
