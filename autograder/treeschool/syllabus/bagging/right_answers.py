"""Right answers that are written differently from the reference."""

import statistics
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from treeschool_reference import majority_vote
from treeschool_reference.bootstrap import Fit, Predict

Array = np.ndarray


def bag_by_loop(X: Array, y: Array, fit: Fit, samples: Array) -> Iterator[Predict]:
    for sample in samples:
        yield fit(np.array([X[i] for i in sample]), np.array([y[i] for i in sample]))


def bag_of_sorted_samples(X: Array, y: Array, fit: Fit, samples: Array) -> tuple[Predict, ...]:
    rows = np.sort(samples, axis=1)
    return tuple(map(fit, X[rows], y[rows]))


def vote_by_counter(predictions: Array) -> list[Any]:
    return [Counter(votes).most_common(1)[0][0] for votes in zip(*predictions.tolist())]


def vote_for_the_largest_leader(predictions: Array) -> Array:
    classes = np.unique(predictions)[::-1]
    return classes[(predictions[:, :, None] == classes).sum(axis=0).argmax(axis=1)]


def average_by_loop(predictions: Array) -> Iterator[float]:
    for i in range(predictions.shape[1]):
        yield sum(model[i] for model in predictions) / len(predictions)


def average_by_weights(predictions: Array) -> Array:
    return np.full(len(predictions), 1 / len(predictions)) @ predictions


def oob_with_ties_lost(predictions: Array, y: Array, samples: Array) -> float:
    wrong = []
    for i, truth in enumerate(y):
        votes = [model[i] for model, sample in zip(predictions, samples) if i not in sample]
        if votes:
            wrong.append(statistics.multimode(votes) != [truth])
    return sum(wrong) / len(wrong)


def oob_with_ties_won(predictions: Array, y: Array, samples: Array) -> float:
    right = []
    for i, truth in enumerate(y):
        votes = predictions[~(samples == i).any(axis=1), i]
        if len(votes):
            right.append(truth in statistics.multimode(votes))
    return 1 - sum(right) / len(right)


def oob_by_majority_vote(predictions: Array, y: Array, samples: Array) -> Any:
    columns = {i: predictions[(samples != i).all(axis=1), i : i + 1] for i in range(len(y))}
    return np.mean([majority_vote(votes)[0] != y[i] for i, votes in columns.items() if len(votes)])


def variance_by_covariances(variance: float, rho: float, m: int) -> float:
    total = 0.0
    for _ in range(m):
        total += variance + (m - 1) * rho * variance
    return total / m**2


def variance_by_inflation(variance: float, rho: float, m: int) -> float:
    return variance / m * (1 + (m - 1) * rho)


def correlation_by_loop(predictions: Array) -> float:
    pairs = combinations(predictions.tolist(), 2)
    return statistics.fmean(statistics.correlation(first, second) for first, second in pairs)


def correlation_by_scores(predictions: Array) -> float:
    m = len(predictions)
    scores = (predictions.T - predictions.mean(axis=1)) / (predictions.std(axis=1) + 1e-12)
    return (scores.sum(axis=1).var() - m) / (m * (m - 1))
