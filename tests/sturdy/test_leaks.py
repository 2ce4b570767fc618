"""Blind reviews in one Jupyter kernel. ENGVERIFY_REVIEWS=500 makes the long run, and `-s` prints its figures."""

import os
import sys
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

REVIEWS = int(os.environ.get("ENGVERIFY_REVIEWS", "12"))
CASE = """%%verify --blind
Question: A simply supported beam spans L = 6 m and carries w = {load} kN/m. What is the midspan moment?
Evidence: For a simply supported beam under a uniform load, M = wL²/8.
Conclusion: The midspan moment is {moment} kN·m.
"""


def review(client, loads):
    for load in loads:
        messages = []
        client.execute_interactive(CASE.format(load=load, moment=4.5 * load), timeout=120, output_hook=messages.append)
        assert any(each["content"].get("data", {}).get("text/plain", "").startswith("PASS") for each in messages)


def holdings(kernel, scratch):
    """Once the spare kernel has started, which it does in the background."""
    while not list(scratch.glob("engverify-*/*/ready*")):
        time.sleep(0.05)
    supervisor, *_ = children = kernel.children(recursive=True)
    counts = {"processes": len(children), "files": len(list(scratch.rglob("*")))}
    counts |= {"descriptors": kernel.num_fds() + supervisor.num_fds(), "threads": kernel.num_threads()}
    return counts, (kernel.memory_info().rss + supervisor.memory_info().rss) / 1e6


@pytest.mark.skipif(sys.platform != "linux", reason="counts file descriptors")
def test_blind_reviews_leak_no_processes_files_or_memory(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    manager, client = start_new_kernel(env=os.environ | {"TMPDIR": str(scratch)})
    try:
        kernel = psutil.Process(manager.provisioner.pid)
        client.execute_interactive("%load_ext engverify", timeout=120)
        review(client, range(1, 4))
        before, megabytes_before = holdings(kernel, scratch)
        review(client, range(4, 4 + REVIEWS))
        after, megabytes_after = holdings(kernel, scratch)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    print(f"{before}, {megabytes_before:.0f} MB; after {REVIEWS} reviews {after}, {megabytes_after:.0f} MB")
    assert after == before
    # IPython keeps each cell's report in `Out`.
    assert megabytes_after - megabytes_before < 5 + 0.05 * REVIEWS
