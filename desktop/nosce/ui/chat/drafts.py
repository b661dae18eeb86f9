"""Text that has been typed and not sent."""

from collections.abc import Collection
from pathlib import Path

from nosce.ui.saved import Saved

NEW, PRIVATE = "new", "private"


class Drafts(dict[str, str]):
    """By place: a chat's id, ``NEW`` or ``PRIVATE``."""

    @property
    def chat_ids(self) -> set[str]:
        return self.keys() - {NEW, PRIVATE}

    def put_back(self, place: str, text: str) -> None:
        self[place] = "\n\n".join(filter(None, [text, self.get(place)]))

    def savable(self) -> dict[str, str]:
        return {place: text for place, text in self.items() if text and place != PRIVATE}

    def erase(self, chat_ids: Collection[str], home: Path) -> None:
        """From the disk too, where the window keeps them."""
        saved = Saved(home)
        for chat_id in chat_ids:
            self.pop(chat_id, None)
            saved.remove(f"drafts/{chat_id}")
        saved.write()
