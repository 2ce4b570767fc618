"""Where the code lives: what a new interpreter needs to start, and all that a kernel may read."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import msgspec

from engverify.blind.wire import Methods

# What the loader needs, and where pint keeps its cache. A kernel drops these before it is confined.
_NEEDED_TO_LOAD = (
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"),
    *("HOME", "XDG_CACHE_HOME", "USERPROFILE", "LOCALAPPDATA"),
)
# Neither fork nor Landlock reaches threads that already run, and numpy would start a pool of them.
_NO_THREAD_POOLS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_LOADED_ON_USE = ("pint", "sympy")
_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")


def boot_command(role: Literal["supervisor", "kernel"], folder: Path, methods: Methods) -> list[str]:
    boot = Path(__file__).absolute().with_name("boot.py")
    # Isolated mode ignores `pip install --user` and PYTHONPATH, so folders of installed packages are named.
    settings = msgspec.json.encode(methods).decode()
    return [sys.executable, "-I", "-X", "utf8", str(boot), role, str(folder), settings, *_library_folders()]


def boot_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _NEEDED_TO_LOAD if name in os.environ} | _NO_THREAD_POOLS


def readable_paths() -> tuple[Path, ...]:
    """Python, its installed packages and the loaded ones.

    Never `sys.prefix` or all of `sys.path`: a virtual environment or an editable install can put the project there.
    """
    python = (sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED"), Path(sys.base_prefix, "DLLs"))
    native = (*_SHARED_LIBRARIES, sysconfig.get_config_var("LIBDIR")) if sys.platform == "linux" else ()
    installed = (entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages"))
    named = {Path(path) for path in (*python, *native, *installed, *_loaded_packages()) if path}
    found = {path.resolve() for path in named if path.exists()}
    return tuple(sorted(path for path in found if found.isdisjoint(path.parents)))


def load_what_will_be_out_of_reach() -> None:
    """Few reviews need pint or sympy, and a kernel imports them itself unless it could not read them."""
    origins = (spec.origin for spec in map(find_spec, _LOADED_ON_USE) if spec and spec.origin)
    readable = readable_paths()
    if not all(is_within(place, readable) for place in (*_library_folders(), *origins)):
        for name in _LOADED_ON_USE:
            import_module(name)


def is_within(place: str, folders: tuple[Path, ...]) -> bool:
    return any(map(Path(place).resolve().is_relative_to, folders))


def _library_folders() -> list[str]:
    return [entry for entry in sys.path if Path(entry).is_absolute() and any(Path(entry).glob("*.dist-info"))]


def _loaded_packages() -> Iterator[str]:
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        # A namespace package has no location: any folder of the right name would pass for one.
        if "." not in name and spec is not None and spec.has_location:
            yield from spec.submodule_search_locations or ()
