"""Every right tree of a case, worked out once."""

from typing import Any

import numpy as np

from treeschool_kit.probes.pruning import OneOfTrees
from treeschool_kit.rules import Rule
from treeschool_reference.flat import Tree
from treeschool_reference.stopping import FindSplit


def any_tied_label(right: Tree, X: np.ndarray, y: np.ndarray, *args: Any, **kwargs: Any) -> Rule:
    return OneOfTrees([_with_tied_labels(right, X, y)])


def any_tied_label_after_pruning(right: Tree, tree: Tree, *rows: np.ndarray) -> Rule:
    """The cases have tied labels only where the choice cannot change the shape."""
    return any_tied_label(right, *rows)


def every_cut(
    X: np.ndarray, y: np.ndarray, find_split: FindSplit
) -> tuple[dict[str, tuple[int, float]], dict[str, float]]:
    """The full tree's cuts, and their gains times rows, by path from the root, such as "LR"."""
    cuts: dict[str, tuple[int, float]] = {}
    worth: dict[str, float] = {}

    def search(path: str, X: np.ndarray, y: np.ndarray) -> None:
        if len(set(y)) > 1 and (split := find_split(X, y)):
            cuts[path], worth[path] = split[:2], split[2] * len(y)
            left = X[:, split[0]] <= split[1]
            search(path + "L", X[left], y[left])
            search(path + "R", X[~left], y[~left])

    search("", X, y)
    return cuts, worth


def any_best_first_order(
    right: Tree, X: np.ndarray, y: np.ndarray, find_split: FindSplit, max_leaves: int
) -> Rule:
    cuts, worth = every_cut(X, y, find_split)

    def after_one_more(inner: frozenset[str]) -> list[frozenset[str]]:
        ready = [path for path in worth if path not in inner and (not path or path[:-1] in inner)]
        best = max((worth[path] for path in ready), default=0)
        return [inner | {path} for path in ready if worth[path] >= best - 1e-9] or [inner]

    def build(path: str, inner: frozenset[str]) -> Tree:
        if path not in inner:
            return {}
        children = {"left": build(path + "L", inner), "right": build(path + "R", inner)}
        return {"feature": cuts[path][0], "threshold": cuts[path][1], **children}

    outcomes: set[frozenset[str]] = {frozenset()}
    for _ in range(max_leaves - 1):
        outcomes = {grown for inner in outcomes for grown in after_one_more(inner)}
    return OneOfTrees([_with_tied_labels(build("", i), X, y) for i in sorted(outcomes, key=sorted)])


def _with_tied_labels(tree: Tree, X: np.ndarray, y: np.ndarray) -> Tree:
    if "left" not in tree:
        classes, counts = np.unique(y, return_counts=True)
        return {"labels": classes[counts == counts.max()].tolist()}
    left = X[:, tree["feature"]] <= tree["threshold"]
    return tree | {
        "left": _with_tied_labels(tree["left"], X[left], y[left]),
        "right": _with_tied_labels(tree["right"], X[~left], y[~left]),
    }
