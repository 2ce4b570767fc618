"""The review panel: the trail, one finding beside its source, and buttons to verify again and export."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from engverify.gate import by_importance
from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding, Outcome
from engverify.panel.detail import detail_of
from engverify.report import Report, phrases, saving
from engverify.report.as_html import MUTED, badge, tag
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
        self.progress = widgets.IntProgress(value=1, max=2, layout={"width": "auto", "display": "none"})
        controls = [self.check, self.outcome, self.verify_again, self.form, self.export]
        bar = widgets.HBox(controls, layout={"flex_flow": "row wrap"})
        super().__init__([self.heading, bar, self.progress, self.status, self.findings, self.detail])
        for each in (self.check, self.outcome):
            each.observe(self._list_findings, "value")
        self.findings.observe(self._show_finding, "value")
        self.show_heading()
        self._list_findings()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """With the card, for wherever widgets are not shown."""
        card = {"text/html": self.report._repr_html_(), "text/plain": repr(self.report)}
        return dict(super()._repr_mimebundle_(**options) or {}) | {form: text for form, text in card.items() if text}

    def show_heading(self) -> None:
        record, stale = self.report.record, self.report.stale
        lines = [f"{badge(record.judgement.verdict)} &nbsp;Scope: {html(phrases.scope(record))}"]
        lines += [tag("strong", f"Stale: {html('; '.join(stale))}.")] if stale else []
        self.heading.value = _untypeset("".join(tag("div", line) for line in lines))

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
        with self._working("Verifying. Interrupt the kernel to stop."):
            self.report = self.report.again()
            self.show_heading()
            self._list_findings()
            self.status.value = "Verified again."

    def _export(self) -> None:
        with self._working("Saving."):
            path = self.report.save(saving.free_name(saving.DEFAULT_FOLDER, self.report.record.intake, self.form.value))
            self.status.value = _untypeset(f"Saved {html(path.as_posix())}")

    @contextmanager
    def _working(self, doing: str) -> Iterator[None]:
        self.status.value, self.progress.layout.display = doing, None
        self.verify_again.disabled = self.export.disabled = True
        try:
            yield
        except KeyboardInterrupt:
            self.status.value = "Interrupted. The report shown is the earlier one."
        except InputError as error:
            self.status.value = _untypeset(tag("strong", html(str(error))))
        finally:
            self.progress.layout.display = "none"
            self.verify_again.disabled = self.export.disabled = False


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
