import numpy as np
import pytest
from sklearn import inspection
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

import treeschool_reference as ts

STUMP = {"feature": 1, "threshold": 0.0, "left": {"value": 0}, "right": {"value": 1}}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def exercise_forest(X, y, n_trees, max_features, rng):
    def grow(X, y, rng):
        return ts.grow_random_tree(X, y, ts.best_regression_split, max_features, rng)

    return ts.fit_forest(X, y, grow, n_trees, rng)


def test_with_every_feature_a_random_tree_is_an_ordinary_one(rng):
    X, y = make_friedman1(80, random_state=0)

    def find_split(X, y):
        return ts.best_regression_split(X, y) if len(y) == 80 else None

    tree = ts.grow_random_tree(X, y, find_split, 10, rng)
    expected = ts.predict_tree(ts.grow_regression_tree(X, y, max_depth=1), X)
    assert ts.predict_forest([tree], X) == pytest.approx(expected)


def test_a_dominant_feature_takes_k_in_d_of_the_splits(rng):
    X = rng.normal(size=(30, 5))
    cuts = [ts.subset_split(X, X[:, 3], ts.best_regression_split, 2, rng) for _ in range(600)]
    assert np.mean([feature == 3 for feature, _ in cuts]) == pytest.approx(2 / 5, abs=0.08)


def test_one_tree_draws_many_different_features(rng):
    X, y = make_friedman1(150, random_state=0)
    assert ts.split_counts(exercise_forest(X, y, 1, 1, rng), 10).min() > 0


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_classification_is_as_good_as_scikit_learns(criterion, rng):
    X, y = make_classification(2400, 12, n_informative=6, n_classes=3, random_state=0)
    y = np.array(["ash", "elm", "oak"])[y]
    ours = ts.random_forest(X[:400], y[:400], rng, criterion=criterion)(X[400:])
    theirs = RandomForestClassifier(criterion=criterion, random_state=0).fit(X[:400], y[:400])
    assert np.mean(ours == y[400:]) == pytest.approx(theirs.score(X[400:], y[400:]), abs=0.025)
    assert np.mean(ours == theirs.predict(X[400:])) > 0.88


@pytest.mark.parametrize("max_features", [1, 3, 10])
def test_regression_is_as_good_as_scikit_learns(max_features, rng):
    X, y = make_friedman1(1150, noise=1, random_state=0)
    train, test = (X[:150], y[:150]), X[150:]
    theirs = RandomForestRegressor(200, max_features=max_features, random_state=0).fit(*train)
    error = mean_squared_error(y[150:], theirs.predict(test))
    fast = ts.random_forest(*train, rng, 200, "squared_error", max_features)(test)
    assert mean_squared_error(y[150:], fast) == pytest.approx(error, rel=0.08)
    plain = ts.predict_forest(exercise_forest(*train, 20, max_features, rng), test)
    assert mean_squared_error(y[150:], plain) == pytest.approx(error, rel=0.25)


def test_a_seed_repeats_a_forest():
    X, y = make_friedman1(50, random_state=0)
    rngs = map(np.random.default_rng, (1, 1, 2))
    first, again, other = (ts.random_forest(X, y, r, 5, "squared_error")(X).tolist() for r in rngs)
    assert first == again != other


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [
        ([[1]], ["a"], ["a"]),
        ([[1], [2], [3]], [7, 7, 7], [7, 7, 7]),
        ([[1]] * 9, [0] + [1] * 8, [1] * 9),
        ([[1]] * 5 + [[np.nan]] * 5, [0] * 5 + [1] * 5, [0] * 5 + [1] * 5),
    ],
    ids=["one row", "one class", "equal rows, and samples of one class", "missing values"],
)
def test_awkward_tables(X, y, expected, rng):
    assert ts.random_forest(X, y, rng)(X).tolist() == expected


def test_a_very_deep_tree(rng):
    X = np.arange(1500.0)[:, None]
    tree = ts.grow_random_tree(X, X[:, 0], lambda X, y: (0, X.min()), 1, rng)
    assert ts.split_counts([tree], 1).tolist() == [1499]
    assert ts.predict_forest([tree], X[-2:]).tolist() == [1498, 1499]


def test_permutation_importance_agrees_with_scikit_learn(rng):
    X = rng.normal(size=(300, 3))
    y = X @ [2, 1, 0] + rng.normal(size=300)
    model = LinearRegression().fit(X, y)
    theirs = inspection.permutation_importance(
        model, X, y, scoring="neg_mean_squared_error", n_repeats=60, random_state=0
    )
    ours = ts.permutation_importance(model.predict, X, y, mean_squared_error, 60, rng)
    assert ours == pytest.approx(theirs.importances_mean, rel=0.05, abs=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: ts.draw_features(3, 4, rng), "only 3 features"),
        (lambda rng: ts.draw_features(3, 2, 0), "Generator"),
        (lambda rng: ts.subset_split([[1]], [1, 2], ts.best_split, 1, rng), "lengths must match"),
        (lambda rng: ts.fit_forest([[1]], [1], None, 2, rng), "must be a function"),
        (lambda rng: ts.predict_forest([], [[1]]), "at least one tree"),
        (lambda rng: ts.predict_forest([STUMP], [[1]]), "column 1"),
        (lambda rng: ts.split_counts([STUMP], 1), "column 1"),
        (lambda rng: ts.split_counts([{"feature": 0}], 1), "trees"),
        (lambda rng: ts.random_forest([[1]], ["a"], rng, criterion="squared_error"), "numbers"),
        (lambda rng: ts.random_forest([[1]], [1], rng, max_features=2), "only 1 features"),
        (lambda rng: ts.random_forest([[1]], [1], rng)([[1, 2]]), "must have 1 columns"),
    ],
)
def test_bad_input_is_refused(call, message, rng):
    with pytest.raises(ValueError, match=message):
        call(rng)
