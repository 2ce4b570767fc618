import sys
from contextlib import closing

import pytest

from engverify.blind import landlock
from engverify.blind.pool import KernelPool
from engverify.blind.wire import Methods

METHODS = {
    "default": Methods(),
    "as-on-windows": Methods(fork=False, ipc=False, landlock=False),
    "as-on-macos": Methods(fork=False, ipc=sys.platform != "win32", landlock=False),
    "landlock-alone": Methods(audit_hook=False),
    "unconfined": Methods(landlock=False, audit_hook=False),
}


@pytest.fixture(scope="package")
def pools():
    pools = {name: KernelPool(methods) for name, methods in METHODS.items()}
    yield pools
    for pool in pools.values():
        pool.close()


@pytest.fixture(scope="module")
def pool(request, pools):
    name = getattr(request, "param", "default")
    if name == "landlock-alone" and not landlock.version():
        pytest.skip("needs Landlock")
    return pools[name]


@pytest.fixture
def new_pool():
    with closing(KernelPool(Methods())) as pool:
        yield pool
