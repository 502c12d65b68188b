"""Hidden cases."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.bootstrap.cases import sample_without, table, uneven_samples
from treeschool.syllabus.samples import words
from treeschool_kit.probes.bootstrap import first_column_scaled
from treeschool_kit.probes.cross_validation import nearest_learner


def numeric_bags(rng: np.random.Generator) -> Cases:
    """numbers as targets"""
    for n, m in ((5, 3), (6, 9), (4, 4)):
        y = rng.uniform(1, 30, n).round(1)
        yield case(table(rng, n), y, first_column_scaled, uneven_samples(rng, n, m))


def labelled_bags(rng: np.random.Generator) -> Cases:
    """labels as targets"""
    yield case(table(rng, 7), np.array(words(rng, 7)), nearest_learner, uneven_samples(rng, 7, 4))
    y = rng.permutation([-1, 1] * 4)
    yield case(table(rng, 8, d=1), y, first_column_scaled, uneven_samples(rng, 8, 3))


def odd_bags(rng: np.random.Generator) -> Cases:
    """one sample, equal samples, a sample of one class"""
    X, y = table(rng, 6), rng.permutation([0, 1, 2] * 2)
    samples = uneven_samples(rng, 6, 3)
    yield case(X, y, first_column_scaled, samples[:1])
    yield case(X, y, first_column_scaled, samples[[0, 1, 0]])
    samples[1] = rng.choice(np.flatnonzero(y == 1), 6)
    yield case(X, y, nearest_learner, samples)


FIT_BAG = [numeric_bags, labelled_bags, odd_bags]


def _poll(rng: np.random.Generator, classes: Sequence[Any], *tallies: Sequence[int]) -> Case:
    """Each tally gives as many data rows as there are classes, so that every class gets to lead."""
    columns = [
        rng.permutation(np.repeat(classes, np.roll(tally, shift)))
        for tally in tallies
        for shift in range(len(classes))
    ]
    # The first row stays first, so that a case can choose the first winner.
    return case(np.column_stack([columns[0], *rng.permutation(columns[1:])]))


def zeros_and_ones(rng: np.random.Generator) -> Cases:
    """labels 0 and 1"""
    yield _poll(rng, [0, 1], [2, 1], [3, 0])
    yield _poll(rng, [0, 1], [4, 2], [5, 1])
    yield _poll(rng, [1, 0], [260, 41], [151, 150])


def other_labels(rng: np.random.Generator) -> Cases:
    """two classes with other labels"""
    for classes in ([-1, 1], [9, 10], [0.25, 0.75], [False, True]):
        yield _poll(rng, classes, [3, 2], [4, 1], [3, 2])


def word_labels(rng: np.random.Generator) -> Cases:
    """words as labels"""
    yield _poll(rng, ["no", "yes"], [2, 1], [3, 0])
    yield _poll(rng, ["elm", "willow", "birch"], [3, 1, 1], [4, 1, 0])


def many_classes(rng: np.random.Generator) -> Cases:
    """three or more classes, where the winner may have under half the votes"""
    yield _poll(rng, [0, 1, 2], [3, 2, 2], [4, 0, 3])
    yield _poll(rng, [3, 4, 11, 250], [2, 1, 1, 1], [3, 0, 0, 2])


def ties_and_edges(rng: np.random.Generator) -> Cases:
    """tied votes, one model, one row, one label"""
    yield _poll(rng, [0, 1], [2, 2], [3, 1], [4, 0])
    yield _poll(rng, [-1, 1], [1, 1], [2, 0])
    yield _poll(rng, [0, 1, 2], [2, 1, 2], [3, 1, 1])
    yield case(rng.permutation([0, 0, 1, 1, 1])[None])
    yield case(rng.permutation([0, 1, 1])[:, None])
    yield case(np.ones((3, 2), dtype=int))


MAJORITY_VOTE = [zeros_and_ones, other_labels, word_labels, many_classes, ties_and_edges]


def decimal_predictions(rng: np.random.Generator) -> Cases:
    """predictions with decimals"""
    for shape in ((3, 5), (4, 4), (25, 3)):
        yield case((rng.exponential(5, shape) - 3).round(2))


def integer_predictions(rng: np.random.Generator) -> Cases:
    """integer predictions"""
    yield _poll(rng, [0, 1], [2, 1], [3, 0])
    yield case(rng.integers(-20, 20, (4, 6)))


def thin_predictions(rng: np.random.Generator) -> Cases:
    """one model or one row"""
    yield case(rng.uniform(1, 9, (1, 4)).round(2))
    yield case(rng.exponential(5, (5, 1)).round(2))


AVERAGE_PREDICTION = [decimal_predictions, integer_predictions, thin_predictions]


def _bag(
    rng: np.random.Generator, classes: Sequence[Any], plan: Sequence[tuple[str, str]], m: int = 7
) -> Case:
    """Build predictions, y and samples from a plan with one pair of strings for each data row.

    The first string has the out-of-bag votes, and the second the vote of every model that saw the
    row. "0" stands for the true label, and "1" and "2" for the classes after it.
    """
    n = len(plan)
    unseen = np.zeros((m, n), dtype=bool)
    steps = np.empty((m, n), dtype=int)
    truths = np.arange(n) % len(classes)
    for row, (outside, inside) in enumerate(plan):
        # The models that lack the fewest rows so far go first, so that none lacks them all.
        voters = np.argsort(unseen.sum(axis=1) + 2 * rng.random(m))[: len(outside)]
        unseen[voters, row] = True
        steps[:, row] = int(inside)
        steps[voters, row] = list(map(int, outside))
    order, labels = rng.permutation(n), np.array(classes)
    samples = np.array([sample_without(rng, n, np.flatnonzero(out[order])) for out in unseen])
    predictions = labels[(truths + steps) % len(classes)]
    return case(predictions[:, order], labels[truths[order]], samples)


def _plan(rng: np.random.Generator, *extra: tuple[str, str]) -> list[tuple[str, str]]:
    """Rows without a tie. Fewer than half are voted wrong, and one fools even its own models."""
    right = [("0", "0"), ("00", "0"), ("001", "0"), ("001", "0"), ("010", "0"), ("0001", "0")]
    wrong = [("1", "0"), ("110", "0"), ("11", "1")]
    return [*extra, *right, *wrong, *[("000", "0")] * int(rng.integers(1, 5))]


def binary_votes(rng: np.random.Generator) -> Cases:
    """labels 0 and 1, with a clear vote on every row"""
    yield _bag(rng, [0, 1], _plan(rng))
    yield _bag(rng, [1, 0], _plan(rng, ("101", "0")), m=9)
    yield _bag(rng, [0, 1], [("0", "0"), ("001", "0"), ("1", "0"), ("100", "0"), ("0", "0")], m=5)


def other_votes(rng: np.random.Generator) -> Cases:
    """other labels, and more classes"""
    yield _bag(rng, [-1, 1], _plan(rng))
    yield _bag(rng, ["no", "yes"], _plan(rng, ("101", "0")))
    split = [("0012", "0")] * 3 + [("002", "0")] * 3 + [("1102", "0"), ("0001122", "0")]
    yield _bag(rng, [0, 1, 2], _plan(rng, *split), m=9)
    yield _bag(rng, words(rng, 3), _plan(rng, *split[2:]), m=9)
    # No model ever predicts the first class.
    yield _bag(rng, [0, 1, 2], [("1", "1"), ("00", "0"), ("0", "0")] * 2, m=4)


def rows_without_votes(rng: np.random.Generator) -> Cases:
    """rows that every model saw, and a bag of one model"""
    yield _bag(rng, [0, 1], _plan(rng, *[("", "0")] * 3))
    yield _bag(rng, [1, 0], _plan(rng, ("", "0"), ("", "1"), ("", "0"), ("1", "0")))
    yield _bag(rng, [0, 1], [("", "0")] * 3 + [("0", "0")] * 3 + [("1", "0")], m=1)
    # With three rows to leave out and five models, some models see every row.
    yield _bag(rng, [0, 1], [("0", "0"), ("1", "0"), ("0", "0")], m=5)


def tied_votes(rng: np.random.Generator) -> Cases:
    """tied votes"""
    yield _bag(rng, [0, 1], _plan(rng, ("01", "0"), ("10", "0")))
    # A tie between two wrong labels is wrong however it is broken.
    yield _bag(rng, [0, 1, 2], _plan(rng, *[("12", "0")] * 3, ("1122", "0")), m=9)
    yield _bag(rng, [0, 1], [("01", "0")] + [("110", "0")] * 6 + [("0", "0")])


OOB_ERROR = [binary_votes, other_votes, rows_without_votes, tied_votes]


def _variance(rng: np.random.Generator) -> float:
    return round(rng.uniform(1.5, 9), 2)


def partly_correlated(rng: np.random.Generator) -> Cases:
    """correlations between 0 and 1"""
    for rho, m in ((0.1, 3), (0.3, 2), (0.8, int(rng.integers(5, 30)))):
        yield case(_variance(rng), rho, m)


def extreme_correlations(rng: np.random.Generator) -> Cases:
    """correlation 0, 1 or negative"""
    for rho, m in ((0.0, 7), (1.0, 12), (-0.1, 5)):
        yield case(_variance(rng), rho, m)


def extreme_sizes(rng: np.random.Generator) -> Cases:
    """one model, very many, or no variance"""
    yield case(_variance(rng), 0.4, 1)
    yield case(_variance(rng), 0.25, int(rng.integers(500, 900)))
    yield case(0.0, 0.6, 4)


ENSEMBLE_VARIANCE = [partly_correlated, extreme_correlations, extreme_sizes]


def _related(rng: np.random.Generator, loadings: Sequence[float], n: int) -> np.ndarray:
    """Rows that follow one trend, each with its own strength, noise, scale and offset."""
    m = len(loadings)
    rows = np.outer(loadings, rng.permutation(np.linspace(-2, 2, n))) + rng.uniform(-1, 1, (m, n))
    return (rows * rng.uniform(2, 5, (m, 1)) + rng.uniform(5, 30, (m, 1))).round(2)


def models_that_agree(rng: np.random.Generator) -> Cases:
    """models that tend to agree"""
    for loadings, n in (([1, 2, 3], 7), ([1, 3, 1, 2, 4], 5), ([1, 2] * 4, 20)):
        yield case(_related(rng, loadings, n))


def models_that_disagree(rng: np.random.Generator) -> Cases:
    """models that disagree"""
    for loadings, n in (([2, -2, 3], 6), ([1, 2, -1, 3, 1, -2], 9)):
        yield case(_related(rng, loadings, n))


def pairs_and_twins(rng: np.random.Generator) -> Cases:
    """two models, equal or uncorrelated models, integer predictions"""
    yield case(_related(rng, [1, 2], 6))
    yield case(_related(rng, [1, 2], 8)[[0, 1, 0, 0]])
    yield case(_related(rng, [2], 5)[[0, 0, 0]])
    yield case(np.array([rng.permutation(9) < ones for ones in (3, 4, 5, 7)]).astype(int))
    # The first two rows have a correlation of exactly 0, in floating point too.
    yield case(np.array([[0, 0, 2, 2], [1, 5, 1, 5], [0, 1, 2, rng.integers(3, 9)]]))


MEAN_PAIRWISE_CORRELATION = [models_that_agree, models_that_disagree, pairs_and_twins]
