"""The one tree grower: classification and regression, every stopping rule, and forests."""

import heapq
from dataclasses import dataclass

import numpy as np

from .flat import LEAF, FlatTree
from .splitting import Classes, Level, Numbers, SortedColumns, best_cuts

ROWS_AT_ONCE = 20_000
GAIN_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Limits:
    """When to stop. A node is always a leaf if its y are all equal or it has no legal cut.

    max_depth: a node this many edges below the root is a leaf.
    min_samples_split: a node with fewer rows is a leaf.
    min_samples_leaf: a cut that leaves fewer rows on one side is not legal.
    min_gain: a node is split only if its best cut gains more than this. The gain is the node's
        impurity minus its children's size-weighted impurity.
    max_leaves: the tree grows best-first, by gain times rows, until it has this many leaves.
        It then has 2 * max_leaves - 1 nodes.
    max_features: each node draws this many columns afresh, and only their cuts are legal.
    """

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float | None = None
    max_leaves: int | None = None
    max_features: int | None = None


def grow(
    X: np.ndarray | SortedColumns,
    y: np.ndarray,
    criterion: str,
    limits: Limits = Limits(),
    rng: np.random.Generator | None = None,
) -> FlatTree:
    """Grow one tree on all rows. See `grow_many`."""
    return grow_many(X, y, criterion, np.arange(len(y))[None], limits, rng)[0]


def grow_many(
    X: np.ndarray | SortedColumns,
    y: np.ndarray,
    criterion: str,
    samples: np.ndarray,
    limits: Limits = Limits(),
    rng: np.random.Generator | None = None,
) -> list[FlatTree]:
    """Grow one tree on each sample. The arguments are taken as already checked.

    X: shape (n, d). Pass `SortedColumns(X)` to sort once for many calls, as boosting can.
    criterion: "entropy", "gini" or "squared_error".
    samples: shape (trees, m). Row indices, which may repeat.
    rng: needed with `limits.max_features`.
    """
    columns = X if isinstance(X, SortedColumns) else SortedColumns(X)
    size = samples.shape[1]
    target = Numbers(y) if criterion == "squared_error" else Classes(y, criterion, size)
    step = max(1, ROWS_AT_ONCE // size)
    batches = (samples[start : start + step] for start in range(0, len(samples), step))
    return [tree for batch in batches for tree in _grow(columns, target, batch, limits, rng)]


def _grow(
    columns: SortedColumns,
    target: Classes | Numbers,
    samples: np.ndarray,
    limits: Limits,
    rng: np.random.Generator | None,
) -> list[FlatTree]:
    level = Level(samples.ravel(), np.full(len(samples), samples.shape[1]))
    owner = np.arange(len(samples))
    levels: list[tuple[np.ndarray, ...]] = []
    while len(owner):
        feature, (threshold, gain) = np.full(len(owner), LEAF), np.zeros((2, len(owner)))
        levels.append((owner, feature, threshold, target.values(level), gain))
        y = target.y[level.rows]
        is_open = np.minimum.reduceat(y, level.starts) < np.maximum.reduceat(y, level.starts)
        is_open &= level.sizes >= limits.min_samples_split
        if len(levels) - 1 == limits.max_depth or len(levels) == limits.max_leaves:
            break
        if not is_open.any() or not columns.d:
            break
        level = level.only(is_open)
        features = np.tile(np.arange(columns.d)[:, None], len(level.sizes))
        if limits.max_features is not None:
            assert rng is not None
            features = rng.permuted(features, axis=0)[: limits.max_features]
        f, t, g, n_left, rows = best_cuts(columns, target, level, features, limits.min_samples_leaf)
        least = -np.inf if limits.min_gain is None else limits.min_gain + GAIN_TOLERANCE
        worth_it = g / level.sizes > least
        inner = np.flatnonzero(is_open)[worth_it]
        feature[inner], threshold[inner], gain[inner] = f[worth_it], t[worth_it], g[worth_it]
        sizes = np.column_stack([n_left, level.sizes - n_left])[worth_it].ravel()
        level, owner = Level(rows[level.spread(worth_it)], sizes), owner[inner].repeat(2)
    owner, feature, threshold, value, gain = map(np.concatenate, zip(*levels))
    trees = []
    for own in np.split(np.argsort(owner, kind="stable"), np.cumsum(np.bincount(owner))[:-1]):
        tree = FlatTree(feature[own], threshold[own], value[own])
        trees.append(_best_first(tree, gain[own], limits.max_leaves) if limits.max_leaves else tree)
    return trees


def _best_first(tree: FlatTree, gain: np.ndarray, max_leaves: int) -> FlatTree:
    """Keep the splits that best-first growth would make. A node's cut is the same in any order."""
    right = tree.right_children()
    feature = np.full_like(tree.feature, LEAF)
    kept, waiting = [0], [(-gain[0], 0)]
    while waiting and len(kept) < 2 * max_leaves - 1:
        _, node = heapq.heappop(waiting)
        if tree.feature[node] != LEAF:
            feature[node] = tree.feature[node]
            for child in (right[node] - 1, right[node]):
                kept.append(child)
                heapq.heappush(waiting, (-gain[child], child))
    kept.sort()
    return FlatTree(feature[kept], tree.threshold[kept], tree.value[kept])
