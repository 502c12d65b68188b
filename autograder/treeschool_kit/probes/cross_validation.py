"""Probes and rules for splitters, and toy learners and losses for cross-validation."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..rules import Property

Function = Callable[..., Any]
MOST_SPLITS = 2000
DRAWS = 200


def kept(function: Function, *args: Any) -> Any:
    # Collecting the pairs before reading them shows up a splitter that reuses one array.
    result = function(*args)
    if not isinstance(result, Iterator):
        return result
    return [_drained(split) for split in islice(result, MOST_SPLITS)]


def _drained(split: Any) -> Any:
    if not isinstance(split, tuple | list):
        return split
    return [list(islice(part, 1000)) if isinstance(part, Iterator) else part for part in split]


def three_runs(function: Function, *args: Any) -> list[Any]:
    """the results of three calls: two with one seed, and a third with another"""
    *sizes, rng = args
    seed = rng.integers(2**32)
    return [kept(function, *sizes, np.random.default_rng(s)) for s in (seed, seed, seed + 1)]


def many_runs(function: Function, *args: Any) -> list[Any]:
    """the results of 200 calls with this one generator"""
    return [kept(function, *args) for _ in range(DRAWS)]


def splits_as_generator(function: Function, *args: Any) -> Any:
    """with the splits handed over as a generator"""
    *others, splits = args
    return function(*others, (split for split in splits))


def shift_learner(X: np.ndarray, y: np.ndarray) -> Function:
    """Predict a row's sum, plus the largest amount by which a training target exceeded its own."""
    shift = np.max(y - np.sum(X, axis=1))
    return lambda rows: np.sum(rows, axis=1) + shift


def nearest_learner(X: np.ndarray, y: np.ndarray) -> Function:
    """Predict the target of the training row that is nearest in the first column."""
    known, targets = np.array(X)[:, 0], np.array(y)
    return lambda rows: targets[np.abs(np.asarray(rows)[:, :1] - known).argmin(axis=1)]


def lopsided_loss(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Charge 1 for each unit too high, and 3 for each unit too low."""
    over = np.subtract(y_pred, y_true)
    return float(np.mean(np.maximum(over, -3 * over)))


def alphabet_loss(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Charge for how far apart in the alphabet two words begin."""
    return float(np.mean([abs(ord(a[0]) - ord(b[0])) for a, b in zip(y_true, y_pred)]))


def _is_pair(split: Any) -> bool:
    return isinstance(split, list) and [type(part) for part in split] == [list, list]


def _groups(splits: Iterable[Any]) -> list[tuple[int, ...]]:
    """Return the test sets in a form that does not depend on any order."""
    return sorted(tuple(sorted(test)) for _, test in splits)


@dataclass(frozen=True)
class Splits(Property):
    """`count` pairs (train, test), each of which divides the rows 0 to n - 1."""

    n: int
    count: int

    def fault(self, value: Any) -> str | None:
        if not isinstance(value, list) or not all(map(_is_pair, value)):
            return "Each split should be a pair (train, test), and each of those a list of rows."
        rows = [row for split in value for part in split for row in part]
        if set(map(type, rows)) - {int}:
            return "Row indices should be integers: no floats, and no True or False."
        if rows and not 0 <= min(rows) <= max(rows) < self.n:
            return f"Row indices should run from 0 to {self.n - 1}."
        if any(len(set(test)) < len(test) for _, test in value):
            return "A test set holds the same row twice."
        return self.test_sets_fault(value) or self._training_fault(value)

    def test_sets_fault(self, splits: list[Any]) -> str | None:
        if len(splits) == self.count:
            return None
        amiss = "many" if len(splits) > self.count else "few"
        return f"There are too {amiss} splits: {len(splits)}, where {self.count} are due."

    def _training_fault(self, splits: list[Any]) -> str | None:
        for train, test in splits:
            if shared := set(train) & set(test):
                return f"Row {min(shared)} is in both the train and the test of one split."
            if sorted(train + test) != list(range(self.n)):
                return "Each train should hold every row outside its test, once."
        return None


@dataclass(frozen=True)
class Folds(Splits):
    def test_sets_fault(self, splits: list[Any]) -> str | None:
        if fault := super().test_sets_fault(splits):
            return fault
        tested = Counter(row for _, test in splits for row in test)
        if max(tested.values(), default=0) > 1:
            if sorted(row for train, _ in splits for row in train) == list(range(self.n)):
                return "The folds are where the training rows should be."
            return f"Row {tested.most_common(1)[0][0]} is in more than one test set."
        if len(tested) < self.n:
            return f"Row {min(set(range(self.n)) - set(tested))} is in no test set."
        sizes = [len(test) for _, test in splits]
        if max(sizes) - min(sizes) > 1:
            return f"The test sets' sizes run from {min(sizes)} to {max(sizes)}."
        return None

    def expected(self, decimals: int) -> str:
        return f"{self.count} pairs (train, test) that test each of {self.n} rows once"


@dataclass(frozen=True)
class SizedSplits(Splits):
    size: int

    def test_sets_fault(self, splits: list[Any]) -> str | None:
        for train, test in splits:
            if len(test) != self.size:
                if len(train) == self.size:
                    return f"It is the train that holds {self.size} row(s), not the test."
                return f"A test set holds {len(test)} row(s), not {self.size}."
        return super().test_sets_fault(splits)


@dataclass(frozen=True)
class EveryTestSet(SizedSplits):
    def test_sets_fault(self, splits: list[Any]) -> str | None:
        if len(set(_groups(splits))) < len(splits):
            return "The same set of rows is tested more than once."
        return super().test_sets_fault(splits)

    def expected(self, decimals: int) -> str:
        return f"{self.count} pairs (train, test), one for each set of {self.size} test row(s)"

    def symptom(self, value: Any) -> Any:
        return [super().symptom(value), len(value) if isinstance(value, list) else None]


@dataclass(frozen=True)
class RandomTestSets(SizedSplits):
    def test_sets_fault(self, splits: list[Any]) -> str | None:
        if fault := super().test_sets_fault(splits):
            return fault
        # There are at least n test sets, so a right answer fails here less than once in 1e9.
        if self.n ** (self.count - 1) > 10**9 and len(set(_groups(splits))) == 1:
            return "Every split has the same test set."
        return None

    def expected(self, decimals: int) -> str:
        return f"{self.count} pair(s) (train, test), each with {self.size} random test row(s)"


@dataclass(frozen=True)
class FollowsTheSeed(Property):
    """For `three_runs`, on sizes at which two seeds all but never agree."""

    each: Splits

    def fault(self, value: Any) -> str | None:
        if fault := next(filter(None, map(self.each.fault, value)), None):
            return fault
        first, again, other = map(_groups, value)
        if first != again:
            return "The same seed gave different splits."
        if first != other:
            return None
        if all(len(set(np.diff(test))) == 1 for test in first):
            return "The rows are taken in order, whatever the seed."
        return "Another seed gave the same splits."

    def expected(self, decimals: int) -> str:
        return "the same splits twice, and then different ones"
