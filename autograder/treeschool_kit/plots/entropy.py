"""Pictures for the lesson on impurity."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from .style import line_style, panels, point_style

Impurity = Callable[[np.ndarray], float]
SHARES = np.linspace(0, 1, 101)


def _curve(impurity: Impurity) -> list[float]:
    return [impurity(np.repeat([1, 0], [ones, 100 - ones])) for ones in range(101)]


def plot_curves(*impurities: Impurity) -> None:
    """Draw each impurity against the share of one class among 100 rows."""
    panel = panels(width=6.5)
    for index, impurity in enumerate(impurities):
        panel.plot(SHARES, _curve(impurity), label=impurity.__name__, **line_style(index))
    panel.set(xlabel="share of class 1", ylabel="impurity", title="Impurity of two classes")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    plt.show()


def plot_split(left: np.ndarray, right: np.ndarray, *impurities: Impurity) -> None:
    """Draw two groups of 0/1 labels and their union on each impurity's curve."""
    parent = np.concatenate([left, right])
    shares = [left.mean(), right.mean()]
    for panel, impurity in zip(np.atleast_1d(panels(len(impurities), width=4.4)), impurities):
        heights = [impurity(left), impurity(right)]
        on_chord = np.interp(parent.mean(), sorted(shares), np.take(heights, np.argsort(shares)))
        panel.plot(SHARES, _curve(impurity), color="#999999")
        panel.plot(shares, heights, linestyle="--", label="children", **point_style(0))
        panel.scatter(parent.mean(), on_chord, label="their average", zorder=3, **point_style(2))
        panel.scatter(parent.mean(), impurity(parent), s=110, label="parent", **point_style(1))
        gap = abs(impurity(parent) - on_chord)
        panel.set(xlabel="share of class 1", title=f"{impurity.__name__}: gap {gap:.3f}")
        panel.legend(loc="lower center", frameon=False)
    plt.show()


def plot_groups(groups: dict[str, np.ndarray], impurity: Impurity) -> None:
    """Draw each group's labels as one stacked bar, named with its impurity."""
    panel = panels(width=7.5, height=0.55 * len(groups) + 1.2)
    names = [f"{name}\n{impurity.__name__} {abs(impurity(y)):.2f}" for name, y in groups.items()]
    start = np.zeros(len(groups))
    for index, label in enumerate(np.unique(np.concatenate(list(groups.values())))):
        counts = np.array([np.sum(y == label) for y in groups.values()])
        look = {"color": point_style(index)["color"], "hatch": ["", "//", ".."][index % 3]}
        panel.barh(names, counts, left=start, label=label, edgecolor="white", **look)
        start += counts
    panel.invert_yaxis()
    panel.set(xlabel="rows")
    panel.legend(loc="lower right", frameon=False)
    plt.show()
