"""What counts as right, where the contract leaves a choice."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treeschool_kit.probes.logistic_regression import Between, NearBest
from treeschool_kit.rules import Close, Rule
from treeschool_reference import sigmoid

# Ten times the widest margin that the docstring allows, and the narrowest that a float can hold.
WIDEST_MARGIN, NARROWEST_MARGIN = 1e-6, 5e-324


def any_margin(right: float, y: np.ndarray, p: np.ndarray) -> Rule:
    """Allow a margin to be clipped to, or added inside the log."""
    of_true_label = np.where(y == 1, p, 1 - p)
    low = -np.log(of_true_label + WIDEST_MARGIN).mean()
    high = -np.log(np.maximum(of_true_label, NARROWEST_MARGIN)).mean()
    return Between(float(low) - 2e-6, float(high) + 2e-6, bool(np.min(p * (1 - p)) < 0.04))


def roughly(right: list[float], *args: Any) -> Rule:
    """Allow for a margin inside a log, or for a derivative taken numerically."""
    return Close(right, tolerance=2e-4)


@dataclass(frozen=True)
class NearLeastLoss(NearBest):
    """Works the loss out exactly, which the students' kit may not."""

    X: np.ndarray
    y: np.ndarray
    l2: float

    def excess(self, weights: np.ndarray) -> float:
        return self._loss(weights) - self._loss(np.array(self.best))

    def _loss(self, weights: np.ndarray) -> float:
        z = weights[0] + self.X @ weights[1:]
        penalty = self.l2 / 2 * weights[1:] @ weights[1:]
        return float(np.mean(np.logaddexp(0, z) - self.y * z) + penalty)


def optimum(
    X: np.ndarray, y: np.ndarray, l2: float, on_intercept: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best weights on tame data, and the curvature of the loss there."""
    design = np.column_stack([np.ones(len(y)), X])
    penalty = np.diag([on_intercept] + [l2] * X.shape[1])
    weights = np.zeros(len(penalty))
    for _ in range(8):
        p = sigmoid(design @ weights)
        curvature = design.T * (p * (1 - p)) @ design / len(y) + penalty
        gradient = (p - y) @ design / len(y) + penalty @ weights
        weights -= np.linalg.lstsq(curvature, gradient, rcond=None)[0]
    return weights, curvature


def near_best(X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> NearBest:
    best, curvature = optimum(X, y, l2)
    rivals = {
        "intercept last": np.roll(best, -1),
        "no intercept": optimum(X, y, l2, on_intercept=1e6)[0],
        "standardised": optimum((X - X.mean(axis=0)) / X.std(axis=0), y, l2)[0],
    }
    if l2:
        rivals["intercept penalised"] = optimum(X, y, l2, on_intercept=l2)[0]
        rivals["doubled"] = optimum(X, y, 2 * l2)[0]
        rivals["halved"] = optimum(X, y, l2 / 2)[0]
        rivals["divided by n"] = optimum(X, y, l2 / len(y))[0]
        unpenalised, flatness = optimum(X, y, 0)
        if np.linalg.eigvalsh(flatness)[0] > 0.01:
            rivals["no penalty"] = unpenalised
    return NearBest(best.tolist(), curvature.tolist(), {k: w.tolist() for k, w in rivals.items()})


def near_least_loss(right: list[float], X: np.ndarray, y: np.ndarray, l2: float = 0.0) -> Rule:
    near = near_best(X, y, l2)
    return NearLeastLoss(right, near.curvature, near.rivals, X, y, l2)
