"""What a class is graded against."""

import functools
import hashlib
import json
import marshal
import pickle
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np

from treeschool import syllabus
from treeschool.errors import TreeschoolError
from treeschool.grading.reading import Cell, Unreadable, read_notebook
from treeschool.grading.sandbox import Trust
from treeschool.grading.statements import Statement, split_cell
from treeschool.syllabus.key import Key, model_answer
from treeschool.syllabus.own import with_own_exercises

ROLES = ("grade", "solution", "task")
OUR_CHECK_LINES = re.compile(r"check\(.*\)|from treeschool\S* import .*|hidden_checks\(.*\)")


@dataclass(frozen=True)
class Paper:
    """Plain data, so that it can travel to another process or machine.

    source: the instructor's source notebook. Without one, every exercise has its usual points.
    own_exercises: the text of the course's `exercises/A.py`.
    files: the data files beside the source notebook, for the instructor's own test cells.
    """

    assignment: str
    seed: int = 0
    source: bytes = b""
    own_exercises: str = ""
    files: tuple[tuple[str, bytes], ...] = ()
    trust: Trust = Trust()  # noqa: RUF009


class Rubric:
    """A paper made ready for use. Keys are worked out once, when first needed."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.assignment = with_own_exercises(syllabus.load(paper.assignment), paper.own_exercises)
        self.exercises = {exercise.name: exercise for exercise in self.assignment.exercises}
        self.source_name = f"source/{paper.assignment}/{paper.assignment}.ipynb"
        try:
            self.cells = read_notebook(paper.source).cells if paper.source else []
        except Unreadable as problem:
            raise TreeschoolError(f"{self.source_name} {problem}. Restore it.") from None
        self.points = {} if paper.source else {n: e.points for n, e in self.exercises.items()}
        self.test_cells: list[Cell] = []
        self.given: list[Statement] = []
        self._keys: dict[str, Key] = {}
        self._calls: dict[str, list[bytes]] = {}
        for cell in self.cells:
            self._take(cell)

    def _take(self, cell: Cell) -> None:
        if cell.grade_id and sum(other.grade_id == cell.grade_id for other in self.cells) > 1:
            raise TreeschoolError(f"{self.source_name}: two cells have the id {cell.grade_id}.")
        if cell.grading.get("grade") or cell.grading.get("task"):
            points = cell.grading.get("points")
            if not cell.grade_id or not isinstance(points, int | float) or not 0 <= points < 1e9:
                raise TreeschoolError(
                    f"{self.source_name}: give cell {cell.number} an id, and 0 or more points."
                )
        if cell.kind != "code" or cell.grading.get("solution"):
            return
        statements = split_cell(cell.source)
        name = cell.grade_id.removesuffix("_check")
        if not cell.grading.get("grade"):
            self.given += [s for s in statements if s.imports or cell.grading.get("locked")]
        elif name in self.exercises and name != cell.grade_id:
            if not all(OUR_CHECK_LINES.fullmatch(statement.source) for statement in statements):
                raise TreeschoolError(
                    f"{self.source_name}: the cell {cell.grade_id} has code that treeschool would "
                    "not run. Move that code to an autograder test cell of its own."
                )
            self.points[name] = float(cell.grading["points"])
        elif "hidden_checks(" in cell.source:
            raise TreeschoolError(
                f"{self.source_name}: no exercise belongs to the cell {cell.grade_id}. Restore its "
                f"id, or the exercise in exercises/{self.paper.assignment}.py, or delete the cell."
            )
        else:
            self.test_cells.append(cell)

    def key(self, name: str) -> Key:
        if name not in self._keys:
            self._keys[name] = Key(self.assignment, self.exercises[name], self.paper.seed)
        return self._keys[name]

    def calls(self, name: str) -> list[bytes]:
        """The inputs alone, with no rule or expected value, as they cross the wall."""
        if name not in self._calls:
            calls = [pickle.dumps(check.call) for check in self.key(name).checks]
            if any(b"own_exercises_" in c or b"treeschool_reference" in c for c in calls):
                raise TreeschoolError(
                    f"A case of {name} passes a function that the student's process may not load. "
                    "Arguments and probes must be data, or come from NumPy or treeschool_kit."
                )
            self._calls[name] = calls
        return self._calls[name]

    def stand_in_code(self, names: tuple[str, ...]) -> bytes:
        """The model answers for `names` and for what those call, compiled."""
        answers = {}
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in answers:
                answers[name] = model_answer(self.assignment, self.exercises[name])
                waiting += answers[name].calls
        return _compiled("\n".join(answer.source for answer in answers.values()))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the course's checks and points, but not with the lesson's prose."""
        graded = [
            (c.kind, c.grade_id, *map(c.grading.get, ROLES), c.grading.get("points"))
            for c in self.cells
            if c.grade_id
        ]
        given = [part.source for part in self.given] + [cell.source for cell in self.test_cells]
        paper = self.paper
        parts = [paper.seed, paper.own_exercises, graded, given]
        return hashlib.sha256(
            json.dumps(parts).encode() + repr(paper.files if self.test_cells else ()).encode()
        ).hexdigest()


@functools.lru_cache(maxsize=4)
def rubric_for(paper: Paper) -> Rubric:
    return Rubric(paper)


@functools.cache
def code_version() -> str:
    """A digest of the installed code. Two checkouts can differ under one version number."""
    digest = hashlib.sha256()
    for package in ("treeschool", "treeschool_kit", "treeschool_reference"):
        for path in sorted(Path(str(files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return f"{digest.hexdigest()[:16]} with NumPy {np.__version__}"


@functools.lru_cache(maxsize=256)
def _compiled(source: str) -> bytes:
    return marshal.dumps(compile(source, "stand-in", "exec", optimize=2))
