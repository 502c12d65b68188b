"""Answers that a model wrote from the released notebook alone."""

import numpy as np


def class_proportions(y):
    _, counts = np.unique(y, return_counts=True)
    return counts / len(y)


def entropy(y):
    p = class_proportions(y)
    return -np.sum(p * np.log2(p))


def gini(y):
    p = class_proportions(y)
    return np.sum(p * (1 - p))


def misclassification_rate(y):
    if len(y) == 0:
        return 0
    return 1 - max(class_proportions(y))
