from typing import Any

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Case, Exercise, case
from treeschool_kit.data import ten_students
from treeschool_kit.probes.cart import SameRules
from treeschool_kit.rules import AnyOrder, OneOf

from . import cases, mistakes, right_answers
from .cases import any_miss, leaf, node
from .rules import best_cut, right_tree


def column(*values: float) -> np.ndarray:
    return np.array(values, dtype=float)[:, None]


def any_commonest(right: Any, y: np.ndarray) -> OneOf:
    return OneOf([label for label in np.unique(y).tolist() if sum(y == label) == sum(y == right)])


STUDENTS = ten_students()
LECTURE = np.column_stack([STUDENTS["hours"], STUDENTS["attendance"]]), STUDENTS["result"]
XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
EQUAL_ROWS = column(2, 2, 2), np.array([0, 1, 1])
CRITERIA_DIFFER = column(*range(8)), np.array([0, 0, 1, 0, 0, 1, 1, 0])
FOUR_PAIRS = column(*range(8)), np.repeat([0, 1, 4, 5], 2)
TENNIS = node(0, 0.5, node(1, 30.0, leaf("play"), leaf("swim")), leaf("stay in"))
STUMP = node(0, 2.0, leaf(0), leaf(1))
NAN = np.nan


def search_cases(criterion: str) -> dict[str, Case]:
    """With y of 0 and 1, these serve for classification and for regression."""
    return {
        "the best column is in the middle": case(
            np.array([[1.0, 9, 2], [2, 1, 1], [3, 8, 3], [4, 2, 4], [5, 3, 5]]),
            np.array([1, 0, 1, 0, 0]),
        ),
        "the first cut is the best": case(
            np.array([[3.0, 1], [5, 2], [1, 3], [4, 4], [2, 5]]), np.array([0, 0, 1, 0, 0])
        ),
        "sides of different sizes": case(column(*range(7)), np.array([0, 0, 0, 1, 0, 1, 1])),
        "equal values stay together": case(column(1, 2, 2, 2, 3), np.array([0, 0, 0, 1, 1])),
        "values close together": any_miss(
            column(0, 5.001, 5.002, 5.003, 5.004, 900), np.array([0, 0, 0, 1, 1, 1]), criterion
        ),
        "the best cut is not legal": case(
            column(1, 2, 3, 4, 5), np.array([1, 0, 0, 0, 0]), min_samples_leaf=2
        ),
        "no cut gains anything": case(*XOR),
        "no cut exists": case(*EQUAL_ROWS),
    }


GROWTH_CASES = {
    "the first cut gains nothing": case(*XOR),
    "equal rows with different y": case(*EQUAL_ROWS),
    "one leaf": case(column(1, 2, 3, 4), np.array([5, 7, 7, 12]), max_depth=0),
    "one question": case(*FOUR_PAIRS, max_depth=1),
    "two levels on both sides": case(*FOUR_PAIRS, max_depth=2),
    "a limit that is never reached": case(column(1, 2, 3), np.array([4, 4, 7]), max_depth=3),
}

