"""Hidden cases."""

from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.samples import words
from treeschool_kit.calls import Seed
from treeschool_kit.probes.bootstrap import (
    Draws,
    Samples,
    draws_by_seed,
    first_column_scaled,
    first_over_last_column,
    first_times_last_column,
    letters_apart,
    mean_distance,
    sum_of_cubes,
)
from treeschool_kit.probes.cross_validation import lopsided_loss, nearest_learner

from .rules import FairSamples


def _seeded(rng: np.random.Generator, n: Any) -> Case:
    return case(int(n), Seed(int(rng.integers(2**32))))


def _draws(rng: np.random.Generator, n: Any, times: int) -> Case:
    return _seeded(rng, n).probed_by(Draws(times)).judged_by(FairSamples(int(n)))


def tiny_tables(rng: np.random.Generator) -> Cases:
    """tables of one, two and three rows"""
    yield _seeded(rng, 1).probed_by(Draws(3)).judged_by(Samples(1))
    yield _draws(rng, 2, 60)
    yield _draws(rng, 3, 500)


def larger_tables(rng: np.random.Generator) -> Cases:
    """larger tables"""
    yield _draws(rng, rng.integers(7, 12), 40)
    # With 26 samples of under 130 rows, some row is never drawn with chance 130 exp(-26) = 7e-10.
    yield _draws(rng, rng.integers(110, 130), 26)


def seeds(rng: np.random.Generator) -> Cases:
    """rng is the only source of randomness"""
    n = int(rng.integers(5, 9))
    yield _seeded(rng, n).probed_by(draws_by_seed).judged_by(FairSamples(n))


BOOTSTRAP_INDICES = [tiny_tables, larger_tables, seeds]


def sample_without(rng: np.random.Generator, n: int, absent: Any) -> np.ndarray:
    """Return a sample that leaves out exactly the rows `absent`."""
    present = np.setdiff1d(np.arange(n), absent)
    return rng.permutation(np.append(present, rng.choice(present, n - len(present))))


def inner_rows(rng: np.random.Generator) -> Cases:
    """ordinary samples"""
    for n, absent in ((6, 2), (11, 4), (int(rng.integers(270, 300)), 100)):
        yield case(n, sample_without(rng, n, rng.choice(np.arange(1, n - 1), absent, False)))


def outer_rows(rng: np.random.Generator) -> Cases:
    """the first or the last row left out"""
    n = int(rng.integers(7, 12))
    for absent in ([0, 3], [n - 1], [0, 2, n - 2, n - 1]):
        yield case(n, sample_without(rng, n, absent))


def all_or_one(rng: np.random.Generator) -> Cases:
    """a sample with every row, or with just one"""
    n = int(rng.integers(5, 9))
    yield case(n, rng.permutation(n))
    yield case(1, np.array([0]))
    yield case(n, np.full(n, rng.integers(1, n - 1)))
    yield case(2, np.array([1, 1]))


OUT_OF_BAG = [inner_rows, outer_rows, all_or_one]


def few_rows(rng: np.random.Generator) -> Cases:
    """one row, or a few"""
    yield from map(case, [1, 2, 4, int(rng.integers(5, 10))])


def tens_of_rows(rng: np.random.Generator) -> Cases:
    """tens of rows"""
    yield from map(case, rng.integers([11, 20, 50], [15, 40, 99]).tolist())


def many_rows(rng: np.random.Generator) -> Cases:
    """hundreds and thousands of rows"""
    yield from map(case, rng.integers([150, 500, 2000], [300, 900, 3000]).tolist())


INCLUSION_PROBABILITY = [few_rows, tens_of_rows, many_rows]


def uneven_samples(rng: np.random.Generator, n: int, count: int) -> np.ndarray:
    """Return samples that leave out one, two or three rows by turns."""
    absent = [rng.choice(n, 1 + turn % 3, replace=False) for turn in range(count)]
    return np.array([sample_without(rng, n, rows) for rows in absent])


def table(rng: np.random.Generator, n: int, d: int = 2) -> np.ndarray:
    """No row is midway between two others in the first column, so none has two nearest rows."""
    X = rng.uniform(1, 9, size=(n, d)).round(1)
    X[:, 0] = rng.permutation((1.7 ** np.arange(n)).round(1))
    return X


def _numbers(rng: np.random.Generator, samples: np.ndarray, loss: Any = mean_distance) -> Case:
    n = samples.shape[1]
    y = (10 + rng.permutation(n) * 3 + rng.random(n)).round(1)
    return case(table(rng, n), y, first_column_scaled, loss, samples)


def _labels(rng: np.random.Generator, classes: Any, loss: Any, lonely: bool = False) -> Case:
    """Neighbouring rows differ in class, so a row that was left out is easily got wrong."""
    X, samples = table(rng, 8, d=1), uneven_samples(rng, 8, 4)
    y = np.array(classes)[X[:, 0].argsort().argsort() % len(classes)]
    if lonely:
        samples[1] = rng.choice(np.flatnonzero(y == classes[0]), 8)
    return case(X, y, nearest_learner, loss, samples)


