"""Answers that a model wrote from the released notebook alone."""

import numpy as np


def bootstrap_indices(n, rng):
    return rng.integers(0, n, size=n)


def out_of_bag(n, sample):
    drawn = set(sample)
    return np.array([i for i in range(n) if i not in drawn])


def inclusion_probability(n):
    return 1 - (1 - 1 / n) ** n


def bootstrap_error(X, y, fit, loss, samples):
    total = 0
    for sample in samples:
        predict = fit(X[sample], y[sample])
        total += loss(y, predict(X))
    return total / len(samples)


def bootstrap_oob_error(X, y, fit, loss, samples):
    scores = []
    for sample in samples:
        left_out = out_of_bag(len(y), sample)
        if len(left_out) == 0:
            continue
        predict = fit(X[sample], y[sample])
        scores.append(loss(y[left_out], predict(X[left_out])))
    return np.mean(scores)


def bootstrap_632_error(X, y, fit, loss, samples):
    training_error = loss(y, fit(X, y)(X))
    return 0.368 * training_error + 0.632 * bootstrap_oob_error(X, y, fit, loss, samples)


def bootstrap_replicates(data, statistic, samples):
    return np.array([statistic(data[sample]) for sample in samples])


def standard_error(replicates):
    return np.std(replicates, ddof=1)


def percentile_interval(replicates, level):
    tail = (1 - level) / 2
    return np.quantile(replicates, tail), np.quantile(replicates, 1 - tail)
