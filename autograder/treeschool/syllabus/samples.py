"""Random inputs that several assignments' hidden cases use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

WORDS = ["ash", "beech", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "yew"]


def shuffled_labels(
    rng: np.random.Generator, classes: Sequence[Any], counts: Sequence[Any] | np.ndarray
) -> np.ndarray:
    return rng.permutation(np.repeat(np.array(classes), counts))


def uneven_labels(rng: np.random.Generator, classes: Sequence[Any], most: int = 14) -> np.ndarray:
    """Every class occurs, and no two equally often."""
    counts = rng.choice(np.arange(1, most + 1), size=len(classes), replace=False)
    return shuffled_labels(rng, classes, counts)


def words(rng: np.random.Generator, count: int) -> list[str]:
    return rng.choice(WORDS, size=count, replace=False).tolist()
