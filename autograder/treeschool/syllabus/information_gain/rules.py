from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from treeschool_kit.probes.information_gain import EitherSide
from treeschool_kit.rules import Close, Rule
from treeschool_reference import information_gain


def fine_thresholds(right: list[float], x: np.ndarray) -> Rule:
    """The usual tolerance is wider than the gaps in a tight cluster."""
    return Close(right, tolerance=1e-10, relative=1e-12)


def any_best_subset(right: Any, y: np.ndarray, x: np.ndarray, impurity: Callable[..., Any]) -> Rule:
    if right is None:
        return Close(None)
    first, *others = np.unique(x).tolist()
    sides = [[first, *rest] for size in range(len(others)) for rest in combinations(others, size)]
    gains = [information_gain(y, np.isin(x, side), impurity) for side in sides]
    best = [side for side, gain in zip(sides, gains) if gain >= max(gains) - 1e-9]
    return EitherSide([first, *others], best)
