"""Pictures for the lesson on information gain, and a finished entropy to draw them with."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from ..probes.information_gain import tally
from .style import COLOURS, line_style, panels, point_style

Columns = dict[str, np.ndarray]


def scipy_entropy(y: Iterable[Any]) -> float:
    """The entropy of the labels in bits, from SciPy."""
    return _from_scipy(tally(y))


@functools.cache
def _from_scipy(counts: tuple[int, ...]) -> float:
    from scipy.stats import entropy

    return float(entropy(counts, base=2)) if counts else 0.0


def plot_thresholds(
    columns: Columns, y: np.ndarray, thresholds: Callable[..., Any], gain: Callable[..., float]
) -> None:
    """Draw the gain at each candidate threshold of each column."""
    axes = panels(len(columns), width=min(4.6, 13 / len(columns)), sharey=True)
    for panel, (name, x) in zip(np.atleast_1d(axes), columns.items()):
        cuts = list(thresholds(x))
        gains = [gain(y, x <= cut, scipy_entropy) for cut in cuts]
        best = int(np.argmax(gains))
        panel.plot(cuts, gains, markersize=3, **point_style(0))
        panel.scatter(cuts[best], gains[best], s=90, zorder=3, **point_style(1))
        panel.set(xlabel=name, title=f"best: {gains[best]:.3f} bits at {cuts[best]:g}")
        panel.figure.axes[0].set(ylabel="gain (bits)")
    plt.show()


def plot_scores(columns: Columns, y: np.ndarray, *scores: Callable[..., float]) -> None:
    """Draw each score of each categorical column as a bar."""
    axes = panels(len(scores), width=5, height=0.45 * len(columns) + 1.2, sharey=True)
    names = [f"{name} ({len(np.unique(x))})" for name, x in columns.items()][::-1]
    for panel, score in zip(np.atleast_1d(axes), scores):
        values = [abs(score(y, x, scipy_entropy)) for x in columns.values()][::-1]
        panel.bar_label(panel.barh(names, values, color=COLOURS[0]), fmt="%.3f", padding=3)
        panel.margins(x=0.15)
        panel.set(title=score.__name__)
        panel.figure.axes[0].set(ylabel="column (categories)")
    plt.show()


def plot_noise(*scores: Callable[..., float]) -> None:
    """Score columns of random categories against 400 coin tosses."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    sizes = [2, 5, 10, 20, 50, 100, 200, 400]
    columns = [rng.permutation(400) % size for size in sizes]
    panel = panels(width=6.5)
    for index, score in enumerate(scores):
        values = [score(y, x, scipy_entropy) for x in columns]
        panel.plot(sizes, values, label=score.__name__, **line_style(index) | point_style(index))
    panel.set(xscale="log", xlabel="categories", ylabel="score", title="Columns of pure noise")
    panel.set_xticks(sizes, map(str, sizes))
    panel.legend(frameon=False)
    plt.show()
