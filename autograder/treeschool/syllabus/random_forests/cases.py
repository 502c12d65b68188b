"""Hidden cases.

A right answer fails one count with a chance of at most 1.6e-9 (see `plausible`). No exercise tests
more than 120 counts, visible ones included, which makes under 2e-7.
"""

from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool_kit.calls import Seed
from treeschool_kit.probes.random_forests import (
    WeightedSum,
    eight_trees,
    lopsided_loss,
    note_the_sample,
    tally_roots,
    watch_tables,
    widest_column,
)

from .rules import FreshDraws, MeanRise, fair_splits

Generator = np.random.Generator


def _seed(rng: Generator) -> Seed:
    return Seed(int(rng.integers(10**6)))


def one_column(rng: Generator) -> Cases:
    """one column"""
    yield case(int(rng.integers(4, 7)), 1, _seed(rng))


def several_columns(rng: Generator) -> Cases:
    """several columns"""
    yield case(5, 3, _seed(rng))


def nearly_all_columns(rng: Generator) -> Cases:
    """all columns, or all but one"""
    yield case(1, 1, _seed(rng))
    yield case(7, 6, _seed(rng))


def _table(rng: Generator, n: int, scales: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Columns of distinct values. On any two rows or more, a larger scale makes a wider column."""
    columns = [(1 + rng.permutation(n)) * float(n + 1) ** scale for scale in scales]
    return np.column_stack(columns) + rng.integers(1, 8) / 8, rng.permutation(n) * 1.5 - 3


def _with_constants(X: np.ndarray, columns: list[int]) -> np.ndarray:
    return np.where(np.isin(np.arange(X.shape[1]), columns), -np.arange(X.shape[1]), X)


def one_drawn(rng: Generator) -> Cases:
    """one column drawn"""
    yield case(*_table(rng, 4, [1, 2, 0]), widest_column, 1, _seed(rng))


def several_drawn(rng: Generator) -> Cases:
    """several columns drawn"""
    yield case(*_table(rng, 3, [3, 0, 1, 4, 2]), widest_column, 3, _seed(rng))


def no_cut(rng: Generator) -> Cases:
    """drawn columns that allow no cut"""
    X, y = _table(rng, 5, [0, 0, 1, 0, 0])
    yield case(_with_constants(X, [1, 3, 4]), y, widest_column, 2, _seed(rng))


def _whole_tree(rng: Generator, X: np.ndarray, y: np.ndarray) -> Case:
    return case(X, y, widest_column, X.shape[1], _seed(rng))


def all_columns_drawn(rng: Generator) -> Cases:
    """every column drawn, so that nothing is left to chance"""
    for n, scales in ((3, [0]), (6, [0, 1]), (11, [1, 2, 0])):
        yield _whole_tree(rng, *_table(rng, n, scales))
    yield _whole_tree(rng, *_table(rng, 40, [0]))
    X, y = _table(rng, 5, [0, 1])
    yield _whole_tree(rng, X - np.median(X, axis=0), y)  # A threshold of 0 is a cut too.


def leaves(rng: Generator) -> Cases:
    """equal targets, one row, or no cut"""
    X, y = _table(rng, 8, [1, 0])
    yield _whole_tree(rng, X, np.where(X[:, 0] > np.median(X[:, 0]), y, 0.0))
    yield _whole_tree(rng, X[:3], np.full(3, rng.integers(2, 9)))
    yield _whole_tree(rng, X[:3], 1e7 + y[:3])  # Close is not equal.
    yield _whole_tree(rng, X[:1], y[:1])
    yield _whole_tree(rng, np.ones((3, 2)), rng.integers(9) + np.array([0, 1, 7]))
    yield _whole_tree(rng, X[[0, 0, 0, 1, 1, 1]], np.array([0.0, 1.0, 5.0, 7.0, 8.0, 8.5]))
    # Half of the roots draw the constant column, and must be leaves.
    X, y = np.array([[1.0, 5.0], [2.0, 5.0]]) + rng.integers(9), np.array([1.0, 4.0])
    call = case(X, y, widest_column, 1, _seed(rng))
    yield call.probed_by(tally_roots).judged_by(fair_splits(None, *call.args))


def _random_trees(rng: Generator, scales: list[int], max_features: int) -> Case:
    X, y = _table(rng, 16, scales)
    call = case(X, y, widest_column, max_features, _seed(rng))
    return call.probed_by(eight_trees).judged_by(FreshDraws(X, y, max_features))


def one_at_each_node(rng: Generator) -> Cases:
    """one column drawn afresh at each node"""
    yield _random_trees(rng, rng.permutation(4).tolist(), 1)


def several_at_each_node(rng: Generator) -> Cases:
    """several columns drawn afresh at each node"""
    yield _random_trees(rng, rng.permutation(6).tolist(), 2)


def _forest(rng: Generator, n: int, d: int, n_trees: int) -> Case:
    X = rng.permutation(n * d).reshape(n, d) + 0.5
    return case(X, 100 + rng.permutation(n), note_the_sample, n_trees, _seed(rng))


def many_trees(rng: Generator) -> Cases:
    """many trees"""
    # Enough to notice one row that comes twice as often as the others, by five standard deviations.
    yield _forest(rng, 5, 2, 300)


def few_trees(rng: Generator) -> Cases:
    """a few trees on more rows"""
    yield _forest(rng, int(rng.integers(18, 22)), 3, 3)


def smallest_forests(rng: Generator) -> Cases:
    """one tree, or one row"""
    yield _forest(rng, 32, 1, 1)
    yield _forest(rng, 1, 4, 2)


def _tree(rng: Generator, depth: int, columns: list[int], step: float) -> dict[str, Any]:
    """A tree that is `depth` deep along one random path, with thresholds from 1 to 4."""
    if depth == 0:
        return {"value": step * int(rng.integers(1, 40))}
    depths = depth - 1, int(rng.integers(depth))
    children = [_tree(rng, below, columns, step) for below in depths]
    left, right = children[:: rng.choice([-1, 1])]
    feature, threshold = int(rng.choice(columns)), float(rng.integers(1, 5))
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def _stump(feature: int, threshold: float, left: float, right: float) -> dict[str, Any]:
    sides = {"left": {"value": left}, "right": {"value": right}}
    return {"feature": feature, "threshold": threshold, **sides}


def _between_thresholds(rng: Generator, n: int, d: int) -> np.ndarray:
    return rng.integers(0, 5, (n, d)) + 0.5


def ordinary_forests(rng: Generator) -> Cases:
    """trees of several depths"""
    for depths, n in (((1, 2), 4), ((3, 1, 2, 2, 4), 5), ((6, 3, 3), 20)):
        trees = [_tree(rng, depth, [0, 1, 2], 0.37) for depth in depths]
        yield case(trees, _between_thresholds(rng, n, 3))


def whole_numbers(rng: Generator) -> Cases:
    """leaves that hold integers or 0"""
    trees = [_stump(0, 2.0, 0, 1), _stump(1, 3.0, 1, 0), _stump(0, 1.0, 0, 0)]
    yield case(trees, rng.permutation([[0.5, 0.5], [4.5, 0.5], [0.5, 4.5], [4.5, 4.5]]))
    trees = [_tree(rng, 3, [0, 1], 3), _tree(rng, 2, [0, 1], 3), {"value": -1}]
    yield case(trees, rng.choice([0, 5], (6, 2)))


def forest_edges(rng: Generator) -> Cases:
    """rows on a threshold, one tree, one leaf or one row"""
    t = float(rng.integers(1, 9))
    yield case([_stump(1, t, 1.5, 9.5), _stump(0, 0.0, -2.0, t)], np.array([[0.0, t], [1.0, t]]))
    yield case([_tree(rng, 2, [0], 0.37)], _between_thresholds(rng, 3, 1))
    yield case([{"value": t}, {"value": 0.5}], _between_thresholds(rng, 3, 2))
    yield case([_tree(rng, 2, [0, 1], 0.37) for _ in range(3)], _between_thresholds(rng, 1, 2))


def one_tree_counted(rng: Generator) -> Cases:
    """one tree"""
    for depth, d in ((1, 2), (3, 3), (6, 4)):
        yield case([_tree(rng, depth, list(range(d)), 0.5)], d)


def several_trees_counted(rng: Generator) -> Cases:
    """several trees"""
    for depths, d in (((2, 3), 2), ((4, 1, 5, 3), 5)):
        yield case([_tree(rng, depth, list(range(d)), 0.5) for depth in depths], d)
    yield case([_stump(0, 0.0, 0, 1), _stump(0, 0.0, 0, 1), _stump(1, 2.0, 1, 0)], 2)


def unused_columns(rng: Generator) -> Cases:
    """columns that are never used, and trees that are one leaf"""
    yield case([_tree(rng, 3, [1, 3], 0.5), {"value": 0.0}], int(rng.integers(5, 8)))
    yield case([_tree(rng, 3, [0], 0.5)], 3)
    yield case([{"value": 2.0}], 2)


def _importance(rng: Generator, weights: list[float], n_repeats: int, sign: int = 1) -> Case:
    """With sign 1 no shuffle can lower the loss, and with sign -1 every shuffle does."""
    X = np.column_stack([rng.permutation(16) - 7.5 for _ in weights]) / 4
    predict = WeightedSum(weights)
    y = sign * 2 * predict(X) + (sign > 0) * rng.integers(1, 4)
    call = case(predict, X, y, lopsided_loss, n_repeats, _seed(rng))
    return call.probed_by(watch_tables).judged_by(MeanRise(predict, X, y, lopsided_loss, n_repeats))


def one_shuffle(rng: Generator) -> Cases:
    """one shuffle of each column"""
    yield _importance(rng, [1.0, -0.5], 1)
    yield _importance(rng, rng.permutation([0.0, 0.25, 2.0, 1.0]).tolist(), 1)


def several_shuffles(rng: Generator) -> Cases:
    """several shuffles of each column"""
    yield _importance(rng, rng.permutation([0.5, 0.0, -1.5]).tolist(), 2)
    yield _importance(rng, [0.75], 17)


def misleading_column(rng: Generator) -> Cases:
    """a model that does better after a shuffle"""
    yield _importance(rng, [1.0], 1, sign=-1)
    yield _importance(rng, [0.0, 0.5], 3, sign=-1)


DRAW_FEATURES = [one_column, several_columns, nearly_all_columns]
SUBSET_SPLIT = [one_drawn, several_drawn, no_cut]
GROW_RANDOM_TREE = [all_columns_drawn, leaves, one_at_each_node, several_at_each_node]
FIT_FOREST = [many_trees, few_trees, smallest_forests]
PREDICT_FOREST = [ordinary_forests, whole_numbers, forest_edges]
SPLIT_COUNTS = [one_tree_counted, several_trees_counted, unused_columns]
PERMUTATION_IMPORTANCE = [one_shuffle, several_shuffles, misleading_column]
