"""Hidden cases. Labels are written as the letters a, b and c, and renamed for each case."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from treeschool.syllabus import Case, Cases, case
from treeschool.syllabus.samples import words
from treeschool_kit.probes.pruning import gap_edge, widest_gap
from treeschool_reference.flat import Tree

from .rules import every_cut

# A plan is a pair of plans, or a leaf: "aab/b" has training rows a, a, b and a validation row b.
Plan = Any
Classes = Sequence[Any]
BITS = (0, 1)


def _named(letters: Sequence[str], classes: Classes) -> np.ndarray:
    return np.array(classes)[["abc".index(letter) for letter in letters]]


def planted(
    rng: np.random.Generator, plan: Plan, classes: Classes = BITS, on_threshold: bool = False
) -> tuple[Any, ...]:
    """Return a tree of the plan's shape with random cuts, then its training and validation rows."""
    points: list[list[np.ndarray]] = [[], []]
    letters = ["", ""]

    def plant(plan: Plan, low: np.ndarray, high: np.ndarray, feature: int) -> Tree:
        if isinstance(plan, str):
            for part, own in enumerate(plan.split("/")):
                points[part] += [high if on_threshold else rng.integers(low, high + 1) for _ in own]
                letters[part] += own
            commonest = Counter(plan.split("/")[0]).most_common(1)[0][0]
            return {"value": classes["abc".index(commonest)]}
        cut = int(low[feature] + (high[feature] - low[feature]) * rng.uniform(0.45, 0.55))
        below, above = high.copy(), low.copy()
        below[feature], above[feature] = cut, cut + 1
        return {
            "feature": feature,
            "threshold": cut + (0.0 if on_threshold else 0.5),
            "left": plant(plan[0], low, below, (feature + 1) % 3),
            "right": plant(plan[1], above, high, (feature + 2) % 3),
        }

    # The columns do not overlap, so asking the wrong one sends every row the same way.
    result: list[Any] = [plant(plan, np.array([-999, 1, 1000]), np.array([0, 999, 2000]), 1)]
    for own_points, own in zip(points, letters):
        order = rng.permutation(len(own))
        X = np.array(own_points, dtype=float).reshape(-1, 3)
        result += X[order], _named(own, classes)[order]
    return tuple(result)


def _training_labels(plan: Plan) -> str:
    return plan.split("/")[0] if isinstance(plan, str) else "".join(map(_training_labels, plan))


def _random_plan(rng: np.random.Generator, leaves: int, letters: str = "ab") -> Plan:
    """No node of it has two commonest training labels."""
    while True:
        if leaves == 1:
            label, other = rng.choice(list(letters), size=2).tolist()
            checks = rng.choice([label, *letters], size=rng.integers(1, 5))
            return f"{label * rng.integers(2, 6)}{other}/{''.join(checks)}"
        left = int(rng.integers(1, leaves))
        plan = _random_plan(rng, left, letters), _random_plan(rng, leaves - left, letters)
        first, second, *_ = [*sorted(Counter(_training_labels(plan)).values(), reverse=True), 0]
        if first > second:
            return plan


def _chain(leaves: int, side: int) -> Plan:
    leaf = ["a/a", "b/ab"][leaves % 2]
    return leaf if leaves == 1 else (leaf, _chain(leaves - 1, side))[::side]


def even_trees(rng: np.random.Generator) -> Cases:
    """trees with all leaves at one depth"""
    plan: Plan = ("a/", "b/")
    for _ in range(3):
        yield case(planted(rng, plan, words(rng, 2))[0])
        plan = plan, plan


def uneven_trees(rng: np.random.Generator) -> Cases:
    """lopsided trees"""
    for plan in (_chain(5, 1), _chain(7, -1), _random_plan(rng, int(rng.integers(9, 15)))):
        yield case(planted(rng, plan, (-1, 1))[0])


