"""Growing and walking a tree as the lecture does it: one node and one row at a time.

These are the definitions, and the exercises' model answers. The public functions of the same names
take their contracts from here, and get the same results a whole level at a time.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .cuts import Split, best_regression_split, best_split, majority_label, mean_leaf
from .flat import Tree


def grow_nodes(
    X: np.ndarray,
    y: np.ndarray,
    max_depth: int | None,
    find_split: Callable[[np.ndarray, np.ndarray], Split | None],
    make_leaf: Callable[[np.ndarray], Tree],
) -> Tree:
    root: Tree = {}
    waiting = [(root, X, y, 0)]  # Not recursion, which Python stops at 1,000 levels.
    while waiting:
        node, X, y, depth = waiting.pop()
        finished = depth == max_depth or np.all(y == y[0])
        split = None if finished else find_split(X, y)
        if split is None:
            node.update(make_leaf(y))
            continue
        feature, threshold = split
        node.update(feature=feature, threshold=threshold, left={}, right={})
        left = X[:, feature] <= threshold
        waiting.append((node["left"], X[left], y[left], depth + 1))
        waiting.append((node["right"], X[~left], y[~left], depth + 1))
    return root


def grow_tree(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", max_depth: int | None = None
) -> Tree:
    """Grow a classification tree, and return its root.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Labels of one sortable type, any number of classes.
    criterion: "entropy" or "gini".
    max_depth: the most edges from the root to a leaf, so 0 gives one leaf. None sets no limit.

    A leaf is the dict {"value": label}. An inner node is the dict
    {"feature": j, "threshold": t, "left": tree, "right": tree}. Further keys are ignored.
    A row goes left when X[row, j] <= t.

    A node is a leaf exactly when its labels are all equal, or it is at max_depth, or no cut can
    separate its rows. It then holds a commonest label of its rows. Every other node takes a best
    cut of its rows, even one that gains nothing. Break ties as you like. Recursion is fine.

    Not graded: NaN in X marks a missing value. It is never <= a threshold, so it goes right.

    >>> tree = grow_tree(np.array([[1.0], [2.0], [4.0]]), np.array(["a", "a", "b"]))
    >>> print(tree["feature"], tree["threshold"], tree["left"]["value"], tree["right"]["value"])
    0 3.0 a b
    """
    return grow_nodes(
        X,
        y,
        max_depth,
        find_split=lambda X, y: best_split(X, y, criterion),
        make_leaf=lambda y: {"value": majority_label(y)},
    )


def grow_regression_tree(X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Tree:
    """Grow a regression tree, and return its root.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Floats or integers, which may all lie far from zero, such as near 1e9.
    max_depth: the most edges from the root to a leaf, so 0 gives one leaf. None sets no limit.

    A leaf is the dict {"value": number}. An inner node is the dict
    {"feature": j, "threshold": t, "left": tree, "right": tree}. Further keys are ignored.
    A row goes left when X[row, j] <= t.

    A node is a leaf exactly when its targets are all equal, or it is at max_depth, or no cut can
    separate its rows. It then holds the mean of its targets. Every other node takes a best cut of
    its rows, even one that gains nothing. Break ties as you like. Recursion is fine.

    Not graded: NaN in X marks a missing value. It is never <= a threshold, so it goes right.

    >>> tree = grow_regression_tree(np.array([[1.0], [2.0], [4.0]]), np.array([10, 11, 20]), 1)
    >>> print(tree["feature"], tree["threshold"], tree["left"]["value"], tree["right"]["value"])
    0 3.0 10.5 20.0
    """
    return grow_nodes(X, y, max_depth, best_regression_split, mean_leaf)


def leaf_value(node: Tree, row: np.ndarray) -> Any:
    while node.get("left") is not None:
        node = node["left"] if row[node["feature"]] <= node["threshold"] else node["right"]
    return node["value"]


def predict_tree(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Return the value of the leaf that each row reaches, as shape (n,).

    tree: a leaf {"value": v}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}. Values are of one type, such as
        integers, floats or strings.
    X: shape (n, d), numbers, with n >= 1. A row goes left when X[row, j] <= t.

    Not graded: NaN in X marks a missing value. It is never <= a threshold, so it goes right.

    >>> stump = {"feature": 0, "threshold": 3.0, "left": {"value": 7}, "right": {"value": 9}}
    >>> predict_tree(stump, np.array([[5.0], [1.0]]))
    array([9, 7])
    """
    return np.array([leaf_value(tree, row) for row in X])


def predict_regression_tree(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Return the number in the leaf that each row reaches, as shape (n,).

    tree: a leaf {"value": number}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}.
    X: shape (n, d), floats or integers, with n >= 1. A row goes left when X[row, j] <= t.

    >>> stump = {"feature": 0, "threshold": 3.0, "left": {"value": 0.5}, "right": {"value": 2.0}}
    >>> predict_regression_tree(stump, np.array([[5.0], [1.0]]))
    array([2. , 0.5])
    """
    return np.array([leaf_value(tree, row) for row in X], dtype=float)