EXERCISES = [
    Exercise(
        reference.majority_label,
        points=1,
        visible={
            "words": case(np.array(["Fail", "Pass", "Pass", "Pass", "Fail"])),
            "labels -1 and 1": case(np.array([1, -1, -1])),
            "three classes": case(np.array([7, 2, 7, 5, 7, 2, 5])),
            "the commonest is in the middle": case(np.array([9, 4, 4, 1])),
            "a tie": case(np.array([4, 8])),
        },
        hidden=cases.MAJORITY_LABEL,
        expect=any_commonest,
        hints=[
            "Count each label, as you did for entropy.",
            "`np.argmax` gives a position. Which array turns that position into a label?",
        ],
        mistakes=mistakes.MAJORITY_LABEL,
        right_answers=[right_answers.majority_by_counter, right_answers.majority_last_of_ties],
    ),
    Exercise(
        reference.best_split,
        points=5,
        visible={
            "the lecture's ten students": any_miss(*LECTURE, "entropy"),
            "three classes": any_miss(column(*range(6)), np.array([4, 4, 4, -1, 7, 7]), "entropy"),
            "by entropy": case(*CRITERIA_DIFFER),
            "by Gini impurity": case(*CRITERIA_DIFFER, criterion="gini"),
            **search_cases("entropy"),
        },
        hidden=cases.BEST_SPLIT,
        expect=lambda right, *args, **kwargs: best_cut(*args, **kwargs),
        hints=[
            "Write a small impurity helper inside your function. Then loop over the columns, and "
            "over the midpoints between each column's distinct values.",
            "Skip a cut that is not legal before you compare it with the best so far. The parent's "
            "impurity is the same for every cut, so you can just minimise the children's.",
            "Start with no best cut and an infinite cost, once, before all the loops. For speed, "
            "sort each column and keep running class counts.",
        ],
        mistakes=mistakes.BEST_SPLIT,
        right_answers=[right_answers.split_by_loops, right_answers.split_by_masks],
    ),
    Exercise(
        reference.grow_tree,
        points=5,
        visible={
            "the lecture's ten students": case(*LECTURE),
            **GROWTH_CASES,
            "by Gini impurity": case(*CRITERIA_DIFFER, criterion="gini", max_depth=1),
        },
        hidden=cases.GROW_TREE,
        expect=lambda right, *args, **kwargs: right_tree(*args, **kwargs),
        hints=[
            "Deal with the three reasons for a leaf first. `best_split` tells you about the third.",
            "Otherwise each side of the cut is a smaller problem of the same kind.",
            "A child has one level less to spend than its parent, unless there is no limit. "
            "Remember that `if max_depth:` treats 0 like None.",
        ],
        mistakes=mistakes.GROW_TREE,
        right_answers=[right_answers.grow_by_recursion, right_answers.grow_level_by_level],
    ),
    Exercise(
        reference.predict_tree,
        points=3,
        visible={
            "the tennis tree": case(TENNIS, np.array([[0.0, 21], [1, 21], [0, 35]])),
            "a leaf that holds 0": case(STUMP, column(3, 1)),
            "a row on the threshold": case(node(0, 2.0, leaf(4), leaf(5)), column(2, 3)),
            "one leaf": case(leaf(3), column(1, 2)),
        },
        hidden=cases.PREDICT_TREE,
        hints=[
            "Solve it for one row: start at the root, and step down until the node is a leaf.",
            "Tell a leaf by the keys that it has, not by whether its value is true.",
            "Collect the answers in a list. An array made in advance may be of the wrong type.",
        ],
        mistakes=mistakes.PREDICT_TREE,
        right_answers=[right_answers.predict_by_recursion, right_answers.predict_by_masks],
    ),
    Exercise(
        reference.tree_rules,
        points=2,
        visible={
            "one question": case(STUMP),
            "the tennis tree": case(TENNIS),
            "one leaf": case(leaf(3)),
        },
        hidden=cases.TREE_RULES,
        expect=lambda right, tree: SameRules(right),
        hints=[
            "Suppose that you had the rules of both children. What is each of them missing?",
            "If you carry the path down instead, give each child a list of its own.",
        ],
        mistakes=mistakes.TREE_RULES,
        right_answers=[right_answers.rules_from_below, right_answers.rules_by_backtracking],
    ),
    Exercise(
        reference.possible_labels,
        points=2,
        visible={
            "the gap is never asked about": case(TENNIS, np.array([1.0, NAN])),
            "the temperature is missing": case(TENNIS, np.array([0.0, NAN])),
            "the rain is missing": case(TENNIS, np.array([NAN, 30.0])),
            "both ways agree": case(node(0, 2.0, leaf(0), leaf(0)), np.array([NAN])),
        },
        hidden=cases.POSSIBLE_LABELS,
        expect=lambda right, tree, row: AnyOrder(right),
        hints=[
            "This is prediction with a third case at each question. NaN is not equal to anything, "
            "itself included, so NumPy has a function to test for it.",
            "A set keeps each label once, and two sets can be joined.",
        ],
        mistakes=mistakes.POSSIBLE_LABELS,
        right_answers=[right_answers.labels_by_recursion, right_answers.labels_by_rules],
    ),
    Exercise(
        reference.fill_missing,
        points=1,
        visible={
            "one column": case(column(NAN, 50), column(1, 2, 9)),
            "a median for each column": case(
                np.array([[NAN, 0], [4, NAN]]), np.array([[1.0, 10], [2, 90], [9, 20]])
            ),
            "a gap in the training rows": case(column(NAN), column(1, NAN, 2, 4, 13)),
        },
        hidden=cases.FILL_MISSING,
        hints=[
            "Find one number for each column first. Several NumPy summaries have a twin that "
            "skips NaN.",
            "Then put those numbers into the gaps of a copy of X.",
        ],
        mistakes=mistakes.FILL_MISSING,
        right_answers=[right_answers.fill_by_loops, right_answers.fill_by_columns],
    ),
    Exercise(
        reference.one_hot,
        points=1,
        visible={
            "three islands": case(
                np.array(["Dream", "Biscoe", "Dream", "Torgersen"]),
                np.array(["Biscoe", "Dream", "Torgersen"]),
            ),
            "the order given": case(np.array([1, 7, 7]), np.array([7, 1])),
            "an unknown value": case(np.array(["male", "", "male"]), np.array(["female", "male"])),
        },
        hidden=cases.ONE_HOT,
        hints=[
            "Each column of the result answers one yes-or-no question about all the rows.",
            "Take the columns from `categories`, not from the values that happen to occur.",
        ],
        mistakes=mistakes.ONE_HOT,
        right_answers=[right_answers.encode_by_loops, right_answers.encode_by_columns],
    ),
]
