"""The rules that stop a tree early, defined one node at a time for any split search.

These are the exercises' contracts and model answers. See `pruning` for the public functions.
"""

from collections.abc import Callable

import numpy as np

from .cuts import Split, majority_label
from .flat import Tree
from .growing import GAIN_TOLERANCE
from .textbook import grow_nodes

FindSplit = Callable[..., tuple[int, float, float] | None]


def grow_limited(
    X: np.ndarray,
    y: np.ndarray,
    find_split: FindSplit,
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
    min_gain: float | None = None,
) -> Tree:
    """Grow a classification tree that stops early, and return its root.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Labels of one sortable type, any number of classes.
    find_split: find_split(X, y, min_samples_leaf), given one node's rows, returns its best legal
        cut as (feature, threshold, gain), or None if no cut is legal. Take its word for all three.

    A node is a leaf exactly when one of these holds:
    - its labels are all equal;
    - it is max_depth edges below the root, so 0 gives one leaf. None sets no limit;
    - it has fewer than min_samples_split rows;
    - it has no legal cut;
    - its cut's gain is at most min_gain. None sets no limit, so then even a gain of 0 will do.

    A leaf is {"value": label}, with any commonest label of its rows. An inner node is
    {"feature": j, "threshold": t, "left": tree, "right": tree}. Further keys are ignored.
    A row goes left when X[row, j] <= t. Recursion is fine.

    >>> cut_at_3 = lambda X, y, min_samples_leaf: (0, 3.0, 0.9)
    >>> X, y = np.array([[1.0], [2.0], [4.0]]), np.array(["a", "a", "b"])
    >>> print(grow_limited(X, y, cut_at_3)["right"]["value"])
    b
    >>> print(grow_limited(X, y, cut_at_3, min_samples_split=4)["value"])
    a
    """

    def allowed_split(X: np.ndarray, y: np.ndarray) -> Split | None:
        split = find_split(X, y, min_samples_leaf) if len(y) >= min_samples_split else None
        if split is None:
            return None
        feature, threshold, gain = split
        # A gain of 0 often comes out as 1e-16.
        if min_gain is not None and gain <= min_gain + GAIN_TOLERANCE:
            return None
        return feature, threshold

    return grow_nodes(X, y, max_depth, allowed_split, lambda y: {"value": majority_label(y)})


def grow_best_first(X: np.ndarray, y: np.ndarray, find_split: FindSplit, max_leaves: int) -> Tree:
    """Grow a classification tree of at most max_leaves leaves, best split first. Return its root.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Labels of one sortable type, any number of classes.
    find_split: find_split(X, y), given one node's rows, returns its best cut as
        (feature, threshold, gain), or None if it has no cut. Take its word for all three.
    max_leaves: at least 1.

    Start from one leaf. A leaf can be split if its labels differ and it has a cut, even one of
    gain 0. Of those leaves, split the one whose gain times number of rows is highest, or any of
    them if several tie. Repeat until there are max_leaves leaves, or none can be split.

    A leaf is {"value": label}, with any commonest label of its rows. An inner node is
    {"feature": j, "threshold": t, "left": tree, "right": tree}. Further keys are ignored.
    A row goes left when X[row, j] <= t.

    >>> cut_at_3 = lambda X, y: (0, 3.0, 0.9)
    >>> X, y = np.array([[1.0], [2.0], [4.0]]), np.array(["a", "a", "b"])
    >>> print(grow_best_first(X, y, cut_at_3, max_leaves=2)["right"]["value"])
    b
    """
    waiting = []

    def new_leaf(rows: np.ndarray) -> Tree:
        leaf = {"value": majority_label(y[rows])}
        split = find_split(X[rows], y[rows]) if np.any(y[rows] != leaf["value"]) else None
        if split is not None:
            feature, threshold, gain = split
            waiting.append((gain * len(rows), leaf, rows, feature, threshold))
        return leaf

    root, leaves = new_leaf(np.arange(len(y))), 1
    while waiting and leaves < max_leaves:
        waiting.sort(key=lambda candidate: candidate[0])
        _, node, rows, feature, threshold = waiting.pop()
        left = X[rows, feature] <= threshold
        del node["value"]
        node.update(feature=feature, threshold=threshold)
        node.update(left=new_leaf(rows[left]), right=new_leaf(rows[~left]))
        leaves += 1
    return root
