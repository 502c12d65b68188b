import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.data import ten_students
from treeschool_kit.data.tennis import play_tennis
from treeschool_kit.probes.information_gain import extra_classes, stored_entropy

from . import cases, mistakes, right_answers, rules

HOURS, RESULT = ten_students()["hours"], ten_students()["result"]
TENNIS = play_tennis()
PLAY, OUTLOOK = TENNIS["play"], TENNIS["outlook"]
COLUMNS = {
    "tennis by outlook": case(PLAY, OUTLOOK, stored_entropy),
    "tennis by wind": case(PLAY, TENNIS["wind"], stored_entropy),
    "another impurity": case(np.array([0, 1, 2, 2, 2]), np.array([7, 7, 3, 9, 9]), extra_classes),
    "one category": case(np.array([0, 1, 1]), np.array(["a", "a", "a"]), extra_classes),
}

EXERCISES = [
    Exercise(
        reference.weighted_impurity,
        points=2,
        visible={
            "the lecture's split at 6 hours": case(
                [RESULT[HOURS <= 6], RESULT[HOURS > 6]], stored_entropy
            ),
            "three groups, another impurity": case(
                [np.array([0, 1]), np.array([1]), np.array([0, 1, 2, 2, 2])], extra_classes
            ),
            "an empty group": case([np.array([], dtype=int), np.array([0, 1, 1])], extra_classes),
        },
        hidden=cases.WEIGHTED_IMPURITY,
        hints=[
            "`impurity` is a function. Call it on one group to get that group's number.",
            "A group's weight is its length over the total length of all the groups.",
        ],
        mistakes=mistakes.WEIGHTED_IMPURITY,
        right_answers=[right_answers.weighted_by_loop, right_answers.weighted_by_average],
    ),
    Exercise(
        reference.information_gain,
        points=4,
        visible={
            "the lecture's split at 6 hours": case(RESULT, HOURS <= 6, stored_entropy),
            "the lecture's split at 5 hours": case(RESULT, HOURS <= 5, stored_entropy),
            "three classes, another impurity": case(
                np.array([0, 1, 1, 2, 2]),
                np.array([True, True, False, False, False]),
                extra_classes,
            ),
            "an empty side": case(np.array([0, 1, 1]), np.zeros(3, dtype=bool), extra_classes),
        },
        hidden=cases.INFORMATION_GAIN,
        hints=[
            "Indexing with a boolean array keeps the rows where it is True, and `~` flips one.",
            "You have a function for the two children already. The parent is all of y.",
        ],
        mistakes=mistakes.INFORMATION_GAIN,
        right_answers=[right_answers.gain_by_lists, right_answers.gain_never_negative],
    ),
    Exercise(
        reference.candidate_thresholds,
        points=2,
        visible={
            "the lecture's hours": case(HOURS),
            "negative numbers": case(np.array([0.5, -2.0, -1.0])),
            "two values": case(np.array([0, 1])),
            "all equal": case(np.array([4, 4, 4])),
        },
        hidden=cases.CANDIDATE_THRESHOLDS,
        hints=[
            "First get the distinct values in ascending order. One NumPy function does both.",
            "Every value but the last has a neighbour just after it.",
        ],
        mistakes=mistakes.CANDIDATE_THRESHOLDS,
        right_answers=[right_answers.thresholds_by_loop, right_answers.thresholds_by_gaps],
        expect=rules.fine_thresholds,
    ),
    Exercise(
        reference.multiway_gain,
        points=3,
        visible=COLUMNS,
        hidden=cases.COLUMNS,
        hints=[
            "Comparing x with one category gives the mask of that category's child.",
            "Collect one array of labels for each distinct category. The rest is as before.",
        ],
        mistakes=mistakes.MULTIWAY_GAIN,
        right_answers=[right_answers.multiway_by_dict, right_answers.multiway_by_sorting],
    ),
    Exercise(
        reference.gain_ratio,
        points=2,
        visible=COLUMNS,
        hidden=cases.COLUMNS,
        hints=[
            "`impurity` does not care whether the values that it gets are labels or categories.",
            "Look at the divisor before you divide.",
        ],
        mistakes=mistakes.GAIN_RATIO,
        right_answers=[right_answers.ratio_by_loop, right_answers.ratio_with_epsilon],
    ),
    Exercise(
        reference.count_binary_partitions,
        points=1,
        visible={
            "one category": case(1),
            "the three outlooks": case(3),
            "four categories": case(4),
            "seventy categories, exactly": case(70),
        },
        hidden=cases.COUNT_BINARY_PARTITIONS,
        hints=[
            "Fix the last category on the right. That rules out mirror images.",
            "Each other category now has two choices. Which one outcome is not a split?",
        ],
        mistakes=mistakes.COUNT_BINARY_PARTITIONS,
        right_answers=[right_answers.count_by_loop, right_answers.count_by_sizes],
    ),
    Exercise(
        reference.best_subset,
        points=4,
        visible={
            "tennis by outlook": case(PLAY, OUTLOOK, stored_entropy),
            "two on each side": case(np.array([0, 1, 1, 0]), np.array([*"abcd"]), extra_classes),
            "no gain": case(np.array([0, 1, 0, 1]), np.array([5, 5, 8, 8]), extra_classes),
            "one category": COLUMNS["one category"],
        },
        hidden=cases.BEST_SUBSET,
        hints=[
            "`itertools.combinations` lists the subsets of one size. Go through the sizes.",
            "`np.isin` turns a list or tuple of categories into a mask. It does not take a set.",
            "Keep the best subset so far, starting from a gain that even 0 beats.",
        ],
        mistakes=mistakes.BEST_SUBSET,
        right_answers=[right_answers.subset_by_bits, right_answers.subset_by_max],
        expect=rules.any_best_subset,
    ),
]