def zero_leaves(rng: np.random.Generator) -> Cases:
    """a single leaf, and leaves that hold 0"""
    yield case({"value": words(rng, 1)[0]})
    yield case({"value": 0})
    yield case(planted(rng, _chain(int(rng.integers(3, 7)), 1))[0])
    yield case(planted(rng, ("a/", "a/"))[0])


def _scored(*arguments: Any, **options: Any) -> Case:
    tree, _, _, X, y = planted(*arguments, **options)
    return case(tree, X, y)


def one_question(rng: np.random.Generator) -> Cases:
    """one question"""
    yield _scored(rng, ("a/aaab", "b/bbbbbaa"))
    yield _scored(rng, ("b/bbb", "a/aa"))
    yield _scored(rng, ("b/b", f"a/a{'b' * rng.integers(4, 9)}"))


def many_questions(rng: np.random.Generator) -> Cases:
    """deeper trees, and other labels"""
    yield _scored(rng, (("a/aac", "b/b"), ("c/ccca", ("a/a", "b/bbcc"))), (-1, 4, 9))
    yield _scored(rng, _chain(6, -1), (-1, 1))
    yield _scored(rng, _random_plan(rng, 9, "abc"), words(rng, 3))


def odd_rows(rng: np.random.Generator) -> Cases:
    """rows on a threshold, unreached leaves, no rows or one leaf"""
    yield _scored(rng, (("a/aab", "b/b"), "b/bba"), on_threshold=True)
    yield _scored(rng, (("a/", "b/"), "b/baaa"))
    yield _scored(rng, ("a/", "b/"))
    yield _scored(rng, "a/abbbb")


