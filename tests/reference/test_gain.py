from itertools import product

import numpy as np
import pytest
import scipy.stats
from sklearn.metrics import homogeneity_completeness_v_measure, mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from treeschool_kit.data import ten_students
from treeschool_kit.data.tennis import play_tennis
from treeschool_kit.probes.information_gain import BITS_BY_COUNTS
from treeschool_reference import (
    best_subset,
    candidate_thresholds,
    count_binary_partitions,
    entropy,
    gain_ratio,
    gini,
    information_gain,
    multiway_gain,
    weighted_impurity,
)


def test_the_lectures_figures():
    hours, result = ten_students()["hours"], ten_students()["result"]
    left, right = result[hours <= 6], result[hours > 6]
    assert entropy(left) == pytest.approx(0.650022, abs=1e-6)
    assert weighted_impurity([left, right], entropy) == pytest.approx(0.390013, abs=1e-6)
    assert information_gain(result, hours > 6, entropy) == pytest.approx(0.609987, abs=1e-6)
    assert information_gain(result, hours > 5, entropy) == 1


def test_quinlans_figures():
    days = play_tennis()
    play = days.pop("play")
    gains = {name: multiway_gain(play, x, entropy) for name, x in days.items()}
    published = {"outlook": 0.246, "humidity": 0.151, "wind": 0.048, "temperature": 0.029}
    assert entropy(play) == pytest.approx(0.940, abs=1e-3)
    assert gains == pytest.approx(published, abs=1e-3)
    assert best_subset(play, days["outlook"], entropy) == ["overcast"]


def test_the_stored_entropies_are_right():
    for counts, bits in BITS_BY_COUNTS.items():
        assert bits == pytest.approx(scipy.stats.entropy(counts, base=2), abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_gains_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, x = rng.integers(3, size=60), rng.integers(5, size=60)
    assert multiway_gain(y, x, entropy) == pytest.approx(mutual_info_score(y, x) / np.log(2))
    completeness = homogeneity_completeness_v_measure(y, x)[1]
    assert gain_ratio(y, x, entropy) == pytest.approx(completeness)


@pytest.mark.parametrize("impurity", [entropy, gini])
@pytest.mark.parametrize("seed", range(5))
def test_the_best_threshold_gains_what_a_scikit_learn_stump_does(seed, impurity):
    rng = np.random.default_rng(seed)
    y, x = rng.integers(3, size=60), rng.integers(20, size=60)
    stump = DecisionTreeClassifier(criterion=impurity.__name__, max_depth=1).fit(x[:, None], y)
    gains = {t: information_gain(y, x <= t, impurity) for t in candidate_thresholds(x)}
    assert gains[stump.tree_.threshold[0]] == pytest.approx(max(gains.values()))
    assert max(gains.values()) == pytest.approx(stump.tree_.compute_feature_importances(False)[0])


@pytest.mark.parametrize("seed", range(5))
def test_with_two_classes_the_best_subset_is_a_cut_through_the_class_shares(seed):
    rng = np.random.default_rng(seed)
    y, x = rng.integers(2, size=80), rng.integers(6, size=80)
    share = np.array([y[x == category].mean() for category in x])
    best = max(information_gain(y, share <= t, gini) for t in candidate_thresholds(share))
    assert information_gain(y, np.isin(x, best_subset(y, x, gini)), gini) == pytest.approx(best)


def test_partitions_are_counted_exactly():
    for k in range(1, 8):
        ways = [sides for sides in product("LR", repeat=k) if len(set(sides)) == 2]
        assert count_binary_partitions(k) * 2 == len(ways)
    assert count_binary_partitions(np.int64(400)) == 2**399 - 1


def test_splits_that_tell_nothing():
    assert information_gain([0, 1], [True, True], entropy) == 0
    assert weighted_impurity([[], []], entropy) == 0
    assert gain_ratio([0, 1], ["a", "a"], entropy) == 0
    assert best_subset([0, 1], ["a", "a"], entropy) is None
    assert best_subset([0, 1, 0, 1], ["a", "a", "b", "b"], entropy) == ["a"]
    assert len(candidate_thresholds([3, 3])) == len(candidate_thresholds([])) == 0


def test_midpoints_do_not_overflow():
    assert candidate_thresholds(np.array([200, 250], dtype=np.uint8)) == [225]
    assert candidate_thresholds([1.5e308, 1.7e308]) == pytest.approx([1.6e308])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (weighted_impurity, ([0, 1], entropy), "list of label arrays"),
        (information_gain, ([0, 1], [True], entropy), "lengths must match"),
        (information_gain, ([0, 1], [0, 1], entropy), "must be boolean"),
        (information_gain, ([0, 1], [True, False], "entropy"), "must be a function"),
        (candidate_thresholds, ([1, np.nan],), "NaN"),
        (multiway_gain, ([], [], entropy), "at least one row"),
        (gain_ratio, ([0, 1], [[0], [1]], entropy), "dimension"),
        (count_binary_partitions, (0,), "at least 1"),
        (best_subset, (range(40), range(40), entropy), "too many"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
