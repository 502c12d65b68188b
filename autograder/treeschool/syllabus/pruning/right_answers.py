"""Right answers that are written differently from the reference."""

import copy
import heapq
import itertools
from collections import Counter
from typing import Any

import numpy as np

from treeschool_reference import count_errors
from treeschool_reference.flat import Tree
from treeschool_reference.stopping import FindSplit


def leaves_by_recursion(tree: Tree) -> int:
    if "value" in tree:
        return 1
    return leaves_by_recursion(tree["left"]) + leaves_by_recursion(tree["right"])


def leaves_by_levels(tree: Tree) -> int:
    questions, level = 0, [tree]
    while level := [node[side] for node in level if "left" in node for side in ("left", "right")]:
        questions += len(level) // 2
    return questions + 1


def errors_by_row(tree: Tree, X: np.ndarray, y: np.ndarray) -> int:
    wrong = 0
    for row, label in zip(X, y):
        node = tree
        while "value" not in node:
            node = node["right" if row[node["feature"]] > node["threshold"] else "left"]
        wrong += node["value"] != label
    return wrong


def errors_by_masks(tree: Tree, X: np.ndarray, y: np.ndarray) -> np.integer:
    def wrong(node: Tree) -> np.ndarray:
        if "left" not in node:
            return y != node["value"]
        left = X[:, node["feature"]] <= node["threshold"]
        return np.where(left, wrong(node["left"]), wrong(node["right"]))

    return wrong(tree).sum()


def legal_by_loop(x: np.ndarray, thresholds: np.ndarray, min_samples_leaf: int) -> list[float]:
    legal = []
    for threshold in thresholds:
        left = sum(1 for value in x if value <= threshold)
        if min(left, len(x) - left) >= min_samples_leaf:
            legal.append(threshold)
    return legal


def legal_by_rank(x: np.ndarray, thresholds: np.ndarray, min_samples_leaf: int) -> tuple[Any, ...]:
    if len(x) < min_samples_leaf:
        return ()
    low, high = sorted(x)[min_samples_leaf - 1], sorted(x)[-min_samples_leaf]
    return tuple(thresholds[(low <= thresholds) & (thresholds < high)])


def _last_commonest(y: Any) -> Any:
    counts = Counter(y)
    return max(counts, key=lambda label: (counts[label], label))


def limited_by_recursion(
    X: np.ndarray,
    y: np.ndarray,
    find_split: FindSplit,
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
    min_gain: float | None = None,
) -> Tree:
    node = {"value": Counter(y).most_common(1)[0][0], "left": None, "right": None, "rows": len(y)}
    if max_depth == 0 or len(set(y)) == 1 or len(y) < max(min_samples_split, 2 * min_samples_leaf):
        return node
    split = find_split(X, y, min_samples_leaf=min_samples_leaf)
    if not split or (min_gain is not None and split[2] <= min_gain):
        return node
    node["feature"], node["threshold"], node["gain"] = split
    right = X[:, split[0]] > split[1]
    depth = None if max_depth is None else max_depth - 1
    for side, rows in (("right", right), ("left", ~right)):
        node[side] = limited_by_recursion(
            X[rows], y[rows], find_split, depth, min_samples_split, min_samples_leaf, min_gain
        )
    return node


def limited_by_queue(
    X: np.ndarray,
    y: np.ndarray,
    find_split: FindSplit,
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
    min_gain: float | None = None,
) -> Tree:
    root: Tree = {}
    queue = [(root, list(range(len(y))), 0)]
    for node, rows, depth in queue:
        labels = [y[i] for i in rows]
        split = find_split([list(X[i]) for i in rows], labels, min_samples_leaf)
        stop = len(set(labels)) < 2 or depth == max_depth or len(rows) < min_samples_split
        if stop or split is None or (min_gain is not None and split[2] < min_gain + 1e-9):
            node["value"] = _last_commonest(labels)
            continue
        node.update(feature=split[0], threshold=split[1], left={}, right={})
        queue.append((node["left"], [i for i in rows if X[i, split[0]] <= split[1]], depth + 1))
        queue.append((node["right"], [i for i in rows if X[i, split[0]] > split[1]], depth + 1))
    return root


def best_first_by_heap(
    X: np.ndarray, y: np.ndarray, find_split: FindSplit, max_leaves: int
) -> Tree:
    heap: list[Any] = []
    ticket = itertools.count()

    def offer(mask: np.ndarray) -> Tree:
        node = {"value": _last_commonest(y[mask])}
        if len(set(y[mask])) > 1 and (split := find_split(X[mask], y[mask], 1)):
            heapq.heappush(heap, (-split[2] * mask.mean(), next(ticket), node, mask, split))
        return node

    root = offer(np.ones(len(y), dtype=bool))
    for _ in range(max_leaves - 1):
        if heap:
            _, _, node, mask, (feature, threshold, _) = heapq.heappop(heap)
            node["feature"], node["threshold"] = feature, threshold
            node["left"] = offer(mask & (X[:, feature] <= threshold))
            node["right"] = offer(mask & (X[:, feature] > threshold))
    return root


def best_first_by_rescanning(
    X: np.ndarray, y: np.ndarray, find_split: FindSplit, max_leaves: int
) -> Tree:
    root: Tree = {}
    leaves = [(root, list(range(len(y))))]
    while len(leaves) < max_leaves:
        best, most = None, -1.0
        for place, (_, rows) in enumerate(leaves):
            split = find_split(X[rows], y[rows])
            if split and len(set(y[rows])) > 1 and split[2] * len(rows) > most:
                best, most = (place, split[0], split[1]), split[2] * len(rows)
        if best is None:
            break
        place, feature, threshold = best
        node, rows = leaves.pop(place)
        node.update(feature=feature, threshold=threshold, left={}, right={})
        leaves.append((node["right"], [i for i in rows if X[i, feature] > threshold]))
        leaves.append((node["left"], [i for i in rows if X[i, feature] <= threshold]))
    for node, rows in leaves:
        node["value"] = Counter(y[rows]).most_common(1)[0][0]
    return root


def prune_by_recursion(
    tree: Tree, X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray
) -> Tree:
    if "left" not in tree:
        return tree
    kept = dict(tree)
    train, val = (X[:, tree["feature"]] <= tree["threshold"] for X in (X_train, X_val))
    for side, a, b in (("left", train, val), ("right", ~train, ~val)):
        kept[side] = prune_by_recursion(tree[side], X_train[a], y_train[a], X_val[b], y_val[b])
    leaf = {"value": _last_commonest(y_train)}
    return min(leaf, kept, key=lambda option: count_errors(option, X_val, y_val))


def prune_by_trying(
    tree: Tree, X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray
) -> Tree:
    root = copy.deepcopy(tree)

    def visit(node: Tree, rows: list[int]) -> None:
        if "left" not in node:
            return
        feature, threshold = node["feature"], node["threshold"]
        visit(node["right"], [i for i in rows if X_train[i, feature] > threshold])
        visit(node["left"], [i for i in rows if X_train[i, feature] <= threshold])
        before, saved = count_errors(root, X_val, y_val), dict(node)
        node.clear()
        node["value"] = Counter(y_train[i] for i in rows).most_common(1)[0][0]
        if count_errors(root, X_val, y_val) > before:
            node.clear()
            node.update(saved)

    visit(root, list(range(len(y_train))))
    return root
