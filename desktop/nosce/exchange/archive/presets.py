"""Merges presets, which are known by their names."""

from nosce.exchange.archive.lines import BadRow, Row
from nosce.exchange.archive.rows import Rows
from nosce.instructions import clean_preset


class PresetRows(Rows):
    def merge(self, row: Row) -> bool:
        name, text = clean_preset(row.get("name") or "", row.get("text") or "")
        held = self.db.execute("SELECT text FROM presets WHERE name = ?", [name]).fetchone()
        if held is None:
            self.insert({"name": name, "text": text})
        elif held[0] != text:
            raise BadRow(f"the preset “{name}” differs here, and keeps this home's wording")
        return held is None
