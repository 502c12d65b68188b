"""Stand-in impurities, and the rule for a subset of categories."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..rules import Rule
from ..show import show

BITS_BY_COUNTS = {
    (1, 3): 0.8112781245,
    (1, 5): 0.6500224216,
    (1, 6): 0.5916727786,
    (2, 2): 1.0,
    (2, 3): 0.9709505945,
    (2, 4): 0.9182958341,
    (2, 6): 0.8112781245,
    (2, 7): 0.7642045065,
    (3, 3): 1.0,
    (3, 4): 0.9852281360,
    (3, 6): 0.9182958341,
    (4, 4, 6): 1.5566567075,
    (4, 5, 5): 1.5774062829,
    (4, 6): 0.9709505945,
    (5, 5): 1.0,
    (5, 9): 0.9402859587,
    (6, 8): 0.9852281360,
    (7, 7): 1.0,
}


def tally(y: Iterable[Any]) -> tuple[int, ...]:
    """How often each label occurs, rarest first."""
    return tuple(sorted(Counter(y.tolist() if isinstance(y, np.ndarray) else y).values()))


def stored_entropy(y: Iterable[Any]) -> float:
    """Look up the entropy of a group of the ten students, or of the tennis days."""
    counts = tally(y)
    if len(counts) < 2:
        return 0.0
    if counts not in BITS_BY_COUNTS:
        raise ValueError(
            f"impurity got a group with the class counts {counts}, which this example does not "
            "have. Check which rows go into each group."
        )
    return BITS_BY_COUNTS[counts]


def extra_classes(y: Iterable[Any]) -> float:
    """A toy impurity: the number of classes beyond the first."""
    return float(len(tally(y)[1:]))


def root_impurity(y: Iterable[Any]) -> float:
    """A toy impurity that is rounded and concave, so that splits seldom tie."""
    counts = tally(y)
    return sum(map(math.sqrt, counts)) / math.sqrt(sum(counts)) - 1 if counts else 0.0


@dataclass(frozen=True)
class EitherSide(Rule):
    """Either side of a best division. `best` has the side with the first category, sorted."""

    categories: list[Any]
    best: list[list[Any]]

    def fault(self, value: Any) -> str | None:
        side = self._side(value)
        if side is None:
            return "That is not a list of some, but not all, of the categories, each once."
        return None if side in self.best else "Another split gains more."

    def expected(self, decimals: int) -> str:
        other = [category for category in self.categories if category not in self.best[0]]
        ties = ", or a split that ties with it" * (len(self.best) > 1)
        return f"{show(self.best[0])} or {show(other)}{ties}"

    def symptom(self, value: Any) -> Any:
        if isinstance(value, list):
            is_mask = bool(value) and all(isinstance(item, bool) for item in value)
            return "a mask" if is_mask else self._side(value) or "no split"
        return value

    def _side(self, value: Any) -> list[Any] | None:
        if not isinstance(value, list) or any(isinstance(item, bool) for item in value):
            return None
        left = [category for category in self.categories if category in value]
        right = [category for category in self.categories if category not in left]
        return min(left, right) if left and right and len(left) == len(value) else None
