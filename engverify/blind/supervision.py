"""The caller's hold on a supervisor process.

Orders go one way, down a pipe, and their results appear as files. So threads have no replies to share out, an
interrupt cannot leave a conversation half done, and the pipe closes by itself if the caller is killed.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from engverify.blind.installation import boot_command, boot_environment
from engverify.blind.supervisor import remove_folder
from engverify.blind.wire import Methods, Order, exit_file, log_file

_LONGEST_TEMPORARY_FOLDER = 64  # A socket's whole path has to fit in 103 bytes.
_SECONDS_TO_CLEAN_UP = 10.0


class KernelLostError(Exception):
    """There is no kernel to answer. The message completes "The blind kernel ..."."""


class Supervisor:
    def __init__(self, methods: Methods) -> None:
        self._lock = threading.Lock()
        self._numbers = count(1)
        too_deep = methods.ipc and len(os.fsencode(Path(tempfile.gettempdir()).resolve())) > _LONGEST_TEMPORARY_FOLDER
        self.root = Path(tempfile.mkdtemp(prefix="engverify-", dir="/tmp" if too_deep else None)).resolve()
        try:
            with log_file(self.root).open("ab") as log:
                # Out of the caller's process group, so that what kills the caller spares the one who cleans up.
                self.process = subprocess.Popen(
                    boot_command("supervisor", self.root, methods),
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    cwd=self.root,
                    env=boot_environment(),
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except BaseException:
            remove_folder(self.root)
            raise
        assert self.process.stdin is not None
        self._orders = self.process.stdin

    @property
    def working(self) -> bool:
        gone = self._orders.closed or self.process.poll() is not None or not self.root.exists()
        return not gone and not exit_file(self.root).exists()

    def start_kernel(self) -> Path:
        """Returns the scratch folder at once; the kernel says there when it is ready."""
        scratch = self.root / str(next(self._numbers))
        scratch.mkdir(mode=0o700)
        self._order("start", scratch)
        return scratch

    def require_alive(self, scratch: Path) -> None:
        """Raises if the kernel was dead at the previous call, and asks again."""
        if not self.working:
            raise KernelLostError(f"lost its supervisor{_last_words(self.root)}")
        if not scratch.exists():
            raise KernelLostError("lost its scratch folder")
        if exit_file(scratch).exists():
            status = int(exit_file(scratch).read_bytes())
            ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise KernelLostError(ending + _last_words(scratch))
        self._order("poll", scratch)

    def stop_kernel(self, scratch: Path) -> None:
        """Returns when the process and its folder are gone."""
        self._order("stop", scratch)
        deadline = time.monotonic() + _SECONDS_TO_CLEAN_UP
        while self.working and time.monotonic() < deadline:
            if not scratch.exists():
                return
            time.sleep(0.001)
        self.close()

    def close(self) -> None:
        """Ends the supervisor and every kernel, with its help or without."""
        with self._lock:
            if self._orders.closed:
                return
            if sys.platform != "win32":
                self.process.terminate()  # It reads no orders while it is still loading.
            self._orders.close()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_SECONDS_TO_CLEAN_UP)
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()
            self.process.wait()
            remove_folder(self.root)

    def disown(self) -> None:
        """For a fork of the caller, whose copy of the pipe would hide the caller's death."""
        self._orders.close()

    def _order(self, order: Order, scratch: Path) -> None:
        # A supervisor that is gone shows in `working`.
        with self._lock, suppress(OSError, ValueError):
            self._orders.write(f"{order} {scratch.name}\n".encode())


def _last_words(folder: Path) -> str:
    try:
        return f" ({log_file(folder).read_text('utf-8', 'replace').strip().splitlines()[-1][:200]})"
    except (OSError, IndexError):
        return ""
