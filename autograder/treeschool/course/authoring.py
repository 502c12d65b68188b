"""Put assignments into a course: `init`, and `build` after an instructor's changes."""

import json
import logging.handlers
import re
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from treeschool import gate, syllabus
from treeschool.build.folders import notebook_bytes, source_files
from treeschool.build.kit import kit_name, kit_zip
from treeschool.build.notebook import exercise_cells
from treeschool.course.files import write_whole
from treeschool.course.gradebook_cells import Dropping, follow_source
from treeschool.course.layout import CONFIG_FILE, Course, read_config
from treeschool.course.plugin import stock_generate
from treeschool.course.record import FILE_NAME, Record, contracts_of
from treeschool.errors import TreeschoolError
from treeschool.grading.paper import Rubric
from treeschool.grading.reading import read_notebook

PLUG_IN = """
# Grades treeschool's assignments with its own grader. Others go through nbgrader as usual.
import treeschool.course.plugin

treeschool.course.plugin.install(get_config())

# Late work costs nothing unless you set a policy, such as:
# c.LatePolicy.percent_per_day = 10
# c.LatePolicy.grace_hours = 1
"""


def init_course(root: Path, names: list[str] | None = None) -> dict[str, str]:
    """Add whatever of treeschool's the folder lacks. Return what became of each assignment."""
    assignments = [syllabus.load(name) for name in names or syllabus.NAMES]
    root.mkdir(parents=True, exist_ok=True)
    _install_plug_in(root)
    if not (root / FILE_NAME).exists():
        Record().write(root)
    course, outcomes = Course.around(root), {}
    with course.locked(), course.gradebook():
        for assignment in assignments:
            name, source = assignment.name, course.folder("source", assignment.name)
            taken = source.exists() and any(source.iterdir()) and not _is_ours(source)
            if taken and name not in course.record.contracts:
                outcomes[name] = f"skipped: {source} holds other work"
                continue
            files = {source / file: content for file, content in source_files(assignment).items()}
            written = [path for path in files if not path.exists()]
            for path in written:
                write_whole(path, files[path])
            if name not in course.record.contracts:
                course.record.contracts[name] = {}
                course.record.contracts[name] = contracts_of(course.rubric(name))
                course.record.write(root)
            if not course.folder("release", name).exists():
                _generate(course, name)
            outcomes[name] = "added" if written else "already there"
    return outcomes


def rebuild(course: Course, name: str, new_contracts: bool = False) -> list[str]:
    """Vet the course's own exercises, give new ones their cells, and generate the release again.

    Return the exercises whose cells were written.
    """
    with course.locked():
        rubric = course.rubric(name)
        if not new_contracts:
            course.record.require_released_contracts(rubric)
        built_in = syllabus.load(name).exercises
        own = [e.name for e in rubric.assignment.exercises if e not in built_in]
        if own and (problems := gate.vet(rubric.paper, own)):
            heading = f"exercises/{name}.py does not pass the gate, so nothing was changed:"
            raise TreeschoolError("\n".join([heading, *problems]))
        released, current = course.record.contracts[name], contracts_of(rubric)
        changed = [exercise for exercise in current if released.get(exercise) != current[exercise]]
        source, kit = course.folder("source", name), kit_zip(rubric.assignment)
        if changed:
            _write_cells(source / f"{name}.ipynb", rubric, changed, released)
        write_whole(source / f"{kit_name(name)}.zip", kit)
        course.record.contracts[name] = current
        course.record.write(course.root)
        with course.gradebook() as connection:
            follow_source(course, connection, course.rubric(name), Dropping.ANY)
        _generate(course, name)
    return changed


def _install_plug_in(root: Path) -> None:
    path = root / CONFIG_FILE
    has_id = "course_id" in read_config(root).CourseDirectory or (root / "gradebook.db").exists()
    text = path.read_bytes() if path.exists() else b"c = get_config()  # noqa: F821\n"
    if not has_id and not path.exists():
        course_id = re.sub(r"[^\w.-]+", "_", root.resolve().name)
        text += f"\nc.CourseDirectory.course_id = {course_id!r}\n".encode()
    if b"treeschool.course.plugin" not in text:
        write_whole(path, text + PLUG_IN.encode())


def _write_cells(path: Path, rubric: Rubric, names: list[str], released: dict[str, str]) -> None:
    """A new exercise goes before the progress summary. A dropped one stays dropped."""
    notebook, read = json.loads(path.read_bytes()), read_notebook(path.read_bytes()).cells
    cells, grade_ids, added = notebook["cells"], [cell.grade_id for cell in read], []
    for name in names:
        new = exercise_cells(rubric.assignment, rubric.exercises[name])
        if name in grade_ids:
            cells[grade_ids.index(name)]["source"] = new[0]["source"]
        elif name not in released:
            added += new
    end = next((cell.number - 1 for cell in read if cell.id == "progress_heading"), len(cells))
    cells[end:end] = added
    write_whole(path, notebook_bytes(notebook))


def _is_ours(source: Path) -> bool:
    notebook = source / f"{source.name}.ipynb"
    return notebook.exists() and kit_name(source.name).encode() in notebook.read_bytes()


def _generate(course: Course, name: str) -> None:
    """Run nbgrader's own `generate_assignment`."""
    directory = CourseDirectory(config=course.config, root=str(course.root), assignment_id=name)
    converter = GenerateAssignment(coursedir=directory, config=course.config, force=True)
    converter.log = logging.Logger(__name__)
    converter.log.addHandler(errors := logging.handlers.BufferingHandler(1000))
    try:
        stock_generate(converter)
    except NbGraderException:
        messages = [record.getMessage().strip() for record in errors.buffer]
        causes = [text.splitlines()[-1] for text in messages if text.startswith("Traceback")]
        raise TreeschoolError(
            f"nbgrader cannot release source/{name}/{name}.ipynb: {' '.join(causes)} Mend it, and "
            f"run `treeschool build {name}`."
        ) from None
