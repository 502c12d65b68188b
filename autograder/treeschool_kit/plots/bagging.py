"""Pictures, data and experiments for the lesson on bagging."""

from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from .bootstrap import full_tree
from .style import line_style, panels, point_style
from .trees import plot_regions

Function = Callable[..., Any]


def draw_samples(n: int, m: int, seed: int = 0) -> np.ndarray:
    """Return m bootstrap samples of n rows, drawn by scikit-learn."""
    from sklearn.utils import resample

    return resample(np.arange(n), n_samples=m * n, random_state=seed).reshape(m, n)


def regression_tree(X: np.ndarray, y: np.ndarray) -> Function:
    """A learner: scikit-learn's fully grown regression tree."""
    from sklearn.tree import DecisionTreeRegressor

    # The experiments fit thousands of tiny trees, where checking the input would take most time.
    tree = DecisionTreeRegressor(random_state=0).fit(_single(X), y, check_input=False)
    return lambda X_new: tree.predict(_single(X_new), check_input=False)


def _single(X: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(X, dtype=np.float32)


def _ask(models: Any, X: np.ndarray) -> np.ndarray:
    return np.array([model(X) for model in models])


def _combined(combine: Function, models: Any, X: np.ndarray) -> np.ndarray:
    return np.array(list(combine(_ask(models, X))))


def plot_bags(fit: Function, fit_bag: Function, vote: Function) -> None:
    """Draw the regions of one model on the whole table, and of two bags, with their errors."""
    from sklearn.datasets import make_moons
    from sklearn.metrics import zero_one_loss

    X, y = make_moons(200, noise=0.35, random_state=3)
    new_X, new_y = make_moons(2000, noise=0.35, random_state=1)
    models = list(fit_bag(X, y, fit, draw_samples(len(y), 75)))
    bags = {"one model": [fit(X, y)], "a bag of 9": models[:9], "a bag of 75": models}
    predictors = {}
    for name, bag in bags.items():
        predict = partial(_combined, vote, bag)
        predictors[f"{name}: {zero_one_loss(new_y, predict(new_X)):.1%} wrong"] = predict
    plot_regions(predictors, X, y, steps=80)


def _wave(rng: np.random.Generator, n: int = 40) -> tuple[np.ndarray, np.ndarray]:
    X = rng.uniform(0, 6, (n, 1))
    return X, np.sin(X[:, 0]) + rng.normal(0, 0.5, n)


def plot_average(fit_bag: Function, average: Function) -> None:
    """Draw one regression tree and the mean of a bag, beside the curve behind the data."""
    X, y = _wave(np.random.default_rng(0), 60)
    grid = np.linspace(0, 6, 500)[:, None]
    models = fit_bag(X, y, regression_tree, draw_samples(len(y), 100))
    curves = {
        "one tree": regression_tree(X, y)(grid),
        "the mean of 100": _combined(average, models, grid),
    }
    for panel, (name, curve) in zip(panels(2, sharey=True), curves.items()):
        panel.scatter(X, y, s=12, color="#888888")
        panel.plot(grid, curve, label="prediction", **line_style(0))
        panel.plot(grid, np.sin(grid), label="truth", **line_style(1))
        gap = np.abs(curve - np.sin(grid[:, 0])).mean()
        panel.set(title=f"{name}: off by {gap:.2f} on average", xlabel="x")
        panel.legend(frameon=False)
    plt.show()


def plot_formula(formula: Function, average: Function) -> None:
    """Draw the formula's variance against m, with that of simulated correlated predictions."""
    panel, rng = panels(width=7), np.random.default_rng(0)
    sizes, tried = range(1, 51), [1, 2, 3, 5, 10, 20, 50]
    for index, rho in enumerate([0.7, 0.3, 0.0]):
        shared, own = rng.normal(size=4000), rng.normal(size=(50, 4000))
        guesses = np.sqrt(rho) * shared + np.sqrt(1 - rho) * own
        curve = [formula(1.0, rho, m) for m in sizes]
        panel.plot(sizes, curve, label=f"rho = {rho}", **line_style(index))
        simulated = [np.var(list(average(guesses[:m]))) for m in tried]
        panel.scatter(tried, simulated, **point_style(index))
    panel.set(xlabel="models", ylabel="variance of their mean", ylim=(0, None))
    panel.set(title="Your formula (lines) and a simulation (marks)")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    plt.show()


def ten_trees_in_many_worlds(fit_bag: Function, worlds: int = 120) -> dict[str, np.ndarray]:
    """Return ten trees' predictions at one point, shape (10, worlds), for three sources of data."""
    rng, point = np.random.default_rng(0), np.array([[3.0]])
    found: dict[str, list[np.ndarray]] = {}
    for world in range(worlds):
        X, y = _wave(rng)
        ways = {
            "the same table": [regression_tree(X, y)] * 10,
            "bootstrap samples": fit_bag(X, y, regression_tree, draw_samples(len(y), 10, world)),
            "fresh tables": [regression_tree(*_wave(rng)) for _ in range(10)],
        }
        for way, models in ways.items():
            found.setdefault(way, []).append(_ask(models, point))
    return {way: np.hstack(columns) for way, columns in found.items()}


def plot_peak(fit_bag: Function, average: Function) -> None:
    """Draw what a tree and a bag predict around a sharp peak, averaged over training sets."""

    def peak(X: np.ndarray) -> np.ndarray:
        return np.exp(-8 * np.abs(X[:, 0]))

    rng, grid = np.random.default_rng(0), np.linspace(-0.5, 0.5, 201)[:, None]
    trees, bags = [], []
    for world in range(60):
        X = rng.uniform(-1, 1, (20, 1))
        trees.append(regression_tree(X, peak(X))(grid))
        models = fit_bag(X, peak(X), regression_tree, draw_samples(20, 8, world))
        bags.append(_combined(average, models, grid))
    panel = panels(width=6.5)
    curves = {"truth": [peak(grid)], "one tree": trees, "a bag": bags}
    for index, (name, runs) in enumerate(curves.items()):
        panel.plot(grid, sum(runs) / len(runs), label=name, **line_style(index))
    panel.set(xlabel="x", title="Mean prediction over 60 training sets")
    panel.legend(frameon=False)
    plt.show()


def tumours() -> list[np.ndarray]:
    """Return X_train, X_test, y_train and y_test of the Wisconsin data's first ten features."""
    from sklearn.datasets import load_breast_cancer
    from sklearn.model_selection import train_test_split

    X, y = load_breast_cancer(return_X_y=True)
    return train_test_split(X[:, :10], y, test_size=0.5, stratify=y, random_state=0)


def plot_oob(
    X: np.ndarray,
    X_test: np.ndarray,
    y: np.ndarray,
    y_test: np.ndarray,
    fit_bag: Function,
    vote: Function,
    oob_error: Function,
) -> None:
    """Draw a growing bag's error out of bag, on test rows and on its training rows."""
    from sklearn.metrics import zero_one_loss

    sizes, samples = [1, 3, 5, 9, 15, 25, 41, 65, 101], draw_samples(len(y), 101)
    models = list(fit_bag(X, y, full_tree, samples))
    seen, new = _ask(models, X), _ask(models, X_test)
    curves = {
        "out of bag": [oob_error(seen[:m], y, samples[:m]) for m in sizes],
        "test rows": [zero_one_loss(y_test, list(vote(new[:m]))) for m in sizes],
        "training rows": [zero_one_loss(y, list(vote(seen[:m]))) for m in sizes],
    }
    panel = panels(width=7)
    for index, (name, curve) in enumerate(curves.items()):
        panel.plot(sizes, curve, label=name, **line_style(index) | point_style(index))
    panel.set(xlabel="trees in the bag", ylabel="error of the vote")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    plt.show()


def four_algorithms(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> dict[str, np.ndarray]:
    """Return the test predictions of four of scikit-learn's classifiers, by name."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    algorithms = {
        "SVM": SVC(),
        "tree": DecisionTreeClassifier(random_state=0),
        "logistic regression": LogisticRegression(),
        "naive Bayes": GaussianNB(),
    }
    return {
        name: make_pipeline(StandardScaler(), algorithm).fit(X, y).predict(X_test)
        for name, algorithm in algorithms.items()
    }
