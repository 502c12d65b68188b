"""Regression trees."""

from functools import wraps

import numpy as np

from . import textbook
from .arguments import checked, finite, not_empty, optional, whole
from .cuts import best_regression_split, mean_leaf, squared_error
from .flat import Tree
from .growing import Limits, grow
from .tree_arguments import features

__all__ = ["best_regression_split", "grow_regression_tree", "mean_leaf", "squared_error"]


@checked(X=not_empty(features), y=finite(1), max_depth=optional(whole(0)), same_length=("X", "y"))
@wraps(textbook.grow_regression_tree)
def grow_regression_tree(X: np.ndarray, y: np.ndarray, max_depth: int | None = None) -> Tree:
    return grow(X, y, "squared_error", Limits(max_depth)).to_dict()
