from shell.conftest import cli, folder, ipython

__all__ = ["cli", "folder", "ipython"]
