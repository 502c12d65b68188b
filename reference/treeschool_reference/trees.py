"""Classification trees."""

from functools import wraps
from typing import Any

import numpy as np

from . import textbook
from .arguments import array, checked, labels, not_empty, optional, whole
from .cuts import best_split, majority_label
from .flat import FlatTree, Tree
from .growing import Limits, grow
from .tree_arguments import features, impurity_name, well_formed_tree

__all__ = [
    "best_split",
    "fill_missing",
    "grow_tree",
    "majority_label",
    "one_hot",
    "possible_labels",
    "predict_tree",
    "tree_rules",
]

Condition = tuple[int, str, float]


@checked(
    X=not_empty(features),
    y=labels,
    criterion=impurity_name,
    max_depth=optional(whole(0)),
    same_length=("X", "y"),
)
@wraps(textbook.grow_tree)
def grow_tree(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", max_depth: int | None = None
) -> Tree:
    return grow(X, y, criterion, Limits(max_depth)).to_dict()


@checked(X=features)
@wraps(textbook.predict_tree)
def predict_tree(tree: Tree, X: np.ndarray) -> np.ndarray:
    try:
        return FlatTree.from_dict(tree).predict(X)
    except ValueError as problem:
        raise ValueError(f"predict_tree: tree {problem}") from None


@checked(tree=well_formed_tree)
def tree_rules(tree: Tree) -> list[tuple[list[Condition], Any]]:
    """Return one rule for each leaf, in any order. A rule is the pair (conditions, value).

    tree: a leaf {"value": v}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}.

    The conditions are the steps from the root down to the leaf, root first: (j, "<=", t) for a
    step to the left and (j, ">", t) for a step to the right. Keep every step, even one that a
    later step makes needless. A tree that is one leaf has one rule, with no conditions.

    >>> tree_rules({"feature": 0, "threshold": 3.0, "left": {"value": 7}, "right": {"value": 9}})
    [([(0, '<=', 3.0)], 7), ([(0, '>', 3.0)], 9)]
    """
    rules = []
    waiting: list[tuple[Tree, list[Condition]]] = [(tree, [])]
    while waiting:
        node, path = waiting.pop()
        if node.get("left") is None:
            rules.append((path, node["value"]))
        else:
            feature, threshold = node["feature"], node["threshold"]
            waiting.append((node["right"], [*path, (feature, ">", threshold)]))
            waiting.append((node["left"], [*path, (feature, "<=", threshold)]))
    return rules


def _row_fits_tree(tree: Tree, row: np.ndarray) -> None:
    if FlatTree.from_dict(tree).feature.max() >= len(row):
        raise ValueError("possible_labels: tree asks for a column that row lacks")


@checked(tree=well_formed_tree, row=array(1, float), also=_row_fits_tree)
def possible_labels(tree: Tree, row: np.ndarray) -> list[Any]:
    """Return the labels that a row with missing values could get: each once, in any order.

    tree: a leaf {"value": v}, or an inner node
        {"feature": j, "threshold": t, "left": tree, "right": tree}.
    row: shape (d,), floats. NaN marks a missing value.

    Where row[j] is known, go left if row[j] <= t and right if not. Wherever it is missing, follow
    both branches, whatever was asked further up. Collect the values of the leaves that you reach.

    >>> stump = {"feature": 0, "threshold": 3.0, "left": {"value": 7}, "right": {"value": 9}}
    >>> possible_labels(stump, np.array([np.nan, 1.0]))
    [7, 9]
    """
    found, waiting = set(), [tree]
    while waiting:
        node = waiting.pop()
        if node.get("left") is None:
            found.add(node["value"])
        elif np.isnan(row[node["feature"]]):
            waiting += [node["left"], node["right"]]
        else:
            goes_left = row[node["feature"]] <= node["threshold"]
            waiting.append(node["left"] if goes_left else node["right"])
    return sorted(found)


def _medians_exist(X: np.ndarray, X_train: np.ndarray) -> None:
    if X.shape[1] != X_train.shape[1]:
        raise ValueError("fill_missing: X and X_train must have the same columns")
    if np.isnan(X_train).all(axis=0).any():
        raise ValueError("fill_missing: X_train must have a known value in every column")


@checked(X=features, X_train=features, also=_medians_exist)
def fill_missing(X: np.ndarray, X_train: np.ndarray) -> np.ndarray:
    """Return a copy of X in which each NaN is replaced by the median of its column in X_train.

    X: shape (n, d), floats.
    X_train: shape (m, d), floats. It may hold NaN too, which a median leaves out. Each of its
        columns has at least one known value.

    The median of an even number of values is the mean of the middle two.

    >>> fill_missing(np.array([[np.nan], [8.0]]), np.array([[1.0], [2.0], [6.0]]))
    array([[2.],
           [8.]])
    """
    medians = np.nanmedian(X_train, axis=0)
    return np.where(np.isnan(X), medians, X)


@checked(column=array(1), categories=array(1))
def one_hot(column: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """Turn one categorical column into a column of 0s and 1s for each category.

    column: shape (n,), with n >= 1. Strings or integers.
    categories: shape (k,), with k >= 1. Distinct values of the same type, in any order.

    Returns shape (n, k). Entry [i, j] is 1 if column[i] is categories[j], and otherwise 0.
    So a value that is not among the categories gives a row of zeros.

    >>> one_hot(np.array(["sun", "rain"]), np.array(["rain", "snow", "sun"]))
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    return (column[:, None] == categories).astype(float)