def numeric_targets(rng: np.random.Generator) -> Cases:
    """numbers as targets"""
    for n, count in ((7, 3), (5, 6)):
        yield _numbers(rng, uneven_samples(rng, n, count))


def class_labels(rng: np.random.Generator) -> Cases:
    """labels as targets"""
    yield _labels(rng, [0, 1], mean_distance)
    yield _labels(rng, words(rng, 3), letters_apart)
    X, y = table(rng, 7), rng.permutation([-1, 1, 1, -1, 1, -1, 1])
    yield case(X, y, first_column_scaled, mean_distance, uneven_samples(rng, 7, 3))


def uneven_loss(rng: np.random.Generator) -> Cases:
    """a loss that tells the truth from the prediction"""
    for n, count in ((5, 3), (8, 4)):
        yield _numbers(rng, uneven_samples(rng, n, count), lopsided_loss)


def odd_samples(rng: np.random.Generator) -> Cases:
    """one sample, equal samples, a sample with every row, of one class, or with no loss"""
    yield _numbers(rng, sample_without(rng, 5, [0])[None])
    yield _numbers(rng, uneven_samples(rng, 5, 2)[[0, 1, 0]])
    for place in (0, 2):
        yield _numbers(rng, np.insert(uneven_samples(rng, 6, 3), place, rng.permutation(6), axis=0))
    yield _labels(rng, [0, 1], mean_distance, lonely=True)
    # Row 0 is guessed right from row 1, and row 2 wrong.
    X, y = np.sort(table(rng, 4, d=1), axis=0), np.array([0, 0, 1, 1]) * rng.integers(1, 9)
    samples = np.array([sample_without(rng, 4, rows) for rows in ([0], [2])])
    yield case(X, y, nearest_learner, mean_distance, samples)


ERRORS = [numeric_targets, class_labels, uneven_loss, odd_samples]


def one_column(rng: np.random.Generator) -> Cases:
    """data of shape (n,)"""
    for n, count, statistic in ((5, 3, sum_of_cubes), (9, 12, np.std), (6, 6, np.median)):
        yield case(rng.normal(3, 2, n).round(2), statistic, uneven_samples(rng, n, count))


def several_columns(rng: np.random.Generator) -> Cases:
    """data of shape (n, d)"""
    yield case(table(rng, 5), first_times_last_column, uneven_samples(rng, 5, 4))
    yield case(table(rng, 7, d=3), first_over_last_column, uneven_samples(rng, 7, 9))


def whole_numbers(rng: np.random.Generator) -> Cases:
    """integer data, one sample or equal samples"""
    data = rng.choice(40, 7, replace=False)
    yield case(data, np.std, uneven_samples(rng, 7, 5))
    yield case(data[:5], sum_of_cubes, uneven_samples(rng, 5, 1))
    yield case(data[:6], np.mean, uneven_samples(rng, 6, 2)[[0, 1, 0]])


BOOTSTRAP_REPLICATES = [one_column, several_columns, whole_numbers]


def few_replicates(rng: np.random.Generator) -> Cases:
    """two replicates, or a few"""
    for count in (2, 3, 8):
        yield case((4 * rng.permutation(count) + rng.random(count)).round(2))


def many_replicates(rng: np.random.Generator) -> Cases:
    """many replicates"""
    yield case(rng.normal(-20, 3, 150).round(2))
    yield case(rng.exponential(0.2, 60).round(3))


def repeated_replicates(rng: np.random.Generator) -> Cases:
    """integers and repeated values"""
    yield case(rng.permutation(np.repeat([-3, 0, rng.integers(5, 20)], [2, 5, 3])))
    yield case(np.full(4, float(rng.integers(1, 9))))
    yield case(rng.permutation(np.repeat([0, 1], [int(rng.integers(5, 9)), 2])))


STANDARD_ERROR = [few_replicates, many_replicates, repeated_replicates]


def _skewed(rng: np.random.Generator, count: int) -> np.ndarray:
    """Distinct values with a long right tail, so that no symmetric interval comes close."""
    values = np.exp(4 * (np.arange(count) + rng.uniform(0, 0.5, count)) / count)
    return rng.permutation(values * rng.uniform(1, 3) - rng.uniform(0, 20)).round(4)


def usual_level(rng: np.random.Generator) -> Cases:
    """level 0.95"""
    yield case(_skewed(rng, 1000), 0.95)
    yield case(-_skewed(rng, int(rng.integers(250, 300))), 0.95)


def other_levels(rng: np.random.Generator) -> Cases:
    """other levels"""
    for count, level in ((100, 0.8), (199, 0.9), (700, 0.99), (400, 0.685)):
        yield case(_skewed(rng, count), level)


def coarse_replicates(rng: np.random.Generator) -> Cases:
    """few replicates, or repeated values"""
    yield case(_skewed(rng, int(rng.integers(24, 30))), 0.5)
    values = np.sort(rng.choice(50, 7, replace=False))
    yield case(rng.permutation(np.repeat(values, [1, 2, 24, 40, 7, 14, 2])), 0.8)
    yield case(np.full(40, float(rng.integers(1, 9))), 0.9)


PERCENTILE_INTERVAL = [usual_level, other_levels, coarse_replicates]
