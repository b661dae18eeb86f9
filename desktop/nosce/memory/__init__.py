"""Memory: the store of everything said and learnt, and the look-ups over it."""

from nosce.memory.documents import DocumentReport, add_documents
from nosce.memory.encoder import Encoder
from nosce.memory.encoder_choice import encoder_name, use_encoder
from nosce.memory.filters import Filters
from nosce.memory.recall import Recall
from nosce.memory.seeding import seed
from nosce.memory.store import Memories
from nosce.memory.types import KINDS, Hit, Kind, Memory, Revision

__all__ = [
    "KINDS",
    "DocumentReport",
    "Encoder",
    "Filters",
    "Hit",
    "Kind",
    "Memories",
    "Memory",
    "Recall",
    "Revision",
    "add_documents",
    "encoder_name",
    "seed",
    "use_encoder",
]
