"""Hidden cases. Targets are whole quarters, so that equal targets have an error of exactly 0."""

import numpy as np

from treeschool.syllabus import Cases, case
from treeschool.syllabus.cart.cases import (
    Table,
    any_miss,
    best_in_column,
    chain,
    cuts_among_repeats,
    cuts_anywhere,
    distinct_columns,
    even_columns,
    full_tree,
    grid,
    in_line,
    leaf,
    node,
    shuffled,
    xor,
)
from treeschool.syllabus.cart.rules import right_tree
from treeschool_kit.probes.cart import AnyMiss
from treeschool_kit.probes.regression_trees import on_200_000_rows
from treeschool_kit.rules import Close
from treeschool_reference import cut_errors, squared_error

FAR = 1e9
ERROR = "squared_error"


def targets(rng: np.random.Generator, n: int) -> np.ndarray:
    return distinct_columns(rng, n, 1)[:, 0]


def skewed(rng: np.random.Generator, n: int) -> np.ndarray:
    """Integers whose mean is positive, not whole, and far from their median. Needs n >= 3."""
    y = rng.integers(1, 9, n)
    y[rng.integers(n)] += 20 * n + (1 - y.sum()) % n
    return y


def table(rng: np.random.Generator, n: int, d: int) -> Table:
    return even_columns(rng, n, d), targets(rng, n)


def plain_floats(rng: np.random.Generator) -> Cases:
    """floats"""
    yield case(skewed(rng, 5) / 4)
    yield case(-skewed(rng, 8) / 4)
    yield case(targets(rng, 20))
    yield case(np.array([0.5, 0.5, 0.5, 4.25]) + rng.integers(9))


def integers(rng: np.random.Generator) -> Cases:
    """integers"""
    for n in (3, 6, 11):
        yield case(skewed(rng, n))


def few_or_equal(rng: np.random.Generator) -> Cases:
    """one row, two rows or equal targets"""
    yield case(np.array([rng.integers(1, 99) + 0.25]))
    yield case(np.array([-0.25, rng.integers(10, 99)]))
    yield case(np.full(4, rng.integers(1, 99) + 0.5))
    yield case(np.zeros(3))


def no_rows_or_few(rng: np.random.Generator) -> Cases:
    """no rows, few rows or equal targets"""
    yield case(np.array([]))
    yield from few_or_equal(rng)


def error_far_from_zero(rng: np.random.Generator) -> Cases:
    """targets near 1e9"""
    # Squares near 1e18 are multiples of 128, and these errors lie between 1 and 64.
    for y in (targets(rng, 7) / 2 + FAR, rng.permutation(11)[:9] - FAR):
        yield case(y).judged_by(AnyMiss(Close(squared_error(y), 1e-4)))


def cuts_far_from_zero(rng: np.random.Generator) -> Cases:
    """targets near 1e9"""
    for y in (targets(rng, 7) + FAR, targets(rng, 9) - FAR):
        yield case(y).judged_by(AnyMiss(Close(cut_errors(y).tolist(), 1e-4)))


def one_sweep(rng: np.random.Generator) -> Cases:
    """200,000 rows in one sweep"""
    yield case(skewed(rng, 10) / 4).probed_by(on_200_000_rows)


MEAN_LEAF = [plain_floats, integers, few_or_equal]
SQUARED_ERROR = [plain_floats, integers, no_rows_or_few, error_far_from_zero]
CUT_ERRORS = [plain_floats, integers, few_or_equal, cuts_far_from_zero, one_sweep]


# best_regression_split


def split_anywhere(rng: np.random.Generator) -> Cases:
    """the best cut, in any column and at any place"""
    yield from cuts_anywhere(rng, table, ERROR)
    # Other weights, standard deviations and absolute errors all prefer another cut here.
    yield case(*in_line(rng, [9, 1, 4, 0, 4, 9, 6]))
    # In these units, even the least error is above any large number that stands in for infinity.
    yield case(*in_line(rng, 2.0**20 * np.array([1, 0, 1, 9, 8, 9])))


def split_repeats(rng: np.random.Generator) -> Cases:
    """repeated values, close values and constant columns"""
    yield from cuts_among_repeats(rng, table, ERROR)


def split_leaf_size(rng: np.random.Generator) -> Cases:
    """min_samples_leaf"""
    for few in (1, 3):
        y = np.repeat([7.5, 1.0], [few, 9 - few])
        yield case(*in_line(rng, y), min_samples_leaf=3)
        yield case(*in_line(rng, y[::-1]), min_samples_leaf=3)
    yield case(*table(rng, 8, 3), min_samples_leaf=4)
    yield case(*table(rng, 7, 2), min_samples_leaf=4)


def split_edges(rng: np.random.Generator) -> Cases:
    """no gain, or no legal cut"""
    yield case(*xor(rng, [1.0, 3.0]))
    yield case(np.tile(distinct_columns(rng, 1, 2), (4, 1)), targets(rng, 4))
    yield case(*table(rng, 1, 2))
    yield case(distinct_columns(rng, 4, 2), np.full(4, 2.5))
    yield case(np.array([[20.0], [21.0]]) + rng.integers(50), np.array([1.0, 4.0]))


