"""A file to download, and the ways in which that fails."""

from dataclasses import dataclass

from nosce.errors import NosceError


@dataclass(frozen=True)
class Remote:
    """``size`` and ``sha256`` are what was promised, where anything was."""

    url: str
    name: str
    size: int | None = None
    sha256: str | None = None
    on_hub: bool = False


class DownloadFailed(NosceError):
    """The file did not arrive. What did arrive of it is still good."""


class Unreachable(DownloadFailed):
    """The server did not answer, as opposed to answering no."""


class Unusable(NosceError):
    """The model itself is of no use, and so neither is what was downloaded of it."""
