"""Right answers that are written differently from the reference."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from treeschool_reference import draw_features, subset_split

Array = np.ndarray
Generator = np.random.Generator


def draw_by_rejection(d: int, max_features: int, rng: Generator) -> set[int]:
    drawn: set[int] = set()
    while len(drawn) < max_features:
        drawn.add(int(rng.random() * d))
    return drawn


def draw_by_ranks(d: int, max_features: int, rng: Generator) -> Array:
    return np.sort(np.argsort(rng.random(d))[-max_features:])


def draw_by_standard_library(d: int, max_features: int, rng: Generator) -> list[int]:
    return random.Random(int(rng.integers(2**32))).sample(range(d), max_features)


def split_by_loops(X: Array, y: Array, find_split: Any, max_features: int, rng: Generator) -> Any:
    columns = list(range(X.shape[1]))
    while len(columns) > max_features:
        columns.pop(rng.integers(len(columns)))
    split = find_split(np.array([[row[j] for j in columns] for row in X]), y)
    return split and [columns[split[0]], split[1]]


def split_by_blanking(X: Array, y: Array, find_split: Any, max_features: int, rng: Any) -> Any:
    drawn = draw_features(X.shape[1], max_features, rng)
    table = np.zeros_like(X)
    table[:, drawn] = X[:, drawn]
    return find_split(table, y)


def tree_by_recursion(X: Array, y: Array, find_split: Any, max_features: int, rng: Any) -> Any:
    split = subset_split(X, y, find_split, max_features, rng)
    if split is None or len(set(y)) == 1:
        return {"value": sum(y) / len(y), "rows": len(y)}
    tree = {"feature": split[0], "threshold": split[1]}
    for side, goes_left in (("right", False), ("left", True)):
        rows = [i for i in range(len(y)) if (X[i, split[0]] <= split[1]) == goes_left]
        tree[side] = tree_by_recursion(X[rows], y[rows], find_split, max_features, rng.spawn(1)[0])
    return tree


def tree_by_levels(X: Array, y: Array, find_split: Any, max_features: int, rng: Any) -> Any:
    root: dict[str, Any] = {}
    queue = [(root, np.arange(len(y)))]
    for node, rows in queue:
        node.update(value=y[rows].mean(), left=None, right=None)
        drawn = rng.permutation(X.shape[1])[:max_features]
        split = np.ptp(y[rows]) > 0 and find_split(X[np.ix_(rows, drawn)], y[rows])
        if split:
            node.update(feature=drawn[split[0]], threshold=split[1], left={}, right={})
            left = X[rows, node["feature"]] <= split[1]
            queue += [(node["left"], rows[left]), (node["right"], rows[~left])]
    return root


def forest_by_loops(X: Array, y: Array, grow: Any, n_trees: int, rng: Generator) -> Iterator[Any]:
    for _ in range(n_trees):
        rows = [int(rng.random() * len(y)) for _ in y]
        yield grow(np.array([X[i] for i in rows]), np.array([y[i] for i in rows]), rng)


def forest_by_counts(X: Array, y: Array, grow: Any, n_trees: int, rng: Generator) -> Any:
    counts = rng.multinomial(len(y), np.full(len(y), 1 / len(y)), size=n_trees)
    pairs = zip(counts, rng.spawn(n_trees))
    return tuple(grow(X.repeat(times, axis=0), y.repeat(times), own) for times, own in pairs)


def forest_by_seeds(X: Array, y: Array, grow: Any, n_trees: int, rng: Generator) -> list[Any]:
    trees = []
    for seed in rng.integers(10**6, size=n_trees):
        own = np.random.default_rng(seed)
        rows = own.choice(len(y), len(y))
        trees.append(grow(X[rows], y[rows], own))
    return trees


def predict_by_loops(trees: list[Any], X: Array) -> list[float]:
    def walk(node: Any, row: Array) -> float:
        if "value" in node:
            return node["value"]
        return walk(node["right" if row[node["feature"]] > node["threshold"] else "left"], row)

    return [sum(walk(tree, row) for tree in trees) / len(trees) for row in X]


def predict_by_masks(trees: list[Any], X: Array) -> Array:
    def values(node: Any) -> Array:
        if "feature" not in node:
            return np.full(len(X), node["value"])
        left = X[:, node["feature"]] <= node["threshold"]
        return np.where(left, values(node["left"]), values(node["right"]))

    return np.column_stack([values(tree) for tree in trees]).mean(axis=1)


def counts_by_counter(trees: list[Any], d: int) -> list[int]:
    def used(node: Any) -> list[int]:
        return (
            [] if "value" in node else [node["feature"], *used(node["left"]), *used(node["right"])]
        )

    counts = Counter(feature for tree in trees for feature in used(tree))
    return [counts[feature] for feature in range(d)]


def counts_by_recursion(trees: list[Any], d: int) -> Array:
    counts = np.zeros(d)
    for tree in trees:
        if "feature" in tree:
            counts += np.eye(d)[tree["feature"]] + counts_by_recursion(
                [tree["left"], tree["right"]], d
            )
    return counts


def importance_by_loops(
    predict: Any, X: Array, y: Array, loss: Any, n_repeats: int, rng: Generator
) -> list[float]:
    importances = [0.0] * X.shape[1]
    for _ in range(n_repeats):
        order = rng.permutation(len(X))
        for feature in reversed(range(X.shape[1])):
            table = X.copy()
            for row, source in enumerate(order):
                table[row, feature] = X[source, feature]
            importances[feature] += (loss(y, predict(table)) - loss(y, predict(X))) / n_repeats
    return importances


def importance_in_one_batch(
    predict: Any, X: Array, y: Array, loss: Any, n_repeats: int, rng: Generator
) -> Iterator[float]:
    for feature in range(X.shape[1]):
        tables = np.tile(X, (n_repeats, 1, 1))
        tables[:, :, feature] = rng.permuted(tables[:, :, feature], axis=1)
        predictions = predict(np.concatenate(tables)).reshape(n_repeats, -1)
        yield np.mean([loss(y, predicted) for predicted in predictions]) - loss(y, predict(X))
