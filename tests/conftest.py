import os
import shutil

import pytest
from hypothesis import settings

from classroom import A, run

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def blank_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank") / "ml101"
    run("treeschool", "init", folder, "--only", A, cwd=folder.parent)
    return folder


@pytest.fixture
def course(blank_course, tmp_path):
    """The folder of a fresh course with the first assignment."""
    return shutil.copytree(blank_course, tmp_path / "my course")
