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


def _features(value: Any) -> np.ndarray:
    converted = _table(value)
    # One fast pass that also refuses numbers too large to square.
    if not np.vdot(converted, converted) < 1e290:
        raise ValueError("must not hold NaN, infinity or numbers beyond 1e140")
    return converted


def _one_weight_a_column(X: np.ndarray, weights: np.ndarray, **_: Any) -> None:
    if len(weights) != X.shape[1] + 1:
        raise ValueError(
            f"X has {X.shape[1]} column(s), so weights must hold an intercept and "
            f"{X.shape[1]} slope(s), not {len(weights)} number(s)"
        )


_table = array(2, float)
_some_labels = not_empty(_zeros_and_ones)
_strength = between(0, 1e100)


@checked(z=_numbers)
def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each entry of z.

    z: shape (n,). Scores, as floats or integers.

    Returns probabilities, shape (n,). A score as far out as -1000 or 1000 must give 0 or 1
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
    # Measuring from the first row keeps a large offset from swamping a column. Negating the rows
    # of class 0 makes every score the log-odds of the row's true label.
    columns = np.ones((d + 1, n))
    columns[1:] = X.T
    columns[1:] -= X[0, :, None]
    columns *= 2 * y - 1
    penalty = np.array([0.0] + [n * l2] * d)
    # A trace of extra curvature keeps the step finite with collinear or constant columns.
    eye = np.eye(d + 1)
    stretch, extra = 1 + 1e-12 * eye, (penalty + 1e-300) * eye

    w, loss, separable = np.zeros(d + 1), n * np.log(2), False
    if n < 5000:
        step = np.linalg.solve(columns @ columns.T / 4 * stretch + extra, columns.sum(axis=1) / 2)
    else:  # A tenth of the rows gives a far better first step.
        step, _ = _newton(X[::10], y[::10], l2)
        step[0] += step[1:] @ X[0]
    for _ in range(1000):
        # Halve a step until it lowers the loss, which is summed over the rows here.
        trial = w + step
        losses = np.logaddexp(0, -trial @ columns)
        trial_loss = losses.sum() + penalty @ trial**2 / 2
        if not trial_loss <= loss + 1e-13 * n:
            step /= 2
            continue
        w, loss, right = trial, trial_loss, np.exp(-losses)
        if l2 == 0 and right.min() > 0.5:  # Every row is on its own side.
            separable = True
            break
        # The next step is minus the gradient, divided by the curvature.
        wrong = 1 - right
        downhill = columns @ wrong - penalty * w
        weighted = columns * np.sqrt(right * wrong)
        step = np.linalg.solve(weighted @ weighted.T * stretch + extra, downhill)
        gain = step @ downhill / n
        if gain < 1e-7 and np.abs(step @ columns).max() < 0.01:
            w += step
            break
        if gain < 1e-12:  # The loss has settled, yet some scores are still running away.
            separable = True
            break
    w[0] -= w[1:] @ X[0]
    return w, separable


@checked(X=_features, y=_some_labels, l2=_strength, same_length=("X", "y"))
def fit_logistic(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> np.ndarray:
    """Return the weights that minimise  mean log loss + (l2 / 2) * (sum of the squared slopes).

    X: shape (n, d), floats or integers. It has no column of ones.
    y: shape (n,). Labels 0 and 1.
    l2: the penalty's strength, 0 or more. It is not divided by n, and spares the intercept.

    Returns shape (d + 1,): the intercept, and then one slope for each column of X.

    Any optimiser will do that brings this penalised loss to within 0.001 of its least value, in
    10 seconds a call. The checks use 10 to 40 rows, 1 to 3 columns, entries from -3 to 3, and l2
    up to 0.5. No column is constant, or a mix of the others. Both classes occur, and they are
    separable only when l2 is above 0. The tables are chosen so that 1,000 steps of gradient
    descent from zero, with a step size of 0.1 to 1, are enough.

    Not graded: separable classes with l2 = 0 have no best weights, and deserve a warning.

    >>> X, y = np.array([[0], [0], [0], [1], [1], [1]]), np.array([0, 0, 1, 0, 1, 1])
    >>> fit_logistic(X, y).round(1)
    array([-0.7,  1.4])
    """
    # Gradient descent would do on well-scaled columns. Newton's method needs no scaling.
    weights, separable = _newton(X, y, l2)
    if separable:
        warnings.warn(
            "The classes are separable, at least in part, or only one occurs. No weights are best, "
            "so the size of these means nothing. With both classes present, l2 > 0 mends that.",
            RuntimeWarning,
            stacklevel=3,
        )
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
        if rows.shape[1] != X.shape[1]:
            raise ValueError(
                f"predict: X has {rows.shape[1]} column(s), but we fitted on {X.shape[1]}"
            )
        return (rows @ weights[1:] >= -weights[0]).astype(int)

    return predict
