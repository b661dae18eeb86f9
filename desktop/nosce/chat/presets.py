"""Instructions kept under a name. Applying one copies it, so no chat changes when it does."""

from dataclasses import dataclass

from nosce.errors import NosceError
from nosce.instructions import clean_preset, clean_preset_name
from nosce.record import Record


@dataclass(frozen=True)
class Preset:
    name: str
    text: str


class PresetExists(NosceError):
    """Saving would overwrite other instructions."""


class Presets:
    """Names that differ only in the case of ASCII letters are the same."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def all(self) -> list[Preset]:
        rows = self._record.all("SELECT name, text FROM presets ORDER BY name")
        return [Preset(*row) for row in rows]

    def get(self, name: str) -> Preset:
        if (preset := self._find(clean_preset_name(name))) is None:
            raise NosceError(f"There is no preset called “{name}”.")
        return preset

    def save(self, name: str, text: str, *, replace: bool = False) -> Preset:
        preset = Preset(*clean_preset(name, text))
        with self._record.write() as db:
            held = self._find(preset.name)
            if held and held.text != preset.text and not replace:
                raise PresetExists(f"There is already a preset called “{held.name}”.")
            db.execute("REPLACE INTO presets VALUES (?, ?)", [preset.name, preset.text])
        return preset

    def remove(self, name: str) -> Preset:
        with self._record.write() as db:
            preset = self.get(name)
            db.execute("DELETE FROM presets WHERE name = ?", [preset.name])
        return preset

    def _find(self, name: str) -> Preset | None:
        row = self._record.one("SELECT name, text FROM presets WHERE name = ?", [name])
        return None if row is None else Preset(*row)
