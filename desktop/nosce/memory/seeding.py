"""The statements that a new home starts with."""

from nosce.memory.store import Memories
from nosce.paths import asset_text
from nosce.record import now
from nosce.record.properties import get_property, set_property


def seed(memories: Memories) -> None:
    """Add them once for each home, so that they stay gone if the user forgets or erases them."""
    record = memories.record
    if get_property(record, "seeded"):
        return
    with record.write():
        if not get_property(record, "seeded"):
            for number, line in enumerate(asset_text("resources/seed.txt").splitlines(), 1):
                memories.add(line, "self", source="nosce", source_id=f"seed-{number}")
            set_property(record, "seeded", now())
