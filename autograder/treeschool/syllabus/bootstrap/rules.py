"""Rules that know the right distribution or the right percentiles."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from treeschool_kit.probes import chance
from treeschool_kit.probes.bootstrap import Ends, Samples
from treeschool_reference import inclusion_probability

# By Chernoff's bound, a right count is implausible with chance at most 2 exp(-23) = 2e-10.
# A submission meets under 400 such counts, so it fails by chance less than once in 10 million.
plausible = partial(chance.plausible, surprise=23)


@dataclass(frozen=True)
class FairSamples(Samples):
    """Samples whose counts fit independent, uniform draws. The order within one is free."""

    def fault(self, value: Any) -> str | None:
        if fault := super().fault(value):
            return fault
        samples, n = value["samples"], self.n
        draws = len(samples) * n
        counts = np.bincount(np.ravel(samples))
        if not all(plausible(count, draws, 1 / n) for count in (counts.min(), counts.max())):
            return "Some rows are drawn far more often than others."
        # Rows compete for places, which only narrows this count, so the bound still holds.
        present = sum(len(set(sample)) for sample in samples)
        if not plausible(present, draws, inclusion_probability(n)) or not self._mixed(samples):
            return "Rows repeat too often or too seldom for independent draws."
        return None

    def _mixed(self, samples: list[list[int]]) -> bool:
        """Say whether each possible sample of a tiny table comes about as often as it should."""
        n = self.n
        if n > 3:
            return True
        seen = Counter(tuple(sorted(sample)) for sample in samples)
        for rows in combinations_with_replacement(range(n), n):
            orders = math.factorial(n) / math.prod(map(math.factorial, Counter(rows).values()))
            if not plausible(seen[rows], len(samples), orders / n**n):
                return False
        return True


def any_percentile_rule(right: Any, replicates: np.ndarray, level: float) -> Ends:
    ordered = np.sort(replicates).tolist()

    def room(*shares: float) -> list[list[float]]:
        # The usual rules put share p from position Bp - 1 to Bp, and may round either way.
        # Where Bp is whole, floating point can push it to either side first.
        spans = [(len(ordered) * p - 1 - 1e-6, len(ordered) * p + 1e-6) for p in shares]
        return [
            [ordered[max(math.floor(start), 0)], ordered[min(math.ceil(end), len(ordered) - 1)]]
            for start, end in spans
        ]

    tail = (1 - level) / 2
    others = {
        "both tails whole": room(1 - level, level),
        "per cent of a per cent": room(tail / 100, (1 - tail) / 100),
        "reversed": room(1 - tail, tail),
        "the usual level": room(0.025, 0.975),
    }
    return Ends(room(tail, 1 - tail), others)
