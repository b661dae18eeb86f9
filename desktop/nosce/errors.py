"""The errors that are meant for people to read."""


class NosceError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy.

    Both front ends show the message as it is, with no traceback.
    """


class Cancelled(NosceError):
    """A long job was stopped at the caller's request."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
