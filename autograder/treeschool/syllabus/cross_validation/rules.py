"""What counts as right for a splitter, and how its randomness is judged."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from treeschool_kit.probes.cross_validation import DRAWS, EveryTestSet, Folds, RandomTestSets
from treeschool_kit.rules import Close, Property, Rule


def folds(right: Any, n: int, k: int, rng: Any) -> Rule:
    return Folds(n, k)


def every_test_set(right: list[Any], n: int, p: int) -> Rule:
    return EveryTestSet(n, len(right), p)


def random_test_sets(right: Any, n: int, n_test: int, n_splits: int, rng: Any) -> Rule:
    return RandomTestSets(n, n_splits, n_test)


def to_nine_digits(right: int, n: int, p: int) -> Rule:
    return Close(right if right < 10**8 else float(right), relative=1e-8)


def _uneven(pairs: list[frozenset[int]]) -> str | None:
    """Say whether 200 draws of 2 rows out of 5 are far from even."""
    # Each of the 10 pairs is due 20 times. A right answer misses one with chance at most
    # 10 * 0.9^200 = 7e-9, and draws one more than 55 times with chance under 1e-10.
    counts = Counter(pairs)
    if len(counts) == 1:
        return f"All {DRAWS} draws gave the same split."
    if len(counts) < 10 or max(counts.values()) > 55:
        return "Some sets of rows are tested together far more often than others."
    return None


@dataclass(frozen=True)
class EvenFolds(Property):
    """For `many_runs` of 5 rows in 2 folds."""

    def fault(self, value: Any) -> str | None:
        if len(value) != DRAWS:
            return ""
        if fault := next(filter(None, map(Folds(5, 2).fault, value)), None):
            return fault
        return _uneven([frozenset(min(splits[0], key=len)) for splits in value])

    def expected(self, decimals: int) -> str:
        return "each of the 10 ways to make these folds, about equally often"


@dataclass(frozen=True)
class EvenTestSets(Property):
    """For 200 splits that test 2 rows out of 5."""

    def fault(self, value: Any) -> str | None:
        if fault := RandomTestSets(5, DRAWS, 2).fault(value):
            return fault
        tests = [frozenset(test) for _, test in value]
        # Two fresh draws overlap 7 times in 10. Under 40 in 100 has a chance below 1e-9.
        overlaps = sum(bool(a & b) for a, b in zip(tests[::2], tests[1::2]))
        if overlaps < 40:
            return "Each test set avoids the rows of the one before. Draw each from all the rows."
        if fault := _uneven(tests):
            return fault
        # No set twice running has chance 0.9^199 = 8e-10, and each set exactly 20 times 1e-9.
        if all(a != b for a, b in pairwise(tests)) or len(set(Counter(tests).values())) == 1:
            return "Test sets that were drawn before are avoided."
        return None

    def expected(self, decimals: int) -> str:
        return "each of the 10 test sets about equally often, whatever came before"
