"""Checks on the arguments that only trees take."""

from typing import Any

import numpy as np

from .arguments import array, finite, one_of
from .flat import FlatTree

LARGEST_TARGET = 1e140

impurity_name = one_of("entropy", "gini")


def features(value: Any) -> np.ndarray:
    """A table of numbers, in which NaN marks a missing value."""
    converted = array(2, float)(value)
    if np.isinf(converted).any():
        raise ValueError("must not hold infinity")
    return converted


def targets(value: Any) -> np.ndarray:
    converted = finite(1)(value)
    if (np.abs(converted) > LARGEST_TARGET).any():
        raise ValueError(f"must stay within {LARGEST_TARGET}, or its squares overflow")
    return converted


def well_formed_tree(value: Any) -> Any:
    FlatTree.from_dict(value)
    return value
