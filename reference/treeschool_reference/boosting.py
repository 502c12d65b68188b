"""Gradient boosting: models fitted in turn to the residuals, and XGBoost's penalised leaves."""

from typing import Any

import numpy as np

from .arguments import array, between, booleans, checked, finite, function, not_empty, whole
from .bootstrap import Fit, Predict

__all__ = ["fit_gradient_boosting", "staged_predictions", "xgboost_gain", "xgboost_leaf_value"]


def _positive(value: Any) -> np.ndarray:
    converted = finite(1)(value)
    if (converted <= 0).any():
        raise ValueError("must be positive")
    return converted


def _number(value: Any) -> float:
    return float(finite(0)(value))


@checked(
    X=not_empty(array(2)),
    y=finite(1),
    fit=function,
    rounds=whole(0),
    learning_rate=between(0, 1),
    same_length=("X", "y"),
)
def fit_gradient_boosting(
    X: np.ndarray,
    y: np.ndarray,
    fit: Fit,
    rounds: int,
    learning_rate: float,
) -> tuple[float, list[Predict]]:
    """Run gradient boosting for squared loss, and return (start, models).

    X: shape (n, d), with n >= 1. y: shape (n,), integers or floats.
    fit: a learner. fit(X, targets) returns a model, and model(X) an array of shape (n,).
    rounds: how many models to fit, 0 or more. Never stop early.
    learning_rate: above 0 and at most 1.

    The prediction for every row begins at start, the mean of y. Each round fits a model to the
    residuals (y minus the prediction so far), and adds learning_rate times that model's output to
    the prediction. models is the list of what fit returned, in order and not scaled.

    >>> def fit(X, targets):
    ...     return lambda X: targets
    >>> X = np.array([[0], [1]])
    >>> start, models = fit_gradient_boosting(X, np.array([2, 10]), fit, 2, 0.25)
    >>> start, models[0](X), models[1](X)
    (6.0, array([-4.,  4.]), array([-3.,  3.]))
    """
    start = float(np.mean(y))
    predicted = np.full(len(y), start)
    models = []
    for _ in range(rounds):
        model = fit(X, y - predicted)
        predicted = predicted + learning_rate * model(X)
        models.append(model)
    return start, models


@checked(start=_number, outputs=finite(2), learning_rate=between(0, 1))
def staged_predictions(start: float, outputs: np.ndarray, learning_rate: float) -> np.ndarray:
    """Return what gradient boosting predicts after 0, 1, ..., m rounds.

    start: the prediction before the first round, one number.
    outputs: shape (m, n), with m >= 0 and n >= 1. Row t is what the model of round t + 1 gives
        for each of n data rows, not yet scaled. Integers or floats.
    learning_rate: the share of each model's output that is added.

    Returns shape (m + 1, n). Row t is the prediction after t rounds.

    >>> staged_predictions(6.0, np.array([[-4, 4], [-3, 3]]), 0.25)
    array([[6.  , 6.  ],
           [5.  , 7.  ],
           [4.25, 7.75]])
    """
    steps = np.vstack([np.zeros(outputs.shape[1]), outputs])
    return start + learning_rate * np.cumsum(steps, axis=0)


@checked(g=finite(1), h=_positive, l2=between(0), same_length=("g", "h"))
def xgboost_leaf_value(g: np.ndarray, h: np.ndarray, l2: float) -> float:
    """Return the value w of a leaf that makes sum(g * w + h * w**2 / 2) + l2 * w**2 / 2 least.

    g, h: shape (n,). The loss's first and second derivative at each row in the leaf. h > 0.
    l2: the penalty lambda, 0 or more.

    Returns one number. A leaf with no rows has the value 0, whatever l2 is.

    >>> xgboost_leaf_value(np.array([-3.0, -5.0]), np.array([1.0, 1.0]), 2.0)
    2.0
    """
    if len(g) == 0:
        return 0.0
    return float(-g.sum() / (h.sum() + l2))


@checked(
    g=finite(1),
    h=_positive,
    mask=booleans,
    l2=between(0),
    gamma=between(0),
    same_length=("g", "h", "mask"),
)
def xgboost_gain(g: np.ndarray, h: np.ndarray, mask: np.ndarray, l2: float, gamma: float) -> float:
    """Return how far XGBoost's objective falls when one leaf is split in two.

    g, h: shape (n,), with n >= 1. The loss's first and second derivative at each row. h > 0.
    mask: shape (n,), boolean. True for the rows that go left. Either side may be empty.
    l2, gamma: the penalty on a leaf's value, and the price of one more leaf. Both 0 or more.

    A leaf's objective is sum(g * w + h * w**2 / 2) + l2 * w**2 / 2 at its best value w, and is 0
    with no rows. Returns the parent's objective, minus both children's, minus gamma: one number,
    which may be negative.

    >>> xgboost_gain(np.array([-4.0, 4.0]), np.ones(2), np.array([True, False]), 1.0, 3.0)
    5.0
    """

    def objective(g: np.ndarray, h: np.ndarray) -> float:
        return 0.5 * g.sum() * xgboost_leaf_value(g, h, l2)

    children = objective(g[mask], h[mask]) + objective(g[~mask], h[~mask])
    return float(objective(g, h) - children - gamma)
