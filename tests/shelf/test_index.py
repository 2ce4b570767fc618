import os
import subprocess
import sys
import time

import pytest
from shelf.asking import opened, said

from engverify.library.index import entries, progress, stamps
from engverify.library.shelf import Shelf

OPEN = """
from shelf.asking import *
from pathlib import Path
print(said(opened("CS-12 §4.1", Path("sources"))))
"""


@pytest.fixture
def python(repository):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(repository), str(repository / "tests")])}
    return lambda code: subprocess.Popen(
        [sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE, text=True
    )


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(stamps, "SETTLED_NANOSECONDS", -(10**10))


def test_a_file_is_parsed_once_whatever_it_is_called_and_nothing_is_written_beside_it(sources, reads, restart):
    assert "25 mm" in said(opened("CS-12 §4.1", sources))
    restart()
    (sources / "cover.md").rename(sources / "renamed.md")
    assert opened("CS-12 §4.1", sources).document.name == "sources/renamed.md"
    assert len(reads) == 2
    assert sorted(path.name for path in sources.iterdir()) == ["p100.md", "renamed.md"]


def test_a_file_cited_by_name_is_the_only_one_parsed(sources, reads):
    assert "3 L" in said(opened("p100.md §2.1", sources))
    assert len(reads) == 1


def test_only_the_cited_file_is_hashed_again(sources, settled, monkeypatch):
    opened("CS-12 §4.1", sources)
    hashed, read = [], stamps.read_bytes
    monkeypatch.setattr(stamps, "read_bytes", lambda path: (hashed.append(path.name), read(path))[1])
    assert "25 mm" in said(opened("§4.1", sources))
    assert hashed == ["cover.md"]


def test_a_change_that_leaves_no_trace_in_size_or_times_is_never_answered_from_the_index(sources, settled, monkeypatch):
    path = sources / "cover.md"
    before, stat = path.stat(), type(path).stat
    assert "25 mm" in said(opened("CS-12 §4.1", sources))
    path.write_bytes(path.read_bytes().replace(b"25 mm", b"35 mm"))
    monkeypatch.setattr(type(path), "stat", lambda self, **more: before if self == path else stat(self, **more))
    assert "changed while it was being read" in said(opened("CS-12 §4.1", sources))
    assert "35 mm" in said(opened("CS-12 §4.1", sources))


def test_search_follows_edits_and_removals(sources):
    assert "3 L" in said(Shelf([sources]).search("gearbox oil")[0])
    (sources / "p100.md").write_text("The gearbox holds 4 L of oil.")
    assert [said(found) for found in Shelf([sources]).search("gearbox oil")] == ["The gearbox holds 4 L of oil."]
    (sources / "p100.md").unlink()
    assert Shelf([sources]).search("gearbox oil") == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database" * 500,
        lambda data: data.replace(b"25 mm", b"95 mm"),
        lambda data: data[:4096].ljust(len(data), b"\0"),
    ],
)
def test_a_damaged_index_is_rebuilt(sources, cache, settled, restart, reads, damage):
    opened("CS-12 §4.1", sources)
    for path in cache.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    restart()
    assert "25 mm" in said(opened("CS-12 §4.1", sources))
    assert "3 L" in said(Shelf([sources]).search("gearbox")[0])
    restart()
    reads.clear()
    assert "25 mm" in said(opened("CS-12 §4.1", sources))
    assert reads == []


def test_one_entry_in_the_place_of_another_is_not_believed(sources, cache, restart):
    opened("CS-12 §4.1", sources)
    first, second = cache.glob("*.sqlite")
    first.write_bytes(second.read_bytes())
    restart()
    assert "25 mm" in said(opened("CS-12 §4.1", sources))
    assert "3 L" in said(opened("the pump manual §2.1", sources))


def test_the_cache_may_be_emptied_under_a_running_kernel(sources, cache):
    opened("CS-12 §4.1", sources)
    for path in cache.iterdir():
        path.unlink()
    assert "3 L" in said(Shelf([sources]).search("gearbox")[0])


def test_a_cache_that_cannot_be_written_costs_only_time(sources, cache, reads):
    cache.parent.write_text("a file, where the folder should be")
    for _ in range(2):
        assert "25 mm" in said(Shelf([sources]).search("slab cover")[0])
    assert len(reads) == 2


def test_a_cache_inside_the_sources_is_no_source(sources, monkeypatch):
    monkeypatch.setenv("ENGVERIFY_CACHE", str(sources / "cache"))
    assert [len(Shelf([sources]).documents) for _ in range(2)] == [2, 2]


def test_a_kill_while_writing_and_then_two_processes_at_once(sources, cache, python):
    dying = "import os, pathlib\npathlib.Path.replace = lambda *_: os._exit(9)\n"
    with python(dying + OPEN) as killed:
        assert killed.wait() == 9
    assert [path.suffix for path in cache.iterdir()] == [".part"]
    for process in [python(OPEN), python(OPEN)]:
        assert "25 mm" in process.communicate()[0]
    assert len(list(cache.glob("*.sqlite"))) == 2


def test_what_is_long_unused_is_dropped_and_nothing_else(sources, cache):
    cache.mkdir(parents=True)
    old = [cache / f"{'a' * 64}-00000000.sqlite", cache / f"{'b' * 32}.part", cache / "mine.sqlite"]
    for path in old:
        path.touch()
        os.utime(path, (time.time() - 1e7,) * 2)
    opened("CS-12 §4.1", sources)
    assert [path.exists() for path in old] == [False, False, True]


def test_a_reader_that_fails_stops_no_other_file_and_is_tried_again(sources, monkeypatch):
    read = entries.read_content
    with monkeypatch.context() as patch:
        patch.setattr(entries, "read_content", lambda suffix, data: 1 / 0 if b"Acme" in data else read(suffix, data))
        assert "25 mm" in said(opened("CS-12 §4.1", sources))
        assert "reading it failed (ZeroDivisionError" in said(opened("p100.md", sources))
    assert "3 L" in said(opened("p100.md", sources))


def test_progress_is_shown_on_a_terminal_only_while_there_is_work(sources, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_NOTICEABLE_BYTES", 1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    opened("CS-12 §4.1", sources)
    shown = capsys.readouterr().err
    assert "#-" in shown and "2/2 p100.md" in shown and "Indexed 2 source files" in shown
    opened("CS-12 §4.1", sources)
    assert capsys.readouterr().err == ""


def test_arithmetic_does_not_pay_for_the_library(sources, cache, python):
    code = """
import sys, engverify
verdict = engverify.verify("2 m × 3 m = 6 m²").verdict
print(verdict, [name for name in sys.modules if name.startswith(("engverify.library.index", "pypdfium2", "lxml"))])
"""
    assert python(code).communicate()[0] == "PASS []\n"
    assert not cache.exists()
