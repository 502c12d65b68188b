"""Rules that leave every tied vote open."""

from collections import Counter
from typing import Any

import numpy as np

from treeschool_kit.probes.bagging import AnyTieBreak, Winners


def leaders(votes: np.ndarray) -> list[Any]:
    """Return the labels with the most votes: none, if nobody voted."""
    counts = Counter(votes.tolist())
    most = max(counts.values(), default=0)
    return sorted(label for label, count in counts.items() if count == most)


def left_out(samples: np.ndarray) -> np.ndarray:
    """Return whether each sample lacks each row."""
    return (samples[:, :, None] != np.arange(samples.shape[1])).all(axis=1)


def any_winner(right: Any, predictions: np.ndarray) -> Winners:
    return Winners([leaders(votes) for votes in predictions.T])


def any_tie_break(
    right: Any, predictions: np.ndarray, y: np.ndarray, samples: np.ndarray
) -> AnyTieBreak:
    rows = zip(predictions.T, left_out(samples).T, y.tolist())
    polls = [(leaders(votes[voters]), truth) for votes, voters, truth in rows if voters.any()]
    fewest = sum(truth not in best for best, truth in polls)
    most = sum(best != [truth] for best, truth in polls)
    return AnyTieBreak([wrong / len(polls) for wrong in range(fewest, most + 1)])
