"""The instruments: timed processes and timed kernels, in a scratch folder with a cache of its own."""

import os
import random
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from jupyter_client.manager import start_new_kernel

ENGVERIFY = (sys.executable, "-m", "engverify")
IMPORT_LINE = (sys.executable, "-c", "import pint, sympy, pandas; pint.UnitRegistry()")
DATA = Path(__file__).resolve().parents[1] / "data"
# Work that gave up early would look fast.
_UNFINISHED = ("internal error", "timed-out", "kernel-failed")


class Run(NamedTuple):
    seconds: float
    output: str
    peak_bytes: int = 0


class Kernel:
    """An ordinary IPython kernel, driven as a notebook's page drives it."""

    def __init__(self):
        self._manager, self._client = start_new_kernel(stderr=subprocess.DEVNULL)

    def run(self, code):
        """From the request until the reply and the last output have arrived."""
        messages = []
        started = time.perf_counter()
        reply = self._client.execute_interactive(code, output_hook=messages.append, timeout=600)["content"]
        seconds = time.perf_counter() - started
        if reply["status"] != "ok":
            sys.exit(f"{code[:200]}\nfailed: {reply['evalue']}")
        contents = [message["content"] for message in messages]
        shown = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in contents)
        return Run(seconds, _finished("\n".join(shown), code))

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)


class Bench:
    def __init__(self, folder, options):
        self.folder = folder
        self.documents = options.documents
        self.repeats = options.repeats
        self.random = random.Random(options.seed)
        self._kernels = ExitStack()
        self.close = self._kernels.close
        os.environ["IPYTHONDIR"] = str(folder / ".ipython")
        # An installed package has its bytecode, as the baselines' libraries do.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        self.empty_the_cache()

    def empty_the_cache(self):
        """For the processes that start from now on."""
        os.environ["ENGVERIFY_CACHE"] = str(self.folder / f".cache-{time.monotonic_ns()}")

    def kernel(self):
        """With the magics loaded and `engverify` imported. It lasts as long as the row."""
        kernel = self._kernels.enter_context(closing(Kernel()))
        kernel.run("%load_ext engverify\nimport engverify")
        return kernel

    def in_turns(self, *works):
        """The median seconds of each. They alternate, so that a busy moment costs them alike, after one unused turn."""
        turns = [[work() for work in works] for _ in range(1 + self.repeats)]
        return [median(times) for times in zip(*turns[1:], strict=True)]


def process(*command, allowed=(0,), watch_memory=False):
    started = time.perf_counter()
    child = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    samples = [0]
    if watch_memory:
        threading.Thread(target=_sample_memory, args=(child, samples), daemon=True).start()
    output, _ = child.communicate()
    seconds = time.perf_counter() - started
    if child.returncode not in allowed:
        sys.exit(f"{command}\nexited {child.returncode}: {output[-2000:]}")
    return Run(seconds, _finished(output, command), max(samples))


def engverify(*arguments, allowed=(0, 1), **options):
    return process(*ENGVERIFY, *map(str, arguments), allowed=allowed, **options)


def import_line():
    return process(*IMPORT_LINE).seconds


def cold_kernel():
    """Until it has imported pint and sympy. Reviewing and shutting down would make it an easier baseline."""
    started = time.perf_counter()
    with closing(Kernel()) as kernel:
        kernel.run("import pint, sympy")
        return time.perf_counter() - started


def require(condition, run):
    if not condition:
        sys.exit(f"The work was not done as expected, so its time means nothing:\n{run.output[-2000:]}")


def _finished(output, work):
    if any(words in output for words in _UNFINISHED):
        sys.exit(f"{work}\ndid not finish: {output[-2000:]}")
    return output


def _sample_memory(parent, samples):
    """The resident memory of the process and all that it started."""
    while parent.returncode is None:
        with suppress(psutil.Error):
            samples.append(sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        time.sleep(0.05)
