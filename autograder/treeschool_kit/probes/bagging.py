"""A probe and rules for the checks on bagging."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..rules import OneOf, Rule
from ..show import show


def ask_each_model(function: Callable[..., Any], X: np.ndarray, *others: Any) -> Any:
    """Each model that came back was asked about X[::-1]. Their predictions are listed."""
    bag = function(X, *others)
    if bag is None:
        return None
    if callable(bag):
        return "one function instead of a list"
    # All are made before any is asked, as when a bag is used.
    models = list(bag)
    return [model(X[::-1]) if callable(model) else "not a function" for model in models]


@dataclass(frozen=True)
class Winners(Rule):
    """One label for each data row, taken from that row's most voted labels."""

    leaders: list[list[Any]]

    def fault(self, value: Any) -> str | None:
        fits = isinstance(value, list) and len(value) == len(self.leaders)
        return None if fits and all(v in best for v, best in zip(value, self.leaders)) else ""

    def expected(self, decimals: int) -> str:
        rows = (" or ".join(show(label, decimals) for label in best) for best in self.leaders)
        return f"[{', '.join(rows)}]"

    def symptom(self, value: Any) -> Any:
        """Leave the tied rows out, since one mistake can come with any tie-breaking."""
        if not isinstance(value, list):
            return value
        if len(value) != len(self.leaders):
            return {"length": len(value)}
        return [label for label, best in zip(value, self.leaders) if len(best) == 1]


@dataclass(frozen=True)
class AnyTieBreak(OneOf):
    """Each error rate that some way of breaking the ties gives."""

    def expected(self, decimals: int) -> str:
        return super().expected(decimals) + ", as the ties fall" * (len(self.choices) > 1)

    def symptom(self, value: Any) -> Any:
        """Where votes tie, one mistake gives several rates."""
        return "another rate" if len(self.choices) > 1 and isinstance(value, float) else value
