"""Grade a class: find what has changed, hand it to workers, and record the results."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from treeschool.course.files import write_whole
from treeschool.course.gradebook import AssignmentBook, Entry
from treeschool.course.gradebook_cells import Dropping, follow_source
from treeschool.course.layout import Course
from treeschool.course.marked_copy import Marked, mark
from treeschool.course.standings import Standings, class_list, not_graded_yet, settle
from treeschool.course.submissions import Submission
from treeschool.course.workers import Workers, choose_workers, run_all
from treeschool.errors import TreeschoolError
from treeschool.grading.grader import grader_fault
from treeschool.grading.paper import Rubric, code_version
from treeschool.grading.result import Result, Status

Progress = Callable[[int, int], None]
RECORD_EVERY_SECONDS = 0.5
STUDENTS_A_TRANSACTION = 200


def grade_class(
    course: Course,
    assignment: str,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str = "",
    progress: Progress = lambda done, total: None,
) -> Standings:
    """`progress` hears how many submissions are done, of those that need grading."""
    rubric = course.rubric(assignment)
    course.record.require_released_contracts(rubric)
    with course.locked(), course.gradebook() as connection:
        book = AssignmentBook(
            connection, follow_source(course, connection, rubric, Dropping.UNMARKED)
        )
        batch = Batch(course, rubric, book)
        due = batch.withdraw_stale_grades(force)
        progress(0, len(due))
        if due:
            batch.grade(due, choose_workers(len(due), jobs, scheduler), progress)
        return settle(course, book, batch.results)


class Batch:
    def __init__(self, course: Course, rubric: Rubric, book: AssignmentBook) -> None:
        self._course, self._rubric, self._book = course, rubric, book
        self._assignment = rubric.paper.assignment
        self.results: dict[str, Result] = {}

    def withdraw_stale_grades(self, force: bool) -> list[str]:
        """Return who needs grading. If the run ends early, none of them keeps an outdated grade."""
        stored, submitted = self._book.entries(), self._book.submitted()
        due, withdrawn = [], []
        for student in filter(self._course.includes, class_list(self._course, self._book)):
            submission, entry = self._read(student), stored.get(student)
            digest = submission.digest(self._rubric.fingerprint)
            if entry and entry.digest == digest:
                self.results[student] = entry.result
                if submission.problem or (not force and self._is_complete(entry)):
                    continue
            elif submission.problem:
                result = Result(self._assignment, *submission.problem)
                withdrawn.append(Entry(student, digest, code_version(), result))
                continue
            elif student in submitted:
                withdrawn.append(Entry(student, "", "", not_graded_yet(self._assignment)))
            due.append(student)
        for start in range(0, len(withdrawn), STUDENTS_A_TRANSACTION):
            self._record(withdrawn[start : start + STUDENTS_A_TRANSACTION])
        return due

    def grade(self, students: list[str], workers: Workers, progress: Progress) -> None:
        for name in self._rubric.points:
            self._rubric.calls(name)
        if self._rubric.test_cells:
            self._require_fair_test_cells(workers)
        staged, last_recorded = [], time.monotonic()
        for done, (submission, marked) in enumerate(run_all(workers, self._tasks(students)), 1):
            staged.append(self._stage(submission, self._unwrap(marked)))
            if time.monotonic() - last_recorded > RECORD_EVERY_SECONDS:
                self._record(staged)
                staged, last_recorded = [], time.monotonic()
            progress(done, len(students))
        self._record(staged)

    def _tasks(self, students: list[str]) -> Iterator[tuple[Submission, Callable[[], Marked]]]:
        for submission in map(self._read, students):
            yield submission, self._task(submission)

    def _task(self, work: Submission) -> Callable[[], Marked]:
        return partial(
            mark, code_version(), self._rubric.paper, work.file_name, work.content, work.notes
        )

    def _unwrap(self, marked: Marked | BaseException) -> Marked:
        if isinstance(marked, TreeschoolError):
            raise marked
        return (
            marked if isinstance(marked, Marked) else Marked(grader_fault(self._assignment, marked))
        )

    def _require_fair_test_cells(self, workers: Workers) -> None:
        """A test that the instructor's own answers fail would cost every student its points."""
        source = Submission("", self._rubric.source_name, self._rubric.paper.source)
        [(_, marked)] = run_all(workers, [(source, self._task(source))])
        tests = {cell.grade_id for cell in self._rubric.test_cells}
        for exercise in self._unwrap(marked).result.exercises:
            if exercise.cell in tests and not exercise.passed:
                raise TreeschoolError(
                    f"{source.file_name}: its own answers fail the test cell {exercise.cell}: "
                    f"{exercise.problem}. Mend the cell. It can use answers, imports and locked "
                    "cells, and read files beside the notebook, but cannot draw."
                )

    def _stage(self, submission: Submission, marked: Marked) -> Entry:
        if submission.problem:  # It changed while the class was being graded.
            marked = Marked(Result(self._assignment, *submission.problem))
        if marked.notebook:
            draft = self._draft(submission.student)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            shared = self._course.directory.groupshared
            files = submission.extras | {f"{self._assignment}.ipynb": marked.notebook}
            for name, content in files.items():
                write_whole(draft / name, content)
                (draft / name).chmod(0o664 if shared else 0o444)
            for folder in (draft, draft.parent) if shared else ():
                if folder.stat().st_uid == os.geteuid():
                    folder.chmod(0o2775)
        digest = submission.digest(self._rubric.fingerprint)
        entry = Entry(submission.student, digest, code_version(), marked.result)
        return replace(entry, timestamp=submission.timestamp, unanswered=marked.unanswered)

    def _record(self, entries: list[Entry]) -> None:
        """In this order, a marked copy is never newer or older than its grades."""
        for entry in entries:
            for step in ("feedback", "autograded"):
                self._course.discard(step, self._assignment, entry.student)
        moves = [
            (self._draft(entry.student), self._marked_folder(entry.student))
            for entry in entries
            if entry.result.status == Status.GRADED
        ]
        self._book.record(entries)
        for draft, folder in moves:
            draft.rename(folder)
        self.results |= {entry.student: entry.result for entry in entries}

    def _is_complete(self, entry: Entry) -> bool:
        notebook = self._marked_folder(entry.student) / f"{self._assignment}.ipynb"
        graded = entry.result.status == Status.GRADED
        return graded and entry.grader == code_version() and notebook.exists()

    def _read(self, student: str) -> Submission:
        return self._course.submission(self._assignment, student)

    def _marked_folder(self, student: str) -> Path:
        return self._course.folder("autograded", self._assignment, student)

    def _draft(self, student: str) -> Path:
        folder = self._marked_folder(student)
        return folder.with_name(f".{folder.name}.draft")
