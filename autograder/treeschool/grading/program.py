"""Choose the statements that an answer needs. The rest is run only as a last resort."""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from treeschool.grading.confined.job import Step
from treeschool.grading.reading import Cell, Unreadable
from treeschool.grading.statements import MAX_CELL, Statement, split_cell

OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
LOOKS_LIKE_CODE = re.compile(r"(?m)^(def|import|from) ")
FENCE = re.compile(r"(?m)^ *(```|~~~).*$")
MAX_NEEDED = 1000
THE_END = 10**9
EVERYTHING = "*"  # The name that `from numpy import *` binds.


@dataclass(frozen=True, eq=False)
class Placed:
    """A statement and its cell. The instructor's own statements have the cell number 0."""

    cell: int
    order: int
    statement: Statement
    is_code: bool = True

    @property
    def step(self) -> Step:
        name = f"cell {self.cell}" if self.cell else f"given code {self.order}"
        return Step(self.statement.source, name, self.statement.line)


@dataclass(frozen=True)
class Selection:
    """`names` are those that were looked for. With `everything`, nothing was left out."""

    statements: tuple[Placed, ...]
    names: frozenset[str]
    everything: bool = False


class Program:
    """A notebook's statements, by the names that they touch."""

    def __init__(
        self, cells: Iterable[Cell], exercises: Collection[str], given: Sequence[Statement] = ()
    ) -> None:
        self._exercises = exercises
        self.notes: list[str] = []
        self.statements = [Placed(0, order, statement) for order, statement in enumerate(given)]
        self._text_read = 0
        for cell in cells:
            self._add(cell)
        self._touching: dict[str, list[Placed]] = defaultdict(list)
        for placed in self.statements:
            for name in placed.statement.binds | placed.statement.changes:
                self._touching[name].append(placed)

    def _add(self, cell: Cell) -> None:
        is_code = cell.kind == "code" and not OTHER_LANGUAGE.match(cell.source)
        if not is_code:
            if not LOOKS_LIKE_CODE.search(cell.source) or self._text_read > MAX_CELL:
                return
            self._text_read += len(cell.source)
        if len(cell.source) > MAX_CELL:
            self.notes.append(
                f"Cell {cell.number} is over {MAX_CELL:,} characters, and was skipped."
            )
            return
        for statement in split_cell(cell.source if is_code else FENCE.sub("", cell.source)):
            self.statements.append(Placed(cell.number, len(self.statements), statement, is_code))

    def definitions(self, name: str) -> list[Placed]:
        return [p for p in self._touching.get(name, ()) if p.cell and name in p.statement.defines]

    def definition(self, name: str) -> Placed | None:
        """The last definition counts, unless it is a stub, broken, or not in a code cell."""
        return _best(self.definitions(name))

    def binds(self, name: str) -> bool:
        return any(p.cell and name in p.statement.binds for p in self._touching.get(name, ()))

    def readings(
        self,
        names: Collection[str],
        replaced: Collection[str] = (),
        given_first: bool = False,
        place: int = THE_END,
    ) -> list[Selection]:
        """Return what `names` need, in one way or two.

        A name that is bound twice has two fair meanings: what it was where the answer was written,
        and what it is at the end of the notebook. A student's kernel can hold either.
        """
        first = self._select(names, replaced, given_first, place, as_written=True)
        second = self._select(names, replaced, given_first, THE_END, as_written=False)
        return [first] if first == second else [first, second]

    def top_to_bottom(
        self, reading: Selection, replaced: Collection[str] = (), place: int = THE_END
    ) -> list[Selection]:
        """Return the last resort, if there is any point in it: all the code, as a kernel runs it.

        Names alone do not show all that an answer needs, as when a call fills in a global table.
        """

        def is_plain(statement: Statement) -> bool:
            alone = all(
                n in self._exercises and len(self.definitions(n)) == 1 for n in statement.defines
            )
            return alone and not statement.assigns and bool(statement.binds)

        known = {*self._touching, *self._exercises, *dir(builtins), EVERYTHING, "np"}
        if reading.names <= known and all(is_plain(p.statement) for p in reading.statements):
            return []
        code = [
            placed
            for placed in self.statements
            if placed.is_code and 0 < placed.cell <= place and not placed.statement.is_stub
            if not placed.statement.syntax_error and placed.statement.binds.isdisjoint(replaced)
        ]
        return [Selection(tuple(code), reading.names, True)] if len(code) <= MAX_NEEDED else []

    def _select(
        self,
        names: Collection[str],
        replaced: Collection[str],
        given_first: bool,
        place: int,
        as_written: bool,
    ) -> Selection:
        chosen: set[Placed] = set()
        seen: set[tuple[str, int, bool]] = set()
        waiting = [(name, place, False) for name in names]
        while waiting:
            need = name, horizon, called = waiting.pop()
            if need in seen or name in replaced:
                continue
            seen.add(need)
            if len(chosen) > MAX_NEEDED:
                raise Unreadable(
                    f"has an answer that needs over {MAX_NEEDED} statements, the limit"
                )
            pool = self._pool(name, given_first)
            for placed in self._bindings(name, pool, horizon, called, as_written):
                if placed not in chosen:
                    chosen.add(placed)
                    here = placed.cell if as_written else THE_END
                    statement = placed.statement
                    waiting += [(used, here, used in statement.calls) for used in statement.uses]
                    waiting.append((EVERYTHING, here, False))
        in_order = tuple(sorted(chosen, key=lambda placed: placed.order))
        return Selection(in_order, frozenset(name for name, _, _ in seen))

    def _pool(self, name: str, given_first: bool) -> list[Placed]:
        """Look in the student's code, then in their other cells, then in what they were given."""
        touching = self._touching.get(name, [])
        if name in self._exercises:
            return [p for p in touching if p.cell and (p.is_code or name in p.statement.defines)]
        code = [p for p in touching if p.cell and p.is_code]
        text = [p for p in touching if not p.is_code]
        given = [p for p in touching if not p.cell]
        pools = (given, code, text) if given_first else (code, text, given)
        return next((pool for pool in pools if any(name in p.statement.binds for p in pool)), [])

    def _bindings(
        self, name: str, pool: list[Placed], horizon: int, called: bool, as_written: bool
    ) -> list[Placed]:
        if not pool:
            return []
        if name == EVERYTHING or (as_written and hasattr(builtins, name)):
            # These have a meaning already, so they are not looked for further down.
            pool = [p for p in pool if p.cell <= horizon]
        elif name not in self._exercises:
            first = next(p for p in pool if name in p.statement.binds)
            pool = [p for p in pool if p.cell <= max(horizon, first.cell)]
        made = [p for p in pool if name in p.statement.defines | p.statement.imports]
        definition = _best([p for p in pool if name in p.statement.defines])
        if definition:
            later = [p for p in pool if p.order > definition.order and p not in made]
            if as_written and not definition.statement.is_stub:
                # An attribute set on a function, such as a cache, belongs with it.
                later = [p for p in later if name not in p.statement.assigns]
            return [definition, *later]
        if made or name == EVERYTHING:
            imports = [p for p in pool if name in p.statement.imports]
            return imports if as_written else [p for p in pool if name in p.statement.binds]
        scratch_hides_builtin = as_written and called and hasattr(builtins, name)
        return [] if scratch_hides_builtin else pool


def _best(definitions: list[Placed]) -> Placed | None:
    def rank(placed: Placed) -> tuple[bool, bool, bool, int]:
        statement = placed.statement
        return not statement.is_stub, placed.is_code, not statement.syntax_error, placed.order

    return max(definitions, key=rank, default=None)
