"""A progress bar under the cell while a slow step runs. It leaves nothing behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.display_functions import DisplayHandle

from engverify.model.progress import Progress, listening
from engverify.report.escaping import html, plain


@contextmanager
def progress_shown() -> Iterator[None]:
    new_handle: Callable[[], Any] = DisplayHandle
    handle, is_shown = new_handle(), False

    def show(progress: Progress) -> None:
        nonlocal is_shown
        if progress.is_slow or is_shown:
            bar = f'<progress value="{progress.share:.2f}"></progress>'
            bundle = {
                "text/html": f"{bar} {html(progress.doing)}. Interrupt the kernel to stop.",
                "text/plain": plain(progress.doing),
            }
            (handle.update if is_shown else handle.display)(bundle, raw=True)
            is_shown = True

    try:
        with listening(show):
            yield
    finally:
        if is_shown:
            handle.update({"text/plain": ""}, raw=True)
