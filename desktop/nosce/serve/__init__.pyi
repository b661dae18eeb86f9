from .access import api_key
from .server import Server

__all__ = ["Server", "api_key"]
