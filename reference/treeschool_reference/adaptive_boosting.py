"""AdaBoost: weak models fitted in turn, each with more weight on the rows missed so far."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arguments import array, between, checked, finite, function, not_empty, whole
from .bootstrap import Predict

__all__ = ["adaboost_alpha", "fit_adaboost", "update_weights", "weighted_error", "weighted_vote"]


def signs(ndim: int) -> Callable[[Any], np.ndarray]:
    def convert(value: Any) -> np.ndarray:
        converted = array(ndim)(value)
        if converted.dtype.kind not in "if" or not (np.abs(converted) == 1).all():
            raise ValueError("must hold only -1 and +1")
        return converted

    return convert


def _weights(value: Any) -> np.ndarray:
    converted = finite(1)(value)
    if (converted < 0).any() or not converted.any():
        raise ValueError("must not be negative, and at least one must be positive")
    return converted


def _error_rate(value: Any) -> float:
    if between(0, 1)(value) in (0, 1):
        raise ValueError("must lie strictly between 0 and 1")
    return float(value)


@checked(
    y=signs(1), predicted=signs(1), weights=_weights, same_length=("y", "predicted", "weights")
)
def weighted_error(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """Return the share of the total weight that lies on rows predicted wrongly.

    y, predicted: shape (n,), with n >= 1. Labels -1 and +1.
    weights: shape (n,). None is negative. Their sum is positive, but need not be 1.

    Returns one number from 0 to 1.

    >>> weighted_error(np.array([1, 1, -1]), np.array([1, -1, -1]), np.array([2.0, 1.0, 1.0]))
    0.25
    """
    return float(weights @ (predicted != y) / weights.sum())


@checked(error=_error_rate)
def adaboost_alpha(error: float) -> float:
    """Return alpha, a model's say in the vote: half the natural log of the odds that it is right.

    error: the model's weighted error, strictly between 0 and 1.

    Returns one number, which is negative for an error above one half.

    >>> round(adaboost_alpha(0.2), 4)
    0.6931
    """
    return float(0.5 * np.log((1 - error) / error))


@checked(
    y=signs(1),
    predicted=signs(1),
    weights=_weights,
    alpha=between(-700, 700),
    same_length=("y", "predicted", "weights"),
)
def update_weights(
    y: np.ndarray, predicted: np.ndarray, weights: np.ndarray, alpha: float
) -> np.ndarray:
    """Return the rows' weights for AdaBoost's next round.

    y, predicted: shape (n,), with n >= 1. Labels -1 and +1.
    weights: shape (n,), floats. None is negative. Their sum is positive, but need not be 1.
    alpha: any number. Use it as given, even if it is not the best one for these rows.

    A wrong row's weight is multiplied by e to the alpha, and a right row's is divided by it.
    Returns shape (n,), rescaled to add up to 1.

    >>> update_weights(np.array([1, 1]), np.array([1, -1]), np.array([0.5, 0.5]), np.log(2))
    array([0.2, 0.8])
    """
    scaled = weights * np.exp(-alpha * y * predicted)
    return scaled / scaled.sum()


@checked(X=not_empty(array(2)), y=signs(1), fit=function, rounds=whole(1), same_length=("X", "y"))
def fit_adaboost(
    X: np.ndarray,
    y: np.ndarray,
    fit: Callable[[np.ndarray, np.ndarray, np.ndarray], Predict],
    rounds: int,
) -> tuple[list[Predict], list[float]]:
    """Run AdaBoost, and return (models, alphas): two lists of equal length, in the order fitted.

    X: shape (n, d). y: shape (n,), labels -1 and +1.
    fit: a weak learner. fit(X, y, weights) returns a model, and model(X) an array of -1 and +1.
        Give it all the rows, with weights that add up to 1. They are equal in the first round.
    rounds: the most models to fit, at least 1.

    A model's alpha is adaboost_alpha of its weighted error, and update_weights gives the next
    round's weights. But that error can end the run early, in any round:
    - At 0.5 or more it is no help. Leave it out, and return the models before it, if any.
    - At 0 it needs no help. Return that model alone, with an alpha of 1. You may count any error
      below 1e-12 as 0.

    >>> def fit(X, y, weights):
    ...     return lambda X: X[:, 0]
    >>> X, y = np.array([[1], [1], [1], [-1], [-1]]), np.array([1, 1, 1, 1, -1])
    >>> models, alphas = fit_adaboost(X, y, fit, 1)
    >>> len(models), round(alphas[0], 4)
    (1, 0.6931)
    """
    weights = np.full(len(y), 1 / len(y))
    models, alphas = [], []
    for _ in range(rounds):
        model = fit(X, y, weights)
        predicted = model(X)
        error = weighted_error(y, predicted, weights)
        if error >= 0.5:
            break
        if error < 1e-12:
            return [model], [1.0]
        alpha = adaboost_alpha(error)
        weights = update_weights(y, predicted, weights, alpha)
        models.append(model)
        alphas.append(alpha)
    return models, alphas


@checked(predictions=not_empty(signs(2)), alphas=finite(1), same_length=("predictions", "alphas"))
def weighted_vote(predictions: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """Return the label that wins each row's vote, when every model's vote counts alpha times.

    predictions: shape (m, n), one row for each of m >= 1 models. Labels -1 and +1.
    alphas: shape (m,), all positive.

    Returns shape (n,). Every entry is -1 or +1. In a tie either is right.

    >>> weighted_vote(np.array([[1, -1], [-1, -1], [-1, 1]]), np.array([0.9, 0.3, 0.4]))
    array([ 1, -1])
    """
    return np.where(alphas @ predictions > 0, 1, -1)
