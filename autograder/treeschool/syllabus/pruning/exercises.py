from typing import Any

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.probes.pruning import widest_gap
from treeschool_reference.flat import Tree

from . import cases, mistakes, right_answers, rules


def _node(threshold: float, left: Any, right: Any, feature: int = 0) -> Tree:
    left, right = (side if isinstance(side, dict) else {"value": side} for side in (left, right))
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def _rows(x: list[int], letters: str) -> tuple[np.ndarray, np.ndarray]:
    return np.array(x, dtype=float)[:, None], np.array(list(letters), dtype=str)


# The lesson's worked example.
TREE = _node(5.5, _node(2.5, "a", _node(3.5, "b", "a")), "b")
TRAIN = _rows([1, 2, 3, 4, 5, 6, 7, 8], "aabaabbb")
VALIDATION = _rows([2, 3, 4, 6, 8], "aaabb")
SPREAD = _rows(*cases.SMALL_SIDE)
MIRRORED = np.array(cases.MIRRORED[0], dtype=float), np.array(list(cases.MIRRORED[1]))
HOURS = np.array([7, 3, 6, 2, 8, 4, 7, 3, 9, 2])

EXERCISES = [
    Exercise(
        reference.count_leaves,
        points=1,
        visible={
            "the lesson's tree": case(TREE),
            "one leaf": case({"value": "a"}),
            "leaves that hold 0": case(_node(1.5, 0, _node(4.5, 1, 0))),
        },
        hidden=cases.COUNT_LEAVES,
        hints=[
            "A node is a leaf when it has no left child.",
            "If you knew the answer for each of a node's children, what would the node's be?",
        ],
        mistakes=mistakes.COUNT_LEAVES,
        right_answers=[right_answers.leaves_by_recursion, right_answers.leaves_by_levels],
    ),
    Exercise(
        reference.count_errors,
        points=2,
        visible={
            "the lesson's training rows": case(TREE, *TRAIN),
            "the lesson's validation rows": case(TREE, *VALIDATION),
            "rows on the threshold of column 1": case(
                _node(2.0, 0, 1, feature=1),
                np.array([[9.0, 2.0], [9.0, 2.0], [0.0, 3.0], [9.0, 1.0], [9.0, 1.0]]),
                np.array([0, 0, 1, 1, 0]),
            ),
            "no rows": case(TREE, *_rows([], "")),
        },
        hidden=cases.COUNT_ERRORS,
        hints=[
            "At a leaf, compare the labels of the rows that got there with its value.",
            "At an inner node, divide the rows with a mask, and let each child count its own.",
        ],
        mistakes=mistakes.COUNT_ERRORS,
        right_answers=[right_answers.errors_by_row, right_answers.errors_by_masks],
    ),
    Exercise(
        reference.legal_cuts,
        points=2,
        visible={
            "ten students, four a side": case(HOURS, np.array([2.5, 3.5, 5, 6.5, 7.5, 8.5]), 4),
            "thresholds on the values": case(np.array([1, 2, 3]), np.array([1.0, 2.0, 3.0]), 1),
            "none legal": case(np.array([1, 2, 3]), np.array([1.5, 2.5]), 2),
        },
        hidden=cases.LEGAL_CUTS,
        hints=[
            "For one threshold, summing a mask counts the rows that go left.",
            "All other rows go right. It is the smaller side that decides.",
        ],
        mistakes=mistakes.LEGAL_CUTS,
        right_answers=[right_answers.legal_by_loop, right_answers.legal_by_rank],
    ),
    Exercise(
        reference.grow_limited,
        points=5,
        visible={
            "no limits": case(*_rows([0, 1, 2, 9, 11], "baabb"), widest_gap),
            "depth 0": case(*_rows([0, 2, 9], "abb"), widest_gap, max_depth=0),
            "depth 2": case(*SPREAD, widest_gap, max_depth=2),
            "six rows to split": case(*SPREAD, widest_gap, min_samples_split=6),
            "three rows a leaf": case(*SPREAD, widest_gap, min_samples_leaf=3),
            "a gain above 0.4": case(*SPREAD, widest_gap, min_gain=0.4),
            "a gain above 0": case(*_rows([0, 1, 2], "abb"), widest_gap, min_gain=0.0),
        },
        hidden=cases.GROW_LIMITED,
        hints=[
            "Start from your tree grower. Three of the five tests can be made before the search.",
            "`min_samples_leaf` needs no test of yours: hand it to `find_split`.",
            "Both children need every limit, and to know how deep they are. 0 is not None.",
        ],
        mistakes=mistakes.GROW_LIMITED,
        right_answers=[right_answers.limited_by_recursion, right_answers.limited_by_queue],
        expect=rules.any_tied_label,
    ),
    Exercise(
        reference.grow_best_first,
        points=4,
        visible={
            "one leaf": case(*_rows([0, 2, 9], "abb"), widest_gap, max_leaves=1),
            "more rows beat more gain": case(*SPREAD, widest_gap, max_leaves=3),
            "more gain beats more rows": case(
                *_rows([0, 2, 4, 20, 29], "abaab"), widest_gap, max_leaves=3
            ),
            "two leaves tie": case(*MIRRORED, widest_gap, max_leaves=3),
            "a budget to spare": case(*_rows([0, 1, 2], "abb"), widest_gap, max_leaves=9),
        },
        hidden=cases.GROW_BEST_FIRST,
        hints=[
            "Recursion finishes one side before it looks at the other, so use a loop.",
            "Keep a list of the leaves that can be split, each with its rows, cut and worth.",
            "A parent holds the very dict of its child. Change that dict, and the tree grows.",
        ],
        mistakes=mistakes.GROW_BEST_FIRST,
        right_answers=[right_answers.best_first_by_heap, right_answers.best_first_by_rescanning],
        expect=rules.any_best_first_order,
    ),
    Exercise(
        reference.prune_tree,
        points=6,
        visible={
            "the lesson's example": case(TREE, *TRAIN, *VALIDATION),
            "every question helps": case(TREE, *TRAIN, *_rows([1, 3, 5, 7], "abab")),
            "no question helps": case(
                _node(1.5, "a", "b"), *_rows([1, 2, 3], "abb"), *_rows([1, 2, 3], "baa")
            ),
            "an unreached subtree": case(
                _node(4.5, _node(1.5, "b", "a"), "b"),
                *_rows([1, 2, 3, 4, 5], "baaab"),
                *_rows([6], "b"),
            ),
            "children first": case(
                _node(4.5, _node(1.5, "b", "a"), "b"),
                *_rows([1, 2, 3, 4, 5], "baaab"),
                *_rows([1, 1, 6], "aab"),
            ),
            "a whole subtree at once": case(
                _node(4.5, _node(1.5, "b", "a"), "b"),
                *_rows([1, 2, 3, 4, 5], "baaab"),
                *_rows([1, 5, 6], "baa"),
            ),
        },
        hidden=cases.PRUNE_TREE,
        hints=[
            "A node's question divides both sets of rows. Prune each child with its share of each.",
            "Build a new dict from the two pruned children, so that the given tree stays as it is.",
            "You now have two trees for this node, one a leaf. `count_errors` compares them.",
        ],
        mistakes=mistakes.PRUNE_TREE,
        right_answers=[right_answers.prune_by_recursion, right_answers.prune_by_trying],
        expect=rules.any_tied_label_after_pruning,
    ),
]
