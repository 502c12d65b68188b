"""Where each student stands now. Every summary, export and report is made from this."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from treeschool.course.gradebook import AssignmentBook, Entry
from treeschool.course.gradebook_cells import Dropping, follow_source
from treeschool.course.late import Lateness
from treeschool.course.layout import Course
from treeschool.course.lms.attempts import students_of_other_assignments
from treeschool.grading.paper import Rubric
from treeschool.grading.result import Result, Status


@dataclass(frozen=True)
class Standing:
    """`scores` go by graded cell, with manual marks. None is an answer that awaits marking."""

    student: str
    result: Result
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    scores: dict[str, float | None] = field(default_factory=dict)
    late_penalty: float = 0.0
    marked_before_regrading: bool = False

    @property
    def status(self) -> Status:
        return self.result.status

    @property
    def raw_score(self) -> float | None:
        if self.status != Status.GRADED:
            return None
        return round(sum(score or 0.0 for score in self.scores.values()), 6)

    @property
    def score(self) -> float | None:
        raw = self.raw_score
        return None if raw is None else round(max(0.0, raw - self.late_penalty), 6)

    @property
    def awaiting_marking(self) -> int:
        return sum(score is None for score in self.scores.values())


@dataclass(frozen=True)
class Standings:
    """`points` go by graded cell, in the notebook's order."""

    assignment: str
    due: datetime | None
    points: dict[str, float]
    students: list[Standing]

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 6)

    def with_status(self, status: Status) -> list[Standing]:
        return [standing for standing in self.students if standing.status == status]

    def marks_to_review(self) -> dict[str, list[str]]:
        """A titled list, for any message that reports scores."""
        students = [s.student for s in self.students if s.marked_before_regrading]
        title = "Manual marks that still count, but date from before a regrade (see formgrader)"
        return {title: [", ".join(students)] if students else []}

    def mistakes(self) -> list[tuple[str, str, list[str]]]:
        """Each named mistake as (exercise, mistake, students), commonest first."""
        made = defaultdict(list)
        for standing in self.students:
            for exercise in standing.result.exercises:
                for mistake in exercise.mistakes:
                    made[exercise.name, mistake].append(standing.student)
        counts = Counter({key: len(students) for key, students in made.items()})
        return [(*key, made[key]) for key, _ in counts.most_common()]


def standings(course: Course, assignment: str) -> Standings:
    """A grade whose submission or checks have changed since is not shown."""
    rubric = course.rubric(assignment)
    with course.locked(), course.gradebook() as connection:
        book = AssignmentBook(connection, follow_source(course, connection, rubric, Dropping.NONE))
        stored = book.entries()
        results = {s: _current(course, rubric, s, stored.get(s)) for s in class_list(course, book)}
        return settle(course, book, results)


def class_list(course: Course, book: AssignmentBook) -> list[str]:
    """Everyone who has handed in, or should have."""
    name = book.cells.name
    everyone = {*book.roster(), *course.students_with_folders(name)}
    return sorted(everyone - students_of_other_assignments(course, name))


def not_graded_yet(assignment: str) -> Result:
    reason = f"Not graded since it or the checks last changed. Run `treeschool grade {assignment}`."
    return Result(assignment, Status.NEEDS_A_PERSON, reason)


def settle(course: Course, book: AssignmentBook, results: dict[str, Result]) -> Standings:
    """Add marks to results. Late penalties are worked out anew, so extensions take effect."""
    cells, roster, submitted = book.cells, book.roster(), book.submitted()
    grades = book.grades()
    scores = _scores(grades, {key: name for name, key in cells.graded.items()})
    regraded = {
        g.notebook_id for g in grades if g.needs_manual_grade and g.manual_score is not None
    }
    lateness = Lateness(course.config, cells.name, cells.due)
    rows, changed = [], {}
    for student, result in sorted(results.items()):
        names = ("first_name", "last_name", "email", "lms_user_id")
        person: dict[str, Any] = {n: getattr(roster.get(student), n, None) or "" for n in names}
        standing = Standing(student, result, **person)
        if result.status == Status.GRADED:
            work = submitted[student]
            marks = {name: scores[work.id].get(name) for name in cells.graded}
            standing = replace(standing, timestamp=work.timestamp, scores=marks)
            standing = replace(standing, marked_before_regrading=work.id in regraded)
            score = standing.raw_score or 0.0
            late, penalty = lateness.of(student, score, work.timestamp, work.extension)
            standing = replace(standing, seconds_late=late, late_penalty=penalty or 0.0)
            if penalty != work.late_submission_penalty:
                changed[work.id] = penalty
                course.discard("feedback", cells.name, student)
        rows.append(standing)
    book.set_penalties(changed)
    return Standings(cells.name, cells.due, cells.points, rows)


def _current(course: Course, rubric: Rubric, student: str, entry: Entry | None) -> Result:
    assignment = rubric.paper.assignment
    submission = course.submission(assignment, student)
    if submission.problem:
        return Result(assignment, *submission.problem)
    if entry and entry.digest == submission.digest(rubric.fingerprint):
        return entry.result
    return not_graded_yet(assignment)


def _scores(grades: Iterable[Any], names: dict[str, str]) -> dict[str, dict[str, float | None]]:
    """nbgrader's rule. Its own query for this takes time that grows with the class squared."""
    scores: dict[str, dict[str, float | None]] = defaultdict(dict)
    for grade in grades:
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        total = None if score is None else score + (grade.extra_credit or 0.0)
        scores[grade.notebook_id][names[grade.cell_id]] = total
    return scores
