"""Helpers that run a test's own code in a real kernel, as any Jupyter client may."""

import ast
import time
from contextlib import contextmanager

import psutil

from engverify.blind.pool import KernelPool
from engverify.model.packet import Packet, Passage
from engverify.model.pins import Pin, Text


def packet_of(claim="2 m + 3 m = 5 m", **fields):
    return Packet(Passage((Text.on_line(claim, Pin("case.md", 7, claim)),)), **fields)


def execute(kernel, code, expression="None"):
    content = {
        "code": code,
        "silent": True,
        "stop_on_error": False,
        "user_expressions": {"it": f"[repr({expression})]"},
    }
    return kernel.request("execute_request", content, 60)


def evaluate(kernel, expression, setup=""):
    reply = execute(kernel, setup, expression)
    assert reply["status"] == "ok", reply
    result = reply["user_expressions"]["it"]
    assert result["status"] == "ok", result
    return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"])[0])


def attempt(kernel, code):
    """Returns "ok", or the name of the exception."""
    reply = execute(kernel, f"import os, socket, subprocess, sys\n{code}")
    return reply.get("ename", reply["status"])


class Rigged:
    """A pool whose kernels run `body` in place of `review(packet)`."""

    def __init__(self, pool: KernelPool, body: str):
        self.pool, self.body = pool, body

    @contextmanager
    def kernel(self):
        with self.pool.kernel() as kernel:
            self.used, self.process = kernel, psutil.Process(kernel.ready.pid)
            code = (
                "import os, pathlib, re, time, engverify.blind.kernel_app as app\n"
                "from engverify.model.review import Review\n"
                f"def rigged(packet): {self.body}\n"
                "app.review = rigged"
            )
            assert attempt(kernel, code) == "ok"
            yield kernel


# Backtracks without end and holds the interpreter lock, so no other thread of the kernel gets to run.
HANG = "pathlib.Path('busy').touch(); re.match('(a+)+b', 'a' * 99)"


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
