"""Answers that a model wrote from the released notebook alone."""

from itertools import combinations

import numpy as np


def weighted_impurity(groups, impurity):
    total = sum(len(group) for group in groups)
    return sum(len(group) / total * impurity(group) for group in groups)


def information_gain(y, mask, impurity):
    return impurity(y) - weighted_impurity([y[mask], y[~mask]], impurity)


def candidate_thresholds(x):
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def multiway_gain(y, x, impurity):
    children = [y[x == category] for category in np.unique(x)]
    return impurity(y) - weighted_impurity(children, impurity)


def gain_ratio(y, x, impurity):
    split_information = impurity(x)
    if split_information == 0:
        return 0
    return multiway_gain(y, x, impurity) / split_information


def count_binary_partitions(k):
    return 2 ** (k - 1) - 1


def best_subset(y, x, impurity):
    categories = np.unique(x)
    best, best_gain = None, -1
    for size in range(1, len(categories)):
        for subset in combinations(categories, size):
            gain = information_gain(y, np.isin(x, subset), impurity)
            if gain > best_gain:
                best, best_gain = list(subset), gain
    return best
