import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool.syllabus.bootstrap.exercises import SAMPLES, X, Y
from treeschool_kit.probes.bagging import ask_each_model
from treeschool_kit.probes.bootstrap import first_column_scaled
from treeschool_kit.probes.cross_validation import nearest_learner

from . import cases, mistakes, right_answers
from .rules import any_tie_break, any_winner

# The table that the lesson works through by hand.
VOTES = np.array([[1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 0, 1]])
TRUTH = np.array([1, 0, 0, 1])
SEEN = np.array([[0, 1, 1, 0], [0, 2, 2, 0], [0, 2, 3, 3]])
# Here every row has a vote, and three models left out row 0.
FIVE_VOTES = np.array([[0, 1, 1], [0, 1, 0], [1, 1, 1], [0, 0, 1], [0, 1, 1]])
FIVE_SEEN = np.array([[1, 2, 2], [1, 1, 2], [2, 1, 1], [0, 2, 0], [0, 1, 1]])

EXERCISES = [
    Exercise(
        reference.fit_bag,
        points=2,
        visible={
            "a learner that memorises": case(X, Y, nearest_learner, SAMPLES),
            "a learner that notices repeats": case(X, Y, first_column_scaled, SAMPLES[:2]),
            "a sample of one class": case(
                X, np.array(["a", "b", "b", "a"]), nearest_learner, SAMPLES[:2]
            ),
        },
        hidden=cases.FIT_BAG,
        probe=ask_each_model,
        hints=[
            "An array of row indices picks rows out of an array, repeats included.",
            "What `fit` returns is the model. Keep it for later, and do not call it.",
        ],
        mistakes=mistakes.FIT_BAG,
        right_answers=[right_answers.bag_by_loop, right_answers.bag_of_sorted_samples],
    ),
    Exercise(
        reference.majority_vote,
        points=4,
        visible={
            "the three models above": case(VOTES),
            "labels -1 and +1": case(np.array([[1, -1], [-1, -1], [1, 1]])),
            "words": case(np.array([["no", "yes"], ["no", "no"], ["yes", "yes"]])),
            "three classes": case(np.array([[0, 5], [0, 5], [2, 0], [5, 2], [0, 2], [5, 5]])),
            "a tie": case(np.array([[3, 7, 3], [7, 7, 3]])),
        },
        hidden=cases.MAJORITY_VOTE,
        expect=any_winner,
        hints=[
            "The votes on one data row stand in one column. Solve it for one column first.",
            "Count the votes, and do no arithmetic on the labels: they may be words.",
            "The place of the largest count is not yet a label.",
        ],
        mistakes=mistakes.MAJORITY_VOTE,
        right_answers=[right_answers.vote_by_counter, right_answers.vote_for_the_largest_leader],
    ),
    Exercise(
        reference.average_prediction,
        points=1,
        visible={
            "two models, three rows": case(np.array([[1.0, 4.0, -2.0], [2.0, 8.0, 0.5]])),
            "integers": case(VOTES),
            "one model": case(np.array([[2.5, 7.0]])),
        },
        hidden=cases.AVERAGE_PREDICTION,
        hints=[
            "The result has one entry for each column.",
            "In NumPy, `axis` names the axis that disappears.",
        ],
        mistakes=mistakes.AVERAGE_PREDICTION,
        right_answers=[right_answers.average_by_loop, right_answers.average_by_weights],
    ),
    Exercise(
        reference.ensemble_variance,
        points=2,
        visible={
            "independent models": case(6.0, 0.0, 3),
            "identical models": case(6.0, 1.0, 3),
            "in between": case(4.0, 0.25, 10),
            "one model": case(4.0, 0.25, 1),
        },
        hidden=cases.ENSEMBLE_VARIANCE,
        hints=[
            "The first argument is already the square of the standard deviation.",
            "Try your formula at rho = 0, at rho = 1 and at m = 1. You know all three answers.",
        ],
        mistakes=mistakes.ENSEMBLE_VARIANCE,
        right_answers=[right_answers.variance_by_covariances, right_answers.variance_by_inflation],
    ),
    Exercise(
        reference.mean_pairwise_correlation,
        points=2,
        visible={
            "two models": case(np.array([[1.0, 2.0, 6.0], [10.0, 30.0, 35.0]])),
            "three models": case(np.array([[1, 2, 3, 5], [2, 1, 6, 4], [0, 3, 4, 9]])),
            "one model disagrees": case(np.array([[1, 2, 4, 4], [7, 5, 1, 2], [0, 3, 3, 8]])),
        },
        hidden=cases.MEAN_PAIRWISE_CORRELATION,
        hints=[
            "NumPy can make the whole table of correlations between rows. Print it and look.",
            "Which entries of that table compare two different models, and how many are there?",
        ],
        mistakes=mistakes.MEAN_PAIRWISE_CORRELATION,
        right_answers=[right_answers.correlation_by_loop, right_answers.correlation_by_scores],
    ),
    Exercise(
        reference.oob_error,
        points=5,
        visible={
            "the table above": case(VOTES, TRUTH, SEEN),
            "every row has a vote": case(FIVE_VOTES, np.array([0, 1, 1]), FIVE_SEEN),
            "labels -1 and +1": case(2 * FIVE_VOTES - 1, np.array([-1, 1, 1]), FIVE_SEEN),
            "words, and one model": case(
                np.array([["ash", "elm", "oak", "elm", "ash"]]),
                np.array(["ash", "elm", "oak", "oak", "ash"]),
                np.array([[0, 1, 1, 0, 0]]),
            ),
        },
        hidden=cases.OOB_ERROR,
        expect=any_tie_break,
        hints=[
            "Take one data row. Which models may vote on it?",
            "`samples[j]` is a list of rows, not a mask: ask whether the row is anywhere in it.",
            "Keep two counts: the rows that had a vote, and those of them that were voted wrong.",
        ],
        mistakes=mistakes.OOB_ERROR,
        right_answers=[
            right_answers.oob_with_ties_lost,
            right_answers.oob_with_ties_won,
            right_answers.oob_by_majority_vote,
        ],
    ),
]
