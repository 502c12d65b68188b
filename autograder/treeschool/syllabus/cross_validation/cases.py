"""Hidden cases."""

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.samples import words
from treeschool_kit.calls import Seed
from treeschool_kit.probes.cross_validation import (
    DRAWS,
    Folds,
    FollowsTheSeed,
    RandomTestSets,
    alphabet_loss,
    lopsided_loss,
    many_runs,
    nearest_learner,
    shift_learner,
    splits_as_generator,
    three_runs,
)
from treeschool_reference import k_fold, monte_carlo_splits

from .rules import EvenFolds, EvenTestSets


def _between(rng: np.random.Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def _seed(rng: np.random.Generator) -> Seed:
    return Seed(_between(rng, 0, 9999))


def _guesses(rng: np.random.Generator, classes: list, n: int, wrong: int) -> Case:
    """Labels, and predictions of which `wrong` name the next class along."""
    true = np.arange(n) % len(classes)
    guessed = (true + (np.arange(n) < wrong)) % len(classes)
    order = rng.permutation(n)
    return case(np.array(classes)[true[order]], np.array(classes)[guessed[order]])


def zeros_and_ones(rng: np.random.Generator) -> Cases:
    """labels 0 and 1"""
    yield _guesses(rng, [0, 1], 11, _between(rng, 2, 5))
    yield _guesses(rng, [0, 1], 17, _between(rng, 9, 15))


def other_labels(rng: np.random.Generator) -> Cases:
    """other labels, and more classes"""
    for classes, n in (([-1, 1], 7), ([0, 2, 5], 11), (words(rng, 3), 13), ([False, True], 9)):
        yield _guesses(rng, classes, n, _between(rng, 2, 4))


def all_or_nothing(rng: np.random.Generator) -> Cases:
    """all right, all wrong or one row"""
    n = _between(rng, 4, 9)
    for rows, wrong in ((n, 0), (n, n), (1, 1), (n + 3, 1)):
        yield _guesses(rng, [0, 1], rows, wrong)


def float_targets(rng: np.random.Generator) -> Cases:
    """errors of both signs"""
    for n in (2, 5, 20):
        y = rng.uniform(-5, 5, n).round(2)
        yield case(y, (y + rng.uniform(1.2, 3, n) * (-1) ** np.arange(n)).round(2))


def integer_targets(rng: np.random.Generator) -> Cases:
    """integer targets"""
    y = rng.integers(-9, 10, 7)
    yield case(y, y + rng.permutation([-4, -2, 0, 1, 2, 3, _between(rng, 5, 9)]))
    yield case(y, (y + rng.uniform(0.1, 0.9, 7)).round(2))


def small_and_large_errors(rng: np.random.Generator) -> Cases:
    """no error, one row or large targets"""
    y = rng.uniform(1, 9, 4).round(1)
    yield case(y, y.copy())
    yield case(y[:1], y[:1] + _between(rng, 2, 6))
    yield case(y + 1e6, y[::-1] + 1e6 + 2)


def equal_folds(rng: np.random.Generator) -> Cases:
    """k divides n"""
    for k in (3, 5, 10):
        yield case(k * _between(rng, 5, 7), k, _seed(rng))


def unequal_folds(rng: np.random.Generator) -> Cases:
    """rows left over"""
    yield case(29, 5, _seed(rng))
    for k, over in ((4, 1), (7, 3), (10, 2)):
        yield case(k * _between(rng, 3, 5) + over, k, _seed(rng))
    yield case(_between(rng, 13, 16), 9, _seed(rng))


def extreme_folds(rng: np.random.Generator) -> Cases:
    """two folds, or one row a fold"""
    n = _between(rng, 12, 16)
    yield case(2 * n, 2, _seed(rng))
    yield case(n, n, _seed(rng))


def shuffled_folds(rng: np.random.Generator) -> Cases:
    """rng, and nothing else, shuffles the rows"""
    # 30 rows make 3 folds in 9e11 ways, so two seeds agree about once in 1e12.
    yield case(30, 3, _seed(rng)).probed_by(three_runs).judged_by(FollowsTheSeed(Folds(30, 3)))
    yield case(5, 2, _seed(rng)).probed_by(many_runs).judged_by(EvenFolds())


def leave_two(rng: np.random.Generator) -> Cases:
    """two rows left out"""
    yield case(5, 2)
    yield case(_between(rng, 6, 11), 2)


def leave_more(rng: np.random.Generator) -> Cases:
    """three or more rows left out"""
    yield case(_between(rng, 7, 8), 3)
    yield case(_between(rng, 6, 7), 4)


def leave_one_or_most(rng: np.random.Generator) -> Cases:
    """one row left out, or all but one"""
    yield case(_between(rng, 6, 12), 1)
    n = _between(rng, 4, 5)
    yield case(n, n - 1)
    yield case(2, 1)


def small_counts(rng: np.random.Generator) -> Cases:
    """small tables"""
    for p in (2, 3, 5):
        yield case(_between(rng, 8, 12), p)


def extreme_counts(rng: np.random.Generator) -> Cases:
    """one row left out, or all but one"""
    n = _between(rng, 6, 12)
    yield case(n + 6, 1)
    yield case(n, n - 1)
    yield case(2, 1)


def huge_counts(rng: np.random.Generator) -> Cases:
    """too many splits to list"""
    yield case(_between(rng, 40, 50), _between(rng, 15, 20))
    yield case(_between(rng, 180, 200), _between(rng, 60, 90))
    yield case(_between(rng, 180, 200), 6)


def usual_splits(rng: np.random.Generator) -> Cases:
    """a small share of the rows tested"""
    yield case(_between(rng, 24, 30), _between(rng, 8, 10), 16, _seed(rng))
    yield case(_between(rng, 41, 49), _between(rng, 13, 17), 9, _seed(rng))


def extreme_splits(rng: np.random.Generator) -> Cases:
    """one split, one test row or one training row"""
    n = _between(rng, 15, 20)
    yield case(2 * n, 2 * n - 9, 1, _seed(rng))
    yield case(n, 1, 12, _seed(rng))
    yield case(n, n - 1, 3, _seed(rng))


def seeded_splits(rng: np.random.Generator) -> Cases:
    """rng is the only source of randomness"""
    # Two seeds agree on nine sets of 8 rows out of 20 less than once in 1e40.
    for n in (20, 23):
        rule = FollowsTheSeed(RandomTestSets(n, 9, 8))
        yield case(n, 8, 9, _seed(rng)).probed_by(three_runs).judged_by(rule)


def even_splits(rng: np.random.Generator) -> Cases:
    """every test set is equally likely, every time"""
    yield case(5, 2, DRAWS, _seed(rng)).judged_by(EvenTestSets())
    yield case(_between(rng, 7, 9), 4, 30, _seed(rng))


def _table(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    # Powers of 2 are all different distances apart, so no row has two nearest neighbours.
    X = np.column_stack([2.0 ** rng.permutation(n) / 8, rng.integers(0, 9, n)])
    return X, rng.permutation(n) * 3 + rng.uniform(0, 2, n).round(2)


def equal_splits(rng: np.random.Generator) -> Cases:
    """folds of equal size"""
    yield case(*_table(rng, 9), nearest_learner, lopsided_loss, k_fold(9, 3, rng))
    yield case(*_table(rng, 8), shift_learner, lopsided_loss, k_fold(8, 4, rng))
    yield case(*_table(rng, 5), nearest_learner, lopsided_loss, k_fold(5, 5, rng))


def unequal_splits(rng: np.random.Generator) -> Cases:
    """test sets that differ in size, or overlap"""
    yield case(*_table(rng, 7), shift_learner, lopsided_loss, k_fold(7, 3, rng))
    splits = monte_carlo_splits(8, 2, 3, rng) + monte_carlo_splits(8, 5, 1, rng)
    yield case(*_table(rng, 8), nearest_learner, lopsided_loss, splits)
    yield case(*_table(rng, 6), shift_learner, lopsided_loss, monte_carlo_splits(6, 3, 4, rng))


def odd_splits(rng: np.random.Generator) -> Cases:
    """one split, unused rows, or targets that are words or integers"""
    X, y = _table(rng, 8)
    rows = np.argsort(X[:, 0])
    yield case(X, y, nearest_learner, lopsided_loss, [(rows[:3], rows[6:])])
    yield case(X, y, shift_learner, lopsided_loss, [(rows[:i], rows[i : i + 2]) for i in (1, 3, 5)])
    yield case(X, np.array(words(rng, 8)), nearest_learner, alphabet_loss, k_fold(8, 4, rng))
    # The training rows hold whole numbers and the test row does not, nor does its prediction.
    yield case(X, y.astype(int), shift_learner, lopsided_loss, [(rows[3:], rows[:1])])


def lazy_splits(rng: np.random.Generator) -> Cases:
    """splits that come from a generator"""
    for n, k in ((6, 3), (8, 2)):
        given = case(*_table(rng, n), nearest_learner, lopsided_loss, k_fold(n, k, rng))
        yield given.probed_by(splits_as_generator)


ZERO_ONE_LOSS = [zeros_and_ones, other_labels, all_or_nothing]
MEAN_SQUARED_ERROR = [float_targets, integer_targets, small_and_large_errors]
K_FOLD = [equal_folds, unequal_folds, extreme_folds, shuffled_folds]
LEAVE_P_OUT = [leave_two, leave_more, leave_one_or_most]
COUNT_LEAVE_P_OUT = [small_counts, extreme_counts, huge_counts]
MONTE_CARLO_SPLITS = [usual_splits, extreme_splits, seeded_splits, even_splits]
CROSS_VALIDATED_ERROR = [equal_splits, unequal_splits, odd_splits, lazy_splits]
