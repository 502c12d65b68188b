"""`pytest --treeschool NOTEBOOK`: the hidden checks, as one test for each exercise.

pytest loads this in every project, so the grader is imported only when it is asked for.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--treeschool", action="store_true", help="run the hidden checks on treeschool notebooks"
    )


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.Collector | None:
    if parent.config.getoption("treeschool") and ".ipynb" in file_path.name.lower():
        return NotebookFile.from_parent(parent, path=file_path)
    return None


class NotebookFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from treeschool.course.self_check import check_notebook
        from treeschool.errors import TreeschoolError

        try:
            result = check_notebook(self.path)
        except TreeschoolError as problem:
            raise self.CollectError(str(problem)) from None
        if result.score is None:
            raise self.CollectError(str(result))
        for exercise in result.exercises:
            failure = "" if exercise.passed else str(exercise)
            yield ExerciseItem.from_parent(self, name=exercise.name, failure=failure)


class ExerciseItem(pytest.Item):
    def __init__(self, *, failure: str, **options: Any) -> None:
        super().__init__(**options)
        self._failure = failure

    def runtest(self) -> None:
        if self._failure:
            pytest.fail(self._failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
