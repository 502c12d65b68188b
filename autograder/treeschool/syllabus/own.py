"""Load the exercises that an instructor adds to an assignment, or mends in it."""

import linecache
import sys
import traceback
import zlib
from dataclasses import replace
from types import ModuleType

from treeschool.errors import TreeschoolError
from treeschool.syllabus.records import Assignment, Exercise


def with_own_exercises(assignment: Assignment, text: str) -> Assignment:
    """Run the text of `exercises/A.py`. An exercise with a built-in one's name replaces it."""
    if not text:
        return assignment
    shown = f"exercises/{assignment.name}.py"
    # The text may have come from another machine, so it is never read from a file here.
    module = ModuleType(f"own_exercises_{zlib.crc32(text.encode())}")
    module.__file__ = filename = f"{shown} ({module.__name__})"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    sys.modules[module.__name__] = module
    try:
        exec(compile(text, filename, "exec"), vars(module))
    except Exception as problem:
        steps = traceback.extract_tb(problem.__traceback__)
        lines = [step.lineno for step in steps if step.filename == filename]
        line = lines[-1] if lines else getattr(problem, "lineno", 1)
        message = getattr(problem, "msg", problem)
        raise TreeschoolError(
            f"{shown}, line {line}: {type(problem).__name__}: {message}. Mend that line."
        ) from None
    own = getattr(module, "EXERCISES", None)
    if not isinstance(own, list | tuple) or not all(isinstance(e, Exercise) for e in own):
        raise TreeschoolError(f"{shown} must end with EXERCISES = [Exercise(...), ...].")
    by_name = {exercise.name: exercise for exercise in (*assignment.exercises, *own)}
    return replace(assignment, exercises=tuple(by_name.values()))
