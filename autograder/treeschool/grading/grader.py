"""The grader: one function from a submission to a result."""

from collections.abc import Iterator
from dataclasses import replace

from treeschool.errors import TreeschoolError
from treeschool.grading.confined.job import CONTAINERS, Job, StandIns
from treeschool.grading.judging import judge_exercise, unanswered
from treeschool.grading.notes import submission_notes, syntax_errors
from treeschool.grading.ordinary_tests import OrdinaryTests
from treeschool.grading.paper import Paper, Rubric, rubric_for
from treeschool.grading.program import Program, Selection
from treeschool.grading.reading import Notebook, Unreadable, read_notebook
from treeschool.grading.result import ExerciseResult, Result, Status
from treeschool.grading.running import Runner
from treeschool.grading.sandbox import GraderFault, shared_sandbox
from treeschool_kit.lesson import NOT_STARTED
from treeschool_kit.verdicts import STOPPED, describe_error

STEP_SECONDS = 1.0


def grade(paper: Paper, submission: bytes | Notebook, file_name: str = "The file") -> Result:
    """Grade a notebook. Whatever it holds, the result has a status."""
    rubric = rubric_for(paper)
    try:
        notebook = read_notebook(submission) if isinstance(submission, bytes) else submission
        try:
            return Marking(rubric, notebook).result()
        except (GraderFault, OSError):
            shared_sandbox(paper.trust).close()
            return Marking(rubric, notebook).result()
    except Unreadable as problem:
        return unreadable(paper.assignment, file_name, problem)
    except TreeschoolError:
        raise
    except Exception as problem:
        shared_sandbox(paper.trust).close()
        return grader_fault(paper.assignment, problem)


def unreadable(assignment: str, file_name: str, problem: Unreadable) -> Result:
    return Result(assignment, Status.NEEDS_A_PERSON, f"{file_name} {problem}.")


def grader_fault(assignment: str, problem: BaseException) -> Result:
    cause = str(problem).rstrip(".") or type(problem).__name__
    reason = f"The grader failed, not the student: {cause}. Grade again."
    return Result(assignment, Status.NEEDS_A_PERSON, reason)


class Marking:
    """One submission on its way through the rubric."""

    def __init__(self, rubric: Rubric, notebook: Notebook) -> None:
        self._rubric, self._notebook = rubric, notebook
        self._runner = Runner(shared_sandbox(rubric.paper.trust))
        self._program = Program(notebook.cells, rubric.exercises, rubric.given)
        self._results: dict[str, ExerciseResult] = {}
        self._never_returns: set[str] = set()

    def result(self) -> Result:
        self._require_this_assignment()
        results = [self.exercise(name) for name in self._rubric.points]
        rubric, notebook = self._rubric, self._notebook
        if rubric.test_cells:
            results += OrdinaryTests(rubric, notebook.cells, self._runner).results()
        notes = submission_notes(notebook, self._program, rubric.points, self._runner.failed_steps)
        return Result(rubric.paper.assignment, Status.GRADED, "", results, notes)

    def exercise(self, name: str, stand_ins: bool = True) -> ExerciseResult:
        if name not in self._results:
            self._results[name] = self._best_attempt(name, stand_ins)
        return self._results[name]

    def _best_attempt(self, name: str, use_stand_ins: bool) -> ExerciseResult:
        points = self._rubric.points.get(name, 1.0)
        definition = self._program.definition(name)
        readings = self._program.readings([name])
        if not self._program.binds(name):
            return unanswered(name, points, f"No function called {name} was found.")
        if definition and definition.statement.syntax_error:
            error = f"cell {definition.cell}, {definition.statement.syntax_error}"
            return unanswered(name, points, error)
        is_stub = bool(definition and definition.statement.is_stub)
        if is_stub and sum(name in p.statement.binds for p in readings[-1].statements) == 1:
            return unanswered(name, points, NOT_STARTED)
        order = list(self._rubric.exercises)
        called = [e for e in order[: order.index(name)] if any(e in r.names for r in readings)]
        failed = tuple(e for e in called if use_stand_ins and not self.exercise(e).passed)
        results = []
        for selection, stand_ins, container in self._attempts(name, readings, failed):
            results.append(self._attempt(name, points, selection, stand_ins, container))
            if results[-1].passed:
                return results[-1]
        return max(results, key=lambda result: result.score)

    def _attempts(
        self, name: str, readings: list[Selection], failed: tuple[str, ...]
    ) -> Iterator[tuple[Selection, tuple[str, ...], str]]:
        """Every fair way to run an answer, without waiting for one endless loop many times."""
        helped = self._program.readings([name], failed) if failed else []
        # The answer was written for whatever container the student's own function returns.
        for container in ("", *CONTAINERS):
            for reading in helped:
                yield reading, failed, container
            if name in self._never_returns:
                break
        if not self._never_returns.intersection(failed):
            for reading in readings:
                yield reading, (), ""
        if name not in self._never_returns:
            for reading in self._program.top_to_bottom(readings[-1], failed):
                yield reading, failed, ""

    def _attempt(
        self,
        name: str,
        points: float,
        selection: Selection,
        stand_ins: tuple[str, ...],
        container: str,
    ) -> ExerciseResult:
        rubric, key = self._rubric, self._rubric.key(name)
        steps = [placed.step for placed in selection.statements]
        job = Job(name, steps, rubric.calls(name), key.exercise.seconds, STEP_SECONDS)
        job = replace(job, everything=selection.everything)
        if stand_ins:
            job = replace(
                job, stand_ins=StandIns(stand_ins, rubric.stand_in_code(stand_ins), container)
            )
        run = self._runner.run(job, [key.visible, *key.groups.values()])
        if run.found:
            if all(outcome.error == STOPPED for outcome in run.outcomes if outcome):
                self._never_returns.add(name)
            result = judge_exercise(key, points, run.outcomes)
        else:
            errors = [self._runner.failed_steps[s] for s in steps if s in self._runner.failed_steps]
            cause = f" Its cell {describe_error(errors[-1])}" if errors else ""
            result = unanswered(name, points, f"{name} is not a function.{cause}")
        notes = [
            f"Your {earlier} does not pass, so a right one stood in for it here."
            for earlier in stand_ins
        ]
        if not result.passed:
            cells = {placed.cell for placed in selection.statements}
            notes += syntax_errors(self._program, cells)
        return replace(result, notes=notes)

    def _require_this_assignment(self) -> None:
        ours, names = self._rubric.paper.assignment, self._rubric.points
        claimed = self._notebook.assignment
        answered = sum(map(self._program.binds, names))
        if claimed not in ("", ours) and answered * 2 <= len(names):
            raise Unreadable(f"is the notebook of another assignment, {claimed[:40]}")
        if names and not answered and not claimed:
            raise Unreadable(f"defines no function of {ours}, so it may be another assignment's")