def _column(rng: np.random.Generator, repeats: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled values, each repeated as given, and a threshold in each gap between them."""
    values = np.cumsum(rng.integers(1, 6, size=len(repeats))) - 10
    return rng.permutation(np.repeat(values, repeats)), values[:-1] + 0.5


def distinct_values(rng: np.random.Generator) -> Cases:
    """distinct values"""
    for rows, least in ((5, 1), (6, 3), (9, 2), (rng.integers(12, 20), 4)):
        yield case(*_column(rng, [1] * rows), least)


def repeated_values(rng: np.random.Generator) -> Cases:
    """repeated values"""
    yield case(*_column(rng, [4, 1, 1, 1, 1]), 3)
    yield case(*_column(rng, [1, 1, 2, 5]), 3)
    yield case(*_column(rng, rng.integers(1, 5, size=9).tolist()), 5)


def odd_thresholds(rng: np.random.Generator) -> Cases:
    """thresholds on or outside the values, or none legal"""
    x, thresholds = _column(rng, [1, 1, 2, 1, 1, 1])
    yield case(x, thresholds - 0.5, 2)
    yield case(x, np.array([-50, thresholds[2], x.max(), 50]), 1)
    yield case(x, thresholds, 4)
    yield case(*_column(rng, [1, 6, 1]), 2)


# Shapes that `widest_gap` cuts in known ways: in halves; an outlier first; a first cut that gains
# 0 above cuts that gain more; a large side and a small one; two sides alike; two sides that tie
# in worth and also have the same cut, as on XOR. No other best-first case has a tie.
HALVES = [0, 2, 12, 15, 35, 39, 50, 55, 95, 101, 113, 120, 145, 153, 166, 175], "abbaabbabaabbaab"
OUTLIER = [0, 2, 5, 11, 13, 17, 20, 60], "abaabbab"
CROSSED = [[0, 0], [0, 3], [1, 1], [1, 2], [2, 1], [3, 2]], "ababba"
SMALL_SIDE = [0, 2, 4, 9, 12, 13, 40, 47], "ababbaab"
TWINS = [0, 4, 6, 30, 34, 36], "abaaba"
MIRRORED = [[0, 0], [0, 0], [0, 4], [30, 0], [30, 0], [30, 4]], "aabbba"


def _grown(
    rng: np.random.Generator,
    shape: tuple[Any, str],
    classes: Classes = BITS,
    search: Any = widest_gap,
    **limits: Any,
) -> Case:
    points, letters = shape
    X = np.array(points, dtype=float).reshape(len(letters), -1)
    X += rng.integers(-40, 40, size=X.shape[1])
    order = rng.permutation(len(letters))
    return case(X[order], _named(letters, classes)[order], search, **limits)


def _scattered(rng: np.random.Generator, rows: int = 14) -> tuple[Any, str]:
    return rng.integers(60, size=(rows, 3)), "".join(rng.choice(list("abc"), size=rows))


def _untied(rng: np.random.Generator) -> tuple[Any, str]:
    """Scattered rows whose cuts all differ in worth, so that a crash on ties costs one group."""
    while True:
        X, letters = _scattered(rng, 16)
        _, worth = every_cut(X, np.array(list(letters)), widest_gap)
        if len({round(value, 6) for value in worth.values()}) == len(worth):
            return X, letters


def depth_limits(rng: np.random.Generator) -> Cases:
    """a maximum depth"""
    yield _grown(rng, OUTLIER, max_depth=1)
    yield _grown(rng, HALVES, max_depth=2)
    yield _grown(rng, TWINS, words(rng, 2), max_depth=0)
    yield _grown(rng, _scattered(rng), range(3), max_depth=3)


def sizes_to_split(rng: np.random.Generator) -> Cases:
    """a minimum size to split"""
    yield _grown(rng, HALVES, min_samples_split=8)
    yield _grown(rng, OUTLIER, (-1, 1), min_samples_split=5)
    yield _grown(rng, TWINS, min_samples_split=7)
    yield _grown(rng, _scattered(rng), range(3), min_samples_split=6)


def leaf_sizes(rng: np.random.Generator) -> Cases:
    """a minimum leaf size"""
    yield _grown(rng, OUTLIER, min_samples_leaf=2)
    yield _grown(rng, HALVES, words(rng, 2), min_samples_leaf=4)
    yield _grown(rng, TWINS, min_samples_leaf=4)
    yield _grown(rng, _scattered(rng), range(3), min_samples_leaf=3)


def gain_limits(rng: np.random.Generator) -> Cases:
    """a gain threshold"""
    yield _grown(rng, HALVES, min_gain=1.9)
    yield _grown(rng, SMALL_SIDE, min_gain=0.5)
    yield _grown(rng, CROSSED, min_gain=0.0)
    yield _grown(rng, _scattered(rng), range(3), min_gain=1.65)


def none_or_all(rng: np.random.Generator) -> Cases:
    """no limits, all limits, pure nodes, equal rows or rows on a threshold"""
    yield _grown(rng, CROSSED, words(rng, 2))
    yield _grown(rng, (TWINS[0], "aaabbb"), (3, 7))
    yield _grown(rng, ([1, 1, 1, 1, 1, 8], "abbbca"), words(rng, 3))
    yield _grown(rng, ([5], "b"))
    yield _grown(rng, ([0, 3, 3, 3, 9], "abbba"), search=gap_edge, max_depth=1)
    limits = {"max_depth": 3, "min_samples_split": 5, "min_samples_leaf": 2, "min_gain": 0.75}
    yield _grown(rng, _scattered(rng, 20), range(3), **limits)


def forced_order(rng: np.random.Generator) -> Cases:
    """the number of leaves"""
    chain = [0, 2, 5, 9, 14, 20, 27], "abababa"
    for budget in (1, 2, int(rng.integers(3, 7))):
        yield _grown(rng, chain, max_leaves=budget)


def best_leaf(rng: np.random.Generator) -> Cases:
    """which leaf goes first"""
    for sign in (1, -1):
        # Rows times gain puts the large side first, and then, with a wider gap, the small side.
        for last in (47, 58):
            points = sign * np.array([*SMALL_SIDE[0][:-1], last])
            yield _grown(rng, (points, SMALL_SIDE[1]), max_leaves=3)
    yield _grown(rng, HALVES, max_leaves=5)


def larger_budgets(rng: np.random.Generator) -> Cases:
    """several columns, and other labels"""
    yield _grown(rng, (HALVES[0], "abcaabbacaabcbac"), words(rng, 3), max_leaves=6)
    for budget in (4, 7):
        yield _grown(rng, _untied(rng), (-1, 3, 8), max_leaves=budget)


def odd_leaves(rng: np.random.Generator) -> Cases:
    """ties, no gain, pure nodes, rows on a threshold or a budget to spare"""
    yield _grown(rng, MIRRORED, max_leaves=3)
    yield _grown(rng, CROSSED, max_leaves=3)
    yield _grown(rng, (SMALL_SIDE[0], "aaaaaaab"), max_leaves=3)
    yield _grown(rng, ([1, 1, 1, 8, 10], "abbab"), max_leaves=9)
    yield _grown(rng, ([5], "b"), max_leaves=2)
    yield _grown(rng, ([0, 3, 3, 3, 9], "abbba"), search=gap_edge, max_leaves=2)


def _pruned(rng: np.random.Generator, *plans: Plan, classes: Classes = BITS) -> Cases:
    return (case(*planted(rng, plan, classes)) for plan in plans)


def lowest_questions(rng: np.random.Generator) -> Cases:
    """questions just above the leaves"""
    yield from _pruned(
        rng,
        ("aaa/aab", "bb/bba"),
        (("aaa/aa", "b/a"), "bbbbb/bbb"),
        ("bbbbb/bbb", ("b/a", "aaa/aa")),
        (("aaaa/aa", "b/b"), ("a/b", "bbbbbb/bbbb")),
    )


def higher_questions(rng: np.random.Generator) -> Cases:
    """several levels, up to the root"""
    yield from _pruned(
        rng,
        ("aaa/a", "b/a"),
        ((("aaaa/a", "b/a"), "b/a"), "bbbbbbb/bb"),
        (("aaaa/a", "b/aaa"), "bb/bb"),
        ("bbbbbbbb/bbb", (("aaaaaa/a", "bb/b"), "bb/aaa")),
    )


def new_labels(rng: np.random.Generator) -> Cases:
    """the label of a new leaf"""
    for classes in (words(rng, 3), (7, -1, 0)):
        yield from _pruned(
            rng,
            (("aaacc/c", "bbbcc/c"), "bbb/bb"),
            ("bbbbb/bbbbb", ("cc/bba", "aaa/b")),
            (("bbbbb/b", ("a/b", "aa/b")), "cccccc/cc"),
            classes=classes,
        )


def ties_and_gaps(rng: np.random.Generator) -> Cases:
    """ties, unreached nodes, rows on a threshold or one leaf"""
    yield from _pruned(
        rng,
        (("aaa/a", "b/ab"), "bbbbb/bb"),
        (("b/", "aaaa/"), "bb/bb"),
        ("aaa/", "bb/bb"),
        (("aaa/", "b/"), "bb/"),
        "aab/bb",
    )
    yield case(*planted(rng, (("aaa/aa", "b/b"), "bbbbb/bbb"), on_threshold=True))


def larger_trees(rng: np.random.Generator) -> Cases:
    """larger trees"""
    yield from _pruned(rng, (_random_plan(rng, 5), "c" * 31 + "/ccccc"), classes=(-1, 1, 0))
    yield from _pruned(rng, _random_plan(rng, 8), classes=(-1, 1))
    yield from _pruned(rng, _random_plan(rng, 11, "abc"), classes=words(rng, 3))


COUNT_LEAVES = [even_trees, uneven_trees, zero_leaves]
COUNT_ERRORS = [one_question, many_questions, odd_rows]
LEGAL_CUTS = [distinct_values, repeated_values, odd_thresholds]
GROW_LIMITED = [depth_limits, sizes_to_split, leaf_sizes, gain_limits, none_or_all]
GROW_BEST_FIRST = [forced_order, best_leaf, larger_budgets, odd_leaves]
PRUNE_TREE = [lowest_questions, higher_questions, new_labels, ties_and_gaps, larger_trees]
