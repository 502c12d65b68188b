"""Write results into nbgrader's gradebook, many students to a transaction.

nbgrader's own tables get what its autograder would write. One table of ours holds each student's
result, and what it was worked out from.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    String,
    Table,
    Text,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from treeschool.course.gradebook_cells import Cells
from treeschool.grading.result import Result, Status

Row = dict[str, Any]
NO_RESPONSE = "No response."

results = Table(
    "treeschool_result",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("digest", String(64), nullable=False),
    Column("grader", String(64), nullable=False),
    Column("result", Text, nullable=False),
)
students, grades, comments = api.Student.__table__, api.Grade.__table__, api.Comment.__table__
submissions, notebooks = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__


@dataclass(frozen=True)
class Entry:
    """`digest` covers the submission and the course's checks; `grader`, the installed code."""

    student: str
    digest: str
    grader: str
    result: Result
    timestamp: datetime | None = None
    unanswered: frozenset[str] = frozenset()


class AssignmentBook:
    """One assignment's part of the gradebook."""

    def __init__(self, connection: Connection, cells: Cells) -> None:
        self._db, self.cells = connection, cells
        results.create(connection, checkfirst=True)
        connection.commit()

    def roster(self) -> dict[str, Any]:
        return {row.id: row for row in self._db.execute(select(students))}

    def submitted(self, among: Collection[str] | None = None) -> dict[str, Any]:
        """Each student's submitted notebook, with its submission's timestamp and extension."""
        query = (
            select(notebooks, submissions.c["student_id", "timestamp", "extension"])
            .join(submissions, notebooks.c.assignment_id == submissions.c.id)
            .where(submissions.c.assignment_id == self.cells.assignment_id)
            .where(notebooks.c.notebook_id == self.cells.notebook_id)
        )
        if among is not None:
            query = query.where(submissions.c.student_id.in_(among))
        return {row.student_id: row for row in self._db.execute(query)}

    def grades(self) -> Sequence[Any]:
        query = select(grades).where(grades.c.cell_id.in_(self.cells.graded.values()))
        return self._db.execute(query).all()

    def entries(self) -> dict[str, Entry]:
        """The stored results. One whose grades were removed from the gradebook does not count."""
        submitted, entries = self.submitted(), {}
        for row in self._db.execute(select(results).where(results.c.assignment == self.cells.name)):
            result = Result.from_dict(json.loads(row.result))
            if result.status != Status.GRADED or row.student in submitted:
                entries[row.student] = Entry(row.student, row.digest, row.grader, result)
        return entries

    def record(self, entries: Sequence[Entry]) -> None:
        """Write all of these or none. Manual scores, comments and extra credit stay."""
        if not entries:
            return
        names = [entry.student for entry in entries]
        known = set(self._db.scalars(select(students.c.id).where(students.c.id.in_(names))))
        self._insert(students, [{"id": name} for name in names if name not in known])
        graded = [entry for entry in entries if entry.result.status == Status.GRADED]
        self._add_submissions([entry.student for entry in graded])
        submitted = self.submitted(names)
        times = [
            {"key": submitted[e.student].assignment_id, "timestamp": e.timestamp} for e in graded
        ]
        self._update(submissions, times)
        self._write_cells([(submitted[e.student].id, e) for e in entries if e.student in submitted])
        ours = (results.c.assignment == self.cells.name) & results.c.student.in_(names)
        self._db.execute(delete(results).where(ours))
        self._insert(results, [self._result_row(entry) for entry in entries])
        self._db.commit()

    def set_penalties(self, by_notebook: dict[str, float | None]) -> None:
        rows = [{"key": key, "late_submission_penalty": p} for key, p in by_notebook.items()]
        self._update(notebooks, rows)
        self._db.commit()

    def _add_submissions(self, names: list[str]) -> None:
        assignment = self.cells.assignment_id
        query = select(submissions.c["student_id", "id"]).where(
            (submissions.c.assignment_id == assignment) & submissions.c.student_id.in_(names)
        )
        ids = {row.student_id: row.id for row in self._db.execute(query)}
        new = {name: api.new_uuid() for name in names if name not in ids}
        rows = [{"id": key, "assignment_id": assignment, "student_id": s} for s, key in new.items()]
        self._insert(submissions, rows)
        with_notebook, ids = self.submitted(names), ids | new
        without = [ids[name] for name in names if name not in with_notebook]
        notebook = self.cells.notebook_id
        self._insert(
            notebooks, [{"assignment_id": key, "notebook_id": notebook} for key in without]
        )

    def _write_cells(self, entries: list[tuple[str, Entry]]) -> None:
        keys = [key for key, _ in entries]
        old_grades = self._rows(grades, self.cells.graded, keys)
        old_comments = self._rows(comments, self.cells.commented, keys)
        grade_rows, comment_rows = [], []
        for notebook, entry in entries:
            scores = {exercise.cell: exercise.score for exercise in entry.result.exercises}
            for name, cell in self.cells.graded.items():
                old = old_grades[notebook, cell]
                score = scores.get(name, 0.0 if name in entry.unanswered else None)
                review = score is None or old.manual_score is not None
                grade_rows.append(
                    {"key": old.id, "auto_score": score, "needs_manual_grade": review}
                )
            for name, cell in self.cells.commented.items():
                comment = NO_RESPONSE if name in entry.unanswered else None
                comment_rows.append(
                    {"key": old_comments[notebook, cell].id, "auto_comment": comment}
                )
        self._update(grades, grade_rows)
        self._update(comments, comment_rows)

    def _rows(self, table: Table, cells: dict[str, str], keys: list[str]) -> dict[Any, Any]:
        """Return a row for each of these cells in each submitted notebook, adding what lacks."""
        query = select(table).where(
            table.c.cell_id.in_(cells.values()) & table.c.notebook_id.in_(keys)
        )
        present = {(row.notebook_id, row.cell_id) for row in self._db.execute(query)}
        lacking = [
            (key, cell) for key in keys for cell in cells.values() if (key, cell) not in present
        ]
        self._insert(table, [{"notebook_id": key, "cell_id": cell} for key, cell in lacking])
        return {(row.notebook_id, row.cell_id): row for row in self._db.execute(query)}

    def _result_row(self, entry: Entry) -> Row:
        return {
            "assignment": self.cells.name,
            "student": entry.student,
            "digest": entry.digest,
            "grader": entry.grader,
            "result": json.dumps(entry.result.to_dict()),
        }

    def _insert(self, table: Table, rows: list[Row]) -> None:
        if rows:
            self._db.execute(insert(table), rows)

    def _update(self, table: Table, rows: list[Row]) -> None:
        if rows:
            self._db.execute(update(table).where(table.c.id == bindparam("key")), rows)
