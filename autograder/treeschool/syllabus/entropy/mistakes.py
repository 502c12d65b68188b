from treeschool.syllabus import Mistake

SHARES = "p = class_proportions(y)"
ONLY_0_AND_1 = Mistake(
    "only labels 0 and 1 counted",
    "Only the labels 0 and 1 were counted. Labels can be anything, such as -1 or 'Pass'.",
    {SHARES: "p = np.array([np.mean(y == c) for c in (0, 1) if np.any(y == c)])"},
)
MEAN_LABEL = Mistake(
    "share taken as the mean label",
    "The mean of y is a share only when the labels are 0 and 1. Count each label instead.",
    {SHARES: "p = np.array([q for q in (np.mean(y), 1 - np.mean(y)) if q > 0])"},
)
NO_ROWS = Mistake(
    "division by zero on no rows",
    "With no rows this divides by zero. The impurity of no rows is 0.",
    {SHARES: "p = np.unique(y, return_counts=True)[1] * (1 / len(y))"},
)

CLASS_PROPORTIONS = [
    Mistake(
        "counts for shares",
        "These are counts. A share is a count divided by the number of rows.",
        {"counts / len(y)": "counts"},
    ),
    Mistake(
        "divided by the number of classes",
        "The counts were divided by the number of classes. Shares of the rows add up to 1.",
        {"/ len(y)": "/ len(counts)"},
    ),
    Mistake(
        "ordered by first appearance",
        "The shares are in the order that the labels first appear. Order them by label.",
        body="return [np.mean(y == label) for label in dict.fromkeys(y.tolist())]",
    ),
    Mistake(
        "a share for every integer",
        "This counts every integer from 0 up, as np.bincount does. Count the labels that occur.",
        body="return np.bincount(y) / len(y)",
    ),
]

ENTROPY = [
    Mistake(
        "natural logarithm",
        "This is what the natural logarithm gives. Entropy is measured in bits here.",
        {"np.log2": "np.log"},
    ),
    Mistake(
        "base-10 logarithm",
        "This is what the base-10 logarithm gives. Entropy is measured in bits here.",
        {"np.log2": "np.log10"},
    ),
    Mistake(
        "lost minus sign",
        "The size is right and the sign is wrong. The log of a share is never positive.",
        {"-np.log2": "np.log2"},
    ),
    Mistake(
        "counts inside the log",
        "The log was taken of each count. Take it of each share.",
        {"np.log2(p)": "np.log2(p * len(y))"},
    ),
    Mistake(
        "counts for shares",
        "The formula was applied to the counts. Divide them by the number of rows first.",
        {SHARES: "p = np.unique(y, return_counts=True)[1]"},
    ),
    Mistake(
        "logs not weighted",
        "Each class's log was added as it is. Weight it by the class's share.",
        {"p * -np.log2(p)": "-np.log2(p)"},
    ),
    Mistake(
        "0 log 0",
        "A share of 0 went into the log, which gives NaN, and labels were used as positions. "
        "Use only the labels that occur.",
        {SHARES: "p = np.bincount(y) / len(y)"},
    ),
    ONLY_0_AND_1,
    MEAN_LABEL,
    NO_ROWS,
]

GINI = [
    Mistake(
        "sum of squares",
        "This is the chance that two rows agree. Gini impurity is the chance that they differ.",
        {"p * (1 - p)": "p * p"},
    ),
    Mistake(
        "1 for no rows",
        "One minus an empty sum is 1, but the impurity of no rows is 0.",
        {"np.sum(p * (1 - p))": "1 - np.sum(p * p)"},
    ),
    Mistake(
        "two classes assumed",
        "2p(1 - p) holds for two classes only. Add a term for every class.",
        {"np.sum(p * (1 - p))": "np.sum(2 * p[:1] * (1 - p[:1]))"},
    ),
    ONLY_0_AND_1,
    MEAN_LABEL,
    NO_ROWS,
]

MISCLASSIFICATION_RATE = [
    Mistake(
        "share guessed right",
        "This is the share that the guess gets right. Return the share that it gets wrong.",
        {"1 - np.max": "np.max"},
    ),
    Mistake(
        "smallest share",
        "This is the rarest class's share. Every class but the commonest is guessed wrong.",
        {"1 - np.max": "np.min"},
    ),
    Mistake(
        "count for a rate",
        "This is the number of wrong rows. A rate divides by the number of rows.",
        {"1 - np.max(class_proportions(y))": "len(y) * (1 - np.max(class_proportions(y)))"},
    ),
    Mistake(
        "crash on no rows",
        "With no rows there is no largest share. The rate for no rows is 0.",
        {"if len(y) == 0": "if y is None"},
    ),
]
