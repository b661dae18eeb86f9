import itertools

import pytest

from nosce.exchange import export_path, import_path
from nosce.memory import Memories
from nosce.memory.seeding import seed
from nosce.record import Record


class Home:
    """A record with no model and no encoder, which exchange never needs."""

    def __init__(self, folder):
        self.folder = folder
        self.record = Record(folder / "home")
        self.memories = Memories(self.record)
        seed(self.memories)

    def read(self, content, name="chats.json", **options):
        """Import a path, or a file with this text or these bytes."""
        path = content
        if isinstance(content, str | bytes):
            path = self.folder / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_path(self.record, self.memories, path, **options)

    def export(self, name="export.jsonl", *arguments, **options):
        path = self.folder / name
        self.exported = export_path(self.record, self.memories, path, *arguments, **options)
        return path

    def messages(self, **filters):
        found = self.memories.browse(kinds=["message"], **filters)
        return sorted(found, key=lambda message: int(message.id))

    def chats(self):
        """The texts of each chat."""
        chats = {}
        for message in self.messages():
            chats.setdefault(message.chat_id, []).append(message.text)
        return list(chats.values())


@pytest.fixture(scope="module")
def new_home(tmp_path_factory):
    folder, numbers, made = tmp_path_factory.mktemp("homes"), itertools.count(), []

    def new_home():
        made.append(Home(folder / str(next(numbers))))
        # A property test makes hundreds, and needs only the last few.
        for home in made[-6:-5]:
            home.record.close()
        return made[-1]

    yield new_home
    for home in made:
        home.record.close()


@pytest.fixture
def here(new_home):
    return new_home()


@pytest.fixture
def there(new_home):
    return new_home()
