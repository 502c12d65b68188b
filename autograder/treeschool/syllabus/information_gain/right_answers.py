"""Right answers that are written differently from the reference."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from treeschool_reference import information_gain, multiway_gain, weighted_impurity

Impurity = Callable[[Any], float]


def weighted_by_loop(groups: list[np.ndarray], impurity: Impurity) -> float:
    total, rows = 0.0, 0
    for group in groups:
        total += len(group) * impurity(list(group))
        rows += len(group)
    return total / rows


def weighted_by_average(groups: list[np.ndarray], impurity: Impurity) -> np.floating:
    return np.average([impurity(g) for g in groups], weights=[g.size for g in groups])


def gain_by_lists(y: np.ndarray, mask: np.ndarray, impurity: Impurity) -> float:
    left = [label for label, goes_left in zip(y, mask) if goes_left]
    right = [label for label, goes_left in zip(y, mask) if not goes_left]
    return impurity(list(y)) - (len(left) * impurity(left) + len(right) * impurity(right)) / len(y)


def gain_never_negative(y: np.ndarray, mask: np.ndarray, impurity: Impurity) -> float:
    if mask.all() or not mask.any():
        return 0
    w = mask.mean()
    return max(0, impurity(y) - w * impurity(y[mask]) - (1 - w) * impurity(y[~mask]))


def thresholds_by_loop(x: np.ndarray) -> Iterator[float]:
    for low, high in pairwise(sorted(x.tolist())):
        if low != high:
            yield (low + high) / 2


def thresholds_by_gaps(x: np.ndarray) -> tuple[float, ...]:
    values = np.array(sorted(set(x)))
    return tuple(values[1:] - np.diff(values) / 2)


def multiway_by_dict(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> float:
    children: dict[Any, list[Any]] = {}
    for label, category in zip(y, x):
        children.setdefault(category, []).append(label)
    gain = impurity(y)
    for child in children.values():
        gain -= len(child) / len(y) * impurity(child)
    return gain


def multiway_by_sorting(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> float:
    order = np.argsort(x)
    _, starts = np.unique(x[order], return_index=True)
    return impurity(y) - weighted_impurity(np.split(y[order], starts), impurity)


def ratio_by_loop(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> float:
    if len(set(x)) == 1:
        return 0
    gain = impurity(y)
    for category in set(x):
        child = [label for label, value in zip(y, x) if value == category]
        gain -= len(child) / len(y) * impurity(child)
    return gain / impurity(list(x))


def ratio_with_epsilon(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> float:
    return multiway_gain(y, x, impurity) / (impurity(x) + 1e-9)


def count_by_loop(k: int) -> int:
    ways = 0
    for _ in range(k - 1):
        ways = 2 * ways + 1
    return ways


def count_by_sizes(k: int) -> int:
    return sum(math.comb(k, size) for size in range(1, k)) // 2


def subset_by_bits(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> set[Any] | None:
    rows = list(zip(y.tolist(), x.tolist()))
    categories = list(dict.fromkeys(x.tolist()))
    best, least = None, math.inf
    for bits in range(1, 2 ** len(categories) - 1):
        subset = {category for i, category in enumerate(categories) if bits >> i & 1}
        left = [label for label, category in rows if category in subset]
        right = [label for label, category in rows if category not in subset]
        remaining = len(left) * impurity(left) + len(right) * impurity(right)
        if remaining <= least:
            best, least = subset, remaining
    return best


def subset_by_max(y: np.ndarray, x: np.ndarray, impurity: Impurity) -> np.ndarray | None:
    values = np.unique(x)[::-1]
    sizes = range(1, len(values) // 2 + 1)
    subsets = [np.array(subset) for size in sizes for subset in combinations(values, size)]
    return max(subsets, key=lambda s: information_gain(y, np.isin(x, s), impurity), default=None)
