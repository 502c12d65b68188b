"""Hidden cases. Numbers are rounded, so that a failing call is short enough to read."""

import math
from typing import Any

import numpy as np

from treeschool.syllabus import Cases, case
from treeschool.syllabus.samples import shuffled_labels
from treeschool_reference import sigmoid

from .rules import optimum

# Columns, labels and l2. Gradient descent is quick on these, but an optimiser stalls on one or
# another if its curvature, line search or stopping rule is wrong.
SMALL_TABLES = [
    ([[2, -2]], [1, 0], 0.03),
    ([[0.0, 0.1]], [0, 1], 0.1),
    ([[-1, 2, 2, 0, -1, -3, 3, 1, 1, -1]], [1, 1, 1, 1, 1, 0, 1, 1, 1, 0], 0.5),
    ([[3, -1, -3], [2, -1, -2]], [1, 0, 0], 0.2),
    ([[2, 2, 1, 2, 1, 2, 0, 2, 2, 1]], [1, 1, 0, 1, 0, 1, 1, 0, 1, 0], 0.1),
    (
        [[0, 1, 2, 0, 2, 0, 0, 3, 2, 3, 2, 0], [-1, 1, 0, 1, 1, 1, 2, 1, 0, 2, 1, 2]],
        [0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1],
        0.5,
    ),
    ([[1, -2, 0, 2, 0, 2, 2, -1]], [1, 1, 1, 1, 1, 1, 0, 1], 0.5),
    ([[3, 1, 2, -1, 0, 3, -1, 0], [-2, 2, -1, -3, -2, 2, -1, 0]], [0, 0, 0, 0, 0, 0, 1, 1], 0.03),
    (
        [[3, -2, 2, -2, -2, -3, 0, 1, -2, 2, 1, 1], [-2, 2, 0, -1, -2, 1, 2, -2, 2, 0, 0, -1]],
        [1, 0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1],
        0.1,
    ),
]


def _signed(rng: np.random.Generator, low: float, high: float, size: int) -> np.ndarray:
    return (rng.uniform(low, high, size) * rng.choice([-1, 1], size)).round(2)


