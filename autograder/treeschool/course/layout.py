"""A course on disk, as its nbgrader configuration describes it."""

import glob
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import Connection, NullPool, create_engine, inspect, make_url
from sqlalchemy.exc import DBAPIError
from traitlets import Bool
from traitlets.config import Config, Configurable, PyFileConfigLoader

from treeschool.course.record import FILE_NAME, Record, course_paper, enclosing_course
from treeschool.course.submissions import Submission, read_submission
from treeschool.errors import TreeschoolError
from treeschool.grading.paper import Rubric, rubric_for
from treeschool.grading.sandbox import Trust

CONFIG_FILE = "nbgrader_config.py"
GRADEBOOK_PATIENCE_MS = 60_000


class Treeschool(Configurable):
    installed = Bool(False, help="Set by the plug-in's `install`.").tag(config=True)
    allow_unconfined = Bool(
        False, help="Grade even where the system cannot confine student code."
    ).tag(config=True)


class Course:
    def __init__(self, directory: CourseDirectory, config: Config) -> None:
        self.directory, self.config = directory, config
        self.root = Path(directory.root)
        self.record = Record.read(self.root)

    @classmethod
    def around(cls, folder: Path) -> "Course":
        root = enclosing_course(folder)
        if not root:
            raise TreeschoolError(
                f"{folder.resolve()} is not in a course: there is no {FILE_NAME}. Change to the "
                "course's folder, or make one with `treeschool init DIR`."
            )
        config = read_config(root)
        return cls(CourseDirectory(config=config, root=str(root)), config)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        directory = getattr(self.directory, f"{step}_directory")
        return Path(os.path.normpath(self.directory.format_path(directory, student, assignment)))

    def submission(self, assignment: str, student: str) -> Submission:
        return read_submission(self.folder("submitted", assignment, student), assignment, student)

    def discard(self, step: str, assignment: str, student: str) -> None:
        """Remove a student's marked copy or feedback, once it is out of date."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder(step, assignment, student))

    def students_with_folders(self, assignment: str) -> list[str]:
        before, _, after = str(self.folder("submitted", assignment, "\0")).partition("\0")
        paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        return sorted(path[len(before) : len(path) - len(after)] for path in paths)

    def includes(self, student: str) -> bool:
        """Apply nbgrader's `--student` and its list of excluded students."""
        pattern, excluded = self.directory.student_id, self.directory.student_id_exclude.split(",")
        return (student == pattern or fnmatchcase(student, pattern)) and student not in excluded

    def assignments(self) -> list[str]:
        """Ours, without those that the instructor has deleted and nobody has handed in."""
        return [
            name
            for name in self.record.contracts
            if self.folder("source", name).exists() or self.students_with_folders(name)
        ]

    def rubric(self, assignment: str) -> Rubric:
        if assignment not in self.record.contracts:
            raise TreeschoolError(
                f"{assignment} is not a treeschool assignment of this course. "
                f"Choose from {', '.join(self.record.contracts)}."
            )
        trust = Trust(Treeschool(config=self.config).allow_unconfined)
        source = self.folder("source", assignment)
        paper = course_paper(self.root, self.record.seed, source, trust)
        return rubric_for(replace(paper, source=self._with_header_and_footer(paper.source)))

    def _with_header_and_footer(self, source: bytes) -> bytes:
        """nbgrader can add cells, graded ones too, to every notebook that it releases."""
        paths = [self.config.IncludeHeaderFooter.get(end) for end in ("header", "footer")]
        if not any(paths):
            return source
        try:
            ends = [(self.root / path).read_bytes() if path else b'{"cells": []}' for path in paths]
            header, footer = (json.loads(end)["cells"] for end in ends)
            notebook = json.loads(source)
            return json.dumps(notebook | {"cells": header + notebook["cells"] + footer}).encode()
        except (ValueError, LookupError, TypeError):
            raise TreeschoolError(
                f"Mend the source notebook, or its header or footer: {paths}."
            ) from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Only one command changes a course at a time. The lock ends with its process."""
        lock = FileLock(self.root / ".treeschool.lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another treeschool command in this course.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def gradebook(self) -> Iterator[Connection]:
        """Connect to nbgrader's gradebook, creating it if need be. The caller commits."""
        url = make_url(self.directory.db_url)
        if url.get_backend_name() == "sqlite" and url.database:
            url = url.set(database=str(self.root / url.database))
        try:
            with create_engine(url, poolclass=NullPool).connect() as connection:
                if connection.dialect.name == "sqlite":
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {GRADEBOOK_PATIENCE_MS}")
                if not inspect(connection).get_table_names():
                    _create_tables(connection)
                yield connection
        except DBAPIError as problem:
            raise TreeschoolError(
                f"The gradebook {url.database} cannot be used: {problem.orig}. Free some disk "
                "space, close what holds it, or restore it from a copy. Then run this again."
            ) from None


def read_config(root: Path) -> Config:
    """Read the files that nbgrader would, if it ran in `root`."""
    if str(root) not in sys.path:
        sys.path.append(str(root))
    config = Config()
    for folder in [*reversed(jupyter_config_path()), str(root)]:
        path = Path(folder, CONFIG_FILE)
        if path.exists():
            try:
                config.merge(PyFileConfigLoader(CONFIG_FILE, folder).load_config())
            except Exception as problem:
                raise TreeschoolError(f"Mend {path}: {type(problem).__name__}: {problem}") from None
    elsewhere = Path(root, config.CourseDirectory.get("root", "."))
    if elsewhere.resolve() != root.resolve():
        raise TreeschoolError(
            f"{CONFIG_FILE} sets CourseDirectory.root to {elsewhere}, not {root}. Run treeschool "
            "there, or mend that setting."
        )
    return config


def _create_tables(connection: Connection) -> None:
    """As nbgrader does, but it runs `alembic` from PATH: slow, and absent unless activated."""
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    api.Base.metadata.create_all(connection)
    MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    connection.commit()
