"""Right answers that are written differently from the reference."""

import math
from collections.abc import Iterator

import numpy as np

from treeschool_reference import log_loss, log_loss_gradient, predict_probability, sigmoid


def sigmoid_as_written(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def sigmoid_by_loop(z: np.ndarray) -> list[float]:
    return [1 / (1 + math.exp(-max(score, -30))) for score in z]


def sigmoid_by_tanh(z: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(z / 2)) / 2


def logit_by_loop(p: np.ndarray) -> list[float]:
    return [-math.log(1 / chance - 1) for chance in p]


def logit_with_margin(p: np.ndarray) -> np.ndarray:
    return np.log(p + 1e-7) - np.log(1 - p + 1e-7)


def probability_by_ones(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return sigmoid(np.column_stack([np.ones(len(X)), X]) @ weights)


def probability_by_loop(X: np.ndarray, weights: np.ndarray) -> Iterator[float]:
    for row in X:
        score = weights[0] + sum(x * slope for x, slope in zip(row, weights[1:]))
        yield (1 + math.tanh(score / 2)) / 2


def classes_as_booleans(p: np.ndarray, threshold: float = 0.5) -> np.ndarray:
    return ~(p < threshold)


def classes_by_loop(p: np.ndarray, threshold: float = 0.5) -> list[float]:
    return [0.0 if chance < threshold else 1.0 for chance in p]


def loss_by_loop(y: np.ndarray, p: np.ndarray) -> float:
    total = 0.0
    for label, chance in zip(y, p):
        total -= math.log(max(chance if label else 1 - chance, 1e-16))
    return total / len(y)


def loss_with_added_margin(y: np.ndarray, p: np.ndarray) -> float:
    return -(y @ np.log(p + 1e-7) + (1 - y) @ np.log(1 - p + 1e-7)) / len(y)


def loss_with_wide_clip(y: np.ndarray, p: np.ndarray) -> float:
    return -np.log(np.where(y == 1, p, 1 - p).clip(1e-7, 1 - 1e-7)).mean()


def gradient_by_loop(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> list[float]:
    gradient = [0.0] * len(weights)
    for row, label, chance in zip(X, y, predict_probability(X, weights)):
        for j, x in enumerate([1, *row]):
            gradient[j] += (chance - label) * x / len(y)
    return gradient


def gradient_by_nudging(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Iterator[float]:
    for nudge in np.eye(len(weights)) * 1e-5:
        above = log_loss(y, predict_probability(X, weights + nudge))
        below = log_loss(y, predict_probability(X, weights - nudge))
        yield (above - below) / 2e-5


def fit_by_short_steps(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> np.ndarray:
    weights = np.zeros(X.shape[1] + 1)
    for _ in range(1000):
        weights -= 0.1 * (log_loss_gradient(X, y, weights) + l2 * np.append(0, weights[1:]))
    return weights


def fit_by_loops(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> list[float]:
    rows = [[1, *row] for row in X.tolist()]
    weights = [0.0] * len(rows[0])
    for _ in range(1000):
        gradient = [0.0] + [l2 * slope for slope in weights[1:]]
        for row, label in zip(rows, y.tolist()):
            residual = 1 / (1 + math.exp(-sum(w * x for w, x in zip(weights, row)))) - label
            for j, x in enumerate(row):
                gradient[j] += residual * x / len(rows)
        weights = [w - g for w, g in zip(weights, gradient)]
        if max(map(abs, gradient)) < 1e-3:
            break
    return weights


def fit_by_inverting(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> Iterator[float]:
    rows = np.insert(X, 0, 1, axis=1)
    weights, shrink = np.zeros(rows.shape[1]), l2 * (np.arange(rows.shape[1]) > 0)
    for _ in range(20):
        p = sigmoid(rows @ weights)
        hessian = rows.T @ np.diag(p * (1 - p)) @ rows / len(y) + np.diag(shrink)
        weights -= np.linalg.inv(hessian) @ (log_loss_gradient(X, y, weights) + shrink * weights)
    yield from weights


def errors_by_loop(
    y: np.ndarray, p: np.ndarray, thresholds: np.ndarray
) -> Iterator[tuple[int, int]]:
    for threshold in thresholds:
        alarms = sum(1 for label, chance in zip(y, p) if label == 0 and chance >= threshold)
        misses = sum(1 for label, chance in zip(y, p) if label == 1 and chance < threshold)
        yield alarms, misses


def errors_by_sorting(y: np.ndarray, p: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    zeros_below, ones_below = (np.searchsorted(np.sort(p[y == c]), thresholds) for c in (0, 1))
    return np.column_stack([np.sum(y == 0) - zeros_below, ones_below]).astype(float)
