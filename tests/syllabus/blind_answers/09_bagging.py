"""Answers that a model wrote from the released notebook alone."""

import numpy as np


def fit_bag(X, y, fit, samples):
    models = []
    for sample in samples:
        models.append(fit(X[sample], y[sample]))
    return models


def majority_vote(predictions):
    winners = []
    for column in predictions.T:
        labels, counts = np.unique(column, return_counts=True)
        winners.append(labels[np.argmax(counts)])
    return np.array(winners)


def average_prediction(predictions):
    return predictions.mean(axis=0)


def ensemble_variance(variance, rho, m):
    return rho * variance + (1 - rho) / m * variance


def mean_pairwise_correlation(predictions):
    m = len(predictions)
    table = np.corrcoef(predictions)
    return (table.sum() - m) / (m * (m - 1))


def oob_error(predictions, y, samples):
    voted = 0
    wrong = 0
    for i in range(len(y)):
        voters = [j for j in range(len(samples)) if i not in samples[j]]
        if not voters:
            continue
        vote = majority_vote(predictions[voters])[i]
        voted += 1
        if vote != y[i]:
            wrong += 1
    return wrong / voted
