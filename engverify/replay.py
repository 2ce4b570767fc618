"""`--run`: the notebook run top to bottom in a fresh kernel, in a scratch copy of its folder."""

from __future__ import annotations

import ast
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from typing import Any

import msgspec

from engverify.model.errors import InputError
from engverify.model.notebook import Cell, Notebook
from engverify.model.progress import counted
from engverify.model.variable import Variable

MOST_BYTES_COPIED = 500_000_000
_START_SECONDS = 60
_SECONDS_BETWEEN_POLLS = 0.1
_LINE_MAGIC = re.compile(r"^([ \t]*(?:\w+ *= *)?)%verify\b.*", re.MULTILINE)
_VALUES = "__import__('msgspec').json.encode(__import__('engverify.variables').variables.copy_variables(globals()))"


def replayed(notebook: Notebook, folder: Path, budget: float) -> Notebook:
    """The same cells and saved outputs, each with the values that it left or the error that it raised."""
    with tempfile.TemporaryDirectory(prefix="engverify-") as scratch:
        copy = Path(scratch, "work")
        _copy_folder(folder, copy)
        with _kernel(copy) as client:
            return replace(notebook, cells=tuple(_run_cells(notebook.cells, client, budget)))


def _copy_folder(folder: Path, copy: Path) -> None:
    """Links are copied as the files that they lead to, so nothing written in the copy reaches an original."""
    copied = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and not Path(parent, name, "pyvenv.cfg").exists()]
        target = copy / Path(parent).relative_to(folder)
        target.mkdir(parents=True, exist_ok=True)
        for path in (path for name in files if os.path.isfile(path := Path(parent, name))):
            copied += path.stat().st_size
            if copied > MOST_BYTES_COPIED:
                raise InputError(f"{folder}: --run copies this folder, and it is over {MOST_BYTES_COPIED // 10**6} MB")
            try:
                shutil.copyfile(path, target / path.name)
            except OSError as error:
                raise InputError(f"{path}: --run could not copy it ({error.strerror})") from None


@contextmanager
def _kernel(folder: Path) -> Iterator[Any]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    # With no folders of kernel specs, the kernel is this environment's own Python.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":
        manager.transport, manager.ip = "ipc", str(folder.parent / "kernel")
    with (folder.parent / "kernel.log").open("wb") as log:
        environment = os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": str(folder.parent / "ipython")}
        environment.pop("JPY_SESSION_NAME", None)
        manager.start_kernel(cwd=str(folder), env=environment, stdout=log, stderr=log)
    client = manager.client()
    try:
        client.start_channels()
        try:
            client.wait_for_ready(timeout=_START_SECONDS)
        except RuntimeError as error:
            raise InputError(f"--run could not start a kernel: {error}") from None
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _run_cells(cells: tuple[Cell, ...], client: Any, budget: float) -> Iterator[Cell]:
    deadline, stopped = time.monotonic() + budget, False
    for cell in counted(cells, "Running cell", is_slow=True):
        if stopped or not cell.is_code:
            yield cell
            continue
        try:
            reply = _reply(client, _without_our_magics(cell.source), deadline)
        except TimeoutError:
            reply = {"status": "error", "ename": "TimeoutError", "evalue": f"the budget of {budget:g} s ran out here"}
        # As in "Run All", nothing below an error is run.
        stopped = reply["status"] != "ok"
        error = f"{reply.get('ename', 'Aborted')}: {reply.get('evalue', '')}"[:300] if stopped else ""
        yield replace(cell, values=_values(reply), replay_error=error)


def _reply(client: Any, source: str, deadline: float) -> dict[str, Any]:
    """Waits in short spells, so that a stop from another thread is felt."""
    request = client.execute(source, user_expressions={"values": _VALUES}, allow_stdin=False)
    while (left := deadline - time.monotonic()) > 0:
        while client.iopub_channel.msg_ready() and time.monotonic() < deadline:
            client.iopub_channel.get_msg(timeout=0)  # What it prints is not wanted, and would pile up.
        with suppress(Empty):
            reply = client.shell_channel.get_msg(timeout=min(left, _SECONDS_BETWEEN_POLLS))
            if reply["parent_header"].get("msg_id") == request:
                return dict(reply["content"])
    raise TimeoutError


def _without_our_magics(source: str) -> str:
    """A `%verify --run` in the notebook would replay it again."""
    if source.lstrip().startswith("%%verify"):
        return "pass"
    return _LINE_MAGIC.sub(r"\1None", source)


def _values(reply: dict[str, Any]) -> tuple[Variable, ...]:
    shown = reply.get("user_expressions", {}).get("values", {}).get("data", {}).get("text/plain")
    return msgspec.json.decode(ast.literal_eval(shown), type=tuple[Variable, ...]) if shown else ()
