"""Merges replies' details, some of which are JSON, and one of which older formats lack."""

import msgspec

from nosce.exchange.archive.lines import BadRow, Row
from nosce.exchange.archive.rows import Rows
from nosce.exchange.formats.common import shown

# As in migration 0006, for an export that was made before it.
_PREFACES = ("I'm unreliable at ", "My tests show that I ")


class ReplyRows(Rows):
    def merge(self, row: Row) -> bool:
        for column in ("aids", "portrait", "profile"):
            try:
                msgspec.json.decode(row.get(column) or "[]", type=list[str])
            except msgspec.DecodeError:
                raise BadRow(f"its {column} cannot be {shown(row[column])}") from None
        if "preface" not in row and row.get("strategy") != "direct":
            text = self.stage.row("memories", row.get("memory_id")).get("text") or ""
            start, gap, _ = text.partition("\n\n")
            if gap and start.startswith(_PREFACES):
                row = row | {"preface": start + gap}
        return super().merge(row)
