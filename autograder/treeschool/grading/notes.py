"""Say what the grader repaired or skipped."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from treeschool.grading.confined.job import Step
from treeschool.grading.program import Program
from treeschool.grading.reading import Notebook
from treeschool_kit.calls import Outcome
from treeschool_kit.verdicts import describe_error

MAX_NOTES = 20


def submission_notes(
    notebook: Notebook, program: Program, names: Iterable[str], failed: Mapping[Step, Outcome]
) -> list[str]:
    notes = [*notebook.notes, *program.notes, *_where_answers_were(notebook, program, names)]
    notes += syntax_errors(program, range(len(notebook.cells) + 1))
    for step, outcome in failed.items():
        # A statement that lacks a name is tried again after the others.
        if outcome.error != "NameError":
            what = describe_error(replace(outcome, place=""))
            notes.append(f"The statement at {step.cell}, line {step.line} {what}. It was skipped.")
    return notes[:MAX_NOTES]


def syntax_errors(program: Program, cells: Container[int]) -> list[str]:
    first_errors: dict[int, str] = {}
    for placed in program.statements:
        if placed.statement.syntax_error and placed.is_code and placed.cell in cells:
            first_errors.setdefault(placed.cell, placed.statement.syntax_error)
    return [
        f"Python cannot read cell {cell}, {' -- '.join(error.splitlines())}. It was skipped."
        for cell, error in first_errors.items()
    ][:MAX_NOTES]


def _where_answers_were(
    notebook: Notebook, program: Program, names: Iterable[str]
) -> Iterator[str]:
    for name in names:
        if definition := program.definition(name):
            cell = notebook.cells[definition.cell - 1]
            if len(program.definitions(name)) > 1:
                yield f"{name} is defined more than once. Cell {cell.number} counts."
            elif cell.grade_id != name:
                yield f"{name} was found by its name, in cell {cell.number}."
            if not definition.is_code:
                yield f"Cell {cell.number} is not a code cell, but was read as one."
