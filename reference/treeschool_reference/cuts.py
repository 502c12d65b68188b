"""What a tree decides at one node: the value to predict, and the question to ask."""

import numpy as np

from .arguments import checked, labels, not_empty, whole
from .tree_arguments import features, impurity_name, targets

Split = tuple[int, float]


@checked(y=not_empty(labels))
def majority_label(y: np.ndarray) -> object:
    """Return the commonest label. If several tie, return any one of them.

    y: shape (n,), with n >= 1. Labels of one sortable type: 0/1, -1/+1, strings, any number of
        classes.

    >>> print(majority_label(np.array(["Pass", "Fail", "Pass"])))
    Pass
    """
    classes, counts = np.unique(y, return_counts=True)
    return classes[np.argmax(counts)]


def best_boundary(x: np.ndarray, costs: np.ndarray, min_samples_leaf: int) -> tuple[float, float]:
    """Return the cost and threshold of the cheapest legal cut. costs[i] cuts sorted x after i."""
    n_left = np.arange(1, len(x))
    legal = (x[:-1] != x[1:]) & ~np.isnan(x[:-1])
    legal &= np.minimum(n_left, len(x) - n_left) >= min_samples_leaf
    if not legal.any():
        return np.inf, np.nan
    i = np.argmin(np.where(legal, costs, np.inf))
    middle = x[i] / 2 + x[i + 1] / 2
    # Between neighbouring floats the midpoint can round up, and next to NaN there is none.
    return costs[i], float(middle if middle < x[i + 1] else x[i])


@checked(
    X=not_empty(features),
    y=labels,
    criterion=impurity_name,
    min_samples_leaf=whole(1),
    same_length=("X", "y"),
)
def best_split(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", min_samples_leaf: int = 1
) -> Split | None:
    """Return (feature, threshold) of a legal cut with the highest gain, or None if none is legal.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Labels of one sortable type, any number of classes.
    criterion: "entropy" or "gini".
    min_samples_leaf: a cut is legal if each side gets at least this many rows.

    A row goes left when X[row, feature] <= threshold. The gain is the impurity of y minus the
    size-weighted impurity of the two sides. Return a best legal cut even if it gains nothing. If
    several tie, any of them will do, and so will any threshold that divides the rows alike.
    If all labels are equal, None is right too.

    Not graded: NaN in X marks a missing value. It is never <= a threshold, so it goes right, and
    one possible cut parts the known values from the missing.

    >>> best_split(np.array([[7.0, 1.0], [7.0, 2.0], [7.0, 4.0]]), np.array(["a", "a", "b"]))
    (1, 3.0)
    """

    def total_impurity(counts: np.ndarray) -> np.ndarray:
        """Return rows times impurity, for each row of class counts."""
        p = counts / counts.sum(axis=1, keepdims=True)
        surprise = 1 - p if criterion == "gini" else -np.log2(np.where(p > 0, p, 1))
        return np.sum(counts * surprise, axis=1)

    is_class = y[:, None] == np.unique(y)
    best, lowest = None, np.inf
    for feature in range(X.shape[1]):
        order = np.argsort(X[:, feature])
        left = np.cumsum(is_class[order], axis=0)[:-1]
        right = is_class.sum(axis=0) - left
        costs = total_impurity(left) + total_impurity(right)
        cost, threshold = best_boundary(X[order, feature], costs, min_samples_leaf)
        if cost < lowest:
            best, lowest = (feature, threshold), cost
    return best


@checked(y=not_empty(targets))
def mean_leaf(y: np.ndarray) -> dict[str, float]:
    """Return the leaf {"value": v} whose v has the least squared error on these targets.

    y: shape (n,), with n >= 1. Floats or integers.

    >>> mean_leaf(np.array([2.0, 4.0]))
    {'value': 3.0}
    """
    return {"value": float(np.mean(y))}


@checked(y=targets)
def squared_error(y: np.ndarray) -> float:
    """Return the mean squared distance of the targets from their mean.

    y: shape (n,). Floats or integers, which may all lie far from zero, such as near 1e9.

    Returns one number. The squared error of no rows is 0.

    >>> squared_error(np.array([1.0, 5.0]))
    4.0
    """
    if len(y) == 0:
        return 0.0
    return float(np.mean((y - np.mean(y)) ** 2))


@checked(y=not_empty(targets))
def cut_errors(y: np.ndarray) -> np.ndarray:
    """Return the size-weighted squared error of every way to cut y into a front and a back.

    y: shape (n,), with n >= 1, in the order given. Floats or integers, which may all lie far from
        zero, such as near 1e9.

    Returns shape (n - 1,). Entry i is for the cut between y[i] and y[i + 1]: the squared error of
    each side, times that side's share of the rows, summed.

    This exercise is about speed. One sweep, in NumPy or a plain loop, takes well under a second on
    200,000 rows. Going over the rows again for each cut runs out of time.

    >>> cut_errors(np.array([0.0, 0.0, 3.0]))
    array([1.5, 0. ])
    """
    centred = y - np.mean(y)  # Squares near 1e18 would round the differences away.
    n_left = np.arange(1, len(y))
    n_right = len(y) - n_left
    left = np.cumsum(centred)[:-1]
    right = np.sum(centred) - left
    return (np.sum(centred**2) - left**2 / n_left - right**2 / n_right) / len(y)


@checked(X=not_empty(features), y=targets, min_samples_leaf=whole(1), same_length=("X", "y"))
def best_regression_split(X: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1) -> Split | None:
    """Return (feature, threshold) of a legal cut with the least error, or None if none is legal.

    X: shape (n, d), numbers, with n >= 1.
    y: shape (n,). Floats or integers, which may all lie far from zero, such as near 1e9.
    min_samples_leaf: a cut is legal if each side gets at least this many rows.

    A row goes left when X[row, feature] <= threshold. A cut's error is the size-weighted squared
    error of its two sides. Return a best legal cut even if it gains nothing. If several tie, any
    of them will do, and so will any threshold that divides the rows alike. If all targets are
    equal, None is right too.

    Not graded: NaN in X marks a missing value. It is never <= a threshold, so it goes right, and
    one possible cut parts the known values from the missing.

    >>> best_regression_split(np.array([[1.0], [2.0], [4.0]]), np.array([10.0, 11.0, 20.0]))
    (0, 3.0)
    """
    best, lowest = None, np.inf
    for feature in range(X.shape[1]):
        order = np.argsort(X[:, feature])
        costs = cut_errors(y[order])
        cost, threshold = best_boundary(X[order, feature], costs, min_samples_leaf)
        if cost < lowest:
            best, lowest = (feature, threshold), cost
    return best
