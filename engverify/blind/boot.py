"""The script that a supervisor, or a kernel that cannot be forked, starts as.

    python -I boot.py supervisor|kernel FOLDER METHODS [LIBRARY_FOLDER ...]

It loads this very copy of engverify by location, so the folder around it need not be on `sys.path`.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def main() -> None:
    role, folder, methods, *libraries = sys.argv[1:]
    del sys.argv[1:]
    # The caller's libraries keep their order, and go after the standard library but before any other.
    first = next((index for index, entry in enumerate(sys.path) if entry.endswith("-packages")), len(sys.path))
    sys.path[first:] = libraries + [entry for entry in sys.path[first:] if entry not in libraries]

    spec = spec_from_file_location("engverify", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["engverify"] = package = module_from_spec(spec)
    spec.loader.exec_module(package)
    import_module(f"engverify.blind.{role}").main(Path(folder), methods)


if __name__ == "__main__":
    main()
