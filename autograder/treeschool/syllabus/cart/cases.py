"""Hidden cases."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.samples import shuffled_labels, uneven_labels, words
from treeschool_kit.probes.cart import AnyMiss

from .rules import best_cut

Table = tuple[np.ndarray, np.ndarray]
Tree = dict[str, Any]
Maker = Callable[[np.random.Generator, int, int], Table]


def leaf(value: Any) -> Tree:
    return {"value": value}


def node(feature: int, threshold: float, left: Tree, right: Tree) -> Tree:
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def distinct_columns(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Quarters of both signs, with no value twice in a column."""
    return np.column_stack([rng.choice(8 * n, n, replace=False) / 4 - n for _ in range(d)])


def even_columns(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Evenly spaced whole numbers in any order.

    Even a coarse grid of thresholds finds every gap between ten of them. So a grid fails little
    besides `clustered`, and is named however fine it is.
    """
    ranks = np.column_stack([rng.permutation(n) for _ in range(d)])
    return ranks * rng.integers(1, 4, d) + rng.integers(-20, 9, d).astype(float)


def shuffled(rng: np.random.Generator, X: Any, y: Any) -> Table:
    order = rng.permutation(len(y))
    return np.array(X)[order], np.array(y)[order]


def table(rng: np.random.Generator, n: int, d: int, classes: Sequence[Any] = (0, 1)) -> Table:
    return even_columns(rng, n, d), rng.permutation(np.resize(np.array(classes), n))


def until(make: Callable[[], Table], wanted: Callable[[np.ndarray, np.ndarray], Any]) -> Table:
    while not wanted(*(drawn := make())):
        pass
    return drawn


def in_line(rng: np.random.Generator, y: Any) -> Table:
    """One column that puts the rows in the order of y."""
    return shuffled(rng, np.sort(even_columns(rng, len(y), 1), axis=0), y)


def any_miss(X: np.ndarray, y: np.ndarray, judged_as: str, **kwargs: Any) -> Case:
    """A search for the best cut, where all wrong cuts count as the same symptom."""
    return case(X, y, **kwargs).judged_by(AnyMiss(best_cut(X, y, judged_as)))


def clustered(rng: np.random.Generator, start: float, criterion: str) -> Case:
    """A tight cluster and two outliers. No grid, percentile or rounded threshold finds the cut."""
    x = start + np.arange(201) / 2**16
    x[0], x[-1] = -300, 900
    n_left = int(rng.choice([42, 44, 48, 54, 56]) + rng.choice([0, 100]))
    return any_miss(
        *shuffled(rng, x[:, None], np.repeat([0, 1], [n_left, 201 - n_left])), criterion
    )


def xor(rng: np.random.Generator, values: Sequence[Any]) -> Table:
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 2)
    X = corners * rng.integers(1, 5, 2) + rng.integers(-5, 5, 2) / 2
    return shuffled(rng, X, np.array(values)[corners.sum(axis=1) % 2])


def criteria_disagree(rng: np.random.Generator, classes: Sequence[Any]) -> Table:
    def disagree(X: np.ndarray, y: np.ndarray) -> bool:
        by_entropy, by_gini = best_cut(X, y).best(), best_cut(X, y, "gini").best()
        return len(by_entropy) == len(by_gini) == 1 and by_entropy != by_gini

    return until(lambda: table(rng, 14, 2, classes), disagree)


# majority_label


def majority_of_two(rng: np.random.Generator) -> Cases:
    """labels 0 and 1"""
    few, many = rng.integers([1, 5], [4, 9]).tolist()
    yield case(np.repeat([0, 1, 0], [few, many + few, 1]))
    yield case(np.repeat([1, 0, 1], [few, many + few, 1]))
    yield case(shuffled_labels(rng, [0, 1], [many + 1, many]))


def majority_of_others(rng: np.random.Generator) -> Cases:
    """other labels, and more classes"""
    for classes in ([-1, 1], [0.25, 0.75], words(rng, 2), words(rng, 4), [-3, 0, 4, 11, 250]):
        yield case(uneven_labels(rng, classes))
    yield case(shuffled_labels(rng, [-1, 1], [5, 2]))
    yield case(shuffled_labels(rng, [0, 1, 2], [4, 2, 5]))
    yield case(np.repeat([5, 3, 4, 3, 9], [3, 2, 3, 2, 2]))


def majority_edges(rng: np.random.Generator) -> Cases:
    """ties, one class or one row"""
    yield case(shuffled_labels(rng, [2, 6], [3, 3]))
    yield case(shuffled_labels(rng, [0, 1, 2], [4, 1, 4]))
    yield case(np.full(4, rng.integers(7, 99)))
    yield case(np.array([0]))


MAJORITY_LABEL = [majority_of_two, majority_of_others, majority_edges]


# best_split


def best_in_column(make: Callable[[], Table], feature: int, criterion: str) -> Table:
    """Draw tables until the one best cut is in this column, and not at its ends."""

    def wanted(X: np.ndarray, y: np.ndarray) -> bool:
        best = best_cut(X, y, criterion).best()
        return len(best) == 1 and best[0][0] == feature and 1 < best[0][1] < len(y) - 3

    return until(make, wanted)


def cuts_anywhere(rng: np.random.Generator, make: Maker, criterion: str) -> Cases:
    for feature in range(3):
        yield case(*best_in_column(lambda: make(rng, 9, 3), feature, criterion))
    yield case(*best_in_column(lambda: make(rng, 30, 2), 1, criterion))
    X, y = in_line(rng, [1] + [0] * 6)
    yield case(X - 50, y)
    yield case(*in_line(rng, [0] * 7 + [1]))
    yield clustered(rng, 0.25, criterion)


def cuts_among_repeats(rng: np.random.Generator, make: Maker, criterion: str) -> Cases:
    # y is sorted in these three, so a cut inside a run of equal values would look perfect.
    X, y = best_in_column(lambda: make(rng, 9, 1), 0, criterion)
    order = np.argsort(y)
    yield case(np.column_stack([np.full(9, 3.0), X[order], np.zeros(9)]), y[order])
    x = np.repeat([1, 2, 3], [2, 4, 2]) + rng.integers(9)
    yield case(x[:, None], np.repeat([0, 1], [3, 5]))
    yield case(np.column_stack([rng.permutation(x), x]), np.repeat([0, 1], [5, 3]))
    yield clustered(rng, int(rng.integers(2, 9)), criterion)


def split_anywhere(rng: np.random.Generator) -> Cases:
    """the best cut, in any column and at any place"""
    yield from cuts_anywhere(rng, table, "entropy")


def split_repeats(rng: np.random.Generator) -> Cases:
    """repeated values, close values and constant columns"""
    yield from cuts_among_repeats(rng, table, "entropy")


def split_criteria(rng: np.random.Generator) -> Cases:
    """both criteria, with any labels"""
    # Entropy cuts these after three rows, Gini after six, and unweighted sides after nine.
    y = np.array([0, 0, 0, 1, 0, 0, 1, 1, 0, 1])
    yield case(*in_line(rng, y))
    yield case(*in_line(rng, 1 - y[::-1]), criterion="entropy")
    yield case(*in_line(rng, y), criterion="gini")
    # Entropy cuts these after five rows, Gini after two. One class against the rest does not do.
    for classes in (sorted(words(rng, 4)), [-1, 4, 7, 8]):
        for criterion in ("entropy", "gini"):
            X, y = in_line(rng, np.array(classes)[[3, 3, 1, 0, 2, 3, 1, 3, 1, 3]])
            yield any_miss(X, y, criterion, criterion=criterion)


def split_leaf_size(rng: np.random.Generator) -> Cases:
    """min_samples_leaf"""
    for few in (1, 3):
        y = np.repeat([1, 0], [few, 9 - few])
        yield case(*in_line(rng, y), min_samples_leaf=3)
        yield case(*in_line(rng, y[::-1]), min_samples_leaf=3)
    yield case(*table(rng, 8, 3), min_samples_leaf=4)
    yield case(*table(rng, 7, 2), min_samples_leaf=4)
    x = np.repeat([1.0, 2, 3, 4], [3, 1, 2, 2]) + rng.integers(9)
    yield case(*shuffled(rng, x[:, None], np.repeat([1, 0], [3, 5])), min_samples_leaf=3)


def split_edges(rng: np.random.Generator) -> Cases:
    """no gain, or no legal cut"""
    yield case(*xor(rng, [0, 1]))
    yield case(np.tile(distinct_columns(rng, 1, 2), (4, 1)), np.array([0, 1, 1, 0]))
    yield case(*table(rng, 1, 2, [1]))
    yield case(*table(rng, 4, 2, [1]))
    yield case(np.array([[20.0], [21.0]]) + rng.integers(50), np.array([1, 0]))


BEST_SPLIT = [split_anywhere, split_repeats, split_criteria, split_leaf_size, split_edges]


# grow_tree


def grow_fully(rng: np.random.Generator) -> Cases:
    """growing until every leaf is pure"""
    yield case(distinct_columns(rng, 14, 2) ** 3, rng.permutation(14) % 2)
    yield case(*table(rng, 10, 3), max_depth=None)
    yield case(*in_line(rng, np.arange(23) % 2))
    yield case(*in_line(rng, np.repeat([0, 1], [40, 1])))


def grow_to_depth(rng: np.random.Generator) -> Cases:
    """max_depth"""
    yield case(*table(rng, 7, 2, [1, 0]), max_depth=0)
    yield case(*in_line(rng, [0, 0, 0, 1, 0, 1, 1, 0, 1, 1]), max_depth=1)
    yield case(*in_line(rng, [0, 1, 1, 1, 0, 1, 0, 0, 0, 1, 0]), max_depth=0)
    # Each half needs two more levels, whichever of them is grown first.
    halves = [0, 0, 1, 1, 0, 0, 0, 2, 2, 3, 3, 2, 2, 2]
    for depth in (1, 2, 3):
        yield case(*in_line(rng, halves), max_depth=depth)
    yield case(*in_line(rng, [0, 0, 1, 1, 1]), max_depth=5)


def grow_criteria(rng: np.random.Generator) -> Cases:
    """both criteria, with any labels"""
    X, y = criteria_disagree(rng, words(rng, 3))
    yield case(X, y, criterion="gini", max_depth=1)
    yield case(X, y, max_depth=1)
    # The root sets a fourth class aside, so the criteria part only below it, on either side.
    for far in (-99, 99):
        X, y = criteria_disagree(rng, [-1, 4, 7])
        yield case(*shuffled(rng, [*X, *[[far, far]] * 14], [*y, *[9] * 14]), "gini", 2)


def grow_edges(rng: np.random.Generator) -> Cases:
    """no gain, equal rows, one class or one row"""
    yield case(*xor(rng, [0, 1]))
    yield case(np.tile(distinct_columns(rng, 1, 2), (5, 1)), np.array([0, 1, 1, 1, 0]))
    x = np.repeat([1, 2, 4], [3, 2, 2]) + rng.integers(9)
    yield case(x[:, None], np.array([1, 0, 0, 0, 1, 1, 1]))
    yield case(*table(rng, 4, 2, [0]))
    yield case(*table(rng, 1, 2, [1]))


GROW_TREE = [grow_fully, grow_to_depth, grow_criteria, grow_edges]


# Trees as arguments


def full_tree(rng: np.random.Generator, values: Sequence[Any], d: int = 3) -> Tree:
    """A tree with these leaves from left to right. All can be reached by rows within -8 and 8."""

    def build(values: Sequence[Any], low: np.ndarray, high: np.ndarray, feature: int) -> Tree:
        if len(values) == 1:
            return leaf(values[0])
        threshold = float((low + high)[feature] / 2 + rng.choice([-0.25, 0.25]))
        cut, half = np.arange(d) == feature, (len(values) + int(rng.integers(2))) // 2
        left = build(values[:half], low, np.where(cut, threshold, high), (feature + 1) % d)
        right = build(values[half:], np.where(cut, threshold, low), high, (feature + 2) % d)
        return node(feature, threshold, left, right)

    return build(values, np.full(d, -8.0), np.full(d, 8.0), int(rng.integers(1, d)))


def chain(values: Sequence[Any], start: float) -> Tree:
    """A tree whose i-th leaf takes the rows from start + i - 1 to start + i in column 0."""
    tree = leaf(values[-1])
    for i in reversed(range(len(values) - 1)):
        tree = node(0, start + i, leaf(values[i]), tree)
    return tree


def grid(rng: np.random.Generator) -> np.ndarray:
    """Rows that reach every leaf of a small `full_tree`, and never equal a threshold."""
    corners = np.array(np.meshgrid(*[[-6.1, 6.1]] * 3)).reshape(3, -1).T
    return rng.permutation(np.vstack([corners, rng.integers(-8, 8, (6, 3)) + 0.1]))


def predict_any_shape(rng: np.random.Generator) -> Cases:
    """trees of any shape"""
    for leaves in (2, 4, 7):
        yield case(full_tree(rng, (1 + rng.permutation(leaves)).tolist()), grid(rng))
    yield case(chain(list(range(1, 27)), 0.5), rng.permutation(26)[:, None] * 1.0)


def predict_any_labels(rng: np.random.Generator) -> Cases:
    """labels of any type, 0 among them"""
    for values in ([0, 1, 1, 0], [-1, 1, 0, -1], ["no", "perhaps", "yes"], [0.25, 0.75, -1.5]):
        yield case(full_tree(rng, values), grid(rng))
    yield case(chain(["a", "bcd"], rng.integers(9) + 0.5), np.array([[-1.0], [20.0]]))


def predict_edges(rng: np.random.Generator) -> Cases:
    """rows on a threshold, one row or one leaf"""
    start = float(rng.integers(-9, 9))
    yield case(chain([4, 5, 6], start), start + np.array([[1.0], [0], [2], [2**-20]]))
    yield case(node(1, 0.0, leaf(2), leaf(3)), np.array([[5, 0], [0, 1], [5, -1]]))
    yield case(full_tree(rng, [1, 2, 3]), grid(rng)[:1])
    yield case(leaf(int(rng.integers(1, 99))), grid(rng)[:3])


PREDICT_TREE = [predict_any_shape, predict_any_labels, predict_edges]


def rules_of_small_trees(rng: np.random.Generator) -> Cases:
    """one leaf or one question"""
    yield case(leaf(int(rng.integers(1, 99))))
    yield case(full_tree(rng, words(rng, 2)))


def rules_of_deep_trees(rng: np.random.Generator) -> Cases:
    """deeper trees"""
    for leaves in (3, 4, 7):
        yield case(full_tree(rng, words(rng, leaves)))


def rules_with_repeats(rng: np.random.Generator) -> Cases:
    """repeated columns and labels, 0 among them"""
    yield case(chain([0, 1, 0, 1, 0, 2], rng.integers(9) + 0.03125))
    yield case(full_tree(rng, [0, 0, 1, 0, 1], d=2))


TREE_RULES = [rules_of_small_trees, rules_of_deep_trees, rules_with_repeats]


def nothing_needed_is_missing(rng: np.random.Generator) -> Cases:
    """nothing missing on the row's path"""
    tree = full_tree(rng, words(rng, 4))
    yield case(tree, np.full(3, -7.0))
    yield case(tree, np.array([7.0, 7.0, 7.0, np.nan]))
    yield case(node(0, 1.5, leaf(0), node(1, 2.0, leaf(1), leaf(2))), np.array([1.0, np.nan]))
    start = float(rng.integers(9))
    yield case(chain([3, 4, 5], start), np.array([start + 1]))


def something_is_missing(rng: np.random.Generator) -> Cases:
    """one missing value on the path"""
    for missing in range(3):
        a, b, c, d = words(rng, 4)
        other = (missing + 1) % 3
        row = np.where(np.arange(3) == missing, np.nan, rng.integers(2, 5, 3))
        sides = node(other, 9.0, leaf(a), leaf(b)), node(other, 0.5, leaf(c), leaf(d))
        yield case(node(missing, 1.5, *sides), row)
        yield case(node(other, 1.5, leaf(a), node(missing, 0.5, leaf(b), leaf(c))), row)


def much_is_missing(rng: np.random.Generator) -> Cases:
    """several missing values, and labels that repeat"""
    yield case(full_tree(rng, [0, 1, 1, 2, 0, int(rng.integers(3, 99))]), np.full(3, np.nan))
    yield case(chain(words(rng, 2) * 2, 0.5), np.array([np.nan, 1.0]))
    yield case(leaf(0), np.array([np.nan]))


POSSIBLE_LABELS = [nothing_needed_is_missing, something_is_missing, much_is_missing]


# Preparing columns


def skewed(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Each column has a range of its own, and a mean that is not its median."""
    column = 2.0 ** np.arange(n)
    return np.column_stack([rng.permutation(column) + 100 * j + rng.integers(9) for j in range(d)])


def with_gaps(X: np.ndarray) -> np.ndarray:
    return np.where(np.eye(len(X), X.shape[1]), np.nan, X)


def fill_from_complete_rows(rng: np.random.Generator) -> Cases:
    """complete training rows"""
    for n, m, d in ((4, 5, 3), (3, 3, 3), (5, 6, 2)):
        yield case(with_gaps(-distinct_columns(rng, n, d)), skewed(rng, m, d))


def fill_from_rows_with_gaps(rng: np.random.Generator) -> Cases:
    """training rows with gaps of their own"""
    for m in (5, 6):
        yield case(with_gaps(distinct_columns(rng, 4, 3)), with_gaps(skewed(rng, m, 3)))
    yield case(np.full((1, 2), np.nan), with_gaps(skewed(rng, 2, 2)))


def fill_all_or_nothing(rng: np.random.Generator) -> Cases:
    """everything or nothing missing"""
    yield case(np.full((2, 3), np.nan), skewed(rng, 4, 3))
    yield case(np.array([[0.0, -1.0], [rng.integers(2, 99), 0.0]]), skewed(rng, 3, 2))


FILL_MISSING = [fill_from_complete_rows, fill_from_rows_with_gaps, fill_all_or_nothing]


def encode_sorted(rng: np.random.Generator) -> Cases:
    """every category occurs"""
    for categories in (sorted(words(rng, 3)), [0, 1], [-2, 5, 9, 40]):
        yield case(uneven_labels(rng, categories, most=4), np.array(categories))


def encode_in_given_order(rng: np.random.Generator) -> Cases:
    """categories in any order, some of them absent"""
    a, b, c = sorted(words(rng, 3))
    yield case(uneven_labels(rng, [a, b, c], most=3), np.array([c, a, b]))
    yield case(uneven_labels(rng, [a, c], most=3), np.array([a, b, c]))
    yield case(np.array([2]), np.array([2, 0, 1]))


def encode_unseen(rng: np.random.Generator) -> Cases:
    """values that are not among the categories"""
    a, b, c = sorted(words(rng, 3))
    yield case(uneven_labels(rng, [a, b, c, ""], most=4), np.array([a, c]))
    yield case(uneven_labels(rng, [3, 4, 8], most=3), np.array([4]))
    yield case(np.array([a[:2], a, a + b]), np.array([a]))


ONE_HOT = [encode_sorted, encode_in_given_order, encode_unseen]
