"""Rules for answers that depend on a student's choice of margin or optimiser."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..rules import Rule
from ..show import show

CLOSE_ENOUGH = 0.001


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Between(Rule):
    """Any number in a range. `shaky` says that wrong answers, too, vary with the margin."""

    low: float
    high: float
    shaky: bool

    def fault(self, value: Any) -> str | None:
        return None if _is_number(value) and self.low <= value <= self.high else ""

    def expected(self, decimals: int) -> str:
        if self.high - self.low > 1:
            return f"a finite number above {show(self.low, 1)}; how far depends on your margin"
        return show(abs(self.low + self.high) / 2, decimals)

    def symptom(self, value: Any) -> Any:
        if not _is_number(value):
            return value
        if not math.isfinite(value):
            return "not finite"
        if self.shaky:
            return "too small" if value < self.low else "too large"
        return value


@dataclass(frozen=True)
class NearBest(Rule):
    """Weights near the best ones. `rivals` holds the best weights of some other problems."""

    best: list[float]
    curvature: list[list[float]]
    rivals: dict[str, list[float]]

    def excess(self, weights: np.ndarray) -> float:
        """Return how far the loss is above its least value."""
        # The bowl around the best weights, made a little shallow so as never to overstate.
        away = weights - self.best
        return float(0.8 * away @ self.curvature @ away / 2)

    def fault(self, value: Any) -> str | None:
        if not isinstance(value, list) or not all(map(_is_number, value)):
            return "Return the weights alone, in one flat array."
        if len(value) != len(self.best):
            return f"There should be {len(self.best)} weights: the intercept, then the slopes."
        if not all(abs(weight) < 1e6 for weight in value):
            return "The weights blew up. Check the direction and the size of your steps."
        if self.excess(np.array(value, dtype=float)) > CLOSE_ENOUGH:
            return f"The loss at these weights is more than {CLOSE_ENOUGH} above its least value."
        return None

    def expected(self, decimals: int) -> str:
        return f"about {show(self.best, 2)}"

    def symptom(self, value: Any) -> Any:
        """Optimisers stop in different places, so say only where this one was heading."""
        if not isinstance(value, list) or not all(map(_is_number, value)):
            return "not flat"
        if len(value) != len(self.best):
            return len(value) - len(self.best)
        if not all(abs(weight) < 1e6 for weight in value):
            return "uphill"
        distance, rival = min((math.dist(value, end), name) for name, end in self.rivals.items())
        if distance < 0.02:
            return rival
        progress = np.dot(value, self.best) / np.dot(self.best, self.best)
        if progress < 1:
            return "uphill" if progress < 0 else "short" if progress else "unmoved"
        # Beyond the best weights it may be on its way to any rival, and NaN speaks against none.
        return math.nan
