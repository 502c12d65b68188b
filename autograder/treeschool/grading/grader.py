"""The grader: one function from a submission to a result."""

import pickle
from collections.abc import Iterator
from dataclasses import replace

from treeschool.errors import TreeschoolError
from treeschool.grading.confined.job import CONTAINERS, Job, StandIns, Step
from treeschool.grading.judging import NOT_STARTED, judge_exercise, unanswered
from treeschool.grading.paper import Paper, Rubric, rubric_for
from treeschool.grading.program import Program, Selection
from treeschool.grading.reading import Cell, Notebook, Unreadable, read_notebook
from treeschool.grading.result import ExerciseResult, Result, Status
from treeschool.grading.running import Runner
from treeschool.grading.sandbox import GraderFault, shared_sandbox
from treeschool.grading.statements import split_cell
from treeschool_kit.calls import Call
from treeschool_kit.verdicts import STOPPED, describe_error

STEP_SECONDS = 1.0
TEST_CELL_SECONDS = 10.0
MAX_NOTES = 20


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
        return Result(paper.assignment, Status.NEEDS_A_PERSON, f"{file_name} {problem}.")
    except TreeschoolError:
        raise
    except Exception as problem:
        shared_sandbox(paper.trust).close()
        return grader_fault(paper.assignment, problem)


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
        results += [self.test_cell(cell) for cell in self._rubric.test_cells]
        return Result(self._rubric.paper.assignment, Status.GRADED, "", results, self._notes())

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
            notes += self._syntax_errors(cells)
        return replace(result, notes=notes)

    def test_cell(self, cell: Cell) -> ExerciseResult:
        """Run a test cell of the instructor's own, by nbgrader's rules."""
        statements = split_cell(cell.source)
        test = Step("\n".join(statement.source for statement in statements), "test", 1)
        names = {name for statement in statements for name in statement.uses}
        points = float(cell.grading["points"])
        results = []
        for selection in self._program.readings(names, given_first=True):
            steps = [placed.step for placed in selection.statements]
            job = Job(
                cell.grade_id, steps, [pickle.dumps(Call(()))], TEST_CELL_SECONDS, TEST_CELL_SECONDS
            )
            job = replace(job, test=test, files=dict(self._rubric.paper.files))
            outcome = self._runner.run(job).outcomes[0]
            score, problem = points, ""
            if not outcome or outcome.error:
                score, problem = 0.0, describe_error(outcome) if outcome else "could not be run"
            elif isinstance(outcome.value, float) and not outcome.value >= points:
                score, problem = max(0.0, outcome.value), "earned part of the points"
            results.append(
                ExerciseResult(cell.grade_id, cell.grade_id, score, points, problem=problem)
            )
            if not problem:
                break
        return max(results, key=lambda result: result.score)

    def _require_this_assignment(self) -> None:
        ours, names = self._rubric.paper.assignment, self._rubric.points
        claimed = self._notebook.assignment
        answered = sum(map(self._program.binds, names))
        if claimed not in ("", ours) and answered * 2 <= len(names):
            raise Unreadable(f"is the notebook of another assignment, {claimed[:40]}")
        if names and not answered and not claimed:
            raise Unreadable(f"defines no function of {ours}, so it may be another assignment's")

    def _syntax_errors(self, cells: set[int]) -> list[str]:
        broken = [p for p in self._program.statements if p.statement.syntax_error and p.is_code]
        first_in_cell = {p.cell: p for p in reversed(broken) if p.cell in cells}
        errors = {cell: p.statement.syntax_error for cell, p in sorted(first_in_cell.items())}
        return [
            f"Python cannot read cell {cell}, {' -- '.join(error.splitlines())}. It was skipped."
            for cell, error in errors.items()
        ][:MAX_NOTES]

    def _notes(self) -> list[str]:
        notes = [*self._notebook.notes, *self._program.notes]
        for name in self._rubric.points:
            definition = self._program.definition(name)
            if not definition:
                continue
            cell = self._notebook.cells[definition.cell - 1]
            if len(self._program.definitions(name)) > 1:
                notes.append(f"{name} is defined more than once. Cell {cell.number} counts.")
            elif cell.grade_id != name:
                notes.append(f"{name} was found by its name, in cell {cell.number}.")
            if not definition.is_code:
                notes.append(f"Cell {cell.number} is not a code cell, but was read as one.")
        notes += self._syntax_errors({cell.number for cell in self._notebook.cells})
        for step, outcome in self._runner.failed_steps.items():
            if outcome.error != "NameError":
                what = describe_error(replace(outcome, place=""))
                notes.append(
                    f"The statement at {step.cell}, line {step.line} {what}. It was skipped."
                )
        return notes[:MAX_NOTES]
