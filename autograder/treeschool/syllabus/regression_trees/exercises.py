from typing import Any

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool.syllabus.cart.cases import leaf, node
from treeschool.syllabus.cart.exercises import GROWTH_CASES, column, search_cases
from treeschool.syllabus.cart.rules import best_cut, right_tree
from treeschool_kit.probes.cart import AnyMiss
from treeschool_kit.rules import Close, Rule

from . import cases, mistakes, right_answers
from .cases import ERROR, FAR


def any_best_cut(right: Any, X: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1) -> Rule:
    return best_cut(X, y, ERROR, min_samples_leaf)


def any_right_tree(right: Any, X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Rule:
    return right_tree(X, y, ERROR, max_depth)


HEIGHT, SNOW = column(200, 400, 600, 800, 1000, 1200), np.array([1.0, 3, 2, 10, 12, 20])
SNOW_TREE = node(0, 700.0, leaf(2.5), node(0, 1100.0, leaf(11.5), leaf(20.5)))

EXERCISES = [
    Exercise(
        reference.mean_leaf,
        points=1,
        visible={
            "the six villages": case(SNOW),
            "integers": case(np.array([1, 1, 2, 7])),
            "one row": case(np.array([2.5])),
        },
        hidden=cases.MEAN_LEAF,
        expect=lambda right, y: right_tree(np.zeros((len(y), 1)), y, ERROR, max_depth=0),
        hints=[
            "The derivation above says which number it is.",
            "Return a leaf that holds the number, in the format of the last assignments.",
        ],
        mistakes=mistakes.MEAN_LEAF,
        right_answers=[right_answers.leaf_by_loop, right_answers.leaf_with_its_size],
    ),
    Exercise(
        reference.squared_error,
        points=2,
        visible={
            "the six villages": case(SNOW),
            "the three high villages": case(SNOW[3:]),
            "one row": case(np.array([2.5])),
            "no rows": case(np.array([])),
            "far from zero": case(FAR + np.array([1, 5])).judged_by(AnyMiss(Close(4.0, 1e-4))),
        },
        hidden=cases.SQUARED_ERROR,
        hints=[
            "Deal with no rows first. Then take the distances, square them, and average.",
            "Subtract the mean before you square anything.",
        ],
        mistakes=mistakes.SQUARED_ERROR,
        right_answers=[right_answers.error_by_loop, right_answers.error_by_pairs],
    ),
    Exercise(
        reference.cut_errors,
        points=4,
        visible={
            "the six villages": case(SNOW),
            "integers, not in order": case(np.array([7, 0, 2, 1])),
            "one row": case(np.array([2.5])),
            "far from zero": case(FAR + np.array([0, 0, 3])).judged_by(
                AnyMiss(Close([1.5, 0.0], 1e-4))
            ),
        },
        hidden=cases.CUT_ERRORS,
        hints=[
            "The formula needs only the front's sum and size. The back's follow from the totals.",
            "`np.cumsum` gives every front's sum at once. Its last entry is no cut.",
            "Moving all the targets by the same amount changes no error. Move them near zero.",
        ],
        mistakes=mistakes.CUT_ERRORS,
        right_answers=[right_answers.errors_by_running_means, right_answers.errors_by_moments],
        seconds=3.0,
    ),
    Exercise(
        reference.best_regression_split,
        points=4,
        visible={
            "the six villages": case(HEIGHT, SNOW),
            **search_cases(ERROR),
            "errors are squared and weighted": case(
                column(*range(7)), np.array([6.0, 4, 2, 5, 7, 2, 4])
            ),
        },
        hidden=cases.BEST_SPLIT,
        expect=any_best_cut,
        hints=[
            "For each column, put the targets in that column's order and call `cut_errors`.",
            "Rule out the cuts between equal values, and those with too few rows on a side. There "
            "may be none left.",
            "Keep the best across all columns. Its threshold lies between two sorted values.",
        ],
        mistakes=mistakes.BEST_SPLIT,
        right_answers=[right_answers.split_by_rescanning, right_answers.split_by_sorted_pairs],
    ),
    Exercise(
        reference.grow_regression_tree,
        points=4,
        visible={"the six villages": case(HEIGHT, SNOW), **GROWTH_CASES},
        hidden=cases.GROW,
        expect=any_right_tree,
        hints=[
            "The plan is that of a classification tree. Only the leaf and the search differ.",
            "Test for equal targets exactly. `np.allclose` calls 1e9 and 1e9 + 5 equal.",
        ],
        mistakes=mistakes.GROW,
        right_answers=[right_answers.grow_by_recursion, right_answers.grow_mirrored],
    ),
    Exercise(
        reference.predict_regression_tree,
        points=2,
        visible={
            "three villages": case(SNOW_TREE, column(1500, 300, 900)),
            "integers in X": case(SNOW_TREE, np.array([[300], [900]])),
            "a row on the threshold": case(SNOW_TREE, column(700, 1100)),
            "a leaf that holds 0": case(node(0, 2.0, leaf(0.0), leaf(1.5)), column(3, 1)),
        },
        hidden=cases.PREDICT,
        hints=[
            "Walk each row down from the root. Or, for speed, send all the rows down together and "
            "divide them with a mask at each node.",
            "An array keeps the type that it was made with, and `np.zeros_like` copies the type.",
        ],
        mistakes=mistakes.PREDICT,
        right_answers=[right_answers.predict_row_by_row, right_answers.predict_both_sides],
    ),
    Exercise(
        reference.bias_and_variance,
        points=3,
        visible={
            "models that agree and are wrong": case(
                np.array([[3.0, 8], [3, 8], [3, 8]]), np.array([1.0, 10])
            ),
            "models that are right on average": case(
                np.array([[0.0, 7, 2], [2, 13, 2]]), np.array([1.0, 10, 2])
            ),
            "some of each": case(np.array([[1.0, 4], [5, 6]]), np.array([0.0, 7])),
        },
        hidden=cases.BIAS_AND_VARIANCE,
        hints=[
            "Start with the mean prediction at each test point. Which axis runs over the models?",
            "Square at each point first, and average over the points last.",
        ],
        mistakes=mistakes.BIAS_AND_VARIANCE,
        right_answers=[right_answers.parts_by_loop, right_answers.parts_by_subtraction],
    ),
]
