from pathlib import Path

import pytest
from hypothesis import settings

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
