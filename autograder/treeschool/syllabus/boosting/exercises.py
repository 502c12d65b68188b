from typing import Any

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.probes.boosting import (
    ColumnsInTurn,
    Winners,
    adaboost_run,
    boosting_run,
    half_the_targets,
)
from treeschool_kit.rules import Close, Rule

from . import cases, mistakes, right_answers

# The lesson's five rows, and what its three stumps predict for them.
Y = np.array([1, 1, -1, -1, 1])
STUMPS = np.array([[1, 1, -1, -1, -1], [-1, -1, -1, -1, 1], [1, 1, 1, 1, 1]])
EQUAL, SECOND = np.full(5, 0.2), np.array([0.125, 0.125, 0.125, 0.125, 0.5])
FOUR = np.array([1, 1, -1, -1])
ROWS, TARGETS = np.array([[1], [2], [3]]), np.array([2.0, 4.0, 12.0])
G, H = np.array([4.0, 2.0, -3.0]), np.array([0.5, 0.25, 0.25])
FIRST_TWO = np.array([True, True, False])


def nearly(right: Any, *args: Any) -> Rule:
    """Leave room for a small epsilon that guards a logarithm or a division."""
    return Close(right, 1e-5, 1e-6)


def winners(right: Any, predictions: np.ndarray, alphas: np.ndarray) -> Rule:
    return Winners(np.sign(alphas @ predictions).astype(int).tolist())


