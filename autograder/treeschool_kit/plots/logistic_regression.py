"""Pictures for the lesson on logistic regression."""

from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

from .style import COLOURS, line_style, panels, point_style

Function = Callable[..., Any]


def as_array(numbers: Iterable[float]) -> np.ndarray:
    """Store an answer as an array, whichever container it came in."""
    return np.array(list(numbers))


def plot_sigmoid(sigmoid: Function, logit: Function) -> None:
    """Draw the sigmoid, and the logit of its values."""
    z = np.linspace(-6, 6, 121)
    p = as_array(sigmoid(z))
    left, right = panels(2, width=4.6, height=3.2)
    left.plot(z, p, **line_style(0))
    left.set(xlabel="score z", ylabel="probability p", title="sigmoid(z)")
    right.plot(z, as_array(logit(p)), **line_style(1))
    right.set(xlabel="score z", ylabel="log-odds", title="logit(sigmoid(z))")
    plt.show()


def plot_boundaries(
    X: np.ndarray, y: np.ndarray, fit_logistic: Function, predict_probability: Function
) -> None:
    """Draw the regions of the student's model beside those of scikit-learn's tree of depth 4."""
    from sklearn.tree import DecisionTreeClassifier

    weights = as_array(fit_logistic(X, y, 0.01))
    models = {
        "your logistic regression": lambda rows: (
            as_array(predict_probability(rows, weights)) >= 0.5
        ),
        "a tree of depth 4": DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, y).predict,
    }
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - 0.1, X.max(axis=0) + 0.1, 150).T)
    grid = np.column_stack([across.ravel(), up.ravel()])
    for panel, (name, predict) in zip(panels(2, width=4.6, height=4), models.items()):
        regions = predict(grid).reshape(across.shape).astype(float)
        shades = ListedColormap(COLOURS[:2])
        panel.contourf(across, up, regions, levels=[-1, 0.5, 2], cmap=shades, alpha=0.15)
        if regions.min() < regions.max():
            panel.contour(across, up, regions, levels=[0.5], colors="black", linewidths=1)
        for label in (0, 1):
            panel.scatter(*X[y == label].T, s=16, label=f"class {label}", **point_style(label))
        right = np.sum(predict(X) == y)
        panel.set(xlabel="$x_1$", ylabel="$x_2$", title=f"{name}: {right} of {len(y)} right")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    plt.show()


def plot_runaway(
    hours: np.ndarray, y: np.ndarray, predict_probability: Function, log_loss: Function
) -> None:
    """Draw ever steeper curves that cross one half at 5 hours, and the loss of each."""

    def curve(x: np.ndarray, slope: float) -> np.ndarray:
        return as_array(predict_probability(x[:, None], np.array([-5.0, 1.0]) * slope))

    left, right = panels(2, width=4.8, height=3.4)
    x = np.linspace(1, 10, 200)
    for index, slope in enumerate([0.5, 2, 8]):
        left.plot(x, curve(x, slope), label=f"slope {slope}", **line_style(index))
    left.scatter(hours, y, color="black", zorder=3)
    left.set(xlabel="hours of study", ylabel="probability of a pass")
    left.legend(frameon=False)
    slopes = np.linspace(0, 10, 41)
    right.semilogy(slopes, [log_loss(y, curve(hours, slope)) for slope in slopes], **line_style(0))
    right.set(xlabel="slope", ylabel="log loss")
    plt.show()


def plot_errors(y: np.ndarray, p: np.ndarray, errors_by_threshold: Function) -> None:
    """Draw both kinds of error against the threshold."""
    thresholds = np.linspace(0.02, 0.98, 97)
    counts = np.array([as_array(row) for row in errors_by_threshold(y, p, thresholds)])
    panel = panels(width=6.5)
    for index, name in enumerate(["false positives", "false negatives"]):
        panel.plot(thresholds, counts[:, index], label=name, **line_style(index))
    panel.set(xlabel="threshold", ylabel=f"rows, out of {len(y)}")
    panel.legend(frameon=False)
    plt.show()
