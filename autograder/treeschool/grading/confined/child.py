"""Run one job, inside the walls."""

import __future__

import ast
import builtins
import json
import marshal
import os
import pickle
import random
import signal
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from treeschool_kit.calls import Call, Outcome, failed, perform
from treeschool_kit.libraries import Inert, numpy_only
from treeschool_kit.plain import ResultTooLarge
from treeschool_kit.verdicts import STOPPED

from .job import STARTED, Job, Step

MISSING = "Missing"
STANDARD_LIBRARY = [
    folder
    for folder in sys.path
    if folder.startswith(sysconfig.get_path("stdlib")) and "-packages" not in folder
]
# A notebook's own built-in functions, and those that would wait for a person.
NOTEBOOK_BUILTINS = ("display", "get_ipython", "breakpoint", "help")


def prepare_interpreter() -> None:
    """Make this interpreter look like a quiet kernel. Forks inherit the result."""
    for name in NOTEBOOK_BUILTINS:
        setattr(builtins, name, Inert())
    builtins.input = lambda prompt="": ""
    time.sleep = lambda seconds: None
    sys.setrecursionlimit(3000)
    # Code that ignores the generator it was given must still get the same feedback every time.
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


class Child:
    def __init__(self, job: Job, reply: int) -> None:
        self._job, self._reply = job, reply
        module = sys.modules["__main__"] = ModuleType("__main__")
        self._namespace = vars(module)
        self._namespace["np"] = np
        self._seconds = 0.0

    def run(self) -> None:
        job = self._job
        for name, content in job.files.items():
            Path(name).write_bytes(content)
        calls = [pickle.loads(call) for call in job.calls]
        if job.stand_ins:
            models: dict[str, Any] = {"np": np}
            exec(marshal.loads(job.stand_ins.code), models)
            for name in job.stand_ins.names:
                self._namespace[name] = partial(
                    _in_container, job.stand_ins.container, models[name]
                )
        if not job.test:
            # NumPy tries optional imports, and copes with "not found" but not with "denied".
            sys.path[:] = STANDARD_LIBRARY
        random.seed(0)
        sys.stderr = sys.stdout
        signal.signal(signal.SIGPROF, self._out_of_time)
        os.write(self._reply, STARTED + b"\n")
        with numpy_only(self._namespace, or_any_library=bool(job.test)):
            results = [self._timed(job.step_seconds, self._run_step, step) for step in job.steps]
            # Cells are often run out of order, so a name may come from further down.
            too_early = [s for s, result in zip(job.steps, results) if result.error == "NameError"]
            if self._timed(job.step_seconds, self._find_function, too_early).error:
                return
            function = self._run_test if job.test else self._namespace[job.name]
            for call in calls:
                self._timed(job.seconds, self._call, function, call)

    def _timed(self, seconds: float, action: Callable[..., Outcome], *args: Any) -> Outcome:
        self._seconds = seconds
        signal.setitimer(signal.ITIMER_PROF, seconds)
        # No handler runs during a long call into C. This timer has none, and ends the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds + 0.1)
        outcome = action(*args)
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if outcome.error == "MemoryError":
            self._stop("ran out of memory", outcome.place)
        if outcome.error == ResultTooLarge.__name__:
            self._stop(outcome.message, outcome.place)
        self._send(outcome)
        return outcome

    def _run_step(self, step: Step) -> Outcome:
        tools = {
            name: value
            for name, value in self._namespace.items()
            if not self._job.everything and (callable(value) or isinstance(value, ModuleType))
        }
        try:
            exec(_compile(_positioned(step), step.cell, "exec"), self._namespace)
        except BaseException as problem:
            return failed(problem, self._locate(problem))
        finally:
            # Scratch work such as `np = n * p` does not take a module or a function away.
            for name, tool in tools.items():
                now = self._namespace.get(name)
                if not callable(now) and not isinstance(now, ModuleType):
                    self._namespace[name] = tool
        return Outcome()

    def _find_function(self, too_early: list[Step]) -> Outcome:
        for step in too_early:
            self._run_step(step)
        found = self._job.test or callable(self._namespace.get(self._job.name))
        return Outcome() if found else Outcome(error=MISSING)

    def _call(self, function: Callable[..., Any], call: Call) -> Outcome:
        return perform(function, call, self._locate)

    def _run_test(self) -> float | None:
        """Run an ordinary test cell. As in nbgrader, a number at its end is partial credit."""
        assert self._job.test
        cell = self._job.test.cell
        tree = ast.parse(self._job.test.source)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(_compile(tree, cell, "exec"), self._namespace)
        if isinstance(last, ast.Expr):
            value = eval(_compile(ast.Expression(last.value), cell, "eval"), self._namespace)
            if isinstance(value, int | float | np.number) and not isinstance(value, bool):
                return float(value)
        return None

    def _out_of_time(self, signal_number: int, frame: FrameType | None) -> None:
        # An exception could be swallowed by a bare `except`, so the process ends here.
        frames = reversed(list(traceback.walk_stack(frame)))
        self._stop(f"ran out of time ({self._seconds:g} s of computing)", self._place(frames))

    def _stop(self, message: str, place: str) -> None:
        with suppress(BaseException):
            self._send(Outcome(error=STOPPED, message=message, place=place))
        os._exit(0)

    def _send(self, outcome: Outcome) -> None:
        os.write(self._reply, _dumps(vars(outcome)).encode() + b"\n")

    def _locate(self, problem: BaseException) -> str:
        return self._place(traceback.walk_tb(problem.__traceback__))

    def _place(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        """Name the innermost line that is the student's own."""
        for frame, line in reversed(list(frames)):
            # A jump at the end of a loop has no line of its own.
            line = line or _line_before(frame)
            for step in self._job.steps:
                lines = step.source.split("\n") if step.cell == frame.f_code.co_filename else []
                if 0 <= line - step.line < len(lines):
                    return f"{step.cell}, line {line}: {lines[line - step.line].strip()[:200]}"
        return ""


_dumps = json.JSONEncoder(separators=(",", ":")).encode


def _in_container(
    container: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Any:
    value = function(*args, **kwargs)
    if not container or not isinstance(value, np.ndarray | list | Iterator):
        return value
    value = value.tolist() if isinstance(value, np.ndarray) else list(value)
    makers: dict[str, Callable[[Any], Any]] = {"list": list, "array": np.array, "set": set}
    with suppress(TypeError, ValueError):
        return makers[container](value)
    return value


def _line_before(frame: FrameType) -> int:
    lines = [line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti]
    return lines[-1] if lines else 0


def _positioned(step: Step) -> str:
    return "\n" * (step.line - 1) + step.source


def _compile(source: Any, cell: str, mode: str) -> Any:
    # Annotations stay unevaluated, so one that names a missing import costs nothing.
    return compile(source, cell, mode, __future__.annotations.compiler_flag)
