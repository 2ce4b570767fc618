from pathlib import Path

import pytest
from hypothesis import settings

from engverify.cli import main

# The same examples on every run, and no test that depends on how busy the machine is.
settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """No test, and no process that one starts, touches the user's index."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENGVERIFY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture
def run_main(capsys):
    """Runs the command line in this process, and gives its exit code, output and errors."""

    def run(arguments):
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run
