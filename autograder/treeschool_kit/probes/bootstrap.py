"""Stand-in learners and losses, probes and rules for the checks on the bootstrap."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..plain import flatten
from ..rules import AnyOrder, Property, Rule
from ..show import show

Predict = Callable[[np.ndarray], np.ndarray]
REPEATS, DIFFERS = "the same seed repeats them", "another seed changes them"


def first_column_scaled(X: np.ndarray, y: np.ndarray) -> Predict:
    """A toy learner whose predictions change with every training row, and with no order."""
    x = np.asarray(X)[:, 0]
    scale = (x @ np.asarray(y)) / (x @ x + 1)
    return lambda X_new: scale * np.asarray(X_new)[:, 0]


def mean_distance(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return np.abs(np.subtract(y_true, y_pred)).mean()


def letters_apart(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """A toy loss for words: how far apart in the alphabet they begin."""
    true, predicted = ([ord(word[0]) for word in np.ravel(words)] for words in (y_true, y_pred))
    return mean_distance(np.array(true), np.array(predicted))


def sum_of_cubes(data: np.ndarray) -> float:
    return np.sum(np.asarray(data) ** 3)


def first_over_last_column(data: np.ndarray) -> float:
    table = np.asarray(data)
    return table[:, 0].sum() / table[:, -1].sum()


def first_times_last_column(data: np.ndarray) -> float:
    table = np.asarray(data)
    return table[:, 0] @ table[:, -1]


def _draw(function: Callable[..., Any], n: int, rng: np.random.Generator, times: int) -> list[Any]:
    # Each is copied at once, since an answer may be lazy or may reuse one array.
    samples = (function(n, rng) for _ in range(times))
    return [s.copy() if isinstance(s, np.ndarray) else flatten(s) for s in samples]


@dataclass(frozen=True)
class Draws:
    """Called many times with this one generator. The samples are listed."""

    times: int

    def __call__(self, function: Callable[..., Any], n: int, rng: np.random.Generator) -> Any:
        return {"samples": _draw(function, n, rng, self.times)}


def draws_by_seed(function: Callable[..., Any], n: int, rng: np.random.Generator) -> Any:
    """Called 24 times with one generator, then with its twin, then with a different one."""
    seed = int(rng.integers(2**32))
    first, twin, other = (
        flatten(_draw(function, n, np.random.default_rng(s), 24)) for s in (seed, seed, seed + 1)
    )
    return {REPEATS: first == twin, DIFFERS: first != other, "samples": first}


def _all_integers(items: Any) -> bool:
    return isinstance(items, list) and set(map(type, items)) <= {int}


@dataclass(frozen=True)
class Samples(Property):
    """Many bootstrap samples of n rows.

    In k right samples some row is never drawn with chance below n exp(-k), which is 3e-10 for 24
    samples of 8 rows. No repeat in any sample, or one sample throughout, is rarer still.
    """

    n: int

    def fault(self, value: Any) -> str | None:
        samples, n = value["samples"], self.n
        if not all(map(_all_integers, samples)):
            return "A sample must be a flat sequence of integers."
        lengths = set(map(len, samples))
        if len(lengths) > 1:
            return f"The samples differ in length. Each must have {n} indices."
        if lengths != {n}:
            return f"A sample must have {n} indices, not {lengths.pop()}."
        drawn = set().union(*samples)
        if min(drawn) < 0 or max(drawn) >= n:
            return f"Every index must be from 0 to {n - 1}."
        if n == 1:
            return None
        # One frozen sample of a tiny table may well have no repeat, which then says nothing.
        if all(sample == samples[0] for sample in samples) and (n < 7 or len(drawn) < n):
            return "Every call gave the same sample."
        if all(len(set(sample)) == n for sample in samples):
            return "No sample holds any row twice."
        if len(drawn) < n:
            missing = min(set(range(n)) - drawn)
            return f"Row {missing}{', the first,' * (missing == 0)} was never drawn."
        if not value.get(REPEATS, True):
            return "Two generators with the same seed gave different samples."
        if not value.get(DIFFERS, True):
            return "Generators with different seeds gave the same samples."
        return None

    def expected(self, decimals: int) -> str:
        return f"samples of {self.n} indices from 0 to {self.n - 1}, drawn afresh from rng alone"


@dataclass(frozen=True)
class RowIndices(AnyOrder):
    """The right rows in any order, as integers: True and 1.0 do not pick row 1."""

    def fault(self, value: Any) -> str | None:
        return super().fault(value) if _all_integers(value) else "Row indices are integers."


@dataclass(frozen=True)
class Ends(Rule):
    """An interval whose two ends each have some room.

    `others` has the rooms of some wrong intervals, so that a mistake is recognised whichever
    percentile rule came with it.
    """

    room: list[list[float]]
    others: dict[str, list[list[float]]]

    def fault(self, value: Any) -> str | None:
        return None if _within(value, self.room) else ""

    def expected(self, decimals: int) -> str:
        low, high = (" to ".join(show(edge, decimals) for edge in end) for end in self.room)
        return f"a low end from {low} and a high end from {high}"

    def symptom(self, value: Any) -> Any:
        return next((name for name, room in self.others.items() if _within(value, room)), value)


def _within(value: Any, room: list[list[float]]) -> bool:
    if not isinstance(value, list) or [type(end) in (int, float) for end in value] != [True, True]:
        return False
    return all(least - 1e-9 <= end <= most + 1e-9 for end, (least, most) in zip(value, room))
