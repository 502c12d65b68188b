"""Bagging: fit one model on each bootstrap sample, and combine what they predict."""

from typing import Any

import numpy as np

from .arguments import array, between, checked, finite, labels, not_empty, whole
from .bootstrap import (
    Fit,
    Predict,
    function,
    row_indices,
    samples_of_y,
    samples_that_leave_rows_out,
)

__all__ = [
    "average_prediction",
    "ensemble_variance",
    "fit_bag",
    "majority_vote",
    "mean_pairwise_correlation",
    "oob_error",
]


def _votes(value: Any) -> np.ndarray:
    predictions = not_empty(array(2))(value)
    labels(predictions.ravel())
    return predictions


def _one_vote_a_row(predictions: np.ndarray, y: np.ndarray, samples: np.ndarray) -> None:
    if predictions.shape[1] != len(y):
        raise ValueError(f"predictions has {predictions.shape[1]} columns, but y has {len(y)} rows")
    samples_that_leave_rows_out(y, samples)


def _possible_correlation(variance: float, rho: float, m: int) -> None:
    if 1 + (m - 1) * rho < -1e-12:
        raise ValueError(f"{m} models cannot all have a correlation below -1/{m - 1}, as {rho} is")


def _varying_rows(value: Any) -> np.ndarray:
    predictions = finite(2)(value)
    if min(predictions.shape) < 2:
        raise ValueError("must have at least two rows and two columns")
    if (np.ptp(predictions, axis=1) == 0).any():
        raise ValueError("has a constant row, whose correlation is undefined")
    return predictions


@checked(
    X=array(2),
    y=not_empty(labels),
    fit=function,
    samples=row_indices(2),
    same_length=("X", "y"),
    also=samples_of_y,
)
def fit_bag(X: np.ndarray, y: np.ndarray, fit: Fit, samples: np.ndarray) -> list[Predict]:
    """Return one fitted model for each bootstrap sample, in the order of the samples.

    X: shape (n, d). y: shape (n,), labels of any type or numbers.
    fit: a learner. fit(X_train, y_train) returns a model: a function predict, for which
        predict(X_new) gives one prediction for each row of X_new.
    samples: shape (m, n), with m at least 1. Each row is one bootstrap sample, as row indices.

    Returns a list of m models. A model trains on a row as many times as its sample lists that
    row. Every sample gets its model, even one that holds a single class.

    >>> X, y = np.zeros((3, 1)), np.array([1, 2, 6])
    >>> largest = lambda X, y: lambda X_new: np.full(len(X_new), y.max())
    >>> first, second = fit_bag(X, y, largest, np.array([[0, 1, 1], [2, 2, 0]]))
    >>> first(X), second(X)
    (array([2, 2, 2]), array([6, 6, 6]))
    """
    return [fit(X[sample], y[sample]) for sample in samples]


@checked(predictions=_votes)
def majority_vote(predictions: np.ndarray) -> np.ndarray:
    """Return, for each data row, the label that the most models predict.

    predictions: shape (m, n), with m at least 1. predictions[j, i] is model j's label for data
        row i. Labels are of one sortable type: 0/1, -1/+1, strings, any number of classes.

    Returns n labels. Where several labels tie for the most votes, any one of them is right.

    >>> majority_vote(np.array([[7, 2], [7, 5], [2, 5]]))
    array([7, 5])
    """
    classes = np.unique(predictions)
    winners = predictions[0].copy()
    most = np.zeros(len(winners), dtype=int)
    for label in classes:
        votes = np.sum(predictions == label, axis=0)
        winners[votes > most] = label
        most = np.maximum(most, votes)
    return winners


@checked(predictions=not_empty(finite(2)))
def average_prediction(predictions: np.ndarray) -> np.ndarray:
    """Return, for each data row, the mean of the models' predictions.

    predictions: shape (m, n), with m at least 1. predictions[j, i] is model j's number for data
        row i, an integer or a float.

    Returns n numbers, not rounded.

    >>> average_prediction(np.array([[1, 10, 0], [2, 30, 0]]))
    array([ 1.5, 20. ,  0. ])
    """
    return np.mean(predictions, axis=0)


@checked(
    predictions=_votes,
    y=not_empty(labels),
    samples=row_indices(2),
    same_length=("predictions", "samples"),
    also=_one_vote_a_row,
)
def oob_error(predictions: np.ndarray, y: np.ndarray, samples: np.ndarray) -> float:
    """Return the share of the rows that are voted wrong by the models that did not see them.

    predictions: shape (m, n). predictions[j, i] is model j's label for training row i.
    y: shape (n,). The true labels, of one sortable type: 0/1, -1/+1, strings, any number of
        classes.
    samples: shape (m, n). samples[j] holds the indices of the rows that model j trained on.

    Each row gets a majority vote among the models whose sample left it out. Where labels tie,
    any one of them may win. A row that every model saw is skipped: it counts neither as right
    nor as wrong, and the share is of the other rows. At least one row has a vote.

    >>> predictions = np.array([[0, 1, 1], [0, 1, 0]])
    >>> oob_error(predictions, np.array([0, 1, 0]), np.array([[0, 1, 1], [0, 2, 2]]))
    0.5
    """
    unseen = np.ones(predictions.shape, dtype=bool)
    for model, sample in enumerate(samples):
        unseen[model, sample] = False
    classes = np.unique(predictions)
    votes = np.array([np.sum((predictions == label) & unseen, axis=0) for label in classes])
    wrong = classes[np.argmax(votes, axis=0)] != y
    has_a_vote = np.any(unseen, axis=0)
    return float(np.mean(wrong[has_a_vote]))


@checked(variance=between(0), rho=between(-1, 1), m=whole(1), also=_possible_correlation)
def ensemble_variance(variance: float, rho: float, m: int) -> float:
    """Return the variance of the mean of m predictions.

    variance: the variance of each one of them, at least 0.
    rho: the correlation between any two of them, at most 1. It may be slightly negative.
    m: how many there are, at least 1.

    Returns one number.

    >>> ensemble_variance(4.0, 0.5, 2)
    3.0
    """
    return rho * variance + (1 - rho) * variance / m


@checked(predictions=_varying_rows)
def mean_pairwise_correlation(predictions: np.ndarray) -> float:
    """Return the mean correlation between two different models' predictions.

    predictions: shape (m, n), with m and n at least 2. Each row holds one model's n numbers.
        No row is constant.

    Returns one number: Pearson's correlation of two rows, with its sign, averaged over all pairs
    of different rows.

    >>> round(mean_pairwise_correlation(np.array([[1, 2, 3], [2, 4, 6], [3, 2, 1]])), 4)
    -0.3333
    """
    correlations = np.corrcoef(predictions)
    pairs = np.triu_indices(len(predictions), k=1)
    return float(np.mean(correlations[pairs]))
