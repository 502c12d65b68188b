"""Hidden cases."""

from collections.abc import Sequence

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Case, Cases, case
from treeschool_kit.probes.boosting import ColumnsInTurn, half_the_targets, one_slope

Generator = np.random.Generator


def _labels(rng: Generator, n: int, wrong: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels, and predictions that miss `wrong` of them. The misses alternate between classes."""
    y = np.resize([1, -1], n)
    order = rng.permutation(n)
    return y[order], np.where(np.arange(n) < wrong, -y, y)[order]


def _shares(rng: Generator, n: int) -> np.ndarray:
    weights = rng.uniform(0.2, 3, n)
    return weights / weights.sum()


def weights_adding_to_one(rng: Generator) -> Cases:
    """weights that add up to 1"""
    for n, wrong in ((5, 2), (9, 3), (40, 11)):
        yield case(*_labels(rng, n, wrong), _shares(rng, n))
    yield case(*_labels(rng, 7, 2), np.full(7, 1 / 7))


def other_weights(rng: Generator) -> Cases:
    """weights with any sum"""
    yield case(*_labels(rng, 6, 2), rng.uniform(1.5, 5, 6))
    yield case(*_labels(rng, 11, 4), rng.integers(2, 9, 11))
    yield case(*_labels(rng, 8, 3), _shares(rng, 8) / 20)


def error_edges(rng: Generator) -> Cases:
    """no row wrong, most rows wrong, or a weight of 0"""
    for n, wrong in ((5, 0), (6, 6), (1, 1), (1, 0), (30, 29)):
        yield case(*_labels(rng, n, wrong), _shares(rng, n))
    yield case(*_labels(rng, 6, 3), np.append(_shares(rng, 5), 0))


def good_models(rng: Generator) -> Cases:
    """errors below one half"""
    for low in (0.05, 0.15, 0.3, 0.4):
        yield case(rng.uniform(low, low + 0.08))


def poor_models(rng: Generator) -> Cases:
    """errors of one half and more"""
    yield from map(case, (0.5, rng.uniform(0.52, 0.7), rng.uniform(0.8, 0.95)))


def extreme_models(rng: Generator) -> Cases:
    """errors near 0 and near 1"""
    yield from map(case, (*rng.uniform([0.002, 0.01], [0.005, 0.02]), rng.uniform(0.99, 0.995)))


def first_update(rng: Generator) -> Cases:
    """equal weights, as in the first round"""
    for n, wrong in ((5, 2), (7, 1), (int(rng.integers(20, 30)), 6)):
        alpha = reference.adaboost_alpha(wrong / n)
        yield case(*_labels(rng, n, wrong), np.full(n, 1 / n), alpha)


def later_updates(rng: Generator) -> Cases:
    """uneven weights and any alpha"""
    for n, wrong, alpha in ((4, 1, 0.5), (9, 4, 2.0), (6, 2, -0.7)):
        yield case(*_labels(rng, n, wrong), _shares(rng, n), alpha + rng.uniform(0, 0.3))
    yield case(*_labels(rng, 7, 3), rng.uniform(1, 5, 7), rng.uniform(0.3, 1))


def update_edges(rng: Generator) -> Cases:
    """all rows right or wrong, an alpha of 0, or a weight of 0"""
    for n, wrong, alpha in ((4, 0, 0.8), (5, 5, 0.4), (6, 2, 0.0), (1, 1, 0.3)):
        yield case(*_labels(rng, n, wrong), _shares(rng, n), alpha)
    yield case(*_labels(rng, 5, 2), np.append(_shares(rng, 4), 0), rng.uniform(0.3, 1))


def _run(
    rng: Generator, n: int, errors: Sequence[float], rounds: int, erratic: bool = False
) -> Case:
    """A run whose t-th model has a weighted error of at most errors[t], and near it.

    An error above one half is a lower bound instead, so that no run comes close to the stop rule.
    """
    y = _labels(rng, n, 0)[0]
    weights, columns = np.full(n, 1 / n), []
    for error in errors:
        # With the lightest row first a good model misses some row, and with the heaviest first a
        # useless one does not miss them all.
        order = rng.permutation(n)
        order = np.roll(order, -(np.argmax if error > 0.5 else np.argmin)(weights[order]))
        count = np.searchsorted(np.cumsum(weights[order]), error, side="right") + (error > 0.5)
        column = y.copy()
        column[order[:count]] *= -1
        columns.append(column)
        if 0 < error < 0.5:
            alpha = reference.adaboost_alpha(reference.weighted_error(y, column, weights))
            weights = reference.update_weights(y, column, weights, alpha)
    return case(np.column_stack(columns), y, ColumnsInTurn(erratic), rounds)


def one_round(rng: Generator) -> Cases:
    """one round"""
    for n, error in ((7, 0.3), (int(rng.integers(10, 16)), 0.45), (101, 0.499), (150, 0.01)):
        yield _run(rng, n, [error, 0.3], 1)


def several_rounds(rng: Generator) -> Cases:
    """several rounds"""
    for n, rounds in ((6, 2), (9, 3), (14, 12)):
        yield _run(rng, n, rng.uniform(0.25, 0.45, rounds + 1).tolist(), rounds)


def useless_model(rng: Generator) -> Cases:
    """a model that is no help"""
    # Eighths add up without rounding, so this error is exactly one half in any order.
    yield _run(rng, 8, [0.5, 0.3], 3)
    # Two useless models come first, so an answer that fits twice in a round still stops.
    yield _run(rng, 7, [0.6, 0.6, 0.3], 3, erratic=True)
    yield _run(rng, 9, [0.3, 0.55, 0.3], 3)
    yield _run(rng, 11, [0.3, 0.4, 0.55, 0.3], 4)


def perfect_model(rng: Generator) -> Cases:
    """a model that makes no mistake"""
    yield _run(rng, int(rng.integers(5, 9)), [0, 0.3], 3)
    yield _run(rng, 7, [0.3, 0, 0.3], 2)
    yield _run(rng, 10, [0.35, 0.25, 0, 0.3], 5)


def _ballots(rng: Generator, m: int) -> np.ndarray:
    """Every way in which m models can vote, in a random order."""
    return 2 * (rng.permutation(2**m) >> np.arange(m)[:, None] & 1) - 1


def _alphas(rng: Generator, m: int) -> np.ndarray:
    """Sixty-fourths with an odd sum: their signed sums are exact, and never 0."""
    counts = 2 * rng.integers(4, 40, m)
    counts[0] += 1
    return counts / 64


def equal_say(rng: Generator) -> Cases:
    """one model, or models with equal alphas"""
    yield case(rng.permuted([[1, 1, -1, -1, 1]], axis=1), np.array([0.25]))
    for m in (3, 5):
        yield case(_ballots(rng, m), np.full(m, rng.uniform(0.2, 0.9)))


def unequal_say(rng: Generator) -> Cases:
    """unequal alphas"""
    yield case(_ballots(rng, 3), rng.permutation([0.25, 0.5, 0.875]))
    yield case(_ballots(rng, 3), rng.permutation([2.0, 2.25, 4.0]) / 1024)
    for m, n in ((4, 16), (5, 5), (7, 30), (4, 1)):
        yield case(_ballots(rng, m)[:, :n], _alphas(rng, m))


def tied_votes(rng: Generator) -> Cases:
    """tied votes"""
    yield case(_ballots(rng, 2), np.array([0.75, 0.75]))
    yield case(_ballots(rng, 3), rng.permutation([0.25, 0.5, 0.75]))
    yield case(_ballots(rng, 4), np.full(4, 1.5))


def _rows(rng: Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    return rng.normal(size=(n, 3)).round(3), (5 + rng.exponential(4, n)).round(3)


def full_steps(rng: Generator) -> Cases:
    """a learning rate of 1"""
    yield case(*_rows(rng, 4), half_the_targets, 3, 1.0)
    yield case(*_rows(rng, 12), one_slope, 3, 1.0)


def small_steps(rng: Generator) -> Cases:
    """smaller learning rates"""
    yield case(*_rows(rng, 3), half_the_targets, 3, 0.5)
    yield case(*_rows(rng, 9), one_slope, 4, round(rng.uniform(0.2, 0.4), 2))
    yield case(*_rows(rng, 5), half_the_targets, 25, 0.1)


def integer_targets(rng: Generator) -> Cases:
    """targets that are integers"""
    for n, fit in ((4, half_the_targets), (7, one_slope)):
        y = n * rng.choice(np.arange(-3, 12), n, replace=False)
        y[0] += 1  # The mean is now no integer.
        yield case(_rows(rng, n)[0], y, fit, 3, 0.3)


def boosting_edges(rng: Generator) -> Cases:
    """no rounds, one round, or nothing left to learn"""
    yield case(*_rows(rng, 5), one_slope, 0, 0.5)
    yield case(*_rows(rng, 6), one_slope, 1, 0.5)
    yield case(_rows(rng, 4)[0], np.full(4, rng.integers(2, 30) / 2), half_the_targets, 3, 0.5)
    yield case(*_rows(rng, 1), half_the_targets, 2, 1.0)


def _stages(rng: Generator, m: int, n: int, learning_rate: float) -> Case:
    return case(round(rng.uniform(2, 9), 2), rng.normal(0, 3, (m, n)).round(3), learning_rate)


def several_stages(rng: Generator) -> Cases:
    """several rounds"""
    for m, n, learning_rate in ((2, 3, 0.5), (4, 4, 0.1), (9, 2, 0.3), (3, 5, 1.0)):
        yield _stages(rng, m, n, learning_rate)


def integer_stages(rng: Generator) -> Cases:
    """outputs or a start that are integers"""
    yield case(-2.25, 2 * rng.integers(-5, 5, (3, 4)) + 1, 0.3)
    yield case(int(rng.integers(2, 9)), 2 * rng.integers(-5, 5, (2, 3)) + 1, 0.5)


def few_stages(rng: Generator) -> Cases:
    """no rounds, one round or one data row"""
    for m, n in ((0, 3), (1, 4), (3, 1)):
        yield _stages(rng, m, n, 0.5)


def _derivatives(rng: Generator, n: int, sign: int = 1) -> tuple[np.ndarray, np.ndarray]:
    return sign * rng.uniform(-0.4, 3, n).round(3), rng.uniform(0.05, 0.25, n).round(3)


def squared_loss_leaves(rng: Generator) -> Cases:
    """squared loss, where every h is 1"""
    for n, sign, l2 in ((4, 1, 0.0), (7, -1, 1.0), (20, 1, 3.5)):
        yield case(_derivatives(rng, n, sign)[0], np.ones(n), l2)


def curved_leaves(rng: Generator) -> Cases:
    """other second derivatives"""
    for n, sign, l2 in ((3, -1, 0.0), (6, 1, 0.5), (15, -1, 10.0)):
        yield case(*_derivatives(rng, n, sign), l2)


def small_leaves(rng: Generator) -> Cases:
    """no rows or one row"""
    for n, l2 in ((0, 0.0), (0, 2.0), (1, 0.0), (1, 2.0)):
        yield case(*_derivatives(rng, n), l2)


def _split(rng: Generator, left: int, right: int, l2: float, gamma: float, sign: int = -1) -> Case:
    mask = rng.permutation(np.arange(left + right) < left)
    g = rng.uniform(1, 2, len(mask)) * np.where(mask, sign, 1)
    return case(g.round(3), rng.uniform(0.4, 0.6, len(mask)).round(3), mask, l2, gamma)


def no_penalties(rng: Generator) -> Cases:
    """no penalties"""
    for left, right in ((1, 3), (7, 2), (5, 5)):
        yield _split(rng, left, right, 0.0, 0.0)


def penalties(rng: Generator) -> Cases:
    """one penalty or both"""
    for left, right, l2, gamma in ((1, 4, 2.0, 0.0), (6, 2, 0.0, 1.5), (4, 11, 0.5, 0.25)):
        yield _split(rng, left, right, l2, gamma)


def bad_splits(rng: Generator) -> Cases:
    """splits that do not pay, or leave one side empty"""
    yield _split(rng, 2, 3, 1.0, 40.0)
    yield _split(rng, 4, 3, 6.0, 0.0, sign=1)
    for left, right, l2 in ((0, 4, 0.0), (3, 0, 0.0), (0, 3, 2.0)):
        yield _split(rng, left, right, l2, round(rng.uniform(0.2, 2), 2))


WEIGHTED_ERROR = [weights_adding_to_one, other_weights, error_edges]
ADABOOST_ALPHA = [good_models, poor_models, extreme_models]
UPDATE_WEIGHTS = [first_update, later_updates, update_edges]
FIT_ADABOOST = [one_round, several_rounds, useless_model, perfect_model]
WEIGHTED_VOTE = [equal_say, unequal_say, tied_votes]
FIT_GRADIENT_BOOSTING = [full_steps, small_steps, integer_targets, boosting_edges]
STAGED_PREDICTIONS = [several_stages, integer_stages, few_stages]
XGBOOST_LEAF_VALUE = [squared_loss_leaves, curved_leaves, small_leaves]
XGBOOST_GAIN = [no_penalties, penalties, bad_splits]
