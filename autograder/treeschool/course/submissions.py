"""Find the notebook in a student's folder. Nothing there is ever changed."""

import hashlib
import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from treeschool.grading.reading import MAX_BYTES
from treeschool.grading.result import Status

NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")
PICTURES = (".png", ".jpg", ".jpeg")
MAX_PICTURE_BYTES = 20 * 2**20
MAX_FILES = 5000
MAX_DEPTH = 10


@dataclass(frozen=True)
class Submission:
    """`problem` is set when there is no notebook to grade. `extras` go beside the marked copy."""

    student: str
    file_name: str = ""
    content: bytes = b""
    timestamp: datetime | None = None
    extras: dict[str, bytes] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    problem: tuple[Status, str] | None = None

    def digest(self, checks: str) -> str:
        digest = hashlib.sha256(self.content)
        digest.update(
            ascii((checks, self.file_name, self.notes, self.problem, [*self.extras])).encode()
        )
        for content in self.extras.values():
            digest.update(content)
        return digest.hexdigest()


class NoNotebook(Exception):
    pass


def read_submission(folder: Path, assignment: str, student: str) -> Submission:
    try:
        files = _files(folder) if folder.exists() else []
        handed_in = [path for path in files if path.name not in NBGRADER_FILES]
        if not handed_in:
            return Submission(student, problem=(Status.MISSING, "Nothing was handed in."))
        path, notes = _choose(handed_in, folder, assignment)
        extras = _extras(files, folder)
        timestamp = _timestamp(extras.get("timestamp.txt", b""))
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, MAX_BYTES) + 1)
        return Submission(student, _names([path], folder), content, timestamp, extras, notes)
    except NoNotebook as problem:
        reason = str(problem)
    except OSError as problem:
        reason = f"{problem.filename} cannot be read: {problem.strerror}."
    return Submission(student, problem=(Status.NEEDS_A_PERSON, reason))


def _files(folder: Path) -> list[Path]:
    files: list[Path] = []
    waiting, seen = [(folder, 0)], 0
    while waiting:
        parent, depth = waiting.pop()
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            seen += 1
            if seen > MAX_FILES:
                raise NoNotebook(f"The folder has over {MAX_FILES} files. Leave only the notebook.")
            if entry.name.startswith(".") or entry.name in ("__MACOSX", "__pycache__"):
                continue
            if entry.is_dir(follow_symlinks=False) and depth < MAX_DEPTH:
                waiting.append((Path(entry), depth + 1))
            else:
                files.append(Path(entry))
    return files


def _choose(files: list[Path], folder: Path, assignment: str) -> tuple[Path, tuple[str, ...]]:
    wanted = f"{assignment}.ipynb"
    candidates = [path for path in files if _may_be_a_notebook(path)]
    for preferred in (
        [path for path in candidates if path == folder / wanted],
        [path for path in candidates if path.name.lower() == wanted],
        candidates,
    ):
        if len(preferred) == 1:
            break
    else:
        if candidates:
            names = _names(candidates, folder)
            raise NoNotebook(f"There are several notebooks: {names}. Name the right one {wanted}.")
        raise NoNotebook(f"There is no notebook, only {_names(files, folder)}. Ask for {wanted}.")
    path, notes = preferred[0], []
    if not _is_plain_file(path):
        # A link could lead to the solutions, or to a classmate's work.
        raise NoNotebook(
            f"{_names([path], folder)} is a link or a device. Ask for the file itself."
        )
    if path != folder / wanted:
        notes.append(f"The notebook was handed in as {_names([path], folder)}, not as {wanted}.")
    if others := [other for other in candidates if other != path]:
        notes.append(f"Other notebooks were not graded: {_names(others, folder)}.")
    return path, tuple(notes)


def _may_be_a_notebook(path: Path) -> bool:
    suffix = path.suffix.lower()
    if ".ipynb" in path.name.lower():
        return suffix not in (".pdf", ".html", ".zip", ".py") and ":" not in path.name[-16:]
    if suffix not in ("", ".json", ".txt") or not _is_plain_file(path):
        return False
    with path.open("rb") as file:
        start = file.read(4096)
    return b'"cells"' in start or b'"nbformat"' in start


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _extras(files: list[Path], folder: Path) -> dict[str, bytes]:
    extras, room = {}, MAX_PICTURE_BYTES
    for path in sorted(files, key=lambda path: path.name not in NBGRADER_FILES):
        wanted = path.name in NBGRADER_FILES or path.suffix.lower() in PICTURES
        if (
            wanted
            and path.parent == folder
            and _is_plain_file(path)
            and path.stat().st_size <= room
        ):
            extras[path.name] = path.read_bytes()
            room -= len(extras[path.name])
    return extras


def _timestamp(content: bytes) -> datetime | None:
    if not content:
        return None
    from nbgrader.utils import parse_utc  # Not at the top: Gradescope's host has no nbgrader.

    try:
        text = content.decode().strip()
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise NoNotebook("timestamp.txt holds no time. Mend it, or delete it.") from None


def _names(paths: list[Path], folder: Path) -> str:
    names = [os.fsencode(path.relative_to(folder)).decode(errors="replace") for path in paths[:8]]
    return ", ".join(names) + (", ..." if len(paths) > 8 else "")
