import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case

from . import cases, mistakes, right_answers

VISIBLE = {
    "the lecture's ten students": case(np.array(["Pass", "Fail"] * 5)),
    "the lecture's mixed group": case(np.array(["Pass"] + ["Fail"] * 5)),
    "one class": case(np.array([1, 1, 1, 1])),
    "three classes": case(np.array([5, 0, 2, 2, 5, 2, 2])),
    "no rows": case(np.array([], dtype=int)),
}

EXERCISES = [
    Exercise(
        reference.class_proportions,
        points=2,
        visible=VISIBLE,
        hidden=cases.GROUPS,
        hints=[
            "You need two things: how often each label occurs, and how many rows there are.",
            "Read what `np.unique` can return besides the labels. It also sorts them for you.",
        ],
        mistakes=mistakes.CLASS_PROPORTIONS,
        right_answers=[right_answers.proportions_by_counter, right_answers.proportions_by_masks],
    ),
    Exercise(
        reference.entropy,
        points=4,
        visible=VISIBLE,
        hidden=cases.GROUPS,
        hints=[
            "Start from `class_proportions`. It never gives a share of 0, so every log exists.",
            "NumPy has a logarithm for base 2, and it works on a whole array at once.",
            "The log of a share is negative or zero, and entropy is not. Mind the sign.",
        ],
        mistakes=mistakes.ENTROPY,
        right_answers=[right_answers.entropy_by_loop, right_answers.entropy_with_epsilon],
    ),
    Exercise(
        reference.gini,
        points=2,
        visible=VISIBLE,
        hidden=cases.GROUPS,
        hints=[
            "Each class adds the chance that the first row has it and the second does not.",
            "If you subtract from 1, think about what happens when there are no rows.",
        ],
        mistakes=mistakes.GINI,
        right_answers=[right_answers.gini_by_squares, right_answers.gini_by_pairs],
    ),
    Exercise(
        reference.misclassification_rate,
        points=2,
        visible=VISIBLE,
        hidden=cases.GROUPS,
        hints=[
            "Which share of the rows does the best single guess get right?",
            "An empty array has no largest entry, so deal with no rows first.",
        ],
        mistakes=mistakes.MISCLASSIFICATION_RATE,
        right_answers=[right_answers.error_by_counting, right_answers.error_by_other_classes],
    ),
]
