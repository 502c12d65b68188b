from treeschool.syllabus import Mistake

ZERO_ONE_LOSS = [
    Mistake(
        "accuracy",
        "This is the share that is right. A loss is the share that is wrong.",
        {"!=": "=="},
    ),
    Mistake(
        "count for a share",
        "This is the number of wrong rows. Divide by the number of rows.",
        {" / len(y_true)": ""},
    ),
    Mistake(
        "labels subtracted",
        "Subtracting labels counts errors only when they are 0 and 1. Ask whether they differ.",
        body="return np.mean(np.abs(y_true - y_pred))",
    ),
    Mistake(
        "a percentage",
        "This is a percentage. Return a share, from 0 to 1.",
        {"return ": "return 100 * "},
    ),
]

SQUARES = "np.mean((y_true - y_pred) ** 2)"
MEAN_SQUARED_ERROR = [
    Mistake(
        "sum for mean",
        "This is the sum of the squares. Return their mean.",
        {"np.mean": "np.sum"},
    ),
    Mistake(
        "root taken",
        "This is the root of the mean squared error. Leave it squared.",
        {SQUARES: f"np.sqrt({SQUARES})"},
    ),
    Mistake(
        "squared after the mean",
        "The errors were averaged first, so highs and lows cancelled. Square each one first.",
        {SQUARES: "np.mean(y_true - y_pred) ** 2"},
    ),
    Mistake(
        "absolute errors",
        "This is the mean absolute error. Square each difference.",
        {SQUARES: "np.mean(np.abs(y_true - y_pred))"},
    ),
    Mistake(
        "halved",
        "This is half the mean squared error. Some books halve it; we do not.",
        {SQUARES: f"{SQUARES} / 2"},
    ),
]

GLOBAL_RANDOMNESS = Mistake(
    "randomness from elsewhere",
    "The same seed gave different splits, so something other than `rng` is drawing. "
    "Use `rng`, not `np.random`, `random` or a new generator.",
    {"rng.permutation": "np.random.default_rng().permutation"},
)
OWN_SEED = "The splits ignore `rng`, as if from a seed of your own. Draw from the `rng` given."
SWAPPED = "Train and test have changed places. Each pair is (train, test)."
LEAK = "The test rows are among the training rows. Train on the other rows only."

DEAL = "rng.permutation(n) % k"
SLICES = """
order, size = rng.permutation(n), n // k
tests = [order[start : start + size] for start in range(0, size * k, size)]
return [(np.setdiff1d(order, test), test) for test in tests]
"""
K_FOLD = [
    Mistake(
        "remainder rows dropped",
        "When k does not divide n, the rows left over are never tested. Give them out, one a fold.",
        body=SLICES,
    ),
    Mistake(
        "more than k folds",
        "The rows left over became extra folds. Give them out among the k folds, one each.",
        {"size * k": "n"},
        SLICES,
    ),
    Mistake(
        "remainder in one fold",
        "One fold took all the rows left over. Give them out, one a fold.",
        {DEAL: "np.minimum(rng.permutation(n) // (n // k), k - 1)"},
    ),
    Mistake(
        "overlapping test folds",
        "The test sets overlap, as if each were drawn afresh. Shuffle once, and then deal.",
        {"order[start :": "rng.permutation(n)[start :"},
        SLICES,
    ),
    Mistake(
        "train and test swapped",
        SWAPPED,
        {"!= fold], rows[fold_of_row == fold]": "== fold], rows[fold_of_row != fold]"},
    ),
    Mistake("test rows in the train", LEAK, {"rows[fold_of_row != fold]": "rows"}),
    Mistake(
        "no shuffle",
        "The folds follow the order of the rows. Shuffle the rows with `rng` first.",
        {"rng.permutation(n)": "np.arange(n)"},
    ),
    Mistake("a seed of its own", OWN_SEED, {"rng.": "np.random.default_rng(0)."}),
    GLOBAL_RANDOMNESS,
]

SETS = "itertools.combinations(range(n), p)"
LEAVE_P_OUT = [
    Mistake(
        "sliding window",
        "Only runs of neighbouring rows were tested. Every set of p rows gets a turn.",
        {SETS: "(range(start, start + p) for start in range(n - p + 1))"},
    ),
    Mistake(
        "blocks",
        "The rows were cut into blocks, as for k-fold. Every set of p rows gets a turn.",
        {SETS: "(range(start, start + p) for start in range(0, n - p + 1, p))"},
    ),
    Mistake(
        "permutations",
        "Each test set appears once for every order of its rows. Order does not matter.",
        {"combinations": "permutations"},
    ),
    Mistake(
        "train and test swapped",
        SWAPPED,
        {"rows[~in_test], rows[in_test]": "rows[in_test], rows[~in_test]"},
    ),
    Mistake(
        "masks for indices",
        "These are masks of True and False. Return the row numbers that they pick out.",
        {"rows[~in_test], rows[in_test]": "~in_test, in_test"},
    ),
    Mistake(
        "first split only",
        "This is one split alone: `return` ends the loop. Use `yield`, or collect a list.",
        {"yield": "return"},
    ),
    Mistake(
        "test sets alone",
        "These are the test sets alone. Pair each with its training rows: (train, test).",
        {"rows[~in_test], ": ""},
    ),
]

