"""The ranker and the key network. Only ``fitting`` imports torch, and nothing here imports that."""

from nosce.memory.networks.keys import Keys
from nosce.memory.networks.weights import Networks, NetworkStore

__all__ = ["Keys", "NetworkStore", "Networks"]
