"""Right answers that are written differently from the reference."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from treeschool_reference import adaboost_alpha, update_weights, weighted_error, xgboost_leaf_value

Array = np.ndarray


def error_by_loop(y: Array, predicted: Array, weights: Array) -> float:
    return sum(w for label, guess, w in zip(y, predicted, weights) if label != guess) / sum(weights)


def error_by_agreement(y: Array, predicted: Array, weights: Array) -> float:
    return (1 - np.average(y * predicted, weights=weights)) / 2


def alpha_with_epsilon(error: float) -> float:
    return math.log((1 - error + 1e-8) / (error + 1e-8)) / 2


def alpha_by_arctanh(error: float) -> float:
    return np.arctanh(1 - 2 * error)


def update_by_loop(y: Array, predicted: Array, weights: Array, alpha: float) -> list[float]:
    scaled = []
    for label, guess, weight in zip(y, predicted, weights):
        scaled.append(weight / math.exp(alpha) if label == guess else weight * math.exp(alpha))
    return [weight / sum(scaled) for weight in scaled]


def update_wrong_rows_twice(y: Array, predicted: Array, weights: Array, alpha: float) -> Array:
    scaled = weights.copy()
    scaled[y != predicted] *= np.exp(2 * alpha)
    return scaled / np.sum(scaled)


def adaboost_in_place(X: Array, y: Array, fit: Any, rounds: int) -> Any:
    weights = np.ones(len(y)) / len(y)
    models: list[Any] = []
    alphas = []
    while len(models) < rounds:
        model = fit(X, y, weights)
        wrong = model(X) != y
        error = 1 - sum(weight for weight, missed in zip(weights, wrong) if not missed)
        if not wrong.any():
            return (model,), (1,)
        if error > 0.5 - 1e-9:
            break
        models.append(model)
        alphas.append(math.log(1 / error - 1) / 2)
        for row, missed in enumerate(wrong):
            weights[row] /= 2 * (error if missed else 1 - error)
    return models, np.array(alphas)


def adaboost_fitting_twice(X: Array, y: Array, fit: Any, rounds: int) -> Any:
    weights = np.repeat(1 / len(X), len(X))
    kept = []
    for _ in range(rounds):
        predicted = fit(X, y, weights)(X)
        error = weighted_error(y, predicted, weights)
        if error == 0:
            return [[fit(X, y, weights)], [1]]
        if error >= 0.5:
            break
        kept.append((fit(X, y, weights), adaboost_alpha(error)))
        weights = update_weights(y, predicted, weights, kept[-1][1])
    return [model for model, _ in kept], [alpha for _, alpha in kept]


def vote_by_loop(predictions: Array, alphas: Array) -> Iterator[int]:
    for votes in predictions.T:
        ayes = sum(alpha for alpha, vote in zip(alphas, votes) if vote == 1)
        noes = sum(alpha for alpha, vote in zip(alphas, votes) if vote == -1)
        yield 1 if ayes >= noes else -1


def vote_by_sign(predictions: Array, alphas: Array) -> Array:
    winners = np.sign(np.average(predictions, axis=0, weights=alphas))
    return np.where(winners == 0, predictions[0], winners)


def boosting_by_residuals(X: Array, y: Array, fit: Any, rounds: int, learning_rate: float) -> Any:
    residuals, models = y - y.mean(), []
    for _ in range(rounds):
        models.append(fit(X, residuals))
        residuals -= learning_rate * models[-1](X)
    return [y.mean(), tuple(models)]


def boosting_by_loops(X: Array, y: Array, fit: Any, rounds: int, learning_rate: float) -> Any:
    start = sum(y) / len(y)
    models: list[Any] = []
    while len(models) < rounds:
        residuals = [target - start for target in y]
        for model in models:
            for row, output in enumerate(model(X)):
                residuals[row] -= learning_rate * output
        models.append(fit(X, np.array(residuals)))
    return start, models


def stages_by_loop(start: float, outputs: Array, learning_rate: float) -> list[list[float]]:
    stages = [[start] * outputs.shape[1]]
    for output in outputs:
        stages.append([so_far + learning_rate * step for so_far, step in zip(stages[-1], output)])
    return stages


def stages_by_slices(start: float, outputs: Array, learning_rate: float) -> Iterator[Array]:
    for rounds in range(len(outputs) + 1):
        yield start + (learning_rate * outputs[:rounds]).sum(axis=0)


def leaf_by_loop(g: Array, h: Array, l2: float) -> float:
    slope, curvature = 0.0, l2
    for first, second in zip(g, h):
        slope, curvature = slope + first, curvature + second
    return -slope / curvature if curvature else 0


def leaf_with_epsilon(g: Array, h: Array, l2: float) -> float:
    return -np.sum(g) / (np.sum(h) + l2 + 1e-9)


def gain_by_loop(g: Array, h: Array, mask: Array, l2: float, gamma: float) -> float:
    def score(sides: list[bool]) -> float:
        rows = [row for row, side in enumerate(mask) if side in sides]
        return sum(g[i] for i in rows) ** 2 / (sum(h[i] for i in rows) + l2) if rows else 0

    return (score([True]) + score([False]) - score([True, False])) / 2 - gamma


def gain_by_definition(g: Array, h: Array, mask: Array, l2: float, gamma: float) -> float:
    def objective(rows: Array) -> float:
        w = xgboost_leaf_value(g[rows], h[rows], l2)
        return np.sum(g[rows] * w + h[rows] * w**2 / 2) + l2 * w**2 / 2

    return objective(mask | ~mask) - objective(mask) - objective(~mask) - gamma
