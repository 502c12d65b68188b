from typing import Any

import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Case, Exercise, case

from . import cases, mistakes, right_answers, rules

HOURS, RESULTS = np.array([[3], [5], [6]]), np.array([0, 1, 1])
TWO_COLUMNS = np.array([[1.0, 2.0], [0.5, -1.0], [-2.0, 0.0]])
OVERLAPPING = np.array([[-2], [-2], [-1], [-1], [0], [0], [1], [1], [2], [3]])
OVERLAPPING_LABELS = np.array([0, 1, 0, 1, 0, 1, 1, 1, 1, 1])
CORNERS = np.repeat([[-1, -1], [-1, 1], [1, -1], [1, 1]], 3, axis=0)
CORNER_LABELS = np.array([0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1])


def fitting(*args: Any) -> Case:
    return case(*args).judged_by(rules.near_best(*args))


EXERCISES = [
    Exercise(
        reference.sigmoid,
        points=2,
        visible={
            "three scores": case(np.array([-2.0, 0.0, 1.0])),
            "integer scores": case(np.array([-1, 3])),
            "scores far from 0": case(np.array([-1000.0, 2.0, 1000.0])),
        },
        hidden=cases.SIGMOID,
        hints=[
            "`np.exp` works on a whole array at once.",
            "An overflow warning costs nothing. One over infinity is 0, which is right; "
            "infinity over infinity is NaN, which is not.",
        ],
        mistakes=mistakes.SIGMOID,
        right_answers=[
            right_answers.sigmoid_as_written,
            right_answers.sigmoid_by_loop,
            right_answers.sigmoid_by_tanh,
        ],
    ),
    Exercise(
        reference.logit,
        points=1,
        visible={
            "even odds, and 4 to 1": case(np.array([0.5, 0.8])),
            "unlikely events": case(np.array([0.1, 0.25, 0.001])),
        },
        hidden=cases.LOGIT,
        hints=[
            "The odds compare the chance that it happens with the chance that it does not.",
            "In NumPy, the log without a number in its name is the natural one.",
        ],
        mistakes=mistakes.LOGIT,
        right_answers=[right_answers.logit_by_loop, right_answers.logit_with_margin],
        expect=rules.roughly,
    ),
    Exercise(
        reference.predict_probability,
        points=2,
        visible={
            "the three students": case(HOURS, np.array([-5.0, 1.0])),
            "two columns": case(TWO_COLUMNS, np.array([0.5, 1.0, -2.0])),
            "one row": case(TWO_COLUMNS[:1], np.array([-1.0, 0.5, 0.75])),
        },
        hidden=cases.PREDICT_PROBABILITY,
        hints=[
            "Work out every row's score first, and then hand the scores to `sigmoid`.",
            "There is one more weight than there are columns. Set the intercept apart, and a "
            "matrix product deals with the rest.",
        ],
        mistakes=mistakes.PREDICT_PROBABILITY,
        right_answers=[right_answers.probability_by_ones, right_answers.probability_by_loop],
    ),
    Exercise(
        reference.classify,
        points=1,
        visible={
            "the default threshold": case(np.array([0.12, 0.55, 0.73])),
            "a cautious threshold": case(np.array([0.12, 0.6, 0.73, 0.95]), 0.7),
            "a row at the threshold": case(np.array([0.25, 0.1, 0.4]), 0.25),
        },
        hidden=cases.CLASSIFY,
        hints=[
            "Comparing an array with a number compares every entry.",
            "Read again what happens to a row exactly at the threshold.",
        ],
        mistakes=mistakes.CLASSIFY,
        right_answers=[right_answers.classes_as_booleans, right_answers.classes_by_loop],
    ),
    Exercise(
        reference.log_loss,
        points=3,
        visible={
            "the three students": case(RESULTS, np.array([0.119, 0.5, 0.731])),
            "one good guess and one bad": case(np.array([0, 0]), np.array([0.1, 0.8])),
            "mostly wrong": case(np.array([1, 0, 1, 0]), np.array([0.2, 0.6, 0.3, 0.1])),
            "sure and right": case(np.array([0, 1, 1]), np.array([0.0, 1.0, 0.5])),
            "sure and wrong": case(np.array([1, 0]), np.array([0.0, 0.5])),
        },
        hidden=cases.LOG_LOSS,
        hints=[
            "For each row, which probability did the model give to the label that came true?",
            "Multiplying by 0 does not rescue a log of 0: the product is NaN. "
            "Deal with the margin before you take any log. `np.clip` can help.",
        ],
        mistakes=mistakes.LOG_LOSS,
        right_answers=[
            right_answers.loss_by_loop,
            right_answers.loss_with_added_margin,
            right_answers.loss_with_wide_clip,
        ],
        expect=rules.any_margin,
    ),
    Exercise(
        reference.log_loss_gradient,
        points=3,
        visible={
            "the three students": case(HOURS, RESULTS, np.array([-5.0, 1.0])),
            "zero weights": case(HOURS, RESULTS, np.zeros(2)),
            "two columns": case(TWO_COLUMNS, np.array([1, 0, 0]), np.array([0.5, 1.0, -2.0])),
        },
        hidden=cases.LOG_LOSS_GRADIENT,
        hints=[
            "Start with each row's residual: its probability less its label.",
            "A slope's entry is the mean of residual times that column. The intercept behaves "
            "like the slope of a column of ones.",
        ],
        mistakes=mistakes.LOG_LOSS_GRADIENT,
        right_answers=[right_answers.gradient_by_loop, right_answers.gradient_by_nudging],
        expect=rules.roughly,
    ),
    Exercise(
        reference.fit_logistic,
        points=5,
        visible={
            "classes that overlap": fitting(OVERLAPPING, OVERLAPPING_LABELS),
            "two columns": fitting(CORNERS, CORNER_LABELS),
            "a penalty": fitting(OVERLAPPING, OVERLAPPING_LABELS, 0.3),
        },
        hidden=cases.FIT_LOGISTIC,
        hints=[
            "Start with all weights at 0. Again and again, move them a little against "
            "`log_loss_gradient`.",
            "Get l2 = 0 right first. If the loss does not fall at every step, check the "
            "direction, and then shorten the step.",
            "Differentiate the penalty with respect to one slope, and add that to the slope's "
            "entry of the gradient. The intercept's entry gets nothing.",
        ],
        mistakes=mistakes.FIT_LOGISTIC,
        right_answers=[
            right_answers.fit_by_short_steps,
            right_answers.fit_by_loops,
            right_answers.fit_by_inverting,
        ],
        expect=rules.near_least_loss,
        seconds=10.0,  # As the docstring says. Students often take 100,000 steps, to be safe.
    ),
    Exercise(
        reference.errors_by_threshold,
        points=3,
        visible={
            "three thresholds": case(
                np.array([0, 1, 0, 0, 1]),
                np.array([0.1, 0.35, 0.4, 0.6, 0.8]),
                np.array([0.2, 0.5, 0.9]),
            ),
            "rows at the threshold": case(
                np.array([0, 1, 0]), np.array([0.5, 0.5, 0.7]), np.array([0.5])
            ),
        },
        hidden=cases.ERRORS_BY_THRESHOLD,
        hints=[
            "Take one threshold at a time, and let `classify` make the calls.",
            "Each kind of error is two conditions at once: one on the call, one on the label.",
        ],
        mistakes=mistakes.ERRORS_BY_THRESHOLD,
        right_answers=[right_answers.errors_by_loop, right_answers.errors_by_sorting],
    ),
]
