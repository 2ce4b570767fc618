"""The time budget of work on the calling thread."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engverify.model.stopping import within


def forever():
    while True:
        pass


def is_stopped():
    with pytest.raises(TimeoutError):
        within(0.01, forever)
    return True


def test_a_short_budget_is_kept_after_a_long_one():
    assert within(3600, lambda: 1) == 1
    assert is_stopped()


def test_only_the_late_thread_is_stopped():
    finish = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        patient = pool.submit(within, 3600, finish.wait)
        assert pool.submit(is_stopped).result()
        finish.set()
        assert patient.result()


def test_the_watching_thread_ends_when_idle_and_returns_when_needed():
    within(3600, lambda: 1)
    for thread in threading.enumerate():
        if thread.name == "engverify-budget":
            thread.join(60)
            assert not thread.is_alive()
    assert is_stopped()


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_has_a_watcher_of_its_own():
    within(3600, lambda: 1)
    child = multiprocessing.get_context("fork").Process(target=is_stopped, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
