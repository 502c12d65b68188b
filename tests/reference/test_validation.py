import numpy as np
import pytest
from scipy import stats
from sklearn import metrics, model_selection
from sklearn.linear_model import LogisticRegression

from treeschool_reference import (
    count_leave_p_out,
    cross_validated_error,
    k_fold,
    leave_p_out,
    logistic_learner,
    mean_squared_error,
    monte_carlo_splits,
    zero_one_loss,
)

RNG = np.random.default_rng(0)
TABLE = np.arange(4.0)[:, None], np.array([0, 0, 1, 1])


def as_lists(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


@pytest.mark.parametrize("seed", range(3))
def test_the_losses_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    words, numbers = rng.choice(["a", "b", "c"], size=(2, 30)), rng.normal(size=(2, 30))
    assert zero_one_loss(*words) == pytest.approx(metrics.zero_one_loss(*words))
    assert mean_squared_error(*numbers) == pytest.approx(metrics.mean_squared_error(*numbers))


def test_squared_error_does_not_wrap_around_on_small_integers():
    assert mean_squared_error(np.uint8([0]), np.uint8([200])) == 40_000


def test_four_rows_give_two_folds_and_six_pairs():
    assert len(k_fold(4, 2, np.random.default_rng(0))) == 2
    pairs = ["".join("abcd"[row] for row in test) for _, test in leave_p_out(4, 2)]
    assert pairs == ["ab", "ac", "ad", "bc", "bd", "cd"]


@pytest.mark.parametrize(("n", "k"), [(2, 2), (29, 5), (30, 5), (13, 9), (7, 7)])
def test_folds_test_each_row_once_in_the_sizes_of_scikit_learn(n, k):
    splits = as_lists(k_fold(n, k, np.random.default_rng(n)))
    assert sorted(row for _, test in splits for row in test) == list(range(n))
    assert all(sorted(train + test) == list(range(n)) for train, test in splits)
    peer = model_selection.KFold(k).split(np.zeros(n))
    assert [len(test) for _, test in splits] == [len(test) for _, test in peer]


@pytest.mark.parametrize(("n", "p"), [(2, 1), (5, 2), (8, 3), (6, 5)])
def test_leave_p_out_matches_scikit_learn(n, p):
    peer = as_lists(model_selection.LeavePOut(p).split(np.zeros(n)))
    assert as_lists(leave_p_out(n, p)) == peer
    assert count_leave_p_out(n, p) == len(peer)


def test_leave_p_out_is_lazy_and_its_count_exact():
    train, test = next(leave_p_out(1000, 400))
    assert (len(train), len(test)) == (600, 400)
    assert count_leave_p_out(100, 50) == 100891344545564193334812497256


def test_monte_carlo_draws_every_test_set_evenly():
    splits = as_lists(monte_carlo_splits(6, 2, 3000, np.random.default_rng(0)))
    assert all(sorted(train + test) == list(range(6)) for train, test in splits)
    _, counts = np.unique([sorted(test) for _, test in splits], axis=0, return_counts=True)
    assert len(counts) == 15
    assert stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_cross_validated_error_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(53, 2))
    y = (X.sum(axis=1) + rng.normal(size=53) > 0).astype(int)
    splits = k_fold(53, 5, rng)
    peer = model_selection.cross_val_score(LogisticRegression(C=1e9, tol=1e-8), X, y, cv=splits)
    error = cross_validated_error(X, y, logistic_learner, zero_one_loss, iter(splits))
    assert error == pytest.approx(1 - peer.mean())


def test_leave_p_out_copes_with_training_sets_of_one_class():
    assert (
        cross_validated_error(*TABLE, logistic_learner, zero_one_loss, leave_p_out(4, 3)) == 2 / 3
    )


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (zero_one_loss, ([0, 1], [0]), "lengths must match"),
        (zero_one_loss, ([0, 1], [[0], [1]]), "1 dimension"),
        (mean_squared_error, ([], []), "at least one row"),
        (mean_squared_error, ([1.0], [np.nan]), "NaN"),
        (k_fold, (3, 4, RNG), "cannot fill"),
        (k_fold, (3, 1, RNG), "at least 2"),
        (k_fold, (4, 2, 0), "Generator"),
        (leave_p_out, (4, 4), "less than n"),
        (count_leave_p_out, (4, 0), "at least 1"),
        (monte_carlo_splits, (10, 0.2, 5, RNG), "whole number"),
        (monte_carlo_splits, (10, 10, 5, RNG), "less than n"),
        (cross_validated_error, (*TABLE, None, zero_one_loss, []), "must be a function"),
    ],
)
def test_bad_input_is_refused(function, args, message):
    with pytest.raises(ValueError, match=message):
        function(*args)


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        (5, "list or a generator"),
        ([], "empty"),
        ([([0, 1], [])], "split 1"),
        ([([0, 3], [1]), ([0.0], [1.0])], "split 2"),
    ],
)
def test_bad_splits_are_refused(splits, message):
    with pytest.raises(ValueError, match=message):
        cross_validated_error(*TABLE, logistic_learner, zero_one_loss, splits)
