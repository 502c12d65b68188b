from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import BaggingClassifier, BaggingRegressor

from treeschool_reference import (
    average_prediction,
    bootstrap_indices,
    ensemble_variance,
    fit_bag,
    grow_tree,
    logistic_learner,
    majority_vote,
    mean_pairwise_correlation,
    oob_error,
    predict_tree,
    zero_one_loss,
)


def tree_learner(X, y):
    tree = grow_tree(X, y, criterion="gini")
    return lambda X_new: predict_tree(tree, X_new)


def waveform(n, rng):
    """Breiman's waveforms: each class mixes two of three triangles, plus noise at 21 points."""
    triangles = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    y, share = rng.integers(3, size=n), rng.random((n, 1))
    first, second = triangles[[0, 0, 1]][y], triangles[[1, 2, 2]][y]
    return share * first + (1 - share) * second + rng.normal(size=(n, 21)), y


def test_bagging_takes_the_waveform_error_from_29_to_19_per_cent():
    rng, errors = np.random.default_rng(0), []
    for _ in range(5):
        (X, y), (new_X, new_y) = waveform(300, rng), waveform(1500, rng)
        models = fit_bag(X, y, tree_learner, [bootstrap_indices(300, rng) for _ in range(50)])
        guesses = tree_learner(X, y)(new_X), majority_vote([model(new_X) for model in models])
        errors.append([zero_one_loss(new_y, guess) for guess in guesses])
    # One run's standard deviation is 1.6 points, so this allows three of the mean's.
    assert np.mean(errors, axis=0) == pytest.approx([0.29, 0.19], abs=0.022)


@pytest.mark.parametrize("seed", range(3))
def test_votes_and_out_of_bag_error_agree_with_scikit_learn(seed):
    X, y = waveform(80, np.random.default_rng(seed))
    bag = BaggingClassifier(n_estimators=30, oob_score=True, random_state=seed).fit(X, y)
    pairs = zip(bag.estimators_, bag.estimators_features_)
    predictions = np.array([tree.predict(X[:, columns]) for tree, columns in pairs])
    assert np.array_equal(majority_vote(predictions), bag.predict(X))
    assert oob_error(predictions, y, bag.estimators_samples_) == pytest.approx(1 - bag.oob_score_)


def test_the_average_agrees_with_scikit_learn():
    X, y = waveform(50, np.random.default_rng(0))
    bag = BaggingRegressor(random_state=0).fit(X, y)
    pairs = zip(bag.estimators_, bag.estimators_features_)
    predictions = [tree.predict(X[:, columns]) for tree, columns in pairs]
    assert average_prediction(predictions) == pytest.approx(bag.predict(X))


@pytest.mark.parametrize("classes", [[-1, 1], [False, True], [0.5, 2, 7], ["a", "bb", "ccc"]])
@pytest.mark.parametrize("m", [1, 4, 301])
def test_the_vote_agrees_with_scipy_on_any_labels(classes, m):
    codes = np.random.default_rng(m).integers(len(classes), size=(m, 40))
    labels = np.array(classes)
    assert np.array_equal(majority_vote(labels[codes]), labels[stats.mode(codes).mode])


def test_rows_that_every_model_saw_are_skipped():
    predictions = [["b", "a", "a", "b"], ["b", "a", "a", "b"]]
    assert oob_error(predictions, ["a", "b", "b", "b"], [[0, 1, 1, 2], [1, 0, 3, 3]]) == 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", [logistic_learner, tree_learner])
def test_a_sample_may_hold_one_class(fit):
    X, y = np.array([[1], [2], [3], [4]]), [0, 0, 1, 1]
    samples = [[0, 1, 1, 0], [2, 3, 3, 3], [0, 1, 2, 3]]
    predictions = [model(X) for model in fit_bag(X, y, fit, samples)]
    assert np.array_equal(predictions, [[0, 0, 0, 0], [1, 1, 1, 1], y])
    assert np.array_equal(majority_vote(predictions), y)
    assert oob_error(predictions, y, samples) == 1


@pytest.mark.parametrize("m", [2, 3, 10])
def test_the_formula_is_exact_for_rows_of_equal_variance(m):
    rng = np.random.default_rng(m)
    predictions = 3 * stats.zscore(rng.normal(size=(m, 30)) + rng.normal(size=30), axis=1)
    rho = mean_pairwise_correlation(predictions)
    pairs = [stats.pearsonr(*pair).statistic for pair in combinations(predictions, 2)]
    assert rho == pytest.approx(np.mean(pairs))
    assert ensemble_variance(9, rho, m) == pytest.approx(average_prediction(predictions).var())


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (fit_bag, ([[1], [2]], [0, 1], tree_learner, [[0, 2]]), "from 0 to 1"),
        (fit_bag, ([[1], [2]], [0], tree_learner, [[0]]), "lengths must match"),
        (fit_bag, ([[1]], [0], None, [[0]]), "must be a function"),
        (majority_vote, ([0, 1, 1],), "2 dimension"),
        (majority_vote, ([[0, np.nan]],), "NaN"),
        (majority_vote, (np.empty((0, 3)),), "at least one row"),
        (average_prediction, ([["a"]],), "numbers"),
        (oob_error, ([[0, 1]], [0, 1], [[1, 0]]), "no row is out of bag"),
        (oob_error, ([[0, 1, 1]], [0, 1], [[0, 0]]), "3 columns"),
        (oob_error, ([[0, 1]], [0, 1], [[0, 0], [1, 1]]), "lengths must match"),
        (ensemble_variance, (-1, 0.5, 3), "variance must be"),
        (ensemble_variance, (1, -0.9, 3), "below -1/2"),
        (ensemble_variance, (1, 0.5, 0), "at least 1"),
        (mean_pairwise_correlation, ([[1, 2]],), "two rows"),
        (mean_pairwise_correlation, ([[1, 2], [3, 3]],), "constant row"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
