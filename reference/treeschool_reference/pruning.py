"""Five ways to keep a tree small.

In place of a function, `find_split` may be "entropy", "gini" or "squared_error". The tree then
comes from the grower in `growing`, a whole level at a time, and squared error gives mean leaves.
"""

from collections.abc import Mapping
from functools import wraps
from typing import Any

import numpy as np

from . import stopping
from .arguments import between, checked, finite, labels, not_empty, one_of, optional, whole
from .cuts import majority_label
from .flat import LEAF, FlatTree, Tree
from .growing import Limits, grow
from .stopping import FindSplit
from .tree_arguments import features

__all__ = [
    "count_errors",
    "count_leaves",
    "grow_best_first",
    "grow_limited",
    "legal_cuts",
    "prune_tree",
]


def _tree(value: Any) -> Tree:
    nodes, seen = [value], set()
    for node in nodes:  # The list grows as we go.
        if not isinstance(node, Mapping):
            raise ValueError(f"must be made of dicts, not of {type(node).__name__}")
        is_leaf = node.get("left") is None
        if missing := ({"value"} if is_leaf else {"feature", "threshold", "right"}) - node.keys():
            raise ValueError(f"has a node without {min(missing)!r}")
        if not is_leaf:
            if id(node) in seen:
                raise ValueError("must not hold the same inner node twice")
            seen.add(id(node))
            if not isinstance(node["feature"], int | np.integer) or node["feature"] < 0:
                raise ValueError(f"has the feature {node['feature']!r}, which is no column number")
            nodes += node["left"], node["right"]
    return value


def _search(value: Any) -> FindSplit | str:
    return value if callable(value) else one_of("entropy", "gini", "squared_error")(value)


def _require_targets(y: np.ndarray, find_split: FindSplit | str, **_: Any) -> None:
    if find_split == "squared_error" and not (y.dtype.kind in "biuf" and np.isfinite(y).all()):
        raise ValueError("y must hold finite numbers for squared_error")


def _require_columns(tree: Tree, X: np.ndarray, **_: Any) -> None:
    if (column := FlatTree.from_dict(tree).feature.max()) >= X.shape[1]:
        raise ValueError(f"the tree asks about column {column}, but the rows have {X.shape[1]}")


def _require_both_sets(
    tree: Tree, X_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray, **_: Any
) -> None:
    if len(X_val) != len(y_val) or X_val.shape[1] != X_train.shape[1]:
        raise ValueError("X_val must have a row for each of y_val, and the columns of X_train")
    _require_columns(tree, X_train)
    flat = FlatTree.from_dict(tree)
    if len(np.unique(flat.leaves(X_train))) < np.sum(flat.feature == LEAF):
        raise ValueError("a leaf gets no row of X_train: pass the rows that the tree was grown on")


@checked(tree=_tree)
def count_leaves(tree: Tree) -> int:
    """Return the number of leaves.

    tree: a leaf {"value": label}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}. Recursion is fine.

    >>> count_leaves({"feature": 0, "threshold": 3.0, "left": {"value": 0}, "right": {"value": 1}})
    2
    """
    leaves, waiting = 0, [tree]
    while waiting:
        node = waiting.pop()
        if node.get("left") is None:
            leaves += 1
        else:
            waiting += node["left"], node["right"]
    return leaves


@checked(tree=_tree, X=features, y=labels, same_length=("X", "y"), also=_require_columns)
def count_errors(tree: Tree, X: np.ndarray, y: np.ndarray) -> int:
    """Return the number of rows whose label differs from the value of the leaf that they reach.

    tree: a leaf {"value": label}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}. Recursion is fine.
    X: shape (n, d), numbers. A row goes left when X[row, j] <= t.
    y: shape (n,). Labels of the same type as the leaves' values, any number of classes.

    With no rows there are 0 errors.

    >>> count_errors({"value": "a"}, np.array([[1.0], [2.0], [4.0]]), np.array(["a", "b", "c"]))
    2
    """
    errors, waiting = 0, [(tree, X, y)]
    while waiting:
        node, X, y = waiting.pop()
        if node.get("left") is None:
            errors += int(np.sum(y != node["value"]))
        else:
            left = X[:, node["feature"]] <= node["threshold"]
            waiting += (node["left"], X[left], y[left]), (node["right"], X[~left], y[~left])
    return errors


