"""Regression trees."""

from functools import wraps

import numpy as np

from . import textbook
from .arguments import checked, finite, not_empty, optional, whole
from .cuts import best_regression_split, cut_errors, mean_leaf, squared_error
from .flat import Tree
from .growing import Limits, grow
from .tree_arguments import features, targets
from .trees import predict_tree

__all__ = [
    "best_regression_split",
    "bias_and_variance",
    "cut_errors",
    "grow_regression_tree",
    "mean_leaf",
    "predict_regression_tree",
    "squared_error",
]


@checked(X=not_empty(features), y=targets, max_depth=optional(whole(0)), same_length=("X", "y"))
@wraps(textbook.grow_regression_tree)
def grow_regression_tree(X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Tree:
    return grow(X, y, "squared_error", Limits(max_depth)).to_dict()


@wraps(textbook.predict_regression_tree)
def predict_regression_tree(tree: Tree, X: np.ndarray) -> np.ndarray:
    return predict_tree(tree, X).astype(float)


def _one_truth_a_point(predictions: np.ndarray, truth: np.ndarray) -> None:
    if predictions.shape[1] != len(truth):
        raise ValueError("bias_and_variance: predictions needs a column for each entry of truth")


@checked(predictions=not_empty(finite(2)), truth=not_empty(finite(1)), also=_one_truth_a_point)
def bias_and_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Return (squared bias, variance) of a learner, each averaged over the test points.

    predictions: shape (m, n), with m, n >= 1. One row for each model, fitted to a training set of
        its own, and one column for each test point.
    truth: shape (n,). The true value at each test point, without noise.

    At one point, the bias is the models' mean prediction minus the truth. The variance is their
    mean squared distance from that mean prediction, so it divides by m.

    >>> bias_and_variance(np.array([[1.0], [5.0]]), np.array([0.0]))
    (9.0, 4.0)
    """
    typical = np.mean(predictions, axis=0)
    squared_bias = np.mean((typical - truth) ** 2)
    variance = np.mean((predictions - typical) ** 2)
    return float(squared_bias), float(variance)
