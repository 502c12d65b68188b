"""Pictures for the lesson on regression trees."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from .style import COLOURS, line_style, panels, point_style
from .trees import Predict


def plot_cuts(x: np.ndarray, y: np.ndarray, errors: Iterable[float]) -> None:
    """Draw sorted rows, and beside them the error of the cut between each pair of neighbours."""
    rows, cuts = panels(2, width=4.6, sharex=True)
    rows.scatter(x, y, **point_style(0))
    rows.set(xlabel="height (m)", ylabel="snow (inches)", title="The villages")
    cuts.plot((x[:-1] + x[1:]) / 2, list(errors), **point_style(1))
    cuts.set(xlabel="threshold (m)", ylabel="weighted squared error", title="Every cut", ylim=0)
    plt.show()


def plot_fits(
    predictors: Mapping[str, Predict], X: np.ndarray, y: np.ndarray, up_to: float
) -> None:
    """Draw each predictor of one column from 0 to `up_to`, beside the least-squares line."""
    grid = np.linspace(0, up_to, 300)
    line = np.polyval(np.polyfit(X[:, 0], y, 1), grid)
    axes = np.atleast_1d(panels(len(predictors), width=3.7, sharey=True))
    for panel, (title, predict) in zip(axes, predictors.items()):
        panel.scatter(X[:, 0], y, s=12, color="#777777", label="rows")
        panel.plot(grid, list(predict(grid[:, None])), label="tree", **line_style(0))
        panel.plot(grid, line, label="line", **line_style(1))
        panel.set(title=title, xlabel="x")
    axes[0].set(ylabel="y")
    axes[0].legend(frameon=False)
    plt.show()


def plot_refits(x: np.ndarray, truth: np.ndarray, predictions: Mapping[str, np.ndarray]) -> None:
    """Draw what many models predict, one row a model, with their mean and the truth."""
    axes = np.atleast_1d(panels(len(predictions), width=4.6, sharey=True))
    for panel, (title, rows) in zip(axes, predictions.items()):
        panel.plot(x, rows.T, color="#999999", linewidth=0.5, alpha=0.5)
        panel.plot(x, rows.mean(axis=0), label="mean of the trees", **line_style(0))
        panel.plot(x, truth, label="truth", **line_style(1))
        panel.set(title=title, xlabel="x")
    axes[0].set(ylabel="prediction")
    axes[0].legend(frameon=False)
    plt.show()


def plot_tradeoff(parts: Mapping[str, Sequence[Any]]) -> None:
    """Stack each learner's (squared bias, variance) in one bar."""
    panel = panels(width=6.5)
    bias, variance = np.array([list(pair) for pair in parts.values()]).T
    panel.bar(list(parts), bias, color=COLOURS[0], label="squared bias")
    look = {"color": COLOURS[1], "hatch": "//", "edgecolor": "white"}
    tops = panel.bar(list(parts), variance, bottom=bias, label="variance", **look)
    panel.bar_label(tops, [f"{total:.3f}" for total in bias + variance])
    panel.set(ylabel="squared distance from the truth")
    panel.margins(y=0.1)
    panel.legend(frameon=False)
    plt.show()
