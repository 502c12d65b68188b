"""The assignments. Each is a folder with a lesson, its exercises and their known mistakes."""

from importlib import import_module

from treeschool.errors import TreeschoolError
from treeschool.syllabus.records import Assignment, Case, Cases, Exercise, Mistake, case

__all__ = ["NAMES", "Assignment", "Case", "Cases", "Exercise", "Mistake", "case", "load"]

NAMES = (
    "01_entropy",
    "02_information_gain",
    "03_cart",
    "04_pruning",
    "05_regression_trees",
    "06_logistic_regression",
    "07_cross_validation",
    "08_bootstrap",
    "09_bagging",
    "10_random_forests",
    "11_boosting",
)


def load(name: str) -> Assignment:
    if name not in NAMES:
        raise TreeschoolError(f"There is no assignment {name!r}. Choose from {', '.join(NAMES)}.")
    folder = f"{__name__}.{name.partition('_')[2]}"
    return Assignment(name, folder, tuple(import_module(f"{folder}.exercises").EXERCISES))
