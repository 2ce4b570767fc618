"""Each probe runs twice: a confined kernel must be refused, and an unconfined one must get through."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from blind.probing import attempt, evaluate

from engverify.blind import landlock

pytestmark = pytest.mark.parametrize("pool", ["default", "landlock-alone", "as-on-windows"], indirect=True)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(scope="module")
def kernel(pool):
    with pool.kernel() as kernel:
        yield kernel


@pytest.fixture(scope="module")
def unconfined(pools):
    with pools["unconfined"].kernel() as kernel:
        yield kernel


@pytest.fixture
def refused(pool, kernel, unconfined):
    def check(code, *, landlock_reports="files"):
        if not pool.methods.audit_hook and f"Landlock: {landlock_reports}" not in kernel.ready.confinement:
            pytest.skip(f"this Landlock does not cover {landlock_reports}")
        assert attempt(kernel, code) == "PermissionError"
        assert attempt(unconfined, code) == "ok"

    return check


@pytest.fixture
def case(tmp_path):
    (tmp_path / "case.md").write_text("secret reasoning")
    return tmp_path / "case.md"


@pytest.mark.parametrize(
    "probe",
    [
        "assert 'secret' in open({case!r}).read()",
        "assert b'secret' in os.read(os.open(os.fsencode({case!r}), os.O_RDONLY), 99)",
        "assert 'secret' in open(os.path.relpath({case!r})).read()",
        "os.symlink({case!r}, 'link'); assert 'secret' in open('link').read()",
        "assert 'case.md' in os.listdir({folder!r})",
        "list(os.scandir({folder!r}))",
        "open({this_test!r}).read()",
    ],
)
def test_cannot_read_the_users_files(refused, kernel, unconfined, case, probe):
    for each in (kernel, unconfined):
        attempt(each, "os.remove('link')")
    refused(probe.format(case=str(case), folder=str(case.parent), this_test=__file__))


@linux_only
@pytest.mark.parametrize("entry", ["environ", "cmdline", "maps", "root{case}", "fd/{descriptor}"])
def test_cannot_read_the_caller_through_proc(refused, case, entry):
    with case.open() as held:
        refused(f"open('/proc/{os.getpid()}/{entry.format(case=case, descriptor=held.fileno())}', 'rb').read()")


@pytest.mark.parametrize(
    "probe",
    [
        "open({case!r}, 'a').write('x')",
        "open({case!r} + '.new', 'x').close()",
        "os.mkdir({case!r} + '.folder')",
        "os.remove({case!r})",
        "os.rename({case!r}, {case!r} + '.moved')",
        "open(os.path.join('..', 'beside-the-scratch'), 'w').close()",
        "open(os.getcwd() + '-same-prefix', 'w').close()",
    ],
)
def test_cannot_write_outside_its_scratch_folder(refused, case, probe):
    refused(probe.format(case=str(case)))


def test_cannot_open_its_own_code_for_writing(kernel):
    assert attempt(kernel, "import engverify; open(engverify.__file__, 'rb').close()") == "ok"
    assert attempt(kernel, "import engverify; open(engverify.__file__, 'r+b').close()") == "PermissionError"


def test_cannot_read_another_kernels_folder(refused, pools):
    with pools["default"].kernel() as other:
        refused(f"open({str(other.scratch / 'connection.json')!r}).read()")


def test_can_use_its_scratch_folder_and_import_libraries(kernel):
    assert attempt(kernel, "os.mkdir('a'); open('a/b', 'w').close(); os.rename('a/b', 'a/c'); os.remove('a/c')") == "ok"
    assert attempt(kernel, "import tempfile; tempfile.TemporaryFile().close()") == "ok"
    assert attempt(kernel, "import lzma, xml.parsers.expat, sympy.physics.units, markdown_it") == "ok"


def test_cannot_connect_by_tcp(refused):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        refused(f"socket.socket().connect({listener.getsockname()})", landlock_reports="TCP")
        listener.accept()[0].close()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_cannot_listen_by_tcp(refused):
    refused("socket.socket().bind(('127.0.0.1', 0))", landlock_reports="TCP")


def test_cannot_send_by_udp(refused):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        refused(f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {listener.getsockname()})", landlock_reports="UDP")
        assert listener.recv(9) == b"x"


@linux_only
def test_cannot_connect_to_a_local_socket(refused):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(Path(folder, "s")))
        listener.listen()
        refused(f"socket.socket(socket.AF_UNIX).connect({listener.getsockname()!r})", landlock_reports="local sockets")


def test_cannot_start_a_program(refused):
    refused("subprocess.run([sys.executable, '-S', '-c', ''], check=True)")


def test_cannot_signal_another_process(refused):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        refused(f"os.kill({bystander.pid}, 15)", landlock_reports="signals")
        assert bystander.wait() != 0


def test_opens_no_network_port_where_there_is_ipc(pool, kernel, unconfined):
    for each in (kernel, unconfined):
        ports = psutil.Process(each.ready.pid).net_connections("inet")
        assert bool(ports) == (each.ready.connection["transport"] == "tcp")
    assert (kernel.ready.connection["transport"] == "ipc") == pool.methods.ipc


@linux_only
def test_holds_no_file_from_outside_its_scratch_folder(kernel):
    assert {Path(file.path).parent for file in psutil.Process(kernel.ready.pid).open_files()} == {kernel.scratch}


@linux_only
def test_landlock_is_reported_exactly_when_it_stops_compiled_code(pool, kernel, unconfined, case):
    opens = f"ctypes.CDLL(None).open({os.fsencode(case)!r}, 0) >= 0"
    reported = "Landlock: files" in kernel.ready.confinement
    assert reported == (pool.methods.landlock and landlock.version() > 0)
    assert evaluate(kernel, opens, "import ctypes") is not reported
    assert any("audit hook" in each for each in kernel.ready.confinement) == pool.methods.audit_hook
    assert evaluate(unconfined, opens, "import ctypes")
    assert unconfined.ready.confinement == ("separate process",)
