"""The best cut of every node on one level of a tree, found in a single sorted sweep.

NumPy is quick on long arrays and slow on many short ones, and most nodes of a tree are small. So
the rows of all the nodes are laid end to end, and sorted and summed together.
"""

from collections.abc import Iterator

import numpy as np


class SortedColumns:
    """X with every column sorted once, for any number of trees to share. NaN sorts last.

    The sorted columns lie end to end. A position among them is called a place.
    """

    def __init__(self, X: np.ndarray) -> None:
        self.n, self.d = X.shape
        columns = np.ascontiguousarray(X.T, dtype=float)
        order = np.argsort(columns, axis=1)
        cells = (order + self.n * np.arange(self.d)[:, None]).ravel()
        self.row_at = order.ravel()
        self.value_at = columns.ravel()[cells]
        self.place_of = np.empty_like(cells)
        self.place_of[cells] = np.arange(X.size)


class Level:
    """The rows of several nodes, one node after the other."""

    def __init__(self, rows: np.ndarray, sizes: np.ndarray) -> None:
        self.rows, self.sizes = rows, sizes
        self.ends = np.cumsum(sizes)
        self.starts = self.ends - sizes

    def spread(self, per_node: np.ndarray) -> np.ndarray:
        """Give each row its node's entry."""
        return per_node.repeat(self.sizes, axis=-1)

    def total(self, per_row: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_row, self.starts, axis=-1)

    def only(self, keep: np.ndarray) -> "Level":
        return Level(self.rows[self.spread(keep)], self.sizes[keep])

    def running_sums(self, per_row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the sums within its node up to and including each row, and after it."""
        running = np.cumsum(per_row, axis=-1)
        at_ends = running[..., self.ends - 1]
        before_starts = running[..., self.starts] - per_row[..., self.starts]
        return running - self.spread(before_starts), self.spread(at_ends) - running


class Classes:
    """Labels, judged by entropy or Gini impurity."""

    def __init__(self, y: np.ndarray, criterion: str, most_rows: int) -> None:
        self.classes, self.y = np.unique(y, return_inverse=True)
        self.criterion = criterion
        counts = np.arange(most_rows + 1)
        self.c_log_c = counts * np.log2(np.maximum(counts, 1))

    def _indicators(self, y: np.ndarray) -> Iterator[np.ndarray]:
        return ((y == code).astype(np.intp) for code in range(len(self.classes)))

    def values(self, level: Level) -> np.ndarray:
        counts = [level.total(member) for member in self._indicators(self.y[level.rows])]
        return self.classes[np.argmax(counts, axis=0)]

    def scores(
        self, level: Level, y: np.ndarray, n_left: np.ndarray, n_right: np.ndarray
    ) -> np.ndarray:
        sums = map(level.running_sums, self._indicators(y))
        if self.criterion == "gini":
            return sum(a * a / n_left + b * b / np.maximum(n_right, 1) for a, b in sums)
        table = self.c_log_c
        return sum(table[a] + table[b] for a, b in sums) - (table[n_left] + table[n_right])


class Numbers:
    """Targets, judged by squared error."""

    def __init__(self, y: np.ndarray) -> None:
        self.y = np.asarray(y, dtype=float)

    def values(self, level: Level) -> np.ndarray:
        first = self.y[level.rows[level.starts]]
        return first + level.total(self.y[level.rows] - level.spread(first)) / level.sizes

    def scores(
        self, level: Level, y: np.ndarray, n_left: np.ndarray, n_right: np.ndarray
    ) -> np.ndarray:
        a, b = level.running_sums(y - level.spread(self.values(level)))
        return a * a / n_left + b * b / np.maximum(n_right, 1)


def threshold_between(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the midpoint, or `low` where the midpoint rounds up to `high` or `high` is NaN."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


def best_cuts(
    columns: SortedColumns,
    target: Classes | Numbers,
    level: Level,
    features: np.ndarray,
    min_samples_leaf: int,
) -> tuple[np.ndarray, ...]:
    nodes = np.arange(len(level.sizes))
    offset = level.spread(nodes * len(columns.place_of))
    places = np.sort(columns.place_of[level.spread(features * columns.n) + level.rows] + offset)
    places -= offset
    rows, x = columns.row_at[places], columns.value_at[places]
    positions = np.arange(len(level.rows))
    n_left = positions + 1 - level.spread(level.starts)
    n_right = level.spread(level.sizes) - n_left
    scores = target.scores(level, target.y[rows], n_left, n_right)
    unsplit = scores[0, level.ends - 1]
    scores[:, np.minimum(n_left, n_right) < min_samples_leaf] = -np.inf
    scores[:, :-1][(x[:, :-1] == x[:, 1:]) | np.isnan(x[:, :-1])] = -np.inf
    by_feature = np.maximum.reduceat(scores, level.starts, axis=1)
    slot, best = by_feature.argmax(axis=0), by_feature.max(axis=0)
    chosen = level.spread(slot), positions
    cut = np.minimum.reduceat(
        np.where(scores[chosen] == level.spread(best), positions, len(positions)), level.starts
    )
    threshold = threshold_between(x[slot, cut], x[slot, np.minimum(cut + 1, len(positions) - 1)])
    return features[slot, nodes], threshold, best - unsplit, n_left[cut], rows[chosen]
