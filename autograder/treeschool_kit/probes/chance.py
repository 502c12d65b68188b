"""Judge a random count."""

import math
from typing import Any


def plausible(count: Any, trials: int, chance: float, surprise: float = 21) -> bool:
    """By Chernoff's bound, a binomial count fails this at most 2 exp(-surprise) of the time.

    That is 1.6e-9 by default.
    """
    pairs = ((count, trials * chance), (trials - count, trials * (1 - chance)))
    return sum(seen * math.log(seen / max(due, 1e-300)) for seen, due in pairs if seen) < surprise
