"""Right answers that are written differently from the reference."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np


def wrong_by_loop(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return sum(1 for true, guess in zip(y_true, y_pred) if true != guess) / len(y_true)


def wrong_by_accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return 1 - (y_true == y_pred).mean()


def squares_by_loop(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    total = 0.0
    for true, guess in zip(y_true, y_pred):
        total += (guess - true) ** 2 / len(y_true)
    return total


def squares_by_norm(y_true: np.ndarray, y_pred: np.ndarray) -> np.floating:
    return np.linalg.norm(y_pred - y_true) ** 2 / y_true.size


def folds_by_array_split(n: int, k: int, rng: np.random.Generator) -> Iterator[Any]:
    folds = np.array_split(np.argsort(rng.random(n)), k)
    for held in reversed(range(k)):
        yield np.concatenate(folds[:held] + folds[held + 1 :]), folds[held]


def folds_by_dealing(n: int, k: int, rng: np.random.Generator) -> list[Any]:
    deck = list(range(n))
    folds: list[list[int]] = [[] for _ in range(k)]
    for turn in range(n):
        folds[-1 - turn % k].append(deck.pop(rng.integers(len(deck))))
    return [[[row for row in range(n) if row not in fold], fold] for fold in folds]


def left_out_by_bits(n: int, p: int) -> list[Any]:
    splits = []
    bits = 2**p - 1
    while bits < 2**n:
        test = {row for row in range(n) if bits >> row & 1}
        splits.append((set(range(n)) - test, test))
        lowest = bits & -bits
        bits = (bits + lowest) | ((bits ^ (bits + lowest)) // lowest >> 2)
    return splits


def left_out_by_growing(n: int, p: int) -> Iterator[Any]:
    tests = [[row] for row in range(n)]
    for _ in range(p - 1):
        tests = [[*test, row] for test in tests for row in range(test[-1])]
    for test in tests:
        yield (row for row in range(n) if row not in test), tuple(test)


def count_by_factorials(n: int, p: int) -> float:
    return math.factorial(n) / (math.factorial(p) * math.factorial(n - p))


def count_by_loop(n: int, p: int) -> float:
    count = 1.0
    for taken in range(p):
        count *= (n - taken) / (taken + 1)
    return count


def splits_by_choice(n: int, n_test: int, n_splits: int, rng: np.random.Generator) -> Iterator[Any]:
    for child in rng.spawn(n_splits):
        test = child.choice(n, n_test, replace=False)
        yield np.delete(np.arange(n), test), test


def splits_by_loop(n: int, n_test: int, n_splits: int, rng: np.random.Generator) -> list[Any]:
    draws = random.Random(int(rng.integers(2**62)))
    tests = [draws.sample(range(n), n_test) for _ in range(n_splits)]
    return [([row for row in range(n) if row not in test], test) for test in tests]


def error_row_by_row(
    X: np.ndarray, y: np.ndarray, fit: Callable, loss: Callable, splits: Iterable[Any]
) -> float:
    total, count = 0.0, 0
    for train, test in splits:
        predict = fit(np.array([X[row] for row in train]), np.array([y[row] for row in train]))
        total += loss([y[row] for row in test], [predict(X[row : row + 1])[0] for row in test])
        count += 1
    return total / count


def error_from_all_predictions(
    X: np.ndarray, y: np.ndarray, fit: Callable, loss: Callable, splits: Iterable[Any]
) -> float:
    pairs = [(np.sort(train), np.sort(test)) for train, test in splits]
    return sum(loss(y[test], fit(X[train], y[train])(X)[test]) for train, test in pairs) / len(
        pairs
    )
