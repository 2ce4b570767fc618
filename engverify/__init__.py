"""An engineer's independent check of a calculation.

Names load on first use, so `%load_ext engverify` and `engverify --help` are quick.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engverify.api import verify
    from engverify.model.errors import InputError
    from engverify.report import Report

__all__ = ["InputError", "Report", "verify"]

_HOMES = {
    "InputError": "engverify.model.errors",
    "Report": "engverify.report",
    "load_ipython_extension": "engverify.magics",
    "unload_ipython_extension": "engverify.magics",
    "verify": "engverify.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
