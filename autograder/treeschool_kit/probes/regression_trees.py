"""A probe and a rule for regression trees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..rules import Rule


def on_100_000_rows(function: Callable[..., Any], y: np.ndarray) -> Any:
    """y is repeated to fill 100,000 rows, and every 20,000th entry of the result is shown"""
    result = function(np.tile(y, 100_000 // len(y)))
    return (result if isinstance(result, np.ndarray) else list(result))[7::20_000]


@dataclass(frozen=True)
class FarFromZero(Rule):
    """A rule for targets near 1e9, where no two spellings of a slip round the same way."""

    rule: Rule

    def fault(self, value: Any) -> str | None:
        return self.rule.fault(value)

    def expected(self, decimals: int) -> str:
        return self.rule.expected(decimals)

    def symptom(self, value: Any) -> Any:
        return "wrong far from zero"
