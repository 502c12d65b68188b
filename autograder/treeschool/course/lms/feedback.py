"""Zip nbgrader's feedback pages, named as each student's LMS takes them back."""

import io
import logging
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from nbgrader.converters import GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory

from treeschool.course.files import write_whole
from treeschool.course.layout import Course
from treeschool.course.lms.attempts import History
from treeschool.course.messages import counted
from treeschool.course.standings import Standings
from treeschool.errors import TreeschoolError
from treeschool.grading.result import Status


def write_feedback(
    course: Course, standings: Standings, histories: dict[str, History], path: Path
) -> tuple[str, dict[str, list[str]]]:
    """Return a line and sections for the instructor."""
    assignment = standings.assignment
    pages = {
        s.student: course.folder("feedback", assignment, s.student) / f"{assignment}.html"
        for s in standings.with_status(Status.GRADED)
    }
    if not pages:
        raise TreeschoolError(f"There is no feedback yet. Run `treeschool grade {assignment}`.")
    # A page made before the last mark or comment would be out of date.
    for page in pages.values():
        page.unlink(missing_ok=True)
    _generate(course, assignment, [s.student for s in standings.students if s.student not in pages])
    made = {student: page for student, page in pages.items() if page.exists()}
    prefixes = {student: past.newest.reply_prefix for student, past in histories.items()}
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for student, page in made.items():
            prefix = prefixes.get(student) or f"{student}/"
            archive.write(page, f"{prefix}{assignment}_feedback.html")
    write_whole(path, content.getvalue())
    by_hand = [student for student in made if not prefixes.get(student)]
    line = f"Wrote {counted(len(made), 'feedback page')} to {path}."
    if len(by_hand) == len(made):
        line, by_hand = f"{line} Each is in a folder named after its student.", []
    return line, {
        "Feedback to hand back yourself, as the work did not come from Canvas or Moodle": by_hand,
        f"No feedback page (`nbgrader generate_feedback {assignment}` says why)": [
            student for student in pages if student not in made
        ],
    }


def _generate(course: Course, assignment: str, ungraded: list[str]) -> None:
    directory = CourseDirectory(config=course.config, root=str(course.root))
    directory.assignment_id = directory.notebook_id = assignment
    directory.student_id_exclude = ",".join([directory.student_id_exclude, *ungraded])
    converter = GenerateFeedback(coursedir=directory, config=course.config)
    converter.log = logging.Logger(__name__)
    converter.log.addHandler(logging.NullHandler())
    # It goes on after a page that fails, and the caller lists those.
    with suppress(NbGraderException):
        converter.start()
