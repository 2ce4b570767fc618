"""ipykernel, without the user's configuration and with one more message: `review_request`."""

from __future__ import annotations

from typing import Any

import msgspec
import zmq
from ipykernel.iostream import IOPubThread
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel
from IPython.core.interactiveshell import InteractiveShell

from engverify.blind.wire import REVIEW_REPLY, REVIEW_REQUEST, Answer
from engverify.model.errors import InputError
from engverify.model.packet import Packet
from engverify.review import review


def answer(packet_json: str) -> bytes:
    try:
        return msgspec.json.encode(Answer(review(msgspec.json.decode(packet_json, type=Packet))))
    except InputError as error:
        return msgspec.json.encode(Answer(input_error=str(error)))
    except Exception as error:  # A fault of ours must block the verdict, not end the batch.
        return msgspec.json.encode(Answer(internal_error=f"{type(error).__name__}: {error}"))


class ReviewKernel(Kernel):
    """The packet arrives in a message of its own kind, so it never passes through the interpreter as code."""

    implementation = banner = "engverify"
    implementation_version = "1"
    language_info = {"name": "python"}  # noqa: RUF012
    msg_types = [*Kernel.msg_types, REVIEW_REQUEST]  # noqa: RUF012

    async def do_execute(
        self, code: str, silent: bool, store_history: bool = True, user_expressions: Any = None, *_: Any, **__: Any
    ) -> dict[str, Any]:
        """The shell is made on first use: a review needs none, and it is half the cost of starting."""
        shell: Any = InteractiveShell.instance(parent=self, profile_dir=self.profile_dir)
        result = shell.run_cell(code, silent=silent)
        if error := result.error_before_exec or result.error_in_exec:
            return {"status": "error", "ename": type(error).__name__, "evalue": str(error), "traceback": []}
        return {"status": "ok", "payload": [], "user_expressions": shell.user_expressions(user_expressions or {})}

    async def review_request(self, stream: Any, ident: list[bytes], parent: dict[str, Any]) -> None:
        assert self.session is not None
        content = {"status": "ok", "answer": answer(parent["content"]["packet"]).decode()}
        self.session.send(stream, REVIEW_REPLY, content, parent, ident)


class ReviewApp(IPKernelApp):
    def parse_command_line(self, argv: object = None) -> None:
        """There is none, and building its parser is a fifth of the start."""

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """IPython would read the configuration of the machine and of the virtual environment."""

    def init_code(self) -> None:
        """IPython would run their startup files."""

    def init_path(self) -> None:
        """IPython would make the working folder importable."""

    def init_gui_pylab(self) -> None:
        """Nothing is plotted."""

    def init_iopub(self, context: zmq.Context[Any]) -> None:
        """As ipykernel's, less the TCP port that it opens for the output of subprocesses."""
        publisher = context.socket(zmq.XPUB)
        self.iopub_port = self._bind_socket(publisher, self.iopub_port)  # type: ignore[no-untyped-call]
        self.iopub_thread = IOPubThread(publisher, pipe=False, session=self.session)
        self.iopub_thread.start()
        self.iopub_socket = self.iopub_thread.background_socket
