"""The records that an exercise is written in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

import numpy as np

from treeschool_kit.calls import Probe
from treeschool_kit.rules import Close, Rule


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    probe: Probe | None = None
    rule: Rule | None = None

    def probed_by(self, probe: Probe) -> "Case":
        """Use this probe instead of the exercise's."""
        return replace(self, probe=probe)

    def judged_by(self, rule: Rule) -> "Case":
        """Use this rule instead of the one that the exercise's `expect` would give."""
        return replace(self, rule=rule)


Cases = Iterator[Case]
Group = Callable[[np.random.Generator], Cases]


def case(*args: Any, **kwargs: Any) -> Case:
    """One call of the student's function."""
    return Case(args, kwargs)


@dataclass(frozen=True)
class Mistake:
    """A wrong answer: the model answer with `edits` (old text to new), or with another `body`."""

    name: str
    advice: str
    edits: Mapping[str, str] = field(default_factory=dict)
    body: str = ""


def close_to_the_reference(right: Any, *args: Any, **kwargs: Any) -> Rule:
    return Close(right)


@dataclass(frozen=True, eq=False)
class Exercise:
    """All that grading needs besides the reference function.

    visible: the cases that students can run, by title.
    hidden: groups of cases. A group's docstring is its title. It earns an equal share of the
        points when all its cases pass.
    right_answers: functions written differently from the reference, which must get full marks.
    expect: makes a case's rule from the reference's outcome and the case's arguments.
    seconds: CPU time for one case.

    The prerequisites are the earlier exercises that an answer calls.
    """

    function: Callable[..., Any]
    points: float
    visible: Mapping[str, Case]
    hidden: Sequence[Group]
    hints: Sequence[str]
    mistakes: Sequence[Mistake]
    right_answers: Sequence[Callable[..., Any]]
    probe: Probe | None = None
    expect: Callable[..., Rule] = close_to_the_reference
    seconds: float = 2.0

    @property
    def name(self) -> str:
        return self.function.__name__


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    package: str
    exercises: tuple[Exercise, ...]

    @property
    def lesson(self) -> str:
        return files(self.package).joinpath("lesson.md").read_text(encoding="utf-8")

    @property
    def exercise_names(self) -> tuple[str, ...]:
        return tuple(exercise.name for exercise in self.exercises)
