"""Checks on the arguments that only trees take."""

from typing import Any

import numpy as np

from .arguments import array, one_of

impurity_name = one_of("entropy", "gini")


def features(value: Any) -> np.ndarray:
    """A table of numbers, in which NaN marks a missing value."""
    converted = array(2, float)(value)
    if np.isinf(converted).any():
        raise ValueError("must not hold infinity")
    return converted
