"""Read a submitted file as a list of cells, or say why a person must look at it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

MAX_BYTES = 100 * 2**20
MAX_CELLS = 5000
MAX_NESTING = 100
MAX_CONTAINERS = 2_000_000
MAX_TEXT = 2 * 2**20
MAX_LINES = 30_000
LOOKALIKES = {
    rb"PK\x03\x04": "a zip archive",
    rb"%PDF": "a PDF",
    rb"(?i)\s*<(!doctype|html)": "a web page",
}


class Unreadable(Exception):
    """The message finishes the sentence "The file ..."."""


@dataclass(frozen=True)
class Cell:
    """`number` counts every cell from 1. `grading` is the cell's nbgrader metadata."""

    number: int
    kind: str
    source: str
    id: str = ""
    grading: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def grade_id(self) -> str:
        return text_of(self.grading.get("grade_id"))


@dataclass(frozen=True)
class Notebook:
    """`assignment` is the one that the notebook says it belongs to, if it says."""

    cells: list[Cell]
    assignment: str = ""
    notes: tuple[str, ...] = ()


def read_notebook(content: bytes) -> Notebook:
    """Accept whatever has cells. nbformat's validation would refuse files that Jupyter opens."""
    document = _parse(content)
    notes: tuple[str, ...] = ()
    cells = _part(document, "cells", list)
    if not cells and _part(document, "worksheets", list):
        cells = [cell for sheet in document["worksheets"] for cell in _part(sheet, "cells", list)]
        notes = ("The notebook was in the old format 3, and was converted.",)
    if not cells:
        raise Unreadable("holds no notebook cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has {len(cells)} cells, and the limit is {MAX_CELLS}")
    read = [_cell(number, cell) for number, cell in enumerate(cells, 1)]
    code = "\n".join(cell.source for cell in read if cell.kind == "code")
    if len(code) > MAX_TEXT or code.count("\n") > MAX_LINES:
        limit = f"{MAX_LINES:,} lines or {MAX_TEXT // 2**20} MB of code"
        raise Unreadable(f"has more than {limit}, which is the limit")
    stamp = _part(_part(document, "metadata", dict), "treeschool", dict)
    kit = re.search(r"\bkit_(\d\d_\w+)", "".join(cell.source for cell in read[:20]))
    return Notebook(read, text_of(stamp.get("assignment")) or (kit[1] if kit else ""), notes)


def text_of(value: Any) -> str:
    """Join a notebook's string or list of strings, as text that can be saved again."""
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text if text.isascii() else text.encode(errors="replace").decode()


def _parse(content: bytes) -> Any:
    if len(content) > MAX_BYTES:
        raise Unreadable(f"is larger than {MAX_BYTES // 2**20} MB, which is the limit")
    if not content.strip():
        raise Unreadable("is empty")
    if content.count(b"[") + content.count(b"{") > MAX_CONTAINERS:
        raise Unreadable(f"has more than {MAX_CONTAINERS:,} brackets, which is the limit")
    too_deep = Unreadable(f"is nested more than {MAX_NESTING} levels deep, which is the limit")
    try:
        document = json.loads(content, strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as problem:
        raise Unreadable(_why_not_json(content, problem)) from None
    level = [document]
    for _ in range(MAX_NESTING):
        parts = (
            p.values() if isinstance(p, dict) else p for p in level if isinstance(p, dict | list)
        )
        level = [inner for part in parts for inner in part if isinstance(inner, dict | list)]
        if not level:
            return document
    raise too_deep


def _why_not_json(content: bytes, problem: ValueError) -> str:
    if re.search(rb"(?m)^(<{7}|>{7}) ", content):
        return "has git conflict markers in it"
    for start, kind in LOOKALIKES.items():
        if re.match(start, content):
            return f"is {kind}, not a notebook"
    if not isinstance(problem, json.JSONDecodeError):
        return "is not UTF-8 text" if isinstance(problem, UnicodeError) else "is not valid JSON"
    if not problem.doc.lstrip().startswith("{"):
        return "is not a notebook: it is not JSON"
    if problem.pos >= len(problem.doc.rstrip()) or not problem.doc.rstrip().endswith("}"):
        return "is truncated: its JSON stops short"
    return f"is damaged or truncated: its JSON breaks at line {problem.lineno}"


def _cell(number: int, cell: Any) -> Cell:
    if not isinstance(cell, dict):
        raise Unreadable(f"is damaged: cell {number} is not a cell")
    source = text_of(cell.get("source", cell.get("input")))
    kind = _part(cell, "cell_type", str) or "code"
    return Cell(
        number,
        kind if kind in ("code", "raw") else "markdown",
        source.replace("\r\n", "\n").replace("\r", "\n"),
        _part(cell, "id", str),
        _part(_part(cell, "metadata", dict), "nbgrader", dict),
        _part(cell, "outputs", list),
        _part(cell, "attachments", dict),
    )


def _part(container: Any, key: str, kind: type) -> Any:
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else kind()
