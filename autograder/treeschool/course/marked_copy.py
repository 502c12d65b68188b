"""The notebook that formgrader and the feedback page show.

It is the student's own, with each graded cell once and the result under it. Its text never comes
from the source notebook, so it cannot show a hidden test or a model answer.
"""

import json
from dataclasses import dataclass, replace
from itertools import pairwise

from treeschool.course.safe_cells import Json, code_cell, printed, safe_cell
from treeschool.errors import TreeschoolError
from treeschool.grading.grader import grade, unreadable
from treeschool.grading.paper import ROLES, Paper, Rubric, code_version, rubric_for
from treeschool.grading.program import Program
from treeschool.grading.reading import Cell, Notebook, Unreadable, read_notebook
from treeschool.grading.result import Result, Status
from treeschool_kit.show import printable

UNTOUCHED = ("", "YOUR ANSWER HERE", "# YOUR CODE HERE\nraise NotImplementedError()")
# nbgrader's pages would run a table's columns together, and hide the arrow that opens a hint.
STYLE = """<style>.rendered_html td, .rendered_html th { padding: 2px 10px }
.rendered_html summary { display: list-item }</style>"""
NOT_FOUND = "This cell was not found in the submission. The answer may stand elsewhere in it."


@dataclass(frozen=True)
class Marked:
    """`unanswered` are the ids of the answer cells that the student left as they were."""

    result: Result
    notebook: bytes = b""
    unanswered: frozenset[str] = frozenset()


def mark(
    version: str, paper: Paper, file_name: str, content: bytes, notes: tuple[str, ...]
) -> Marked:
    """All the work on one submission that needs no course folder. Workers run this."""
    if version != code_version():
        raise TreeschoolError(
            f"A worker has another version of treeschool or NumPy: {code_version()}, not "
            f"{version}. Install the same versions on every worker, and restart them."
        )
    try:
        notebook = read_notebook(content)
    except Unreadable as problem:
        return Marked(unreadable(paper.assignment, file_name, problem))
    result = grade(paper, notebook, file_name)
    if result.status != Status.GRADED:
        return Marked(result)
    return _marked(rubric_for(paper), notebook, replace(result, notes=[*notes, *result.notes]))


def _marked(rubric: Rubric, notebook: Notebook, result: Result) -> Marked:
    wanted = [cell for cell in rubric.cells if any(cell.grading.get(role) for role in ROLES)]
    found, unanswered = _find_cells(rubric, notebook, wanted)
    # Each cell has a place; one that has to be put back follows the graded cell before it.
    placed: dict[tuple[int, int], Json] = {(c.number, 0): safe_cell(c) for c in notebook.cells}
    feedback = {exercise.cell: exercise for exercise in result.exercises}
    notes, place = list(result.notes), (0, 0)
    for given in wanted:
        own = found.get(given.grade_id)
        if own:
            place = (own.number, 0)
        else:
            place = (place[0], place[1] + 1) if place[0] else (len(notebook.cells), 1)
            text = f"# {given.grade_id}" if given.kind == "code" else NOT_FOUND
            own = Cell(0, given.kind, text)
            if given.grade_id not in rubric.exercises:
                notes.append(f"The cell {given.grade_id} was missing, and was put back.")
        while place[1] and place in placed:
            place = (place[0], place[1] + 1)
        cell = placed[place] = safe_cell(own, given.kind)
        cell["metadata"] = {"nbgrader": given.grading}
        if exercise := feedback.get(given.grade_id):
            score: Json = {"data": {"text/plain": repr(exercise.score)}, "execution_count": None}
            score |= {"metadata": {}, "output_type": "execute_result"}
            cell["outputs"] = [printed(f"{exercise}\n"), score]
    if notes:
        placed[0, 0] = code_cell("# Notes from the grader", [printed(printable("\n".join(notes)))])
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    cells = [placed[place] for place in sorted(placed)]
    cells.append({"cell_type": "markdown", "metadata": {}, "source": STYLE})
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return Marked(replace(result, notes=notes), json.dumps(document).encode(), unanswered)


def _find_cells(
    rubric: Rubric, notebook: Notebook, wanted: list[Cell]
) -> tuple[dict[str, Cell], frozenset[str]]:
    """Match each graded or answer cell with one of the student's, where there is one."""
    program = Program(notebook.cells, rubric.exercises)
    lesson = {*UNTOUCHED, *(cell.source.strip() for cell in rubric.cells)}
    added = [c for c in notebook.cells if not c.grade_id and c.source.strip() not in lesson]
    found: dict[str, Cell] = {}
    unanswered, taken = set(), set()
    for given in sorted(wanted, key=lambda cell: cell.grade_id not in rubric.exercises):
        name = given.grade_id
        definition = program.definition(name) if name in rubric.exercises else None
        if definition:
            matches = [notebook.cells[definition.cell - 1]]
        else:
            matches = _matches(given, rubric, notebook)
        matches = [cell for cell in matches if cell.number not in taken]
        if not matches:
            continue
        own = found[name] = max(
            matches, key=lambda c: (c.source.strip() not in UNTOUCHED, c.number)
        )
        taken.add(own.number)
        if definition.statement.is_stub if definition else _is_blank(own, added):
            unanswered.add(name)
    return found, frozenset(unanswered)


def _is_blank(answer: Cell, added: list[Cell]) -> bool:
    """Some students leave the answer cell alone, and write in another."""
    elsewhere = any(cell.kind != "code" or cell.number >= answer.number - 1 for cell in added)
    return answer.source.strip() in UNTOUCHED and not elsewhere


def _matches(given: Cell, rubric: Rubric, notebook: Notebook) -> list[Cell]:
    cells = notebook.cells
    by_id = [c for c in cells if c.grade_id == given.grade_id or (c.id and c.id == given.id)]
    if by_id or given.number == 1:
        return by_id
    if not given.grading.get("solution"):
        first_line = given.source.partition("\n")[0]
        return [cell for cell in cells if cell.source.partition("\n")[0] == first_line]
    question = rubric.cells[given.number - 2].source.strip()
    return [after for cell, after in pairwise(cells) if cell.source.strip() == question]
