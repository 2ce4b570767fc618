from proof.helpers import cli, folder, repo  # noqa: F401
