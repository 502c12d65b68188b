"""A tree held in three arrays, which is quicker to build and to walk than nested dicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Tree = dict[str, Any]
LEAF = -1


@dataclass(frozen=True, eq=False)
class FlatTree:
    """The nodes level by level, from left to right. A leaf's feature is LEAF.

    That order needs no pointers: the k-th inner node, counted from 1, has children 2k - 1 and 2k.
    """

    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray

    @classmethod
    def from_dict(cls, tree: Tree) -> "FlatTree":
        nodes, features, thresholds, values = [tree], [], [], []
        for node in nodes:  # The list grows as we go.
            if node.get("left") is None:
                features.append(LEAF)
                values.append(node["value"])
            else:
                features.append(node["feature"])
                thresholds.append(node["threshold"])
                nodes += node["left"], node["right"]
        feature, leaf_values = np.array(features), np.array(values)
        threshold, value = np.zeros(len(nodes)), np.zeros(len(nodes), leaf_values.dtype)
        threshold[feature != LEAF], value[feature == LEAF] = thresholds, leaf_values
        return cls(feature, threshold, value)

    def to_dict(self) -> Tree:
        nodes: list[Tree] = [{} for _ in range(len(self.feature))]
        children = iter(nodes[1:])
        columns = self.feature.tolist(), self.threshold.tolist(), self.value.tolist()
        for node, feature, threshold, value in zip(nodes, *columns):
            if feature == LEAF:
                node["value"] = value
            else:
                node["feature"], node["threshold"] = feature, threshold
                node["left"], node["right"] = next(children), next(children)
        return nodes[0]

    def right_children(self) -> np.ndarray:
        """Return each inner node's right child. The left child stands just before it."""
        return 2 * np.cumsum(self.feature != LEAF)

    def leaves(self, X: np.ndarray) -> np.ndarray:
        """Return the node that each row ends in. All rows take each step down together."""
        right = self.right_children()
        reached = np.zeros(len(X), dtype=np.intp)
        rows = np.arange(len(X))
        while len(rows := rows[self.feature[reached[rows]] != LEAF]):
            node = reached[rows]
            reached[rows] = right[node] - (X[rows, self.feature[node]] <= self.threshold[node])
        return reached

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.value[self.leaves(X)]
