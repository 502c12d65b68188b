"""A CSV file in which one cell can change while every other byte stays.

The csv module would write each row again with quotes of its own choosing.
"""

import re
from dataclasses import dataclass

MAX_SHEET_BYTES = 20 * 2**20
SEPARATORS = ",;\t|"
MARK = "\ufeff"


@dataclass
class Row:
    """`raw` has the cells as they are written, with their quotes."""

    line: int
    raw: list[str]
    end: str

    def __getitem__(self, column: int | None) -> str:
        text = self.raw[column].strip() if column is not None and column < len(self.raw) else ""
        if len(text) > 1 and text[0] == text[-1] == '"':
            return text[1:-1].replace('""', '"').strip()
        return text

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


class Table:
    def __init__(self, content: bytes, separator: str) -> None:
        # Bytes that are not UTF-8 come out again as they went in.
        text = content.decode(errors="surrogateescape")
        self.separator, self._mark = separator, MARK if text.startswith(MARK) else ""
        self.rows: list[Row] = []
        cell = rf'((?: *"(?:[^"]++|"")*+")?[^{separator}\r\n]*+)([{separator}]|\r*\n|\r|\Z)'
        raw, line = [], 1
        for found in re.finditer(cell, text.removeprefix(MARK)):
            raw.append(found[1])
            if found[2] != separator:
                self.rows.append(Row(line, raw, found[2]))
                raw, line = [], line + 1 + "".join(raw).count("\n")

    def set(self, row: Row, column: int, value: str) -> None:
        row.raw += [""] * (column + 1 - len(row.raw))
        quoted = self.separator in value or row.raw[column].lstrip().startswith('"')
        row.raw[column] = f'"{value}"' if quoted else value

    def __bytes__(self) -> bytes:
        text = "".join(self.separator.join(row.raw) + row.end for row in self.rows)
        return (self._mark + text).encode(errors="surrogateescape")