def _chances(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.choice(np.arange(5, 96), n, replace=False) / 100


def _labels(rng: np.random.Generator, n: int) -> np.ndarray:
    return shuffled_labels(rng, [0, 1], [n - n // 3, n // 3])


def _model(rng: np.random.Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    return _signed(rng, 0.2, 1.8, n * d).reshape(n, d), _signed(rng, 0.3, 1.1, d + 1)


def moderate_scores(rng: np.random.Generator) -> Cases:
    """scores on both sides of 0"""
    for n in (3, 8):
        yield case(rng.permutation(np.append(_signed(rng, 0.1, 4, n), [-0.7, 1.3])))
    yield case(np.array([0.0, *_signed(rng, 5, 9, 3), 11.0, -11.0]))


def extreme_scores(rng: np.random.Generator) -> Cases:
    """scores far from 0"""
    yield case(np.array([1000.0, rng.uniform(720, 999), rng.uniform(0.5, 2)]).round(2))
    yield case(-np.array([1000.0, rng.uniform(720, 999), rng.uniform(0.5, 2)]).round(2))
    yield case(np.array([-800.0, -40.0, 0.0, 40.0, 800.0]))


def integer_scores(rng: np.random.Generator) -> Cases:
    """integer scores, or a single score"""
    yield case(rng.permutation(np.arange(-3, 5)))
    yield case(rng.integers(1, 6, size=3))
    yield case(_signed(rng, 0.5, 3, 1))


def likely(rng: np.random.Generator) -> Cases:
    """probabilities of one half and above"""
    yield case(rng.uniform(0.55, 0.95, 4).round(2))
    yield case(np.array([0.5, round(rng.uniform(0.55, 0.95), 2)]))


def unlikely(rng: np.random.Generator) -> Cases:
    """probabilities below one half"""
    for n in (1, 5):
        yield case(rng.uniform(0.05, 0.45, n).round(2))


def nearly_sure(rng: np.random.Generator) -> Cases:
    """probabilities near 0 and 1"""
    yield case(np.array([0.999, rng.uniform(0.002, 0.009), 0.001]).round(4))
    yield case(rng.uniform(0.99, 0.999, 2).round(4))


def one_feature(rng: np.random.Generator) -> Cases:
    """one column"""
    for n in (4, 7):
        yield case(*_model(rng, n, 1))


def several_features(rng: np.random.Generator) -> Cases:
    """several columns"""
    for n, d in ((6, 2), (3, 3), (2, 4), (4, 3)):
        yield case(*_model(rng, n, d))


def odd_rows(rng: np.random.Generator) -> Cases:
    """one row, integer columns or extreme scores"""
    yield case(*_model(rng, 1, 2))
    yield case(rng.integers(1, 4, size=(5, 2)), _signed(rng, 0.3, 0.9, 3))
    yield case(np.array([[450.0], [0.5], [-450.0]]), np.array([round(rng.uniform(1, 2), 2), 2.0]))


def usual_threshold(rng: np.random.Generator) -> Cases:
    """the default threshold"""
    for n in (3, 8):
        yield case(rng.permutation(np.append(_chances(rng, n) + 0.001, [0.499, 0.501])).round(3))


def other_thresholds(rng: np.random.Generator) -> Cases:
    """other thresholds"""
    for threshold in rng.uniform([0.1, 0.65], [0.35, 0.9]).round(2).tolist():
        p = np.append(_chances(rng, 5) + 0.001, [threshold - 0.001, threshold + 0.001])
        yield case(rng.permutation(p).round(3), threshold)
    yield case(rng.uniform(0.6, 0.8, 3).round(2), 0.85)


def on_the_threshold(rng: np.random.Generator) -> Cases:
    """rows exactly at the threshold"""
    p = _chances(rng, 6)
    yield case(p, float(np.sort(p)[2]))
    yield case(rng.permutation([0.25, 0.5, 0.5, 0.75]))
    yield case(rng.permutation([0.0, 0.4, 1.0]), 0.0)
    yield case(rng.permutation([0.0, 0.4, 1.0]), 1.0)


def both_labels(rng: np.random.Generator) -> Cases:
    """both labels"""
    for n in (3, 4, 7, 11, 30):
        yield case(_labels(rng, n), _chances(rng, n))


def one_label(rng: np.random.Generator) -> Cases:
    """one label, or one row"""
    for label, n in ((0, 1), (1, 1), (0, 4), (1, 5)):
        yield case(np.full(n, label), rng.uniform(0.6, 0.9, n).round(2))


def confident(rng: np.random.Generator) -> Cases:
    """confident predictions, right and wrong"""
    small = round(rng.uniform(2e-4, 8e-4), 5)
    yield case(np.array([1, 0, 1]), np.array([small, small, 0.7]))
    yield case(np.array([0, 1]), np.array([1 - small, 1 - small]))
    yield case(_labels(rng, 6), rng.choice([0.02, 0.98], 6))
    # The product of these probabilities is too small for a float.
    yield case(np.ones(110, dtype=int), np.full(110, 0.001))


def saturated(rng: np.random.Generator) -> Cases:
    """probabilities of exactly 0 and 1"""
    other = round(rng.uniform(0.55, 0.9), 2)
    yield case(np.array([0, 1]), np.array([0.0, other]))
    yield case(np.array([1, 0]), np.array([1.0, other]))
    yield case(np.array([1, 1]), np.array([0.0, other]))
    yield case(np.array([0, 0]), np.array([1.0, other]))


def gradient_of_one_slope(rng: np.random.Generator) -> Cases:
    """one column"""
    for n in (4, 9):
        X, weights = _model(rng, n, 1)
        yield case(X, _labels(rng, n), weights)


def gradient_of_several_slopes(rng: np.random.Generator) -> Cases:
    """several columns"""
    for n, d in ((8, 2), (3, 3), (4, 3), (3, 4)):
        X, weights = _model(rng, n, d)
        yield case(X, _labels(rng, n), weights)


def gradient_edges(rng: np.random.Generator) -> Cases:
    """one row, one label, integer columns or zero weights"""
    X, weights = _model(rng, 4, 2)
    yield case(X[:1], np.array([1]), weights)
    yield case(X, np.zeros(4, dtype=int), weights)
    yield case(rng.integers(1, 4, size=(5, 2)), _labels(rng, 5), weights)
    yield case(X, _labels(rng, 4), np.zeros(3))


def _tame(rng: np.random.Generator, X: np.ndarray) -> np.ndarray | None:
    """Draw labels on which gradient descent is quick and every weight matters, or give None."""
    truth = _signed(rng, 0.6, 1.0, X.shape[1] + 1)
    y = (rng.random(len(X)) < sigmoid(truth[0] + X @ truth[1:])).astype(int)
    best, curvature = optimum(X, y, 0.0)
    # With this much curvature, 1,000 steps of 0.1 shrink the excess loss by e^12 or more.
    quick = np.linalg.eigvalsh(curvature)[0] > 0.06
    telling = np.abs(best).min() > 0.5 and abs(best[0] - best[1]) > 0.3
    return y if quick and telling and abs(y.mean() - 0.5) > 0.12 else None


def _problem(
    rng: np.random.Generator, n: int, d: int, low: float = -2, high: float = 2, whole: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    while True:
        X = rng.uniform(low, high, (n, d))
        X = X.round().astype(int) if whole else X.round(1)
        if (y := _tame(rng, X)) is not None:
            return X, y


def _repeated(columns: Any, labels: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Repeat a table up to 10 rows or more, so that taking a step for each row is enough too."""
    times = math.ceil(10 / len(labels))
    return np.tile(columns, times).T, np.tile(labels, times)


def fit_one_slope(rng: np.random.Generator) -> Cases:
    """one column"""
    # One intercept of each sign, so that no weights suit both cases.
    for n, reach, sign in ((16, 2, 1), (24, 3, -1)):
        X, y = _problem(rng, n, 1, -reach, reach)
        best, _ = optimum(X, y, 0.0)
        yield case(X, y if best[0] * sign > 0 else 1 - y)


def fit_several_slopes(rng: np.random.Generator) -> Cases:
    """several columns"""
    yield case(*_problem(rng, 28, 2))
    yield case(*_problem(rng, 40, 3))


def fit_off_centre(rng: np.random.Generator) -> Cases:
    """integer or off-centre columns"""
    yield case(*_problem(rng, 20, 1, -1, 3))
    yield case(*_problem(rng, 26, 2, whole=True))
    yield case(*_repeated([[2, 0, 0, -1, -3]], [0, 0, 0, 1, 0]))


def fit_with_penalty(rng: np.random.Generator) -> Cases:
    """a penalty"""
    yield case(*_problem(rng, 18, 1), round(rng.uniform(0.2, 0.3), 2))
    x = np.append(rng.uniform(-2, 0.3, 9), rng.uniform(1, 2, 3)).round(1)
    yield case(x[:, None], (x > 0.5).astype(int), round(rng.uniform(0.05, 0.1), 2))
    for columns, labels, l2 in SMALL_TABLES:
        yield case(*_repeated(columns, labels), l2)


def rising_thresholds(rng: np.random.Generator) -> Cases:
    """rising thresholds"""
    for n, thresholds in ((10, [0.005, 0.305, 0.605, 0.995]), (25, [0.205, 0.505, 0.805])):
        yield case(_labels(rng, n), _chances(rng, n), np.array(thresholds))


def any_thresholds(rng: np.random.Generator) -> Cases:
    """thresholds in any order, or only one"""
    for thresholds in ([0.995, 0.005], [0.705, 0.005, 0.405, 0.705], [0.015]):
        yield case(_labels(rng, 11), _chances(rng, 11), np.array(thresholds))


def tied_thresholds(rng: np.random.Generator) -> Cases:
    """rows exactly at a threshold, or one label only"""
    p = np.sort(_chances(rng, 5))
    yield case(_labels(rng, 10), np.tile(p, 2), p)
    yield case(np.zeros(5, dtype=int), p, p[1:4])
    yield case(np.ones(3, dtype=int), rng.permutation([0.0, 0.4, 1.0]), np.array([0.0, 0.5, 1.0]))


SIGMOID = [moderate_scores, extreme_scores, integer_scores]
LOGIT = [likely, unlikely, nearly_sure]
PREDICT_PROBABILITY = [one_feature, several_features, odd_rows]
CLASSIFY = [usual_threshold, other_thresholds, on_the_threshold]
LOG_LOSS = [both_labels, one_label, confident, saturated]
LOG_LOSS_GRADIENT = [gradient_of_one_slope, gradient_of_several_slopes, gradient_edges]
FIT_LOGISTIC = [fit_one_slope, fit_several_slopes, fit_off_centre, fit_with_penalty]
ERRORS_BY_THRESHOLD = [rising_thresholds, any_thresholds, tied_thresholds]
