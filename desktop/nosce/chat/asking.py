"""One message, with all that its caller gave."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from nosce.chat.drafting import Listener
from nosce.chat.files import Attachment
from nosce.chat.guest import Guest
from nosce.chat.history import History
from nosce.chat.reply import Reply
from nosce.memory import Memory


@dataclass(frozen=True)
class Asking:
    """With ``replacing``, it takes the place of that message and all after it.

    ``instructions`` are this chat's own. Those for all chats are in the settings. ``files`` come
    with this message, and take the place of the chat's ``outdated`` ones. ``begun`` is a reply to
    it that was cut off, and is to go on.
    """

    text: str
    chat_id: str | None
    history: History
    private: bool
    plain: bool
    replacing: Memory | None
    listener: Listener
    cancel: threading.Event | None
    again: bool = False
    instructions: str = ""
    files: Sequence[Attachment] = ()
    begun: Reply | None = None
    outdated: Sequence[str] = ()
    guest: Guest | None = None

    @property
    def bare(self) -> bool:
        """Whether the model is to be told nothing that is in the home."""
        return self.plain or (self.guest is not None and not self.guest.remembers)
