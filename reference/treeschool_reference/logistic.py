"""Logistic regression: a linear score, read as the log-odds of class 1."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from .arguments import array, between, checked, finite, not_empty

__all__ = [
    "classify",
    "errors_by_threshold",
    "fit_logistic",
    "log_loss",
    "log_loss_gradient",
    "logistic_learner",
    "logit",
    "predict_probability",
    "sigmoid",
]


def _numbers(value: Any) -> np.ndarray:
    converted = np.asarray(value)
    if converted.dtype.kind not in "biuf" or np.isnan(converted).any():
        raise ValueError("must hold numbers, and no NaN")
    return converted.astype(float, copy=False)


def _probabilities(value: Any) -> np.ndarray:
    converted = _numbers(value)
    if ((converted < 0) | (converted > 1)).any():
        raise ValueError("must hold probabilities, from 0 to 1")
    return converted


def _row_probabilities(value: Any) -> np.ndarray:
    return _probabilities(array(1)(value))


def _zeros_and_ones(value: Any) -> np.ndarray:
    converted = array(1)(value)
    if converted.dtype.kind not in "biufO" or np.count_nonzero(converted != (converted == 1)):
        raise ValueError("must hold only the labels 0 and 1")
    return converted.astype(float, copy=False)


def _one_weight_a_column(X: np.ndarray, weights: np.ndarray, **_: Any) -> None:
    if len(weights) != X.shape[1] + 1:
        raise ValueError(
            f"X has {X.shape[1]} column(s), so weights must hold an intercept and "
            f"{X.shape[1]} slope(s), not {len(weights)} number(s)"
        )


_features = finite(2)
_some_labels = not_empty(_zeros_and_ones)
_strength = between(0, 1e100)


@checked(z=_numbers)
def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each entry of z.

    z: scores, in an array of any shape, of floats or integers.

    Returns probabilities, in the shape of z. A score as far out as -1000 or 1000 must give 0 or 1
    (to within 1e-6), not NaN or an error.

    >>> sigmoid(np.array([0, 1000]))
    array([0.5, 1. ])
    """
    # No exponent here is above 0, so nothing overflows.
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


@checked(p=_probabilities)
def logit(p: np.ndarray) -> np.ndarray:
    """Return the log-odds of each probability, in natural logs. This undoes `sigmoid`.

    p: shape (n,). Probabilities from 0.001 to 0.999; what happens further out is up to you.

    Returns scores, shape (n,).

    >>> logit(np.array([0.5, 0.8])).round(3)
    array([0.   , 1.386])
    """
    return np.log(p / (1 - p))


