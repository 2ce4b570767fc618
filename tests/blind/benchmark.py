"""Times blind review of the test cases, in a row: `python tests/blind/benchmark.py [HOW_MANY]`."""

import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from engverify.blind import review_blind
from engverify.blind.client import Kernel
from engverify.blind.pool import KernelPool
from engverify.blind.supervision import Supervisor
from engverify.blind.wire import Methods
from engverify.gather import GatherOptions, gather_case
from engverify.review import review


class ColdKernels:
    """A new interpreter for each review, started only when it is needed."""

    def __init__(self):
        self.supervisor = Supervisor(Methods(fork=False))
        self.close = self.supervisor.close

    @contextmanager
    def kernel(self):
        with closing(Kernel(self.supervisor)) as kernel:
            kernel.connect()
            yield kernel


WAYS = {
    "forked, with a spare": lambda: KernelPool(Methods()),
    "spawned, with a spare": lambda: KernelPool(Methods(fork=False)),
    "a cold kernel each": ColdKernels,
}


def main(how_many=None):
    cases = sorted((Path(__file__).parents[1] / "data" / "cases").glob("*.md"))[: how_many and int(how_many)]
    options = GatherOptions(as_quoted=True)
    packets = [gather_case(case.read_text("utf-8"), file=case.name, options=options).packet for case in cases]
    expected = [review(packet) for packet in packets]
    for name, make_pool in WAYS.items():
        seconds = []
        with closing(make_pool()) as pool:
            for packet, direct in zip(packets, expected, strict=True):
                started = time.perf_counter()
                run = review_blind(packet, budget=60, pool=pool)
                seconds.append(time.perf_counter() - started)
                assert run.review == direct, run.review
        summary = f"{sum(seconds):.1f} s; first {seconds[0]:.2f} s, median {median(seconds):.3f} s"
        print(f"{name}: {len(seconds)} cases in {summary}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
