"""Where a server is and what it was found to run, as kept in a file that only its user can read."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from nosce.errors import NosceError
from nosce.private_files import write_private

SUFFIX = ".server"


class Served(msgspec.Struct, frozen=True):
    """What a server says of its model. It gives no hash, so all of this stands for one."""

    file: str
    parameters: int
    size: int
    vocabulary: int
    quantization: str

    @property
    def name(self) -> str:
        return self.file.removesuffix(".gguf")

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()


class Endpoint(msgspec.Struct, frozen=True):
    address: str
    key: str
    served: Served
    thinks: bool

    def __repr__(self) -> str:
        return f"Endpoint({self.address})"

    @classmethod
    def read(cls, path: Path) -> "Endpoint":
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise NosceError(f"Cannot read {path}: {error}. Connect to the server again.") from None

    def write(self, path: Path) -> None:
        write_private(path, msgspec.json.encode(self))


def address_from(typed: str) -> str:
    """People give ``host:port``, or the link for OpenAI clients, or that of the server's page."""
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or any(map(str.isspace, text)):
        raise NosceError(f"{typed!r} is not a server's address, such as http://HOST:PORT.")
    if parts.username or parts.query:
        raise NosceError("Give the server's key on its own, and not in its address.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/v1')}"
