from pathlib import Path

import pytest
from hypothesis import settings

# The same examples on every run, and no test that depends on how busy the machine is.
settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent
