"""What goes into a kernel and what comes back."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256

import msgspec
import pytest
from blind.probing import Rigged, evaluate, packet_of
from jupyter_client.manager import run_kernel

from engverify.blind import review_blind
from engverify.model.errors import InputError
from engverify.model.findings import Outcome, Severity
from engverify.model.packet import Variable
from engverify.review import review

ECHO = "return Review((), scope=repr(packet))"


@pytest.mark.parametrize("pool", ["default", "as-on-windows", "as-on-macos"], indirect=True)
def test_blind_review_equals_direct_review(pool):
    packet = packet_of("w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m")
    run = review_blind(packet, budget=60, pool=pool)
    assert run.review == review(packet)
    assert run.packet_sha256 == sha256(msgspec.json.encode(packet)).hexdigest()
    assert run.confinement[0] == "separate process"
    assert pool.methods.landlock or not any("Landlock" in each for each in run.confinement)


def test_custom_units_work_without_the_disk_cache(pool):
    packet = packet_of("2 smoot = 3.4036 m", unit_definitions=("smoot = 1.7018 m",))
    assert review_blind(packet, budget=60, pool=pool).review == review(packet)


def test_a_confined_kernel_loads_sympy_when_it_meets_algebra(pool):
    packet = packet_of("(a + b)² = a² + 2ab + b²")
    reviewed = review_blind(packet, budget=60, pool=pool).review
    assert (reviewed, reviewed.scope) == (review(packet), "algebra")


def test_a_kernel_starts_with_the_formula_book_and_the_packs_loaded(pool):
    late = {"engverify.derive.formulas.judging", "engverify.derive.standards.consulting"}
    with pool.kernel() as kernel:
        assert evaluate(kernel, f"{late} <= set(sys.modules)", "import sys")


def test_libraries_are_loaded_beforehand_where_a_kernel_could_not_read_them(new_pool, tmp_path, monkeypatch):
    (tmp_path / "installed_with_target-1.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    with new_pool.kernel() as kernel:
        assert evaluate(kernel, "{'pint', 'sympy'} <= set(sys.modules)", "import sys")


def test_notebook_variables_are_neither_sent_nor_hashed(pool):
    packet = packet_of(variables=(Variable("L", 6.0),))
    bare = replace(packet, variables=())
    run = review_blind(packet, budget=60, pool=Rigged(pool, ECHO))
    assert run.review.scope == repr(bare)
    assert run.packet_sha256 == sha256(msgspec.json.encode(bare)).hexdigest()


def test_text_that_looks_like_code_arrives_as_text(pool):
    packet = packet_of("'''\"\"\"); os._exit(3) #\n%reset {x} $y \\ \x00 σ 😀 " + "long " * 200_000 + "?")
    assert review_blind(packet, budget=60, pool=Rigged(pool, ECHO)).review.scope == repr(packet)


def test_an_input_error_comes_back_as_one(pool):
    message = "case.md:7: nothing follows “+”"
    with pytest.raises(InputError, match=f"^{re.escape(message)}$"):
        review_blind(packet_of(), budget=60, pool=Rigged(pool, f"raise app.InputError({message!r})"))


@pytest.mark.parametrize(
    ("body", "cause"), [("1 / 0", "ZeroDivisionError"), ("return Review((), scope=5)", "Expected `str`")]
)
def test_a_fault_in_the_review_blocks(pool, body, cause):
    finding = review_blind(packet_of(), budget=60, pool=Rigged(pool, body)).review.findings[0]
    assert (finding.outcome, finding.severity) == (Outcome.BLOCKED, Severity.P1)
    assert cause in finding.message


@pytest.mark.parametrize("budget", [0, -1, float("nan")])
def test_a_budget_must_be_positive(budget):
    with pytest.raises(InputError, match="more than 0 seconds"):
        review_blind(packet_of(), budget=budget)


def test_invalid_unicode_is_an_input_error():
    with pytest.raises(InputError, match=r"caf\\udce9"):
        review_blind(packet_of("caf\udce9"), budget=60)


@pytest.mark.parametrize(("pool", "count"), [("default", 12), ("as-on-windows", 2)], indirect=["pool"])
def test_each_thread_gets_its_own_kernel_and_its_own_answer(pool, count):
    def ask(number):
        rigged = Rigged(pool, "return Review((), scope=f'{packet.jurisdiction} {os.getpid()}')")
        return review_blind(packet_of(jurisdiction=str(number)), budget=60, pool=rigged).review.scope.split()

    with ThreadPoolExecutor(4) as threads:
        numbers, pids = zip(*threads.map(ask, range(count)), strict=True)
    assert numbers == tuple(map(str, range(count)))
    assert len(set(pids)) == count


def test_works_inside_a_running_notebook_kernel():
    cell = f"""
import asyncio, msgspec
from engverify.blind import review_blind
from engverify.model.packet import Packet
asyncio.get_running_loop()
run = review_blind(msgspec.json.decode({msgspec.json.encode(packet_of())!r}, type=Packet), budget=60)
assert msgspec.json.encode(run.review) == {msgspec.json.encode(review(packet_of()))!r}, run
"""
    with run_kernel() as notebook:
        reply = notebook.execute_interactive(cell, timeout=120)["content"]
    assert reply["status"] == "ok", reply