def split_far_from_zero(rng: np.random.Generator) -> Cases:
    """targets near 1e9"""
    for far, feature in ((FAR, 3), (-FAR, 5)):
        X, y = best_in_column(lambda: table(rng, 10, 8), feature, ERROR)
        y = y / 16 + far
        yield any_miss(X, y, ERROR)


BEST_SPLIT = [split_anywhere, split_repeats, split_leaf_size, split_edges, split_far_from_zero]


# grow_regression_tree


def grow_fully(rng: np.random.Generator) -> Cases:
    """growing until the targets of each leaf are equal"""
    yield case(distinct_columns(rng, 9, 2) ** 3, targets(rng, 9))
    yield case(*in_line(rng, np.repeat([1.5, 0.0, 4.25], [3, 2, 4])), max_depth=None)
    yield case(*in_line(rng, np.arange(14) % 2 * 1.0))


def grow_to_depth(rng: np.random.Generator) -> Cases:
    """max_depth"""
    yield case(distinct_columns(rng, 5, 2), skewed(rng, 5), max_depth=0)
    yield case(distinct_columns(rng, 4, 1), skewed(rng, 4) / 4, max_depth=0)
    # Each half needs three more levels, whichever of them is grown first.
    half = np.array([0, 1, 3, 4, 9, 12, 13])
    for depth in (1, 2, 3):
        yield case(*in_line(rng, np.concatenate([half, half + 60])), max_depth=depth)
    yield case(*table(rng, 16, 3), max_depth=2)
    yield case(*table(rng, 3, 2), max_depth=5)


def grow_edges(rng: np.random.Generator) -> Cases:
    """no gain, equal rows, equal targets or one row"""
    yield case(*xor(rng, [1.0, 3.0]))
    yield case(np.tile(distinct_columns(rng, 1, 2), (5, 1)), skewed(rng, 5) / 4)
    x = np.repeat([1, 2, 4], [3, 1, 1]) + rng.integers(9)
    yield case(*shuffled(rng, x[:, None], [0.25, 0.5, 3.0, 9.0, 20.0]))
    yield case(distinct_columns(rng, 4, 2), np.zeros(4))
    yield case(*table(rng, 1, 2))


def grow_far_from_zero(rng: np.random.Generator) -> Cases:
    """targets near 1e9"""
    for far, depth in ((FAR, None), (-FAR, 1)):
        X, y = table(rng, 6, 2)
        rule = AnyMiss(right_tree(X, y + far, ERROR, depth))
        yield case(X, y + far, max_depth=depth).judged_by(rule)


GROW = [grow_fully, grow_to_depth, grow_edges, grow_far_from_zero]


# predict_regression_tree


def predict_any_shape(rng: np.random.Generator) -> Cases:
    """trees of any shape"""
    for leaves in (2, 4, 7):
        yield case(full_tree(rng, (rng.permutation(leaves) + 0.375).tolist()), grid(rng))
    yield case(chain((np.arange(26) - 9.25).tolist(), 0.5), rng.permutation(26)[:, None] * 1.0)


def predict_from_integers(rng: np.random.Generator) -> Cases:
    """integers in X"""
    for values in ([1.5, -2.25, 7.75], [0.125, 3.5]):
        yield case(full_tree(rng, values), grid(rng).round().astype(int) * 10 + 9)


def predict_edges(rng: np.random.Generator) -> Cases:
    """rows on a threshold, a leaf of 0, one row or one leaf"""
    start = float(rng.integers(-9, 9))
    yield case(chain([4.5, 5.5, 6.5], start), start + np.array([[1.0], [0], [2], [2**-20]]))
    yield case(node(1, 0.0, leaf(0.0), leaf(3.5)), np.array([[5.0, -1], [0, 1]]))
    yield case(full_tree(rng, [1.5, 2.5, 3.5]), grid(rng)[:1])
    yield case(leaf(rng.integers(1, 99) + 0.5), grid(rng)[:3])


PREDICT = [predict_any_shape, predict_from_integers, predict_edges]


# bias_and_variance


def many_models(rng: np.random.Generator) -> Cases:
    """several models and several points"""
    for m, n in ((3, 5), (6, 2), (4, 4)):
        yield case(distinct_columns(rng, m, n) + 9 * np.arange(n), targets(rng, n))


def all_of_one_kind(rng: np.random.Generator) -> Cases:
    """only bias, or only variance"""
    truth = targets(rng, 4)
    yield case(np.tile(truth + np.array([2, -2, 3, -3]) * rng.integers(1, 9), (3, 1)), truth)
    yield case(truth + np.outer([1, -1], skewed(rng, 4)), truth)


def one_model_or_point(rng: np.random.Generator) -> Cases:
    """one model, one point or integers"""
    yield case(targets(rng, 3)[None], targets(rng, 3) + 20)
    yield case(skewed(rng, 3)[:, None], np.array([-2]))


BIAS_AND_VARIANCE = [many_models, all_of_one_kind, one_model_or_point]