@checked(X=_features, weights=finite(1), also=_one_weight_a_column)
def predict_probability(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each row's probability of class 1.

    X: shape (n, d), floats or integers. It has no column of ones.
    weights: shape (d + 1,). The intercept, and then one slope for each column of X.

    Returns shape (n,). Scores may be as far out as -1000 or 1000.

    >>> predict_probability(np.array([[5], [6]]), np.array([-5.0, 1.0])).round(3)
    array([0.5  , 0.731])
    """
    return sigmoid(weights[0] + X @ weights[1:])


@checked(p=_row_probabilities, threshold=between(0, 1))
def classify(p: np.ndarray, threshold: float = 0.5) -> np.ndarray:
    """Turn probabilities into classes: 1 where p is at least the threshold, and 0 elsewhere.

    p: shape (n,). Probabilities of class 1.
    threshold: a probability, from 0 to 1. A row exactly at the threshold is class 1.

    Returns 0s and 1s (or False and True), shape (n,).

    >>> classify(np.array([0.1, 0.3, 0.9]), threshold=0.3)
    array([0, 1, 1])
    """
    return (p >= threshold).astype(int)


@checked(y=_some_labels, p=_row_probabilities, same_length=("y", "p"))
def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean, over the rows, of minus the natural log of the true label's probability.

    y: shape (n,), with n at least 1. Labels 0 and 1.
    p: shape (n,). Probabilities of class 1, from 0 to 1 inclusive.

    Returns one number, which stays finite where p is exactly 0 or 1. To that end, keep what goes
    into a log away from 0 by a margin of your choice, from 1e-16 to 1e-7.

    >>> round(log_loss(np.array([1, 0]), np.array([0.8, 0.4])), 3)
    0.367
    """
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@checked(
    X=_features,
    y=_some_labels,
    weights=finite(1),
    same_length=("X", "y"),
    also=_one_weight_a_column,
)
def log_loss_gradient(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the gradient of the model's mean log loss with respect to its weights. No penalty.

    X: shape (n, d), floats or integers, with n at least 1. It has no column of ones.
    y: shape (n,). Labels 0 and 1.
    weights: shape (d + 1,), floats. The intercept, and then one slope for each column of X.

    Returns shape (d + 1,), in the order of the weights.

    >>> log_loss_gradient(np.array([[2], [6]]), np.array([0, 1]), np.array([0.0, 0.0]))
    array([ 0., -1.])
    """
    residuals = predict_probability(X, weights) - y
    return np.append(residuals.sum(), residuals @ X) / len(y)


def _newton(X: np.ndarray, y: np.ndarray, l2: float) -> tuple[np.ndarray, bool]:
    """Return the weights that Newton's method ends on, and whether the classes are separable."""
    n, d = X.shape
    # Work on standardised columns. A constant one becomes all zeros, and keeps a slope of 0.
    columns = np.ones((d + 1, n))
    columns[1:] = (X - X[0]).T
    centre = columns.sum(axis=1) / n
    centre[0] = 0
    columns -= centre[:, None]
    scale = np.sqrt(np.einsum("ij,ij->i", columns, columns) / n)
    scale[scale == 0] = 1
    # With the rows of class 0 negated, a positive score is a right answer.
    columns *= 2 * y - 1
    columns /= scale[:, None]
    penalty = n * l2 / scale**2
    penalty[0] = 0
    # The tiny extra curvature gives collinear columns a step too.
    curvature = np.diag(penalty + n * 1e-12)

    w, loss, right = np.zeros(d + 1), n * np.log(2), np.full(n, 0.5)
    separable = False
    for _ in range(200):
        wrong = 1 - right
        downhill = columns @ wrong - penalty * w
        step = np.linalg.solve((columns * (right * wrong)) @ columns.T + curvature, downhill)
        if step @ downhill < n * 1e-10:
            w += step
            separable = l2 == 0 and np.abs(step @ columns).max() > 0.5
            break
        while True:
            trial = w + step
            losses = np.logaddexp(0, -trial @ columns)
            trial_loss = losses.sum() + penalty @ trial**2 / 2
            if trial_loss <= loss + n * 1e-14:
                break
            step /= 2
        w, loss, right = trial, trial_loss, np.exp(-losses)
        if l2 == 0 and right.min() > 0.6:
            separable = True
            break
    w /= scale
    w[0] -= w[1:] @ (centre[1:] + X[0])
    return w, separable


@checked(X=_features, y=_some_labels, l2=_strength, same_length=("X", "y"))
def fit_logistic(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> np.ndarray:
    """Return the weights that minimise  mean log loss + (l2 / 2) * (sum of the squared slopes)."""
    weights, separable = _newton(X, y, l2)
    if separable:
        warnings.warn("The classes are separable, so no weights are best.", stacklevel=3)
    return weights


@checked(
    y=_zeros_and_ones, p=_row_probabilities, thresholds=_row_probabilities, same_length=("y", "p")
)
def errors_by_threshold(y: np.ndarray, p: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Count the two kinds of error that each threshold makes.

    y: shape (n,). Labels 0 and 1; one of them may be absent.
    p: shape (n,). Probabilities of class 1. A row is called 1 when p is at least the threshold.
    thresholds: shape (t,), with t at least 1, in any order.

    Returns counts, shape (t, 2): one row for each threshold, in the order given. It holds the
    false positives (0s called 1) and then the false negatives (1s called 0).

    >>> errors_by_threshold(np.array([0, 0, 1]), np.array([0.2, 0.6, 0.7]), np.array([0.1, 0.9]))
    array([[2, 0],
           [0, 1]])
    """
    counts = np.zeros((len(thresholds), 2), dtype=int)
    for row, threshold in enumerate(thresholds):
        called = classify(p, threshold)
        counts[row] = np.sum(called > y), np.sum(called < y)
    return counts


@checked(X=_features, y=_some_labels, l2=_strength, same_length=("X", "y"))
def logistic_learner(
    X: np.ndarray, y: np.ndarray, l2: float = 0.0
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit logistic regression to 0/1 labels, and return a function from rows to classes.

    Resampling throws up training sets that are separable or hold one class. They have no best
    weights, but they do have a good classifier, so this learner takes them without a warning.

    >>> predict = logistic_learner(np.array([[2], [4], [6], [8]]), np.array([0, 0, 1, 1]))
    >>> predict(np.array([[3], [9]]))
    array([0, 1])
    """
    weights, _ = _newton(X, y, l2)

    def predict(rows: np.ndarray) -> np.ndarray:
        try:
            rows = _features(rows)
        except ValueError as problem:
            raise ValueError(f"predict: X {problem}") from None
        _one_weight_a_column(rows, weights)
        return (rows @ weights[1:] >= -weights[0]).astype(int)

    return predict
