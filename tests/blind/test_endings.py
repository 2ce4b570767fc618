"""However a review ends, its kernel and its scratch folder end with it."""

import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from blind.probing import HANG, Rigged, packet_of, running, wait_until

from engverify.blind import review_blind, supervision
from engverify.model.findings import Outcome, Severity
from engverify.review import review

both_ways = pytest.mark.parametrize("pool", ["default", "as-on-windows"], indirect=True)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def assert_blocked(run, rule, cause):
    finding = run.review.findings[0]
    assert (finding.rule, finding.outcome, finding.severity) == (rule, Outcome.BLOCKED, Severity.P1)
    assert cause in finding.message
    assert finding.at.line == 7
    assert finding.needed


def assert_gone(rigged):
    assert not rigged.process.is_running()
    assert not rigged.used.scratch.exists()


def assert_works(pool):
    assert review_blind(packet_of(), budget=60, pool=pool).review == review(packet_of())


@contextmanager
def hanging_review(pool):
    rigged = Rigged(pool, HANG)
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(review_blind, packet_of(), budget=60, pool=rigged)
        wait_until(lambda: hasattr(rigged, "process") and (rigged.used.scratch / "busy").exists())
        assert running(rigged.process)
        yield rigged, future


def test_a_kernel_is_used_once(pool):
    rigged = Rigged(pool, "return Review((), scope='done')")
    assert review_blind(packet_of(), budget=60, pool=rigged).review.scope == "done"
    assert_gone(rigged)


@both_ways
def test_a_hang_is_blocked_at_the_budget(pool):
    rigged = Rigged(pool, HANG)
    run = review_blind(packet_of(), budget=0.2, pool=rigged)
    assert_blocked(run, "timed-out", "0.2 s")
    assert run.confinement == rigged.used.ready.confinement
    assert_gone(rigged)


@both_ways
def test_a_kernel_that_exits_is_blocked(pool):
    rigged = Rigged(pool, "os.write(2, b'out of memory'); os._exit(3)")
    assert_blocked(review_blind(packet_of(), budget=60, pool=rigged), "kernel-failed", "status 3 (out of memory)")
    assert_gone(rigged)


@posix_only
def test_a_killed_kernel_is_blocked_and_disturbs_no_other(pool):
    with hanging_review(pool) as (rigged, future):
        assert_works(pool)
        rigged.process.kill()
        assert_blocked(future.result(), "kernel-failed", "signal 9")
    assert_gone(rigged)
    assert_works(pool)


@posix_only
@both_ways
def test_a_killed_supervisor_takes_its_kernels_along_and_is_replaced(pool):
    with hanging_review(pool) as (rigged, future):
        supervisor = pool.supervisor
        kernels = psutil.Process(supervisor.process.pid).children()
        supervisor.process.kill()
        assert_blocked(future.result(), "kernel-failed", "lost its supervisor")
    assert rigged.process in kernels
    wait_until(lambda: not any(map(running, kernels)))
    assert not supervisor.root.exists()
    assert_works(pool)


def test_a_spare_that_died_waiting_is_replaced(pool):
    assert_works(pool)
    wait_until((pool.spare.scratch / "ready.json").exists)
    (spare,) = psutil.Process(pool.supervisor.process.pid).children()
    spare.kill()
    assert_works(pool)


def test_a_supervisor_that_cannot_start_blocks_and_says_why(new_pool, monkeypatch, tmp_path):
    monkeypatch.setattr(supervision, "boot_command", lambda *_: [sys.executable, "-c", "import absent_library"])
    run = review_blind(packet_of(), budget=60, pool=new_pool)
    assert_blocked(run, "kernel-failed", "absent_library")
    assert run.confinement == ()
    assert not new_pool.supervisor.root.exists()


def test_a_temporary_folder_too_deep_for_a_socket_is_no_obstacle(new_pool, monkeypatch, tmp_path):
    (deep := tmp_path / ("deep" * 25)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(deep))
    assert_works(new_pool)


CALLER = """
import os, sys
from blind.probing import HANG, Rigged, packet_of
from engverify.blind import review_blind, run
from engverify.blind.wire import Methods

pool = run._shared_pool
pool.methods = {methods}
{before}
try:
    review_blind(packet_of(), budget=60, pool=Rigged(pool, HANG))
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""
WITHOUT_FORK = "Methods(fork=False, ipc=False, landlock=False)"


@contextmanager
def caller(*, methods="Methods()", before="", until="*/*/busy"):
    """Another process in the middle of a review: it, the processes under it, and its temporary folder."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        with subprocess.Popen(
            [sys.executable, "-c", CALLER.format(methods=methods, before=before)],
            env=os.environ | {"TMPDIR": name, "PYTHONPATH": str(Path(__file__).parents[1])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                wait_until(lambda: any(folder.glob(until)))
                family = psutil.Process(process.pid).children(recursive=True)
                assert family
                yield process, family, folder
            finally:
                process.kill()


@posix_only
@pytest.mark.parametrize(
    "when", [{}, {"methods": WITHOUT_FORK}, {"until": "*/1"}], ids=["forked", "spawned", "while-loading"]
)
def test_a_killed_caller_leaves_nothing(when):
    with caller(**when) as (process, family, folder):
        os.killpg(process.pid, signal.SIGKILL)
        wait_until(lambda: not any(map(running, family)))
        assert not any(folder.iterdir())


@posix_only
def test_a_fork_of_the_caller_does_not_hide_its_death():
    before = "review_blind(packet_of(), budget=60)\nif not os.fork(): sys.stdin.read(); os._exit(0)"
    with caller(before=before) as (process, family, folder):
        (fork,) = (each for each in family if os.getpgid(each.pid) == process.pid)
        process.kill()
        wait_until(lambda: [each for each in family if running(each)] == [fork])
        assert not any(folder.iterdir())


@posix_only
@pytest.mark.parametrize("methods", ["Methods()", WITHOUT_FORK], ids=["forked", "spawned"])
def test_an_interrupt_ends_the_kernel_at_once_and_exit_ends_the_rest(methods):
    with caller(methods=methods) as (process, family, folder):
        (scratch,) = (busy.parent for busy in folder.glob("*/*/busy"))
        (kernel,) = (each for each in family if each.cwd() == str(scratch.resolve()))
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == b"interrupted\n"
        assert not kernel.is_running()
        assert not scratch.exists()

        process.stdin.close()
        assert process.wait() == 0
        assert not any(each.is_running() for each in family)
        assert not any(folder.iterdir())
