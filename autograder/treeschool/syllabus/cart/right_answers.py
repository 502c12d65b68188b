"""Right answers that are written differently from the reference."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from treeschool_reference import best_split, majority_label, tree_rules

Tree = dict[str, Any]


def majority_by_counter(y: np.ndarray) -> Any:
    return Counter(y.tolist()).most_common(1)[0][0]


def majority_last_of_ties(y: np.ndarray) -> Any:
    return max(y, key=lambda label: (sum(other == label for other in y), label))


def split_by_loops(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", min_samples_leaf: int = 1
) -> Any:
    def impurity(labels: list[Any]) -> float:
        shares = [count / len(labels) for count in Counter(labels).values()]
        if criterion == "gini":
            return 1 - sum(p * p for p in shares)
        return -sum(p * math.log2(p + 1e-9) for p in shares)

    labels = y.tolist()
    if len(set(labels)) == 1:
        return None
    best, most = None, -1.0
    for feature, x in enumerate(X.T.tolist()):
        for threshold in sorted(set(x)):
            left = [label for value, label in zip(x, labels) if value <= threshold]
            right = [label for value, label in zip(x, labels) if value > threshold]
            if min(len(left), len(right)) >= min_samples_leaf:
                after = (len(left) * impurity(left) + len(right) * impurity(right)) / len(y)
                if impurity(labels) - after >= most:
                    best, most = [feature, threshold], impurity(labels) - after
    return best


def split_by_masks(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", min_samples_leaf: int = 1
) -> Any:
    def cost(side: np.ndarray) -> Any:
        p = np.unique(side, return_counts=True)[1] / len(side)
        return len(side) * (p @ (1 - p) if criterion == "gini" else -p @ np.log(p))

    options = []
    for feature, x in enumerate(X.T):
        values = np.unique(x)
        for threshold in values[:-1] + 0.75 * np.diff(values):
            left = x <= threshold
            if min_samples_leaf <= left.sum() <= len(y) - min_samples_leaf:
                options.append((cost(y[left]) + cost(y[~left]), feature, threshold))
    return np.array(min(options)[1:]) if options else None


def grow_by_recursion(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", max_depth: int | None = None
) -> Tree:
    split = None if max_depth == 0 or len(set(y)) == 1 else best_split(X, y, criterion)
    if split is None:
        return {"value": majority_label(y)}
    feature, threshold = split
    tree = {"feature": feature, "threshold": threshold}
    left = X[:, feature] <= threshold
    below = None if max_depth is None else max_depth - 1
    sides = {"left": left, "right": ~left}
    return tree | {k: grow_by_recursion(X[s], y[s], criterion, below) for k, s in sides.items()}


def grow_level_by_level(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", max_depth: int | None = None
) -> Tree:
    """Every node has every key, and ties go the other way."""
    root: Tree = {"rows": list(range(len(y))), "depth": 0}
    queue = deque([root])
    while queue:
        node = queue.popleft()
        rows = node["rows"]
        counts = Counter(y[rows].tolist())
        node.update(value=max(counts, key=lambda c: (counts[c], c)), left=None, right=None)
        split = best_split(-X[rows, ::-1], y[rows], criterion)
        if split and len(counts) > 1 and node["depth"] != max_depth:
            feature, threshold = X.shape[1] - 1 - split[0], -split[1]
            node.update(feature=feature, threshold=threshold)
            for side, is_left in (("left", True), ("right", False)):
                own = [row for row in rows if (X[row, feature] <= threshold) == is_left]
                node[side] = {"rows": own, "depth": node["depth"] + 1}
                queue.append(node[side])
    return root


def predict_by_recursion(tree: Tree, X: np.ndarray) -> list[Any]:
    def descend(node: Tree, row: np.ndarray) -> Any:
        if "value" in node:
            return node["value"]
        return descend(node["right" if row[node["feature"]] > node["threshold"] else "left"], row)

    return [descend(tree, row) for row in X]


def predict_by_masks(tree: Tree, X: np.ndarray) -> np.ndarray:
    result = np.full(len(X), tree.get("value"), dtype=object)
    if "feature" in tree:
        left = X[:, tree["feature"]] <= tree["threshold"]
        result[left] = predict_by_masks(tree["left"], X[left])
        result[~left] = predict_by_masks(tree["right"], X[~left])
    return result


def rules_from_below(tree: Tree) -> Iterator[Any]:
    if "value" in tree:
        yield (), tree["value"]
        return
    for side, sign in (("right", ">"), ("left", "<=")):
        for conditions, value in rules_from_below(tree[side]):
            yield ((tree["feature"], sign, tree["threshold"]), *conditions), value


def rules_by_backtracking(tree: Tree) -> list[Any]:
    rules: list[Any] = []
    path: list[Any] = []

    def visit(node: Tree) -> None:
        if "left" not in node:
            rules.append([path.copy(), node["value"]])
            return
        for side, sign in (("left", "<="), ("right", ">")):
            path.append([node["feature"], sign, node["threshold"]])
            visit(node[side])
            path.pop()

    visit(tree)
    return rules


def labels_by_recursion(tree: Tree, row: np.ndarray) -> set[Any]:
    if "value" in tree:
        return {tree["value"]}
    x, found = row[tree["feature"]], set()
    if not x > tree["threshold"]:
        found |= labels_by_recursion(tree["left"], row)
    if not x <= tree["threshold"]:
        found |= labels_by_recursion(tree["right"], row)
    return found


def labels_by_rules(tree: Tree, row: np.ndarray) -> np.ndarray:
    found = []
    for conditions, value in tree_rules(tree):
        if all(math.isnan(row[j]) or (row[j] <= t) == (sign == "<=") for j, sign, t in conditions):
            found.append(value)
    return np.unique(found)[::-1]


def fill_by_loops(X: np.ndarray, X_train: np.ndarray) -> list[list[float]]:
    medians = [statistics.median(v for v in column if v == v) for column in X_train.T.tolist()]
    return [[v if v == v else median for v, median in zip(row, medians)] for row in X.tolist()]


def fill_by_columns(X: np.ndarray, X_train: np.ndarray) -> np.ndarray:
    filled = X.copy()
    for column, seen in zip(filled.T, X_train.T):
        column[np.isnan(column)] = np.median(seen[~np.isnan(seen)])
    return filled


def encode_by_loops(column: np.ndarray, categories: np.ndarray) -> list[list[int]]:
    return [[int(value == category) for category in categories] for value in column]


def encode_by_columns(column: np.ndarray, categories: np.ndarray) -> np.ndarray:
    return np.column_stack([column == category for category in categories])
