"""Experiments for the lesson on boosting. The weak learners are scikit-learn's."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from .style import COLOURS, line_style, panels, point_style

Function = Callable[..., Any]


def plot_adaboost(fit_adaboost: Function, vote: Function, rounds: Sequence[int]) -> None:
    """Boost stumps on a disc, and draw the vote and the weights after each number of rounds."""
    from sklearn.metrics import zero_one_loss
    from sklearn.tree import DecisionTreeClassifier

    X = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    y = np.where(np.hypot(*X.T) < 0.75, 1, -1)
    given = []

    def fit(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Function:
        stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, weights)
        given.append(np.array(weights))
        return stump.predict

    models, alphas = map(list, fit_adaboost(X, y, fit, max(rounds)))
    axis = np.linspace(-1, 1, 60)
    points = np.vstack([X, np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)])
    predictions = np.array([model(points) for model in models])
    for panel, count in zip(np.atleast_1d(panels(len(rounds), width=3.9, height=4)), rounds):
        winners = np.array(list(vote(predictions[:count], np.array(alphas[:count]))))
        regions = winners[len(X) :].reshape(len(axis), -1)
        panel.contourf(axis, axis, regions, levels=[-2, 0, 2], colors=COLOURS[:2], alpha=0.15)
        for index, label in enumerate((-1, 1)):
            sizes = 2 + 3000 * given[count - 1][y == label]
            panel.scatter(*X[y == label].T, s=sizes, alpha=0.8, **point_style(index))
        error = zero_one_loss(y, winners[: len(X)])
        panel.set(title=f"round {count}: training error {error:.1%}", aspect="equal")
        panel.set(xlabel="$x_1$", ylabel="$x_2$")
    plt.show()


def plot_additive(boost: Function, staged: Function) -> None:
    """Compare boosted stumps with a tree and a forest, on a target that is a plain sum."""
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.tree import DecisionTreeRegressor

    X, X_test = np.split(np.random.default_rng(0).uniform(-1, 1, (1300, 6)), [300])
    y, y_test = X.sum(axis=1), X_test.sum(axis=1)
    errors = _errors(y_test, _stages(boost, staged, X, y, X_test, 1, 300, 0.5))
    panel = panels(width=7)
    panel.plot(errors, label=f"boosted stumps: {errors[-1]:.2f}", **line_style(0))
    rivals = {"one full tree": DecisionTreeRegressor, "a forest": RandomForestRegressor}
    for index, (name, learner) in enumerate(rivals.items(), 1):
        error = _errors(y_test, [learner(random_state=0).fit(X, y).predict(X_test)])[0]
        panel.axhline(error, label=f"{name}: {error:.2f}", **line_style(index))
        print(f"The stumps pass {name} in round {np.argmax(errors < error)}.")
    panel.set(xlabel="rounds", ylabel="mean squared test error", ylim=0, title="A sum of six")
    panel.legend(frameon=False)
    plt.show()


def plot_bias_and_variance(boost: Function, staged: Function) -> None:
    """Boost stumps on 12 noisy samples of a sine wave, and draw both parts of the error."""
    rng, grid = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 100)
    runs = []
    for _ in range(12):
        x = rng.uniform(0, 2 * np.pi, 80)
        y = np.sin(x) + rng.normal(0, 0.4, len(x))
        runs.append(_stages(boost, staged, x[:, None], y, grid[:, None], 1, 80, 0.3))
    fits, parts = panels(2)
    fits.plot(grid, np.sin(grid), color="#bbbbbb", linewidth=6, label="truth")
    for index, count in enumerate((1, 5, 80)):
        fits.plot(grid, runs[0][count], label=f"round {count}", **line_style(index))
    fits.set(xlabel="x", ylabel="prediction", title="One training set")
    *singly, pooled = (_errors(np.sin(grid), run) for run in (*runs, sum(runs) / len(runs)))
    parts.plot(pooled, label="squared bias", **line_style(0))
    parts.plot(sum(singly) / len(runs) - pooled, label="variance", **line_style(1))
    parts.set(xlabel="rounds", yscale="log", title="Over 12 training sets")
    for panel in (fits, parts):
        panel.legend(frameon=False)
    plt.show()


def plot_penalty(leaf_value: Function, gain: Function, penalties: Sequence[float]) -> None:
    """Draw the gain of two cuts against the penalty, and the better stump at `penalties`."""
    x = np.arange(40)
    residuals = np.where(x < 20, -1.0, 1.0)
    residuals[-1] = 10
    g, h = -residuals, np.ones(len(x))
    cuts = {"the step": x < 20, "the outlier": x < 39}
    curves, stumps = panels(2)
    for index, (name, mask) in enumerate(cuts.items()):
        gains = [gain(g, h, mask, l2, 0.0) for l2 in np.linspace(0, 10, 41)]
        curves.plot(np.linspace(0, 10, 41), gains, label=f"cut at {name}", **line_style(index))
    curves.set(xlabel="penalty $\\lambda$", ylabel="gain", title="Gain, with $\\gamma = 0$")
    stumps.scatter(x, residuals, s=14, color=COLOURS[5], label="residuals")
    for index, l2 in enumerate(penalties, 2):
        mask = max(cuts.values(), key=lambda mask: gain(g, h, mask, l2, 0.0))
        values = np.where(mask, *(leaf_value(g[side], h[side], l2) for side in (mask, ~mask)))
        stumps.step(x, values, where="mid", label=f"$\\lambda = {l2}$", **line_style(index))
    stumps.set(xlabel="x", title="The stump that wins")
    for panel in (curves, stumps):
        panel.legend(frameon=False)
    plt.show()


def plot_diabetes(boost: Function, staged: Function, learning_rates: Sequence[float]) -> None:
    """Draw training and test error by round, for each learning rate."""
    from sklearn.datasets import load_diabetes

    X, y = load_diabetes(return_X_y=True)
    test = np.arange(len(y)) % 3 == 0
    for panel, rate in zip(np.atleast_1d(panels(len(learning_rates), sharey=True)), learning_rates):
        stages = _stages(boost, staged, X[~test], y[~test], X, 2, 300, rate)
        errors = _errors(y[test], stages[:, test])
        panel.plot(_errors(y[~test], stages[:, ~test]), label="training", **line_style(0))
        panel.plot(errors, label="test", **line_style(1))
        panel.set(xlabel="rounds", ylabel="mean squared error", title=f"learning rate {rate}")
        panel.legend(frameon=False)
        print(
            f"learning rate {rate}: test error {errors[0]:.0f} at the start, "
            f"least {errors.min():.0f} in round {errors.argmin()}, {errors[-1]:.0f} at the end"
        )
    plt.show()


def _stages(
    boost: Function,
    staged: Function,
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    depth: int,
    rounds: int,
    learning_rate: float,
) -> np.ndarray:
    from sklearn.tree import DecisionTreeRegressor

    def fit(X: np.ndarray, targets: np.ndarray) -> Function:
        tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, targets).tree_
        # The estimator's own predict checks its input, which takes far longer than predicting.
        return lambda X: tree.predict(np.asarray(X, dtype=np.float32)).ravel()

    start, models = boost(X, y, fit, rounds, learning_rate)
    outputs = np.array([model(X_new) for model in models])
    return np.array([list(stage) for stage in staged(start, outputs, learning_rate)])


def _errors(y: np.ndarray, stages: Any) -> np.ndarray:
    from sklearn.metrics import mean_squared_error

    columns = np.transpose(stages)
    return mean_squared_error(np.tile(y[:, None], len(stages)), columns, multioutput="raw_values")
