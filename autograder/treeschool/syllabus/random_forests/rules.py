"""Rules that work out the right answer, and so stay with the grader."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from treeschool_kit.plain import close
from treeschool_kit.probes.chance import plausible
from treeschool_kit.probes.random_forests import (
    ALWAYS_THE_SAME,
    NOT_REPEATABLE,
    Bootstrapped,
    FairSplits,
    FairSubsets,
    is_index,
    widest_column,
)
from treeschool_kit.rules import Property, Rule

Array = np.ndarray


def fair_subsets(right: Any, d: int, max_features: int, rng: Any) -> Rule:
    return FairSubsets(d, max_features)


def fair_splits(right: Any, X: Array, y: Array, _: Any, max_features: int, rng: Any) -> FairSplits:
    """Try every subset. No two columns of a case are equally wide, so their order is no matter."""
    results: list[tuple[int, float] | None] = []
    for subset in combinations(range(X.shape[1]), max_features):
        split = widest_column(X[:, subset], y)
        results.append(split and (subset[split[0]], split[1]))
    shares = [(cut and list(cut), count / len(results)) for cut, count in Counter(results).items()]
    return FairSplits(np.sort(X, axis=0)[(len(X) - 1) // 2].astype(float).tolist(), shares)


def bootstrapped(right: Any, X: Array, y: Array, grow: Any, n_trees: int, rng: Any) -> Rule:
    return Bootstrapped(X.tolist(), y.tolist(), n_trees, (1 - 1 / len(y)) ** len(y))


class BadNode(Exception):
    """A node that the contract rules out."""


@dataclass(frozen=True, eq=False)
class FreshDraws(Property):
    """For a table whose columns rank alike by width at every node, with distinct values and y.

    Every node then halves its rows, on the widest column that it drew. So the nodes' features are
    independent, with the chances of the root's, and every count below is binomial.
    """

    X: Array
    y: Array
    max_features: int

    def fault(self, value: Any) -> str | None:
        try:
            trees = [self._features(tree) for tree in value["trees"]]
        except BadNode as problem:
            return str(problem)
        if not value["repeatable"]:
            return NOT_REPEATABLE
        if all(tree == trees[0] for tree in trees):
            return ALWAYS_THE_SAME
        if all(len(set(tree.values())) == 1 for tree in trees):
            return "All the nodes of a tree drew the same columns."
        shares = fair_splits(None, self.X, self.y, None, self.max_features, None).shares
        chances = {cut[0]: chance for cut, chance in shares}
        agree = sum(chance**2 for chance in chances.values())
        # Node i has the children 2i and 2i + 1. No node is in two pairs of one kind.
        parents = [i for i in trees[0] if 2 * i in trees[0]]
        pairs = {
            "Nodes side by side": [(2 * i, 2 * i + 1) for i in parents],
            "Nodes and their children": [(i, 2 * i) for i in parents if i % 2],
        }
        for kind, nodes in pairs.items():
            same = [tree[first] == tree[second] for tree in trees for first, second in nodes]
            if not plausible(sum(same), len(same), agree):
                return f"{kind} do not draw their columns independently."
        counts = Counter(feature for tree in trees for feature in tree.values())
        for feature in range(self.X.shape[1]):
            if not plausible(counts[feature], counts.total(), chances.get(feature, 0)):
                return "Some column is chosen far more or less often than fair draws allow."
        return None

    def expected(self, decimals: int) -> str:
        return f"full trees, in which each node draws {self.max_features} column(s) of its own"

    def _features(self, tree: Any) -> dict[int, int]:
        table, features = self.X.tolist(), {}
        nodes = [(1, tree, list(range(len(table))))]
        for number, node, rows in nodes:
            if ("value" in node) != (len(rows) == 1):
                raise BadNode("A node must be a leaf exactly when no split is left to make.")
            if len(rows) == 1:
                if not close(node["value"], self.y[rows[0]].item()):
                    raise BadNode("A leaf does not hold the mean of its targets.")
                continue
            feature = features[number] = node["feature"]
            if not is_index(feature, self.X.shape[1]):
                raise BadNode("A feature must be an integer, and a column of X.")
            rows, half = sorted(rows, key=lambda row: table[row][feature]), len(rows) // 2
            if not close(node["threshold"], table[rows[half - 1]][feature]):
                raise BadNode("A threshold is not the one that find_split gives for that column.")
            nodes.append((2 * number, node["left"], rows[:half]))
            nodes.append((2 * number + 1, node["right"], rows[half:]))
        return features


@dataclass(frozen=True, eq=False)
class MeanRise(Property):
    """Works out the importances from the very shuffles that the answer made.

    Columns hold 16 distinct values or more, so two shuffles agree once in 2e13 times.
    """

    predict: Callable[[Array], Array]
    X: Array
    y: Array
    loss: Callable[[Array, Array], float]
    n_repeats: int

    def fault(self, value: Any) -> str | None:
        tables = np.array(value["tables"], dtype=float).reshape(-1, *self.X.T.shape)
        changed = (tables != self.X.T).any(axis=2)
        if (changed.sum(axis=1) != 1).any():
            return "A table differs from X in more than one column."
        if (np.sort(tables) != np.sort(self.X.T)).any():
            return "A shuffled column does not hold the values that it had."
        if (changed.sum(axis=0) != self.n_repeats).any():
            return f"Each column needs {self.n_repeats} different shuffle(s)."
        if not value["repeatable"]:
            return NOT_REPEATABLE
        if value["same in the next call"]:
            return "A second call, with the generator further on, made the same shuffles again."
        predictions = [self.predict(table.T) for table in (self.X.T, *tables)]
        losses = np.array([[self.loss(self.y, p), self.loss(p, self.y)] for p in predictions]).T
        rise, swapped = (losses[:, 1:] - losses[:, :1]) @ changed / self.n_repeats
        readings = {
            None: rise,
            "These are the losses after shuffling.": rise + losses[0, 0],
            "These are the rises of loss(y_pred, y_true).": swapped,
            "These are the rises, but added up.": rise * self.n_repeats,
            "These are the rises, with the sign reversed.": -rise,
            "These are the rises, but none below zero.": np.maximum(rise, 0),
        }
        for fault, numbers in readings.items():
            if close(value["result"], numbers.tolist()):
                return fault
        return f"Your shuffles give mean rises of {', '.join(f'{r:.4f}' for r in rise)}."

    def expected(self, decimals: int) -> str:
        return f"each column's mean rise in loss over {self.n_repeats} shuffle(s)"
