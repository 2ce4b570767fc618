"""An older Linux enforces less, and the report must claim no more than that."""

import json
import socket
import subprocess
import sys

import pytest

from engverify.blind import landlock

PROBE = """
import json, pathlib, socket, sys
from engverify.blind import landlock
from engverify.blind.installation import readable_paths

version, scratch, outside, port = sys.argv[1:]
landlock.version = lambda: int(version)
enforced = landlock.restrict(readable_paths(), pathlib.Path(scratch))

def refused(action):
    try:
        action()
    except PermissionError:
        return True
    return False

probes = {"files": lambda: open(outside), "TCP": lambda: socket.socket().connect(("127.0.0.1", int(port)))}
print(json.dumps([enforced, [f"Landlock: {what}" for what, action in probes.items() if refused(action)]]))
"""


@pytest.mark.parametrize(("version", "covered"), [(0, []), (1, ["files"]), (3, ["files"]), (4, ["files", "TCP"])])
def test_each_version_reports_what_it_refuses(tmp_path, version, covered):
    if landlock.version() < version:
        pytest.skip(f"needs Landlock {version}")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = map(str, (version, tmp_path, __file__, listener.getsockname()[1]))
        reported, refused = json.loads(subprocess.check_output([sys.executable, "-c", PROBE, *arguments]))
    assert reported == refused == [f"Landlock: {what}" for what in covered]
