"""Classification trees."""

from functools import wraps

import numpy as np

from . import textbook
from .arguments import checked, labels, not_empty, optional, whole
from .cuts import best_split, majority_label
from .flat import FlatTree, Tree
from .growing import Limits, grow
from .tree_arguments import features, impurity_name

__all__ = ["best_split", "grow_tree", "majority_label", "predict_tree"]


@checked(
    X=not_empty(features),
    y=labels,
    criterion=impurity_name,
    max_depth=optional(whole(0)),
    same_length=("X", "y"),
)
@wraps(textbook.grow_tree)
def grow_tree(
    X: np.ndarray, y: np.ndarray, criterion: str = "entropy", max_depth: int | None = None
) -> Tree:
    return grow(X, y, criterion, Limits(max_depth)).to_dict()


@checked(X=features)
@wraps(textbook.predict_tree)
def predict_tree(tree: Tree, X: np.ndarray) -> np.ndarray:
    return FlatTree.from_dict(tree).predict(X)
