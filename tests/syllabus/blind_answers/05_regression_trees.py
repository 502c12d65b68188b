"""Answers that a model wrote from the released notebook alone."""

import numpy as np


def mean_leaf(y):
    return {"value": np.mean(y)}


def squared_error(y):
    if len(y) == 0:
        return 0.0
    return np.mean((y - np.mean(y)) ** 2)


def cut_errors(y):
    y = y - np.mean(y)
    n = len(y)
    total, squares = np.sum(y), np.sum(y**2)
    errors, front = [], 0.0
    for i in range(n - 1):
        front += y[i]
        errors.append((squares - front**2 / (i + 1) - (total - front) ** 2 / (n - i - 1)) / n)
    return np.array(errors)


def best_regression_split(X, y, min_samples_leaf=1):
    n, d = X.shape
    best, least = None, np.inf
    for j in range(d):
        order = np.argsort(X[:, j])
        x, errors = X[order, j], cut_errors(y[order])
        for i in range(min_samples_leaf - 1, n - min_samples_leaf):
            if x[i] != x[i + 1] and errors[i] < least:
                best, least = (j, (x[i] + x[i + 1]) / 2), errors[i]
    return best


def grow_regression_tree(X, y, max_depth=None):
    if max_depth == 0 or np.all(y == y[0]):
        return mean_leaf(y)
    split = best_regression_split(X, y)
    if split is None:
        return mean_leaf(y)
    j, t = split
    mask = X[:, j] <= t
    depth = None if max_depth is None else max_depth - 1
    return {
        "feature": j,
        "threshold": t,
        "left": grow_regression_tree(X[mask], y[mask], depth),
        "right": grow_regression_tree(X[~mask], y[~mask], depth),
    }


def predict_regression_tree(tree, X):
    if "value" in tree:
        return np.full(len(X), tree["value"])
    mask = X[:, tree["feature"]] <= tree["threshold"]
    result = np.zeros(len(X))
    result[mask] = predict_regression_tree(tree["left"], X[mask])
    result[~mask] = predict_regression_tree(tree["right"], X[~mask])
    return result


def bias_and_variance(predictions, truth):
    mean = predictions.mean(axis=0)
    return np.mean((mean - truth) ** 2), np.mean(predictions.var(axis=0))