@checked(x=finite(1), thresholds=finite(1), min_samples_leaf=whole(1))
def legal_cuts(x: np.ndarray, thresholds: np.ndarray, min_samples_leaf: int) -> np.ndarray:
    """Return the thresholds that leave at least min_samples_leaf rows on each side, ascending.

    x: shape (n,), with n >= 1. One column's numbers, in any order, perhaps with repeats.
    thresholds: shape (m,), with m >= 1. Distinct and ascending. One may equal a value of x, or lie
        outside them all. A row goes left when x <= threshold.
    min_samples_leaf: at least 1.

    The result is empty when no threshold is legal.

    >>> legal_cuts(np.array([4, 1, 3, 2]), np.array([1.5, 2.5, 3.5]), 2)
    array([2.5])
    """
    n_left = np.searchsorted(np.sort(x), thresholds, side="right")
    n_right = len(x) - n_left
    return thresholds[(n_left >= min_samples_leaf) & (n_right >= min_samples_leaf)]


@checked(
    X=not_empty(features),
    y=labels,
    find_split=_search,
    max_depth=optional(whole(0)),
    min_samples_split=whole(1),
    min_samples_leaf=whole(1),
    min_gain=optional(between(0)),
    same_length=("X", "y"),
    also=_require_targets,
)
@wraps(stopping.grow_limited, assigned=("__doc__",))
def grow_limited(
    X: np.ndarray,
    y: np.ndarray,
    find_split: FindSplit | str,
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
    min_gain: float | None = None,
) -> Tree:
    limits = max_depth, min_samples_split, min_samples_leaf, min_gain
    if callable(find_split):
        return stopping.grow_limited(X, y, find_split, *limits)
    return grow(X, y, find_split, Limits(*limits)).to_dict()


@checked(
    X=not_empty(features),
    y=labels,
    find_split=_search,
    max_leaves=whole(1),
    same_length=("X", "y"),
    also=_require_targets,
)
@wraps(stopping.grow_best_first, assigned=("__doc__",))
def grow_best_first(
    X: np.ndarray, y: np.ndarray, find_split: FindSplit | str, max_leaves: int
) -> Tree:
    if callable(find_split):
        return stopping.grow_best_first(X, y, find_split, max_leaves)
    return grow(X, y, find_split, Limits(max_leaves=max_leaves)).to_dict()


@checked(
    tree=_tree,
    X_train=features,
    y_train=labels,
    X_val=features,
    y_val=labels,
    same_length=("X_train", "y_train"),
    also=_require_both_sets,
)
def prune_tree(
    tree: Tree, X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray
) -> Tree:
    """Return a new tree, without the questions that do not help on the validation rows.

    tree: a leaf {"value": label}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}. Recursion is fine.
    X_train, y_train: shapes (n, d) and (n,). The rows that the tree was grown on: some reach every
        leaf. A row goes left when X[row, j] <= t. Labels are of one sortable type.
    X_val, y_val: shapes (m, d) and (m,), where m may be 0. The validation rows.

    Consider every inner node, the root too, after pruning both of its children. Its candidate leaf
    holds any commonest label of the training rows that reach the node. That leaf replaces the node
    if it makes no more errors than the pruned subtree does, on the validation rows that reach the
    node. So a tie goes to the leaf, also when no validation row gets there.

    The result has the same form as `tree`. Further keys are ignored.

    >>> stump = {"feature": 0, "threshold": 3.0, "left": {"value": "a"}, "right": {"value": "b"}}
    >>> X, y = np.array([[1.0], [2.0], [4.0]]), np.array(["a", "a", "b"])
    >>> print(prune_tree(stump, X, y, np.array([[5.0]]), np.array(["a"]))["value"])
    a
    """
    root = dict(tree)
    # Lists stand in for recursion, which Python stops at 1,000 levels.
    waiting, visited = [(root, np.arange(len(y_train)), np.arange(len(y_val)))], []
    while waiting:
        node, train, val = waiting.pop()
        is_leaf = node.get("left") is None
        label = node["value"] if is_leaf else majority_label(y_train[train])
        visited.append((node, label, np.sum(y_val[val] != label)))
        if not is_leaf:
            train_left = X_train[train, node["feature"]] <= node["threshold"]
            val_left = X_val[val, node["feature"]] <= node["threshold"]
            node.update(left=dict(node["left"]), right=dict(node["right"]))
            waiting.append((node["left"], train[train_left], val[val_left]))
            waiting.append((node["right"], train[~train_left], val[~val_left]))
    # Backwards, children come before their parent, and leave their errors on top of this stack.
    errors: list[int] = []
    for node, label, as_leaf in reversed(visited):
        as_subtree = as_leaf if node.get("left") is None else errors.pop() + errors.pop()
        if as_leaf <= as_subtree:
            node.clear()
            node["value"] = label
        errors.append(min(as_leaf, as_subtree))
    return root
