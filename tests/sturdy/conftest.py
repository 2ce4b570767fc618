from proof.helpers import cli, folder  # noqa: F401
