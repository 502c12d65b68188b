import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.calls import Seed
from treeschool_kit.probes.bootstrap import (
    Draws,
    RowIndices,
    Samples,
    draws_by_seed,
    first_column_scaled,
    first_times_last_column,
    mean_distance,
    sum_of_cubes,
)
from treeschool_kit.probes.cross_validation import lopsided_loss, nearest_learner

from . import cases, mistakes, right_answers
from .rules import any_percentile_rule

X, Y, CLASSES = np.array([[1], [2], [4], [8]]), np.array([3, 1, 9, 6]), np.array([0, 1, 0, 1])
SAMPLES = np.array([[0, 0, 1, 3], [2, 1, 2, 2], [3, 0, 2, 3]])
WITH_A_FULL_SAMPLE = np.array([[1, 1, 3, 0], [2, 0, 3, 1], [0, 2, 2, 0]])
ERRORS = {
    "a learner that memorises": case(X, Y, nearest_learner, mean_distance, SAMPLES),
    "a learner that notices repeats": case(X, Y, first_column_scaled, mean_distance, SAMPLES),
    "a lopsided loss": case(X, Y, first_column_scaled, lopsided_loss, SAMPLES[:2]),
    "a sample with every row": case(X, Y, first_column_scaled, mean_distance, WITH_A_FULL_SAMPLE),
    "a sample of one class": case(
        X, CLASSES, nearest_learner, mean_distance, np.array([[0, 2, 2, 0], [1, 2, 3, 3]])
    ),
}
# The squares of 0 to 40, out of order.
SQUARES = (np.arange(41) * 17 % 41) ** 2

EXERCISES = [
    Exercise(
        reference.bootstrap_indices,
        points=3,
        visible={
            "four rows": case(4, Seed(0)).probed_by(Draws(24)).judged_by(Samples(4)),
            "seven rows": case(7, Seed(2)).probed_by(Draws(24)).judged_by(Samples(7)),
            "the seed decides": case(5, Seed(1)).probed_by(draws_by_seed).judged_by(Samples(5)),
        },
        hidden=cases.BOOTSTRAP_INDICES,
        hints=[
            "With replacement means that no draw depends on another: n rolls of an n-sided die.",
            "Look through the methods of `rng`. Check whether an upper limit is included.",
        ],
        mistakes=mistakes.BOOTSTRAP_INDICES,
        right_answers=[
            right_answers.indices_one_by_one,
            right_answers.indices_from_counts,
            right_answers.indices_by_seeded_random,
        ],
    ),
    Exercise(
        reference.out_of_bag,
        points=2,
        visible={
            "two rows left out": case(6, np.array([5, 0, 2, 2, 0, 3])),
            "the first and last rows left out": case(5, np.array([2, 1, 3, 3, 1])),
            "no row left out": case(3, np.array([2, 0, 1])),
        },
        hidden=cases.OUT_OF_BAG,
        expect=lambda right, n, sample: RowIndices(right),
        hints=[
            "Start from all n rows, and cross off each one that the sample names.",
            "Sets can do the crossing off, and so can an array of booleans.",
        ],
        mistakes=mistakes.OUT_OF_BAG,
        right_answers=[right_answers.left_out_by_loop, right_answers.left_out_by_sets],
    ),
    Exercise(
        reference.inclusion_probability,
        points=2,
        visible={"one row": case(1), "three rows": case(3), "a hundred rows": case(100)},
        hidden=cases.INCLUSION_PROBABILITY,
        hints=[
            '"At least once" is the opposite of "never", and "never" is easier to work out.',
            "The draws are independent, so their chances of missing the row multiply.",
        ],
        mistakes=mistakes.INCLUSION_PROBABILITY,
        right_answers=[right_answers.inclusion_by_loop, right_answers.inclusion_by_counting],
    ),
    Exercise(
        reference.bootstrap_error,
        points=4,
        visible=ERRORS,
        hidden=cases.ERRORS,
        hints=[
            "An array of row indices picks rows out of an array, repeats included.",
            "`fit` gives you back a function. Call that on the whole table, not on the sample.",
        ],
        mistakes=mistakes.BOOTSTRAP_ERROR,
        right_answers=[right_answers.error_row_by_row, right_answers.error_in_one_loss],
    ),
    Exercise(
        reference.bootstrap_oob_error,
        points=4,
        visible=ERRORS,
        hidden=cases.ERRORS,
        hints=[
            "Train as in `bootstrap_error`. Only the rows that you score on change.",
            "`out_of_bag` names those rows. What should happen when it names none?",
            "Average over the scores that you have, which may be fewer than B.",
        ],
        mistakes=mistakes.BOOTSTRAP_OOB_ERROR,
        right_answers=[right_answers.oob_error_by_loop, right_answers.oob_error_by_masks],
    ),
    Exercise(
        reference.bootstrap_632_error,
        points=2,
        visible=ERRORS,
        hidden=cases.ERRORS,
        hints=[
            "You have written one of the two parts already.",
            "The other part needs no sample: one fit and one score, both on the whole table.",
        ],
        mistakes=mistakes.BOOTSTRAP_632_ERROR,
        right_answers=[right_answers.blend_by_loop, right_answers.blend_by_optimism],
    ),
    Exercise(
        reference.bootstrap_replicates,
        points=2,
        visible={
            "the mean": case(Y, np.mean, SAMPLES),
            "another statistic": case(Y, sum_of_cubes, SAMPLES),
            "two columns": case(np.column_stack([X, Y]), first_times_last_column, SAMPLES),
        },
        hidden=cases.BOOTSTRAP_REPLICATES,
        hints=[
            "Each sample turns the data into a new table of the same shape.",
            "The statistic takes one such table at a time, and nothing else.",
        ],
        mistakes=mistakes.BOOTSTRAP_REPLICATES,
        right_answers=[right_answers.replicates_by_loop, right_answers.replicates_from_counts],
    ),
    Exercise(
        reference.standard_error,
        points=1,
        visible={
            "two replicates": case(np.array([1.0, 5.0])),
            "five replicates": case(np.array([2.5, 7.0, 4.0, 4.0, 9.5])),
            "no spread": case(np.array([3.0, 3.0, 3.0])),
        },
        hidden=cases.STANDARD_ERROR,
        hints=[
            "Each replicate is already a whole estimate. How far do they lie from their mean?",
            "Read what NumPy's standard deviation divides by, and how to change that.",
        ],
        mistakes=mistakes.STANDARD_ERROR,
        right_answers=[right_answers.spread_by_loop, right_answers.spread_by_statistics],
    ),
    Exercise(
        reference.percentile_interval,
        points=3,
        visible={
            "the middle half": case(SQUARES, 0.5),
            "the middle 70%": case(SQUARES, 0.7),
            "negative replicates": case(-SQUARES / 10, 0.6),
        },
        hidden=cases.PERCENTILE_INTERVAL,
        expect=any_percentile_rule,
        hints=[
            "At level 0.9, which share lies outside the interval? Which share lies below it?",
            "NumPy has two functions for this. One counts from 0 to 1, the other from 0 to 100.",
        ],
        mistakes=mistakes.PERCENTILE_INTERVAL,
        right_answers=[
            right_answers.interval_by_trimming,
            right_answers.interval_by_ranks,
            right_answers.interval_by_counting_from_the_ends,
            right_answers.interval_by_weibull,
        ],
    ),
]
