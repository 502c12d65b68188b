"""Experiments for the lesson on random forests. The search for one cut is scikit-learn's."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from ..data import penguins
from .style import COLOURS, line_style, panels, point_style

Function = Callable[..., Any]
SLOPES = np.array([2.0, 1, 1, 1, 1, 1])


def split_finder(min_samples_leaf: int = 1) -> Function:
    """Return a find_split for squared error."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    stump = DecisionTreeRegressor(
        max_depth=1, min_samples_leaf=min_samples_leaf, random_state=np.random.RandomState(0)
    )

    def find_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float] | None:
        if len(y) < 2 * min_samples_leaf:
            return None
        # On a small node, scikit-learn's checks take far longer than its search.
        with config_context(skip_parameter_validation=True):
            tree = stump.fit(np.asarray(X, dtype=np.float32), y, check_input=False).tree_
        return (int(tree.feature[0]), float(tree.threshold[0])) if tree.node_count > 1 else None

    return find_split


def _one_strong_feature(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    X = rng.uniform(-1, 1, (n, len(SLOPES)))
    return X, X @ SLOPES + rng.normal(0, 0.5, n)


def plot_roots(forest: Function, max_features: Sequence[int]) -> None:
    """Draw the share of 120 trees that start on each feature."""
    rng = np.random.default_rng(0)
    X, y = _one_strong_feature(rng, 300)
    names = [f"$x_{j}$" for j in range(len(SLOPES))]
    for panel, k in zip(np.atleast_1d(panels(len(max_features), 3.8, sharey=True)), max_features):
        # Leaves this large allow one cut only, and the root is all that we look at.
        roots = np.array([tree["feature"] for tree in forest(X, y, 120, k, rng, 101)])
        panel.bar(names, [np.mean(roots == j) for j in range(len(names))], color=COLOURS[0])
        panel.set(title=f"max_features = {k}", ylabel="share of the roots")
    plt.show()


def plot_trade_off(forest: Function, predict: Function, max_features: Sequence[int]) -> None:
    """Draw the trees' correlation, and a large forest's variance and bias, against max_features."""
    from sklearn.metrics import mean_squared_error

    rng = np.random.default_rng(0)
    X_new, _ = _one_strong_feature(rng, 60)
    sets = [_one_strong_feature(rng, 60) for _ in range(15)]
    curves = []
    for k in max_features:
        forests = [forest(X, y, 10, k, rng, 3) for X, y in sets]
        runs = np.array([[list(predict([tree], X_new)) for tree in trees] for trees in forests])
        # What the forests' means vary by, less what ten trees leave of the trees' own scatter.
        own = runs.var(axis=1, ddof=1).mean()
        shared = runs.mean(axis=1).var(axis=0, ddof=1).mean() - own / runs.shape[1]
        bias = mean_squared_error(X_new @ SLOPES, runs.mean(axis=(0, 1)))
        curves.append([shared / (shared + own), shared, bias])
    titles = ["correlation $\\rho$", "variance that stays, $\\rho\\,\\sigma^2$", "squared bias"]
    for index, (panel, curve) in enumerate(zip(panels(3, width=3.8), np.transpose(curves))):
        panel.plot(max_features, curve, **line_style(index) | point_style(index))
        panel.set(title=titles[index], xlabel="max_features", ylim=(0, 1.1 * curve.max()))
    plt.show()


def plot_two_importances(
    forest: Function, predict: Function, split_counts: Function, importance: Function
) -> None:
    """Draw split counts beside permutation importance, for a strong, a weak and a noise feature."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(0, 2, 300), rng.uniform(0, 1, (300, 2))])
    y = X @ [3, 2, 0] + rng.normal(0, 0.5, len(X))
    trees = forest(X[:150], y[:150], 20, 2, rng)
    names = ["yes/no, strong", "numeric, weak", "noise"]
    counted, shuffled = panels(2, height=2.6)
    _bars(counted, names, list(split_counts(trees, 3)), "number of splits")
    rises = _rises(importance, predict, trees, X[150:], y[150:], rng)
    _bars(shuffled, names, rises, "rise in mean squared error when shuffled")
    plt.show()


def plot_penguins(forest: Function, predict: Function, importance: Function) -> None:
    """Draw the importances for a penguin's weight, without and with copies of one column."""
    from sklearn.metrics import mean_squared_error

    table, rng = penguins(), np.random.default_rng(0)
    complete = table["sex"] != ""
    columns = {
        "bill length": table["bill_length_mm"],
        "bill depth": table["bill_depth_mm"],
        "male": table["sex"] == "male",
        "flipper": table["flipper_length_mm"],
    }
    copies = {f"flipper, copy {number}": columns["flipper"] for number in (1, 2, 3)}
    y = table["body_mass_g"][complete] / 1000
    test = np.arange(len(y)) % 3 == 0
    for panel, used in zip(panels(2, sharex=True), (columns, columns | copies)):
        X = np.column_stack(list(used.values()))[complete]
        trees = forest(X[~test], y[~test], 30, 2, rng, 3)
        rises = _rises(importance, predict, trees, X[test], y[test], rng)
        _bars(panel, list(used), rises, "rise in mean squared error (kg²) when shuffled")
        error = mean_squared_error(y[test], list(predict(trees, X[test])))
        panel.set(title=f"test error {error:.3f} kg²")
    plt.show()


def _rises(
    importance: Function, predict: Function, trees: Any, X: np.ndarray, y: np.ndarray, rng: Any
) -> list[float]:
    from sklearn.metrics import mean_squared_error

    def model(X: np.ndarray) -> np.ndarray:
        return np.array(list(predict(trees, X)))

    return list(importance(model, X, y, mean_squared_error, 3, rng))


def _bars(panel: Any, names: list[str], lengths: list[float], label: str) -> None:
    panel.barh(names, lengths, color=COLOURS[0])
    panel.invert_yaxis()
    panel.set(xlabel=label)