EXERCISES = [
    Exercise(
        reference.weighted_error,
        points=1,
        visible={
            "the first stump, on equal weights": case(Y, STUMPS[0], EQUAL),
            "the second stump, on the second weights": case(Y, STUMPS[1], SECOND),
            "weights that do not add up to 1": case(Y, STUMPS[2], np.array([1, 2, 3, 4, 10])),
            "no row wrong": case(Y, Y.copy(), SECOND),
        },
        hidden=cases.WEIGHTED_ERROR,
        hints=[
            "Comparing two arrays gives a boolean array, which can pick out weights.",
            "Doubling every weight must not change the result.",
        ],
        mistakes=mistakes.WEIGHTED_ERROR,
        right_answers=[right_answers.error_by_loop, right_answers.error_by_agreement],
    ),
    Exercise(
        reference.adaboost_alpha,
        points=1,
        visible={
            "the first stump": case(0.2),
            "the second stump": case(0.25),
            "a coin toss": case(0.5),
            "worse than a coin toss": case(0.9),
        },
        hidden=cases.ADABOOST_ALPHA,
        hints=[
            "Odds are the chance of being right, divided by the chance of being wrong.",
            "Test the sign: a small error must give a large positive alpha.",
        ],
        mistakes=mistakes.ADABOOST_ALPHA,
        right_answers=[right_answers.alpha_with_epsilon, right_answers.alpha_by_arctanh],
        expect=nearly,
    ),
    Exercise(
        reference.update_weights,
        points=2,
        visible={
            "after the first stump": case(Y, STUMPS[0], EQUAL, 0.693147),
            "after the second stump": case(Y, STUMPS[1], SECOND, 0.549306),
            "weights that do not add up to 1": case(Y, STUMPS[2], SECOND * 8, 1.0),
            "no row wrong": case(Y, Y.copy(), SECOND, 0.5),
        },
        hidden=cases.UPDATE_WEIGHTS,
        hints=[
            "With labels -1 and +1, what is a label times its prediction when they agree? And "
            "when they differ?",
            "Scale first and rescale last. Build a new array: `*=` would change the caller's.",
        ],
        mistakes=mistakes.UPDATE_WEIGHTS,
        right_answers=[right_answers.update_by_loop, right_answers.update_wrong_rows_twice],
    ),
    Exercise(
        reference.fit_adaboost,
        points=4,
        visible={
            "one round": case(STUMPS.T, Y, ColumnsInTurn(), 1),
            "the lesson's three rounds": case(STUMPS.T, Y, ColumnsInTurn(), 3),
            "the first model is a coin toss": case(np.ones((4, 1), int), FOUR, ColumnsInTurn(), 1),
            "the second model is no help": case(
                np.column_stack([STUMPS[0], -STUMPS[1], STUMPS[2]]), Y, ColumnsInTurn(), 3
            ),
            "the second model is perfect": case(
                np.column_stack([STUMPS[0], Y, STUMPS[2]]), Y, ColumnsInTurn(), 3
            ),
        },
        hidden=cases.FIT_ADABOOST,
        hints=[
            "A round has four steps: fit, measure the error, find alpha, update the weights. You "
            "have written three of them.",
            "Test for both early ends as soon as you know the error. An error of 0 has no alpha.",
            "Keep the model itself, the function that `fit` gave you, and not its predictions.",
        ],
        mistakes=mistakes.FIT_ADABOOST,
        right_answers=[right_answers.adaboost_in_place, right_answers.adaboost_fitting_twice],
        probe=adaboost_run,
        expect=nearly,
    ),
    Exercise(
        reference.weighted_vote,
        points=2,
        visible={
            "the lesson's three stumps": case(STUMPS, np.array([0.693, 0.549, 0.805])),
            "one model outweighs two": case(STUMPS, np.array([0.25, 1.0, 0.5])),
            "a tie": case(STUMPS[:2], np.array([0.5, 0.5])),
        },
        hidden=cases.WEIGHTED_VOTE,
        hints=[
            "Each column of `predictions` is one vote. Total it, with each entry scaled by its "
            "model's alpha.",
            "The side of 0 that the total falls on decides. What does your code give at exactly 0?",
        ],
        mistakes=mistakes.WEIGHTED_VOTE,
        right_answers=[right_answers.vote_by_loop, right_answers.vote_by_sign],
        expect=winners,
    ),
    Exercise(
        reference.fit_gradient_boosting,
        points=4,
        visible={
            "one round": case(ROWS, TARGETS, half_the_targets, 1, 1.0),
            "three full steps": case(ROWS, TARGETS, half_the_targets, 3, 1.0),
            "three half steps": case(ROWS, TARGETS, half_the_targets, 3, 0.5),
            "integer targets": case(ROWS[:2], np.array([1, 4]), half_the_targets, 2, 0.5),
            "no rounds": case(ROWS, TARGETS, half_the_targets, 0, 0.5),
        },
        hidden=cases.FIT_GRADIENT_BOOSTING,
        hints=[
            "Carry one array of floats from round to round: the prediction, or the residuals.",
            "The learning rate comes in when you update that array, and nowhere else.",
        ],
        mistakes=mistakes.FIT_GRADIENT_BOOSTING,
        right_answers=[right_answers.boosting_by_residuals, right_answers.boosting_by_loops],
        probe=boosting_run,
    ),
    Exercise(
        reference.staged_predictions,
        points=2,
        visible={
            "two half steps": case(6.0, np.array([[-3.0, -3.0, 6.0], [-2.5, 1.25, 1.25]]), 0.5),
            "integers": case(1, np.array([[1, -1], [2, 0], [3, 5]]), 0.1),
            "no rounds": case(6.0, np.empty((0, 3)), 0.5),
        },
        hidden=cases.STAGED_PREDICTIONS,
        hints=[
            "Row 0 holds the start n times. How does each later row follow from the one above it?",
            "NumPy can keep a running total along an axis. In a loop, make each row anew.",
        ],
        mistakes=mistakes.STAGED_PREDICTIONS,
        right_answers=[right_answers.stages_by_loop, right_answers.stages_by_slices],
    ),
    Exercise(
        reference.xgboost_leaf_value,
        points=2,
        visible={
            "squared loss, no penalty": case(G[:2], np.ones(2), 0.0),
            "squared loss, with a penalty": case(G[:2], np.ones(2), 1.0),
            "other second derivatives": case(G, H, 3.0),
            "no rows": case(np.array([]), np.array([]), 0.0),
        },
        hidden=cases.XGBOOST_LEAF_VALUE,
        hints=[
            "The objective is a parabola in w. Where is its slope 0?",
            "Only two totals of the rows matter. When can the division go wrong?",
        ],
        mistakes=mistakes.XGBOOST_LEAF_VALUE,
        right_answers=[right_answers.leaf_by_loop, right_answers.leaf_with_epsilon],
        expect=nearly,
    ),
    Exercise(
        reference.xgboost_gain,
        points=2,
        visible={
            "the lesson's split": case(np.array([4.0, 2.0, -6.0]), np.ones(3), FIRST_TWO, 0.0, 0.0),
            "both penalties": case(G, H, FIRST_TWO, 1.0, 2.0),
            "a split that does not pay": case(G, H, FIRST_TWO, 1.0, 20.0),
            "an empty side": case(G, H, np.full(3, True), 0.0, 1.0),
        },
        hidden=cases.XGBOOST_GAIN,
        hints=[
            "You need the same quantity for three sets of rows, so write a small helper for it.",
            "`xgboost_leaf_value` already copes with no rows. Can your helper lean on it?",
        ],
        mistakes=mistakes.XGBOOST_GAIN,
        right_answers=[right_answers.gain_by_loop, right_answers.gain_by_definition],
        expect=nearly,
    ),
]