COUNT_LEAVE_P_OUT = [
    Mistake(
        "order counted",
        "This counts each test set once for every order of its rows. Divide those orders out.",
        {"math.comb": "math.perm"},
    ),
    Mistake(
        "n to the power p",
        "This lets a row be chosen again, and counts every order. A test set is a set.",
        {"math.comb(n, p)": "n**p"},
    ),
    Mistake(
        "sliding window",
        "This counts runs of neighbouring rows. Any p rows can form a test set.",
        {"math.comb(n, p)": "n - p + 1"},
    ),
    Mistake(
        "number of folds",
        "This is how many folds of p rows there are. Leave-p-out tests every set of p rows.",
        {"math.comb(n, p)": "n // p"},
    ),
    Mistake(
        "too large for a float",
        "A number on the way was too large for a float. `/` makes floats; `//` keeps integers.",
        {"math.comb(n, p)": "math.factorial(n) / math.factorial(p) / math.factorial(n - p)"},
    ),
]

PAIR = "(order[n_test:], order[:n_test])"
MONTE_CARLO_SPLITS = [
    Mistake(
        "one split repeated",
        "Every split is the same. Shuffle afresh for each, and into a new array: "
        "slices of one array all change when it is shuffled again.",
        body="""
        order = rng.permutation(n)
        return [(order[n_test:], order[:n_test])] * n_splits
        """,
    ),
    Mistake(
        "drawn with replacement",
        "The test rows were drawn with replacement, so some repeat. Draw n_test different rows.",
        body="""
        tests = [rng.choice(n, n_test) for _ in range(n_splits)]
        return [(np.setdiff1d(np.arange(n), test), test) for test in tests]
        """,
    ),
    Mistake("train and test swapped", SWAPPED, {PAIR: "(order[:n_test], order[n_test:])"}),
    Mistake(
        "train drawn separately",
        LEAK,
        {"order[n_test:]": "rng.permutation(n)[n_test:]"},
    ),
    Mistake(
        "a random block",
        "Some test sets never come up, as when a run of neighbouring rows is taken. "
        "Any n_test rows should have the same chance.",
        {"rng.permutation(n)": "np.roll(np.arange(n), rng.integers(n))"},
    ),
    Mistake(
        "repeats avoided",
        "Each split is a fresh draw from all the test sets, even those that have come up already.",
        body="""
        splits, last = [], None
        while len(splits) < n_splits:
            order = rng.permutation(n)
            if set(order[:n_test]) != last:
                splits.append((order[n_test:], order[:n_test]))
            last = set(order[:n_test])
        return splits
        """,
    ),
    Mistake(
        "a seed of its own", OWN_SEED, {"splits = []": "splits, rng = [], np.random.default_rng(0)"}
    ),
    GLOBAL_RANDOMNESS,
]

SCORE = "loss(y[test], predict(X[test]))"
CROSS_VALIDATED_ERROR = [
    Mistake(
        "training rows scored",
        "Each model was scored on the rows that it learned from. Score it on the test rows.",
        {SCORE: "loss(y[train], predict(X[train]))"},
    ),
    Mistake(
        "all rows scored",
        "Each model was scored on all the rows, seen and unseen. Score the test rows alone.",
        {SCORE: "loss(y, predict(X))"},
    ),
    Mistake(
        "fitted on all rows",
        "The model saw the test rows while it learned. Fit on each split's training rows alone.",
        {"fit(X[train], y[train])": "fit(X, y)"},
    ),
    Mistake(
        "train and test swapped",
        SWAPPED,
        {"for train, test in": "for test, train in"},
    ),
    Mistake(
        "sum for mean",
        "This is the sum of the splits' losses. Return their mean.",
        {"np.mean": "np.sum"},
    ),
    Mistake(
        "last split only",
        "This is the last split's loss alone. Keep every split's, and average them.",
        {"np.mean(losses)": "losses[-1]"},
    ),
    Mistake(
        "weighted by size",
        "Larger test sets counted for more, as when predictions are pooled. "
        "Here each split counts the same.",
        {f"losses.append({SCORE})": f"losses += [{SCORE}] * len(test)"},
    ),
    Mistake(
        "loss arguments swapped",
        "The loss got the predictions first. The true values come first.",
        {SCORE: "loss(predict(X[test]), y[test])"},
    ),
    Mistake(
        "train ignored",
        "Each model learned from every row outside its test. Use the split's own training rows.",
        {"X[train], y[train]": "np.delete(X, test, axis=0), np.delete(y, test)"},
    ),
    Mistake(
        "predictions cut to integers",
        "With integer targets the predictions were cut to whole numbers, as in an array made "
        "like y. Hand them to the loss as they come.",
        {"predict(X[test])": "predict(X[test]).astype(y.dtype)"},
    ),
    Mistake(
        "length of a generator",
        "A generator has no length and no positions. Loop over the splits, and count as you go.",
        {"np.mean(losses)": "sum(losses) / len(splits)"},
    ),
]
