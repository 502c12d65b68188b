"""Hidden cases. Every stand-in impurity is concave, so an answer may round a gain up to 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.samples import shuffled_labels, uneven_labels, words
from treeschool_kit.probes.information_gain import extra_classes, root_impurity

# Rows of each class (across) in each category (down). No ordering of the categories by a class's
# share has the first table's best split in it, and adding categories greedily misses the second's.
DEFEATS_SORTING = [
    [0, 2, 0, 1],
    [2, 5, 4, 0],
    [5, 0, 1, 2],
    [1, 1, 0, 5],
    [3, 0, 0, 3],
    [0, 0, 4, 1],
]
DEFEATS_GREED = [[0, 5, 4, 3], [2, 5, 2, 2], [2, 4, 3, 0], [2, 3, 0, 0], [2, 0, 5, 0], [5, 5, 0, 3]]


def _table(
    rng: np.random.Generator,
    counts: Any,
    categories: Sequence[Any],
    classes: Sequence[Any] = (0, 1),
    impurity: Any = root_impurity,
) -> Case:
    """Shuffled rows, with counts[i][j] of them in category i and class j."""
    cells = shuffled_labels(rng, range(np.size(counts)), np.ravel(counts))
    rows, columns = np.divmod(cells, len(classes))
    return case(np.array(classes)[columns], np.array(categories)[rows], impurity)


def _skewed(rng: np.random.Generator, categories: int, classes: int = 2) -> np.ndarray:
    """Counts for categories that grow in size, each leaning to another class than the last."""
    counts = rng.integers(1, 3, size=(categories, classes))
    for i in range(categories):
        counts[i, i % classes] += 3 + classes * (i + 1)
    return counts


def two_groups(rng: np.random.Generator) -> Cases:
    """two groups"""
    yield case([np.array([1]), shuffled_labels(rng, [0, 1], [6, 3])], root_impurity)
    yield case([np.repeat([0, 1], row) for row in _skewed(rng, 2)], root_impurity)
    yield case(
        [shuffled_labels(rng, [0, 1], [rng.integers(3, 9), 2]), np.array([1, 1])], extra_classes
    )
    yield case([np.array([0, 1, 1, 1]), np.array([0, 0, 1, 1])], root_impurity)


def several_groups(rng: np.random.Generator) -> Cases:
    """several groups, with other labels"""
    for classes in ([-1, 1], words(rng, 3), [2, 5, 6, 9]):
        counts = _skewed(rng, len(classes) + 1, len(classes))
        yield case([shuffled_labels(rng, classes, row) for row in counts], root_impurity)


def odd_groups(rng: np.random.Generator) -> Cases:
    """empty groups, equal groups or a single group"""
    y, nothing = uneven_labels(rng, [0, 1]), np.array([], dtype=int)
    yield case([nothing, y], root_impurity)
    yield case([y, nothing, np.array([1]), nothing], extra_classes)
    yield case([y, y.copy(), np.array([0, 0])], root_impurity)
    yield case([uneven_labels(rng, [0, 1])], root_impurity)
    yield case([np.array([0, 0]), np.array([1])], root_impurity)


SIDES = [True, False]


def uneven_sides(rng: np.random.Generator) -> Cases:
    """sides of different sizes"""
    yield _table(rng, [[0, 1], [6, 3]], SIDES)
    yield _table(rng, _skewed(rng, 2), SIDES)
    yield _table(rng, _skewed(rng, 2)[::-1], SIDES)
    yield _table(rng, [[rng.integers(150, 200), 40], [0, 1]], SIDES)


def sides_of_other_labels(rng: np.random.Generator) -> Cases:
    """other labels, and more classes"""
    for classes in ([-1, 1], [0, 2], [0.25, 0.75], words(rng, 3), [0, 1, 2, 3]):
        yield _table(rng, _skewed(rng, 2, len(classes)), SIDES, classes)


def equal_sides(rng: np.random.Generator) -> Cases:
    """sides of one size, and another impurity"""
    many = rng.integers(4, 9)
    yield _table(rng, [[many, 1], [2, many - 1]], SIDES)
    yield _table(rng, [[many, 0], [0, many]], SIDES, impurity=extra_classes)
    yield _table(rng, [[many, 1, 1, 0], [0, 0, 1, many + 1]], SIDES, range(4), extra_classes)


def useless_questions(rng: np.random.Generator) -> Cases:
    """an empty side, one class, no gain or two rows"""
    yield _table(rng, [[rng.integers(3, 9), 2], [0, 0]], SIDES)
    yield _table(rng, [[0, 0], [2, rng.integers(3, 9)]], SIDES)
    yield _table(rng, [[0, 3], [0, rng.integers(4, 9)]], SIDES)
    yield _table(rng, [[1, 2], [3, 6]], SIDES)
    yield _table(rng, [[0, 1], [0, 0]], SIDES)
    yield _table(rng, [[1, 0], [0, 1]], SIDES)


def _spaced(rng: np.random.Generator, count: int) -> np.ndarray:
    """Ascending integers, with gaps that are odd and all differ."""
    return np.cumsum(2 * rng.permutation(count) + 1) + rng.integers(-9, 9)


def sorted_values(rng: np.random.Generator) -> Cases:
    """distinct values, in order"""
    yield case(_spaced(rng, 5))
    yield case(_spaced(rng, 2))
    yield case(_spaced(rng, 12) / 10)


def unsorted_values(rng: np.random.Generator) -> Cases:
    """distinct values, out of order"""
    yield case(_spaced(rng, 6)[[3, 0, 5, 1, 4, 2]])
    yield case(_spaced(rng, 4)[::-1] - 100)
    yield case(rng.permutation(_spaced(rng, 60)) / 100 - 20)


def repeated_values(rng: np.random.Generator) -> Cases:
    """repeated values, or only one"""
    yield case(np.repeat(_spaced(rng, 4), [2, 1, 3, 2]))
    yield case(shuffled_labels(rng, [0, 1], [5, 3]))
    yield case(shuffled_labels(rng, [-1.5, -0.0, 0.0, rng.integers(5, 9) / 4], [2, 1, 1, 3]))
    yield case(np.full(4, rng.normal()))
    yield case(rng.normal(size=1))


def close_values(rng: np.random.Generator) -> Cases:
    """a tight cluster, an outlier or many digits"""
    yield case(np.append(1 + 1e-7 * _spaced(rng, 4), 1000))
    yield case(1e-9 * _spaced(rng, 4))
    yield case(10**9 + _spaced(rng, 4))
    yield case(rng.normal(scale=50, size=8))


def two_categories(rng: np.random.Generator) -> Cases:
    """two categories"""
    yield _table(rng, _skewed(rng, 2), [0, 1])
    yield _table(rng, _skewed(rng, 2), words(rng, 2), ["no", "yes"])
    yield _table(rng, [[0, 1], [rng.integers(4, 9), 3]], [0, 1], impurity=extra_classes)


def many_categories(rng: np.random.Generator) -> Cases:
    """three or more categories"""
    yield _table(rng, _skewed(rng, 3), [0, 1, 2])
    yield _table(rng, _skewed(rng, 5), words(rng, 5), [-1, 1])
    yield _table(rng, _skewed(rng, 4), [-3, 0, 7, 40])


def many_classes(rng: np.random.Generator) -> Cases:
    """three or more classes"""
    yield _table(rng, _skewed(rng, 3, 3), words(rng, 3), words(rng, 3))
    yield _table(rng, _skewed(rng, 2, 4), [1, 2], [0, 2, 3, 9])
    yield _table(rng, [[2, 0, 0], [1, 4, 0], [3, 1, 5]], words(rng, 3), range(3), extra_classes)


def odd_columns(rng: np.random.Generator) -> Cases:
    """one category, one class, no gain or an ID column"""
    yield _table(rng, [[rng.integers(3, 9), 2]], words(rng, 1))
    yield _table(rng, [[0, 1]], [4])
    yield _table(rng, [[0, 2], [0, 5]], words(rng, 2))
    yield _table(rng, [[1, 2], [2, 4], [3, 6]], words(rng, 3))
    y = shuffled_labels(rng, [0, 1], [rng.integers(5, 12), 3])
    yield case(y, rng.permutation(len(y)) + 100, root_impurity)


def few_to_divide(rng: np.random.Generator) -> Cases:
    """up to six categories"""
    yield from map(case, range(1, 7))


def more_to_divide(rng: np.random.Generator) -> Cases:
    """dozens of categories"""
    yield from (case(int(rng.integers(low, low + 10))) for low in (7, 20, 40))


def hundreds_to_divide(rng: np.random.Generator) -> Cases:
    """counts too large for a float or a NumPy integer"""
    yield from (case(int(rng.integers(low, low + 90))) for low in (65, 200, 410))


def one_stands_out(rng: np.random.Generator) -> Cases:
    """one category against the rest"""
    for place in range(3):
        counts = np.array([[rng.integers(5, 9), 1] for _ in range(3)])
        counts[place] = [1, rng.integers(5, 9)]
        yield _table(rng, counts, sorted(words(rng, 3)))
    yield _table(rng, [[3, 0], [2, 5], [1, 3], [1, 4]], [0, 2, 5, 11])


def several_a_side(rng: np.random.Generator) -> Cases:
    """several categories on each side"""
    yield _table(rng, _skewed(rng, 4), [1, 2, 3, 4])
    yield _table(rng, [[4, 0], [0, 2], [0, 3], [5, 0], [0, 1]], words(rng, 5), ["no", "yes"])
    yield _table(rng, [[1, 0], [2, 0], [0, 3], [1, 0], [0, 2], [0, 1], [2, 0]], words(rng, 7))
    # The small pure category wins only if the sides are not weighted.
    yield _table(rng, [[0, 1], [3, 7], [8, 2], [7, 3]], words(rng, 4))


def subsets_of_many_classes(rng: np.random.Generator) -> Cases:
    """more classes, and another impurity"""
    yield _table(rng, DEFEATS_SORTING, sorted(words(rng, 6)), range(4))
    yield _table(rng, DEFEATS_GREED, rng.permutation(6).tolist(), words(rng, 4))
    # Entropy and Gini both set the first category apart here.
    counts = [[9, 1, 0], [1, 9, 0], [1, 6, 1]]
    yield _table(rng, counts, words(rng, 3), range(3), extra_classes)


def nothing_to_choose(rng: np.random.Generator) -> Cases:
    """one or two categories, or no gain"""
    yield _table(rng, [[3, 2]], words(rng, 1))
    yield _table(rng, _skewed(rng, 2), [0, 1])
    yield _table(rng, [[1, 1], [1, 1], [2, 2]], words(rng, 3), impurity=extra_classes)
    yield _table(rng, [[0, 2], [0, 1], [0, 3]], [3, 5, 8])


WEIGHTED_IMPURITY = [two_groups, several_groups, odd_groups]
INFORMATION_GAIN = [uneven_sides, sides_of_other_labels, equal_sides, useless_questions]
CANDIDATE_THRESHOLDS = [sorted_values, unsorted_values, repeated_values, close_values]
COLUMNS = [two_categories, many_categories, many_classes, odd_columns]
COUNT_BINARY_PARTITIONS = [few_to_divide, more_to_divide, hundreds_to_divide]
BEST_SUBSET = [one_stands_out, several_a_side, subsets_of_many_classes, nothing_to_choose]
