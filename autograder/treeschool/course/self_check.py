"""Grade one notebook without recording anything: for `check`, pytest and a stock kernel."""

from pathlib import Path

from treeschool import syllabus
from treeschool.course.record import Record, course_paper, enclosing_course
from treeschool.errors import TreeschoolError
from treeschool.grading.grader import grade, unreadable
from treeschool.grading.paper import Paper, rubric_for
from treeschool.grading.program import Program
from treeschool.grading.reading import MAX_BYTES, Notebook, Unreadable, read_notebook
from treeschool.grading.result import Result
from treeschool.grading.sandbox import OWN_CODE, shared_sandbox


def check_notebook(path: Path) -> Result:
    if not path.is_file():
        raise TreeschoolError(f"{path} is not a file. Name the notebook to check.")
    shared_sandbox(OWN_CODE)  # It starts up while the cases are made.
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        notebook = read_notebook(content)
        assignment = _assignment_of(notebook)
    except Unreadable as problem:
        return unreadable(path.stem, str(path), problem)
    return grade(paper_near(path, assignment), notebook, str(path))


def paper_near(path: Path, assignment: str) -> Paper:
    """Use the seed, points and exercises of the course around `path`, if there is one."""
    root = enclosing_course(path)
    record = Record.read(root) if root else None
    if not root or not record or assignment not in record.contracts:
        return Paper(assignment, trust=OWN_CODE)
    source = root / "source" / assignment
    if not source.is_dir():
        return Paper(assignment, record.seed, trust=OWN_CODE)
    paper = course_paper(root, record.seed, source, OWN_CODE)
    record.require_released_contracts(rubric_for(paper))
    return paper


def _assignment_of(notebook: Notebook) -> str:
    if notebook.assignment in syllabus.NAMES:
        return notebook.assignment
    program = Program(notebook.cells, ())
    answered = {
        name: sum(map(program.binds, syllabus.load(name).exercise_names)) for name in syllabus.NAMES
    }
    if not any(answered.values()):
        raise Unreadable("defines no function of any treeschool assignment")
    return max(answered, key=answered.__getitem__)
