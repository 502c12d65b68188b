"""Right answers that are written differently from the reference."""

import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from treeschool_reference import best_regression_split, cut_errors, mean_leaf, squared_error

Tree = dict[str, Any]


def leaf_by_loop(y: np.ndarray) -> Tree:
    total = 0
    for target in y.tolist():
        total += target
    return {"value": total / len(y)}


def leaf_with_its_size(y: np.ndarray) -> Tree:
    return {"value": y.mean(), "rows": len(y), "left": None}


def error_by_loop(y: np.ndarray) -> float:
    targets = y.tolist()
    mean = sum(targets) / max(len(targets), 1)
    return sum((target - mean) ** 2 / len(targets) for target in targets)


def error_by_pairs(y: np.ndarray) -> float:
    return np.mean(np.subtract.outer(y, y) ** 2) / 2 if len(y) else 0


def errors_by_running_means(y: np.ndarray) -> list[float]:
    def running(targets: list[float]) -> Iterator[float]:
        mean = squares = 0.0
        for count, target in enumerate(targets, 1):
            step = target - mean
            mean += step / count
            squares += step * (target - mean)
            yield squares

    fronts, backs = list(running(y[:-1].tolist())), list(running(y[:0:-1].tolist()))
    return [(front + back) / len(y) for front, back in zip(fronts, reversed(backs))]


def errors_by_moments(y: np.ndarray) -> np.ndarray:
    z, n = (y - y[0]).astype(float), np.arange(1, len(y) + 1)
    front, back = (np.cumsum(v**2) / n - (np.cumsum(v) / n) ** 2 for v in (z, z[::-1]))
    return ((n * front)[:-1] + (n * back)[:-1][::-1]) / len(y)


def split_by_rescanning(X: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1) -> Any:
    if squared_error(y) == 0:
        return None
    best, lowest = None, np.inf
    for feature, x in enumerate(X.T):
        for threshold in np.unique(x):
            sides = y[x <= threshold], y[x > threshold]
            error = sum(len(side) * squared_error(side) for side in sides)
            if min(map(len, sides)) >= min_samples_leaf and error <= lowest:
                best, lowest = [feature, threshold], error
    return best


def split_by_sorted_pairs(X: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1) -> Any:
    options = []
    for feature in range(X.shape[1]):
        x, targets = zip(*sorted(zip(X[:, feature].tolist(), y.tolist())))
        for count, error in enumerate(cut_errors(np.array(targets)), 1):
            if x[count - 1] < x[count] and min(count, len(y) - count) >= min_samples_leaf:
                options.append((error, feature, (x[count - 1] + x[count]) / 2))
    return min(options)[1:] if options else None


def grow_by_recursion(X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Tree:
    split = None if max_depth == 0 or squared_error(y) < 1e-12 else best_regression_split(X, y)
    if split is None:
        return mean_leaf(y)
    feature, threshold = split
    left = X[:, feature] <= threshold
    below = None if max_depth is None else max_depth - 1
    return {
        "feature": feature,
        "threshold": threshold,
        "left": grow_by_recursion(X[left], y[left], below),
        "right": grow_by_recursion(X[~left], y[~left], below),
    }


def grow_mirrored(X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Tree:
    """Every node has a value, and ties go the other way."""

    def build(rows: list[int], depth: int) -> Tree:
        node: Tree = {"value": statistics.fmean(y[rows]), "left": None, "right": None}
        split = best_regression_split(-X[rows, ::-1], y[rows])
        if split and len(set(y[rows])) > 1 and depth != max_depth:
            j, t = X.shape[1] - 1 - split[0], -split[1]
            node.update(feature=j, threshold=t)
            node["left"] = build([row for row in rows if X[row, j] <= t], depth + 1)
            node["right"] = build([row for row in rows if X[row, j] > t], depth + 1)
        return node

    return build(list(range(len(y))), 0)


def predict_row_by_row(tree: Tree, X: np.ndarray) -> Iterator[float]:
    for row in X.tolist():
        node = tree
        while "value" not in node:
            node = node["right" if row[node["feature"]] > node["threshold"] else "left"]
        yield node["value"]


def predict_both_sides(tree: Tree, X: np.ndarray) -> np.ndarray:
    if "value" in tree:
        return np.full(len(X), tree["value"])
    left, right = predict_both_sides(tree["left"], X), predict_both_sides(tree["right"], X)
    return np.where(X[:, tree["feature"]] <= tree["threshold"], left, right)


def parts_by_loop(predictions: np.ndarray, truth: np.ndarray) -> list[float]:
    bias = variance = 0.0
    for guesses, true in zip(predictions.T.tolist(), truth.tolist()):
        bias += (statistics.fmean(guesses) - true) ** 2
        variance += statistics.pvariance(guesses)
    return [bias / len(truth), variance / len(truth)]


def parts_by_subtraction(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    variance = np.var(predictions, axis=0).mean()
    return np.array([np.mean((predictions - truth) ** 2) - variance, variance])
