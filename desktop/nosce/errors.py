"""The errors that are meant for people to read."""

import errno

_REMEDIES = {
    errno.ENOSPC: "Free some space, and try again.",
    errno.EDQUOT: "Free some space, and try again.",
    errno.EFBIG: "The disk may be full.",
    errno.EACCES: "Check its permissions.",
    errno.EROFS: "Nosce needs a folder that it can write to.",
}


class NosceError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy.

    Both front ends show the message as it is, with no traceback.
    """


class Cancelled(NosceError):
    """A long job was stopped at the caller's request."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


def reason(error: OSError) -> str:
    """The system's words as a sentence, and what to try."""
    return f"{error.strerror or error}. {_REMEDIES.get(error.errno or 0, '')}".rstrip()


def explained(error: Exception) -> NosceError:
    """Any failure, in words for people."""
    if isinstance(error, NosceError):
        return error
    if isinstance(error, OSError):
        return NosceError(f"{error.filename}: {reason(error)}" if error.filename else reason(error))
    if isinstance(error, MemoryError):
        return NosceError("There is not enough memory for that. Close other programs, and retry.")
    return NosceError(
        f"Nosce hit a fault of its own ({type(error).__name__}: {error}). Try again; the log in "
        "the data folder shows where it happened."
    )
