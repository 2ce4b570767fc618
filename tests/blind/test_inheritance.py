"""Nothing of the caller's reaches a kernel, wherever engverify and its environment are installed."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from blind.probing import evaluate, packet_of

import engverify
from engverify.blind import review_blind
from engverify.blind.wire import REVIEW_REQUEST

MARKERS_IN_MEMORY = """
import re
def markers():
    found = set()
    with open('/proc/self/mem', 'rb', 0) as memory:
        for line in open('/proc/self/maps').readlines():
            span, rights = line.split()[:2]
            if rights.startswith('rw'):
                start, end = (int(address, 16) for address in span.split('-'))
                try:
                    memory.seek(start)
                    found.update(re.findall(rb'MARK-[0-9a-f]{16}', memory.read(end - start)))
                except OSError:
                    pass
    return sorted(marker.decode() for marker in found)
"""

# Prints what the caller itself can see, and then what a kernel of each kind can.
CALLER = """
import json, os, sys
from contextlib import closing
from blind.probing import attempt, evaluate
from engverify.blind.pool import KernelPool
from engverify.blind.wire import Methods

STATE = "repr((dict(os.environ), sys.argv, sys.orig_argv, os.getcwd(), sorted(globals()), sorted(sys.modules)))"
print(json.dumps(eval(STATE)))
for methods in (Methods(), Methods(fork=False, landlock=False)):
    with closing(KernelPool(methods)) as pool, pool.kernel() as kernel:
        print(json.dumps({
            "state": evaluate(kernel, STATE, "import os, sys"),
            "cwd_is_scratch": evaluate(kernel, "os.getcwd()") == str(kernel.scratch),
            "engverify": evaluate(kernel, "sys.modules['engverify'].__file__"),
            "reads": [attempt(kernel, f"open({os.path.abspath(name)!r}).read()") for name in sys.argv[2:]],
            "lists": attempt(kernel, f"os.listdir({os.getcwd()!r})"),
            "imports": attempt(kernel, "import calculation"),
        }))
"""


def new_marker():
    return f"MARK-{secrets.token_hex(8)}"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_memory_holds_what_was_sent_but_not_the_caller_or_an_earlier_packet(pools):
    # Unconfined, or it could not search itself; confinement changes nothing about what a process starts with.
    pool = pools["unconfined"]
    pool.close()
    in_caller, in_earlier_packet, in_packet = new_marker(), new_marker(), new_marker()
    review_blind(packet_of(jurisdiction=in_earlier_packet), budget=60, pool=pool)
    with pool.kernel() as kernel:
        kernel.request(REVIEW_REQUEST, {"packet": json.dumps({"conclusion": {}, "jurisdiction": in_packet})}, 60)
        # A freed packet may be overwritten, so a live copy of its marker shows that the search works.
        search = f"{MARKERS_IN_MEMORY}\nkept = {in_packet!r}"
        assert evaluate(kernel, "markers()", search) == [in_packet], f"the caller holds {in_caller}"


@pytest.mark.parametrize("environment", [".venv", "."])
def test_a_project_that_holds_engverify_and_its_environment_stays_out_of_reach(tmp_path, environment):
    project = tmp_path / "project"
    shutil.copytree(Path(engverify.__file__).parent, project / "engverify")
    venv.create(project / environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": project / environment, "platbase": project / environment})
    Path(paths["purelib"], "editable.pth").write_text(f"{project}\n{sysconfig.get_path('purelib')}\n")

    private = ["case.md", "work.ipynb", "calculation.py", "sources/spec.md"]
    (project / "sources").mkdir()
    for name in private:
        (project / name).write_text("1")
    home = tmp_path / "home"
    for profile in (home / ".ipython" / "profile_default", project / environment / "etc" / "ipython"):
        (profile / "startup").mkdir(parents=True)
        (profile / "startup" / "00.py").write_text("secret_from_startup = 1")
        (profile / "ipython_config.py").write_text("c.InteractiveShellApp.exec_lines = ['secret_from_config = 1']")
    (home / "startup.py").write_text("secret_from_pythonstartup = 1")
    variables = {
        "TOKEN": "secret_from_environment",
        "IPYTHONDIR": str(home / ".ipython"),
        "PYTHONSTARTUP": str(home / "startup.py"),
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }

    def run(*arguments, typed=""):
        command = [str(Path(paths["scripts"], "python")), *arguments]
        return subprocess.run(
            command, cwd=project, env=os.environ | variables, input=typed, capture_output=True, text=True
        )

    finished = run("-c", f"secret_from_namespace = 1\n{CALLER}", "secret_from_argv", *private)
    assert finished.returncode == 0, finished.stderr
    caller, *kernels = map(json.loads, finished.stdout.splitlines())
    assert all(f"secret_from_{place}" in caller for place in ("environment", "argv", "namespace"))
    ordinary_ipython = run("-m", "IPython", "--simple-prompt", typed="print(dir())\nexit\n").stdout
    assert all(f"secret_from_{place}" in ordinary_ipython for place in ("startup", "config", "pythonstartup"))

    assert len(kernels) == 2
    for seen in kernels:
        assert "secret_from" not in seen.pop("state")
        assert seen == {
            "cwd_is_scratch": True,
            "engverify": str(project / "engverify" / "__init__.py"),
            "reads": ["PermissionError"] * len(private),
            "lists": "PermissionError",
            "imports": "ModuleNotFoundError",
        }
