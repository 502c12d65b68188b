"""The nbgrader plug-in. A course's `nbgrader_config.py` calls `install(c)`.

nbgrader's hooks come too late for us: it parses a file, skips one with another name, and takes an
old grade for current, all before the first hook runs. So `install` wraps the `start` method of two
converters. Assignments that are not ours, and courses without the plug-in, pass straight through.
"""

import os
import sysconfig
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from traitlets.config import Config

from treeschool.course.batch import grade_class
from treeschool.course.gradebook_cells import Dropping, follow_source
from treeschool.course.layout import Course
from treeschool.course.record import FILE_NAME
from treeschool.course.summary import summary
from treeschool.errors import TreeschoolError, explain_os_error
from treeschool.grading.result import Status
from treeschool.syllabus import NAMES

EXPORTER = "treeschool.course.nbgrader_export.StatusExport"
stock_autograde, stock_generate = Autograde.start, GenerateAssignment.start


def install(config: Config) -> None:
    """Settings that the course has already made are left alone."""
    config.ExportApp.setdefault("plugin_class", EXPORTER)
    config.AssignLatePenalties.setdefault("plugin_class", "treeschool.course.late.LatePolicy")
    config.Treeschool.installed = True
    Autograde.start = _with_plain_errors(_autograde)
    GenerateAssignment.start = _with_plain_errors(_generate)
    # nbgrader runs `alembic` from PATH, which lacks it unless the environment is activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = f"{scripts}{os.pathsep}{path}"


def _autograde(converter: Any) -> None:
    course, ours = _ours(converter)
    if not course or not ours:
        stock_autograde(converter)
        return
    pattern, stuck, found = converter.coursedir.assignment_id, 0, False
    for assignment in ours:
        students = list(filter(course.includes, course.students_with_folders(assignment)))
        if not students and assignment != pattern:
            continue
        found = found or bool(students)
        if not converter.create_student:
            _require_enrolled(course, students)
        converter.run_pre_convert_hook()
        standings = grade_class(course, assignment, force=converter.force)
        converter.run_post_convert_hook()
        converter.log.info("%s", summary(standings))
        stuck += len(standings.with_status(Status.NEEDS_A_PERSON))
    if ours != [pattern]:
        found = _autograde_the_rest(converter, course, ours) or found
    if not found:
        folder = course.folder("submitted", pattern, course.directory.student_id)
        raise TreeschoolError(f"No submission matches {folder}. Collect or import some first.")
    if stuck:
        raise TreeschoolError(f"Submissions that need a person: {stuck}. They have no score yet.")


def _autograde_the_rest(converter: Any, course: Course, ours: list[str]) -> bool:
    """A pattern such as `*` can match both kinds of assignment."""
    pattern = converter.coursedir.assignment_id
    sources = course.folder("source", "any").parent.iterdir()
    names = sorted(p.name for p in sources if fnmatchcase(p.name, pattern) and p.name not in ours)
    names = [
        name for name in names if any(map(course.includes, course.students_with_folders(name)))
    ]
    try:
        for converter.coursedir.assignment_id in names:
            stock_autograde(converter)
    finally:
        converter.coursedir.assignment_id = pattern
    return bool(names)


def _generate(converter: Any) -> None:
    course, ours = _ours(converter)
    for assignment in ours if not converter.no_database else ():
        assert course
        if converter.force or not course.folder("release", assignment).exists():
            with course.locked(), course.gradebook() as connection:
                follow_source(course, connection, course.rubric(assignment), Dropping.ANY)
    stock_generate(converter)


def _ours(converter: Any) -> tuple[Course | None, list[str]]:
    root, pattern = Path(converter.coursedir.root), converter.coursedir.assignment_id
    if not converter.config.Treeschool.get("installed"):
        return None, []
    # Without its record, a course's own assignments are still nbgrader's to grade.
    if not (root / FILE_NAME).exists() and pattern not in NAMES:
        return None, []
    course = Course(converter.coursedir, converter.config)
    return course, [name for name in course.assignments() if fnmatchcase(name, pattern)]


def _require_enrolled(course: Course, students: list[str]) -> None:
    with course.gradebook() as connection:
        enrolled = set(connection.exec_driver_sql("SELECT id FROM student").scalars())
    if strangers := sorted(set(students) - enrolled):
        raise TreeschoolError(f"Add {', '.join(strangers)} with `nbgrader db student add` first.")


def _with_plain_errors(start: Callable[[Any], None]) -> Callable[[Any], None]:
    def start_plainly(converter: Any) -> None:
        try:
            start(converter)
        except (TreeschoolError, OSError) as problem:
            message = explain_os_error(problem) if isinstance(problem, OSError) else str(problem)
            converter.log.error("%s", message)
            raise NbGraderException(message) from None

    return start_plainly
