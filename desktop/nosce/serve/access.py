"""The key that the server's clients need."""

import secrets
from pathlib import Path

from filelock import FileLock

from nosce.private_files import write_private
from nosce.record.folder import open_to_others

_FILE = "api.key"


def api_key(home: Path, *, renew: bool = False) -> str:
    """It is made at first use, and again if other users could have read it."""
    path = home / _FILE
    with FileLock(home / "api.lock"):
        key = path.read_text("ascii", "ignore").strip() if path.exists() else ""
        if renew or not key or open_to_others(path) > open_to_others(home / "record.sqlite"):
            key = f"nosce-{secrets.token_urlsafe(24)}"
            write_private(path, key.encode())
        return key
