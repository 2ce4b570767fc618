"""The caller's conversation with one kernel, through jupyter_client."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty
from typing import Any

import msgspec

from engverify.blind.supervision import KernelLostError, Supervisor
from engverify.blind.wire import Ready, ready_file

_SECONDS_TO_START = 120.0
_SECONDS_BETWEEN_POLLS = 0.05


class Kernel:
    """Only the shell channel's blocking calls are used, so a running event loop in the caller does not matter."""

    ready: Ready

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self.scratch = supervisor.start_kernel()
        self._client: Any = None

    def connect(self) -> None:
        """Returns once the kernel has answered."""
        import zmq
        from jupyter_client.blocking.client import BlockingKernelClient

        try:
            for _ in self._while_alive(_SECONDS_TO_START):
                if ready_file(self.scratch).exists():
                    break
                time.sleep(0.002)
            self.ready = msgspec.json.decode(ready_file(self.scratch).read_bytes(), type=Ready)
            self._client = BlockingKernelClient(context=zmq.Context())
            self._client.load_connection_info(self.ready.connection)
            self.request("kernel_info_request", {}, _SECONDS_TO_START)
        except TimeoutError:
            raise KernelLostError(f"did not start within {_SECONDS_TO_START:g} s") from None

    def request(self, kind: str, content: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The content of the reply. Raises TimeoutError or KernelLostError."""
        channel = self._client.shell_channel
        channel.send(self._client.session.msg(kind, content))
        waits = self._while_alive(seconds)
        while True:
            with suppress(Empty):
                return dict(channel.get_msg(timeout=next(waits))["content"])

    def close(self) -> None:
        try:
            self._supervisor.stop_kernel(self.scratch)
        finally:
            if self._client is not None:
                self._client.context.destroy(linger=0)

    def _while_alive(self, seconds: float) -> Iterator[float]:
        """Yields how long the caller may wait before it comes back. Ends only by raising."""
        started = polled = time.monotonic()
        while (now := time.monotonic()) < started + seconds:
            if now >= polled + _SECONDS_BETWEEN_POLLS:
                self._supervisor.require_alive(self.scratch)
                polled = now
            yield min(_SECONDS_BETWEEN_POLLS, started + seconds - now)
        raise TimeoutError
