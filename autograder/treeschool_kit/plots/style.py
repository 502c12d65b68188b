"""One look for every picture. Series differ in shape as well as in colour."""

from typing import Any

import matplotlib.pyplot as plt

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#555555"]
MARKERS = ["o", "^", "s", "D", "v", "X"]
DASHES = ["-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3))]


def panels(count: int = 1, width: float = 5.5, height: float = 3.6, **options: Any) -> Any:
    """Return one Axes, or an array of `count`, on white so that a dark theme cannot hide text."""
    figure, axes = plt.subplots(
        1, count, figsize=(width * count, height), layout="constrained", **options
    )
    figure.set_facecolor("white")
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
    return axes


def line_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % 6], "linestyle": DASHES[index % 6], "linewidth": 2}


def point_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % 6], "marker": MARKERS[index % 6]}
