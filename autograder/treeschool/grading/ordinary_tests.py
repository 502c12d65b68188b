"""Run a test cell of the instructor's own, by nbgrader's rules."""

import pickle
from dataclasses import replace

from treeschool.grading.confined.job import Job, Step
from treeschool.grading.paper import Rubric
from treeschool.grading.program import Program, Selection
from treeschool.grading.reading import Cell
from treeschool.grading.result import ExerciseResult
from treeschool.grading.running import Runner
from treeschool.grading.statements import split_cell
from treeschool_kit.calls import Call
from treeschool_kit.verdicts import describe_error

SECONDS = 10.0


class OrdinaryTests:
    def __init__(self, rubric: Rubric, cells: list[Cell], runner: Runner) -> None:
        self._rubric, self._runner = rubric, runner
        # A test stands where the student's copy does, or at the end, and has the instructor's text.
        tests = {test.grade_id: test for test in rubric.test_cells}
        cells = [
            replace(tests[c.grade_id], number=c.number) if c.grade_id in tests else c for c in cells
        ]
        deleted = [t for t in tests.values() if all(c.grade_id != t.grade_id for c in cells)]
        cells += [replace(test, number=n) for n, test in enumerate(deleted, len(cells) + 1)]
        self._places = {cell.grade_id: cell.number for cell in cells if cell.grade_id in tests}
        self._cells = cells

    def results(self) -> list[ExerciseResult]:
        return [self._best_attempt(test) for test in self._rubric.test_cells]

    def _best_attempt(self, test: Cell) -> ExerciseResult:
        place = self._places[test.grade_id]
        others = [
            cell for cell in self._cells if cell.number < place or cell.grade_id not in self._places
        ]
        program = Program(others, self._rubric.exercises, self._rubric.given)
        names = {name for statement in split_cell(test.source) for name in statement.uses}
        readings = program.readings(names, given_first=True, place=place)
        results = []
        for selection in [*readings, *program.top_to_bottom(readings[-1], place=place)]:
            results.append(self._attempt(test, selection))
            if results[-1].passed:
                break
        return max(results, key=lambda result: result.score)

    def _attempt(self, test: Cell, selection: Selection) -> ExerciseResult:
        source = "\n".join(statement.source for statement in split_cell(test.source))
        job = Job(
            test.grade_id,
            [placed.step for placed in selection.statements],
            [pickle.dumps(Call(()))],
            SECONDS,
            SECONDS,
            test=Step(source, "test", 1),
            files=dict(self._rubric.paper.files),
            everything=selection.everything,
        )
        outcome = self._runner.run(job).outcomes[0]
        points = score = float(test.grading["points"])
        problem = ""
        if not outcome or outcome.error:
            # The place could be a hidden line of an earlier test.
            problem = describe_error(replace(outcome, place="")) if outcome else "could not be run"
            score = 0.0
        elif isinstance(outcome.value, float) and not outcome.value >= points:
            score, problem = max(0.0, outcome.value), "earned part of the points"
        return ExerciseResult(test.grade_id, test.grade_id, score, points, problem=problem)
