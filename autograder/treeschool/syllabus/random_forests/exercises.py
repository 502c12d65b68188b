import numpy as np

import treeschool_reference as reference
from treeschool.syllabus import Exercise, case
from treeschool_kit.calls import Seed
from treeschool_kit.probes import random_forests as probes
from treeschool_kit.probes.random_forests import (
    all_or_nothing,
    first_column,
    note_the_sample,
    widest_column,
)

from . import cases, mistakes, right_answers, rules

# Column 0 is the widest on any two rows, and column 1 the narrowest.
X = np.array([[100.0, 2.0, 30.0], [200.0, 4.0, 10.0], [300.0, 1.0, 40.0], [400.0, 3.0, 20.0]])
Y = np.array([1.0, 2.0, 6.0, 9.0])
ONE_CONSTANT = np.array([[1.0, 7.0, 30.0], [2.0, 7.0, 10.0]])
STUMP = {"feature": 0, "threshold": 2.0, "left": {"value": 0}, "right": {"value": 6}}
DEEPER = {"feature": 1, "threshold": 5.0, "left": {"value": 3}, "right": STUMP}
NEW_ROWS = np.array([[1.0, 4.0], [3.0, 9.0], [1.0, 9.0]])
# A shuffle leaves 14 rows in order once in 9e10 times.
COUNTING = np.column_stack([np.arange(14), np.arange(14) % 3])

EXERCISES = [
    Exercise(
        reference.draw_features,
        points=2,
        visible={"2 of 4 columns": case(4, 2, Seed(0)), "all 3 columns": case(3, 3, Seed(1))},
        hidden=cases.DRAW_FEATURES,
        hints=[
            "Think of dealing cards: once a column is drawn, it is out of the pack.",
            "`rng.choice` has an argument for that. Shuffling all the columns is another way in.",
        ],
        mistakes=mistakes.DRAW_FEATURES,
        right_answers=[
            right_answers.draw_by_rejection,
            right_answers.draw_by_ranks,
            right_answers.draw_by_standard_library,
        ],
        probe=probes.tally_draws,
        expect=rules.fair_subsets,
    ),
    Exercise(
        reference.subset_split,
        points=3,
        visible={
            "2 of 3 columns, of which the wider wins": case(X, Y, widest_column, 2, Seed(0)),
            "a constant column has no cut": case(ONE_CONSTANT, Y[:2], widest_column, 1, Seed(1)),
        },
        hidden=cases.SUBSET_SPLIT,
        hints=[
            "Indexing the second axis of X with several columns gives a narrower table.",
            "Say you drew columns 7 and 2, and `find_split` answers 1. Which column of X is that?",
        ],
        mistakes=mistakes.SUBSET_SPLIT,
        right_answers=[right_answers.split_by_loops, right_answers.split_by_blanking],
        probe=probes.tally_splits,
        expect=rules.fair_splits,
    ),
    Exercise(
        reference.grow_random_tree,
        points=4,
        visible={
            "every column drawn": case(X[:3], Y[:3], widest_column, 3, Seed(0)),
            "equal targets": case(X, np.array([5, 5, 0, 0]), widest_column, 3, Seed(1)),
            "no cut": case(np.ones((3, 2)), Y[:3], widest_column, 1, Seed(2)),
            # Sixteen fair roots agree once in 3**15 = 1.4e7 times.
            "a fresh draw at each node": case(X, Y, widest_column, 1, Seed(3)).probed_by(
                probes.variety
            ),
        },
        hidden=cases.GROW_RANDOM_TREE,
        hints=[
            "Start from the grower that you wrote for regression trees. Only the line that finds "
            "the cut changes, and the depth limit goes.",
            "A child gets some of its parent's rows, but all of the columns, and the same `rng`.",
        ],
        mistakes=mistakes.GROW_RANDOM_TREE,
        right_answers=[right_answers.tree_by_recursion, right_answers.tree_by_levels],
        probe=probes.one_tree,
    ),
    Exercise(
        reference.fit_forest,
        points=3,
        visible={
            "twelve trees on five rows": case(
                np.arange(10).reshape(5, 2), np.arange(10, 60, 10), note_the_sample, 12, Seed(0)
            ),
            "one row": case(X[:1], Y[:1], note_the_sample, 2, Seed(1)),
        },
        hidden=cases.FIT_FOREST,
        hints=[
            "Draw row numbers, not rows: the same numbers then serve for X and for y.",
            "A generator moves on with every draw. Hand the same one to each tree, and no two "
            "get the same numbers.",
        ],
        mistakes=mistakes.FIT_FOREST,
        right_answers=[
            right_answers.forest_by_loops,
            right_answers.forest_by_counts,
            right_answers.forest_by_seeds,
        ],
        probe=probes.three_forests,
        expect=rules.bootstrapped,
    ),
    Exercise(
        reference.predict_forest,
        points=2,
        visible={
            "one tree": case([DEEPER], NEW_ROWS),
            "two trees": case([STUMP, DEEPER], NEW_ROWS),
            "a row on a threshold": case([STUMP, {"value": 1}], np.array([[2.0], [2.5]])),
        },
        hidden=cases.PREDICT_FOREST,
        hints=[
            "You walked a row down one tree in the CART assignment. Bring that along as a helper.",
            "Stack the trees' predictions, one tree to a row. Along which axis is the mean?",
        ],
        mistakes=mistakes.PREDICT_FOREST,
        right_answers=[right_answers.predict_by_loops, right_answers.predict_by_masks],
    ),
    Exercise(
        reference.split_counts,
        points=2,
        visible={
            "two levels": case([DEEPER], 2),
            "questions on both sides": case([DEEPER | {"left": DEEPER}], 2),
            "several trees, and an unused column": case([STUMP, {"value": 1}, DEEPER], 3),
        },
        hidden=cases.SPLIT_COUNTS,
        hints=[
            "No rows are involved: you visit every node once, whatever its threshold.",
            "Recurse, or keep a list of nodes still to visit. Use one set of counts for all trees.",
        ],
        mistakes=mistakes.SPLIT_COUNTS,
        right_answers=[right_answers.counts_by_counter, right_answers.counts_by_recursion],
    ),
    Exercise(
        reference.permutation_importance,
        points=4,
        visible={
            "a perfect model of column 0: the loss is 1, and 5 after any change": case(
                first_column, COUNTING, COUNTING[:, 0].copy(), all_or_nothing, 1, Seed(0)
            ),
            "the same, with three repeats": case(
                first_column, COUNTING, COUNTING[:, 0].copy(), all_or_nothing, 3, Seed(1)
            ),
            "a model that is wrong anyway: the loss is always 5": case(
                first_column, COUNTING[:3], np.full(3, 9), all_or_nothing, 2, Seed(2)
            ),
        },
        hidden=cases.PERMUTATION_IMPORTANCE,
        hints=[
            "Find the loss on X once. Then loop over the columns, and inside over the repeats.",
            "Shuffle in a copy of X, and take a new copy for each column. `X[:, j]` is a view: it "
            "changes when X does.",
        ],
        mistakes=mistakes.PERMUTATION_IMPORTANCE,
        right_answers=[right_answers.importance_by_loops, right_answers.importance_in_one_batch],
    ),
]
