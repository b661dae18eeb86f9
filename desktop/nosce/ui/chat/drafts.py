"""Text that has been typed and not sent."""

from collections.abc import Collection
from pathlib import Path

from nosce.record.folder import RESTORED
from nosce.ui.saved import Saved

NEW, PRIVATE = "new", "private"


def saved_drafts(saved: Saved, home: Path) -> dict[str, str]:
    """After a restore they all go to the new chat, since their own may be gone."""
    drafts, marker = saved.drafts(), home / RESTORED
    if marker.exists():
        drafts = {NEW: "\n\n".join(drafts.values())}
        saved.set_drafts(drafts)
        saved.remove("chat")
        if saved.write():
            marker.unlink(missing_ok=True)
    return drafts


class Drafts(dict[str, str]):
    """By place: a chat's id, ``NEW`` or ``PRIVATE``."""

    @property
    def chat_ids(self) -> set[str]:
        return self.keys() - {NEW, PRIVATE}

    def put_back(self, place: str, text: str) -> None:
        self[place] = "\n\n".join(filter(None, [text, self.get(place)]))

    def follow(self, written: dict[str, str], on_disk: dict[str, str]) -> bool:
        """Forgetting, in any process, cuts the saved drafts. Returns whether it has cut these."""
        cut = [
            place
            for place, text in written.items()
            if self.get(place) == text != on_disk.get(place)
        ]
        self.update({place: on_disk.get(place, "") for place in cut})
        return bool(cut)

    def savable(self) -> dict[str, str]:
        return {place: text for place, text in self.items() if text and place != PRIVATE}

    def erase(self, chat_ids: Collection[str], home: Path) -> None:
        """From the disk too, where the window keeps them."""
        saved = Saved(home)
        for chat_id in chat_ids:
            self.pop(chat_id, None)
            saved.remove(f"drafts/{chat_id}")
        saved.write()
