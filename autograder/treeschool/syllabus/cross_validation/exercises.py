import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.calls import Seed
from treeschool_kit.probes import cross_validation as probes

from . import cases, mistakes, right_answers, rules

ROWS = np.arange(5)
TABLE = np.array([[1.0], [2.0], [4.0], [8.0], [16.0]]), np.array([3.0, 1.0, 6.0, 10.0, 5.0])
TOYS = probes.nearest_learner, probes.lopsided_loss
TWO_FOLDS = [(ROWS[2:], ROWS[:2]), (ROWS[:2], ROWS[2:])]
EQUAL_TESTS = [(ROWS[2:], ROWS[:2]), (ROWS[:3], ROWS[3:])]

EXERCISES = [
    Exercise(
        reference.zero_one_loss,
        points=1,
        visible={
            "two wrong out of five": case(np.array([1, 0, 1, 1, 0]), np.array([1, 1, 1, 0, 0])),
            "labels -1 and +1": case(np.array([-1, 1, 1]), np.array([1, 1, 1])),
            "words": case(np.array(["Pass", "Fail", "Fail"]), np.array(["Fail", "Fail", "Pass"])),
        },
        hidden=cases.ZERO_ONE_LOSS,
        hints=[
            "Labels may be words, so compare them. Do not subtract them.",
            "In a sum or a mean, True counts as 1 and False as 0.",
        ],
        mistakes=mistakes.ZERO_ONE_LOSS,
        right_answers=[right_answers.wrong_by_loop, right_answers.wrong_by_accuracy],
    ),
    Exercise(
        reference.mean_squared_error,
        points=1,
        visible={
            "three rows": case(np.array([3.0, 1.0, 6.0]), np.array([2.0, 4.0, 6.0])),
            "integer targets": case(np.array([1, 2, 3, 4]), np.array([1.5, 2.0, 1.0, 7.0])),
        },
        hidden=cases.MEAN_SQUARED_ERROR,
        hints=[
            "Read the name backwards: error, then squared, then mean.",
            "Python writes a power with two stars. The caret means something else.",
        ],
        mistakes=mistakes.MEAN_SQUARED_ERROR,
        right_answers=[right_answers.squares_by_loop, right_answers.squares_by_norm],
    ),
    Exercise(
        reference.k_fold,
        points=4,
        visible={
            "three equal folds": case(12, 3, Seed(0)),
            "rows left over": case(11, 4, Seed(1)),
            "one row a fold": case(7, 7, Seed(2)),
            # 21 rows make 3 folds in 6.7e7 ways, so two seeds agree with chance 1.5e-8.
            "rng shuffles the rows": case(21, 3, Seed(3))
            .probed_by(probes.three_runs)
            .judged_by(probes.FollowsTheSeed(probes.Folds(21, 3))),
        },
        hidden=cases.K_FOLD,
        hints=[
            "Shuffle the row numbers once, with `rng`, before you make any fold.",
            "Deal the rows out like cards, one to each fold in turn, and the sizes look after "
            "themselves.",
            "For each fold, the training rows are those of all the other folds.",
        ],
        mistakes=mistakes.K_FOLD,
        right_answers=[right_answers.folds_by_array_split, right_answers.folds_by_dealing],
        probe=probes.kept,
        expect=rules.folds,
    ),
    Exercise(
        reference.leave_p_out,
        points=3,
        visible={
            "the lecture's a, b, c and d": case(4, 2),
            "two rows out of five": case(5, 2),
            "leave one out": case(3, 1),
        },
        hidden=cases.LEAVE_P_OUT,
        hints=[
            "List the test sets first. The standard library's `itertools` can do that.",
            "Rows 0 and 1 are the same test set as rows 1 and 0.",
            "Once you have a test set, its train is every other row.",
        ],
        mistakes=mistakes.LEAVE_P_OUT,
        right_answers=[right_answers.left_out_by_bits, right_answers.left_out_by_growing],
        probe=probes.kept,
        expect=rules.every_test_set,
    ),
    Exercise(
        reference.count_leave_p_out,
        points=1,
        visible={
            "the lecture's a, b, c and d": case(4, 2),
            "three of the ten students": case(10, 3),
            "too many to list": case(100, 20),
        },
        hidden=cases.COUNT_LEAVE_P_OUT,
        hints=[
            "Count the ways to pick p rows in order. How often does that count each set?",
            "Python's integers never overflow, and NumPy's do. Look in the `math` module.",
        ],
        mistakes=mistakes.COUNT_LEAVE_P_OUT,
        right_answers=[right_answers.count_by_factorials, right_answers.count_by_loop],
        expect=rules.to_nine_digits,
    ),
    Exercise(
        reference.monte_carlo_splits,
        points=3,
        visible={
            "twelve splits of ten rows": case(10, 4, 12, Seed(0)),
            "one training row": case(9, 8, 2, Seed(1)),
            # Two seeds agree on eleven sets of 4 rows out of 9 less than once in 1e15.
            "rng draws the rows": case(9, 4, 11, Seed(2))
            .probed_by(probes.three_runs)
            .judged_by(probes.FollowsTheSeed(probes.RandomTestSets(9, 11, 4))),
        },
        hidden=cases.MONTE_CARLO_SPLITS,
        hints=[
            "One split is a shuffle of the row numbers, cut in two.",
            "Every split needs a shuffle of its own, in an array of its own.",
        ],
        mistakes=mistakes.MONTE_CARLO_SPLITS,
        right_answers=[right_answers.splits_by_choice, right_answers.splits_by_loop],
        probe=probes.kept,
        expect=rules.random_test_sets,
    ),
    Exercise(
        reference.cross_validated_error,
        points=4,
        visible={
            "the two folds worked above": case(*TABLE, *TOYS, TWO_FOLDS),
            "one split that leaves rows unused": case(*TABLE, *TOYS, [(ROWS[:2], ROWS[3:])]),
            "test sets of equal size": case(*TABLE, *TOYS, EQUAL_TESTS),
            "splits from a generator": case(*TABLE, *TOYS, EQUAL_TESTS).probed_by(
                probes.splits_as_generator
            ),
        },
        hidden=cases.CROSS_VALIDATED_ERROR,
        hints=[
            "Indexing an array with an array of row numbers picks out those rows.",
            "`fit` gives you a function. Call that function on the test rows of X.",
            "Keep one loss for each split, and average them at the end.",
        ],
        mistakes=mistakes.CROSS_VALIDATED_ERROR,
        right_answers=[right_answers.error_row_by_row, right_answers.error_from_all_predictions],
    ),
]
