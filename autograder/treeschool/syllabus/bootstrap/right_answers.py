"""Right answers that are written differently from the reference."""

import math
import random
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from treeschool_reference import bootstrap_oob_error
from treeschool_reference.bootstrap import Fit, Loss

Array = np.ndarray


def indices_one_by_one(n: int, rng: np.random.Generator) -> Iterator[int]:
    for _ in range(n):
        yield int(rng.random() * n)


def indices_from_counts(n: int, rng: np.random.Generator) -> Array:
    return np.repeat(np.arange(n), rng.multinomial(n, np.full(n, 1 / n)))


def indices_by_seeded_random(n: int, rng: np.random.Generator) -> list[int]:
    return random.Random(int(rng.integers(2**60))).choices(range(n), k=n)


def left_out_by_loop(n: int, sample: Array) -> list[int]:
    return [row for row in reversed(range(n)) if row not in sample]


def left_out_by_sets(n: int, sample: Array) -> set[int]:
    return set(range(n)) - set(sample)


def inclusion_by_loop(n: int) -> float:
    missed = 1.0
    for _ in range(n):
        missed *= (n - 1) / n
    return 1 - missed


def inclusion_by_counting(n: int) -> float:
    return (n**n - (n - 1) ** n) / n**n


def error_row_by_row(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> float:
    total = 0.0
    for sample in samples:
        predict = fit(np.array([X[i] for i in sample]), np.array([y[i] for i in sample]))
        for i in range(len(y)):
            total += loss(y[i : i + 1], predict(X[i : i + 1]))
    return total / samples.size


def error_in_one_loss(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> float:
    models = [fit(X[rows], y[rows]) for rows in np.sort(samples)]
    return loss(np.tile(y, len(models)), np.concatenate([model(X) for model in models]))


def oob_error_by_loop(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> float:
    scores = []
    for sample in samples:
        predict = fit(X[sample], y[sample])
        rows = [[i] for i in range(len(y)) if i not in sample]
        if rows:
            scores.append(sum(loss(y[row], predict(X[row])) for row in rows) / len(rows))
    return sum(scores) / len(scores)


def oob_error_by_masks(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> Any:
    scores = np.full(len(samples), np.nan)
    for b, sample in enumerate(samples):
        out = ~np.isin(np.arange(len(y)), sample)
        if out.any():
            scores[b] = loss(y[out], fit(X[sample], y[sample])(X)[out])
    return np.nanmean(scores)


def blend_by_loop(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> float:
    scores = []
    for sample in samples:
        rows = [i for i in range(len(y)) if i not in sample]
        if rows:
            scores.append(loss(y[rows], fit(X[sample], y[sample])(X[rows])))
    return 0.632 * sum(scores) / len(scores) + 0.368 * loss(y, fit(X, y)(X))


def blend_by_optimism(X: Array, y: Array, fit: Fit, loss: Loss, samples: Array) -> float:
    apparent = loss(y, fit(X, y)(X))
    return apparent + 0.632 * (bootstrap_oob_error(X, y, fit, loss, samples) - apparent)


def replicates_by_loop(data: Array, statistic: Any, samples: Array) -> Iterator[float]:
    for sample in samples:
        yield statistic(np.array([data[row] for row in sample]))


def replicates_from_counts(data: Array, statistic: Any, samples: Array) -> list[float]:
    counts = [np.bincount(sample, minlength=len(data)) for sample in samples]
    return [statistic(np.repeat(data, times, axis=0)) for times in counts]


def spread_by_loop(replicates: Array) -> float:
    mean = sum(replicates) / len(replicates)
    return math.sqrt(sum((value - mean) ** 2 for value in replicates) / (len(replicates) - 1))


def spread_by_statistics(replicates: Array) -> float:
    return statistics.stdev(replicates.tolist())


def interval_by_trimming(replicates: Array, level: float) -> list[float]:
    ordered = sorted(replicates.tolist())
    for _ in range(int(len(ordered) * (1 - level) / 2)):
        ordered = ordered[1:-1]
    return [ordered[0], ordered[-1]]


def interval_by_ranks(replicates: Array, level: float) -> Array:
    ranks = np.ceil(len(replicates) * np.array([1 - level, 1 + level]) / 2).astype(int)
    return np.sort(replicates)[ranks - 1]


def interval_by_counting_from_the_ends(replicates: Array, level: float) -> tuple[float, float]:
    ordered, tail = sorted(replicates), int(len(replicates) * (1 - level) / 2)
    return ordered[tail], ordered[-tail]


def interval_by_weibull(replicates: Array, level: float) -> Array:
    return np.percentile(replicates, [50 - 50 * level, 50 + 50 * level], method="weibull")
