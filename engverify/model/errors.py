"""The one error that users see."""


class InputError(Exception):
    """The input cannot be used. The message names the cause and the place, and is shown without a traceback."""
