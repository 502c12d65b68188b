"""What a graded cell calls when nbgrader runs it in a kernel, without our plug-in."""

from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from treeschool.course.self_check import paper_near
from treeschool.grading.grader import Marking
from treeschool.grading.paper import rubric_for
from treeschool.grading.reading import Cell, Notebook


def hidden_checks(assignment: str, name: str) -> float:
    """Grade the cells that this kernel has run. nbgrader reads the number as partial credit."""
    history = InteractiveShell.instance().history_manager
    assert history
    cells = [Cell(n, "code", text) for n, text in enumerate(history.input_hist_raw[1:], 1)]
    result = Marking(rubric_for(paper_near(Path.cwd(), assignment)), Notebook(cells)).exercise(name)
    print(result)
    return result.score
