"""Answers that a model wrote from the released notebook alone."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logit(p):
    return np.log(p / (1 - p))


def predict_probability(X, weights):
    return sigmoid(weights[0] + X @ weights[1:])


def classify(p, threshold=0.5):
    return (p >= threshold).astype(int)


def log_loss(y, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def log_loss_gradient(X, y, weights):
    residuals = predict_probability(X, weights) - y
    return np.concatenate([[residuals.mean()], X.T @ residuals / len(y)])


def fit_logistic(X, y, l2=0.0):
    weights = np.zeros(X.shape[1] + 1)
    for _ in range(20000):
        gradient = log_loss_gradient(X, y, weights)
        gradient[1:] += l2 * weights[1:]
        weights -= 0.1 * gradient
    return weights


def errors_by_threshold(y, p, thresholds):
    counts = []
    for threshold in thresholds:
        called = classify(p, threshold)
        false_positives = np.sum((called == 1) & (y == 0))
        false_negatives = np.sum((called == 0) & (y == 1))
        counts.append([false_positives, false_negatives])
    return np.array(counts)
