"""Right answers that are written differently from the reference."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from treeschool_reference import class_proportions


def proportions_by_counter(y: np.ndarray) -> list[float]:
    counts = Counter(y.tolist())
    return [counts[label] / len(y) for label in sorted(counts)]


def proportions_by_masks(y: np.ndarray) -> Iterator[np.floating]:
    for label in np.unique(y):
        yield np.mean(y == label)


def entropy_by_loop(y: np.ndarray) -> float:
    bits = 0.0
    for count in Counter(y.tolist()).values():
        bits -= count / len(y) * math.log(count / len(y), 2)
    return bits


def entropy_with_epsilon(y: np.ndarray) -> float:
    p = class_proportions(y)
    return -(p @ np.log(p + 1e-9)) / np.log(2)


def gini_by_squares(y: np.ndarray) -> float:
    return 1 - sum(share**2 for share in class_proportions(y)) if len(y) else 0


def gini_by_pairs(y: np.ndarray) -> float:
    rows = y.tolist()
    return sum(first != second for first in rows for second in rows) / max(len(rows), 1) ** 2


def error_by_counting(y: np.ndarray) -> float:
    if not len(y):
        return 0
    guess, _ = Counter(y.tolist()).most_common(1)[0]
    return sum(label != guess for label in y.tolist()) / len(y)


def error_by_other_classes(y: np.ndarray) -> float:
    return np.sort(class_proportions(y))[:-1].sum()
